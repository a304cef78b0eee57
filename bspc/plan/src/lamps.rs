//! Where the lamps hang: in even rows across each room, and then in each corner that sees none.

use formats::hgts::Meaning;
use glam::{DVec2, IVec2};

use crate::raster::{Grid, Mask, Piece, centre, pixels_between};
use crate::shape;
use crate::storey::{Area, Measures};

pub(crate) struct Lamp {
    pub at: DVec2,
    /// How far it is from the nearest wall, in units.
    pub clearance: f64,
    /// What the plan asks for.
    pub brightness: Option<f64>,
    /// Without a ceiling to hang from, it only keeps the compiler from filling its room in.
    pub hangs: bool,
}

struct Lighting<'a> {
    walls: &'a Mask,
    roofed: &'a Mask,
    clearances: Grid<f32>,
    unit: f64,
    /// How far apart the lamps hang, in pixels.
    spacing: f64,
    /// Only each `step`th pixel each way is looked at.
    step: i32,
    lit: Mask,
    lamps: Vec<Lamp>,
}

/// `walls` has its doorways shut, so that each room gets lamps of its own.
pub(crate) fn place(
    walls: &Mask,
    indoors: &Mask,
    roofed: &Mask,
    areas: &[Area],
    measures: Measures,
) -> Vec<Lamp> {
    let unit = measures.unit;
    let step = (12.0 / unit).ceil() as i32;
    let mut lighting = Lighting {
        walls,
        roofed,
        clearances: walls.distances(),
        unit,
        spacing: 2.0 * measures.wall_height.max(112.0) / unit,
        step,
        lit: Mask::new(walls.size / step + 1),
        lamps: Vec::new(),
    };
    for area in areas.iter().filter(|area| area.rule.meaning == Meaning::Light) {
        for ring in area.rings.iter().filter(|ring| shape::area(ring) > 0.0) {
            lighting.hang(shape::middle(ring), area.rule.height);
        }
    }
    for room in indoors.minus(walls).spaces() {
        lighting.light(&room);
    }
    lighting.lamps
}

impl Lighting<'_> {
    fn clearance(&self, pixel: IVec2) -> f64 {
        f64::from(self.clearances.get(pixel)) * self.unit
    }

    fn light(&mut self, room: &Piece) {
        let middle = room.centre();
        let merit = |&pixel: &IVec2| {
            self.clearance(pixel) - 0.01 * centre(pixel).distance(middle) * self.unit
        };
        let best =
            room.pixels().max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or(room.first());
        let widest = self.clearance(best);
        if widest < 12.0 {
            return;
        }
        if !self.roofed[best] {
            return self.hang(centre(best), None);
        }
        let (before, step) = (self.lamps.len(), self.step);
        let mut spots: Vec<IVec2> =
            room.pixels().filter(|pixel| pixel % step == IVec2::ZERO).collect();
        let was_lit = self.lit[best / step];
        if !was_lit {
            self.hang_rows(room, &spots, (0.5 * widest).min(40.0));
        }
        spots.retain(|&spot| self.clearance(spot) >= 14.0);
        spots.sort_by(|a, b| self.clearance(*b).total_cmp(&self.clearance(*a)));
        if !was_lit && self.lamps.len() == before {
            self.hang(centre(best), None);
        }
        for spot in spots {
            if !self.lit[spot / step] && self.is_worth_a_lamp(spot) {
                self.hang(centre(spot), None);
            }
        }
    }

    /// `spots` are the room's pixels on the coarse grid, in the order of their rows.
    fn hang_rows(&mut self, room: &Piece, spots: &[IVec2], least_clearance: f64) {
        let (a, b, reach) = shape::enclosing_band(&room.hull());
        let across = (b - a).perp().normalize_or_zero() * 2.0 * reach;
        let counts =
            (DVec2::new(a.distance(b), 2.0 * reach) / self.spacing).round().max(DVec2::ONE);
        for cell in pixels_between(IVec2::ZERO, counts.as_ivec2()) {
            let share = centre(cell) / counts;
            let at = a.lerp(b, share.x) + across * (share.y - 0.5);
            let spot = (at / f64::from(self.step)).round().as_ivec2() * self.step;
            let is_in_room = spots.binary_search_by_key(&(spot.y, spot.x), |s| (s.y, s.x)).is_ok();
            if is_in_room && self.clearance(at.as_ivec2()) >= least_clearance {
                self.hang(at, None);
            }
        }
    }

    /// The shadow of a column is not.
    fn is_worth_a_lamp(&self, spot: IVec2) -> bool {
        let cell = spot / self.step;
        let is_dark =
            |near: &IVec2| !self.lit.get(*near) && self.sees(centre(spot), near * self.step);
        pixels_between(cell - 4, cell + 5).filter(is_dark).count() >= 20
    }

    fn sees(&self, from: DVec2, to: IVec2) -> bool {
        let (length, direction) =
            (from.distance(centre(to)), (centre(to) - from).normalize_or_zero());
        let mut gone = 0.0;
        while gone < length {
            match self.clearances.at(from + direction * gone) {
                0.0 => return false,
                clear => gone += f64::from(clear - 1.0).max(0.7),
            }
        }
        !self.walls.get(to)
    }

    fn hang(&mut self, at: DVec2, brightness: Option<f64>) {
        let range = 0.8 * self.spacing;
        let corner = |sign: f64| ((at + sign * range) / f64::from(self.step)).as_ivec2();
        for cell in
            pixels_between(corner(-1.0).max(IVec2::ZERO), (corner(1.0) + 1).min(self.lit.size))
        {
            let spot = cell * self.step;
            self.lit[cell] =
                self.lit[cell] || centre(spot).distance(at) < range && self.sees(at, spot);
        }
        let clearance = self.clearance(at.as_ivec2());
        self.lamps.push(Lamp { at, clearance, brightness, hangs: self.roofed.at(at) });
    }
}
