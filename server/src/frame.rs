//! The frames that fill a sealed datagram: each is a kind, a length, and that many bytes.

use crate::message::{Parting, PlayerId};
use crate::pose::Packed;
use world::bytes::{Reader, put_counted};

/// The kind and the length.
pub const HEADER: usize = 3;

/// One entry of [`Frame::Poses`]: a player's id, and their pose.
pub type Sighting = [u8; 2 + Packed::LEN];

pub fn sighting(id: PlayerId, pose: &Packed) -> Sighting {
    std::array::from_fn(|at| if at < 2 { id.to_le_bytes()[at] } else { pose.0[at - 2] })
}

pub fn read_sighting([low, high, pose @ ..]: &Sighting) -> (PlayerId, Packed) {
    (PlayerId::from_le_bytes([*low, *high]), Packed(*pose))
}

#[derive(Debug, PartialEq)]
pub enum Frame<'a> {
    /// All messages before `next` have been taken, and bit `n` of `held` says that `next + n` is here.
    Ack {
        channel: u8,
        next: u32,
        held: u64,
    },
    Message {
        channel: u8,
        number: u32,
        body: &'a [u8],
    },
    /// The client's own.
    Pose(Packed),
    Poses(&'a [Sighting]),
    /// The numbers of chunks of the level.
    Want(&'a [[u8; 4]]),
    Chunk {
        number: u32,
        bytes: &'a [u8],
    },
    Bye(Parting),
}

impl<'a> Frame<'a> {
    pub fn write(&self, out: &mut Vec<u8>) {
        let mut put = |kind: u8, fields: &[&[u8]]| {
            out.push(kind);
            put_counted(out, &fields.concat());
        };
        match *self {
            Self::Ack { channel, next, held } => {
                put(0, &[&[channel], &next.to_le_bytes(), &held.to_le_bytes()])
            }
            Self::Message { channel, number, body } => {
                put(1, &[&[channel], &number.to_le_bytes(), body])
            }
            Self::Pose(pose) => put(2, &[&pose.0]),
            Self::Poses(sightings) => put(3, &[sightings.as_flattened()]),
            Self::Want(numbers) => put(4, &[numbers.as_flattened()]),
            Self::Chunk { number, bytes } => put(5, &[&number.to_le_bytes(), bytes]),
            Self::Bye(parting) => put(6, &[&[parting as u8]]),
        }
    }

    pub fn alone(&self) -> Vec<u8> {
        let mut datagram = Vec::new();
        self.write(&mut datagram);
        datagram
    }

    /// Passes over frames that are damaged or of a later version.
    pub fn all_in(datagram: &'a [u8]) -> impl Iterator<Item = Self> {
        let mut reader = Reader(datagram);
        let frames = std::iter::from_fn(move || Some((reader.u8()?, reader.counted()?)));
        frames.filter_map(|(kind, fields)| Self::read(kind, Reader(fields)))
    }

    fn read(kind: u8, mut fields: Reader<'a>) -> Option<Self> {
        Some(match kind {
            0 => Self::Ack { channel: fields.u8()?, next: fields.u32()?, held: fields.u64()? },
            1 => Self::Message { channel: fields.u8()?, number: fields.u32()?, body: fields.0 },
            2 => Self::Pose(Packed(fields.array()?)),
            3 => Self::Poses(fields.0.as_chunks().0),
            4 => Self::Want(fields.0.as_chunks().0),
            5 => Self::Chunk { number: fields.u32()?, bytes: fields.0 },
            6 => Self::Bye(Parting::from_byte(fields.u8()?)),
            _ => return None,
        })
    }
}
