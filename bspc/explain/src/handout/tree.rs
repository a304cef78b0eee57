//! The diagram of the tree, as far as it has grown at a step. What does not fit is folded.

use std::collections::BinaryHeap;

use glam::DVec2;
use rustc_hash::FxHashSet;
use world::Id;

use super::layout::{Spot, lay_out};
use super::scenery::pastel;
use super::svg::{GREY, INK, PALE, PAPER, Paint, Svg, Type, mix};
use crate::diagram::{BACK, CHOSEN, FRONT, leaf_color};
use crate::{Part, Recording, Split, Step};
use formats::words::counted;

const KEY_HEIGHT: f64 = 34.0;
/// The least room for a leaf, a fold and a level of the tree.
const LEAF_WIDTH: f64 = 16.0;
const FOLD_WIDTH: f64 = 50.0;
const ROW_HEIGHT: f64 = 22.0;

struct Diagram<'a> {
    recording: &'a Recording,
    size: DVec2,
    /// The splits before this one have been made.
    made: usize,
    /// What the step is about, and all above it.
    way: Vec<Part>,
}

/// The tree at `step`, in a picture of this `size`.
pub fn draw(recording: &Recording, step: Step, size: DVec2) -> Svg {
    let (made, focus) = match step {
        Step::Brushes | Step::Walls => (0, None),
        Step::Split(id) => (id.index() + 1, Some(Part::Split(id))),
        Step::Pvs(leaf) => (usize::MAX, Some(Part::Leaf(leaf))),
        _ => (usize::MAX, None),
    };
    let above = focus.iter().flat_map(|&focus| recording.path(focus));
    let way = above.map(|(split, _)| Part::Split(split)).chain(focus).collect();
    Diagram { recording, size, made, way }.draw()
}

impl Diagram<'_> {
    /// The top of what is shown, and the nodes that are not folded.
    fn unfold(&self) -> (Part, FxHashSet<Id<Split>>) {
        let Recording { splits, counts, root, .. } = self.recording;
        let rows = ((self.size.y - KEY_HEIGHT) / ROW_HEIGHT) as usize;
        // Where the step is about one place, that is better seen large than the whole tree small.
        let most = if self.way.is_empty() { rows } else { rows * 2 / 3 };
        if counts.depth < most && counts.leaves as f64 * LEAF_WIDTH <= self.size.x {
            return (*root, splits.ids().collect());
        }
        let (room, rows) = ((self.size.x / FOLD_WIDTH) as usize - 1, rows / 2);
        let way = &self.way[self.way.len().saturating_sub(rows.min(room) - 2)..];
        let top = way.first().copied().unwrap_or(*root);
        let weighed = |part| match part {
            Part::Split(id) => Some((way.contains(&part), splits[id].size, id)),
            Part::Leaf(_) => None,
        };
        let mut folded: BinaryHeap<_> = weighed(top).into_iter().collect();
        let deepest = folded.peek().map_or(0, |top| splits[top.2].depth) + rows - 2;
        let mut open = FxHashSet::default();
        while let Some((on_the_way, _, id)) = folded.pop()
            && open.len() < room
        {
            if on_the_way
                || self.way.is_empty() && id.index() < self.made && splits[id].depth < deepest
            {
                open.insert(id);
                folded.extend(splits[id].children.into_iter().filter_map(weighed));
            }
        }
        (top, open)
    }

    fn draw(&self) -> Svg {
        let (recording, mut svg) = (self.recording, Svg::default());
        let (top, open) = self.unfold();
        let is_open = |part| matches!(part, Part::Split(id) if open.contains(&id));
        let spots =
            lay_out(top, |part| if is_open(part) { recording.children(part) } else { None });
        let above = recording.path(top).len();
        let head = if above > 0 { 26.0 } else { 0.0 };
        let rows = spots.iter().map(|spot| spot.depth).max().unwrap_or(0) as f64 + 1.0;
        let row = ((self.size.y - KEY_HEIGHT - head - 12.0) / rows).min(84.0);
        let column = (self.size.x - 16.0) / spots.len().div_ceil(2) as f64;
        let radius = (row * 0.5).min(column * 0.72).min(24.0);
        let place = |spot: &Spot<Part>| {
            let y = head + 4.0 + row * (spot.depth as f64 + 0.5);
            DVec2::new(8.0 + f64::from(spot.x) * (self.size.x - 16.0), y)
        };
        let exists = |spot: &&Spot<Part>| {
            recording.parent(spot.item).is_none_or(|parent| parent.index() < self.made)
        };
        if above > 0 {
            let levels = format!("\u{2191} {} above", counted(above, "node"));
            svg.text(
                place(&spots[0]).with_y(14.0).clamp(DVec2::X * 90.0, self.size - 90.0),
                &levels,
                Type::middle(18.0).colored(GREY),
            );
        }
        for (at, spot) in spots.iter().enumerate().filter(|(_, spot)| exists(spot)) {
            let Some(parent) = spot.parent else { continue };
            let color = mix(if at == parent + 1 { FRONT } else { BACK }, INK, 0.12);
            let width = if self.way.contains(&spot.item) { 6.0 } else { 2.2 };
            svg.shape(&[place(&spots[parent]), place(spot)], Paint::line(color, width));
        }
        for spot in spots.iter().filter(exists) {
            self.part(&mut svg, spot.item, is_open(spot.item), place(spot), radius);
        }
        self.key(&mut svg, open.len() < recording.splits.len());
        svg
    }

    fn part(&self, svg: &mut Svg, part: Part, is_open: bool, at: DVec2, radius: f64) {
        let (recording, is_focus) = (self.recording, self.way.last() == Some(&part));
        let write = |svg: &mut Svg, at: DVec2, number: usize, room: f64| {
            let text = number.to_string();
            let size = (radius * 1.15).min(room * 1.5 / text.len() as f64);
            svg.text(at, &text, Type::middle(size).bold());
        };
        let (number, edge) = (recording.number(part), if is_focus { 3.5 } else { 1.5 });
        match part {
            Part::Leaf(leaf) if recording.leaves[leaf].is_open() => {
                let color = if is_focus { CHOSEN } else { pastel(leaf_color(number)) };
                svg.raw(format_args!(r#"<g data-part="leaf-{number}">"#));
                svg.block(at, DVec2::splat(radius * 1.7), Paint::fill(color).edged(INK, edge));
                write(svg, at, number, radius * 1.5);
                svg.raw("</g>");
            }
            Part::Leaf(_) => svg.block(at, DVec2::splat(radius * 0.9), Paint::fill(INK)),
            Part::Split(id) => {
                svg.raw(format_args!(r#"<g data-part="node-{number}">"#));
                if id.index() >= self.made {
                    svg.disc(at, radius * 0.85, Paint::fill(PAPER).edged(GREY, 1.5).dashed());
                    svg.text(at, "?", Type::middle(radius).colored(GREY));
                } else if is_open {
                    let color = if is_focus { CHOSEN } else { PAPER };
                    svg.disc(at, radius, Paint::fill(color).edged(INK, edge));
                    write(svg, at, number, radius * 1.7);
                } else {
                    fold(svg, at, radius * 1.15);
                    write(
                        svg,
                        at + DVec2::Y * radius * 0.4,
                        recording.splits[id].size,
                        radius * 1.5,
                    );
                }
                svg.raw("</g>");
            }
        }
    }

    fn key(&self, svg: &mut Svg, has_folds: bool) {
        let set = Type::left(19.0).colored(GREY);
        let names = ["node (front: left)", "open", "solid", "folded"];
        let names = &names[..3 + usize::from(has_folds)];
        let widths = names.iter().map(|name| set.width(name) * 0.9 + 40.0);
        let mut at = DVec2::new(
            (self.size.x - widths.clone().sum::<f64>()) / 2.0 + 14.0,
            self.size.y - KEY_HEIGHT / 2.0,
        );
        for (kind, (name, width)) in names.iter().zip(widths).enumerate() {
            match kind {
                0 => svg.disc(at, 8.0, Paint::fill(PAPER).edged(INK, 1.5)),
                1 => svg.block(at, DVec2::splat(15.0), Paint::fill(pastel(FRONT)).edged(INK, 1.5)),
                2 => svg.block(at, DVec2::splat(11.0), Paint::fill(INK)),
                _ => fold(svg, at, 9.0),
            }
            svg.text(at + DVec2::X * 14.0, name, set);
            at.x += width;
        }
    }
}

fn fold(svg: &mut Svg, at: DVec2, radius: f64) {
    let corners = [(-0.25, -0.9), (0.25, -0.9), (1.0, 0.9), (-1.0, 0.9)];
    let corners = corners.map(|corner| at + DVec2::from(corner) * radius);
    svg.shape(&corners, Paint::fill(mix(PALE, PAPER, 0.4)).edged(GREY, 1.2));
}
