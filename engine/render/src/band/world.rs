//! The world's solid faces, front to back, and then the sky. Each pixel is painted once.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::Vec3A;

use super::Band;
use super::canvas::Layer;
use super::cover::{Piece, Spans};
use super::mapping::Mapping;
use crate::kernel::{Kernel, TILE, vectorized};
use crate::list::{Bins, Polygon, tiles};
use crate::sky::Sky;
use crate::surface::Layout;

/// The colour of nothing, as is seen from outside the world.
const VOID: u32 = 0x1F_1F1F;

impl<K: Kernel> Band<'_, K> {
    pub fn draw_walls(&mut self) {
        self.open.fill(self.canvas.width, self.canvas.height);
        self.sky.clear(self.canvas.width);
        self.cover(&self.shared.lists.polygons.walls, true);
        vectorized!(self.k, {
            let mut tile = self.open.tiles.next(0);
            while tile != usize::MAX {
                let mask = self.open.mask(self.k, tile);
                self.canvas.fill(tile, mask, VOID);
                self.canvas.write_depth(tile, mask, Vec3A::ZERO);
                tile = self.open.tiles.next(tile + 1);
            }
        });
    }

    pub fn draw_sky(&mut self) {
        if self.sky.tiles.is_empty() {
            return;
        }
        std::mem::swap(self.open, self.sky);
        match self.shared.assets.sky {
            Sky::Box(_) => self.cover(&self.shared.lists.polygons.sky_sides, false),
            _ => vectorized!(self.k, { self.draw_sky_layers() }),
        }
    }

    /// Gives each polygon in turn the pixels of its spans that are still open.
    #[inline(never)]
    fn cover(&mut self, polygons: &Bins<Polygon>, with_depth: bool) {
        vectorized!(self.k, {
            for polygon in polygons.band(self.index) {
                let tiles = tiles(&polygon.outline.columns);
                if self.open.tiles.next(tiles.start) < tiles.end {
                    self.cover_with(polygon, with_depth);
                    if self.open.tiles.is_empty() {
                        break;
                    }
                }
            }
        });
    }

    #[inline(always)]
    fn cover_with(&mut self, polygon: &Polygon, with_depth: bool) {
        let (k, shared, rows) = (self.k, self.shared, self.canvas.rows());
        let spans = self.canvas.spans(shared.lists.outlines.edges(&polygon.outline));
        let mut tiles = spans.tiles();
        // Only a polygon that shows has its surface built.
        let Some(mut piece) = self.next_piece(&spans, &mut tiles) else { return };
        let mapping = Mapping::of_polygon(k, shared, polygon, rows, self.luxels);
        loop {
            match &mapping {
                Some(mapping) => self.canvas.paint(mapping, &piece),
                None => self.sky.insert(k, piece.tile, piece.mask),
            }
            if with_depth && self.tested.contains(piece.tile) {
                self.canvas.write_depth(piece.tile, piece.mask, polygon.nearness);
            }
            let Some(next) = self.next_piece(&spans, &mut tiles) else { return };
            piece = next;
        }
    }

    /// Claims the open pixels of `spans` in the first of `tiles` that has any.
    #[inline(always)]
    fn next_piece(
        &mut self,
        spans: &Spans<K>,
        tiles: &mut std::ops::Range<usize>,
    ) -> Option<Piece<K>> {
        loop {
            let tile = self.open.tiles.next(tiles.start);
            if tile >= tiles.end {
                return None;
            }
            tiles.start = tile + 1;
            let mut piece = spans.piece(tile);
            piece.mask = self.open.take(self.k, tile, piece.mask);
            if piece.mask.simd_ne(0).any_true() {
                return Some(piece);
            }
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
        let mut tile = self.open.tiles.next(0);
        while tile != usize::MAX {
            let mut piece = Piece { tile, mask: self.open.mask(k, tile), columns };
            self.canvas.paint(&back, &piece);
            self.canvas.paint_layer(&front, &piece, &mut clouds);
            self.canvas.stamp(&clouds, &mut piece);
            tile = self.open.tiles.next(tile + 1);
        }
    }
}
