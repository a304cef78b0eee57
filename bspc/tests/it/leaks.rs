//! Sealing, and what a mapper is told when a map does not.

use formats::map::MapBrush;
use glam::DVec3;
use world::{Contents, Entity, Game, Sweep};

use crate::rooms::{GAMES, block, contents, count, room};

#[test]
fn a_leak_names_its_entity_and_finds_the_hole() {
    let around_a_hole = [
        block([256, -256, 0], [272, 96, 256], "wall"),
        block([256, 104, 0], [272, 256, 256], "wall"),
        block([256, 96, 0], [272, 104, 200], "wall"),
        block([256, 96, 208], [272, 104, 256], "wall"),
    ];
    let room = room().without_wall().with(around_a_hole).with([block(
        [0, -256, 0],
        [16, 128, 256],
        "wall",
    )]);
    for game in GAMES {
        let error = room.attempt(game).0.unwrap_err();
        let leak = error.leak().unwrap();
        assert_eq!(
            (leak.entity.as_str(), leak.trail[0]),
            ("info_player_start", DVec3::new(-200.0, -200.0, 40.0))
        );
        assert!(leak.gap.distance(DVec3::new(264.0, 100.0, 204.0)) < 12.0, "{}", leak.gap);
        let lines: Vec<_> =
            room.saved().entities[0].brushes[5..9].iter().map(|brush| brush.line).collect();
        assert!(
            leak.gap_lines.len() == 2 && leak.gap_lines.iter().all(|line| lines.contains(line))
        );

        let compiled = room.attempt_with(game, |options| options.allow_leak = true).0.unwrap();
        assert!(compiled.leak.is_some() && compiled.level.visibility.is_none());
        for step in leak.trail.windows(2) {
            let (from, to) = (step[0].lerp(step[1], 0.01), step[0].lerp(step[1], 0.99));
            assert!(
                !compiled
                    .level
                    .trace(&Sweep::ray(from.as_vec3(), to.as_vec3(), Contents::SOLID))
                    .hit()
            );
        }
    }
}

#[test]
fn detail_brushes_do_not_seal_quake1_and_the_error_says_so() {
    let error = room().with_wall_as("func_detail").attempt(Game::Quake1).0.unwrap_err();
    assert!(error.leak().unwrap().error().to_string().contains("func_detail does not seal"));
}

#[test]
fn detail_brushes_seal_quake2_with_a_warning() {
    let (compiled, log) = room().with_wall_as("func_detail").attempt(Game::Quake2);
    assert_eq!(contents(&compiled.unwrap().level, [300, 0, 100]), Contents::SOLID);
    assert_eq!(count(&log, "sealed-by-detail"), 1);
}

#[test]
fn doors_and_glass_do_not_seal() {
    for class in ["func_door", "func_detail_fence", "func_detail_illusionary"] {
        assert!(GAMES.iter().all(|&game| room().with_wall_as(class).attempt(game).0.is_err()));
    }
}

#[test]
fn a_world_fence_that_seals_is_a_wall_as_in_other_compilers() {
    let room = room().without_wall().with([block([256, -256, 0], [272, 256, 256], "{bars")]);
    let (compiled, log) = room.attempt(Game::Quake1);
    assert_eq!(contents(&compiled.unwrap().level, [264, 0, 100]), Contents::SOLID);
    assert_eq!(count(&log, "fence-seals"), 1);
}

#[test]
fn a_hairline_gap_is_closed_with_a_warning() {
    let short =
        MapBrush::cuboid(DVec3::new(256.0, -256.0, 0.0), DVec3::new(272.0, 256.0, 255.9), "wall");
    let (compiled, log) = room().without_wall().with([short]).attempt(Game::Quake1);
    assert!(compiled.is_ok() && count(&log, "hairline-gap") == 1);
}

#[test]
fn an_origin_key_on_a_brush_entity_is_no_leak() {
    for class in ["func_detail", "func_group", "func_wall"] {
        let keys = Entity::new(class).with("origin", "900 900 900");
        room().with_entity(keys, [block([0, 0, 0], [32, 32, 32], "crate")]).level(Game::Quake1);
    }
}

#[test]
fn an_entity_outside_leaks_unless_it_opts_out() {
    let stray = Entity::new("light").with("origin", "0 0 900");
    let error = room().with_entity(stray.clone(), []).attempt(Game::Quake1).0.unwrap_err();
    assert_eq!(error.leak().unwrap().entity, "light");
    room().with_entity(stray.with("_nofill", 1), []).level(Game::Quake1);
}

#[test]
fn the_void_and_closed_pockets_become_solid() {
    let lid = block([192, 192, 56], [256, 256, 64], "lid");
    let sides = [
        block([192, 192, 0], [200, 256, 56], "lid"),
        block([200, 192, 0], [256, 200, 56], "lid"),
        lid,
    ];
    let level = room().with_entity(Entity::new("func_detail"), sides).level(Game::Quake1);
    assert_eq!(contents(&level, [230, 230, 20]), Contents::SOLID);
    assert_eq!(contents(&level, [0, 0, 300]), Contents::SOLID);
    assert_eq!(contents(&level, [230, 230, 80]), Contents::empty());
}

#[test]
fn a_map_with_no_entity_keeps_its_outside() {
    let mut room = room();
    room.0.entities.truncate(1);
    let (compiled, log) = room.attempt(Game::Quake1);
    assert_eq!(contents(&compiled.unwrap().level, [0, 0, 300]), Contents::empty());
    assert_eq!(count(&log, "no-entity"), 1);
}
