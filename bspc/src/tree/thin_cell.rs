//! Finds what a polygon tree overlooks in a cell that is almost flat.
//!
//! Brushes at very slight angles to each other slice a room into wafers. The part of a polygon that
//! crosses a wafer is within the tolerance of both its faces, and is lost. So one wafer may run
//! from the air into a wall and out into the void: as a leaf it would be a pane of solid across the
//! room, or a leak. Such a cell is cut again, wherever the side of a brush crosses it.

use world::{DPlane, Winding};

use crate::csg::Solids;
use crate::epsilon::{HAIRLINE, IN_BRUSH, PARALLEL};
use crate::tree::cell::Cell;

/// If `cell` is a wafer: the plane of a brush side that crosses it where it is thin.
pub fn crossing(cell: &Cell, solids: &Solids) -> Option<DPlane> {
    let flat = flat_side(cell)?;
    let near = solids.near(cell.bounds().grown(HAIRLINE));
    let sides = near.iter().flat_map(|&brush| &solids.brushes[brush].sides);
    let mut sides = sides.filter(|side| side.plane.normal.dot(flat.normal).abs() < PARALLEL);
    let crosses = sides.find(|side| {
        let (least, most) = cell.distances(&side.plane);
        if least > -2.0 * IN_BRUSH || most < 2.0 * IN_BRUSH || !reaches(cell, &side.winding) {
            return false;
        }
        cell.section(&side.plane).width() < HAIRLINE
    });
    crosses.map(|side| side.plane.upright())
}

/// One of two opposite faces of `cell` that all but touch.
fn flat_side(cell: &Cell) -> Option<DPlane> {
    /// Less than a degree apart. At a blunter edge, what is lost is only a line.
    const OPPOSITE: f64 = -0.9999;
    let faces = cell.faces();
    let pairs =
        faces.iter().enumerate().flat_map(|(at, a)| faces[..at].iter().map(move |b| (a, b)));
    let mut opposite = pairs.filter(|((a, _), (b, _))| a.normal.dot(b.normal) < OPPOSITE);
    let touching = opposite.find(|((plane, _), (_, other))| {
        other.iter().any(|&point| plane.distance(point) > -HAIRLINE)
    });
    touching.map(|((plane, _), _)| *plane)
}

/// Whether `winding` comes within a hairline of `cell`.
fn reaches(cell: &Cell, winding: &Winding) -> bool {
    let mut rest = winding.clone();
    cell.faces()
        .iter()
        .all(|(wall, _)| rest.keep_behind(&DPlane::new(wall.normal, wall.dist + HAIRLINE), 0.0))
}
