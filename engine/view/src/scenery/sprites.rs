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

/// A white key with shaded edges: a ring, a shaft and two teeth.
pub fn key() -> Picture {
    const SIZE: usize = 64;
    const BARS: [[Vec2; 2]; 3] = [
        [Vec2::new(32.0, 28.0), Vec2::new(32.0, 59.0)],
        [Vec2::new(32.0, 48.0), Vec2::new(42.0, 48.0)],
        [Vec2::new(32.0, 57.0), Vec2::new(44.0, 57.0)],
    ];
    let texels = (0..SIZE * SIZE).flat_map(|at| {
        let point = Vec2::new((at % SIZE) as f32, (at / SIZE) as f32);
        let ring = (point.distance(Vec2::new(32.0, 16.0)) - 11.0).abs();
        let bars = BARS.iter().map(|&[min, max]| point.distance(point.clamp(min, max)));
        let from_middle = bars.fold(ring, f32::min);
        let grey = (255.0 - 9.0 * from_middle.min(4.0).powi(2)) as u8;
        [grey, grey, grey, ((4.0 - from_middle) * 255.0) as u8]
    });
    Picture::new(SIZE as u32, SIZE as u32, &texels.collect::<Vec<_>>())
}
