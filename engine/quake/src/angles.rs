//! Quake's angles: pitch, yaw and roll in degrees, where positive pitch looks down.

use glam::Vec3;

/// Forward, right and up.
pub(crate) fn axes(angles: Vec3) -> [Vec3; 3] {
    let [(sp, cp), (sy, cy), (sr, cr)] = angles.to_array().map(|degrees| {
        let (sine, cosine) = f64::from(f64::from(degrees).to_radians() as f32).sin_cos();
        (sine as f32, cosine as f32)
    });
    let (forward, level_right, level_up) = (
        Vec3::new(cp * cy, cp * sy, -sp),
        Vec3::new(sy, -cy, 0.0),
        Vec3::new(sp * cy, sp * sy, cp),
    );
    [forward, level_right * cr - level_up * sr, level_up * cr + level_right * sr]
}

/// From 0 to 360, in steps of a 65,536th of a turn.
pub(crate) fn wrapped(degrees: f32) -> f32 {
    (360.0 / 65536.0) * ((f64::from(degrees) * (65536.0 / 360.0)) as i32 & 65535) as f32
}

/// Whole degrees from 0 to 360, as games expect them.
pub(crate) fn whole_degrees(y: f32, x: f32) -> f32 {
    let degrees = f64::from(y).atan2(x.into()).to_degrees().trunc() as f32;
    if degrees < 0.0 { degrees + 360.0 } else { degrees + 0.0 }
}

/// From one set of angles towards another, each the short way round.
pub(crate) fn between(from: Vec3, to: Vec3, part: f32) -> Vec3 {
    from + ((to - from + 180.0).rem_euclid(Vec3::splat(360.0)) - 180.0) * part
}

/// How far one who faces along `angles` leans into a sidestep.
pub(crate) fn lean(angles: Vec3, velocity: Vec3) -> f32 {
    const DEGREES: f32 = 2.0;
    const FULL_AT_SPEED: f32 = 200.0;
    (velocity.dot(axes(angles)[1]) / FULL_AT_SPEED).clamp(-1.0, 1.0) * DEGREES
}
