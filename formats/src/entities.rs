//! The entity lump of a .bsp: a .map without its brushes.

use std::fmt::Write;

use world::Entity;

use crate::{Diagnostic, Log, map, text};

pub fn parse(bytes: &[u8], log: &mut Log) -> Result<Vec<Entity>, Diagnostic> {
    let end = bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len());
    let entities = map::parse_entities(&bytes[..end], log)?;
    // A line of the lump is no place that a mapper could look at.
    let without_line = |mut keys: Entity| {
        keys.line = 0;
        keys
    };
    Ok(entities.into_iter().map(|entity| without_line(entity.keys)).collect())
}

/// The lump's text, without the NUL that ends it in a file.
pub fn write(entities: &[Entity]) -> Vec<u8> {
    let mut out = String::new();
    for entity in entities {
        out.push_str("{\n");
        write_keys(&mut out, entity);
        out.push_str("}\n");
    }
    text::encode(&out)
}

pub(crate) fn write_keys(out: &mut String, entity: &Entity) {
    for (key, value) in entity.pairs() {
        // With an escaped quote in it, a key that ends in a backslash would run on into its value.
        let key = quotable(&key.replace('"', "'"));
        let _ = writeln!(out, "\"{key}\" \"{}\"", quotable(value));
    }
}

/// Quake has no way to write a double quote, so one that the mapper did not escape becomes `'`.
/// A NUL would end the lump, and becomes a space.
fn quotable(text: &str) -> String {
    let mut escaped = false;
    let replace = |c| {
        let kept = match c {
            '"' if !escaped => '\'',
            '\0' => ' ',
            _ => c,
        };
        escaped = c == '\\' && !escaped;
        kept
    };
    text.chars().map(replace).collect()
}
