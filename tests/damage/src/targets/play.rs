//! The game, on sound geometry: with any entities, from any save, by any keys or orders of the page.

use std::sync::LazyLock;

use engine::{App, Input, Key, Request};
use formats::bsp::{self, Size};
use formats::{Diagnostic, Log, entities};
use game::replay::Script;
use world::{Game, Level, LevelData};

use super::{Outcome, page, refusal};
use crate::{Case, room};

pub(super) const KEYS: &str = "0.5 forward shoot yaw=10 # a comment\n0.25 use jump pitch=20\n\
    0.5 back left melee focus\n";

const ORDERS: &str = r#"{"kind": "key", "code": "KeyW", "down": true} {"kind": "look", "x": 3, "y": 4}
{"kind": "wheel", "notches": 1} {"kind": "frame", "seconds": 0.1, "width": 64, "height": 48}
{"kind": "explore"} {"kind": "point", "x": 0.3, "y": 0.5} {"kind": "wheel", "notches": -1}
{"kind": "key", "code": "Mouse0", "down": true} {"kind": "key", "code": "Digit2", "down": true}
{"kind": "text", "letter": "a"} {"kind": "frame", "seconds": 0.1, "width": 160, "height": 120}
{"kind": "blur"} {"kind": "savedGame"} {"kind": "export", "format": "bsp"}"#;

/// It has as many brush models as any cast.
static ROOM: LazyLock<Level> = LazyLock::new(|| room::level(&["func_wall"; 4], Game::Quake2));

pub fn seeds() -> Vec<Case> {
    let mut seeds = Vec::new();
    for classes in room::casts() {
        let lump = entities::write(&room::level(&classes, Game::Quake2).entities);
        let case = Case::of("room.ent", lump).with("it.keys", KEYS);
        let mut app = start(&case).expect("the room can be played");
        room::play(&mut app, &[Key::W, Key::MouseLeft], 2);
        seeds.extend(save(&mut app).map(|text| case.clone().with("it.save", text)));
        seeds.push(case);
    }
    let file = bsp::write(&ROOM, Size::Smallest, &mut Log::default()).expect("the room fits").bsp;
    seeds.push(Case::of("orders.json", ORDERS).with("room.bsp", file));
    seeds
}

pub fn run(case: &Case) -> Outcome {
    if case.ending() == "json" {
        return page::run(case);
    }
    let mut app = start(case)?;
    if let Some(text) = case.find(".save") {
        let ours = save(&mut app).unwrap_or_default();
        app.load_game(text).or_else(|_| app.load_game(&signed(text, &ours)))?;
    }
    let script = Script::parse(case.find(".keys").unwrap_or_default())?;
    if let Some(game) = app.game_mut()
        && script.seconds() <= 4.0
    {
        script.play(game, 10, |_, _| {});
    }
    room::play(&mut app, &[Key::W, Key::E], 4);
    _ = save(&mut app);
    Ok(())
}

fn start(case: &Case) -> Result<App, Diagnostic> {
    let entities = entities::parse(case.first().1, &mut Log::default())?;
    let level = Level::new(LevelData { entities, ..LevelData::clone(&ROOM) }).map_err(refusal)?;
    Ok(room::app(room::load(level, case)))
}

fn save(app: &mut App) -> Option<String> {
    app.handle(Input::Press(Key::F6));
    app.handle(Input::Release(Key::F6));
    app.take_requests().into_iter().find_map(|request| match request {
        Request::SaveGame { text, .. } => Some(text),
        _ => None,
    })
}

/// The body of `save`, under the head of `ours` and a checksum that holds, so that it is read.
fn signed(save: &[u8], ours: &str) -> Vec<u8> {
    let body = save.splitn(4, |&byte| byte == b'\n').last().unwrap_or_default();
    let mix = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01B3);
    let check = body.iter().filter(|it| !it.is_ascii_whitespace()).fold(0xCBF2_9CE4_8422_2325, mix);
    let head: String = ours.split_inclusive('\n').take(2).collect();
    [format!("{head}check {check:016x}\n").as_bytes(), body].concat()
}
