//! The player's figure: an explorer with a jacket and a pack, 56 units tall, on 15 joints.

use glam::{Affine3A, Quat, Vec3, vec2, vec3};
use world::mesh::{Bone, JointPose, MeshData, Skeleton, Weights};

use super::gait;
use super::shape::{Ring, Stuff, Workshop};

pub(super) const HIPS: u16 = 0;
pub(super) const CHEST: u16 = 1;
pub(super) const HEAD: u16 = 2;
/// The joints of the left side. Those of the right are [`RIGHT`] further on.
pub(super) const THIGH: u16 = 3;
pub(super) const SHIN: u16 = 4;
pub(super) const FOOT: u16 = 5;
pub(super) const ARM: u16 = 6;
pub(super) const FOREARM: u16 = 7;
const HAND: u16 = 8;
pub(super) const RIGHT: u16 = 6;

/// Each joint's parent and place, for the middle and the left side.
const JOINTS: [(Option<u16>, Vec3); 9] = [
    (None, vec3(0.0, 0.0, 29.0)),
    (Some(HIPS), vec3(0.0, 0.0, 33.0)),
    (Some(CHEST), vec3(0.0, 0.0, 46.0)),
    (Some(HIPS), vec3(0.0, 3.1, 27.0)),
    (Some(THIGH), vec3(0.4, 3.3, 15.5)),
    (Some(SHIN), vec3(0.0, 3.4, 3.5)),
    (Some(CHEST), vec3(0.0, 7.6, 43.0)),
    (Some(ARM), vec3(-0.3, 8.7, 34.5)),
    (Some(FOREARM), vec3(0.2, 9.0, 27.0)),
];

const JACKET: Stuff = Stuff::Dyed([226, 112, 48]);
const TROUSERS: Stuff = Stuff::Plain([62, 76, 106]);
const LEATHER: Stuff = Stuff::Plain([104, 68, 42]);
const FLESH: Stuff = Stuff::Plain([226, 172, 134]);
const HAIR: Stuff = Stuff::Plain([52, 36, 30]);

/// Its centre and radii as x, y, z, x, y; and its two bones.
type Slice = ([f32; 5], [u16; 2]);

pub(super) fn avatar() -> MeshData {
    let mut shop = Workshop::default();
    trunk(&mut shop);
    head(&mut shop);
    limbs(&mut shop, 0);
    limbs(&mut shop, RIGHT);
    let mut skeleton = skeleton();
    let clips = gait::add_clips(&mut skeleton);
    MeshData { clips, ..shop.finish(Some(skeleton)) }
}

/// The joint that answers to `joint` on this `side`, which is 0 or [`RIGHT`].
fn on_side(joint: u16, side: u16) -> u16 {
    if joint < THIGH { joint } else { joint + side }
}

fn mirror(place: Vec3, side: u16) -> Vec3 {
    if side == RIGHT { place.with_y(-place.y) } else { place }
}

fn skeleton() -> Skeleton {
    let left = JOINTS.iter().map(|joint| (joint, 0));
    let right = JOINTS[THIGH.into()..].iter().map(|joint| (joint, RIGHT));
    let mut skeleton = Skeleton::default();
    for (joint, (&(parent, place), side)) in left.chain(right).enumerate() {
        let from = parent.map_or(Vec3::ZERO, |parent| JOINTS[usize::from(parent)].1);
        skeleton.parents.push(parent.map(|parent| on_side(parent, side).into()));
        skeleton.frames.push(JointPose::new(mirror(place - from, side), Quat::IDENTITY));
        let inverse_bind = Affine3A::from_translation(-mirror(place, side));
        skeleton.bones.push(Bone { joint, inverse_bind });
    }
    skeleton
}

fn loft(shop: &mut Workshop, stuff: Stuff, sides: usize, side: u16, slices: &[Slice]) {
    let ring = |&([x, y, z, depth, width], bones): &Slice| Ring {
        center: mirror(vec3(x, y, z), side),
        radii: vec2(depth, width),
        bones: bones.map(|bone| on_side(bone, side)),
    };
    shop.loft(stuff, sides, &slices.iter().map(ring).collect::<Vec<_>>());
}

#[rustfmt::skip]
fn trunk(shop: &mut Workshop) {
    loft(shop, LEATHER, 8, 0, &[
        ([0.0, 0.0, 27.6, 4.0, 6.4], [HIPS; 2]),
        ([0.0, 0.0, 30.0, 3.8, 5.8], [HIPS; 2]),
    ]);
    loft(shop, JACKET, 8, 0, &[
        ([0.0, 0.0, 29.6, 4.2, 6.2], [HIPS; 2]),
        ([0.0, 0.0, 34.0, 3.9, 5.7], [HIPS, CHEST]),
        ([0.3, 0.0, 40.5, 4.7, 7.2], [CHEST; 2]),
        ([0.0, 0.0, 44.4, 3.5, 7.4], [CHEST; 2]),
        ([0.0, 0.0, 46.2, 2.6, 3.0], [CHEST; 2]),
    ]);
    // The pack.
    loft(shop, LEATHER, 6, 0, &[
        ([-5.0, 0.0, 33.0, 2.4, 4.0], [CHEST; 2]),
        ([-5.6, 0.0, 35.0, 3.2, 5.2], [CHEST; 2]),
        ([-5.4, 0.0, 42.0, 3.0, 5.0], [CHEST; 2]),
        ([-4.4, 0.0, 44.2, 2.0, 3.6], [CHEST; 2]),
    ]);
}

#[rustfmt::skip]
fn head(shop: &mut Workshop) {
    loft(shop, FLESH, 8, 0, &[
        ([0.0, 0.0, 45.8, 1.8, 1.8], [CHEST; 2]),
        ([0.6, 0.0, 47.2, 2.5, 2.1], [HEAD; 2]),
        ([0.4, 0.0, 49.2, 3.7, 3.3], [HEAD; 2]),
        ([0.3, 0.0, 53.4, 3.8, 3.5], [HEAD; 2]),
    ]);
    loft(shop, HAIR, 8, 0, &[
        ([-1.4, 0.0, 48.6, 2.4, 2.9], [HEAD; 2]),
        ([-0.6, 0.0, 52.4, 3.8, 4.0], [HEAD; 2]),
        ([0.3, 0.0, 53.3, 4.5, 4.1], [HEAD; 2]),
        ([0.1, 0.0, 55.2, 3.7, 3.3], [HEAD; 2]),
        ([0.0, 0.0, 56.0, 1.8, 1.7], [HEAD; 2]),
    ]);
    let mut mark = |stuff, corners: &[[f32; 3]]| {
        let corners: Vec<_> = corners.iter().map(|&at| (at.into(), Weights::only(HEAD))).collect();
        shop.face(stuff, &corners);
    };
    for y in [-1.5, 0.8] {
        mark(HAIR, &[[3.95, y, 50.9], [3.95, y + 0.7, 50.9], [3.95, y + 0.7, 52.0], [3.95, y, 52.0]]);
    }
    mark(LEATHER, &[[3.85, -0.9, 49.2], [3.7, 0.0, 48.8], [3.85, 0.9, 49.2]]);
    mark(FLESH, &[[3.8, 0.0, 51.4], [4.7, 0.0, 49.9], [3.8, 0.6, 49.8]]);
    mark(FLESH, &[[3.8, 0.0, 51.4], [3.8, -0.6, 49.8], [4.7, 0.0, 49.9]]);
}

#[rustfmt::skip]
fn limbs(shop: &mut Workshop, side: u16) {
    loft(shop, TROUSERS, 8, side, &[
        ([0.0, 3.4, 8.0, 2.1, 1.8], [SHIN; 2]),
        ([0.4, 3.3, 15.5, 2.7, 2.2], [THIGH, SHIN]),
        ([0.2, 3.1, 24.0, 3.7, 2.9], [THIGH; 2]),
        ([0.0, 2.9, 28.4, 3.9, 3.0], [HIPS; 2]),
    ]);
    loft(shop, LEATHER, 8, side, &[
        ([1.6, 3.4, 0.0, 4.9, 2.3], [FOOT; 2]),
        ([1.5, 3.4, 2.0, 4.7, 2.3], [FOOT; 2]),
        ([0.0, 3.4, 4.0, 2.4, 1.9], [FOOT, SHIN]),
        ([0.0, 3.4, 9.5, 2.8, 2.3], [SHIN; 2]),
    ]);
    loft(shop, JACKET, 8, side, &[
        ([0.2, 9.0, 27.8, 1.8, 1.6], [FOREARM; 2]),
        ([-0.3, 8.7, 34.5, 2.2, 1.8], [ARM, FOREARM]),
        ([0.0, 8.0, 42.4, 2.7, 2.2], [ARM; 2]),
        ([0.0, 6.6, 44.7, 2.0, 1.4], [ARM, CHEST]),
    ]);
    loft(shop, FLESH, 4, side, &[
        ([0.5, 8.7, 23.8, 1.5, 1.0], [HAND; 2]),
        ([0.5, 9.0, 25.8, 2.3, 1.5], [HAND; 2]),
        ([0.2, 9.0, 28.0, 1.4, 1.3], [FOREARM; 2]),
    ]);
}
