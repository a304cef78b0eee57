//! The two ways into the compiler: the whole of it, or its geometry alone.

use formats::Log;
use formats::map::Map;
use formats::search::TextureSearch;
use world::{Level, PortalGraph};

use crate::error::CompileError;
use crate::input;
use crate::observer::{Observer, Stage, begin};
use crate::options::Options;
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
    let level = geometry.finish(options, observer, log)?;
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
