//! The reference that the other kernels are tested against: one pixel at a time.

use super::{Runs, TILE, Texels};

#[inline(never)]
pub(super) fn paint(runs: &Runs, texels: Texels, target: &mut [u32], stride: usize) {
    for row in 0..TILE {
        for x in (0..TILE).filter(|x| runs.mask[row] >> x & 1 != 0) {
            let [u, v] = [0, 16].map(|half| {
                let (start, step) =
                    ((runs.start[row] >> half) as u16, (runs.step[row] >> half) as u16);
                usize::from(start.wrapping_add(step.wrapping_mul(x as u16)) >> runs.fraction_bits)
            });
            let texel = runs.origin[row] as usize + v * texels.stride + u;
            target[row * stride + x] = texels.data[texel];
        }
    }
}
