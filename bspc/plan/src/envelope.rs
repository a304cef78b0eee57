//! The skin of a building: what is indoors, and which of the gaps in its outer wall are windows.

use crate::openings::Opening;
use crate::passages;
use crate::raster::{Grid, Mask, Piece, SIDES, Sets, Surround};
use crate::shape;
use crate::storey::Measures;
use crate::walls::Swing;

/// The walls and all that they enclose, with the help of the lines that are `drawn` between them.
pub(crate) fn indoors(walls: &Mask, drawn: &Mask, door: f64, grain: f64) -> Mask {
    let span = walls.span();
    let surround = Surround::new(walls);
    let between = Mask::from_fn(walls.size, |pixel| surround.flanks(pixel));
    let between = between.grown_square((3.0 * grain + 0.02 * span) as i32);
    let lines = drawn.and(&between).or(walls).closed(2.0 * grain).filled(|_| true);
    let shut =
        lines.wider_than(0.5 * door).or(walls).filter(|piece| piece.pixels().any(|p| walls[p]));
    let closed = shut.closed((3.0 * door).clamp(0.2 * span, 0.3 * span)).filled(|_| true);
    // A closing also fills the inside of each corner, where walls are only half of the outline.
    let added = closed.minus(&shut);
    let is_walled = |space: &Piece| {
        let sides = space.pixels().flat_map(|pixel| SIDES.map(|side| pixel + side));
        sides.filter(|&next| shut.get(next)).count() as f64 > 0.72 * space.perimeter(&added)
    };
    let rooms = added.filter(|space| space.area > door * door && is_walled(space));
    shut.or(&rooms).filter(|building| building.pixels().any(|pixel| !walls[pixel]))
}

/// The straight stretches of the building's edge that have no wall, which is `wall` pixels thick.
pub(crate) fn gaps(
    indoors: &Mask,
    walls: &Mask,
    drawn: &Mask,
    wall: f64,
    door: f64,
) -> Vec<Opening> {
    let thickness = wall.min(0.5 * door).max(2.0);
    let rim = indoors.depths().map(|depth| depth > 0.0 && f64::from(depth) <= thickness);
    let gap = |piece: &Piece| {
        let (from, to, reach) = shape::enclosing_band(&piece.hull());
        let is_gap =
            from.distance(to) > 0.4 * door && (0.3..0.9).contains(&((reach + 0.5) / thickness));
        let is_spanned = drawn.coverage(from, to, reach + 1.0) > 0.85;
        is_gap.then_some(Opening {
            from,
            to,
            thickness: 2.0 * reach + 1.0,
            is_spanned,
            is_window: false,
        })
    };
    rim.minus(walls).wider_than(0.5 * thickness).pieces().iter().filter_map(gap).collect()
}

/// An opening to the outside that has a line across it and no door by it is a window. A long
/// one indoors was only a line on the floor.
pub(crate) fn glaze(openings: &mut Vec<Opening>, indoors: &Mask, swings: &[Swing], door: f64) {
    openings.retain_mut(|opening| {
        let beside = opening.across() * (opening.thickness / 2.0 + 0.4 * door);
        let sides = [beside, -beside].map(|side| indoors.at(opening.middle() + side));
        let is_hinge = |swing: &Swing| {
            let jambs = [opening.from, opening.to];
            jambs.iter().any(|jamb| jamb.distance(swing.hinge) < opening.thickness + 0.3 * door)
        };
        opening.is_window =
            opening.is_spanned && sides[0] != sides[1] && !swings.iter().any(is_hinge);
        opening.is_window || opening.from.distance(opening.to) <= 3.2 * door
    });
}

/// Makes a doorway of each window that is the only way in, and gives the spaces that result.
pub(crate) fn open_up(openings: &mut [Opening], barriers: &Mask, measures: Measures) -> Grid<u32> {
    let spaces = |openings: &[Opening]| {
        let mut barriers = barriers.clone();
        let windows = openings.iter().filter(|opening| opening.is_window);
        windows.for_each(|window| barriers.fill(&window.outline(measures.grain), true));
        passages::spaces(&barriers, measures.reach())
    };
    let glazed = spaces(openings);
    let mut joined = Sets::new(glazed.cells.iter().max().map_or(0, |&last| last as usize) + 2);
    let reach = f64::from(measures.reach());
    let width = |opening: &Opening| opening.from.distance(opening.to);
    openings.sort_by(|a, b| width(a).total_cmp(&width(b)));
    for window in openings.iter_mut().filter(|o| o.is_window && width(o) > 3.0 * reach) {
        let [near, far] = [-1.0, 1.0].map(|side| {
            let at =
                window.middle() + window.across() * side * (window.thickness / 2.0 + 1.6 * reach);
            if glazed.contains(at.floor().as_ivec2()) { glazed.at(at) as usize } else { 1 }
        });
        if near != 0 && far != 0 && joined.root(near) != joined.root(far) {
            joined.join(near, far);
            window.is_window = false;
        }
    }
    spaces(openings)
}
