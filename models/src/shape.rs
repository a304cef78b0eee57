//! The few shapes that all of our models are made of.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use world::Bounds;
use world::mesh::{MeshData, Patch, Skeleton, Weights};

use super::rig::{RIGHT, on_side};
use super::stuff::{REPEAT, Stuff};

/// A level slice through a [`Workshop::loft`]: its centre and radii as x, y, z, x, y; and the two
/// bones that it follows equally.
pub(super) type Slice = ([f32; 5], [u16; 2]);

/// Gathers shapes, with one part for each material.
#[derive(Default)]
pub(super) struct Workshop {
    parts: Vec<(Stuff, Patch)>,
    /// Where shapes are put for now, the bone that carries them, and the side that it is on.
    place: Affine3A,
    bone: u16,
    side: u16,
}

impl Workshop {
    /// What `make` adds is moved by `place`.
    pub fn placed(&mut self, place: Affine3A, make: impl FnOnce(&mut Self)) {
        let before = self.place;
        self.place = before * place;
        make(self);
        self.place = before;
    }

    /// What `make` adds has its foot at `at`, and its top towards `up`.
    pub fn aimed(&mut self, at: [f32; 3], up: [f32; 3], make: impl FnOnce(&mut Self)) {
        let turn = Quat::from_rotation_arc(Vec3::Z, Vec3::from(up).normalize());
        self.placed(Affine3A::from_rotation_translation(turn, at.into()), make);
    }

    /// What `make` adds is there `count` times, evenly around the z axis.
    pub fn around(&mut self, count: u32, make: impl Fn(&mut Self, u32)) {
        for n in 0..count {
            let turn = Affine3A::from_rotation_z(n as f32 * TAU / count as f32);
            self.placed(turn, |shop| make(shop, n));
        }
    }

    /// What `make` adds on the left is mirrored on the right, and follows that side's bones there.
    pub fn mirrored(&mut self, make: impl Fn(&mut Self)) {
        let bone = self.bone;
        make(self);
        (self.bone, self.side) = (bone, RIGHT);
        self.placed(Affine3A::from_scale(vec3(1.0, -1.0, 1.0)), make);
        (self.bone, self.side) = (bone, 0);
    }

    /// The shapes from here on move with `bone`.
    pub fn follow(&mut self, bone: u16) {
        self.bone = bone;
    }

    /// A box, with its edges cut back by `bevel`.
    pub fn block(&mut self, stuff: Stuff, min: [f32; 3], max: [f32; 3], bevel: f32) {
        let (min, max) = (Vec3::from(min), Vec3::from(max));
        let weights = self.weights([self.bone; 2]);
        let slice = |z: f32, inset: f32| {
            let (low, high, cut) = (min + inset, max - inset, bevel - inset * 0.6);
            let corners = [(high.x, low.y), (high.x, high.y), (low.x, high.y), (low.x, low.y)];
            let ways = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y, Vec3::X];
            let both = (0..4).flat_map(|n| {
                let corner = vec3(corners[n].0, corners[n].1, z);
                [corner - ways[n] * cut, corner + ways[n + 1] * cut]
            });
            let points = both.step_by(if bevel > 0.0 { 1 } else { 2 });
            (points.collect(), weights)
        };
        let mut slices = vec![
            slice(min.z, bevel),
            slice(min.z + bevel, 0.0),
            slice(max.z - bevel, 0.0),
            slice(max.z, bevel),
        ];
        slices.dedup();
        self.stack(stuff, &slices);
    }

    /// A round thing, from pairs of radius and height, bottom first.
    pub fn turned(&mut self, stuff: Stuff, [x, y]: [f32; 2], sides: usize, profile: &[[f32; 2]]) {
        let slice = |&[radius, z]: &[f32; 2]| ([x, y, z, radius, radius], [self.bone; 2]);
        self.loft(stuff, sides, &profile.iter().map(slice).collect::<Vec<_>>());
    }

    /// An ellipsoid.
    pub fn ball(&mut self, stuff: Stuff, sides: usize, [x, y, z]: [f32; 3], radii: [f32; 3]) {
        let bands = sides.div_ceil(2);
        let slice = |band: usize| {
            let (out, down) = (band as f32 * PI / bands as f32).sin_cos();
            let out = out.max(0.0);
            ([x, y, z - down * radii[2], out * radii[0], out * radii[1]], [self.bone; 2])
        };
        self.loft(stuff, sides, &(0..=bands).map(slice).collect::<Vec<_>>());
    }

    /// A skin over `slices`, bottom first, with a flat side to the front.
    pub fn loft(&mut self, stuff: Stuff, sides: usize, slices: &[Slice]) {
        let ring = |&([x, y, z, depth, width], bones): &Slice| {
            (ring(sides, vec3(x, y, z), Vec3::X * depth, Vec3::Y * width), self.weights(bones))
        };
        self.stack(stuff, &slices.iter().map(ring).collect::<Vec<_>>());
    }

    /// A horn, a branch or a pipe, through points given as x, y, z and radius.
    pub fn tube(&mut self, stuff: Stuff, sides: usize, path: &[[f32; 4]]) {
        let at = |n: usize| Vec3::from_slice(&path[n.min(path.len() - 1)]);
        // Each ring is turned as little as can be from the last, so that the tube does not twist.
        let mut turn = Quat::IDENTITY;
        let rings = (0..path.len()).map(|n| {
            let along = (at(n + 1) - at(n.saturating_sub(1))).normalize();
            turn = (Quat::from_rotation_arc(turn * Vec3::Z, along) * turn).normalize();
            let [x, y] = [Vec3::X, Vec3::Y].map(|axis| turn * axis * path[n][3]);
            (ring(sides, at(n), x, y), self.weights([self.bone; 2]))
        });
        self.stack(stuff, &rings.collect::<Vec<_>>());
    }

    /// A blade or a shield between two values of y, with a sharp rim. Its convex outline is given
    /// as x and z, anticlockwise.
    pub fn plate(&mut self, stuff: Stuff, [low, high]: [f32; 2], outline: &[[f32; 2]]) {
        let corners = outline.iter().map(|&[x, z]| vec3(x, 0.0, z));
        let middle = corners.clone().sum::<Vec3>() / outline.len() as f32;
        let slice = |(y, size): (f32, f32)| {
            let points = corners.clone().map(|corner| middle.lerp(corner, size).with_y(y));
            (points.collect(), self.weights([self.bone; 2]))
        };
        self.stack(stuff, &[(high, 0.78), ((low + high) / 2.0, 1.0), (low, 0.78)].map(slice));
    }

    /// A convex polygon, anticlockwise from its front.
    pub fn face(&mut self, stuff: Stuff, corners: &[[f32; 3]]) {
        let weights = self.weights([self.bone; 2]);
        self.polygon(stuff, corners.iter().map(|&at| (at.into(), weights)).collect());
    }

    /// Changes the material of all that has been built.
    pub fn restuff(&mut self, change: fn(Stuff) -> Stuff) {
        self.parts.iter_mut().for_each(|(stuff, _)| *stuff = change(*stuff));
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.parts.iter().flat_map(|(_, patch)| patch.positions.iter().copied()))
    }

    fn weights(&self, bones: [u16; 2]) -> Weights {
        let [first, second] = bones.map(|bone| on_side(bone, self.side));
        match first == second {
            true => Weights::only(first),
            false => Weights::new([(first, 1.0), (second, 1.0)]),
        }
    }

    /// Its grain runs the long way.
    fn polygon(&mut self, stuff: Stuff, mut corners: Vec<(Vec3, Weights)>) {
        corners.dedup_by(|a, b| a.0.abs_diff_eq(b.0, 1e-4));
        if corners.len() < 3 {
            return;
        }
        if self.place.matrix3.determinant() < 0.0 {
            corners.reverse();
        }
        if self.parts.iter().all(|known| known.0 != stuff) {
            self.parts.push((stuff, Patch::default()));
        }
        let Some((_, patch)) = self.parts.iter_mut().find(|known| known.0 == stuff) else { return };
        let edges = corners.array_windows().map(|[a, b]| b.0 - a.0);
        let along = edges.fold(Vec3::ZERO, |a, b| if b.length() > a.length() { b } else { a });
        let normal = (corners[1].0 - corners[0].0).cross(corners[2].0 - corners[0].0);
        let axes = [along, normal.cross(along)].map(Vec3::normalize_or_zero);
        let first = patch.positions.len() as u32;
        for &(position, weights) in &corners {
            patch.positions.push(self.place.transform_point3(position));
            patch.uvs.push(vec2(position.dot(axes[0]), position.dot(axes[1])) / REPEAT);
            patch.weights.push(weights);
        }
        patch
            .triangles
            .extend((2..corners.len() as u32).map(|n| [first, first + n - 1, first + n]));
    }

    fn stack(&mut self, stuff: Stuff, slices: &[(Vec<Vec3>, Weights)]) {
        let corner = |slice: usize, n: usize| {
            let (points, weights) = &slices[slice];
            (points[n % points.len()], *weights)
        };
        let (sides, top) = (slices[0].0.len(), slices.len() - 1);
        for (slice, n) in (0..top).flat_map(|slice| (0..sides).map(move |n| (slice, n))) {
            let quad = [(0, 0), (0, 1), (1, 1), (1, 0)];
            self.polygon(stuff, quad.map(|(up, on)| corner(slice + up, n + on)).to_vec());
        }
        self.polygon(stuff, (0..sides).rev().map(|n| corner(0, n)).collect());
        self.polygon(stuff, (0..sides).map(|n| corner(top, n)).collect());
    }

    pub fn finish(self, skeleton: Option<Skeleton>) -> MeshData {
        let is_alive = skeleton.is_some();
        let mut data = MeshData { skeleton, ..MeshData::default() };
        for (stuff, patch) in self.parts {
            let finish = stuff.finish(data.skins.len());
            data.skins.push(stuff.skin());
            data.add(Patch { crease: stuff.crease(is_alive), ..patch }, finish);
        }
        data
    }
}

/// The corners of an ellipse with the half axes `x` and `y`.
fn ring(sides: usize, center: Vec3, x: Vec3, y: Vec3) -> Vec<Vec3> {
    let way = |n: usize| Vec2::from_angle((n as f32 + 0.5) * TAU / sides as f32);
    (0..sides).map(way).map(|way| center + x * way.x + y * way.y).collect()
}
