//! What is on a plan but not in the building: its frame, lettering, furniture and compass.

use glam::IVec2;

use super::{Gauge, Survey, typical_width};
use crate::plan::raster::{Grid, Mask, Piece, Sets, centre, pixels_between};
use crate::plan::shape;

/// Drops a thin frame around the sheet, with the title block that hangs on it.
pub(super) fn without_frame(ink: &Mask, grain: f64) -> Mask {
    let mut ink = ink.clone();
    // There may be one frame inside another.
    for _ in 0..2 {
        let mut pieces = ink.pieces();
        pieces.sort_by(|a, b| b.span().total_cmp(&a.span()));
        let Some((frame, rest)) = pieces.split_first() else { break };
        let size = frame.max - frame.min;
        let margin = size.min_element() / 25;
        let is_building = |piece: &Piece| {
            (piece.min - frame.min).min(frame.max - piece.max).min_element() > margin
                && piece.span() > 0.3 * frame.span()
                && (piece.max - piece.min).min_element() > size.min_element() / 5
                && piece.area > 1.2 * frame.area
        };
        let is_frame = (size * 10).cmpge(ink.size * 8).all()
            && shape::area(&frame.hull()) > 0.9 * f64::from(size.element_product())
            && frame.area < 4.0 * frame.span() * (3.0 * grain).max(0.004 * frame.span())
            && rest.iter().any(is_building);
        if !is_frame {
            break;
        }
        frame.paint(&mut ink, false);
    }
    ink
}

/// Drops words, and counts the small thin marks that stand alone, as labels do.
pub(super) fn without_lettering(ink: &Mask, gauge: Gauge) -> (Mask, usize) {
    let (pieces, depths) = (ink.pieces(), ink.depths());
    let is_glyph = |piece: &Piece| {
        let (size, width) = (piece.span(), piece.width(&depths));
        size >= 4.0 * gauge.grain
            && size >= 2.8 * width
            && size <= (0.03 * gauge.span).max(10.0 * width).min(0.08 * gauge.span)
            && piece.solidity() < 0.78
    };
    let small: Vec<Piece> = pieces.into_iter().filter(|p| p.span() <= 0.08 * gauge.span).collect();
    let labels = Grid::labels(ink.size, &small);
    let glyphs: Vec<bool> = small.iter().map(is_glyph).collect();
    let mut sets = Sets::new(small.len());
    let mut beside = vec![Vec::new(); small.len()];
    for (index, glyph) in small.iter().enumerate().filter(|(index, _)| glyphs[*index]) {
        beside[index] = neighbours(glyph, &labels, index);
        let alike = |other: usize| (0.55..1.8).contains(&(small[other].span() / glyph.span()));
        beside[index]
            .iter()
            .filter(|&&other| glyphs[other] && alike(other))
            .for_each(|&other| sets.join(index, other));
    }
    let mut words = vec![Vec::new(); small.len()];
    (0..small.len()).for_each(|index| words[sets.root(index)].push(index));
    let mut rest = ink.clone();
    for word in words.iter().filter(|word| word.len() > 1) {
        let letters: Vec<&Piece> = word.iter().map(|&index| &small[index]).collect();
        if is_word(&letters, &depths, gauge) {
            // Stops, dashes and the letter I have no shape of their own, and go with their word.
            let largest = letters.iter().map(|letter| letter.span()).fold(0.0, f64::max);
            let with = word.iter().flat_map(|&index| &beside[index]).map(|&other| &small[other]);
            let with = with.filter(|other| other.span() <= 1.6 * largest);
            with.chain(letters.iter().copied()).for_each(|piece| piece.paint(&mut rest, false));
        }
    }
    // A ring may as well be a column as a nought.
    let is_ring = |piece: &Piece| {
        let (hull, width) = (piece.hull(), piece.width(&depths));
        piece.pixels().all(|pixel| shape::depth_in(&hull, centre(pixel)) <= width + gauge.grain)
    };
    let labels = small.iter().zip(glyphs).filter(|(piece, glyph)| *glyph && !is_ring(piece));
    (rest, labels.count())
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

/// Drops what is small, stands alone and is not built as the walls are: numerals, dashes, tables.
pub(super) fn without_loose(walls: &Mask, survey: &Survey) -> Mask {
    let gauge = survey.gauge;
    let (wall, depths) = (typical_width(walls), walls.depths());
    let walls_are_lines = wall <= gauge.heavy();
    walls.filter(|piece| {
        let (size, width) = (piece.span() / gauge.span, piece.width(&depths));
        let is_speck = piece.span() < (0.7 * wall).min(0.01 * gauge.span).max(2.5 * gauge.grain);
        let is_furniture = || {
            let encloses = piece.solidity() < 0.5;
            match walls_are_lines {
                true => width <= gauge.heavy() && (size < 0.06 || size < 0.15 && encloses),
                false => width < 0.7 * wall && size < 0.3,
            }
        };
        !(is_speck || survey.annotated && is_furniture())
    })
}

/// Drops the small things that lie well away from the building: a compass, a scale bar, a logo.
pub(super) fn without_strays(walls: &Mask, survey: &Survey) -> Mask {
    // Windows join the piers between them to the rest.
    let joined = survey.ink.or(walls).filter(|piece| piece.pixels().any(|pixel| walls[pixel]));
    let clusters = joined.grown(0.02 * survey.gauge.span).pieces();
    let weigh = |cluster: &Piece| cluster.pixels().filter(|&pixel| walls[pixel]).count();
    let weights: Vec<usize> = clusters.iter().map(weigh).collect();
    let heaviest = weights.iter().copied().max().unwrap_or(0);
    let main = clusters.iter().zip(&weights).filter(|(_, weight)| **weight * 6 >= heaviest);
    let hull = shape::hull(main.flat_map(|(cluster, _)| cluster.hull()).collect());
    let kept = clusters.iter().filter(|cluster| shape::convex_contains(&hull, cluster.centre()));
    Mask::of(walls.size, kept).and(walls)
}
