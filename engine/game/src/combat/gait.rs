//! How an enemy gets about: along routes, past its fellows, through doors, and down when pushed.

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;
use world::{Bounds, Id, PLAYER_BOX, Sweep, Trace};

use super::{Blow, Target};
use crate::angle::heading;
use crate::cast::{Action, Mover, MoverKind, Opener};
use crate::mover::{Motion, REST};
use crate::slide::{FLOOR_NORMAL, slide};
use crate::ways::{Terrain, Ways, burns, sweep};
use crate::{Body, Effect, Event, MoverState, Simulation, TICK, ticks};

/// Degrees in a tick.
const TURN: f32 = 9.0;
/// A goal within this is walked straight at, if that gets there.
const NEARBY: f32 = 224.0;
/// It makes for the furthest of this many waypoints that it can walk straight to.
const LOOK_AHEAD: usize = 4;
const ARRIVED: f32 = 6.0;
/// Enemies keep their origins this far apart.
const ELBOW_ROOM: f32 = 36.0;
/// A push loses this much speed in a second.
const SKID: f32 = 900.0;

pub(super) struct Route {
    pub length: f32,
    /// The first few waypoints.
    ahead: SmallVec<[Vec3; LOOK_AHEAD]>,
}

/// Whether an enemy can open a mover, as a player without keys could.
fn opens(mover: &Mover, state: &MoverState) -> bool {
    mover.kind == MoverKind::Door
        && matches!(mover.opener, Opener::Touch | Opener::UseKey)
        && mover.hinge.is_none()
        && !state.locked
}

impl Simulation {
    /// Notes where the enemies are, and makes sure that the level has been surveyed.
    pub(super) fn muster(&mut self) {
        self.tactics.ways.get_or_init(|| Ways::new(&self.level, &self.cast, &self.obstacles));
        let alive = self.state.enemies.iter().enumerate().filter(|it| it.1.is_alive());
        self.tactics.crowd.fill(alive.map(|(number, it)| (Bounds::around([it.origin]), number)));
    }

    /// The level as one who plans a walk takes it: without the doors that will open.
    fn prospect(&self) -> Terrain<'_, impl Fn(&Sweep) -> Trace> {
        let trace = |sweep: &Sweep| {
            let still = self.obstacles.shorten(sweep, self.level.trace(sweep));
            let stays = |body: &Body| {
                matches!(*body, Body::Mover(id)
                    if !opens(&self.cast.movers[id], &self.state.movers[id.index()]))
            };
            let movers = self.nearby.touching(sweep.bounds()).filter(stays);
            let traces = movers.map(|body| self.solids().trace_body(body, sweep));
            traces.fold(still, |first, trace| if trace.is_before(&first) { trace } else { first })
        };
        Terrain { level: &self.level, trace }
    }

    pub(super) fn route(&mut self, from: Vec3, to: Vec3) -> Option<Route> {
        let ways =
            self.tactics.ways.get_or_init(|| Ways::new(&self.level, &self.cast, &self.obstacles));
        let (first, last) = {
            let terrain = self.prospect();
            // A quarry in the air will come down.
            let to = terrain.floor(to, 256.0).unwrap_or(to);
            let first = ways.nearest(&self.level, from, |it| terrain.leads(from, it, ARRIVED))?;
            (first, ways.nearest(&self.level, to, |it| terrain.leads(it, to, 20.0))?)
        };
        let movers = self.cast.movers.iter().zip(&self.state.movers);
        self.tactics.routes.set_barred(movers.map(|(mover, state)| {
            let is_gate = !matches!(mover.kind, MoverKind::Train | MoverKind::Crate { .. })
                && state.present
                && !opens(mover, state);
            is_gate.then_some(state.stop as u8)
        }));
        let (length, points) = self.tactics.routes.find(ways, first, last)?;
        let ends = from.distance(ways.points[first]) + to.distance(ways.points[last]);
        let ahead = points.map(|it| ways.points[it]).take(LOOK_AHEAD).collect();
        Some(Route { length: length as f32 + ends, ahead })
    }

    /// The waypoints from which an enemy has a way to the player.
    pub fn approaches(&mut self) -> Vec<Vec3> {
        self.muster();
        let mut points = self.tactics.ways.get().map_or(Vec::new(), |ways| ways.points.clone());
        points.retain(|&point| self.route(point, self.state.player.walker.origin).is_some());
        points
    }

    /// Takes one tick's step on the way to `goal`.
    pub(super) fn make_for(&mut self, number: usize, goal: Vec3, speed: f32) {
        let (tick, enemy) = (self.state.tick, &self.state.enemies[number]);
        let origin = enemy.origin;
        if tick >= enemy.plan_at {
            let (heading, seconds) = self.plan(origin, goal);
            let enemy = &mut self.state.enemies[number];
            // The odd ticks keep a crowd that woke together from thinking together.
            (enemy.heading, enemy.plan_at) = (heading, tick + ticks(seconds) + number as u32 % 7);
        }
        let heading = self.state.enemies[number].heading;
        let (way, left) = (heading - origin).xy().normalize_and_length();
        if left < ARRIVED / 2.0 {
            return self.turn_to(number, goal);
        }
        self.turn_to(number, heading);
        let moved = self.step(number, way * speed.min(left / TICK));
        let enemy = &mut self.state.enemies[number];
        if (heading - enemy.origin).xy().length() < ARRIVED {
            enemy.plan_at = tick;
        } else if !moved {
            enemy.plan_at = enemy.plan_at.min(tick + ticks(0.3));
        }
    }

    /// Where to head, and for how many seconds at the most.
    fn plan(&mut self, origin: Vec3, goal: Vec3) -> (Vec3, f32) {
        if origin.distance(goal) < NEARBY && self.prospect().leads(origin, goal, 20.0) {
            return (goal, 0.15);
        }
        let Some(route) = self.route(origin, goal) else { return (goal, 0.5) };
        let terrain = self.prospect();
        let is_new = |point: &Vec3| (*point - origin).xy().length() > 2.0 * ARRIVED;
        let mut ahead = route.ahead.iter().copied().filter(is_new);
        let furthest = ahead.clone().rev().find(|&point| terrain.leads(origin, point, ARRIVED));
        match furthest.map(|point| (point, 0.7)) {
            Some(plan) => plan,
            None => ahead.next().map_or((goal, 0.3), |point| self.detour(origin, point)),
        }
    }

    /// A way round something that the survey did not know of, such as a crate.
    fn detour(&self, origin: Vec3, point: Vec3) -> (Vec3, f32) {
        let (terrain, way) = (self.prospect(), (point - origin).xy().normalize_or_zero());
        let asides = [50.0, -50.0, 90.0, -90.0].map(|turn| way.rotate(heading(turn)) * 64.0);
        let found = asides.into_iter().map(|aside| origin + aside.extend(0.0)).find(|&aside| {
            terrain.leads(origin, aside, ARRIVED) && terrain.leads(aside, point, ARRIVED)
        });
        (found.unwrap_or(point), 0.7)
    }

    pub(super) fn turn_to(&mut self, number: usize, goal: Vec3) {
        let enemy = &mut self.state.enemies[number];
        let (facing, most) = (enemy.facing.xy(), heading(TURN));
        let wanted = (goal - enemy.origin).xy().normalize_or(facing);
        let turned = facing.rotate(most.with_y(most.y.copysign(facing.perp_dot(wanted))));
        let facing = if facing.dot(wanted) >= most.x { wanted } else { turned };
        enemy.facing = facing.normalize_or(Vec2::X).extend(0.0);
    }

    /// Walks at `velocity` and away from its fellows. The answer is whether it got anywhere.
    pub(super) fn step(&mut self, number: usize, velocity: Vec2) -> bool {
        let origin = self.state.enemies[number].origin;
        let near = self.tactics.crowd.touching(Bounds::around([origin]).grown(ELBOW_ROOM));
        let jostle = near.filter(|&other| other != number).map(|other| {
            let away = (origin - self.state.enemies[other].origin).xy();
            let part = (1.0 - away.length() / ELBOW_ROOM).max(0.0);
            away.normalize_or(if number < other { Vec2::X } else { Vec2::NEG_X }) * part * 400.0
        });
        let most = velocity.length().max(60.0);
        let by = (velocity + jostle.sum::<Vec2>()).clamp_length_max(most) * TICK;
        if by.length_squared() < 0.01 {
            return false;
        }
        let solids = self.solids();
        let terrain = Terrain { level: &self.level, trace: |it: &Sweep| solids.trace(it).0 };
        // Where its fellows would crowd it off a ledge, it goes its own way.
        let end = terrain.tread(origin, by).or_else(|| terrain.tread(origin, velocity * TICK));
        let end = end.unwrap_or(origin);
        let is_held_up = (end - origin).xy().dot(by) < 0.9 * by.length_squared();
        if is_held_up
            && let Body::Mover(id) = solids.trace(&sweep(origin, origin + by.extend(0.0))).1
        {
            self.open_for_enemy(id);
        }
        let enemy = &mut self.state.enemies[number];
        (enemy.origin, enemy.settled) = (end, false);
        (end - origin).xy().length_squared() > 0.04 * by.length_squared()
    }

    fn open_for_enemy(&mut self, id: Id<Mover>) {
        let state = &self.state.movers[id.index()];
        if opens(&self.cast.movers[id], state)
            && state.stop == REST
            && state.motion == Motion::Still
        {
            self.activate_mover(id);
        }
    }

    /// Doors open for an enemy on the move, teleporters take it, and lava burns it.
    pub(super) fn feel_triggers(&mut self, number: usize) {
        let (cast, enemy) = (self.cast.clone(), self.state.enemies[number]);
        let touched = self.nearby.touching(PLAYER_BOX.moved(enemy.origin));
        let touched = touched.filter_map(|body| match body {
            Body::Trigger(id) if self.state.triggers[id.index()].is_ready(self.state.tick) => {
                Some(id)
            }
            _ => None,
        });
        let mut damage = if burns(&self.level, enemy.origin) { 10 } else { 0 };
        for id in touched.collect::<SmallVec<[_; 4]>>() {
            match cast.triggers[id].action {
                Action::Approach(door)
                    if enemy.pace > 0.0
                        && opens(&cast.movers[door], &self.state.movers[door.index()]) =>
                {
                    self.approach_mover(door)
                }
                Action::Teleport { to, .. } => {
                    self.state.enemies[number].put(to.origin);
                    self.events.push(Event::Effect(Effect::Teleport, to.origin));
                }
                Action::Hurt(harm) => damage += harm.max(0),
                _ => {}
            }
        }
        if damage > 0 {
            self.scathe(number, damage);
        }
    }

    fn scathe(&mut self, number: usize, damage: i32) {
        let at = self.state.enemies[number].origin;
        self.hurt_enemy(number, Blow { by: Target::Wall, damage, push: Vec3::ZERO, at });
    }

    /// Lets an enemy skid, fall, and ride what it stands on. The answer is whether it stands.
    pub(super) fn keep_footing(&mut self, number: usize) -> bool {
        let enemy = self.state.enemies[number];
        let (mut origin, mut drift) = (enemy.origin, enemy.drift);
        let is_mover = |body| matches!(body, Body::Mover(_));
        let room = PLAYER_BOX.moved(origin).grown(8.0);
        let is_left_alone = drift == Vec3::ZERO && !self.nearby.touching(room).any(is_mover);
        if is_left_alone && (enemy.settled || enemy.pace > 0.0) {
            return true;
        }
        if origin.z < self.level.world().bounds.min.z - 256.0 {
            self.scathe(number, enemy.health);
            return false;
        }
        let solids = self.solids();
        let feel = |at: Vec3| solids.trace(&sweep(at, at - Vec3::Z * 6.0));
        if feel(origin).0.start_solid {
            // Something has moved into it, and it gives way if it can.
            let Some(room) = solids.room_near(origin, 16.0) else {
                (self.state.enemies[number].settled, self.state.enemies[number].drift) =
                    (true, Vec3::ZERO);
                return false;
            };
            origin = room;
        }
        if drift != Vec3::ZERO {
            let slide = slide(&solids, origin, drift);
            (origin, drift) = (slide.origin, slide.velocity);
        }
        let (floor, body) = feel(origin);
        let stands = floor.normal.z >= FLOOR_NORMAL;
        if stands {
            (origin, drift) = (floor.end, drift.with_z(0.0).move_towards(Vec3::ZERO, SKID * TICK));
        } else {
            drift.z = (drift.z - self.cast.gravity * TICK).max(-2000.0);
        }
        if let (true, Body::Mover(id)) = (stands, body) {
            let carried = self.mover_pose(id, 1.0).origin - self.mover_pose(id, 0.0).origin;
            origin = solids.trace(&sweep(origin, origin + carried.with_z(0.0))).0.end;
        }
        let enemy = &mut self.state.enemies[number];
        (enemy.origin, enemy.drift, enemy.settled) = (origin, drift, stands && body == Body::World);
        stands
    }
}
