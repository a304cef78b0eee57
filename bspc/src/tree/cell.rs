//! A convex volume as its faces: the space that a node of the tree stands for.

use glam::DVec3;
use world::{DBounds, DPlane, Split, Winding};

use crate::epsilon::CELL;
use crate::input::brush;

/// A convex volume, such as the space that a node of a tree stands for. An empty one has no faces.
#[derive(Clone, Default)]
pub struct Cell {
    /// Each plane faces out.
    faces: Vec<(DPlane, Winding)>,
}

impl Cell {
    pub(crate) fn new(faces: impl IntoIterator<Item = (DPlane, Winding)>) -> Self {
        Self { faces: faces.into_iter().collect() }
    }

    /// The cell that a tree's root starts as.
    pub fn of_box(bounds: DBounds) -> Self {
        let planes = bounds.planes();
        Self::new(planes.into_iter().zip(brush::enclose(&planes, bounds).flatten()))
    }

    /// Each with its plane, which faces out.
    pub fn faces(&self) -> &[(DPlane, Winding)] {
        &self.faces
    }

    fn points(&self) -> impl Iterator<Item = DVec3> {
        self.faces.iter().flat_map(|(_, winding)| winding.iter().copied())
    }

    /// The smallest box that holds it.
    pub fn bounds(&self) -> DBounds {
        DBounds::around(self.points())
    }

    /// A point well inside.
    pub fn center(&self) -> Option<DVec3> {
        let count = self.points().count();
        (count > 0).then(|| self.points().sum::<DVec3>() / count as f64)
    }

    /// The least and the greatest distance of any point from `plane`.
    pub(crate) fn distances(&self, plane: &DPlane) -> (f64, f64) {
        let distances = self.points().map(|point| plane.distance(point));
        distances.fold((f64::INFINITY, f64::NEG_INFINITY), |(lo, hi), d| (lo.min(d), hi.max(d)))
    }

    /// The part of `plane` that is within the cell.
    pub fn section(&self, plane: &DPlane) -> Winding {
        let mut section = Winding::covering(plane, self.bounds());
        self.faces.iter().all(|(wall, _)| section.keep_behind(wall, CELL));
        section
    }

    /// The parts in front of `plane` and behind it, and the polygon between them.
    pub fn split(self, plane: &DPlane) -> ([Self; 2], Winding) {
        match self.distances(plane) {
            (least, _) if least >= -CELL => return ([self, Self::default()], Winding::default()),
            (_, most) if most <= CELL => return ([Self::default(), self], Winding::default()),
            _ => {}
        }
        let cut = self.section(plane);
        let [mut fronts, mut backs] = [(); 2].map(|()| Vec::with_capacity(self.faces.len() + 1));
        for (wall, winding) in self.faces {
            match winding.split(plane, CELL) {
                Split::Front => fronts.push((wall, winding)),
                Split::Back => backs.push((wall, winding)),
                Split::On => {}
                Split::Both { front, back } => {
                    fronts.push((wall, front));
                    backs.push((wall, back));
                }
            }
        }
        fronts.push((plane.flipped(), cut.reversed()));
        backs.push((*plane, cut.clone()));
        ([Self { faces: fronts }, Self { faces: backs }], cut)
    }
}
