//! The figures: each a whole slide of 16 by 9, with its heading, caption and numbers.

use glam::DVec2;

use super::picture::Artist;
use super::svg::{GREY, PAPER, Paint, Svg, Type};
use super::table::Table;
use super::view::{LEVEL, PICTURE, View};
use super::{File, Handout, tree};
use crate::{Part, Step};

const SLIDE: DVec2 = DVec2::new(1600.0, 900.0);
const MARGIN: f64 = 40.0;
/// Where the picture starts, below the heading and the caption.
const TOP: f64 = 185.0;
const KEY_Y: f64 = TOP + PICTURE.y + 28.0;
const SIDE: DVec2 = DVec2::new(SLIDE.x - PICTURE.x - 2.0 * MARGIN, PICTURE.y);

/// What stands beside the picture of the level.
enum Beside {
    Numbers,
    Tree,
}

impl Handout<'_> {
    pub(super) fn slides(&self) -> Vec<File> {
        let recording = self.recording;
        let choice = recording.splits.ids().min_by_key(|&id| {
            let split = &recording.splits[id];
            let has_leaf = split.children.iter().any(|child| matches!(child, Part::Leaf(_)));
            // The first that has the most to show.
            (split.plane.normal.z.abs() > LEVEL, split.cuts.is_empty(), has_leaf)
        });
        let pvs = Step::Pvs(recording.leaf_at(recording.start));
        let subjects = [
            ("brushes", Step::Brushes, Beside::Numbers),
            ("choice", choice.map_or(Step::Walls, Step::Split), Beside::Numbers),
            ("splits", Step::Tree, Beside::Tree),
            ("portals", Step::Portals, Beside::Numbers),
            ("flood", Step::Verdict, Beside::Numbers),
            ("pvs", pvs, Beside::Numbers),
        ];
        let mut files = Vec::new();
        for (name, step, beside) in &subjects {
            for scenery in &self.sceneries {
                let ending = if scenery.lens.view == View::Plan { "" } else { "-3d" };
                let picture = Artist { recording, scenery, in_page: false }.draw(*step);
                let title = if *name == "splits" {
                    "The splits".to_owned()
                } else {
                    recording.title(*step)
                };
                files.push(self.slide(format!("{name}{ending}.svg"), &title, *step, |svg| {
                    svg.paste(&picture, DVec2::new(MARGIN / 2.0, TOP), PICTURE);
                    key(svg, &picture.key);
                    let corner = DVec2::new(PICTURE.x + MARGIN, TOP);
                    match beside {
                        Beside::Tree => {
                            let room = SIDE - DVec2::Y * 40.0;
                            svg.paste(&tree::draw(recording, *step, room, 24.0), corner, room);
                            let (at, set) = (corner + room.with_x(0.0) + 16.0, Type::left(22.0));
                            paragraph(svg, tree::KEY, at, SIDE.x, set.colored(GREY));
                        }
                        Beside::Numbers => {
                            numbers(svg, &self.table(*step), corner + DVec2::Y * 30.0)
                        }
                    }
                }));
            }
        }
        files.push(self.slide("tree.svg".to_owned(), "The tree", Step::Tree, |svg| {
            let corner = DVec2::new(PICTURE.x + MARGIN, TOP + 30.0);
            svg.paste(
                &tree::draw(recording, Step::Tree, PICTURE, 24.0),
                DVec2::new(MARGIN / 2.0, TOP),
                PICTURE,
            );
            svg.text(DVec2::new(MARGIN, KEY_Y), tree::KEY, Type::left(22.0).colored(GREY));
            numbers(svg, &self.table(Step::Tree), corner);
        }));
        files
    }

    fn slide(&self, name: String, title: &str, step: Step, draw: impl FnOnce(&mut Svg)) -> File {
        let mut svg = Svg::default();
        svg.block(SLIDE / 2.0, SLIDE + 20.0, Paint::fill(PAPER));
        svg.text(DVec2::new(MARGIN, 58.0), title, Type::left(44.0).bold());
        let mut level: String = self.name.chars().take(48).collect();
        level.extend((level.len() < self.name.len()).then_some('\u{2026}'));
        svg.text(DVec2::new(SLIDE.x - MARGIN, 58.0), &level, Type::right(22.0).colored(GREY));
        let caption = self.recording.caption(step);
        paragraph(
            &mut svg,
            &caption,
            DVec2::new(MARGIN, 114.0),
            SLIDE.x - 2.0 * MARGIN,
            Type::left(28.0),
        );
        draw(&mut svg);
        File { name, text: svg.finish(SLIDE, &format!("{title}. {caption}")) + "\n" }
    }
}

fn key(svg: &mut Svg, entries: &[(Paint, String)]) {
    let (set, mut at) = (Type::left(22.0), DVec2::new(2.0 * MARGIN, KEY_Y));
    for (paint, name) in entries {
        svg.sample(at, *paint);
        svg.text(at + DVec2::X * 24.0, name, set);
        at.x += set.width(name) + 58.0;
    }
}

fn numbers(svg: &mut Svg, table: &Table, corner: DVec2) {
    let below = corner.with_y(table.draw(svg, corner, SIDE.x) + 36.0);
    paragraph(svg, &table.note, below, SIDE.x, Type::left(22.0).colored(GREY));
}

/// SVG breaks no lines by itself.
fn paragraph(svg: &mut Svg, text: &str, mut at: DVec2, width: f64, set: Type) {
    let mut words = text.split_whitespace().peekable();
    while let Some(mut line) = words.next().map(str::to_owned) {
        while let Some(word) =
            words.next_if(|word| set.width(&line) + set.width(word) < width * 1.08)
        {
            line = format!("{line} {word}");
        }
        svg.text(at, &line, set);
        at.y += set.width("n") * 2.4;
    }
}
