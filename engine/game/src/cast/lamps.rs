//! Light styles, and the lights that switch them.

use world::Entity;

use super::{Keys, Reader};

/// The patterns that both games give to styles 0 to 11.
const STANDARD: [&str; 12] = [
    "m",
    "mmnmmommommnonmmonqnmmo",
    "abcdefghijklmnopqrstuvwxyzyxwvutsrqponmlkjihgfedcba",
    "mmmmmaaaaammmmmaaaaaabcdefgabcdefg",
    "mamamamamama",
    "jklmnopqrstuvwxyzyxwvutsrqponmlkj",
    "nmonqnmomnmomomno",
    "mmmaaaabcdefgmmmmaaaammmaamm",
    "mmmaaammmaaammmabcdefaaaammmmabcdefmmmaaaa",
    "aaaaaaaazzzzzzzz",
    "mmamammmmammamamaaamammma",
    "abcdefghijklmnopqrrqponmlkjihgfedcba",
];

/// Compilers give lights that have names a style each, from here on.
const FIRST_SWITCHED: u8 = 32;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Style {
    /// One letter for each tenth of a second: `a` is dark, `m` is normal, `z` is twice that.
    pub pattern: String,
    pub starts_dark: bool,
}

impl Style {
    pub(super) fn standard() -> Vec<Self> {
        STANDARD.map(|pattern| Self { pattern: pattern.to_owned(), starts_dark: false }).into()
    }
}

impl Reader<'_> {
    /// The style that a light switches, if it is a light that does.
    pub(super) fn lamp(&mut self, entity: &Entity) -> Option<u8> {
        const START_OFF: u32 = 1;
        let number = entity.float("style")? as u8;
        if !entity.classname().starts_with("light") || number < FIRST_SWITCHED {
            return None;
        }
        let styles = &mut self.cast.styles;
        styles.resize(styles.len().max(usize::from(number) + 1), Style::default());
        let letters = entity.text("pattern").unwrap_or("").chars();
        styles[usize::from(number)] = Style {
            pattern: letters.filter(char::is_ascii_lowercase).collect(),
            starts_dark: entity.flag(START_OFF),
        };
        Some(number)
    }
}
