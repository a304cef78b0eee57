//! The rule for outputs, held against every command that writes.

use std::fs;

use image::{Rgb, RgbImage};

use super::{Workspace, room};

/// A command, the flag that makes it write other bytes, and the files that it writes.
#[rustfmt::skip]
const WRITERS: &[(&str, &str, &[&str])] = &[
    ("compile room.map --target quake1 --prt --report r.json", "--light fast", &["room.bsp", "room.lit", "room.prt", "r.json"]),
    ("compile leaks.map --allow-leak", "--large", &["leaks.bsp", "leaks.pts"]),
    ("texture wall.png -o a.wad --save-palette a.lmp", "--palette halfspace", &["a.wad", "a.lmp"]),
    ("texture wall.png -o wals", "--size 32", &["wals/wall.wal"]),
    ("plan plan.png -o plan.map --preview seen.png --scale 4", "--open-sky", &["plan.map", "seen.png"]),
    ("terrain -o land.map --save land.png --error 64", "--seed 7", &["land.map", "land.png"]),
    ("terrain -o hills.map --save land.raw --error 64", "--seed 7", &["land.raw"]),
    ("explain room.map -o handout", "--splits 2", &["handout/index.html", "handout/tree.svg"]),
    ("trenchbroom --dir games --force", "--verbose", &["games/Halfspace/Halfspace.fgd"]),
    ("halfspace shot room.map --size 64x48 -o shot.png", "--angles=0,90", &["shot.png"]),
    ("halfspace replay room.map --input keys.txt --trace t.csv --save a.save", "--fps 10", &["t.csv", "a.save"]),
];

/// A command, and the input that it names as an output.
const SLIPS: &[(&str, &str)] = &[
    ("compile room.map -o room.map", "room.map"),
    ("compile room.map --palette colours --report colours", "colours"),
    ("texture wall.png -o a.wad --save-palette wall.png", "wall.png"),
    ("texture wall.png -o a.wad --save-palette ./games/../wall.png", "wall.png"),
    ("plan plan.png -o a.map --preview plan.png --scale 4", "plan.png"),
    ("halfspace shot room.map --size 64x48 -o room.map", "room.map"),
    ("halfspace shot room.map --size 64x48 --palette colours -o colours", "colours"),
    ("halfspace replay room.map --input keys.txt --trace keys.txt", "keys.txt"),
    ("halfspace replay room.map --input keys.txt --trace t.csv --save room.map", "room.map"),
];

fn desk_with_inputs() -> Workspace {
    let workspace = Workspace::with(&room());
    let mut leaks = room();
    leaks.entities[0].brushes.pop();
    workspace.write("leaks.map", leaks.to_text());
    workspace.write("keys.txt", "0.2 forward");
    workspace.write("colours", formats::palette::QUAKE.colors.as_flattened());
    let wall = RgbImage::from_fn(16, 16, |x, y| Rgb([16 * x as u8, 16 * y as u8, 0]));
    wall.save(workspace.path("wall.png")).unwrap();
    let is_wall = |x: u32, y: u32| (50..56).contains(&x.abs_diff(64).max(y.abs_diff(64)));
    let plan = RgbImage::from_fn(128, 128, |x, y| Rgb([if is_wall(x, y) { 0 } else { 255 }; 3]));
    plan.save(workspace.path("plan.png")).unwrap();
    for folder in ["wals", "handout", "games/Halfspace"] {
        fs::create_dir_all(workspace.path(folder)).unwrap();
    }
    workspace
}

#[test]
fn every_command_keeps_a_persons_work_and_piles_up_none_of_its_own() {
    let workspace = desk_with_inputs();
    for (line, change, files) in WRITERS {
        files.iter().for_each(|file| workspace.write(file, "made by hand"));
        let said = workspace.run(line, 0).stderr;
        let is_said = |file: &&str| said.contains(&format!("{file}.old1"));
        assert!(files.iter().all(is_said) || said.contains("more like it"), "{line}: {said}");

        workspace.run(&format!("{line} {change}"), 0);
        let edited = |file: &str| [workspace.read(file), b"edited".to_vec()].concat();
        let edits: Vec<_> = files.iter().map(|file| edited(file)).collect();
        files.iter().zip(&edits).for_each(|(file, edit)| workspace.write(file, edit));
        workspace.run(line, 0);
        for (file, edit) in files.iter().zip(edits) {
            assert_eq!(workspace.read(&format!("{file}.old1")), b"made by hand", "{file}");
            assert!(workspace.read(&format!("{file}.old2")) == edit, "{file}");
            assert!(!workspace.path(&format!("{file}.old3")).exists(), "{file}");
        }
    }
}

#[test]
fn no_command_writes_over_its_input() {
    let workspace = desk_with_inputs();
    for (line, input) in SLIPS {
        let before = workspace.read(input);
        assert!(workspace.run(line, 1).stderr.contains("would overwrite"), "{line}");
        assert!(workspace.read(input) == before, "{line}");
    }
}

#[test]
fn an_outdated_lit_is_removed_only_if_it_is_ours() {
    let workspace = Workspace::with(&room());
    workspace.run("compile room.map --target quake1", 0);
    workspace.run("compile room.map --target quake1 --light none", 0);
    assert!(!workspace.path("room.lit").exists() && !workspace.path("room.lit.old1").exists());

    workspace.write("room.lit", "painted by hand");
    workspace.run("compile room.map --target quake1 --light none", 0);
    assert!(
        !workspace.path("room.lit").exists()
            && workspace.read("room.lit.old1") == b"painted by hand"
    );
}
