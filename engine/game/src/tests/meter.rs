//! The deterioration meter and focus.

use super::*;

fn with_meter(keys: &str) -> Hall {
    Hall::new().entity(&format!("info_meter; {keys}"), [])
}

fn percent(game: &Simulation) -> f32 {
    (game.state.meter.level * 100.0).round()
}

fn jump_height(game: &mut Simulation, keys: &str) -> f32 {
    game.play(keys).iter().fold(0.0, |top, place| place.z.max(top)) - 24.0
}

#[test]
fn it_rises_with_time_and_harm_and_at_the_top_the_player_is_lost() {
    let mut game = with_meter("time 10; harm 0.5").game(TARGETS[0]);
    game.play("1.9");
    assert_eq!(percent(&game), 20.0);
    game.hurt_player(40);
    assert_eq!(percent(&game), 40.0);
    game.play("5.9");
    assert!(game.state.player.is_alive());
    game.play("0.2");
    assert_eq!(game.said()[0], "The other world has taken you");
    assert!(!game.state.player.is_alive());
    game.play("2");
    assert!(game.state.player.is_alive() && percent(&game) < 10.0);
}

#[test]
fn a_level_without_one_has_no_focus_and_no_shift() {
    let [mut plain, mut focusing] = [(); 2].map(|()| Hall::new().game(TARGETS[0]));
    focusing.hurt_player(50);
    assert_eq!(plain.play("1 forward jump"), focusing.play("1 forward jump focus"));
    assert_eq!(focusing.state.meter.shift(), 0.0);
}

#[test]
fn the_player_jumps_higher_with_it_but_not_in_focus() {
    // Quake's jump is 270² / 1600 high. Half way to five times that is three times.
    let mut game = with_meter("time 0; start 50; jump 5").game(TARGETS[0]);
    assert!((jump_height(&mut game, "2 jump") - 3.0 * 45.56).abs() < 0.5);
    assert!((jump_height(&mut game, "0.5 focus; 1 jump focus") - 45.56).abs() < 0.5);
}

#[test]
fn focus_turns_it_back_and_shows_the_true_world_for_as_long_as_there_is_breath() {
    let mut game = with_meter("time 50; start 50; focus 2").game(TARGETS[0]);
    let path = game.play("1.6 focus forward");
    assert_eq!((percent(&game), game.state.meter.shift()), (47.0, 0.0));
    assert!((path[96].x - path[36].x - 0.45 * 320.0).abs() < 1.0);
    game.play("1.2 focus");
    assert!(!game.state.meter.focusing && game.state.meter.shift() > 0.1);
    assert_eq!(percent(&game), 48.0);
}

#[test]
fn signals_switch_it_and_entities_move_it_up_to_their_limits() {
    let hall = with_meter("time 0; targetname m; spawnflags 1")
        .entity("trigger_meter; amount 50; limit 60", [block([-64; 3], [64; 3], "trigger")])
        .entity("trigger_always; target m; delay 1.1", [])
        .entity("target_meter; targetname up; amount 20", [])
        .entity("trigger_always; target up; delay 4", [])
        .entity("target_meter; targetname down; amount -90; limit 70", [])
        .entity("trigger_always; target down; delay 5", []);
    let mut game = hall.game(TARGETS[1]);
    let levels = ["0.9", "1.1", "1", "1.4", "1"].map(|wait| {
        game.play(wait);
        (percent(&game) / 5.0).round() * 5.0
    });
    assert_eq!(levels, [0.0, 50.0, 60.0, 80.0, 70.0]);
}

#[test]
fn a_mirage_is_seen_but_not_felt_and_what_is_veiled_is_felt_but_not_seen() {
    let hall = with_meter("time 0; start 40")
        .entity("func_mirage", [block([64, -64, 0], [80, 64, 128], "wall")])
        .entity("func_veiled", [block([128, -64, 0], [144, 64, 128], "wall")]);
    let mut game = hall.game(TARGETS[0]);
    let mut seen = |keys| {
        game.play(keys);
        game.cast
            .movers
            .iter()
            .map(|it| it.guise.opacity(game.state.meter.felt()))
            .collect::<Vec<_>>()
    };
    assert_eq!([seen("1 forward"), seen("1 focus")], [[1.0, 0.0], [0.0, 1.0]]);
    game.assert_at([112.0, 0.0, 24.0]);
}

#[test]
fn focus_does_not_save_one_whom_harm_takes_to_the_top() {
    let mut game = Hall::new().entity("info_meter; harm 10", []).game(TARGETS[0]);
    game.play("0.5 focus");
    game.hurt_player(20);
    game.play("0.1 focus");
    assert!(!game.state.player.is_alive());
}
