//! The world's solid faces, front to back, and then the sky. Each pixel is painted once.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};
use glam::Vec3A;

use super::canvas::{Layer, drawn_rows};
use super::cover::Piece;
use super::mapping::{Mapping, Rows};
use super::{BATCH, Band};
use crate::kernel::{self, Kernel, TILE, lanes, vectorized};
use crate::list::{Bins, Paint, Polygon, tiles};
use crate::prefetch::{CROWD, prefetch};
use crate::sky::Sky;
use crate::surface::{Layout, turned_sky};

/// The colour of nothing, as is seen from outside the world.
const VOID: u32 = 0x1F_1F1F;

impl<K: Kernel> Band<'_, K> {
    pub fn draw_walls(&mut self) {
        self.open.fill(self.canvas.width, self.canvas.height);
        self.sky.clear(self.canvas.width);
        self.cover(&self.shared.lists.polygons.walls, true);
        // From inside a sealed level no pixel is still open.
        vectorized!(self.k, {
            for tile in 0..self.canvas.width.div_ceil(TILE) {
                if self.open.tiles.contains(tile) {
                    let mask = self.open.mask(self.k, tile);
                    self.canvas.fill(tile, mask, VOID);
                    self.canvas.write_depth(tile, mask, Vec3A::ZERO);
                }
            }
        });
    }

    pub fn draw_sky(&mut self) {
        if self.sky.tiles.is_empty() {
            return;
        }
        let turns = self.shared.assets.textures.second_look.turns_sky;
        let amount = if turns { self.shared.scene.second_look[0] } else { 0 };
        // The sky's pixels are open again, for its own pictures to cover. That uses them up, so
        // they are copied if they will be wanted afterwards.
        let is_recolored = amount != 0 || self.haze.is_some();
        match is_recolored {
            false => std::mem::swap(self.open, self.sky),
            true => self.open.copy_from(self.sky),
        }
        match self.shared.assets.sky {
            Sky::Box(_) => self.cover(&self.shared.lists.polygons.sky_sides, false),
            _ => vectorized!(self.k, { self.draw_sky_layers() }),
        }
        if is_recolored {
            vectorized!(self.k, { self.recolor_sky(amount) });
        }
    }

    #[inline(always)]
    fn recolor_sky(&mut self, amount: u8) {
        let k = self.k;
        for tile in (0..self.canvas.width.div_ceil(TILE)).filter(|&it| self.sky.tiles.contains(it))
        {
            let mask = self.sky.mask(k, tile);
            for row in drawn_rows(mask) {
                let run = self.canvas.run(tile * TILE, row);
                let mut colors = kernel::load(k, run);
                if amount != 0 {
                    colors = turned_sky(colors, amount);
                }
                if let Some(haze) = &self.haze {
                    colors = haze.mix(k, colors, u32x16::splat(k, haze.on_sky));
                }
                kernel::store(k, lanes(k, mask[row]), colors, run);
            }
        }
    }

    /// Gives each polygon in turn the pixels of its spans that are still open.
    #[inline(never)]
    fn cover(&mut self, polygons: &Bins<Polygon>, with_depth: bool) {
        vectorized!(self.k, {
            let order = polygons.indices(self.index);
            for (at, &index) in order.iter().enumerate() {
                if polygons.len() > CROWD {
                    self.prefetch(polygons, &order[at..]);
                }
                let polygon = polygons.get(index);
                let tiles = tiles(&polygon.outline.columns);
                // Most polygons are hidden, and a word of bits says so before any edge is looked at.
                if tiles.len() > 64 || self.open.tiles.among(tiles).next().is_some() {
                    self.cover_with(polygon, with_depth);
                    if self.open.tiles.is_empty() {
                        break;
                    }
                }
            }
        });
    }

    #[inline(always)]
    fn prefetch(&self, polygons: &Bins<Polygon>, coming: &[u32]) {
        let &[_, next, _, soon, _, _, later, ..] = coming else { return };
        let (next, soon, cache) = (polygons.get(next), polygons.get(soon), self.shared.cache);
        prefetch(polygons.get(later));
        let edges = self.shared.lists.outlines.edges(&soon.outline);
        edges.first_chunk::<3>().into_iter().for_each(prefetch);
        if let Paint::Cached { slot, .. } = soon.paint {
            cache.prefetch_entry(slot);
        }
        if let Paint::Cached { slot, .. } = next.paint {
            cache.prefetch_surface(slot);
        }
    }

    #[inline(always)]
    fn cover_with(&mut self, polygon: &Polygon, with_depth: bool) {
        let (k, shared, rows) = (self.k, self.shared, self.canvas.rows());
        // Where the polygon starts and ends in each of the 16 rows.
        let spans = self.canvas.spans(shared.lists.outlines.edges(&polygon.outline));
        let Range { mut start, end } = spans.tiles();
        let mut mapping = None;
        while start < end {
            let (mut count, mut painted) = (0, [0; BATCH]);
            for tile in self.open.tiles.among(start..end.min(start + BATCH)) {
                // All that is nearer has been drawn, so what is still open is the polygon's to keep.
                let mut piece = spans.piece(tile);
                piece.mask = self.open.take(k, tile, piece.mask);
                if piece.mask.simd_eq(0).all_true() {
                    continue;
                }
                if with_depth && self.tested.contains(tile) {
                    self.canvas.write_depth(tile, piece.mask, polygon.nearness);
                }
                // Only a polygon that shows has its surface built.
                if mapping.is_none() {
                    mapping = Mapping::of_polygon(k, shared, polygon, rows, self.luxels);
                }
                let Some(mapping) = &mapping else {
                    self.sky.insert(k, tile, piece.mask);
                    continue;
                };
                // Painting waits for the batch, which gives its texels time to reach the cache.
                mapping.set_runs(k, &mut self.batch[count], &piece);
                self.canvas.prefetch_ahead();
                self.batch[count].prefetch(k, &mapping.texels);
                painted[count] = tile;

                count += 1;
            }
            if let Some(mapping) = &mapping {
                self.canvas.paint_all(&self.batch[..count], &mapping.texels);
            }
            if with_depth && let Some(haze) = &self.haze {
                let nearness = Rows::new(polygon.nearness, rows);
                for (runs, &tile) in self.batch[..count].iter().zip(&painted) {
                    let piece = Piece { mask: runs.mask.simd_into(k), ..spans.piece(tile) };
                    self.canvas.fog(haze, &piece, &nearness);
                }
            }
            start += BATCH;
        }
    }

    #[inline(always)]
    fn draw_sky_layers(&mut self) {
        let (k, rows) = (self.k, self.canvas.rows());
        let Some(back) = Mapping::of_sky_layer(self.shared, Layout::SkyBack, rows) else { return };
        let Some(front) = Mapping::of_sky_layer(self.shared, Layout::SkyFront, rows) else {
            return;
        };
        let columns = [f32x16::splat(k, 0.0), f32x16::splat(k, (TILE - 1) as f32)];
        let mut clouds = Layer::EMPTY;
        for tile in
            (0..self.canvas.width.div_ceil(TILE)).filter(|&tile| self.open.tiles.contains(tile))
        {
            let mut piece = Piece { tile, mask: self.open.mask(k, tile), columns };
            self.canvas.paint(&back, &piece);
            self.canvas.paint_layer(&front, &piece, &mut clouds);
            self.canvas.stamp(&clouds, &mut piece);
        }
    }
}
