//! Reading and writing the fields of a message. Numbers are little-endian, and what is read may be anything.

use glam::Vec3;

/// Twice as far as a level reaches.
const FARTHEST: f32 = (1 << 21) as f32;

/// Every method gives `None` if the bytes run out.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    pub fn take(&mut self, len: usize) -> Option<&'a [u8]> {
        self.0.split_off(..len)
    }

    pub fn u8(&mut self) -> Option<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Option<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn u64(&mut self) -> Option<u64> {
        self.array().map(u64::from_le_bytes)
    }

    /// `None` also if it is no place in a level, nor the way between two.
    pub fn triple(&mut self) -> Option<Vec3> {
        let vector = Vec3::from([self.u32()?, self.u32()?, self.u32()?].map(f32::from_bits));
        (vector.length() < FARTHEST).then_some(vector)
    }

    /// Bytes that follow their length.
    pub fn counted(&mut self) -> Option<&'a [u8]> {
        let len = self.u16()?;
        self.take(len.into())
    }

    pub fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.counted()?).ok()
    }
}

/// Adds `bytes` after their length.
pub fn put_counted(out: &mut Vec<u8>, bytes: &[u8]) {
    out.extend((bytes.len() as u16).to_le_bytes());
    out.extend(bytes);
}

/// What [`Reader::triple`] reads.
pub fn triple(vector: Vec3) -> Vec<u8> {
    vector.to_array().map(f32::to_le_bytes).concat()
}
