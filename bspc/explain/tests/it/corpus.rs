//! Recordings of other people's maps and levels.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use explain::{Heuristic, Recipe, Subject};
use formats::Log;
use formats::search::{Builtin, TextureSearch};
use rayon::prelude::*;

use super::{assert_replays, file, quick, record};

pub fn assert_map_replays(path: &Path, search: &mut TextureSearch) {
    let mut options = quick(Recipe::default());
    (options.explorable, options.allow_leak) = (true, true);
    let log = &mut Log::default();
    let map = formats::map::parse(&std::fs::read(path).unwrap(), log).unwrap();
    let compiled = bspc::compile(&map, search, &options, &(), log).unwrap();
    let recording = record(&compiled.subject.unwrap(), Recipe::default());
    assert_replays(&recording, &compiled.level);
    assert!(file(&recording.level.unwrap()) == file(&compiled.level), "{}", path.display());
}

fn files(folder: &str, ending: &str) -> Vec<PathBuf> {
    let corpus = std::env::var_os("HALFSPACE_CORPUS").expect("HALFSPACE_CORPUS names the corpus");
    let paths = std::fs::read_dir(Path::new(&corpus).join(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|it| it == ending)).collect();
    assert!(!paths.is_empty(), "{folder}");
    paths
}

#[test]
#[ignore = "needs the corpus"]
fn real_maps_replay() {
    let maps = ["quake", "quake2/spirit"].map(|folder| files(folder, "map")).concat();
    maps.par_iter().for_each(|path| {
        assert_map_replays(
            path,
            &mut TextureSearch::new(Some(path), &[], None, Builtin::EMPTY).unwrap(),
        );
    });
}

#[test]
#[ignore = "needs the corpus"]
fn levels_from_other_compilers_replay() {
    files("quake/bsp", "bsp").par_iter().for_each(|path| {
        let bytes = std::fs::read(path).unwrap();
        let level = Arc::new(formats::bsp::read(&bytes, &mut Log::default()).unwrap().level);
        let subject = Subject::of_level(level.clone());
        let stored = record(&subject, Recipe::default());
        assert_replays(&stored, &level);
        let rebuilt = record(&subject, Recipe::by(Heuristic::Standard));
        assert!(rebuilt.leaves[rebuilt.leaf_at(stored.start)].is_open());
        assert!(rebuilt.counts.nodes < 2 * stored.counts.nodes);
    });
}
