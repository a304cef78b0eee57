//! Labels. A letter is small, stands free and is not convex; a word is several, side by side.

use glam::IVec2;

use super::Gauge;
use crate::raster::{Grid, Mask, Piece, Sets, centre, pixels_between, quantile};
use crate::shape;

/// Drops the lettering, and counts the marks that look like letters.
pub(super) fn without_lettering(ink: &Mask, gauge: Gauge) -> (Mask, usize) {
    let (mut small, depths) = (ink.pieces(), ink.depths());
    small.retain(|piece| piece.span() <= 0.08 * gauge.span);
    let is_glyph = |piece: &Piece| {
        let (size, width) = (piece.span(), piece.width(&depths));
        (2.8 * width).max(4.0 * gauge.grain) <= size
            && size <= (0.03 * gauge.span).max(10.0 * width)
            && piece.solidity() < 0.78
    };
    let glyphs: Vec<bool> = small.iter().map(is_glyph).collect();
    let labels = Grid::labels(ink.size, &small);
    let beside = |index: usize| neighbours(&small[index], &labels, index);
    let letters = |word: &[usize]| word.iter().map(|&index| &small[index]).collect::<Vec<_>>();
    let mut words = groups(&small, &glyphs, &beside);
    words.retain(|word| is_word(&letters(word), &depths, gauge));

    let mut rest = ink.clone();
    for word in &words {
        // Stops, dashes and the letter I have no shape of their own, and go with their word.
        let largest = letters(word).iter().map(|letter| letter.span()).fold(0.0, f64::max);
        let with = word.iter().flat_map(|&index| beside(index)).map(|other| &small[other]);
        let with = with.filter(|other| other.span() <= 1.6 * largest);
        with.chain(letters(word)).for_each(|piece| piece.paint(&mut rest, false));
    }
    // A ring may as well be a column as a nought.
    let is_ring = |piece: &Piece| {
        let (hull, width) = (piece.hull(), piece.width(&depths));
        piece.pixels().all(|pixel| shape::depth_in(&hull, centre(pixel)) <= width + gauge.grain)
    };
    // The words show what a letter looks like, and so give away those that stand alone.
    let known = letters(&words.concat());
    if let Some(size) = quantile(known.iter().map(|letter| letter.span()), 0.5)
        && let Some(stroke) = quantile(known.iter().map(|letter| letter.width(&depths)), 0.5)
    {
        let is_alike = |piece: &&Piece| {
            (0.6..2.5).contains(&(piece.span() / size))
                && piece.width(&depths) <= 1.3 * stroke
                && piece.solidity() < 0.85
                && !is_ring(piece)
        };
        small.iter().filter(is_alike).for_each(|piece| piece.paint(&mut rest, false));
    }
    (rest, small.iter().zip(glyphs).filter(|(piece, glyph)| *glyph && !is_ring(piece)).count())
}

/// The indices of each run of two or more glyphs of about one size.
fn groups(
    pieces: &[Piece],
    glyphs: &[bool],
    beside: &dyn Fn(usize) -> Vec<usize>,
) -> Vec<Vec<usize>> {
    let mut sets = Sets::new(pieces.len());
    for index in (0..pieces.len()).filter(|&index| glyphs[index]) {
        for other in beside(index).into_iter().filter(|&other| glyphs[other]) {
            if (0.55..1.8).contains(&(pieces[other].span() / pieces[index].span())) {
                sets.join(index, other);
            }
        }
    }
    let mut groups = vec![Vec::new(); pieces.len()];
    (0..pieces.len()).for_each(|index| groups[sets.root(index)].push(index));
    groups.retain(|group| group.len() > 1);
    groups
}

/// Bold letters are as heavy as short pieces of wall, so it takes more of them, and in one line.
fn is_word(letters: &[&Piece], depths: &Grid<f32>, gauge: Gauge) -> bool {
    let is_fine = |letter: &&Piece| letter.width(depths) <= 1.5 * gauge.widest_line();
    let hull = shape::hull(letters.iter().flat_map(|letter| letter.hull()).collect());
    let sizes = || letters.iter().map(|letter| letter.span());
    let (from, to, reach) = shape::enclosing_band(&hull);
    letters.iter().all(is_fine)
        || letters.len() >= 3
            && 2.0 * reach < 1.5 * sizes().fold(0.0, f64::max)
            && from.distance(to) < 1.3 * sizes().sum::<f64>()
}

/// The indices of the pieces that are as near to `glyph` as the next letter would be.
fn neighbours(glyph: &Piece, labels: &Grid<u32>, own: usize) -> Vec<usize> {
    let reach = IVec2::splat((0.5 * glyph.span()) as i32 + 1);
    let around = pixels_between(glyph.min - reach, glyph.max + reach);
    let found = around.filter_map(|pixel| (labels.get(pixel) as usize).checked_sub(1));
    let mut found: Vec<usize> = found.filter(|&index| index != own).collect();
    found.sort_unstable();
    found.dedup();
    found
}
