//! Numbers as the network has them. What is read may be anything.

use glam::Vec3;

/// Twice as far as a level reaches.
const FARTHEST: f32 = (1 << 21) as f32;

pub(super) fn triple(vector: Vec3) -> Vec<u8> {
    vector.to_array().map(f32::to_le_bytes).concat()
}

pub(super) struct Reader<'a>(pub &'a [u8]);

impl Reader<'_> {
    pub fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (first, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*first)
    }

    pub fn u16(&mut self) -> Option<u16> {
        self.take().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.take().map(u32::from_le_bytes)
    }

    pub fn triple(&mut self) -> Option<Vec3> {
        let vector = Vec3::from([self.u32()?, self.u32()?, self.u32()?].map(f32::from_bits));
        (vector.length() < FARTHEST).then_some(vector)
    }
}
