//! `misc_sign`: a line of text on a plate that hangs in the air.

use std::sync::Arc;

use game::cast::Keys;
use glam::{IVec2, Vec2};
use render::{Blend, Picture};
use ui::{Canvas, Painter, Rect};
use world::Entity;

use super::{Reader, Sprite};

const PLATE: u32 = 0x1F3A4D;
const LETTERS: i32 = 40;
const MAX_LETTERS: usize = 48;
const MAX_SIGNS: usize = 2000;
/// A sign with many words gets smaller letters.
const WIDEST: f32 = 56.0;

impl Reader<'_> {
    pub(super) fn sign(&mut self, number: usize, entity: &Entity) {
        let text: String =
            entity.text("message").unwrap_or_default().chars().take(MAX_LETTERS).collect();
        if self.scenery.sprites.len() >= MAX_SIGNS {
            return;
        }
        let font = self.font.get_or_insert_default();
        let size = IVec2::new(font.width(&text, LETTERS) + LETTERS, LETTERS * 3 / 2);
        let picture = self.pictures.entry(format!("\n{text}")).or_insert_with(|| {
            let mut pixels = vec![PLATE; size.element_product() as usize];
            let mut painter =
                Painter { canvas: &mut Canvas::new(&mut pixels, size.x as usize), font };
            let pen = ui::Pen { size: LETTERS, ..painter.pen().centered() };
            painter.label(Rect::new(IVec2::ZERO, size), pen, &text);
            let rgba: Vec<u8> =
                pixels.iter().flat_map(|pixel| (pixel << 8 | 255).to_be_bytes()).collect();
            Arc::new(Picture::new(size.x as u32, size.y as u32, &rgba))
        });
        let shape = Vec2::new(size.x as f32 / size.y as f32, 1.0);
        self.scenery.sprites.push(Sprite {
            entity: number,
            starts_on: true,
            center: entity.place(),
            size: shape * entity.positive("height").unwrap_or((WIDEST / shape.x).min(10.0)),
            picture: picture.clone(),
            color: [255; 4],
            blend: Blend::Alpha,
        });
    }
}
