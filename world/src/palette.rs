//! The 256 colours that indexed textures refer to.

/// sRGB colours, of which the last few may glow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette {
    pub colors: [[u8; 3]; 256],
    /// Colours from this index on ignore light: 224 in Quake, and 256 where none do.
    pub first_fullbright: u16,
}

impl Palette {
    /// In a fence texture, this index is a hole.
    pub const TRANSPARENT: u8 = 255;
}

impl Default for Palette {
    /// Greys, for a level whose palette is not known yet.
    fn default() -> Self {
        Self { colors: std::array::from_fn(|index| [index as u8; 3]), first_fullbright: 256 }
    }
}
