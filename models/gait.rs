//! How the avatar moves. Each clip is a function from its phase to the angles of the joints.

use std::f32::consts::{PI, TAU};

use glam::{EulerRot, Quat};
use world::mesh::{Clip, JointPose, Skeleton};

use super::avatar::{ARM, CHEST, FOOT, FOREARM, HEAD, HIPS, RIGHT, SHIN, THIGH};

const FRAMES: usize = 24;

/// Degrees that one side is bent, each the way that it naturally goes.
struct Limbs {
    hip: f32,
    knee: f32,
    shoulder: f32,
    elbow: f32,
    /// The arm, away from the body.
    spread: f32,
}

struct Posture {
    /// Units that the hips are raised.
    lift: f32,
    lean: f32,
    twist: f32,
    glance: f32,
    /// Left, then right.
    sides: [Limbs; 2],
}

/// Adds `idle`, `walk`, `run` and `jump` to a skeleton at rest. A walk or a run is two steps.
pub(super) fn add_clips(skeleton: &mut Skeleton) -> Vec<Clip> {
    let rest = skeleton.frames.clone();
    let mut clip = |name: &str, seconds: f32, posture: fn(f32) -> Posture| {
        let first = skeleton.frames.len() / rest.len();
        for frame in 0..FRAMES {
            skeleton.frames.extend(posture(frame as f32 / FRAMES as f32 * TAU).poses(&rest));
        }
        Clip {
            name: name.into(),
            frames: first..first + FRAMES,
            rate: FRAMES as f32 / seconds,
            seconds,
        }
    };
    vec![
        clip("idle", 4.0, idle),
        clip("walk", 1.0, walk),
        clip("run", 0.6, run),
        clip("jump", 0.7, jump),
    ]
}

fn idle(phase: f32) -> Posture {
    let breath = (2.0 * phase).sin();
    let side = |hip| Limbs {
        hip,
        knee: 5.0,
        shoulder: -2.0,
        elbow: 14.0 + 2.0 * breath,
        spread: 4.0 + breath,
    };
    let (lean, glance) = (1.2 * breath, 14.0 * phase.sin().powi(3));
    Posture { lift: -0.1, lean, twist: 2.0 * phase.sin(), glance, sides: [side(6.0), side(-1.0)] }
}

fn walk(phase: f32) -> Posture {
    let side = |phase: f32| Limbs {
        hip: 7.0 + 25.0 * phase.sin(),
        knee: 7.0 + 50.0 * (phase + 0.5).cos().max(0.0).powi(2),
        shoulder: -22.0 * phase.sin(),
        elbow: 22.0 - 12.0 * phase.sin(),
        spread: 5.0,
    };
    let (lift, twist) = (0.8 * (2.0 * phase).cos() - 0.9, 7.0 * phase.sin());
    Posture { lift, lean: 3.0, twist, glance: 0.0, sides: [side(phase), side(phase + PI)] }
}

fn run(phase: f32) -> Posture {
    let side = |phase: f32| Limbs {
        hip: 16.0 + 44.0 * phase.sin(),
        knee: 20.0 + 88.0 * (0.5 + 0.5 * (phase + 0.45).cos()).powi(2),
        shoulder: -8.0 - 44.0 * phase.sin(),
        elbow: 82.0 - 16.0 * phase.sin(),
        spread: 9.0,
    };
    let (lift, twist) = (-0.3 - 1.1 * (2.0 * phase).cos(), 12.0 * phase.sin());
    Posture { lift, lean: 13.0, twist, glance: 0.0, sides: [side(phase), side(phase + PI)] }
}

/// The legs tuck up at the top, and reach for the ground after.
fn jump(phase: f32) -> Posture {
    let tuck = 0.35 + 0.65 * (phase / 2.0).sin();
    let side = |hip: f32, knee: f32, shoulder: f32| Limbs {
        hip: hip * tuck,
        knee: knee * tuck,
        shoulder: shoulder * tuck,
        elbow: 55.0,
        spread: 12.0 + 4.0 * phase,
    };
    let sides = [side(66.0, 92.0, -40.0), side(-8.0, 70.0, 55.0)];
    Posture { lift: 0.0, lean: 9.0 * tuck, twist: 8.0 * tuck, glance: 0.0, sides }
}

impl Posture {
    fn poses(&self, rest: &[JointPose]) -> Vec<JointPose> {
        let mut poses = rest.to_vec();
        // Positive pitch tips the top of a joint forward, and so swings what hangs from it back.
        let mut turn = |joint: u16, yaw: f32, pitch: f32, roll: f32| {
            let [yaw, pitch, roll] = [yaw, pitch, roll].map(f32::to_radians);
            poses[usize::from(joint)].rotation = Quat::from_euler(EulerRot::ZYX, yaw, pitch, roll);
        };
        turn(HIPS, -self.twist / 2.0, 0.0, 0.0);
        turn(CHEST, self.twist * 1.5, self.lean, 0.0);
        turn(HEAD, self.glance - self.twist, -self.lean * 0.7, 0.0);
        for (limbs, (side, outwards)) in self.sides.iter().zip([(0, 1.0), (RIGHT, -1.0)]) {
            turn(THIGH + side, 0.0, -limbs.hip, 0.0);
            turn(SHIN + side, 0.0, limbs.knee, 0.0);
            turn(FOOT + side, 0.0, (limbs.hip - limbs.knee).clamp(-14.0, 8.0), 0.0);
            turn(ARM + side, 0.0, -limbs.shoulder, limbs.spread * outwards);
            turn(FOREARM + side, 0.0, -limbs.elbow, 0.0);
        }
        poses[usize::from(HIPS)].translation.z += self.lift;
        poses
    }
}
