//! Indexed textures with their mip levels.

use std::sync::Arc;

use crate::index::Id;
use crate::palette::Palette;

pub const MIP_LEVELS: usize = 4;

/// A picture of palette indices, at full, half, quarter and eighth size.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Texture {
    pub name: String,
    pub width: u32,
    pub height: u32,
    /// Rows from the top, each level of the size that [`Texture::mip_size`] gives.
    pub mips: [Vec<u8>; MIP_LEVELS],
    /// Its own, as in Half-Life. `None` if it is in the level's.
    pub palette: Option<Arc<Palette>>,
    /// The picture was not found, and these texels stand in for it.
    pub placeholder: bool,
    /// The next frame, where a Quake 2 texture is animated. Quake 1 animates by name: `+0…`, `+1…`.
    pub next_frame: Option<Id<Texture>>,
}

impl Texture {
    pub fn mip_size(&self, level: usize) -> (usize, usize) {
        ((self.width as usize >> level).max(1), (self.height as usize >> level).max(1))
    }
}
