use super::*;
use crate::cast::CameraWish;
use crate::{FULL_HEALTH, Sound};

/// A door across the player's way, 128 wide and high.
fn door() -> [MapBrush; 1] {
    [block([200, -64, 0], [216, 64, 128], "door")]
}

/// A volume across the hall, from `x` on.
fn curtain(x: i32) -> [MapBrush; 1] {
    [block([x, -512, 0], [x + 16, 512, 128], "trigger")]
}

fn pivot(x: i32, y: i32) -> MapBrush {
    block([x - 4, y - 4, 4], [x + 4, y + 4, 12], "origin")
}

#[test]
fn a_door_opens_on_approach_and_shuts_after_its_wait() {
    for mut game in Hall::new().entity("func_door; angle -1; speed 400; wait 2", door()).games() {
        game.play("2 forward");
        game.assert_at([496.0, 0.0, 24.0]);
        assert_eq!(game.mover_at(0), [0.0, 0.0, 120.0], "its height less a lip of 8");
        game.play("2");
        assert_eq!(game.mover_at(0), [0.0; 3]);
    }
}

#[test]
fn touching_doors_open_as_one_in_quake1_and_teams_do_in_both() {
    for (team, linked) in [("", [true, false]), ("; team pair", [true, true])] {
        let hall = Hall::new().entity(&format!("func_door; angle -1; use 1{team}"), door()).entity(
            &format!("func_door; angle -1; use 1{team}"),
            [block([200, 64, 0], [216, 192, 128], "door")],
        );
        for (mut game, linked) in hall.games().zip(linked) {
            game.play("1 forward; 2 use");
            assert_eq!([0, 1].map(|door| game.mover_at(door)[2] > 0.0), [true, linked]);
        }
    }
}

#[test]
fn a_turning_door_waits_for_the_use_key_and_is_highlighted_within_reach() {
    let [leaf] = door();
    for mut game in Hall::new()
        .entity("func_door_rotating; use 1; distance -90; wait -1", [leaf, pivot(208, -64)])
        .games()
    {
        assert_eq!(game.usable(), None);
        game.play("2 forward");
        game.assert_at([184.0, 0.0, 24.0]);
        assert!(game.usable().is_some());
        game.play("1 use; 2 forward");
        game.assert_at([496.0, 0.0, 24.0]);
        assert_eq!(game.state.movers[0].pose.angles, Vec3::new(0.0, -90.0, 0.0));
    }
}

#[test]
fn a_locked_door_needs_its_key() {
    let hall = Hall::new()
        .entity("func_door; angle -1; key gold", door())
        .entity("item_key2; origin -200 0 24", []);
    for mut game in hall.games() {
        game.play("1.5 forward");
        assert_eq!(game.said(), ["You need the gold key"]);
        game.play("1.5 back; 5 forward");
        assert_eq!(game.said(), ["You got the gold key"]);
        game.assert_at([496.0, 0.0, 24.0]);
    }
}

#[test]
fn a_door_that_shuts_on_the_player_hurts_and_turns_back() {
    let hall = Hall::new()
        .entity("func_door; angle -1; speed 400; wait 1; targetname d; dmg 7", door())
        .entity("trigger_once; target d", curtain(0));
    for mut game in hall.games() {
        game.play("0.5");
        game.state.player.walker.origin.x = 208.0;
        game.play("1.5");
        assert_eq!((game.state.player.health, game.mover_at(0)[2]), (FULL_HEALTH - 7, 120.0));
    }
}

#[test]
fn a_button_fires_through_a_counter_and_a_delay() {
    let hall = Hall::new()
        .entity("func_button; angle 0; wait 1; target count", door())
        .entity("trigger_counter; targetname count; count 2; target relay", [])
        .entity("trigger_relay; targetname relay; delay 3; killtarget wall; message Gone", [])
        .entity("func_wall; targetname wall", [block([-216, -64, 0], [-200, 64, 128], "wall")]);
    for mut game in hall.games() {
        game.play("1 forward; 0.15 back; 2");
        assert_eq!(game.said(), ["1 more to go"]);
        game.play("0.1 use; 2 back");
        assert_eq!(game.said(), ["Sequence completed!"]);
        game.assert_at([-184.0, 0.0, 24.0]);
        game.play("3 back");
        assert_eq!(game.said(), ["Gone"]);
        game.assert_at([-496.0, 0.0, 24.0]);
    }
}

#[test]
fn a_lift_carries_the_player_up_and_waits_under_them() {
    let lift = [block([384, -64, 184], [512, 64, 200], "lift")];
    for mut game in Hall::new().entity("func_plat; height 192", lift).games() {
        game.play("1.3 forward; 8");
        assert!((game.origin().z - 224.0).abs() < 0.1, "at {}", game.origin());
        game.play("1 back; 4");
        assert_eq!(game.mover_at(0), [0.0, 0.0, -192.0]);
    }
}

#[test]
fn a_train_carries_its_rider_and_pushes_what_is_in_its_way() {
    for (top, rider) in [(8, [300.0, 100.0, 32.0]), (64, [380.0, 0.0, 24.0])] {
        let (start, end) = if top == 8 { (-64, "236 36 0") } else { (-200, "236 -64 0") };
        let hall = Hall::new()
            .entity(
                "func_train; target a; speed 200",
                [block([0, 0, 300], [128, 128, 300 + top], "train")],
            )
            .entity(&format!("path_corner; targetname a; target b; origin {start} -64 0"), [])
            .entity(&format!("path_corner; targetname b; origin {end}"), []);
        for mut game in hall.games() {
            game.play("4");
            assert!(game.origin().abs_diff_eq(rider.into(), 4.0), "at {}", game.origin());
        }
    }
}

#[test]
fn a_turntable_turns_its_rider() {
    let table = [block([-50, -150, 0], [250, 150, 16], "table"), pivot(100, 0)];
    for mut game in Hall::new().entity("func_rotating; speed 90", table).games() {
        let before = game.state.player.walker;
        game.play("2");
        let across = Vec3::new(200.0 - before.origin.x, -before.origin.y, before.origin.z);
        game.assert_at(across.into());
        assert!((game.state.player.walker.yaw - before.yaw - 180.0).abs() < 0.1);
    }
}

#[test]
fn a_secret_door_steps_back_and_then_aside() {
    for mut game in Hall::new().entity("func_door_secret; angle 90", door()).games() {
        game.play("1 use");
        assert_eq!(game.mover_at(0), [16.0, 0.0, 0.0]);
        game.play("3");
        assert_eq!(game.mover_at(0), [16.0, 128.0, 0.0]);
    }
}

#[test]
fn a_teleporter_moves_and_turns_the_player() {
    let hall = Hall::new()
        .entity("trigger_teleport; target there", curtain(64))
        .entity("info_teleport_destination; targetname there; origin -300 0 0; angle 90", []);
    for mut game in hall.games() {
        game.play("3 forward");
        game.assert_at([-300.0, 496.0, 24.0]);
    }
}

#[test]
fn a_jump_pad_throws_the_player_through_its_target() {
    let hall = Hall::new()
        .entity("trigger_push; target top", [block([-8, 92, 20], [8, 108, 28], "trigger")])
        .entity("info_notnull; targetname top; origin 200 100 300", []);
    for mut game in hall.games() {
        game.state.player.walker.origin.y = 100.0;
        let top = game.play("2").into_iter().max_by(|a, b| a.z.total_cmp(&b.z)).unwrap();
        assert!(top.abs_diff_eq(Vec3::new(200.0, 100.0, 300.0), 36.0), "the top was {top}");
    }
}

#[test]
fn a_player_who_dies_starts_again() {
    let by_volume = Hall::new().entity("trigger_hurt; dmg 60", curtain(496));
    let by_lava = Hall::new().solid([block([300, -512, 0], [512, 512, 40], "*lava")]);
    for mut game in by_volume.games().chain(by_lava.games()) {
        game.play("2 forward; 1");
        assert!(game.events.iter().any(|event| matches!(event, Event::Sound(Sound::Death, _))));
        game.play("2");
        game.assert_at([0.0, 0.0, 24.0]);
        assert_eq!(game.state.player.health, FULL_HEALTH);
    }
}

#[test]
fn volumes_switch_lights_change_the_camera_and_end_the_level() {
    let hall = Hall::new()
        .entity("light; origin 0 0 99; targetname lamp; style 32; spawnflags 1", [])
        .entity("light; origin 0 9 99; targetname lamp; style 32; spawnflags 1", [])
        .entity("trigger_once; target lamp", curtain(100))
        .entity("trigger_camera; camera third", curtain(496))
        .entity("trigger_changelevel; map intro.cin+*next$door", curtain(496));
    for mut game in hall.games() {
        assert_eq!((game.light_styles().nth(32), game.camera_wish()), (Some(0.0), None));
        game.play("2 forward");
        assert_eq!(game.light_styles().nth(32), Some(1.0));
        assert_eq!(game.camera_wish(), Some(CameraWish::ThirdPerson));
        assert_eq!(
            game.events.iter().filter(|event| **event == Event::Exit("next".into())).count(),
            1
        );
    }
}

#[test]
fn a_tick_leaves_a_storm_of_signals_to_the_next() {
    let relay = |hall: Hall, _| hall.entity("trigger_relay; targetname all; target all", []);
    for mut game in
        (0..300).fold(Hall::new().entity("trigger_always; target all", []), relay).games()
    {
        for _ in 0..30 {
            game.events.clear();
            game.tick(&Default::default());
        }
        assert!((16_384..17_000).contains(&game.events.len()), "{}", game.events.len());
    }
}

#[test]
fn entities_that_make_no_sense_neither_hang_nor_panic() {
    let hall = Hall::new()
        .entity("trigger_once; target loop", curtain(0))
        .entity("trigger_relay; targetname loop; target loop", [])
        .entity("trigger_relay; targetname loop; target loop", [])
        .entity(
            "func_train; target self; speed 1e39",
            [block([300, 300, 0], [316, 316, 16], "wall")],
        )
        .entity("path_corner; targetname self; target self; origin 300 300 0; wait 1e30", [])
        .entity("func_door; targetname loop; lip -1e38; angle 1e38; wait -0; model *99", [])
        .entity(
            "func_rotating; speed -1e300",
            [block([-300, 300, 0], [-284, 316, 16], "wall"), pivot(-292, 308)],
        )
        .entity("trigger_teleport; target nowhere", curtain(100))
        .entity("trigger_hurt; dmg -1e30", curtain(200));
    for mut game in hall.games() {
        game.play("2 forward");
        game.assert_at([496.0, 0.0, 24.0]);
    }
}
