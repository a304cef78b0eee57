//! Saved games.

use super::combat::dummy;
use super::*;

/// Made by version 1 from [`played`]. It must open for ever, and is never made again.
const STORED: &str = include_str!("version-1.save");

fn hall() -> Hall {
    Hall::new()
        .entity("info_checkpoint; origin 0 100 24", [])
        .entity(
            "func_door; angle -1; targetname gate; wait -1",
            [block([400, -32, 0], [416, 32, 96], "wall")],
        )
        .entity(&dummy(200, 0, "; health 20; target gate"), [])
        .entity("enemy_monk; origin -400 300 24; angle 180", [])
}

fn played() -> Simulation {
    let mut game = hall().game(TARGETS[0]);
    game.play("0.05 shoot; 0.3; 0.3 left; 1; 0.05 shoot");
    game
}

#[test]
fn a_loaded_game_goes_on_exactly_as_the_saved_one_does() {
    let (mut first, mut second) = (played(), hall().game(TARGETS[0]));
    second.load(first.save().unwrap().as_bytes()).unwrap();
    for game in [&mut first, &mut second] {
        game.play("0.5 forward jump; 4 shoot yaw=150");
        game.hurt_player(100);
        game.play("3");
    }
    assert_eq!(first.state, second.state);
    assert_eq!(second.felled(), 1);
}

#[test]
fn a_stored_save_still_opens_however_it_was_copied() {
    for text in [STORED.to_owned(), format!("\u{feff}{}", STORED.trim().replace('\n', "\r\n"))] {
        let mut game = hall().game(TARGETS[1]);
        game.load(text.as_bytes()).unwrap();
        assert_eq!((game.healths(), game.state.arms.ammo), (vec![0, 60], 22));
        assert!(game.state.checkpoint.is_some() && game.mover_at(0)[2] > 80.0);
    }
}

#[test]
fn a_bad_or_foreign_save_is_refused_and_changes_nothing() {
    let (save, mut game) = (played().save().unwrap(), hall().game(TARGETS[0]));
    let foreign = hall().entity("pickup_ammo; origin 9 9 24", []).game(TARGETS[0]).save().unwrap();
    let mut astray = played();
    astray.state.movers[0].stop = 7;
    let mut prophetic = played();
    prophetic.state.enemies[1].hurt_at = Some(u32::MAX);
    let before = game.state.clone();
    for (text, cause) in [
        ("", "not a saved game"),
        ("{ \"classname\" \"worldspawn\" }", "not a saved game"),
        (&save.replace("save 1", "save 2"), "of version 2"),
        (&save[..20], "ends too soon"),
        (&save[..save.len() / 2], "cut short or changed"),
        (&save.replace("\"ammo\":22", "\"ammo\":99"), "cut short or changed"),
        (&foreign, "another level"),
        (&astray.save().unwrap(), "cannot be in"),
        (&prophetic.save().unwrap(), "cannot be in"),
    ] {
        let error = game.load(text.as_bytes()).unwrap_err();
        assert!(error.message.contains(cause), "{error}");
        assert_eq!(game.state, before);
    }
}
