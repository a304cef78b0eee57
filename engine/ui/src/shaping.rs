//! Text that cannot be set letter by letter in the built-in font: Chinese, Arabic, Hindi.

use std::sync::LazyLock;

use ab_glyph::{Font as _, FontRef, GlyphId, OutlinedGlyph, point};
use fontdb::{Database, ID, Source, Style, Weight};
use rustc_hash::FxHashMap;
use rustybuzz::{Direction, UnicodeBuffer};
use unicode_bidi::ParagraphBidiInfo;

/// The built-in font and the system's, with the upright ones of usual weight first.
static FONTS: LazyLock<(Database, Vec<ID>)> = LazyLock::new(|| {
    let mut fonts = Database::new();
    let own = fonts.load_font_source(Source::Binary(std::sync::Arc::new(dejavu::sans::regular())));
    fonts.load_system_fonts();
    let mut faces: Vec<_> = fonts.faces().collect();
    faces.sort_by_key(|face| {
        let is_plain = face.style == Style::Normal && face.weight == Weight::NORMAL;
        (!own.contains(&face.id), !is_plain, !face.post_script_name.contains("Sans"))
    });
    let order = faces.iter().map(|face| face.id).collect();
    (fonts, order)
});

#[derive(Default)]
pub(crate) struct Shaper {
    fonts: FxHashMap<char, ID>,
}

impl Shaper {
    /// The glyphs of a line that starts at x = 0, and its width. `em` and `baseline` are in pixels.
    pub fn shape(&mut self, text: &str, em: f32, baseline: f32) -> (Vec<OutlinedGlyph>, f32) {
        let (mut glyphs, mut x) = (Vec::new(), 0.0);
        let (levels, runs) = ParagraphBidiInfo::new(text, None).visual_runs(0..text.len());
        for run in runs {
            let is_leftward = levels[run.start].is_rtl();
            let mut pieces = self.by_font(&text[run]);
            if is_leftward {
                pieces.reverse();
            }
            for (id, piece) in pieces {
                FONTS.0.with_face_data(id, |data, index| {
                    let face = rustybuzz::Face::from_slice(data, index)?;
                    let font = FontRef::try_from_slice_and_index(data, index).ok()?;
                    let unit = em / font.units_per_em()?;
                    let mut buffer = UnicodeBuffer::new();
                    buffer.push_str(&piece);
                    buffer.set_direction(match is_leftward {
                        true => Direction::RightToLeft,
                        false => Direction::LeftToRight,
                    });
                    let shaped = rustybuzz::shape(&face, &[], buffer);
                    for (info, place) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
                        let (right, up) = (place.x_offset as f32, place.y_offset as f32);
                        let at = point(x + right * unit, baseline - up * unit);
                        let glyph = GlyphId(info.glyph_id as u16)
                            .with_scale_and_position(unit * font.height_unscaled(), at);
                        glyphs.extend(font.outline_glyph(glyph));
                        x += place.x_advance as f32 * unit;
                    }
                    Some(())
                });
            }
        }
        (glyphs, x)
    }

    /// Cuts `text` where it needs another font.
    fn by_font(&mut self, text: &str) -> Vec<(ID, String)> {
        let mut pieces: Vec<(ID, String)> = Vec::new();
        for letter in text.chars() {
            let font = *self.fonts.entry(letter).or_insert_with(|| {
                FONTS.1.iter().copied().find(|&id| has(id, letter)).unwrap_or(FONTS.1[0])
            });
            match pieces.last_mut() {
                // A mark or a joiner stays with its letter.
                Some((id, piece))
                    if *id == font || !letter.is_alphanumeric() && has(*id, letter) =>
                {
                    piece.push(letter)
                }
                _ => pieces.push((font, letter.into())),
            }
        }
        pieces
    }
}

fn has(id: ID, letter: char) -> bool {
    let has = |data: &[u8], index| {
        FontRef::try_from_slice_and_index(data, index).is_ok_and(|it| it.glyph_id(letter).0 != 0)
    };
    FONTS.0.with_face_data(id, has).unwrap_or(false)
}
