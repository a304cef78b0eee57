//! Straight flights of stairs, and the holes that they need in the ceiling.

use formats::hgts::{Meaning, Rule};
use formats::map::MapBrush;
use glam::DVec2;

use super::fittings::on_grid;
use super::{Builder, Level};
use crate::shape::{self, Ring, band};

/// The highest that a step is made, and how high it is where the flight is long enough.
const STEEPEST: f64 = 16.0;
const EASIEST: f64 = 8.0;
const SHORTEST_TREAD: f64 = 12.0;

/// In the world.
struct Flight<'a> {
    rule: &'a Rule,
    foot: DVec2,
    head: DVec2,
    /// Half of its width.
    reach: f64,
    rise: f64,
}

impl<'a> Builder<'a> {
    fn flights(&self, index: usize) -> Vec<Flight<'a>> {
        let (plan, level) = (self.plan, self.level(index));
        let is_top = index + 1 == plan.storeys.len();
        // The plan of the top storey shows the stairs that come up to it.
        let comes_up = |ring: &Ring| {
            let mut below =
                plan.storeys[..index].last().into_iter().flat_map(|s| s.things(Meaning::Stairs));
            is_top
                && below.any(|(_, well)| {
                    shape::convex_contains(&shape::hull(well.clone()), shape::middle(ring))
                })
        };
        let flight = |(rule, ring): (&'a Rule, &Ring)| {
            let (foot, head, reach) = self.run(level, rule, &shape::hull(plan.frame.ring(ring)));
            let landing = self.platform(level, head + (head - foot).normalize_or_zero() * 8.0);
            let usual = if is_top { 64.0 } else { level.top - level.floor };
            let rise = rule.height.or(landing).unwrap_or(usual).clamp(1.0, level.top - level.floor);
            Flight { rule, foot, head, reach, rise }
        };
        level
            .storey
            .things(Meaning::Stairs)
            .filter(|(_, ring)| !comes_up(ring))
            .map(flight)
            .collect()
    }

    /// The height of the low wall that is at a point in the world.
    fn platform(&self, level: Level, point: DVec2) -> Option<f64> {
        let low = level.storey.areas.iter().filter(|area| area.rule.meaning == Meaning::Wall);
        let mut low = low.filter(|area| {
            area.rule.height.is_some_and(|h| level.floor + h + 56.0 < level.ceiling)
        });
        let holds = |part: &Ring| shape::convex_contains(part, point);
        low.find(|area| self.plan.parts(&area.rings).iter().any(holds))?.rule.height
    }

    /// The foot, the head and the reach of the flight in `outline`. Unless the rule says which way
    /// it rises, it starts from open floor, and ends at a platform or on open floor upstairs.
    fn run(&self, level: Level, rule: &Rule, outline: &[DVec2]) -> (DVec2, DVec2, f64) {
        let (a, b, reach) = shape::enclosing_band(outline);
        let (middle, across) = (a.midpoint(b), (b - a).perp().normalize_or_zero() * reach);
        let (c, d, half) = (middle - across, middle + across, a.distance(b) / 2.0);
        let merit = |&(foot, head, _): &(DVec2, DVec2, f64)| {
            let up = (head - foot).normalize_or_zero();
            let is_open = |index: usize, at: DVec2| {
                let at = self.plan.frame.on_page(at);
                self.plan
                    .storeys
                    .get(index)
                    .is_some_and(|s| s.spaces.at(at) != 0 && !s.occupied.at(at))
            };
            let tests = [
                (is_open(level.index, foot - up * 20.0), 2.0),
                (self.platform(level, head + up * 8.0).is_some(), 4.0),
                (is_open(level.index + 1, head + up * 20.0), 1.0),
                (foot.distance(head) > 3.0 * reach, 3.5),
            ];
            let likely = tests.iter().map(|&(holds, weight)| f64::from(holds) * weight).sum();
            rule.yaw.map_or(likely, |yaw| up.dot(DVec2::from_angle(yaw.to_radians())))
        };
        let runs = [(c, d, half), (d, c, half), (a, b, reach), (b, a, reach)];
        runs.into_iter().max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or(runs[2])
    }

    /// The holes over the flights that go up from a storey to the next.
    pub(super) fn stairwells(&self, index: usize) -> Vec<Ring> {
        let goes_up = |flight: &Flight| {
            index + 1 < self.plan.storeys.len()
                && flight.rise + 56.0 > self.plan.measures.wall_height
        };
        let flights = self.flights(index).into_iter().filter(goes_up);
        flights.map(|flight| on_grid(band(flight.foot, flight.head, flight.reach))).collect()
    }

    pub(super) fn stairs(&mut self, level: Level) {
        for Flight { rule, foot, head, reach, rise } in self.flights(level.index) {
            let fitting =
                (foot.distance(head) / SHORTEST_TREAD).floor().min((rise / EASIEST).ceil());
            let steps = fitting.max((rise / STEEPEST).ceil());
            for step in (0..steps as u32).map(f64::from) {
                let [near, far] = [step, step + 1.0].map(|edge| foot.lerp(head, edge / steps));
                let top = level.floor + (rise * (step + 1.0) / steps).round();
                // Upstairs a flight may lie over another, which needs its headroom.
                let bottom = if level.index == 0 { level.foot } else { top - STEEPEST };
                let tread = on_grid(band(near, far, reach));
                if tread.len() > 2 {
                    let texture = rule.texture.as_deref().unwrap_or("planks");
                    self.detail("stairs", MapBrush::prism(&tread, bottom, top, texture));
                }
            }
        }
    }
}
