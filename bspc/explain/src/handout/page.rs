//! index.html. Each step is drawn here, into a template; the script only puts one in its place.

use std::fmt::Write;

use glam::DVec2;
use rayon::prelude::*;

use super::picture::Artist;
use super::scenery::STONE;
use super::svg::{Escaped, Svg};
use super::view::{LEVEL, PICTURE, View};
use super::{File, Handout, tree};
use crate::{Origin, Part, Step};
use formats::words::counted;

const TREE: DVec2 = DVec2::new(500.0, 280.0);
const TREE_LETTERS: f64 = 18.0;

/// With so few open leaves, each gets a step for its PVS.
const EVERY_PVS: usize = 24;

impl Handout<'_> {
    pub(super) fn page(&self, figures: &[File]) -> File {
        let steps = self.steps();
        let templates: String = (0..steps.len())
            .into_par_iter()
            .map(|at| self.template(steps[at], at.checked_sub(1).map(|before| steps[before])))
            .collect();
        let levels = self.sceneries.each_ref().map(|scenery| {
            let mut svg = Svg::default();
            scenery.paint(&mut svg, |_| STONE);
            format!(r#"<g id="level-{}">{}</g>"#, scenery.lens.view.name(), svg.body())
        });
        let gallery = figures.iter().fold(String::new(), |mut html, File { name, .. }| {
            _ = write!(
                html,
                r#"<a href="{name}"><img src="{name}" alt="" loading="lazy">{name}</a>"#
            );
            html
        });
        let is_shown = |step: &&Step| matches!(step, Step::Split(_));
        let values = [
            ("name", Escaped(self.name).to_string()),
            ("summary", Escaped(&self.summary()).to_string()),
            ("about", Escaped(&self.about(steps.iter().filter(is_shown).count())).to_string()),
            ("style", include_str!("style.css").to_owned()),
            ("script", include_str!("stepper.js").to_owned()),
            ("tree key", tree::KEY.to_owned()),
            ("levels", levels.concat()),
            ("gallery", gallery),
            ("steps", templates),
        ];
        File { name: "index.html".to_owned(), text: fill_in(include_str!("page.html"), &values) }
    }

    /// All steps, but for the splits that are folded away.
    fn steps(&self) -> Vec<Step> {
        let recording = self.recording;
        let start = recording.leaf_at(recording.start);
        let way: Vec<_> = recording.path(Part::Leaf(start)).into_iter().map(|(id, _)| id).collect();
        let mut splits: Vec<_> = recording.splits.ids().collect();
        splits.sort_by_cached_key(|id| {
            (!way.contains(id), std::cmp::Reverse(recording.splits[*id].size))
        });
        splits.truncate(self.splits);
        splits.sort_unstable();
        let mut steps = recording.steps();
        steps.retain(|step| !matches!(step, Step::Split(id) if splits.binary_search(id).is_err()));
        if recording.counts.open_leaves <= EVERY_PVS && recording.visibility.is_some() {
            let others =
                recording.leaves.ids().filter(|&id| id != start && recording.leaves[id].is_open());
            steps.extend(others.map(Step::Pvs));
        } else {
            steps.extend(recording.least_seeing().filter(|&leaf| leaf != start).map(Step::Pvs));
        }
        steps
    }

    fn template(&self, step: Step, before: Option<Step>) -> String {
        let recording = self.recording;
        let (title, caption) = (recording.title(step), recording.caption(step));
        let pictures = self.sceneries.each_ref().map(|scenery| {
            Artist { recording, scenery, in_page: true }.draw(step).html(PICTURE, &title)
        });
        let (chapter, part) = match step {
            Step::Brushes | Step::Walls => ("Brushes", String::new()),
            Step::Split(id) => ("Splits", format!("node-{}", recording.number(Part::Split(id)))),
            Step::Tree => ("Tree", String::new()),
            Step::Portals => ("Portals", String::new()),
            Step::Flood(_) | Step::Verdict => ("Flood", String::new()),
            Step::Pvs(leaf) => ("PVS", format!("leaf-{}", recording.number(Part::Leaf(leaf)))),
        };
        let view = match step {
            Step::Split(id) if recording.splits[id].plane.normal.z.abs() > LEVEL => View::Model,
            Step::Brushes | Step::Walls => View::Model,
            _ => View::Plan,
        };
        let folded = match (before, step) {
            (Some(Step::Split(before)), Step::Split(id)) => id.index() - before.index() - 1,
            (Some(Step::Split(before)), _) => recording.splits.len() - before.index() - 1,
            _ => 0,
        };
        let details = self.table(step).html();
        let title = match folded {
            0 => title,
            _ => format!("{title} ({} folded away before this)", counted(folded, "split")),
        };
        let tree = tree::draw(recording, step, TREE, TREE_LETTERS).finish(TREE, "The tree so far");
        let ([plan, model], view) = (pictures, view.name());
        let (title, caption) = (Escaped(&title), Escaped(&caption));
        format!(
            r#"<template data-chapter="{chapter}" data-part="{part}" data-view="{view}" data-title="{title}" data-caption="{caption}"><div class="view-plan">{plan}</div><div class="view-3d">{model}</div><div class="tree">{tree}</div><div class="details">{details}</div></template>
"#
        )
    }

    fn summary(&self) -> String {
        let counts = &self.recording.counts;
        let things = [(counts.nodes, "node"), (counts.leaves, "leaf"), (counts.portals, "portal")];
        things.map(|(count, thing)| counted(count, thing)).join(", ")
    }

    /// Where the steps come from, and how many of the splits are `shown`.
    fn about(&self, shown: usize) -> String {
        let recording = self.recording;
        let heuristic = recording.recipe.heuristic.unwrap_or_default();
        let origin = match recording.origin {
            Origin::Compiled => "Every step was recorded while bspc compiled this map.",
            Origin::Stored => {
                "The tree and the PVS are those in the file. A .bsp does not say how its planes were \
                 chosen, so the scores are what bspc makes of the file's faces at each node."
            }
            Origin::Rebuilt => {
                "bspc built this tree anew from the file's faces; it is not the file's own."
            }
        };
        let mut about =
            format!("{origin} The heuristic is \"{}\". {}", heuristic.name(), heuristic.about());
        if shown < recording.splits.len() {
            _ = write!(
                about,
                " Of the {} splits, the steps show {shown}: those on the way to the player's start, \
                 and those with the most below them. Give --splits to see more.",
                recording.splits.len()
            );
        }
        about
    }
}

/// Puts each value where `template` has its `{{name}}`. A value is never searched for names.
pub(super) fn fill_in(template: &str, values: &[(&str, String)]) -> String {
    let pieces = template.split("{{").map(|piece| {
        let Some((name, rest)) = piece.split_once("}}") else { return ["", piece] };
        [values.iter().find(|(known, _)| *known == name).map_or("", |(_, value)| value), rest]
    });
    pieces.flatten().collect()
}
