//! The `bspc` program, run as a user runs it.

mod compile;
mod drop_in;
mod explain;
mod inspect;
mod outputs;
mod plan;
mod stages;
mod texture;
mod trenchbroom;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use formats::map::{Map, MapBrush, MapEntity};
use glam::DVec3;
use serde_json::Value;
use world::Entity;

/// An empty folder to run `bspc` in.
struct Workspace(tempfile::TempDir);

struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Workspace {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `map` in it as room.map.
    fn with(map: &Map) -> Self {
        let workspace = Self::new();
        workspace.write("room.map", map.to_text());
        workspace
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    fn level(&self, name: &str) -> world::Level {
        formats::bsp::read(&self.read(name), &mut formats::Log::default()).unwrap().level
    }

    /// `line` is for `bspc`, unless it starts with `halfspace`.
    fn command(&self, line: &str) -> Command {
        let (program, line) = match line.strip_prefix("halfspace ") {
            Some(line) => (env!("CARGO_BIN_EXE_halfspace"), line),
            None => (env!("CARGO_BIN_EXE_bspc"), line),
        };
        let mut command = Command::new(program);
        command.env("XDG_CACHE_HOME", self.path(".cache"));
        command.args(line.split(' ')).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE");
        command
    }

    #[track_caller]
    fn run(&self, line: &str, status: i32) -> Run {
        let output = self.command(line).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        let run = Run { status: output.status.code(), stdout, stderr };
        assert_eq!(run.status, Some(status), "bspc {line}\n{}{}", run.stdout, run.stderr);
        assert!(!(run.stdout.clone() + &run.stderr).contains('\x1b'), "colour off a terminal");
        run
    }
}

pub fn cuboid(min: [i32; 3], max: [i32; 3], texture: &str) -> MapBrush {
    let [min, max] = [min, max].map(|corner| DVec3::from(corner.map(f64::from)));
    MapBrush::cuboid(min, max, texture)
}

fn point(keys: Entity, origin: &str) -> MapEntity {
    MapEntity { keys: keys.with("origin", origin), brushes: Vec::new() }
}

/// A sealed room with a start, a red light and a door. The world's last brush is its ceiling.
pub fn room() -> Map {
    let walls = vec![
        cuboid([-144, -144, -16], [144, 144, 0], "brick"),
        cuboid([-144, -144, 0], [-128, 144, 128], "brick"),
        cuboid([128, -144, 0], [144, 144, 128], "brick"),
        cuboid([-128, -144, 0], [128, -128, 128], "brick"),
        cuboid([-128, 128, 0], [128, 144, 128], "brick"),
        cuboid([-144, -144, 128], [144, 144, 144], "brick"),
    ];
    let door = vec![cuboid([64, -32, 0], [72, 32, 96], "brick")];
    let entities = vec![
        MapEntity { keys: Entity::new("worldspawn"), brushes: walls },
        point(Entity::new("info_player_start"), "-64 0 32"),
        point(Entity::new("light").with("_color", "255 64 32"), "0 0 96"),
        MapEntity { keys: Entity::new("func_door"), brushes: door },
    ];
    Map { entities, ..Map::default() }
}
