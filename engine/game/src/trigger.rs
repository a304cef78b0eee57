//! Triggers at work: volumes that the player touches, and relays that others fire.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use world::{Entity, Id};

use super::cast::{Action, CameraWish, Switch, Trigger};
use super::{Body, Deed, Effect, Event, Simulation, Sound, ticks};

/// All that changes about a trigger.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TriggerState {
    /// It will do nothing more.
    pub spent: bool,
    /// It is switched on before this tick.
    on_until: u32,
    /// It rests until this tick.
    ready_at: u32,
    /// How often a counter has been fired; for scales, 1 while a crate is on them.
    count: u32,
}

impl TriggerState {
    pub(super) fn new(trigger: &Trigger) -> Self {
        let on_until = if trigger.starts_off { 0 } else { u32::MAX };
        Self { spent: false, on_until, ready_at: 0, count: 0 }
    }

    /// What all players have in common: whether it is switched on, and whether it is gone. What
    /// works only once, such as a key or a secret, is there once for each of them.
    pub(super) fn shared(&self, trigger: &Trigger) -> u8 {
        u8::from(self.on_until == u32::MAX) | u8::from(self.spent && trigger.rest.is_some()) << 1
    }

    pub(super) fn put_right(&mut self, trigger: &Trigger, shared: u8) {
        self.spent |= shared & 2 != 0;
        if !matches!(trigger.switch, Switch::Pulse) {
            self.on_until = if shared & 1 != 0 { u32::MAX } else { 0 };
        }
    }

    pub(super) fn is_ready(&self, tick: u32) -> bool {
        !self.spent && tick < self.on_until && tick >= self.ready_at
    }
}

impl Simulation {
    /// The camera that the level asks for, where the player is.
    pub fn camera_wish(&self) -> Option<CameraWish> {
        let here = self.surrounding_actions().find_map(|action| match action {
            Action::Camera(wish) => Some(*wish),
            _ => None,
        });
        here.or(self.cast.camera)
    }

    /// The exit that has been reached.
    pub fn exit_taken(&self) -> Option<&Entity> {
        let mut triggers = self.cast.triggers.iter().zip(&self.state.triggers);
        let (exit, _) =
            triggers.find(|(it, state)| matches!(it.action, Action::Exit(_)) && state.spent)?;
        Some(&self.level.entities[exit.entity.index()])
    }

    /// The actions of the volumes that the player is in.
    pub(super) fn surrounding_actions(&self) -> impl Iterator<Item = &Action> {
        self.touched_triggers().map(|id| &self.cast.triggers[id].action)
    }

    fn touched_triggers(&self) -> impl Iterator<Item = Id<Trigger>> {
        // A unit of slack, as in Quake: mappers lay thin triggers flush with floors and walls.
        self.nearby.touching(self.state.player.bounds().grown(1.0)).filter_map(|body| match body {
            Body::Trigger(id) if self.state.triggers[id.index()].is_ready(self.state.tick) => {
                Some(id)
            }
            _ => None,
        })
    }

    pub(super) fn run_triggers(&mut self) {
        let cast = self.cast.clone();
        if self.state.player.is_tangible() {
            let mut touched: SmallVec<[_; 8]> = self.touched_triggers().collect();
            touched.sort_unstable();
            let facing = self.state.player.walker.facing();
            for id in touched {
                let trigger = &cast.triggers[id];
                if !trigger.shootable && trigger.facing.dot(facing) >= 0.0 {
                    self.touch_trigger(id);
                }
            }
        }
        cast.timers.iter().for_each(|&id| self.run_trigger(id));
    }

    /// Does what the trigger does when it is the target of another.
    pub(super) fn activate_trigger(&mut self, id: Id<Trigger>) {
        let tick = self.state.tick;
        let on_until = &mut self.state.triggers[id.index()].on_until;
        match self.cast.triggers[id].switch {
            Switch::Pulse => *on_until = tick + ticks(0.2),
            // In a shared game, the server does this.
            Switch::Toggle if self.shared.is_some() => {}
            Switch::Toggle => *on_until = if tick < *on_until { 0 } else { u32::MAX },
            Switch::Run if tick >= *on_until => *on_until = u32::MAX,
            Switch::Run => self.run_trigger(id),
        }
    }

    /// Runs a trigger that the player has set off.
    pub(super) fn touch_trigger(&mut self, id: Id<Trigger>) {
        self.tell(Deed::Touch(id));
        self.run_trigger(id);
    }

    pub(super) fn run_trigger(&mut self, id: Id<Trigger>) {
        let cast = self.cast.clone();
        let trigger = &cast.triggers[id];
        if !self.state.triggers[id.index()].is_ready(self.state.tick) || !self.act(id, trigger) {
            return;
        }
        let state = &mut self.state.triggers[id.index()];
        match trigger.rest {
            Some(rest) => state.ready_at = self.state.tick.saturating_add(rest),
            None => state.spent = true,
        }
        self.fire(trigger.entity);
    }

    /// Carries out a trigger's action. The answer is whether the trigger now fires.
    fn act(&mut self, id: Id<Trigger>, trigger: &Trigger) -> bool {
        match trigger.action {
            Action::Relay | Action::Timer => {}
            Action::Ladder | Action::Camera(_) | Action::RunMeter => return false,
            Action::Meter { by, limit } => {
                self.move_meter(by, limit);
                return trigger.volume.is_none();
            }
            Action::Weigh(area) => {
                let load = self.has_crate_in(area).into();
                return std::mem::replace(&mut self.state.triggers[id.index()].count, load) != load;
            }
            Action::Approach(mover) => {
                self.approach_mover(mover);
                return false;
            }
            Action::Count { needed, quiet } => return self.count(id, needed, quiet),
            Action::Teleport { to, speed } => {
                self.flourish(Sound::Teleport, Effect::Teleport);
                self.place_player(to);
                self.state.player.walker.velocity = self.state.player.walker.facing() * speed;
                self.flourish(Sound::Teleport, Effect::Teleport);
            }
            Action::Push(velocity) => self.launch_player(velocity),
            Action::Hurt(damage) => self.hurt_player(damage),
            Action::Exit(ref level) => self.events.push(Event::Exit(level.clone())),
            Action::Checkpoint(spot) => self.reach_checkpoint(spot),
            Action::Secret => {
                self.state.secrets_found += 1;
                self.say(Sound::Secret, "You found a secret area!");
            }
            Action::GiveKey(key) => {
                self.state.player.keys |= key.bit();
                self.flourish(Sound::Pickup, Effect::Pickup);
                self.events
                    .push(Event::Message(format!("You got the {}", self.cast.key_name(key))));
            }
            Action::NeedKey(key) => return self.spend_key(key),
        }
        true
    }

    fn count(&mut self, id: Id<Trigger>, needed: u32, quiet: bool) -> bool {
        let state = &mut self.state.triggers[id.index()];
        state.count += 1;
        let left = needed.saturating_sub(state.count);
        match left {
            _ if quiet => {}
            0 => self.say(Sound::Message, "Sequence completed!"),
            _ => self.say(Sound::Message, format!("{left} more to go")),
        }
        left == 0
    }

    fn launch_player(&mut self, velocity: Vec3) {
        let walker = &mut self.state.player.walker;
        let is_new = walker.velocity.dot(velocity) < 0.1 * velocity.length_squared();
        (walker.velocity, walker.ground) = (velocity, None);
        if is_new && self.state.tick >= self.state.player.next_hint {
            self.state.player.next_hint = self.state.tick + ticks(1.0);
            self.sound(Sound::Launch);
        }
    }
}
