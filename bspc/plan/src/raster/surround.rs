//! What lies between the walls of a building, whatever gaps they have.

use glam::IVec2;

use super::Mask;

/// The first and the last set pixel of each row and each column.
pub(crate) struct Surround {
    rows: Vec<(i32, i32)>,
    columns: Vec<(i32, i32)>,
}

impl Surround {
    pub fn new(mask: &Mask) -> Self {
        let none = |count: i32| vec![(i32::MAX / 2, i32::MIN / 2); count as usize];
        let (mut rows, mut columns) = (none(mask.size.y), none(mask.size.x));
        for IVec2 { x, y } in mask.set_pixels() {
            for (range, at) in [(&mut rows[y as usize], x), (&mut columns[x as usize], y)] {
                *range = (range.0.min(at), range.1.max(at));
            }
        }
        Self { rows, columns }
    }

    /// Whether `pixel` has something set to both sides, or both above and below.
    pub fn flanks(&self, IVec2 { x, y }: IVec2) -> bool {
        let (row, column) = (self.rows[y as usize], self.columns[x as usize]);
        (row.0..=row.1).contains(&x) || (column.0..=column.1).contains(&y)
    }

    /// How far it is from `pixel` to the outside, along a row or a column; negative out there.
    pub fn depth(&self, IVec2 { x, y }: IVec2) -> i32 {
        let (row, column) = (self.rows[y as usize], self.columns[x as usize]);
        (x - row.0).min(row.1 - x).min(y - column.0).min(column.1 - y)
    }
}
