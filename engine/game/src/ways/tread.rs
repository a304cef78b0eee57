//! How an enemy walks. The survey tries each way with the very steps that will later take it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use world::{Contents, Level, Sweep, Trace};

use crate::slide::{FLOOR_NORMAL, STEP_HEIGHT};

/// It hops down this far, and keeps away from any deeper drop.
const DROP: f32 = 36.0;
/// The length of a step that is only being thought about. No gap so short can be fallen into.
const STRIDE: f32 = 16.0;
/// A way along a wall is none if less than this part of each step brings the end nearer.
const LEAST_PROGRESS: f32 = 0.3;

/// The move of an enemy's box, which is that of a player.
pub fn sweep(start: Vec3, end: Vec3) -> Sweep {
    Sweep { mask: Contents::BLOCKS_PLAYER | Contents::MONSTER_CLIP, ..Sweep::player(start, end) }
}

/// Whether one who stands at `origin` has their feet in something that burns.
pub fn burns(level: &Level, origin: Vec3) -> bool {
    level.contents_at(origin - Vec3::Z * 23.0).intersects(Contents::LAVA | Contents::SLIME)
}

/// A level, and what stops a move in it.
pub struct Terrain<'a, T> {
    pub level: &'a Level,
    pub trace: T,
}

impl<T: Fn(&Sweep) -> Trace> Terrain<'_, T> {
    /// Where a step ends: along a wall, up a stair or down one. `None` over a drop or in lava.
    pub fn tread(&self, from: Vec3, by: Vec2) -> Option<Vec3> {
        let (mut end, bumped) = self.glide(from, by);
        if bumped {
            let raised = self.go(from, Vec3::Z * STEP_HEIGHT).end;
            let over = self.glide(raised, by).0;
            let is_further = (over - end).xy().dot(by) > 0.01;
            let upper = is_further.then(|| self.floor(over, raised.z - from.z + DROP)).flatten();
            if upper.is_some() {
                return upper;
            }
            end.z = from.z;
        }
        self.floor(end, DROP)
    }

    /// Whether heading straight for `to` gets to within `near` of it.
    pub fn leads(&self, from: Vec3, to: Vec3, near: f32) -> bool {
        let mut here = from;
        loop {
            let (way, left) = (to - here).xy().normalize_and_length();
            if left <= near {
                return (to.z - here.z).abs() <= STEP_HEIGHT + near;
            }
            let stride = left.min(STRIDE);
            match self.tread(here, way * stride) {
                Some(next) if (to - next).xy().length() < left - stride * LEAST_PROGRESS => {
                    here = next;
                }
                _ => return false,
            }
        }
    }

    /// Where a box comes to stand, if there is a safe floor within `reach` below.
    pub fn floor(&self, origin: Vec3, reach: f32) -> Option<Vec3> {
        let down = self.go(origin, Vec3::NEG_Z * reach);
        (down.normal.z >= FLOOR_NORMAL && !burns(self.level, down.end)).then_some(down.end)
    }

    pub fn go(&self, from: Vec3, by: Vec3) -> Trace {
        (self.trace)(&sweep(from, from + by))
    }

    /// A level move that goes on along the first wall that it meets, and whether it met one.
    fn glide(&self, from: Vec3, by: Vec2) -> (Vec3, bool) {
        let first = self.go(from, by.extend(0.0));
        if !first.hit() {
            return (first.end, false);
        }
        let (rest, wall) = (by * (1.0 - first.fraction), first.normal.xy().normalize_or_zero());
        let along = rest - wall * (rest.dot(wall) - Sweep::SKIN);
        (self.go(first.end, along.extend(0.0)).end, true)
    }
}
