//! Groups of clusters, for a level in which so much is in sight that its own are too many.
//!
//! A group is a whole branch of the tree, and so a convex cell. If the walls within it are taken
//! away, every sight line of the level is still there: its PVS shows more, and never less.

use rustc_hash::FxHashMap;
use world::{Child, ClusterSet, LevelData, PortalGraph, Visibility};

use crate::portals::cluster::joined;

/// The group of each cluster, and how many there are.
pub(super) struct Groups(Vec<u32>, u32);

impl Groups {
    /// The largest branches that have no more than `most` clusters.
    pub fn of_branches(level: &LevelData, clusters: u32, most: usize) -> Self {
        /// Lists the clusters below `at`, and notes where in that list a group must end.
        fn visit(
            level: &LevelData,
            at: Child,
            most: usize,
            order: &mut Vec<u32>,
            ends: &mut Vec<usize>,
        ) {
            match at {
                Child::Leaf(leaf) => {
                    order.extend(level.leaves[leaf].cluster.filter(|it| order.last() != Some(it)))
                }
                Child::Node(node) => {
                    let ([front, back], start) = (level.nodes[node].children, order.len());
                    visit(level, front, most, order, ends);
                    let middle = order.len();
                    visit(level, back, most, order, ends);
                    if order.len() - start > most {
                        ends.extend([start, middle, order.len()]);
                    }
                }
            }
        }
        let (mut order, mut ends) = (Vec::new(), Vec::new());
        visit(level, Child::Node(level.world().root), most, &mut order, &mut ends);
        let mut is_first = vec![false; order.len() + 1];
        ends.into_iter().for_each(|end| is_first[end] = true);
        let (mut groups, mut count) = (vec![0; clusters as usize], 0);
        for (at, cluster) in order.into_iter().enumerate() {
            count += u32::from(at == 0 || is_first[at]);
            groups.get_mut(cluster as usize).into_iter().for_each(|group| *group = count - 1);
        }
        Self(groups, count.max(1))
    }

    /// The clusters that share a row.
    pub fn of_rows(pvs: &Visibility) -> Self {
        let mut numbers = FxHashMap::default();
        let groups = pvs.offsets.iter().map(|offset| {
            let next = numbers.len() as u32;
            *numbers.entry(offset).or_insert(next)
        });
        Self(groups.collect(), numbers.len() as u32)
    }

    pub fn are_clusters(&self) -> bool {
        self.0.len() == self.1 as usize
    }

    /// Two branches meet on one plane, so their portals become one.
    pub fn graph(&self, fine: &PortalGraph) -> PortalGraph {
        let pair = |portal: &world::Portal| portal.clusters.map(|it| self.0[it as usize]);
        let mut portals: Vec<_> =
            fine.portals.iter().filter(|it| pair(it)[0] != pair(it)[1]).collect();
        portals.sort_by_key(|it| pair(it));
        let portals = portals.chunk_by(|a, b| pair(a) == pair(b)).flat_map(|alike| {
            joined(alike.iter().map(|it| (pair(it), it.winding.clone())).collect(), alike[0].plane)
        });
        PortalGraph { clusters: self.1, portals: portals.collect() }
    }

    /// What each group sees, from what its first cluster does.
    pub fn narrow(&self, fine: &Visibility) -> Visibility {
        let mut rows = vec![None; self.1 as usize];
        for (cluster, &group) in (0..).zip(&self.0) {
            rows[group as usize].get_or_insert_with(|| {
                let mut row = ClusterSet::new(self.1 as usize);
                fine.row(cluster).iter().for_each(|seen| row.insert(self.0[seen as usize]));
                row.pack()
            });
        }
        rows.into_iter().flatten().collect()
    }

    /// What each cluster sees, from what its group does. Those of a group share their row.
    pub fn widen(&self, coarse: &Visibility) -> Visibility {
        let rows = (0..self.1).map(|group| {
            let (seen, mut row) = (coarse.row(group), ClusterSet::new(self.0.len()));
            (0..)
                .zip(&self.0)
                .filter(|(_, it)| seen.contains(**it))
                .for_each(|(it, _)| row.insert(it));
            row.pack()
        });
        let Visibility { offsets, packed } = rows.collect();
        Visibility {
            offsets: self.0.iter().map(|&group| offsets[group as usize]).collect(),
            packed,
        }
    }
}

#[cfg(test)]
mod tests {
    use formats::map::{Map, MapBrush, MapEntity};
    use formats::search::{Builtin, TextureSearch};
    use glam::DVec3;
    use world::{Contents, Entity, Sweep};

    use super::*;

    #[test]
    fn groups_of_any_size_hide_nothing_that_a_ray_reaches() {
        let mut random = fastrand::Rng::with_seed(5);
        let mut point = || DVec3::new(random.f64(), random.f64(), random.f64() / 4.0) * 2000.0;
        let (min, max) = (DVec3::splat(-16.0), DVec3::new(2016.0, 2016.0, 516.0));
        let shell = DVec3::AXES.into_iter().flat_map(|axis| {
            let across = axis * (max - min - 16.0);
            [
                MapBrush::cuboid(min, max - across, "wall"),
                MapBrush::cuboid(min + across, max, "wall"),
            ]
        });
        let walls = (0..40).map(|number| {
            let (at, size) =
                (point().round().with_z(0.0), [[500.0, 16.0], [16.0, 500.0]][number % 2]);
            MapBrush::cuboid(at, (at + glam::DVec2::from(size).extend(500.0)).min(max), "wall")
        });
        let world =
            MapEntity { keys: Entity::new("worldspawn"), brushes: shell.chain(walls).collect() };
        let lamp =
            MapEntity { keys: Entity::new("light").with("origin", "1 1 9"), brushes: vec![] };
        let (map, search) = (
            Map { game: None, entities: vec![world, lamp] },
            &mut TextureSearch::in_memory(Builtin::EMPTY),
        );
        let built =
            crate::geometry(&map, search, &Default::default(), &(), &mut Default::default())
                .unwrap();
        let (level, graph) = (&built.level, &built.portals);
        for most in [2, 5, 20] {
            let groups = Groups::of_branches(level, graph.clusters, most);
            let coarse = super::super::compute(&groups.graph(graph), crate::VisQuality::Full, &());
            let (pvs, mut hidden) = (groups.widen(&coarse.unwrap()), 0);
            for _ in 0..20_000 {
                let ends = [point(), point()].map(|it| it.as_vec3());
                let [Some(a), Some(b)] = ends.map(|it| level.leaves[level.leaf_at(it)].cluster)
                else {
                    continue;
                };
                if !pvs.row(a).contains(b) {
                    assert!(level.trace(&Sweep::ray(ends[0], ends[1], Contents::SOLID)).hit());
                    hidden += 1;
                }
            }
            assert!(!groups.are_clusters() && (hidden > 0 || most == 20), "{most}: {hidden}");
        }
    }
}
