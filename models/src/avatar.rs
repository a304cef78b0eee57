//! The player's figure: an explorer with a jacket and a pack, 56 units tall.

use world::mesh::MeshData;

use super::gait;
use super::reel::Reel;
use super::rig::{ARM, Build, CHEST, FOOT, FOREARM, HAND, HEAD, HIPS, SHIN, THIGH, skeleton};
use super::shape::Workshop;
use super::stuff::Stuff;

const BUILD: Build = Build {
    spine: [[0.0, 0.0, 29.0], [0.0, 0.0, 33.0], [0.0, 0.0, 46.0]],
    leg: [[0.0, 3.1, 27.0], [0.4, 3.3, 15.5], [0.0, 3.4, 3.5]],
    arm: [[0.0, 7.6, 43.0], [-0.3, 8.7, 34.5], [0.2, 9.0, 27.0]],
};

const JACKET: Stuff = Stuff::Dyed([226, 112, 48]);
const TROUSERS: Stuff = Stuff::Plain([62, 76, 106]);
const LEATHER: Stuff = Stuff::Plain([104, 68, 42]);
const FLESH: Stuff = Stuff::Plain([226, 172, 134]);
const HAIR: Stuff = Stuff::Plain([52, 36, 30]);

pub(super) fn avatar() -> MeshData {
    let mut shop = Workshop::default();
    trunk(&mut shop);
    head(&mut shop);
    shop.mirrored(limbs);
    let mut reel = Reel::new(skeleton(&BUILD));
    reel.looped("idle", 4.0, gait::idle);
    reel.looped("walk", 1.0, gait::walk);
    reel.looped("run", 0.6, gait::run);
    reel.looped("jump", 0.7, gait::jump);
    reel.finish(shop)
}

#[rustfmt::skip]
fn trunk(shop: &mut Workshop) {
    shop.loft(LEATHER, 8, &[
        ([0.0, 0.0, 27.6, 4.0, 6.4], [HIPS; 2]),
        ([0.0, 0.0, 30.0, 3.8, 5.8], [HIPS; 2]),
    ]);
    shop.loft(JACKET, 8, &[
        ([0.0, 0.0, 29.6, 4.2, 6.2], [HIPS; 2]),
        ([0.0, 0.0, 34.0, 3.9, 5.7], [HIPS, CHEST]),
        ([0.3, 0.0, 40.5, 4.7, 7.2], [CHEST; 2]),
        ([0.0, 0.0, 44.4, 3.5, 7.4], [CHEST; 2]),
        ([0.0, 0.0, 46.2, 2.6, 3.0], [CHEST; 2]),
    ]);
    // The pack.
    shop.loft(LEATHER, 6, &[
        ([-5.0, 0.0, 33.0, 2.4, 4.0], [CHEST; 2]),
        ([-5.6, 0.0, 35.0, 3.2, 5.2], [CHEST; 2]),
        ([-5.4, 0.0, 42.0, 3.0, 5.0], [CHEST; 2]),
        ([-4.4, 0.0, 44.2, 2.0, 3.6], [CHEST; 2]),
    ]);
}

#[rustfmt::skip]
fn head(shop: &mut Workshop) {
    shop.loft(FLESH, 8, &[
        ([0.0, 0.0, 45.8, 1.8, 1.8], [CHEST; 2]),
        ([0.6, 0.0, 47.2, 2.5, 2.1], [HEAD; 2]),
        ([0.4, 0.0, 49.2, 3.7, 3.3], [HEAD; 2]),
        ([0.3, 0.0, 53.4, 3.8, 3.5], [HEAD; 2]),
    ]);
    shop.loft(HAIR, 8, &[
        ([-1.4, 0.0, 48.6, 2.4, 2.9], [HEAD; 2]),
        ([-0.6, 0.0, 52.4, 3.8, 4.0], [HEAD; 2]),
        ([0.3, 0.0, 53.3, 4.5, 4.1], [HEAD; 2]),
        ([0.1, 0.0, 55.2, 3.7, 3.3], [HEAD; 2]),
        ([0.0, 0.0, 56.0, 1.8, 1.7], [HEAD; 2]),
    ]);
    shop.follow(HEAD);
    for y in [-1.5, 0.8] {
        shop.face(HAIR, &[[3.95, y, 50.9], [3.95, y + 0.7, 50.9], [3.95, y + 0.7, 52.0], [3.95, y, 52.0]]);
    }
    shop.face(LEATHER, &[[3.85, -0.9, 49.2], [3.7, 0.0, 48.8], [3.85, 0.9, 49.2]]);
    shop.face(FLESH, &[[3.8, 0.0, 51.4], [4.7, 0.0, 49.9], [3.8, 0.6, 49.8]]);
    shop.face(FLESH, &[[3.8, 0.0, 51.4], [3.8, -0.6, 49.8], [4.7, 0.0, 49.9]]);
}

#[rustfmt::skip]
fn limbs(shop: &mut Workshop) {
    shop.loft(TROUSERS, 8, &[
        ([0.0, 3.4, 8.0, 2.1, 1.8], [SHIN; 2]),
        ([0.4, 3.3, 15.5, 2.7, 2.2], [THIGH, SHIN]),
        ([0.2, 3.1, 24.0, 3.7, 2.9], [THIGH; 2]),
        ([0.0, 2.9, 28.4, 3.9, 3.0], [HIPS; 2]),
    ]);
    shop.loft(LEATHER, 8, &[
        ([1.6, 3.4, 0.0, 4.9, 2.3], [FOOT; 2]),
        ([1.5, 3.4, 2.0, 4.7, 2.3], [FOOT; 2]),
        ([0.0, 3.4, 4.0, 2.4, 1.9], [FOOT, SHIN]),
        ([0.0, 3.4, 9.5, 2.8, 2.3], [SHIN; 2]),
    ]);
    shop.loft(JACKET, 8, &[
        ([0.2, 9.0, 27.8, 1.8, 1.6], [FOREARM; 2]),
        ([-0.3, 8.7, 34.5, 2.2, 1.8], [ARM, FOREARM]),
        ([0.0, 8.0, 42.4, 2.7, 2.2], [ARM; 2]),
        ([0.0, 6.6, 44.7, 2.0, 1.4], [ARM, CHEST]),
    ]);
    shop.loft(FLESH, 4, &[
        ([0.5, 8.7, 23.8, 1.5, 1.0], [HAND; 2]),
        ([0.5, 9.0, 25.8, 2.3, 1.5], [HAND; 2]),
        ([0.2, 9.0, 28.0, 1.4, 1.3], [FOREARM; 2]),
    ]);
}
