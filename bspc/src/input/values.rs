//! Makes an entity's values fit for the game's own parser, which knows no escapes.

use formats::text;
use world::{Entity, Target};

/// id's engines read a value into a buffer of 1,024 bytes.
const MAX_VALUE: usize = 1023;

pub fn prepare(entity: &mut Entity, target: &Target) {
    let escaped = entity.pairs().filter(|(_, value)| value.contains('\\'));
    let changed = escaped.map(|(key, value)| {
        // To the game, the quote of `\"` ends the value.
        let mut value = value.replace("\\\"", "'");
        if target.gold_letters && !is_path(key, &value) {
            value = gilded(&value);
        }
        (key.to_owned(), value)
    });
    for (key, value) in changed.collect::<Vec<_>>() {
        entity.set(&key, value);
    }
}

/// A list of WADs with their folders soon grows too long for an engine, which needs only their names.
pub fn shorten_wads(world: &mut Entity) {
    let Some(wads) = world.get("wad").filter(|wads| wads.len() > MAX_VALUE) else { return };
    let names = wads.split(';').filter_map(|path| path.rsplit(['/', '\\']).next());
    let mut short = names.collect::<Vec<_>>().join(";");
    while short.len() > MAX_VALUE {
        short.truncate(short.rfind(';').unwrap_or(0));
    }
    world.set("wad", short);
}

/// In `gfx\base.wad`, `\b` is no mark.
fn is_path(key: &str, value: &str) -> bool {
    let ending = value.rsplit_once('.').map_or("", |(_, ending)| ending);
    key == "wad"
        || key.starts_with('_')
        || ending.len() == 3 && ending.bytes().all(|it| it.is_ascii_alphanumeric())
}

/// `value` with the text between `\b` marks in the golden half of Quake's font.
fn gilded(value: &str) -> String {
    let gild = |text: &str| {
        let gold = |line: &str| {
            let byte = |byte: u8| text::decode(&[byte | 0x80]).into_owned();
            line.chars()
                .map(|c| if c.is_ascii() { byte(c as u8) } else { c.into() })
                .collect::<String>()
        };
        text.split("\\n").map(gold).collect::<Vec<_>>().join("\\n")
    };
    let runs = value.split("\\b").enumerate();
    runs.map(|(number, text)| if number % 2 == 1 { gild(text) } else { text.to_owned() }).collect()
}
