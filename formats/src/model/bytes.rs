//! Reading a binary model from front to back.

use glam::Vec3;

use super::damaged;
use crate::{Diagnostic, text};

/// What is left to read. Numbers are little-endian.
#[derive(Clone, Copy)]
pub(super) struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, len: usize) -> Result<&'a [u8], Diagnostic> {
        self.0.split_off(..len).ok_or_else(|| damaged("the file is cut short or damaged"))
    }

    /// The same bytes, without the first `offset`.
    pub fn at(mut self, offset: usize) -> Result<Self, Diagnostic> {
        self.take(offset).map(|_| self)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Diagnostic> {
        Ok(self.records(1)?[0])
    }

    pub fn records<const N: usize>(&mut self, count: usize) -> Result<&'a [[u8; N]], Diagnostic> {
        Ok(self.take(count.saturating_mul(N))?.as_chunks().0)
    }

    pub fn short(&mut self) -> Result<usize, Diagnostic> {
        Ok(u16::from_le_bytes(self.array()?).into())
    }

    pub fn long(&mut self) -> Result<usize, Diagnostic> {
        Ok(u32::from_le_bytes(self.array()?) as usize)
    }

    pub fn float(&mut self) -> Result<f32, Diagnostic> {
        Ok(f32::from_le_bytes(self.array()?))
    }

    pub fn vector(&mut self) -> Result<Vec3, Diagnostic> {
        Ok(Vec3::new(self.float()?, self.float()?, self.float()?))
    }

    /// A name in a field of `len` bytes.
    pub fn name(&mut self, len: usize) -> Result<String, Diagnostic> {
        Ok(text::name(self.take(len)?))
    }

    /// A name that ends at a NUL.
    pub fn string(&mut self) -> Result<String, Diagnostic> {
        self.name(self.0.iter().take_while(|&&byte| byte != 0).count() + 1)
    }

    /// `count` of whatever `read` reads. The list grows only as the bytes hold out.
    pub fn list<T>(
        &mut self,
        count: usize,
        mut read: impl FnMut(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        (0..count).map(|_| read(self)).collect()
    }
}
