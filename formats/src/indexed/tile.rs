//! Making a photo tile. Its lighting is evened out; then a strip from each far edge is laid over
//! the near one, and cut where the two differ least, as in Efros and Freeman's image quilting.

use glam::{Vec3, Vec4};

use super::LinearPicture;

/// The strip is this part of the texture's side.
const STRIP_PART: usize = 4;
/// The cut is blended over this many texels on either side.
const FEATHER: f32 = 2.0;

/// A picture of the given size that tiles, from one that `at_size` gives a little larger.
pub(super) fn seamless(
    width: usize,
    height: usize,
    at_size: impl Fn(usize, usize) -> LinearPicture,
) -> LinearPicture {
    let mut picture = at_size(width + width / STRIP_PART, height + height / STRIP_PART);
    for _axis in 0..2 {
        picture = transposed(&evenly_lit(&picture));
    }
    for side in [width, height] {
        picture = transposed(&joined(&picture, side));
    }
    picture
}

fn transposed(picture: &LinearPicture) -> LinearPicture {
    LinearPicture::from_fn(picture.height, picture.width, |x, y| picture.at(y, x))
}

/// Divides out the parabola that best fits the logarithm of each column's mean colour: a lamp to one
/// side, or a lens that darkens the corners.
fn evenly_lit(picture: &LinearPicture) -> LinearPicture {
    const BLACK: f32 = 1e-4;
    let means = picture.resized(picture.width, 1).texels;
    // Legendre's polynomials are orthogonal, so each one's share is found by itself.
    let terms = |x: usize| {
        let t = (2 * x + 1) as f32 / picture.width as f32 - 1.0;
        [t, 1.5 * t * t - 0.5]
    };
    let logs = || means.iter().map(|mean| (mean.truncate() / (mean.w + BLACK) + BLACK).ln());
    let level = logs().sum::<Vec3>() / picture.width as f32;
    let shares = [0, 1].map(|n| {
        let product: Vec3 = logs().zip(0..).map(|(log, x)| (log - level) * terms(x)[n]).sum();
        product / (0..picture.width).map(|x| terms(x)[n].powi(2)).sum::<f32>()
    });
    let gain = |[slope, bend]: [f32; 2]| (-shares[0] * slope - shares[1] * bend).exp().extend(1.0);
    let gains: Vec<Vec4> = (0..picture.width).map(terms).map(gain).collect();
    LinearPicture::from_fn(picture.width, picture.height, |x, y| picture.at(x, y) * gains[x])
}

/// The first `width` columns, with those beyond them laid over the left edge.
fn joined(picture: &LinearPicture, width: usize) -> LinearPicture {
    let strip = picture.width - width;
    let cut = cheapest_cut(strip, picture.height, |x, y| {
        // Square roots, so that a difference in the shadows counts as much as it shows.
        let [near, far] = [x, x + width].map(|x| picture.at(x, y).map(f32::sqrt));
        near.distance_squared(far)
    });
    LinearPicture::from_fn(width, picture.height, |x, y| {
        let near_share = (0.5 + (x as f32 - cut[y] as f32) / (2.0 * FEATHER)).clamp(0.0, 1.0);
        match x < strip {
            true => picture.at(x + width, y).lerp(picture.at(x, y), near_share),
            false => picture.at(x, y),
        }
    })
}

/// For each row, the column of a connected path of least cost. It starts and ends in the middle, so
/// that it keeps whatever tiling the other direction has.
fn cheapest_cut(width: usize, height: usize, cost: impl Fn(usize, usize) -> f32) -> Vec<usize> {
    let (middle, margin) = (width / 2, (FEATHER as usize).min((width - 1) / 2));
    let best_near = |row: &[f32], x: usize| {
        let near = x.saturating_sub(1).max(margin)..(x + 2).min(width - margin);
        near.min_by(|&a, &b| row[a].total_cmp(&row[b])).unwrap_or(middle)
    };
    let start = (0..width).map(|x| if x == middle { 0.0 } else { f32::INFINITY });
    let mut totals: Vec<Vec<f32>> = vec![start.collect()];
    for y in 1..height {
        let above = &totals[y - 1];
        totals.push((0..width).map(|x| cost(x, y) + above[best_near(above, x)]).collect());
    }
    let mut cut = vec![middle; height];
    for y in (0..height - 1).rev() {
        cut[y] = best_near(&totals[y], cut[y + 1]);
    }
    cut
}
