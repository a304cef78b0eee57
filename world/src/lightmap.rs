//! Where a face's lightmap lies.
//!
//! The classic one has a luxel every 16 texels, and no format stores its place: every engine works
//! that out from the corners. A face may have a second one with a mapping of its own, for engines
//! that can draw it. [`LevelData::lightmap`] gives the better of the two.

use glam::{DVec2, IVec2, UVec2, Vec2, Vec3, Vec4};

use crate::{Face, LevelData};

/// Texels between one luxel of a classic lightmap and the next.
pub const LUXEL_SIZE: i32 = 16;

/// The [`Lightmap::shift`] of a classic lightmap.
pub const CLASSIC_SHIFT: u8 = LUXEL_SIZE.ilog2() as u8;

/// Ends the list of a face's light styles.
pub const NO_STYLE: u8 = 255;

/// The grid of luxels that covers a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LightmapExtent {
    /// The first luxel lies at texel `first * LUXEL_SIZE`.
    pub first: IVec2,
    /// Luxels across and down, both ends included.
    pub size: UVec2,
}

impl LightmapExtent {
    /// The number of luxels for one style.
    pub fn count(&self) -> usize {
        (self.size.x as usize).saturating_mul(self.size.y as usize)
    }
}

/// A face's luxels, and how they are laid on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lightmap {
    /// Where it starts in the level's `luxels`: for each of the face's styles, row by row.
    pub first: u32,
    /// Luxels across and down. Neither is 0.
    pub size: UVec2,
    /// `axis · (x, y, z, 1)` is a point's column, then its row. Luxels lie at whole numbers.
    pub axes: [Vec4; 2],
    /// If it follows the texture, there is a luxel every `1 << shift` texels.
    pub shift: Option<u8>,
}

impl Lightmap {
    /// The number of luxels for one style.
    pub fn count(&self) -> usize {
        (self.size.x as usize).saturating_mul(self.size.y as usize)
    }

    /// The column and the row of a point of the face.
    #[inline]
    pub fn place(&self, point: Vec3) -> Vec2 {
        Vec2::from(self.axes.map(|axis| axis.dot(point.extend(1.0))))
    }

    /// The four luxels around `place` in the face's `layer`th style, each with its share.
    #[inline]
    pub fn around(&self, place: Vec2, layer: usize) -> [(usize, f32); 4] {
        let last = self.size - 1;
        let place = place.max(Vec2::ZERO).min(last.as_vec2());
        let (corner, part) = (place.as_uvec2(), place.fract());
        let first = self.first as usize + layer * self.count();
        [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| {
            let at = (corner + step).min(last);
            let share = (Vec2::ONE - part - step.as_vec2()).abs().element_product();
            (first + at.y as usize * self.size.x as usize + at.x as usize, share)
        })
    }
}

impl Face {
    pub fn is_lit(&self) -> bool {
        self.lightmap.is_some() || self.own_lightmap.is_some()
    }
    pub fn style_count(&self) -> usize {
        self.styles.iter().take_while(|&&style| style != NO_STYLE).count()
    }
}

impl LevelData {
    /// The face's own lightmap, or else its classic one.
    pub fn lightmap(&self, face: &Face) -> Option<Lightmap> {
        match face.own_lightmap {
            Some(own) => Some(self.lightmaps[own]),
            None => Some(self.lightmap_along_texture(face, CLASSIC_SHIFT, face.lightmap?)),
        }
    }

    /// The light of one style at a point of a face, blended as an engine blends it. 128 shows a
    /// texture as it was drawn.
    pub fn light_on(&self, face: &Face, point: Vec3, style: u8) -> Vec3 {
        let layer = face.styles[..face.style_count()].iter().position(|&known| known == style);
        let Some((lightmap, layer)) = self.lightmap(face).zip(layer) else { return Vec3::ZERO };
        let around = lightmap.around(lightmap.place(point), layer).into_iter();
        around.map(|(luxel, share)| Vec3::from(self.luxels[luxel].map(f32::from)) * share).sum()
    }

    /// The lightmap that starts at `first`, and has a luxel every `1 << shift` texels.
    pub fn lightmap_along_texture(&self, face: &Face, shift: u8, first: u32) -> Lightmap {
        let texels = f32::from(shift).exp2();
        let extent = self.extent_in(face, texels.into());
        let axes = [0, 1].map(|axis| {
            self.surfaces[face.surface].axes[axis] / texels - Vec4::W * extent.first[axis] as f32
        });
        Lightmap { first, size: extent.size, axes, shift: Some(shift) }
    }

    /// Where the face's classic lightmap lies.
    pub fn lightmap_extent(&self, face: &Face) -> LightmapExtent {
        self.extent_in(face, LUXEL_SIZE.into())
    }

    /// The same, for a luxel every `luxel_size` texels.
    pub fn extent_in(&self, face: &Face, luxel_size: f64) -> LightmapExtent {
        /// Far beyond any real face, and small enough that texels stay within an `i32`.
        const LIMIT: f64 = (1 << 25) as f64;
        let axes = self.surfaces[face.surface].axes.map(|axis| axis.as_dvec4());
        let (mut min, mut max) = (DVec2::splat(LIMIT), DVec2::splat(-LIMIT));
        for point in self.face_points(face) {
            // Summed wide and then rounded, as the x87 did. Engines copy that, since another
            // rounding can give another size, which shears the whole lightmap.
            let texel = axes.map(|axis| f64::from(axis.dot(point.as_dvec3().extend(1.0)) as f32));
            let luxel = DVec2::from(texel) / luxel_size;
            let luxel = luxel.max(DVec2::splat(-LIMIT)).min(DVec2::splat(LIMIT));
            (min, max) = (min.min(luxel), max.max(luxel));
        }
        let first = min.floor().as_ivec2();
        let size = (max.ceil().as_ivec2() - first).max(IVec2::ZERO).as_uvec2() + 1;
        LightmapExtent { first, size }
    }
}
