//! Polygons that the world's tree does not sort, or that do not hide what is behind them.
//! They are drawn after the walls, and tested against their depth.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::Band;
use super::canvas::Layer;
use super::cover::Spans;
use super::mapping::Mapping;
use crate::kernel::{Kernel, vectorized};
use crate::list::{Polygon, tiles};
use crate::surface::Opacity;

impl<K: Kernel> Band<'_, K> {
    /// Finds where the walls must leave their depth.
    pub fn mark_tested_tiles(&mut self) {
        let polygons = self.shared.polygons;
        self.tested.reset(tiles(&(0..self.canvas.width as u32)).end);
        for polygon in polygons.solids.band(self.index).chain(polygons.veils.band(self.index)) {
            self.tested.insert(tiles(&polygon.outline.columns));
        }
    }

    pub fn draw_solids(&mut self) {
        self.shared.polygons.solids.band(self.index).for_each(|polygon| self.overlay(polygon));
    }

    pub fn draw_veils(&mut self) {
        self.shared.polygons.veils.band(self.index).for_each(|polygon| self.overlay(polygon));
    }

    #[inline(never)]
    fn overlay(&mut self, polygon: &Polygon) {
        vectorized!(self.k, {
            let (k, shared, rows) = (self.k, self.shared, self.canvas.rows());
            let edges = shared.polygons.outlines.edges(&polygon.outline);
            let spans = Spans::new(k, edges, rows, self.canvas.width);
            let in_frame = rows.simd_lt((self.canvas.top + self.canvas.height) as f32);
            let (mut mapping, mut layer) = (None, None);
            for tile in spans.tiles() {
                let mut piece = spans.piece(tile);
                piece.mask = in_frame.select(piece.mask, u32x16::splat(k, 0));
                self.canvas.test_depth(&mut piece, polygon.nearness);
                if piece.mask.simd_eq(0).all_true() {
                    continue;
                }
                if mapping.is_none() {
                    mapping = Mapping::of_polygon(k, shared, polygon, rows, self.luxels);
                }
                let Some(mapping) = &mapping else { return };
                if polygon.opacity == Opacity::Solid {
                    self.canvas.paint(mapping, &piece);
                } else {
                    let layer = layer.get_or_insert(Layer::EMPTY);
                    self.canvas.paint_layer(mapping, &piece, layer);
                    if let Opacity::Partial(opacity) = polygon.opacity {
                        self.canvas.blend(layer, &piece, opacity);
                        continue;
                    }
                    self.canvas.stamp(layer, &mut piece);
                }
                self.canvas.write_depth(tile, piece.mask, polygon.nearness);
            }
        });
    }
}
