//! The textures that speak to the compiler, and are seen only in an editor.

use glam::vec2;

use super::noise::Spot;
use super::paint::{Paint, line, rgb};

/// Five rows of three dots, from the top, one octal digit a row.
fn glyph(letter: u8) -> u16 {
    match letter {
        b'c' => 0o74447,
        b'e' => 0o74647,
        b'g' => 0o74557,
        b'h' => 0o55755,
        b'i' => 0o72227,
        b'k' => 0o55655,
        b'l' => 0o44447,
        b'n' => 0o75555,
        b'o' => 0o75557,
        b'p' => 0o75744,
        b'r' => 0o65655,
        b's' => 0o74717,
        b't' => 0o72222,
        _ => 0,
    }
}

/// `word` on a striped ground.
pub fn label(p: Spot, word: &str, color: u32) -> Paint {
    let dot = (p.at - p.size / 2.0) / 2.0 + vec2(word.len() as f32 * 2.0 - 0.5, 2.5);
    let (column, row) = (dot.x as usize, dot.y as usize);
    let inked = dot.min_element() >= 0.0 && row < 5 && column % 4 < 3 && {
        let letter = word.as_bytes().get(column / 4).map_or(0, |&letter| glyph(letter));
        letter >> (14 - row * 3 - column % 4) & 1 == 1
    };
    let stripe = (p.at.element_sum() % 16.0 < 8.0) && (p.at.y - 32.0).abs() > 10.0;
    Paint::flat(rgb(color))
        .shaded(-0.25 * f32::from(stripe) - 0.6 * line(p.squares(64.0).edge, 1.0))
        .stained(rgb(0xffffff), f32::from(inked))
}
