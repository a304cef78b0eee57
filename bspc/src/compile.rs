//! The whole compile, from a map to a level. The stages from CSG to hulls run once for each model,
//! and are called from `model.rs`.

use std::sync::Arc;

use formats::map::Map;
use formats::search::TextureSearch;
use formats::{Diagnostic, Log, Severity};
use rayon::prelude::*;
use world::{Entity, Game, Level, PortalGraph};

use crate::csg::overlap_limit;
use crate::emit::Emitter;
use crate::input::brush::{self, Brush};
use crate::input::entities::{self, Part};
use crate::input::material::Materials;
use crate::input::prefab;
use crate::model::Job;
use crate::record::Subject;
use crate::seal::leak::Leak;
use crate::tree::splitter::Recipe;
use crate::vis::ambient;
use crate::{CompileError, Observer, Options, Stage, VisQuality, faces, light, vis};

/// What a compile gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct Compiled {
    pub level: Level,
    /// The portals between the level's clusters.
    pub portals: PortalGraph,
    /// Only with [`Options::allow_leak`].
    pub leak: Option<Leak>,
    /// Only with [`Options::explorable`].
    pub subject: Option<Subject>,
}

/// All that is needed of a map and its textures. From here on, a compile reads no file.
#[derive(Clone)]
pub(crate) struct Draft {
    game: Game,
    parts: Vec<Part>,
    materials: Arc<Materials>,
    /// Those of each model, with the world first.
    pub brushes: Vec<Vec<Brush>>,
    doorways: Vec<u32>,
    /// The keys of every entity in the map.
    sources: Vec<Entity>,
    lit_alike: Vec<u32>,
}

/// Compiles `map` on the current rayon pool. Its textures and palette come from `search`.
///
/// Warnings are added to `log`. An error that is there already fails the compile, so give each map
/// a log of its own.
pub fn compile(
    map: &Map,
    search: &mut TextureSearch,
    options: &Options,
    observer: &dyn Observer,
    log: &mut Log,
) -> Result<Compiled, CompileError> {
    observer.stage(Stage::Brushes);
    let draft = draft(map, search, options.target, log)?;
    let subject = options.explorable.then(|| Subject::of_draft(draft.clone()));
    Ok(Compiled { subject, ..build(draft, options, observer, log)? })
}

/// The first half of a compile, and the only one that reads files.
pub(crate) fn draft(
    map: &Map,
    search: &mut TextureSearch,
    target: Option<Game>,
    log: &mut Log,
) -> Result<Draft, Diagnostic> {
    let game = target.unwrap_or_else(|| entities::game(map));
    let map = &*prefab::expand(map, search, log)?;
    let mut parts = entities::parts(map, log)?;
    let mut materials = Materials::load(map, &parts, game, search, log);
    let brushes = brush::build_all(map, &mut parts, game, &mut materials, log)?;
    brushes.iter().try_for_each(|model| overlap_limit::refuse(model))?;
    // A damaged WAD or picture does not stop the search, so that all of them are reported.
    if log.iter().any(|message| message.severity == Severity::Error) {
        return Err(Diagnostic::error("bad-textures", "the map's textures cannot be read"));
    }
    let doorways = entities::number_area_portals(map, &mut parts);
    let sources = map.entities.iter().map(|entity| entity.keys.clone()).collect();
    let (materials, lit_alike) = (Arc::new(materials), entities::lit_alike(map));
    Ok(Draft { game, parts, materials, brushes, doorways, sources, lit_alike })
}

/// The second half, which a recording runs again for each recipe.
pub(crate) fn build(
    draft: Draft,
    options: &Options,
    observer: &dyn Observer,
    log: &mut Log,
) -> Result<Compiled, CompileError> {
    let Draft { game, parts, materials, mut brushes, doorways, sources, lit_alike } = draft;
    let faces = faces::Context { game, surfaces: &materials.surfaces, lit_alike: &lit_alike };
    let job = Job { faces, sources: &sources, recipe: &options.recipe, observer };
    let entities: Vec<_> = parts[1..].iter().map(|part| &part.keys).collect();
    let (world, leak) =
        job.world(&mut brushes[0], &entities, &doorways, options.allow_leak, log)?;
    let job = Job { recipe: &Recipe::default(), observer: &(), ..job };
    let others: Vec<_> = brushes[1..].par_iter().map(|brushes| job.brush_model(brushes)).collect();

    observer.stage(Stage::Faces);
    let mut emitter = Emitter::new(game, &materials);
    emitter.add(&world, &brushes[0]);
    for (model, brushes) in others.into_iter().zip(&brushes[1..]) {
        emitter.add(&model?, brushes);
    }
    emitter.warn_of_missing_textures(log);
    let Emitter { mut level, face_entity, brush_entity, texture_colors, .. } = emitter;
    // The braces drop the rest of the world here, before vis and light need the memory.
    let portals = { world }.clusters.map(|clusters| clusters.graph).unwrap_or_default();
    drop(brushes);
    level.entities = parts.into_iter().map(|part| part.keys).collect();

    observer.stage(Stage::Vis);
    let quality = if leak.is_some() { VisQuality::None } else { options.vis };
    level.visibility = vis::compute(&portals, quality, observer);
    if level.visibility.is_none() && quality != VisQuality::None {
        log.push(vis::too_open(&portals));
    }
    match game {
        Game::Quake1 => ambient::fill(&mut level),
        Game::Quake2 => level.hearing = level.visibility.as_ref().map(vis::hearing),
    }

    observer.stage(Stage::Light);
    light::assign_styles(&mut level.entities, log);
    let sources = light::Sources {
        entities: &sources,
        face_entity: &face_entity,
        brush_entity: &brush_entity,
        texture_colors: &texture_colors,
    };
    light::bake(&mut level, &sources, options.light, observer, log);

    let level = Level::new(level).map_err(|fault| {
        Diagnostic::error("invalid-level", format!("the map gives no valid level: {fault}"))
    })?;
    Ok(Compiled { level, portals, leak, subject: None })
}
