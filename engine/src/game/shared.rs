//! A game that others play too.
//!
//! Each player moves in a game of their own, which never waits for the network. The server has one
//! with no player in it, and that one decides what doors, lifts, buttons and lights do. A player's
//! game tells it of each [`Deed`], goes ahead as if it had agreed, and is put right by its states.

use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use world::{Id, Level};

use super::cast::{Action, Mover, Opener, Pose, Trigger, WhenBlocked, starts_fight};
use super::combat::{Act, Arena};
use super::mover::Motion;
use super::{Clock, Command, Game, Locomotion, MoverState, Obstacles, Player, Sound, ticks};

/// A mover that is no more than this many seconds from where the server has it is left there.
/// The server's word is always a little old, and a lift must not jerk under its rider.
const LEEWAY: f32 = 0.3;

/// A deed that goes on, as standing in a doorway does, is told this often.
const REPEAT_SECONDS: f32 = 0.25;

/// Another player, as of this frame.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Peer {
    pub id: u16,
    pub name: String,
    pub origin: Vec3,
    pub velocity: Vec3,
    pub yaw: f32,
    pub airborne: bool,
}

/// Something that a player does to the level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Deed {
    Work(Id<Mover>),
    Block(Id<Mover>),
    Touch(Id<Trigger>),
    /// A crate, and which of its ways.
    Shove(Id<Mover>, u8),
    Fight(Act),
}

impl Deed {
    /// The kinds from this one on are shoves.
    const SHOVES: u8 = 0x80;

    pub fn encode(self) -> Vec<u8> {
        let (kind, index) = match self {
            Self::Fight(act) => return act.encode(),
            Self::Work(id) => (0, id.index()),
            Self::Block(id) => (1, id.index()),
            Self::Touch(id) => (2, id.index()),
            Self::Shove(id, way) => (Self::SHOVES + way, id.index()),
        };
        let [a, b, c, d] = (index as u32).to_le_bytes();
        vec![kind, a, b, c, d]
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let (kind, index) = bytes.split_first()?;
        let index = u32::from_le_bytes(*index.first_chunk()?) as usize;
        let deeds =
            [Self::Work(Id::new(index)), Self::Block(Id::new(index)), Self::Touch(Id::new(index))];
        let shove = kind.checked_sub(Self::SHOVES).map(|way| Self::Shove(Id::new(index), way));
        deeds.get(usize::from(*kind)).copied().or(shove)
    }
}

/// What a player's game has in addition while it is shared.
#[derive(Default)]
pub(crate) struct Shared {
    /// The server's number for the one who plays here.
    pub id: u16,
    pub peers: Vec<Peer>,
    /// Only if the host has turned combat on.
    pub(super) arena: Option<Arena>,
    /// For the server.
    pub deeds: Vec<Deed>,
    /// What has been told lately, each with its tick.
    told: Vec<(Deed, u32)>,
}

impl Game {
    pub fn peers(&self) -> &[Peer] {
        self.shared.as_ref().map_or(&[], |shared| &shared.peers)
    }

    fn shared_triggers(&self) -> impl Iterator<Item = u8> {
        self.state
            .triggers
            .iter()
            .zip(self.cast.triggers.iter())
            .map(|(state, trigger)| state.shared(trigger))
    }

    pub(super) fn tell(&mut self, deed: Deed) {
        let Some(shared) = &mut self.shared else { return };
        if let Deed::Touch(id) = deed
            && let Action::NeedKey(key) = self.cast.triggers[id].action
            && self.state.player.keys & key.bit() == 0
        {
            return;
        }
        shared.told.retain(|(_, tick)| self.state.tick < tick + ticks(REPEAT_SECONDS));
        if shared.told.iter().all(|(told, _)| *told != deed) {
            shared.told.push((deed, self.state.tick));
            shared.deeds.push(deed);
        }
    }

    /// Takes the server's word for one of its things. The bytes may be anything.
    pub fn put_right(&mut self, thing: usize, bytes: &[u8]) {
        if let Some(at) = thing.checked_sub(self.cast.movers.len() + 1 + self.cast.triggers.len()) {
            return self.put_fight_right(at, bytes);
        }
        if let Some(at) = thing.checked_sub(self.cast.movers.len() + 1) {
            let found = self.cast.triggers.get(at).zip(bytes.first());
            return found
                .into_iter()
                .for_each(|(trigger, &bits)| self.state.triggers[at].put_right(trigger, bits));
        }
        let Some(mover) = self.cast.movers.get(thing) else {
            let styles = self.state.dark_styles.iter_mut().enumerate();
            return styles.for_each(|(at, dark)| {
                *dark = bytes.get(at / 8).is_some_and(|byte| byte >> (at % 8) & 1 != 0)
            });
        };
        let Some(mut theirs) = decode_mover(bytes).filter(|state| state.stop < mover.stops.len())
        else {
            return;
        };
        let ours = self.state.movers[thing];
        let is_near = ours.pose.towards(theirs.pose, mover.speed.abs() * LEEWAY) == theirs.pose;
        let (we_move, they_move) = (ours.motion == Motion::Moving, theirs.motion == Motion::Moving);
        let mut told = self.shared.iter().flat_map(|shared| &shared.told);
        let awaits_answer = told.any(|(_, tick)| self.state.tick < tick + ticks(2.0 * LEEWAY));
        let goal = mover.stops[ours.stop].pose;
        if is_near
            && we_move
            && theirs.motion == Motion::Still
            && awaits_answer
            && ours.stop != theirs.stop
        {
            return;
        } else if is_near
            && ours.stop == theirs.stop
            && (theirs.pose == goal || ours.pose == goal)
            && we_move != they_move
        {
            // One of the two has just arrived, and the other is about to.
            (theirs.pose, theirs.motion) = (ours.pose, ours.motion);
        } else if is_near && they_move {
            theirs.pose = ours.pose;
            theirs.clock = if we_move { ours.clock } else { theirs.clock };
        }
        self.state.movers[thing] = theirs;
        if !is_near {
            self.begin_tick();
        }
        if theirs.motion == Motion::Moving && !we_move {
            self.mover_sound(Id::new(thing), Sound::MoverStart);
        }
    }
}

fn encode_mover(state: &MoverState) -> Vec<u8> {
    let (motion, wait) = match state.motion {
        Motion::Still => (0, 0),
        Motion::Moving => (1, state.clock),
        Motion::Waiting(wait) => (2, wait),
    };
    let flags = motion
        | u32::from(state.present) << 8
        | u32::from(state.lit) << 9
        | u32::from(state.locked) << 10;
    let pose = [state.pose.origin, state.pose.angles]
        .into_iter()
        .flat_map(|it| it.to_array())
        .map(f32::to_bits);
    pose.chain([state.stop as u32, wait, flags]).flat_map(u32::to_le_bytes).collect()
}

fn decode_mover(bytes: &[u8]) -> Option<MoverState> {
    /// Twice as far as a level reaches.
    const FARTHEST: f32 = (1 << 21) as f32;
    let [x, y, z, pitch, yaw, roll, stop, wait, flags] =
        bytes.as_chunks().0.first_chunk()?.map(u32::from_le_bytes);
    let [origin, angles] =
        [[x, y, z], [pitch, yaw, roll]].map(|bits| Vec3::from(bits.map(f32::from_bits)));
    let motion =
        *[Motion::Still, Motion::Moving, Motion::Waiting(wait)].get(flags as usize & 0xff)?;
    let [present, lit, locked] = [8, 9, 10].map(|bit| flags >> bit & 1 != 0);
    let state = MoverState {
        pose: Pose { origin, angles },
        stop: stop as usize,
        motion,
        clock: if motion == Motion::Moving { wait } else { 0 },
        present,
        lit,
        locked,
    };
    (origin.length() < FARTHEST && angles.length() < FARTHEST).then_some(state)
}

/// The server's game. Its things are the movers, all the switched lights as one, the triggers, and
/// those of the fight if there is one.
pub(crate) struct Referee {
    game: Game,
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
        let mut game = Game::new(level.clone(), Default::default());
        game.armed = false;
        let guards = game.cast.enemies.iter().map(|enemy| enemy.entity);
        let guards = guards.filter(|it| starts_fight(level.entities[it.index()].classname()));
        guards.collect::<Vec<_>>().into_iter().for_each(|guard| game.fire(guard));
        Self::of(game)
    }

    pub fn with_combat(level: Arc<Level>, obstacles: Arc<Obstacles>) -> Self {
        let mut game = Game::new(level, obstacles);
        (game.armed, game.arena) = (true, Some(Arena::default()));
        Self::of(game)
    }

    fn of(game: Game) -> Self {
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
