//! Walls that are drawn as two lines, with paper or hatching between them.

use glam::{DVec2, IVec2};

use super::{BareDrawing, widths};
use crate::raster::{Mask, centre, quantile, weighted_median};
use crate::shape;

/// `lines` with the insides of their walls filled, if there are enough such or it is `certain`.
pub(super) fn filled(lines: &Mask, survey: &BareDrawing, certain: bool) -> Option<Mask> {
    let span = survey.gauge.span;
    let paper = lines.inverted();
    let clearances = lines.distances();
    let (min, max) = lines.bounds()?;
    let mut gaps = clearances.ridges();
    gaps.retain(|gap| gap.pixel.cmpgt(min).all() && gap.pixel.cmplt(max - 1).all());
    let room = weighted_median(gaps.iter().map(|gap| (gap.width, gap.width)))?;
    let widest = (0.04 * span).min(0.3 * room);
    let narrow = || gaps.iter().map(|gap| gap.width).filter(|&width| width <= widest);
    // Each length of such a wall takes two of line, so the most that this can be is a half.
    let share = narrow().count() as f64 / widths(lines).len() as f64;
    let is_likely = certain || share > 0.17;
    if !is_likely {
        return None;
    }
    let cavity = quantile(narrow(), 0.5)?;

    // A dimension line beside a wall encloses a strip too.
    let fattest = if survey.annotated {
        3.5 * cavity
    } else {
        (0.028 * span).clamp(3.5 * cavity, 7.0 * cavity)
    };
    let walls = lines.filled(|hole| {
        let perimeter = hole.perimeter(&paper);
        let (mean, most) = (2.0 * hole.area / perimeter, hole.width(&clearances));
        match perimeter * perimeter > 34.0 * hole.area {
            true => mean <= (0.4 * room).min(fattest),
            false => most <= (1.5 * cavity).max(widest.min(7.0 * cavity).min(0.025 * span)),
        }
    });
    // The walls whose ends were left open. What a closing adds in corners is short.
    let reach = 1.4 * cavity + survey.gauge.grain;
    let channels = walls.closed(reach).minus(&walls).filter(|piece| piece.span() > 2.0 * reach);
    let walls = walls.or(&channels).filled(|hole| hole.span() <= 2.0 * reach);
    Some(if survey.annotated { without_single_lines(&walls, survey, cavity) } else { walls })
}

/// Drops the dimension lines around a building, and the thresholds across its doorways.
fn without_single_lines(walls: &Mask, survey: &BareDrawing, cavity: f64) -> Mask {
    let gauge = survey.gauge;
    let thick = walls.wider_than((gauge.pen + cavity).max(gauge.heavy()));
    let bodies = thick.pieces();
    let bodies = bodies.iter().filter(|piece| piece.span() > 0.03 * gauge.span);
    let hull = shape::hull(bodies.flat_map(|piece| piece.hull()).collect());
    let thin = walls.minus(&thick);
    let is_beyond = |pixel: &IVec2| shape::depth_in(&hull, centre(*pixel)) < -0.012 * gauge.span;
    let outer_lines =
        thin.filter(|line| line.pixels().filter(is_beyond).count() as f64 > 0.4 * line.area);
    // The outer walls may be single lines themselves.
    let along_hull =
        |(a, b): (DVec2, DVec2)| a.distance(b) * (thick.coverage(a, b, 2.0 * cavity) - 0.4);
    let are_walls = shape::edges(&hull).map(along_hull).sum::<f64>() <= 0.0;
    let thresholds = thin.filter(|line| {
        let (a, b, reach) = shape::enclosing_band(&line.hull());
        let along = (b - a).normalize_or_zero() * (gauge.pen + 1.0);
        let length = a.distance(b);
        reach <= gauge.pen
            && (2.0 * cavity..0.12 * gauge.span).contains(&length)
            && thick.at(a - along)
            && thick.at(b + along)
    });
    let walls = walls.minus(&thresholds);
    if are_walls { walls } else { walls.minus(&outer_lines) }
}
