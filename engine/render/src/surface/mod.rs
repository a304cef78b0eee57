//! Texture × light, worked out once for each face and kept as finished pixels.

mod animation;
mod assets;
mod build;
mod cache;
mod lighting;
mod material;
mod mesh_light;
mod second_look;
mod texture;

pub(crate) use assets::Assets;
pub(crate) use cache::{Cache, Recipe, Slot};
pub(crate) use lighting::Lighting;
pub(crate) use material::{Material, Materials, Opacity};
pub(crate) use mesh_light::MeshLight;
pub use second_look::SecondLook;
pub(crate) use second_look::turned_sky;
pub(crate) use texture::{Layout, Textures};

/// A level's own four mip levels, and a fifth, of one texel for each luxel, for enormous faces.
const MIPS: usize = 5;

/// The mip level for a surface whose full-size texels cover this many pixels each, by Quake's rule.
#[inline]
pub(crate) fn mip_for(pixels_per_texel: f32) -> usize {
    [1.0, 0.4, 0.2].iter().filter(|&&least| pixels_per_texel < least).count()
}
