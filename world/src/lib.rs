//! The things that a level is made of, and the questions that it answers. No I/O.
//!
//! Units and angles are Quake's: z is up, angles are degrees, yaw 0 looks along +x and 90 along +y,
//! and positive pitch looks down. The compiler's geometry ([`DPlane`], [`DBounds`], [`Winding`]) is
//! `f64`; a finished [`Level`] is `f32`, as its file is.
#![forbid(unsafe_code)]

mod bounds;
pub mod bytes;
mod entity;
mod flags;
mod index;
mod level;
mod light_grid;
mod lightmap;
mod locate;
pub mod mesh;
mod palette;
mod partition;
mod plane;
mod portal;
mod provenance;
mod special_names;
mod target;
mod texture;
mod trace;
mod validate;
mod visibility;
mod winding;

pub use bounds::{Bounds, DBounds};
pub use entity::Entity;
pub use flags::{Contents, SurfaceFlags};
pub use index::{Id, Span, Table};
pub use level::*;
pub use light_grid::{GridBlock, GridChild, GridLight, GridNode, LightGrid};
pub use lightmap::{CLASSIC_SHIFT, LUXEL_SIZE, Lightmap, LightmapExtent, NO_STYLE};
pub use palette::Palette;
pub use partition::{Cells, Fork, Partition};
pub use plane::{DPlane, Plane};
pub use portal::{Portal, PortalGraph};
pub use provenance::Provenance;
pub use special_names::{Clipping, Meaning};
pub use target::{Game, Layout, LightRules, PLAYER_BOX, Target};
pub use texture::{MIP_LEVELS, Texture};
pub use trace::{Placement, Sweep, Trace, TraceObserver};
pub use validate::InvalidLevel;
pub use visibility::{ClusterSet, Visibility};
pub use winding::{Side, Split, Winding};
