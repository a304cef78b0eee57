//! Times the stages of a compile, and shows how far it is: by a bar on a terminal, or else in lines.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bspc::{Observer, Stage};
use indicatif::{ProgressBar, ProgressStyle};

/// How often a long stage adds a line to a log.
const LINE_INTERVAL: Duration = Duration::from_secs(2);
const BAR_INTERVAL: Duration = Duration::from_millis(50);
/// Most stages cannot tell how far they are, and a bar that stays at 0% looks stuck.
const UNMEASURED: &str = "{elapsed:>4} {msg:8} {spinner}";
const MEASURED: &str = "{elapsed:>4} {msg:8} {bar:40} {percent:>3}%";

pub struct Progress {
    display: Display,
    clock: Mutex<Clock>,
}

enum Display {
    Nothing,
    Lines,
    Bar(ProgressBar),
}

struct Clock {
    /// The time of each step so far, in the order in which they first came.
    totals: Vec<(&'static str, Duration)>,
    current: Option<(usize, Instant)>,
    last_shown: Instant,
}

impl Clock {
    fn stop(&mut self) {
        if let Some((step, start)) = self.current.take() {
            self.totals[step].1 += start.elapsed();
        }
    }
}

impl Progress {
    pub fn new(quiet: bool) -> Self {
        let dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        let display = match io::stderr().is_terminal() && !dumb {
            _ if quiet => Display::Nothing,
            false => Display::Lines,
            true => {
                let bar = ProgressBar::new(100).with_style(style(UNMEASURED));
                bar.enable_steady_tick(2 * BAR_INTERVAL);
                Display::Bar(bar)
            }
        };
        let clock = Clock { totals: Vec::new(), current: None, last_shown: Instant::now() };
        Self { display, clock: Mutex::new(clock) }
    }

    fn clock(&self) -> MutexGuard<'_, Clock> {
        self.clock.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts a step, which ends the one before.
    pub fn step(&self, name: &'static str) {
        let mut clock = self.clock();
        clock.stop();
        let known = clock.totals.iter().position(|(known, _)| *known == name);
        clock.current = Some((known.unwrap_or(clock.totals.len()), Instant::now()));
        clock.last_shown = Instant::now();
        if known.is_none() {
            clock.totals.push((name, Duration::ZERO));
        }
        match &self.display {
            Display::Lines if known.is_none() => line(&format!("{name}...")),
            Display::Bar(bar) => {
                bar.set_style(style(UNMEASURED));
                bar.set_message(name);
            }
            _ => {}
        }
    }

    /// Takes the bar away, and gives the time of each step.
    pub fn finish(self) -> Vec<(&'static str, Duration)> {
        if let Display::Bar(bar) = &self.display {
            bar.finish_and_clear();
        }
        let mut clock = self.clock();
        clock.stop();
        std::mem::take(&mut clock.totals)
    }
}

impl Observer for Progress {
    fn stage(&self, stage: Stage) {
        self.step(stage.name());
    }

    fn progress(&self, done: usize, total: usize) {
        // No worker waits to tell of its progress.
        let Ok(mut clock) = self.clock.try_lock() else { return };
        let Some((step, _)) = clock.current else { return };
        let (percent, waited) = (100 * done / total.max(1), clock.last_shown.elapsed());
        match &self.display {
            Display::Lines if waited > LINE_INTERVAL => {
                line(&format!("{}... {percent}%", clock.totals[step].0));
            }
            Display::Bar(bar) if waited > BAR_INTERVAL => {
                bar.set_position(percent as u64);
                bar.set_style(style(MEASURED));
            }
            _ => return,
        }
        clock.last_shown = Instant::now();
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
}

fn line(text: &str) {
    _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}
