//! The rules, on a small game of our own. The expected figures follow from Quake's published
//! constants: gravity 800, a top speed of 320, stairs of 18, and 30 units of control in the air.

use std::sync::Arc;

use game::Snapshot;
use glam::{Vec2, Vec3};
use hall::quakec::{Files, sample_game};
use hall::{Hall, block};
use quake::{Command, Error, Pack, Request, Session};
use world::Game;

const FORWARD: Command =
    Command { wish: Vec3::new(400.0, 0.0, 0.0), attack: false, jump: false, impulse: 0 };

fn try_start(hall: Hall) -> Result<Session, Error> {
    let files = Files { progs: sample_game(), level: hall.compile(Game::Quake1).into() };
    let mut session = Session::new(Arc::new(files), Pack::Standard, 1)?;
    session.start("hall").and(Ok(session))
}

fn start(hall: Hall) -> Session {
    try_start(hall).unwrap()
}

/// Gives where the player is afterwards.
fn hold(session: &mut Session, command: Command, ticks: u32) -> Vec3 {
    (0..ticks).for_each(|_| session.tick(&command).unwrap());
    session.player_origin().unwrap()
}

fn rest(session: &mut Session, ticks: u32) -> Vec3 {
    hold(session, Command::default(), ticks)
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 0.05, "{found} is not {expected}");
}

#[test]
fn the_player_falls_by_gravity_and_stops_just_above_the_floor() {
    let mut session = start(Hall::new());
    session.place_player(Vec3::Z * 400.0);
    // Speed is gained before each tick's move, so the fall is the sum of 1 to n.
    assert_near(rest(&mut session, 36).z, 400.0 - 800.0 * (36.0 * 37.0 / 2.0) / (72.0 * 72.0));
    assert_eq!(rest(&mut session, 72).z, 24.03125);
}

#[test]
fn the_player_runs_at_320_and_steers_at_30_in_the_air() {
    let mut session = start(Hall::new());
    let before = hold(&mut session, FORWARD, 54);
    assert_near(hold(&mut session, FORWARD, 18).x - before.x, 80.0);
    assert_eq!(hold(&mut session, FORWARD, 144).x, 512.0 - 16.0 - 0.03125);
    session.place_player(Vec3::Z * 400.0);
    // It takes a tick to find that the ground has gone.
    rest(&mut session, 1);
    assert_near(hold(&mut session, FORWARD, 36).x, 15.0);
}

#[test]
fn a_stair_of_18_is_climbed_and_one_of_19_is_a_wall() {
    for (height, stands_at) in [(18, 42.0), (19, 24.0)] {
        let mut session =
            start(Hall::new().solid([block([100, -512, 0], [512, 512, height], "wall")]));
        assert_near(hold(&mut session, FORWARD, 72).z, stands_at + 0.03);
    }
}

#[test]
fn a_lift_carries_the_player() {
    let mut session = start(
        Hall::new()
            .entity("lift; velocity 0 0 36", [block([-64, -64, -32], [64, 64, -16], "wall")]),
    );
    // It has risen for three tenths of a second and a tick before the player enters.
    assert_near(rest(&mut session, 144).z, -16.0 + 36.0 * (2.3 + 1.0 / 72.0) + 24.03);
}

#[test]
fn an_exit_leads_on_with_what_the_player_carries() {
    let mut session = start(
        Hall::new().entity("exit; message next", [block([100, -64, 0], [120, 64, 64], "trigger")]),
    );
    session.command("give h 37");
    hold(&mut session, FORWARD, 36);
    let report = session.report().unwrap();
    assert_eq!((report.map.as_str(), report.entities[1].health), ("next", 37.0));
}

#[test]
fn an_entity_is_left_out_at_the_skills_that_its_flags_name() {
    let mut session = start(Hall::new().entity("ball; origin 0 99 9; spawnflags 512", []));
    let balls = |session: &Session| {
        session.report().unwrap().entities.iter().filter(|it| it.classname == "ball").count()
    };
    assert_eq!(balls(&session), 0);
    session.command("skill 2; restart");
    rest(&mut session, 1);
    assert_eq!(balls(&session), 1);
}

#[test]
fn a_saved_game_goes_on_exactly_and_a_damaged_one_changes_nothing() {
    let mut session = start(Hall::new().entity("ball; origin 0 99 500", []));
    session.look(Vec2::new(10.0, 30.0));
    hold(&mut session, FORWARD, 20);
    let save = session.save().unwrap();
    hold(&mut session, FORWARD, 20);
    let later = session.report().unwrap().entities;
    let error = session.load(&save[..save.len() - 9]).unwrap_err();
    assert!(error.message().contains("cut short") && session.report().unwrap().entities == later);
    session.load(&save).unwrap();
    hold(&mut session, FORWARD, 20);
    assert_eq!(session.report().unwrap().entities, later);
}

#[test]
fn a_demo_shows_what_was_seen() {
    let mut session = start(Hall::new().entity("ball; origin 99 0 500", []));
    let seen = |session: &mut Session| {
        let mut snapshot = Snapshot::default();
        session.show_at(1.0, &mut snapshot);
        (snapshot.eye, snapshot.instances)
    };
    hold(&mut session, FORWARD, 5);
    session.command("record it");
    hold(&mut session, FORWARD, 30);
    let live = seen(&mut session);
    session.stop_recording();
    let Some(Request::Write(name, demo)) = session.take_requests().pop() else { panic!("no demo") };
    session.play_demo(demo).unwrap();
    while session.is_running() {
        session.tick(&Command::default()).unwrap();
    }
    assert_eq!((name.as_str(), live.1.len()), ("it.dem", 1));
    assert_eq!(seen(&mut session), live);
}

#[test]
fn a_fault_in_the_game_names_its_function() {
    for (function, cause) in [
        ("endless_loop", "runaway"),
        ("endless_recursion", "deep"),
        ("no_such_entity", "no entity 999999"),
    ] {
        let error =
            try_start(Hall::new().entity(&format!("{function}; origin 0 0 99"), [])).err().unwrap();
        assert!(error.message().contains(cause) && error.stack()[0] == function, "{error}");
    }
}

#[test]
fn a_game_may_set_a_cvar_but_not_touch_a_file() {
    let lines = ["save mine", "record mine", "alias keep save mine", "quit", "sv_gravity 0"];
    let hall = lines.iter().fold(Hall::new(), |hall, line| {
        hall.entity(&format!("command; origin 0 0 99; message {line}"), [])
    });
    let mut session = start(hall);
    session.command("keep; stop; save ../mine; map missing");
    session.place_player(Vec3::Z * 400.0);
    assert_eq!(rest(&mut session, 9).z, 400.0);
    assert_eq!(session.take_requests(), []);
    assert_eq!(session.console_lines().last().unwrap(), "maps/missing.bsp: there is no such level");
}

#[test]
fn the_player_enters_after_items_have_dropped_at_a_fifth_of_a_second() {
    // QuakeSpasm's figure: the clock starts at 1, and runs three long frames and a tick.
    let time = start(Hall::new()).report().unwrap().time;
    assert!((time - 1.313889).abs() < 1e-5, "{time}");
}
