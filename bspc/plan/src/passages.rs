//! The narrow places between rooms.
//!
//! Take the distance to the nearest wall as a landscape: each room is a hill, and each doorway a
//! pass between two. Let a flood sink from the top, and two islands first touch at the widest way
//! that there is between them. These are the ways that the player must fit through.

use glam::IVec2;

use crate::raster::{Grid, Mask, SIDES, Sets};

pub(crate) struct Passage {
    pub width: f64,
    /// The width of the lesser of the two spaces that it joins.
    pub room: f64,
}

/// From the widest down. `clearances` is how far each pixel is from a wall.
pub(crate) fn find(clearances: &Grid<f32>) -> Vec<Passage> {
    const LEVELS_IN_A_PIXEL: f32 = 4.0;
    let level = |pixel| (clearances[pixel].min(2000.0) * LEVELS_IN_A_PIXEL) as usize;
    let mut levels: Vec<Vec<IVec2>> = Vec::new();
    for pixel in clearances.pixels().filter(|&pixel| clearances[pixel] > 1.0) {
        levels.resize(levels.len().max(level(pixel) + 1), Vec::new());
        levels[level(pixel)].push(pixel);
    }
    // Islands are numbered from 1 as they rise, so the root of a set has its highest peak. The
    // first is all that lies beyond the page.
    let mut peaks = vec![0.0, f32::MAX];
    let mut sets = Sets::new(2);
    let mut islands: Grid<u32> = Grid::new(clearances.size);
    let mut passages = Vec::new();
    for pixel in levels.into_iter().rev().flatten() {
        let mut own = usize::from(clearances.is_on_border(pixel));
        for side in SIDES {
            let other = sets.root(islands.get(pixel + side) as usize);
            if own != 0 && other != 0 && other != own {
                let (pass, peak) = (clearances[pixel], peaks[own.max(other)]);
                if peak > 1.1 * pass + 1.0 && !clearances.is_on_border(pixel) {
                    let [width, room] = [pass, peak].map(|half| f64::from(2.0 * half - 1.0));
                    passages.push(Passage { width, room });
                }
                sets.join(own, other);
                own = own.min(other);
            } else if own == 0 {
                own = other;
            }
        }
        if own == 0 {
            own = sets.add();
            peaks.push(clearances[pixel]);
        }
        islands[pixel] = own as u32;
    }
    passages
}

/// Where a box that reaches `reach` pixels each way can stand, as connected spaces. Those that
/// reach the edge of the page are joined around it, and are number 1; 0 is no space.
pub(crate) fn spaces(barriers: &Mask, reach: i32) -> Grid<u32> {
    let mut spaces = Grid::new(barriers.size);
    for (label, space) in (2..).zip(barriers.grown_square(reach).inverted().spaces()) {
        space.paint(&mut spaces, if space.touches_border(barriers.size) { 1 } else { label });
    }
    spaces
}
