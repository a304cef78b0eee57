//! What a client says of itself in its Join.

use crate::text;
use world::bytes::{Reader, put_counted};

/// Random, and the same each time that one client joins again.
pub type Token = [u8; 16];

/// How far a client has read in a relay's chat.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bookmark {
    /// A random number that is new each time that a relay starts. 0 if the client has met none.
    pub relay: u64,
    /// The number of the first line that the client has not had.
    pub line: u32,
}

impl Bookmark {
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.relay.to_le_bytes());
        out.extend(self.line.to_le_bytes());
    }

    pub(crate) fn read(reader: &mut Reader) -> Option<Self> {
        Some(Self { relay: reader.u64()?, line: reader.u32()? })
    }
}

#[derive(Clone, Debug)]
pub struct Introduction {
    pub token: Token,
    pub bookmark: Bookmark,
    pub name: String,
}

impl Introduction {
    pub(super) fn encode(&self) -> Vec<u8> {
        let mut bytes = self.token.to_vec();
        self.bookmark.write(&mut bytes);
        put_counted(&mut bytes, self.name.as_bytes());
        bytes
    }

    pub(super) fn decode(bytes: &[u8]) -> Option<Self> {
        let mut reader = Reader(bytes);
        let (token, bookmark) = (reader.array()?, Bookmark::read(&mut reader)?);
        Some(Self { token, bookmark, name: text::name(reader.text()?) })
    }
}
