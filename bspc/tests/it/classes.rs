//! What the class and the keys of an entity make of its brushes.

use formats::Log;
use formats::map::MapBrush;
use formats::search::{Builtin, TextureSearch};
use glam::{DVec3, Vec3};
use world::{Bounds, Contents, Entity, Game, Id, Level};

use crate::rooms::{GAMES, Room, block, contents, count, player_fits, room, textures_at, vec};

fn cube(texture: &str) -> MapBrush {
    block([0, 0, 0], [128, 128, 128], texture)
}

#[test]
fn each_kind_of_detail_does_what_the_manual_says() {
    // The class, its contents, whether it stops the player, and whether the floor runs on beneath.
    let kinds = [
        ("func_detail", Contents::SOLID, true, false),
        ("func_detail_wall", Contents::SOLID, true, true),
        ("func_detail_fence", Contents::WINDOW, true, true),
        ("func_detail_illusionary", Contents::MIST, false, true),
    ];
    for (game, (class, expected, stops, floor)) in
        GAMES.into_iter().flat_map(|game| kinds.map(|kind| (game, kind)))
    {
        let compiled = room()
            .with_class(class, block([16, 16, 0], [144, 144, 128], "crate"))
            .attempt(game)
            .0
            .unwrap();
        let level = &compiled.level;
        assert_eq!(
            (compiled.portals.clusters, level.models.len(), level.entities.len()),
            (1, 1, 2)
        );
        assert_eq!(contents(level, [64, 64, 64]), expected, "{class}");
        assert_eq!(!player_fits(level, [64, 64, 64]), stops, "{class}");
        assert_eq!(!textures_at(level, [60, 60, 0], Vec3::Z).is_empty(), floor, "{class}");
        assert_eq!(textures_at(level, [60, 60, 128], Vec3::Z), ["crate"]);
        assert!(textures_at(level, [60, 60, 128], Vec3::NEG_Z).is_empty());
    }
}

#[test]
fn a_group_is_structure() {
    assert!(
        room()
            .with_class("func_group", cube("crate"))
            .attempt(Game::Quake1)
            .0
            .unwrap()
            .portals
            .clusters
            > 1
    );
    room().with_wall_as("func_group").level(Game::Quake1);
}

#[test]
fn the_floor_under_a_quake1_fence_is_drawn_from_the_open() {
    let level = room().with([cube("{bars")]).level(Game::Quake1);
    let open = level.leaves.iter().filter(|leaf| leaf.contents.is_empty());
    let mut listed =
        open.flat_map(|leaf| &level.leaf_faces[leaf.faces]).map(|&face| &level.faces[face]);
    assert!(listed.any(|face| crate::rooms::covers(&level, face, vec([60, 60, 0]), Vec3::Z, 0.01)));
}

#[test]
fn mirrorinside_and_noclipfaces_keep_more_faces() {
    let with = |key| {
        let brushes = [cube("vine"), block([128, 0, 0], [200, 128, 128], "vine")];
        room()
            .with_entity(Entity::new("func_detail_illusionary").with(key, 1), brushes)
            .level(Game::Quake1)
    };
    assert_eq!(textures_at(&with("_mirrorinside"), [60, 60, 128], Vec3::NEG_Z), ["vine"]);
    assert!(textures_at(&with("_mirrorinside"), [128, 60, 60], Vec3::X).is_empty());
    assert_eq!(textures_at(&with("_noclipfaces"), [128, 60, 60], Vec3::X), ["vine"]);
}

#[test]
fn chop_order_decides_between_flush_brushes() {
    let rug = block([0, 0, -8], [64, 64, 0], "rug");
    let level = room()
        .with_entity(Entity::new("func_group").with("_chop_order", -1), [rug])
        .level(Game::Quake1);
    assert_eq!(textures_at(&level, [30, 30, 0], Vec3::Z), ["floor"]);
}

#[test]
fn a_visblocker_hides_what_is_behind_it_but_lets_the_player_through() {
    let level = room()
        .with_class("func_illusionary_visblocker", block([0, -256, 0], [16, 256, 256], "fog"))
        .level(Game::Quake1);
    let cluster = |point| level.leaves[level.leaf_at(vec(point))].cluster.unwrap();
    assert!(
        !level
            .visibility
            .as_ref()
            .unwrap()
            .row(cluster([-99, 0, 99]))
            .contains(cluster([99, 0, 99]))
    );
    assert!(player_fits(&level, [8, 0, 99]));
}

#[test]
fn a_brush_models_bounds_hold_its_clip_brushes_at_their_own_size() {
    let brushes = [cube("door"), block([128, 0, 0], [160, 128, 128], "clip")];
    for game in GAMES {
        let level = room().with_entity(Entity::new("func_door"), brushes.clone()).level(game);
        assert_eq!(level.entities[2].brush_model(), Some(1));
        assert_eq!(level.models[Id::new(1)].bounds, Bounds::new(Vec3::ZERO, vec([160, 128, 128])));
        assert!(player_fits(&level, [64, 64, 64]));
    }
}

#[test]
fn a_trigger_is_solid_in_its_model_and_has_unlit_faces_only_in_quake1() {
    for (game, name, faces) in [(Game::Quake1, "TRIGGER", 6), (Game::Quake2, "e1u1/trigger", 0)] {
        let lamp = world::Entity::new("light").with("origin", "-99 -99 200");
        let room = room().with_class("trigger_once", cube(name)).with_entity(lamp, []);
        let (compiled, log) = room.attempt_with(game, |it| it.light = bspc::LightQuality::Fast);
        let level = compiled.unwrap().level;
        assert!(!log.iter().any(|it| it.to_string().to_lowercase().contains("trigger")));
        assert!(!level.luxels.is_empty());
        let model = &level.models[Id::new(1)];
        assert_eq!(model.faces.len(), faces);
        assert!(level.faces[model.faces].iter().all(|face| face.lightmap.is_none()));
        assert_eq!(
            level.leaves[level.model_leaf_at(model, Vec3::splat(64.0))].contents,
            Contents::SOLID
        );
    }
}

#[test]
fn an_origin_brush_centres_its_model_and_keeps_the_textures_in_place() {
    let texel = |level: &Level, corner: Vec3| {
        let faces = &level.faces[level.models[Id::new(1)].faces];
        let top = faces.iter().find(|face| level.face_plane(face).normal == Vec3::Z).unwrap();
        level.surfaces[top.surface].texel(corner)
    };
    let pivot = block([10, 20, 30], [30, 40, 50], "origin");
    let turning =
        room().with_entity(Entity::new("func_rotating"), [cube("fan"), pivot]).level(Game::Quake2);
    let still = room().with_class("func_wall", cube("fan")).level(Game::Quake2);
    assert_eq!(turning.entities[2].origin(), Some(DVec3::new(20.0, 30.0, 40.0)));
    assert_eq!(turning.models[Id::new(1)].bounds.min, vec([-20, -30, -40]));
    assert_eq!(texel(&turning, vec([-20, -30, 88])), texel(&still, vec([0, 0, 128])));
}

#[test]
fn an_area_portal_parts_two_areas() {
    let wall =
        [block([0, -256, 0], [16, 0, 256], "wall"), block([0, 64, 0], [16, 256, 256], "wall")];
    let doorway = |top| {
        room()
            .with(wall.clone())
            .with_class("func_areaportal", block([4, 0, 0], [12, 64, top], "e1u1/trigger"))
    };
    let level = doorway(256).level(Game::Quake2);
    let [west, east] = [-99, 99].map(|x| level.leaves[level.leaf_at(vec([x, 0, 99]))].area);
    assert!(west != east && west != 0 && east != 0);
    let link = &level.area_portals[level.areas[west as usize]][0];
    assert_eq!((link.number, link.other_area), (1, east));
    assert_eq!(
        (level.entities[2].get("style"), level.entities[2].brush_model()),
        (Some("1"), None)
    );
    assert_eq!(count(&doorway(200).attempt(Game::Quake2).1, "area-portal"), 1);
}

#[test]
fn layers_omitted_from_export_are_left_out_with_their_groups() {
    let group = |kind, id| Entity::new("func_group").with("_tb_type", kind).with("_tb_id", id);
    let level = room()
        .with_entity(group("_tb_layer", 1).with("_tb_layer_omit_from_export", 1), [cube("sketch")])
        .with_entity(group("_tb_group", 2).with("_tb_layer", 1), [])
        .with_entity(Entity::new("light").with("origin", "0 0 900").with("_tb_group", 2), [])
        .with_entity(group("_tb_layer", 3), [block([-128, 0, 0], [-64, 64, 64], "kept")])
        .level(Game::Quake1);
    assert_eq!(level.entities.len(), 2);
    assert_eq!(
        [contents(&level, [64, 64, 64]), contents(&level, [-99, 9, 9])],
        [Contents::empty(), Contents::SOLID]
    );
}

#[test]
fn a_world_without_solid_brushes_compiles_and_keeps_its_keys() {
    let mut bare: Room = room();
    bare.0.entities.truncate(1);
    bare.0.entities[0].brushes.clear();
    bare.0.entities[0].keys.set("wad", "gfx/base.wad");
    for game in GAMES {
        assert_eq!(bare.level(game).entities[0].get("wad"), Some("gfx/base.wad"));
        let level = bare.clone().with_class("func_detail_illusionary", cube("vine")).level(game);
        assert_eq!(level.faces.len(), 6);
    }
}

#[test]
fn an_external_map_is_scaled_turned_and_moved_into_place() {
    let mut prefab = room();
    prefab.0.entities[0].brushes = vec![block([0, 0, 0], [64, 16, 16], "beam")];
    let mut search = TextureSearch::in_memory(Builtin::EMPTY);
    search.add_file("beam.map", prefab.0.to_text().into_bytes()).unwrap();
    let keys = Entity::new("misc_external_map")
        .with("origin", "10 20 30")
        .with("_external_map", "beam.map")
        .with("_external_map_classname", "func_door")
        .with("_external_map_angle", 90)
        .with("_external_map_scale", 2);
    let map = room().with_entity(keys, []).saved();
    let level = bspc::compile(&map, &mut search, &Default::default(), &(), &mut Log::default())
        .unwrap()
        .level;
    assert_eq!((level.entities[2].classname(), level.entities[2].origin()), ("func_door", None));
    assert_eq!(
        level.models[Id::new(1)].bounds,
        Bounds::new(vec([-22, 20, 30]), vec([10, 148, 62]))
    );
}
