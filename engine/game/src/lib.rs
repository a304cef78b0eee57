//! The rules of the game: plain arrays, stepped by a fixed tick. No window, no clock, no pixels.
//!
//! The [`Cast`] is what the level's entities are, and never changes. The [`State`] is all that
//! does change, so a copy of it is a saved game. A tick takes a [`Command`] and leaves [`Event`]s.

mod angle;
pub mod cast;
mod checkpoint;
mod clock;
pub mod combat;
mod crates;
mod event;
mod meter;
mod mover;
mod obstacles;
pub mod octree;
mod pendulum;
mod player;
mod push;
pub mod replay;
mod save;
mod shared;
pub mod show;
mod signal;
mod slide;
pub mod snapshot;
mod solids;
mod styles;
#[cfg(test)]
mod tests;
mod trigger;
mod using;
mod walk;
mod ways;

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use world::{Id, Level};

use self::cast::{Cast, Mover, Pose, Spot, Trigger};
pub use self::clock::{Clock, TICK, TICKS_PER_SECOND, ticks};
use self::combat::{Arena, Arms, Bullet, EnemyState, Tactics};
pub use self::event::{Event, Sound};
pub use self::meter::Meter;
pub use self::mover::MoverState;
pub use self::obstacles::Obstacles;
use self::octree::Octree;
pub use self::player::{EYE_HEIGHT, FULL_HEALTH, MAX_PITCH, Player};
use self::shared::Deed;
pub use self::shared::{Peer, Referee, Shared};
use self::signal::Pending;
pub use self::snapshot::{Effect, Snapshot};
pub use self::solids::Body;
use self::trigger::TriggerState;
pub use self::walk::Locomotion;

/// What the player asks for during one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Command {
    /// From -1, backwards, to 1.
    pub forward: f32,
    /// From -1, to the left, to 1.
    pub right: f32,
    /// Jump, or swim, climb or fly up.
    pub jump: bool,
    pub down: bool,
    pub use_key: bool,
    pub shoot: bool,
    pub melee: bool,
    /// They cannot aim up or down, so their shots are aimed for them.
    pub aided: bool,
    pub focus: bool,
    /// Degrees to add to the pitch and the yaw.
    pub turn: Vec2,
}

/// All that changes in play.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub tick: u32,
    pub player: Player,
    /// One for each of the cast's movers.
    pub movers: Vec<MoverState>,
    /// One for each of the cast's triggers.
    pub triggers: Vec<TriggerState>,
    /// For each light style, whether it is switched off.
    pub dark_styles: Vec<bool>,
    pub pending: Vec<Pending>,
    pub secrets_found: u32,
    pub meter: Meter,
    /// The entities that have been set off an odd number of times.
    pub switched: BTreeSet<usize>,
    pub arms: Arms,
    pub bullets: Vec<Bullet>,
    /// One for each of the cast's enemies.
    pub enemies: Vec<EnemyState>,
    /// For each of the cast's pickups, the tick from which it lies there.
    pub pickups: Vec<u32>,
    /// Where the player comes back, once they have reached a checkpoint.
    pub checkpoint: Option<Spot>,
}

pub struct Simulation {
    pub level: Arc<Level>,
    pub cast: Arc<Cast>,
    /// The props that are solid.
    pub obstacles: Arc<Obstacles>,
    pub state: State,
    /// What has happened since they were last taken.
    pub events: Vec<Event>,
    /// Only while others play too.
    pub shared: Option<Shared>,
    /// There is combat, unless others play too. It starts as the level asks.
    pub armed: bool,
    /// The players of a shared fight. Only the server's game has this.
    arena: Option<Arena>,
    /// The state at the last checkpoint.
    kept: Option<State>,
    tactics: Tactics,
    /// Where each mover was a tick ago, for frames that fall between ticks.
    previous_poses: Vec<Pose>,
    /// Each mover, with room for its move in this tick, and each trigger that has a volume.
    nearby: Octree<Body>,
}

impl Simulation {
    pub fn new(level: Arc<Level>, obstacles: Arc<Obstacles>) -> Self {
        let cast = Arc::new(Cast::new(&level));
        let mut game = Self {
            level,
            armed: cast.fights,
            cast,
            obstacles,
            state: State::default(),
            events: Vec::new(),
            shared: None,
            arena: None,
            kept: None,
            tactics: Tactics::default(),
            previous_poses: Vec::new(),
            nearby: Octree::default(),
        };
        game.start_over();
        game
    }

    /// Puts everything as it is when the level begins.
    pub fn start_over(&mut self) {
        let cast = self.cast.clone();
        self.kept = None;
        self.resume(State {
            player: Player::new(cast.start),
            movers: cast.movers.iter().map(MoverState::new).collect(),
            triggers: cast.triggers.iter().map(TriggerState::new).collect(),
            dark_styles: cast.styles.iter().map(|style| style.starts_dark).collect(),
            pickups: vec![0; cast.pickups.len()],
            ..State::default()
        });
        let enemies = cast.enemies.iter().map(|enemy| EnemyState::new(enemy, &self.solids()));
        self.state.enemies = enemies.collect();
        self.revive(cast.start);
    }

    /// Goes on from a game in an earlier version of this level: with all of its state if the
    /// entities are the same, and otherwise with just its player.
    pub fn carry_on_from(&mut self, earlier: &Self) {
        if self.cast == earlier.cast {
            (self.state, self.kept) = (earlier.state.clone(), earlier.kept.clone());
        } else {
            self.state.player.walker = earlier.state.player.walker;
        }
        if self.cast.fights == earlier.cast.fights {
            self.armed = earlier.armed;
        }
        // It names a surface and a mover of the earlier level.
        self.state.player.walker.ground = None;
        self.begin_tick();
    }

    pub fn tick(&mut self, command: &Command) {
        self.state.tick += 1;
        self.begin_tick();
        let command = &self.run_meter(command);
        self.move_movers();
        let command = &self.lean_on_crate(command).unwrap_or(*command);
        self.move_player(command);
        self.run_combat(command);
        self.run_triggers();
        self.deliver_signals();
        self.keep_checkpoint();
    }

    /// Where the player is.
    pub fn origin(&self) -> Vec3 {
        self.state.player.walker.origin
    }

    /// Where a mover is, `blend` of the way from the last tick to this one.
    pub fn mover_pose(&self, mover: Id<Mover>, blend: f32) -> Pose {
        self.previous_poses[mover.index()].lerp(self.state.movers[mover.index()].pose, blend)
    }

    fn begin_tick(&mut self) {
        self.state.player.begin_tick();
        self.previous_poses.clear();
        self.previous_poses.extend(self.state.movers.iter().map(|state| state.pose));

        let movers = self.cast.movers.ids().zip(&self.state.movers).map(|(id, state)| {
            let mover = &self.cast.movers[id];
            let [now, next] =
                [state.pose, state.next_pose(mover)].map(|pose| mover.bounds_at(pose));
            (now.union(next).grown(1.0), Body::Mover(id))
        });
        let volume = |id: Id<Trigger>| Some((self.cast.triggers[id].volume?, Body::Trigger(id)));
        self.nearby.fill(movers.chain(self.cast.triggers.ids().filter_map(volume)));
    }
}
