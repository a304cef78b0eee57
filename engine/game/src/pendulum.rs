//! Swings and blades at work. Where one is depends only on how long it has swung.

use glam::Vec3;
use world::{Id, Sweep};

use super::cast::{Mover, Pendulum, Pose};
use super::mover::{Motion, REST, WORKED};
use super::{Event, Simulation, Sound, ticks};

/// The speed at which a blade throws the player aside, and up.
const KNOCK: f32 = 170.0;
/// One stroke cuts once.
const STROKE_SECONDS: f32 = 0.5;

impl Simulation {
    /// Starts it, or tells it to stop when it next comes to where it started.
    pub(super) fn switch_pendulum(&mut self, id: Id<Mover>) {
        let state = &mut self.state.movers[id.index()];
        state.stop = if state.stop == REST { WORKED } else { REST };
        if std::mem::replace(&mut state.motion, Motion::Moving) != Motion::Moving {
            self.mover_sound(id, Sound::Creak);
        }
    }

    pub(super) fn swing(&mut self, id: Id<Mover>, mover: &Mover, pendulum: &Pendulum) {
        let before = self.state.movers[id.index()];
        let pose = before.next_pose(mover);
        if !before.present {
            return;
        } else if pendulum.cuts || !mover.solid {
            self.state.movers[id.index()].pose = pose;
        } else if !self.push_to(id, pose) {
            return self.blocked(id, mover);
        }
        if pendulum.cuts {
            self.cut(mover, before.pose, pose);
        }
        let state = &mut self.state.movers[id.index()];
        state.clock = state.clock.wrapping_add(1) % pendulum.period;
        if state.clock == 0 && state.stop == REST {
            state.motion = Motion::Still;
            self.mover_sound(id, Sound::MoverStop);
        }
    }

    fn cut(&mut self, blade: &Mover, before: Pose, pose: Pose) {
        let Some(model) = blade.model else { return };
        let tip = blade.bounds.center().with_z(blade.bounds.min.z);
        let [from, to] = [before, pose].map(|pose| pose.placement().to_world(tip));
        if before.angles.dot(pose.angles) <= 0.0 && pose.angles != Vec3::ZERO {
            self.events.push(Event::Sound(Sound::Swish, to));
        }
        let level = self.level.clone();
        let reaches = |origin: Vec3| {
            let standing = Sweep::player(origin, origin);
            blade.bounds_at(pose).touches(standing.bounds())
                && level.trace_model(&level.models[model], &pose.placement(), &standing).start_solid
        };
        let cut: Vec<_> = self.foes().filter(|it| reaches(it.1.origin)).map(|it| it.0).collect();
        cut.into_iter().for_each(|number| self.cut_enemy(number, blade.damage));
        let player = &mut self.state.player;
        let is_fresh =
            player.hurt_at.is_none_or(|at| self.state.tick >= at + ticks(STROKE_SECONDS));
        if player.is_tangible() && is_fresh && reaches(player.walker.origin) {
            player.walker.velocity = ((to - from).normalize_or_zero() * KNOCK).with_z(KNOCK);
            player.walker.ground = None;
            self.hurt_player(blade.damage);
        }
    }
}
