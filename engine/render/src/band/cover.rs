//! Spans, and which pixels of a band are still open.
//!
//! A polygon has one span on each row, and a vector holds the spans of all 16 rows. A tile keeps
//! one bit for each pixel that nothing has covered yet. So hiding a span behind all that came before
//! it takes one AND for each tile, with no sorting of edges and no list to insert into.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};

use crate::kernel::{Kernel, TILE, bits};
use crate::outline::Edge;

/// For each row, the first column of a polygon and the one after its last.
#[derive(Clone, Copy)]
pub(super) struct Spans<K: Kernel> {
    left: f32x16<K>,
    right: f32x16<K>,
}

/// What there is of some spans in one tile.
#[derive(Clone, Copy)]
pub(super) struct Piece<K: Kernel> {
    pub tile: usize,
    /// For each row, one bit for each pixel.
    pub mask: u32x16<K>,
    /// The first and the last pixel of each row's span, from the tile's left side.
    pub columns: [f32x16<K>; 2],
}

impl<K: Kernel> Spans<K> {
    /// `rows` holds the y of each row of the band.
    #[inline(always)]
    pub fn new(k: K, edges: &[Edge], rows: f32x16<K>, width: usize) -> Self {
        let (mut left, mut right) = (f32x16::splat(k, width as f32), f32x16::splat(k, 0.0));
        let mut below_start = rows.simd_ge(edges.last().map_or(0.0, |edge| edge.end));
        for edge in edges {
            let below_end = rows.simd_ge(edge.end);
            let x = (rows - edge.top.y) * edge.slope + edge.top.x;
            left = (below_end & !below_start).select(k.lesser(left, x), left);
            right = (below_start & !below_end).select(k.greater(right, x), right);
            below_start = below_end;
        }
        Self { left: k.greater(left, 0.0).ceil(), right: k.lesser(right, width as f32).ceil() }
    }

    /// The tiles that they touch.
    #[inline(always)]
    pub fn tiles(&self) -> Range<usize> {
        // None is below zero, so their bits sort as they do, and those are cheaper to compare.
        let column = |bits: i32| f32::from_bits(bits as u32) as usize;
        let [left, right]: [i32x16<K>; 2] = [self.left.bitcast(), self.right.bitcast()];
        column(left.reduce_min()) / TILE..column(right.reduce_max()).div_ceil(TILE)
    }

    #[inline(always)]
    pub fn piece(&self, tile: usize) -> Piece<K> {
        let (mask, columns) = self.within(tile * TILE);
        Piece { tile, mask, columns }
    }

    /// The `mask` and `columns` of a piece that starts at any column.
    #[inline(always)]
    pub fn within(&self, left: usize) -> (u32x16<K>, [f32x16<K>; 2]) {
        let (k, x) = (self.left.simd, left as i32 as f32);
        let first = k.lesser(k.greater(self.left - x, 0.0), TILE as f32);
        let end = k.greater(k.lesser(self.right - x, TILE as f32), first);
        (k.power_of_two(end) - k.power_of_two(first), [first, end - 1.0])
    }
}

/// A set of a band's tiles.
#[derive(Default)]
pub(super) struct TileSet(Vec<u64>);

impl TileSet {
    pub fn reset(&mut self, tiles: usize) {
        self.0.clear();
        self.0.resize(tiles / 64 + 2, 0);
    }

    #[inline(always)]
    pub fn insert(&mut self, tiles: Range<usize>) {
        for word in tiles.start / 64..tiles.end.div_ceil(64) {
            self.0[word] |= Self::bits_of(word, &tiles);
        }
    }

    #[inline(always)]
    pub fn contains(&self, tile: usize) -> bool {
        self.0[tile / 64] >> (tile % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    /// Those of `tiles` that it has, of which there are to be no more than 64.
    #[inline(always)]
    pub fn among(&self, tiles: Range<usize>) -> impl Iterator<Item = usize> + use<> {
        let (word, bit) = (tiles.start / 64, tiles.start % 64);
        let set = self.0[word] >> bit | self.0[word + 1] << 1 << (63 - bit);
        bits(set & Self::bits_of(0, &(0..tiles.len()))).map(move |n| tiles.start + n)
    }

    #[inline(always)]
    fn bits_of(word: usize, tiles: &Range<usize>) -> u64 {
        let below = |tile: usize| !u64::MAX.unbounded_shl(tile.saturating_sub(word * 64) as u32);
        below(tiles.end) & !below(tiles.start)
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Mask([u32; TILE]);

/// A set of a band's pixels.
#[derive(Default)]
pub(super) struct Coverage {
    /// The tiles that have any. The masks of the others are not kept up.
    pub tiles: TileSet,
    masks: Vec<Mask>,
}

impl Coverage {
    pub fn clear(&mut self, width: usize) {
        self.tiles.reset(width.div_ceil(TILE));
        self.masks.resize(width.div_ceil(TILE), Mask::default());
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.tiles.0.clone_from(&other.tiles.0);
        self.masks.clone_from(&other.masks);
    }

    pub fn fill(&mut self, width: usize, height: usize) {
        self.clear(width);
        self.tiles.insert(0..self.masks.len());
        let mask = |columns: usize| {
            Mask(std::array::from_fn(|row| if row < height { (1 << columns) - 1 } else { 0 }))
        };
        self.masks.fill(mask(TILE));
        if !width.is_multiple_of(TILE) {
            self.masks[width / TILE] = mask(width % TILE);
        }
    }

    /// The pixels of one of `tiles`.
    #[inline(always)]
    pub fn mask<K: Kernel>(&self, k: K, tile: usize) -> u32x16<K> {
        u32x16::load_array_ref(k, &self.masks[tile].0)
    }

    #[inline(always)]
    pub fn insert<K: Kernel>(&mut self, k: K, tile: usize, mask: u32x16<K>) {
        let all = if self.tiles.contains(tile) { self.mask(k, tile) | mask } else { mask };
        all.store_array(&mut self.masks[tile].0);
        self.tiles.0[tile / 64] |= 1 << (tile % 64);
    }

    /// Takes the pixels of `mask` out of one of `tiles`, and returns those that were there.
    #[inline(always)]
    pub fn take<K: Kernel>(&mut self, k: K, tile: usize, mask: u32x16<K>) -> u32x16<K> {
        let before = self.mask(k, tile);
        let after = before & !mask;
        after.store_array(&mut self.masks[tile].0);
        self.tiles.0[tile / 64] &= !(u64::from(after.simd_eq(0).all_true()) << (tile % 64));
        before & mask
    }
}
