//! Quake's .dem: a line for the music, and then each packet that the client heard, with the way
//! that the player was looking.

use glam::Vec3;

use crate::error::{Error, Result};

/// The start of one that plays the level's own music.
pub(crate) const HEAD: &[u8] = b"-1\n";

pub(crate) fn write_packet(packet: &[u8], gaze: Vec3, demo: &mut Vec<u8>) {
    demo.extend((packet.len() as u32).to_le_bytes());
    demo.extend(gaze.to_array().map(f32::to_le_bytes).as_flattened());
    demo.extend(packet);
}

pub(crate) struct Reader {
    bytes: Vec<u8>,
    pub offset: usize,
}

impl Reader {
    pub fn new(bytes: Vec<u8>) -> Result<Self> {
        let end = bytes.iter().take(16).position(|&byte| byte == b'\n');
        match end.filter(|&end| {
            str::from_utf8(&bytes[..end]).is_ok_and(|it| it.trim().parse::<i32>().is_ok())
        }) {
            Some(end) => Ok(Self { bytes, offset: end + 1 }),
            None => {
                Err(Error::new("this is not a Quake demo: it does not begin with a track's number"))
            }
        }
    }

    /// A recording that was cut off ends with its last whole packet.
    pub fn next_packet(&mut self) -> Option<(&[u8], Vec3)> {
        let (head, rest) = self.bytes[self.offset..].split_first_chunk::<16>()?;
        let words = head.as_chunks::<4>().0;
        let packet = rest.get(..u32::from_le_bytes(words[0]) as usize)?;
        let gaze = Vec3::from([1, 2, 3].map(|at| f32::from_le_bytes(words[at])));
        self.offset += 16 + packet.len();
        Some((packet, if gaze.is_finite() { gaze } else { Vec3::ZERO }))
    }
}
