//! What a server tells a client, as values and as the bytes of protocols 15, 666 and 999.
//!
//! Our own server speaks in these bytes too, so a demo is a copy of what the client heard.

mod codes;
mod message;
mod read;
mod wire;
mod write;

pub use message::{
    ClientData, Effects, EntityState, EntityUpdate, Impact, Message, ServerInfo, Sound, Stat,
    TempEntity, Text,
};
pub use read::Decoder;
pub use wire::{Protocol, ProtocolError, ProtocolFlags};
pub use write::Encoder;
