//! The triangles of meshes.
//!
//! Most triangles fill only a few lanes of a vector, and fetching texels costs the same however
//! few. So a triangle only notes, at each pixel that it wins, where in the skin and how much light.
//! When a mesh is done, its notes are turned into colours a whole run at a time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};
use glam::Vec4;

use super::Band;
use crate::kernel::color::{self, Wide};
use crate::kernel::{self, Kernel, TILE, Texels, lanes, ramp, vectorized};
use crate::list::{Shown, Vertex, tiles};
use crate::outline::{Edge, pixels};

/// A note has 12 bits of u, 12 of v and 8 of light, whose lowest is set: so 0 is no note.
/// Dropping the higher bits of u and v is what makes a skin repeat.
const NOTE_SCALE: Vec4 = Vec4::new(4096.0, 4096.0, 250.0, 1.0);

impl<K: Kernel> Band<'_, K> {
    #[inline(never)]
    pub fn draw_meshes(&mut self) {
        vectorized!(self.k, {
            let meshes = &self.shared.lists.meshes;
            let mut triangles = meshes.triangles.band(self.index).peekable();
            while let Some(number) = triangles.peek().map(|triangle| triangle.mesh) {
                let shown = &meshes.shown[number as usize];
                let picture = self.shared.scene.meshes[shown.index].skin;
                let skin = picture.texels(shown.mip);
                while let Some(triangle) = triangles.next_if(|triangle| triangle.mesh == number) {
                    let corners = triangle.corners.map(|corner| &meshes.vertices[corner as usize]);
                    self.note(corners, picture.has_holes().then_some(&skin));
                }
                self.color_notes(shown, &skin);
            }
        });
    }

    #[inline(always)]
    fn note(&mut self, [p, q, r]: [&Vertex; 3], with_holes: Option<&Texels>) {
        let (k, canvas) = (self.k, &mut self.canvas);
        let [a, b, c] = [p.pixel, q.pixel, r.pixel];
        let spans = canvas.spans(&[Edge::new(a, b), Edge::new(b, c), Edge::new(c, a)]);
        let (columns, rows) = pixels(a.min(b).min(c), a.max(b).max(c), self.shared.view);
        let rows = canvas.own_rows(&rows);

        let (to_q, to_r) = (b - a, c - a);
        let scale = NOTE_SCALE / (to_q.x * to_r.y - to_q.y * to_r.x);
        let (by_q, by_r) = ((q.values - p.values) * scale, (r.values - p.values) * scale);
        let (per_column, per_row) = (by_q * to_r.y - by_r * to_q.y, by_r * to_q.x - by_q * to_r.x);
        let on_first_row = p.values * NOTE_SCALE + per_row * ((canvas.top + rows.start) as i32 as f32 - a.y);

        let stride = canvas.nearness_stride;
        let mut left = columns.start as usize;
        while left < columns.end as usize {
            let masks = spans.within(left).0.to_array();
            let first = on_first_row + per_column * (left as i32 as f32 - a.x);
            let [mut u, mut v, mut light, mut nearness] = along(k, first, per_column);
            for row in rows.clone() {
                let at = row * stride + left;
                let (Some(depths), Some(notes)) =
                    (canvas.nearness[at..].first_chunk_mut(), self.notes[at..].first_chunk_mut())
                else {
                    break;
                };
                let before: f32x16<K> = u32x16::load_array_ref(k, depths).bitcast();
                let mut won = lanes(k, masks[row % TILE]) & nearness.simd_gt(before);
                let depth = nearness.recip();
                let note = (whole(u * depth) << 20) | ((whole(v * depth) << 8) & 0xF_FF00) | (whole(light * depth + 2.0) & 0xFF) | 1;
                if let Some(skin) = with_holes {
                    won &= texels(k, skin, note).simd_lt(1 << 31);
                }
                k.merge(won, nearness.bitcast(), depths);
                k.merge(won, note, notes);
                (u, v) = (u + per_row.x, v + per_row.y);
                (light, nearness) = (light + per_row.z, nearness + per_row.w);
            }
            left += TILE;
        }
    }

    /// Leaves the notes empty for the next mesh.
    #[inline(always)]
    fn color_notes(&mut self, shown: &Shown, skin: &Texels) {
        let k = self.k;
        let shade = Wide::new(u32x16::splat(k, shown.light.shade));
        let full = Wide::new(u32x16::splat(k, shown.light.full));
        for left in tiles(&shown.columns).map(|tile| tile * TILE) {
            for row in self.canvas.own_rows(&shown.rows) {
                let run = &mut self.notes[row * self.canvas.nearness_stride + left..][..TILE];
                let notes = u32x16::from_slice(k, run);
                let noted = notes.simd_ne(0);
                if noted.any_true() {
                    let light = shade.weigh(full, notes & 0xFF, 256).shifted_down(8);
                    let colors = color::lit(texels(k, skin, notes), light);
                    kernel::store(k, noted, colors, self.canvas.run(left, row));
                    run.fill(0);
                }
            }
        }
    }
}

/// Four values along a run.
#[inline(always)]
fn along<K: Kernel>(k: K, first: Vec4, step: Vec4) -> [f32x16<K>; 4] {
    let x = ramp(k);
    [x * step.x + first.x, x * step.y + first.y, x * step.z + first.z, x * step.w + first.w]
}

#[inline(always)]
fn whole<K: Kernel>(value: f32x16<K>) -> u32x16<K> {
    value.to_int::<i32x16<K>>().bitcast()
}

#[inline(always)]
fn texels<K: Kernel>(k: K, skin: &Texels, notes: u32x16<K>) -> u32x16<K> {
    let column = ((notes >> 20) * skin.width as u32) >> 12;
    let row = (((notes >> 8) & 0xFFF) * skin.height as u32) >> 12;
    k.gather(skin.data, row * skin.stride as u32 + column)
}
