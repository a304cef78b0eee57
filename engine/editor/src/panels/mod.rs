//! All round the view: a toolbar above, a panel of tabs to the right, and a line of advice below.

mod bars;
mod browser;
mod classes;
mod dialogs;
mod field;
mod keys;

use glam::IVec2;
use ui::{Button, Buttons, Flow, GREY, INK, Key, Painter, Pen, Rect, WHITE, mix};

use self::browser::Thumbnails;
use self::field::Field;
pub(super) use self::field::Target;
use super::Editor;
use super::action::Action;
use super::gesture::Gesture;

const GROUND: u32 = 0x21_24_2D;
const ROW: u32 = 0x2B_2F_3A;
const DIM: u32 = 0x86_8A_94;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tab {
    #[default]
    Entities,
    Models,
    Textures,
    Keys,
    Messages,
}

#[derive(Default)]
pub(super) struct Panels {
    pub buttons: Buttons<Action>,
    pub field: Option<Field>,
    pub is_folded: bool,
    pub shows_help: bool,
    pub only_in_use: bool,
    tab: Tab,
    /// For each tab.
    filters: [String; 5],
    scrolls: [Scroll; 5],
    /// The part of the panel that scrolls.
    list: Rect,
    /// The height of a line of text.
    em: i32,
    thumbnails: Thumbnails,
}

#[derive(Clone, Copy, Default)]
struct Scroll {
    /// Pixels: above the top of the list, and in all.
    offset: i32,
    length: i32,
}

/// Smaller than the game's, since there is more to read.
pub(super) fn pen(painter: &Painter) -> Pen {
    let size = (painter.size().y / 45).min(painter.size().x / 80).max(13);
    Pen { size, ..painter.pen() }
}

impl Panels {
    pub fn open(&mut self, tab: Tab) {
        self.tab = tab;
    }

    pub fn forget_thumbnails(&mut self) {
        self.thumbnails = Thumbnails::default();
    }

    pub fn scroll_by(&mut self, notches: f32) {
        let offset = &mut self.scrolls[self.tab as usize].offset;
        *offset = offset.saturating_add((notches * 4.0 * self.em as f32) as i32);
    }

    /// Puts the middle of the bar's knob under the pointer.
    pub fn follow_scroll_bar(&mut self) {
        let (scroll, height) = (&mut self.scrolls[self.tab as usize], self.list.size().y.max(1));
        let part = (self.buttons.pointer.y - self.list.min.y as f32) / height as f32;
        scroll.offset = (part.clamp(0.0, 1.0) * scroll.length as f32) as i32 - height / 2;
    }

    /// Lets `draw` fill a list that is as long as it likes, of which `place` shows a part.
    fn list(
        &mut self,
        painter: &mut Painter,
        place: Rect,
        draw: impl FnOnce(&mut Painter, &mut Column),
    ) {
        let (pen, scroll) = (pen(painter), &mut self.scrolls[self.tab as usize]);
        let [rows, track] = place.cut(0, place.size().x - pen.size * 3 / 4);
        scroll.offset = scroll.offset.min(scroll.length - place.size().y).max(0);
        let top = place.min.y - scroll.offset;
        let mut column = Column { buttons: &mut self.buttons, pen, place: rows, y: top };
        painter.within(rows, |painter| draw(painter, &mut column));
        (scroll.length, self.list) = (column.y - top, place);
        if scroll.length > place.size().y {
            let along = |at: i32| (at as f32 / scroll.length as f32 * place.size().y as f32) as i32;
            let knob = track.cut(1, along(scroll.offset))[1];
            let knob = knob.cut(1, along(place.size().y).max(pen.size))[0];
            painter.canvas.fill(knob.shrunk(pen.size / 5), DIM, 255);
            self.buttons.spot(track, Some(Action::ScrollBar), "");
        }
    }
}

/// Rows, from the top down.
struct Column<'a> {
    buttons: &'a mut Buttons<Action>,
    pen: Pen,
    /// The part of it that can be seen.
    place: Rect,
    y: i32,
}

impl Column<'_> {
    fn take(&mut self, height: i32) -> Rect {
        let row = Rect::new(self.place.min.with_y(self.y), self.place.size().with_y(height));
        self.y += height + 1;
        row
    }

    fn row(&mut self) -> Rect {
        self.take(self.pen.size * 11 / 8)
    }

    fn shows(&self, place: Rect) -> bool {
        place.within(self.place).size().y > 0
    }

    fn heading(&mut self, painter: &mut Painter, words: &str) {
        self.y += self.pen.size / 3;
        let place = self.row();
        painter.label(place, self.pen.colored(DIM), words);
    }

    fn paragraph(&mut self, painter: &mut Painter, color: u32, words: &str) {
        for line in painter.font.fold(words, self.pen.size, self.place.size().x) {
            let place = self.take(self.pen.size);
            painter.label(place, self.pen.colored(color), line);
        }
        self.y += self.pen.size / 4;
    }

    fn buttons(&mut self, painter: &mut Painter, all: impl IntoIterator<Item = Button<Action>>) {
        let mut flow = Flow::new(self.take(0), self.pen);
        for button in all {
            let place = flow.take(button.width(painter, self.pen));
            if place.within(self.place) == place {
                self.buttons.button(painter, place, self.pen, button);
            }
        }
        self.y = flow.bottom() + self.pen.size / 4;
    }

    /// Makes `place` a thing to click, on a ground that lights up under the pointer.
    fn cell(&mut self, painter: &mut Painter, place: Rect, action: Action, hint: &'static str) {
        if !self.shows(place) {
            return;
        }
        let place = place.within(self.place);
        let glow = if self.buttons.is_over(place) { 28 } else { 0 };
        painter.canvas.fill(place, mix(ROW, WHITE, glow), 255);
        self.buttons.spot(place, Some(action), hint);
    }

    /// Writes as much of `words` as fits `place`.
    fn write(&self, painter: &mut Painter, place: Rect, color: u32, words: &str) {
        let place = place.cut(0, self.pen.size / 3)[1];
        painter.within(place, |painter| painter.label(place, self.pen.colored(color), words));
    }
}

impl Editor {
    /// Draws the toolbar, whose height depends on how it folds, and gives what is left for the map.
    pub(super) fn lay_out_panels(&mut self, painter: &mut Painter) -> Rect {
        self.panels.buttons.clear();
        self.panels.em = pen(painter).size;
        let (frame, em) = (Rect::new(IVec2::ZERO, painter.size()), self.panels.em);
        let below = frame.cut(1, self.draw_toolbar(painter))[1];
        let middle = below.cut(1, below.size().y - em * 3 / 2)[0];
        let width = if self.panels.is_folded { 0 } else { (em * 20).min(frame.max.x * 2 / 5) };
        middle.cut(0, frame.max.x - width)[0]
    }

    pub(super) fn draw_panels(&mut self, painter: &mut Painter) {
        let (frame, view) = (painter.size(), self.viewport);
        let side = Rect { min: view.min.with_x(view.max.x), max: frame.with_y(view.max.y) };
        if side.size().min_element() > 0 {
            painter.within(side, |painter| self.draw_side(painter, side));
        }
        self.draw_status(painter, Rect { min: IVec2::new(0, view.max.y), max: frame });
        self.draw_banner(painter);
        self.draw_dialog(painter);
        if self.gesture.is_none() && self.steering.is_none() {
            self.panels.buttons.draw_hint(painter, pen(painter));
        }
    }

    fn draw_side(&mut self, painter: &mut Painter, side: Rect) {
        let pen = pen(painter);
        self.panels.buttons.spot(side, None, "");
        painter.canvas.fill(side, GROUND, 255);
        let [tabs, mut body] = side.cut(1, pen.size * 7 / 4);
        painter.canvas.fill(tabs, INK, 255);
        let names = [
            (Tab::Entities, "Entities", "Add a light, a start, a door, a trigger, an enemy"),
            (Tab::Models, "Models", "Add a built-in model, or a model file"),
            (Tab::Textures, "Textures", "Choose a texture for the selection and for new brushes"),
            (Tab::Keys, "Keys", "The keys of the selected entity, or of the world"),
        ];
        for (number, (tab, name, hint)) in (0..).zip(names) {
            let width = tabs.size().x / 4 + 1;
            let place = tabs.cut(0, number * width)[1].cut(0, width)[0];
            let is_open = self.panels.tab == tab;
            painter.canvas.fill(place, if is_open { GROUND } else { INK }, 255);
            let is_bright = is_open || self.panels.buttons.is_over(place);
            painter.label(
                place,
                pen.centered().colored(if is_bright { WHITE } else { GREY }),
                name,
            );
            self.panels.buttons.spot(
                place,
                Some(Action::Open(tab)),
                if is_open { "" } else { hint },
            );
        }
        body = body.shrunk(pen.size / 3);
        body.max.x = side.max.x;
        match self.panels.tab {
            Tab::Entities => self.draw_classes(painter, body),
            Tab::Models => self.draw_models(painter, body),
            Tab::Textures => self.draw_textures(painter, body),
            Tab::Keys => self.draw_keys(painter, body),
            Tab::Messages => self.draw_messages(painter, body),
        }
    }

    pub(super) fn click_panels(&mut self) {
        let action = self.panels.buttons.pointed().map(|(action, _)| action);
        match action {
            _ if self.status.question.is_some() && !matches!(action, Some(Action::Answer(_))) => {
                return;
            }
            Some(Action::ScrollBar) => {}
            // One of the values that are offered under a field takes the place of what was typed.
            Some(Action::SetKey(ref key, _)) if self.panels.is_typing_value_of(key) => {
                self.panels.field = None
            }
            _ => self.finish_typing(),
        }
        action.into_iter().for_each(|action| self.perform(action));
    }

    pub(super) fn grab_scroll_bar(&mut self) {
        self.gesture = Some(Gesture::ScrollBar);
        self.panels.follow_scroll_bar();
    }

    /// Whether a question, the help or a field has taken the key.
    pub(super) fn press_key_in_panels(&mut self, key: Key) -> bool {
        if let Some(question) = &self.status.question {
            let digit = key.digit().map(usize::from);
            let number = if key == Key::Escape { Some(question.choices.len()) } else { digit };
            let number = number.filter(|number| (1..=question.choices.len()).contains(number));
            self.status.answer = number.map(|number| number - 1).or(self.status.answer);
            return true;
        }
        if self.panels.shows_help && key == Key::Escape {
            self.panels.shows_help = false;
            return true;
        }
        self.press_key_in_field(key)
    }
}
