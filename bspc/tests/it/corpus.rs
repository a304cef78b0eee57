//! Other people's maps, which are not part of the repository.

use std::path::{Path, PathBuf};

use bspc::{Compiled, LightQuality, Options};
use formats::bsp::{self, Size};
use formats::map::Map;
use formats::search::{Builtin, TextureSearch};
use formats::{Log, Severity};
use rayon::prelude::*;
use world::Game;

use crate::oracle::Oracle;
use crate::rooms::{GAMES, count};

pub fn corpus() -> PathBuf {
    std::env::var_os("HALFSPACE_CORPUS").expect("HALFSPACE_CORPUS names the corpus").into()
}

fn compile(path: &Path, target: Option<Game>) -> (Map, Compiled, Log) {
    let mut log = Log::default();
    let map = formats::map::parse(&std::fs::read(path).unwrap(), &mut log).unwrap();
    let textures = ["librequake/wads", "features"].map(|folder| corpus().join(folder));
    let mut search = TextureSearch::new(Some(path), &textures, None, Builtin::EMPTY).unwrap();
    let mut options = Options::default();
    (options.target, options.light, options.allow_leak) = (target, LightQuality::None, true);
    let compiled = bspc::compile(&map, &mut search, &options, &(), &mut log);
    (map, compiled.unwrap_or_else(|error| panic!("{}: {error:?}", path.display())), log)
}

/// The faults of the level as its file has it.
fn faults(path: &Path, map: &Map, compiled: Compiled, rays: usize) -> Vec<String> {
    let log = &mut Log::default();
    let file = bsp::write(&compiled.level, Size::Smallest, log).unwrap().bsp;
    let level = bsp::read(&file, log).unwrap().level;
    // No file keeps the lines, by which the oracle finds its brushes.

    let ours = &compiled.level.brushes[compiled.level.world().brushes];
    let solids = ours.iter().map(|brush| (brush.line, brush.contents)).collect();

    let mut faults = Oracle::with_contents(map, &level, &solids).faults(rays);
    let checked = bspc::check(&level);
    faults.extend(
        checked.iter().filter(|it| it.severity == Severity::Error).map(ToString::to_string),
    );
    faults
        .iter()
        .take(4)
        .map(|fault| format!("{} {:?}: {fault} (of {})", path.display(), level.game, faults.len()))
        .collect()
}

#[test]
#[ignore = "needs the corpus"]
fn real_maps_are_sealed_and_agree_with_their_brushes() {
    let folders = ["quake", "librequake/maps", "quake2/spirit", "quake2/qengine/maps"];
    let mut jobs = Vec::new();
    for folder in folders {
        let paths =
            std::fs::read_dir(corpus().join(folder)).unwrap().map(|entry| entry.unwrap().path());
        let games = if folder.starts_with("quake2") { &GAMES[1..] } else { &GAMES };
        for path in
            paths.filter(|path| path.extension().is_some_and(|extension| extension == "map"))
        {
            jobs.extend(games.iter().map(|&game| (path.clone(), game)));
        }
    }
    assert!(jobs.len() >= 33);
    let faults = jobs.par_iter().flat_map_iter(|(path, game)| {
        let (map, compiled, _) = compile(path, Some(*game));
        match &compiled.leak {
            Some(leak) => vec![format!("{} {game:?}: {}", path.display(), leak.error())],
            None => faults(path, &map, compiled, 4000),
        }
    });
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Any maps that `HALFSPACE_MAPS` lists, as PATH does: such as Half-Life's, which the corpus lacks.
#[test]
#[ignore = "needs a list of maps"]
fn listed_maps_agree_with_their_brushes() {
    let list = std::env::var_os("HALFSPACE_MAPS").expect("HALFSPACE_MAPS lists the maps");
    let faults = std::env::split_paths(&list).flat_map(|path| {
        let (map, compiled, _) = compile(&path, None);
        println!(
            "{}: {:?}, leaks: {}",
            path.display(),
            compiled.level.game,
            compiled.leak.is_some()
        );
        if compiled.leak.is_some() { Vec::new() } else { faults(&path, &map, compiled, 4000) }
    });
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Maps whose listed verdict is not about the map.
///
/// The mountain is a closed mesh whose every inner edge two brushes share, and the other compiler's
/// trail passes through a brush. In the rest the start stands in a sealed room: their verdict is a
/// warning about the hull of the large monsters, whose box does not fit there.
const SEALED_ALL_THE_SAME: [&str; 5] = [
    "q1_mountain.map",
    "qbsp_bmodel_mirrorinside_with_liquid.map",
    "qbsp_simple_worldspawn_detail_wall.map",
    "qbsp_simple_worldspawn_worldspawn.map",
    "qbsp_water_detail_illusionary_mirrorinside.map",
];

#[test]
#[ignore = "needs the corpus"]
fn feature_maps_get_their_verdicts() {
    let folder = corpus().join("features");
    let verdicts = std::fs::read_to_string(folder.join("VERDICTS.tsv")).unwrap();
    let mut wrong = Vec::new();
    for (name, expected) in verdicts.lines().map(|line| line.split_once('\t').unwrap()) {
        let game = if name.starts_with("q2_") { Game::Quake2 } else { Game::Quake1 };
        let (map, compiled, log) = compile(&folder.join(name), Some(game));
        let verdict = match compiled.leak {
            Some(_) => "leak",
            None if count(&log, "no-entity") + count(&log, "model") > 0 => "no-entity",
            None => "sealed",
        };
        let expected = if SEALED_ALL_THE_SAME.contains(&name) { "sealed" } else { expected };
        if verdict != expected {
            wrong.push(format!("{name}: {verdict}, not {expected}"));
        }
        // These two hide what is in plain view, or leave out a hull, on purpose.
        if !name.contains("visblocker") && name != "q1_hulls.map" {
            wrong.extend(faults(Path::new(name), &map, compiled, 1000));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
