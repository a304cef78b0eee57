//! A record of how a level's tree was built, for the explorer and the [`handout`] to show.
//!
//! Nothing here builds a tree. The compiler tells its [`Observer`](bspc::Observer) of each
//! decision, and [`Recording::new`] puts those in the tree's order, whichever thread they came
//! from. Cells and their polygons would fill the memory, so they are cut again when asked for.
//!
//! The words are a classroom's: a *wall* is any polygon that the tree must hold, floors included,
//! and a *cell* is the convex piece of space that a node or a leaf stands for.
#![forbid(unsafe_code)]

mod caption;
pub mod diagram;
pub mod handout;
mod query;
mod recorder;
mod recording;
pub mod tidy;

pub use bspc::record::{
    Brush, Candidate, Fate, Flood, Heuristic, Leaf, Origin, Part, Portal, Reason, Recipe, Score,
    Split, Subject, Wall,
};

pub use self::caption::{SPLIT_COLUMNS, SPLIT_NOTE, Step};
pub use self::recording::{Counts, Recording};
