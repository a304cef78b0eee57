//! Makes smooth movement of poses that come late, unevenly or not at all.
//!
//! A player is shown a little in the past, by their own clock, between two poses that have both
//! come. How far in the past follows the gaps between their poses.

use std::collections::VecDeque;

use crate::pose::{Packed, Pose};

const MAX_POSES: usize = 32;

/// All in seconds. The least lag is two ticks, which rides out one lost datagram.
const LEAST_LAG: f64 = 0.11;
const MOST_LAG: f64 = 0.7;
/// Past the last pose, a player is carried on for this long, and then stands.
const COAST: f64 = 0.15;
/// The shown clock runs at most this much fast or slow, to get to where it should be.
const SLEW: f64 = 0.1;
/// No player moves this fast, so it was a teleporter, and is not to be smoothed over.
const TELEPORT_SPEED: f32 = 3000.0;

#[derive(Default)]
pub struct Trail {
    /// In order of the player's clock.
    poses: VecDeque<(f64, Pose)>,
    /// Our clock less theirs, as of the poses that came soonest.
    offset: f64,
    /// How far behind that to stay, so as not to run out of poses.
    lag: f64,
    /// Our time and theirs, as last shown.
    shown: Option<(f64, f64)>,
}

impl Trail {
    /// Notes a pose that came at `now`, and says whether it is one that was not known.
    pub fn add(&mut self, packed: &Packed, now: f64) -> bool {
        let stamp = f64::from(packed.stamp()) / 1000.0;
        let Some(&(latest, _)) = self.poses.back() else {
            (self.offset, self.lag) = (now - stamp, LEAST_LAG);
            self.poses.push_back((stamp, packed.pose()));
            return true;
        };
        // A stamp wraps. Take the reading that is nearest to what their clock should say.
        const WRAP: f64 = 65.536;
        let time = stamp + ((now - self.offset - stamp) / WRAP).round() * WRAP;
        let place = self.poses.partition_point(|(other, _)| *other < time - 1e-4);
        if self.poses.get(place).is_some_and(|(other, _)| *other < time + 1e-4) {
            return false;
        }
        self.poses.insert(place, (time, packed.pose()));
        if self.poses.len() > MAX_POSES {
            self.poses.pop_front();
        }
        // It creeps up, so that one lucky datagram or a drifting clock does not hold it for ever.
        self.offset = (self.offset + 1e-4).min(now - time);
        let needed = (now - self.offset - latest + 0.02).clamp(LEAST_LAG, MOST_LAG);
        self.lag += (needed - self.lag) * if needed > self.lag { 0.5 } else { 0.02 };
        true
    }

    /// The pose to show at `now`.
    pub fn at(&mut self, now: f64) -> Option<Pose> {
        let wanted = now - self.offset - self.lag;
        let time = self.shown.map_or(wanted, |(ours, theirs)| {
            let (steady, slack) = (theirs + now - ours, (now - ours).abs() * SLEW);
            if (wanted - steady).abs() > MOST_LAG {
                wanted
            } else {
                wanted.clamp(steady - slack, steady + slack)
            }
        });
        self.shown = Some((now, time));

        let after = self.poses.partition_point(|(other, _)| *other <= time);
        let &(then, from) = self.poses.get(after.saturating_sub(1))?;
        let (1.., Some(&(next, to))) = (after, self.poses.get(after)) else {
            let coasted = (time - then).clamp(0.0, COAST) as f32;
            return Some(Pose {
                origin: from.origin + from.velocity.with_z(0.0) * coasted,
                ..from
            });
        };
        let (span, part) = ((next - then) as f32, ((time - then) / (next - then)) as f32);
        if from.origin.distance(to.origin) > TELEPORT_SPEED * span.min(0.25) {
            return Some(from);
        }
        let turn = (to.yaw - from.yaw + 180.0).rem_euclid(360.0) - 180.0;
        Some(Pose {
            origin: from.origin.lerp(to.origin, part),
            velocity: from.velocity.lerp(to.velocity, part),
            pitch: from.pitch + (to.pitch - from.pitch) * part,
            yaw: from.yaw + turn * part,
            animation: from.animation,
        })
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn a_runner_moves_evenly_through_jitter_loss_and_a_wrapping_clock() {
        let mut rng = fastrand::Rng::with_seed(8);
        let mut in_the_air = Vec::new();
        for tick in 0..400u32 {
            let (time, velocity) = (f64::from(tick) * 0.05, Vec3::X * 320.0);
            let pose = Pose { origin: velocity * time as f32, velocity, ..Pose::default() };
            if rng.f32() > 0.2 {
                in_the_air.push((
                    time + 0.03 + rng.f64() * 0.08,
                    Packed::new(&pose, (60_000 + tick * 50) as u16).unwrap(),
                ));
            }
        }
        let (mut trail, mut before) = (Trail::default(), 0.0);
        for frame in 0..1140 {
            let now = f64::from(frame) / 60.0;
            in_the_air
                .extract_if(.., |(due, _)| *due <= now)
                .for_each(|(_, pose)| _ = trail.add(&pose, now));
            let x = trail.at(now).map_or(0.0, |pose| pose.origin.x);
            // A frame's true step is 5.33 units.
            assert!(
                frame < 60 || (4.0..6.7).contains(&(x - before)),
                "a step of {} in frame {frame}",
                x - before
            );
            assert!(320.0 * now as f32 - x < 320.0 * 0.5);
            before = x;
        }
    }
}
