//! A buffer of pixels that is quick to draw into.

use std::ops::{Deref, DerefMut};

/// Pixels as `0x00RRGGBB`, row by row, starting on a cache line.
///
/// Any slice can be drawn into, but in a `Vec` each store of 16 pixels straddles two lines.
#[derive(Debug, Default)]
pub struct Frame {
    buffer: Vec<u32>,
    first: usize,
    len: usize,
}

const CACHE_LINE: usize = 64;

impl Frame {
    /// A black one.
    pub fn new(width: usize, height: usize) -> Self {
        let mut frame = Self::default();
        frame.resize(width, height);
        frame
    }

    /// Allocates only to grow. Each pixel then holds 0, or what some pixel held before.
    pub fn resize(&mut self, width: usize, height: usize) {
        self.len = width * height;
        let needed = self.len + CACHE_LINE / size_of::<u32>();
        if self.buffer.len() < needed {
            self.buffer = vec![0; needed];
            self.first = self.buffer.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<u32>();
        }
    }
}

impl Deref for Frame {
    type Target = [u32];
    #[inline]
    fn deref(&self) -> &[u32] {
        &self.buffer[self.first..self.first + self.len]
    }
}

impl DerefMut for Frame {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u32] {
        &mut self.buffer[self.first..self.first + self.len]
    }
}
