//! The map compiler: brushes in, a level with visibility and light out.
//!
//! There is one module for each stage, and `compile.rs` calls them in this order:
//!
//! ```text
//! source → brush → csg → flood → tree → face → portal → cluster → hull → emit → vis → light
//! ```
#![forbid(unsafe_code)]
// A browser has no use for what only the commands call.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

mod ambient;
mod area;
mod bevel;
mod boxes;
mod brush;
mod cell;
mod check;
#[cfg(not(target_family = "wasm"))]
pub mod cli;
mod cluster;
mod compile;
mod csg;
pub mod editor;
mod emit;
mod epsilon;
mod face;
mod fill;
mod flood;
pub mod handout;
mod hull;
mod leak;
mod light;
mod material;
mod model;
mod observer;
mod open;
mod options;
mod outline;
pub mod plan;
mod portal;
mod prefab;
pub mod record;
mod source;
mod splitter;
pub mod terrain;
pub mod texture;
mod tree;
mod update;
mod vis;
mod wafer;
mod words;

pub use brush::brush_sides;
pub use cell::Cell;
pub use check::check;
pub use compile::{CompileError, Compiled, compile};
pub use leak::Leak;
pub use observer::{Observer, Stage};
pub use open::{Opened, open, to_map};
pub use options::{LightQuality, Options, VisQuality};
pub use source::game;
