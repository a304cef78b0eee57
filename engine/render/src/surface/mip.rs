//! The sizes at which a texture is used.

use world::LUXEL_SIZE;

/// A mip level: 0 is the texture's own size, and each level above is half the one before. Below 0
/// are the finer levels of a replacement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mip(pub i8);

impl Mip {
    pub const FINEST: Self = Self(-2);
    pub const OWN: Self = Self(0);
    /// One texel for each luxel, for enormous faces.
    pub const COARSEST: Self = Self(4);
    pub const COUNT: usize = Self::COARSEST.index() + 1;

    /// For a surface whose full-size texels cover this many pixels each, by Quake's rule.
    #[inline]
    pub fn for_scale(pixels_per_texel: f32) -> Self {
        let coarser = [4.0, 2.0, 1.0, 0.4, 0.2].iter().filter(|&&least| pixels_per_texel < least);
        Self(Self::FINEST.0 + coarser.count() as i8)
    }

    #[inline]
    pub const fn index(self) -> usize {
        (self.0 - Self::FINEST.0) as usize
    }

    /// How often a picture that has no finer levels is halved.
    #[inline]
    pub fn halvings(self) -> usize {
        self.0.max(0) as usize
    }

    /// A luxel is 2 to this power of its texels wide.
    #[inline]
    pub fn luxel_bits(self) -> u32 {
        LUXEL_SIZE.ilog2().wrapping_add_signed(-i32::from(self.0))
    }

    /// A length in full-size texels, in its own.
    #[inline]
    pub fn of(self, texels: i32) -> i32 {
        (texels << -Self::FINEST.0) >> self.index()
    }

    /// Its texels for each of full size.
    #[inline]
    pub fn scale(self) -> f32 {
        (1 << self.luxel_bits()) as f32 / LUXEL_SIZE as f32
    }
}
