//! What stands about an abbey and its yard.

use super::shape::Workshop;
use super::stuff::{Stuff, speck};

pub(super) const STONE: Stuff = Stuff::Stone([176, 170, 156]);

/// A hooded angel that leans on a sword.
#[rustfmt::skip]
pub(super) fn statue(shop: &mut Workshop) {
    let marble = Stuff::Hide([204, 204, 196]);
    shop.block(STONE, [-14.0, -14.0, 0.0], [14.0, 14.0, 5.0], 1.0);
    shop.block(STONE, [-11.5, -11.5, 5.0], [11.5, 11.5, 16.0], 0.0);
    shop.block(STONE, [-13.0, -13.0, 16.0], [13.0, 13.0, 20.0], 1.0);
    let robe = [
        [-1.0, 0.0, 20.0, 8.6, 9.6], [-1.0, 0.0, 34.0, 6.0, 7.4], [-1.0, 0.0, 52.0, 4.0, 5.2],
        [-0.4, 0.0, 60.0, 4.8, 7.0], [-0.6, 0.0, 65.0, 3.4, 7.6], [0.0, 0.0, 68.0, 2.2, 2.4],
    ];
    shop.loft(marble, 10, &robe.map(|slice| (slice, [0; 2])));
    shop.ball(marble, 8, [0.8, 0.0, 71.4], [4.6, 4.2, 5.2]);
    shop.ball(Stuff::Stone([96, 96, 96]), 6, [3.6, 0.0, 70.4], [2.2, 2.7, 3.4]);
    shop.mirrored(|shop| {
        shop.tube(marble, 6, &[[-0.6, 6.6, 64.0, 2.4], [1.4, 8.4, 55.0, 2.7], [7.0, 2.6, 53.6, 2.4], [9.0, 0.0, 54.6, 1.2]]);
        shop.tube(marble, 5, &[[-3.0, 3.0, 60.0, 2.0], [-6.0, 9.0, 73.0, 2.2], [-7.0, 14.0, 80.0, 1.9], [-7.0, 17.0, 77.0, 1.2]]);
        for n in [0.0, 1.0, 2.0, 3.0] {
            let (y, top) = (8.0 + 2.8 * n, 70.0 + 3.0 * n);
            let quill = [[-6.6, y, top, 1.6], [-8.0, y + 0.6 * n, top - 14.0, 2.5], [-9.0, y, 44.0 - 4.5 * n, 0.0]];
            shop.tube(marble, 4, &quill);
        }
    });
    let steel = Stuff::Metal([120, 140, 136]);
    shop.loft(steel, 4, &[([9.4, 0.0, 20.0, 0.0, 0.0], [0; 2]), ([9.4, 0.0, 25.0, 0.6, 2.0], [0; 2]), ([9.4, 0.0, 49.0, 0.6, 2.4], [0; 2])]);
    shop.block(steel, [8.6, -5.5, 49.0], [10.2, 5.5, 50.4], 0.0);
    shop.turned(steel, [9.4, 0.0], 6, &[[0.8, 50.4], [0.8, 56.0], [1.5, 57.4], [0.0, 59.0]]);
}

#[rustfmt::skip]
pub(super) fn urn(shop: &mut Workshop) {
    let clay = Stuff::Hide([186, 112, 72]);
    let profile = [[5.4, 0.0], [4.0, 2.5], [8.2, 10.0], [9.8, 18.0], [8.0, 23.0], [4.0, 26.0], [4.0, 29.0], [6.0, 32.0], [4.6, 32.0], [3.0, 28.0]];
    shop.turned(clay, [0.0; 2], 12, &profile);
    shop.turned(Stuff::Plain([52, 40, 38]), [0.0; 2], 12, &[[9.2, 14.0], [9.9, 17.6]]);
    shop.mirrored(|shop| shop.tube(clay, 4, &[[0.0, 8.0, 22.0, 1.1], [0.0, 10.4, 26.0, 1.0], [0.0, 8.4, 29.6, 1.0], [0.0, 4.0, 28.6, 1.0]]));
}

/// A ringed cross that has begun to lean.
pub(super) fn grave(shop: &mut Workshop) {
    shop.block(STONE, [-6.0, -10.0, 0.0], [6.0, 10.0, 6.0], 1.2);
    shop.aimed([0.0, 0.0, 4.0], [-0.06, 0.05, 1.0], |shop| {
        shop.block(STONE, [-2.0, -3.0, 0.0], [2.0, 3.0, 38.0], 0.7);
        shop.block(STONE, [-1.9, -11.0, 24.0], [1.9, 11.0, 29.6], 0.7);
        let turns = (0..=12).map(|n| (n as f32 * 30f32.to_radians()).sin_cos());
        let ring: Vec<_> = turns.map(|(y, z)| [0.0, y * 7.6, 26.8 + z * 7.6, 1.5]).collect();
        shop.tube(STONE, 4, &ring);
    });
}

/// A stand of five, burning.
#[rustfmt::skip]
pub(super) fn candles(shop: &mut Workshop) {
    let iron = Stuff::Metal([72, 68, 70]);
    let candle = |shop: &mut Workshop, x: f32, foot: f32, top: f32| {
        shop.turned(iron, [x, 0.0], 6, &[[0.6, foot - 1.2], [2.2, foot]]);
        shop.turned(Stuff::Glow([232, 212, 164]), [x, 0.0], 5, &[[1.0, foot], [0.9, top]]);
        shop.turned(Stuff::Glow([255, 190, 70]), [x, 0.0], 4, &[[0.0, top], [1.0, top + 1.2], [0.0, top + 4.0]]);
    };
    shop.turned(iron, [0.0; 2], 6, &[[6.5, 0.0], [1.2, 3.0], [0.7, 16.0], [1.6, 18.0], [0.7, 20.0], [0.7, 37.0]]);
    candle(shop, 0.0, 38.0, 46.0);
    shop.around(4, |shop, n| {
        shop.tube(iron, 3, &[[0.0, 0.0, 30.0, 0.6], [4.6, 0.0, 28.0, 0.6], [7.6, 0.0, 30.0, 0.6], [8.0, 0.0, 33.0, 0.6]]);
        candle(shop, 8.0, 34.0, 37.5 + 4.0 * speck(n));
    });
}
