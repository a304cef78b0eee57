//! The knight: horned armour with a fire inside, behind a shield and a mace.

use world::mesh::MeshData;

use super::{Manner, animate};
use crate::rig::{ARM, Build, CHEST, FOOT, FOREARM, HAND, HEAD, HIPS, Posture, RIGHT, SHIN, THIGH};
use crate::shape::Workshop;
use crate::stuff::Stuff;

const STEEL: Stuff = Stuff::Metal([100, 112, 134]);
const MAIL: Stuff = Stuff::Stone([58, 58, 66]);
const BRONZE: Stuff = Stuff::Metal([164, 122, 62]);
const CLOTH: Stuff = Stuff::Drape([36, 62, 116]);
const HORN: Stuff = Stuff::Plain([214, 200, 166]);
const EMBER: Stuff = Stuff::Glow([255, 140, 40]);

const MANNER: Manner = Manner {
    build: Build {
        spine: [[0.0, 0.0, 32.0], [0.0, 0.0, 37.0], [1.0, 0.0, 55.0]],
        leg: [[0.0, 5.2, 30.0], [0.5, 6.2, 17.0], [0.0, 6.6, 4.0]],
        arm: [[0.0, 12.0, 51.0], [0.0, 14.0, 40.0], [0.0, 14.4, 29.5]],
    },
    girth: 7.5,
    bearing,
    melee: |stand| {
        let ready = Posture { lunge: -3.0, lean: -14.0, twist: -20.0, ..stand };
        let blow = Posture { lunge: 10.0, lean: 32.0, twist: 16.0, ..stand }.leg(0, 48.0, 52.0);
        [
            ready.arm(1, [150.0, 55.0, -25.0, 16.0, 0.0]),
            blow.leg(1, -18.0, 24.0)
                .arm(0, [0.0, 80.0, 0.0, 30.0, 0.0])
                .arm(1, [76.0, 8.0, -58.0, 4.0, 4.0]),
        ]
    },
    shoot: |stand| {
        let ready = Posture { lunge: -3.0, lean: -4.0, twist: -26.0, ..stand };
        let thrust = Posture { lunge: 5.0, lean: 10.0, twist: 22.0, ..stand }.leg(1, 32.0, 30.0);
        [
            ready.arm(1, [-35.0, 110.0, -30.0, 30.0, 0.0]),
            thrust.leg(0, -14.0, 12.0).arm(1, [88.0, 6.0, -80.0, 0.0, -18.0]),
        ]
    },
    die: |stand| {
        let struck = Posture { lunge: -4.0, lean: -20.0, nod: -35.0, ..stand };
        let kneeling = Posture { lunge: -6.0, lean: 16.0, nod: 36.0, ..stand };
        let still = Posture { lunge: 2.0, topple: 88.0, glance: 30.0, ..Posture::default() };
        [
            struck.arms([20.0, 50.0, 0.0, 42.0, 0.0]),
            kneeling.leg(0, 8.0, 96.0).leg(1, 2.0, 92.0).arms([10.0, 16.0, 0.0, 16.0, 0.0]),
            still
                .leg(0, 8.0, 16.0)
                .leg(1, 8.0, 6.0)
                .arm(0, [8.0, 0.0, 0.0, 30.0, 80.0])
                .arm(1, [10.0, 4.0, 78.0, 55.0, 0.0]),
        ]
    },
};

pub fn knight() -> MeshData {
    let mut shop = Workshop::default();
    trunk(&mut shop);
    helm(&mut shop);
    shop.mirrored(limbs);
    arms(&mut shop);
    animate(shop, &MANNER)
}

/// It treads heavily, with its shield up.
fn bearing(mut posture: Posture) -> Posture {
    (posture.lean, posture.twist) = (posture.lean + 6.0, posture.twist * 1.2 - 4.0);
    for side in &mut posture.sides {
        (side.hip, side.knee, side.ankle) = (side.hip * 0.85 + 8.0, side.knee * 0.7 + 14.0, 8.0);
    }
    let [left, right] = posture.sides.map(|side| side.shoulder * 0.4);
    posture.arm(0, [left + 14.0, 76.0, 0.0, 10.0, 42.0]).arm(1, [right, 52.0, -6.0, 16.0, -10.0])
}

#[rustfmt::skip]
fn trunk(shop: &mut Workshop) {
    shop.loft(MAIL, 8, &[([0.0, 0.0, 23.0, 7.4, 11.0], [HIPS; 2]), ([0.0, 0.0, 35.0, 5.0, 7.2], [HIPS; 2])]);
    shop.loft(BRONZE, 8, &[([0.0, 0.0, 32.5, 6.2, 8.6], [HIPS; 2]), ([0.0, 0.0, 35.5, 5.8, 8.0], [HIPS; 2])]);
    shop.loft(STEEL, 8, &[
        ([0.0, 0.0, 35.0, 5.2, 7.2], [HIPS, CHEST]),
        ([1.0, 0.0, 43.0, 7.6, 10.0], [CHEST; 2]),
        ([0.8, 0.0, 51.0, 8.0, 12.0], [CHEST; 2]),
        ([0.0, 0.0, 55.5, 5.0, 7.0], [CHEST; 2]),
    ]);
    shop.follow(HIPS);
    shop.face(CLOTH, &[[5.9, -3.6, 33.0], [9.6, -4.0, 14.0], [10.2, 0.0, 10.0], [9.6, 4.0, 14.0], [5.9, 3.6, 33.0]]);
    shop.follow(CHEST);
    shop.face(CLOTH, &[[-6.4, 9.0, 53.0], [-12.5, 12.0, 17.0], [-13.0, 3.0, 13.0], [-12.5, -12.0, 16.0], [-6.4, -9.0, 53.0]]);
    shop.face(EMBER, &[[8.3, 0.0, 43.2], [8.4, 1.9, 47.4], [8.4, 0.0, 50.0], [8.4, -1.9, 47.4]]);
}

#[rustfmt::skip]
fn helm(shop: &mut Workshop) {
    shop.follow(HEAD);
    shop.turned(STEEL, [1.6, 0.0], 8, &[[5.2, 54.0], [4.9, 63.0], [3.2, 65.6], [0.0, 67.0]]);
    shop.turned(BRONZE, [1.6, 0.0], 8, &[[5.3, 62.0], [5.2, 63.3]]);
    shop.face(EMBER, &[[6.5, -0.6, 56.0], [6.5, 0.6, 56.0], [6.4, 0.6, 60.0], [6.4, -0.6, 60.0]]);
    shop.mirrored(|shop| {
        shop.face(EMBER, &[[6.4, 0.0, 59.6], [6.4, 2.0, 60.0], [6.4, 2.0, 61.2], [6.4, 0.0, 60.8]]);
        shop.face(EMBER, &[[6.4, 2.0, 60.0], [4.6, 3.8, 60.8], [4.6, 3.8, 61.5], [6.4, 2.0, 61.2]]);
        shop.tube(HORN, 5, &[[1.4, 4.0, 62.0, 2.1], [1.6, 9.0, 63.4, 1.8], [3.0, 11.2, 68.0, 1.1], [5.0, 9.4, 73.0, 0.0]]);
    });
}

#[rustfmt::skip]
fn limbs(shop: &mut Workshop) {
    shop.loft(MAIL, 5, &[([0.5, 6.2, 16.0, 3.2, 3.0], [THIGH, SHIN]), ([0.0, 5.2, 29.0, 4.8, 4.4], [THIGH; 2])]);
    shop.loft(STEEL, 6, &[
        ([2.2, 6.6, 0.0, 7.4, 3.6], [FOOT; 2]),
        ([0.2, 6.6, 4.6, 3.4, 2.8], [FOOT, SHIN]),
        ([0.2, 6.3, 15.5, 4.4, 3.9], [SHIN; 2]),
    ]);
    shop.loft(MAIL, 5, &[([0.0, 14.0, 38.5, 2.9, 2.7], [ARM, FOREARM]), ([0.0, 12.4, 50.0, 3.8, 3.4], [ARM; 2])]);
    shop.loft(STEEL, 6, &[
        ([0.4, 14.4, 25.0, 2.8, 2.2], [HAND; 2]),
        ([0.4, 14.4, 28.5, 3.4, 2.8], [HAND; 2]),
        ([0.0, 14.4, 30.5, 2.4, 2.2], [FOREARM; 2]),
        ([-0.4, 14.2, 39.0, 4.2, 3.6], [FOREARM; 2]),
    ]);
    shop.follow(SHIN);
    shop.tube(BRONZE, 4, &[[2.4, 6.2, 16.6, 3.6], [7.0, 6.2, 18.0, 0.0]]);
    shop.follow(CHEST);
    shop.aimed([0.0, 13.0, 49.5], [0.0, 0.55, 1.0], |shop| {
        shop.turned(BRONZE, [0.0; 2], 8, &[[7.2, -0.8], [7.0, 0.6]]);
        shop.turned(STEEL, [0.0; 2], 8, &[[6.8, 0.6], [5.6, 4.2], [2.2, 6.4]]);
        shop.turned(HORN, [0.0; 2], 4, &[[1.9, 6.0], [0.0, 12.0]]);
    });
}

/// Both lie along x, and so stand up when the elbow is bent.
#[rustfmt::skip]
fn arms(shop: &mut Workshop) {
    shop.follow(FOREARM);
    let kite = [[-21.0, 31.0], [-5.0, 22.0], [10.0, 21.5], [12.5, 31.0], [10.0, 40.5], [-5.0, 40.0]];
    shop.plate(BRONZE, [17.0, 19.0], &kite);
    shop.face(CLOTH, &kite.map(|[x, z]| [x * 0.8, 19.1, 31.0 + (31.0 - z) * 0.78]));
    shop.tube(STEEL, 4, &[[1.0, 19.0, 31.0, 3.6], [1.0, 23.0, 31.0, 0.0]]);
    shop.follow(HAND + RIGHT);
    shop.aimed([0.0, -14.4, 27.0], [1.0, 0.0, 0.0], |shop| {
        shop.turned(MAIL, [0.0; 2], 4, &[[1.3, -6.0], [1.3, 18.0]]);
        shop.ball(EMBER, 6, [0.0, 0.0, 22.0], [3.0, 3.0, 4.6]);
        shop.around(5, |shop, _| {
            shop.tube(STEEL, 3, &[[0.6, 0.0, 15.5, 0.8], [4.6, 0.0, 23.0, 2.0], [0.0, 0.0, 29.0, 0.0]]);
        });
    });
}
