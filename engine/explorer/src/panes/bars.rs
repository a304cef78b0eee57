//! The buttons above and below the panes, the caption, and the help.

use glam::IVec2;
use ui::words::grouped;
use ui::{AMBER, Button, Buttons, Flow, GREY, INK, Painter, Pen, Rect, WHITE};

use crate::Action;
use crate::slide::Slide;

/// Room is kept for a caption of this many letters, so that the panes stay put from step to step.
const CAPTION_LETTERS: i32 = 230;

const HELP: [(&str, &str); 14] = [
    ("1 to 5", "Inspect, Build, Locate, Draw, Collide"),
    ("← →, Page Up, Page Down", "A step back, a step on"),
    ("Home, End, P", "The first step, the last, play"),
    ("V", "The next view"),
    ("F", "Freeze the eye and fly out, or back in"),
    ("W A S D, Space, X", "Fly; with Shift, faster"),
    ("Q, E", "Turn"),
    ("Click", "Pick a wall, a leaf or a node"),
    ("Drag, wheel", "Turn or move a view, zoom it"),
    ("Drag the white dot", "Move the eye in the plan"),
    ("Right click in the tree", "Fold or unfold a node"),
    ("N, +, −", "Hide the table; larger and smaller text"),
    ("L, M", "The layout for a projector; its plan or its 3D view"),
    ("Esc", "Let go of the pick, or go back to the game"),
];

/// Draws the top row of buttons. Returns the y below them.
pub fn draw_top(
    painter: &mut Painter,
    buttons: &mut Buttons<Action>,
    pen: Pen,
    groups: Vec<Vec<Button<Action>>>,
) -> i32 {
    let (frame, margin) = (Rect::new(IVec2::ZERO, painter.size()), pen.size / 4);
    let mut flow = Flow::new(frame.shrunk(margin), pen);
    let places = flow.groups(painter, pen, groups);
    let bottom = flow.bottom() + margin;
    buttons.panel(painter, frame.cut(1, bottom)[0], 255);
    places.into_iter().for_each(|(place, button)| buttons.button(painter, place, pen, button));
    bottom
}

/// What is below the panes: a tool's own buttons, the stepper, and the caption.
pub struct Footer {
    pub rect: Rect,
    pen: Pen,
    /// From the top left of `rect`.
    places: Vec<(Rect, Button<Action>)>,
    stepper: Rect,
    caption: Rect,
}

impl Footer {
    pub fn new(
        painter: &mut Painter,
        pen: Pen,
        own: Vec<Vec<Button<Action>>>,
        steps: Vec<Button<Action>>,
    ) -> Self {
        let (frame, margin) = (Rect::new(IVec2::ZERO, painter.size()), pen.size / 4);
        let mut flow = Flow::new(frame.shrunk(margin), pen);
        let mut places = flow.groups(painter, pen, own);
        if flow.room() < pen.size * 44 {
            flow.new_row();
        }
        places.extend(flow.groups(painter, pen, [steps]));
        let room =
            if flow.room() < pen.size * 14 { frame.size().x - 2 * margin } else { flow.room() };
        let stepper = flow.take(room);
        let text = Self::caption_pen(pen).size;
        let lines = (CAPTION_LETTERS * text * 45 / 100 / frame.size().x.max(1) + 1).min(5);
        let caption = Rect::new(
            IVec2::new(2 * margin, flow.bottom() + margin),
            IVec2::new(frame.size().x - 4 * margin, lines * text),
        );
        let rect = frame.cut(1, frame.size().y - caption.max.y - 2 * margin)[1];
        Self { rect, pen, places, stepper, caption }
    }

    fn caption_pen(pen: Pen) -> Pen {
        pen.scaled(if pen.least < pen.size { 1.3 } else { 1.0 })
    }

    pub fn draw(self, painter: &mut Painter, buttons: &mut Buttons<Action>, slide: &Slide) {
        let (pen, moved) = (self.pen, |it: Rect| Rect::new(it.min + self.rect.min, it.size()));
        buttons.panel(painter, self.rect, 255);
        for (place, button) in self.places {
            buttons.button(painter, moved(place), pen, button);
        }
        let mut title = moved(self.stepper);
        if slide.last_step > 0 {
            let [slider, rest] = title.cut(0, (title.size().x / 3).min(pen.size * 16));
            buttons.slider(
                painter,
                slider,
                slide.step as f32 / slide.last_step as f32,
                Action::Scrub,
            );
            let count = |step: usize| format!("{} / {}", grouped(step), grouped(slide.last_step));
            painter.label(rest, pen.colored(GREY), &count(slide.step));
            title =
                rest.cut(0, painter.font.width(&count(slide.last_step), pen.size) + pen.size)[1];
        }
        let is_roomy = painter.font.width(&slide.title, pen.scaled(1.2).size) <= title.size().x;
        painter.label(
            title,
            pen.scaled(if is_roomy { 1.2 } else { 1.0 }).colored(AMBER),
            &slide.title,
        );

        let (place, mut pen) = (moved(self.caption), Self::caption_pen(pen));
        let mut lines = painter.font.fold(&slide.caption, pen.size, place.size().x);
        while lines.len() as i32 * pen.size > place.size().y && pen.size > 9 {
            pen.size -= 1;
            lines = painter.font.fold(&slide.caption, pen.size, place.size().x);
        }
        for (row, line) in (0..).zip(lines) {
            painter.font.draw(painter.canvas, place.min + IVec2::Y * row * pen.size, pen, line);
        }
    }
}

pub fn draw_help(painter: &mut Painter, buttons: &mut Buttons<Action>, pen: Pen) {
    let frame = Rect::new(IVec2::ZERO, painter.size());
    let pen = pen.scaled(if frame.size().x > pen.size * 48 { 1.2 } else { 1.0 });
    let mut widest = |words: [&str; HELP.len()]| {
        words.iter().map(|it| painter.font.width(it, pen.size)).max().unwrap_or(0) + pen.size
    };
    let (left, right) = (widest(HELP.map(|it| it.0)), widest(HELP.map(|it| it.1)));
    let pitch = (pen.size * 4 / 3).min(frame.size().y / (HELP.len() as i32 + 1));
    let size = IVec2::new(left + right + pen.size, pitch * (HELP.len() as i32 + 1));
    let panel = Rect::new((frame.size() - size).max(IVec2::ZERO) / 2, size);
    painter.canvas.fill(frame, 0, 150);
    painter.canvas.fill(panel, INK, 255);
    painter.canvas.border(panel, 2, GREY);
    for (row, (keys, meaning)) in (0..).zip(HELP) {
        let corner = panel.min + IVec2::new(pen.size, pitch / 2 + row * pitch);
        let [first, second] = Rect::new(corner, IVec2::new(left + right, pitch)).cut(0, left);
        painter.label(first, pen.colored(AMBER), keys);
        painter.label(second, pen.colored(WHITE), meaning);
    }
    buttons.spot(frame, Some(Action::Help), "");
}
