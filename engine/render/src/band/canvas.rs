//! A band's pixels and depths, and what can be done to one tile of them.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16, u32x16};

use super::cover::{Piece, Spans};
use super::fog::Haze;
use super::mapping::{Mapping, Rows};
use super::{Shared, Strip};
use crate::camera::Gradient;
use crate::kernel::{self, Kernel, Runs, TILE, Texels, bits, color, lanes, ramp};
use crate::outline::Edge;
use crate::{Frame, Simd};

pub(super) struct Canvas<'a, K: Kernel> {
    k: K,
    pub pixels: &'a mut [u32],
    pub width: usize,
    pub height: usize,
    /// The y of its first row.
    pub top: usize,
    /// 1 / depth, as the bits of an `f32`. It is 0 where nothing is drawn.
    pub nearness: &'a mut [u32],
    pub nearness_stride: usize,
    simd: Simd,
    pub runs: usize,
    /// What has not been prefetched of the band that this thread draws next.
    ahead: &'a [u32],
}

/// The texels of one tile, before they are laid over it.
#[repr(align(64))]
pub(super) struct Layer([u32; TILE * TILE]);

impl Layer {
    pub const EMPTY: Self = Self::of(0);

    pub const fn of(color: u32) -> Self {
        Self([color; TILE * TILE])
    }

    #[inline(always)]
    pub fn row<K: Kernel>(&self, k: K, row: usize) -> u32x16<K> {
        u32x16::from_slice(k, &self.0[row * TILE..][..TILE])
    }

    /// Its holes stay holes.
    #[inline(always)]
    pub fn fog<K: Kernel>(&mut self, k: K, haze: &Haze, piece: &Piece<K>, nearness: &Rows<K>) {
        let thickness = haze.over(piece, nearness);
        for row in drawn_rows(piece.mask) {
            let colors = self.row(k, row);
            let fogged = thickness.mix(k, row, colors) | (colors & !color::RGB);
            fogged.store_slice(&mut self.0[row * TILE..][..TILE]);
        }
    }
}

/// Of two things in one plane the first drawn wins, whichever way their depths were rounded.
const TIE_BREAK: f32 = 1.0 - 5e-5;

impl<'a, K: Kernel> Canvas<'a, K> {
    pub fn new(k: K, shared: &Shared, strip: Strip<'a>, nearness: &'a mut Frame) -> Self {
        let (top, Strip { pixels, ahead, .. }) = (strip.index * TILE, strip);
        let (width, height) = (shared.width, pixels.len() / shared.width);
        let nearness_stride = width.next_multiple_of(TILE);
        // A spare row lets a run that starts within the last tile be read whole.
        nearness.resize(nearness_stride, TILE + 1);

        Self {
            k,
            pixels,
            width,
            height,
            top,
            nearness,
            nearness_stride,
            simd: shared.simd,
            runs: 0,
            ahead,
        }
    }

    /// The y of each row.
    #[inline(always)]
    pub fn rows(&self) -> f32x16<K> {
        ramp(self.k) + self.top as i32 as f32
    }

    /// Those of the frame's `rows` that it has, from its first.
    #[inline(always)]
    pub fn own_rows(&self, rows: &Range<u32>) -> Range<usize> {
        let own = |row: u32| (row as usize).saturating_sub(self.top).min(self.height);
        own(rows.start)..own(rows.end)
    }

    #[inline(always)]
    pub fn spans(&self, edges: &[Edge]) -> Spans<K> {
        let in_frame = ramp(self.k).simd_lt(self.height as i32 as f32);
        let above_all = f32x16::splat(self.k, f32::NEG_INFINITY);
        Spans::new(self.k, edges, in_frame.select(self.rows(), above_all), self.width)
    }

    /// The pixels of a row from `column` on.
    #[inline(always)]
    pub fn run(&mut self, column: usize, row: usize) -> &mut [u32] {
        &mut self.pixels[row * self.width + column..]
    }

    #[inline(always)]
    pub fn nearness(&self, column: usize, row: usize) -> f32x16<K> {
        let at = row * self.nearness_stride + column;
        u32x16::from_slice(self.k, &self.nearness[at..at + TILE]).bitcast()
    }

    #[inline(always)]
    pub fn set_nearness(&mut self, tile: usize, row: usize, mask: mask32x16<K>, value: f32x16<K>) {
        let at = row * self.nearness_stride + tile * TILE;
        kernel::store(self.k, mask, value.bitcast(), &mut self.nearness[at..]);
    }

    /// `gradient` along one row of a tile.
    #[inline(always)]
    pub fn along(&self, gradient: Gradient, tile: usize, row: usize) -> f32x16<K> {
        let at_left = gradient.y * (self.top + row) as i32 as f32 + gradient.z;
        (ramp(self.k) + (tile * TILE) as i32 as f32) * gradient.x + at_left
    }

    #[inline(always)]
    pub fn paint(&mut self, mapping: &Mapping<K>, piece: &Piece<K>) {
        self.paint_all(&[mapping.runs(self.k, piece)], &mapping.texels);
    }

    #[inline(always)]
    pub fn paint_all(&mut self, tiles: &[Runs], texels: &Texels) {
        self.runs += kernel::paint(self.k, self.simd, tiles, texels, self.pixels, self.width);
    }

    #[inline(always)]
    pub fn paint_layer(&mut self, mapping: &Mapping<K>, piece: &Piece<K>, layer: &mut Layer) {
        let runs = Runs { left: 0, ..mapping.runs(self.k, piece) };

        self.runs += kernel::paint(self.k, self.simd, &[runs], &mapping.texels, &mut layer.0, TILE);
    }

    #[inline(always)]
    pub fn fog(&mut self, haze: &Haze, piece: &Piece<K>, nearness: &Rows<K>) {
        let (k, masks, thickness) = (self.k, piece.mask.to_array(), haze.over(piece, nearness));
        let (pixels, width) = (&mut self.pixels[piece.tile * TILE..], self.width);
        for row in drawn_rows(piece.mask) {
            let run = &mut pixels[row * width..];
            let fogged = thickness.mix(k, row, kernel::load(k, run));
            kernel::store(k, lanes(k, masks[row]), fogged, run);
        }
    }

    /// Asks for a tile's worth of the next band. Tiles are painted in no order that a CPU can
    /// foresee, and waiting for the frame's memory took a sixth of the time.
    #[inline(always)]
    pub fn prefetch_ahead(&mut self) {
        if let Some((some, rest)) = self.ahead.split_first_chunk::<{ TILE * TILE }>() {
            for line in 0..TILE {
                self.k.prefetch(&some[line * TILE]);
            }
            self.ahead = rest;
        }
    }

    /// Lays all but the holes of `layer` over the pixels of `piece`, and takes the holes out of it.
    #[inline(always)]
    pub fn stamp(&mut self, layer: &Layer, piece: &mut Piece<K>) {
        let k = self.k;
        let mut masks = piece.mask.to_array();
        for row in drawn_rows(piece.mask) {
            let colors = layer.row(k, row);
            let mask = lanes(k, masks[row]) & (colors >> 24).simd_eq(0);
            kernel::store(k, mask, colors, self.run(piece.tile * TILE, row));
            masks[row] = mask.to_bitmask() as u32;
        }
        piece.mask = masks.simd_into(k);
    }

    /// Mixes all but the holes of `layer` into the pixels of `piece`, by `opacity` 256ths; or adds them.
    #[inline(always)]
    pub fn blend<const ADDS: bool>(&mut self, layer: &Layer, piece: &Piece<K>, opacity: u8) {
        let (k, masks) = (self.k, piece.mask.to_array());
        let opacity = u32x16::splat(k, opacity.into());
        for row in drawn_rows(piece.mask) {
            let (colors, run) = (layer.row(k, row), self.run(piece.tile * TILE, row));
            let under = kernel::load(k, run);
            let mixed = if ADDS {
                color::add(under, colors, opacity)
            } else {
                color::mix(under, colors, opacity)
            };
            kernel::store(k, lanes(k, masks[row]) & (colors >> 24).simd_eq(0), mixed, run);
        }
    }

    #[inline(always)]
    pub fn fill(&mut self, tile: usize, mask: u32x16<K>, color: u32) {
        let (k, masks) = (self.k, mask.to_array());
        for row in drawn_rows(mask) {
            kernel::store(
                k,
                lanes(k, masks[row]),
                u32x16::splat(k, color),
                self.run(tile * TILE, row),
            );
        }
    }

    #[inline(always)]
    pub fn write_depth(&mut self, tile: usize, mask: u32x16<K>, nearness: Gradient) {
        let masks = mask.to_array();
        for row in drawn_rows(mask) {
            self.set_nearness(
                tile,
                row,
                lanes(self.k, masks[row]),
                self.along(nearness, tile, row),
            );
        }
    }

    /// Takes the pixels at which something nearer is drawn out of `piece`.
    #[inline(always)]
    pub fn test_depth(&self, piece: &mut Piece<K>, nearness: Gradient) {
        let mut masks = piece.mask.to_array();
        for row in drawn_rows(piece.mask) {
            let ours = self.along(nearness, piece.tile, row) * TIE_BREAK;
            masks[row] &= ours.simd_gt(self.nearness(piece.tile * TILE, row)).to_bitmask() as u32;
        }
        piece.mask = masks.simd_into(self.k);
    }
}

#[inline(always)]
pub(super) fn drawn_rows<K: Kernel>(mask: u32x16<K>) -> impl Iterator<Item = usize> {
    bits(mask.simd_ne(0).to_bitmask() as u16)
}
