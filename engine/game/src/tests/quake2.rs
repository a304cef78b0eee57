//! Where Quake 2's entities mean something else than Quake's.

use super::*;

fn slab(x: i32, texture: &str) -> [MapBrush; 1] {
    [block([x, -512, 0], [x + 16, 512, 128], texture)]
}

fn in_quake2(hall: Hall) -> Simulation {
    hall.game(world::Game::Quake2)
}

#[test]
fn what_is_flagged_to_spawn_is_absent_until_it_is_triggered() {
    for class in ["func_explosive", "func_object", "func_wall"] {
        let hall = Hall::new()
            .entity(&format!("{class}; targetname later; spawnflags 1"), slab(200, "wall"))
            .entity("trigger_multiple; target later", slab(480, "trigger"));
        let mut game = in_quake2(hall);
        game.play("3 forward");
        game.assert_at([496.0, 0.0, 24.0]);
        game.play("3 back");
        game.assert_at([232.0, 0.0, 24.0]);
    }
}

#[test]
fn an_elevator_takes_its_train_to_the_callers_floor() {
    let hall = Hall::new()
        .entity("trigger_once; target lift; pathtarget top", slab(-8, "trigger"))
        .entity("trigger_elevator; targetname lift; target car", [])
        .entity(
            "func_train; targetname car; target foot",
            [block([-48, -48, -8], [48, 48, 0], "a")],
        )
        .entity("path_corner; targetname foot; origin -48 -48 -8; wait -1", [])
        .entity("path_corner; targetname top; origin -48 -48 120; wait -1", []);
    let mut game = in_quake2(hall);
    game.play("3");
    game.assert_at([0.0, 0.0, 152.0]);
}

#[test]
fn the_case_of_a_name_counts_only_in_quake() {
    let hall = Hall::new()
        .entity("trigger_once; target Door1", slab(-8, "trigger"))
        .entity("func_door; targetname door1; angle -1; wait -1", slab(200, "door"));
    for (mut game, opens) in hall.games().zip([false, true]) {
        game.play("1");
        assert_eq!(game.mover_at(0)[2] > 0.0, opens);
    }
}

#[test]
fn a_trigger_once_with_flag_1_waits_to_be_armed() {
    let hall = Hall::new()
        .entity("trigger_once; targetname arm; spawnflags 1; message now", slab(100, "trigger"))
        .entity("trigger_once; target arm", slab(480, "trigger"));
    let mut game = in_quake2(hall);
    game.play("3 forward");
    assert!(game.said().is_empty());
    game.play("3 back");
    assert_eq!(game.said(), ["now"]);
}

#[test]
fn a_lift_goes_at_150_in_quake_and_at_200_in_quake2() {
    let hall = Hall::new().entity("func_plat; height 128", slab(200, "lift"));
    assert!(hall.games().map(|game| game.cast.movers[world::Id::new(0)].speed).eq([150.0, 200.0]));
}
