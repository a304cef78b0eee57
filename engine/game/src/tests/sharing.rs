//! Two players' games and a referee, joined by queues that take a tenth of a second each way.

use std::collections::VecDeque;
use std::time::Duration;

use super::*;
use crate::{Command, Referee, Shared};

const LATENCY_TICKS: u32 = 6;

struct Party {
    level: Arc<Level>,
    referee: Referee,
    games: Vec<Simulation>,
    deeds: VecDeque<(u32, Vec<u8>)>,
    states: VecDeque<(u32, usize, Vec<u8>)>,
    tick: u32,
}

impl Party {
    fn new(hall: &Hall, players: usize) -> Self {
        let level = Arc::new(hall.compile(world::Game::Quake1));
        let (games, deeds, states, tick) = Default::default();
        let mut party =
            Self { referee: Referee::new(level.clone()), level, games, deeds, states, tick };
        (0..players).for_each(|_| party.join());
        party
    }

    fn join(&mut self) {
        let mut game = Simulation::new(self.level.clone(), Default::default());
        game.shared = Some(Shared::default());
        (0..self.referee.things())
            .for_each(|thing| game.put_right(thing, &self.referee.state(thing)));
        self.games.push(game);
    }

    /// The first player walks `forward` and the others stand. Gives the first one's path.
    fn run(&mut self, seconds: u32, forward: f32) -> Vec<Vec3> {
        let mut path = Vec::new();
        for _ in 0..seconds * 60 {
            self.tick += 1;
            let due = self.tick + LATENCY_TICKS;
            for (number, game) in self.games.iter_mut().enumerate() {
                game.tick(&Command {
                    forward: if number == 0 { forward } else { 0.0 },
                    ..Command::default()
                });
                self.deeds.extend(
                    game.shared.as_mut().unwrap().deeds.drain(..).map(|deed| (due, deed.encode())),
                );
            }
            while let Some((_, deed)) = self.deeds.pop_front_if(|(due, _)| *due <= self.tick) {
                self.referee.act(&deed);
            }
            if self.tick.is_multiple_of(3) {
                let mut changed = self.referee.advance(Duration::from_millis(50));
                changed.push(self.tick as usize / 3 % self.referee.things());
                self.states.extend(
                    changed.into_iter().map(|thing| (due, thing, self.referee.state(thing))),
                );
            }
            while let Some((_, thing, state)) =
                self.states.pop_front_if(|(due, ..)| *due <= self.tick)
            {
                self.games.iter_mut().for_each(|game| game.put_right(thing, &state));
            }
            path.push(self.games[0].origin());
        }
        path
    }
}

#[test]
fn a_button_toggles_a_door_and_a_light_once_for_everyone_and_for_late_joiners() {
    let hall = Hall::new()
        .entity(
            "func_button; angle 0; target gate; wait 1",
            [block([200, -16, 16], [208, 16, 48], "button")],
        )
        .entity(
            "func_door; angle -1; targetname gate; spawnflags 32; speed 400",
            [block([0, 200, 0], [64, 216, 128], "door")],
        )
        .entity("light; origin 0 0 200; targetname gate", []);
    let mut party = Party::new(&hall, 2);
    party.run(1, 1.0);
    party.run(1, -1.0);
    party.run(3, 0.0);
    party.join();
    for game in &party.games {
        assert_eq!([game.mover_at(0), game.mover_at(1)], [[0.0; 3], [0.0, 0.0, 120.0]]);
        assert!(game.state.dark_styles[32]);
    }
}

#[test]
fn a_door_does_not_wait_for_the_server_and_opens_for_the_others_too() {
    let hall = Hall::new().entity(
        "func_door; angle -1; speed 400; wait -1",
        [block([200, -64, 0], [216, 64, 128], "door")],
    );
    let mut party = Party::new(&hall, 2);
    let mut game = Simulation::new(party.level.clone(), Default::default());
    let path_alone = (0..120).map(|_| {
        game.tick(&Command { forward: 1.0, ..Command::default() });
        game.origin()
    });
    assert_eq!(party.run(2, 1.0), path_alone.collect::<Vec<_>>());
    assert_eq!(party.games[1].mover_at(0), [0.0, 0.0, 120.0]);
}

#[test]
fn a_lift_carries_its_rider_up_without_a_jerk() {
    let hall = Hall::new()
        .entity("func_plat; height 200", [block([380, -128, 192], [512, 128, 208], "lift")]);
    let mut party = Party::new(&hall, 2);
    let path = party.run(5, 1.0);
    assert!(path.windows(2).all(|step| (-0.01..9.0).contains(&(step[1].z - step[0].z))));
    assert!(path[path.len() - 1].z > 230.0);
    assert_eq!(party.games[1].mover_at(0), [0.0; 3]);
}

#[test]
fn garbled_deeds_and_states_do_no_harm() {
    let hall =
        Hall::new().entity("func_door; angle -1", [block([200, -64, 0], [216, 64, 128], "door")]);
    let (mut party, mut rng) = (Party::new(&hall, 1), fastrand::Rng::with_seed(5));
    for _ in 0..2000 {
        let mut state = party.referee.state(0);
        let place = rng.usize(..state.len());
        state[place] = rng.u8(..);
        party.games[0]
            .put_right(rng.usize(..3), &state[..if rng.bool() { place } else { state.len() }]);
        party.referee.act(&[rng.u8(..4), rng.u8(..3), 0, 0, rng.u8(..2)][..rng.usize(..6)]);
        party.games[0].tick(&Command::default());
    }
    party.run(8, 0.0);
    assert_eq!(party.games[0].mover_at(0), [0.0; 3]);
}

#[test]
fn a_hazard_that_one_player_removes_is_gone_for_a_late_joiner() {
    let hall = Hall::new()
        .entity("trigger_once; killtarget fire", [block([64, -64, 0], [80, 64, 64], "trigger")])
        .entity(
            "trigger_hurt; targetname fire",
            [block([-300, -64, 0], [-200, 64, 64], "trigger")],
        );
    let mut party = Party::new(&hall, 1);
    party.run(1, 1.0);
    party.join();
    party.games[1].play("2 back");
    assert_eq!(party.games[1].state.player.hurt_at, None);
}

#[test]
fn a_crate_that_one_pushes_ends_in_the_same_place_for_all() {
    let mut party = Party::new(&Hall::new().entity("func_crate", puzzles::crate_at(64, 0)), 2);
    party.run(2, 1.0);
    party.run(2, 0.0);
    party.join();
    let places: Vec<_> = party.games.iter().map(|game| game.mover_at(0)[0].round()).collect();
    assert_eq!(places, [192.0; 3]);
}
