//! The 3D view: the renderer's frame, with the slide laid over it.

use glam::{DVec3, IVec2, Vec2, Vec3};
use render::{Camera, Renderer};
use ui::{Canvas, Lens, Painter, Pen, Rect, Stroke, WHITE, edges_of, mix};
use world::{DPlane, Face, Id, Level, Winding};

use super::{Labels, Shown, footnote, heading_height};
use crate::look::{Look, color_of, label_places};
use crate::observed::{ObservedFrame, Run};
use crate::pick::{Pick, normal_of, outline_of};
use crate::slide::Mark;
use crate::style::{SKY, ink_on};
use crate::tree::{Part, Tree};

/// What is behind a wall is drawn this much as strong.
const HIDDEN: f32 = 0.3;
/// A line on a wall is not hidden by it.
const DEPTH_SLACK: f32 = 1.01;

#[derive(Default)]
pub struct Scene {
    pub observed: ObservedFrame,
    /// The observed's runs by leaf, if the look or the slide has a use for them.
    pieces: Vec<(Run, Id<Part>)>,
    /// Where the table was drawn, and the rows that it has been scrolled by.
    pub table: Rect,
    pub scroll: isize,
}

impl Scene {
    pub fn draw(
        &mut self,
        painter: &mut Painter,
        rect: Rect,
        (renderer, camera): (&mut Renderer, &Camera),
        shown: &Shown,
    ) {
        let Shown { level, tree, slide, look, .. } = *shown;
        let is_roof = |face: Id<Face>, lid: f32| {
            normal_of(level, face).z > 0.5
                && level.face_points(&level.faces[face]).all(|it| it.z > lid)
        };
        let is_left_out = |face| {
            slide.hides_tinted_faces && slide.face_tint(face).is_some()
                || slide.lid.is_some_and(|lid| is_roof(face, lid))
        };
        self.observed.take(renderer, camera, rect.size(), |face| !is_left_out(face));
        self.pieces.clear();
        if look == Look::Leaves || !slide.part_tints.is_empty() && !slide.tints_diagram_only {
            self.pieces = self.observed.runs_by_leaf(tree, |face| normal_of(level, face));
        }
        look.apply(&mut self.observed, level, tree, &self.pieces);
        self.lay_tints(shown);

        let mut picture = std::mem::take(&mut self.observed.picture);
        let canvas = &mut Canvas::new(&mut picture, self.observed.width());
        self.draw_marks(&mut Painter { canvas, font: painter.font }, shown);
        painter.canvas.paste(rect, &picture);
        self.observed.picture = picture;
    }

    fn lay_tints(&mut self, Shown { slide, .. }: &Shown) {
        let width = self.observed.width();
        let ObservedFrame { picture, runs, polygons, .. } = &mut self.observed;
        let by_leaf = self.pieces.iter().map(|(run, part)| (run, slide.space_tint(*part), 96));
        let by_face =
            runs.iter().map(|run| (run, slide.face_tint(polygons[run.polygon as usize].face), 170));
        for (run, tint, alpha) in by_leaf.chain(by_face) {
            let (x, y) = (run.columns.start as i32, run.row as i32);
            tint.into_iter().for_each(|it| it.lay(x, y, &mut picture[run.pixels(width)], alpha));
        }
    }

    fn draw_marks(&self, painter: &mut Painter, shown: &Shown) {
        let (lens, mut labels) = (&self.observed.lens, Labels::default());
        if shown.look == Look::Wireframe {
            for polygon in self.observed.polygons.iter().rev() {
                let stroke = Stroke::new(if polygon.shown > 0 { WHITE } else { SKY }, 1.0);
                self.edges(
                    painter.canvas,
                    &outline_of(shown.level, polygon.face),
                    shown.sized(stroke),
                );
            }
        }
        for (polygon, tint) in shown.slide.regions.iter().filter(|(_, tint)| tint.striped) {
            self.sheet(painter.canvas, polygon, tint.color, 170.0);
        }
        for mark in &shown.slide.marks {
            let (canvas, sized) = (&mut *painter.canvas, |stroke: &Stroke| shown.sized(*stroke));
            match mark {
                Mark::Sheet(polygon, stroke) => {
                    self.sheet(canvas, polygon, stroke.color, 64.0);
                    self.edges(canvas, polygon, sized(stroke));
                }
                Mark::Outline(polygon, stroke) => self.edges(canvas, polygon, sized(stroke)),
                Mark::Solid(sides, stroke) => {
                    edges_of(sides).for_each(|ends| self.line(canvas, ends.into(), sized(stroke)));
                }
                Mark::Line(ends, stroke) => self.line(canvas, *ends, sized(stroke)),
                Mark::Arrow([from, to], stroke) => {
                    let ends = lens.segment(from.as_vec3(), to.as_vec3());
                    ends.iter()
                        .for_each(|[a, b]| canvas.arrow(a.truncate(), b.truncate(), sized(stroke)));
                }
                Mark::Dot(at, color) => {
                    lens.project(at.as_vec3())
                        .iter()
                        .for_each(|at| shown.dot(painter, at.truncate(), *color));
                }
                Mark::Label(..) => {}
            }
        }
        for mark in &shown.slide.marks {
            if let Mark::Label(at, text, color) = mark
                && let Some(at) = lens.project(at.as_vec3())
            {
                labels.add(painter, at.truncate(), shown.pen, *color, text);
            }
        }
        if shown.look == Look::Leaves {
            for (part, at) in label_places(&self.pieces, (shown.pen.size.pow(2) * 5) as usize) {
                let number = shown.tree.contents(part).and(shown.tree.parts[part].number);
                let pen = shown.pen.colored(ink_on(color_of(shown.tree, part))).centered();
                number.iter().for_each(|it| {
                    painter.label(Rect::new(at, IVec2::ZERO).shrunk(-99), pen, &it.to_string())
                });
            }
        }
    }

    fn line(&self, canvas: &mut Canvas, [from, to]: [DVec3; 2], stroke: Stroke) {
        let Some([from, to]) = self.observed.lens.segment(from.as_vec3(), to.as_vec3()) else {
            return;
        };
        let (depths, width) = (self.observed.depths(), self.observed.width());
        canvas.shaded_line(from.truncate(), to.truncate(), stroke, |at, part| {
            let nearness = (from.z + (to.z - from.z) * part) * DEPTH_SLACK;
            if nearness >= depths[at.y as usize * width + at.x as usize] { 1.0 } else { HIDDEN }
        });
    }

    fn edges(&self, canvas: &mut Canvas, polygon: &Winding, stroke: Stroke) {
        polygon.edges().for_each(|ends| self.line(canvas, ends.into(), stroke));
    }

    fn sheet(&self, canvas: &mut Canvas, polygon: &Winding, color: u32, alpha: f32) {
        let Some(normal) =
            (polygon.len() > 2).then(|| polygon.area_vector().try_normalize()).flatten()
        else {
            return;
        };
        let plane = DPlane::new(normal, normal.dot(polygon[0])).as_f32();
        let nearness = self.observed.nearness_of(plane) * DEPTH_SLACK;
        canvas.spans(&self.observed.lens.polygon(polygon), |start, pixels| {
            let first = start.y as usize * self.observed.width() + start.x as usize;
            let at_start = nearness.dot((start.as_vec2() + 0.5).extend(1.0));
            for ((along, pixel), &wall) in (0..).zip(pixels).zip(&self.observed.depths()[first..]) {
                let is_hidden = at_start + nearness.x * (along as f32) < wall;
                *pixel = mix(*pixel, color, if is_hidden { alpha * HIDDEN } else { alpha } as u8);
            }
        });
    }

    /// The corner of the view at `rect` that a table may cover.
    pub fn room_for_table(rect: Rect, pen: Pen) -> Rect {
        let room = rect.cut(1, heading_height(pen))[1].cut(0, 2)[1];
        room.cut(1, (room.size().y * 2 / 3).min(pen.size * 13))[0]
    }

    /// Draws the legend, and a `note` on what is picked.
    pub fn draw_notes(painter: &mut Painter, rect: Rect, shown: &Shown, note: Option<&str>) {
        let pen = shown.pen;
        let mut corner = rect.max - pen.size / 4;
        for (color, meaning) in shown.look.legend().into_iter().rev() {
            let size =
                IVec2::new(painter.font.width(meaning, pen.size) + pen.size, pen.size * 4 / 3);
            let place = Rect::new(corner - size, size);
            painter.canvas.fill(place.shrunk(-2), 0, 255);
            painter.canvas.fill(place, color, 255);
            painter.label(place, pen.colored(ink_on(color)).centered(), meaning);
            corner.x -= size.x + 2;
        }
        if let Some(note) = note {
            footnote(painter, rect, pen, note);
        }
    }

    /// Draws a small copy of the `frozen` frame in a corner.
    pub fn draw_inset(painter: &mut Painter, rect: Rect, frozen: &ObservedFrame, shown: &Shown) {
        const SHRINK: i32 = 4;
        let size = frozen.lens.rect.size() / SHRINK;
        let corner =
            IVec2::new(rect.max.x - size.x - 4, rect.min.y + heading_height(shown.pen) + 2);
        let place = Rect::new(corner, size);
        for (start, pixels) in painter.canvas.rows(place) {
            let from = (start - corner) * SHRINK;
            let row = &frozen.picture[from.y as usize * frozen.width() + from.x as usize..];
            pixels
                .iter_mut()
                .zip(row.iter().step_by(SHRINK as usize))
                .for_each(|(to, from)| *to = *from);
        }
        painter.canvas.border(place.shrunk(-2), 2, WHITE);
        footnote(painter, place, shown.pen, "frozen");
    }

    /// What a click at `pixel` of the picture picks: a wall, or the leaf in front of it.
    pub fn pick(
        &self,
        pixel: Vec2,
        (level, tree): (&Level, &Tree),
        look: Look,
        before: Option<Pick>,
    ) -> Option<Pick> {
        let (face, point) = self.observed.wall_at(pixel)?;
        let leaf = Pick::Part(tree.leaf_at((point + normal_of(level, face) * 0.25).as_dvec3()));
        let [first, second] = match look {
            Look::Leaves => [leaf, Pick::Wall(face)],
            _ => [Pick::Wall(face), leaf],
        };
        Some(if before == Some(first) { second } else { first })
    }
}

/// The eye and the edges of its view, `depth` long, for a camera outside to see.
pub fn frustum(lens: &Lens, depth: f32) -> impl Iterator<Item = Mark> {
    let (size, stroke) = (lens.rect.size().as_vec2(), Stroke::new(WHITE, 2.0));
    let corner = |part: Vec2| (lens.eye + lens.ray(size * part) * depth).as_dvec3();
    let far = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(corner);
    let eye: Vec3 = lens.eye;
    (far.map(|corner| Mark::Line([eye.as_dvec3(), corner], stroke)).into_iter())
        .chain([Mark::Outline(far.into_iter().collect(), stroke), Mark::Dot(eye.as_dvec3(), WHITE)])
}
