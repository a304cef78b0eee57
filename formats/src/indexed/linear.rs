//! Pictures in linear light, the only space in which a mean of colours is right.

use std::sync::LazyLock;

use glam::{Vec3, Vec4};
use image::RgbaImage;

/// Enough steps of linear light to tell the darkest sRGB values apart.
const STEPS: usize = 8192;

static TO_LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|value| match value as f32 / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => ((light + 0.055) / 1.055).powf(2.4),
    })
});

static TO_SRGB: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let midpoints: Vec<f32> = TO_LINEAR.windows(2).map(|two| (two[0] + two[1]) * 0.5).collect();
    let srgb = |step| midpoints.partition_point(|&mid| mid < step as f32 / STEPS as f32) as u8;
    (0..=STEPS).map(srgb).collect()
});

#[inline]
pub fn to_linear(color: [u8; 3]) -> Vec3 {
    let table = &*TO_LINEAR;
    let linear = |value: u8| table[usize::from(value)];
    Vec3::new(linear(color[0]), linear(color[1]), linear(color[2]))
}

#[inline]
pub fn to_srgb(color: Vec3) -> [u8; 3] {
    let table = &*TO_SRGB;
    let srgb = |value: f32| table[((value * STEPS as f32 + 0.5) as u32 as usize).min(STEPS)];
    [srgb(color.x), srgb(color.y), srgb(color.z)]
}

/// Rows of red, green, blue and opacity. Colours are multiplied by their opacity, so that what is
/// not seen does not bleed into what is.
#[derive(Clone, Debug)]
pub struct LinearPicture {
    pub width: usize,
    pub height: usize,
    pub texels: Vec<Vec4>,
}

impl LinearPicture {
    pub fn from_fn(width: usize, height: usize, texel: impl Fn(usize, usize) -> Vec4) -> Self {
        let texels = (0..width * height).map(|at| texel(at % width, at / width)).collect();
        Self { width, height, texels }
    }

    /// `picture` at the given size. With `opaque`, its alpha channel is ignored.
    pub fn from_srgb(picture: &RgbaImage, width: usize, height: usize, opaque: bool) -> Self {
        let texel = |x: usize, y: usize| {
            let [r, g, b, alpha] = picture.get_pixel(x as u32, y as u32).0;
            to_linear([r, g, b]).extend(1.0) * if opaque { 1.0 } else { f32::from(alpha) / 255.0 }
        };
        resample([picture.width() as usize, picture.height() as usize], [width, height], texel)
    }

    #[inline]
    pub fn at(&self, x: usize, y: usize) -> Vec4 {
        self.texels[y * self.width + x]
    }

    pub fn resized(&self, width: usize, height: usize) -> Self {
        resample([self.width, self.height], [width, height], |x, y| self.at(x, y))
    }
}

fn resample(from: [usize; 2], to: [usize; 2], old: impl Fn(usize, usize) -> Vec4) -> LinearPicture {
    let (columns, rows) = (taps(from[0], to[0]), taps(from[1], to[1]));
    LinearPicture::from_fn(to[0], to[1], |x, y| {
        let along = |v| columns[x].iter().map(|&(u, weight)| old(u, v) * weight).sum::<Vec4>();
        rows[y].iter().map(|&(v, weight)| along(v) * weight).sum()
    })
}

/// For each new texel, the old ones under it and their shares. Its footprint is never less than an
/// old texel, which makes this a box filter when shrinking and linear interpolation when growing.
fn taps(from: usize, to: usize) -> Vec<Vec<(usize, f32)>> {
    let step = from as f64 / to as f64;
    let span = step.max(1.0);
    let under = |new: usize| {
        let left = (new as f64 + 0.5) * step - span / 2.0;
        let share = |old: f64| ((left + span).min(old + 1.0) - left.max(old)) / span;
        let olds = left.floor() as isize..(left + span).ceil() as isize;
        olds.map(|old| (old.rem_euclid(from as isize) as usize, share(old as f64) as f32)).collect()
    };
    (0..to).map(under).collect()
}
