//! The two ways in which a level is looked at, both without perspective.

use glam::{DVec2, DVec3};
use world::Winding;

use crate::diagram::footprint;

/// Of the picture of a level.
pub const PICTURE: DVec2 = DVec2::new(1000.0, 660.0);
/// The room for a plan's rulers, at the left and at the bottom.
pub const RULERS: DVec2 = DVec2::new(140.0, 44.0);
const BORDER: f64 = 24.0;
/// A polygon whose normal has more z than this, at 45°, is a floor or a ceiling.
pub const LEVEL: f64 = 0.7;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    /// From straight above.
    Plan,
    /// From above and to one side, with the near walls and the ceilings left off.
    Model,
}

impl View {
    pub const BOTH: [Self; 2] = [Self::Plan, Self::Model];

    pub fn name(self) -> &'static str {
        match self {
            Self::Plan => "plan",
            Self::Model => "3d",
        }
    }
}

/// Takes points of the map to pixels of a picture.
#[derive(Clone, Copy)]
pub struct Lens {
    pub view: View,
    /// The way to the eye, and the way that is to the right in the picture.
    pub towards: DVec3,
    right: DVec3,
    pub scale: f64,
    pub offset: DVec2,
}

impl Lens {
    /// For a level of this `size`, whose long side is laid across the picture.
    pub fn new(view: View, size: DVec3) -> Self {
        let right = if size.y > 1.25 * size.x { DVec3::Y } else { DVec3::X };
        let towards = match view {
            View::Plan => DVec3::Z,
            View::Model => {
                (right.cross(DVec3::Z) * 0.62 - right * 0.2 + DVec3::Z * 0.76).normalize()
            }
        };
        let right = DVec3::Z.cross(towards).normalize_or(right);
        Self { view, towards, right, scale: 1.0, offset: DVec2::ZERO }
    }

    /// In the map's units, with y down.
    pub fn flatten(&self, point: DVec3) -> DVec2 {
        DVec2::new(point.dot(self.right), point.dot(self.right.cross(self.towards)))
    }

    /// Shows all of `polygons`, as large as they fit but at no more than `most` pixels a unit.
    pub fn fit<'a>(&self, polygons: impl IntoIterator<Item = &'a Winding>, most: f64) -> Self {
        let flat = polygons.into_iter().flat_map(|it| it.iter()).map(|&point| self.flatten(point));
        let ends = flat.fold(None, |ends: Option<(DVec2, DVec2)>, point| {
            Some(ends.map_or((point, point), |(min, max)| (min.min(point), max.max(point))))
        });
        let (min, max) = ends.unwrap_or_default();
        let rulers = if self.view == View::Plan { RULERS } else { DVec2::ZERO };
        let room = PICTURE - rulers;
        let scale = ((room - 2.0 * BORDER) / (max - min).max(DVec2::ONE)).min_element().min(most);
        Self { scale, offset: (room - (min + max) * scale) / 2.0 + rulers.with_y(0.0), ..*self }
    }

    pub fn point(&self, point: DVec3) -> DVec2 {
        self.flatten(point) * self.scale + self.offset
    }

    /// The outline of a convex thing. That of a polygon seen edge on is a line, of two points.
    pub fn outline<'a>(&self, points: impl IntoIterator<Item = &'a DVec3>) -> Vec<DVec2> {
        let flat: Vec<_> = points.into_iter().map(|&point| self.point(point)).collect();
        let hull = footprint(flat.iter().map(|point| point.extend(0.0)));
        let Some(&first) = flat.first() else { return hull };
        let furthest = |from: DVec2| {
            let by_distance = |a: &DVec2, b: &DVec2| a.distance(from).total_cmp(&b.distance(from));
            flat.iter().copied().max_by(by_distance).unwrap_or(from)
        };
        let end = furthest(first);
        let (start, along) = (furthest(end), (furthest(end) - end).normalize_or_zero());
        let is_line = hull.iter().all(|&point| along.perp_dot(point - end).abs() < 0.01);
        if is_line { vec![start, end] } else { hull }
    }
}

pub fn middle(points: &[DVec2]) -> DVec2 {
    points.iter().sum::<DVec2>() / points.len().max(1) as f64
}
