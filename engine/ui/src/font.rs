//! DejaVu Sans, drawn from its outlines at whatever size is asked for. It covers the Latin, Greek
//! and Cyrillic scripts, among others; a letter that it lacks shows as a box.

use ab_glyph::{Font as _, FontRef, ScaleFont};
use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{Canvas, Pen, Rect};

/// Dragging a window's edge asks for size after size. The cache starts again at this many glyphs.
const MAX_GLYPHS: usize = 2048;

/// The part of a line's height that its letters take.
const LETTER_HEIGHT: f32 = 0.92;

pub struct Font {
    face: FontRef<'static>,
    glyphs: FxHashMap<(char, i32), Glyph>,
}

#[derive(Default)]
struct Glyph {
    /// From the top left corner of its place in the line.
    rect: Rect,
    mask: Vec<u8>,
    advance: i32,
}

impl Default for Font {
    fn default() -> Self {
        let face = FontRef::try_from_slice(dejavu::sans::regular()).expect("the font is built in");
        Self { face, glyphs: FxHashMap::default() }
    }
}

impl Font {
    pub fn width(&mut self, text: &str, size: i32) -> i32 {
        text.chars().fold(0, |width, letter| width.saturating_add(self.glyph(letter, size).advance))
    }

    pub fn draw(&mut self, canvas: &mut Canvas, mut corner: IVec2, pen: Pen, text: &str) {
        for letter in text.chars() {
            if corner.x > canvas.size().x {
                return;
            }
            let glyph = self.glyph(letter, pen.size);
            let rect = Rect { min: glyph.rect.min + corner, max: glyph.rect.max + corner };
            canvas.stencil(rect, &glyph.mask, pen.color, pen.alpha);
            corner.x += glyph.advance;
        }
    }

    /// Cuts `text` into lines no wider than `width`: between words where it can.
    pub fn fold<'a>(&mut self, text: &'a str, size: i32, width: i32) -> Vec<&'a str> {
        let mut lines = Vec::new();
        for mut rest in text.lines() {
            while let Some(overflow) = self.overflow(rest, size, width) {
                let space = rest[..overflow].rfind(' ').filter(|&at| at > 0);
                let cut = if rest[overflow..].starts_with(' ') {
                    overflow
                } else {
                    space.unwrap_or(overflow)
                };
                lines.push(&rest[..cut]);
                rest = rest[cut..].trim_start();
            }
            lines.push(rest);
        }
        lines
    }

    /// Where the first letter is, after the very first, that ends past `width`.
    fn overflow(&mut self, text: &str, size: i32, width: i32) -> Option<usize> {
        let mut used = 0;
        text.char_indices().find_map(|(at, letter)| {
            used += self.glyph(letter, size).advance;
            (used > width && at > 0).then_some(at)
        })
    }

    fn glyph(&mut self, letter: char, size: i32) -> &Glyph {
        if self.glyphs.len() >= MAX_GLYPHS {
            self.glyphs.clear();
        }
        let letter = if letter.is_control() { ' ' } else { letter };
        self.glyphs.entry((letter, size)).or_insert_with(|| rasterize(&self.face, letter, size))
    }
}

fn rasterize(face: &FontRef, letter: char, size: i32) -> Glyph {
    let face = face.as_scaled(size as f32 * LETTER_HEIGHT);
    let mut glyph = face.scaled_glyph(letter);
    glyph.position.y = (face.ascent() / LETTER_HEIGHT).round();
    let advance = face.h_advance(glyph.id).round() as i32;
    let Some(outline) = face.outline_glyph(glyph) else {
        return Glyph { advance, ..Glyph::default() };
    };
    let bounds = outline.px_bounds();
    let [min, max] = [bounds.min, bounds.max].map(|end| IVec2::new(end.x as i32, end.y as i32));
    let width = (max.x - min.x) as usize;
    let mut mask = vec![0; width * (max.y - min.y) as usize];
    // Light letters are blended in sRGB, which thins them. The power puts their weight back.
    outline.draw(|x, y, cover| {
        mask[y as usize * width + x as usize] = (cover.powf(0.7) * 255.0) as u8
    });
    Glyph { rect: Rect { min, max }, mask, advance }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_keeps_every_letter_and_fits_the_width() {
        let mut font = Font::default();
        let text = "Größe и размер\nof_a_word_that_is_far_too_long_for_one_line, at last";
        for width in [0, 40, 150, 5000] {
            let lines = font.fold(text, 20, width);
            assert_eq!(lines.concat().replace(' ', ""), text.replace([' ', '\n'], ""));
            let mut long = lines.iter().filter(|line| line.chars().count() > 1);
            assert!(long.all(|line| font.width(line, 20) <= width));
        }
        assert_eq!(font.fold(text, 20, 5000).len(), 2);
    }
}
