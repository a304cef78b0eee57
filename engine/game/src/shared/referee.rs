//! The server's game, which has no player of its own.

use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use world::{Id, Level};

use super::Deed;
use super::wire::encode_mover;
use crate::cast::{Mover, Opener, WhenBlocked, starts_fight};
use crate::combat::{Act, Arena};
use crate::mover::Motion;
use crate::{Clock, Command, Locomotion, MoverState, Obstacles, Player, Simulation};

/// Its things are the movers, all the switched lights as one, the triggers, and
/// those of the fight if there is one.
pub struct Referee {
    game: Simulation,
    clock: Clock,
    /// As they were when their changes were last listed.
    movers: Vec<MoverState>,
    dark_styles: Vec<bool>,
    triggers: Vec<u8>,
    fight: Vec<Vec<u8>>,
}

impl Referee {
    /// For a level in peace. What its enemies' deaths would open is open from the start.
    pub fn new(level: Arc<Level>) -> Self {
        let mut game = Simulation::new(level.clone(), Default::default());
        game.armed = false;
        let guards = game.cast.enemies.iter().map(|enemy| enemy.entity);
        let guards = guards.filter(|it| starts_fight(level.entities[it.index()].classname()));
        guards.collect::<Vec<_>>().into_iter().for_each(|guard| game.fire(guard));
        Self::of(game)
    }

    pub fn with_combat(level: Arc<Level>, obstacles: Arc<Obstacles>) -> Self {
        let mut game = Simulation::new(level, obstacles);
        (game.armed, game.arena) = (true, Some(Arena::default()));
        Self::of(game)
    }

    fn of(game: Simulation) -> Self {
        let fight = game.fight_states();
        let (movers, dark_styles) = (game.state.movers.clone(), game.state.dark_styles.clone());
        let triggers = game.shared_triggers().collect();
        let mut referee =
            Self { game, clock: Clock::default(), movers, dark_styles, triggers, fight };
        referee.stand_aside();
        referee
    }

    /// Its player touches nothing, and has every key: those who do the deeds have spent their own.
    fn stand_aside(&mut self) {
        let mut player = Player::new(self.game.cast.start);
        (player.walker.locomotion, player.keys) = (Locomotion::Ghost, u32::MAX);
        self.game.state.player = player;
    }

    pub fn things(&self) -> usize {
        self.first_of_fight() + self.fight.len()
    }

    fn first_of_fight(&self) -> usize {
        self.movers.len() + 1 + self.triggers.len()
    }

    /// Notes who is in the level: each player's number, origin and velocity.
    pub fn see(&mut self, players: &[(u16, Vec3, Vec3)]) {
        self.game.arena.iter_mut().for_each(|arena| arena.seat(players));
    }

    /// Does what a player asks, in a fight or to the level.
    pub fn hear(&mut self, player: u16, bytes: &[u8]) {
        match Act::decode(bytes) {
            Some(act) => self.game.judge(player, act),
            None => self.act(bytes),
        }
    }

    pub fn state(&self, thing: usize) -> Vec<u8> {
        let byte =
            |styles: &[bool]| styles.iter().rev().fold(0, |byte, &dark| byte << 1 | u8::from(dark));
        match self.game.state.movers.get(thing) {
            Some(mover) => encode_mover(mover),
            None if thing >= self.first_of_fight() => {
                self.fight[thing - self.first_of_fight()].clone()
            }
            None if thing > self.movers.len() => vec![self.triggers[thing - self.movers.len() - 1]],
            None => self.game.state.dark_styles.chunks(8).map(byte).collect(),
        }
    }

    /// Does a deed, if it is one that a player could do.
    pub fn act(&mut self, bytes: &[u8]) {
        let cast = self.game.cast.clone();
        let mover = |id: Id<Mover>| cast.movers.get(id.index());
        let turns_back = |mover: &Mover| mover.when_blocked == WhenBlocked::TurnBack;
        let is_moving = |id: Id<Mover>| self.game.state.movers[id.index()].motion == Motion::Moving;
        match Deed::decode(bytes) {
            Some(Deed::Work(id)) if mover(id).is_some_and(|it| it.opener != Opener::Signal) => {
                self.game.activate_mover(id)
            }
            Some(Deed::Block(id)) if mover(id).is_some_and(turns_back) && is_moving(id) => {
                self.game.turn_back(id);
            }
            Some(Deed::Shove(id, way)) => _ = self.game.shove(id, way.into()),
            Some(Deed::Touch(id))
                if cast.triggers.get(id.index()).is_some_and(|it| it.volume.is_some()) =>
            {
                self.game.run_trigger(id);
            }
            _ => {}
        }
        self.stand_aside();
    }

    /// Lets time pass, and lists the things that have done more than go on as they were.
    pub fn advance(&mut self, elapsed: Duration) -> Vec<usize> {
        for _ in 0..self.clock.advance(elapsed) {
            self.game.tick(&Command::default());
        }
        self.game.events.clear();
        let state = &self.game.state;
        let goes_on = |before: &MoverState, now: &MoverState| {
            let motion = match (before.motion, now.motion) {
                (Motion::Waiting(longer), Motion::Waiting(left)) if left < longer => now.motion,
                _ => before.motion,
            };
            MoverState { pose: now.pose, motion, clock: now.clock, ..*before } == *now
        };
        let mut changed: Vec<_> = (0..self.movers.len())
            .filter(|&at| !goes_on(&self.movers[at], &state.movers[at]))
            .collect();
        changed.extend((self.dark_styles != state.dark_styles).then_some(self.movers.len()));
        for (at, (before, now)) in
            self.triggers.iter_mut().zip(self.game.shared_triggers()).enumerate()
        {
            changed.extend(
                (std::mem::replace(before, now) != now).then_some(self.movers.len() + 1 + at),
            );
        }
        let before = std::mem::replace(&mut self.fight, self.game.fight_states());
        let differing = (0..before.len()).filter(|&at| before[at] != self.fight[at]);
        changed.extend(differing.map(|at| self.first_of_fight() + at));
        self.movers.clone_from(&state.movers);
        self.dark_styles.clone_from(&state.dark_styles);
        changed
    }
}
