//! The ghoul: starved, spined and long in the arm. It runs bent double, and spits.

use world::mesh::MeshData;

use super::{Manner, animate};
use crate::rig::{ARM, Build, CHEST, FOOT, FOREARM, HAND, HEAD, HIPS, Posture, SHIN, THIGH};
use crate::shape::Workshop;
use crate::stuff::Stuff;

const SKIN: Stuff = Stuff::Hide([112, 134, 122]);
const BONE: Stuff = Stuff::Plain([226, 214, 180]);
const RAW: Stuff = Stuff::Drape([104, 30, 34]);
const EYE: Stuff = Stuff::Glow([220, 255, 90]);

const MANNER: Manner = Manner {
    build: Build {
        spine: [[0.0, 0.0, 27.0], [0.0, 0.0, 30.0], [0.0, 0.0, 48.0]],
        leg: [[0.0, 4.2, 26.0], [0.4, 5.6, 14.5], [0.0, 5.6, 3.0]],
        arm: [[0.0, 8.6, 44.0], [0.0, 10.4, 32.5], [0.0, 10.8, 20.5]],
    },
    girth: 4.5,
    bearing,
    melee: |stand| {
        let ready = Posture { lunge: -3.0, lean: 8.0, twist: -18.0, ..stand };
        let blow = Posture { lunge: 10.0, lean: 58.0, twist: 20.0, ..stand }.leg(0, 72.0, 76.0);
        [
            ready.arm(0, [70.0, 50.0, 20.0, 45.0, -20.0]).arm(1, [160.0, 45.0, 20.0, 40.0, 0.0]),
            blow.leg(1, -6.0, 40.0)
                .arm(0, [0.0, 60.0, 0.0, 35.0, 0.0])
                .arm(1, [118.0, 10.0, 0.0, 0.0, 0.0]),
        ]
    },
    shoot: |stand| {
        let ready = Posture { lunge: -4.0, lean: -6.0, nod: -40.0, ..stand };
        let spit = Posture { lunge: 5.0, lean: 62.0, nod: -30.0, ..stand };
        [ready.arms([10.0, 80.0, 0.0, 50.0, 0.0]), spit.arms([-20.0, 40.0, 0.0, 45.0, 0.0])]
    },
    die: |stand| {
        let struck = Posture { lunge: -4.0, lean: -12.0, nod: -45.0, ..stand };
        let flung = Posture { lunge: -9.0, topple: -42.0, lean: 10.0, nod: 0.0, ..stand };
        let still = Posture { lunge: -10.0, topple: -88.0, glance: 55.0, ..Posture::default() };
        [
            struck.arms([70.0, 50.0, 0.0, 55.0, 0.0]),
            flung.arms([100.0, 30.0, 0.0, 40.0, 0.0]),
            still
                .leg(0, 44.0, 88.0)
                .leg(1, 4.0, 10.0)
                .arm(0, [-6.0, 8.0, 50.0, 105.0, 0.0])
                .arm(1, [-6.0, 30.0, 40.0, 35.0, 0.0]),
        ]
    },
};

pub fn ghoul() -> MeshData {
    let mut shop = Workshop::default();
    trunk(&mut shop);
    head(&mut shop);
    shop.mirrored(limbs);
    animate(shop, &MANNER)
}

fn bearing(mut posture: Posture) -> Posture {
    (posture.lean, posture.nod) = (posture.lean + 46.0, -10.0);
    for side in &mut posture.sides {
        (side.hip, side.knee, side.ankle) = (side.hip + 36.0, side.knee * 0.6 + 64.0, 26.0);
        (side.shoulder, side.elbow) = (side.shoulder + 44.0, side.elbow * 0.4 + 36.0);
        side.spread += 16.0;
    }
    posture
}

#[rustfmt::skip]
fn trunk(shop: &mut Workshop) {
    shop.loft(SKIN, 8, &[
        ([0.0, 0.0, 24.5, 2.6, 4.0], [HIPS; 2]),
        ([0.0, 0.0, 28.5, 3.4, 5.4], [HIPS; 2]),
        ([-0.8, 0.0, 32.5, 2.3, 3.2], [HIPS, CHEST]),
        ([0.4, 0.0, 37.0, 5.2, 6.2], [CHEST; 2]),
        ([-0.6, 0.0, 43.5, 5.6, 8.6], [CHEST; 2]),
        ([-0.4, 0.0, 47.0, 3.2, 4.6], [CHEST; 2]),
        ([1.0, 0.0, 50.5, 2.2, 2.2], [HEAD; 2]),
    ]);
    shop.follow(HIPS);
    for x in [3.5, -3.5] {
        shop.face(RAW, &[[x, -3.6, 28.0], [x * 1.3, -2.2, 16.0], [x * 1.2, 2.6, 19.0], [x, 3.6, 28.0]]);
    }
    shop.follow(CHEST);
    for (x, z, length) in [(-2.8, 33.5, 4.0), (-3.8, 37.0, 6.5), (-4.8, 40.5, 9.0), (-5.0, 44.0, 8.0)] {
        shop.tube(BONE, 3, &[[x, 0.0, z, 1.7], [x - length, 0.0, z - 0.5, 0.0]]);
    }
    shop.mirrored(|shop| {
        for z in [36.6, 38.8, 41.0] {
            let out = 6.0 + (z - 36.6) * 0.36;
            shop.face(RAW, &[[5.25, 1.0, z], [5.25, 2.6, z - 0.9], [2.5, out, z - 0.2], [5.25, 2.8, z]]);
        }
    });
}

#[rustfmt::skip]
fn head(shop: &mut Workshop) {
    shop.follow(HEAD);
    shop.tube(SKIN, 6, &[[-3.4, 0.0, 54.6, 1.6], [-0.5, 0.0, 53.8, 4.2], [4.2, 0.0, 53.2, 3.9], [8.6, 0.0, 51.8, 2.1]]);
    shop.tube(SKIN, 4, &[[1.0, 0.0, 49.8, 2.6], [7.6, 0.0, 45.8, 1.6]]);
    shop.tube(RAW, 4, &[[1.5, 0.0, 50.6, 2.5], [5.6, 0.0, 49.0, 1.9]]);
    shop.mirrored(|shop| {
        shop.tube(SKIN, 3, &[[1.0, 3.0, 54.0, 1.8], [-4.0, 9.0, 58.0, 0.0]]);
        shop.tube(EYE, 4, &[[5.0, 2.4, 54.6, 0.0], [6.2, 1.9, 54.0, 1.2], [7.9, 1.0, 53.3, 0.0]]);
        for (x, y, z) in [(8.0, 0.9, 50.6), (6.2, 1.9, 50.6)] {
            shop.tube(BONE, 3, &[[x, y, z, 0.7], [x, y, z - 2.8, 0.0]]);
        }
        shop.tube(BONE, 3, &[[7.2, 0.9, 46.8, 0.6], [8.0, 1.2, 49.0, 0.0]]);
    });
}

#[rustfmt::skip]
fn limbs(shop: &mut Workshop) {
    shop.loft(SKIN, 5, &[
        ([0.0, 5.6, 2.4, 1.3, 1.2], [FOOT, SHIN]),
        ([-0.5, 5.6, 10.5, 2.1, 1.8], [SHIN; 2]),
        ([0.6, 5.6, 14.5, 2.2, 1.9], [THIGH, SHIN]),
        ([0.2, 4.6, 22.5, 3.3, 2.6], [THIGH; 2]),
        ([0.0, 3.4, 28.0, 2.6, 2.2], [HIPS, THIGH]),
    ]);
    shop.loft(SKIN, 5, &[
        ([0.0, 10.8, 16.5, 2.4, 2.0], [HAND; 2]),
        ([0.0, 10.8, 20.5, 1.2, 1.1], [FOREARM, HAND]),
        ([0.0, 10.6, 29.0, 2.2, 1.9], [FOREARM; 2]),
        ([0.0, 10.4, 33.0, 1.5, 1.4], [ARM, FOREARM]),
        ([0.0, 9.2, 42.5, 2.8, 2.4], [ARM; 2]),
        ([0.0, 7.4, 46.2, 1.8, 1.6], [ARM, CHEST]),
    ]);
    shop.follow(FOOT);
    shop.tube(SKIN, 4, &[[-1.6, 5.6, 1.8, 2.0], [4.6, 6.0, 1.3, 1.9]]);
    for y in [5.0, 7.0] {
        shop.tube(BONE, 3, &[[4.4, y, 1.4, 1.0], [8.0, y, 0.0, 0.0]]);
    }
    shop.follow(FOREARM);
    shop.tube(BONE, 3, &[[-1.0, 10.5, 31.0, 1.2], [-4.5, 11.0, 37.0, 0.0]]);
    shop.follow(HAND);
    for y in [-1.3, 0.0, 1.3] {
        shop.tube(BONE, 3, &[[0.4, 10.8 + y, 17.0, 0.9], [1.2, 10.8 + y * 2.0, 12.0, 0.8], [-1.4, 10.8 + y * 2.4, 7.5, 0.0]]);
    }
}
