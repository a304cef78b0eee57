//! What stands in for a texture that is not found. Some maps come with none at all, so it must be
//! pleasant to walk through: a quiet grid, in a tint that tells one texture from the next.

use world::{Palette, Texture};

use crate::indexed::{Indexer, LinearPicture, Style, to_linear};

const SIDE: usize = 64;
const TINTS: [[u8; 3]; 6] = [
    [123, 123, 123],
    [131, 111, 91],
    [99, 99, 99],
    [139, 119, 107],
    [95, 115, 103],
    [103, 103, 131],
];

pub fn placeholder(name: &str, palette: &Palette) -> Texture {
    let lower = name.to_lowercase();
    let last = lower.rsplit('/').next().unwrap_or(&lower);
    let has = |words: &[&str]| words.iter().any(|word| last.contains(word));
    let (tint, contrast) = if last.starts_with("sky") {
        ([115, 135, 175], 0.0)
    } else if has(&["lava"]) {
        ([175, 75, 31], 1.0)
    } else if has(&["slime", "sewer"]) {
        ([83, 107, 39], 1.0)
    } else if last.starts_with('*') || has(&["water", "wter"]) {
        ([63, 83, 123], 1.0)
    } else {
        let hash = lower.bytes().fold(0u32, |hash, byte| hash.wrapping_mul(31) ^ u32::from(byte));
        (TINTS[hash as usize % TINTS.len()], 1.0)
    };
    let style = Style::for_name(name);
    let is_fence = style.hole == Some(Palette::TRANSPARENT);
    let picture = LinearPicture::from_fn(SIDE, SIDE, |x, y| {
        let on_grid = x % 32 == 0 || y % 32 == 0;
        let dark = (x / 32 + y / 32) % 2 == 0;
        let shade = 1.0 - contrast * if on_grid { 0.45 } else { f32::from(dark) * 0.22 };
        let is_hole = is_fence && x % 16 >= 4 && y % 16 >= 4;
        (to_linear(tint) * shade).extend(1.0) * f32::from(!is_hole)
    });
    Texture { placeholder: true, ..Indexer::new(palette.clone()).texture(name, &picture, style) }
}
