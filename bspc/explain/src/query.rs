//! The questions that a recording answers.

use glam::DVec3;
use world::{DPlane, Id, Split as Cut, Winding};

use crate::{Leaf, Part, Reason, Recipe, Recording, Split, Wall};
use bspc::Cell;
use bspc::record::{CELL, ON_PLANE};

impl Recording {
    /// The split that made `part`, or `None` for the root.
    pub fn parent(&self, part: Part) -> Option<Id<Split>> {
        match part {
            Part::Split(split) => self.splits[split].parent,
            Part::Leaf(leaf) => self.leaves[leaf].parent,
        }
    }

    /// In front and behind, or `None` for a leaf.
    pub fn children(&self, part: Part) -> Option<[Part; 2]> {
        match part {
            Part::Split(split) => Some(self.splits[split].children),
            Part::Leaf(_) => None,
        }
    }

    /// The way from the root to `part`: each split above it, with 0 for its front or 1 for its back.
    pub fn path(&self, mut part: Part) -> Vec<(Id<Split>, usize)> {
        let mut path = Vec::new();
        while let Some(parent) = self.parent(part) {
            path.push((parent, usize::from(self.splits[parent].children[1] == part)));
            part = Part::Split(parent);
        }
        path.reverse();
        path
    }

    /// The number that `part` goes by: its own in the level, where there is one.
    pub fn number(&self, part: Part) -> usize {
        match part {
            Part::Split(id) => self.splits[id].node.map_or(id.index(), Id::index),
            Part::Leaf(id) => self.leaves[id].leaf.map_or(id.index(), Id::index),
        }
    }

    /// The leaf that `point` is in. One on a plane counts as in front of it.
    pub fn leaf_at(&self, point: DVec3) -> Id<Leaf> {
        let mut at = self.root;
        loop {
            match at {
                Part::Leaf(leaf) => return leaf,
                Part::Split(split) => {
                    let Split { plane, children, .. } = &self.splits[split];
                    at = children[usize::from(plane.distance(point) < 0.0)];
                }
            }
        }
    }

    fn volume(&self, part: Part) -> Cell {
        self.path(part).into_iter().fold(Cell::of_box(self.bounds), |cell, (split, side)| {
            let [front, back] = cell.split(&self.splits[split].plane).0;
            if side == 0 { front } else { back }
        })
    }

    /// The sides of the space that `part` stands for. Each faces out.
    pub fn cell(&self, part: Part) -> Vec<Winding> {
        let cell = self.volume(part);
        let sides = cell.faces().iter().filter(|(_, winding)| !winding.is_empty());
        sides.map(|(_, winding)| winding.clone()).collect()
    }

    /// The part of `plane` that is within the cell of `part`. It is empty if the plane misses it.
    pub fn plane_in(&self, part: Part, plane: &DPlane) -> Winding {
        self.volume(part).split(plane).1
    }

    /// The walls that came to the cell of `part`, as the splits above had cut them.
    pub fn walls_in(&self, part: Part) -> Vec<Wall> {
        let path = self.path(part);
        let piece = |wall: &Wall| {
            let mut cut: Option<Winding> = None;
            for &(split, side) in &path {
                let whole = cut.as_ref().unwrap_or(&wall.winding);
                match (whole.split(&self.splits[split].plane, ON_PLANE), side) {
                    (Cut::Front, 0) | (Cut::Back, 1) => {}
                    (Cut::Both { front, back }, _) => {
                        cut = Some(if side == 0 { front } else { back })
                    }
                    _ => return None,
                }
            }
            Some(Wall { plane: wall.plane, winding: cut.unwrap_or_else(|| wall.winding.clone()) })
        };
        self.walls.iter().filter_map(piece).collect()
    }

    /// The pieces into which the tree cuts `winding`, each with its leaf. A piece that lies on a
    /// node's plane goes to the side that `towards` points to.
    pub(crate) fn scatter(&self, winding: Winding, towards: DVec3) -> Vec<(Id<Leaf>, Winding)> {
        let (mut falling, mut landed) = (vec![(self.root, winding)], Vec::new());
        while let Some((at, winding)) = falling.pop().filter(|(_, winding)| !winding.is_empty()) {
            let Split { plane, children: [ahead, behind], .. } = *match at {
                Part::Split(split) => &self.splits[split],
                Part::Leaf(leaf) => {
                    landed.push((leaf, winding));
                    continue;
                }
            };
            match winding.split(&plane, CELL) {
                Cut::Front => falling.push((ahead, winding)),
                Cut::On if plane.normal.dot(towards) >= 0.0 => falling.push((ahead, winding)),
                Cut::Back | Cut::On => falling.push((behind, winding)),
                Cut::Both { front, back } => falling.extend([(behind, back), (ahead, front)]),
            }
        }
        landed
    }

    /// For each leaf, whether it is in the PVS of `from`. With no PVS, every open leaf is.
    pub fn visible_from(&self, from: Id<Leaf>) -> Vec<bool> {
        let known = self.visibility.as_ref().zip(self.leaves[from].cluster);
        let row = known.map(|(visibility, cluster)| visibility.row(cluster));
        let is_seen = |leaf: &Leaf| {
            row.as_ref().is_none_or(|row| leaf.cluster.is_some_and(|cluster| row.contains(cluster)))
        };
        self.leaves.iter().map(|leaf| leaf.is_open() && is_seen(leaf)).collect()
    }

    /// The first of the open leaves with the smallest PVS, if there is a PVS.
    pub fn least_seeing(&self) -> Option<Id<Leaf>> {
        let visibility = self.visibility.as_ref()?;
        let open = || self.leaves.ids().filter(|&id| self.leaves[id].is_open());
        let clusters: Vec<_> =
            open().filter_map(|id| Some((id, self.leaves[id].cluster?))).collect();
        let mut sizes = rustc_hash::FxHashMap::default();
        let least = clusters.iter().min_by_key(|(_, own)| {
            *sizes.entry(*own).or_insert_with(|| {
                let row = visibility.row(*own);
                clusters.iter().filter(|(_, other)| row.contains(*other)).count()
            })
        });
        Some(least?.0)
    }

    /// The recipe for this tree with `plane` at `split`. There is none if the plane is neither a
    /// candidate there nor crosses the cell, or if the cell has no walls to divide.
    pub fn pick(&self, split: Id<Split>, plane: DPlane) -> Option<Recipe> {
        let (part, split, plane) = (Part::Split(split), &self.splits[split], plane.upright());
        let is_tried = split.candidates.iter().any(|tried| tried.plane.upright() == plane);
        let divides = split.walls > 0 && split.reason != Reason::Wafer;
        (divides && (is_tried || !self.plane_in(part, &plane).is_empty())).then(|| {
            let way = self.path(part).into_iter();
            let way: Vec<_> = way.map(|(above, side)| (self.splits[above].plane, side)).collect();
            self.recipe.with_pick(&way, plane)
        })
    }
}
