//! Stone, brick and tile.

use std::f32::consts::{FRAC_1_SQRT_2, PI, TAU};

use glam::{Vec2, Vec3, vec2};

use super::noise::{Piece, Spot};
use super::paint::{Paint, ease, line, ramp, rgb};

/// The weathered face of any stone: blotches, grit and pits.
fn weathered(p: Spot, color: Vec3, roughness: f32) -> Paint {
    let (blotch, grit) = (p.clouds(1, 16.0, 4), p.noise(2, 1.0));
    let pit = ease(0.72, 0.95, p.streaks(3, 2.0, 1.0) + blotch * 0.25);
    Paint::new(color, (blotch * 0.9 + grit * 0.07 - pit * 0.35) * roughness)
        .shaded(blotch * 0.16 + grit * 0.06 - pit * 0.14 * roughness)
}

/// `face` as a block with chipped, rounded edges, set in mortar.
fn in_mortar(p: Spot, piece: &Piece, face: Paint, mortar: u32, joint: f32, wear: f32) -> Paint {
    let chip = (p.clouds(5, 8.0, 3) + 0.1).max(0.0);
    let edge = piece.edge - chip * chip * 4.0 * wear;
    let tilt = piece.offset.dot(vec2(piece.random(8), piece.random(9))) * 0.02 * wear;
    let block = face.raised(1.3 * ease(joint - 0.6, joint + 1.0 + wear, edge) + tilt);
    let bed = Paint::new(rgb(mortar), -0.1).shaded(p.noise(6, 1.0) * 0.15);
    bed.under(block.shaded(-0.12 * ease(5.0, 0.0, edge)), ease(joint - 0.5, joint + 0.4, edge))
}

/// The spot, moved so that each piece shows another part of a pattern.
pub fn own_part(p: Spot, piece: &Piece) -> Spot {
    p.moved(vec2(piece.random(1), piece.random(2)) * 64.0)
}

pub fn stone(p: Spot) -> Paint {
    let block = p.warped(9, 16.0, 0.7).bond(vec2(128.0 / 3.0, 128.0 / 6.0), 0.5, 0.22);
    let color = ramp(&[0x6c7078, 0x84807a, 0x8e8676, 0x9e9686], block.random(3));
    let moss = ease(0.25, 0.8, p.clouds(11, 32.0, 3)) * ease(5.0, 0.5, block.edge);
    in_mortar(p, &block, weathered(own_part(p, &block), color, 1.7), 0x4c463e, 0.8, 1.2)
        .stained(rgb(0x48582c), moss * 0.7)
}

pub fn sandstone(p: Spot) -> Paint {
    let block = p.bond(vec2(32.0, 16.0), 0.5, 0.2);
    let own = own_part(p, &block);
    let color = ramp(&[0xb09468, 0xc4a878, 0xcab48c, 0xd4c2a0], block.random(3));
    let face = weathered(own, color, 1.0).shaded(own.streaks(12, 32.0, 2.0) * 0.06);
    in_mortar(p, &block, face, 0x94805e, 0.45, 0.6).shaded(p.streaks(13, 8.0, 64.0) * 0.05)
}

pub fn limestone(p: Spot) -> Paint {
    weathered(p, rgb(0xcec4ae), 0.7).shaded(p.streaks(14, 64.0, 4.0) * 0.04)
}

pub fn brick(p: Spot) -> Paint {
    let brick = p.bond(vec2(128.0 / 6.0, 8.0), 0.5, 0.02);
    let color = ramp(&[0x683426, 0x8c4630, 0x9c5438, 0xa45c40, 0xb8744e], brick.random(3));
    let bloom = ease(0.3, 0.9, p.clouds(15, 32.0, 4));
    in_mortar(p, &brick, weathered(own_part(p, &brick), color, 1.0), 0xaaa08c, 0.6, 0.35)
        .stained(rgb(0xb8a490), bloom * 0.2)
}

pub fn paving(p: Spot) -> Paint {
    let slab = p.bond(vec2(128.0 / 3.0, 32.0), 0.5, 0.22);
    let color = ramp(&[0x888070, 0x9c907a, 0xa8987c, 0xaca08a], slab.random(3));
    let own = own_part(p, &slab);
    let crack = line(own.clouds(16, 32.0, 4) * 22.0, 0.15) * ease(0.5, 0.6, slab.random(4));
    let face = weathered(own, color, 0.9).raised(-0.3 * crack).shaded(-0.3 * crack);
    let moss = ease(0.0, 0.6, p.clouds(17, 32.0, 2)) * ease(1.8, 0.3, slab.edge);
    in_mortar(p, &slab, face, 0x6c6252, 0.5, 0.6).stained(rgb(0x506830), moss * 0.8)
}

pub fn cobbles(p: Spot) -> Paint {
    let stone = p.warped(18, 8.0, 1.0).pebbles(19, Vec2::splat(16.0));
    let color = ramp(&[0x606872, 0x7c7c7a, 0x8c8272, 0xa09684], stone.random(3));
    let edge = stone.edge - (stone.offset.length() - 6.5).max(0.0) * 0.35;
    let dome = 3.0 * ease(-1.0, 5.0, edge);
    let earth = weathered(p, rgb(0x50483a), 1.0);
    earth.under(weathered(p, color, 0.9).raised(dome), ease(0.2, 1.0, edge))
}

pub fn concrete(p: Spot) -> Paint {
    let panel = p.bond(vec2(128.0, 64.0), 0.0, 0.0);
    let tie = line((panel.offset.abs() - vec2(44.0, 18.0)).length(), 1.6);
    let groove = line(panel.edge, 0.6).max(tie);
    weathered(own_part(p, &panel), rgb(0x9a9a96), 0.6)
        .shaded(p.streaks(20, 4.0, 64.0) * 0.05 - groove * 0.3)
        .raised(-groove)
}

fn veined(p: Spot, body: &[u32], vein: u32) -> Paint {
    let phase = (p.at.x + 2.0 * p.at.y) / 128.0 * PI + p.clouds(21, 64.0, 5) * 2.6;
    let off = phase.sin().abs();
    let hair = ease(0.05, 0.0, p.clouds(22, 32.0, 4).abs());
    Paint::flat(ramp(body, p.clouds(23, 32.0, 3) + off - 0.5))
        .stained(rgb(vein), 0.5 * ease(0.14, 0.0, off) + 0.18 * hair)
}

pub fn marble(p: Spot) -> Paint {
    veined(p, &[0xc0b8a8, 0xdcd6c8, 0xe8e2d4], 0x84807c)
}

fn polished(piece: &Piece, face: Paint, grout: u32) -> Paint {
    let tile = face.raised(0.5 * ease(0.0, 1.4, piece.edge));
    tile.under(Paint::flat(rgb(grout)), line(piece.edge, 0.45))
}

pub fn checker(p: Spot) -> Paint {
    let tile = p.squares(32.0);
    let own = own_part(p, &tile);
    let dark = ((p.at.x / 32.0) as u32 + (p.at.y / 32.0) as u32) % 2 == 1;
    let face = if dark { veined(own, &[0x222a30, 0x343e46], 0x66747c) } else { marble(own) };
    polished(&tile, face, 0x585450)
}

pub fn tiles(p: Spot) -> Paint {
    let tile = p.squares(16.0);
    let glaze = ramp(&[0xb4c4bc, 0xd0d8cc, 0xdce0d8], tile.random(3) + p.noise(24, 8.0) * 0.3);
    polished(&tile, Paint::flat(glaze), 0x96948c)
}

/// How far `point` is outside an eight-pointed star: two squares, one of them turned.
pub fn star(point: Vec2, radius: f32) -> f32 {
    let point = point.abs();
    point.max_element().min(point.element_sum() * FRAC_1_SQRT_2) - radius
}

/// Glazed stars and crosses between white straps.
pub fn mosaic(p: Spot) -> Paint {
    let (piece, within) = (p.squares(32.0), p.in_grid(32.0));
    let (outer, inner) = (star(within, 16.0 * FRAC_1_SQRT_2), star(within, 5.0));
    let corner = 16.0 - within.abs();
    let stud = corner.element_sum() - 4.0;
    let glaze = match () {
        () if inner < 0.0 || stud < 0.0 => ramp(&[0xb88c28, 0xdcb44c], p.noise(25, 4.0)),
        () if outer < 0.0 => ramp(&[0x182c70, 0x30509c], p.noise(25, 4.0) + piece.random(3) * 0.5),
        () => ramp(&[0x207884, 0x48a4a8], p.noise(25, 4.0)),
    };
    let strap = line(outer, 0.8).max(line(inner, 0.5)).max(line(stud, 0.5));
    Paint::flat(glaze).under(Paint::new(rgb(0xdcd6c4), 0.25), strap)
}

pub fn pool(p: Spot) -> Paint {
    let tile = p.squares(8.0);
    let glaze =
        ramp(&[0x247c94, 0x48a0b0, 0x7cc4c8], tile.random(3) * 0.7 + p.noise(26, 32.0) * 0.4);
    polished(&tile, Paint::flat(glaze), 0x9cc4c4)
}

/// Half-round clay tiles, each lapping over the one below.
pub fn roof(p: Spot) -> Paint {
    let across = (p.at.x / 16.0 * TAU).cos();
    let tile = p.moved(vec2(0.0, across * 2.0)).bond(vec2(16.0, 32.0), 0.0, 0.0);
    let color = ramp(&[0x8c4630, 0xb0603c, 0xc47c50], tile.random(3));
    let lap = tile.offset.y / 16.0;
    weathered(p, color, 0.6)
        .raised(2.6 * (0.5 - 0.5 * across).sqrt() + lap * 1.1)
        .shaded(-0.5 * ease(0.5, 1.0, across) - 0.45 * ease(-0.7, -1.0, lap))
        .stained(rgb(0x8c8868), 0.5 * ease(0.35, 0.8, p.clouds(27, 16.0, 3)))
}

/// The fluted shaft of a column.
pub fn column(p: Spot) -> Paint {
    let flute = p.in_grid(4.0).x / 1.8;
    let joint = line(p.in_grid(64.0).y, 0.4);
    let depth = (1.0 - flute * flute).max(0.0).sqrt();
    limestone(p).raised(-0.8 * depth - 0.4 * joint).shaded(-0.12 * depth - 0.2 * joint)
}

/// A cornice: a fillet, dentils, a band of rosettes, and a bead.
pub fn trim(p: Spot) -> Paint {
    let y = p.at.y;
    let dentil = line(y - 7.5, 2.5) * line(p.in_grid(8.0).x, 2.4);
    let rosette = vec2(p.in_grid(16.0).x, y - 19.5);
    let petals = 4.2 + 1.1 * (rosette.to_angle() * 8.0).cos();
    let carving =
        ease(0.8, -0.8, rosette.length() - petals) - 0.6 * line(rosette.length() - 2.0, 0.4);
    let mouldings =
        2.4 * line(y - 1.5, 3.0) + 1.2 * line(y - 12.0, 1.0) + 1.8 * line(y - 30.0, 2.6);
    let height = mouldings + 1.8 * dentil + 1.3 * carving;
    limestone(p).raised(height).shaded(-0.3 * ease(1.0, 0.0, height))
}
