//! Finds the leaves that a packet of points is in, with one walk of the BSP tree for all of them.

use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec3;
use smallvec::SmallVec;
use world::{Child, Contents, LevelData};

use super::lanes::{LaneSet, Vectors, Wide3, lanes_of};

/// A point this near to a plane is on both sides of it: a ray from there could start on either.
const TOUCHING: f32 = 0.1;

/// The clusters of the PVS that some points are in.
#[derive(Default)]
pub struct Whereabouts {
    pub clusters: SmallVec<[u32; 16]>,
    /// Some point is in the open, but in no cluster.
    pub astray: bool,
}

/// Which of the `points` in `lanes` are inside or touching the solid of a model that stands at
/// `offset`. The places of the others are added to `whereabouts`.
pub fn buried(
    simd: Level,
    level: &LevelData,
    (model, offset): (usize, Vec3),
    points: &Vectors,
    lanes: LaneSet,
    whereabouts: &mut Whereabouts,
) -> LaneSet {
    let root = Child::Node(level.models[world::Id::new(model)].root);
    dispatch!(simd, simd => {
        descend(level, root, points.load(simd) - Wide3::splat(simd, offset), lanes, whereabouts)
    })
}

#[inline(always)]
fn descend<S: Simd>(
    level: &LevelData,
    mut at: Child,
    points: Wide3<S>,
    mut lanes: LaneSet,
    whereabouts: &mut Whereabouts,
) -> LaneSet {
    let mut later = SmallVec::<[(Child, LaneSet); 16]>::new();
    let mut buried = 0;
    loop {
        match at {
            Child::Node(node) => {
                let node = &level.nodes[node];
                let plane = &level.planes[node.plane];
                let height = points.along(plane.normal);
                let front = lanes & lanes_of(height.simd_gt(plane.dist - TOUCHING));
                let back = lanes & lanes_of(height.simd_lt(plane.dist + TOUCHING));
                if front != 0 && back != 0 {
                    later.push((node.children[1], back));
                }
                at = node.children[usize::from(front == 0)];
                lanes = if front == 0 { back } else { front };
            }
            Child::Leaf(leaf) => {
                let leaf = &level.leaves[leaf];
                match leaf.cluster {
                    _ if leaf.contents.intersects(Contents::SOLID | Contents::SKY) => {
                        buried |= lanes;
                    }
                    Some(cluster) if whereabouts.clusters.contains(&cluster) => {}
                    Some(cluster) => whereabouts.clusters.push(cluster),
                    None => whereabouts.astray = true,
                }
                let Some(next) = later.pop() else { return buried };
                (at, lanes) = next;
            }
        }
    }
}
