//! The inner loop, once for each instruction set.
//!
//! All else that is vectorised is written once, over the 16-lane types of `fearless_simd`. A
//! [`Kernel`] adds the one thing that those lack, which is looking up texels. Its methods have
//! portable defaults, so an instruction set needs only an empty `impl` to start with.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod choice;
pub(crate) mod color;
mod runs;
pub(crate) mod scalar;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, mask32x16, u16x32, u32x16};

pub(crate) use choice::Job;
pub use choice::{Simd, UnknownSimd};
pub(crate) use runs::{Runs, Texels};

/// The side of a tile in pixels, which is also the height of a band and the lanes of a vector.
pub(crate) const TILE: usize = 16;

pub(crate) trait Kernel: fearless_simd::Simd {
    /// Copies a texel to each pixel of `runs`. The tile starts at `target[0]`.
    #[inline(never)]
    fn paint(self, runs: &Runs, texels: Texels, target: &mut [u32], stride: usize) {
        for row in bits(runs.rows) {
            let offsets = runs.offsets(self, row, texels.stride);
            let window = texels.data.get(runs.origin[row] as usize..).unwrap_or_default();
            let target = &mut target[row * stride..];
            match (runs.mask[row], target.first_chunk_mut::<TILE>()) {
                (0xFFFF, Some(run)) => {
                    for (pixel, &offset) in run.iter_mut().zip(offsets.as_slice()) {
                        *pixel = window[offset as usize];
                    }
                }
                (mask, _) => bits(mask).for_each(|x| target[x] = window[offsets[x] as usize]),
            }
        }
    }

    /// `table[at]` for each lane, or any colour where `at` is out of range.
    #[inline(always)]
    fn gather(self, table: &[u32], at: u32x16<Self>) -> u32x16<Self> {
        at.to_array().map(|at| table.get(at as usize).copied().unwrap_or(0)).simd_into(self)
    }
}

#[cfg(target_arch = "x86_64")]
impl Kernel for fearless_simd::Sse2 {}
#[cfg(target_arch = "aarch64")]
impl Kernel for fearless_simd::Neon {}
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
impl Kernel for fearless_simd::WasmSimd128 {}
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128")))]
impl Kernel for fearless_simd::Fallback {}

/// Compiles a block for the kernel's instruction set. What it calls must be `#[inline(always)]`.
macro_rules! vectorized {
    ($kernel:expr, $body:block) => {
        $kernel.vectorize(
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use vectorized;

impl Runs {
    /// How far each texel of a row is from its `origin`, if rows of texels are `stride` apart.
    #[inline(always)]
    fn offsets<K: Kernel>(&self, k: K, row: usize, stride: usize) -> u32x16<K> {
        let halves = |pair: u32| u32x16::splat(k, pair).bitcast::<u16x32<K>>();
        let lanes: u16x32<K> = std::array::from_fn(|half| half as u16 / 2).simd_into(k);
        let uv = (halves(self.start[row]) + halves(self.step[row]) * lanes) >> self.fraction_bits;
        let weights: i16x32<K> = halves(1 | (stride as u32) << 16).bitcast();
        k.pairwise_dot_product_i16x32(uv.bitcast(), weights).bitcast()
    }
}

/// The places of the set bits, lowest first.
#[inline(always)]
pub(crate) fn bits(set: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut set = set.into();
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// 0, 1, 2 … 15.
#[inline(always)]
pub(crate) fn ramp<K: Kernel>(k: K) -> f32x16<K> {
    [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.].simd_into(k)
}

/// The first 16 of `pixels`. The last run of a band may be cut short by the side of the frame.
#[inline(always)]
pub(crate) fn load<K: Kernel>(k: K, pixels: &[u32]) -> u32x16<K> {
    match pixels.first_chunk() {
        Some(run) => u32x16::load_array_ref(k, run),
        None => load_short(pixels).simd_into(k),
    }
}

/// Sets those of the first 16 `pixels` that `mask` picks.
#[inline(always)]
pub(crate) fn store<K: Kernel>(k: K, mask: mask32x16<K>, colors: u32x16<K>, pixels: &mut [u32]) {
    match pixels.first_chunk_mut() {
        Some(run) => mask.select(colors, u32x16::load_array_ref(k, run)).store_array(run),
        None => store_short(mask.to_bitmask() as u32, colors.to_array(), pixels),
    }
}

#[cold]
fn load_short(pixels: &[u32]) -> [u32; TILE] {
    std::array::from_fn(|x| pixels.get(x).copied().unwrap_or(0))
}

#[cold]
fn store_short(mask: u32, colors: [u32; TILE], pixels: &mut [u32]) {
    let len = pixels.len();
    bits(mask).take_while(|&x| x < len).for_each(|x| pixels[x] = colors[x]);
}
