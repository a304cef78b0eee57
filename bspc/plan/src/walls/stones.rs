//! Walls that are drawn stone by stone, as on the plan of an excavation.

use crate::raster::{Mask, Piece, quantile};
use crate::shape;

/// The walls, if most of the `ink` outlines small, round things of about one size.
pub(crate) fn joined(ink: &Mask) -> Option<Mask> {
    let span = ink.span();
    // A circle has the least outline for its area, 1 by this measure. The cells of hatching have 1.27 or more.
    let is_round = |hole: &Piece| {
        let hull = hole.hull();
        let outline: f64 = shape::edges(&hull).map(|(a, b)| a.distance(b)).sum();
        outline * outline < 1.15 * 4.0 * std::f64::consts::PI * shape::area(&hull)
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
