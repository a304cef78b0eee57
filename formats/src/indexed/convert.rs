//! From a picture to an indexed texture with mip levels.

use glam::UVec2;
use image::RgbaImage;
use world::Texture;

use super::{Indexer, LinearPicture, Style, texture_size, tile};

/// How a picture is converted.
#[derive(Clone, Copy, Debug)]
pub struct Conversion {
    /// Left out, it is the picture's own, to the nearest 16 and within `max_side`.
    pub size: Option<UVec2>,
    pub max_side: u32,
    /// Even out a photo's lighting, and join its opposite edges.
    pub tile: bool,
    pub style: Style,
}

pub fn convert(name: &str, picture: &RgbaImage, how: Conversion, indexer: &mut Indexer) -> Texture {
    let own_size = || texture_size(picture.dimensions().into(), how.max_side);
    let [width, height] = how.size.unwrap_or_else(own_size).to_array().map(|side| side as usize);
    let at_size = |w, h| LinearPicture::from_srgb(picture, w, h, how.style.hole.is_none());
    let picture = match how.tile {
        true => tile::seamless(width, height, at_size),
        false => at_size(width, height),
    };
    indexer.texture(name, &picture, how.style)
}
