//! What each edit does, on cases that can be worked out by hand.

use glam::DVec2;
use world::Entity;

use super::*;

fn keys_after(keys: Entity, by: DAffine3) -> String {
    let mut document = open(SAMPLE);
    let item = document.apply(&Edit::AddEntity { keys }).unwrap()[0];
    document.apply(&transform(item, by)).unwrap();
    let pairs = document.entity_of(item).unwrap().keys.pairs().skip(1);
    pairs.map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(", ")
}

#[test]
fn an_entity_turns_and_grows_by_the_keys_of_its_class() {
    let at = |class| Entity::new(class).with("origin", "64 0 8");
    let [left, tip] =
        [DAffine3::from_rotation_z, DAffine3::from_rotation_y].map(|turn| turn(90f64.to_radians()));
    let cases = [
        (at("info_player_start").with("angle", 315), left, "origin=0 64 8, angle=45"),
        (at("monster_knight"), left, "origin=0 64 8, angle=90"),
        (at("light").with("angle", 40), left, "origin=0 64 8, angle=40"),
        (at("light").with("mangle", "10 -30 0"), left, "origin=0 64 8, mangle=100 -30 0"),
        (at("light").with("mangle", "0 60 0"), tip, "origin=8 0 -64, mangle=0 -30 0"),
        (at("misc_model").with("angle", 90), tip, "origin=8 0 -64, angle=90, angles=0 90 90"),
        (at("misc_model"), DAffine3::from_scale(DVec3::splat(2.0)), "origin=128 0 16, scale=2"),
        (
            at("misc_model"),
            DAffine3::from_scale(dvec3(-1.0, 1.0, 1.0)),
            "origin=-64 0 8, angle=180",
        ),
    ];
    for (keys, by, expected) in cases {
        assert_eq!(keys_after(keys, by), expected);
    }
    let mut document = open(SAMPLE);
    document
        .apply(&transform(brush(&document, 2), DAffine3::from_rotation_x(90f64.to_radians())))
        .unwrap();
    assert!(text(&document).contains("\"angle\" \"-1\""), "a door that slid along y now rises");
}

#[test]
fn a_drag_is_one_step_that_starts_afresh_each_time() {
    let mut document = open(SAMPLE);
    let copy = document.extend(&Edit::Duplicate { items: vec![brush(&document, 0)] }).unwrap()[0];
    for x in [8.0, 500.0, 128.0] {
        document.drag(&shift(copy, x, 0.0, 0.0)).unwrap();
    }
    assert!(document.drag(&shift(copy, 1e9, 0.0, 0.0)).is_err());
    document.commit();
    assert_eq!(document.bounds(&[copy]).min, dvec3(128.0, 0.0, 0.0));
    assert_eq!((document.undo(), text(&document)), (Some("duplicate"), SAMPLE.to_owned()));

    // One that ends where it began, or is cancelled, is no step, and Redo is still there.
    let first = brush(&document, 0);
    [8.0, 0.0].iter().for_each(|&x| _ = document.drag(&shift(first, x, 0.0, 0.0)).unwrap());
    document.commit();
    document.drag(&add_box(DVec3::ONE)).unwrap();
    document.cancel();
    assert!(!document.is_unsaved() && !document.can_undo() && document.can_redo());
    assert_ne!(document.apply(&add_box(DVec3::ONE)).unwrap(), [copy]);
}

#[test]
fn a_face_cannot_be_dragged_through_its_brush_or_off_it() {
    let mut document = open(SAMPLE);
    let Item::Brush(brush) = brush(&document, 0) else { unreachable!() };
    for by in [-64.0, -100.0, -63.99, 1e7, f64::NAN] {
        assert!(document.apply(&Edit::MoveFace { brush, face: 1, by }).is_err(), "{by}");
    }
    document.apply(&Edit::MoveFace { brush, face: 1, by: -48.0 }).unwrap();
    assert_eq!(document.brush(brush).unwrap().bounds.max, dvec3(16.0, 64.0, 64.0));

    // A seventh face that cuts off an edge, and would come clear of the brush.
    let bevel = "( 48 0 64 ) ( 48 64 64 ) ( 64 0 48 ) wall 0 0 0 1 1\n}\n\n";
    let mut document = open(SAMPLE.replace("}\n\n", bevel));
    assert!(document.apply(&Edit::MoveFace { brush, face: 6, by: 8.0 }).is_ok());
    assert!(document.apply(&Edit::MoveFace { brush, face: 6, by: 8.0 }).is_err());
}

#[test]
fn a_wedge_is_half_its_box_and_climbs_the_way_that_was_asked() {
    let mut document = open(SAMPLE);
    let (shape, bounds) =
        (Shape::Wedge { rises: DVec2::NEG_Y }, DBounds::new(DVec3::ZERO, DVec3::splat(32.0)));
    document.apply(&Edit::AddBrush { shape, bounds, texture: "a".into() }).unwrap();
    let wedge = document.world().unwrap().brushes.last().unwrap();
    assert_eq!(wedge.sides.len(), 5);
    assert!(wedge.corners().all(|corner| corner.z < 1e-6 || corner.y < 1e-6));
    assert!(wedge.bounds.max.abs_diff_eq(bounds.max, 1e-6));
}

#[test]
fn text_that_a_map_cannot_hold_is_refused() {
    let mut document = open(SAMPLE);
    let (world, door) = (entity(&document, 0), entity(&document, 2));
    let bad = [
        ("a", "x\"y"),
        ("a", "x\ny"),
        ("a", "\0"),
        ("", "x"),
        ("a ", "x"),
        ("a\"", "x"),
        ("classname", ""),
        ("classname", "worldspawn"),
    ];
    for (key, value) in bad {
        assert!(document.apply(&set_key(door, key, value)).is_err(), "{key} {value}");
    }
    assert!(document.apply(&set_key(world, "classname", "light")).is_err());
    assert!(document.apply(&Edit::Delete { items: vec![Item::Entity(world)] }).is_err());
    assert_eq!(text(&document), SAMPLE);
    document.apply(&set_key(world, "message", "{ // }")).unwrap();
    assert_eq!(text(&document), SAMPLE.replace(r#"say \"hi\""#, "{ // }"));
}

#[test]
fn a_copied_group_is_a_new_group_that_is_wired_to_itself() {
    let mut document = open(SAMPLE);
    let items = document.group_of(brush(&document, 2));
    assert_eq!(items.len(), 3);
    let copies = document.apply(&Edit::Duplicate { items }).unwrap();
    assert_eq!(document.group_of(brush(&document, 3)), copies);
    let id = |number| entity(&document, number);
    assert_eq!(document.links(), [(id(3), id(2)), (id(6), id(5))]);

    // The group goes with the last of its members.
    document.apply(&Edit::Delete { items: copies[1..].to_vec() }).unwrap();
    assert_eq!(text(&document), SAMPLE);
}

#[test]
fn a_brush_becomes_a_trigger_that_is_linked_to_a_new_light() {
    let mut document = open(SAMPLE);
    let (keys, items) = (Entity::new("trigger_once"), vec![brush(&document, 1)]);
    document.apply(&Edit::MakeEntity { keys, items: items.clone() }).unwrap();
    document.apply(&Edit::AddEntity { keys: Entity::new("light") }).unwrap();
    let (from, to) = (entity(&document, 4), entity(&document, 5));
    document.apply(&Edit::Link { from, to }).unwrap();
    assert_eq!(document.entity_of(items[0]).unwrap().keys.get("target"), Some("light1"));
    assert!(document.links().contains(&(from, to)));
    document.apply(&Edit::MakeEntity { keys: Entity::new("worldspawn"), items }).unwrap();
    assert!(document.entity(from).is_none() && text(&document).starts_with(SAMPLE));
}

#[test]
fn a_wall_that_is_hidden_and_shown_again_is_the_wall_that_it_was() {
    let mut document = open(SAMPLE);
    let wall = brush(&document, 1);
    let steps = [
        (Edit::SetVisible { items: vec![wall], on: false }, "func_wall", true, false),
        (Edit::SetSolid { items: vec![wall], on: false }, "func_illusionary", false, false),
        (Edit::SetVisible { items: vec![wall], on: true }, "func_detail_illusionary", false, true),
        (Edit::SetSolid { items: vec![wall], on: true }, "worldspawn", true, true),
    ];
    for (edit, class, solid, visible) in steps {
        document.apply(&edit).unwrap();
        assert_eq!(document.entity_of(wall).unwrap().keys.classname(), class);
        assert_eq!((document.is_solid(wall), document.is_visible(wall)), (solid, visible));
    }
    assert_eq!(text(&document), SAMPLE);
}

#[test]
fn another_version_of_the_file_keeps_the_ids_of_what_is_the_same() {
    let mut document = open(SAMPLE);
    let [cube, ramp] = [0, 1].map(|number| brush(&document, number));
    let theirs = SAMPLE.replace("// brush 1", "// brush 9").replace("{fence", "wall");
    document.replace("reload", theirs.as_bytes()).unwrap();
    assert!(document.contains(ramp) && !document.contains(cube));
    assert_eq!(document.item_at_line(23), Some(ramp));
    assert_eq!(text(&document), theirs);
    document.undo();
    assert_eq!(text(&document), SAMPLE);
}

#[test]
fn a_new_map_is_for_the_game_that_has_our_palette() {
    assert_eq!(Document::room().game(), world::Game::Quake2);
}

#[test]
fn the_walls_of_a_hollowed_box_keep_its_textures_and_its_entity() {
    let mut document = open(SAMPLE);
    let (_, old) = document.brushes().next().unwrap();
    let looks = |brush: &Brush| -> Vec<_> {
        brush.faces.iter().map(|face| (face.texture.clone(), face.projection)).collect()
    };
    let (cube, expected) = (old.id, looks(old));
    let items = vec![Item::Brush(cube)];
    document.apply(&Edit::MakeEntity { keys: Entity::new("func_detail"), items }).unwrap();
    document.apply(&Edit::Hollow { brush: cube, thickness: 8.0 }).unwrap();
    let walls = &document.entities().last().unwrap().brushes;
    assert!(walls.len() == 6 && walls.iter().all(|wall| looks(wall) == expected));
}

#[test]
fn a_second_link_keeps_the_first() {
    let text = r#"{ "classname" "worldspawn" }
        { "classname" "trigger_relay" "target" "first" "origin" "0 0 0" }
        { "classname" "info_null" "targetname" "first" }
        { "classname" "info_null" }
        { "classname" "info_null" "targetname" "other" }
        { "classname" "path_corner" "target" "other" }"#;
    let mut document = open(text);
    let [relay, first, unnamed, other, corner] = [1, 2, 3, 4, 5].map(|at| entity(&document, at));
    document.apply(&Edit::Link { from: relay, to: unnamed }).unwrap();
    assert_eq!(document.links(), [(relay, first), (relay, unnamed), (corner, other)]);

    document.apply(&Edit::Link { from: relay, to: other }).unwrap();
    let links = document.links();
    let after = |from| links.iter().filter(move |link| link.0 == from).map(|link| link.1);
    assert_eq!(after(relay).flat_map(after).collect::<Vec<_>>(), [first, unnamed, other]);
    assert!(document.apply(&Edit::Link { from: corner, to: first }).is_err());
}
