//! The triangles of solid props, and how far a box gets among them.
//!
//! A box and a triangle are apart if their shadows are, on one of thirteen axes. So the two ends of
//! the triangle's shadow on each axis act as the sides of a brush do, with the same skin.

use glam::{DVec3, Vec3};
use world::{Bounds, Contents, Sweep, Trace};

use crate::octree::Octree;

const SKIN: f64 = Sweep::SKIN as f64;
/// A box that has stopped at one triangle stays this far from it, and so slides on to the next.
const CLEARANCE: f64 = SKIN / 2.0;

#[derive(Default)]
pub struct Obstacles(Octree<([Vec3; 3], Contents)>);

impl Obstacles {
    pub fn new(triangles: Vec<([Vec3; 3], Contents)>) -> Self {
        let mut tree = Octree::default();
        tree.fill(triangles.into_iter().map(|it| (Bounds::around(it.0).grown(Sweep::SKIN), it)));
        Self(tree)
    }

    /// The earlier of `known` and where a triangle ends the move.
    pub fn shorten(&self, sweep: &Sweep, known: Trace) -> Trace {
        let mut first: Option<(f64, DVec3, Contents)> = None;
        let near = self.0.touching(Sweep { end: known.end, ..*sweep }.bounds());
        for (corners, contents) in near.filter(|it| it.1.intersects(sweep.mask)) {
            let stop = clip(sweep, corners).filter(|stop| first.is_none_or(|it| stop.0 < it.0));
            first = stop.map(|(fraction, normal)| (fraction, normal, contents)).or(first);
        }
        let Some((fraction, normal, contents)) = first else { return known };
        let trace = Trace {
            fraction: fraction.max(0.0) as f32,
            end: sweep.start.as_dvec3().lerp(sweep.end.as_dvec3(), fraction.max(0.0)).as_vec3(),
            normal: normal.as_vec3(),
            contents,
            surface: None,
            start_solid: normal == DVec3::ZERO,
        };
        if trace.is_before(&known) { trace } else { known }
    }
}

/// The fraction and the normal at which the box meets a triangle. It has no normal if it starts in it.
fn clip(sweep: &Sweep, corners: [Vec3; 3]) -> Option<(f64, DVec3)> {
    let center = sweep.start.as_dvec3() + sweep.shape.center().as_dvec3();
    let (half, way) =
        (sweep.shape.size().as_dvec3() / 2.0, sweep.end.as_dvec3() - sweep.start.as_dvec3());
    // A ray with no width could slip along the seam between two triangles.
    let half = half.max(DVec3::splat(SKIN / 32.0));
    let [a, b, c] = corners.map(|corner| corner.as_dvec3() - center);
    let across =
        [b - a, c - b, a - c].into_iter().flat_map(|edge| DVec3::AXES.map(|it| it.cross(edge)));
    let axes = DVec3::AXES.into_iter().chain([(b - a).cross(c - a)]).chain(across);
    let (mut entry, mut leave) = ((f64::NEG_INFINITY, DVec3::ZERO), 1.0f64);
    for normal in axes.filter_map(DVec3::try_normalize).flat_map(|axis| [axis, -axis]) {
        let from = -a.dot(normal).max(b.dot(normal)).max(c.dot(normal)) - half.dot(normal.abs());
        let to = from + way.dot(normal);
        if from >= 0.0 {
            if to >= from.min(CLEARANCE) {
                return None;
            }
            let fraction = (from - SKIN) / (from - to);
            if fraction > entry.0 {
                entry = (fraction, normal);
            }
        } else if to > 0.0 {
            leave = leave.min(from / (from - to));
        }
    }
    (entry.0 < leave).then_some(entry)
}
