//! What users stored with a release opens whole in every later one.
//!
//! The files in `tests/stored` are never made again: a new version of a format adds its own. The
//! stored saved game is with the game's tests, and the recovery file with the editor's.

use std::path::{Path, PathBuf};
use std::process::Command;

use formats::{Log, bsp, map};
use glam::Vec3;
use world::{Game, Sweep};

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name)
}

fn read(name: &str) -> Vec<u8> {
    std::fs::read(stored(name)).unwrap()
}

/// Runs a program among the stored files, and gives what it wrote to the file that ends the line.
fn output(program: &str, line: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let (words, name) = line.rsplit_once(' ').unwrap();
    let path = folder.path().join(name);
    let mut command = Command::new(program);
    let run = command.args(words.split(' ')).arg(&path).current_dir(stored("")).output().unwrap();
    let said = String::from_utf8_lossy(&run.stderr);
    assert!(run.status.success() && !said.contains("warning"), "{line}: {said}");
    std::fs::read(path).unwrap()
}

#[test]
fn levels_keep_their_entities_textures_colours_and_brushes() {
    for (name, game) in [("room-quake1.bsp", Game::Quake1), ("room-quake2.bsp", Game::Quake2)] {
        let log = &mut Log::default();
        let level = bsp::read(&read(name), log).unwrap().level;
        log.append(bspc::check(&level));
        assert!(log.is_empty(), "{name}: {log:?}");
        assert_eq!((level.game, level.models.len(), level.brushes.len()), (game, 2, 7));
        assert_eq!(level.entities[0].get("message"), Some("A stored room"));
        assert_eq!(level.palette == formats::palette::QUAKE, game == Game::Quake1);
        assert!(level.textures.iter().any(|it| it.name == "brick" && !it.placeholder));
        assert!(level.luxels.iter().any(|&[red, _, blue]| red / 2 > blue), "the light is red");
        // The wall is at 96, and the player's box reaches 16.
        let [start, end] = [0.0, 200.0].map(|y| Vec3::new(0.0, y, 30.0));
        assert!((level.trace(&Sweep::player(start, end)).end.y - 80.0).abs() < 0.1);
    }
}

#[test]
fn a_replay_walks_to_the_same_wall_in_a_map_and_in_its_levels() {
    for level in ["room.map", "room-quake1.bsp", "room-quake2.bsp"] {
        let line = format!("replay {level} --input keys.txt --trace path.csv");
        let path = String::from_utf8(output(env!("CARGO_BIN_EXE_halfspace"), &line)).unwrap();
        let x: f32 = path.lines().last().unwrap().split(',').nth(1).unwrap().parse().unwrap();
        assert!((x - (64.0 - 16.0)).abs() < 0.1, "{level}: {x}");
    }
}

#[test]
fn a_height_file_keeps_its_heights_and_textures() {
    let line = "plan plan.png --heights plan.hgts --scale 8 -o plan.map";
    let map = map::parse(&output(env!("CARGO_BIN_EXE_bspc"), line), &mut Log::default()).unwrap();
    let faces = map.entities.iter().flat_map(|it| &it.brushes).flat_map(|brush| &brush.faces);
    let mut tops = faces.filter(|face| face.points.iter().all(|point| point.z == 32.0));
    assert!(tops.any(|face| face.texture == "parquet"));
}

#[test]
fn settings_keep_every_value() {
    let (file, log) = (read("settings.txt"), &mut Log::default());
    // Each line is written from the value in use, so one that was lost would show.
    let again = engine::Settings::parse(&file, log).unwrap().to_text();
    assert!(log.is_empty(), "{log:?}");
    assert!(again.as_bytes().starts_with(&file), "{again}");
}
