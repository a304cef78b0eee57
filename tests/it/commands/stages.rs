//! The commands that start from a level.

use super::*;

/// With all that a file does not keep by itself: a group's keys, a fence, water and a vis blocker.
pub fn furnished() -> Map {
    let mut map = room();
    map.entities[0].keys.set("_bounce", 1);
    map.entities[0].brushes.insert(0, cuboid([-128, 64, 0], [0, 128, 16], "*water"));
    for (keys, brush) in [
        (
            Entity::new("func_group").with("_minlight", 90),
            cuboid([-16, -100, 0], [16, -60, 128], "brick"),
        ),
        (Entity::new("func_detail_fence"), cuboid([-64, -64, 0], [-32, -32, 32], "{grate")),
        (Entity::new("func_illusionary_visblocker"), cuboid([96, 96, 0], [128, 128, 128], "brick")),
    ] {
        map.entities.push(MapEntity { keys, brushes: vec![brush] });
    }
    map
}

#[test]
fn vis_and_light_alone_give_the_bytes_of_a_whole_compile() {
    let folder = Workspace::with(&furnished());
    for target in ["quake1", "quake2", "halflife", "hexen2"] {
        folder.run(&format!("compile room.map --target {target} --light-grid -o whole.bsp"), 0);
        folder.run(
            &format!("compile room.map --target {target} --light-grid --vis none --light none"),
            0,
        );
        folder.run("vis room.bsp", 0);
        folder.run("light room.bsp", 0);
        assert!(folder.read("room.bsp") == folder.read("whole.bsp"), "{target}");
    }
}

#[test]
fn a_level_with_no_lump_of_ours_is_vised_and_lit_and_keeps_lumps_that_we_do_not_know() {
    let folder = Workspace::with(&room());
    folder.run(
        "compile room.map --target quake1 --vis none --light none --set _noextendedsurfflags=1",
        0,
    );
    let bytes =
        formats::bsp::lumps::with_extra(&folder.read("room.bsp"), "THEIRS", Some(b"kept")).unwrap();
    folder.write("room.bsp", bytes);
    folder.run("vis room.bsp", 0);
    folder.run("light room.bsp", 0);
    let level = folder.level("room.bsp");
    assert!(
        level.visibility.is_some() && !level.luxels.is_empty() && folder.path("room.lit").exists()
    );
    assert_eq!(formats::bsp::lumps::extra(&folder.read("room.bsp"), "THEIRS").unwrap(), b"kept");
}

#[test]
fn a_stage_that_fails_leaves_the_level_as_it_was() {
    let mut leaking = room();
    leaking.entities[0].brushes.pop();
    let folder = Workspace::with(&leaking);
    folder.run("compile room.map --allow-leak", 0);
    let before = folder.read("room.bsp");
    assert!(folder.run("vis room.bsp", 1).stderr.contains("leaks"));
    folder.write("room.rad", "brick 1 2\n");
    assert!(folder.run("light room.bsp", 1).stderr.contains("room.rad:1"));
    assert!(folder.read("room.bsp") == before);
}

#[test]
fn a_levels_textures_and_brushes_come_out_again() {
    for target in ["quake1", "quake2", "halflife"] {
        let folder = Workspace::with(&room());
        folder.run(&format!("compile room.map --target {target}"), 0);
        folder.run("extract room.bsp -o parts", 0);
        assert!(String::from_utf8(folder.read("parts/room.ent")).unwrap().contains("func_door"));
        folder.run("decompile room.bsp -o again/room.map", 0);
        folder.run("compile again/room.map", 0);
        folder.run(
            &format!("compile room.map --target {target} --textures room.bsp -o borrowed.bsp"),
            0,
        );
        let texels = |name| folder.level(name).textures[world::Id::new(0)].mips.clone();
        assert!(
            texels("again/room.bsp") == texels("room.bsp")
                && texels("borrowed.bsp") == texels("room.bsp")
        );
    }
}

#[test]
fn a_level_goes_to_a_larger_format_and_back_unchanged() {
    let folder = Workspace::with(&furnished());
    for (target, large, small) in
        [("quake1", "bsp2", "bsp29"), ("quake2", "qbism", "q2bsp"), ("quake1", "hexen2", "bsp29")]
    {
        folder.run(&format!("compile room.map --target {target}"), 0);
        folder.run(&format!("convert room.bsp --to {large} -o large.bsp"), 0);
        assert_eq!(folder.level("large.bsp").faces, folder.level("room.bsp").faces);
        folder.run(&format!("convert large.bsp --to {small} -o back.bsp"), 0);
        assert!(large == "hexen2" || folder.read("back.bsp") == folder.read("room.bsp"));
    }
    folder.run("convert room.bsp --to hl", 0);
    assert_eq!(folder.level("room-hl.bsp").luxels, folder.level("room.bsp").luxels);
    assert!(folder.run("convert room.bsp --to q2bsp", 1).stderr.contains("decompile"));
}
