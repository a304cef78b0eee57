//! The classic portal flow, as Seth Teller described it and Quake's tools do it.
//!
//! It is written to be read, and its time grows exponentially with the level. The tests hold the
//! fast flow against it.
//!
//! ```text
//!   source        pass       next
//!     |  ` .                  |
//!     |      ` .   |     . '  #     the two planes that separate `source` from `pass` cross
//!     |          ` + . '      #     between them. Beyond `pass`, every line that went through
//!     |      . '   | ` .      #     both lies between those planes: only that part of `next`
//!     |  . '             ` .  #     can be seen, and it is the `pass` of the step after
//!                             |
//! ```

use glam::DVec3;
use world::{ClusterSet, DPlane, PortalGraph, Side, Winding};

const EPSILON: f64 = 1e-6;

/// A portal, or a part of one, as it is gone through.
#[derive(Clone)]
struct Opening {
    winding: Winding,
    /// Faces the way through.
    plane: DPlane,
    into: u32,
}

/// What each cluster can see.
pub fn pvs(graph: &PortalGraph) -> Vec<ClusterSet> {
    let mut exits = vec![Vec::new(); graph.clusters as usize];
    for portal in &graph.portals {
        let ([front, back], winding) = (portal.clusters, portal.winding.clone());
        exits[back as usize].push(Opening {
            winding: winding.clone(),
            plane: portal.plane,
            into: front,
        });
        exits[front as usize].push(Opening { winding, plane: portal.plane.flipped(), into: back });
    }
    let seen_from = |cluster: u32| {
        let mut seen = ClusterSet::new(exits.len());
        seen.insert(cluster);
        // A cluster is convex, so what is seen from it is seen from one of its portals.
        for source in &exits[cluster as usize] {
            flow(&exits, source, source, &mut vec![cluster], &mut seen);
        }
        seen
    };
    (0..graph.clusters).map(seen_from).collect()
}

/// Follows the lines that go through `source` and then through `pass`, having come by `path`.
fn flow(
    exits: &[Vec<Opening>],
    source: &Opening,
    pass: &Opening,
    path: &mut Vec<u32>,
    seen: &mut ClusterSet,
) {
    seen.insert(pass.into);
    path.push(pass.into);
    for exit in &exits[pass.into as usize] {
        // A line does not come back into a convex cluster that it has left.
        if path.contains(&exit.into) {
            continue;
        }
        // It goes on forwards through each portal, so it starts behind the next one...
        let (mut source, mut next) = (source.clone(), exit.clone());
        if !keep_in_front(&mut source.winding, &exit.plane.flipped()) {
            continue;
        }
        // ...and meets that in front of the earlier ones, and between their separating planes.
        let mut bounds = vec![source.plane, pass.plane];
        bounds.extend(separators(&source.winding, &pass.winding));
        if bounds.iter().all(|plane| keep_in_front(&mut next.winding, plane)) {
            flow(exits, &source, &next, path, seen);
        }
    }
    path.pop();
}

/// The planes that have `source` behind them and `pass` in front, and touch both. Each goes through
/// an edge of one and a corner of the other.
fn separators(source: &Winding, pass: &Winding) -> Vec<DPlane> {
    let mut planes = Vec::new();
    for (edges, corners) in [(source, pass), (pass, source)] {
        for (a, b) in edges.edges() {
            for &corner in corners.iter() {
                let Some(plane) = through(a, b, corner) else { continue };
                match (source.side(&plane, EPSILON), pass.side(&plane, EPSILON)) {
                    (Side::Back, Side::Front) => planes.push(plane),
                    (Side::Front, Side::Back) => planes.push(plane.flipped()),
                    _ => {}
                }
            }
        }
    }
    planes
}

fn through(a: DVec3, b: DVec3, c: DVec3) -> Option<DPlane> {
    let normal = (b - a).cross(c - a);
    (normal.length() > EPSILON).then(|| DPlane::new(normal.normalize(), normal.normalize().dot(a)))
}

/// Cuts away what is behind `plane` or on it, and says whether anything is left.
fn keep_in_front(winding: &mut Winding, plane: &DPlane) -> bool {
    winding.side(plane, EPSILON) != Side::On && winding.keep_behind(&plane.flipped(), EPSILON)
}
