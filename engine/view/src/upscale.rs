//! Enlarging a frame, with square pixels.

use rayon::prelude::*;
use ui::Canvas;

const BAND_ROWS: usize = 64;

pub(super) fn fill(large: &mut Canvas, small: &Canvas) {
    let (width, height) = (large.width, large.height);
    let step = ((small.width as u64) << 32) / width as u64;
    large.pixels.par_chunks_mut(width * BAND_ROWS).enumerate().for_each(|(band, pixels)| {
        let source_row =
            |row: usize| (2 * (band * BAND_ROWS + row) + 1) * small.height / (2 * height);
        for row in 0..pixels.len() / width {
            if row > 0 && source_row(row) == source_row(row - 1) {
                pixels.copy_within((row - 1) * width..row * width, row * width);
                continue;
            }
            let source = &small.pixels[source_row(row) * small.width..][..small.width];
            for (column, pixel) in (0..).zip(&mut pixels[row * width..][..width]) {
                *pixel = source[((column * step + step / 2) >> 32) as usize];
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pixel_comes_from_the_one_under_its_centre() {
        let mut small: Vec<u32> = (0..7 * 50).collect();
        let mut large = vec![0; 20 * 131];
        fill(&mut Canvas::new(&mut large, 20), &Canvas::new(&mut small, 7));
        for (at, pixel) in large.into_iter().enumerate() {
            let [x, y] = [at % 20, at / 20].map(|index| index as f64 + 0.5);
            assert_eq!(pixel, (y * 50.0 / 131.0) as u32 * 7 + (x * 7.0 / 20.0) as u32);
        }
    }
}
