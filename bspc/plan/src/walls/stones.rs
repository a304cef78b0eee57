//! Walls that are drawn stone by stone, as on the plan of an excavation.

use crate::raster::{Mask, Piece, quantile};

/// The walls, if most of the `ink` outlines small, round things of about one size.
pub(crate) fn joined(ink: &Mask) -> Option<Mask> {
    let span = ink.span();
    let is_round = |hole: &Piece| {
        let size = hole.max - hole.min;
        (0.55..0.92).contains(&(hole.area / f64::from(size.element_product())))
            && size.max_element() < 3 * size.min_element()
    };
    let mut stones = ink.inverted().spaces();
    stones.retain(|hole| (6.0..0.04 * span).contains(&hole.span()) && is_round(hole));
    let size = quantile(stones.iter().map(Piece::span), 0.5).filter(|_| stones.len() >= 80)?;
    let near = Mask::of(ink.size, &stones).grown(0.5 * size);
    let walls = near.and(&ink.filled(|hole| hole.span() < 3.0 * size));
    let is_most = near.and(ink).count() * 5 > ink.count() * 3;
    is_most.then(|| {
        walls
            .closed(1.8 * size)
            .filled(|hole| hole.span() < 3.0 * size)
            .filter(|piece| piece.span() > 2.0 * size)
    })
}
