//! What lies under the pointer, and where a drag has got to.

use glam::{DVec3, Vec2};
use ui::Lens;
use world::{DBounds, DPlane};

use super::document::Item;
use super::marker::Marker;
use super::scene::{Scene, Solid};

/// A drag goes no further from the eye, or a pixel near the horizon would fling things away.
const REACH: f64 = 16_384.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Ray {
    pub from: DVec3,
    /// Of unit length.
    pub way: DVec3,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    /// A face, or a point entity.
    pub item: Item,
    pub point: DVec3,
    pub normal: DVec3,
    pub distance: f64,
}

/// What a ray can meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sieve {
    /// What can be stood on: no trigger, and no point entity.
    Surfaces,
    Objects {
        veils: bool,
    },
}

impl Ray {
    pub fn through(lens: &Lens, pixel: Vec2) -> Self {
        Self { from: lens.eye.as_dvec3(), way: lens.ray(pixel).as_dvec3().normalize_or(DVec3::X) }
    }

    pub fn at(&self, distance: f64) -> DVec3 {
        self.from + self.way * distance
    }

    pub fn cast(&self, scene: &Scene, sieve: Sieve) -> Option<Hit> {
        let (objects, veils) = (sieve != Sieve::Surfaces, sieve == Sieve::Objects { veils: true });
        let solids = scene.solids.iter().filter(|solid| veils || solid.veil.is_none());
        let markers = scene.markers.iter().filter(|it| objects && (veils || !it.is_veiled));
        let hits = (solids.filter_map(|solid| self.on_solid(solid)))
            .chain(markers.filter_map(|marker| self.on_marker(marker)));
        // Of faces that lie on each other the last is drawn, and so it is the one that is picked.
        hits.reduce(|best, hit| if hit.distance < best.distance + 1e-3 { hit } else { best })
    }

    fn on_solid(&self, Solid { brush, .. }: &Solid) -> Option<Hit> {
        let (enter, leave) = self.within(brush.bounds);
        (enter <= leave + 1e-3 && leave > 0.0).then_some(())?;
        let (distance, side) = self.enters(brush.sides.iter().map(|side| side.plane))?;
        let side = &brush.sides[side];
        let (item, normal) = (Item::Face(brush.id, side.face), side.plane.normal);
        Some(Hit { item, point: self.at(distance), normal, distance })
    }

    fn on_marker(&self, marker: &Marker) -> Option<Hit> {
        let (enter, leave) = self.within(marker.bounds);
        (enter <= leave && leave > 0.0).then_some(())?;
        // A tree's box holds much that is not the tree, but a small thing is easier to hit by its box.
        let large =
            if marker.bounds.size().max_element() > 80.0 { marker.model.as_ref() } else { None };
        let distance = match large {
            None => Some(enter).filter(|&enter| enter > 0.0)?,
            Some(standing) => {
                let corners = standing.triangles().map(|it| it.corners.map(|at| at.as_dvec3()));
                corners.filter_map(|corners| self.on_triangle(corners)).reduce(f64::min)?
            }
        };
        let item = Item::Entity(marker.thing.id);
        Some(Hit { item, point: self.at(distance), normal: -self.way, distance })
    }

    /// Where it enters and leaves a box. It misses if the first is the greater.
    fn within(&self, bounds: DBounds) -> (f64, f64) {
        let [a, b] = [bounds.min, bounds.max].map(|corner| (corner - self.from) / self.way);
        (a.min(b).max_element(), a.max(b).min_element())
    }

    /// How far away, and by which of its planes, it enters a convex solid from outside.
    fn enters(&self, planes: impl Iterator<Item = DPlane>) -> Option<(f64, usize)> {
        let (mut enter, mut leave) = (None, f64::INFINITY);
        for (number, plane) in planes.enumerate() {
            let (height, closing) = (plane.distance(self.from), -plane.normal.dot(self.way));
            let distance = height / closing;
            match (height > 0.0, closing > 0.0) {
                (true, false) => return None,
                (true, true) if enter.is_none_or(|(last, _)| distance > last) => {
                    enter = Some((distance, number))
                }
                (false, false) if closing < 0.0 => leave = leave.min(distance),
                _ => {}
            }
        }
        enter.filter(|&(distance, _)| distance <= leave)
    }

    fn on_triangle(&self, corners: [DVec3; 3]) -> Option<f64> {
        let [a, b, c] = corners.map(|corner| corner - self.from);
        let sides = DVec3::from([(a, b), (b, c), (c, a)].map(|(p, q)| p.cross(q).dot(self.way)));
        let distance = a.cross(b).dot(c) / sides.element_sum();
        let is_inside = sides.min_element() >= 0.0 || sides.max_element() <= 0.0;
        (is_inside && distance > 0.0).then_some(distance)
    }
}

/// What a drag is held to.
#[derive(Clone, Copy, Debug)]
pub(super) enum Guide {
    Line { through: DVec3, way: DVec3 },
    Plane { through: DVec3, normal: DVec3 },
}

impl Guide {
    /// The point of it that `ray` shows. `None` if it is seen edge on, or lies behind the eye.
    pub fn meet(&self, ray: &Ray) -> Option<DVec3> {
        let (through, normal) = match *self {
            Self::Plane { through, normal } => (through, normal),
            // Of the planes that hold the line, the one that faces the eye.
            Self::Line { through, way } => (through, (through - ray.from).reject_from(way)),
        };
        let distance = normal.dot(through - ray.from) / normal.dot(ray.way);
        let point = (distance > 0.0 && distance < REACH).then(|| ray.at(distance))?;
        Some(match *self {
            Self::Plane { .. } => point,
            Self::Line { way, .. } => through + (point - through).project_onto(way),
        })
    }
}
