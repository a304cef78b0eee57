//! The lines of ruled and squared paper: pale, many, and right across the sheet.

use glam::IVec2;

use super::{Rgb, lightness};
use crate::raster::{Grid, quantile};

const FEWEST_LINES: usize = 10;

/// Divides each ruled row and column by its own colour, which leaves what was drawn over it.
pub(super) fn rub_out(pixels: &mut Grid<Rgb>) {
    for [along, across] in [[IVec2::X, IVec2::Y], [IVec2::Y, IVec2::X]] {
        let (length, count) = (pixels.size.dot(along), pixels.size.dot(across));
        let palest = |line: i32| {
            let mut colours: Vec<Rgb> =
                (0..length).step_by(3).map(|at| pixels[along * at + across * line]).collect();
            let rank = colours.len() * 9 / 10;
            *colours.select_nth_unstable_by_key(rank, |&it| ((lightness(it) * 255.0) as u8, it)).1
        };
        let lines: Vec<Rgb> = (0..count).map(palest).collect();
        let paper =
            quantile(lines.iter().map(|&it| f64::from(lightness(it))), 0.7).unwrap_or(1.0) as f32;
        let is_ruled = |colour: Rgb| (0.5 * paper..0.95 * paper).contains(&lightness(colour));
        if lines.windows(2).filter(|pair| !is_ruled(pair[0]) && is_ruled(pair[1])).count()
            < FEWEST_LINES
        {
            continue;
        }
        for (line, &ruling) in (0..).zip(&lines).filter(|it| is_ruled(*it.1)) {
            for at in (0..length).map(|at| along * at + across * line) {
                pixels[at] = [0, 1, 2].map(|part| {
                    (f32::from(pixels[at][part]) * 255.0 * paper / f32::from(ruling[part].max(1)))
                        as u8
                });
            }
        }
    }
}

#[test]
fn the_ruling_goes_and_a_wall_along_it_stays() {
    let is_wall = |at: IVec2| at.y == 20 && (30..90).contains(&at.x);
    let ruled = |at: IVec2| if at.y % 10 == 0 { [170, 200, 255] } else { [255; 3] };
    let mut pixels =
        Grid::from_fn(IVec2::splat(130), |at| if is_wall(at) { [0; 3] } else { ruled(at) });
    rub_out(&mut pixels);
    assert!(pixels.pixels().all(|at| pixels[at] == if is_wall(at) { [0; 3] } else { [255; 3] }));
}
