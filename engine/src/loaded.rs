//! A level, with the files that it names.

use std::sync::Arc;

use bspc::record::Subject;
use formats::search::TextureSearch;
use formats::{Diagnostic, Log};
use game::Simulation;
use glam::{DVec3, Vec3};
use view::View;
use view::scenery::Scenery;
use view::sound::Soundscape;
use world::Level;

use crate::QuakeGame;

/// All that is needed to play a level. Making it is the slow part, and can be done on any thread.
pub struct Loaded {
    pub level: Arc<Level>,
    /// The way from an entity to the void, if the level leaks.
    pub leak: Vec<Vec3>,
    pub scenery: Scenery,
    pub sounds: Soundscape,
    pub subject: Option<Subject>,
    /// If there is one, it has begun in this level, and its rules take the place of ours.
    pub quake: Option<Box<QuakeGame>>,
}

impl Loaded {
    /// Reads what the level's entities name from `search`. What is missing is only a warning.
    pub fn new(level: Level, leak: &[DVec3], search: &mut TextureSearch, log: &mut Log) -> Self {
        let leak = leak.iter().map(|point| point.as_vec3()).collect();
        search.unpack(&level.files);
        let scenery = Scenery::new(&level, search, log);
        let sounds = Soundscape::new(&level, search, log);
        Self { level: Arc::new(level), leak, scenery, sounds, subject: None, quake: None }
    }

    /// For a game whose level, or demo, has begun.
    pub fn of_game(game: QuakeGame) -> Result<Self, Diagnostic> {
        let no_level = || Diagnostic::error("no-level", "the game has no level");
        let level = game.session.assets().ok_or_else(no_level)?.0.clone();
        let (leak, scenery, sounds) = Default::default();
        Ok(Self { level, leak, scenery, sounds, subject: None, quake: Some(Box::new(game)) })
    }

    /// Adds what the level was compiled from, so that the explorer can show its brushes and flood.
    pub fn with_subject(self, subject: Option<Subject>) -> Self {
        Self { subject, ..self }
    }

    pub fn new_game(&self) -> Simulation {
        Simulation::new(self.level.clone(), self.scenery.obstacles.clone())
    }

    pub fn into_view(self, settings: render::Settings) -> View {
        View::new(self.level, self.scenery, &self.leak, settings)
    }
}
