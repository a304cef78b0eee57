//! What the player picks up, and the shrine that is a checkpoint.

use super::furniture::corners;
use super::ruins::STONE;
use super::shape::Workshop;
use super::stuff::Stuff;

const GOLD: Stuff = Stuff::Metal([232, 184, 84]);
const IRON: Stuff = Stuff::Metal([74, 76, 86]);

/// A flask of something red, in a gold cage.
pub(super) fn health(shop: &mut Workshop) {
    let flask = [[3.0, 1.0], [5.8, 3.6], [6.6, 7.0], [5.4, 10.6], [2.0, 13.0]];
    shop.turned(Stuff::Glow([232, 40, 56]), [0.0; 2], 10, &flask);
    shop.turned(
        Stuff::Plain([206, 226, 232]),
        [0.0; 2],
        8,
        &[[2.1, 12.8], [1.8, 16.4], [2.7, 17.4]],
    );
    shop.turned(Stuff::Wood([176, 124, 76]), [0.0; 2], 6, &[[1.5, 17.4], [1.9, 20.0]]);
    shop.turned(GOLD, [0.0; 2], 10, &[[4.4, 0.0], [3.6, 1.6]]);
    shop.around(4, |shop, n| {
        if n % 2 == 1 {
            return shop.tube(GOLD, 3, &flask.map(|[radius, z]| [radius, 0.0, z, 0.7]));
        }
        let white = Stuff::Glow([255, 244, 232]);
        shop.block(white, [5.0, -0.9, 4.4], [6.6, 0.9, 10.0], 0.0);
        shop.block(white, [5.0, -2.8, 6.3], [6.6, 2.8, 8.1], 0.0);
    });
}

/// A rack of the pistol's charges.
pub(super) fn ammo(shop: &mut Workshop) {
    shop.block(Stuff::Wood([134, 86, 52]), [-4.5, -9.5, 0.0], [4.5, 9.5, 6.0], 0.6);
    shop.block(IRON, [-4.8, -9.8, 3.6], [4.8, 9.8, 5.0], 0.0);
    for y in [-5.8, 0.0, 5.8] {
        shop.turned(GOLD, [0.0, y], 8, &[[2.6, 6.0], [2.6, 9.0]]);
        shop.turned(Stuff::Glow([110, 214, 255]), [0.0, y], 8, &[[2.2, 9.0], [2.2, 15.0]]);
        shop.turned(GOLD, [0.0, y], 8, &[[2.6, 15.0], [2.4, 17.0], [0.0, 20.0]]);
    }
}

pub(super) fn shrine(shop: &mut Workshop) {
    lantern(shop, Stuff::Metal([64, 84, 112]));
}

pub(super) fn shrine_lit(shop: &mut Workshop) {
    lantern(shop, Stuff::Glow([255, 224, 140]));
}

/// A crystal under a little roof, on a pillar.
fn lantern(shop: &mut Workshop, crystal: Stuff) {
    let pillar = [
        [12.0, 0.0],
        [12.0, 3.0],
        [9.0, 3.0],
        [8.4, 6.0],
        [4.4, 9.0],
        [3.8, 22.0],
        [9.6, 27.0],
        [9.6, 29.0],
    ];
    shop.turned(STONE, [0.0; 2], 8, &pillar);
    shop.turned(GOLD, [0.0; 2], 8, &[[4.6, 18.5], [4.6, 20.5]]);
    for at in corners(5.4, 5.4) {
        shop.turned(IRON, at, 4, &[[1.0, 29.0], [1.0, 45.0]]);
    }
    shop.turned(IRON, [0.0; 2], 4, &[[12.5, 44.5], [6.0, 48.0], [1.4, 53.0]]);
    shop.ball(GOLD, 6, [0.0, 0.0, 54.0], [1.8, 1.8, 2.0]);
    shop.turned(crystal, [0.0; 2], 6, &[[0.0, 29.5], [4.2, 35.0], [3.6, 39.5], [0.0, 44.0]]);
}
