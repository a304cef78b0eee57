//! Quake itself: the machine that runs a game's QuakeC, the server whose rules it drives, and the
//! client that hears that server. There is no window, clock or file here.
//!
//! ```text
//! Command → server (progs → machine → builtins, physics) → protocol → client → Snapshot
//!                                                       demo ↗
//! ```
//!
//! A [`Session`] holds them all, and is what a program uses.

mod angles;
mod client;
mod console;
mod demo;
mod error;
mod files;
pub mod limits;
mod machine;
mod numbers;
mod progs;
pub mod protocol;
mod server;
mod session;

mod tokens;

pub use self::client::Pack;
pub use self::error::Error;
pub use self::files::GameFiles;
pub use self::server::{Command, EntityReport, Report};
pub use self::session::{Request, Session};

/// The length of a tick in seconds. Quake's physics depend on it, and were tuned at this rate.
pub const TICK: f64 = 1.0 / 72.0;
