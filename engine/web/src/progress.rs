//! One bar for the whole of a compile.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use bspc::{Observer, Stage};

use crate::{News, Page};

/// The page hears of no smaller step than this.
const STEP: f32 = 0.01;

pub struct Progress<'a> {
    page: &'a dyn Page,
    level: &'a str,
    /// The stage, and how much of the bar has been told of.
    now: Mutex<(Stage, f32)>,
}

/// The part of the bar that a stage fills, as it is on a usual map.
fn share(stage: Stage) -> Range<f32> {
    match stage {
        Stage::Brushes => 0.1..0.2,
        Stage::Vis => 0.45..0.7,
        Stage::Light => 0.7..0.98,
        Stage::Hulls => 0.35..0.45,
        _ => 0.2..0.35,
    }
}

impl<'a> Progress<'a> {
    pub fn new(page: &'a dyn Page, level: &'a str) -> Self {
        Self { page, level, now: Mutex::new((Stage::Brushes, 0.0)) }
    }

    fn report(&self, begun: Option<Stage>, part: f32) {
        let (stage, told) = &mut *self.now.lock().unwrap_or_else(PoisonError::into_inner);
        *stage = begun.unwrap_or(*stage);
        let Range { start, end } = share(*stage);
        let done = (start + (end - start) * part).max(*told);
        if begun.is_some() || done >= *told + STEP {
            *told = done;
            let doing = format!("Compiling {}: {}", self.level, stage.name());
            self.page.tell(&News::Progress { doing, done });
        }
    }
}

impl Observer for Progress<'_> {
    fn stage(&self, stage: Stage) {
        self.report(Some(stage), 0.0);
    }

    fn progress(&self, done: usize, total: usize) {
        self.report(None, done as f32 / total.max(1) as f32);
    }
}
