//! What a renderer can be told, and what it tells.

use crate::Simd;

/// How a renderer draws. The default is the true picture, by the fastest kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub simd: Simd,
    /// Leaves out what the level's PVS says cannot be seen. The picture is the same without it.
    pub pvs: bool,
    /// Draws in the 256 colours of the level's palette.
    pub palette_look: bool,
    /// Makes the level's textures a plain grey, so that only their light is seen.
    pub lightmaps_only: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { simd: Simd::default(), pvs: true, palette_look: false, lightmaps_only: false }
    }
}

/// What each stage of a frame left for the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The open ones: those that an eye can be in.
    pub leaves: usize,
    pub leaves_in_pvs: usize,
    /// The faces of the world.
    pub faces: usize,
    pub faces_in_pvs: usize,
    /// Those of the PVS that touch the frustum and look at the eye.
    pub faces_in_view: usize,
    /// The faces that went to the bands, brush models' too. Some of them turn out to be hidden.
    pub faces_drawn: usize,
    /// The runs of up to 16 pixels that faces were painted in.
    pub spans: usize,
    /// The triangles of meshes that went to the bands.
    pub triangles: usize,
    pub surfaces_built: usize,
    pub cache_bytes: usize,
}
