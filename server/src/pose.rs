//! Where a player is and what they are doing, and its 17 bytes on the wire.

use glam::Vec3;

/// A player as others see them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub origin: Vec3,
    pub velocity: Vec3,
    /// Degrees.
    pub pitch: f32,
    pub yaw: f32,
    /// The relay passes this on, and does not know what it means.
    pub animation: u8,
}

/// A pose and its time, quantised. Any bytes are a finite pose, so a relay need check nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Packed(pub [u8; Packed::LEN]);

/// 24 bits of eighths reach a million units, as far as a level does.
const STEPS_PER_UNIT: f32 = 8.0;
const FARTHEST: f32 = (1 << 23) as f32 - 1.0;
/// Speeds go by their square root, so that slow ones are the most exact. The top is about 4,000.
const SPEED_STEPS: f32 = 2.0;
const STEPS_PER_DEGREE: f32 = 256.0 / 360.0;

impl Packed {
    pub const LEN: usize = 17;

    /// `stamp` is the sender's clock, in milliseconds. `None` if any number is not finite.
    pub fn new(pose: &Pose, stamp: u16) -> Option<Self> {
        if !(pose.origin.is_finite()
            && pose.velocity.is_finite()
            && (pose.pitch + pose.yaw).is_finite())
        {
            return None;
        }
        let mut bytes = [0; Self::LEN];
        bytes[..2].copy_from_slice(&stamp.to_le_bytes());
        for axis in 0..3 {
            let steps =
                (pose.origin[axis] * STEPS_PER_UNIT).round().clamp(-FARTHEST, FARTHEST) as i32;
            bytes[2 + 3 * axis..][..3].copy_from_slice(&steps.to_le_bytes()[..3]);
            let speed = pose.velocity[axis];
            bytes[11 + axis] =
                (speed.abs().sqrt() * SPEED_STEPS).round().copysign(speed) as i8 as u8;
        }
        let angle =
            |degrees: f32| (degrees.rem_euclid(360.0) * STEPS_PER_DEGREE).round() as u32 as u8;
        bytes[14..].copy_from_slice(&[angle(pose.pitch), angle(pose.yaw), pose.animation]);
        Some(Self(bytes))
    }

    pub fn stamp(&self) -> u16 {
        u16::from_le_bytes([self.0[0], self.0[1]])
    }

    pub fn pose(&self) -> Pose {
        let bytes = &self.0;
        let place = |at: usize| {
            (i32::from_le_bytes([0, bytes[at], bytes[at + 1], bytes[at + 2]]) >> 8) as f32
        };
        let root = Vec3::from([11, 12, 13].map(|at| f32::from(bytes[at] as i8))) / SPEED_STEPS;
        Pose {
            origin: Vec3::from([2, 5, 8].map(place)) / STEPS_PER_UNIT,
            velocity: root * root.abs(),
            pitch: f32::from(bytes[14] as i8) / STEPS_PER_DEGREE,
            yaw: f32::from(bytes[15]) / STEPS_PER_DEGREE,
            animation: bytes[16],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pose_survives_within_its_steps() {
        let (origin, velocity) = (Vec3::new(-70000.3, 12.06, 0.0), Vec3::new(320.0, -15.0, 0.0));
        let packed =
            Packed::new(&Pose { origin, velocity, pitch: -45.0, yaw: -90.0, animation: 2 }, 513)
                .unwrap();
        let back = packed.pose();
        assert!(back.origin.abs_diff_eq(origin, 0.07) && back.velocity.abs_diff_eq(velocity, 9.0));
        assert_eq!((back.pitch, back.yaw, back.animation, packed.stamp()), (-45.0, 270.0, 2, 513));
    }

    #[test]
    fn a_pose_that_is_not_finite_is_dropped() {
        assert_eq!(Packed::new(&Pose { origin: Vec3::NAN, ..Pose::default() }, 0), None);
        assert_eq!(Packed::new(&Pose { yaw: f32::INFINITY, ..Pose::default() }, 0), None);
    }
}
