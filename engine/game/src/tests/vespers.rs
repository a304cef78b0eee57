//! The way through maps/vespers.map. With `REMAKE_REPLAY` set, it is written to
//! tests/replays/vespers.txt, which the program itself is then tested with.

use std::path::Path;

use super::pilot::Pilot;
use super::*;

const EAST: &str = "forward yaw=0 pitch=0";

fn repository() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

fn graveyard(pilot: &mut Pilot) {
    pilot.enter("The graveyard");
    pilot.walk(&[[-950, 0]]);
    pilot.hold("melee forward", |it| it.at().x > -900.0);
    pilot.walk(&[[-780, 0], [-480, 0]]);
    pilot.wait(|it| it.game.felled() == 3);
    pilot.walk(&[[-100, 0], [150, 0]]);
}

fn cloister(pilot: &mut Pilot) {
    pilot.enter("The cloister");
    pilot.walk(&[[160, 420], [160, 0]]);
    let is_back = |&tick: &u32| (pilot.game.state.tick..u32::MAX).contains(&tick);
    assert!(pilot.game.state.pickups.iter().any(is_back), "one with no shots left would be stuck");
    pilot.stand_at([310, 0]);
    let rune = pilot.aim(pilot.mover("func_button", 0));
    pilot.press(&rune);
    pilot.hold(&format!("shoot {rune}"), |it| it.mover("func_crate", 0).z < 120.0);
    pilot.wait(|it| it.mover("func_crate", 0).z < 30.0);
    pilot.stand_at([360, -128]);
    pilot.hold(EAST, |it| it.mover("func_crate", 0).x > 680.0);
    pilot.walk(&[[630, -210]]);
    pilot.stand_at([704, -210]);
    pilot.hold("forward yaw=90 pitch=0", |it| it.mover("func_crate", 0).y > 104.0);
    pilot.walk(&[[800, 0], [960, 0], [990, 120], [1040, 0], [1236, 0], [1236, 150], [1236, 0]]);
    pilot.enter("The library");
    pilot.walk(&[[1532, 0], [1532, -150], [1560, 0]]);
    pilot.stand_at([1770, 0]);
    pilot.wait(|it| it.at().z < -600.0);
}

/// Runs east, and jumps at `edge`.
fn leap(pilot: &mut Pilot, edge: f32) {
    pilot.hold(EAST, |it| it.at().x > edge);
    pilot.press(&format!("jump {EAST}"));
    pilot.hold(EAST, |it| it.game.state.player.walker.ground.is_some());
}

/// Waits by a wall until the meter allows a jump of `height`, and gets on top of it.
fn climb(pilot: &mut Pilot, yaw: i32, height: f32) {
    pilot.wait(|it| it.is_still() && it.game.jump_height() * 45.0 > height + 8.0);
    let top = pilot.at().z + height - 1.0;
    let is_up = |it: &Pilot| it.at().z > top && it.game.state.player.walker.ground.is_some();
    pilot.hold(&format!("jump forward yaw={yaw} pitch=0"), is_up);
}

fn undercroft(pilot: &mut Pilot) {
    pilot.enter("The undercroft");
    pilot.walk(&[[1900, 0]]);
    leap(pilot, 2020.0);
    for (number, x) in [2440, 2700].into_iter().enumerate() {
        pilot.stand_at([x - 130, 0]);
        pilot.wait(|it| it.mover("func_blade", number).y < -20.0);
        pilot.wait(|it| it.mover("func_blade", number).y > 0.0);
        pilot.hold(EAST, |it| it.at().x > x as f32 + 60.0);
    }
    pilot.walk(&[[2860, 0]]);
    pilot.hold(EAST, |it| it.at().x > 3320.0);
    pilot.stand_at([3480, 0]);
    // Each deck is followed by its ropes.
    for (deck, nearest) in [(0, 3584.0), (2, 4000.0)] {
        pilot.wait(|it| it.mover("func_swing", deck).x > nearest + 100.0);
        pilot.wait(|it| it.mover("func_swing", deck).x < nearest + 14.0);
        pilot.hold(EAST, |it| it.at().x > it.mover("func_swing", deck).x - 60.0);
    }
    pilot.wait(|it| it.mover("func_swing", 2).x > 4274.0);
    pilot.hold(EAST, |it| it.at().x > 4380.0);
    for wall in [4736, 4880] {
        pilot.stand_at([wall - 24, 0]);
        climb(pilot, 0, 88.0);
    }
}

fn well(pilot: &mut Pilot) {
    pilot.enter("The well");
    pilot.walk(&[[5270, 0], [5430, 0]]);
    for corner in [[5470, -160], [5712, -160], [5712, 160], [5968, 160], [5968, -112], [6240, -112]]
    {
        pilot.wait(|it| it.game.state.meter.breath > 0.7);
        pilot.steer(|it| Some(format!("focus {}", it.towards(corner)?)));
    }
    pilot.walk(&[[6230, -200], [6260, -220], [6225, -180], [6225, 0], [6260, 0]]);
    pilot.stand_at([6464, 0]);
    pilot.wait(|it| it.at().z > 23.0);
}

fn church(pilot: &mut Pilot) {
    pilot.enter("The church");
    pilot.walk(&[[6590, 0], [6640, 84], [6640, -84], [6640, 0], [6800, 0]]);
    pilot.dodges = true;
    pilot.walk(&[[7100, 0]]);
    pilot.wait(|it| it.mover("func_door", 5).z < -100.0);
    pilot.walk(&[[7400, 0]]);
    pilot.dodges = false;
    pilot.walk(&[[7660, 0]]);
    pilot.stand_at([7752, -40]);
    climb(pilot, 0, 80.0);
    pilot.stand_at([7830, 24]);
    climb(pilot, 90, 80.0);
    pilot.stand_at([7864, 110]);
    climb(pilot, 0, 80.0);
    pilot.walk(&[[7976, 0]]);
    pilot.wait(|it| it.game.exit_taken().is_some());
}

#[test]
fn the_short_game_can_be_finished_without_a_death() {
    let log = &mut Log::default();
    let text = std::fs::read(repository().join("maps/vespers.map")).unwrap();
    let mut options = Options::default();
    (options.vis, options.light) = (VisQuality::None, LightQuality::None);
    let search = &mut TextureSearch::in_memory(Builtin::EMPTY);
    let map = formats::map::parse(&text, log).unwrap();
    let level = bspc::compile(&map, search, &options, &(), log).unwrap().level;

    let mut pilot = Pilot::new(Simulation::new(Arc::new(level), Arc::default()));
    [graveyard, cloister, undercroft, well, church].iter().for_each(|part| part(&mut pilot));
    assert_eq!(pilot.game.state.meter.level, 0.0, "the bell drives the other world out");
    if std::env::var_os("REMAKE_REPLAY").is_some() {
        let head = "# Finishes maps/vespers.map. To write it anew after a change to the map or the rules:\n\
                    #   REMAKE_REPLAY=1 cargo test --lib vespers\n";
        let path = repository().join("tests/replays/vespers.txt");
        formats::file::write(&path, (head.to_owned() + &pilot.replay()).as_bytes()).unwrap();
    }
}
