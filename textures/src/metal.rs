//! Metalwork, and things that shine.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::masonry::{own_part, star};
use super::noise::Spot;
use super::paint::{Paint, ease, line, ramp, rgb};

pub fn iron(p: Spot) -> Paint {
    let hammered = p.clouds(60, 4.0, 2);
    Paint::new(ramp(&[0x30343a, 0x4c525a], hammered), hammered * 0.2)
}

pub fn brass(p: Spot) -> Paint {
    Paint::flat(ramp(&[0x987420, 0xd0ac44], p.clouds(61, 8.0, 2)))
}

/// The height of a round head.
pub fn rivet(from_middle: Vec2, radius: f32) -> f32 {
    (radius * radius - from_middle.length_squared()).max(0.0).sqrt()
}

/// Riveted steel plates that rust from their seams.
pub fn plates(p: Spot) -> Paint {
    let plate = p.squares(64.0);
    let own = own_part(p, &plate);
    let tone = own.clouds(62, 32.0, 3) * 0.6 + own.streaks(63, 32.0, 1.0) * 0.2;
    let head = if plate.edge < 10.0 { rivet(p.in_grid(64.0 / 6.0), 1.7) } else { 0.0 };
    let damp =
        p.clouds(64, 16.0, 4) + p.streaks(65, 4.0, 32.0) * 0.3 + ease(9.0, 0.0, plate.edge) * 0.35;
    Paint::new(ramp(&[0x56606c, 0x7c8894], tone), 1.2 * ease(0.0, 1.8, plate.edge) + head)
        .stained(ramp(&[0x4c3020, 0x80502c], p.noise(66, 2.0)), 0.85 * ease(0.4, 0.9, damp))
        .shaded(-0.6 * line(plate.edge, 0.5))
}

pub fn grate(p: Spot) -> Paint {
    let frame = p.squares(64.0).edge;
    let slot = p.in_grid(8.0).abs().max_element();
    let bars = ease(2.2, 3.0, slot).max(line(frame, 8.0));
    let steel = iron(p).shaded(1.2).raised(1.5 + 0.6 * line(frame - 3.5, 2.8));
    Paint::flat(rgb(0x14161a)).under(steel, bars)
}

/// A wrought railing, 32 high and twice over.
pub fn fence(p: Spot) -> Paint {
    let (x, y) = (p.in_grid(16.0).x, p.in_grid(32.0).y);
    let rings = [vec2(x, y).length() - 6.6, vec2(x.abs() - 8.0, y.abs() - 9.5).length() - 3.2];
    let bars = [x.abs() - 8.0, (y.abs() - 14.8) * 0.6, if y.abs() > 6.6 { x } else { 9.0 }];
    let off = rings.into_iter().chain(bars).map(f32::abs).fold(9.0, f32::min);
    Paint::HOLE.under(iron(p).raised(0.4 - off), f32::from(off < 0.8))
}

/// A lantern's pane.
pub fn lamp(p: Spot) -> Paint {
    let from_middle = p.at - 16.0;
    let edge = 16.0 - from_middle.abs().max_element();
    let glow = ramp(&[0xfffcf4, 0xfff4b0, 0xf8b050], from_middle.length() / 8.5 - 1.0);
    Paint::flat(glow).under(iron(p).raised(0.4 * ease(0.0, 1.5, edge)), f32::from(edge < 3.0))
}

pub const RUNE_FRAMES: usize = 6;

/// A star in a ring, cut in slate, whose light swells and fades.
pub fn rune(p: Spot, frame: usize) -> Paint {
    let from_middle = p.at - 32.0;
    let radius = from_middle.length();
    let ticks =
        (from_middle.to_angle() * 8.0).sin() * 3.0 + 9.0 * f32::from((radius - 23.0).abs() > 3.0);
    let strokes = [radius - 26.0, radius - 20.0, star(from_middle, 12.0), radius - 4.0, ticks];
    let off = strokes.into_iter().map(f32::abs).fold(9.0, f32::min);
    let pulse = (frame as f32 / RUNE_FRAMES as f32 * TAU - radius / 9.0).sin();
    let slate = iron(p).raised(ease(0.0, 2.5, 32.0 - from_middle.abs().max_element()) * 1.5);
    let light = Paint::new(ramp(&[0x1c58c0, 0x30a0f0, 0xc8f8ff], pulse), 1.3);
    slate.stained(rgb(0x183878), 0.7 * ease(4.0, 0.0, off)).under(light, line(off, 0.9))
}

/// Bright steel, ground along its length.
pub fn blade(p: Spot) -> Paint {
    let tone = p.streaks(67, 32.0, 1.0) * 0.3 + p.streaks(68, 64.0, 16.0) * 0.6;
    let stain = ease(0.45, 0.8, p.clouds(69, 16.0, 4));
    Paint::flat(ramp(&[0x8894a0, 0xbcc8d2, 0xeeeeee], tone)).stained(rgb(0x5c1418), stain * 0.8)
}

/// A bronze slab to tread on, with a sun on it.
pub fn plate(p: Spot) -> Paint {
    let from_middle = p.at - 32.0;
    let (radius, edge) = (from_middle.length(), 32.0 - from_middle.abs().max_element());
    let rays = 15.0 + 6.0 * (from_middle.to_angle() * 6.0).cos().abs().powi(4) - radius;
    let relief = ease(-0.6, 0.6, rays) * (1.0 - line(radius - 10.5, 0.9));
    let stud = rivet(from_middle.abs() - 22.5, 2.6);
    let patina = Paint::flat(ramp(&[0x34483e, 0x5c7464], p.clouds(59, 8.0, 3)));
    patina
        .under(brass(p).raised(1.4 + stud), relief.max(line(edge - 2.5, 2.0)).max(stud.min(1.0)))
        .shaded(-0.8 * line(edge, 0.6))
}
