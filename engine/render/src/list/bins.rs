//! Filing things under the bands that they touch.

use std::ops::Range;

use crate::kernel::TILE;

/// A list, and for each band the items that touch it, in the order in which they were added.
pub(crate) struct Bins<T> {
    items: Vec<T>,
    bands: Vec<Vec<u32>>,
}

impl<T> Default for Bins<T> {
    fn default() -> Self {
        Self { items: Vec::new(), bands: Vec::new() }
    }
}

impl<T> Bins<T> {
    /// Empties it, for a frame of `height` rows.
    pub fn reset(&mut self, height: usize) {
        self.items.clear();
        self.bands.iter_mut().for_each(Vec::clear);
        self.bands.resize_with(height.div_ceil(TILE), Vec::new);
    }

    #[inline]
    pub fn push(&mut self, rows: Range<u32>, item: T) {
        let index = self.items.len() as u32;
        self.items.push(item);
        self.bands[tiles(&rows)].iter_mut().for_each(|band| band.push(index));
    }

    #[inline]
    pub fn get(&self, index: u32) -> &T {
        &self.items[index as usize]
    }

    #[inline]
    pub fn indices(&self, band: usize) -> &[u32] {
        &self.bands[band]
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    #[inline]
    pub fn band(
        &self,
        band: usize,
    ) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator + Clone {
        self.bands[band].iter().map(|&index| &self.items[index as usize])
    }
}

/// The tiles that hold these columns, or the bands that hold these rows.
#[inline]
pub(crate) fn tiles(pixels: &Range<u32>) -> Range<usize> {
    pixels.start as usize / TILE..(pixels.end as usize).div_ceil(TILE)
}
