//! From true colour to palette indices with mip levels.

mod convert;
mod linear;
mod nearest;
mod tile;

use glam::{UVec2, Vec3};
use rustc_hash::FxHashMap;
use world::{Game, Palette, SurfaceFlags, Texture};

pub use convert::{Conversion, convert};
pub use linear::{LinearPicture, to_linear, to_srgb};
use nearest::Nearest;

/// How colours are chosen.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// Colours that glow in the dark may be used.
    pub fullbright: bool,
    /// The share of each texel's error that is spread to its neighbours, from 0 to 1.
    pub dither: f32,
    /// The index that stands for what is transparent, and for nothing else.
    pub hole: Option<u8>,
}

impl Style {
    /// With the hole that Quake gives a texture of this name: 255 in a fence, and 0 in a sky.
    pub fn for_name(name: &str) -> Self {
        let hole = match SurfaceFlags::from_quake1_name(name) {
            SurfaceFlags::ALPHA_TEST => Some(Palette::TRANSPARENT),
            SurfaceFlags::SKY => Some(0),
            _ => None,
        };
        Self { hole, ..Self::default() }
    }

    /// For a picture file. In Quake 2 a face's flags make a fence, so any texture may have holes.
    pub fn for_loose(name: &str, game: Game) -> Self {
        match game.target().face_flags {
            false => Self::for_name(name),
            true => Self { hole: Some(Palette::TRANSPARENT), ..Self::default() },
        }
    }
}

/// The size nearest to `size` whose sides are multiples of 16, as Quake needs, and at most `most`.
pub fn texture_size(size: UVec2, most: u32) -> UVec2 {
    let shrink = (f64::from(most) / f64::from(size.max_element())).min(1.0);
    let sixteens = (size.as_dvec2() * shrink / 16.0).round().as_uvec2();
    sixteens.min(UVec2::splat(most / 16)).max(UVec2::ONE) * 16
}

/// Makes textures for one palette, and gets quicker as it goes.
pub struct Indexer {
    palette: Palette,
    by_range: FxHashMap<(u16, u16), Nearest>,
}

impl Indexer {
    pub fn new(palette: Palette) -> Self {
        Self { palette, by_range: FxHashMap::default() }
    }

    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    pub fn texture(&mut self, name: &str, picture: &LinearPicture, style: Style) -> Texture {
        let mut texture = Texture {
            name: name.to_owned(),
            width: picture.width as u32,
            height: picture.height as u32,
            mips: [self.indices(picture, style), Vec::new(), Vec::new(), Vec::new()],
            ..Texture::default()
        };
        for level in 1..texture.mips.len() {
            let (width, height) = texture.mip_size(level);
            texture.mips[level] = self.indices(&picture.resized(width, height), style);
        }
        texture
    }

    /// Changes a texture that was made for the palette `from`. What glowed still does, if it can.
    pub(crate) fn remap(&mut self, texture: &mut Texture, from: &Palette, hole: Option<u8>) {
        if from.colors == self.palette.colors {
            return;
        }
        let table: [u8; 256] = std::array::from_fn(|index| {
            let fullbright = index >= usize::from(from.first_fullbright);
            let nearest = self.nearest(Style { fullbright, hole, dither: 0.0 });
            hole.filter(|&hole| usize::from(hole) == index)
                .unwrap_or_else(|| nearest.index(from.colors[index]))
        });
        texture.mips.iter_mut().flatten().for_each(|index| *index = table[usize::from(*index)]);
    }

    /// Never index 255: Quake 2 takes it for a hole in any texture.
    fn nearest(&mut self, style: Style) -> &mut Nearest {
        let first = u16::from(style.hole == Some(0));
        let end = if style.fullbright { 255 } else { self.palette.first_fullbright.min(255) };
        let among = || Nearest::among(&self.palette, first..end);
        self.by_range.entry((first, end)).or_insert_with(among)
    }

    /// Floyd and Steinberg's error diffusion, in linear light.
    fn indices(&mut self, picture: &LinearPicture, style: Style) -> Vec<u8> {
        let shown = self.palette.colors.map(to_linear);
        let nearest = self.nearest(style);
        let mut indices = Vec::with_capacity(picture.texels.len());
        let mut below = vec![Vec3::ZERO; picture.width + 2];
        for row in picture.texels.chunks(picture.width) {
            let owed = std::mem::replace(&mut below, vec![Vec3::ZERO; picture.width + 2]);
            let mut error = Vec3::ZERO;
            for (x, texel) in row.iter().enumerate() {
                if texel.w < 0.5
                    && let Some(hole) = style.hole
                {
                    indices.push(hole);
                    continue;
                }
                let color = texel.truncate() / texel.w.max(f32::MIN_POSITIVE);
                let wanted = (color + owed[x + 1] + error * 7.0).clamp(Vec3::ZERO, Vec3::ONE);
                let index = nearest.index(to_srgb(wanted));
                indices.push(index);
                if style.dither > 0.0 {
                    error = (wanted - shown[usize::from(index)]) * (style.dither / 16.0);
                    below[x] += error * 3.0;
                    below[x + 1] += error * 5.0;
                    below[x + 2] += error;
                }
            }
        }
        indices
    }
}
