//! `qbsp`, `vis`, `light`, `bsputil` and `bspinfo`, as a build script calls them.

use super::stages::furnished;
use super::*;

fn installed(map: &Map) -> Workspace {
    let folder = Workspace::with(map);
    folder.run("drop-in tools", 0);
    folder
}

impl Workspace {
    /// Gives all that it printed.
    #[track_caller]
    fn tool(&self, line: &str, status: i32) -> String {
        let mut words = line.split(' ');
        let mut command = Command::new(self.path("tools").join(words.next().unwrap()));
        let output = command
            .args(words)
            .env("XDG_CACHE_HOME", self.path(".cache"))
            .current_dir(self.0.path())
            .output()
            .unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{line}\n{text}");
        text
    }
}

#[test]
fn a_scripts_three_steps_give_a_level_and_its_files() {
    let folder = installed(&furnished());
    let said = folder.tool("qbsp -transwater -splitturb -bspx room", 0);
    assert!(said.contains("WARNING: unable to find texture brick"));
    assert!(folder.read("room.prt").starts_with(b"PRT2"));
    folder.tool("vis -noambientsky -level 4 room.bsp", 0);
    folder.tool("light -extra4 -bounce 2 -dirt -soft -lux -threads 1 room", 0);
    let level = folder.level("room.bsp");
    assert!(level.game == world::Game::Quake1 && level.visibility.is_some());
    assert_eq!(level.entities[0], furnished().entities[0].keys, "flags are for one run");
    for name in ["room.lit", "room.lux", "room.log", "room-vis.log", "room-light.log"] {
        assert!(folder.path(name).is_file(), "{name}");
    }
    assert!(folder.tool("bspinfo room.bsp", 0).contains("BRUSHLIST"));
}

#[test]
fn a_flag_overrules_the_key_of_its_name() {
    let mut map = room();
    map.entities.remove(2);
    map.entities[0].keys.set("_minlight", 20);
    let folder = installed(&map);
    folder.tool("qbsp room.map", 0);
    folder.tool("light -light 100 room.bsp", 0);
    assert!(folder.level("room.bsp").luxels.iter().all(|luxel| *luxel == [50; 3]));
}

#[test]
fn a_leak_is_a_warning_unless_it_is_tested_for_and_then_vis_fails() {
    let mut leaking = room();
    leaking.entities[0].brushes.pop();
    let folder = installed(&leaking);
    folder.tool("qbsp -leaktest room", 1);
    assert!(folder.path("room.pts").is_file() && !folder.path("room.bsp").exists());
    folder.tool("qbsp room", 0);
    assert!(!folder.path("room.prt").exists());
    folder.tool("vis room", 1);
    folder.tool("light room", 0);
}

#[test]
fn a_bad_flag_is_named_and_nothing_is_written() {
    let folder = installed(&room());
    for (line, named) in [
        ("qbsp -nosuch room", "nosuch"),
        ("qbsp -subdivide many room", "subdivide"),
        ("qbsp -scale 2 room", "-scale"),
        ("qbsp", "usage"),
    ] {
        assert!(folder.tool(line, 1).contains(named), "{line}");
    }
    assert!(!folder.path("room.bsp").exists());
}

#[test]
fn bsputil_changes_one_lump_and_leaves_the_rest() {
    let folder = installed(&room());
    folder.tool("qbsp -q2bsp room other.bsp", 0);
    let before = folder.read("other.bsp");
    folder.tool("bsputil --extract-entities other.bsp", 0);
    folder.tool(
        "bsputil --insert-bspx-lump NOTES other.ent --extract-bspx-lump NOTES notes other.bsp",
        0,
    );
    assert_eq!(folder.read("notes"), folder.read("other.ent"));
    folder
        .tool("bsputil --remove-bspx-lump NOTES --replace-entities other.ent --check other.bsp", 0);
    assert!(folder.read("other.bsp") == before);
}

#[test]
fn a_program_that_is_in_the_way_is_kept() {
    let folder = Workspace::new();
    folder.write(&format!("qbsp{}", std::env::consts::EXE_SUFFIX), "theirs");
    folder.run("drop-in .", 0);
    folder.run("drop-in .", 0);
    assert_eq!(folder.read(&format!("qbsp{}.old1", std::env::consts::EXE_SUFFIX)), b"theirs");
}
