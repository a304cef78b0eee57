//! What a relay tells its clients on the chat channel.

use std::fmt;

use glam::Vec3;

use crate::hosted::{LevelHash, Offer};
use crate::text;
use crate::wire::{Reader, put_counted};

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
}

impl Parting {
    const ALL: [Self; 5] =
        [Self::Left, Self::Silent, Self::TooSlow, Self::ServerStopped, Self::ServerFull];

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
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Message {
    /// The first of a connection: who you are, what is played, and the number of the next line.
    Welcome(PlayerId, String, Offer, u32),
    /// Was here before you.
    Present(PlayerId, String),
    Joined(PlayerId, String),
    Left(PlayerId, Parting),
    /// The name comes too, since one who rejoins may get the lines of those who have gone.
    Said(PlayerId, String, String),
}

impl Message {
    pub fn encode(&self) -> Vec<u8> {
        let (kind, id, text) = match self {
            Self::Welcome(id, name, ..) => (0, id, name.as_str()),
            Self::Present(id, name) => (1, id, name.as_str()),
            Self::Joined(id, name) => (2, id, name.as_str()),
            Self::Left(id, _) => (3, id, ""),
            Self::Said(id, name, _) => (4, id, name.as_str()),
        };
        let mut out = vec![kind];
        out.extend(id.to_le_bytes());
        put_counted(&mut out, text.as_bytes());
        match self {
            Self::Left(_, parting) => out.push(*parting as u8),
            Self::Said(.., line) => put_counted(&mut out, line.as_bytes()),
            Self::Welcome(.., offer, next_line) => {
                put_counted(&mut out, offer.name.as_bytes());
                out.extend((offer.bytes as u32).to_le_bytes());
                out.extend(offer.hash.0);
                let numbers = offer.starts.iter().flat_map(Vec3::to_array);
                put_counted(&mut out, &numbers.flat_map(f32::to_le_bytes).collect::<Vec<_>>());
                out.extend(next_line.to_le_bytes());
            }
            _ => {}
        }
        out
    }

    /// `None` for a damaged message, or one of a later version.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let mut reader = Reader(bytes);
        let (kind, id, words) = (reader.u8()?, reader.u16()?, reader.text()?);
        Some(match kind {
            0 => Self::Welcome(id, text::name(words), read_offer(&mut reader)?, reader.u32()?),
            1 => Self::Present(id, text::name(words)),
            2 => Self::Joined(id, text::name(words)),
            3 => Self::Left(id, Parting::from_byte(reader.u8()?)),
            4 => Self::Said(id, text::name(words), text::plain(reader.text()?)),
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
