//! How a figure stands and gets about. Each is a function from a phase, 0 to 2π, to a posture. A
//! walk or a run is two steps.

use std::f32::consts::PI;

use super::rig::{Limbs, Posture};

pub(super) fn idle(phase: f32) -> Posture {
    let breath = (2.0 * phase).sin();
    let side = |hip| Limbs {
        hip,
        knee: 5.0,
        shoulder: -2.0,
        elbow: 14.0 + 2.0 * breath,
        spread: 4.0 + breath,
        ..Limbs::default()
    };
    let (lean, glance) = (1.2 * breath, 14.0 * phase.sin().powi(3));
    Posture {
        lift: -0.1,
        lean,
        twist: 2.0 * phase.sin(),
        glance,
        sides: [side(6.0), side(-1.0)],
        ..Posture::default()
    }
}

pub(super) fn walk(phase: f32) -> Posture {
    let side = |phase: f32| Limbs {
        hip: 7.0 + 25.0 * phase.sin(),
        knee: 7.0 + 50.0 * (phase + 0.5).cos().max(0.0).powi(2),
        shoulder: -22.0 * phase.sin(),
        elbow: 22.0 - 12.0 * phase.sin(),
        spread: 5.0,
        ..Limbs::default()
    };
    let (lift, twist) = (0.8 * (2.0 * phase).cos() - 0.9, 7.0 * phase.sin());
    Posture { lift, lean: 3.0, twist, sides: [side(phase), side(phase + PI)], ..Posture::default() }
}

pub(super) fn run(phase: f32) -> Posture {
    let side = |phase: f32| Limbs {
        hip: 16.0 + 44.0 * phase.sin(),
        knee: 20.0 + 88.0 * (0.5 + 0.5 * (phase + 0.45).cos()).powi(2),
        shoulder: -8.0 - 44.0 * phase.sin(),
        elbow: 82.0 - 16.0 * phase.sin(),
        spread: 9.0,
        ..Limbs::default()
    };
    let (lift, twist) = (-0.3 - 1.1 * (2.0 * phase).cos(), 12.0 * phase.sin());
    Posture {
        lift,
        lean: 13.0,
        twist,
        sides: [side(phase), side(phase + PI)],
        ..Posture::default()
    }
}

/// The legs tuck up at the top, and reach for the ground after.
pub(super) fn jump(phase: f32) -> Posture {
    let tuck = 0.35 + 0.65 * (phase / 2.0).sin();
    let side = |hip: f32, knee: f32, shoulder: f32| Limbs {
        hip: hip * tuck,
        knee: knee * tuck,
        shoulder: shoulder * tuck,
        elbow: 55.0,
        spread: 12.0 + 4.0 * phase,
        ..Limbs::default()
    };
    let sides = [side(66.0, 92.0, -40.0), side(-8.0, 70.0, 55.0)];
    Posture { lean: 9.0 * tuck, twist: 8.0 * tuck, sides, ..Posture::default() }
}
