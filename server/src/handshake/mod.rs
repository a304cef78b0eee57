//! The five datagrams that open a connection.
//!
//! ```text
//! Hello      →   padding, so that it is larger than any answer to it
//! Challenge  ←   a cookie, which only one who is really at that address can return
//! Exchange   →   the cookie, and the client's half of SPAKE2
//! Proof      ←   the server's half, and the first message of Noise
//! Join       →   the second message of Noise, which carries an `Introduction`
//! ```
//!
//! SPAKE2 turns the password into a strong key, such that whoever poses as either end gets one
//! guess at the password and nothing to try others against. Noise takes that key as its pre-shared
//! one, shows each end that the other has it, and gives the keys of a [`Session`](crate::Session).
//!
//! The server is Noise's initiator. So a Join answers keys that the server has only just made, and
//! cannot be replayed.

mod client;
mod greeting;
mod introduction;
mod keys;
mod server;

pub use self::client::{Answer, ClientHandshake};
pub use self::greeting::{Refusal, VERSION};
pub use self::introduction::{Bookmark, Introduction, Token};
pub use self::keys::Random;
pub use self::server::{Reply, ServerHandshake};
