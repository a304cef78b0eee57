//! A player for tests, who looks at the game to choose keys, and writes them down as a replay.

use std::fmt::Write;

use glam::{Vec2, Vec3Swizzles};
use world::Contents;

use super::*;
use crate::EYE_HEIGHT;

/// Keys are chosen this many times a second, so that the replay's times are short decimals.
const RATE: u32 = 20;
/// No one step of a route takes this many seconds.
const PATIENCE: u32 = 40;
/// The pilot stops to fight what it can see within this distance.
const WARY: f32 = 420.0;

pub(super) struct Pilot {
    pub game: Simulation,
    /// Each line of the replay: for how many choices it holds, and its words.
    lines: Vec<(u32, String)>,
    place: &'static str,
    /// There is room to step from side to side in a fight, and to start one from afar.
    pub dodges: bool,
}

impl Pilot {
    pub fn new(game: Simulation) -> Self {
        Self { game, lines: Vec::new(), place: "", dodges: false }
    }

    pub fn replay(&self) -> String {
        self.lines.iter().fold(String::new(), |mut text, (count, words)| {
            _ = match *count {
                0 => writeln!(text, "\n# {words}"),
                _ => {
                    writeln!(text, "{}", format!("{} {words}", *count as f32 / RATE as f32).trim())
                }
            };
            text
        })
    }

    /// Names the part of the route that follows.
    pub fn enter(&mut self, place: &'static str) {
        self.place = place;
        self.lines.push((0, place.to_owned()));
    }

    pub fn at(&self) -> Vec3 {
        self.game.origin()
    }

    pub fn press(&mut self, keys: &str) {
        let script = Script::parse(format!("{} {keys}", 1.0 / f64::from(RATE)).as_bytes());
        script.unwrap().play(&mut self.game, RATE, |_, _| {});
        assert!(self.game.state.player.is_alive(), "{}: died at {}", self.place, self.at());
        match self.lines.last_mut() {
            Some((count, same)) if same == keys => *count += 1,
            _ => self.lines.push((1, keys.to_owned())),
        }
    }

    /// Presses the keys that `choose` gives, until it gives none.
    #[track_caller]
    pub fn steer(&mut self, choose: impl Fn(&Self) -> Option<String>) {
        for _ in 0..PATIENCE * RATE {
            let Some(keys) = choose(self) else { return };
            self.press(&keys);
        }
        panic!("{}: stuck at {}", self.place, self.at());
    }

    #[track_caller]
    pub fn hold(&mut self, keys: &str, is_done: impl Fn(&Self) -> bool) {
        self.steer(|pilot| (!is_done(pilot)).then(|| keys.to_owned()));
    }

    /// Stands, and fights what comes.
    #[track_caller]
    pub fn wait(&mut self, is_done: impl Fn(&Self) -> bool) {
        self.steer(|pilot| (!is_done(pilot)).then(|| pilot.attack().unwrap_or_default()));
    }

    pub fn is_still(&self) -> bool {
        let walker = &self.game.state.player.walker;
        walker.ground.is_some() && walker.velocity == Vec3::ZERO
    }

    /// Walks through each point, and fights on the way.
    #[track_caller]
    pub fn walk(&mut self, points: &[[i32; 2]]) {
        for &point in points {
            self.steer(|pilot| pilot.attack().or_else(|| pilot.towards(point)));
        }
    }

    /// Walks to a point, and comes to rest there.
    #[track_caller]
    pub fn stand_at(&mut self, point: [i32; 2]) {
        self.steer(|pilot| {
            // Friction stops a runner within a quarter of a second's run.
            let coast = pilot.game.state.player.walker.velocity.xy() * 0.19;
            (pilot.attack().or_else(|| pilot.heading(point, pilot.at().xy() + coast, 14.0)))
                .or_else(|| (!pilot.is_still()).then(String::new))
        });
    }

    /// The keys that lead to a point, unless it has been reached.
    pub fn towards(&self, point: [i32; 2]) -> Option<String> {
        self.heading(point, self.at().xy(), 20.0)
    }

    fn heading(&self, point: [i32; 2], from: Vec2, near: f32) -> Option<String> {
        let way = Vec2::from(point.map(|it| it as f32)) - from;
        let yaw = (way.to_angle().to_degrees() / 3.0).round() * 3.0 + 0.0;
        (way.length() > near).then(|| format!("forward yaw={yaw} pitch=0"))
    }

    /// The keys that look at a point.
    pub fn aim(&self, point: Vec3) -> String {
        let way = point - self.at() - Vec3::Z * EYE_HEIGHT;
        let angles = [way.xy().to_angle(), (-way.z).atan2(way.xy().length())];
        let [yaw, pitch] = angles.map(|angle| angle.to_degrees().round() + 0.0);
        format!("yaw={yaw} pitch={pitch}")
    }

    /// The keys that fight the nearest enemy in sight, if there is one.
    pub fn attack(&self) -> Option<String> {
        let (eye, cover) = (self.at() + Vec3::Z * EYE_HEIGHT, Contents::SOLID | Contents::WINDOW);
        let is_seen = |foe: &Vec3| !self.game.solids().trace(&Sweep::ray(eye, *foe, cover)).0.hit();
        let foes = self.game.foes().map(|(_, foe)| foe.origin + Vec3::Z * 8.0);
        let near = foes.filter(|foe| self.dodges || foe.distance(eye) < WARY).filter(is_seen);
        let foe = near.min_by(|a, b| a.distance(eye).total_cmp(&b.distance(eye)))?;
        let keys = match (foe.distance(eye) < 76.0, self.game.state.arms.ammo) {
            (true, _) => "melee",
            (false, 0) => "forward",
            (false, _) => "shoot",
        };
        let step = if self.dodges {
            [" left", " right"][self.game.state.tick as usize / 36 % 2]
        } else {
            ""
        };
        Some(format!("{keys}{step} {}", self.aim(foe)))
    }

    /// The middle of the mover that is the `number`th of its class.
    pub fn mover(&self, class: &str, number: usize) -> Vec3 {
        let Simulation { cast, state, level, .. } = &self.game;
        let mut all = (cast.movers.iter().zip(&state.movers))
            .filter(|(mover, _)| level.entities[mover.entity.index()].classname() == class);
        let (mover, state) = all.nth(number).unwrap();
        mover.bounds_at(state.pose).center()
    }
}
