//! What is written over the picture, beside the status bar: messages, and the ends of levels.

use game::snapshot::{Anchor, Art, HudPiece, QuakeHud};
use glam::ivec2;

use super::{Client, Interlude, Visit};
use crate::console::Console;
use crate::protocol::Stat;

const NOTICE_SECONDS: f64 = 3.0;
const NOTICE_LINES: usize = 4;
/// Letters of a finale in a second.
const TYPING_RATE: f64 = 8.0;

/// Pieces in the making, all with one anchor.
pub(super) struct Layout<'a> {
    pub pieces: &'a mut Vec<HudPiece>,
    pub anchor: Anchor,
}

impl Layout<'_> {
    pub fn put(&mut self, x: i32, y: i32, art: Art) {
        self.pieces.push(HudPiece { anchor: self.anchor, place: ivec2(x, y), art });
    }

    pub fn picture(&mut self, x: i32, y: i32, name: impl Into<String>) {
        self.put(x, y, Art::Picture(name.into()));
    }

    pub fn text(&mut self, x: i32, y: i32, text: impl Into<Vec<u8>>) {
        self.put(x, y, Art::Text(text.into()));
    }

    /// In the large figures, of which `set` is `num` or the red `anum`. It ends at `right`.
    pub fn figures(&mut self, right: i32, y: i32, set: &str, text: &str) {
        let mut x = right;
        for figure in text.chars().rev() {
            let (name, width) = match figure {
                ':' => ("num_colon".to_owned(), 16),
                '/' => ("num_slash".to_owned(), 16),
                '-' => (format!("{set}_minus"), 24),
                digit => (format!("{set}_{digit}"), 24),
            };
            x -= width;
            self.picture(x, y, name);
        }
    }
}

impl Client {
    pub(super) fn screen(&self, time: f64, console: &Console) -> QuakeHud {
        let mut pieces = Vec::new();
        let Some(visit) = &self.visit else { return QuakeHud { pieces } };
        let middle = &mut Layout { pieces: &mut pieces, anchor: Anchor::Middle };
        let (words, since) = &visit.center_print;
        match visit.interlude {
            Some((Interlude::Scores, began)) => visit.scores(middle, began),
            Some((kind, _)) => {
                if kind == Interlude::Finale {
                    middle.put(160, 16, Art::CenteredPicture("gfx/finale.lmp".into()));
                }
                center_print(middle, words, ((time - since) * TYPING_RATE) as usize);
            }
            None => {
                if time - since < console.number("scr_centertime").into() {
                    center_print(middle, words, usize::MAX);
                }
                if visit.is_paused {
                    middle.put(160, 84, Art::CenteredPicture("gfx/pause.lmp".into()));
                }
                if console.number("crosshair") != 0.0 {
                    middle.text(156, 96, "+");
                }
                if console.number("viewsize") < 120.0 {
                    let bar = &mut Layout { pieces: &mut pieces, anchor: Anchor::Bottom };
                    visit.status_bar(bar, self.pack, self.shows_scores, time);
                }
                let top = &mut Layout { pieces: &mut pieces, anchor: Anchor::TopLeft };
                let latest = self.lines.range(self.lines.len().saturating_sub(NOTICE_LINES)..);
                for (row, (line, _)) in
                    (0..).zip(latest.filter(|line| time - line.1 < NOTICE_SECONDS))
                {
                    top.text(8, 2 + 8 * row, line.trim_ascii_end());
                }
            }
        }
        QuakeHud { pieces }
    }
}

impl Visit {
    pub(super) fn tally(&self, found: Stat, total: Stat) -> String {
        format!("{}/{}", self.stats[found as usize], self.stats[total as usize])
    }

    fn scores(&self, layout: &mut Layout, finished_at: f64) {
        layout.put(160, 24, Art::CenteredPicture("gfx/complete.lmp".into()));
        layout.picture(0, 56, "gfx/inter.lmp");
        layout.figures(312, 64, "num", &clock(finished_at));
        layout.figures(312, 104, "num", &self.tally(Stat::FoundSecrets, Stat::TotalSecrets));
        layout.figures(312, 144, "num", &self.tally(Stat::KilledMonsters, Stat::TotalMonsters));
    }
}

pub(super) fn clock(seconds: f64) -> String {
    format!("{}:{:02}", seconds as u32 / 60, seconds as u32 % 60)
}

/// Only the first `letters` of it, each where it will be once all are there.
fn center_print(layout: &mut Layout, words: &[u8], mut letters: usize) {
    let lines = words.split(|&letter| letter == b'\n').take(64);
    let top = if lines.clone().count() <= 4 { 62 } else { 48 };
    for (row, line) in (0..).zip(lines) {
        let line = &line[..line.len().min(80)];
        layout.text(160 - 4 * line.len() as i32, top + 8 * row, &line[..line.len().min(letters)]);
        letters = letters.saturating_sub(line.len());
    }
}
