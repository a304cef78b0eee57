//! The whole game as a player meets it, with no platform in it.
//!
//! [`App`] takes [`Input`] and elapsed time, and gives pixels, [`Event`]s and [`Request`]s. It has no
//! clock, file or window, so a test or a browser can drive it. It joins the crates beside it:
//!
//! | crate | its part |
//! | --- | --- |
//! | `game`, `quake` | rules, which give a `Snapshot` |
//! | `view` | from a snapshot to the picture and the sound |
//! | `editor`, `explorer` | other things to do with a level |
//! | `ui` | keys, and flat drawing |

mod app;
mod bench;
mod loaded;
mod quake_game;

pub use game::{Effect, Event, Sound};
pub use ui::{Canvas, Input, Key};
pub use view::Mixer;

pub use self::app::{App, Mode, Request, Settings};
pub use self::bench::{Timing, bench};
pub use self::loaded::Loaded;
pub use self::quake_game::QuakeGame;
