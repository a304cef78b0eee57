//! A level, with the files that it names.

use std::sync::Arc;

use bspc::record::Subject;
use formats::search::TextureSearch;
use formats::{Diagnostic, Log};
use glam::{DVec3, Vec3};
use render::Picture;
use world::Level;

use crate::game::Game;
use crate::game::cast::Keys;
use crate::sound::Soundscape;
use crate::stage::Stage;

/// All that is needed to play a level. Making it is the slow part, and can be done on any thread.
pub struct Loaded {
    pub(crate) level: Arc<Level>,
    /// The way from an entity to the void, if the level leaks.
    pub(crate) leak: Vec<Vec3>,
    pub(crate) sky_box: Option<[Picture; 6]>,
    pub(crate) stage: Stage,
    pub(crate) sounds: Soundscape,
    pub(crate) subject: Option<Subject>,
}

impl Loaded {
    /// Reads what the level's entities name from `search`. What is missing is only a warning.
    pub fn new(level: Level, leak: &[DVec3], search: &mut TextureSearch, log: &mut Log) -> Self {
        let sky_box = sky_box(&level, search, log);
        let leak = leak.iter().map(|point| point.as_vec3()).collect();
        let stage = Stage::new(&level, search, log);
        let sounds = Soundscape::new(&level, search, log);
        Self { level: Arc::new(level), leak, sky_box, stage, sounds, subject: None }
    }

    /// Adds what the level was compiled from, so that the explorer can show its brushes and flood.
    pub fn with_subject(self, subject: Option<Subject>) -> Self {
        Self { subject, ..self }
    }

    pub(crate) fn new_game(&self) -> Game {
        Game::new(self.level.clone(), self.stage.obstacles.clone())
    }
}

fn sky_box(level: &Level, search: &mut TextureSearch, log: &mut Log) -> Option<[Picture; 6]> {
    let world = level.entities.first()?;
    let name = ["sky", "_sky", "skybox", "_skybox"].iter().find_map(|key| world.text(key))?;
    let Some(sides) = search.sky_box(name, log) else {
        let message = format!("the sky box `{name}` was not found, so the sky's texture is shown");
        log.push(Diagnostic::note("missing-sky-box", message));
        return None;
    };
    Some(sides.map(|side| Picture::new(side.width(), side.height(), &side)))
}
