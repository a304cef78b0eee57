//! The toolbar, the status line, and what the compiler has to say.

use formats::{Diagnostic, Severity, text};
use glam::IVec2;
use ui::words::{capital, counted};
use ui::{AMBER, Button, Flow, GREY, INK, Painter, RED, Rect, WHITE};

use super::{DIM, GROUND, Tab, pen};
use crate::Editor;
use crate::action::Action;
use crate::picture::Shows;
use crate::status::Compile;
use crate::tool::{Dab, Form, Tool};

const GREEN: u32 = 0x7D_D8_7A;
/// A map with no WADs has a warning for each of its textures.
const MAX_MESSAGES: usize = 200;

#[rustfmt::skip]
const TOOLS: &[&[(&str, Tool, &str)]] = &[
    &[
        ("Select", Tool::Select, "Select and move (V)"),
        ("Rotate", Tool::Rotate, "Turn the selection (R)"),
        ("Scale", Tool::Scale, "Stretch the selection (T)"),
        ("Face", Tool::Face, "Select faces, and drag them in or out (F, or hold Shift)"),
    ],
    &[
        ("Box", Tool::Draw(Form::Box), "Draw a box (B, or drag with nothing selected)"),
        ("Wedge", Tool::Draw(Form::Wedge), "Draw a ramp, from its foot to its top (N)"),
        ("Link", Tool::Link, "Make a trigger or a button set something off (L)"),
    ],
    &[
        ("Land", Tool::Draw(Form::Land), "Lay a patch of terrain"),
        ("Raise", Tool::Sculpt(Dab::Raise), "Raise terrain (G)"),
        ("Lower", Tool::Sculpt(Dab::Lower), "Lower terrain (H)"),
        ("Smooth", Tool::Sculpt(Dab::Smooth), "Smooth terrain (J)"),
    ],
];

impl Editor {
    /// Gives its height.
    pub(super) fn draw_toolbar(&mut self, painter: &mut Painter) -> i32 {
        let tool = |(label, tool, hint): &(&str, Tool, &'static str)| {
            Button::new(*label, Action::Use(tool.clone()), hint).on(self.tool == *tool)
        };
        let mut groups: Vec<Vec<_>> =
            TOOLS.iter().map(|it| it.iter().map(tool).collect()).collect();
        let (document, shows) = (&self.document, self.shows);
        let show =
            |label, is_on, shows, hint| Button::new(label, Action::Show(shows), hint).on(is_on);
        let Shows { light, lines, veils } = shows;
        groups.extend([
            vec![
                Button::new("−", Action::GridBy(0.5), "A finer grid (-, or 1 to 9)"),
                Button::new(
                    format!("Grid {}", self.grid),
                    Action::Show(Shows { lines: !lines, ..shows }),
                    "Show the grid and the edges of brushes",
                )
                .on(lines),
                Button::new("+", Action::GridBy(2.0), "A coarser grid (=, or 1 to 9)"),
            ],
            vec![
                show("Lit", light, Shows { light: !light, ..shows }, "Show the compiled light"),
                show(
                    "Triggers",
                    veils,
                    Shows { veils: !veils, ..shows },
                    "Show all that is invisible in play",
                ),
            ],
            vec![
                Button::new("Undo", Action::Undo, "Ctrl+Z").enabled(document.can_undo()),
                Button::new("Redo", Action::Redo, "Ctrl+Shift+Z").enabled(document.can_redo()),
                Button::new("Save", Action::Save, "Write the file (Ctrl+S)"),
                Button::new("▶ Play", Action::Play, "Play from here, and come back (F5)"),
                Button::new("?", Action::Help, "All the keys (F1)"),
            ],
        ]);
        let pen = pen(painter);
        let mut flow = Flow::new(Rect::new(IVec2::ZERO, painter.size()).shrunk(pen.size / 4), pen);
        let placed = flow.groups(painter, pen, groups);
        let bar = Rect::new(IVec2::ZERO, painter.size().with_y(flow.bottom() + pen.size / 4));
        self.panels.buttons.panel(painter, bar, 255);
        for (place, button) in placed {
            self.panels.buttons.button(painter, place, pen, button);
        }
        bar.max.y
    }

    pub(super) fn draw_status(&mut self, painter: &mut Painter, bar: Rect) {
        let pen = pen(painter);
        self.panels.buttons.panel(painter, bar, 255);
        let (color, state) = self.compile_state();
        let mark = if self.document.is_unsaved() { " (not saved)" } else { "" };
        let mut rest = bar;
        let mut from_right = |painter: &mut Painter, color, words: &str| {
            let width = painter.font.width(words, pen.size) + pen.size;
            let [left, place] = rest.cut(0, rest.size().x - width);
            painter.canvas.fill(place.cut(0, 1)[0], GROUND, 255);
            painter.within(place, |painter| {
                painter.label(place, pen.centered().colored(color), words)
            });
            rest = left;
            place
        };
        let place = from_right(painter, color, &state);
        self.panels.buttons.spot(
            place,
            Some(Action::Open(Tab::Messages)),
            "The compiler's messages",
        );
        if let Compile::Busy { part, .. } = self.status.compile {
            let done = place.cut(0, (place.size().x as f32 * part) as i32)[0];
            painter.canvas.fill(done.cut(1, 2)[0], AMBER, 255);
        }
        from_right(painter, WHITE, &format!("{}{mark}", self.status.file));
        let advice = self.tool.advice(self.selection.has_objects());
        let rest = rest.cut(0, pen.size / 2)[1];
        let mut parts: Vec<&str> = advice.split(" · ").collect();
        while parts.len() > 1 && painter.font.width(&parts.join(" · "), pen.size) > rest.size().x {
            parts.pop();
        }
        painter.within(rest, |painter| painter.label(rest, pen.colored(GREY), &parts.join(" · ")));
    }

    fn leak(&self) -> Option<usize> {
        self.status.messages.iter().position(|message| message.code == "leak")
    }

    fn compile_state(&self) -> (u32, String) {
        let messages = &self.status.messages;
        match (
            self.status.compile,
            messages.iter().filter(|it| it.severity != Severity::Note).count(),
        ) {
            (Compile::Busy { stage, .. }, _) => (AMBER, format!("Compiling: {stage}")),
            (Compile::Failed, _) => (RED, "Does not compile".into()),
            _ if self.leak().is_some() => (RED, "Leaks".into()),
            (Compile::Done { seconds }, 0) => (GREEN, format!("Compiled in {seconds:.2} s")),
            (Compile::Done { .. }, count) => {
                (AMBER, format!("Compiled, {}", counted(count, "warning", "warnings")))
            }
        }
    }

    /// The one thing that is most wrong, at the top of the view.
    pub(super) fn draw_banner(&mut self, painter: &mut Painter) {
        let pen = pen(painter);
        let error = self.status.messages.iter().position(|it| it.severity == Severity::Error);
        let worst = if self.status.compile == Compile::Failed {
            error.or(self.leak())
        } else {
            self.leak()
        };
        let words = match worst.map(|number| &self.status.messages[number]) {
            _ if self.awaits_compile => {
                "Play begins when the compile is done. F5 plays now.".into()
            }
            Some(leak) if leak.code == "leak" => {
                format!("{}\nFollow the red line to the gap, or click here.", sentence(leak))
            }
            Some(error) => sentence(error),
            None => return,
        };
        let (top, width) = (self.viewport.min + pen.size / 2, self.viewport.size().x - pen.size);
        let place = painter.note(top, width, pen, &words);
        let color = if self.awaits_compile { AMBER } else { RED };
        painter.canvas.fill(place.cut(0, pen.size / 5)[0], color, 255);
        self.panels.buttons.spot(place, worst.map(Action::Visit), "");
    }

    pub(super) fn draw_messages(&mut self, painter: &mut Painter, body: Rect) {
        let messages = &self.status.messages;
        self.panels.list(painter, body, |painter, column| {
            column.heading(painter, "Messages of the last compile");
            if messages.is_empty() {
                column.paragraph(painter, GREY, "There are none.");
            }
            for (number, message) in messages.iter().enumerate().take(MAX_MESSAGES) {
                let top = column.take(0).min;
                let color = match message.severity {
                    Severity::Error => RED,
                    Severity::Warning => AMBER,
                    Severity::Note => GREY,
                };
                column.paragraph(painter, color, &sentence(message));
                message.help.iter().for_each(|help| column.paragraph(painter, DIM, help));
                let place = Rect { min: top, max: column.take(0).max }.within(column.place);
                if message.line.is_some() || message.place.is_some() {
                    column.buttons.spot(place, Some(Action::Visit(number)), "Go there");
                }
                let rule = column.take(column.pen.size / 3);
                painter.canvas.fill(rule.cut(1, 1)[0], INK, 255);
            }
            if let Some(more @ 1..) = messages.len().checked_sub(MAX_MESSAGES) {
                column.paragraph(painter, GREY, &format!("And {more} more."));
            }
        });
    }
}

fn sentence(message: &Diagnostic) -> String {
    let line = message.line.map_or(String::new(), |line| format!(" (line {line})"));
    text::readable(&(capital(&message.message) + &line))
}
