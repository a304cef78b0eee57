//! A convolution, on pictures of many channels.
//!
//! No multiply is fused with an add, so every machine reads a plan alike.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use rayon::prelude::*;

const LANES: usize = 16;
/// So many neighbours are worked out together, to load each weight once for them all.
const ABREAST: usize = 4;

/// Row by row, with each pixel's channels together, and a border of one pixel of zeros.
pub(super) struct Features {
    pub width: usize,
    pub height: usize,
    pub channels: usize,
    values: Vec<f32>,
}

impl Features {
    pub fn new(width: usize, height: usize, channels: usize) -> Self {
        Self { width, height, channels, values: vec![0.0; (width + 2) * (height + 2) * channels] }
    }

    fn start(&self, x: usize, y: usize) -> usize {
        ((y + 1) * (self.width + 2) + x + 1) * self.channels
    }

    pub fn at(&self, x: usize, y: usize) -> &[f32] {
        &self.values[self.start(x, y)..][..self.channels]
    }

    /// Has `fill` write each row, less its border.
    pub fn each_row(&mut self, fill: impl Fn(usize, &mut [f32]) + Sync) {
        let (channels, width) = (self.channels, self.width);
        let rows = self.values.par_chunks_mut((width + 2) * channels).skip(1).take(self.height);
        rows.enumerate().for_each(|(y, row)| fill(y, &mut row[channels..][..width * channels]));
    }

    /// Adds a picture of half the size, and rectifies the sum.
    pub fn absorb(&mut self, coarse: &Self) {
        self.each_row(|y, row| {
            for (x, pixel) in row.chunks_mut(coarse.channels).enumerate() {
                let sums = pixel.iter_mut().zip(coarse.at(x / 2, y / 2));
                sums.for_each(|(sum, more)| *sum = (*sum + more).max(0.0));
            }
        });
    }
}

/// What becomes of a convolution's sum.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Then {
    Keep,
    Rectify,
    /// Add the input to it first.
    AddAndRectify,
}

pub(super) struct Layer {
    side: usize,
    stride: usize,
    /// For each sixteen outputs: their biases, and their weights by row, column and input.
    groups: Vec<([f32; LANES], Vec<[f32; LANES]>)>,
}

impl Layer {
    /// Takes one off the front of what training/network.py writes.
    pub fn read(bytes: &mut &[u8]) -> Option<Self> {
        let [inputs, outputs, side, stride] =
            <[u8; 4]>::try_from(bytes.split_off(..4)?).ok()?.map(usize::from);
        let numbers: Vec<f32> = bytes
            .split_off(..8 * outputs)?
            .as_chunks()
            .0
            .iter()
            .map(|it| f32::from_le_bytes(*it))
            .collect();
        let ((gains, biases), weights) =
            (numbers.split_at(outputs), bytes.split_off(..side * side * inputs * outputs)?);
        let group = |first: usize| {
            let lanes = |value: &dyn Fn(usize) -> f32| {
                std::array::from_fn(
                    |lane| if first + lane < outputs { value(first + lane) } else { 0.0 },
                )
            };
            let taps = weights
                .chunks(outputs)
                .map(|tap| lanes(&|at| f32::from(tap[at] as i8) * gains[at]));
            (lanes(&|at| biases[at]), taps.collect())
        };
        Some(Self { side, stride, groups: (0..outputs).step_by(LANES).map(group).collect() })
    }

    /// The result must be at least four pixels wide.
    pub fn apply(&self, input: &Features, then: Then) -> Features {
        let (width, height) = (input.width / self.stride, input.height / self.stride);
        let (mut output, level) =
            (Features::new(width, height, self.groups.len() * LANES), Level::new());
        output.each_row(|y, row| dispatch!(level, simd => self.row(simd, input, y, then, row)));
        output
    }

    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, input: &Features, y: usize, then: Then, row: &mut [f32]) {
        let (channels, taps) = (self.groups.len() * LANES, self.side * input.channels);
        let (width, pitch) = (row.len() / channels, (input.width + 2) * input.channels);
        let (back, step) = (self.side / 2 * (pitch + input.channels), self.stride * input.channels);
        for (group, (bias, weights)) in self.groups.iter().enumerate() {
            for x in (0..width).step_by(ABREAST).map(|x| x.min(width - ABREAST)) {
                let corner = input.start(x * self.stride, y * self.stride) - back;
                let [mut a, mut b, mut c, mut d] = [f32x16::from_slice(simd, bias); ABREAST];
                for line in 0..self.side {
                    let (weights, values) =
                        (&weights[line * taps..][..taps], &input.values[corner + line * pitch..]);
                    let (first, second) = (&values[..taps], &values[step..][..taps]);
                    let (third, fourth) =
                        (&values[2 * step..][..taps], &values[3 * step..][..taps]);
                    let mut tap = 0;
                    while tap < taps {
                        let weight = f32x16::simd_from(simd, weights[tap]);
                        a += weight * first[tap];
                        b += weight * second[tap];
                        c += weight * third[tap];
                        d += weight * fourth[tap];
                        tap += 1;
                    }
                }
                for (x, mut sum) in (x..).zip([a, b, c, d]) {
                    if then == Then::AddAndRectify {
                        sum += f32x16::from_slice(simd, &input.at(x, y)[group * LANES..][..LANES]);
                    }
                    if then != Then::Keep {
                        sum = sum.max(0.0);
                    }
                    row[x * channels + group * LANES..][..LANES].copy_from_slice(sum.as_slice());
                }
            }
        }
    }
}

#[test]
fn a_convolution_is_the_sum_that_defines_it() {
    let mut dice = fastrand::Rng::with_seed(1);
    for (side, stride) in [(3, 1), (3, 2), (1, 1)] {
        let weights: Vec<i8> = (0..side * side * 3 * 20).map(|_| dice.i8(..)).collect();
        let mut bytes = vec![3, 20, side as u8, stride as u8];
        bytes.extend([[0.5f32; 20], [7.0; 20]].concat().iter().flat_map(|it| it.to_le_bytes()));
        bytes.extend(weights.iter().map(|&it| it as u8));
        let value = |x: usize, y: usize, channel: usize| ((x * 7 + y * 3 + channel) % 5) as f32;
        let mut input = Features::new(10, 6, 3);
        input.each_row(|y, row| (0..30).for_each(|at| row[at] = value(at / 3, y, at % 3)));
        let output = Layer::read(&mut &bytes[..]).unwrap().apply(&input, Then::Keep);
        for (x, y, channel) in (0..600).map(|at| (at % 10 / stride, at / 10 % 6 / stride, at % 19))
        {
            let term = |tap: usize| {
                let x = (x * stride + tap / 3 % side).checked_sub(side / 2).filter(|&x| x < 10)?;
                let y = (y * stride + tap / 3 / side).checked_sub(side / 2).filter(|&y| y < 6)?;
                Some(value(x, y, tap % 3) * 0.5 * f32::from(weights[tap * 20 + channel]))
            };
            assert_eq!(
                output.at(x, y)[channel],
                7.0 + (0..side * side * 3).filter_map(term).sum::<f32>()
            );
        }
    }
}
