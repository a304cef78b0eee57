//! Globals and fields as text, as maps and saves have them.

use glam::Vec3;

use super::{EntityId, Machine, StringId, Value};
use crate::error::{Error, Result, plain};
use crate::numbers::{leading_number, leading_vector};
use crate::progs::{Definition, Type};

/// A name, and its value as text.
pub(crate) type Pair<'a> = (&'a [u8], Vec<u8>);

impl Machine {
    /// Sets a field, if the game has one of that name.
    pub fn parse_field(&mut self, entity: EntityId, name: &[u8], text: &[u8]) -> Result {
        if let Some(&Definition { kind, offset, .. }) = self.progs.fields.find(name)
            && let Some(words) = self.parse(kind, text)?
        {
            let size = kind.words();
            self.entities.fields_mut(entity)[offset..][..size].copy_from_slice(&words[..size]);
        }
        Ok(())
    }

    /// Sets a global, if the game has one of that name.
    pub fn parse_global(&mut self, name: &[u8], text: &[u8]) -> Result {
        if let Some(&Definition { kind, offset, .. }) = self.progs.globals.find(name)
            && let Some(words) = self.parse(kind, text)?
        {
            self.globals[offset..][..kind.words()].copy_from_slice(&words[..kind.words()]);
        }
        Ok(())
    }

    fn parse(&mut self, kind: Type, text: &[u8]) -> Result<Option<[u32; 3]>> {
        let unknown = |what| Error::new(format!("the game has no {what} `{}`", plain(text)));
        let mut words = [0; 3];
        match kind {
            Type::String => self.strings.add(&unescape(text)).write(&mut words),
            Type::Float => (leading_number(text) as f32).write(&mut words),
            Type::Vector => leading_vector(text).write(&mut words),
            Type::Entity => {
                // It may come later in the file.
                words[0] = leading_number(text) as u32;
                self.entities.reach(EntityId(words[0]))?;
            }
            Type::Field => {
                let field = self.progs.fields.find(text).ok_or_else(|| unknown("field"))?;
                words[0] = field.offset as u32;
            }
            Type::Function => {
                let function = self.progs.functions.position(text);
                words[0] = function.ok_or_else(|| unknown("function"))? as u32;
            }
            Type::Other => return Ok(None),
        }
        Ok(Some(words))
    }

    /// The fields of `entity` that are not zero.
    pub fn field_pairs(&self, entity: EntityId) -> impl Iterator<Item = Pair<'_>> {
        let fields = &self.progs.fields;
        let is_part_of_vector = |field: &Definition| match &*field.name {
            [vector @ .., b'_', b'x'..=b'z'] => {
                fields.find(vector).is_some_and(|it| it.kind == Type::Vector)
            }
            _ => false,
        };
        fields.all.iter().filter_map(move |field| {
            let words =
                self.entities.fields(entity).get(field.offset..)?.get(..field.kind.words())?;
            if words.iter().all(|&word| word == 0) || is_part_of_vector(field) {
                return None;
            }
            self.pair(field, words)
        })
    }

    /// The globals that a save holds. A vector is there as its three floats.
    pub fn global_pairs(&self) -> impl Iterator<Item = Pair<'_>> {
        let saved = self.progs.globals.all.iter().filter(|global| {
            global.is_saved && matches!(global.kind, Type::String | Type::Float | Type::Entity)
        });
        saved.filter_map(|global| self.pair(global, &self.globals[global.offset..]))
    }

    /// `None` for what could not be read back, such as a number that names no function.
    fn pair<'a>(&self, definition: &'a Definition, words: &[u32]) -> Option<Pair<'a>> {
        let text = match definition.kind {
            Type::String => escape(self.strings.get(StringId::read(words)).ok()?),
            Type::Float => float_text(f32::read(words)).into_bytes(),
            Type::Vector => Vec3::read(words).to_array().map(float_text).join(" ").into_bytes(),
            Type::Entity => {
                self.entities.checked(EntityId::read(words)).ok()?.0.to_string().into_bytes()
            }
            Type::Field => {
                let mut named = self.progs.fields.all.iter().filter(|it| !it.name.is_empty());
                named.find(|field| field.offset == words[0] as usize)?.name.to_vec()
            }
            Type::Function => self.progs.functions.all.get(words[0] as usize)?.name.to_vec(),
            Type::Other => return None,
        };
        let is_quotable = |text: &[u8]| !text.contains(&b'"');
        (!definition.name.is_empty() && is_quotable(&definition.name) && is_quotable(&text))
            .then_some((&*definition.name, text))
    }
}

/// Every digit that tells it from its neighbours, so that a game goes on from a save exactly.
fn float_text(value: f32) -> String {
    /// Below this, three numbers in full would overrun the 128 bytes that Quake reads them into.
    const SMALLEST: f32 = 1e-20;
    match value {
        _ if value.is_infinite() => format!("{}e39", value.signum()),
        _ if value.abs() >= SMALLEST => value.to_string(),
        _ => "0".to_owned(),
    }
}

/// `\n` is a new line. A backslash before any other character stands in its place.
fn unescape(text: &[u8]) -> Vec<u8> {
    let mut bytes = text.iter();
    let unescaped = std::iter::from_fn(|| match *bytes.next()? {
        b'\\' if bytes.next() == Some(&b'n') => Some(b'\n'),
        byte => Some(byte),
    });
    unescaped.collect()
}

/// The format has no way to write a double quote, which becomes a single one.
fn escape(text: &[u8]) -> Vec<u8> {
    let mut escaped = Vec::with_capacity(text.len());
    for &byte in text {
        match byte {
            b'\n' => escaped.extend(br"\n"),
            b'\\' => escaped.extend(br"\\"),
            b'"' => escaped.push(b'\''),
            _ => escaped.push(byte),
        }
    }
    escaped
}
