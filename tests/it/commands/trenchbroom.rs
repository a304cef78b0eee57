use super::Desk;

#[test]
fn the_first_map_compiles_and_a_mappers_edits_are_kept() {
    let desk = Desk::new();
    desk.run("trenchbroom --dir games", 0);
    let config = desk.json("games/Halfspace/GameConfig.cfg");
    assert_eq!(config["faceattribs"]["contentflags"][27]["name"], "detail");
    let ours = (halfspace::BUILTIN.palette)();
    for (map, palette) in [("first", ours), ("first-quake1", formats::palette::QUAKE)] {
        let line = format!("compile games/Halfspace/{map}.map -o first.bsp -q");
        assert_eq!(desk.run(&line, 0).stderr, "");
        assert!(desk.level("first.bsp").palette == palette, "{map}");
    }

    let fgd = "games/Halfspace/Halfspace.fgd";
    desk.write(fgd, "mine");
    assert!(desk.run("trenchbroom --dir games", 0).stderr.contains("Halfspace.fgd is kept"));
    assert_eq!(desk.read(fgd), b"mine");
    desk.run("trenchbroom --dir games --force", 0);
    assert!(desk.read(fgd).starts_with(b"@BaseClass"));
}

#[test]
fn profiles_join_a_mappers_own_once() {
    let (desk, name) = (Desk::new(), "Quake/CompilationProfiles.cfg");
    std::fs::create_dir(desk.path("Quake")).unwrap();
    desk.write(name, r#"{"version": 1, "profiles": [{"name": "Mine", "tasks": []}]}"#);
    desk.run("trenchbroom --dir . --add-to Quake", 0);
    desk.run("trenchbroom --dir . --add-to Quake", 0);
    let profiles = desk.json(name)["profiles"].take();
    assert_eq!((&profiles[0]["name"], profiles.as_array().unwrap().len()), (&"Mine".into(), 5));

    desk.write(name, "{ // by hand");
    desk.run("trenchbroom --dir . --add-to Quake", 1);
    assert_eq!(desk.read(name), b"{ // by hand");
}
