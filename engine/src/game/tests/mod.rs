//! The rules, tried in small maps that go through the real compiler, to both of its targets.

mod combat;
mod enemies;
mod entities;
mod meter;
mod movement;
mod pilot;
mod puzzles;
mod saves;
mod sharing;
mod vespers;

use std::sync::Arc;

use bspc::{LightQuality, Options, VisQuality};
use formats::Log;
use formats::map::{Map, MapBrush, MapEntity};
use formats::search::{Builtin, TextureSearch};
use glam::{DVec3, Vec3};
use world::{Entity, Level, Sweep};

use super::{Event, Game};
use crate::replay::Script;

pub(crate) const TARGETS: [world::Game; 2] = [world::Game::Quake1, world::Game::Quake2];

/// A sealed hall, from -512 to 512 across and 0 to 512 up. The player starts in the middle of its
/// floor, facing +x.
#[derive(Clone)]
pub(crate) struct Hall(pub Map);

pub(crate) fn block(min: [i32; 3], max: [i32; 3], texture: &str) -> MapBrush {
    MapBrush::cuboid(min.map(f64::from).into(), max.map(f64::from).into(), texture)
}

fn hull(points: &[[i32; 3]]) -> MapBrush {
    let points: Vec<DVec3> = points.iter().map(|point| point.map(f64::from).into()).collect();
    MapBrush::hull(&points, "wall").unwrap()
}

impl Hall {
    pub fn new() -> Self {
        let (min, max) = ([-528, -528, -16], [528; 3]);
        let sides = (0..3).flat_map(|axis| {
            let (mut low, mut high) = (max, min);
            (low[axis], high[axis]) = (min[axis] + 16, max[axis] - 16);
            [block(min, low, "wall"), block(high, max, "wall")]
        });
        let hall = Self(Map::default()).entity("worldspawn", sides);
        hall.entity("info_player_start; origin 0 0 24", [])
    }

    pub fn solid(mut self, brushes: impl IntoIterator<Item = MapBrush>) -> Self {
        self.0.entities[0].brushes.extend(brushes);
        self
    }

    /// Adds an entity that is written as `class; key value; key value`.
    pub fn entity(mut self, text: &str, brushes: impl IntoIterator<Item = MapBrush>) -> Self {
        let mut parts = text.split("; ");
        let class = Entity::new(parts.next().unwrap());
        let pairs = parts.map(|pair| pair.split_once(' ').unwrap());
        let keys = pairs.fold(class, |keys, (key, value)| keys.with(key, value));
        self.0.entities.push(MapEntity { keys, brushes: brushes.into_iter().collect() });
        self
    }

    pub fn compile(&self, target: world::Game) -> Level {
        let mut options = Options::default();
        (options.target, options.vis, options.light) =
            (Some(target), VisQuality::None, LightQuality::None);
        let mut search = TextureSearch::in_memory(Builtin::EMPTY);
        bspc::compile(&self.0, &mut search, &options, &(), &mut Log::default()).unwrap().level
    }

    pub fn game(&self, target: world::Game) -> Game {
        let mut game = Game::new(Arc::new(self.compile(target)), Arc::default());
        game.play("0.1");
        game
    }

    fn games(&self) -> impl Iterator<Item = Game> {
        TARGETS.into_iter().map(|target| self.game(target))
    }
}

impl Game {
    /// Plays keys, with `;` between their lines, and gives the player's origin at each tick.
    /// At no tick may they be inside anything.
    pub(crate) fn play(&mut self, keys: &str) -> Vec<Vec3> {
        let mut path = Vec::new();
        Script::parse(keys.replace(';', "\n").as_bytes()).unwrap().play(self, 60, |time, game| {
            let origin = game.origin();
            let (trace, body) = game.solids().trace(&Sweep::player(origin, origin));
            assert!(
                !trace.start_solid,
                "{:?}: inside {body:?} at {origin}, {time} s",
                game.level.game
            );
            path.push(origin);
        });
        path
    }

    pub(crate) fn origin(&self) -> Vec3 {
        self.state.player.walker.origin
    }

    #[track_caller]
    fn assert_at(&self, place: [f32; 3]) {
        let origin = self.origin();
        assert!(origin.abs_diff_eq(place.into(), 0.1), "{:?}: at {origin}", self.level.game);
    }

    /// Where the mover of this number is, from where it was built.
    fn mover_at(&self, mover: usize) -> [f32; 3] {
        self.state.movers[mover].pose.origin.into()
    }

    /// What has been said since the last time that this was asked.
    fn said(&mut self) -> Vec<String> {
        let words = |event| if let Event::Message(words) = event { Some(words) } else { None };
        self.events.drain(..).filter_map(words).collect()
    }
}
