//! Heights on a grid: read from a picture or a RAW file, or made from a seed.

use formats::Diagnostic;
use glam::{DVec2, UVec2};
use image::{ImageBuffer, Luma};

const MAX_SIDE: u32 = 8193;

/// Black is the lowest and white the highest. Its top row lies to the north.
#[derive(Clone, Debug, PartialEq)]
pub struct HeightMap(ImageBuffer<Luma<u16>, Vec<u16>>);

fn bad(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("bad-height-map", message)
}

impl HeightMap {
    /// Reads a picture in any format that [`formats::picture::decode`] knows.
    pub fn from_picture(bytes: &[u8]) -> Result<Self, Diagnostic> {
        Self::checked(formats::picture::decode(bytes)?.into_luma16())
    }

    /// Reads bare samples of 8 or 16 bits, in either byte order. With no `size` it is square.
    pub fn from_raw(bytes: &[u8], size: Option<UVec2>) -> Result<Self, Diagnostic> {
        let square = |samples: usize| UVec2::splat(samples.isqrt() as u32);
        let fits = |depth: usize| {
            let size = size.unwrap_or(square(bytes.len() / depth));
            (size.as_u64vec2().element_product().checked_mul(depth as u64)
                == Some(bytes.len() as u64))
            .then_some((size, depth))
        };
        let (size, depth) = fits(1).or(fits(2)).ok_or_else(|| {
            let shape = size.map_or("a square".to_owned(), |size| format!("{}x{}", size.x, size.y));
            bad(format!("{} bytes do not make {shape} of 8-bit or 16-bit samples", bytes.len()))
                .with_help("give its size with --raw-size WIDTHxHEIGHT")
        })?;
        let read = |sample: fn([u8; 2]) -> u16| {
            bytes.as_chunks().0.iter().copied().map(sample).collect::<Vec<_>>()
        };
        // Read in the wrong order, land is noise.
        let roughness = |samples: &Vec<u16>| {
            samples.windows(2).map(|pair| u64::from(pair[0].abs_diff(pair[1]))).sum::<u64>()
        };
        let samples = match depth {
            1 => bytes.iter().map(|&byte| u16::from(byte) * 257).collect(),
            _ => {
                std::cmp::min_by_key(read(u16::from_le_bytes), read(u16::from_be_bytes), roughness)
            }
        };
        Self::checked(ImageBuffer::from_raw(size.x, size.y, samples).unwrap_or_default())
    }

    fn checked(samples: ImageBuffer<Luma<u16>, Vec<u16>>) -> Result<Self, Diagnostic> {
        let (width, height) = samples.dimensions();
        match width.min(height) >= 2 && width.max(height) <= MAX_SIDE {
            true => Ok(Self(samples)),
            false => Err(bad(format!(
                "the height map is {width}x{height}, and each side must be from 2 to {MAX_SIDE}"
            ))),
        }
    }

    /// Hills and valleys on 256 by 256 samples: octaves of gradient noise, the same for a seed on
    /// every machine.
    pub fn generate(seed: u64) -> Self {
        const SIDE: u32 = 256;
        let height = |index: u32| {
            let at = UVec2::new(index % SIDE, index / SIDE).as_dvec2() / f64::from(SIDE);
            let octave = |k: u8| noise(seed, k, at * 2.7 * f64::from(1 << k) + 0.37 * f64::from(k));
            (0..6).rev().fold(0.0, |finer, k| octave(k) + 0.42 * finer)
        };
        let heights: Vec<f64> = (0..SIDE * SIDE).map(height).collect();
        let (low, high) =
            heights.iter().fold((f64::MAX, f64::MIN), |(low, high), &h| (low.min(h), high.max(h)));
        Self(ImageBuffer::from_fn(SIDE, SIDE, |x, y| {
            let share = (heights[(y * SIDE + x) as usize] - low) / (high - low);
            // Valleys are flatter than peaks.
            Luma([(share * share.sqrt() * f64::from(u16::MAX)).round() as u16])
        }))
    }

    /// Its samples, as a picture that can be saved.
    pub fn picture(&self) -> &ImageBuffer<Luma<u16>, Vec<u16>> {
        &self.0
    }

    pub(super) fn size(&self) -> UVec2 {
        self.0.dimensions().into()
    }

    /// From 0 to 1, bilinear between the samples, which lie at whole numbers.
    pub(super) fn at(&self, point: DVec2) -> f64 {
        let sample = |step: [u32; 2]| {
            let at = (point.as_uvec2() + UVec2::from(step)).min(self.size() - 1);
            f64::from(self.0[(at.x, at.y)][0]) / f64::from(u16::MAX)
        };
        let t = point.fract();
        let row = |y| sample([0, y]) * (1.0 - t.x) + sample([1, y]) * t.x;
        row(0) * (1.0 - t.y) + row(1) * t.y
    }
}

/// Perlin's noise: a random slope at each whole point, blended smoothly between them.
fn noise(seed: u64, octave: u8, point: DVec2) -> f64 {
    let rise = |step: [f64; 2]| {
        let corner = point.floor() + DVec2::from(step);
        let key = (corner.x as u64) << 32 | (corner.y as u64) << 8 | u64::from(octave);
        let mut random = fastrand::Rng::with_seed(fastrand::Rng::with_seed(seed).u64(..) ^ key);
        let mut random = random.fork();
        (DVec2::new(random.f64(), random.f64()) - 0.5).normalize_or_zero().dot(point - corner)
    };
    let t = point.fract().map(|t| t * t * t * (t * (6.0 * t - 15.0) + 10.0));
    let row = |y| rise([0.0, y]) * (1.0 - t.x) + rise([1.0, y]) * t.x;
    row(0.0) * (1.0 - t.y) + row(1.0) * t.y
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn raw_samples_are_read_in_either_depth_and_order() {
        let land = HeightMap::generate(3);
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = land.0.iter().copied().flat_map(order).collect();
            assert!(HeightMap::from_raw(&bytes, None).unwrap() == land);
        }
        let strip = HeightMap::from_raw(&[0, 51, 102, 153, 204, 255], Some(UVec2::new(3, 2)));
        assert_eq!(strip.unwrap().at(DVec2::new(1.0, 1.0)), 0.8);
        assert_eq!(HeightMap::from_raw(&[0; 7], None).unwrap_err().code, "bad-height-map");
        assert!(land != HeightMap::generate(4));
    }
}
