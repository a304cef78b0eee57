//! Convex polygons, and the one operation that the whole compiler rests on: cutting one by a plane.

use std::ops::Deref;

use glam::DVec3;
use smallvec::SmallVec;

use crate::{DBounds, DPlane};

/// A convex polygon. Seen from its front, the points run clockwise, as in every Quake format.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Winding(SmallVec<[DVec3; 5]>);

/// Where a winding lies with respect to a plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Front,
    Back,
    On,
    Both,
}

/// What a plane makes of a winding: it is only copied if it is really cut.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "it is taken apart at once; a box would allocate")]
pub enum Split {
    Front,
    Back,
    On,
    Both { front: Winding, back: Winding },
}

impl Winding {
    /// A square on `plane` that is large enough to cover `bounds`.
    #[inline]
    pub fn covering(plane: &DPlane, bounds: DBounds) -> Self {
        let center = bounds.center().round();
        let center = center - plane.normal * plane.distance(center);
        let reach = bounds.size().length().ceil() + 1.0;
        let up = if plane.normal.abs().max_position() == 2 { DVec3::X } else { DVec3::Z };
        let up = up.reject_from_normalized(plane.normal).normalize() * reach;
        let right = up.cross(plane.normal);
        [up - right, up + right, right - up, -up - right].into_iter().map(|p| center + p).collect()
    }

    /// Points within `epsilon` of the plane count as on it.
    #[inline]
    pub fn side(&self, plane: &DPlane, epsilon: f64) -> Side {
        let (mut front, mut back) = (false, false);
        for &point in self.iter() {
            let distance = plane.distance(point);
            front |= distance > epsilon;
            back |= distance < -epsilon;
        }
        match (front, back) {
            (true, true) => Side::Both,
            (true, false) => Side::Front,
            (false, true) => Side::Back,
            (false, false) => Side::On,
        }
    }

    #[inline]
    pub fn split(&self, plane: &DPlane, epsilon: f64) -> Split {
        match self.side(plane, epsilon) {
            Side::Front => Split::Front,
            Side::Back => Split::Back,
            Side::On => Split::On,
            Side::Both => {
                let (mut front, mut back) = (Self::default(), Self::default());
                self.walk(plane, epsilon, |point| front.0.push(point), |point| back.0.push(point));
                Split::Both { front, back }
            }
        }
    }

    /// Keeps what is behind `plane` or on it, and says whether anything is left.
    #[inline]
    pub fn keep_behind(&mut self, plane: &DPlane, epsilon: f64) -> bool {
        match self.side(plane, epsilon) {
            Side::Front => self.0.clear(),
            Side::Both => {
                let mut back = Self::default();
                self.walk(plane, epsilon, |_| {}, |point| back.0.push(point));
                *self = back;
            }
            Side::Back | Side::On => {}
        }
        !self.is_empty()
    }

    /// Hands each point to the part, or the parts, that it belongs to, with a new one for both
    /// wherever an edge crosses `plane`.
    #[inline]
    fn walk(
        &self,
        plane: &DPlane,
        epsilon: f64,
        mut front: impl FnMut(DVec3),
        mut back: impl FnMut(DVec3),
    ) {
        let mut from = self[self.len() - 1];
        let mut from_distance = plane.distance(from);
        for &to in self.iter() {
            let to_distance = plane.distance(to);
            if from_distance.min(to_distance) < -epsilon && from_distance.max(to_distance) > epsilon
            {
                // Always from the front end, so that two polygons that share an edge get the very
                // same point on it.
                let middle = match from_distance > 0.0 {
                    true => crossing(plane, from, from_distance, to, to_distance),
                    false => crossing(plane, to, to_distance, from, from_distance),
                };
                front(middle);
                back(middle);
            }
            if to_distance >= -epsilon {
                front(to);
            }
            if to_distance <= epsilon {
                back(to);
            }
            (from, from_distance) = (to, to_distance);
        }
    }

    /// The same polygon, facing the other way.
    #[inline]
    pub fn reversed(&self) -> Self {
        self.iter().rev().copied().collect()
    }

    /// Each edge, as its two ends.
    #[inline]
    pub fn edges(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        self.iter().copied().zip(self.iter().copied().cycle().skip(1))
    }

    /// Points to the front, and is as long as the area is large.
    #[inline]
    pub fn area_vector(&self) -> DVec3 {
        let fan = self.windows(2).skip(1);
        fan.map(|edge| (edge[1] - self[0]).cross(edge[0] - self[0])).sum::<DVec3>() * 0.5
    }

    #[inline]
    pub fn area(&self) -> f64 {
        self.area_vector().length()
    }

    /// About the size of the largest thing that fits through it.
    #[inline]
    pub fn width(&self) -> f64 {
        let perimeter: f64 = self.edges().map(|(a, b)| a.distance(b)).sum();
        if perimeter > 0.0 { 2.0 * self.area() / perimeter } else { 0.0 }
    }

    /// The mean of the points, which is inside the polygon.
    #[inline]
    pub fn center(&self) -> DVec3 {
        self.iter().sum::<DVec3>() / self.len() as f64
    }

    #[inline]
    pub fn bounds(&self) -> DBounds {
        DBounds::around(self.iter().copied())
    }
}

#[inline]
fn crossing(plane: &DPlane, front: DVec3, above: f64, back: DVec3, below: f64) -> DVec3 {
    let point = front + (back - front) * (above / (above - below));
    // On an axial plane one coordinate is known exactly, which keeps a map's grid exact.
    DVec3::select(plane.normal.abs().cmpeq(DVec3::ONE), plane.normal * plane.dist, point)
}

impl Deref for Winding {
    type Target = [DVec3];
    #[inline]
    fn deref(&self) -> &[DVec3] {
        &self.0
    }
}

impl FromIterator<DVec3> for Winding {
    fn from_iter<I: IntoIterator<Item = DVec3>>(points: I) -> Self {
        Self(points.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_keeps_the_area_and_puts_each_part_on_its_side() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut direction = || (DVec3::new(rng.f64(), rng.f64(), rng.f64()) - 0.5).normalize();
        let bounds = DBounds::new(DVec3::splat(-64.0), DVec3::splat(64.0));
        for _ in 0..200 {
            let (plane, knife) = (DPlane::new(direction(), 0.0), DPlane::new(direction(), 0.0));
            let whole = Winding::covering(&plane, bounds);
            assert!(whole.area_vector().normalize().abs_diff_eq(plane.normal, 1e-9));
            let Split::Both { front, back } = whole.split(&knife, 1e-6) else {
                panic!("both planes pass through the origin");
            };
            assert!((front.area() + back.area() - whole.area()).abs() < 1e-6);
            assert_eq!(front.side(&knife, 1e-6), Side::Front);
            assert_eq!(back.side(&knife, 1e-6), Side::Back);
        }
    }
}
