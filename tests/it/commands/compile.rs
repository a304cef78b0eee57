use formats::search::Builtin;
use world::Entity;

use super::{Workspace, cuboid, point, room};

#[test]
fn every_format_is_written_checked_and_reported() {
    let workspace = Workspace::with(&room());
    for (flags, format) in [
        ("--target quake1", "BSP29"),
        ("--target quake1 --large", "BSP2"),
        ("--target quake2", "IBSP"),
        ("--target quake2 --large", "QBSP"),
    ] {
        let run = workspace.run(&format!("compile room.map --prt --report r.json {flags}"), 0);
        assert!(run.stdout.contains(format) && run.stdout.contains("leaf faces"), "{}", run.stdout);
        assert!(workspace.run("check room.bsp", 0).stdout.ends_with(", 0 warnings\n"));
        assert_eq!(workspace.path("room.lit").exists(), format.starts_with("BSP"), "{format}");
        assert!(workspace.read("room.prt").starts_with(b"PRT1\n"));

        let report = workspace.json("r.json");
        let info = workspace.run("info room.bsp --json", 0).stdout;
        let info: serde_json::Value = serde_json::from_str(&info).unwrap();
        assert_eq!((&report["ok"], &info["format"]), (&true.into(), &format.into()));
        assert_eq!(
            (&report["level"]["faces"], &report["limits"]),
            (&info["faces"], &info["limits"])
        );
        assert_eq!((&info["models"], &info["textures_not_in_file"]), (&2.into(), &0.into()));
    }
}

#[test]
fn the_thread_count_changes_no_byte() {
    let workspace = Workspace::with(&room());
    workspace.run("compile room --threads 1 -o one.bsp", 0);
    workspace.run("compile room --threads 3 -o out/", 0);
    assert!(workspace.read("one.bsp") == workspace.read("out/room.bsp"));
}

#[test]
fn a_leak_fails_with_a_trail_that_goes_when_it_is_mended() {
    let mut map = room();
    map.entities[0].brushes.pop();
    let workspace = Workspace::with(&map);
    let stderr = workspace.run("compile room.map --report r.json", 1).stderr;
    assert!(stderr.contains("error: the level leaks") && stderr.contains("room.pts"), "{stderr}");
    assert!(workspace.path("room.pts").exists() && !workspace.path("room.bsp").exists());
    let report = workspace.json("r.json");
    assert_eq!((&report["ok"], &report["messages"][0]["code"]), (&false.into(), &"leak".into()));

    assert!(workspace.run("compile room.map --allow-leak", 0).stdout.contains("LEAKS"));
    assert!(workspace.path("room.pts").exists() && workspace.path("room.bsp").exists());
    workspace.write("room.map", room().to_text());
    workspace.run("compile room.map", 0);
    assert!(!workspace.path("room.pts").exists());
}

#[test]
fn a_missing_texture_gets_one_warning() {
    let workspace = Workspace::new();
    workspace.write("room.map", room().to_text().replace("brick", "no_such"));
    let stderr = workspace.run("compile room.map --quiet", 0).stderr;
    assert_eq!((stderr.matches("warning").count(), stderr.matches("no_such").count()), (1, 1));
    assert!(workspace.level("room.bsp").textures[world::Id::new(0)].placeholder);
}

#[test]
fn damaged_input_is_named_and_the_old_level_is_kept() {
    let workspace = Workspace::with(&room());
    workspace.run("compile room.map", 0);
    let (map, level) = (workspace.read("room.map"), workspace.read("room.bsp"));
    let wad = Builtin::EMPTY.wad(&world::Palette::default());
    workspace.write("cut.map", &map[..map.len() / 2]);
    workspace.write("cut.bsp", &level[..level.len() / 100]);
    workspace.write("cut.wad", &wad[..wad.len() - 9]);
    workspace.write("uses.map", room().to_text().replacen("{\n", "{\n\"wad\" \"cut.wad\"\n", 1));
    for (line, culprit) in [
        ("compile cut.map -o room.bsp", "cut.map:"),
        ("compile room.map --textures cut.wad", "cut.wad"),
        ("compile uses.map -o room.bsp", "cut.wad"),
        ("compile none.map -o room.bsp", "none.map"),
        ("compile room.bsp", "not a map"),
        ("compile room.map -o room.map", "overwrite"),
        ("compile room.map -o base.WAD", "overwrite"),
        ("compile room.map -o room.map/room.bsp", "not a folder"),
        ("compile room.map --report room.map", "overwrite"),
        ("info cut.map", "cut.map:"),
        ("info cut.wad", "cut.wad"),
        ("info cut.bsp", "cut.bsp"),
        ("check cut.bsp", "cut.bsp"),
        ("check room.map", "not a Quake"),
    ] {
        let stderr = workspace.run(line, 1).stderr;
        assert!(stderr.contains("error: ") && stderr.contains(culprit), "{line}: {stderr}");
    }
    assert!((workspace.read("room.map"), workspace.read("room.bsp")) == (map, level));
    workspace.run("compile room.map --vis loads", 2);
}

#[test]
fn an_update_of_entities_keeps_the_light_and_its_styles() {
    let lamp = |name| point(Entity::new("light").with("targetname", name), "32 32 64");
    let mut map = room();
    map.entities.extend([lamp("a"), lamp("b")]);
    let workspace = Workspace::with(&map);
    workspace.run("compile room.map --only-entities", 1);
    workspace.run("compile room.map", 0);
    let old = workspace.level("room.bsp");

    map.entities.splice(4.., [lamp("new"), lamp("b")]);
    workspace.write("room.map", map.to_text());
    let stderr = workspace.run("compile room.map --only-entities -q", 0).stderr;
    assert_eq!(stderr.matches("warning").count(), 1, "{stderr}");
    let new = workspace.level("room.bsp");
    assert_eq!((new.entities[4].get("style"), new.entities[5].get("style")), (None, Some("33")));
    assert!(new.luxels == old.luxels && !new.luxels.is_empty());

    map.entities[3].brushes = vec![cuboid([64, -32, 0], [96, 32, 96], "brick")];
    workspace.write("room.map", map.to_text());
    assert!(workspace.run("compile room.map --only-entities", 1).stderr.contains("func_door"));
    assert!(workspace.level("room.bsp") == new);
}

#[test]
fn a_wall_of_the_built_in_skip_texture_seals() {
    let mut map = room();
    map.entities[0].brushes[5] = cuboid([-144, -144, 128], [144, 144, 144], "skip");
    Workspace::with(&map).run("compile room.map --target quake1", 0);
}

#[test]
fn the_inside_of_the_sky_is_not_counted_as_an_open_leaf() {
    let mut map = room();
    map.entities[0].brushes[5] = cuboid([-144, -144, 128], [144, 144, 144], "sky");
    let workspace = Workspace::with(&map);
    workspace.run("compile room.map --target quake1 --report room.json", 0);
    let level = &workspace.json("room.json")["level"];
    assert!(level["open_leaves"] == 1 && level["mean_visible_leaves"] == 1.0, "{level}");
}

#[test]
fn a_flag_of_ericw_tools_is_a_usage_error_that_names_ours() {
    let workspace = Workspace::with(&room());
    for (theirs, ours) in
        [("-onlyents", "--only-entities"), ("-q2bsp", "--target"), ("-omitdetail", "--help")]
    {
        assert!(workspace.run(&format!("compile room.map {theirs}"), 2).stderr.contains(ours));
    }
    assert!(!workspace.path("nlyents").exists() && !workspace.path("room.bsp").exists());
}

#[test]
fn set_overrules_a_key_of_worldspawn() {
    let workspace = Workspace::with(&room());
    workspace.run("compile room.map --set message=Hello", 0);
    assert!(workspace.read("room.bsp").windows(17).any(|bytes| bytes == b"\"message\" \"Hello\""));
}
