//! DejaVu Sans, drawn from its outlines at whatever size is asked for. Other scripts than Latin,
//! Greek and Cyrillic go to `shaping`, except in a page, which leaves people's words to the browser.

use ab_glyph::{Font as _, FontRef, OutlinedGlyph, ScaleFont};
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
    /// Lines that were shaped, each as one glyph.
    lines: FxHashMap<(String, i32), Glyph>,
    #[cfg(not(target_family = "wasm"))]
    shaper: crate::shaping::Shaper,
    /// Ordinary text is no smaller than this, however small the frame.
    pub least_size: i32,
    /// While this is `Some`, each line that is drawn is added to it.
    pub written: Option<Vec<Written>>,
}

/// A line, as it was drawn.
#[derive(Debug)]
pub struct Written {
    pub text: String,
    /// In pixels, as CSS gives the size of a font.
    pub em: f32,
    /// Whether none of it was clipped.
    pub is_whole: bool,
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
        Self {
            face,
            glyphs: FxHashMap::default(),
            lines: FxHashMap::default(),
            #[cfg(not(target_family = "wasm"))]
            shaper: Default::default(),
            least_size: 0,
            written: None,
        }
    }
}

impl Glyph {
    fn of(outlines: &[OutlinedGlyph], advance: f32) -> Self {
        let place = |outline: &OutlinedGlyph| {
            let ab_glyph::Rect { min, max } = outline.px_bounds();
            [min, max].map(|end| IVec2::new(end.x as i32, end.y as i32))
        };
        let around = outlines.iter().map(place).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        let [min, max] = around.unwrap_or_default();
        let width = (max.x - min.x) as usize;
        let mut mask = vec![0u8; width * (max.y - min.y) as usize];
        for outline in outlines {
            let corner = (place(outline)[0] - min).as_uvec2();
            outline.draw(|x, y, cover| {
                let pixel = &mut mask[(corner.y + y) as usize * width + (corner.x + x) as usize];
                // Light letters are blended in sRGB, which thins them. The power puts their weight back.
                *pixel = pixel.saturating_add((cover.powf(0.7) * 255.0) as u8);
            });
        }
        Self { rect: Rect { min, max }, mask, advance: advance.round() as i32 }
    }

    fn draw(&self, canvas: &mut Canvas, corner: IVec2, pen: Pen) {
        let rect = Rect { min: self.rect.min + corner, max: self.rect.max + corner };
        canvas.stencil(rect, &self.mask, pen.color, pen.alpha);
    }
}

impl Font {
    pub fn width(&mut self, text: &str, size: i32) -> i32 {
        if let Some(line) = self.shaped(text, size) {
            return line.advance;
        }
        text.chars().fold(0, |width, letter| width.saturating_add(self.glyph(letter, size).advance))
    }

    pub fn draw(&mut self, canvas: &mut Canvas, mut corner: IVec2, pen: Pen, text: &str) {
        if self.written.is_some() && !text.trim().is_empty() {
            let place = Rect::new(corner, IVec2::new(self.width(text, pen.size), pen.size));
            let (em, is_whole) = (self.em(pen.size), place.within(canvas.clip) == place);
            self.written.get_or_insert_default().push(Written { text: text.into(), em, is_whole });
        }
        if let Some(line) = self.shaped(text, pen.size) {
            return line.draw(canvas, corner, pen);
        }
        for letter in text.chars() {
            if corner.x > canvas.size().x {
                return;
            }
            let glyph = self.glyph(letter, pen.size);
            glyph.draw(canvas, corner, pen);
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
            used += self.width(letter.encode_utf8(&mut [0; 4]), size);
            (used > width && at > 0).then_some(at)
        })
    }

    fn em(&self, size: i32) -> f32 {
        let units = self.face.units_per_em().unwrap_or(1.0);
        size as f32 * LETTER_HEIGHT * units / self.face.height_unscaled()
    }

    /// `None` if `text` can be set letter by letter.
    fn shaped(&mut self, text: &str, size: i32) -> Option<&Glyph> {
        let is_simple = |letter: char| match letter {
            ..'\u{300}' => true,
            // Accents that combine, and the scripts from Hebrew on.
            '\u{300}'..'\u{370}' | '\u{590}'..'\u{1d00}' | '\u{fb1d}'..'\u{ff00}' => false,
            _ => self.face.glyph_id(letter).0 != 0,
        };
        if text.chars().all(is_simple) {
            return None;
        }
        let key = (text.to_owned(), size);
        #[cfg(not(target_family = "wasm"))]
        if !self.lines.contains_key(&key) {
            if self.lines.len() >= MAX_GLYPHS {
                self.lines.clear();
            }
            let (em, baseline) = (self.em(size), baseline(&self.face, size));
            let (outlines, width) = self.shaper.shape(text, em, baseline);
            self.lines.insert(key.clone(), Glyph::of(&outlines, width));
        }
        self.lines.get(&key)
    }

    fn glyph(&mut self, letter: char, size: i32) -> &Glyph {
        if self.glyphs.len() >= MAX_GLYPHS {
            self.glyphs.clear();
        }
        let letter = if letter.is_control() { ' ' } else { letter };
        self.glyphs.entry((letter, size)).or_insert_with(|| rasterize(&self.face, letter, size))
    }
}

fn baseline(face: &FontRef, size: i32) -> f32 {
    (face.as_scaled(size as f32 * LETTER_HEIGHT).ascent() / LETTER_HEIGHT).round()
}

fn rasterize(face: &FontRef, letter: char, size: i32) -> Glyph {
    let scaled = face.as_scaled(size as f32 * LETTER_HEIGHT);
    let mut glyph = scaled.scaled_glyph(letter);
    glyph.position.y = baseline(face, size);
    let advance = scaled.h_advance(glyph.id);
    Glyph::of(scaled.outline_glyph(glyph).as_slice(), advance)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arabic_is_joined_and_runs_from_the_right() {
        let mut font = Font::default();
        // Alef is tall and stands alone; the three behs after it are low, and join.
        let Glyph { rect, mask, advance } =
            font.shaped("\u{627}\u{628}\u{628}\u{628}", 40).unwrap();
        let (top, advance) = (&mask[..rect.size().x as usize * 2], *advance);
        let tallest = top.iter().position(|&cover| cover > 64).unwrap() as i32 % rect.size().x;
        assert!(tallest > rect.size().x * 3 / 4, "{tallest} of {rect:?}");
        assert!(advance < 3 * font.width("\u{628}", 40));
    }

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
