//! The level from above, cut at one height. In the cut, leaves are polygons and planes are lines,
//! as in a BSP tree of two dimensions. Floors at other heights show dimly around it.

use explain::diagram::footprint;
use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;
use ui::{Buttons, Canvas, GREY, INK, Painter, Rect, Stroke, WHITE, gap, mix};
use world::{Bounds, Face, Id, Level, Winding};

use super::{Labels, Shown};
use crate::Action;
use crate::look::{Look, color_of};
use crate::pick::{Pick, normal_of};
use crate::slide::Mark;
use crate::style::{AIR, GROUND, Tint, ink_on};
use crate::tree::{Section, Tree};

/// A click this many pixels from a line is on it.
const NEAR: f32 = 4.0;

pub struct Plan {
    /// Every face of the world with its box, from the lowest up.
    faces: Vec<(Id<Face>, Bounds)>,
    center: Vec2,
    /// Pixels for each unit.
    scale: f32,
    /// What is to be fitted into the pane at the next frame.
    wanted: Option<Bounds>,
    /// What the last frame drew.
    rect: Rect,
    height: f32,
    section: Section,
    walls: Vec<(Id<Face>, [Vec2; 2])>,
    eye: Vec3,
}

impl Plan {
    pub fn new(level: &Level) -> Self {
        let boxed = |face| (face, Bounds::around(level.face_points(&level.faces[face])));
        let mut faces: Vec<_> = level.world().faces.ids().map(boxed).collect();
        faces.sort_by(|a, b| a.1.max.z.total_cmp(&b.1.max.z));
        Self {
            faces,
            center: Vec2::ZERO,
            scale: 1.0,
            wanted: None,
            rect: Rect::default(),
            height: 0.0,
            section: Section::default(),
            walls: Vec::new(),
            eye: Vec3::NAN,
        }
    }

    pub fn frame(&mut self, bounds: Bounds) {
        self.wanted = Some(bounds);
    }

    /// Whether `point` is in the pane, and not close to its edge.
    pub fn shows(&self, point: Vec3) -> bool {
        self.rect.shrunk(self.rect.size().min_element() / 10).contains(self.pixel(point).as_ivec2())
    }

    pub fn pan(&mut self, pixels: Vec2) {
        self.center -= pixels * Vec2::new(1.0, -1.0) / self.scale;
    }

    /// Zooms about a point `offset` pixels from the middle.
    pub fn zoom(&mut self, factor: f32, offset: Vec2) {
        self.pan(-offset);
        self.scale = (self.scale * factor).clamp(0.002, 32.0);
        self.pan(offset);
    }

    pub fn pixel(&self, point: Vec3) -> Vec2 {
        self.rect.center() + (point.xy() - self.center) * Vec2::new(self.scale, -self.scale)
    }

    /// The point of the cut that is at `pixel`.
    pub fn point(&self, pixel: Vec2) -> Vec3 {
        let offset = (pixel - self.rect.center()) / Vec2::new(self.scale, -self.scale);
        (self.center + offset).extend(self.height)
    }

    pub fn title(&self) -> String {
        format!("Plan at z = {:.0}", self.height)
    }

    fn corners(&self, polygon: &[DVec3]) -> SmallVec<[Vec2; 12]> {
        polygon.iter().map(|corner| self.pixel(corner.as_vec3())).collect()
    }

    pub fn draw(
        &mut self,
        painter: &mut Painter,
        buttons: &mut Buttons<Action>,
        rect: Rect,
        shown: &Shown,
    ) {
        (self.rect, self.height) = (rect, shown.slide.height.unwrap_or(shown.eye.position.z));
        let before = std::mem::replace(&mut self.eye, shown.eye.position);
        if let Some(bounds) = self.wanted.take() {
            let room = (rect.size().as_vec2() - Vec2::Y * shown.pen.size as f32).max(Vec2::ONE);
            self.scale =
                (room / bounds.size().xy().max(Vec2::ONE)).min_element().clamp(0.002, 32.0);
            self.center = bounds.center().xy() + Vec2::Y * shown.pen.size as f32 / 2.0 / self.scale;
        } else if before.xy() != self.eye.xy() && !self.shows(self.eye) {
            self.center += if self.shows(before) {
                self.eye.xy() - before.xy()
            } else {
                self.eye.xy() - self.center
            };
        }
        let seen = Bounds::around([rect.min, rect.max].map(|end| self.point(end.as_vec2())));
        painter.canvas.fill(rect, GROUND, 255);
        if shown.slide.regions.is_empty() {
            self.draw_floors(painter.canvas, seen, shown);
        }
        self.draw_section(painter, seen, shown);
        self.draw_walls(painter.canvas, seen, shown);
        self.draw_marks(painter, shown);
        self.draw_rulers(painter, seen, shown);
        let mut labels = Labels(self.draw_handles(painter, buttons, shown));
        for mark in &shown.slide.marks {
            if let Mark::Label(at, text, color) = mark {
                labels.add(painter, self.pixel(at.as_vec3()), shown.pen.scaled(0.85), *color, text);
            }
        }
    }

    /// Writes x along the bottom and y up the left side.
    fn draw_rulers(&self, painter: &mut Painter, seen: Bounds, shown: &Shown) {
        let pen = shown.pen.scaled(0.85).colored(GREY);
        let em = pen.size;
        let step = (em as f32 * 4.0 / self.scale).log2().ceil().exp2();
        for (axis, name) in ["x", "y"].into_iter().enumerate() {
            let first = (seen.min[axis] / step).ceil();
            let values = (0..64).map(|count| (first + count as f32) * step + 0.0);
            for value in values.take_while(|&value| value < seen.max[axis]) {
                let at = self.pixel(Vec3::splat(value));
                let [mut from, mut to] = [self.rect.min, self.rect.max].map(|end| end.as_vec2());
                (from[axis], to[axis]) = (at[axis], at[axis]);
                painter.canvas.line(from, to, Stroke::new(WHITE, 1.0).faded(28));
                let text = format!("{name}={value}");
                let half = painter.font.width(&text, em) / 2 + em / 4;
                let mut middle =
                    glam::IVec2::new(self.rect.min.x + half + 1, self.rect.max.y - em * 5 / 8);
                middle[axis] = at[axis] as i32;
                let room = match axis {
                    0 => self.rect.min.x + half + 1..self.rect.max.x - half - 1,
                    _ => self.rect.min.y + em * 5 / 2..self.rect.max.y - em * 2,
                };
                if room.contains(&middle[axis]) {
                    painter.tag(middle, pen, GROUND, &text);
                }
            }
        }
    }

    /// The faces whose boxes are above or below `seen`.
    fn faces_over(&self, seen: Bounds) -> impl DoubleEndedIterator<Item = &(Id<Face>, Bounds)> {
        let column = Bounds::new(seen.min.with_z(f32::MIN), seen.max.with_z(f32::MAX));
        self.faces.iter().filter(move |(_, bounds)| bounds.touches(column))
    }

    fn draw_floors(&self, canvas: &mut Canvas, seen: Bounds, Shown { level, slide, .. }: &Shown) {
        for &(face, bounds) in self.faces_over(seen).filter(|it| normal_of(level, it.0).z > 0.5) {
            let corners: SmallVec<[_; 12]> =
                level.face_points(&level.faces[face]).map(|it| self.pixel(it)).collect();
            let light = 130.0 - ((bounds.max.z - self.height).abs() / 6.0).min(70.0);
            let color = slide.face_tint(face).map_or(AIR, |tint| tint.color);
            canvas.polygon(&corners, mix(GROUND, color, light as u8), 255);
        }
    }

    fn draw_section(&mut self, painter: &mut Painter, seen: Bounds, shown: &Shown) {
        let Shown { tree, slide, look, pen, .. } = *shown;
        let (min, max) =
            (seen.min.as_dvec3().max(tree.bounds.min), seen.max.as_dvec3().min(tree.bounds.max));
        let sheet = [(min.x, min.y), (min.x, max.y), (max.x, max.y), (max.x, min.y)];
        let sheet: Winding =
            sheet.into_iter().map(|(x, y)| DVec3::new(x, y, self.height.into())).collect();
        let is_seen = min.x < max.x && min.y < max.y && slide.regions.is_empty();
        self.section = if is_seen { tree.section(sheet) } else { Section::default() };
        let thin = shown.sized(Stroke::new(INK, 1.0));
        let lay = |canvas: &mut Canvas, corners: &[Vec2], tint: Tint, alpha| {
            canvas.spans(corners, |start, pixels| tint.lay(start.x, start.y, pixels, alpha));
        };
        for (polygon, tint) in &slide.regions {
            lay(painter.canvas, &self.corners(polygon), *tint, 255);
            painter.canvas.outline(&self.corners(polygon), thin.faded(120));
        }
        let mut numbers = Vec::new();
        for (part, polygon) in &self.section.leaves {
            let corners = self.corners(polygon);
            let is_open = tree.contents(*part).is_some() && !tree.is_solid(*part);
            let mut ground = if look == Look::Leaves { color_of(tree, *part) } else { AIR };
            if !tree.is_solid(*part) {
                painter.canvas.polygon(&corners, ground, if is_open { 255 } else { 90 });
            }
            if let Some(tint) = slide.space_tint(*part) {
                let alpha = if is_open {
                    200
                } else if tree.is_solid(*part) {
                    50
                } else {
                    120
                };
                lay(painter.canvas, &corners, tint, alpha);
                ground = mix(ground, tint.color, alpha);
            }
            if !is_open {
                continue;
            }
            let Some(number) = tree.parts[*part].number else { continue };
            let size = polygon.bounds().size().as_vec3().xy() * self.scale;
            let is_full =
                polygon.area() as f32 * self.scale.powi(2) > 0.45 * size.element_product();
            let words = (number.checked_ilog10().unwrap_or(0) + 2) as f32 * 0.5;
            if is_full && size.cmpgt(Vec2::new(words, 1.1) * pen.size as f32).all() {
                numbers.push((self.pixel(polygon.center().as_vec3()), number, ground));
            }
        }
        for (_, ends) in &self.section.cuts {
            let [from, to] = ends.map(|end| self.pixel(end.as_vec3()));
            let faint = Stroke {
                color: GREY,
                ..thin.faded(if self.section.cuts.len() < 200 { 130 } else { 60 })
            };
            painter.canvas.line(from, to, if look == Look::Leaves { thin } else { faint });
        }
        for (at, number, ground) in numbers {
            let place = Rect::new(at.as_ivec2(), glam::IVec2::ZERO).shrunk(-99);
            painter.label(
                place,
                pen.scaled(0.85).colored(ink_on(ground)).centered(),
                &number.to_string(),
            );
        }
    }

    fn draw_walls(&mut self, canvas: &mut Canvas, seen: Bounds, shown: &Shown) {
        let (level, height) = (shown.level, self.height);
        let cut = self.faces_over(seen).filter(|(_, it)| it.min.z <= height && height < it.max.z);
        let walls = cut.filter_map(|&(face, _)| {
            let points = level.face_points(&level.faces[face]);
            let edges = points.clone().zip(points.cycle().skip(1));
            let mut crossings = (edges.filter(|(a, b)| (a.z <= height) != (b.z <= height)))
                .map(|(a, b)| self.pixel(a.lerp(b, (height - a.z) / (b.z - a.z))));
            Some((face, [crossings.next()?, crossings.next()?]))
        });
        self.walls = walls.collect();
        let width = (self.scale * 10.0).clamp(1.2, 2.5);
        for &(face, [from, to]) in &self.walls {
            let stroke = match shown.slide.face_tint(face) {
                Some(tint) => Stroke::new(tint.color, width * 1.6),
                None => Stroke::new(WHITE, width),
            };
            canvas.line(from, to, shown.sized(stroke));
        }
    }

    fn draw_marks(&self, painter: &mut Painter, shown: &Shown) {
        let pixel = |point: &DVec3| self.pixel(point.as_vec3());
        for mark in &shown.slide.marks {
            let (canvas, sized) = (&mut *painter.canvas, |stroke: &Stroke| shown.sized(*stroke));
            match mark {
                Mark::Sheet(polygon, stroke) => {
                    canvas.polygon(&self.corners(polygon), stroke.color, 40);
                    canvas.outline(&self.corners(polygon), sized(stroke));
                }
                Mark::Outline(polygon, stroke) => {
                    let bounds = polygon.bounds().as_f32();
                    let is_cut = (bounds.min.z..=bounds.max.z).contains(&self.height);
                    let stroke =
                        if is_cut || stroke.width > 2.0 { *stroke } else { stroke.faded(70) };
                    let corners = self.corners(polygon);
                    // Seen edge on, its edges lie on one another, and would fill in their dashes.
                    match edge_on(&corners) {
                        Some([from, to]) => canvas.line(from, to, sized(&stroke)),
                        None => canvas.outline(&corners, sized(&stroke)),
                    }
                }
                Mark::Solid(sides, stroke) => {
                    let outline = footprint(sides.iter().flat_map(|side| side.iter().copied()));
                    let corners: Vec<_> = outline.iter().map(|it| pixel(&it.extend(0.0))).collect();
                    canvas.outline(&corners, sized(stroke));
                }
                Mark::Line([from, to], stroke) => {
                    canvas.line(pixel(from), pixel(to), sized(stroke))
                }
                Mark::Arrow([from, to], stroke) => {
                    canvas.arrow(pixel(from), pixel(to), sized(stroke))
                }
                Mark::Dot(at, color) => shown.dot(painter, pixel(at), *color),
                Mark::Label(..) => {}
            }
        }
    }

    /// Draws the eye, and whatever else can be dragged. Returns where they are.
    fn draw_handles(
        &self,
        painter: &mut Painter,
        buttons: &mut Buttons<Action>,
        shown: &Shown,
    ) -> Vec<Rect> {
        let mut places = Vec::new();
        let (eye, radius) = (self.pixel(shown.eye.position), shown.pen.size as f32 * 0.4);
        let towards = |turn: f32| {
            let way = Vec2::from_angle(-(shown.eye.angles.y + turn * shown.eye.fov).to_radians());
            eye + way * radius * 5.0
        };
        let view = [eye, towards(-0.5), towards(0.0), towards(0.5)];
        painter.canvas.polygon(&view, WHITE, 110);
        painter.canvas.outline(&view, Stroke::new(INK, 1.0));
        let others = shown.slide.handles.iter().map(|&(at, action)| (self.pixel(at), action));
        for (at, action) in [(eye, Action::DragEye)].into_iter().chain(others) {
            painter.canvas.disc(at, radius + 2.0, INK, 255);
            match action {
                Action::DragEye => painter.canvas.disc(at, radius, WHITE, 255),
                _ => painter.canvas.ring(at, radius * 0.8, Stroke::new(WHITE, radius * 0.4)),
            }
            let corner = at.clamp(Vec2::splat(-1e6), Vec2::splat(1e6)).as_ivec2();
            let place = Rect::new(corner, glam::IVec2::ZERO).shrunk(-(radius * 1.6) as i32);
            buttons.spot(place.within(self.rect), Some(action), "");
            places.push(place.shrunk(radius as i32 / 2));
        }
        places
    }

    /// What a click at `pixel` picks: a wall, a node's line, or a leaf.
    pub fn pick(&self, pixel: Vec2, level: &Level, tree: &Tree) -> Pick {
        let walls = self.walls.iter().map(|&(face, ends)| (gap(pixel, ends), Pick::Wall(face)));
        let cuts = (self.section.cuts.iter()).map(|(part, ends)| {
            (gap(pixel, ends.map(|end| self.pixel(end.as_vec3()))) + 1.5, Pick::Part(*part))
        });
        let line = walls.chain(cuts).filter(|it| it.0 <= NEAR).min_by(|a, b| a.0.total_cmp(&b.0));
        let point = self.point(pixel);
        let cut = tree.leaf_at(point.as_dvec3());
        // In solid, what shows is the highest floor, and a click there means the leaf above that.
        let floor = self.faces_over(Bounds::new(point, point)).rev().find_map(|&(face, _)| {
            let (plane, points) =
                (level.face_plane(&level.faces[face]), level.face_points(&level.faces[face]));
            let mut edges = points.clone().zip(points.cycle().skip(1));
            let is_over = edges.all(|(a, b)| (b - a).xy().perp_dot((point - a).xy()) <= 0.0);
            (plane.normal.z > 0.5 && is_over)
                .then(|| point + Vec3::Z * (1.0 - plane.distance(point) / plane.normal.z))
        });
        let above =
            if tree.is_solid(cut) { floor.map(|it| tree.leaf_at(it.as_dvec3())) } else { None };
        line.map_or(Pick::Part(above.unwrap_or(cut)), |(_, pick)| pick)
    }
}

/// The ends of the line that `corners` lie in, if they do.
fn edge_on(corners: &[Vec2]) -> Option<[Vec2; 2]> {
    let farthest = |from: Vec2| {
        corners
            .iter()
            .copied()
            .max_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)))
    };
    let from = farthest(*corners.first()?)?;
    let to = farthest(from)?;
    let way = (to - from).normalize_or_zero();
    corners.iter().all(|&it| way.perp_dot(it - from).abs() < 0.25).then_some([from, to])
}
