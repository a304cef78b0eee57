//! What maps that were made for ericw-tools count on.

use formats::Log;
use formats::map::{FaceFlags, MapBrush};
use glam::Vec3;
use world::{Contents, Entity, Game, SurfaceFlags};

use crate::rooms::*;

fn with_sides(mut brush: MapBrush, textures: &[(usize, &str)]) -> MapBrush {
    textures.iter().for_each(|&(side, name)| brush.faces[side].texture = name.into());
    brush
}

fn cube(texture: &str) -> MapBrush {
    block([-32, -32, 0], [32, 32, 96], texture)
}

fn codes(log: &Log) -> Vec<&str> {
    log.iter().map(|it| it.code).filter(|code| *code != "missing-texture").collect()
}

#[test]
fn a_map_with_no_start_that_encloses_nothing_is_a_model() {
    let mut model = room().with_entity(Entity::new("light").with("origin", "64 64 128"), []);
    model.0.entities.remove(1);
    let mut leaky = model.clone().without_wall();
    model.0.entities[0].brushes = vec![cube("box")];
    let (compiled, log) =
        model.attempt_with(Game::Quake1, |it| it.light = bspc::LightQuality::Fast);
    let level = compiled.unwrap().level;
    assert_eq!((level.faces.len(), codes(&log)), (6, vec!["model"]));
    assert!(level.luxels.iter().any(|luxel| luxel[0] > 50));
    assert!(leaky.attempt(Game::Quake1).0.is_err());
    leaky.0.entities[0].brushes = vec![cube("box")];
    assert!(
        leaky
            .with_entity(Entity::new("info_player_start").with("origin", "99 0 0"), [])
            .attempt(Game::Quake1)
            .0
            .is_err()
    );
}

#[test]
fn a_quake2_wall_with_one_translucent_side_or_all_of_skip_seals_if_it_must() {
    let wall = |texture| block([256, -256, 0], [272, 256, 256], texture);
    let mut pane = flagged(wall("wall"), FaceFlags::default());
    pane.faces[5].flags =
        Some(FaceFlags { contents: Contents::MIST, surface: SurfaceFlags::TRANS66, value: 0 });
    for brush in [pane.clone(), wall("e1u1/skip")] {
        let level = room().without_wall().with([brush]).level(Game::Quake2);
        assert_eq!(contents(&level, [264, 0, 128]), Contents::SOLID);
    }
    // Within a level it is what id's compiler makes of it.
    let outer = block([272, -272, -16], [288, 272, 272], "wall");
    let level = room().without_wall().with([pane, outer]).level(Game::Quake2);
    assert_eq!(contents(&level, [264, 0, 128]), Contents::WINDOW);
}

#[test]
fn everyday_brushes_get_no_warning() {
    let mist = FaceFlags { contents: Contents::MIST | Contents::AUX, ..FaceFlags::default() };
    let mut clip = cube("clip");
    clip.faces[0].projection = formats::map::Projection::Valve {
        axes: [glam::DVec4::X; 2],
        rotation: 0.0,
        scale: glam::DVec2::ONE,
    };
    for (brush, game) in [
        (flagged(cube("sign"), mist), Game::Quake2),
        (with_sides(cube("wall"), &[(3, "sky1")]), Game::Quake1),
        (with_sides(cube("sky1"), &[(3, "wall")]), Game::Quake1),
        (with_sides(cube("*water1"), &[(3, "skip")]), Game::Quake1),
        (clip, Game::Quake1),
    ] {
        let map = room().with([brush]);
        let mut log = map.attempt(game).1;
        formats::map::parse(map.0.to_text().as_bytes(), &mut log).unwrap();
        assert!(codes(&log).is_empty(), "{log:?}");
    }
}

#[test]
fn a_brush_that_begins_with_skip_is_solid_whatever_follows() {
    let (compiled, log) =
        room().with([with_sides(cube("skip"), &[(5, "*water1")])]).attempt(Game::Quake1);
    assert_eq!(contents(&compiled.unwrap().level, [0, 0, 32]), Contents::SOLID);
    assert_eq!(codes(&log), ["mixed-contents"]);
}

#[test]
fn null_and_bevel_are_not_drawn_and_bevel_is_not_moved_out_in_a_hull() {
    for (texture, fits) in [("null", false), ("bevel", true)] {
        let mut brush = cube("wall");
        let side = brush.faces.iter_mut().find(|face| face.plane().unwrap().normal.x > 0.5);
        side.unwrap().texture = texture.into();
        let level = room().with([brush]).level(Game::Quake1);
        assert!(textures_at(&level, [32, 0, 48], Vec3::X).is_empty());
        assert_eq!(textures_at(&level, [-32, 0, 48], Vec3::NEG_X), ["wall"]);
        assert_eq!(player_fits(&level, [40, 0, 48]), fits);
    }
}

#[test]
fn omitted_brushes_are_left_out() {
    let level = room()
        .with_entity(Entity::new("func_group").with("_omitbrushes", 1), [cube("sign")])
        .level(Game::Quake1);
    assert_eq!(contents(&level, [0, 0, 32]), Contents::empty());
}

#[test]
fn only_what_is_in_a_region_and_in_no_antiregion_is_compiled() {
    let dog = |origin| Entity::new("monster_dog").with("origin", origin);
    let region = block([-240, -300, -32], [0, 300, 300], "region");
    let level =
        room().without_wall().with([region]).with_entity(dog("100 0 32"), []).level(Game::Quake1);
    assert_eq!(
        [-100, 100].map(|x| contents(&level, [x, 0, 32])),
        [Contents::empty(), Contents::SOLID]
    );
    assert_eq!(level.entities.len(), 2);

    let inside = [
        block([300, -240, 8], [1000, 240, 240], "antiregion"),
        block([400, -32, 32], [464, 32, 64], "sign"),
    ];
    let level = room().with(inside).with_entity(dog("600 0 100"), []).level(Game::Quake1);
    assert_eq!((level.entities.len(), level.brushes.len()), (2, 7));
}

#[test]
fn noambient_silences_water() {
    for (value, loudness) in [(0, 255), (1, 0)] {
        let pool = Entity::new("func_group").with("_noambient", value);
        let level = room().with_entity(pool, [cube("*water1")]).level(Game::Quake1);
        assert_eq!(level.leaves[level.leaf_at(vec([100, 0, 32]))].ambient[0], loudness);
    }
}

#[test]
fn escapes_become_what_the_game_can_read() {
    let sign =
        Entity::new("info_null").with("message", r#"\bGo\nld\b \"go\""#).with("noise", r"a\b.wav");
    let level = room().with_entity(sign, []).level(Game::Quake1);
    let lump = formats::entities::write(&level.entities[2..]);
    assert_eq!(lump, b"{\n\"classname\" \"info_null\"\n\"message\" \"\xC7\xEF\\n\xEC\xE4 'go'\"\n\"noise\" \"a\\b.wav\"\n}\n");
}

#[test]
fn a_nan_in_an_alignment_is_a_warning() {
    let clean = room().0.to_text();
    for nan in ["nan", "-nan(ind)", "1.#QNAN", "inf"] {
        let (text, mut log) =
            (clean.replacen("floor 0 ", &format!("floor {nan} "), 1), Log::default());
        assert_eq!(formats::map::parse(text.as_bytes(), &mut log).unwrap(), room().saved());
        assert_eq!(codes(&log), ["nan-alignment"]);
    }
}

#[test]
fn a_quake2_texture_keeps_its_case() {
    let level = room().with([cube("MyMod/Wall1")]).level(Game::Quake2);
    assert_eq!(textures_at(&level, [32, 0, 48], Vec3::X), ["MyMod/Wall1"]);
}

#[test]
fn a_key_that_has_no_effect_is_named() {
    let group = |value| {
        room().with_entity(Entity::new("func_group").with("_super_detail", value), [cube("a")])
    };
    assert_eq!(codes(&group(1).attempt(Game::Quake1).1), ["unsupported-key"]);
    assert!(codes(&group(0).attempt(Game::Quake1).1).is_empty());
}
