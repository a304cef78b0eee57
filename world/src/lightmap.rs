//! Where a face's lightmap lies. No format stores this: every engine works it out from the corners.

use glam::{DVec2, IVec2, UVec2};

use crate::{Face, LevelData};

/// Texels between one luxel and the next.
pub const LUXEL_SIZE: i32 = 16;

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

impl Face {
    pub fn style_count(&self) -> usize {
        self.styles.iter().take_while(|&&style| style != NO_STYLE).count()
    }
}

impl LevelData {
    pub fn lightmap_extent(&self, face: &Face) -> LightmapExtent {
        /// Far beyond any real face, and small enough that texels stay within an `i32`.
        const LIMIT: f64 = (1 << 25) as f64;
        let axes = self.surfaces[face.surface].axes.map(|axis| axis.as_dvec4());
        let (mut min, mut max) = (DVec2::splat(LIMIT), DVec2::splat(-LIMIT));
        for point in self.face_points(face) {
            // Summed wide and then rounded, as the x87 did. Engines copy that, since another
            // rounding can give another size, which shears the whole lightmap.
            let texel = axes.map(|axis| f64::from(axis.dot(point.as_dvec3().extend(1.0)) as f32));
            let luxel = DVec2::from(texel) / f64::from(LUXEL_SIZE);
            let luxel = luxel.max(DVec2::splat(-LIMIT)).min(DVec2::splat(LIMIT));
            (min, max) = (min.min(luxel), max.max(luxel));
        }
        let first = min.floor().as_ivec2();
        let size = (max.ceil().as_ivec2() - first).max(IVec2::ZERO).as_uvec2() + 1;
        LightmapExtent { first, size }
    }
}
