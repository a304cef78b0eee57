//! The triangles of meshes.
//!
//! Most triangles fill only a few lanes of a vector, and fetching texels costs the same however
//! few. So a triangle only notes, at each pixel that it wins, which texel and how much light. When
//! a mesh is done, its notes are turned into colours a whole run at a time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};

use super::Band;
use super::canvas::drawn_rows;

use crate::Picture;
use crate::kernel::color::{self, Wide};
use crate::kernel::{self, Kernel, TILE, lanes, vectorized};
use crate::list::{Shown, Triangle, tiles};

/// A note is this bit, then the texel's place in the skin, then 8 bits of light. No note is 0.
const NOTED: u32 = 1 << 31;

impl<K: Kernel> Band<'_, K> {
    #[inline(never)]
    pub fn draw_meshes(&mut self) {
        vectorized!(self.k, {
            let meshes = &self.shared.lists.meshes;
            let mut triangles = meshes.triangles.band(self.index).peekable();
            while let Some(number) = triangles.peek().map(|triangle| triangle.mesh) {
                let shown = &meshes.shown[number as usize];
                let skin = self.shared.scene.meshes[shown.index].skin;
                while let Some(triangle) = triangles.next_if(|triangle| triangle.mesh == number) {
                    self.note(triangle, skin);
                }
                self.color_notes(shown, skin);
            }
        });
    }

    #[inline(always)]
    fn note(&mut self, triangle: &Triangle, skin: &Picture) {
        let (k, canvas) = (self.k, &mut self.canvas);
        let spans = canvas.spans(self.shared.lists.outlines.edges(&triangle.outline));
        let mip = skin.level(triangle.mip as usize);
        let [u, v, light] = triangle.values;
        for tile in tiles(&triangle.outline.columns) {
            let mask = spans.piece(tile).mask;
            let masks = mask.to_array();
            for row in drawn_rows(mask) {
                let nearness = canvas.along(triangle.nearness, tile, row);
                let mut won =
                    lanes(k, masks[row]) & nearness.simd_gt(canvas.nearness(tile * TILE, row));
                let depth = nearness.recip();
                let column = repeated(canvas.along(u, tile, row) * depth, mip.width);
                let line = repeated(canvas.along(v, tile, row) * depth, mip.height);
                let texel: i32x16<K> =
                    (line * mip.width as f32 + column + mip.first as f32).to_int();
                if skin.has_holes() {
                    won &= k.gather(skin.colors(), texel.bitcast()).simd_lt(1 << 31);
                }
                let light = (canvas.along(light, tile, row) * depth * 255.0).max(0.0).min(255.0);
                let note =
                    ((texel << 8) | light.to_int::<i32x16<K>>()).bitcast::<u32x16<K>>() | NOTED;
                canvas.set_nearness(tile, row, won, nearness);
                kernel::store(k, won, note, &mut self.notes[(tile * TILE + row) * TILE..]);
            }
        }
    }

    /// Leaves the notes empty for the next mesh.
    #[inline(always)]
    fn color_notes(&mut self, shown: &Shown, skin: &Picture) {
        let k = self.k;
        let shade = Wide::new(u32x16::splat(k, shown.light.shade));
        let full = Wide::new(u32x16::splat(k, shown.light.full));
        for tile in tiles(&shown.columns) {
            let runs = &mut self.notes[tile * TILE * TILE..].as_chunks_mut::<TILE>().0[..TILE];
            for (row, run) in runs.iter_mut().enumerate() {
                let notes = u32x16::load_array_ref(k, run);
                let noted = notes.simd_ne(0);
                if noted.any_true() {
                    let texels = k.gather(skin.colors(), (notes & !NOTED) >> 8);
                    let light = shade.weigh(full, notes & 0xFF, 256).shifted_down(8);
                    kernel::store(
                        k,
                        noted,
                        color::lit(texels, light),
                        self.canvas.run(tile * TILE, row),
                    );
                    *run = [0; TILE];
                }
            }
        }
    }
}

/// The texel at `at`, on a side of `size` texels that repeats at each whole number.
#[inline(always)]
fn repeated<K: Kernel>(at: f32x16<K>, size: usize) -> f32x16<K> {
    ((at - at.floor()) * size as f32).min((size - 1) as f32).to_int::<i32x16<K>>().to_float()
}
