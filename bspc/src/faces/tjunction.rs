//! Mends T-junctions. Where one face's corner lies on another's edge, a rasterizer rounds the two
//! apart and leaves a line of holes. So the corner is added to that edge as well.

use glam::DVec3;
use rayon::prelude::*;
use smallvec::SmallVec;
use world::DBounds;

use super::face::Face;
use crate::csg::box_index::BoxIndex;
use crate::epsilon::{ON_EDGE, WELD};

/// The software renderers of Quake and Quake 2 stop at a face with more.
const MAX_CORNERS: usize = 60;
const MAX_PASSES: usize = 4;
/// Near the tip of a sliver, a corner lies on both its sides. It is added to the second only if it
/// is this far from that side's ends, or two close corners would each be added beside the other.
const CLEAR_OF_ENDS: f64 = 0.2;

pub fn mend(faces: Vec<Face>, vertices: &[DVec3]) -> Vec<Face> {
    let index = BoxIndex::new(vertices.iter().map(|&point| DBounds::new(point, point)));
    let mended = faces.into_par_iter().with_min_len(64).flat_map_iter(|mut face| {
        // An added corner bends its edge a little, and that can bring another within reach.
        for _ in 0..MAX_PASSES {
            let mended = with_junctions(&face.corners, vertices, &index);
            if mended.len() == face.corners.len() {
                break;
            }
            face.corners = without_spikes(mended);
        }
        let mut parts = SmallVec::<[Face; 1]>::new();
        if face.corners.len() >= 3 {
            within_corner_limit(face, vertices, &mut parts);
        }
        parts
    });
    mended.collect()
}

fn with_junctions(corners: &[u32], vertices: &[DVec3], index: &BoxIndex) -> Vec<u32> {
    let point = |vertex: u32| vertices[vertex as usize];
    // One search serves all the edges of the face.
    let mut near = SmallVec::<[u32; 32]>::new();
    index.touching(DBounds::around(corners.iter().copied().map(point)).grown(ON_EDGE), |vertex| {
        near.push(vertex as u32);
    });
    let mut mended = Vec::with_capacity(corners.len());
    let mut on_edge = SmallVec::<[(f64, u32); 8]>::new();
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let edge = point(to) - point(from);
        let inverse_square = edge.length_squared().recip();
        for &vertex in near.iter().filter(|&&vertex| vertex != from && vertex != to) {
            let offset = point(vertex) - point(from);
            let along = offset.dot(edge) * inverse_square;
            let is_on = along > 0.0
                && along < 1.0
                && offset.distance_squared(edge * along) < ON_EDGE * ON_EDGE;
            let is_new = || !corners.contains(&vertex) && !mended.contains(&vertex);
            if is_on && (is_new() || along.min(1.0 - along) * edge.length() > CLEAR_OF_ENDS) {
                on_edge.push((along, vertex));
            }
        }
        on_edge.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        mended.push(from);
        mended.extend(on_edge.drain(..).map(|(_, vertex)| vertex));
    }
    mended
}

/// Where the outline goes out to a corner and straight back, there is no face.
fn without_spikes(mut corners: Vec<u32>) -> Vec<u32> {
    let is_spike = |corners: &[u32], at: usize| corners[at] == corners[(at + 2) % corners.len()];
    while corners.len() >= 3
        && let Some(at) = (0..corners.len()).find(|&at| is_spike(&corners, at))
    {
        corners.rotate_left(at);
        corners.drain(..2);
    }
    corners
}

/// Cuts a face with too many corners in two, along a chord from the middle of its most crowded
/// edge. Any other chord might run along that edge, and leave one part without an area.
fn within_corner_limit(face: Face, vertices: &[DVec3], parts: &mut SmallVec<[Face; 1]>) {
    let count = face.corners.len();
    if count <= MAX_CORNERS {
        return parts.push(face);
    }
    let point = |at: usize| vertices[face.corners[at % count] as usize];
    let bulge = |a: DVec3, middle: DVec3, b: DVec3| (middle - a).cross(b - a).length();
    let straightness =
        |at: &usize| bulge(point(at + count - count / 4), point(*at), point(at + count / 4));
    let from = (0..count).min_by(|a, b| straightness(a).total_cmp(&straightness(b))).unwrap_or(0);
    // Of the corners that are off that edge, the one most nearly opposite.
    let (before, after) = (point(from + count - 1), point(from + 1));
    let is_off = |step: &usize| {
        bulge(before, point(from + step), after) > 4.0 * WELD * before.distance(after)
    };
    let step = (2..count - 1)
        .filter(is_off)
        .min_by_key(|step| step.abs_diff(count / 2))
        .unwrap_or(count / 2);
    for (first, len) in [(from, step + 1), (from + step, count - step + 1)] {
        let corners = face.corners.iter().copied().cycle().skip(first).take(len).collect();
        within_corner_limit(Face { corners, ..face.clone() }, vertices, parts);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_corner_on_both_sides_of_a_sliver_becomes_its_tip() {
        let vertices = [[0.0, 0.0], [200.0, 0.1], [0.0, 3.0], [199.5, 0.1]]
            .map(|[x, y]| DVec3::new(x, y, 0.0));
        let index = BoxIndex::new(vertices.iter().map(|&point| DBounds::new(point, point)));
        assert_eq!(without_spikes(with_junctions(&[0, 1, 2], &vertices, &index)), [3, 2, 0]);
    }
}
