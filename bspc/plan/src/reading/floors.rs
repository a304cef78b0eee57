//! Several floors of one building, drawn side by side on a sheet.

use glam::{DVec2, IVec2};

use super::Reading;
use crate::raster::{Grid, Mask, Piece};
use crate::shape;

/// A part of a page, and how far it is moved to lie over the ground floor.
#[derive(Clone, Copy)]
pub(crate) struct Floor {
    pub min: IVec2,
    pub max: IVec2,
    pub shift: IVec2,
}

impl Floor {
    pub fn whole(size: IVec2) -> Self {
        Self { min: IVec2::ZERO, max: size, shift: IVec2::ZERO }
    }

    pub fn contains(&self, pixel: IVec2) -> bool {
        pixel.cmpge(self.min).all() && pixel.cmplt(self.max).all()
    }

    /// Where a point of the page goes, if it is on this floor.
    pub fn carry(&self, point: DVec2) -> Option<DVec2> {
        self.contains(point.floor().as_ivec2()).then(|| point + self.shift.as_dvec2())
    }

    fn cut(&self, mask: &mut Mask) {
        *mask = Mask::from_fn(mask.size, |at| {
            self.contains(at - self.shift) && mask.get(at - self.shift)
        });
    }
}

impl Reading {
    /// In the order of reading; none if the page has but one. Floors stand well apart, are each walled
    /// round, and are of a size to lie on each other.
    pub fn floors(&self, door: f64) -> Vec<Floor> {
        let (fabric, margin) =
            (self.fabric(), (if self.fittings.is_some() { 0.4 } else { 0.8 } * door) as i32);
        let mut blocks = fabric.padded(margin).grown_square(margin).filled(|_| true).pieces();
        let largest = blocks.iter().map(|block| block.area).fold(0.0, f64::max);
        blocks.retain(|block| block.area > (0.3 * largest).max(30.0 * door * door));
        let is_walled = |block: &Piece| block.area > 0.65 * shape::area(&block.hull());
        let overlap =
            |a: &Piece, b: &Piece| (a.max.min(b.max) - a.min.max(b.min)).min_element() > 0;
        let are_apart =
            blocks.iter().enumerate().all(|(at, a)| blocks[..at].iter().all(|b| !overlap(a, b)));
        // Two rows of rooms, with a hall between them whose ends were missed, are still joined by ink.
        let are_joined = || {
            let numbers = Grid::labels(fabric.size + 2 * margin, &blocks);
            self.drawn.or(&fabric).pieces().iter().any(|ink| {
                let mut on = ink
                    .pixels()
                    .filter(|&at| fabric[at])
                    .map(|at| numbers[at + margin])
                    .filter(|&it| it != 0);
                on.next().is_some_and(|first| on.any(|other| other != first))
            })
        };
        if blocks.len() < 2 || !blocks.iter().all(is_walled) || !are_apart || are_joined() {
            return Vec::new();
        }
        let mut floors: Vec<Floor> = blocks
            .iter()
            .map(|it| Floor { min: it.min - margin, max: it.max - margin, shift: IVec2::ZERO })
            .collect();
        let rows = floors.clone();
        // Those that are level with each other are a row.
        let row = |floor: &Floor| {
            rows.iter().filter(|other| other.max.y < (floor.min.y + floor.max.y) / 2).count()
        };
        floors.sort_by_key(|floor| (row(floor), floor.min.x));

        let (ground, near) = (floors[0], fabric.grown_square((0.15 * door) as i32));
        for floor in &mut floors[1..] {
            let own: Vec<IVec2> =
                fabric.set_pixels().step_by(5).filter(|&at| floor.contains(at)).collect();
            let (low, high) = (ground.min - floor.min, ground.max - floor.max);
            let shifts = [(low + high) / 2, high, low.with_x(high.x), low.with_y(high.y), low];
            let fit = |shift: &IVec2| {
                own.iter().filter(|&at| ground.contains(at + shift) && near.get(at + shift)).count()
            };
            floor.shift = shifts.into_iter().max_by_key(fit).unwrap_or(low);
            // Other buildings share few walls.
            if (fit(&floor.shift) as f64) < 0.4 * own.len() as f64 {
                return Vec::new();
            }
        }
        floors
    }

    /// Only what is on `floor`, in its place over the ground floor.
    pub fn of_floor(&self, floor: Floor) -> Self {
        let mut part = self.clone();
        part.masks().for_each(|mask| floor.cut(mask));
        part.finishes
            .iter_mut()
            .map(|it| &mut it.mask)
            .chain([&mut part.drawn])
            .for_each(|mask| floor.cut(mask));
        part.swings.retain_mut(|swing| {
            floor.carry(swing.hinge).map(|hinge| swing.hinge = hinge).is_some()
        });
        part
    }
}
