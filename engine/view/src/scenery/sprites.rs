//! Pictures of light, for billboards. All are white, to be tinted and added to what is behind them.

use glam::Vec2;
use render::Picture;

const SIDE: u32 = 64;

/// `brightness` is asked about each point of a square from -1 to 1, and fades out at its rim.
fn glow(brightness: fn(Vec2) -> f32) -> Picture {
    let pixels = (0..SIDE * SIDE).flat_map(|at| {
        let point =
            Vec2::new((at % SIDE) as f32, (at / SIDE) as f32) * 2.0 / (SIDE - 1) as f32 - 1.0;
        [255, 255, 255, (255.0 * brightness(point) * (1.0 - point.length()).max(0.0)) as u8]
    });
    Picture::new(SIDE, SIDE, &pixels.collect::<Vec<_>>())
}

/// Soft all through.
pub fn halo() -> Picture {
    glow(|point| 1.0 - point.length())
}

/// A hard core in a soft ring.
pub fn bolt() -> Picture {
    glow(|point| 0.3 + 2.5 * (-14.0 * point.length_squared()).exp())
}

/// A star of four thin rays.
pub fn spark() -> Picture {
    glow(|point| 2.0 / (1.0 + 300.0 * (point.x * point.y).abs()))
}

/// A ragged burst, for a muzzle.
pub fn flash() -> Picture {
    glow(|point| {
        let angle = point.to_angle();
        let reach = 0.62 + 0.26 * (angle * 7.0).sin() + 0.12 * (angle * 11.0 + 1.0).sin();
        0.15 + 3.0 * (1.0 - point.length() / reach).max(0.0)
    })
}
