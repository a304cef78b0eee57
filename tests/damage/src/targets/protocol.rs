//! A real relay with a wild client, or a real client and its game with a wild server.
//!
//! Each file of a case is a datagram, whose name says how it is sent. If the first is called `join`,
//! it is a client's name, and the rest go to a relay.

use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use game::{Referee, Shared};
use server::net::{Connection, Server};
use server::{Carrier, Event, Hosted, LevelHash, Settings};
use world::{Game, Level};

use super::{Outcome, refusal};
use crate::peer::{Peer, counted, frame, greeting};
use crate::samples::{floats, longs};
use crate::{Case, room};

const STEP: Duration = Duration::from_millis(50);
const FILE: &[u8] = b"a level";

static ROOM: LazyLock<Level> = LazyLock::new(|| {
    let classes = "func_door func_crate func_blade trigger_once enemy_monk pickup_ammo info_meter";
    room::level(&classes.split(' ').collect::<Vec<_>>(), Game::Quake2)
});

pub fn seeds() -> Vec<Case> {
    let mut only_chat = to_client();
    only_chat.0.retain(|(how, _)| how != "world");
    vec![to_relay(), to_client(), only_chat]
}

fn to_relay() -> Case {
    let (place, ack) = (floats(&[-64.0, 0.0, 0.0]), frame(0, &[&[0], &longs(&[1, 0, 0])]));
    Case::of("join", *b"Ada")
        .with("frames", [frame(2, &[&[1; 17]]), ack, frame(4, &[&longs(&[0])])].concat())
        .with("chat", [longs(&[0]), counted(b"hello")].concat())
        .with("world", [0, 0, 0, 0, 0])
        .with("world", [0x80, 1, 0, 0, 0])
        .with("world", [&[3][..], &place, &floats(&[0.0; 3]), &[1], &longs(&[0])].concat())
        .with("world", [&[4][..], &place].concat())
        .with("world", [6, 200, 0])
        .with("plain", greeting(0, &[1; 32], &[0; 57]))
        .with("wait", [])
        .with("plain", greeting(2, &[1; 32], &[0; 49]))
        .with("chat", [longs(&[1]), counted(b"/mute Ada")].concat())
        .with("frames", frame(6, &[&[0]]))
}

fn to_client() -> Case {
    let message =
        |kind: u8, id: u8, rest: &[u8]| [&[kind, id, 0], &*counted(b"Ada"), rest].concat();
    let digits = LevelHash::of(FILE).to_string();
    let hash = (0..32).flat_map(|at| u8::from_str_radix(&digits[2 * at..][..2], 16)).collect();
    let starts = counted(&floats(&[0.0; 3]));
    let offer =
        [counted(b"room"), longs(&[FILE.len() as u32]), hash, starts, longs(&[1, 0, 0])].concat();
    let mut case = Case::of("chat", message(0, 1, &offer))
        .with("chat", message(2, 2, &[]))
        .with("chat", message(4, 2, &counted(b"hello")))
        .with("frames", [frame(3, &[&[2, 0], &[1; 17]]), frame(5, &[&longs(&[0]), FILE])].concat());
    let mut rules = referee(&room::load(ROOM.clone(), &case));
    rules.see(&[(1, server::Pose::default()), (2, server::Pose::default())]);
    rules.advance(4 * STEP);
    for (thing, state) in (0..rules.things()).map(|thing| (thing as u16, rules.state(thing))) {
        if !state.is_empty() {
            case = case.with("world", [&thing.to_le_bytes()[..], &state].concat());
        }
    }
    case.with("chat", message(3, 2, &[0])).with("frames", frame(6, &[&[3]]))
}

pub fn run(case: &Case) -> Outcome {
    if case.first().0 == "join" { run_relay(case) } else { run_client(case) }
}

fn run_relay(case: &Case) -> Outcome {
    let rules = referee(&room::load(ROOM.clone(), &Case::default()));
    let level = Arc::new(ROOM.clone());
    let hosted = Hosted { name: "room".into(), file: FILE.into(), level, rules };
    let (mut now, any_port) = (Instant::now(), ([127, 0, 0, 1], 0).into());
    let mut relay =
        Server::bind(any_port, hosted, Settings::default(), None, now).map_err(refusal)?;
    let (address, mut peer) = (relay.address().map_err(refusal)?, Peer::new());
    let name = formats::text::readable(&formats::text::decode(case.first().1))
        .chars()
        .take(200)
        .collect::<String>();
    let mut notices = Vec::new();
    let poll = || {
        now += Duration::from_millis(5);
        notices.extend(relay.poll(now));
    };
    peer.join(address, &name, poll).ok_or_else(|| refusal("no seat"))?;
    for datagram in case.files().skip(1) {
        now += send(&mut peer, datagram);
        notices.extend(relay.poll(now));
    }
    notices.iter().for_each(|notice| assert_plain(&notice.to_string()));
    if notices.is_empty() { Err(refusal("nobody joined")) } else { Ok(()) }
}

fn run_client(case: &Case) -> Outcome {
    let (mut now, mut peer) = (Instant::now(), Peer::new());
    let mut connection =
        Connection::open(Carrier::Udp, peer.address(), "Ada", "", now).map_err(refusal)?;
    peer.accept(|| _ = connection.poll(now)).ok_or_else(|| refusal("no call"))?;
    // A game costs far more than the protocol does, so there is none until a state comes.
    let (mut app, start) = (None, || room::app(room::load(ROOM.clone(), &Case::default())));
    let mut outcome = Err(refusal("no level came"));
    _ = connection.client.say("hello");
    for datagram in case.files() {
        now += send(&mut peer, datagram);
        for event in connection.poll(now) {
            assert_plain(&event.to_string());
            match event {
                Event::Welcome { level, .. } => connection.client.download(&level),
                Event::State { thing, state } => {
                    put_right(app.get_or_insert_with(start), thing, &state)
                }
                Event::Downloaded(_) => outcome = Ok(()),
                _ => {}
            }
        }
        assert!(connection.client.others().all(|(.., pose)| pose.origin.is_finite()));
        app.iter_mut().for_each(|app| app.advance(STEP));
    }
    app.iter_mut().for_each(|app| room::play(app, &[], 1));
    outcome
}

/// Gives the time that is to pass.
fn send(peer: &mut Peer, (how, bytes): (&str, &[u8])) -> Duration {
    peer.drain();
    match how {
        "wait" => return 20 * STEP,
        "plain" => peer.send_plain(bytes),
        "chat" => peer.send_message(0, bytes),
        "world" => peer.send_message(1, bytes),
        _ => peer.send(bytes),
    }
    STEP
}

fn assert_plain(line: &str) {
    assert!(!line.contains(char::is_control), "{line:?} would reach a terminal");
}

/// The server's side of a fight in this level.
fn referee(loaded: &engine::Loaded) -> Box<dyn server::Rules> {
    let referee = Referee::with_combat(loaded.level.clone(), loaded.scenery.obstacles.clone());
    Box::new(halfspace::cli::host::Refereed(referee))
}

/// Has the app, as player 1, take the server's word for one of its things.
fn put_right(app: &mut engine::App, thing: usize, state: &[u8]) {
    if let Some(game) = app.game_mut() {
        game.shared.get_or_insert_with(Shared::default).id = 1;
        game.put_right(thing, state);
    }
}
