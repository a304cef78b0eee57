//! What is laid over the whole window: a question that must be answered, or the list of keys.

use glam::IVec2;
use ui::{AMBER, Button, GREY, Painter, Rect, WHITE};

use super::{Column, DIM, GROUND, pen};
use crate::Editor;
use crate::action::Action;

/// Two columns. A line with no key is a heading.
const HELP: [&[(&str, &str)]; 2] = [
    &[
        ("", "Camera"),
        ("Right-drag", "Look (Alt: orbit)"),
        ("W A S D, Q X", "Fly (Shift: fast)"),
        ("Middle-drag, wheel", "Pan, and go nearer"),
        ("Ctrl+U", "Go to the selection"),
        ("", "Selecting"),
        ("Click", "A brush, an entity or a group"),
        ("Double-click", "One brush of a door or group"),
        ("Shift+click", "A face (twice: all its brush's)"),
        ("Ctrl+click, Ctrl+drag", "Add, or take away"),
        ("Ctrl+A, Esc", "All, and nothing"),
        ("", "The file"),
        ("Ctrl+Z, Ctrl+Shift+Z", "Undo, and redo"),
        ("Ctrl+S", "Save"),
        ("F5", "Play from here, and come back"),
        ("Tab", "Hide the panel"),
    ],
    &[
        ("", "Changing"),
        ("Drag", "Move (Alt: up, Ctrl: a copy)"),
        ("Arrows, PgUp, PgDn", "Move by one step of the grid"),
        ("Alt+Left, Alt+Right", "Turn by a quarter"),
        ("Shift+drag", "Pull a face in or out"),
        ("Ctrl+D, Delete", "Duplicate, and delete"),
        ("Ctrl+F", "Mirror, left to right"),
        ("Ctrl+K", "Hollow a box into a room"),
        ("Alt+click", "Lay the texture on a face"),
        ("1 to 9, - and =", "The grid"),
        ("", "Tools"),
        ("V, R, T, F", "Select, rotate, scale, face"),
        ("B, N", "Draw a box, or a wedge"),
        ("L", "Link to a target"),
        ("G, H, J", "Raise, lower, smooth terrain"),
        ("[ and ]", "The terrain brush's size"),
    ],
];

impl Editor {
    pub(super) fn draw_dialog(&mut self, painter: &mut Painter) {
        let (pen, frame) = (pen(painter), Rect::new(IVec2::ZERO, painter.size()));
        let (buttons, em) = (&mut self.panels.buttons, pen.size);
        if let Some(question) = &self.status.question {
            buttons.panel(painter, frame, 150);
            let width = (em * 30).min(frame.max.x - 2 * em);
            let lines = painter.font.fold(&question.text, em, width).len() as i32;
            let choices = question.choices.len() as i32;
            let place = card(painter, IVec2::new(width, lines * (em + 1) + (choices * 2 + 1) * em));
            let mut column = Column { buttons, pen, place, y: place.min.y };
            column.paragraph(painter, WHITE, &question.text);
            column.y += em * 3 / 4;
            for (number, choice) in question.choices.iter().enumerate() {
                let row = column.take(2 * em).cut(1, em * 7 / 4)[0];
                let button = Button::new(*choice, Action::Answer(number), "");
                column.buttons.button(painter, row, pen, button);
                column.write(painter, row, DIM, &(number + 1).to_string());
            }
        } else if self.panels.shows_help {
            buttons.panel(painter, frame, 150);
            buttons.spot(frame, Some(Action::Help), "");
            let place = card(painter, IVec2::new((em * 48).min(frame.max.x - em), em * 24));
            for (place, lines) in place.cut(0, place.size().x / 2).into_iter().zip(HELP) {
                let mut column = Column { buttons, pen, place, y: place.min.y };
                for &(keys, what) in lines {
                    let [left, right] = column.row().cut(0, em * 19 / 2);
                    match keys {
                        "" => column.write(painter, left, AMBER, what),
                        _ => column.write(painter, right, GREY, what),
                    }
                    column.write(painter, left, WHITE, keys);
                }
            }
        }
    }
}

/// Draws a card in the middle of the frame, and gives the place, of this size, for what it says.
fn card(painter: &mut Painter, size: IVec2) -> Rect {
    let place = Rect::new((painter.size() - size) / 2, size);
    let margin = pen(painter).size;
    painter.canvas.fill(place.shrunk(-margin), GROUND, 255);
    painter.canvas.border(place.shrunk(-margin), 1, DIM);
    place
}
