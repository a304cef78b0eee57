//! Lintels, windows, doors and lamps.

use formats::hgts::{Meaning, Rule};
use formats::map::{FaceFlags, MapBrush, MapEntity, Projection};
use glam::DVec2;
use world::{Contents, Entity, SurfaceFlags};

use super::{Builder, Level, hung_from};
use crate::lamps::Lamp;
use crate::shape::{self, Ring, band};
use crate::terrain::outdoors;

const SILL: f64 = 32.0;
const BRIGHTNESS: f64 = 200.0;
const DOOR_TEXTURE_WIDTH: f64 = 64.0;

/// A gap in a wall, in the world.
struct Gap {
    from: DVec2,
    to: DVec2,
    outline: Ring,
}

impl Gap {
    /// A sheet that is `thickness` thick, across the middle of the gap.
    fn pane(&self, thickness: f64) -> Ring {
        on_grid(band(self.from, self.to, thickness / 2.0))
    }
}

pub(super) fn on_grid(ring: Ring) -> Ring {
    shape::hull(ring.into_iter().map(|corner| corner.round() + 0.0).collect())
}

impl Builder<'_> {
    pub(super) fn fit_out(&mut self, level: Level) {
        let frame = self.plan.frame;
        for opening in &level.storey.openings {
            let outline = shape::hull(frame.ring(&opening.outline(self.plan.measures.grain)));
            let gap =
                Gap { from: frame.in_world(opening.from), to: frame.in_world(opening.to), outline };
            match opening.is_window {
                true => self.window(level, &gap, None),
                false => self.lintel(level, &gap, self.head(level)),
            }
        }
        for (rule, ring) in level.storey.things(Meaning::Window) {
            self.window(level, &self.drawn_gap(level, ring), Some(rule));
        }
        for (rule, ring) in level.storey.things(Meaning::Door) {
            self.door(level, &self.drawn_gap(level, ring), rule);
        }
        level.storey.lamps.iter().for_each(|lamp| self.lamp(level, lamp));
    }

    /// A door in a thick wall can be deeper than it is wide: it runs between the walls.
    fn drawn_gap(&self, level: Level, ring: &Ring) -> Gap {
        let (mut a, mut b, reach) = shape::enclosing_band(&shape::hull(ring.clone()));
        let (middle, along) = (a.midpoint(b), (b - a).normalize_or_zero());
        let beyond = 2.0 * self.plan.measures.grain + 1.0;
        let is_shut =
            |step: DVec2| [step, -step].iter().all(|step| level.storey.occupied.at(middle + step));
        if is_shut(along.perp() * (reach + beyond))
            && !is_shut(along * (a.distance(b) / 2.0 + beyond))
        {
            (a, b) = (middle - along.perp() * reach, middle + along.perp() * reach);
        }
        let frame = self.plan.frame;
        Gap {
            from: frame.in_world(a),
            to: frame.in_world(b),
            outline: shape::hull(frame.ring(ring)),
        }
    }

    /// The top of a door or a window.
    pub(super) fn head(&self, level: Level) -> f64 {
        level.floor + (0.75 * (level.ceiling - level.floor)).round().max(64.0)
    }

    /// That of the wall at either jamb. A picture stays where it hangs.
    fn texture_beside<'a>(&self, level: Level<'a>, gap: &Gap) -> Option<&'a str> {
        let on = (gap.to - gap.from).normalize_or_zero() * 8.0;
        let jambs = [(gap.from - on, gap.from - on / 2.0), (gap.to + on / 2.0, gap.to + on)];
        let textures = jambs.map(|(a, b)| self.finish_along(level, a, b, 4.0));
        let is_material = |texture: &&str| {
            !self.plan.pictures.contains_key(*texture) || textures[0] == textures[1]
        };
        textures
            .into_iter()
            .flatten()
            .find(is_material)
            .or(level.storey.areas[0].rule.texture.as_deref())
    }

    fn lintel(&mut self, level: Level, gap: &Gap, head: f64) {
        if head < level.ceiling && gap.outline.len() > 2 {
            self.detail(
                "lintels",
                self.wall(level, &gap.outline, [head, level.top], self.texture_beside(level, gap)),
            );
        }
    }

    fn window(&mut self, level: Level, gap: &Gap, rule: Option<&Rule>) {
        let (head, pane) = (self.head(level), gap.pane(2.0));
        if gap.outline.len() < 3 || pane.len() < 3 {
            return;
        }
        let sill = rule.and_then(|rule| rule.height).unwrap_or(SILL).round();
        let sill = (level.floor + sill).min(head - 8.0).max(level.floor + 1.0);
        self.lintel(level, gap, head);
        self.detail(
            "sills",
            self.wall(level, &gap.outline, [level.foot, sill], self.texture_beside(level, gap)),
        );
        let texture = rule.and_then(|rule| rule.texture.as_deref()).unwrap_or("glass");
        let mut glass = MapBrush::prism(&pane, sill, head, texture);
        let flags =
            FaceFlags { contents: Contents::WINDOW, surface: SurfaceFlags::TRANS33, value: 0 };
        glass.faces.iter_mut().for_each(|face| face.flags = Some(flags));
        self.detail("glass", glass);
    }

    /// It slides sideways into the wall.
    fn door(&mut self, level: Level, gap: &Gap, rule: &Rule) {
        let head =
            rule.height.map_or(self.head(level), |height| level.floor + height.round().max(64.0));
        let (head, leaf) = (head.min(level.ceiling), gap.pane(4.0));
        if leaf.len() < 3 {
            return;
        }
        self.lintel(level, gap, head);
        let mut brush =
            MapBrush::prism(&leaf, level.floor, head, rule.texture.as_deref().unwrap_or("door"));
        let along = gap.to - gap.from;
        let axis = along.abs().max_position();
        let leaves = (along.length() / 72.0).round().max(1.0);
        let stretch = along[axis].abs() / (DOOR_TEXTURE_WIDTH * leaves);
        for face in &mut brush.faces {
            face.projection = hung_from(head, head - level.floor);
            if let Projection::Standard { shift, scale, .. } = &mut face.projection {
                scale.x = stretch;
                shift.x = (-gap.from[axis] / stretch).rem_euclid(DOOR_TEXTURE_WIDTH).round();
            }
        }
        let yaw = along.to_angle().to_degrees().round().rem_euclid(360.0) + 0.0;
        let keys = Entity::new("func_door").with("angle", yaw).with("lip", 2).with("speed", 160);
        self.entities.push(MapEntity { keys, brushes: vec![brush] });
    }

    fn lamp(&mut self, level: Level, lamp: &Lamp) {
        let at = self.plan.frame.in_world(lamp.at);
        let is_over_stairs =
            self.stairwells(level.index).iter().any(|well| shape::depth_in(well, at) > -12.0);
        let height = level.ceiling - level.floor;
        if lamp.hangs && lamp.clearance >= 14.0 && !is_over_stairs {
            let (min, max) =
                ((at - 8.0).extend(level.ceiling - 2.0), (at + 8.0).extend(level.ceiling));
            let mut shade = MapBrush::cuboid(min, max, "lamp");
            let shift = (DVec2::new(8.0 - at.x, 8.0 + at.y) * 2.0).rem_euclid(DVec2::splat(32.0));
            let projection =
                Projection::Standard { shift, rotation: 0.0, scale: DVec2::splat(0.5) };
            shade.faces.iter_mut().for_each(|face| face.projection = projection);
            self.detail("lamps", shade);
        }

        let usual = if lamp.hangs { BRIGHTNESS } else { 60.0 };
        let light = outdoors::point("light", at.extend(level.ceiling - (0.25 * height).round()));
        let light = light.with("light", lamp.brightness.unwrap_or(usual));
        self.place(
            light.with("_falloff", (2.4 * height.max(112.0)).round()).with("_color", "255 240 214"),
        );
    }
}
