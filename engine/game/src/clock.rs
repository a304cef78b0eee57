//! Simulation time: how elapsed time becomes ticks.

use std::time::Duration;

pub const TICKS_PER_SECOND: u32 = 60;

/// The length of a tick, in seconds.
pub const TICK: f32 = 1.0 / TICKS_PER_SECOND as f32;

/// The whole number of ticks that is nearest to `seconds`.
pub fn ticks(seconds: f32) -> u32 {
    (seconds * TICKS_PER_SECOND as f32).round() as u32
}

/// Counts in whole numbers, so that the ticks in a second do not depend on how it is cut up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    /// Billionths of a tick, since the last one.
    spare: u64,
}

impl Clock {
    const WHOLE: u128 = 1_000_000_000;

    /// The number of ticks that fall due in `elapsed`.
    pub fn advance(&mut self, elapsed: Duration) -> u32 {
        let total = u128::from(self.spare) + elapsed.as_nanos() * u128::from(TICKS_PER_SECOND);
        self.spare = (total % Self::WHOLE) as u64;
        (total / Self::WHOLE) as u32
    }

    /// How far it is to the next tick, from 0 to 1.
    pub fn blend(&self) -> f32 {
        self.spare as f32 / Self::WHOLE as f32
    }
}
