//! Damage of the kinds that find faults: to bytes, to numbers, and to the keys of entities.

use std::ops::Range;

use fastrand::Rng;

use crate::Case;
use crate::words::{BRUSH_CLASSES, COMPILER_KEYS, GAME_KEYS, NAMES, NUMBERS, POINT_CLASSES};

/// Counts and offsets lie this near the start of a binary file.
const HEADER: usize = 160;

/// Damages one file of `case`, in a few places.
pub fn spoil(case: &mut Case, rng: &mut Rng) {
    let Some(file) = rng.choice(0..case.0.len()) else { return };
    let bytes = &mut case.0[file].1;
    let is_text = !bytes.contains(&0) && str::from_utf8(bytes).is_ok();
    for _ in 0..rng.usize(1..4) {
        match rng.u8(..12) {
            _ if bytes.is_empty() => bytes.push(rng.u8(..)),
            0 => spoil_bytes(bytes, rng),
            _ if is_text => spoil_text(bytes, rng),
            1..4 => spoil_bytes(bytes, rng),
            _ => spoil_word(bytes, rng),
        }
    }
}

fn spoil_bytes(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let at = rng.usize(..bytes.len());
    match rng.u8(..4) {
        0 => bytes.truncate(at),
        1 => bytes[at] = rng.u8(..),
        _ => bytes[at] ^= 1 << rng.u8(..8),
    }
}

fn spoil_word(bytes: &mut [u8], rng: &mut Rng) {
    let reach = if rng.u8(..4) == 0 { HEADER.min(bytes.len()) } else { bytes.len() };
    let at = rng.usize(..reach) & if rng.u8(..4) == 0 { !0 } else { !3 };
    let whole = [0, -1, i32::MAX, i32::MIN, 0x7FFF, 0x00FF_FFFF, rng.i32(-40..40)];
    let word = match rng.u8(..3) {
        0 => pick(NUMBERS, rng).parse().map_or([0; 4], f32::to_le_bytes),
        _ => rng.choice(whole).unwrap_or(0).to_le_bytes(),
    };
    let len = if rng.u8(..4) == 0 { 2 } else { 4 };
    bytes[at..].iter_mut().zip(&word[..len]).for_each(|(old, new)| *old = *new);
}

fn spoil_text(text: &mut Vec<u8>, rng: &mut Rng) {
    let is_in_number = |byte: u8| byte.is_ascii_digit() || b"-.".contains(&byte);
    let is_in_word = |byte: u8| byte.is_ascii_alphabetic() || byte == b'_';
    let (line, word) = (any_run(text, rng, |byte| byte != b'\n'), any_run(text, rng, is_in_word));
    let classname = b"\"classname\"";
    let entities = (0..text.len()).filter(|&at| text[at..].starts_with(classname));
    let entity = rng.choice(entities.collect::<Vec<_>>());
    let (place, new) = match (rng.u8(..12), entity) {
        (0..5, Some(start)) => {
            // After its other keys, since the last of two counts.
            let keys = text[start..].iter().take_while(|byte| !b"{}".contains(byte)).count();
            (start + keys..start + keys, (0..8).map(|_| any_key(rng)).collect::<String>().into())
        }
        (5, Some(_)) => (word, pick(NAMES, rng).into()),
        (6, _) => (word, text[any_run(text, rng, is_in_word)].to_vec()),
        (7, _) => (line.clone(), [&text[line], b"\n"].concat().repeat(rng.usize(..4))),
        _ => (any_run(text, rng, is_in_number), pick(NUMBERS, rng).into()),
    };
    text.splice(place, new);
}

fn any_key(rng: &mut Rng) -> String {
    let (key, values) = match rng.u8(..40) {
        0 => ("classname", if rng.bool() { BRUSH_CLASSES } else { POINT_CLASSES }),
        1..6 => (pick(GAME_KEYS, rng), NAMES),
        6..16 => (pick(COMPILER_KEYS, rng), NUMBERS),
        _ => (pick(GAME_KEYS, rng), NUMBERS),
    };
    let count = if values == NUMBERS && rng.u8(..3) == 0 { 3 } else { 1 };
    let value: Vec<_> = (0..count).map(|_| pick(values, rng)).collect();
    format!("\"{key}\" \"{}\"\n", value.join(" "))
}

fn pick(words: &'static str, rng: &mut Rng) -> &'static str {
    words.split(' ').nth(rng.usize(..words.split(' ').count())).unwrap_or_default()
}

/// The first run of bytes that `belong`, from a random place on.
fn any_run(text: &[u8], rng: &mut Rng, belong: impl Fn(u8) -> bool) -> Range<usize> {
    let at = (rng.usize(..text.len())..text.len()).find(|&at| belong(text[at])).unwrap_or(0);
    let before = text[..at].iter().rev().take_while(|&&byte| belong(byte)).count();
    at - before..at + text[at..].iter().take_while(|&&byte| belong(byte)).count()
}
