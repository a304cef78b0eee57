//! The colour of a palette that looks most like another, by distance in Björn Ottosson's Oklab.

use std::ops::Range;

use glam::{Vec3, Vec3A};
use rustc_hash::FxHashMap;
use world::Palette;

use super::linear::to_linear;

/// Colours that agree in this many bits of each channel share an answer. The error is far less
/// than a palette's own, and a texture then needs only some hundreds of searches.
const CELL_BITS: u32 = 6;
/// Lightness varies most within a texture and is seen as its grain, but a wrong hue is seen as a
/// stain. So hue and chroma count for more than they do in plain Oklab.
const CHROMA_WEIGHT: f32 = 1.5;

pub(super) struct Nearest {
    candidates: Vec<(Vec3A, u8)>,
    exact: FxHashMap<[u8; 3], u8>,
    /// One more than the index for each cell, or 0 until it is asked for.
    cells: Vec<u16>,
}

impl Nearest {
    pub fn among(palette: &Palette, indices: Range<u16>) -> Self {
        let colors = indices.map(|index| (palette.colors[usize::from(index)], index as u8));
        Self {
            candidates: colors.clone().map(|(color, index)| (oklab(color), index)).collect(),
            exact: colors.rev().collect(),
            cells: vec![0; 1 << (3 * CELL_BITS)],
        }
    }

    pub fn index(&mut self, color: [u8; 3]) -> u8 {
        if let Some(&index) = self.exact.get(&color) {
            return index;
        }
        let coarse = color.map(|value| value >> (8 - CELL_BITS));
        let cell = coarse.iter().fold(0, |cell, &value| cell << CELL_BITS | usize::from(value));
        if self.cells[cell] == 0 {
            // Repeating the top bits keeps black black and white white.
            let middle = oklab(coarse.map(|v| v << (8 - CELL_BITS) | v >> (2 * CELL_BITS - 8)));
            // The bits of a float that is not negative sort as it does.
            let by_distance = |(lab, _): &&(Vec3A, u8)| lab.distance_squared(middle).to_bits();
            let best = self.candidates.iter().min_by_key(by_distance);
            self.cells[cell] = best.map_or(0, |&(_, index)| u16::from(index)) + 1;
        }
        (self.cells[cell] - 1) as u8
    }
}

fn oklab(color: [u8; 3]) -> Vec3A {
    const TO_CONES: [[f32; 3]; 3] =
        [[0.41222, 0.53633, 0.05145], [0.21190, 0.68070, 0.10740], [0.08830, 0.28172, 0.62998]];
    const TO_LAB: [[f32; 3]; 3] =
        [[0.21045, 0.79362, -0.00407], [1.97800, -2.42859, 0.45059], [0.02590, 0.78277, -0.80867]];
    let times = |rows: [[f32; 3]; 3], v: Vec3| Vec3::from(rows.map(|row| v.dot(row.into())));
    let lab = times(TO_LAB, times(TO_CONES, to_linear(color)).map(f32::cbrt));
    Vec3A::from(lab) * Vec3A::new(1.0, CHROMA_WEIGHT, CHROMA_WEIGHT)
}
