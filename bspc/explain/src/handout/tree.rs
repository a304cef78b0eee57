//! The diagram of the tree, as far as it has grown at a step. What does not fit is folded.
//!
//! Its shapes are the explorer's: a node is a box with its plane, an open leaf is round, a solid
//! one is crossed, and a fold has a roof and the number of its leaves.

use glam::DVec2;

use super::scenery::pastel;
use super::svg::{GREY, INK, PALE, PAPER, Paint, Svg, Type, mix};
use crate::diagram::{BACK, CHOSEN, FRONT, leaf_color, plane_name};
use crate::tidy::{self, Spot};
use crate::{Part, Recording, Step};

pub const KEY: &str =
    "Box: node, front to the left. Round: open leaf. ×: solid. Roof: so many leaves.";

/// Lengths are in heights of the text.
const ROW: f64 = 1.65;
const HEIGHT: f64 = 1.25;
const GAP: f64 = 0.35;

struct Diagram<'a> {
    recording: &'a Recording,
    /// The splits before this one have been made.
    made: usize,
    focus: Option<Part>,
}

/// The tree at `step`, in a picture of this `size`, with letters of at least `em`.
pub fn draw(recording: &Recording, step: Step, size: DVec2, em: f64) -> Svg {
    let (made, focus) = match step {
        Step::Brushes | Step::Walls => (0, None),
        Step::Split(id) => (id.index() + 1, Some(Part::Split(id))),
        Step::Pvs(leaf) => (usize::MAX, Some(Part::Leaf(leaf))),
        _ => (usize::MAX, None),
    };
    Diagram { recording, made, focus }.draw(size, em)
}

impl Diagram<'_> {
    fn children(&self, part: Part) -> Option<[Part; 2]> {
        self.recording.children(part).filter(|_| !self.is_to_come(part))
    }

    fn is_to_come(&self, part: Part) -> bool {
        matches!(part, Part::Split(id) if id.index() >= self.made)
    }

    fn leaves_below(&self, part: Part) -> usize {
        self.children(part).map_or(1, |sides| sides.map(|it| self.leaves_below(it)).iter().sum())
    }

    fn label(&self, part: Part, is_open: bool) -> String {
        let number = self.recording.number(part);
        match part {
            Part::Leaf(leaf) if self.recording.leaves[leaf].is_open() => number.to_string(),
            Part::Leaf(_) => " ".into(),
            Part::Split(_) if self.is_to_come(part) => "?".into(),
            Part::Split(_) if !is_open => self.leaves_below(part).to_string(),
            Part::Split(id) => match self.recording.splits[id].plane {
                plane if plane.axis().is_none() => format!("{number}: slant"),
                plane => format!("{number}: {}", plane_name(plane).replace(' ', "")),
            },
        }
    }

    fn draw(&self, size: DVec2, least: f64) -> Svg {
        let (recording, mut svg) = (self.recording, Svg::default());
        let last = self.focus.unwrap_or(recording.root);
        let way = recording.path(last).into_iter().map(|(split, _)| Part::Split(split));
        let way: Vec<_> = way.chain([last]).collect();
        let room = (size - 8.0) / least;
        let (above, spots) =
            tidy::fit(&way, (room.x as f32, (room.y / ROW) as usize), |part, has_room| {
                let children = self.children(part).filter(|_| has_room);
                let words = Type::middle(1.0).width(&self.label(part, children.is_some()));
                ((words + 0.7 + GAP) as f32, children)
            });
        let [left, right] = tidy::extent(&spots).map(f64::from);
        let rows = spots.iter().map(|spot| spot.depth + 1).max().unwrap_or(1) as f64;
        let em =
            ((size - 8.0) / DVec2::new(right - left, rows * ROW)).min_element().min(least * 1.25);
        let row = ((size.y - 8.0) / rows).min(em * 2.6);
        let place = |spot: &Spot<Part>| {
            let x = size.x / 2.0 + (f64::from(spot.x) - (left + right) / 2.0) * em;
            DVec2::new(x, 2.0 + row * (spot.depth as f64 + 0.5))
        };
        if above > 0 {
            // It goes on the side that the top node leaves free.
            let (x, set) = match place(&spots[0]).x < size.x / 2.0 {
                true => (size.x - 6.0, Type::right(least)),
                false => (6.0, Type::left(least)),
            };
            svg.text(DVec2::new(x, least), &format!("\u{2191} {above} more"), set.colored(GREY));
        }
        for (at, spot) in spots.iter().enumerate() {
            let Some(parent) = spot.parent else { continue };
            let color = mix(if at == parent + 1 { FRONT } else { BACK }, INK, 0.12);
            let width = em * if way.contains(&spot.item) { 0.26 } else { 0.12 };
            svg.shape(&[place(&spots[parent]), place(spot)], Paint::line(color, width));
        }
        for (at, spot) in spots.iter().enumerate() {
            let is_open = spots.get(at + 1).is_some_and(|next| next.parent == Some(at));
            self.part(&mut svg, spot, is_open, place(spot), em);
        }
        svg
    }

    fn part(&self, svg: &mut Svg, spot: &Spot<Part>, is_open: bool, at: DVec2, em: f64) {
        let (part, number) = (spot.item, self.recording.number(spot.item));
        let size = DVec2::new(f64::from(spot.width) - GAP, HEIGHT) * em;
        let paint = |usual| match self.focus == Some(part) {
            true => Paint::fill(CHOSEN).edged(INK, 3.0),
            false => Paint::fill(usual).edged(INK, 1.3),
        };
        let corner = |x: f64, y: f64| at + DVec2::new(x, y) * size / 2.0;
        let kind = if matches!(part, Part::Leaf(_)) { "leaf" } else { "node" };
        svg.raw(format_args!(r#"<g data-part="{kind}-{number}">"#));
        match part {
            Part::Leaf(leaf) if self.recording.leaves[leaf].is_open() => {
                svg.rounded(at, size, size.y / 2.0, paint(pastel(leaf_color(number))))
            }
            Part::Leaf(_) => {
                svg.rounded(at, size, 0.0, paint(GREY));
                let cross = [1.0, -1.0].map(|y| [corner(-1.0, y), corner(1.0, -y)]);
                svg.shapes(cross, Paint::line(PALE, 1.3));
            }
            Part::Split(_) if self.is_to_come(part) => {
                svg.rounded(at, size, 0.0, Paint::fill(PAPER).edged(GREY, 1.3).dashed())
            }
            Part::Split(_) if is_open => svg.rounded(at, size, 0.0, paint(PAPER)),
            Part::Split(_) => {
                let roof = [(0.0, -1.6), (1.0, -0.7), (1.0, 1.0), (-1.0, 1.0), (-1.0, -0.7)];
                svg.shape(&roof.map(|(x, y)| corner(x, y)), paint(PALE));
            }
        }
        svg.text(at, &self.label(part, is_open), Type::middle(em));
        svg.raw("</g>");
    }
}
