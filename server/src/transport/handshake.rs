//! The four datagrams that open a connection, and the one that refuses it.
//!
//! ```text
//! Hello      →   the client's public key, padded to be larger than any answer
//! Challenge  ←   the server's public key, and a cookie that only it can have made
//! Join       →   the cookie, and a name sealed with both keys and the password
//! Accept     ←   a salt for the session's keys, sealed likewise
//! ```

use std::fmt;

use super::seal::{self, Key};
use crate::wire::Reader;

/// It goes up only if an older program could no longer take part.
pub const VERSION: u16 = 1;

const MAGIC: [u8; 4] = *b"HALF";
const HELLO_BYTES: usize = 96;

pub type Cookie = [u8; 16];

/// Why a server will not have a client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    Full,
    Password,
    /// With the server's version of the protocol.
    Version(u16),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Full => write!(f, "the server is full"),
            Self::Password => write!(f, "the password is wrong or missing"),
            Self::Version(theirs) => {
                write!(
                    f,
                    "the server speaks version {theirs} of the protocol, and this program version {VERSION}"
                )
            }
        }
    }
}

/// Each carries the client's public key, so that nobody can forge an answer without having seen
/// the question.
pub struct Greeting<'a> {
    pub version: u16,
    pub client: Key,
    pub step: Step<'a>,
}

pub enum Step<'a> {
    Hello,
    Challenge {
        server: Key,
        cookie: Cookie,
    },
    Join {
        cookie: Cookie,
        sealed: &'a [u8],
    },
    Accept {
        sealed: &'a [u8],
    },
    /// For its version if that differs, and otherwise for its password.
    Refuse,
}

impl<'a> Greeting<'a> {
    pub fn new(client: Key, step: Step<'a>) -> Self {
        Self { version: VERSION, client, step }
    }

    pub fn encode(&self) -> Vec<u8> {
        let (kind, first, second): (u8, &[u8], &[u8]) = match &self.step {
            Step::Hello => (0, &[0; HELLO_BYTES - 39], &[]),
            Step::Challenge { server, cookie } => (1, server, cookie),
            Step::Join { cookie, sealed } => (2, cookie, sealed),
            Step::Accept { sealed } => (3, sealed, &[]),
            Step::Refuse => (4, &[], &[]),
        };
        [&MAGIC[..], &[kind], &self.version.to_le_bytes(), &self.client, first, second].concat()
    }

    pub fn decode(datagram: &'a [u8]) -> Option<Self> {
        let mut reader = Reader(datagram.strip_prefix(&MAGIC)?);
        let (kind, version, client) = (reader.u8()?, reader.u16()?, reader.array()?);
        let step = match kind {
            0 if datagram.len() >= HELLO_BYTES => Step::Hello,
            1 => Step::Challenge { server: reader.array()?, cookie: reader.array()? },
            2 => Step::Join { cookie: reader.array()?, sealed: reader.0 },
            3 => Step::Accept { sealed: reader.0 },
            4 => Step::Refuse,
            _ => return None,
        };
        Some(Self { version, client, step })
    }
}

/// A private X25519 key, and the public one that goes with it.
pub struct KeyPair {
    private: Key,
    pub public: Key,
}

impl KeyPair {
    pub fn new(private: Key) -> Self {
        Self {
            private,
            public: x25519_dalek::x25519(private, x25519_dalek::X25519_BASEPOINT_BYTES),
        }
    }

    /// What both ends work out, if they know the same password. An eavesdropper cannot, and so has
    /// nothing to try guesses against.
    pub fn secret(&self, theirs: Key, cookie: &Cookie, password: &str) -> Key {
        seal::derive(&[
            b"halfspace",
            &x25519_dalek::x25519(self.private, theirs),
            cookie,
            password.as_bytes(),
        ])
    }
}

/// What a client says of itself in its Join.
#[derive(Clone, Debug)]
pub struct Introduction {
    /// Random, and the same each time that one client joins again.
    pub token: [u8; 16],
    /// The number of the first line of chat that it has not had.
    pub heard: u32,
    pub name: String,
}

impl Introduction {
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = [&self.token[..], &self.heard.to_le_bytes()].concat();
        crate::wire::put_counted(&mut bytes, self.name.as_bytes());
        bytes
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let mut reader = Reader(bytes);
        Some(Self {
            token: reader.array()?,
            heard: reader.u32()?,
            name: crate::text::name(reader.text()?),
        })
    }
}
