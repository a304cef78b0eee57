//! A level from any file that is one, or that one can be made from.

use std::path::{Path, PathBuf};

use formats::map::{self, Map};
use formats::search::TextureSearch;
use formats::{Diagnostic, Log, bsp, file};
use glam::DVec3;
use world::Level;

use bspc::record::Subject;
use bspc::{Observer, Options, compile};
use plan::files;

/// What [`open`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct Opened {
    pub level: Level,
    /// The way from an entity to the void, if the map leaks and [`Options::allow_leak`] is set.
    pub leak: Option<Vec<DVec3>>,
    /// The files to watch: when one changes, the level is out of date. Some may not exist yet.
    pub sources: Vec<PathBuf>,
    /// Only with [`Options::explorable`], and not for a .bsp: see [`Subject::of_level`].
    pub subject: Option<Subject>,
    /// What it was compiled from.
    pub map: Option<Map>,
}

/// Loads a .bsp, or compiles anything else, or the built-in level of that name. Nothing is written.
pub fn open(
    path: &Path,
    search: &mut TextureSearch,
    options: &Options,
    observer: &dyn Observer,
    log: &mut Log,
) -> Result<Opened, Diagnostic> {
    log.in_file(path, |log| {
        let bytes = read_level_file(path, search, log)?;
        if is_bsp(path, &bytes) {
            let lit = bsp::lit_beside(path);
            let level = bsp::read(&bytes, log)?.complete(lit.as_deref(), search, log)?.level;
            let sources = vec![path.to_owned(), path.with_extension("lit")];
            return Ok(Opened { level, leak: None, sources, subject: None, map: None });
        }
        let map = to_map(path, &bytes, log)?;
        let compiled = compile(&map, search, options, observer, log)?;
        let leak = compiled.leak.map(|leak| leak.trail);
        let sources =
            if files::is_plan(path, &bytes) { files::sources(path) } else { vec![path.to_owned()] };
        Ok(Opened {
            level: compiled.level,
            leak,
            sources,
            subject: compiled.subject,
            map: Some(map),
        })
    })
}

/// The file at `path`, or else the map of that name on the search path or built in.
pub fn read_level_file(
    path: &Path,
    search: &mut TextureSearch,
    log: &mut Log,
) -> Result<Vec<u8>, Diagnostic> {
    let by_name = |error| search.file(&format!("maps/{}.map", path.display()), log).ok_or(error);
    file::read(path).or_else(by_name)
}

/// Whether a file is meant for a compiled level, by its name or its first bytes.
pub fn is_bsp(path: &Path, bytes: &[u8]) -> bool {
    let ending = path.extension().unwrap_or_default();
    ending.eq_ignore_ascii_case("bsp") || bsp::Format::detect(bytes).is_some()
}

/// The map that `bytes`, the contents of `path`, stand for.
pub fn to_map(path: &Path, bytes: &[u8], log: &mut Log) -> Result<Map, Diagnostic> {
    if is_bsp(path, bytes) {
        return Err(Diagnostic::error("not-a-map", "this is a compiled level, not a map")
            .with_help("give the .map that it was made from"));
    }
    if files::is_plan(path, bytes) { files::to_map(path, log) } else { map::parse(bytes, log) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opening_a_plan_reads_and_watches_the_heights_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let [picture, heights] = ["flat.png", "flat.hgts"].map(|name| folder.path().join(name));
        std::fs::write(&picture, include_bytes!("../maps/villa.png")).unwrap();
        let top = || {
            let mut options = Options::default();
            options.light = bspc::LightQuality::None;
            let mut search = TextureSearch::in_memory(crate::BUILTIN);
            let opened = open(&picture, &mut search, &options, &(), &mut Log::default()).unwrap();
            assert_eq!(opened.sources, [picture.clone(), heights.clone()]);
            opened.level.world().bounds.max.z
        };
        let usual = top();
        std::fs::write(&heights, "0|0|0 900").unwrap();
        assert!(usual < 900.0 && top() >= 900.0);
    }
}
