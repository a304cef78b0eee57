//! Reading an entity's keys as the game means them.

use glam::Vec3;
use world::{Entity, Placement};

use crate::ticks;

/// No key needs a larger number, and sums of numbers this size stay finite.
const LARGEST: f64 = 1e6;

pub trait Keys {
    /// The value of `key`, unless it is blank.
    fn text(&self, key: &str) -> Option<&str>;
    fn float(&self, key: &str) -> Option<f32>;
    fn triple(&self, key: &str) -> Option<Vec3>;

    /// A value that is meant for the player to read.
    fn words(&self, key: &str) -> Option<String> {
        Some(formats::text::readable(self.text(key)?).replace("\\n", "\n"))
    }

    /// Quake cannot tell 0 from a key that is left out, and maps count on that.
    fn nonzero(&self, key: &str) -> Option<f32> {
        self.float(key).filter(|&value| value != 0.0)
    }

    fn positive(&self, key: &str) -> Option<f32> {
        self.float(key).filter(|&value| value > 0.0)
    }

    fn flag(&self, flag: u32) -> bool {
        self.float("spawnflags").is_some_and(|flags| flags as u32 & flag != 0)
    }

    fn place(&self) -> Vec3 {
        self.triple("origin").unwrap_or_default()
    }

    fn yaw(&self) -> f32 {
        self.float("angle").or(self.triple("angles").map(|angles| angles.y)).unwrap_or(0.0)
    }

    /// The way that it moves or pushes: an `angle` of -1 is up, and -2 is down.
    fn direction(&self) -> Vec3 {
        let pitch = self.triple("angles").map_or(0.0, |angles| angles.x);
        match self.yaw() {
            -1.0 => Vec3::Z,
            -2.0 => Vec3::NEG_Z,
            yaw => {
                let way = Placement::new(Vec3::ZERO, Vec3::new(pitch, yaw, 0.0)).rotation * Vec3::X;
                // So that a door at 90° stays exactly in its plane.
                (way * 1e5).round() / 1e5
            }
        }
    }

    /// The `wait` key in ticks, or `None` for ever.
    fn wait(&self, usual: f32) -> Option<u32> {
        let seconds = self.nonzero("wait").unwrap_or(usual);
        (seconds >= 0.0).then(|| ticks(seconds))
    }

    /// Red, green and blue from 0 to 1, whether they were written so or up to 255.
    fn color(&self) -> Option<Vec3> {
        let color = self.triple("_color").or(self.triple("color"))?.max(Vec3::ZERO);
        Some(if color.max_element() > 1.0 { color / 255.0 } else { color })
    }
}

impl Keys for Entity {
    fn text(&self, key: &str) -> Option<&str> {
        self.get(key).filter(|value| !value.trim().is_empty())
    }

    fn float(&self, key: &str) -> Option<f32> {
        Some(self.number(key)?.clamp(-LARGEST, LARGEST) as f32)
    }

    fn triple(&self, key: &str) -> Option<Vec3> {
        Some(self.vector(key)?.map(|value| value.clamp(-LARGEST, LARGEST)).as_vec3())
    }
}
