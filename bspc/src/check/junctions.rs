//! T-junctions: a corner of one face in the middle of another's edge. The two are rounded to
//! pixels differently, and sparks show through between them.

use formats::{Diagnostic, Log};
use glam::Vec3;
use rustc_hash::FxHashSet;
use world::{Face, Id, Level, SurfaceFlags};

use super::about_face;

/// A corner this near to an edge is on it.
const ON_EDGE: f32 = 0.02;
/// A corner this near to the end of an edge is that end.
const AT_END: f32 = 0.25;
/// The most corners that are tried on one edge, so that no file makes the search quadratic.
const MAX_CANDIDATES: usize = 4096;

type Edge = [Id<Vec3>; 2];

pub(super) fn check(level: &Level, log: &mut Log) {
    // Sky and liquid meet walls where they will, and hide no gap.
    let loose = SurfaceFlags::SKY | SurfaceFlags::WARP | SurfaceFlags::NO_DRAW;
    let is_wall = |face: &Face| !level.surfaces[face.surface].flags.intersects(loose);
    let walls = level.world().faces.ids().filter(|&id| is_wall(&level.faces[id]));
    let edges = walls.flat_map(|id| {
        let corners = &level.corners[level.faces[id].corners];
        corners.iter().zip(corners.iter().cycle().skip(1)).map(move |(&a, &b)| (id, [a, b]))
    });

    // Only an edge that no other face shares can be a part of a junction.
    let all: FxHashSet<Edge> = edges.clone().map(|(_, edge)| edge).collect();
    let open: Vec<_> = edges.filter(|&(_, [from, to])| !all.contains(&[to, from])).collect();
    let sorted = [0, 1, 2].map(|axis| {
        let edges = open.iter().map(|(_, edge)| edge.map(|vertex| level.vertices[vertex]));
        let mut edges: Vec<_> = edges.collect();
        edges.sort_unstable_by(|a, b| a[0][axis].total_cmp(&b[0][axis]));
        edges
    });
    for (face, edge) in open {
        if let Some(corner) = corner_on(edge.map(|vertex| level.vertices[vertex]), &sorted) {
            let fault = "has a T-junction, which can sparkle";
            let warning = about_face(Diagnostic::warning, "t-junction", (level, face), fault);
            log.push(warning.near(corner.as_dvec3()));
        }
    }
}

/// A place within the edge where another starts that runs back along it. `sorted` holds the edges
/// by each coordinate of their start.
fn corner_on([from, to]: [Vec3; 2], sorted: &[Vec<[Vec3; 2]>; 3]) -> Option<Vec3> {
    let (min, max) = (from.min(to) - ON_EDGE, from.max(to) + ON_EDGE);
    let slabs = sorted.iter().enumerate().map(|(axis, edges)| {
        let rest = &edges[edges.partition_point(|edge| edge[0][axis] < min[axis])..];
        &rest[..rest.partition_point(|edge| edge[0][axis] <= max[axis])]
    });
    let (way, length) = (to - from).normalize_and_length();
    let on_line = |point: Vec3| (point - from).reject_from_normalized(way).length() < ON_EDGE;
    let meets = |&&[start, end]: &&[Vec3; 2]| {
        let within = (AT_END..length - AT_END).contains(&way.dot(start - from));
        within && way.dot(end - start) < 0.0 && on_line(start) && on_line(end)
    };
    Some(slabs.min_by_key(|slab| slab.len())?.iter().take(MAX_CANDIDATES).find(meets)?[0])
}
