//! The relay that lets people walk a level together, and its client. It knows nothing of pixels.
//!
//! ```text
//! relay / client   who is here, chat, poses, the level's file
//! channel, frame   what a datagram holds; messages that arrive once and in order
//! transport        the handshake, sealed datagrams, and laminar's connections
//! ```
//!
//! Neither a [`Relay`] nor a [`Client`] has a thread or a clock: each does its work when it is
//! polled with the time. `docs/reference/protocol.md` describes the bytes.
#![forbid(unsafe_code)]

mod bucket;
mod channel;
pub mod cli;
mod client;
mod frame;
mod hosted;
mod message;
mod pose;
mod relay;
mod text;
mod transport;
mod wire;

pub use client::{Client, Event};
pub use hosted::{Hosted, LevelHash, MAX_LEVEL_BYTES, Offer, Rules};
pub use message::{Parting, PlayerId};
pub use pose::Pose;
pub use relay::{Notice, Relay, Settings};
pub use text::MAX_LINE_BYTES;
pub use transport::Refusal;

/// The port that a server listens on, unless it is told another.
pub const DEFAULT_PORT: u16 = 27431;
