//! Clip hulls: trees of the brushes grown by a box, in which that box moves as a point.

pub mod bevel;

use glam::DVec3;
use rayon::prelude::*;
use world::{Bounds, Clipping, Contents, DBounds, DPlane};

use crate::csg::Solids;
use crate::error::CompileError;
use crate::input::brush::{self, Brush, Side};
use crate::input::fill::{Fill, Filling};
use crate::observer::Observer;
use crate::seal::{self, Inside};
use crate::tree::Tree;
use crate::tree::partition::{self, Method};
use crate::tree::splitter::{Effort, Polygon, Role};

/// A clip hull for each of `boxes`.
pub fn build(
    brushes: &[Brush],
    boxes: &[Bounds],
    inside: Option<&Inside>,
    observer: &dyn Observer,
) -> Result<Vec<Tree>, CompileError> {
    let hulls = boxes.par_iter().enumerate().map(|(index, &size)| {
        let (within, mut passed): (Vec<_>, Vec<_>) =
            brushes.iter().partition(|brush| brush.is_in_hull(index + 1));
        passed.retain(|brush| brush.is_in_hull(0) && brush.fill.contents.contains(Contents::SOLID));
        hull(within, &passed, size, inside, observer)
    });
    // Gathered first, so that of two faults the same one is always reported.
    hulls.collect::<Vec<_>>().into_iter().collect()
}

/// A hull needs no flood of its own. Wherever the box fits, its origin is well clear of the
/// brushes, and `inside` knows whether that place is part of the level, unless it is in one of
/// the solids that this box has `passed` through.
fn hull(
    brushes: Vec<&Brush>,
    passed: &[&Brush],
    size: Bounds,
    inside: Option<&Inside>,
    observer: &dyn Observer,
) -> Result<Tree, CompileError> {
    let reach = DBounds::new(-size.max.as_dvec3(), -size.min.as_dvec3());
    let grown: Vec<_> =
        brushes.par_iter().with_min_len(32).map(|brush| grow(brush, reach)).collect();
    let solids = Solids::new(grown.iter().collect());
    let fill = |point, filling| match passed.iter().any(|brush| brush.distance(point) <= 0.0) {
        true => filling,
        false => seal::fill(inside, point, filling),
    };
    let polygons = solids.boundary().into_par_iter().with_min_len(256).filter_map(|fragment| {
        let is_inside = !fill(fragment.winding.center(), Filling::default()).is_opaque();
        let plane = solids.source(&fragment).1.plane;
        is_inside.then_some(Polygon { plane, winding: fragment.winding, role: Role::Structure })
    });

    partition::by_polygons(polygons.collect(), &solids, Method::plain(Effort::Fair, observer), fill)
}

/// All the points that are within `reach` of `brush`.
fn grow(brush: &Brush, reach: DBounds) -> Brush {
    let moved = |(plane, side): (DPlane, usize)| {
        let side = &brush.sides[side];
        if side.clipping == Clipping::Unexpanded && side.plane.normal == plane.normal {
            return plane;
        }
        let corner = DVec3::select(plane.normal.cmpgt(DVec3::ZERO), reach.max, reach.min);
        DPlane::new(plane.normal, plane.dist + plane.normal.dot(corner))
    };
    let planes: Vec<_> = bevel::planes(brush).into_iter().map(moved).collect();
    let bounds = DBounds::new(brush.bounds.min + reach.min, brush.bounds.max + reach.max);
    let Side { surface, line, .. } = brush.sides[0];
    let sides =
        planes.iter().zip(brush::enclose(&planes, bounds)).filter_map(|(&plane, winding)| {
            Some(Side {
                plane,
                winding: winding?,
                surface,
                flags: Default::default(),
                clipping: Clipping::Usual,
                line,
            })
        });
    Brush { sides: sides.collect(), bounds, fill: Fill::SOLID, ..*brush }
}
