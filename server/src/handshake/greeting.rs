//! The bytes of the handshake's datagrams.

use std::fmt;

use world::bytes::Reader;

/// It goes up only if an older program could no longer take part.
pub const VERSION: u16 = 2;

const MAGIC: [u8; 4] = *b"HALF";
const HEADER_BYTES: usize = 39;
const HELLO_BYTES: usize = 96;

/// Random, and new for each call. Every greeting repeats it, so that nobody can forge an answer
/// without having seen the question.
pub type CallId = [u8; 32];
pub type Cookie = [u8; 16];
/// What one end sends in SPAKE2.
pub type Share = [u8; 33];

/// Why a server will not have a client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    Full,
    Password,
    Removed,
    /// With the server's version of the protocol.
    Version(u16),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Full => write!(f, "the server is full"),
            Self::Password => write!(f, "the password is wrong or missing"),
            Self::Removed => write!(f, "the host has removed you"),
            Self::Version(theirs) => write!(
                f,
                "the server speaks version {theirs} of the protocol, and this program version {VERSION}"
            ),
        }
    }
}

/// Its header, Hello and Refuse are the same in every version, so that any two can part plainly.
pub struct Greeting<'a> {
    pub version: u16,
    pub call: CallId,
    pub step: Step<'a>,
}

pub enum Step<'a> {
    Hello,
    Challenge { cookie: Cookie },
    Exchange { cookie: Cookie, share: Share },
    Proof { share: Share, noise: &'a [u8] },
    Join { noise: &'a [u8] },
    Refuse,
}

impl Step<'_> {
    pub fn encode(&self, call: &CallId) -> Vec<u8> {
        let (kind, first, second): (u8, &[u8], &[u8]) = match self {
            Self::Hello => (0, &[0; HELLO_BYTES - HEADER_BYTES], &[]),
            Self::Challenge { cookie } => (1, cookie, &[]),
            Self::Exchange { cookie, share } => (2, cookie, share),
            Self::Proof { share, noise } => (3, share, noise),
            Self::Refuse => (4, &[], &[]),
            Self::Join { noise } => (5, noise, &[]),
        };
        [&MAGIC[..], &[kind], &VERSION.to_le_bytes(), call, first, second].concat()
    }
}

impl<'a> Greeting<'a> {
    pub fn decode(datagram: &'a [u8]) -> Option<Self> {
        let mut reader = Reader(datagram.strip_prefix(&MAGIC)?);
        let (kind, version, call) = (reader.u8()?, reader.u16()?, reader.array()?);
        let step = match (kind, version) {
            (0, _) if datagram.len() >= HELLO_BYTES => Step::Hello,
            (1, VERSION) => Step::Challenge { cookie: reader.array()? },
            (2, VERSION) => Step::Exchange { cookie: reader.array()?, share: reader.array()? },
            (3, VERSION) => Step::Proof { share: reader.array()?, noise: reader.0 },
            (4, _) => Step::Refuse,
            (5, VERSION) => Step::Join { noise: reader.0 },
            _ => return None,
        };
        Some(Self { version, call, step })
    }
}

/// What the greetings before Noise's have settled. It is Noise's prologue, so the handshake fails
/// if anyone has changed it on the way.
pub fn prologue(call: &CallId, cookie: &Cookie) -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes(), call, cookie].concat()
}
