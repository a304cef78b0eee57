//! Checkpoints: death takes the whole game back to the last one, as it then was.

use super::cast::Spot;
use super::{Effect, Event, FULL_HEALTH, Simulation, Sound, State, ticks};

impl Simulation {
    /// The player has reached a checkpoint, and will come back at `spot`.
    pub(super) fn reach_checkpoint(&mut self, spot: Spot) {
        self.state.checkpoint = Some(spot);
        self.calm_meter();
        self.flourish(Sound::Checkpoint, Effect::Pickup);
        self.events.push(Event::Message("Checkpoint".to_owned()));
    }

    /// Keeps the state if a checkpoint was reached in this tick, which is now complete.
    pub(super) fn keep_checkpoint(&mut self) {
        let kept = self.kept.as_ref().and_then(|kept| kept.checkpoint);
        if self.state.checkpoint != kept && self.shared.is_none() {
            self.kept = Some(self.state.clone());
        }
    }

    /// Whether the player is dead, has lain long enough, and need not wait for a server's word.
    pub(super) fn may_rise(&self) -> bool {
        let (player, rest) = (&self.state.player, ticks(if self.fights() { 2.5 } else { 1.5 }));
        let has_lain = player.hurt_at.is_none_or(|at| self.state.tick >= at + rest);
        !player.is_alive() && has_lain && self.roster().is_none()
    }

    /// Brings a dead player back. A peaceful level with no checkpoint stays as they left it, and
    /// so does one that others are in.
    pub(super) fn return_to_checkpoint(&mut self) {
        match self.kept.clone() {
            _ if self.shared.is_some() => {}
            Some(kept) => self.resume(kept),
            None if self.fights() => self.start_over(),
            None => {}
        }
        self.revive(self.state.checkpoint.unwrap_or(self.cast.start));
    }

    /// With enough to go on: a checkpoint that was reached on a last breath must be no trap.
    pub(super) fn revive(&mut self, spot: Spot) {
        (self.state.player.health, self.state.player.hurt_at) = (FULL_HEALTH, None);
        self.state.arms.ammo = self.state.arms.ammo.max(self.cast.ammo);
        self.calm_meter();
        self.place_player(spot);
    }

    /// Goes on from another state of this level.
    pub(super) fn resume(&mut self, state: State) {
        self.state = state;
        self.begin_tick();
    }
}
