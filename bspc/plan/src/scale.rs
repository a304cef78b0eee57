//! Guessing how large a building is.
//!
//! The player is 32 units wide and 56 high: far stouter than a person. At true proportions no door
//! would let the player through, so it is the doors that set the scale.

use crate::passages::{self, Passage};
use crate::raster::{Surround, quantile};
use crate::reading::Reading;
use crate::walls::typical_width;

/// The width of a usual door.
pub(crate) const DOOR: f64 = 56.0;
/// The player's box is 45.3 units across its corners.
pub(crate) const NARROWEST_DOOR: f64 = 48.0;
/// What a door that the network has found is made.
const FOUND_DOOR: f64 = 62.0;
pub(crate) const UNITS_IN_A_METRE: f64 = 60.0;
/// A usual room is no narrower than this, and where nothing else tells, a wall is this thick.
const ROOM: f64 = 128.0;
const WALL: f64 = 8.0;
/// Quake's protocol carries positions from -4096 to 4096, and a building is kept within them
/// unless its doors would then be too narrow.
const USUAL_SPAN: f64 = 7600.0;
pub(crate) const MAX_SPAN: f64 = 30_000.0;

/// The sizes of the things on a page, in its pixels.
pub(crate) struct Sizes {
    passages: Vec<Passage>,
    pub door: Option<f64>,
    pub wall: f64,
    /// The width of the rooms that most of the floor is in.
    pub room: f64,
    pub span: f64,
    /// Whether `door` is of doors that were found as such, and not of gaps.
    is_sure: bool,
}

impl Sizes {
    pub fn new(reading: &Reading, grain: f64) -> Self {
        let barriers = reading.barriers();
        let (span, wall) = (barriers.span(), typical_width(&barriers));
        // The gaps in a colonnade are not doors.
        let walls = barriers.filter(|piece| piece.span() > 0.04 * span || !piece.is_compact());
        let clearances = walls.distances();
        let found = reading.fittings.as_ref().map(|fittings| fittings.door);
        let passages = if found.is_some() { Vec::new() } else { passages::find(&clearances) };
        let within = Surround::new(&walls);
        let floor = walls.pixels().step_by(7).filter(|&p| !walls[p] && within.depth(p) > 0);
        // A tenth of a square room is more than a third of its width from every wall.
        let room = quantile(floor.map(|pixel| 3.0 * f64::from(clearances[pixel])), 0.9);
        let room = room.unwrap_or(f64::from(barriers.size.min_element())).min(span.max(1.0));

        let is_door =
            |p: &&Passage| p.width >= 2.5 * grain && p.room >= (1.4 * p.width).max(0.2 * room);
        let gaps = passages.iter().filter(is_door).map(|passage| passage.width);
        let gaps: Vec<f64> = gaps.filter(|&width| width > 0.03 * room).collect();
        let leaf = quantile(reading.swings.iter().map(|swing| swing.radius), 0.5);
        let leaf = if reading.swings.len() * 4 >= gaps.len() { leaf } else { None };
        let gap = quantile(gaps, 0.4);
        let door = match (gap, leaf) {
            (Some(gap), Some(leaf)) if gap < 0.6 * leaf => Some(leaf),
            (Some(gap), Some(leaf)) => Some(gap.min(leaf)),
            (gap, leaf) => gap.or(leaf),
        };
        Self { passages, door: found.or(door), wall, room, span, is_sure: found.is_some() }
    }

    /// The units in a pixel, and what they were judged by. `metres` is the size of a pixel.
    pub fn guess(&self, metres: Option<f64>) -> (f64, &'static str) {
        // The units of a drawing are often left at whatever its program began with.
        let is_likely = |metres: &f64| {
            (2.5..500.0).contains(&(metres * self.span))
                && self.door.is_none_or(|door| (0.5..3.0).contains(&(metres * door)))
        };
        let by_doors = self.door.map(|door| {
            let ways =
                self.passages.iter().filter(|way| way.width >= 0.62 * door && way.room >= door);
            let narrowest = ways.map(|way| way.width).fold(door, f64::min);
            if self.is_sure {
                FOUND_DOOR / door
            } else {
                (DOOR / door).max(NARROWEST_DOOR / narrowest)
            }
        });
        let by_units = metres.filter(is_likely).map(|metres| metres * UNITS_IN_A_METRE);
        let by_walls = (WALL / self.wall).min(3.0 * ROOM / self.room);
        let guesses = [
            (by_units, "the units of the drawing"),
            (by_doors, "the width of its doors"),
            (
                (by_units.is_none() && !self.is_sure).then_some(ROOM / self.room),
                "the size of its rooms",
            ),
            (by_units.or(by_doors).is_none().then_some(by_walls), "the thickness of its walls"),
        ];
        let guesses = guesses.into_iter().filter_map(|(scale, why)| Some((scale?, why)));
        let (scale, why) = guesses.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((1.0, "nothing"));
        let needed = self
            .door
            .map_or(0.0, |door| if self.is_sure { 1.0 } else { 0.75 } * NARROWEST_DOOR / door);
        let most = (USUAL_SPAN / self.span).max(needed).min(0.8 * MAX_SPAN / self.span);
        (scale.min(most), why)
    }
}

/// Rounds up to a number that is easy to say, and puts more corners on an editor's grid.
pub(crate) fn rounded(scale: f64) -> f64 {
    let step = 2f64.powi(scale.log2().floor() as i32 - 3);
    (scale / step - 1e-9).ceil() * step
}

/// A ceiling that suits rooms `room` units wide.
pub(crate) fn wall_height(room: f64) -> f64 {
    [(520.0, 128.0), (800.0, 160.0), (1200.0, 192.0)]
        .iter()
        .find(|step| room < step.0)
        .map_or(256.0, |step| step.1)
}
