//! `_visdist`: what is farther than that counts as hidden, for levels whose fog hides it anyway.

use glam::Vec3;
use world::{Bounds, ClusterSet, LevelData};

pub fn limit(level: &mut LevelData, reach: f32) {
    let (Some(pvs), true) = (&level.visibility, reach > 0.0) else { return };
    let mut boxes = vec![Bounds::EMPTY; pvs.clusters()];
    for leaf in level.leaves.iter() {
        if let Some(all) = leaf.cluster.and_then(|cluster| boxes.get_mut(cluster as usize)) {
            // As a file has it, so that vis gives the same when it runs alone.
            *all = all.union(Bounds::new(leaf.bounds.min.floor(), leaf.bounds.max.ceil()));
        }
    }
    let row = |(cluster, from): (u32, &Bounds)| {
        let mut near = ClusterSet::new(boxes.len());
        for seen in pvs.row(cluster).iter() {
            let to = boxes[seen as usize];
            let gap = (to.min - from.max).max(from.min - to.max).max(Vec3::ZERO);
            if gap.length() <= reach || seen == cluster {
                near.insert(seen);
            }
        }
        near.pack()
    };
    level.visibility = Some((0..).zip(&boxes).map(row).collect());
}
