//! Compiled levels: Quake's and Hexen 2's BSP29 and BSP2, Half-Life's BSP30, and Quake 2's IBSP
//! and QBSP.
//!
//! Each format is a reader and a writer of the one [`Level`]. `container` is the directory of
//! lumps, `disk` the records in them, and `read` and `write` turn those into a level and back.

mod brushlist;
mod carried;
mod choices;
mod container;
mod convert;
mod disk;
mod files;
mod format;
mod light_grid;
mod lighting;
mod limits;
mod load;
mod loadable;
mod looks;
pub mod lumps;
mod provenance;
mod read;
mod record;
mod reopen;
mod texinfo_json;
mod textures;
mod write;

use std::fmt::Display;

use world::Level;

use crate::Diagnostic;
use crate::archive::put_name;
pub use carried::{Carried, carried_textures};
pub use choices::Choices;
pub use convert::convert;
pub use format::{Format, Size};
pub use limits::{Limit, limits};
pub use load::{lit_beside, load};
pub use read::read;
pub use reopen::{Reopened, lit_for, reopen};
pub use write::{
    Written, replace_entities, replace_light, replace_textures, replace_visibility, write, write_as,
};

/// A level, and what kind of file it came from.
#[derive(Clone, Debug)]
pub struct Bsp {
    pub format: Format,
    pub level: Level,
    /// The file holds its palette; otherwise that is a guess.
    has_palette: bool,
}

fn damaged(cause: impl Display) -> Diagnostic {
    Diagnostic::error("damaged-bsp", format!("the level is damaged: {cause}"))
}

fn bad_extra(name: &str) -> Diagnostic {
    let message = format!("the {name} lump is damaged or of a later version; it is left out");
    Diagnostic::warning("bad-bspx", message)
}

/// A name in a field of fixed size, cut short if need be so that a zero ends it.
fn fixed_name<const N: usize>(name: &str) -> [u8; N] {
    let mut field = Vec::new();
    put_name(&mut field, name, N);
    std::array::from_fn(|at| field[at])
}
