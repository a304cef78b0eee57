//! Stairs between storeys whose plans have no colour for them: where stairs are drawn if they fit
//! there, or else along a wall.

use formats::hgts::{Meaning, Rule};
use glam::{DVec2, IVec2};

use crate::SLAB;
use crate::raster::{Grid, Mask, SIDES, pixels_between};
use crate::reading::{Patch, Reading};
use crate::scale::DOOR;
use crate::storey::Measures;

/// In units. The gangway is kept free beside the flight and at each end of it.
const WIDTH: f64 = 52.0;
const GANGWAY: f64 = 42.0;

/// How many pixels are set above and to the left of each corner.
struct Sums(Grid<u32>);

impl Sums {
    fn of(mask: &Mask) -> Self {
        let mut sums = Grid::new(mask.size + 1);
        for at in mask.pixels() {
            sums[at + 1] =
                u32::from(mask[at]) + sums[at + IVec2::X] + sums[at + IVec2::Y] - sums[at];
        }
        Self(sums)
    }

    /// The share of the box between two corners that is set.
    fn share(&self, a: IVec2, b: IVec2) -> f64 {
        let (min, max) = (a.min(b), a.max(b));
        let sum = |at| self.0.clamped(at);
        let count = sum(max) + sum(min) - sum(min.with_x(max.x)) - sum(min.with_y(max.y));
        f64::from(count) / f64::from((max - min).element_product().max(1))
    }
}

/// Where stairs go up from this storey.
pub(crate) fn flights(reading: &Reading) -> Mask {
    let stairs = reading.patches.iter().filter(|patch| patch.rule.meaning == Meaning::Stairs);
    stairs.fold(Mask::new(reading.drawn.size), |all, patch| all.or(&patch.mask))
}

/// Gives `lower` a flight up to `upper`, if it has none and there is room. `wells` are the holes in its floor.
pub(crate) fn add_stairs(lower: &mut Reading, upper: &Reading, wells: &Mask, measures: Measures) {
    if flights(lower).count() > 0 {
        return;
    }
    let pixels = |units: f64| (units / measures.unit).ceil() as i32;
    let open = |reading: &Reading| {
        let fabric = reading.fabric();
        let patches = reading.patches.iter().fold(fabric.clone(), |all, patch| all.or(&patch.mask));
        fabric.closed(2.5 * DOOR / measures.unit).filled(|_| true).minus(&patches)
    };
    let [below, above] = [open(lower).minus(wells), open(upper)].map(|mask| Sums::of(&mask));
    let drawn = lower.fittings.as_ref().map(|found| Sums::of(&found.stairs));
    let [length, width, gangway] =
        [0.95 * (measures.wall_height + SLAB), WIDTH, GANGWAY].map(pixels);
    let (size, step) = (wells.size, pixels(6.0));
    let doors =
        lower.fabric().minus(&lower.barriers()).or(&upper.fabric().minus(&upper.barriers()));
    let doors = Sums::of(&doors);

    let mut best: Option<(f64, IVec2, IVec2, IVec2)> = None;
    for (up, side) in SIDES.iter().flat_map(|&up| [(up, up.perp()), (up, -up.perp())]) {
        for foot in pixels_between(IVec2::ZERO, size / step).map(|cell| cell * step) {
            let far = foot + up * length + side * width;
            let (near, beyond) = (foot - up * gangway, far + up * gangway);
            if below.share(near, far) < 1.0 || above.share(foot, beyond) < 1.0 {
                continue;
            }
            let passes =
                |floor: &Sums| f64::from(floor.share(near, beyond + side * gangway) == 1.0);
            let by_wall = 1.0 - below.share(foot, foot + up * length - side * step * 2);
            let before_door =
                f64::from(doors.share(foot - side * gangway, far + side * gangway) > 0.0);
            let on_drawn = drawn.as_ref().map_or(0.0, |drawn| drawn.share(foot, far));
            let merit =
                2.0 * (passes(&below) + passes(&above) - before_door) + 3.0 * on_drawn + by_wall;
            if best.is_none_or(|best| merit > best.0) {
                best = Some((merit, foot, far, up));
            }
        }
    }
    let Some((_, foot, far, up)) = best else { return };
    let (mut mask, mut rule) = (Mask::new(size), Rule::new([200, 150, 90], Meaning::Stairs));
    pixels_between(foot.min(far), foot.max(far)).for_each(|at| mask[at] = true);
    rule.yaw = Some(DVec2::new(up.x.into(), (-up.y).into()).to_angle().to_degrees().round());
    lower.patches.push(Patch { rule, mask });
}
