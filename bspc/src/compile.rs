//! The ways into the compiler: the whole of it, its geometry alone, or vis or light on a finished level.

use formats::map::Map;
use formats::search::TextureSearch;
use formats::{Diagnostic, Log};
use world::{Level, PortalGraph};

use crate::error::CompileError;
use crate::input;
use crate::light::Fittings;
use crate::observer::{Observer, Stage, begin};
use crate::options::{LightQuality, Options, VisQuality};
use crate::pipeline::{self, Geometry};
use crate::record::Subject;
use crate::seal::leak::Leak;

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
    begin(Stage::Brushes, observer)?;
    let input = input::read(map, search, options, log)?;
    let subject = options.explorable.then(|| Subject::of_input(input.clone()));
    let geometry = pipeline::build(input, options, observer, log)?;
    let (portals, leak) = (geometry.portals.clone(), geometry.leak.clone());
    let mut level = geometry.finish(options, observer, log)?;
    let files = search.luggage(&level.entities, log);
    if !files.is_empty() {
        level = level.with_files(files);
    }
    Ok(Compiled { level, portals, leak, subject })
}

/// As [`compile`], but it stops before vis and light. [`Geometry::finish`] does those.
pub fn geometry(
    map: &Map,
    search: &mut TextureSearch,
    options: &Options,
    observer: &dyn Observer,
    log: &mut Log,
) -> Result<Geometry, CompileError> {
    begin(Stage::Brushes, observer)?;
    pipeline::build(input::read(map, search, options, log)?, options, observer, log)
}

/// `level` with a new PVS. Its portals are cut from its tree, unless they are given.
///
/// After [`formats::bsp::reopen`], this and [`light`] give just what a whole compile does.
pub fn vis(
    level: Level,
    portals: Option<PortalGraph>,
    quality: VisQuality,
    observer: &dyn Observer,
    log: &mut Log,
) -> Result<Level, CompileError> {
    begin(Stage::Portals, observer)?;
    let mut level = level.into_data();
    let is_unfilled = level.entities.first().is_some_and(|world| world.is_set("_nofill"));
    if portals.is_none() && !is_unfilled && !crate::portals::cluster::is_sealed(&level) {
        let error =
            Diagnostic::error("leak", "the level leaks, or has no inside, so it can have no PVS");
        return Err(error.with_help("seal its map, and compile that again").into());
    }
    let portals = portals.unwrap_or_else(|| crate::portals::cluster::graph(&level));
    pipeline::add_visibility(&mut level, &portals, quality, observer, log)?;
    pipeline::validated(level)
}

/// `level` lit afresh, by the lights among its entities. Props and .rad files come from `search`.
pub fn light(
    level: Level,
    search: &mut TextureSearch,
    quality: LightQuality,
    observer: &dyn Observer,
    log: &mut Log,
) -> Result<Level, CompileError> {
    let mut level = level.into_data();
    let fittings = Fittings::find(&level.entities, search, log)?;
    pipeline::add_light(&mut level, &fittings, quality, observer, log)?;
    pipeline::validated(level)
}
