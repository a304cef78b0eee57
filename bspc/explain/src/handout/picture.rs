//! The picture of the level at each step. No two things in one differ by colour alone.

use glam::{DVec2, DVec3};
use world::{Id, Winding};

use super::scenery::{STONE, Scenery, pastel};
use super::svg::{Color, GREY, INK, LABEL, PALE, PAPER, Paint, Svg, Type, mix};
use super::view::{LEVEL, Lens, PICTURE, RULERS, View};
use crate::diagram::{BLUE, CHOSEN, CUT, PORTAL, SKY, leaf_color};
use crate::{Fate, Flood, Leaf, Part, Recording, Step};

/// With more of a thing than this, they get no numbers.
pub const FEW: usize = 48;
/// Of more brushes, portals or planes than this, the smallest are left out.
const MANY: usize = 5000;
const SOLID: Color = [70, 76, 88];

/// Draws one recording from one side.
pub struct Artist<'a> {
    pub recording: &'a Recording,
    pub scenery: &'a Scenery,
    /// The page holds the plain scenery once, and each picture refers to it.
    pub in_page: bool,
}

impl Artist<'_> {
    pub fn draw(&self, step: Step) -> Svg {
        let mut picture = Svg::default();
        let (svg, mut lens) = (&mut picture, self.scenery.lens);
        match (step, &self.recording.flood) {
            (Step::Brushes, _) if !self.recording.brushes.is_empty() => lens = self.brushes(svg),
            (Step::Split(split), _) => lens = self.split(svg, split),
            (Step::Tree, _) => self.cells(svg),
            (Step::Portals, _) => self.portals(svg),
            (Step::Flood(wave), Some(flood)) => lens = self.flood(svg, flood, Some(wave)),
            (Step::Verdict, Some(flood)) => lens = self.flood(svg, flood, None),
            (Step::Pvs(leaf), _) => self.pvs(svg, leaf),
            _ => {
                let (lens, walls) = (&self.scenery.lens, &self.recording.walls);
                self.backdrop(svg, lens);
                if walls.len() <= FEW {
                    let outlines = walls.iter().map(|wall| lens.outline(&*wall.winding));
                    svg.shapes(outlines, Paint::line(GREY, 1.2));
                }
                let wall = match self.scenery.lens.view {
                    View::Plan => Paint::line(INK, 4.0),
                    View::Model => Paint::fill(mix(STONE, INK, 0.3)),
                };
                key(svg, &[(wall, "wall"), (Paint::fill(STONE).edged(GREY, 1.0), "floor")]);
            }
        }
        match lens.view {
            View::Plan => rulers(svg, &lens),
            View::Model => self.axes(svg),
        }
        picture
    }

    /// Shows all of the root's cell.
    pub(super) fn wide_lens(&self) -> Lens {
        self.scenery.lens.fit(&self.recording.cell(self.recording.root), f64::MAX)
    }

    /// Which way x, y and z run, in the corner.
    fn axes(&self, svg: &mut Svg) {
        let origin = DVec2::new(60.0, PICTURE.y - 50.0);
        for (axis, name) in DVec3::AXES.into_iter().zip(["x", "y", "z"]) {
            let Some(way) = self.scenery.lens.flatten(axis).try_normalize() else { continue };
            let length = if name == "z" { 42.0 } else { 26.0 };
            svg.shape(&[origin, origin + way * length], Paint::line(GREY, 2.5));
            svg.text(origin + way * (length + 18.0), name, Type::middle(LABEL).colored(GREY));
        }
    }

    /// The plain level, as `lens` shows it.
    pub(super) fn backdrop(&self, svg: &mut Svg, lens: &Lens) {
        let zoom = lens.scale / self.scenery.lens.scale;
        let DVec2 { x, y } = lens.offset - self.scenery.lens.offset * zoom;
        svg.raw(format_args!(r#"<g transform="translate({x:.2} {y:.2}) scale({zoom:.5})">"#));
        match self.in_page {
            true => svg.raw(format_args!(r##"<use href="#level-{}"/>"##, lens.view.name())),
            false => self.scenery.paint(svg, |_| STONE),
        }
        svg.raw("</g>");
    }

    fn brushes(&self, svg: &mut Svg) -> Lens {
        let brushes = &self.recording.brushes;
        let lens = &self.scenery.lens.fit(brushes.iter().flat_map(|brush| &brush.sides), f64::MAX);
        let corners = |sides: &[Winding]| lens.outline(sides.iter().flat_map(|side| side.iter()));
        let (opacity, width) = if brushes.len() > FEW { (0.07, 0.6) } else { (0.16, 2.0) };
        for outline in largest(brushes.iter().map(|brush| corners(&brush.sides))) {
            svg.shape(&outline, Paint::tint(BLUE, opacity).edged(INK, width));
        }
        if brushes.len() <= FEW {
            let sides = brushes.iter().flat_map(|brush| &brush.sides);
            let facing = sides.filter(|side| side.area_vector().dot(lens.towards) > 0.0);
            svg.shapes(facing.map(|side| lens.outline(&**side)), Paint::line(INK, 1.0));
        }
        key(svg, &[(Paint::tint(BLUE, 0.3).edged(INK, 2.0), "a brush, drawn as if of glass")]);
        *lens
    }

    fn colored_leaves(&self, svg: &mut Svg) {
        let number = |leaf| self.recording.number(Part::Leaf(leaf));
        self.scenery.paint(svg, |leaf| pastel(leaf_color(number(leaf))));
    }

    fn cells(&self, svg: &mut Svg) {
        let (recording, lens) = (self.recording, &self.scenery.lens);
        self.colored_leaves(svg);
        let (mut splits, few): (Vec<_>, _) =
            (recording.splits.ids().collect(), recording.splits.len() <= FEW);
        splits.retain(|&id| !hides_all(lens, &recording.splits[id].winding));
        splits.sort_by_key(|&id| std::cmp::Reverse(recording.splits[id].size));
        splits.truncate(if few { FEW } else { 6 });
        let outline = |&id: &Id<_>| lens.outline(&*recording.splits[id].winding);
        let (outlines, plane): (Vec<_>, _) =
            (splits.iter().map(outline).collect(), Paint::line(BLUE, 2.5).dashed());
        svg.shapes(&outlines, plane);
        self.leaf_numbers(svg);
        for (&id, outline) in splits.iter().zip(&outlines) {
            let name = format!("n{}", recording.number(Part::Split(id)));
            svg.tag(along(lens, outline), &name, Paint::fill(pastel(SKY)).edged(BLUE, 1.5));
        }
        let planes = if few { "plane of a node" } else { "planes of the largest nodes" };
        key(
            svg,
            &[(plane, planes), (Paint::fill(pastel(leaf_color(1))), "each open leaf has a colour")],
        );
    }

    fn portals(&self, svg: &mut Svg) {
        let (lens, portals) = (&self.scenery.lens, &self.recording.portals);
        self.backdrop(svg, lens);
        let upright = portals.iter().filter(|portal| !hides_all(lens, &portal.winding));
        let outlines = largest(upright.map(|portal| lens.outline(&*portal.winding)));
        let (weight, opacity) =
            (self.scenery.weight, if portals.len() > 4 * FEW { 0.1 } else { 0.3 });
        let paint = match lens.view {
            View::Plan => Paint::line(PORTAL, weight * 1.2).dashed(),
            View::Model => Paint::tint(PORTAL, opacity).edged(PORTAL, weight * 0.6),
        };
        outlines.iter().for_each(|outline| svg.shape(outline, paint));
        self.leaf_numbers(svg);
        let sample = if paint.is_filled() { paint } else { Paint::line(PORTAL, 4.0).dashed() };
        key(svg, &[(sample, if lens.view == View::Plan { "upright portal" } else { "portal" })]);
    }

    /// Up to `wave`, or else all of it and what it found.
    fn flood(&self, svg: &mut Svg, flood: &Flood, wave: Option<u32>) -> Lens {
        let lens = &self.wide_lens();
        let height = flood.leak.as_ref().map_or(self.recording.start.z, |leak| leak.gap.z).round();
        let opacity = if lens.view == View::Plan { 1.0 } else { 0.6 };
        let edged = |color| Paint::tint(color, opacity).edged(mix(color, INK, 0.25), 0.8);
        let [solid, dry, wet, newest, filled] =
            [SOLID, PAPER, pastel(SKY), mix(SKY, BLUE, 0.45), PALE].map(edged);
        let paint = |fate| match (fate, wave) {
            (Fate::Solid, _) => Paint::tint(SOLID, opacity).edged(SOLID, 0.8),
            (Fate::Outside(came), Some(wave)) if came == wave => newest,
            (Fate::Outside(came), _) if wave.is_none_or(|wave| came < wave) => wet,
            (Fate::Pocket, None) if flood.is_sealed() => filled,
            _ => dry,
        };
        if lens.view == View::Model {
            self.backdrop(svg, lens);
        }
        // A hair higher, so as not to lie on a floor.
        let pieces = flood.section(height + 0.1);
        for kind in [dry, filled, wet, newest, paint(Fate::Solid)] {
            let alike = pieces.iter().filter(|(_, fate)| paint(*fate) == kind);
            svg.shapes(largest(alike.map(|(piece, _)| lens.outline(&**piece))), kind);
        }
        let entity = Paint::fill(CHOSEN).edged(INK, 2.0);
        let near = flood.entities.iter().filter(|(_, origin)| (origin.z - height).abs() < 96.0);
        for (_, origin) in near.take(MANY / 10) {
            svg.disc(lens.point(*origin), 2.0 + self.scenery.weight * 2.0, entity);
        }
        let cut = format!("solid at z = {height}");
        let mut keys = vec![(solid, cut.as_str()), (wet, "flooded"), (entity, "entity")];
        match (&flood.leak, wave) {
            (_, Some(_)) => keys.push((newest, "this wave")),
            (Some(leak), None) => {
                let trail: Vec<_> = leak.trail.iter().map(|&point| lens.point(point)).collect();
                svg.shapes(trail.windows(2), Paint::line(PAPER, 10.0));
                svg.shapes(trail.windows(2), Paint::line(CUT, 6.0));
                svg.disc(trail[0], 10.0, entity);
                svg.disc(lens.point(leak.gap), 24.0, Paint::line(CUT, 5.0));
                svg.tag(
                    [in_frame(lens, lens.point(leak.gap) - 54.0)],
                    "gap",
                    Paint::fill(PAPER).edged(CUT, 2.0),
                );
                keys.push((Paint::line(CUT, 6.0), "the way out"));
            }
            (None, None) => keys.push((dry, if flood.is_sealed() { "inside" } else { "dry" })),
        }
        key(svg, &keys);
        *lens
    }

    fn pvs(&self, svg: &mut Svg, from: Id<Leaf>) {
        let (recording, lens) = (self.recording, &self.scenery.lens);
        let (seen, lit, hidden) =
            (recording.visible_from(from), pastel(SKY), mix(SOLID, PAPER, 0.2));
        self.scenery.paint(svg, |leaf| match seen[leaf.index()] {
            _ if leaf == from => CHOSEN,
            true => lit,
            false => hidden,
        });
        if recording.counts.open_leaves <= FEW && lens.view == View::Plan {
            let borders = recording.portals.iter().map(|portal| lens.outline(&*portal.winding));
            svg.shapes(borders, Paint::line(INK, 1.2).dashed());
        }
        let here = self.scenery.place_of(from, recording.leaves[from].center);
        svg.disc(here, 34.0, Paint::line(PAPER, 8.0));
        svg.disc(here, 34.0, Paint::line(INK, 4.0));
        self.leaf_numbers(svg);
        let own = format!("leaf {} (ringed)", recording.number(Part::Leaf(from)));
        let swatches =
            [(CHOSEN, own.as_str()), (lit, "may be seen"), (hidden, "never seen from it")];
        key(svg, &swatches.map(|(color, name)| (Paint::fill(color).edged(INK, 1.0), name)));
    }

    fn leaf_numbers(&self, svg: &mut Svg) {
        let Recording { leaves, counts, .. } = self.recording;
        for id in leaves.ids().filter(|&id| counts.open_leaves <= FEW && leaves[id].is_open()) {
            let place = self.scenery.place_of(id, leaves[id].center);
            let places = [DVec2::ZERO, DVec2::Y, -DVec2::Y]
                .map(|step| in_frame(&self.scenery.lens, place + step * 44.0));
            let number = self.recording.number(Part::Leaf(id)).to_string();
            svg.tag(places, &number, Paint::fill(PAPER).edged(INK, 1.5));
        }
    }
}

/// In a plan, a level polygon would only cover what is to be seen.
pub fn hides_all(lens: &Lens, winding: &Winding) -> bool {
    lens.view == View::Plan && winding.area_vector().normalize_or(DVec3::Z).z.abs() > LEVEL
}

/// No more than [`MANY`] of `outlines`.
fn largest(outlines: impl Iterator<Item = Vec<DVec2>>) -> Vec<Vec<DVec2>> {
    let mut outlines: Vec<_> = outlines.collect();
    let girth = |outline: &[DVec2]| outline.windows(2).map(|it| it[0].distance(it[1])).sum::<f64>();
    outlines.sort_by_cached_key(|outline| std::cmp::Reverse((girth(outline) * 10.0) as u64));
    outlines.truncate(MANY);
    outlines
}

/// Places for a tag on the upper edge of `outline`, from the ends inwards.
pub fn along(lens: &Lens, outline: &[DVec2]) -> Vec<DVec2> {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    let upper = edges.min_by(|a, b| (a.0.y + a.1.y).total_cmp(&(b.0.y + b.1.y)));
    let shares = [0.06, 0.94, 0.2, 0.8, 0.35, 0.65, 0.5];
    let places = upper.into_iter().flat_map(|(a, b)| shares.map(|share| a.lerp(*b, share)));
    places.filter(|&place| in_frame(lens, place) == place).collect()
}

/// The nearest place at which all of a tag shows.
pub fn in_frame(lens: &Lens, place: DVec2) -> DVec2 {
    let rulers = if lens.view == View::Plan { RULERS } else { DVec2::ZERO };
    let half = DVec2::new(if rulers.x > 0.0 { 24.0 } else { 56.0 }, 22.0);
    place.clamp(half + rulers.with_y(0.0), PICTURE - half.max(DVec2::X * 56.0) - rulers.with_x(0.0))
}

/// Says what each paint stands for.
pub fn key(svg: &mut Svg, entries: &[(Paint, &str)]) {
    svg.key.extend(entries.iter().map(|&(paint, name)| (paint, name.to_owned())));
}

/// The coordinates of a plan, along its bottom and its left side.
pub fn rulers(svg: &mut Svg, lens: &Lens) {
    let edge = DVec2::new(RULERS.x, PICTURE.y - RULERS.y);
    svg.rounded(edge.with_x(0.0), RULERS.with_y(PICTURE.y) * 2.0, 0.0, Paint::fill(PAPER));
    svg.rounded(PICTURE, RULERS.with_x(PICTURE.x) * 2.0, 0.0, Paint::fill(PAPER));
    for (axis, name) in DVec3::AXES.into_iter().zip(["x", "y"]) {
        // The side of the picture that this axis runs along: 0 is across.
        let way = lens.flatten(axis) * lens.scale;
        let side = usize::from(way.y.abs() > way.x.abs());
        let step = ([150.0, 70.0][side] / way[side].abs()).log2().ceil().exp2();
        let room = [RULERS.x + 20.0..PICTURE.x - 80.0, 22.0..edge.y - 10.0][side].clone();
        let middle = ((PICTURE[side] / 2.0 - lens.offset[side]) / way[side] / step).round();
        for value in (-8..=8).map(|count| (middle + f64::from(count)) * step + 0.0) {
            let along = lens.offset[side] + value * way[side];
            if !room.contains(&along) {
                continue;
            }
            let (mut from, mut to) = (edge, PICTURE.with_y(0.0));
            (from[side], to[side]) = (along, along);
            svg.shape(&[from, to], Paint::line(PALE, 1.0).dashed());
            let (offset, set) = match side {
                0 => (DVec2::Y * 22.0, Type::middle(LABEL)),
                _ => (DVec2::X * -6.0, Type::right(LABEL)),
            };
            let name =
                if side == 0 || value.abs() < 1000.0 { format!("{name}=") } else { String::new() };
            svg.text(from + offset, &format!("{name}{value}"), set.colored(GREY));
        }
    }
}
