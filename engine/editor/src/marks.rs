//! What is drawn over the picture: outlines, names, links, the leak's trail and the tool in hand.

use game::cast::Keys;
use glam::{DVec3, IVec2, Vec2, Vec3};
use render::Line;
use rustc_hash::FxHashSet;
use ui::{AMBER, INK, Lens, Painter, Pen, Rect, Stroke, WHITE, edges_of, pack};
use view::scenery::{Emitter, Spray};
use world::{DBounds, Winding};

use super::Editor;
use super::document::{Brush, Item};
use super::gesture::Gesture;
use super::gizmo::AXIS_COLORS;
use super::grid::{nearest_axis, snap};
use super::panels::pen;
use super::pick::{Ray, Sieve};
use super::picture::{Picture, box_sides};
use super::scene::{CLIP, short_name};
use super::tool::Tool;

const SELECTED: Stroke = Stroke::new(0xFF_45_38, 1.6);
const HOVERED: Stroke = Stroke::new(AMBER, 1.3);
const LINK: u32 = 0x5C_E8_A4;
const LEAK: Stroke = Stroke::new(0xFF_28_28, 3.0);
/// The part of its strength that a line keeps behind a wall.
const THROUGH_WALLS: f32 = 0.35;
/// Past this many, selected brushes are only tinted: their edges would hide them.
const MAX_OUTLINES: usize = 400;
/// Entities further off than this go unnamed.
const NAME_REACH: f64 = 420.0;

/// Draws things in space, with regard to what the picture has in front of them.
struct Tracer<'a, 'p, 'c> {
    painter: &'a mut Painter<'p, 'c>,
    lens: Lens,
    picture: &'a Picture,
}

impl Tracer<'_, '_, '_> {
    /// `hidden` is the part of its strength that the line keeps where it is hidden.
    fn line(&mut self, from: DVec3, to: DVec3, stroke: Stroke, hidden: f32) {
        let Some([from, to]) = self.lens.segment(from.as_vec3(), to.as_vec3()) else { return };
        let shade = |pixel: IVec2, part: f32| {
            let nearness = from.z + (to.z - from.z) * part;
            if self.picture.is_clear(pixel - self.lens.rect.min, nearness) { 1.0 } else { hidden }
        };
        if hidden > 0.0 || !self.picture.hides_line(&self.lens, from, to) {
            self.painter.canvas.shaded_line(from.truncate(), to.truncate(), stroke, shade);
        }
    }

    fn polygon(&mut self, polygon: &Winding, stroke: Stroke, hidden: f32) {
        polygon.edges().for_each(|(from, to)| self.line(from, to, stroke, hidden));
    }

    fn brush(&mut self, brush: &Brush, stroke: Stroke, hidden: f32) {
        let sides = brush.sides.iter().map(|side| &side.winding);
        edges_of(sides).for_each(|(from, to)| self.line(from, to, stroke, hidden));
    }

    fn cuboid(&mut self, bounds: DBounds, stroke: Stroke, hidden: f32) {
        box_sides(bounds).for_each(|(_, side)| self.polygon(&side, stroke, hidden));
    }

    fn arrow(&mut self, from: DVec3, to: DVec3, stroke: Stroke) {
        if let Some([from, to]) = self.lens.segment(from.as_vec3(), to.as_vec3()) {
            self.painter.canvas.arrow(from.truncate(), to.truncate(), stroke);
        }
    }

    /// Where `point` is in the frame, and its nearness, if nothing hides it.
    fn seen(&self, point: Vec3) -> Option<Vec3> {
        let place = self.lens.project(point)?;
        let pixel = place.truncate().as_ivec2();
        let is_clear = self.picture.is_clear(pixel - self.lens.rect.min, place.z);
        (self.lens.rect.contains(pixel) && is_clear).then_some(place)
    }
}

impl Editor {
    pub(super) fn draw_marks(&mut self, painter: &mut Painter, trail: &[Line]) {
        let is_idle = self.points_at_map() && self.steering.is_none();
        let landing = match self.tool.clone() {
            Tool::Place(keys) if is_idle => Some(self.landing(&keys).1),
            _ => None,
        };
        let tracer = &mut Tracer { painter, lens: self.lens(), picture: &self.picture };
        if !self.picture.is_filled() {
            self.draw_ground(tracer);
        }
        self.draw_particles(tracer);
        if self.shows.veils {
            self.draw_veils(tracer);
        }
        self.draw_links(tracer);
        for Line { ends: [from, to], .. } in trail {
            tracer.line(from.as_dvec3(), to.as_dvec3(), LEAK, 0.55);
        }
        for &item in self.selection.items().iter().take(MAX_OUTLINES) {
            self.outline(tracer, item, SELECTED, THROUGH_WALLS);
        }
        self.draw_names(tracer);
        landing.into_iter().for_each(|bounds| tracer.cuboid(bounds, HOVERED, THROUGH_WALLS));
        let gizmo = self.gizmo();
        let (handle, readout) = match &self.gesture {
            Some(Gesture::Drag(drag)) => (drag.handle, drag.readout.as_str()),
            _ => (gizmo.as_ref().and_then(|gizmo| gizmo.handle_at(self.pointer())), ""),
        };
        if is_idle && handle.is_none() && readout.is_empty() {
            self.draw_tool(tracer);
        }
        if let Some(gizmo) = gizmo {
            if self.tool == Tool::Scale {
                tracer.cuboid(gizmo.bounds, Stroke::new(WHITE, 1.0).dashed(), THROUGH_WALLS);
            }
            gizmo.draw(tracer.painter.canvas, handle);
        }
        self.draw_compass(painter);
        if !readout.is_empty() {
            let pen = pen(painter).colored(AMBER);
            let top = self.pointer().as_ivec2().clamp(IVec2::ZERO, painter.size()) + pen.size;
            painter.note(top, pen.size * 20, pen, readout);
        }
    }

    fn outline(&self, tracer: &mut Tracer, item: Item, stroke: Stroke, hidden: f32) {
        match (item, self.scene.solid_of(item)) {
            (Item::Face(_, face), Some(solid)) => {
                let sides = solid.brush.sides.iter().filter(|side| side.face == face);
                sides.for_each(|side| tracer.polygon(&side.winding, stroke, hidden));
            }
            (_, Some(solid)) => tracer.brush(&solid.brush, stroke, hidden),
            (Item::Entity(id), None) => {
                let Some((thing, bounds)) = self.document.entity(id).zip(self.scene.bounds(item))
                else {
                    return;
                };
                let brushes = thing.brushes.iter().take(MAX_OUTLINES);
                brushes.for_each(|brush| tracer.brush(brush, stroke, hidden));
                if thing.is_point() {
                    tracer.cuboid(bounds, stroke, hidden);
                }
                let has_angle = thing.keys.get("angle").or(thing.keys.get("angles")).is_some();
                if has_angle && hidden > 0.0 {
                    let way = thing.keys.direction().as_dvec3();
                    let from = bounds.center() + way * way.abs().dot(bounds.size()) / 2.0;
                    tracer.arrow(from, from + way * 24.0, Stroke::new(WHITE, 2.0));
                }
            }
            _ => {}
        }
    }

    /// The plane z = 0, where nothing else is to be seen: it is what an empty map is drawn on.
    fn draw_ground(&self, tracer: &mut Tracer) {
        const STEP: f64 = 128.0;
        const LINES: i32 = 12;
        let middle = snap(tracer.lens.eye.as_dvec3(), STEP).with_z(0.0);
        for (along, across, color) in [(DVec3::X, DVec3::Y, 0), (DVec3::Y, DVec3::X, 1)] {
            for center in (-LINES..=LINES).map(|n| middle + across * STEP * f64::from(n)) {
                let reach = along * STEP * f64::from(LINES);
                let stroke = match center.dot(across) == 0.0 {
                    true => Stroke::new(AXIS_COLORS[color], 1.0).faded(140),
                    false => Stroke::new(WHITE, 1.0).faded(30),
                };
                let ends = [center - reach, center + reach].map(|end| end.as_vec3());
                let Some([from, to]) = tracer.lens.segment(ends[0], ends[1]) else { continue };
                let in_void =
                    |pixel: IVec2, _| self.picture.is_clear(pixel - self.viewport.min, 0.0).into();
                tracer.painter.canvas.shaded_line(from.truncate(), to.truncate(), stroke, in_void);
            }
        }
    }

    fn draw_particles(&self, tracer: &mut Tracer) {
        let eye = tracer.lens.eye.as_dvec3();
        let near = self.scene.markers.iter().filter(|it| it.bounds.center().distance(eye) < 1024.0);
        for keys in near.map(|it| &it.thing.keys).filter(|it| it.classname() == "misc_emitter") {
            let Some(spray) = Spray::named(keys.text("effect").unwrap_or("fire")) else { continue };
            let emitter = Emitter::of(0, keys, spray);
            for particle in emitter.stream(self.seconds).take(100) {
                let Some(place) = tracer.seen(particle.position) else { continue };
                let radius = (0.8 * particle.radius * tracer.lens.focal_length * place.z).min(12.0);
                let [red, green, blue, alpha] = particle.color;
                let color = pack([red, green, blue]);
                tracer.painter.canvas.disc(place.truncate(), radius, color, alpha / 4 * 3);
            }
        }
    }

    fn draw_veils(&self, tracer: &mut Tracer) {
        let lens = self.lens();
        for (solid, color) in self.picture.seen_veils(&lens, &self.scene) {
            tracer.brush(&solid.brush, Stroke::new(color, 1.0).faded(190), 0.0);
        }
        for marker in self.scene.markers.iter().filter(|marker| marker.is_veiled) {
            tracer.cuboid(marker.bounds, Stroke::new(CLIP, 1.0), 0.0);
        }
    }

    /// Those of the selection show through walls.
    fn draw_links(&self, tracer: &mut Tracer) {
        let chosen: FxHashSet<_> = self.chosen_entities().into_iter().collect();
        for &(from, to) in &self.scene.links {
            let is_chosen = chosen.contains(&from) || chosen.contains(&to);
            let ends = [from, to].map(|id| Some(self.scene.bounds(Item::Entity(id))?.center()));
            let [Some(from), Some(to)] = ends else { continue };

            let stroke = Stroke::new(LINK, if is_chosen { 2.2 } else { 1.2 });
            tracer.line(from, to, stroke, if is_chosen { 0.7 } else { 0.0 });
            let head = from.lerp(to, 0.6);
            if is_chosen || tracer.seen(head.as_vec3()).is_some() {
                tracer.arrow(from.lerp(to, 0.4), head, stroke);
            }
        }
    }

    /// Names the nearest first, and leaves out a name that would lie on another.
    fn draw_names(&self, tracer: &mut Tracer) {
        let eye = tracer.lens.eye.as_dvec3();
        let near: FxHashSet<_> = self.scene.entities_near(eye, NAME_REACH).collect();
        let things =
            self.document.entities().filter(|it| near.contains(&it.id) && !it.is_structure());
        let shown = things.filter(|thing| self.shows.veils || thing.is_point());
        let mut named: Vec<_> = shown
            .filter_map(|thing| {
                let bounds = self.scene.bounds(Item::Entity(thing.id))?;
                let gap = eye.distance(eye.clamp(bounds.min, bounds.max));
                let above = DVec3::Z * (bounds.size().z / 2.0 + 1.0);
                let (top, reach) = match thing.is_point() {
                    true => (bounds.center() + above, bounds.size().truncate().max_element()),
                    false => (bounds.center(), bounds.size().min_element() * 0.8),
                };
                let front = top + (eye - top).clamp_length_max(reach);
                let place = (gap > 0.0).then(|| tracer.seen(front.as_vec3()))??;
                Some((gap, place, &thing.keys))
            })
            .collect();
        named.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (pen, mut taken) = (Pen { alpha: 200, ..pen(tracer.painter).scaled(0.9) }, Vec::new());
        for (_, place, keys) in named.into_iter().take(40) {
            let model = if keys.classname() == "misc_model" { keys.text("model") } else { None };
            let mut name = model.map_or(keys.classname(), short_name).to_owned();
            keys.words("targetname").iter().for_each(|known| name += &format!(" “{known}”"));
            let middle = place.truncate().as_ivec2() - IVec2::Y * pen.size;
            let size = IVec2::new(tracer.painter.font.width(&name, pen.size), pen.size);
            let rect = Rect::new(middle - size / 2, size);
            if !taken.iter().any(|&other| rect.overlaps(other)) {
                taken.push(tracer.painter.tag(middle, pen, INK, &name));
            }
        }
    }

    /// Shows what the button would do now.
    fn draw_tool(&self, tracer: &mut Tracer) {
        let ray = self.ray();
        match self.tool {
            Tool::Place(_) => {}
            Tool::Sculpt(_) => self.draw_terrain_brush(tracer, self.terrain_center()),
            Tool::Draw(_) => {
                let (point, normal) = self.surface_at(&ray);
                let flat = 1.0 - nearest_axis(normal).abs();
                let corner = point + (snap(point, self.grid) - point) * flat;
                for arm in DVec3::AXES.map(|axis| axis * flat * self.grid) {
                    tracer.line(corner - arm, corner + arm, Stroke::new(AMBER, 2.0), 1.0);
                }
            }
            _ => {
                let hit = self.object_at(&ray);
                let by_face = self.picks_faces() || self.modifiers.alt;
                let items = hit.map_or(Vec::new(), |hit| self.picked(hit.item, by_face));
                let fresh = items.into_iter().filter(|&item| !self.selection.contains(item));
                let stroke = HOVERED.faded(if by_face { 255 } else { 170 });
                fresh.take(MAX_OUTLINES).for_each(|item| self.outline(tracer, item, stroke, 0.0));
                let source = self.scene.bounds_of(self.selection.items());
                if self.tool == Tool::Link
                    && let Some((source, hit)) = source.zip(hit)
                {
                    tracer.arrow(source.center(), hit.point, Stroke::new(LINK, 2.0).dashed());
                }
            }
        }
    }

    /// A ring that lies on the land.
    fn draw_terrain_brush(&self, tracer: &mut Tracer, center: DVec3) {
        let on_land = |step: u32| {
            let around = glam::DVec2::from_angle(f64::from(step * 10).to_radians()) * self.radius;
            let level = center + around.extend(0.0);
            let drop = Ray { from: level + DVec3::Z * self.radius / 2.0, way: DVec3::NEG_Z };
            let hit = drop.cast(&self.scene, Sieve::Surfaces);
            hit.filter(|hit| hit.distance < self.radius).map_or(level, |hit| hit.point) + DVec3::Z
        };
        let stroke = Stroke::new(AMBER, 2.0);
        tracer.polygon(&(0..36).map(on_land).collect(), stroke, THROUGH_WALLS);
        tracer.line(center, center + DVec3::Z * self.radius / 4.0, stroke, 1.0);
    }

    fn draw_compass(&self, painter: &mut Painter) {
        let pen = pen(painter).scaled(0.85).centered();
        let (reach, to_view) = (1.6 * pen.size as f32, self.lens().axes.transpose());
        let corner = IVec2::new(self.viewport.min.x, self.viewport.max.y).as_vec2();
        let middle = corner + Vec2::new(1.0, -1.0) * reach * 1.8;
        for ((way, color), name) in Vec3::AXES.into_iter().zip(AXIS_COLORS).zip(["x", "y", "z"]) {
            let arm = (to_view * way).truncate() * reach;
            painter.canvas.line(middle, middle + arm, Stroke::new(color, 2.0));
            let top = (middle + arm * 1.35).as_ivec2() - IVec2::Y * pen.size / 2;
            painter.text(top, pen.colored(color), name);
        }
    }
}
