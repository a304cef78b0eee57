//! The game, in three layers.
//!
//! 1. `game` is state and rules, stepped by a fixed tick.
//! 2. [`App`] takes [`Input`] and elapsed time, and gives pixels, [`Event`]s and [`Request`]s.
//!    It has no clock, file or window, so a test or a browser can drive it.
//! 3. [`cli`] and `platform` put it in a window.
//!
//! A module imports only from the rows above its own.
//!
//! | modules | their part |
//! | --- | --- |
//! | `input`, `octree`, `ui` | keys, boxes in space, and flat drawing |
//! | `game` | the rules |
//! | `stage`, `replay` | what a level puts on show, and play from a file of keys |
//! | `sound` | what is heard |
//! | `loaded` | a level with the files that it names |
//! | `view` | from a game and a camera to pixels |
//! | `editor`, `explorer`, `bench` | other things to do with a level |
//! | `app` | all of these behind one door |
//! | `platform` | the window and the loudspeaker |
//! | `cli` | the commands, with their files, threads and sockets |
// A browser has no use for what only the commands call.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

mod app;
mod bench;
#[cfg(not(target_family = "wasm"))]
pub mod cli;
mod editor;
mod explorer;
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod exposed;
mod game;
mod input;
mod loaded;
mod octree;
#[cfg(not(target_family = "wasm"))]
mod platform;
mod replay;
mod sound;
mod stage;
mod ui;
mod view;

pub use app::{App, Request, Settings};
pub use bench::{Timing, bench};
pub use game::{Effect, Event, Sound};
pub use input::{Input, Key};
pub use loaded::Loaded;
pub use sound::Mixer;
pub use ui::Canvas;
