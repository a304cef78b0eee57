//! A Quake game's own files: its code, a save, a demo, a sprite and a model.

use std::sync::{Arc, LazyLock};

use formats::{model, palette};
use game::Snapshot;
use hall::Hall;
use hall::quakec::{Files, sample_game};
use quake::{Command, Pack, Request, Session};
use world::{Game, Level};

use super::{Outcome, refusal};
use crate::{Case, samples};

static LEVEL: LazyLock<Arc<Level>> =
    LazyLock::new(|| Hall::new().entity("ball; origin 64 0 200", []).compile(Game::Quake1).into());

fn session(progs: &[u8]) -> Result<Session, quake::Error> {
    let files = Files { progs: progs.to_vec(), level: LEVEL.clone() };
    let mut session = Session::new(Arc::new(files), Pack::Standard, 1)?;
    session.start("hall").and(Ok(session))
}

fn play(session: &mut Session) -> Result<(), quake::Error> {
    let (command, mut snapshot) =
        (Command { wish: Command::RUN, ..Command::default() }, Snapshot::default());
    for _ in 0..12 {
        session.advance(0.02, &command)?;
        session.show(&mut snapshot);
    }
    Ok(())
}

pub fn seeds() -> Vec<Case> {
    let sprite = [&b"IDSP"[..], &samples::longs(&[1, 2, 0, 2, 2, 1, 0, 0, 0, 0, 0, 2, 2]), &[1; 4]];
    let mut seeds = vec![Case::of("progs.dat", sample_game()), Case::of("it.spr", sprite.concat())];
    let mut session = session(&sample_game()).expect("the sample game starts");
    session.command("record it; wait; wait; wait; save it; stop");
    play(&mut session).expect("the sample game runs");
    seeds.extend(session.take_requests().into_iter().filter_map(|request| match request {
        Request::Write(name, bytes) => Some(Case::of(&name, bytes)),
        _ => None,
    }));
    seeds.extend(samples::mdl().into_iter().take(1).map(|(_, bytes)| Case::of("it.mdl", bytes)));
    seeds
}

pub fn run(case: &Case) -> Outcome {
    let ((_, bytes), ending) = (case.first(), case.ending());
    match ending {
        "spr" => return model::sprite::read(bytes, &palette::QUAKE).map(drop),
        "mdl" => return model::read_alias(bytes, &palette::QUAKE).map(drop),
        _ => {}
    }
    let mut session =
        if ending == "dat" { session(bytes) } else { session(&sample_game()) }.map_err(refusal)?;
    match ending {
        "sav" => session.load(bytes).map_err(refusal)?,
        "dem" => session.play_demo(bytes.to_vec()).map_err(refusal)?,
        _ => {}
    }
    play(&mut session).map_err(refusal)?;
    _ = session.save();
    Ok(())
}
