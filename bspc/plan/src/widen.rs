//! Cutting walls back where the drawing has a way into a room and the player is too stout for it.
//!
//! The spaces that the player fits in all spread at once through the narrow ways, slowly where
//! those are tight. Where two meet there is a link, and the cheapest links that join all are cut.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec2;

use crate::passages::spaces;
use crate::raster::{Grid, Mask, SIDES, Sets, pixels_between};

/// A way that is tight for more than this many times the player's reach is a duct.
const LONGEST: i32 = 10;

/// How a pixel was got to.
#[derive(Clone, Copy, Default)]
struct Trail {
    space: u32,
    cost: u32,
    steps: u16,
    /// The index in [`SIDES`] of the last step.
    side: u8,
}

/// Makes way for a box that reaches `reach` pixels each way, through gaps in `barriers` of at
/// least `narrowest` pixels. Gives the number of cuts in `walls`.
pub(crate) fn widen(walls: &mut Mask, barriers: &Mask, narrowest: f64, reach: i32) -> usize {
    let spaces = spaces(barriers, reach);
    let mut areas = vec![0; spaces.cells.iter().max().map_or(0, |&last| last as usize) + 1];
    spaces.cells.iter().for_each(|&space| areas[space as usize] += 1);
    let (trails, mut links) = spread(&spaces, &barriers.distances(), narrowest as f32 / 2.0, reach);
    let ends = |link: &[IVec2; 2]| link.map(|pixel| trails[pixel].space as usize);
    links.sort_by_key(|&[a, b]| trails[a].cost + trails[b].cost);
    let mut joined = Sets::new(areas.len());
    links.retain(|link| {
        let [a, b] = ends(link).map(|space| joined.root(space));
        joined.join(a, b);
        a != b
    });
    // A nook is worth a cut only if it is on the way to a room.
    loop {
        let mut degrees = vec![0; areas.len()];
        links.iter().flat_map(ends).for_each(|space| degrees[space] += 1);
        let before = links.len();
        links.retain(|link| {
            ends(link).iter().all(|&end| degrees[end] > 1 || areas[end] > reach * reach)
        });
        if links.len() == before {
            break;
        }
    }
    let back =
        |&at: &IVec2| (trails[at].steps > 0).then(|| at - SIDES[usize::from(trails[at].side)]);
    for at in links.iter().flatten().flat_map(|&end| std::iter::successors(Some(end), back)) {
        let (min, max) = ((at - reach).max(IVec2::ZERO), (at + reach + 1).min(walls.size));
        pixels_between(min, max).for_each(|pixel| walls[pixel] = false);
    }
    links.len()
}

/// The cheapest way from a space to each pixel, and the neighbours that two spaces got to.
fn spread(
    spaces: &Grid<u32>,
    clearances: &Grid<f32>,
    least: f32,
    reach: i32,
) -> (Grid<Trail>, Vec<[IVec2; 2]>) {
    let mut trails = spaces.map(|space| Trail { space, ..Trail::default() });
    let is_shore = |&pixel: &IVec2| {
        spaces[pixel] != 0 && SIDES.iter().any(|&side| spaces.get(pixel + side) == 0)
    };
    let mut open: BinaryHeap<_> =
        spaces.pixels().filter(is_shore).map(|pixel| Reverse((0, pixel.to_array()))).collect();
    let mut links = Vec::new();
    while let Some(Reverse((cost, pixel))) = open.pop() {
        let pixel = IVec2::from(pixel);
        let Trail { space, steps, .. } = trails[pixel];
        for (side, next) in (0..).zip(SIDES.map(|side| pixel + side)) {
            if clearances.get(next) < least || i32::from(steps) > LONGEST * reach / 2 {
                continue;
            }
            if trails[next].space == 0 {
                let cost =
                    cost + 1 + (1.5 * reach as f32 - clearances[next]).max(0.0).powi(2) as u32;
                trails[next] = Trail { space, cost, steps: steps + 1, side };
                open.push(Reverse((cost, next.to_array())));
            } else if trails[next].space != space {
                links.push([pixel, next]);
            }
        }
    }
    (trails, links)
}
