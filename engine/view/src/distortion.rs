//! The picture as water or the meter makes it seem: it sways, and its colours may come apart.
//!
//! Rows slide sideways and columns up and down, by whole pixels, so each row is a few straight
//! copies and the whole costs about as much as one.

use std::f32::consts::TAU;
use std::ops::Range;

use game::snapshot::Warp;
use rayon::prelude::*;
use ui::Canvas;

/// At full strength, as parts of the frame's height.
const SWAY: f32 = 0.011;
const FRINGE: f32 = 0.005;
const BAND_ROWS: usize = 32;

#[derive(Default)]
pub(super) struct Distortion {
    /// Columns that slide by the same number of rows.
    runs: Vec<(Range<usize>, isize)>,
}

impl Distortion {
    /// Fills `shown` from `drawn`, which is of the same size.
    pub fn apply(&mut self, shown: &mut Canvas, drawn: &Canvas, warp: Warp, seconds: f64) {
        let (strength, fringe, density) = match warp {
            Warp::Deterioration(strength) => (strength, FRINGE * strength * strength, 1.0),
            _ => (0.55, 0.0, 2.2),
        };
        let (width, height) = (shown.width, shown.height);
        let sway = |at: usize, waves: f32, period: f64| {
            let turns =
                at as f32 / height as f32 * waves * density + (seconds / period).fract() as f32;
            (turns * TAU).sin() * SWAY * strength * height as f32
        };
        self.runs.clear();
        for column in 0..width {
            let down = sway(column, 0.9, 4.3).round() as isize;
            match self.runs.last_mut() {
                Some((columns, same)) if *same == down => columns.end += 1,
                _ => self.runs.push((column..column + 1, down)),
            }
        }
        let fringe = (fringe * height as f32).round() as isize;
        shown.pixels.par_chunks_mut(width * BAND_ROWS).enumerate().for_each(|(band, pixels)| {
            for (row, line) in (band * BAND_ROWS..).zip(pixels.chunks_mut(width)) {
                let aside = (sway(row, 1.3, 3.1) + sway(row, 3.7, -1.9) * 0.3).round() as isize;
                for (columns, down) in &self.runs {
                    let from = row.saturating_add_signed(*down).min(height - 1) * width;
                    let first = columns.start as isize + aside;
                    copy(&mut line[columns.clone()], &drawn.pixels[from..][..width], first, fringe);
                }
            }
        });
    }
}

/// Fills `run` from `line` at `first`, with red from `fringe` to the left and blue from the right.
fn copy(run: &mut [u32], line: &[u32], first: isize, fringe: isize) {
    let join = |red: u32, green: u32, blue: u32| red & 0xFF_0000 | green & 0xFF00 | blue & 0xFF;
    let starts = [first - fringe, first, first + fringe];
    let whole = starts.map(|start| line.get(usize::try_from(start).ok()?..)?.get(..run.len()));
    if let [Some(red), Some(green), Some(blue)] = whole {
        for (((pixel, &red), &green), &blue) in run.iter_mut().zip(red).zip(green).zip(blue) {
            *pixel = join(red, green, blue);
        }
    } else if run.len() > 16 {
        // Only the pixels at the frame's edge need go one by one.
        let (left, right) = run.split_at_mut(run.len() / 2);
        copy(left, line, first, fringe);
        copy(right, line, first + left.len() as isize, fringe);
    } else {
        let at = |column: isize| line[column.clamp(0, line.len() as isize - 1) as usize];
        for (step, pixel) in (0..).zip(run) {
            let [red, green, blue] = starts.map(|start| at(start + step));
            *pixel = join(red, green, blue);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pixel_comes_from_near_by_and_at_no_strength_from_its_own_place() {
        for [width, height] in [[250, 200], [1, 1], [3, 255]] {
            // Green is the row, and blue the column.
            let mut drawn: Vec<_> =
                (0..width * height).map(|at| (((at / width) << 8) | (at % width)) as u32).collect();
            let drawn = Canvas::new(&mut drawn, width);
            let distorted = |strength| {
                let mut shown = vec![u32::MAX; width * height];
                Distortion::default().apply(
                    &mut Canvas::new(&mut shown, width),
                    &drawn,
                    Warp::Deterioration(strength),
                    1.0,
                );
                shown
            };
            assert_eq!(distorted(0.0), drawn.pixels);
            let shown = distorted(1.0);
            assert_eq!(shown != drawn.pixels, width > 1);
            for (pixel, own) in shown.iter().zip(&*drawn.pixels) {
                let gaps = pixel.to_be_bytes().into_iter().zip(own.to_be_bytes());
                assert!(gaps.map(|(a, b)| a.abs_diff(b)).all(|gap| gap <= 5), "{pixel:x} {own:x}");
            }
        }
    }
}
