//! Random levels for the tests: a box, cut up by a random tree, with some leaves made solid.
//! What can be seen in one is found from the tree alone, with no use of its portals.

use fastrand::Rng;
use glam::DVec3;
use world::{DBounds, DPlane, Portal, PortalGraph, Side, Split, Winding};

const EPSILON: f64 = 1e-7;
const SIZE: DVec3 = DVec3::new(2048.0, 2048.0, 512.0);

#[derive(Clone, Copy, Debug)]
pub enum Cuts {
    /// Axial and on a coarse grid, so that many edges line up exactly.
    Grid,
    /// Walls at any angle, and ramps.
    Upright,
    Anyhow,
    /// Often a hair's breadth from an earlier cut, or a hair off axial.
    Slivers,
}

enum Tree {
    Node(DPlane, Box<[Tree; 2]>),
    Leaf(Option<u32>),
}

pub struct Cave {
    pub graph: PortalGraph,
    tree: Tree,
    bounds: DBounds,
    /// The corners of each cluster.
    corners: Vec<Vec<DVec3>>,
}

impl Cave {
    pub fn new(seed: u64, cuts: Cuts, depth: u32, origin: DVec3) -> Self {
        let bounds = DBounds::new(origin, origin + SIZE);
        let mut cave =
            Self { graph: PortalGraph::default(), tree: Tree::Leaf(None), bounds, corners: vec![] };
        let sides = |axis: DVec3| {
            [DPlane::new(axis, axis.dot(bounds.max)), DPlane::new(-axis, -axis.dot(bounds.min))]
        };
        let mut walls = DVec3::AXES.into_iter().flat_map(sides).collect();
        cave.tree = cave.grow(&mut Rng::with_seed(seed), cuts, depth, &mut walls);
        cave
    }

    /// Cuts up the cell that lies behind all of `walls`.
    fn grow(&mut self, rng: &mut Rng, cuts: Cuts, depth: u32, walls: &mut Vec<DPlane>) -> Tree {
        let faces = walls.iter().map(|wall| self.section(wall, walls));
        let corners: Vec<DVec3> = faces.flat_map(|face| face.to_vec()).collect();
        let cell: Winding = corners.iter().copied().collect();
        let plane = (0..depth.min(1) * 20)
            .map(|_| choose_plane(rng, cuts, &corners, walls))
            .find(|plane| cell.side(plane, 100.0 * EPSILON) == Side::Both);
        let Some(plane) = plane else {
            if rng.f64() < 0.4 {
                return Tree::Leaf(None);
            }
            self.corners.push(corners);
            self.graph.clusters += 1;
            return Tree::Leaf(Some(self.graph.clusters - 1));
        };
        let children = [plane.flipped(), plane].map(|wall| {
            walls.push(wall);
            let child = self.grow(rng, cuts, depth - 1, walls);
            walls.pop();
            child
        });
        for (front, piece) in children[0].share_out(self.section(&plane, walls)) {
            for (back, winding) in children[1].share_out(piece) {
                self.graph.portals.push(Portal { clusters: [front, back], plane, winding });
            }
        }
        Tree::Node(plane, Box::new(children))
    }

    fn section(&self, plane: &DPlane, walls: &[DPlane]) -> Winding {
        let mut winding = Winding::covering(plane, self.bounds);
        walls.iter().all(|wall| winding.keep_behind(wall, EPSILON));
        winding
    }

    /// Calls `see` with runs of clusters that one line passes through, and nothing solid between.
    pub fn sight_lines(&self, lines: usize, mut see: impl FnMut(&[u32])) {
        let mut rng = Rng::with_seed(1);
        let mut leaves = Vec::new();
        for _ in 0..lines {
            let [a, b] = [(); 2].map(|()| {
                let cluster = rng.usize(..self.corners.len());
                point_within(&mut rng, &self.corners[cluster], 8)
            });
            leaves.clear();
            self.tree.cross(a, b, &mut leaves);
            for run in leaves.split(Option::is_none) {
                see(&run.iter().flatten().copied().collect::<Vec<_>>());
            }
        }
    }
}

impl Tree {
    /// The pieces of `winding` that lie in open leaves.
    fn share_out(&self, winding: Winding) -> Vec<(u32, Winding)> {
        match self {
            Self::Leaf(cluster) => cluster.map(|cluster| (cluster, winding)).into_iter().collect(),
            Self::Node(plane, children) => match winding.split(plane, EPSILON) {
                Split::Front | Split::On => children[0].share_out(winding),
                Split::Back => children[1].share_out(winding),
                Split::Both { front, back } => {
                    [children[0].share_out(front), children[1].share_out(back)].concat()
                }
            },
        }
    }

    /// The leaves from `a` to `b`, in order.
    fn cross(&self, a: DVec3, b: DVec3, leaves: &mut Vec<Option<u32>>) {
        match self {
            Self::Leaf(cluster) => leaves.push(*cluster),
            Self::Node(plane, children) => {
                let (from, to) = (plane.distance(a), plane.distance(b));
                let (near, far) = (usize::from(from < 0.0), usize::from(to < 0.0));
                if near == far {
                    return children[near].cross(a, b, leaves);
                }
                let middle = a.lerp(b, from / (from - to));
                children[near].cross(a, middle, leaves);
                children[far].cross(middle, b, leaves);
            }
        }
    }
}

/// The higher the `power`, the more often it is near a corner.
fn point_within(rng: &mut Rng, corners: &[DVec3], power: i32) -> DVec3 {
    let weighted = corners.iter().map(|corner| corner.extend(1.0) * (rng.f64().powi(power) + 1e-3));
    let sum: glam::DVec4 = weighted.sum();
    sum.truncate() / sum.w
}

fn choose_plane(rng: &mut Rng, cuts: Cuts, corners: &[DVec3], walls: &[DPlane]) -> DPlane {
    let point = point_within(rng, corners, 4);
    let any = DVec3::new(rng.f64(), rng.f64(), rng.f64()) - 0.5;
    let axis = DVec3::AXES[rng.usize(..3)];
    let hair = 10f64.powf(-5.0 * rng.f64());
    let through_point = |normal: DVec3| DPlane::new(normal, normal.dot(point));
    match (cuts, rng.usize(..6)) {
        (Cuts::Grid, _) => DPlane::new(axis, (axis.dot(point) / 64.0).round() * 64.0),
        (Cuts::Upright | Cuts::Slivers, 0..2) => through_point(axis),
        (Cuts::Upright, _) | (Cuts::Slivers, 2) => through_point((any * (1.0 - axis)).normalize()),
        (Cuts::Anyhow, _) => through_point(any.normalize()),
        (Cuts::Slivers, 3) => through_point((axis + any * hair / 10.0).normalize()),
        (Cuts::Slivers, _) => {
            let wall = walls[rng.usize(..walls.len())];
            DPlane::new(wall.normal, wall.dist - hair)
        }
    }
}
