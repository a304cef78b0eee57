//! The console of a Quake game: a line to type in, under what has been said.

use glam::IVec2;
use quake::Session;
use ui::{AMBER, GREY, INK, Input, Key, Painter, Rect, WHITE};

const MAX_TYPED: usize = 250;

#[derive(Default)]
pub(super) struct Console {
    pub is_open: bool,
    typed: String,
    history: Vec<String>,
    /// How far back in the history, and how many of the latest lines are scrolled out of sight.
    recalled: usize,
    scroll: usize,
}

impl Console {
    pub fn handle(&mut self, input: Input, session: &mut Session) {
        match input {
            Input::Text('`' | '~') => {}
            Input::Text(letter) if !letter.is_control() && self.typed.len() < MAX_TYPED => {
                self.typed.push(letter)
            }
            Input::Press(Key::Backspace) => _ = self.typed.pop(),
            Input::Press(Key::Escape) => self.is_open = false,
            Input::Press(Key::PageUp) => self.scroll += 8,
            Input::Press(Key::PageDown) => self.scroll = self.scroll.saturating_sub(8),
            Input::Press(key @ (Key::Up | Key::Down)) => {
                self.recalled = self
                    .recalled
                    .saturating_add_signed(if key == Key::Up { 1 } else { -1 })
                    .min(self.history.len());
                self.typed = self
                    .history
                    .get(self.history.len() - self.recalled)
                    .cloned()
                    .unwrap_or_default();
            }
            Input::Press(Key::Enter) => {
                let line = std::mem::take(&mut self.typed);
                session.print(&format!("]{line}"));
                session.command(&line);
                self.history.push(line);
                (self.recalled, self.scroll) = (0, 0);
            }
            _ => {}
        }
    }

    pub fn draw(&self, painter: &mut Painter, session: &Session) {
        let (frame, pen) = (painter.size(), painter.pen().scaled(0.8));
        let (em, height) = (pen.size, frame.y / 2);
        painter.canvas.fill(Rect::new(IVec2::ZERO, frame.with_y(height)), INK, 230);
        painter.canvas.fill(Rect::new(IVec2::Y * height, frame.with_y(2)), AMBER, 255);
        let row = |number: i32| IVec2::new(em / 2, height - em * 3 / 2 - number * em);
        painter.text(row(0), pen.colored(AMBER), &format!("]{}_", self.typed));
        painter.text(
            row(0).with_x(frame.x - em / 2),
            pen.right().colored(GREY),
            "`help` lists the commands",
        );
        for (number, line) in (1..height / em).zip(session.console_lines().rev().skip(self.scroll))
        {
            painter.text(row(number), pen.colored(WHITE), &line);
        }
    }
}
