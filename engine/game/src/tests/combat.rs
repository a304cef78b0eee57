//! The weapon, pickups, death and checkpoints.

use super::*;
use crate::{Effect, Sound};

/// An enemy that neither notices the player nor leaves its place, unless it is pushed.
pub(super) fn dummy(x: i32, y: i32, keys: &str) -> String {
    format!("enemy_knight; origin {x} {y} 24; sight 1; spawnflags 5{keys}")
}

impl Simulation {
    pub(super) fn healths(&self) -> Vec<i32> {
        self.state.enemies.iter().map(|enemy| enemy.health).collect()
    }

    fn bursts(&self, wanted: Effect) -> Vec<Vec3> {
        let place = |event: &Event| match *event {
            Event::Effect(effect, place) if effect == wanted => Some(place),
            _ => None,
        };
        self.events.iter().filter_map(place).collect()
    }
}

#[test]
fn a_bullet_flies_to_the_first_thing_in_line_and_pushes_it() {
    let hall = Hall::new().entity(&dummy(450, 0, ""), []).entity(&dummy(300, 0, ""), []);
    for mut game in hall.games() {
        game.play("0.05 shoot");
        assert_eq!((game.state.bullets.len(), game.healths()), (1, vec![160, 160]));
        game.play("0.5");
        assert_eq!((game.state.bullets.len(), game.healths()), (0, vec![160, 140]));
        assert_eq!(game.state.arms.ammo, 23);
        assert!(game.state.enemies[1].origin.x > 301.0);
        assert!(game.bursts(Effect::Blood)[0].abs_diff_eq(Vec3::new(277.0, 0.0, 46.0), 0.1));
    }
}

#[test]
fn a_wall_takes_the_bullet_and_sparks() {
    let wall = block([200, -64, 0], [216, 64, 128], "wall");
    for mut game in Hall::new().solid([wall]).entity(&dummy(300, 0, ""), []).games() {
        game.play("0.05 shoot; 0.5");
        assert_eq!(game.healths(), [160]);
        assert!(game.bursts(Effect::Sparks)[0].abs_diff_eq(Vec3::new(198.0, 0.0, 46.0), 0.1));
    }
}

#[test]
fn a_swing_hits_all_within_reach_but_none_beyond_it_or_behind_a_wall() {
    let places = [(70, 0), (0, 70), (-70, 0), (100, 100), (0, -70)];
    let hall = Hall::new().solid([block([-32, -36, 0], [32, -32, 128], "wall")]);
    let hall = places.iter().fold(hall, |hall, &(x, y)| hall.entity(&dummy(x, y, ""), []));
    for mut game in hall.games() {
        game.play("0.05 melee; 0.3");
        assert_eq!(game.healths(), [130, 130, 130, 160, 160]);
    }
}

#[test]
fn an_enemy_fires_when_it_dies_and_a_shot_breaks_what_is_breakable() {
    let mut game = Hall::new()
        .entity(&dummy(200, 0, "; health 40; message Well shot"), [])
        .entity("func_breakable", [block([400, -32, 0], [416, 32, 96], "wall")])
        .game(TARGETS[0]);
    game.play("0.35 shoot; 0.3");
    assert_eq!((game.felled(), game.said()), (1, vec!["Well shot".to_owned()]));
    assert!(game.state.movers[0].present);
    game.play("0.05 shoot; 0.5");
    assert!(!game.state.movers[0].present);
}

#[test]
fn a_side_view_aims_up_and_down_for_the_player() {
    let hall = Hall::new().solid([block([260, -32, 0], [340, 32, 96], "wall")]);
    let hall = hall.entity("enemy_monk; origin 280 0 120; sight 1; spawnflags 5", []);
    let side =
        hall.clone().entity("trigger_camera; camera side", [block([-64; 3], [64; 3], "trigger")]);
    for (hall, health) in [(hall, 60), (side, 40)] {
        let mut game = hall.game(TARGETS[0]);
        game.play("0.05 shoot; 0.3");
        assert_eq!(game.healths(), [health]);
    }
}

#[test]
fn a_pickup_is_taken_once_and_only_by_one_who_needs_it() {
    let hall = Hall::new().entity("pickup_health; origin 100 0 24", []);
    let mut game = hall.entity("pickup_ammo; origin 200 0 24; count 90", []).game(TARGETS[0]);
    game.play("1.5 forward");
    assert_eq!((game.lies_there(0), game.lies_there(1), game.state.arms.ammo), (true, false, 99));
    game.hurt_player(60);
    game.play("2 back; 2 forward");
    assert_eq!((game.lies_there(0), game.state.player.health), (false, 65));
}

#[test]
fn a_level_is_peaceful_unless_it_or_the_player_asks() {
    let hall = Hall::new().entity("monster_dog; origin 100 0 24; angle 180", []);
    let mut game = hall.entity("item_shells; origin 0 0 0", []).game(TARGETS[0]);
    game.events.clear();
    game.play("2 shoot melee");
    assert_eq!((game.fights(), game.foes().count(), game.events.len()), (false, 0, 0));
    game.armed = true;
    game.play("2");
    assert!(game.state.player.health < 100 && game.state.arms.ammo == 36);
}

#[test]
fn death_takes_the_game_back_to_its_checkpoint() {
    let mut game = Hall::new()
        .entity("info_checkpoint; origin 0 200 24; angle 90", [])
        .entity(&dummy(300, 0, "; health 20"), [])
        .entity(&dummy(0, 480, "; health 20"), [])
        .game(TARGETS[0]);
    game.play("0.05 shoot; 0.5");
    game.hurt_player(100);
    game.play("3");
    assert_eq!((game.healths(), game.state.arms.ammo), (vec![20, 20], 24));

    game.play("0.05 shoot; 0.5; 0.6 forward yaw=90; 0.5; 0.05 shoot; 0.5");
    assert_eq!(game.felled(), 2);
    game.hurt_player(100);
    assert_eq!(game.events.last(), Some(&Event::Sound(Sound::Death, game.origin())));
    game.play("3");
    game.assert_at([0.0, 240.0, 24.0]);
    assert_eq!((game.healths(), game.state.player.health), (vec![0, 20], 100));
}

#[test]
fn a_pickup_with_a_wait_comes_back() {
    let mut game = Hall::new().entity("pickup_ammo; origin 0 0 24; wait 2", []).game(TARGETS[0]);
    let ammo = ["1.5", "1"].map(|wait| {
        game.play(wait);
        game.state.arms.ammo
    });
    assert_eq!(ammo, [36, 48]);
}

#[test]
fn an_enemy_that_is_removed_cannot_be_summoned() {
    let mut game = Hall::new()
        .entity("enemy_ghoul; origin 400 0 24; targetname wave", [])
        .entity("enemy_ghoul; origin 400 99 24; targetname wave; spawnflags 2", [])
        .entity("trigger_always; killtarget wave; delay 0.5", [])
        .entity("trigger_always; target wave; delay 1", [])
        .game(TARGETS[0]);
    game.play("2");
    assert_eq!((game.foes().count(), game.felled()), (0, 0));
}
