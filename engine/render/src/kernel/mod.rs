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
#[cfg(target_arch = "aarch64")]
mod neon;
mod runs;
mod scalar;
mod tile;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16, u32x16};

pub(crate) use choice::Job;
pub use choice::{Simd, UnknownSimd};
pub(crate) use runs::{Runs, Texels};
use tile::Tile;

/// The side of a tile in pixels, which is also the height of a band and the lanes of a vector.
pub(crate) const TILE: usize = 16;

pub(crate) trait Kernel: fearless_simd::Simd {
    /// Copies a texel to each pixel of a tile.
    #[inline(always)]
    fn paint(self, mut tile: Tile<Self>) {
        tile.copy();
    }

    /// Starts to bring a pixel's line into the second-level cache.
    #[inline(always)]
    fn prefetch(self, _pixel: &u32) {
        #[cfg(target_arch = "x86_64")]
        #[allow(unsafe_code)]
        // SAFETY: every x86-64 has SSE, and a prefetch reads nothing.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(_pixel).cast());
        }
    }

    /// Sets the pixels that `mask` picks.
    #[inline(always)]
    fn merge(self, mask: mask32x16<Self>, colors: u32x16<Self>, run: &mut [u32; TILE]) {
        mask.select(colors, u32x16::load_array_ref(self, run)).store_array(run);
    }

    /// Sets the pixels whose bits are set in `mask`.
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    #[inline(always)]
    fn put(self, mask: u32, colors: u32x16<Self>, run: &mut [u32; TILE]) {
        match mask {
            0xFFFF => colors.store_array(run),
            _ => self.merge(lanes(self, mask), colors, run),
        }
    }

    /// The lesser of each pair. Where either is NaN, it may be either.
    #[inline(always)]
    fn lesser(self, a: f32x16<Self>, b: impl SimdInto<f32x16<Self>, Self>) -> f32x16<Self> {
        a.min(b)
    }

    #[inline(always)]
    fn greater(self, a: f32x16<Self>, b: impl SimdInto<f32x16<Self>, Self>) -> f32x16<Self> {
        a.max(b)
    }

    /// Sets `runs` to what [`Runs::new`] gives.
    #[inline(always)]
    fn set_runs(
        self,
        runs: &mut Runs,
        left: usize,
        mask: u32x16<Self>,
        columns: [f32x16<Self>; 2],
        ends: [[f32x16<Self>; 2]; 2],
        texels: &Texels,
    ) {
        *runs = Runs::new(self, left, mask, columns, ends, texels);
    }

    /// Takes whole numbers up to 16. SSE2 cannot shift each lane by its own count, so the default
    /// goes by way of a float's exponent.
    #[inline(always)]
    fn power_of_two(self, exponent: f32x16<Self>) -> u32x16<Self> {
        let float = (whole(exponent) + 127) << 23;
        whole(float.bitcast())
    }

    /// `table[at]` for each lane, or any colour where `at` is out of range.
    #[inline(always)]
    fn gather(self, table: &[u32], at: u32x16<Self>) -> u32x16<Self> {
        let mut lanes = at.to_array();
        for lane in &mut lanes {
            *lane = table.get(*lane as usize).copied().unwrap_or(0);
        }
        lanes.simd_into(self)
    }
}

#[cfg(target_arch = "x86_64")]
impl Kernel for fearless_simd::Sse2 {}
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

/// Paints `tiles` into `target`, whose rows are `stride` apart. Returns the number of runs.
#[inline(never)]
pub(crate) fn paint<K: Kernel>(
    k: K,
    simd: Simd,
    tiles: &[Runs],
    texels: &Texels,
    target: &mut [u32],
    stride: usize,
) -> usize {
    vectorized!(k, {
        let (texels, mut count) = (*texels, 0);
        for runs in tiles {
            let target = &mut target[runs.left..];

            // At the side of a frame that is not whole tiles, the last run may have no room for 16.
            match Tile::new(k, runs, texels, target, stride) {
                Some(tile) if simd != Simd::SCALAR => k.paint(tile),
                _ => scalar::paint(runs, texels, target, stride),
            }
            count += runs.rows.count_ones() as usize;
        }
        count
    })
}

#[inline(always)]
pub(crate) fn lanes<K: Kernel>(k: K, mask: u32) -> mask32x16<K> {
    mask32x16::from_bitmask(k, mask.into())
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

/// Rounds towards zero. A negative number wraps.
#[inline(always)]
pub(crate) fn whole<K: Kernel>(value: f32x16<K>) -> u32x16<K> {
    value.to_int::<i32x16<K>>().bitcast()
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
        Some(run) => k.merge(mask, colors, run),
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
