//! What a compile tells an [`Observer`](crate::Observer) that records: each decision about the
//! world's tree, as an [`Event`]. The crate `halfspace-explain` puts them in order and draws them.

mod event;
mod flood;
mod parts;
mod stored;
mod subject;

pub(crate) use self::event::Teller;
pub use self::event::{Event, Place};
pub use self::flood::{Fate, Flood};
pub use self::parts::{Brush, Leaf, Origin, Part, Portal, Split};
pub use self::subject::{Rerun, Subject};
// What cuts the cells again must cut them as the compiler did.
pub use crate::epsilon::{CELL, ON_PLANE};
pub use crate::faces::outline::convex_hull;
pub use crate::tree::splitter::{Candidate, Heuristic, Reason, Recipe, Score, Wall};
