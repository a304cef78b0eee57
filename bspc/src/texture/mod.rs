//! From a picture to an indexed texture with mip levels.

mod tile;

use formats::indexed::{self, Indexer, LinearPicture, Style};
use formats::search::{Builtin, Found};
use formats::wad;
use glam::UVec2;
use image::RgbaImage;
use world::{Palette, Texture};

/// How a picture is converted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conversion {
    /// Left out, it is the picture's own, to the nearest 16 and within `max_side`.
    pub size: Option<UVec2>,
    pub max_side: u32,
    /// Even out a photo's lighting, and join its opposite edges.
    pub tile: bool,
    pub style: Style,
}

pub(crate) fn convert(
    name: &str,
    picture: &RgbaImage,
    how: Conversion,
    indexer: &mut Indexer,
) -> Texture {
    let own_size = || indexed::texture_size(picture.dimensions().into(), how.max_side);
    let [width, height] = how.size.unwrap_or_else(own_size).to_array().map(|side| side as usize);
    let at_size = |w, h| LinearPicture::from_srgb(picture, w, h, how.style.hole.is_none());
    let picture = match how.tile {
        true => tile::seamless(width, height, at_size),
        false => at_size(width, height),
    };
    indexer.texture(name, &picture, how.style)
}

pub(crate) fn builtin_textures(builtin: Builtin, palette: &Palette) -> impl Iterator<Item = Found> {
    let mut indexer = Indexer::new(palette.clone());
    (builtin.texture_names)().into_iter().filter_map(move |n| (builtin.texture)(&n, &mut indexer))
}

/// Every built-in texture, drawn in `palette`, as a WAD for an editor.
pub fn builtin_wad(builtin: Builtin, palette: &Palette) -> Vec<u8> {
    let textures = builtin_textures(builtin, palette).map(|found| found.texture);
    wad::write(&textures.collect::<Vec<_>>(), palette)
}
