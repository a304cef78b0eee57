//! Every room has a way in. Many plans draw no doors, and a door that is drawn can be missed. So the
//! rooms are found first, and those that nothing joins get a doorway where one is likeliest.

use glam::{DVec2, IVec2};

use super::Reading;
use crate::passages;
use crate::raster::{Sets, centre};
use crate::shape::band;

/// A place where a doorway could be cut.
struct Crossing {
    ends: [DVec2; 2],
    spaces: [usize; 2],
    leads_out: bool,
    cost: f64,
}

/// `unlikeliness` is how far a point falls short of being a door, in log odds.
pub(super) fn join_rooms(reading: &mut Reading, unlikeliness: &dyn Fn(DVec2) -> f32) {
    let (barriers, fabric) = (reading.barriers(), reading.fabric());
    let Some(fittings) = &mut reading.fittings else { return };
    let door = fittings.door;
    let indoors = fabric.closed(4.0 * door).filled(|_| true);
    // A gap that is too narrow for the player is widened later.
    let spaces = passages::spaces(&barriers, (0.17 * door) as i32);
    let clearances = barriers.distances();
    let count = spaces.cells.iter().max().map_or(0, |&last| last as usize) + 2;
    let (mut areas, mut widths) = (vec![0.0; count], vec![0.0f32; count]);
    for (&space, &clearance) in spaces.cells.iter().zip(&clearances.cells) {
        areas[space as usize] += 1.0;
        widths[space as usize] = widths[space as usize].max(clearance);
    }
    // A shaft or a cupboard needs no door.
    let is_room = |space: usize| {
        space == 1
            || space > 1
                && areas[space] > 1.5 * door * door
                && f64::from(widths[space]) > 0.55 * door
    };

    let step = (door / 8.0).ceil() as i32;
    let mut crossings = Vec::new();
    for at in barriers.set_pixels().filter(|at| (at.x + at.y) % step == 0).map(centre) {
        let is_out = |way: DVec2| {
            (1..(1.2 * door) as u32).map(f64::from).find(|&gone| !barriers.at(at + way * gone))
        };
        let ways = [IVec2::X, IVec2::Y, IVec2::ONE, IVec2::new(1, -1)]
            .map(|way| way.as_dvec2().normalize());
        let through = ways.iter().filter_map(|&way| Some((way, is_out(way)?, is_out(-way)?)));
        let slant = |way: DVec2| 1.0 + (way.x * way.y).abs() / 2.0;
        let thinnest = through
            .min_by(|a, b| ((a.1 + a.2) * slant(a.0)).total_cmp(&((b.1 + b.2) * slant(b.0))));
        let Some((way, ahead, behind)) = thinnest else { continue };
        let ends = [at + way * ahead, at - way * behind];
        let beyond = [ends[0] + way * 0.5 * door, ends[1] - way * 0.5 * door];
        let sides = beyond.map(|point| spaces.at(point) as usize);
        let room = f64::from(clearances.at(beyond[0]).min(clearances.at(beyond[1]))) / door;
        if sides[0] != sides[1] && sides.iter().all(|&side| is_room(side)) && room > 0.3 {
            // With nothing else to go by, a room opens on the largest space indoors, which is the hall.
            let hall = areas[sides[0]].max(areas[sides[1]]) / (door * door);
            let (place, leads_out) =
                (30.0 / (6.0 + hall.sqrt()), beyond.iter().any(|&it| !indoors.at(it)));
            let cost = f64::from(unlikeliness(at)).min(5.0) + place + (ahead + behind) / door
                - 20.0 * room.min(0.5);
            crossings.push(Crossing { ends, spaces: sides, leads_out, cost });
        }
    }
    crossings.sort_by(|a, b| a.leads_out.cmp(&b.leads_out).then(a.cost.total_cmp(&b.cost)));
    // A building with no way in needs none, as the start is in it.
    let is_entered = spaces.zip(&indoors, |space, indoors| space == 1 && indoors).count() as f64
        > 2.0 * door * door;
    let mut apart = (2..count).filter(|&space| is_room(space)).count() + usize::from(is_entered);

    let mut joined = Sets::new(count);
    for Crossing { ends: [a, b], spaces: [near, far], .. } in crossings {
        if apart < 2 || joined.root(near) == joined.root(far) {
            continue;
        }
        apart -= usize::from(is_entered || near.min(far) > 1);
        joined.join(near, far);
        let through = (b - a).normalize_or_zero();
        let cut = band(a - through * 0.1 * door, b + through * 0.1 * door, 0.45 * door);
        reading.walls.mask.fill(&cut, false);
        fittings.windows.fill(&cut, false);
        fittings.doors.fill(&band(a + through, b - through, 0.45 * door), true);
        reading.guessed_doors.push(a.midpoint(b));
    }
}
