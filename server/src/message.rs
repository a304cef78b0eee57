//! What a relay tells its clients on the chat channel.

use std::fmt;

use glam::Vec3;

use crate::handshake::Bookmark;
use crate::hosted::{LevelHash, Offer};
use crate::pose::Packed;
use crate::text;
use world::bytes::{Reader, put_counted};

/// The number that the relay gives to a player, from 1.
pub type PlayerId = u16;

/// Why a connection ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Parting {
    Left,
    /// Nothing has been heard for some seconds.
    Silent,
    /// The client did not take its messages as fast as they came.
    TooSlow,
    ServerStopped,
    ServerFull,
    /// The server has another level now, which the client gets by joining again.
    LevelChanged,
    Removed,
}

impl Parting {
    const ALL: [Self; 7] = [
        Self::Left,
        Self::Silent,
        Self::TooSlow,
        Self::ServerStopped,
        Self::ServerFull,
        Self::LevelChanged,
        Self::Removed,
    ];

    /// A reason that this version does not know is just leaving.
    pub(crate) fn from_byte(byte: u8) -> Self {
        Self::ALL.get(usize::from(byte)).copied().unwrap_or(Self::Left)
    }
}

impl fmt::Display for Parting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Left => "the connection was closed",
            Self::Silent => "there was no answer",
            Self::TooSlow => "the connection was too slow",
            Self::ServerStopped => "the server was stopped",
            Self::ServerFull => "the server is full",
            Self::LevelChanged => "the level has changed",
            Self::Removed => "removed by the host",
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Message {
    /// The first of a connection: who you are, what is played, and where its chat starts.
    Welcome(PlayerId, String, Offer, Bookmark),
    /// Was here before you.
    Present(PlayerId, String),
    Joined(PlayerId, String),
    Left(PlayerId, Parting),
    /// The name comes too, since one who rejoins may get the lines of those who have gone.
    Said(PlayerId, String, String),
    /// The relay's own words, such as the answer to a command.
    Note(String),
    /// The host of this name brings everyone to where they stand.
    Gather(String, Packed),
}

impl Message {
    pub fn encode(&self) -> Vec<u8> {
        let (kind, id, text) = match self {
            Self::Welcome(id, name, ..) => (0, id, name.as_str()),
            Self::Present(id, name) => (1, id, name.as_str()),
            Self::Joined(id, name) => (2, id, name.as_str()),
            Self::Left(id, _) => (3, id, ""),
            Self::Said(id, name, _) => (4, id, name.as_str()),
            Self::Note(words) => (5, &0, words.as_str()),
            Self::Gather(name, _) => (6, &0, name.as_str()),
        };
        let mut out = vec![kind];
        out.extend(id.to_le_bytes());
        put_counted(&mut out, text.as_bytes());
        match self {
            Self::Left(_, parting) => out.push(*parting as u8),
            Self::Said(.., line) => put_counted(&mut out, line.as_bytes()),
            Self::Welcome(.., offer, bookmark) => {
                put_counted(&mut out, offer.name.as_bytes());
                out.extend((offer.bytes as u32).to_le_bytes());
                out.extend(offer.hash.0);
                let numbers = offer.starts.iter().flat_map(Vec3::to_array);
                put_counted(&mut out, &numbers.flat_map(f32::to_le_bytes).collect::<Vec<_>>());
                bookmark.write(&mut out);
            }
            Self::Gather(_, pose) => out.extend(pose.0),
            _ => {}
        }
        out
    }

    /// `None` for a damaged message, or one of a later version.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let mut reader = Reader(bytes);
        let (kind, id, words) = (reader.u8()?, reader.u16()?, reader.text()?);
        Some(match kind {
            0 => Self::Welcome(
                id,
                text::name(words),
                read_offer(&mut reader)?,
                Bookmark::read(&mut reader)?,
            ),
            1 => Self::Present(id, text::name(words)),
            2 => Self::Joined(id, text::name(words)),
            3 => Self::Left(id, Parting::from_byte(reader.u8()?)),
            4 => Self::Said(id, text::name(words), text::plain(reader.text()?)),
            5 => Self::Note(text::plain(words)),
            6 => Self::Gather(text::name(words), Packed(reader.array()?)),
            _ => return None,
        })
    }
}

fn read_offer(reader: &mut Reader) -> Option<Offer> {
    let (name, bytes, hash) =
        (text::name(reader.text()?), reader.u32()?, LevelHash(reader.array()?));
    let numbers: Vec<_> =
        reader.counted()?.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    let starts =
        numbers.as_chunks().0.iter().copied().map(Vec3::from).filter(|start| start.is_finite());
    Some(Offer { name, bytes: bytes as usize, hash, starts: starts.collect() })
}
