//! The whole compile, from a map to a level.

use std::sync::Arc;

use formats::map::Map;
use formats::search::TextureSearch;
use formats::{Diagnostic, Log, Severity};
use rayon::prelude::*;
use world::{Entity, Game, Level, PortalGraph};

use crate::brush::{self, Brush};
use crate::csg::Solids;
use crate::emit::Emitter;
use crate::fill::{Fill, Substance};
use crate::flood::{Inside, Verdict};
use crate::leak::Leak;
use crate::material::Materials;
use crate::model::{self, Job, Model};
use crate::record::Subject;
use crate::source::{self, Part};
use crate::splitter::Recipe;
use crate::{Observer, Options, Stage, VisQuality, ambient, face, light, prefab, vis};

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

/// Why a compile gave no level.
#[derive(Debug)]
pub enum CompileError {
    Leak(Leak),
    Other(Diagnostic),
}

impl CompileError {
    pub fn leak(&self) -> Option<&Leak> {
        match self {
            Self::Leak(leak) => Some(leak),
            Self::Other(_) => None,
        }
    }
}

impl From<Diagnostic> for CompileError {
    fn from(error: Diagnostic) -> Self {
        Self::Other(error)
    }
}

impl From<CompileError> for Diagnostic {
    fn from(error: CompileError) -> Self {
        match error {
            CompileError::Leak(leak) => leak.error(),
            CompileError::Other(error) => error,
        }
    }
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

pub(crate) fn draft(
    map: &Map,
    search: &mut TextureSearch,
    target: Option<Game>,
    log: &mut Log,
) -> Result<Draft, Diagnostic> {
    let game = target.unwrap_or_else(|| source::game(map));
    let map = &*prefab::expand(map, search, log)?;
    let mut parts = source::parts(map, log)?;
    let mut materials = Materials::load(map, &parts, game, search, log);
    let brushes = brush::build_all(map, &mut parts, game, &mut materials, log)?;
    // A damaged WAD or picture does not stop the search, so that all of them are reported.
    if log.iter().any(|message| message.severity == Severity::Error) {
        return Err(Diagnostic::error("bad-textures", "the map's textures cannot be read"));
    }
    let doorways = source::number_area_portals(map, &mut parts);
    let sources = map.entities.iter().map(|entity| entity.keys.clone()).collect();
    let (materials, lit_alike) = (Arc::new(materials), source::lit_alike(map));
    Ok(Draft { game, parts, materials, brushes, doorways, sources, lit_alike })
}

pub(crate) fn build(
    draft: Draft,
    options: &Options,
    observer: &dyn Observer,
    log: &mut Log,
) -> Result<Compiled, CompileError> {
    let Draft { game, parts, materials, mut brushes, doorways, sources, lit_alike } = draft;
    let faces = face::Context { game, surfaces: &materials.surfaces, lit_alike: &lit_alike };
    let job = Job { faces, sources: &sources, recipe: &options.recipe, observer };
    let (world, leak) = world(&mut brushes[0], &parts, &doorways, &job, options.allow_leak, log)?;
    let job = Job { recipe: &Recipe::default(), observer: &(), ..job };
    let others: Vec<_> =
        brushes[1..].par_iter().map(|brushes| brush_model(brushes, &job)).collect();

    observer.stage(Stage::Faces);
    let mut emitter = Emitter::new(game, &materials);
    emitter.add(&world, &brushes[0]);
    for (model, brushes) in others.into_iter().zip(&brushes[1..]) {
        emitter.add(&model?, brushes);
    }
    emitter.warn_of_missing_textures(log);
    let Emitter { mut level, face_entity, brush_entity, texture_colors, .. } = emitter;
    let portals = { world }.clusters.map(|clusters| clusters.graph).unwrap_or_default();
    drop(brushes);
    level.entities = parts.into_iter().map(|part| part.keys).collect();

    observer.stage(Stage::Vis);
    level.visibility = vis::compute(
        &portals,
        if leak.is_some() { VisQuality::None } else { options.vis },
        observer,
    );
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

fn world(
    brushes: &mut [Brush],
    parts: &[Part],
    doorways: &[u32],
    job: &Job,
    allow_leak: bool,
    log: &mut Log,
) -> Result<(Model, Option<Leak>), CompileError> {
    let entities: Vec<_> = parts[1..].iter().map(|part| &part.keys).collect();
    let drawn: Vec<_> = brushes.iter().filter(|brush| job.is_in_hull(brush, 0)).collect();
    let solids = Solids::new(drawn);
    let boundary = solids.boundary();
    let (inside, leak): (Option<Inside>, _) =
        match model::seal(&solids, &boundary, &entities, job, log)? {
            Verdict::Sealed(inside) => (Some(inside), None),
            Verdict::Unoccupied => (None, None),
            Verdict::Leaks(leak) => {
                let mut retry_log = Log::default();
                let mut walled = brushes.to_vec();
                if wall_up_fences(&mut walled, job, &mut retry_log)
                    && let Ok(sealed) =
                        world(&mut walled, parts, doorways, job, false, &mut retry_log)
                {
                    brushes.swap_with_slice(&mut walled);
                    log.append(retry_log);
                    return Ok(sealed);
                }
                if !allow_leak {
                    return Err(CompileError::Leak(leak));
                }
                log.push(leak.warning());
                (None, Some(leak))
            }
        };
    let mut world = job.model(&solids, boundary, inside.as_ref())?;
    job.connect(&mut world, &solids, doorways, log);
    world.hulls = job.hulls(brushes, inside.as_ref())?;
    Ok((world, leak))
}

/// Other Quake 1 compilers take a world brush with a `{` texture for a wall, so a map may count on
/// one to seal it. Makes all such brushes walls, and says whether there were any.
fn wall_up_fences(brushes: &mut [Brush], job: &Job, log: &mut Log) -> bool {
    let in_structure =
        |brush: &Brush| !job.sources[brush.entity as usize].classname().starts_with("func_detail");
    let is_fence =
        |brush: &&mut Brush| brush.fill.substance == Substance::Fence && in_structure(brush);
    let mut any = false;
    for brush in brushes.iter_mut().filter(|_| job.faces.game == Game::Quake1).filter(is_fence) {
        (brush.fill, any) = (Fill::SOLID, true);
        let message = "the level leaks through a fence, so this one is compiled as a wall";
        let warning = Diagnostic::warning("fence-seals", message)
            .at_line(brush.line)
            .near(brush.bounds.center());
        log.push(
            warning.with_help("seal the level behind its fences, or make them func_detail_fence"),
        );
    }
    any
}

fn brush_model(brushes: &[Brush], job: &Job) -> Result<Model, Diagnostic> {
    let solids = Solids::new(brushes.iter().filter(|brush| job.is_in_hull(brush, 0)).collect());
    let mut model = job.model(&solids, solids.boundary(), None)?;
    // A brush model is drawn whole, and not leaf by leaf.
    model.faces.faces.iter_mut().for_each(|face| face.leaves.clear());
    Ok(Model { hulls: job.hulls(brushes, None)?, ..model })
}
