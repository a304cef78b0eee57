//! What our models are made of. Each material draws a small skin that repeats.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use textures::noise::Spot;
use world::mesh::{Finish, Skin};

/// A skin repeats after this many units, and has two texels for each.
pub(super) const REPEAT: f32 = 32.0;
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
    /// Hangs in folds, and is seen from both sides.
    Drape([u8; 3]),
    Metal([u8; 3]),
    Stone([u8; 3]),
    /// Blotched skin, bone or bark.
    Hide([u8; 3]),
    /// Dark flesh with pale veins.
    Veined([u8; 3]),
    Foliage([u8; 3]),
}

impl Stuff {
    pub fn finish(self, skin: usize) -> Finish {
        Finish {
            two_sided: matches!(self, Self::Leaf(_) | Self::Drape(_)),
            fullbright: matches!(self, Self::Glow(_)),
            tinted: matches!(self, Self::Dyed(_)),
            ..Finish::of(skin)
        }
    }

    /// Faces that meet at less than this many degrees are smooth. Flesh is so all round, where
    /// furniture and armour keep their corners.
    pub fn crease(self, is_alive: bool) -> f32 {
        match self {
            Self::Metal(_) => 48.0,
            Self::Hide(_) | Self::Veined(_) | Self::Foliage(_) => 95.0,
            _ if is_alive => 75.0,
            _ => 40.0,
        }
    }

    pub fn skin(self) -> Skin {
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
            Self::Drape(color) => (color, |x, y| {
                0.8 + 0.24 * spot(x, y).streaks(1, 32.0, 4.0) + 0.06 * speck(y * SIDE + x)
            }),
            Self::Metal(color) => (color, |x, y| {
                0.88 + 0.16 * spot(x, y).clouds(2, 16.0, 3) + 0.05 * spot(x, y).streaks(3, 8.0, 1.0)
            }),
            Self::Stone(color) => (color, |x, y| {
                0.82 + 0.2 * spot(x, y).clouds(4, 8.0, 2) + 0.1 * speck(y * SIDE + x)
            }),
            Self::Hide(color) => (color, |x, y| {
                0.85 + 0.13 * spot(x, y).noise(5, 4.0) + 0.09 * spot(x, y).streaks(6, 8.0, 2.0)
            }),
            Self::Veined(color) => (color, |x, y| {
                let off = spot(x, y).clouds(7, 16.0, 2).abs();
                0.55 + 0.2 * spot(x, y).noise(8, 4.0) + (1.0 - off * 9.0).max(0.0)
            }),
            Self::Foliage(color) => (color, |x, y| {
                let leaf = spot(x, y).pebbles(9, Vec2::splat(8.0));
                0.45 + (leaf.edge * 0.5).min(1.0) * (0.45 + 0.3 * leaf.random(1))
            }),
        };
        let pixel = |at: u32| {
            let shade = shade(at % SIDE, at / SIDE);
            let [red, green, blue] = color.map(|it| (f32::from(it) * shade) as u8);
            [red, green, blue, 255]
        };
        Skin { width: SIDE, height: SIDE, pixels: (0..SIDE * SIDE).map(pixel).collect() }
    }
}

fn spot(x: u32, y: u32) -> Spot {
    Spot { at: vec2(x as f32, y as f32), size: Vec2::splat(SIDE as f32) }
}

/// A number from 0 to 1 that has nothing to do with its neighbours'.
pub(super) fn speck(seed: u32) -> f32 {
    let mixed = seed.wrapping_add(1).wrapping_mul(0x9E37_79B9);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) >> 16) as f32 / 65536.0
}
