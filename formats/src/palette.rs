//! The files that hold a palette.

use world::Palette;

use crate::{Diagnostic, pcx, picture};

pub(crate) const LMP_LEN: usize = 768;

/// Quake's own palette.
pub const QUAKE: Palette = Palette { colors: quake_util::QUAKE_PALETTE, first_fullbright: 224 };

/// Reads Quake's `palette.lmp`, whose last 32 colours glow, Quake 2's `colormap.pcx`, of which none
/// do, or any picture of just 256 pixels.
pub fn read(bytes: &[u8]) -> Result<Palette, Diagnostic> {
    let from = |colors: &[[u8; 3]], first_fullbright| {
        colors.try_into().ok().map(|colors| Palette { colors, first_fullbright })
    };
    let palette = if bytes.len() == LMP_LEN {
        from(bytes.as_chunks().0, QUAKE.first_fullbright)
    } else if pcx::is_pcx(bytes) {
        from(pcx::colors(bytes)?, 256)
    } else {
        let swatches = picture::decode(bytes).ok().map(|picture| picture.into_rgb8());
        swatches.and_then(|swatches| from(swatches.as_chunks().0, QUAKE.first_fullbright))
    };
    palette.ok_or_else(|| {
        Diagnostic::error("bad-palette", "this is not a palette")
            .with_help("give a .lmp of 768 bytes, a 256-colour .pcx, or a picture of 256 pixels")
    })
}
