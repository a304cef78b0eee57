//! What textures and flags make of a brush, and what becomes of a faulty one.

use formats::map::{FaceFlags, MapBrush, MapFace, Projection};
use glam::{DVec2, DVec3, Vec3};
use world::{Contents, Game, SurfaceFlags};

use crate::rooms::{GAMES, block, contents, count, flagged, player_fits, room, textures_at};

fn cube(texture: &str) -> MapBrush {
    block([0, 0, 0], [128, 128, 128], texture)
}

#[test]
fn liquids_get_their_contents_and_are_drawn_from_both_sides() {
    let liquids =
        [("*water0", Contents::WATER), ("*LAVA1", Contents::LAVA), ("*slime2", Contents::SLIME)];
    for (game, (name, expected)) in
        GAMES.into_iter().flat_map(|game| liquids.map(|liquid| (game, liquid)))
    {
        let level = room().with([cube(name)]).level(game);
        assert_eq!(contents(&level, [64, 64, 64]), expected);
        assert!(player_fits(&level, [64, 64, 64]));
        assert_eq!(textures_at(&level, [60, 60, 128], Vec3::Z).len(), 1);
        assert_eq!(textures_at(&level, [60, 60, 128], Vec3::NEG_Z).len(), 1);
        assert_eq!(textures_at(&level, [60, 60, 0], Vec3::Z), ["floor"]);
    }
}

#[test]
fn two_pools_have_no_face_between_them_but_lava_meets_water_with_one() {
    let beside = |name| {
        room().with([cube("*water"), block([128, 0, 0], [200, 128, 128], name)]).level(Game::Quake1)
    };
    assert!(textures_at(&beside("*water"), [128, 60, 60], Vec3::X).is_empty());
    assert_eq!(textures_at(&beside("*lava"), [128, 60, 60], Vec3::X), ["*lava"]);
}

#[test]
fn clip_stops_the_player_unseen() {
    for (game, name) in
        [(Game::Quake1, "CLIP"), (Game::Quake2, "clip"), (Game::Quake2, "e1u1/clip")]
    {
        let level = room().with([cube(name)]).level(game);
        assert!(!player_fits(&level, [64, 64, 64]) && player_fits(&level, [-17, 64, 64]));
        assert!(!contents(&level, [64, 64, 64]).contains(Contents::SOLID));
        assert!(textures_at(&level, [60, 60, 128], Vec3::Z).is_empty());
        assert_eq!(textures_at(&level, [60, 60, 0], Vec3::Z), ["floor"]);
    }
}

#[test]
fn skip_is_an_unseen_wall() {
    let level = room().with([cube("skip")]).level(Game::Quake1);
    assert_eq!(contents(&level, [64, 64, 64]), Contents::SOLID);
    assert!(textures_at(&level, [60, 60, 128], Vec3::Z).is_empty());
}

#[test]
fn quake2_skip_is_nothing_unless_its_flags_make_it_a_wall() {
    let wall = flagged(
        cube("e1u1/skip"),
        FaceFlags { surface: SurfaceFlags::NO_DRAW, ..Default::default() },
    );
    for (brush, expected) in [(cube("e1u1/skip"), Contents::empty()), (wall, Contents::SOLID)] {
        assert_eq!(contents(&room().with([brush]).level(Game::Quake2), [64, 64, 64]), expected);
    }
}

#[test]
fn a_hint_splits_the_room_and_nothing_else() {
    let mut hint = block([0, -256, 0], [64, 256, 256], "hintskip");
    let facing = hint.faces.iter_mut().find(|face| face.plane().unwrap().normal == DVec3::X);
    facing.unwrap().texture = "hint".into();
    for game in GAMES {
        let compiled = room().with([hint.clone()]).attempt(game).0.unwrap();
        assert_eq!(compiled.portals.clusters, 2);
        assert_eq!(compiled.portals.portals[0].plane.dist, 64.0);
        assert!(player_fits(&compiled.level, [32, 0, 64]));
    }
}

#[test]
fn sky_seals_and_is_drawn_whole() {
    let room = room().without_wall().with([block([256, -256, 0], [272, 256, 256], "sky4")]);
    for (game, expected) in [(Game::Quake1, Contents::SKY), (Game::Quake2, Contents::SOLID)] {
        let level = room.level(game);
        assert_eq!(contents(&level, [264, 0, 100]), expected);
        assert_eq!(contents(&level, [264, 0, -8]), Contents::SOLID);
        let is_sky =
            |face: &&world::Face| level.surfaces[face.surface].flags.contains(SurfaceFlags::SKY);
        assert_eq!(level.faces.iter().filter(is_sky).count(), 1);
        assert!(!player_fits(&level, [250, 0, 100]));
        assert_eq!(bspc::check(&level).first(), None);
    }
}

#[test]
fn the_later_of_two_flush_brushes_is_drawn() {
    let level = room().with([block([0, 0, -8], [64, 64, 0], "rug")]).level(Game::Quake1);
    assert_eq!(textures_at(&level, [30, 30, 0], Vec3::Z), ["rug"]);
}

#[test]
fn quake2_glass_is_a_window_that_hides_nothing() {
    let glass = flagged(
        cube("e1u1/glass"),
        FaceFlags { surface: SurfaceFlags::TRANS33, ..Default::default() },
    );
    let level = room().with([glass]).level(Game::Quake2);
    assert_eq!(contents(&level, [64, 64, 64]), Contents::WINDOW);
    assert_eq!(textures_at(&level, [60, 60, 0], Vec3::Z), ["floor"]);
    assert!(!player_fits(&level, [64, 64, 64]));
}

#[test]
fn mixed_contents_are_a_warning() {
    let misty = flagged(
        cube("e1u1/glass"),
        FaceFlags { contents: Contents::SOLID | Contents::MIST, ..Default::default() },
    );
    let mut clipped = cube("e1u1/wall");
    clipped.faces[3].texture = "e1u1/clip".into();
    for brush in [misty, clipped] {
        let (compiled, log) = room().with([brush]).attempt(Game::Quake2);
        assert_eq!(count(&log, "mixed-contents"), 1);
        assert!(!player_fits(&compiled.unwrap().level, [64, 64, 64]));
    }
}

#[test]
fn a_duplicate_plane_and_points_in_a_line_are_repaired() {
    let mut faulty = cube("crate");
    faulty.faces.push(faulty.faces[2].clone());
    faulty.faces.push(MapFace::new([DVec3::ZERO, DVec3::X, DVec3::X * 2.0], "crate"));
    let room = room().with([faulty]);
    let (compiled, log) = room.attempt(Game::Quake1);
    let faces = &room.saved().entities[0].brushes[6].faces;
    let line = |code| log.iter().find(|message| message.code == code).unwrap().line;
    assert_eq!(
        [line("duplicate-plane"), line("points-in-line")],
        [Some(faces[6].line), Some(faces[7].line)]
    );
    assert_eq!(contents(&compiled.unwrap().level, [64, 64, 64]), Contents::SOLID);
}

#[test]
fn a_brush_that_is_open_is_left_out_and_one_too_far_is_refused() {
    let mut open = cube("crate");
    open.faces.pop();
    let (compiled, log) = room().with([open]).attempt(Game::Quake1);
    assert_eq!(count(&log, "broken-brush"), 1);
    assert_eq!(contents(&compiled.unwrap().level, [64, 64, 64]), Contents::empty());

    let far = block([0, 0, 0], [1_500_000, 8, 8], "beam");
    assert_eq!(
        formats::Diagnostic::from(room().with([far]).attempt(Game::Quake1).0.unwrap_err()).code,
        "too-far"
    );
}

#[test]
fn a_missing_texture_is_reported_once_and_only_if_it_is_drawn() {
    let (_, log) =
        room().with([cube("clip"), block([-99, 0, 0], [-9, 9, 9], "WALL")]).attempt(Game::Quake1);
    assert_eq!(count(&log, "missing-texture"), ["floor", "ceiling", "wall"].len());
}

#[test]
fn a_pile_of_copies_is_refused_at_its_place() {
    let error = room().with(vec![cube("crate"); 501]).attempt(Game::Quake1).0.unwrap_err();
    let error = formats::Diagnostic::from(error);
    assert_eq!((error.code, error.place), ("piled-brushes", Some(DVec3::splat(64.0))));
}

#[test]
fn a_tiny_texture_scale_is_refused_at_its_line() {
    let mut speck = cube("crate");
    speck.faces[0].projection =
        Projection::Standard { shift: DVec2::ZERO, rotation: 0.0, scale: DVec2::splat(0.0002) };
    let room = room().with([speck]);
    let error = formats::Diagnostic::from(room.attempt(Game::Quake1).0.unwrap_err());
    assert_eq!(
        (error.code, error.line),
        ("too-many-faces", Some(room.saved().entities[0].brushes[6].faces[0].line))
    );
}

#[test]
fn a_quake1_file_is_mended_where_engines_would_stop() {
    use formats::bsp;
    let brushes = [cube("+2lamp"), block([-99, 0, 0], [-9, 9, 9], "sky4")];
    let mut room = room().with(brushes).with([block([-99, 32, 0], [-9, 40, 9], "+x")]);
    room.0.entities[0].keys.set("wad", "gfx/base.wad;".repeat(80));
    let mut log = formats::Log::default();
    let file = bsp::write(&room.level(Game::Quake1), bsp::Size::Smallest, &mut log).unwrap().bsp;
    let level = bsp::read(&file, &mut log).unwrap().level;
    let size = |name| level.textures.iter().find(|it| it.name == name).map(|it| it.mips[0].len());
    assert_eq!(size("sky4"), Some(256 * 128));
    let frames = ["+0lamp", "+1lamp", "+2lamp", "+3lamp"].map(|name| size(name).is_some());
    assert_eq!(frames, [true, true, true, false]);
    assert!(level.entities[0].get("wad").unwrap().starts_with("base.wad;base.wad"));
    assert_eq!(log.iter().map(|it| it.code).collect::<Vec<_>>(), ["bad-frame"]);
}
