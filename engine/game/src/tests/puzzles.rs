//! Trapdoors, swings, blades and crates.

use super::combat::dummy;
use super::*;

/// The player starts on a ledge 128 up, with a pit from x = 64 to 192 ahead.
fn pit() -> Hall {
    let banks = [
        block([-512, -512, 0], [64, 512, 128], "wall"),
        block([192, -512, 0], [512, 512, 128], "wall"),
    ];
    let mut hall = Hall::new().solid(banks);
    hall.0.entities[1].keys = Entity::new("info_player_start").with("origin", "0 0 152");
    hall
}

fn lid() -> [MapBrush; 1] {
    [block([64, -64, 120], [192, 64, 128], "wall")]
}

pub(super) fn crate_at(x: i32, z: i32) -> [MapBrush; 1] {
    [block([x, -32, z], [x + 64, 32, z + 64], "wall")]
}

fn corners(game: &Simulation, mover: usize) -> [[f32; 3]; 2] {
    let bounds = game.cast.movers[world::Id::new(mover)].bounds_at(game.state.movers[mover].pose);
    [bounds.min, bounds.max].map(|corner| corner.round().into())
}

#[test]
fn a_trapdoor_bears_a_runner_drops_a_dawdler_and_shuts_again() {
    for mut game in pit().entity("func_trapdoor; angle 0; pause 0.6; wait 1", lid()).games() {
        game.play("1 forward");
        assert!(game.origin().x > 208.0 && game.origin().z > 151.0);
        game.play("0.4");
        assert_eq!(corners(&game, 0), [[192.0, -64.0, 0.0], [200.0, 64.0, 128.0]]);
        game.play("2");
        assert_eq!(corners(&game, 0), [[64.0, -64.0, 120.0], [192.0, 64.0, 128.0]]);
        game.state.player.walker.origin = Vec3::new(100.0, 0.0, 153.0);
        game.play("1.6");
        assert_eq!(game.origin().z.round(), 24.0);
    }
}

#[test]
fn a_named_trapdoor_waits_for_its_signal_and_hangs_from_the_side_named() {
    let hall = pit().entity("func_trapdoor; angle 90; targetname t; wait -1", lid());
    let hall = hall.entity("trigger_always; target t; delay 3", []);
    for mut game in hall.games() {
        game.play("0.35 forward; 2");
        assert!((80.0..176.0).contains(&game.origin().x) && game.origin().z > 151.0);
        game.play("2");
        assert_eq!(corners(&game, 0), [[64.0, 64.0, 0.0], [192.0, 72.0, 128.0]]);
        assert_eq!(game.origin().z.round(), 24.0);
    }
}

#[test]
fn a_swing_carries_its_rider_along_an_arc_and_stops_where_it_began() {
    let deck = [block([-48, -48, 8], [48, 48, 16], "wall")];
    let hall = Hall::new()
        .entity("func_swing; targetname s; length 200; distance 30; period 4", deck)
        .entity("trigger_always; target s; delay 1.1", [])
        .entity("trigger_always; target s; delay 6", []);
    for mut game in hall.games() {
        game.play("1");
        let start = game.origin();
        let path = game.play("10");
        // 200 sin 30° along, and 200 (1 - cos 30°) up.
        assert!((path[61] - start).abs_diff_eq(Vec3::new(100.0, 0.0, 26.8), 0.3), "{}", path[61]);
        assert!((path[421] - start).abs_diff_eq(Vec3::new(-100.0, 0.0, 26.8), 0.3));
        assert!(path[485..].iter().all(|place| place.distance(start) < 0.1));
    }
}

#[test]
fn a_blade_cuts_once_a_stroke_and_only_what_is_in_its_plane() {
    for (y, health) in [(0, 75), (24, 100)] {
        let blade = [block([-24, y - 2, 16], [24, y + 2, 272], "wall")];
        let keys = "func_blade; distance 60; period 4; phase 0.25";
        for mut game in Hall::new().entity(keys, blade).games() {
            game.play("0.5");
            assert_eq!(game.state.player.health, 100);
            game.play("1.5");
            assert_eq!((game.state.player.health, game.origin().x < -16.0), (health, y == 0));
        }
    }
}

#[test]
fn a_crate_goes_in_whole_steps_until_a_wall_stops_it() {
    for mut game in Hall::new().entity("func_crate", crate_at(64, 0)).games() {
        game.play("0.7 forward yaw=10; 1");
        assert_eq!(corners(&game, 0)[0], [128.0, -32.0, 0.0]);
        let path = game.play("1 forward yaw=0; 1 forward");
        assert!(path[60..].array_windows().all(|[a, b]| (b.x - a.x - 1.6).abs() < 0.1));
        game.play("4 forward");
        assert!((game.mover_at(0)[0] - 384.0).abs() < 0.6);
    }
}

#[test]
fn a_crate_falls_into_a_pit_weighs_on_what_is_there_and_comes_back_at_a_signal() {
    let hall = pit()
        .entity("func_crate; targetname c", crate_at(32, 128))
        .entity("trigger_crate; message Click", [block([64, -64, 0], [192, 64, 8], "trigger")])
        .entity("trigger_always; target c; delay 4", []);
    for mut game in hall.games() {
        game.play("0.3 forward; 2");
        assert_eq!((corners(&game, 0)[0], game.said()), ([64.0, -32.0, 0.0], vec!["Click".into()]));
        game.play("2");
        assert_eq!((game.mover_at(0), game.said().len()), ([0.0; 3], 1));
    }
}

#[test]
fn a_crate_hangs_until_it_is_set_off_and_then_rides_a_lift() {
    let hall = Hall::new()
        .entity("func_crate; targetname c; spawnflags 1", crate_at(128, 200))
        .entity(
            "func_door; targetname d; angle -1; lip -84; wait -1",
            [block([96, -64, 0], [224, 64, 16], "wall")],
        )
        .entity("trigger_always; target c; delay 1", [])
        .entity("trigger_always; target d; delay 3", []);
    for mut game in hall.games() {
        let heights = ["0.5", "2", "3"].map(|wait| {
            game.play(wait);
            corners(&game, 0)[0][2]
        });
        assert_eq!(heights, [200.0, 16.0, 116.0]);
    }
}

#[test]
fn a_blade_cuts_enemies_too_and_never_heals_them() {
    for (damage, health) in [(25, 135), (-25, 160)] {
        let keys = format!("func_blade; distance 60; period 2; phase 0.25; dmg {damage}");
        let mut game = Hall::new()
            .entity(&keys, [block([-24, 198, 16], [24, 202, 272], "wall")])
            .entity(&dummy(0, 200, ""), [])
            .entity(&dummy(0, 260, ""), [])
            .game(TARGETS[0]);
        game.play("0.9");
        assert_eq!(game.healths(), [health, 160]);
    }
}

#[test]
fn a_shot_and_a_blow_each_shove_a_crate_a_step() {
    for keys in ["0.05 shoot; 1", "0.05 melee; 1"] {
        let mut game = Hall::new().entity("func_crate", crate_at(48, 0)).game(TARGETS[0]);
        game.armed = true;
        game.play(keys);
        assert_eq!(corners(&game, 0)[0], [80.0, -32.0, 0.0], "{keys}");
    }
}
