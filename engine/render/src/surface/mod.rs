//! Texture × light, worked out once for each face and kept as finished pixels.

mod animation;
mod assets;
mod build;
mod cache;
mod lighting;
mod material;
mod mesh_light;
mod mip;
mod second_look;
mod texture;

pub(crate) use assets::Assets;
pub(crate) use cache::{Cache, Recipe, Slot};
pub(crate) use lighting::Lighting;
pub(crate) use material::{Material, Materials, Opacity};
pub(crate) use mesh_light::MeshLight;
pub(crate) use mip::Mip;
pub use second_look::SecondLook;
pub(crate) use second_look::turned_sky;
pub use texture::Replacement;
pub(crate) use texture::{Layout, Textures};
