//! Quake's HUD, in the game's own pictures and letters. They are enlarged by a whole number, and so
//! stay sharp.

use std::collections::HashMap;

use formats::search::TextureSearch;
use formats::wad::Wad;
use formats::{Log, gfx};
use game::snapshot::{Anchor, Art, QuakeHud};
use glam::{IVec2, ivec2};
use ui::{Canvas, Rect};
use world::{Game, Palette};

/// The screen that pieces are laid out on.
const SCREEN: IVec2 = ivec2(320, 200);
const FILES: [&str; 4] = ["gfx/complete.lmp", "gfx/inter.lmp", "gfx/finale.lmp", "gfx/pause.lmp"];

pub struct Artwork {
    pictures: HashMap<String, gfx::Picture>,
    colors: [u32; 256],
}

impl Artwork {
    /// What is missing or damaged is not drawn.
    pub fn new(search: &mut TextureSearch, log: &mut Log) -> Self {
        let wad = search.file("gfx.wad", log).and_then(|bytes| Wad::parse(bytes).ok());
        let files =
            FILES.iter().filter_map(|&name| Some((name.to_owned(), search.file(name, log)?)));
        let lumps = wad.iter().flat_map(Wad::lumps).chain(files);
        let pictures = lumps.filter_map(|(name, bytes)| {
            Some((name.to_ascii_lowercase(), gfx::read(&name, &bytes).ok()?))
        });
        Self {
            pictures: pictures.collect(),
            colors: search.palette(Game::Quake1, log).colors.map(ui::pack),
        }
    }

    pub fn has(&self, picture: &str) -> bool {
        self.pictures.contains_key(picture)
    }

    pub fn draw(&self, canvas: &mut Canvas, hud: &QuakeHud) {
        let frame = canvas.size();
        let scale = ((frame.y + 120) / 330).min(frame.x / SCREEN.x).max(1);
        let spare = frame - SCREEN * scale;
        for piece in &hud.pieces {
            let origin = match piece.anchor {
                Anchor::TopLeft => IVec2::ZERO,
                Anchor::Middle => spare / 2,
                Anchor::Bottom => ivec2(spare.x / 2, spare.y),
            };
            let mut corner = origin + piece.place * scale;
            match &piece.art {
                Art::Text(letters) => {
                    let Some(sheet) = self.pictures.get("conchars") else { continue };
                    for (place, &letter) in
                        (0..).zip(letters).filter(|(_, letter)| **letter != b' ')
                    {
                        let part = Rect::new(
                            ivec2(i32::from(letter % 16), i32::from(letter / 16)) * 8,
                            IVec2::splat(8),
                        );
                        self.paste(
                            canvas,
                            (sheet, part),
                            corner + IVec2::X * 8 * scale * place,
                            scale,
                            255,
                        );
                    }
                }
                Art::Picture(name) | Art::CenteredPicture(name) | Art::Backing(name) => {
                    let Some(picture) = self.pictures.get(name) else { continue };
                    let size =
                        ivec2(picture.width as i32, (picture.indices.len() / picture.width) as i32);
                    if let Art::CenteredPicture(_) = piece.art {
                        corner.x -= size.x * scale / 2;
                    }
                    let alpha = if let Art::Backing(_) = piece.art { 192 } else { 255 };
                    self.paste(
                        canvas,
                        (picture, Rect::new(IVec2::ZERO, size)),
                        corner,
                        scale,
                        alpha,
                    );
                }
            }
        }
    }

    fn paste(
        &self,
        canvas: &mut Canvas,
        (picture, part): (&gfx::Picture, Rect),
        corner: IVec2,
        scale: i32,
        alpha: u8,
    ) {
        for (first, pixels) in canvas.rows(Rect::new(corner, part.size() * scale)) {
            let (from, cut) =
                (part.min + (first - corner) / scale, ((first.x - corner.x) % scale) as usize);
            let indices = &picture.indices[from.y as usize * picture.width + from.x as usize..];
            // The frame's edge may cut the first texel short.
            let (head, rest) = pixels.split_at_mut(pixels.len().min(scale as usize - cut));
            for (run, &index) in
                std::iter::once(head).chain(rest.chunks_mut(scale as usize)).zip(indices)
            {
                let color = self.colors[usize::from(index)];
                match (index, alpha) {
                    (Palette::TRANSPARENT, _) => {}
                    (_, 255) => run.fill(color),
                    _ => run.iter_mut().for_each(|pixel| *pixel = ui::mix(*pixel, color, alpha)),
                }
            }
        }
    }
}
