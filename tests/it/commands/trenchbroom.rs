use super::{Workspace, room};

#[test]
fn the_first_map_compiles_and_a_mappers_edits_are_kept() {
    let workspace = Workspace::new();
    workspace.run("trenchbroom --dir games", 0);
    let config = workspace.json("games/Halfspace/GameConfig.cfg");
    assert_eq!(config["faceattribs"]["contentflags"][27]["name"], "detail");
    let ours = (halfspace::BUILTIN.palette)();
    for (map, palette) in [("first", ours), ("first-quake1", formats::palette::QUAKE)] {
        let line = format!("compile games/Halfspace/{map}.map -o first.bsp -q");
        assert_eq!(workspace.run(&line, 0).stderr, "");
        assert!(workspace.level("first.bsp").palette == palette, "{map}");
    }

    let fgd = "games/Halfspace/Halfspace.fgd";
    workspace.write(fgd, "mine");
    assert!(workspace.run("trenchbroom --dir games", 0).stderr.contains("Halfspace.fgd is kept"));
    assert_eq!(workspace.read(fgd), b"mine");
    workspace.run("trenchbroom --dir games --force", 0);
    assert!(workspace.read(fgd).starts_with(b"@BaseClass"));
}

#[test]
fn profiles_join_a_mappers_own_once() {
    let (workspace, name) = (Workspace::new(), "Quake/CompilationProfiles.cfg");
    std::fs::create_dir(workspace.path("Quake")).unwrap();
    workspace.write(name, r#"{"version": 1, "profiles": [{"name": "Mine", "tasks": []}]}"#);
    workspace.run("trenchbroom --dir . --add-to Quake", 0);
    workspace.run("trenchbroom --dir . --add-to Quake", 0);
    let profiles = workspace.json(name)["profiles"].take();
    assert_eq!((&profiles[0]["name"], profiles.as_array().unwrap().len()), (&"Mine".into(), 5));

    workspace.write(name, "{ // by hand");
    workspace.run("trenchbroom --dir . --add-to Quake", 1);
    assert_eq!(workspace.read(name), b"{ // by hand");
}

#[test]
fn each_profile_compiles_an_export_for_its_own_game_with_no_game_path_set() {
    let workspace = Workspace::new();
    for flags in ["", " --add-to Quake", " --add-to Quake2"] {
        workspace.run(&format!("trenchbroom --dir .{flags}"), 0);
    }
    // Left to the map, one with a `wad` key would be for Quake, and one without for Quake 2.
    let mut with_wad = room();
    with_wad.entities[0].keys.set("wad", "halfspace.wad");
    for (game, profile, map, format) in [
        ("Quake", 1, room(), "BSP29"),
        ("Quake2", 1, with_wad.clone(), "IBSP"),
        ("Halfspace", 1, with_wad, "IBSP"),
        ("Halfspace", 4, room(), "BSP29"),
    ] {
        workspace.write("a-compile.map", map.to_text());
        let config = workspace.json(&format!("{game}/CompilationProfiles.cfg"));
        let line = config["profiles"][profile]["tasks"][1]["parameters"].as_str().unwrap();
        assert!(!line.contains(r#" "${GAME_DIR_PATH}""#));
        let values =
            [("${WORK_DIR_PATH}", "."), ("${MAP_BASE_NAME}", "a"), ("${GAME_DIR_PATH}", "")];
        let line = values.iter().fold(line.replace('"', ""), |line, it| line.replace(it.0, it.1));
        assert!(workspace.run(&line, 0).stdout.contains(&format!("({format},")), "{game}: {line}");
    }
    // What the editor makes of an empty "", in a profile that a mapper wrote.
    workspace.run("compile a-compile.map --textures \"", 0);
}
