//! A convex piece of a level, on its way to being a brush.

use glam::DVec3;
use world::{Contents, DBounds, DPlane, Id, Level, Winding};

use crate::csg::box_index::BoxIndex;
use crate::epsilon::WORLD_LIMIT;
use crate::input::brush::{self, MAX_SIDES};

/// The planes of a file are `f32`, and miss each other by about this much.
pub const NEAR: f64 = 0.02;

#[derive(Clone)]
pub struct Solid {
    pub contents: Contents,
    /// Each plane faces out.
    pub sides: Vec<(DPlane, Winding)>,
    pub bounds: DBounds,
    /// The level's own brush that it is.
    pub brush: Option<Id<world::Brush>>,
}

pub fn is_same(a: &DPlane, b: &DPlane) -> bool {
    a.normal.abs_diff_eq(b.normal, 1e-5) && (a.dist - b.dist).abs() < NEAR
}

impl Solid {
    /// What is behind all `planes`, which lies within `space`. `None` if that has no volume to speak of.
    pub fn new(
        contents: Contents,
        planes: impl IntoIterator<Item = DPlane>,
        space: DBounds,
    ) -> Option<Self> {
        let mut distinct: Vec<DPlane> = Vec::new();
        for plane in planes.into_iter().take(MAX_SIDES) {
            if !distinct.iter().any(|known| is_same(known, &plane)) {
                distinct.push(plane);
            }
        }
        let sides = distinct.iter().zip(brush::enclose(&distinct, space.grown(1.0)));
        // A side that narrow is a bevel, which only touches.
        let sides = sides
            .filter_map(|(&plane, side)| Some((plane, side.filter(|it| it.width() > NEAR / 4.0)?)));
        let sides: Vec<_> = sides.collect();
        let bounds = DBounds::around(sides.iter().flat_map(|(_, side)| side.iter().copied()));
        let solid = Self { contents, sides, bounds, brush: None };
        (solid.sides.len() >= 4 && solid.thickness() > NEAR).then_some(solid)
    }

    pub fn of_brush(level: &Level, id: Id<world::Brush>) -> Option<Self> {
        let brush = &level.brushes[id];
        let planes =
            level.brush_sides[brush.sides].iter().map(|it| level.planes[it.plane].as_f64());
        let solid = Self::new(
            brush.contents,
            planes,
            DBounds::new(DVec3::ZERO, DVec3::ZERO).grown(WORLD_LIMIT),
        )?;
        (!brush.contents.is_empty()).then_some(Self { brush: Some(id), ..solid })
    }

    pub fn planes(&self) -> impl Iterator<Item = DPlane> {
        self.sides.iter().map(|(plane, _)| *plane)
    }

    pub fn points(&self) -> impl Iterator<Item = DVec3> {
        self.sides.iter().flat_map(|(_, side)| side.iter().copied())
    }

    pub fn thickness(&self) -> f64 {
        let depth = |plane: DPlane| self.points().map(|it| -plane.distance(it)).fold(0.0, f64::max);
        self.planes().map(depth).fold(f64::INFINITY, f64::min)
    }

    /// The part of it that is behind `plane`.
    pub fn behind(&self, plane: DPlane) -> Option<Self> {
        Self::new(self.contents, self.planes().chain([plane]), self.bounds)
    }

    /// The two as one, if they touch face to face and that is convex.
    fn joined(&self, other: &Self) -> Option<Self> {
        let between =
            self.planes().find(|ours| other.planes().any(|it| is_same(&it.flipped(), ours)))?;
        let ours = self.planes().filter(|it| !is_same(it, &between));
        let theirs = other.planes().filter(|it| !is_same(it, &between.flipped()));
        let planes: Vec<_> = ours.chain(theirs).collect();
        let holds_both = |plane: &DPlane| {
            self.points().chain(other.points()).all(|it| plane.distance(it) < NEAR)
        };
        let is_convex = self.contents == other.contents && planes.iter().all(holds_both);
        is_convex.then(|| Self::new(self.contents, planes, self.bounds.union(other.bounds)))?
    }
}

/// The numbers of the boxes in `index` that touch `bounds`, in order.
pub fn near(index: &BoxIndex, bounds: DBounds) -> Vec<usize> {
    let mut near = Vec::new();
    index.touching(bounds.grown(NEAR), |other| near.push(other));
    near.sort_unstable();
    near
}

/// Joins neighbours until no more can be joined.
pub fn join_all(mut solids: Vec<Solid>) -> Vec<Solid> {
    loop {
        let index = BoxIndex::new(solids.iter().map(|solid| solid.bounds));
        let (mut left, before): (Vec<_>, _) =
            (solids.iter().cloned().map(Some).collect(), solids.len());
        for at in 0..before {
            for other in near(&index, solids[at].bounds).into_iter().filter(|&other| other != at) {
                if let (Some(ours), Some(theirs)) = (&left[at], &left[other])
                    && let Some(joined) = ours.joined(theirs)
                {
                    (left[at], left[other]) = (Some(joined), None);
                }
            }
        }
        solids = left.into_iter().flatten().collect();
        if solids.len() == before {
            return solids;
        }
    }
}
