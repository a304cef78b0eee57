//! The weapon in view: a brass pistol with an axe under its barrel, in the player's right hand.
//!
//! Its origin is the eye. It is built large and then shrunk to fit inside the player's box, so that
//! it never enters a wall.

use glam::{Affine3A, Vec3};
use world::mesh::{JointPose, MeshData};

use super::reel::{Pose, Reel};
use super::rig::{degrees, jointed};
use super::shape::Workshop;
use super::stuff::Stuff;

const SHRINK: f32 = 0.26;
/// Where the back of the barrel is.
const BREECH: [f32; 3] = [7.2, -3.0, -2.5];
const DRUM: u16 = 1;
const CHAMBERS: u32 = 6;

const BRASS: Stuff = Stuff::Metal([222, 172, 84]);
const STEEL: Stuff = Stuff::Metal([104, 112, 128]);
const EDGE: Stuff = Stuff::Metal([214, 222, 232]);
const CHARGE: Stuff = Stuff::Glow([110, 214, 255]);
const GLOVE: Stuff = Stuff::Hide([92, 84, 80]);

/// How the hand holds it: moved by so many units, and turned by yaw, pitch and roll.
#[derive(Clone, Copy, Default)]
struct Hold {
    moved: [f32; 3],
    turned: [f32; 3],
    /// Degrees that the drum has gone round.
    drum: f32,
}

impl Pose for Hold {
    fn apply(&self, poses: &mut [JointPose]) {
        let [yaw, pitch, roll] = self.turned;
        poses[0].translation += Vec3::from(self.moved);
        poses[0].rotation = degrees(yaw + 3.0, pitch - 1.0, roll);
        poses[usize::from(DRUM)].rotation = degrees(0.0, 0.0, self.drum);
    }
}

pub(super) fn weapon() -> MeshData {
    let mut shop = Workshop::default();
    let place =
        Affine3A::from_translation(BREECH.into()) * Affine3A::from_scale(Vec3::splat(SHRINK));
    shop.placed(place, |shop| {
        hand(shop);
        pistol(shop);
    });
    let hold = |moved, turned| Hold { moved, turned, drum: 0.0 };
    let (level, next) = (Hold::default(), 360.0 / CHAMBERS as f32);
    let mut reel = Reel::new(jointed(&[(None, BREECH), (Some(0), BREECH)]));
    reel.looped("idle", 3.6, |phase| {
        hold([0.0, 0.04 * phase.sin(), 0.05 * (2.0 * phase).sin()], [0.0, 0.5 * phase.sin(), 0.0])
    });
    let kick = hold([-1.1, -0.1, 0.2], [-1.0, -15.0, 4.0]);
    let settle = Hold { drum: next, ..hold([0.1, 0.0, -0.05], [0.0, 1.5, 0.0]) };
    let keys = [(0.0, level), (0.16, kick), (0.75, settle), (1.0, Hold { drum: next, ..level })];
    reel.once("shoot", 0.3, &keys);
    let raised = hold([0.0, -1.6, 1.4], [-24.0, -52.0, 36.0]);
    let through = hold([1.4, 4.6, -0.6], [52.0, 16.0, 62.0]);
    reel.once("melee", 0.5, &[(0.0, level), (0.24, raised), (0.52, through), (1.0, level)]);
    reel.finish(shop)
}

#[rustfmt::skip]
fn pistol(shop: &mut Workshop) {
    let stock = Stuff::Wood([134, 76, 44]);
    shop.tube(stock, 8, &[[0.5, 0.0, -0.6, 1.8], [-2.6, 0.0, -1.6, 1.7], [-4.6, 0.0, -5.0, 1.6], [-5.6, 0.0, -10.0, 2.0]]);
    shop.tube(stock, 8, &[[7.5, 0.0, -1.2, 1.8], [15.0, 0.0, -1.0, 1.5]]);
    shop.block(STEEL, [-0.6, -0.8, 2.5], [9.0, 0.8, 3.3], 0.25);
    shop.tube(STEEL, 5, &[[-0.8, 0.0, 0.8, 0.7], [-2.0, 0.0, 2.6, 0.55], [-3.6, 0.0, 3.2, 0.35]]);
    shop.tube(BRASS, 5, &[[-3.0, 0.0, -5.0, 0.3], [0.6, 0.0, -5.6, 0.35], [2.4, 0.0, -4.2, 0.35], [2.2, 0.0, -2.0, 0.3]]);
    shop.plate(BRASS, [-0.25, 0.25], &[[20.0, 1.2], [23.4, 1.2], [22.6, 3.8]]);
    shop.plate(STEEL, [-0.6, 0.6], &[[15.0, -0.8], [15.6, -5.0], [20.4, -5.0], [20.0, -0.8]]);
    shop.plate(EDGE, [-0.4, 0.4], &[[11.6, -6.4], [15.0, -8.6], [19.4, -9.0], [23.4, -7.6], [26.0, -4.6], [18.0, -3.6]]);
    shop.aimed([0.0; 3], [1.0, 0.0, 0.0], |shop| {
        shop.turned(BRASS, [0.0; 2], 12, &[[1.4, -1.2], [2.6, -0.4], [3.0, 0.8]]);
        shop.turned(BRASS, [0.0; 2], 12, &[[3.0, 7.0], [2.8, 8.2], [1.6, 9.0]]);
        shop.turned(STEEL, [0.0; 2], 8, &[[1.5, 8.6], [1.4, 21.0]]);
        for z in [11.5, 15.0] {
            shop.turned(BRASS, [0.3, 0.0], 10, &[[2.2, z], [2.2, z + 1.0]]);
        }
        shop.turned(BRASS, [0.0; 2], 12, &[[1.7, 20.0], [1.7, 22.6], [2.2, 25.0], [3.0, 26.4], [2.4, 26.4], [1.0, 23.0]]);
        shop.follow(DRUM);
        shop.turned(CHARGE, [0.0; 2], 8, &[[2.1, 0.8], [2.1, 7.0]]);
        shop.around(CHAMBERS, |shop, _| shop.turned(STEEL, [2.1, 0.0], 6, &[[0.75, 0.8], [0.75, 7.0]]));
    });
}

#[rustfmt::skip]
fn hand(shop: &mut Workshop) {
    shop.ball(GLOVE, 8, [-5.4, -1.0, -5.2], [3.4, 2.4, 3.6]);
    shop.tube(GLOVE, 6, &[[-6.0, 0.6, -4.0, 1.6], [-3.4, 2.0, -2.8, 1.15], [-0.8, 2.2, -2.8, 0.95], [0.2, 2.0, -3.0, 0.4]]);
    for (x, z) in [(-0.6, -3.8), (-2.2, -5.8), (-2.8, -7.6)] {
        shop.tube(GLOVE, 6, &[[x - 3.0, -2.0, z, 1.1], [x, -1.6, z, 1.0], [x + 0.6, 0.6, z, 0.95], [x - 1.0, 2.0, z, 0.7]]);
    }
    shop.tube(GLOVE, 8, &[[-6.5, -1.0, -5.4, 2.2], [-11.0, -2.0, -7.0, 2.9]]);
    shop.tube(Stuff::Dyed([226, 112, 48]), 8, &[[-10.0, -1.8, -6.6, 3.2], [-25.0, -7.0, -15.0, 4.4]]);
}
