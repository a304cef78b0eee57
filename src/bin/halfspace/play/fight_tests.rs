//! A fight through a real relay on loopback, over links that lose, repeat and reorder datagrams.

use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use game::cast::Spot;
use game::combat::{Act, Target};
use game::{Command, Simulation, TICK, ticks};
use glam::Vec3;
use halfspace::cli::host;
use hall::{Hall, block};
use server::net::{Connection, Server};
use server::{Carrier, Event};

const LOSS: f32 = 0.25;

/// A player, and the socket between them and the relay.
struct Guest {
    game: Simulation,
    connection: Connection,
    command: Command,
    link: UdpSocket,
    address: Option<SocketAddr>,
    in_the_air: Vec<(Instant, SocketAddr, Vec<u8>)>,
}

struct Party {
    relay: Server,
    guests: Vec<Guest>,
    now: Instant,
    rng: Rng,
}

impl Party {
    /// Each guest stands at an x, and faces along a yaw.
    fn new(hall: &Hall, combat: bool, places: &[(f32, f32)]) -> Self {
        let (level, now) = (Arc::new(hall.compile(world::Game::Quake1)), Instant::now());
        let hosted = host::hosted("hall".into(), level.clone(), combat.then(Arc::default)).unwrap();
        let loopback = "127.0.0.1:0".parse().unwrap();
        let relay = Server::bind(loopback, hosted, Default::default(), None, now).unwrap();
        let guests = places.iter().zip(["Ada", "Bo", "Cy"]).map(|(&(x, yaw), name)| {
            let link = UdpSocket::bind(loopback).unwrap();
            link.set_nonblocking(true).unwrap();
            let connection =
                Connection::open(Carrier::Udp, link.local_addr().unwrap(), name, "", now).unwrap();
            let mut game = Simulation::new(level.clone(), Arc::default());
            game.place_player(Spot { origin: Vec3::new(x, 0.0, 24.1), pitch: 0.0, yaw });
            let (command, address, in_the_air) = Default::default();
            Guest { game, connection, command, link, address, in_the_air }
        });
        let mut party = Self { relay, guests: guests.collect(), now, rng: Rng::with_seed(9) };
        party.run(12.0);
        assert!(party.guests.iter().all(|guest| guest.game.peers().len() == places.len() - 1));
        party
    }

    fn run(&mut self, seconds: f32) {
        let server = self.relay.address().unwrap();
        for _ in 0..ticks(seconds) {
            self.now += Duration::from_secs_f32(TICK);
            self.relay.poll(self.now);
            for guest in &mut self.guests {
                guest.carry(server, self.now, &mut self.rng);
                let states =
                    guest.connection.poll(self.now).into_iter().filter_map(|it| match it {
                        Event::State { thing, state } => Some((thing, state)),
                        _ => None,
                    });
                let (states, is_in) =
                    (states.collect::<Vec<_>>(), guest.connection.client.id().is_some());
                halfspace::guest::share(
                    &mut guest.connection.client,
                    Some(&mut guest.game),
                    is_in,
                    &states,
                );
                if is_in {
                    guest.game.tick(&guest.command);
                }
            }
        }
    }

    /// The first guest holds a key for a while, and then all is left to settle.
    fn hold(&mut self, command: Command, seconds: f32, settling: f32) {
        self.guests[0].command = command;
        self.run(seconds);
        self.guests[0].command = Command::default();
        self.run(settling);
    }

    /// Each guest's health and kills, which every guest must have alike.
    #[track_caller]
    fn scores(&self) -> Vec<(i32, u16)> {
        let score = |guest: &Guest| {
            let seen = self.guests.iter().map(|witness| {
                let mut fighters = witness.game.roster().unwrap().fighters();
                let fighter =
                    fighters.find(|it| Some(it.id) == guest.connection.client.id()).unwrap();
                (fighter.health, fighter.kills)
            });
            let seen: Vec<_> = seen.collect();
            assert!(
                seen.iter().all(|it| *it == (guest.game.state.player.health, seen[0].1)),
                "{seen:?}"
            );
            seen[0]
        };
        self.guests.iter().map(score).collect()
    }
}

impl Guest {
    fn carry(&mut self, server: SocketAddr, now: Instant, rng: &mut Rng) {
        let mut buffer = [0; 2048];
        while let Ok((length, from)) = self.link.recv_from(&mut buffer) {
            let to = if from == server { self.address.unwrap() } else { server };
            self.address = self.address.or(Some(from));
            let copies = if rng.f32() < LOSS { 0 } else { 1 + u8::from(rng.f32() < 0.1) };
            for _ in 0..copies {
                let due = now + Duration::from_millis(rng.u64(20..90));
                self.in_the_air.push((due, to, buffer[..length].to_vec()));
            }
        }
        for (_, to, datagram) in self.in_the_air.extract_if(.., |it| it.0 <= now) {
            self.link.send_to(&datagram, to).unwrap();
        }
    }
}

fn shoot() -> Command {
    Command { shoot: true, ..Command::default() }
}

#[test]
fn no_one_is_armed_unless_the_host_says_so() {
    let hall = Hall::new().entity("enemy_ghoul; origin 0 90 24; angle 270; target gate", []);
    let door = [block([400, -32, 0], [416, 32, 96], "wall")];
    let hall = hall.entity("func_door; angle -1; wait -1; targetname gate", door);
    let mut party = Party::new(&hall, false, &[(0.0, 0.0), (200.0, 180.0)]);
    party.guests[0].connection.client.act(&Act::Suffer(50).encode());
    party.hold(shoot(), 1.0, 2.0);
    for Guest { game, .. } in &party.guests {
        assert!(!game.fights() && game.state.player.health == 100 && game.state.arms.ammo == 24);
        assert_eq!(game.state.movers[0].pose.origin.z, 88.0);
    }
}

#[test]
fn hits_health_and_deaths_agree_for_everyone() {
    let hall = Hall::new().entity("pickup_health; origin -200 0 24", []);
    let mut party = Party::new(&hall, true, &[(-100.0, 0.0), (100.0, 180.0), (-400.0, 0.0)]);
    party.hold(shoot(), 0.7, 3.0);
    assert_eq!(party.scores(), [(100, 0), (40, 0), (100, 0)]);
    assert!(party.guests[1].game.origin().x > 110.0);

    party.hold(shoot(), 0.4, 6.0);
    assert_eq!(party.scores(), [(100, 1), (100, 0), (100, 0)]);
    assert_eq!(party.guests[1].game.origin().x, 0.0);

    party.guests[0].game.hurt_player(40);
    party.run(2.0);
    party.hold(Command { forward: -0.4, ..Command::default() }, 0.8, 3.0);
    assert_eq!(party.scores(), [(85, 1), (100, 0), (100, 0)]);
    assert!(party.guests.iter().all(|guest| !guest.game.lies_there(0)));
}

#[test]
fn enemies_are_the_same_for_everyone() {
    let hall = Hall::new()
        .entity("enemy_monk; origin 300 0 24; sight 1; spawnflags 5", [])
        .entity("enemy_ghoul; origin -400 400 24; angle 90; dmg 1", []);
    let mut party = Party::new(&hall, true, &[(0.0, 0.0), (-300.0, 0.0)]);
    party.hold(shoot(), 0.7, 8.0);
    party.hold(Command { melee: true, ..Command::default() }, 8.0, 3.0);
    let [(health, kills), other] = party.scores()[..] else { unreachable!() };
    assert!(health < 100 && kills == 2 && other == (100, 0), "{health} {kills} {other:?}");
    let [first, second] = [0, 1].map(|guest| &party.guests[guest].game);
    assert_eq!((first.felled(), second.felled()), (2, 2));
    assert!(first.state.enemies[1].origin.abs_diff_eq(second.state.enemies[1].origin, 0.1));
}

#[test]
fn a_shot_through_a_wall_and_a_flood_of_shots_are_not_believed() {
    let hall = Hall::new()
        .solid([block([-216, -64, 0], [-200, 64, 128], "wall")])
        .entity("enemy_knight; origin -300 0 24; sight 1; spawnflags 5; health 1000", [])
        .entity("enemy_knight; origin 480 0 24; sight 1; spawnflags 5; health 1000", []);
    let mut party = Party::new(&hall, true, &[(0.0, 0.0)]);
    for (enemy, x, times) in [(0, -300.0, 1), (7, 0.0, 1), (1, 480.0, 30)] {
        let (from, target) = (Vec3::Z * 40.0, Target::Enemy(enemy));
        let shot = Act::Shoot { from, to: from.with_x(x), target }.encode();
        (0..times).for_each(|_| party.guests[0].connection.client.act(&shot));
        party.run(4.0);
    }
    let enemies = &party.guests[0].game.state.enemies;
    assert_eq!(enemies[0].health, 1000);
    assert!((700..900).contains(&enemies[1].health), "{}", enemies[1].health);
}
