//! Walls that are drawn heavier than the rest.

use super::{BareDrawing, widths};
use crate::raster::{Grid, Mask, Piece, Surround, quantile, weighted_median};

/// The heavy strokes of a drawing, if they make a building by themselves or if that is `certain`.
pub(super) fn heavy_strokes(survey: &BareDrawing, certain: bool) -> Option<Mask> {
    let BareDrawing { ink, gauge, .. } = survey;
    let all = widths(ink);
    let heavy = || all.iter().copied().filter(|&width| width > gauge.heavy());
    let wall = quantile(heavy(), 0.5)?;
    // With nothing else on the page, a thin line is a thin wall, unless it is very much thinner.
    let plausible = heavy().count() as f64 > gauge.span
        && wall >= gauge.pen * if survey.annotated { 1.9 } else { 6.0 };
    if !plausible && !certain {
        return None;
    }
    let mut least = gauge.heavy().max((0.24 * wall).min(2.5 * gauge.pen));
    // The line is drawn in a valley between the widths, and not through those of one pen.
    let wider = |limit: f64| all.iter().filter(|&&width| width > limit).count() as f64;
    while wider(least + 1.0) < 0.88 * wider(least)
        && least + 1.0 < (0.45 * wall).min(gauge.widest_line())
    {
        least += 1.0;
    }
    let strokes = ink.wider_than(least);
    let is_long = |piece: &Piece| piece.span() >= 0.12 * gauge.span;
    let thin_wall = quantile(widths(&strokes.filter(is_long)), 0.25).unwrap_or(wall);
    let (parents, depths) = (ink.pieces(), strokes.depths());
    let parent_at = Grid::labels(ink.size, &parents);
    let walls = strokes.filter(|piece| {
        let parent = &parents[parent_at[piece.first()] as usize - 1];
        let (cover, width) = (piece.area / parent.area, piece.width(&depths));
        let like_a_wall = width >= 0.8 * thin_wall;
        // What is left of a numeral or a chair is a small part of it, and thinner than a wall.
        is_long(piece)
            || cover >= 0.85 && (like_a_wall || width >= 0.45 * thin_wall && piece.solidity() > 0.8)
            || like_a_wall && is_long(parent) && piece.area >= 0.6 * thin_wall * thin_wall
    });
    // Lines from two pens differ little, so they must differ clearly, and the heavier be many.
    let is_clear = || {
        let unclear = all.iter().filter(|&&width| (0.8..1.2).contains(&(width / least))).count();
        let kept = widths(&walls).len();
        unclear * 4 < kept && kept * 3 > all.len()
    };
    let stands_out = wall > 1.5 * gauge.widest_line() || wall > 4.0 * gauge.pen || is_clear();
    (certain || stands_out && is_building(&walls, survey, wall)).then_some(walls)
}

/// Whether heavy strokes hang together, and are not just a bold line around lighter walls.
fn is_building(walls: &Mask, survey: &BareDrawing, width: f64) -> bool {
    let pieces = walls.pieces();
    let typical = weighted_median(pieces.iter().map(|piece| (piece.span(), piece.area)));
    if typical.is_none_or(|span| span < 0.05 * survey.gauge.span) {
        return false;
    }
    let within = Surround::new(walls);
    let margin = (3.0 * width).max(0.03 * survey.gauge.span) as i32;
    let inner_length = |mask: &Mask| {
        let ridges = mask.depths().ridges();
        let inner = ridges.iter().filter(|ridge| within.depth(ridge.pixel) > margin);
        (inner.count() as f64, ridges.len() as f64)
    };
    let (inner, all) = inner_length(walls);
    let joined = survey.ink.filter(|piece| piece.pixels().any(|pixel| walls[pixel]));
    inner > 0.12 * all || inner_length(&joined.minus(walls)).0 < 0.15 * survey.gauge.span
}
