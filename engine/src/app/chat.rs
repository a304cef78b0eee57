//! The others in a shared level, as the player meets them: chat, and who is there.

use std::collections::VecDeque;

use glam::IVec2;
use ui::{AMBER, GREY, Input, Key, Painter, WHITE};

const MAX_HISTORY: usize = 500;
/// The most that can be typed. At four bytes each, these fit in a line of the protocol.
const MAX_TYPED_CHARS: usize = 250;

/// How many lines show in play and for how long, and how many while typing.
const RECENT_LINES: usize = 6;
const RECENT_SECONDS: f32 = 12.0;
const OPEN_LINES: usize = 12;

struct Line {
    text: String,
    is_notice: bool,
    age: f32,
}

#[derive(Default)]
pub struct Chat {
    /// Where the game is, in a few words; `None` if it is not shared.
    pub status: Option<String>,
    pub names: Vec<String>,
    /// Lines that have been typed, for the server.
    pub outbox: Vec<String>,
    /// The host shows the lines and the names, with the system's own text.
    pub is_shown_by_host: bool,
    history: VecDeque<Line>,
    /// Who came or went last. It has a line of its own, so that a crowd pushes no chat away.
    passing: Option<Line>,
    /// How many names are scrolled out of the top of their list.
    first_name: usize,
    typed: Option<String>,
    /// The letter of the key that opened the line has yet to come, and is no part of it.
    skips_letter: bool,
    last_typed: String,
    /// How many of the latest lines are scrolled out of sight.
    scroll: usize,
}

impl Chat {
    pub fn add_line(&mut self, text: String, is_notice: bool) {
        if self.history.len() == MAX_HISTORY {
            self.history.pop_front();
        }
        self.history.push_back(Line { text, is_notice, age: 0.0 });
    }

    pub fn note_passing(&mut self, text: String) {
        self.passing = Some(Line { text, is_notice: true, age: 0.0 });
    }

    pub(super) fn advance(&mut self, seconds: f32) {
        self.history.iter_mut().chain(&mut self.passing).for_each(|line| line.age += seconds);
        self.passing.take_if(|line| line.age > RECENT_SECONDS / 3.0);
    }

    pub(super) fn scroll_names(&mut self, notches: f32) {
        self.first_name = self.first_name.saturating_add_signed(-3 * notches.signum() as isize);
    }

    pub(super) fn is_typing(&self) -> bool {
        self.typed.is_some()
    }

    pub(super) fn start_typing(&mut self, opener: Key) {
        (self.typed, self.skips_letter) = (Some(String::new()), opener != Key::Enter);
    }

    pub(super) fn handle(&mut self, input: Input) {
        let Some(typed) = &mut self.typed else { return };
        let skips_letter = std::mem::take(&mut self.skips_letter);
        let most = self.history.len().saturating_sub(OPEN_LINES);
        match input {
            Input::Text(c)
                if !skips_letter && !c.is_control() && typed.chars().count() < MAX_TYPED_CHARS =>
            {
                typed.push(c)
            }
            Input::Press(Key::Backspace) => _ = typed.pop(),
            Input::Press(Key::Up) => typed.clone_from(&self.last_typed),
            Input::Press(Key::PageUp) => self.scroll = (self.scroll + OPEN_LINES / 2).min(most),
            Input::Press(Key::PageDown) => self.scroll = self.scroll.saturating_sub(OPEN_LINES / 2),
            Input::Press(key @ (Key::Enter | Key::Escape)) => {
                if key == Key::Enter && !typed.trim().is_empty() {
                    self.last_typed = typed.trim().to_owned();
                    self.outbox.push(self.last_typed.clone());
                }
                (self.typed, self.scroll) = (None, 0);
            }
            // A window may report the key's release, or the mouse, before the letter.
            Input::Release(_) | Input::Look(_) | Input::Point(_) => {
                self.skips_letter = skips_letter
            }
            _ => {}
        }
    }

    pub(super) fn draw(&mut self, painter: &mut Painter, shows_names: bool) {
        let (frame, pen) = (painter.size(), painter.pen().scaled(0.9));
        let (em, width) = (pen.size, frame.x * 3 / 5);
        let mut bottom = frame.y - em * 3;
        let mut stack = |painter: &mut Painter, color: u32, text: &str| {
            bottom -=
                painter.font.fold(text, em, width - em / 2 * 2).len() as i32 * em + em / 4 * 2;
            painter.note(IVec2::new(em / 2, bottom), width, pen.colored(color), text);
        };
        self.typed.iter().for_each(|typed| stack(painter, AMBER, &format!("Say: {typed}_")));
        let shown = self.history.iter().rev().skip(self.scroll).take(if self.is_typing() {
            OPEN_LINES
        } else {
            RECENT_LINES
        });
        let shown = shown.filter(|line| self.is_typing() || line.age < RECENT_SECONDS);
        for line in shown.chain(&self.passing) {
            stack(painter, if line.is_notice { GREY } else { WHITE }, &line.text);
        }
        if (shows_names || self.is_typing())
            && let Some(status) = &self.status
        {
            let room = (frame.y / em - 6).max(1) as usize;
            let mut list = format!("{status}\n{} here:", self.names.len());
            self.first_name = self.first_name.min(self.names.len().saturating_sub(room));
            self.names[self.first_name..].iter().take(room).for_each(|it| list.extend(["\n", it]));
            if self.names.len() > room {
                list +=
                    &format!("\n{} to {}  ↕ wheel", self.first_name + 1, self.first_name + room);
            }
            painter.note(IVec2::new(frame.x - em / 2, em / 2), frame.x / 3, pen.right(), &list);
        }
    }
}
