//! The relay that lets people walk a level together, and its client. It knows nothing of pixels.
//!
//! ```text
//! relay, client        who is here, chat, poses, the level's file
//! channel, frame       what a datagram holds; messages that arrive once and in order
//! handshake, session   agreeing on keys, and sealing datagrams with them
//! net                  the edge: UDP, WebSocket, and the system's random numbers
//! ```
//!
//! Outside `net` there is no socket, thread or clock, so a [`Client`] runs in a web page too. Bytes
//! and the time go in, and bytes come out. A time is a `Duration` since any fixed start.
//! `docs/reference/protocol.md` describes the bytes.
#![forbid(unsafe_code)]

mod address;
mod bucket;
mod channel;
mod client;
mod frame;
pub mod handshake;
mod hosted;
mod message;
#[cfg(not(target_family = "wasm"))]
pub mod net;
mod pose;
pub mod relay;
mod session;
pub mod text;

pub use address::{Address, Carrier};
pub use client::{Client, Event};
pub use handshake::Refusal;
pub use hosted::{Hosted, LevelHash, MAX_LEVEL_BYTES, Offer, Rules};
pub use message::{Parting, PlayerId};
pub use pose::Pose;
pub use relay::{Notice, Settings};
pub use session::Session;
pub use text::MAX_LINE_BYTES;

/// The port that a server listens on, unless it is told another.
pub const DEFAULT_PORT: u16 = 27431;
