//! Polygons that the world's tree does not sort, or that do not hide what is behind them.
//! They are drawn after the walls, and tested against their depth.

use fearless_simd::prelude::*;

use super::Band;
use super::canvas::Layer;
use super::mapping::{Mapping, Rows};
use crate::kernel::{Kernel, TILE, vectorized};
use crate::list::{Polygon, Stroke, tiles};
use crate::surface::Opacity;

impl<K: Kernel> Band<'_, K> {
    /// Finds where the walls must leave their depth.
    pub fn mark_tested_tiles(&mut self) {
        let (lists, band) = (self.shared.lists, self.index);
        let polygons = lists.polygons.solids.band(band).chain(lists.polygons.veils.band(band));
        let rows = (band * TILE) as u32..(band * TILE + TILE) as u32;
        let meshes = lists.meshes.shown.iter();
        let meshes = meshes.filter(|it| it.rows.start < rows.end && rows.start < it.rows.end);
        self.tested.reset(self.canvas.width.div_ceil(TILE));
        (polygons.map(|it| &it.outline.columns))
            .chain(meshes.map(|it| &it.columns))
            .chain(lists.sprites.bins.band(band).map(|it| &it.columns))
            .chain(lists.strokes.band(band).map(|it| &it.outline.columns))
            .for_each(|columns| self.tested.insert(tiles(columns)));
    }

    pub fn draw_solids(&mut self) {
        self.shared
            .lists
            .polygons
            .solids
            .band(self.index)
            .for_each(|polygon| self.overlay(polygon));
    }

    /// Both are back to front already. Each veil waits for the sprites that are behind it.
    pub fn draw_veils_and_sprites(&mut self) {
        self.sprites.clear();
        self.sprites.extend(self.shared.lists.sprites.bins.indices(self.index));
        for veil in self.shared.lists.polygons.veils.band(self.index) {
            let columns = &veil.outline.columns;
            self.draw_sprites(|sprite| {
                (sprite.columns.start < columns.end && columns.start < sprite.columns.end)
                    && sprite.center.z < veil.nearness.dot(sprite.center.with_z(1.0))
            });
            self.overlay(veil);
        }
        self.draw_sprites(|_| true);
    }

    pub fn draw_strokes(&mut self) {
        self.shared.lists.strokes.band(self.index).for_each(|stroke| self.stroke(stroke));
    }

    #[inline(never)]
    fn stroke(&mut self, stroke: &Stroke) {
        const HIDDEN_OPACITY: u8 = 80;
        vectorized!(self.k, {
            let spans = self.canvas.spans(self.shared.lists.outlines.edges(&stroke.outline));
            for tile in spans.tiles() {
                let mut piece = spans.piece(tile);
                if stroke.through_walls {
                    self.canvas.blend::<false>(&Layer::of(stroke.color), &piece, HIDDEN_OPACITY);
                }
                self.canvas.test_depth(&mut piece, stroke.nearness);
                self.canvas.fill(tile, piece.mask, stroke.color);
            }
        });
    }

    #[inline(never)]
    fn overlay(&mut self, polygon: &Polygon) {
        vectorized!(self.k, {
            let (k, shared, rows) = (self.k, self.shared, self.canvas.rows());
            let spans = self.canvas.spans(shared.lists.outlines.edges(&polygon.outline));
            let (mut mapping, mut layer) = (None, None);
            for tile in spans.tiles() {
                // What is left after the test is nearer than all that has been drawn.
                let mut piece = spans.piece(tile);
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
                    if let Some(haze) = &self.haze {
                        self.canvas.fog(haze, &piece, &Rows::new(polygon.nearness, rows));
                    }
                } else {
                    // The kernel only copies. So it copies to a layer, which is then laid on.
                    let layer = layer.get_or_insert(Layer::EMPTY);
                    self.canvas.paint_layer(mapping, &piece, layer);
                    if let Some(haze) = &self.haze {
                        layer.fog(k, haze, &piece, &Rows::new(polygon.nearness, rows));
                    }
                    // A veil leaves no depth, as it hides nothing.
                    if let Opacity::Partial(opacity) = polygon.opacity {
                        self.canvas.blend::<false>(layer, &piece, opacity);
                        continue;
                    } else if let Opacity::Additive(opacity) = polygon.opacity {
                        self.canvas.blend::<true>(layer, &piece, opacity);
                        continue;
                    }
                    self.canvas.stamp(layer, &mut piece);
                }
                self.canvas.write_depth(tile, piece.mask, polygon.nearness);
            }
        });
    }
}
