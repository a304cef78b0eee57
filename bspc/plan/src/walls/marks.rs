//! What is on a plan but not in the building: its frame, furniture and compass.

use super::{BareDrawing, typical_width};
use crate::raster::{Mask, Piece};
use crate::shape;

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

/// Drops what is small, stands alone and is not built as the walls are: numerals, dashes, tables.
pub(super) fn without_loose(walls: &Mask, survey: &BareDrawing) -> Mask {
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
pub(super) fn without_strays(walls: &Mask, survey: &BareDrawing) -> Mask {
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
