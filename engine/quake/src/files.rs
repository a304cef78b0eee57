//! The game's files, which the rules ask for and never open.

use std::sync::Arc;

use world::Level;

/// A game's folder, with `id1` behind it. Names come from the game's code: trust none.
pub trait GameFiles: Send + Sync {
    /// The contents of a file such as `progs.dat` or `progs/armor.mdl`.
    fn file(&self, name: &str) -> Option<Vec<u8>>;

    /// A level such as `maps/e1m1.bsp`, or an item's box such as `maps/b_bh10.bsp`; or why not.
    fn level(&self, path: &str) -> Result<Arc<Level>, String>;
}
