//! The map compiler: brushes in, a level with visibility and light out.
//!
//! There is one folder for each stage, and `pipeline.rs` calls them in this order:
//!
//! ```text
//! input → csg → seal → tree → faces → portals → hulls → emit → vis → light
//! ```
//!
//! Start at [`compile()`]. [`record`] tells an observer
//! how a tree was built.
//!
//! ```
//! use formats::Log;
//! use formats::bsp::{self, Size};
//! use formats::map::{Map, MapBrush, MapEntity};
//! use formats::search::{Builtin, TextureSearch};
//! use glam::{DVec3, Vec3};
//! use world::{Contents, Entity};
//!
//! // Six slabs around a cube of 256 units. `formats::map::parse` gives a `Map` from a file.
//! let (min, max) = (DVec3::splat(-144.0), DVec3::splat(144.0));
//! let walls = DVec3::AXES.into_iter().flat_map(|axis| {
//!     let inwards = axis * 272.0;
//!     [MapBrush::cuboid(min, max - inwards, "wall"), MapBrush::cuboid(min + inwards, max, "wall")]
//! });
//! let room = MapEntity { keys: Entity::new("worldspawn"), brushes: walls.collect() };
//! let lamp = MapEntity { keys: Entity::new("light").with("origin", "0 0 64"), brushes: vec![] };
//! let mut map = Map { game: None, entities: vec![room, lamp] };
//!
//! // `TextureSearch::new` looks in WADs and folders. This one has only placeholders.
//! let mut search = TextureSearch::in_memory(Builtin::EMPTY);
//! let (options, mut log) = (bspc::Options::default(), Log::default());
//! let level = bspc::compile(&map, &mut search, &options, &(), &mut log)?.level;
//! assert_eq!(level.contents_at(Vec3::ZERO), Contents::empty());
//! assert_eq!(level.contents_at(Vec3::splat(136.0)), Contents::SOLID);
//! assert!(bsp::write(&level, Size::Smallest, &mut log)?.bsp.starts_with(b"IBSP"));
//!
//! // With a wall gone, the lamp can reach the void.
//! map.entities[0].brushes.pop();
//! let error = bspc::compile(&map, &mut search, &options, &(), &mut log).unwrap_err();
//! assert_eq!(error.leak().unwrap().entity, "light");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]

mod check;
mod compile;
mod csg;
mod decompile;
mod emit;
mod epsilon;
mod error;
mod faces;
mod hulls;
mod input;
mod light;
mod observer;
mod options;
mod patch;
mod pipeline;
mod portals;
pub mod record;
mod seal;
mod tree;
mod update;
mod vis;

pub use check::check;
pub use compile::{Compiled, compile, geometry, light, vis};
pub use decompile::{Detail, decompile};
pub use error::CompileError;
pub use input::brush::brush_sides;
pub use input::entities::game;
pub use observer::{Cancelled, Observer, Stage};
pub use options::{LightQuality, Options, VisQuality};
pub use patch::{Inventory, patch, relight};
pub use pipeline::Geometry;
pub use seal::leak::Leak;
pub use tree::cell::Cell;
pub use update::{entities_with_styles, updated_entities};
