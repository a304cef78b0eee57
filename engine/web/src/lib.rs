//! The engine and the compiler, for a web page.
//!
//! The page runs this in a worker and talks to it in JSON: an [`Order`] goes in, and [`News`] comes
//! out. Each level gets a worker of its own, which compiles it and then plays it. So the level
//! before plays on until the new one is ready, and no file can take the page down with it.

mod builtin;
mod converter;
mod draft;
#[cfg(any(target_family = "wasm", clippy))]
mod exports;
mod gallery;
mod keys;
mod level;
mod messages;
mod progress;
mod protocol;
mod screen;
mod session;
mod shelf;
mod site;
mod swatches;
#[cfg(test)]
mod tests;
mod together;

#[cfg(any(target_family = "wasm", clippy))]
pub use exports::start;
pub use protocol::{News, Order, Page};
pub use session::Session;
