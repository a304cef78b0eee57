//! The player: a walker with health, keys and an eye.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use world::{Bounds, Contents, PLAYER_BOX};

use super::cast::{Action, Spot};
use super::combat::Act;
use super::slide::STEP_HEIGHT;
use super::walk::{Depth, Locomotion, Stride, Surroundings, Walker};
use super::{Command, Effect, Simulation, Sound, TICK, ticks};

pub const EYE_HEIGHT: f32 = 22.0;
pub const FULL_HEALTH: i32 = 100;
pub const MAX_PITCH: f32 = 89.0;

/// How far a player who is inside something may be moved to get them out.
const RESCUE_REACH: f32 = 128.0;
/// Units from one footstep to the next.
const PACE: f32 = 112.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Player {
    pub walker: Walker,
    pub health: i32,
    /// One bit for each of the cast's keys.
    pub keys: u32,
    /// The tick of the last harm; for one who is dead, of their death.
    pub hurt_at: Option<u32>,
    /// The yaw that the floor added in this tick.
    pub carried_yaw: f32,
    pub(super) next_hint: u32,
    pub(super) use_held: bool,
    /// How far the eye is behind the body, after a step up or down.
    step_lag: f32,
    since_footstep: f32,
    #[serde(with = "crate::save::triple")]
    previous_eye: Vec3,
}

impl Player {
    pub(super) fn new(spot: Spot) -> Self {
        let mut player = Self { health: FULL_HEALTH, ..Self::default() };
        (player.walker.origin, player.walker.yaw) = (spot.origin, spot.yaw);
        player
    }

    pub fn is_alive(&self) -> bool {
        self.health > 0
    }

    /// Whether doors, triggers and liquids have anything to do with them.
    pub fn is_tangible(&self) -> bool {
        self.is_alive() && self.walker.locomotion != Locomotion::Ghost
    }

    pub fn bounds(&self) -> Bounds {
        PLAYER_BOX.moved(self.walker.origin)
    }

    /// Where the eye is, `blend` of the way from the last tick to this one.
    pub fn eye(&self, blend: f32) -> Vec3 {
        self.previous_eye.lerp(self.walker.origin + Vec3::Z * (EYE_HEIGHT - self.step_lag), blend)
    }

    pub(super) fn begin_tick(&mut self) {
        self.previous_eye = self.walker.origin + Vec3::Z * (EYE_HEIGHT - self.step_lag);
        self.carried_yaw = 0.0;
    }

    /// Lets the eye glide where the body has jumped by a stair, and sink where it has died.
    fn ease_eye(&mut self, before: &Walker) {
        let rise = self.walker.origin.z - before.origin.z;
        let on_stairs = before.ground.is_some()
            && self.walker.ground.is_some_and(|ground| ground.normal.z > 0.99);
        if on_stairs && rise.abs() > 1.0 {
            self.step_lag = (self.step_lag + rise).clamp(-STEP_HEIGHT / 2.0, STEP_HEIGHT);
        }
        let rest = if self.is_alive() { 0.0 } else { 36.0 };
        let gap = rest - self.step_lag;
        let most = (40.0 + 12.0 * gap.abs()) * TICK;
        self.step_lag += gap.clamp(-most, most);
    }
}

impl Simulation {
    /// Puts the player at `spot`, or as near to it as there is room, and at rest.
    pub fn place_player(&mut self, spot: Spot) {
        let origin = self.solids().room_near(spot.origin, RESCUE_REACH).unwrap_or(spot.origin);
        let player = &mut self.state.player;
        let walker = &mut player.walker;
        (walker.origin, walker.pitch, walker.yaw) = (origin, spot.pitch, spot.yaw);
        (walker.velocity, walker.ground) = (Vec3::ZERO, None);
        player.step_lag = 0.0;
        player.begin_tick();
    }

    /// Changes to `locomotion`, or from it back to walking.
    pub fn toggle_locomotion(&mut self, locomotion: Locomotion) {
        let now = &mut self.state.player.walker.locomotion;
        *now = if *now == locomotion { Locomotion::Walk } else { locomotion };
    }

    /// Harms the player. In a shared fight that is for the server to do, and it is only asked to.
    pub fn hurt_player(&mut self, damage: i32) {
        if self.roster().is_none() {
            self.wound_player(damage);
        } else if damage > 0 && self.state.player.is_alive() {
            self.state.player.hurt_at = Some(self.state.tick);
            self.report(Act::Suffer(damage.min(FULL_HEALTH) as u16));
        }
    }

    pub(super) fn wound_player(&mut self, damage: i32) {
        let player = &mut self.state.player;
        if damage > 0 && player.is_alive() {
            player.health = (player.health - damage).max(0);
            player.hurt_at = Some(self.state.tick);
            let sound = if player.is_alive() { Sound::Hurt } else { Sound::Death };
            self.sound(sound);
            self.harm_meter(damage);
        }
    }

    pub(super) fn move_player(&mut self, command: &Command) {
        self.rescue_player();
        let command = if self.state.player.is_alive() { command } else { &Command::default() };
        let before = self.state.player.walker;
        let mut walker = before;
        walker.pitch = (walker.pitch + command.turn.x).clamp(-MAX_PITCH, MAX_PITCH);
        walker.yaw = (walker.yaw + command.turn.y).rem_euclid(360.0);
        let around = Surroundings {
            solids: self.solids(),
            surfaces: &self.level.surfaces,
            gravity: self.cast.gravity,
            jump_height: self.jump_height(),
            ladder: self.surrounding_actions().any(|action| matches!(action, Action::Ladder)),
        };
        let stride = walker.advance(command, &around);
        self.state.player.walker = walker;
        self.state.player.ease_eye(&before);
        if self.state.player.is_tangible() {
            self.make_noise(&before, &stride);
            self.burn_player();
            let stood_on = walker.ground.map(|ground| ground.body);
            stride.slide.bumped.iter().copied().chain(stood_on).for_each(|body| self.bump(body));
        }
        self.work_use_key(command.use_key);
    }

    /// Brings back a player who is dead, has fallen out of a leaking level, or is inside a wall.
    fn rescue_player(&mut self) {
        let player = self.state.player;
        let (origin, locomotion) = (player.walker.origin, player.walker.locomotion);
        let fallen = origin.z < self.level.world().bounds.min.z - 1024.0;
        if self.may_rise() || (fallen && locomotion == Locomotion::Walk) {
            self.return_to_checkpoint();
        } else if locomotion != Locomotion::Ghost {
            match self.solids().room_near(origin, RESCUE_REACH) {
                Some(room) => self.state.player.walker.origin = room,
                None if self.solids().room_near(self.cast.start.origin, RESCUE_REACH).is_some() => {
                    self.place_player(self.cast.start);
                }
                None => self.state.player.walker.locomotion = Locomotion::Ghost,
            }
        }
    }

    fn make_noise(&mut self, before: &Walker, stride: &Stride) {
        let walker = self.state.player.walker;
        if stride.jumped {
            self.sound(Sound::Jump);
        }
        if before.depth == Depth::Dry && walker.depth != Depth::Dry && before.velocity.z < -100.0 {
            self.flourish(Sound::Splash, Effect::Splash);
        }
        if walker.ground.is_none() {
            return;
        }
        let since_footstep = &mut self.state.player.since_footstep;
        *since_footstep += walker.origin.xy().distance(before.origin.xy());
        if before.velocity.z < -200.0 {
            *since_footstep = 0.0;
            self.sound(Sound::Land);
        } else if *since_footstep > PACE {
            *since_footstep = 0.0;
            self.sound(Sound::Footstep);
        }
    }

    fn burn_player(&mut self) {
        let Player { walker, hurt_at, .. } = self.state.player;
        let (damage, interval) = match walker.liquid {
            liquid if liquid.contains(Contents::LAVA) => (10, 0.2),
            liquid if liquid.contains(Contents::SLIME) => (4, 1.0),
            _ => return,
        };
        if hurt_at.is_none_or(|at| self.state.tick >= at + ticks(interval)) {
            self.hurt_player(damage * walker.depth as i32);
        }
    }
}
