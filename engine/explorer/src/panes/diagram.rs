//! The tree as a diagram. Front children are to the left, and what is folded has a roof.

use explain::diagram::plane_name;
use explain::tidy::{self, Spot};
use glam::{IVec2, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};
use ui::words::{counted, grouped};
use ui::{Button, GREY, INK, Painter, Pen, Rect, Stroke, WHITE, mix};
use world::Id;

use super::{Shown, footnote, heading_height};
use crate::Action;
use crate::look::{Look, color_of};
use crate::slide::SIDES;
use crate::style::{AIR, DIM, GROUND, YELLOW, ink_on};
use crate::tree::{Part, Tree};

/// Lengths are in heights of the text, before the zoom.
const ROW: f32 = 1.6;
const HEIGHT: f32 = 1.2;
const GAP: f32 = 0.35;
/// "All" folds nothing of a tree with no more leaves than this.
const SMALL_TREE: usize = 40;
/// Text any smaller, in pixels, is left out.
const LEAST_TEXT: f32 = 11.0;

#[derive(Default)]
pub struct Diagram {
    /// The nodes that a person has opened or folded.
    chosen: FxHashMap<Id<Part>, bool>,
    /// How many rows are open, once a person has said.
    rows: Option<usize>,
    /// Pixels for each height of text, once a person has said.
    zoom: Option<f32>,
    /// The place in the layout that is in the middle of the pane.
    center: Vec2,
    /// The focus and the pick of the last frame, and a part to bring into view.
    followed: [Option<Id<Part>>; 2],
    wanted: Option<Id<Part>>,
    /// Which of those two changed last, and is kept in view.
    latest: usize,
    /// With neither, the tree stays where the last pick left it.
    last_pick: Option<Id<Part>>,
    /// What the last frame drew: its scale, its deepest row, each part, and if that was folded.
    scale: f32,
    deepest: usize,
    places: Vec<(Rect, Id<Part>, bool)>,
}

impl Diagram {
    pub fn buttons() -> Vec<Button<Action>> {
        vec![
            Button::new(
                "Fold",
                Action::Unfold(-1),
                "Show one row fewer. A right click folds one node.",
            ),
            Button::new("Unfold", Action::Unfold(1), "Show one more row. A click opens one fold."),
        ]
    }

    pub fn unfold(&mut self, more: isize) {
        let rows = self.rows.unwrap_or(usize::MAX).min(self.deepest);
        self.rows = Some(rows.saturating_add_signed(more));
        self.chosen.clear();
    }

    pub fn pan(&mut self, pixels: Vec2) {
        self.center -= pixels / self.scale.max(0.01);
    }

    /// Zooms about a point `offset` pixels from the middle.
    pub fn zoom(&mut self, factor: f32, offset: Vec2) {
        let before = self.scale.max(0.01);
        self.scale = (before * factor).clamp(0.01, 96.0);
        self.center += offset / before - offset / self.scale;
        self.zoom = Some(self.scale);
    }

    /// Shows all that is open, however small that makes it. A second time, it is legible again.
    pub fn fit(&mut self) {
        self.zoom = self.zoom.is_none().then_some(0.0);
        self.followed = [None; 2];
    }

    /// The part at `pixel`. A click opens one that is folded, and one that `folds` toggles it.
    pub fn click(&mut self, pixel: Vec2, folds: bool) -> Option<Id<Part>> {
        let is_hit = |place: &&(Rect, _, _)| place.0.shrunk(-2).contains(pixel.as_ivec2());
        let &(_, part, is_folded) = self.places.iter().find(is_hit)?;
        if is_folded || folds {
            self.chosen.insert(part, is_folded);
            self.wanted = Some(part);
        }
        Some(part)
    }

    #[cfg(test)]
    pub fn place_of(&self, part: Id<Part>) -> Option<Rect> {
        self.places.iter().find(|place| place.1 == part).map(|place| place.0)
    }

    pub fn draw(&mut self, painter: &mut Painter, rect: Rect, shown: &Shown) {
        let Shown { tree, slide, pen, .. } = *shown;
        painter.canvas.fill(rect, GROUND, 255);
        let lit = self.follow(tree, [slide.focus, shown.picked]);
        let leaves = tree.leaves_below(Tree::ROOT);
        let counts = format!(
            "{}, {}. A roof counts its leaves",
            counted(leaves - 1, "node", "nodes"),
            counted(leaves, "leaf", "leaves"),
        );
        let words = if slide.summary.is_empty() { &counts } else { &slide.summary };
        let bottom = footnote(painter, rect, pen, words);
        let room =
            Rect { min: rect.min + IVec2::Y * heading_height(pen), max: rect.max.with_y(bottom) };
        let size = room.size().as_vec2().max(Vec2::ONE);
        let legible = pen.scaled(0.88).size as f32;
        let spots = self.lay_out(painter, shown, &lit, size / legible);
        self.aim(&spots, size, [legible, pen.size as f32 * 1.2]);
        painter.within(room, |painter| self.draw_spots(painter, room, (&spots, &lit), shown));
    }

    /// Folds the tree until it fits `room`, in heights of text, unless a person has said how far.
    fn lay_out(
        &self,
        painter: &mut Painter,
        Shown { tree, pen, .. }: &Shown,
        lit: &FxHashSet<Id<Part>>,
        room: Vec2,
    ) -> Vec<Spot<Id<Part>>> {
        let mut measure = |part, usual: bool| {
            let is_open = self.chosen.get(&part).copied().unwrap_or(usual);
            let children = if is_open { tree.fork(part).map(|fork| fork.1) } else { None };
            let words = painter.font.width(&label(tree, part, children.is_some()), pen.size);
            let is_folded = children.is_none() && tree.fork(part).is_some();
            let margin = if is_folded { 0.9 } else { 0.6 };
            (words as f32 / pen.size as f32 + margin + GAP, children)
        };
        let all = if tree.parts.len() < 2 * SMALL_TREE { usize::MAX } else { 3 };
        if let Some(rows) = self.rows.or((self.zoom == Some(0.0)).then_some(all)) {
            return tidy::lay_out(Tree::ROOT, |it, depth| {
                measure(it, depth < rows || lit.contains(&it))
            });
        }
        let anchor = self.followed[self.latest].or(self.followed[1 - self.latest]);
        let is_there =
            |it: &Id<Part>| tree.parts[*it].parent.and_then(|up| tree.fork(up)).is_some();
        let way = tree.path(anchor.or(self.last_pick).filter(is_there).unwrap_or(Tree::ROOT));
        tidy::fit(&way, (room.x, (room.y / ROW) as usize), measure).1
    }

    fn draw_spots(
        &mut self,
        painter: &mut Painter,
        room: Rect,
        (spots, lit): (&[Spot<Id<Part>>], &FxHashSet<Id<Part>>),
        shown: &Shown,
    ) {
        let tree = shown.tree;
        let (center, scale) = (self.center, self.scale);
        let middle = |spot: &Spot<Id<Part>>| room.center() + (position(spot) - center) * scale;

        for spot in spots {
            let Some(parent) = spot.parent.map(|parent| &spots[parent]) else { continue };
            let color = SIDES[usize::from(spot.x > parent.x)].1;
            let stroke = match lit.contains(&spot.item) {
                true => Stroke::new(mix(color, WHITE, 110), 4.0),
                false => Stroke::new(color, 1.2).faded(190),
            };
            let drop = Vec2::Y * scale * HEIGHT / 2.0;
            painter.canvas.line(middle(parent) + drop, middle(spot) - drop, shown.sized(stroke));
        }
        let above = tree.parts[spots[0].item].depth;
        if above > 0 {
            let (pen, words) = (shown.pen.scaled(0.88).colored(GREY), format!("↑ {above} more"));
            // It goes on the side that the top node leaves free.
            let pen = if middle(&spots[0]).x < room.center().x { pen.right() } else { pen };
            painter.label(room.shrunk(2).cut(1, pen.size)[0], pen, &words);
        }
        self.places.clear();
        for (index, spot) in spots.iter().enumerate() {
            let size = (Vec2::new(spot.width - GAP, HEIGHT) * scale).max(Vec2::ONE);
            let place = Rect::new((middle(spot) - size / 2.0).round().as_ivec2(), size.as_ivec2());
            let is_open = spots.get(index + 1).is_some_and(|next| next.parent == Some(index));
            if place.overlaps(room) {
                self.places.push((
                    place.within(room),
                    spot.item,
                    !is_open && tree.fork(spot.item).is_some(),
                ));
                draw_part(painter, place, (spot.item, is_open), scale, shown);
            }
        }
    }

    /// Opens the way to a focus or a pick that is new. Returns the parts on the ways to both.
    fn follow(&mut self, tree: &Tree, targets: [Option<Id<Part>>; 2]) -> FxHashSet<Id<Part>> {
        let mut lit = FxHashSet::default();
        for (index, target) in targets.into_iter().enumerate() {
            let Some(part) = target else { continue };
            let way = tree.path(part);
            if self.followed[index] != target {
                self.chosen.retain(|it, is_open| *is_open || !way.contains(it));
                (self.wanted, self.latest) = (target, index);
            }
            lit.extend(way);
        }
        (self.followed, self.last_pick) = (targets, targets[1].or(self.last_pick));
        lit
    }

    /// Sets the scale and the centre: all of the layout if it is legible so, or else what is wanted.
    fn aim(&mut self, spots: &[Spot<Id<Part>>], room: Vec2, [legible, largest]: [f32; 2]) {
        let reach = |spot: &Spot<Id<Part>>| Vec2::new(spot.width, ROW) / 2.0;
        let min = spots.iter().map(|it| position(it) - reach(it)).fold(Vec2::MAX, Vec2::min);
        let max = spots.iter().map(|it| position(it) + reach(it)).fold(Vec2::MIN, Vec2::max);
        let fitting = (room / (max - min)).min_element().min(largest);
        self.scale = self.zoom.unwrap_or(legible).max(fitting);
        self.deepest = spots.iter().map(|spot| spot.depth).max().unwrap_or(0);
        let half = room / self.scale / 2.0;
        let wanted = self.wanted.take().and_then(|part| spots.iter().find(|it| it.item == part));
        if let Some(spot) = wanted {
            let slack = (half - Vec2::new(spot.width + 1.0, 1.5 * ROW)).max(Vec2::ZERO);
            self.center = self.center.clamp(position(spot) - slack, position(spot) + slack);
        }
        // Across, only the rows in view count: a long way down wanders far from the root.
        let middle = (min + max) / 2.0;
        let y = self.center.y.clamp((min + half).min(middle).y, (max - half).max(middle).y);
        let in_view = spots.iter().filter(|it| (position(it).y - y).abs() <= half.y + ROW);
        let left = in_view.clone().map(|it| it.x - it.width / 2.0).fold(max.x, f32::min);
        let right = in_view.map(|it| it.x + it.width / 2.0).fold(left, f32::max);
        let middle = (left + right) / 2.0;
        let x = self.center.x.clamp((left + half.x).min(middle), (right - half.x).max(middle));
        self.center = Vec2::new(x, y);
    }
}

fn position(spot: &Spot<Id<Part>>) -> Vec2 {
    Vec2::new(spot.x, spot.depth as f32 * ROW)
}

/// A node's plane, the leaves in a fold, or a leaf's number.
fn label(tree: &Tree, part: Id<Part>, is_open: bool) -> String {
    let number = tree.parts[part].number;
    match (tree.fork(part), tree.contents(part)) {
        (Some(_), _) if !is_open => grouped(tree.leaves_below(part)),
        (Some((plane, _)), _) if plane.axis().is_some() => plane_name(plane).replace(' ', ""),
        (Some(_), _) => format!("#{}", number.unwrap_or_default()),
        (None, None) => "?".into(),
        (None, Some(_)) if tree.is_solid(part) => " ".into(),
        (None, Some(_)) => number.map_or("air".into(), |number| number.to_string()),
    }
}

/// A node is a box, an open leaf has round ends, a solid one is crossed, and a fold has a roof.
fn draw_part(
    painter: &mut Painter,
    place: Rect,
    (part, is_open): (Id<Part>, bool),
    scale: f32,
    shown: &Shown,
) {
    let Shown { tree, slide, .. } = *shown;
    let is_open_leaf = tree.contents(part).is_some() && !tree.is_solid(part);
    let usual = match (is_open_leaf, shown.look) {
        (true, Look::Leaves) => color_of(tree, part),
        (true, _) => WHITE,
        (false, _) if is_open => DIM,
        (false, _) => AIR,
    };
    let is_marked = [slide.focus, shown.picked].contains(&Some(part));
    let ground = slide.part_tint(part).map_or(usual, |tint| tint.color);
    let ground = if is_marked { YELLOW } else { ground };
    let (min, max, canvas) = (place.min.as_vec2(), place.max.as_vec2(), &mut *painter.canvas);
    if is_marked {
        canvas.border(place.shrunk(-2 - scale as i32 / 6), 2, WHITE);
    }
    let mut text = place;
    if is_open {
        canvas.fill(place, ground, 255);
        canvas.border(place, 1, if is_marked { INK } else { GREY });
    } else if tree.fork(part).is_some() {
        let (top, [eaves, foot]) =
            (place.center().with_y(min.y), [min.y + scale * 0.7, max.y + scale * 0.3]);
        let corners =
            [top, max.with_y(eaves), max.with_y(foot), min.with_y(foot), min.with_y(eaves)];
        canvas.polygon(&corners, ground, 255);
        canvas.outline(&corners, Stroke::new(GREY, 1.0));
        text.min.y += (scale * 0.6) as i32;
    } else if tree.is_solid(part) {
        canvas.fill(place, mix(INK, ground, if is_marked { 255 } else { 120 }), 255);
        canvas.line(min, max, Stroke::new(GREY, 1.0));
        canvas.line(min.with_x(max.x), max.with_x(min.x), Stroke::new(GREY, 1.0));
    } else {
        let radius = (max - min).min_element() / 2.0;
        let ends = [min.x + radius, max.x - radius].map(|x| Vec2::new(x, place.center().y));
        ends.iter().for_each(|&end| canvas.disc(end, radius, ground, 255));
        canvas.line(ends[0], ends[1], Stroke::new(ground, 2.0 * radius));
    }
    if scale >= LEAST_TEXT {
        let pen = Pen { size: scale as i32, ..shown.pen.colored(ink_on(ground)).centered() };
        painter.label(text, pen, &label(tree, part, is_open));
    }
}
