//! The one line of text that is being typed.

use formats::text;
use glam::IVec2;
use ui::{AMBER, INK, Key, Painter, Rect, WHITE};

use super::{DIM, Panels, pen};
use crate::Editor;
use crate::action::Action;
use crate::document::{Edit, EntityId};

/// Far more than any engine takes in a value.
const MAX_BYTES: usize = 4096;

/// What the text is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    /// It narrows the open tab's list, letter by letter.
    Filter,
    /// The value of this key.
    Value(String),
    /// The name of a key to add.
    NewKey,
}

pub(crate) struct Field {
    pub target: Target,
    entities: Vec<EntityId>,
    text: String,
    /// In bytes.
    caret: usize,
    /// All of it is selected, and the next letter replaces it.
    is_fresh: bool,
    is_changed: bool,
}

impl Field {
    /// What the user has typed, as against what was there before.
    pub fn typed(&self) -> &str {
        if self.is_changed { &self.text } else { "" }
    }

    fn replace(&mut self, range: std::ops::Range<usize>, with: &str) {
        let range = if self.is_fresh { 0..self.text.len() } else { range };
        self.caret = range.start + with.len();
        self.text.replace_range(range, with);
        (self.is_fresh, self.is_changed) = (false, true);
    }

    fn press(&mut self, key: Key) {
        let before = self.text.floor_char_boundary(self.caret.saturating_sub(1));
        let after = self.text.ceil_char_boundary(self.caret + 1);
        self.caret = match key {
            Key::Backspace => return self.replace(before..self.caret, ""),
            Key::Delete => return self.replace(self.caret..after, ""),
            Key::Left if self.is_fresh => 0,
            Key::Left => before,
            Key::Right => after,
            Key::Home => 0,
            Key::End => self.text.len(),
            _ => return,
        };
        self.is_fresh = false;
    }

    pub fn draw(&self, painter: &mut Painter, place: Rect) {
        let pen = pen(painter);
        painter.canvas.fill(place, INK, 255);
        painter.canvas.border(place, 1, AMBER);
        let mut line = place.shrunk(2);
        line.min.x += pen.size / 3 - 2;
        let caret = painter.font.width(&text::readable(&self.text[..self.caret]), pen.size);
        painter.within(line, |painter| {
            line.min.x -= (caret + pen.size / 2 - line.size().x).max(0);
            let [before, after] = line.cut(0, caret);
            painter.canvas.fill(before, AMBER, if self.is_fresh { 90 } else { 0 });
            painter.label(line, pen, &text::readable(&self.text));
            painter.canvas.fill(after.cut(0, 1)[0], WHITE, 255);
        });
    }
}

impl Panels {
    pub(super) fn field_for(&self, target: &Target) -> Option<&Field> {
        self.field.as_ref().filter(|field| field.target == *target)
    }

    pub(super) fn is_typing_value_of(&self, key: &str) -> bool {
        self.field_for(&Target::Value(key.to_owned())).is_some()
    }

    pub(super) fn filter(&self) -> &str {
        self.filters[self.tab as usize].trim()
    }

    /// Whether `name` holds each word of the open tab's filter.
    pub(super) fn sieve(&self) -> impl Fn(&str) -> bool + use<> {
        let filter = self.filter().to_lowercase();
        move |name| filter.split_whitespace().all(|word| name.to_lowercase().contains(word))
    }

    /// Draws the filter at the top of `body`, `spare` pixels short of its width. Gives that spare
    /// place, and what is left below.
    pub(super) fn draw_filter(
        &mut self,
        painter: &mut Painter,
        body: Rect,
        spare: i32,
    ) -> [Rect; 2] {
        let pen = pen(painter);
        let [line, rest] = body.cut(1, pen.size * 3 / 2);
        let [line, _] = line.cut(0, line.size().x - pen.size * 3 / 4);
        let [place, spare] = line.cut(0, line.size().x - spare);
        painter.canvas.fill(place, INK, 255);
        let (words, color) =
            if self.filter().is_empty() { ("Search", DIM) } else { (self.filter(), WHITE) };
        let inner = Rect { min: place.min + IVec2::X * (pen.size / 3), ..place };
        painter.within(inner, |painter| painter.label(inner, pen.colored(color), words));
        self.field_for(&Target::Filter).into_iter().for_each(|field| field.draw(painter, place));
        self.buttons.spot(place, Some(Action::Type(Target::Filter)), "");
        [spare, rest.cut(1, pen.size / 3)[1]]
    }

    fn follow_filter(&mut self) {
        if let Some(text) = self.field_for(&Target::Filter).map(|field| field.text.clone())
            && text != self.filters[self.tab as usize]
        {
            self.filters[self.tab as usize] = text;
            self.scrolls[self.tab as usize].offset = 0;
        }
    }
}

impl Editor {
    pub(crate) fn start_typing(&mut self, target: Target) {
        let entities = self.chosen_entities();
        let first = entities.first().and_then(|&id| self.document.entity(id));
        let text = match &target {
            Target::Filter => self.panels.filter(),
            Target::Value(key) => first.and_then(|thing| thing.keys.get(key)).unwrap_or(""),
            Target::NewKey => "",
        };
        let (caret, text) = (text.len(), text.to_owned());
        self.flying = Default::default();
        self.panels.field =
            Some(Field { target, entities, text, caret, is_fresh: true, is_changed: false });
    }

    pub(crate) fn type_letter(&mut self, letter: char) {
        let field = self.panels.field.as_mut().filter(|field| field.text.len() < MAX_BYTES);
        if self.status.question.is_none()
            && let Some(field) = field
        {
            field.replace(field.caret..field.caret, letter.encode_utf8(&mut [0; 4]));
        }
        self.panels.follow_filter();
    }

    /// Whether a field has taken the key. Ctrl+S and its like first close the field.
    pub(super) fn press_key_in_field(&mut self, key: Key) -> bool {
        let Some(field) = &mut self.panels.field else { return false };
        let is_chord = self.modifiers.ctrl && !self.modifiers.alt;
        match key {
            Key::Escape => self.panels.field = None,
            Key::Enter | Key::Tab if field.target == Target::NewKey => {
                let key = Some(field.text.trim().to_owned()).filter(|key| !key.is_empty());
                self.panels.field = None;
                key.into_iter().for_each(|key| self.start_typing(Target::Value(key)));
            }
            Key::Enter | Key::Tab => self.panels.field = self.submit_field(),
            Key::A if is_chord => (field.is_fresh, field.caret) = (true, field.text.len()),
            _ if is_chord && Action::of_key(key, self.modifiers).is_some() => {
                self.finish_typing();
                return false;
            }
            _ => field.press(key),
        }
        self.panels.follow_filter();
        true
    }

    /// Closes the field, and keeps what was typed.
    pub(crate) fn finish_typing(&mut self) {
        self.submit_field();
    }

    /// A value that is emptied takes its key with it. One that is refused is given back, to be mended.
    fn submit_field(&mut self) -> Option<Field> {
        let field = self.panels.field.take().filter(|field| field.is_changed)?;
        let Target::Value(key) = field.target.clone() else { return None };
        let (entities, value) = (field.entities.clone(), field.text.clone());
        let is_taken = self.apply(&match value.is_empty() {
            true => Edit::RemoveKey { entities, key },
            false => Edit::SetKey { entities, key, value },
        });
        (!is_taken).then_some(field)
    }
}
