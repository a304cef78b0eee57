//! The few shapes and materials that all of our models are made of.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2, vec3};
use world::mesh::{Finish, MeshData, Patch, Skeleton, Skin, Weights};

/// A skin repeats after this many units, and has two texels for each.
const REPEAT: f32 = 32.0;
const SIDE: u32 = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stuff {
    Plain([u8; 3]),
    Wood([u8; 3]),
    Cloth([u8; 3]),
    /// Cloth in the colour of its player or prop.
    Dyed([u8; 3]),
    Glow([u8; 3]),
    /// Seen from both sides.
    Leaf([u8; 3]),
}

/// A level slice through a [`Workshop::loft`].
#[derive(Clone, Copy)]
pub(super) struct Ring {
    pub center: Vec3,
    /// Along x, and along y.
    pub radii: Vec2,
    /// It follows these two bones equally.
    pub bones: [u16; 2],
}

/// Gathers shapes, with one part for each material.
#[derive(Default)]
pub(super) struct Workshop(Vec<(Stuff, Patch)>);

impl Workshop {
    /// A box, with its edges cut back by `bevel`.
    pub fn block(&mut self, stuff: Stuff, min: [f32; 3], max: [f32; 3], bevel: f32) {
        let (min, max) = (Vec3::from(min), Vec3::from(max));
        let slice = |z: f32, inset: f32| {
            let (low, high, cut) = (min + inset, max - inset, bevel - inset * 0.6);
            let corners = [(high.x, low.y), (high.x, high.y), (low.x, high.y), (low.x, low.y)];
            let ways = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y, Vec3::X];
            let both = (0..4).flat_map(|n| {
                let corner = vec3(corners[n].0, corners[n].1, z);
                [corner - ways[n] * cut, corner + ways[n + 1] * cut]
            });
            let points = both.step_by(if bevel > 0.0 { 1 } else { 2 });
            (points.collect(), Weights::only(0))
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
        let ring = |&[radius, z]: &[f32; 2]| Ring {
            center: vec3(x, y, z),
            radii: Vec2::splat(radius),
            bones: [0; 2],
        };
        self.loft(stuff, sides, &profile.iter().map(ring).collect::<Vec<_>>());
    }

    /// A skin over `rings`, bottom first, with a flat side to the front.
    pub fn loft(&mut self, stuff: Stuff, sides: usize, rings: &[Ring]) {
        let slice = |ring: &Ring| {
            let way = |n: usize| Vec2::from_angle((n as f32 + 0.5) * TAU / sides as f32);
            let points = (0..sides).map(|n| ring.center + (way(n) * ring.radii).extend(0.0));
            (points.collect(), Weights::new(ring.bones.map(|bone| (bone, 1.0))))
        };
        self.stack(stuff, &rings.iter().map(slice).collect::<Vec<_>>());
    }

    /// A convex polygon, anticlockwise from its front. Its grain runs the long way.
    pub fn face(&mut self, stuff: Stuff, corners: &[(Vec3, Weights)]) {
        if self.0.iter().all(|known| known.0 != stuff) {
            self.0.push((stuff, Patch::default()));
        }
        let Some((_, patch)) = self.0.iter_mut().find(|known| known.0 == stuff) else { return };
        let edges = corners.array_windows().map(|[a, b]| b.0 - a.0);
        let along = edges.fold(Vec3::ZERO, |a, b| if b.length() > a.length() { b } else { a });
        let normal = (corners[1].0 - corners[0].0).cross(corners[2].0 - corners[0].0);
        let axes = [along, normal.cross(along)].map(Vec3::normalize_or_zero);
        let first = patch.positions.len() as u32;
        for &(position, weights) in corners {
            patch.positions.push(position);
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
            self.face(stuff, &quad.map(|(up, on)| corner(slice + up, n + on)));
        }
        self.face(stuff, &(0..sides).rev().map(|n| corner(0, n)).collect::<Vec<_>>());
        self.face(stuff, &(0..sides).map(|n| corner(top, n)).collect::<Vec<_>>());
    }

    pub fn finish(self, skeleton: Option<Skeleton>) -> MeshData {
        // Flesh is smooth all round, where furniture keeps its corners.
        let crease = if skeleton.is_some() { 75.0 } else { 40.0 };
        let mut data = MeshData { skeleton, ..MeshData::default() };
        for (stuff, patch) in self.0 {
            let finish = Finish {
                two_sided: matches!(stuff, Stuff::Leaf(_)),
                fullbright: matches!(stuff, Stuff::Glow(_)),
                tinted: matches!(stuff, Stuff::Dyed(_)),
                ..Finish::of(data.skins.len())
            };
            data.skins.push(stuff.skin());
            data.add(Patch { crease, ..patch }, finish);
        }
        data
    }
}

impl Stuff {
    fn skin(self) -> Skin {
        let (color, shade): (_, fn(u32, u32) -> f32) = match self {
            Self::Plain(color) | Self::Glow(color) => return Skin::plain(color),
            Self::Wood(color) => (color, |x, y| {
                let wave = (x as f32 * TAU / SIDE as f32 + speck(y / 8) * TAU).sin();
                let fibre = (y as f32 + 1.5 * wave + SIDE as f32) as u32 % SIDE;
                0.78 + 0.16 * speck(fibre) + 0.06 * speck(x / 6 * SIDE + y)
            }),
            Self::Cloth(color) | Self::Dyed(color) | Self::Leaf(color) => {
                (color, |x, y| 0.9 + 0.04 * ((x + y) % 2) as f32 + 0.06 * speck(y * SIDE + x))
            }
        };
        let pixel = |at: u32| {
            let [red, green, blue] =
                color.map(|it| (f32::from(it) * shade(at % SIDE, at / SIDE)) as u8);
            [red, green, blue, 255]
        };
        Skin { width: SIDE, height: SIDE, pixels: (0..SIDE * SIDE).map(pixel).collect() }
    }
}

/// A number from 0 to 1 that has nothing to do with its neighbours'.
pub(super) fn speck(seed: u32) -> f32 {
    let mixed = seed.wrapping_add(1).wrapping_mul(0x9E37_79B9);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) >> 16) as f32 / 65536.0
}
