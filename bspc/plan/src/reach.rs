//! Where the player starts, and which rooms cannot be walked to from there.

use formats::hgts::Meaning;
use glam::DVec2;

use crate::raster::{Sets, centre};
use crate::shape;
use crate::storey::{Measures, Storey};

/// A point on the page of one storey.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub storey: usize,
    pub at: DVec2,
}

#[derive(Clone, Copy)]
pub(crate) struct Start {
    pub place: Place,
    /// The way that the player looks, on the page.
    pub facing: DVec2,
}

/// The start that is drawn, if the player fits there or near; else one in the largest space.
pub(crate) fn start(storeys: &[Storey], measures: Measures) -> Option<Start> {
    let drawn = storeys.iter().enumerate().find_map(|(index, storey)| {
        let (rule, ring) = storey.things(Meaning::Start).next()?;
        let (wanted, blocked) =
            (shape::middle(ring), storey.occupied.grown_square(measures.reach()));
        let free = blocked.pixels().filter(|&pixel| !blocked[pixel]).map(centre);
        let at =
            free.min_by(|a, b| a.distance_squared(wanted).total_cmp(&b.distance_squared(wanted)))?;
        let facing = rule
            .yaw
            .map_or_else(|| best_view(storey, at).0, |yaw| DVec2::from_angle(-yaw.to_radians()));
        Some(Start { place: Place { storey: index, at }, facing })
    });
    drawn.or_else(|| {
        let at = roomiest(storeys.first()?, measures)?;
        Some(Start { place: Place { storey: 0, at }, facing: best_view(&storeys[0], at).0 })
    })
}

/// A spot with room around it and a long view, in the space that has most of the building.
fn roomiest(storey: &Storey, measures: Measures) -> Option<DVec2> {
    let built = storey.areas.iter().flat_map(|area| area.rings.iter().flatten());
    let hull = shape::hull(built.copied().collect());
    let blocked = storey.occupied.grown_square(measures.reach());
    let step = (measures.reach() / 4).max(1);
    let spots = blocked
        .pixels()
        .filter(|&p| p % step == glam::IVec2::ZERO && !blocked[p] && storey.spaces[p] != 0);
    let mut spots: Vec<_> = spots.collect();
    // The ground between the wings of a building counts, but for less than its rooms.
    let weight = |&spot: &glam::IVec2| match storey.indoors[spot] {
        true => 1000,
        false if shape::convex_contains(&hull, centre(spot)) => 400,
        false => 1,
    };
    let mut sizes = std::collections::BTreeMap::<u32, u64>::new();
    spots.iter().for_each(|spot| *sizes.entry(storey.spaces[*spot]).or_default() += weight(spot));
    let (&largest, _) = sizes.iter().max_by_key(|(_, size)| **size)?;
    spots.retain(|&spot| storey.spaces[spot] == largest);
    let best = spots.iter().map(weight).max()?;
    spots.retain(|spot| weight(spot) == best);

    let clearances = storey.occupied.distances();
    let merit = |spot: &glam::IVec2| {
        let room = (f64::from(clearances[*spot]) * measures.unit).min(64.0);
        room * room * best_view(storey, centre(*spot)).1
    };
    let some = spots.iter().step_by(spots.len() / 300 + 1).map(|spot| (merit(spot), centre(*spot)));
    some.max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

/// The direction in which most of the building is in sight, and a measure of how much.
fn best_view(storey: &Storey, from: DVec2) -> (DVec2, f64) {
    const RAYS: usize = 32;
    let direction =
        |ray: usize| DVec2::from_angle(std::f64::consts::TAU * ray as f64 / RAYS as f64);
    let depths: [f64; RAYS] = std::array::from_fn(|ray| {
        let ahead = direction(ray);
        let points = (0..).map(|step| from + ahead * f64::from(step));
        let is_open = |&at: &DVec2| {
            storey.indoors.at(at) == storey.indoors.at(from)
                && !storey.occupied.at(at)
                && storey.occupied.contains(at.floor().as_ivec2())
        };
        (points.take_while(is_open).count() as f64 + 1.0).sqrt()
    });
    let view =
        |ray: usize| (0..7).map(|k| depths[(ray + RAYS + k - 3) % RAYS]).sum::<f64>() + depths[ray];
    let best = (0..RAYS).step_by(2).max_by(|a, b| view(*a).total_cmp(&view(*b))).unwrap_or(0);
    (direction(best), view(best))
}

/// A place in each room that is cut off from `start`, from the largest room down.
pub(crate) fn cut_off(storeys: &[Storey], start: Place, measures: Measures) -> Vec<Place> {
    let count =
        storeys.iter().flat_map(|storey| &storey.spaces.cells).max().map_or(0, |&n| n as usize) + 1;
    let space = |Place { storey, at }| storey * count + storeys[storey].spaces.at(at) as usize;
    let mut joined = Sets::new(storeys.len() * count);
    for (index, storey) in storeys.iter().enumerate().take(storeys.len() - 1) {
        for at in storey.things(Meaning::Stairs).map(|(_, ring)| shape::middle(ring)) {
            let [foot, head] = [index, index + 1].map(|storey| space(Place { storey, at }));
            if foot % count != 0 && head % count != 0 {
                joined.join(foot, head);
            }
        }
    }
    let mut rooms = Vec::new();
    for (index, storey) in storeys.iter().enumerate() {
        let mut seen = vec![false; count];
        let mut pieces =
            storey.spaces.zip(&storey.indoors, |space, indoors| space != 0 && indoors).spaces();
        pieces.sort_by(|a, b| b.area.total_cmp(&a.area));
        // A cupboard that the player could just stand in is no room.
        for room in pieces.iter().filter(|room| room.area * measures.unit.powi(2) > 40.0 * 40.0) {
            let middle = room.centre();
            let at = room
                .pixels()
                .map(centre)
                .min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
            let place = Place { storey: index, at: at.unwrap_or(middle) };
            let is_new = !std::mem::replace(&mut seen[space(place) % count], true);
            if is_new && joined.root(space(place)) != joined.root(space(start)) {
                rooms.push(place);
            }
        }
    }
    rooms
}
