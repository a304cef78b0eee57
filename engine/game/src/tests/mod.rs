//! The rules, tried in small maps that go through the real compiler, to both of its targets.

mod combat;
mod enemies;
mod entities;
mod meter;
mod movement;
mod pilot;
mod puzzles;
mod quake2;
mod saves;
mod sharing;
mod vespers;

use std::sync::Arc;

use bspc::{LightQuality, Options, VisQuality};
use formats::Log;
use formats::map::MapBrush;
use formats::search::{Builtin, TextureSearch};
use glam::Vec3;
use hall::{Hall, TARGETS, block, hull};
use world::{Entity, Level, Sweep};

use super::{Event, Simulation};
use crate::replay::Script;

/// Play in a hall, which has run for long enough to land the player.
trait Playable {
    fn game(&self, target: world::Game) -> Simulation;

    fn games(&self) -> impl Iterator<Item = Simulation> {
        TARGETS.into_iter().map(|target| self.game(target))
    }
}

impl Playable for Hall {
    fn game(&self, target: world::Game) -> Simulation {
        let mut game = Simulation::new(Arc::new(self.compile(target)), Arc::default());
        game.play("0.1");
        game
    }
}

impl Simulation {
    /// Plays keys, with `;` between their lines, and gives the player's origin at each tick.
    /// At no tick may they be inside anything.
    fn play(&mut self, keys: &str) -> Vec<Vec3> {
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
