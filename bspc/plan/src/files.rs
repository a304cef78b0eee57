//! The files that a plan is read from: its drawings, and the .hgts beside the first.

use std::path::{Path, PathBuf};

use formats::hgts::{self, Decisions, Settings};
use formats::map::Map;
use formats::search::{Builtin, TextureSearch};
use formats::{Diagnostic, Log, file};

use crate::{Plan, Sheet, Survey};

/// The endings of drawings, for those that are damaged or have no signature.
const ENDINGS: [&str; 19] = [
    "webp", "png", "jpg", "jpeg", "bmp", "gif", "tif", "tiff", "pgm", "pbm", "ppm", "tga", "pcx",
    "svg", "dxf", "dwf", "dwfx", "dwg", "pdf",
];

/// Whether a file is meant for a floor plan rather than a map.
pub fn is_plan(path: &Path, bytes: &[u8]) -> bool {
    let ending = path.extension().unwrap_or_default();
    ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)) || Sheet::recognises(bytes)
}

/// Where a drawing keeps all that has been decided about it.
pub fn heights_beside(drawing: &Path) -> PathBuf {
    drawing.with_extension("hgts")
}

/// What the file that is `named` says, or else the one beside `drawing` if it is there.
pub fn read_decisions(
    drawing: &Path,
    named: Option<&Path>,
    log: &mut Log,
) -> Result<Decisions, Diagnostic> {
    let beside = heights_beside(drawing);
    let Some(path) = named.or(beside.is_file().then_some(&beside)) else {
        return Ok(Decisions::default());
    };
    log.in_file(path, |log| hgts::parse(&file::read(path)?, log))
}

/// The drawing of the ground floor, and those of the storeys that its decisions name.
pub fn storeys(ground: &Path, decisions: &Decisions) -> Vec<PathBuf> {
    let upper = decisions.storeys.iter().map(|name| ground.with_file_name(name));
    [ground.to_owned()].into_iter().chain(upper).collect()
}

/// All the files that the level of a drawing is made from. Some may not exist yet.
pub fn sources(ground: &Path) -> Vec<PathBuf> {
    let decisions = read_decisions(ground, None, &mut Log::default()).unwrap_or_default();
    [storeys(ground, &decisions), vec![heights_beside(ground)]].concat()
}

pub fn survey(paths: &[PathBuf], settings: &Settings, log: &mut Log) -> Result<Survey, Diagnostic> {
    crate::check_count(paths.len())?;
    let read = |path: &PathBuf| log.in_file(path, |_| file::read(path));
    let contents: Vec<Vec<u8>> = paths.iter().map(read).collect::<Result<_, _>>()?;
    let files: Vec<(&Path, &[u8])> =
        paths.iter().zip(&contents).map(|(path, bytes)| (&**path, &**bytes)).collect();
    Ok(Survey::new(Sheet::read(&files, settings, log)?, settings))
}

/// The size of a texture, in texels.
pub fn size_of(name: &str, search: &mut TextureSearch) -> Option<glam::DVec2> {
    let texture = search.find(name, world::Game::Quake2, &mut Log::default())?.texture;
    Some(glam::UVec2::new(texture.width, texture.height).as_dvec2())
}

/// The map of the drawing at `path`, as the file beside it decides.
pub fn to_map(path: &Path, log: &mut Log) -> Result<Map, Diagnostic> {
    let decisions = read_decisions(path, None, log)?;
    let survey = survey(&storeys(path, &decisions), &decisions.settings, log)?;
    let mut plan = Plan::new(&survey, &decisions, log)?;
    let mut search = TextureSearch::new(Some(path), &[], None, Builtin::EMPTY)?;
    plan.fit_pictures(|name| size_of(name, &mut search));
    Ok(plan.to_map())
}
