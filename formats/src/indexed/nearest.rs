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
    cells: Vec<u16>,
}

/// Bits of a cell, above its index: the index is known, and a colour of the palette lies in it.
const KNOWN: u16 = 1 << 8;
const HAS_EXACT: u16 = 1 << 9;

fn cell_of(color: [u8; 3]) -> usize {
    color.iter().fold(0, |cell, &value| cell << CELL_BITS | usize::from(value >> (8 - CELL_BITS)))
}

impl Nearest {
    pub fn among(palette: &Palette, indices: Range<u16>) -> Self {
        let colors = indices.map(|index| (palette.colors[usize::from(index)], index as u8));
        let mut cells = vec![0; 1 << (3 * CELL_BITS)];
        colors.clone().for_each(|(color, _)| cells[cell_of(color)] = HAS_EXACT);
        let candidates = colors.clone().map(|(color, index)| (oklab(color), index)).collect();
        Self { candidates, exact: colors.rev().collect(), cells }
    }

    #[inline]
    pub fn index(&mut self, color: [u8; 3]) -> u8 {
        let cell = cell_of(color);
        if self.cells[cell] & HAS_EXACT != 0
            && let Some(&index) = self.exact.get(&color)
        {
            return index;
        }
        if self.cells[cell] & KNOWN == 0 {
            self.cells[cell] |= KNOWN | u16::from(self.search(color));
        }
        self.cells[cell] as u8
    }

    /// For the whole cell, so that the answer does not depend on which colour came first.
    #[cold]
    fn search(&self, color: [u8; 3]) -> u8 {
        // Repeating the top bits keeps black black and white white.
        let middle = oklab(color.map(|v| v & !(0xFF >> CELL_BITS) | v >> CELL_BITS));
        // The bits of a float that is not negative sort as it does.
        let by_distance = |(lab, _): &&(Vec3A, u8)| lab.distance_squared(middle).to_bits();
        self.candidates.iter().min_by_key(by_distance).map_or(0, |&(_, index)| index)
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
