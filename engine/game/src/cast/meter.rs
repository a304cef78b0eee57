//! What a level asks of the deterioration meter.

use world::{Entity, Level};

use super::{Action, Keys, takes_part};
use crate::TICK;

pub(super) const START_OFF: u32 = 1;

/// The keys of a level's `info_meter`. Amounts are parts of the whole meter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeterRules {
    /// In a second.
    pub rise: f32,
    /// For each point of damage.
    pub harm: f32,
    /// How many times as high the player jumps at the top.
    pub jump: f32,
    /// The seconds of focus in a full breath.
    pub focus: f32,
    /// Where it starts, and where a checkpoint puts it.
    pub start: f32,
}

impl MeterRules {
    pub fn of(level: &Level) -> Option<Self> {
        let is_meter = |entity: &&Entity| entity.classname() == "info_meter" && takes_part(entity);
        let entity = level.entities.iter().find(is_meter)?;
        Some(Self {
            rise: match entity.float("time").unwrap_or(120.0) {
                seconds if seconds > 0.0 => 1.0 / seconds.max(TICK),
                _ => 0.0,
            },
            harm: entity.float("harm").unwrap_or(0.3).max(0.0) / 100.0,
            jump: entity.positive("jump").unwrap_or(3.0).min(50.0),
            focus: entity.float("focus").unwrap_or(4.0).max(0.0),
            start: entity.float("start").unwrap_or(0.0).clamp(0.0, 99.0) / 100.0,
        })
    }
}

/// How a brush model's look depends on the meter. It changes as the meter comes up to `at`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Guise {
    Plain,
    /// Seen only in the shifted world.
    Mirage {
        at: f32,
    },
    /// Seen only in the true world.
    Veiled {
        at: f32,
    },
}

impl Guise {
    pub(super) fn of(entity: &Entity) -> Self {
        let at = entity.positive("at").unwrap_or(30.0) / 100.0;
        match entity.classname() {
            "func_mirage" => Self::Mirage { at },
            "func_veiled" => Self::Veiled { at },
            _ => Self::Plain,
        }
    }

    /// How much of it shows, from 0 to 1, where the meter is felt to be at `level`.
    pub fn opacity(self, level: f32) -> f32 {
        let shifted = |at: f32| (1.0 - (at - level) / at.min(0.1)).clamp(0.0, 1.0);
        match self {
            Self::Plain => 1.0,
            Self::Mirage { at } => shifted(at),
            Self::Veiled { at } => 1.0 - shifted(at),
        }
    }
}

/// What a `trigger_meter` does in each tick, or a `target_meter` at once.
pub(super) fn change(entity: &Entity) -> Action {
    let lasts = entity.classname() == "trigger_meter";
    let by = entity.nonzero("amount").unwrap_or(10.0) / 100.0 * if lasts { TICK } else { 1.0 };
    let limit = entity.float("limit").unwrap_or(if by > 0.0 { 100.0 } else { 0.0 });
    Action::Meter { by, limit: limit.clamp(0.0, 100.0) / 100.0 }
}
