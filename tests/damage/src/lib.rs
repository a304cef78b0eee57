//! Damaged input for all that Halfspace reads.
//!
//! Each of the [`targets`] makes sound seeds, and runs a [`Case`] as far through the product as it
//! goes. [`spoil`] damages a case. The fuzzers in `fuzz/`, this crate's test and the sweep through the
//! real programs (`.ci/checks/damage.sh`) all work from these.

mod case;
mod peer;
pub mod room;
mod samples;
mod spoil;
pub mod targets;
mod words;

pub use case::Case;
pub use spoil::spoil;
