//! The triangles of meshes.
//!
//! Most triangles fill only a few lanes of a vector, and fetching texels costs the same however
//! few. So a triangle only notes, at each pixel that it wins, where in the skin and how much light.
//! When a mesh is done, its notes are turned into colours a whole run at a time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};
use glam::{Vec3A, Vec4};

use super::Band;
use crate::Shading;
use crate::kernel::color::{self, Wide};
use crate::kernel::{self, Kernel, TILE, Texels, lanes, ramp, vectorized, whole};
use crate::list::{Shown, Triangle, Vertex, tiles};
use crate::outline::Edge;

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
                    self.note(triangle, picture.has_holes().then_some(&skin));
                }
                self.color_notes(shown, &skin);
            }
        });
    }

    #[inline(always)]
    fn note(&mut self, triangle: &Triangle, with_holes: Option<&Texels>) {
        let (k, canvas, vertices) = (self.k, &mut self.canvas, &self.shared.lists.meshes.vertices);
        let corners = triangle.corners.map(|corner| &vertices[corner as usize]);
        let [a, b, c] = corners.map(|corner| corner.pixel);
        let spans = canvas.spans(&[Edge::new(a, b), Edge::new(b, c), Edge::new(c, a)]);
        let (slopes, rows) = (Slopes::new(corners), canvas.own_rows(&triangle.rows));
        let (stride, down) = (canvas.nearness_stride, slopes.per_row);
        // Each value is over depth, and so is linear on the screen: a row down is one addition.
        for left in triangle.columns.clone().step_by(TILE).map(|left| left as usize) {
            let masks = spans.within(left).0.to_array();
            let [mut u, mut v, mut light, mut nearness] =
                slopes.along(k, left, canvas.top + rows.start);
            for row in rows.clone() {
                let at = row * stride + left;
                let (depths, notes) = (run_at(canvas.nearness, at), run_at(self.notes, at));
                let before: f32x16<K> = u32x16::load_array_ref(k, depths).bitcast();
                let mut won = lanes(k, masks[row % TILE]) & nearness.simd_gt(before);
                // To multiply by depth again puts the perspective back.
                let depth = nearness.recip();
                let note = pack(u * depth, v * depth, light * depth);
                if let Some(skin) = with_holes {
                    won &= texels(k, skin, note).simd_lt(1 << 31);
                }
                k.merge(won, nearness.bitcast(), depths);
                k.merge(won, note, notes);
                (u, v, light, nearness) =
                    (u + down.x, v + down.y, light + down.z, nearness + down.w);
            }
        }
    }

    /// Leaves the notes empty for the next mesh.
    #[inline(always)]
    fn color_notes(&mut self, shown: &Shown, skin: &Texels) {
        let k = self.k;
        let shade = Wide::new(u32x16::splat(k, shown.light.shade));
        let full = Wide::new(u32x16::splat(k, shown.light.full));
        let mesh = &self.shared.scene.meshes[shown.index];
        let (may_glow, opacity) = (mesh.shading != Shading::Soft, (mesh.alpha * 256.0) as u32);
        for left in tiles(&shown.columns).map(|tile| tile * TILE) {
            for row in self.canvas.own_rows(&shown.rows) {
                let run = &mut self.notes[row * self.canvas.nearness_stride + left..][..TILE];
                let notes = u32x16::from_slice(k, run);
                let noted = notes.simd_ne(0);
                if noted.any_true() {
                    let light = shade.weigh(full, notes & 0xFF, 256).shifted_down(8);
                    let texels = texels(k, skin, notes);
                    let mut colors = color::lit(texels, light);
                    if may_glow {
                        colors = (texels >> 24).simd_eq(1).select(texels & color::RGB, colors);
                    }
                    if let Some(haze) = &self.haze {
                        colors =
                            haze.mix(k, colors, whole(haze.at(self.canvas.nearness(left, row))));
                    }
                    if opacity < 256 {
                        let under = kernel::load(k, self.canvas.run(left, row));
                        colors = color::mix(under, colors, u32x16::splat(k, opacity));
                    }
                    kernel::store(k, noted, colors, self.canvas.run(left, row));
                    run.fill(0);
                }
            }
        }
    }
}

/// How the values of a triangle's vertices, scaled for notes, change over the frame.
struct Slopes {
    corner: Vec3A,
    at_corner: Vec4,
    per_column: Vec4,
    per_row: Vec4,
}

impl Slopes {
    #[inline(always)]
    fn new([p, q, r]: [&Vertex; 3]) -> Self {
        let (to_q, to_r) = (q.pixel - p.pixel, r.pixel - p.pixel);
        let scale = NOTE_SCALE / (to_q.x * to_r.y - to_q.y * to_r.x);
        let (by_q, by_r) = (q.values - p.values, r.values - p.values);
        Self {
            corner: p.pixel,
            at_corner: p.values * NOTE_SCALE,
            per_column: (by_q * to_r.y - by_r * to_q.y) * scale,
            per_row: (by_r * to_q.x - by_q * to_r.x) * scale,
        }
    }

    /// Each of the four along a run.
    #[inline(always)]
    fn along<K: Kernel>(&self, k: K, left: usize, row: usize) -> [f32x16<K>; 4] {
        let first = self.at_corner + self.per_row * (row as i32 as f32 - self.corner.y);
        let (x, step) = (ramp(k) + (left as i32 as f32 - self.corner.x), self.per_column);
        [x * step.x + first.x, x * step.y + first.y, x * step.z + first.z, x * step.w + first.w]
    }
}

#[inline(always)]
fn run_at(buffer: &mut [u32], at: usize) -> &mut [u32; TILE] {
    &mut buffer[at..at + TILE].as_chunks_mut().0[0]
}

#[inline(always)]
fn pack<K: Kernel>(u: f32x16<K>, v: f32x16<K>, light: f32x16<K>) -> u32x16<K> {
    (whole(u) << 20) | ((whole(v) << 8) & 0xF_FF00) | (whole(light) & 0xFF) | 1
}

#[inline(always)]
fn texels<K: Kernel>(k: K, skin: &Texels, notes: u32x16<K>) -> u32x16<K> {
    let column = ((notes >> 20) * skin.width as u32) >> 12;
    let row = (((notes >> 8) & 0xFFF) * skin.height as u32) >> 12;
    k.gather(skin.data, row * skin.stride as u32 + column)
}
