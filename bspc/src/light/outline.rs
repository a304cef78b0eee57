//! A face's polygon, as the planes that fence it in.

use glam::{Vec3, Vec4};
use smallvec::SmallVec;
use world::{Brush, BrushSide, DBounds, LevelData, Winding};

use super::bvh::{self, Span};

/// A corner this near to the line between its neighbours only mends a T-junction.
const IN_LINE: f32 = 0.01;

/// How far `point` is in front of a plane that has its distance in `w`.
#[inline]
pub fn above(plane: Vec4, point: Vec3) -> f32 {
    (plane.x * point.x + plane.y * point.y) + (plane.z * point.z - plane.w)
}

#[derive(Clone)]
pub struct Outline {
    /// Clockwise from the front.
    pub corners: SmallVec<[Vec3; 5]>,
    /// One plane for each edge, facing inwards.
    pub edges: SmallVec<[Vec4; 5]>,
    pub plane: Vec4,
    pub center: Vec3,
    pub area: f32,
    /// How far the centre is from the nearest edge.
    room: f32,
}

impl Outline {
    /// `None` if the points enclose nothing.
    pub fn new(points: impl IntoIterator<Item = Vec3>, plane: Vec4) -> Option<Self> {
        let normal = plane.truncate();
        let mut corners: SmallVec<[Vec3; 5]> = points.into_iter().collect();
        for at in (0..corners.len()).rev() {
            let count = corners.len();
            let (before, after) = (corners[(at + count - 1) % count], corners[(at + 1) % count]);
            let (chord, out) = (after - before, corners[at] - before);
            let bulge = chord.cross(out).length_squared();
            if count > 3 && bulge <= IN_LINE * IN_LINE * chord.length_squared() {
                corners.remove(at);
            }
        }
        let first = *corners.first()?;
        let (mut area, mut moment) = (0.0, Vec3::ZERO);
        for pair in corners[1..].windows(2) {
            let (a, b) = (pair[0] - first, pair[1] - first);
            let triangle = 0.5 * b.cross(a).dot(normal);
            (area, moment) = (area + triangle, moment + (a + b) * triangle / 3.0);
        }
        let ends = corners.iter().zip(corners.iter().cycle().skip(1));
        let inwards = ends.filter_map(|(&from, &to)| (to - from).cross(normal).try_normalize());
        // Each plane is set behind all corners: rounding can turn a short edge any way.
        let behind_all = |inward: Vec3| {
            inward.extend(corners.iter().map(|&corner| inward.dot(corner)).fold(f32::MAX, f32::min))
        };
        let edges: SmallVec<_> = inwards.map(behind_all).collect();
        let whole = area > 1e-4 && area.is_finite() && edges.len() >= 3;
        let center = first + moment / area;
        let room = edges.iter().map(|&edge| above(edge, center)).fold(f32::MAX, f32::min);
        whole.then_some(Self { corners, edges, plane, center, area, room })
    }

    /// The side of a brush that stands at `offset`; `None` for a bevel.
    pub fn of_side(
        level: &LevelData,
        brush: &Brush,
        side: &BrushSide,
        offset: Vec3,
    ) -> Option<Self> {
        /// Thinner than any brush, and thicker than the rounding of a plane to `f32`.
        const ON_PLANE: f64 = 0.01;
        let planes = level.brush_sides[brush.sides].iter().map(|side| level.planes[side.plane]);
        let bounds = DBounds::around(planes.clone().take(6).flat_map(|side| {
            let point = (side.normal * side.dist).as_dvec3();
            [point, -point]
        }));
        let plane = level.planes[side.plane];
        let mut winding = Winding::covering(&plane.as_f64(), bounds.grown(1.0));
        let mut others = planes.filter(|other| *other != plane);
        others.all(|other| winding.keep_behind(&other.as_f64(), ON_PLANE)).then_some(())?;
        let corners = winding.edges().map(|(corner, _)| corner.as_vec3() + offset);
        Self::new(corners, plane.normal.extend(plane.dist + plane.normal.dot(offset)))
    }

    #[inline]
    pub fn normal(&self) -> Vec3 {
        self.plane.truncate()
    }

    pub fn span(&self) -> Span {
        bvh::around(self.corners.iter().copied())
    }

    /// How far `point` is inside the nearest edge; negative outside.
    #[inline]
    pub fn depth(&self, point: Vec3) -> f32 {
        self.edges.iter().map(|&edge| above(edge, point)).fold(f32::MAX, |a, b| a.min(b))
    }

    #[inline]
    pub fn project(&self, point: Vec3) -> Vec3 {
        point - self.normal() * above(self.plane, point)
    }

    /// Brings a point of the plane inside by a short way, to `inset` from the edges if it fits.
    #[inline]
    pub fn clamp(&self, mut point: Vec3, inset: f32) -> Vec3 {
        let inset = inset.min(0.5 * self.room);
        for &edge in &self.edges {
            point += edge.truncate() * (inset - above(edge, point)).max(0.0);
        }
        // At a sharp corner one edge pushes it out through another. The way to the centre is safe.
        for &edge in &self.edges {
            let here = above(edge, point);
            if here < 0.5 * inset {
                point = point.lerp(self.center, (inset - here) / (above(edge, self.center) - here));
            }
        }
        point
    }

    /// Cuts it along the world's grid of `size`, leaving no piece thinner than half a luxel.
    pub fn dice(&self, size: f32, pieces: &mut Vec<Outline>) {
        const THINNEST: f32 = 8.0;
        let [low, high] = self.span();
        let middle = ((low + high) * 0.5 / size).round() * size;
        let room = (middle - low).min(high - middle);
        let Some(axis) = (0..3).find(|&axis| room[axis] >= THINNEST) else {
            return pieces.push(self.clone());
        };
        for side in [1.0, -1.0] {
            let mut kept = SmallVec::<[Vec3; 8]>::new();
            for (&from, &to) in self.corners.iter().zip(self.corners.iter().cycle().skip(1)) {
                let [here, there] = [from, to].map(|point| (point[axis] - middle[axis]) * side);
                kept.extend((here >= 0.0).then_some(from));
                if here * there < 0.0 {
                    let mut cut = from.lerp(to, here / (here - there));
                    cut[axis] = middle[axis];
                    kept.push(cut);
                }
            }
            Self::new(kept, self.plane).into_iter().for_each(|half| half.dice(size, pieces));
        }
    }
}
