//! Refuses a pile of brushes in one place. CSG holds each side there against every other, so a few
//! thousand copies of one brush would take minutes.

use formats::Diagnostic;
use glam::DVec3;
use rayon::prelude::*;
use world::DBounds;

use crate::csg::box_index::BoxIndex;
use crate::input::brush::Brush;

/// Of all the brushes that hold one point: those of five hundred boxes.
const MAX_SIDES: usize = 3000;

pub fn refuse(brushes: &[Brush]) -> Result<(), Diagnostic> {
    if brushes.iter().map(|brush| brush.sides.len()).sum::<usize>() <= MAX_SIDES {
        return Ok(());
    }
    let index = BoxIndex::new(brushes.iter().map(|brush| brush.bounds));
    let pile_at = |brush: &Brush| {
        let middle = brush.points().sum::<DVec3>() / brush.points().count() as f64;
        let (mut count, mut sides) = (0, 0);
        index.touching(DBounds::new(middle, middle), |other| {
            if brushes[other].distance(middle) < 0.0 {
                (count, sides) = (count + 1, sides + brushes[other].sides.len());
            }
        });
        (sides > MAX_SIDES).then(|| {
            let message = format!(
                "{count} brushes lie in one place, with {sides} sides; the limit is {MAX_SIDES}"
            );
            let error = Diagnostic::error("piled-brushes", message).at_line(brush.line);
            error.near(middle).with_help("delete the copies")
        })
    };
    brushes.par_iter().with_min_len(256).find_map_first(pile_at).map_or(Ok(()), Err)
}
