//! The player's weapon: a shot at the first thing in line, and a swing at all that is in reach.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use world::{Bounds, Contents, Id, Sweep};

use super::{Act, Blow, COVER, Target, entry};
use crate::cast::{CRATE_WAYS, CameraWish, Mover, MoverKind, Opener};
use crate::save::triple;
use crate::{Body, Command, Deed, EYE_HEIGHT, Event, Simulation, Sound, TICK, ticks};

pub const MAX_AMMO: u16 = 99;

const RANGE: f32 = 8192.0;
/// Slow enough to be seen, and too fast to be dodged.
const BULLET_SPEED: f32 = 2600.0;
/// Damage, and the speed that it gives.
const BULLET: (i32, f32) = (20, 170.0);
const SWING: (i32, f32) = (30, 300.0);
/// From the eye to the nearest part of what is hit.
const SWING_REACH: f32 = 58.0;
/// From the start of a swing until it lands.
const SWING_SECONDS: f32 = 0.2;
/// How far a shot is heard, along the way that one would walk.
const SHOT_HEARD: f32 = 900.0;
/// A player who cannot aim up or down is helped within this slope, and this far.
const AID_SLOPE: f32 = 0.7;
const AID_RANGE: f32 = 900.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Attack {
    Shot,
    /// The trigger was pulled with nothing to shoot.
    Click,
    Swing,
}

impl Attack {
    /// Until the next can begin.
    pub fn ticks(self) -> u32 {
        ticks(if self == Self::Shot { 0.3 } else { 0.5 })
    }
}

/// The player's part in a fight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Arms {
    pub ammo: u16,
    /// The last one, and the tick at which it began.
    pub attack: Option<(Attack, u32)>,
    /// The tick at which they last hit something that bleeds.
    pub scored_at: Option<u32>,
    /// The tick of the last blow that they took, and its push along x and y.
    pub pushed: (u32, f32, f32),
}

/// A shot on its way to what the ray has found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bullet {
    #[serde(with = "triple")]
    pub from: Vec3,
    #[serde(with = "triple")]
    pub to: Vec3,
    /// The ticks for which it has flown.
    pub age: u32,
    by: Target,
    target: Target,
}

impl Bullet {
    /// The ticks that it takes to arrive.
    pub fn flight(&self) -> u32 {
        ticks(self.from.distance(self.to) / BULLET_SPEED).max(2)
    }
}

impl Simulation {
    pub(super) fn wield(&mut self, command: &Command) {
        let (tick, player, arms) = (self.state.tick, self.state.player, self.state.arms);
        if !player.is_tangible() {
            return;
        }
        let eye = player.walker.origin + Vec3::Z * EYE_HEIGHT;
        if arms.attack == Some((Attack::Swing, tick.wrapping_sub(ticks(SWING_SECONDS)))) {
            self.report(Act::Swing { eye });
            self.strike_around(Target::Player, eye);
        }
        let is_ready = arms.attack.is_none_or(|(last, at)| tick >= at + last.ticks());
        let attack = match command {
            _ if !is_ready => return,
            Command { melee: true, .. } => Attack::Swing,
            Command { shoot: true, .. } if arms.ammo > 0 => Attack::Shot,
            Command { shoot: true, .. } => Attack::Click,
            _ => return,
        };
        self.state.arms.attack = Some((attack, tick));
        match attack {
            Attack::Swing => self.sound(Sound::Swing),
            Attack::Click => self.sound(Sound::Empty),
            Attack::Shot => self.shoot(eye, command.aided),
        }
    }

    fn shoot(&mut self, eye: Vec3, aided: bool) {
        let walker = self.state.player.walker;
        let aided = aided || self.camera_wish().is_some_and(|it| it != CameraWish::FirstPerson);
        let way = aided.then(|| self.aided_aim(eye, walker.facing())).flatten();
        let way = way.unwrap_or(walker.gaze());
        let (target, to) = self.first_in_line(eye, way);
        let right = -walker.facing().xy().perp().extend(0.0);
        let from = eye + way * 14.0 + right * 2.6 - Vec3::Z * 2.4;
        self.state.arms.ammo -= 1;
        self.report(Act::Shoot { from, to, target });
        self.launch(Target::Player, from, to, target);
    }

    pub(super) fn launch(&mut self, by: Target, from: Vec3, to: Vec3, target: Target) {
        self.state.bullets.push(Bullet { from, to, age: 0, by, target });
        self.events.push(Event::Sound(Sound::Shot, from));
        if !self.is_guest() {
            self.make_heard(from, SHOT_HEARD, by);
        }
    }

    /// The way to the nearest body that is ahead, though higher or lower.
    fn aided_aim(&self, eye: Vec3, facing: Vec3) -> Option<Vec3> {
        let ahead = self.bodies(Target::Player).filter_map(|(_, body)| {
            let to = body.center() + Vec3::Z * 8.0 - eye;
            let (along, aside) = (to.dot(facing), to.xy().perp_dot(facing.xy()).abs());
            let is_ahead = along < AID_RANGE && to.z.abs() < along * AID_SLOPE + 24.0;
            (along > 0.0 && is_ahead && aside < 40.0 && self.is_clear(eye, eye + to)).then_some(to)
        });
        ahead.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?.try_normalize()
    }

    /// What a ray meets first, and where.
    fn first_in_line(&self, eye: Vec3, way: Vec3) -> (Target, Vec3) {
        let (trace, body) = self.solids().trace(&Sweep::ray(eye, eye + way * RANGE, COVER));
        let solid = match body {
            Body::Mover(id) => Target::Mover(id.index()),
            _ if !trace.hit() || trace.contents.contains(Contents::SKY) => Target::Nothing,
            _ => Target::Wall,
        };
        let length = trace.fraction * RANGE;
        let others = self.bodies(Target::Player).chain(self.marks());
        let met = others.filter_map(|(it, body)| Some((it, entry(body, eye, way, length + 1.0)?)));
        match met.min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((target, distance)) => (target, eye + way * distance.min(length - 1.0)),
            // Sparks start clear of the wall.
            None => (solid, trace.end + trace.normal * 2.0),
        }
    }

    /// The triggers that wait to be shot.
    fn marks(&self) -> impl Iterator<Item = (Target, Bounds)> {
        let triggers = self.cast.triggers.iter().zip(&self.state.triggers).enumerate();
        let ready =
            triggers.filter(|(_, (it, state))| it.shootable && state.is_ready(self.state.tick));
        ready.filter_map(|(n, (trigger, _))| Some((Target::Trigger(n), trigger.volume?)))
    }

    pub(super) fn fly_bullets(&mut self) {
        self.state.bullets.iter_mut().for_each(|bullet| bullet.age += 1);
        let arrived = self.state.bullets.extract_if(.., |bullet| bullet.age > bullet.flight());
        for Bullet { from, to, by, target, .. } in arrived.collect::<SmallVec<[_; 4]>>() {
            let push = (to - from).normalize_or_zero() * BULLET.1;
            self.hit(target, Blow { by, damage: BULLET.0, push, at: to });
        }
    }

    pub(super) fn strike_around(&mut self, by: Target, eye: Vec3) {
        let movers = self.cast.movers.iter().zip(&self.state.movers).enumerate();
        let movers = movers.map(|(n, (it, state))| (Target::Mover(n), it.bounds_at(state.pose)));
        // The server hears of a guest's blows on the level as deeds of their own.
        let things = movers.chain(self.marks()).filter(|_| by == Target::Player);
        let struck = self.bodies(by).chain(things).filter_map(|(target, body)| {
            let at = eye.max(body.min).min(body.max);
            if at.distance(eye) > SWING_REACH {
                return None;
            }
            let is_open = match target {
                Target::Mover(n) => {
                    let ray = Sweep::ray(eye, at.move_towards(body.center(), 16.0), COVER);
                    self.solids().trace(&ray).1 == Body::Mover(Id::new(n))
                        && self.yields(Id::new(n))
                }
                _ => self.is_clear(eye, at.move_towards(eye, 1.0)),
            };
            let push = (body.center() - eye).with_z(0.0).normalize_or_zero() * SWING.1;
            is_open.then_some((target, Blow { by, damage: SWING.0, push, at }))
        });
        for (target, blow) in struck.collect::<SmallVec<[_; 8]>>() {
            self.hit(target, blow);
        }
    }

    /// Whether a blow does anything to a mover.
    fn yields(&self, id: Id<Mover>) -> bool {
        let mover = &self.cast.movers[id];
        matches!(mover.kind, MoverKind::Crate { .. })
            || (mover.opener == Opener::Shot && self.reach_of(id) > 0.0)
    }

    pub(super) fn strike_mover(&mut self, id: Id<Mover>, push: Vec3) {
        if self.cast.movers[id].opener == Opener::Shot && self.yields(id) {
            self.work_by_hand(id);
        } else if let Some(way) =
            CRATE_WAYS.iter().position(|way| way.dot(push) > 0.7 * push.length())
            && self.shove(id, way)
        {
            self.tell(Deed::Shove(id, way as u8));
        }
    }

    /// Enemies are not solid, so that no one is ever wedged; but a player cannot press through one.
    pub(super) fn make_way_for_enemies(&mut self) {
        const APART: f32 = 36.0;
        let origin = self.state.player.walker.origin;
        let mut velocity = self.state.player.walker.velocity;
        for (_, enemy) in self.foes().filter(|it| (it.1.origin.z - origin.z).abs() < 48.0) {
            let (out, gap) = (origin - enemy.origin).with_z(0.0).normalize_and_length();
            if gap < APART {
                let wanted = (APART - gap) / TICK * 0.25;
                velocity += out * (wanted - velocity.dot(out)).max(0.0);
            }
        }
        if self.state.player.is_tangible() {
            self.state.player.walker.velocity = velocity;
        }
    }
}
