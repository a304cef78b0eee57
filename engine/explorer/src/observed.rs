//! A frame from the real renderer, with all that its observer was told.

use std::ops::Range;

use glam::{DVec3, IVec2, Vec2, Vec3};
use render::{Camera, Frame, Observer, Projected, Renderer, Scene, Stats};
use ui::{Lens, Rect};
use world::{Face, Id, Node, Plane};

use super::tree::{Part, Tree};

/// Its places are those of the picture, whose top left corner is (0, 0).
pub(super) struct ObservedFrame {
    pub lens: Lens,
    pub picture: Frame,
    pub stats: Stats,
    /// The nodes and the faces that the walk reached, and whether each was in the frustum.
    pub nodes: Vec<(Id<Node>, bool)>,
    pub faces: Vec<(Id<Face>, bool)>,
    /// The faces that fell on the picture, front to back.
    pub polygons: Vec<Polygon>,
    /// What shows of the solid ones, row by row.
    pub runs: Vec<Run>,
    /// For each pixel: 1 / depth, or 0 where there is no solid face.
    nearness: Vec<f32>,
    /// All of the solid ones, hidden or not, front to back.
    spans: Vec<Run>,
}

pub(super) struct Polygon {
    pub face: Id<Face>,
    pub is_solid: bool,
    pub mip: Option<u8>,
    /// The pixels that it is the nearest solid face in.
    pub shown: usize,
    nearness: Vec3,
}

/// Some pixels of one polygon in one row.
#[derive(Clone)]
pub(super) struct Run {
    pub polygon: u32,
    pub row: u32,
    pub columns: Range<u32>,
}

struct Watcher<'a, F> {
    observed: &'a mut ObservedFrame,
    admits: F,
}

impl<F: Fn(Id<Face>) -> bool> Observer for Watcher<'_, F> {
    fn node(&mut self, node: Id<Node>, in_view: bool) {
        self.observed.nodes.push((node, in_view));
    }

    fn face(&mut self, face: Id<Face>, in_view: bool) -> bool {
        self.observed.faces.push((face, in_view));
        in_view && (self.admits)(face)
    }

    fn polygon(&mut self, face: Id<Face>, it: Projected) {
        let ObservedFrame { polygons, spans, .. } = self.observed;
        let (polygon, is_solid) = (polygons.len() as u32, it.is_solid());
        polygons.push(Polygon { face, is_solid, mip: it.mip(), shown: 0, nearness: it.nearness() });
        if is_solid {
            spans.extend(it.spans().map(|(row, columns)| Run { polygon, row, columns }));
        }
    }
}

impl Default for ObservedFrame {
    fn default() -> Self {
        Self {
            lens: Lens::new(&Camera::new(Vec3::ZERO, 0.0, 0.0), Rect::default()),
            picture: Frame::default(),
            stats: Stats::default(),
            nodes: Vec::new(),
            faces: Vec::new(),
            polygons: Vec::new(),
            runs: Vec::new(),
            nearness: Vec::new(),
            spans: Vec::new(),
        }
    }
}

impl ObservedFrame {
    /// Draws the faces of the world that it `admits`.
    pub fn take(
        &mut self,
        renderer: &mut Renderer,
        camera: &Camera,
        size: IVec2,
        admits: impl Fn(Id<Face>) -> bool,
    ) {
        let size = size.max(IVec2::ONE);
        let (width, height) = (size.x as usize, size.y as usize);
        self.lens = Lens::new(camera, Rect::new(IVec2::ZERO, size));
        self.nodes.clear();
        self.faces.clear();
        self.polygons.clear();
        self.spans.clear();
        let mut picture = std::mem::take(&mut self.picture);
        picture.resize(width, height);
        let (scene, watcher) = (&Scene::default(), &mut Watcher { observed: self, admits });
        self.stats = renderer.render_observed(camera, scene, &mut picture, width, height, watcher);
        self.picture = picture;
        self.resolve();
    }

    /// Finds the nearest span at each pixel.
    fn resolve(&mut self) {
        let width = self.width();
        let mut by_row: Vec<&Run> = self.spans.iter().rev().collect();
        by_row.sort_by_key(|span| span.row);
        let mut owners = vec![u32::MAX; width];
        self.runs.clear();
        self.nearness.clear();
        self.nearness.resize(self.picture.len(), 0.0);
        for spans in by_row.chunk_by(|a, b| a.row == b.row) {
            owners.fill(u32::MAX);
            for Run { polygon, columns, .. } in spans {
                owners[columns.start as usize..columns.end as usize].fill(*polygon);
            }
            let (row, mut start) = (spans[0].row, 0);
            for same in owners.chunk_by(u32::eq) {
                let run = Run { polygon: same[0], row, columns: start..start + same.len() as u32 };
                start = run.columns.end;
                let Some(polygon) = self.polygons.get_mut(same[0] as usize) else { continue };
                polygon.shown += same.len();
                let at_left = polygon.nearness.dot(Vec3::new(0.0, row as f32, 1.0));
                let depths = &mut self.nearness[run.pixels(width)];
                for (column, nearness) in (run.columns.start as i32..).zip(depths) {
                    *nearness = at_left + polygon.nearness.x * column as f32;
                }
                self.runs.push(run);
            }
        }
    }

    pub fn width(&self) -> usize {
        self.lens.rect.max.x as usize
    }

    /// The pixels that a solid face shows in. Front to back, each is painted once.
    pub fn pixels_shown(&self) -> usize {
        self.polygons.iter().map(|polygon| polygon.shown).sum()
    }

    /// The pixels of all solid faces, as they would be painted back to front.
    pub fn pixels_covered(&self) -> usize {
        self.spans.iter().map(|span| span.columns.len()).sum()
    }

    /// For each pixel, the solid faces that cover it.
    pub fn layers(&self) -> Vec<u16> {
        let mut layers = vec![0u16; self.picture.len()];
        for span in &self.spans {
            layers[span.pixels(self.width())].iter_mut().for_each(|it| *it = it.saturating_add(1));
        }
        layers
    }

    /// 1 / depth at each pixel, row by row.
    pub fn depths(&self) -> &[f32] {
        &self.nearness
    }

    /// The solid face that shows at `pixel`, and the point of it.
    pub fn wall_at(&self, pixel: Vec2) -> Option<(Id<Face>, Vec3)> {
        let at = pixel.floor().as_uvec2();
        let run = self.runs.iter().find(|run| run.row == at.y && run.columns.contains(&at.x))?;
        let nearness = self.nearness[at.y as usize * self.width() + at.x as usize];
        let point = self.lens.eye + self.lens.ray(at.as_vec2() + 0.5) / nearness;
        point.is_finite().then(|| (self.polygons[run.polygon as usize].face, point))
    }

    /// 1 / depth of `plane`, as its dot product with (x, y, 1).
    pub fn nearness_of(&self, plane: Plane) -> Vec3 {
        let at = |pixel| plane.normal.dot(self.lens.ray(pixel)) / -plane.distance(self.lens.eye);
        let (size, corner) = (self.lens.rect.size().as_vec2(), at(Vec2::ZERO));
        ((Vec2::new(at(size * Vec2::X), at(size * Vec2::Y)) - corner) / size).extend(corner)
    }

    /// The runs, cut up by the leaves of `tree` that their faces look into.
    pub fn runs_by_leaf(
        &self,
        tree: &Tree,
        normal_of: impl Fn(Id<Face>) -> Vec3,
    ) -> Vec<(Run, Id<Part>)> {
        /// The leaf is looked for this far in front of the face.
        const LIFT: f32 = 0.25;
        let (mut pieces, mut pending) = (Vec::new(), Vec::new());
        for run in &self.runs {
            let polygon = &self.polygons[run.polygon as usize];
            let origin = (self.lens.eye + normal_of(polygon.face) * LIFT).as_dvec3();
            // A point times its nearness is linear along a row, and so is its distance from a plane.
            let weighted = |column: u32| -> (DVec3, f64) {
                let pixel = Vec2::new(column as f32, run.row as f32);
                let nearness = f64::from(polygon.nearness.dot(pixel.extend(1.0)));
                (origin * nearness + self.lens.ray(pixel + 0.5).as_dvec3(), nearness)
            };
            let ends = |columns: &Range<u32>| [columns.start, columns.end - 1].map(weighted);
            pending.push((Tree::ROOT, run.columns.clone()));
            while let Some((mut part, mut columns)) = pending.pop() {
                let mut points = ends(&columns);
                while let Some((plane, children)) = tree.fork(part) {
                    let [from, to] = points.map(|(at, w)| plane.normal.dot(at) - plane.dist * w);
                    part = children[usize::from(from < 0.0)];
                    if (from < 0.0) != (to < 0.0) {
                        let last = columns.len() as u32 - 1;
                        let before = (from / (from - to) * f64::from(last)) as u32;
                        let cut = columns.start + 1 + before.min(last - 1);
                        pending.push((children[usize::from(to < 0.0)], cut..columns.end));
                        columns.end = cut;
                        points = ends(&columns);
                    }
                }
                pieces.push((Run { columns, ..*run }, part));
            }
        }
        pieces
    }
}

impl Run {
    /// Where it is among the pixels of a picture of this `width`.
    pub fn pixels(&self, width: usize) -> Range<usize> {
        let first = self.row as usize * width + self.columns.start as usize;
        first..first + self.columns.len()
    }
}
