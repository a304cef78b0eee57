//! The numbers that go with each step, for the page and for a slide.

use std::fmt::Write;

use glam::DVec2;
use world::Id;

use super::choice::shown;
use super::svg::{Escaped, GREY, PALE, PAPER, Paint, Svg, Type, mix};
use crate::diagram::{CHOSEN, plane_name};
use crate::{
    Candidate, Counts, Fate, Heuristic, Leaf, Origin, Part, Recording, SPLIT_COLUMNS, SPLIT_NOTE,
    Split, Step,
};

/// The first column names a row, and the others are set to the right.
#[derive(Clone, Default)]
pub struct Table {
    /// It may be empty.
    head: Vec<String>,
    rows: Vec<Vec<String>>,
    marked: Option<usize>,
    pub note: String,
}

impl Table {
    pub fn of(recording: &Recording, step: Step) -> Self {
        let Recording { counts, flood, brushes, bounds, .. } = recording;
        let facts = match (step, flood) {
            (Step::Split(id), _) => return Self::scores(recording, &recording.splits[id]),
            (Step::Pvs(leaf), _) if recording.visibility.is_some() => {
                return Self::pvs(recording, leaf);
            }
            (Step::Brushes | Step::Walls, _) => {
                let [x, y, z] = bounds.size().to_array();
                let sides: usize = brushes.iter().map(|brush| brush.sides.len()).sum();
                let mut facts = Vec::new();
                // A file that keeps none was still made of some.
                if !brushes.is_empty() {
                    facts.extend([fact("brushes", brushes.len()), fact("their sides", sides)]);
                }
                facts.push(fact("walls for the tree", counts.walls));
                facts.push(fact("the root's cell", format!("{x} \u{d7} {y} \u{d7} {z}")));
                facts
            }
            (Step::Flood(_) | Step::Verdict, Some(flood)) => {
                let last = if let Step::Flood(wave) = step { wave } else { u32::MAX };
                let is_wet = |fate| matches!(fate, Fate::Outside(wave) if wave <= last);
                vec![
                    fact("leaves of the rough tree", flood.count(|_| true)),
                    fact("solid", flood.count(|fate| fate == Fate::Solid)),
                    fact("flooded", flood.count(is_wet)),
                    fact("dry", flood.count(|fate| fate != Fate::Solid && !is_wet(fate))),
                    fact("entities to keep dry", flood.entities.len()),
                ]
            }
            (Step::Tree, _) => vec![
                fact("nodes", counts.nodes),
                fact("leaves", counts.leaves),
                fact("open leaves", counts.open_leaves),
                fact("depth", counts.depth),
                fact("walls cut", counts.cuts),
            ],
            _ => vec![
                fact("open leaves", counts.open_leaves),
                fact("solid leaves", counts.leaves - counts.open_leaves),
                fact("portals", counts.portals),
                fact("clusters of leaves", counts.clusters),
            ],
        };
        Self { rows: facts, ..Self::default() }
    }

    fn scores(recording: &Recording, split: &Split) -> Self {
        let rows = shown(split).map(|(letter, tried, _)| {
            let name = format!("{letter}  {}", short_name(tried));
            let counts = [tried.front, tried.back, tried.cuts].map(|count| count.to_string());
            [name]
                .into_iter()
                .chain(counts)
                .chain([format!("{:.2}", tried.score.total() + 0.0)])
                .collect()
        });
        let whose = if recording.origin == Origin::Stored { "bspc's try" } else { "plane" };
        Self {
            head: [whose].into_iter().chain(SPLIT_COLUMNS).map(str::to_owned).collect(),
            rows: rows.collect(),
            marked: shown(split).position(|(.., is_chosen)| is_chosen),
            note: SPLIT_NOTE.to_owned(),
        }
    }

    pub fn new(head: &[&str], rows: Vec<Vec<String>>) -> Self {
        Self { head: head.iter().map(|&it| it.to_owned()).collect(), rows, ..Self::default() }
    }

    fn pvs(recording: &Recording, from: Id<Leaf>) -> Self {
        let (seen, counts) = (recording.visible_from(from), &recording.counts);
        let seen: Vec<_> = recording.leaves.ids().filter(|leaf| seen[leaf.index()]).collect();
        let mut rows = vec![
            fact("open leaves", counts.open_leaves),
            fact("in this leaf's PVS", seen.len()),
            fact("hidden from it", counts.open_leaves - seen.len()),
        ];
        rows.extend(
            counts.mean_visible.map(|mean| fact("in a PVS, on average", format!("{mean:.1}"))),
        );
        rows.push(fact("plane tests to find this leaf", recording.leaves[from].depth));
        let numbers = seen.iter().map(|&leaf| recording.number(Part::Leaf(leaf)).to_string());
        let note = match seen.len() {
            1..=12 => format!("Its PVS: {}.", numbers.collect::<Vec<_>>().join(", ")),
            _ => String::new(),
        };
        Self { rows, note, ..Self::default() }
    }

    /// What each heuristic makes of the same walls. `None` is a file's own tree, or one too large.
    pub fn comparing(trees: &[(Option<Heuristic>, Option<Counts>)]) -> Self {
        let row = |(heuristic, counts): &(Option<Heuristic>, Option<Counts>)| {
            let numbers =
                counts.map(|it| [it.nodes, it.depth, it.cuts, it.open_leaves, it.portals]);
            let cells = (0..5).map(|at| numbers.map_or("-".to_owned(), |it| it[at].to_string()));
            [heuristic.map_or("the file's", Heuristic::name).to_owned()]
                .into_iter()
                .chain(cells)
                .collect()
        };
        let head = ["heuristic", "nodes", "depth", "cuts", "open", "portals"];
        Self {
            head: head.map(str::to_owned).to_vec(),
            rows: trees.iter().map(row).collect(),
            marked: Some(0),
            note: "The same walls each time. Open: open leaves.".to_owned(),
        }
    }

    pub fn html(&self) -> String {
        let mut html = String::from("<table>");
        let mut line = |cells: &[String], tag: &str, class: &str| {
            _ = write!(html, "<tr{class}>");
            cells.iter().for_each(|cell| _ = write!(html, "<{tag}>{}</{tag}>", Escaped(cell)));
            html += "</tr>";
        };
        line(&self.head, "th", "");
        for (at, row) in self.rows.iter().enumerate() {
            line(row, "td", if self.marked == Some(at) { r#" class="marked""# } else { "" });
        }
        html + &format!(r#"</table><p class="note">{}</p>"#, Escaped(&self.note))
    }

    /// Draws the rows down from `corner`, and gives the y below them.
    pub fn draw(&self, svg: &mut Svg, corner: DVec2, width: f64) -> f64 {
        let lines = || [&self.head].into_iter().chain(&self.rows);
        let columns = lines().map(Vec::len).max().unwrap_or(0);
        let letters = |column: usize| {
            let cells = lines().filter_map(|line| line.get(column));
            cells.map(|cell| Type::left(1.0).width(cell)).fold(0.0, f64::max) * 1.15 + 0.5
        };
        let all: f64 = (0..columns).map(letters).sum();
        let size = (width / all).min(28.0);
        let (height, mut y) = (size * 1.9, corner.y);
        for (at, line) in lines().enumerate().filter(|(_, line)| !line.is_empty()) {
            let (middle, is_marked) =
                (y + height / 2.0, self.marked.is_some_and(|it| it + 1 == at));
            if is_marked {
                let paint = Paint::fill(mix(CHOSEN, PAPER, 0.35));
                svg.block(
                    DVec2::new(corner.x + width / 2.0, middle),
                    DVec2::new(width + 16.0, height),
                    paint,
                );
            }
            let mut right = corner.x;
            for (column, cell) in line.iter().enumerate() {
                right += letters(column) * width / all;
                let (x, set) = if column == 0 {
                    (corner.x, Type::left(size))
                } else {
                    (right, Type::right(size))
                };
                let set = if at == 0 {
                    set.colored(GREY)
                } else if is_marked {
                    set.bold()
                } else {
                    set
                };
                svg.text(DVec2::new(x, middle), cell, set);
            }
            y += height;
            svg.shape(&[corner.with_y(y), DVec2::new(corner.x + width, y)], Paint::line(PALE, 1.0));
        }
        y
    }
}

pub fn short_name(tried: &Candidate) -> String {
    let name = plane_name(tried.plane);
    if tried.plane.axis().is_none() && name.len() > 12 { "slanted".to_owned() } else { name }
}

fn fact(name: &str, value: impl ToString) -> Vec<String> {
    vec![name.to_owned(), value.to_string()]
}
