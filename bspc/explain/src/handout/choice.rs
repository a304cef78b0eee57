//! The picture of one split: the cell, the planes that were tried, and what the chosen one did.

use glam::DVec2;
use world::{Id, Winding};

use super::picture::{Artist, FEW, along, hides_all, in_frame, key};
use super::svg::{GREY, INK, PAPER, Paint, Svg, mix};
use super::view::{LEVEL, Lens, PICTURE, View, middle};
use crate::diagram::{BACK, CANDIDATE, CHOSEN, CUT, FRONT};
use crate::{Candidate, Part, Split};

/// So many candidates get a letter, a line in the picture and a row in the table.
const SHOWN: usize = 4;
/// A cell with more walls than this leaves them to the backdrop.
const MAX_WALLS: usize = 120;
const MAX_ZOOM: f64 = 8.0;

/// The cheapest candidates and the chosen one, each with its letter and whether it is that one.
pub fn shown(split: &Split) -> impl Iterator<Item = (String, &Candidate, bool)> {
    let last = split.chosen.unwrap_or(0).max(SHOWN - 1);
    let ranked = split.candidates.iter().zip('A'..).enumerate();
    let wanted = ranked.filter(move |(rank, _)| *rank < SHOWN - 1 || *rank == last);
    wanted.map(|(rank, (tried, letter))| (letter.to_string(), tried, split.chosen == Some(rank)))
}

impl Artist<'_> {
    pub(super) fn split(&self, svg: &mut Svg, id: Id<Split>) -> Lens {
        let (recording, part) = (self.recording, Part::Split(id));
        let (split, cell, whole) = (&recording.splits[id], recording.cell(part), self.scenery.lens);
        // A small level stays where it is, so that the eye can follow the cell as it shrinks.
        let lens = &match recording.splits.len() <= 2 * FEW {
            true => self.wide_lens(),
            false => whole.fit(&cell, whole.scale * MAX_ZOOM),
        };
        let around = |sides: &[Winding]| lens.outline(sides.iter().flat_map(|side| side.iter()));

        self.backdrop(svg, lens);
        // The frame runs the other way round, which leaves the cell as a hole.
        let frame = vec![DVec2::ZERO, PICTURE.with_y(0.0), PICTURE, PICTURE.with_x(0.0)];
        svg.shapes([frame, around(&cell)], Paint::tint(PAPER, 0.62));
        if recording.splits.len() <= FEW && lens.view == View::Plan {
            let earlier = recording.splits.iter().take(id.index()).map(|split| &split.winding);
            let upright = earlier.filter(|winding| !hides_all(lens, winding));
            svg.shapes(upright.map(|winding| lens.outline(&**winding)), Paint::line(GREY, 1.0));
        }
        let halves = split.children.map(|child| around(&recording.cell(child)));
        let opacity = if lens.view == View::Plan { 0.3 } else { 0.2 };
        let tints =
            [FRONT, BACK].map(|color| Paint::tint(color, opacity).edged(mix(color, INK, 0.3), 2.0));
        svg.shape(&halves[1], tints[1]);
        svg.shape(&halves[0], tints[0]);
        if split.walls <= MAX_WALLS {
            let walls = recording.walls_in(part);
            let upright = walls.iter().filter(|wall| wall.plane.normal.z.abs() < LEVEL);
            let width = if lens.view == View::Plan { 4.0 } else { 1.2 };
            svg.shapes(upright.map(|wall| lens.outline(&*wall.winding)), Paint::line(INK, width));
        }

        let rival = Paint::line(mix(CANDIDATE, INK, 0.25), 2.5).dashed();
        let mut tags = Vec::new();
        for (letter, tried, is_chosen) in shown(split) {
            let sheet = match (&tried.wall, lens.view) {
                (Some(wall), View::Model) if !is_chosen => wall.clone(),
                _ => recording.plane_in(part, &tried.plane),
            };
            if is_chosen {
                tags.insert(0, (lens.outline(&*sheet), letter, CHOSEN));
            } else if !hides_all(lens, &sheet) {
                svg.shape(&lens.outline(&*sheet), rival);
                tags.push((lens.outline(&*sheet), letter, mix(CANDIDATE, PAPER, 0.5)));
            }
        }
        let plane = lens.outline(&*split.winding);
        svg.shape(&plane, Paint::tint(CHOSEN, 0.2).edged(INK, 10.0));
        svg.shape(&plane, Paint::line(CHOSEN, 6.0));
        cuts(svg, lens, split);
        for (outline, letter, color) in tags {
            svg.tag(along(lens, &outline), &letter, Paint::fill(color).edged(INK, 1.5));
        }
        for ((half, name), color) in halves.iter().zip(["front", "back"]).zip([FRONT, BACK]) {
            let places =
                [0.0, 46.0, -46.0, 92.0].map(|down| in_frame(lens, middle(half) + DVec2::Y * down));
            let paint = Paint::fill(mix(color, PAPER, 0.4)).edged(INK, 1.0);
            if !half.is_empty() {
                svg.tag(places, name, paint);
            }
        }
        let (chosen, cut) = (Paint::fill(CHOSEN).edged(INK, 2.0), Paint::line(CUT, 6.0));
        key(svg, &[(chosen, "plane taken"), (rival, "plane tried"), (cut, "\u{d7} a wall is cut")]);
        *lens
    }
}

/// A cross on each wall that is cut, and the line of the cut where that shows.
fn cuts(svg: &mut Svg, lens: &Lens, split: &Split) {
    let lines: Vec<_> = split.cuts.iter().map(|cut| cut.map(|end| lens.point(end))).collect();
    svg.shapes(&lines, Paint::line(CUT, 2.5));
    if lines.len() <= 3 {
        lines.iter().for_each(|line| svg.reserve(middle(line), 24.0));
    }
    let arm = if lines.len() > 12 { 5.0 } else { 9.0 };
    let arms = [DVec2::ONE, DVec2::new(1.0, -1.0)].map(|way| way * arm);
    let crosses = lines.iter().take(MAX_WALLS).map(|line| middle(line));
    let crosses: Vec<_> = crosses.flat_map(|at| arms.map(|arm| [at - arm, at + arm])).collect();
    svg.shapes(&crosses, Paint::line(PAPER, arm));
    svg.shapes(&crosses, Paint::line(CUT, arm * 0.55));
}
