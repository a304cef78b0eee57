//! What the splitter writes down of its work, for a compile that is recorded.

use glam::DVec3;
use world::{DPlane, Winding};

use super::Score;
use crate::epsilon::ON_PLANE;

/// What went into a choice and what came of it.
#[derive(Default)]
pub struct Notes {
    pub walls: usize,
    pub candidates: Vec<Candidate>,
    pub reason: Reason,
    pub cuts: Vec<[DVec3; 2]>,
    pub used: Vec<Winding>,
}

/// A polygon that the tree must hold. Floors and ceilings are walls too.
#[derive(Clone, Debug, PartialEq)]
pub struct Wall {
    /// Faces the way that the polygon does: into the open.
    pub plane: DPlane,
    pub winding: Winding,
}

/// Why a node has its plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reason {
    /// No plane that was tried costs less.
    #[default]
    Cheapest,
    /// A person picked it.
    Picked,
    /// It is kept from an earlier tree, as it leads to a node whose plane was picked.
    Kept,
    /// The .bsp has it.
    Stored,
    /// The side of a brush crosses a cell that is too thin to hold a wall.
    Wafer,
}

/// A plane that was tried.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    pub plane: DPlane,
    /// The largest wall on it. A plane that only halves the cell has none.
    pub wall: Option<Winding>,
    /// How many other planes would have walls in front of it, and behind it.
    pub front: u32,
    pub back: u32,
    /// How many walls it would cut.
    pub cuts: u32,
    pub score: Score,
}

/// The edge of `part` along which `plane` has cut it off.
pub(super) fn seam(part: &Winding, plane: &DPlane) -> [DVec3; 2] {
    let on_plane = || part.iter().copied().filter(|&point| plane.distance(point) <= ON_PLANE);
    let furthest = |from: DVec3| {
        on_plane().max_by(|a, b| a.distance(from).total_cmp(&b.distance(from))).unwrap_or(from)
    };
    let end = furthest(on_plane().next().unwrap_or(part[0]));
    [furthest(end), end]
}
