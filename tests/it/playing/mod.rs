//! The `halfspace` program, run as a user runs it, with no display.

mod corpus;

use std::fs;
use std::path::Path;
use std::process::Command;

use bspc::{LightQuality, Options, VisQuality};
use formats::map::Map;
use formats::search::{Builtin, TextureSearch};
use formats::{Log, bsp};
use glam::DVec3;
use tempfile::TempDir;
use world::{Game, Level};

/// A folder that holds one level, compiled in haste, as level.bsp.
struct Arcade {
    folder: TempDir,
    level: Level,
}

impl Arcade {
    fn new(map: &Map, target: Game) -> Self {
        let mut options = Options::default();
        (options.target, options.vis, options.light) =
            (Some(target), VisQuality::Fast, LightQuality::None);
        let (mut search, log) = (TextureSearch::in_memory(halfspace::BUILTIN), &mut Log::default());
        let level = bspc::compile(map, &mut search, &options, &(), log).unwrap().level;
        let folder = tempfile::tempdir().unwrap();
        let written = bsp::write(&level, bsp::Size::Smallest, log).unwrap();
        fs::write(folder.path().join("level.bsp"), written.bsp).unwrap();
        Self { folder, level }
    }

    fn courtyard(target: Game) -> Self {
        Self::builtin(Builtin::LEVEL, target)
    }

    fn builtin(file: &str, target: Game) -> Self {
        let text = (halfspace::BUILTIN.file)(file).unwrap();
        Self::new(&formats::map::parse(text, &mut Log::default()).unwrap(), target)
    }

    /// Runs the program, and gives its stdout and then its stderr.
    #[track_caller]
    fn run(&self, line: &str, status: i32) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_halfspace"));
        command.args(line.split(' ')).current_dir(&self.folder).env_remove("DISPLAY");
        let output = command.output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "halfspace {line}\n{printed}");
        printed
    }

    fn shot(&self, flags: &str) -> image::RgbImage {
        self.run(&format!("shot level.bsp -o shot.png --size {flags}"), 0);
        image::open(self.folder.path().join("shot.png")).unwrap().into_rgb8()
    }

    /// The origin at each frame, and what was printed.
    fn replay(&self, keys: &str, fps: u32) -> (Vec<DVec3>, String) {
        fs::write(self.folder.path().join("keys.txt"), keys).unwrap();
        let story =
            self.run(&format!("replay level.bsp --input keys.txt --fps {fps} --trace path.csv"), 0);
        (read_trace(&self.folder.path().join("path.csv"), fps), story)
    }
}

fn read_trace(path: &Path, fps: u32) -> Vec<DVec3> {
    let text = fs::read_to_string(path).unwrap();
    let rows = text.strip_prefix("t,x,y,z\n").unwrap().lines().zip(0..).map(|(row, frame)| {
        let numbers: Vec<f64> = row.split(',').map(|number| number.parse().unwrap()).collect();
        assert!((numbers[0] - f64::from(frame) / f64::from(fps)).abs() < 1e-6, "{row}");
        DVec3::from_slice(&numbers[1..])
    });
    rows.collect()
}

#[test]
fn a_replay_finishes_the_short_game() {
    let text = (halfspace::BUILTIN.file)("maps/vespers.map").unwrap();
    let map = formats::map::parse(text, &mut Log::default()).unwrap();
    let keys = include_str!("../../replays/vespers.txt");
    let (_, story) = Arcade::new(&map, Game::Quake2).replay(keys, 30);
    let advice = "after a change to the map or the rules: REMAKE_REPLAY=1 cargo test --lib vespers";
    assert!(story.contains("exit to") && !story.contains("death"), "{story}\n{advice}");
}

#[test]
fn a_shot_is_taken_from_the_start_unless_told_otherwise() {
    let arcade = Arcade::courtyard(Game::Quake2);
    let start =
        arcade.level.entities.iter().find(|it| it.classname() == "info_player_start").unwrap();
    let DVec3 { x, y, z } = start.origin().unwrap() + DVec3::Z * 22.0;
    let DVec3 { x: pitch, y: yaw, .. } = start.vector("angles").unwrap();
    let usual = arcade.shot("101x67");
    assert_eq!(usual.dimensions(), (101, 67));
    assert!(
        usual
            == arcade.shot(&format!("101x67 --pos {x},{y},{z} --angles={pitch},{yaw} --threads 1"))
    );
    assert!(usual != arcade.shot(&format!("101x67 --angles -40,{yaw}")));
    assert!(usual != arcade.shot("101x67 --world-only"), "the gate is a door");
}

#[test]
fn bench_turns_about_at_every_start() {
    let arcade = Arcade::courtyard(Game::Quake2);
    let starts =
        arcade.level.entities.iter().filter(|it| it.classname().starts_with("info_player"));
    let printed = arcade.run("--simd scalar bench level.bsp --size 16x12 --threads 3 --json", 0);
    let report: serde_json::Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(report["frames"], starts.count() * 64);
    assert_eq!((&report["threads"], &report["simd"]), (&3.into(), &"scalar".into()));
    for key in ["ms_per_frame", "p99_ms", "cold_ms_per_frame"] {
        assert!(report[key].as_f64().unwrap() > 0.0);
    }
}

#[test]
fn mistakes_get_a_cause_and_the_right_status() {
    let arcade = Arcade::courtyard(Game::Quake1);
    fs::write(arcade.folder.path().join("keys.txt"), "1 forward\n2 sideways").unwrap();
    for (line, status, cause) in [
        ("missing.bsp", 1, "missing.bsp"),
        ("shot keys.txt -o a.png", 1, "keys.txt"),
        ("shot level.bsp -o level.bsp/a.png", 1, "cannot write"),
        ("replay level.bsp --input keys.txt --trace a.csv", 1, "keys.txt:2"),
        ("shot level.bsp -o a.png --size 0x10", 2, "WIDTHxHEIGHT"),
        ("shot level.bsp -o a.png --pos=1,nan,3", 2, "X,Y,Z"),
        ("bench --simd mmx", 2, "mmx"),
        ("level.bsp bench", 2, "the command comes first"),
    ] {
        let printed = arcade.run(line, status);
        assert!(printed.contains(cause), "halfspace {line}\n{printed}");
    }
    if cfg!(target_os = "linux") {
        assert!(arcade.run("level.bsp", 1).contains("halfspace shot"));
    }
}

#[test]
fn the_house_and_the_crucible_can_be_walked_round() {
    // The study, the terrace, the jetty and the hall.
    let house = [[-280, -140, 24], [0, 400, 24], [0, 900, -36], [0, 220, 24]];
    // The bridge, the library, the cistern and the chapel.
    let crucible = [[0, 0, 216], [212, -680, 216], [800, 0, 24], [0, 864, 120]];
    for (file, keys, places) in [
        ("maps/house.map", include_str!("../../replays/house.txt"), house),
        ("maps/crucible.map", include_str!("../../replays/crucible.txt"), crucible),
    ] {
        let (path, story) = Arcade::builtin(file, Game::Quake2).replay(keys, 20);
        assert!(!story.contains("warning"), "{file}: {story}");
        let mut path = path.into_iter();
        for place in places.map(|place| glam::IVec3::from(place).as_dvec3()) {
            assert!(path.any(|at| at.distance(place) < 48.0), "{file}: never at {place}");
        }
    }
}

#[test]
fn a_replay_tours_the_built_in_level() {
    for target in [Game::Quake1, Game::Quake2] {
        let (path, _) =
            Arcade::courtyard(target).replay(include_str!("../../replays/courtyard.txt"), 20);
        let mut path = path.into_iter();
        let behind_the_gate = DVec3::new(0.0, 1000.0, 96.0);
        let on_the_gallery = DVec3::new(400.0, -340.0, 232.0);
        for place in [behind_the_gate, on_the_gallery] {
            assert!(path.any(|at| at.distance(place) < 48.0), "{target:?}: never at {place}");
        }
    }
}
