//! Reads a map: its entities, the textures of its faces, and its brushes as polygons.

pub mod brush;
pub mod entities;
pub mod fill;
pub mod material;
pub mod prefab;
pub mod region;
pub mod rewrite;
pub mod settings;
mod unsupported;
pub mod values;

use std::sync::Arc;

use formats::map::Map;
use formats::search::TextureSearch;
use formats::{Diagnostic, Log, Severity};
use world::{Entity, Game};

use self::brush::Brush;
use self::material::Materials;
use self::settings::Settings;
use crate::csg::overlap_limit;
use crate::light::Fittings;
use crate::options::Options;

/// All that is needed of a map and its textures. From here on, a compile reads no file.
#[derive(Clone)]
pub struct Input {
    pub game: Game,
    pub settings: Settings,
    pub fittings: Fittings,
    /// The keys of every entity in the map.
    pub entities: Vec<Entity>,
    /// The entities of the level, with the world first.
    pub exported: Vec<Entity>,
    /// The brushes of each model, with the world first.
    pub models: Vec<Vec<Brush>>,
    pub materials: Arc<Materials>,
    /// Which of `entities` are area portals. The first is number 1.
    pub doorways: Vec<u32>,
    /// From [`entities::lit_alike`].
    pub lit_alike: Vec<u32>,
}

impl Input {
    pub fn world(&self) -> &[Brush] {
        &self.models[0]
    }

    /// The box of each clip hull that is to be built.
    pub fn hull_boxes(&self) -> &'static [world::Bounds] {
        if self.settings.has_hulls { self.game.target().hulls } else { &[] }
    }
}

pub fn read(
    map: &Map,
    search: &mut TextureSearch,
    options: &Options,
    log: &mut Log,
) -> Result<Input, Diagnostic> {
    let game = options.target.unwrap_or_else(|| entities::game(map));
    let map = &*prefab::expand(map, search, log)?;
    let map = &*region::apply(map, log)?;
    let map = &*rewrite::apply(map);
    unsupported::warn(map, log);
    let mut parts = entities::parts(map, log)?;
    for part in &mut parts {
        values::prepare(&mut part.keys, game.target());
    }
    let mut materials = Materials::load(map, &parts, game, search, log);
    values::shorten_wads(&mut parts[0].keys);
    let settings = Settings::read(&parts[0].keys, game.target());
    let models = brush::build_all(map, &mut parts, (game, &settings), &mut materials, log)?;
    entities::share_models(&mut parts, log);
    for brushes in &models {
        overlap_limit::refuse(brushes)?;
    }
    // A damaged WAD or picture does not stop the search, so that all of them are reported.
    if log.iter().any(|message| message.severity == Severity::Error) {
        return Err(Diagnostic::error("bad-textures", "the map's textures cannot be read"));
    }
    let doorways = entities::number_area_portals(map, &mut parts);
    let exported: Vec<Entity> = parts.into_iter().map(|part| part.keys).collect();
    Ok(Input {
        game,
        settings,
        fittings: Fittings::find(&exported, search, log)?,
        entities: map.entities.iter().map(|entity| entity.keys.clone()).collect(),
        doorways,
        exported,
        models,
        materials: Arc::new(materials),
        lit_alike: entities::lit_alike(map),
    })
}
