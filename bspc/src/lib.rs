//! The map compiler: brushes in, a level with visibility and light out.
#![forbid(unsafe_code)]

mod check;
pub mod cli;
#[allow(dead_code, unused_imports)]
mod light;
mod observer;
mod options;
pub mod texture;
#[allow(dead_code, unused_imports)]
mod vis;

pub use check::check;
pub use observer::{Observer, Stage};
pub use options::{LightQuality, Options, VisQuality};
