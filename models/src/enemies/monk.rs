//! The monk: a robe with nothing in its hood but two lights. It throws bolts from its staff.

use world::mesh::MeshData;

use super::{Manner, animate};
use crate::rig::{ARM, Build, CHEST, FOREARM, HAND, HEAD, HIPS, Posture, RIGHT, THIGH};
use crate::shape::Workshop;
use crate::stuff::Stuff;

const ROBE: Stuff = Stuff::Drape([150, 34, 44]);
const COWL: Stuff = Stuff::Drape([70, 48, 70]);
const GOLD: Stuff = Stuff::Metal([226, 180, 84]);
const BONE: Stuff = Stuff::Plain([206, 198, 176]);
const DARK: Stuff = Stuff::Glow([6, 4, 10]);
const LIGHT: Stuff = Stuff::Glow([226, 150, 255]);

const MANNER: Manner = Manner {
    build: Build {
        spine: [[0.0, 0.0, 30.0], [0.0, 0.0, 34.0], [0.0, 0.0, 47.0]],
        leg: [[0.0, 3.0, 28.0], [0.4, 3.2, 15.5], [0.0, 3.4, 3.0]],
        arm: [[0.0, 7.4, 44.0], [0.0, 8.8, 35.0], [0.0, 9.2, 26.0]],
    },
    girth: 5.5,
    bearing,
    melee: |stand| {
        let ready = Posture { lunge: -2.0, lean: -10.0, twist: -24.0, ..stand };
        let blow = Posture { lunge: 8.0, lean: 26.0, twist: 18.0, ..stand }.leg(0, 30.0, 26.0);
        [
            ready.arm(1, [120.0, 55.0, -20.0, 20.0, 0.0]),
            blow.leg(1, -16.0, 8.0).arm(1, [78.0, 10.0, -66.0, 8.0, 0.0]),
        ]
    },
    shoot: |stand| {
        let ready =
            Posture { lean: -14.0, nod: -22.0, ..stand }.arm(0, [70.0, 50.0, 30.0, 55.0, -20.0]);
        let cast = Posture { lunge: 3.0, lean: 14.0, twist: 10.0, ..stand }.leg(1, 20.0, 16.0);
        [
            ready.arm(1, [120.0, 25.0, -62.0, 20.0, 0.0]),
            cast.arm(0, [-25.0, 30.0, 0.0, 35.0, 0.0]).arm(1, [58.0, 20.0, -22.0, 8.0, -12.0]),
        ]
    },
    die: |stand| {
        let struck = Posture { lunge: -3.0, lean: -24.0, nod: -40.0, ..stand };
        let sinking = Posture { lunge: -8.0, topple: -32.0, lean: 6.0, ..stand };
        let still = Posture { lunge: -12.0, topple: -89.0, glance: -40.0, ..Posture::default() };
        [
            struck.arms([50.0, 50.0, 0.0, 50.0, 0.0]),
            sinking.leg(0, 20.0, 70.0).leg(1, 10.0, 60.0).arms([70.0, 30.0, 0.0, 40.0, 0.0]),
            still
                .leg(0, 12.0, 20.0)
                .arm(0, [-6.0, 10.0, 0.0, 70.0, 0.0])
                .arm(1, [-6.0, 10.0, 86.0, 24.0, 0.0]),
        ]
    },
};

pub fn monk() -> MeshData {
    let mut shop = Workshop::default();
    robe(&mut shop);
    hood(&mut shop);
    shop.mirrored(limbs);
    staff(&mut shop);
    animate(shop, &MANNER)
}

/// It glides, with its staff upright and its free hand raised.
fn bearing(mut posture: Posture) -> Posture {
    (posture.lean, posture.nod) = (posture.lean + 7.0, 6.0);
    posture.sides.iter_mut().for_each(|side| side.knee *= 0.4);
    let [left, right] = posture.sides.map(|side| side.shoulder * 0.25);
    posture
        .arm(0, [left + 8.0, 84.0, 15.0, 14.0, 24.0])
        .arm(1, [right + 16.0, 78.0, 2.0, 8.0, -14.0])
}

#[rustfmt::skip]
fn robe(shop: &mut Workshop) {
    shop.loft(ROBE, 8, &[
        ([0.0, 0.0, 24.0, 5.6, 7.0], [HIPS; 2]),
        ([0.0, 0.0, 32.0, 3.8, 5.0], [HIPS, CHEST]),
        ([0.2, 0.0, 42.0, 4.6, 7.0], [CHEST; 2]),
    ]);
    shop.loft(GOLD, 8, &[([0.0, 0.0, 30.6, 4.6, 5.8], [HIPS; 2]), ([0.0, 0.0, 32.4, 4.3, 5.5], [HIPS, CHEST])]);
    // The cape over its shoulders.
    shop.loft(COWL, 10, &[
        ([-0.4, 0.0, 38.5, 6.0, 11.0], [CHEST; 2]),
        ([-0.4, 0.0, 45.0, 5.2, 11.4], [CHEST; 2]),
        ([-0.4, 0.0, 48.5, 3.2, 4.0], [CHEST; 2]),
    ]);
    shop.follow(CHEST);
    shop.face(COWL, &[[-5.6, 7.0, 41.0], [-12.0, 8.0, 14.0], [-13.5, 0.0, 7.0], [-12.0, -8.0, 14.0], [-5.6, -7.0, 41.0]]);
    shop.ball(GOLD, 6, [5.4, 0.0, 41.0], [0.9, 2.3, 2.6]);
    shop.mirrored(|shop| shop.tube(GOLD, 4, &[[0.0, 8.6, 45.0, 2.6], [-0.5, 12.4, 47.0, 1.4], [-1.0, 13.6, 51.0, 0.0]]));
    shop.follow(HIPS);
    shop.face(GOLD, &[[4.6, -1.5, 31.0], [9.0, -2.0, 14.0], [9.8, 0.0, 11.0], [9.0, 2.0, 14.0], [4.6, 1.5, 31.0]]);
}

#[rustfmt::skip]
fn hood(shop: &mut Workshop) {
    shop.follow(HEAD);
    // Built facing up, with its crown to -x, and then laid to face forward.
    shop.aimed([0.0, 0.0, 52.0], [1.0, 0.0, -0.12], |shop| {
        shop.loft(COWL, 7, &[
            ([-9.0, 0.0, -8.0, 0.0, 0.0], [HEAD; 2]),
            ([-2.0, 0.0, -3.5, 5.0, 3.6], [HEAD; 2]),
            ([-0.6, 0.0, 1.5, 6.0, 5.0], [HEAD; 2]),
            ([-0.6, 0.0, 5.6, 5.6, 4.2], [HEAD; 2]),
            ([-0.2, 0.0, 3.4, 4.4, 3.4], [HEAD; 2]),
        ]);
        shop.loft(DARK, 7, &[([-0.3, 0.0, 3.5, 4.6, 3.5], [HEAD; 2]), ([-0.3, 0.0, 4.0, 4.8, 3.6], [HEAD; 2])]);
        shop.mirrored(|shop| shop.face(LIGHT, &[[0.1, 0.6, 4.4], [-0.1, 2.2, 4.4], [-1.5, 2.6, 4.4]]));
    });
}

#[rustfmt::skip]
fn limbs(shop: &mut Workshop) {
    // Each half of the skirt swings with its leg.
    shop.loft(ROBE, 8, &[
        ([-1.0, 3.6, 0.5, 10.0, 7.6], [HIPS, THIGH]),
        ([-0.2, 3.0, 14.0, 7.0, 5.8], [HIPS, THIGH]),
        ([0.0, 2.2, 27.0, 4.6, 4.0], [HIPS; 2]),
    ]);
    shop.loft(GOLD, 8, &[([-0.9, 3.6, 1.8, 9.9, 7.6], [HIPS, THIGH]), ([-0.8, 3.5, 3.2, 9.6, 7.5], [HIPS, THIGH])]);
    shop.loft(ROBE, 6, &[
        ([-2.2, 9.2, 27.6, 5.0, 2.8], [FOREARM; 2]),
        ([-0.3, 8.8, 35.0, 2.7, 2.3], [ARM, FOREARM]),
        ([0.0, 7.4, 44.0, 2.6, 2.2], [ARM; 2]),
    ]);
    shop.follow(HAND);
    shop.tube(BONE, 4, &[[0.0, 9.2, 28.0, 1.1], [0.0, 9.2, 24.6, 2.0], [0.0, 8.4, 21.6, 0.7]]);
}

/// It lies along x in the fist, and so stands up when the elbow is bent.
#[rustfmt::skip]
fn staff(shop: &mut Workshop) {
    shop.follow(HAND + RIGHT);
    shop.aimed([0.0, -9.2, 24.4], [1.0, 0.0, 0.0], |shop| {
        shop.turned(Stuff::Wood([84, 58, 44]), [0.0; 2], 4, &[[0.6, -28.0], [1.0, 17.0]]);
        shop.ball(LIGHT, 6, [0.0, 0.0, 23.0], [2.5; 3]);
        for way in [1.0, -1.0] {
            shop.tube(GOLD, 3, &[[0.0, 0.0, 16.0, 1.4], [0.0, 4.4 * way, 20.0, 1.2], [0.0, 4.8 * way, 25.0, 0.9], [0.0, 1.8 * way, 30.0, 0.0]]);
        }
    });
}
