//! A replay by a Quake game's rules.

use std::fmt::Write;

use engine::QuakeGame;
use formats::Diagnostic;
use game::replay::Script;
use glam::{Vec2, Vec3};
use quake::{Command, Report, Request, Session, TICK};

use super::Args;
use crate::{print, write};

pub(super) fn run(mut game: QuakeGame, script: &Script, mut args: Args) -> Result<(), Diagnostic> {
    args.start.apply_to_quake(&mut game)?;
    let session = &mut game.session;
    args.console.iter().for_each(|line| session.command(line));
    if args.record.is_some() {
        session.command("record replay");
    }
    let (table, story) = play(session, script, args.fps).map_err(QuakeGame::fault)?;
    args.trace.iter().try_for_each(|path| write(path, table.as_bytes()))?;
    if let Some(path) = &args.save {
        write(path, &session.save().map_err(|error| QuakeGame::fault(error).in_file(path))?)?;
    }
    if let (Some(path), Some(report)) = (&args.state, session.report()) {
        write(path, format!("{:#}\n", json(&report)).as_bytes())?;
    }
    session.stop_recording();
    if let (Some(path), Some(Request::Write(_, demo))) =
        (&args.record, session.take_requests().last())
    {
        write(path, demo)?;
    }
    story.iter().try_for_each(|line| print(line))
}

/// Gives the trace, and a line for each level that is entered.
fn play(
    session: &mut Session,
    script: &Script,
    fps: u32,
) -> Result<(String, Vec<String>), quake::Error> {
    let (mut table, mut story) = (String::from("t,x,y,z\n"), Vec::new());
    let (mut ticks, mut frames, mut levels) = (0u32, 0u32, session.levels_begun());
    // A frame shows the last tick that is over by its time.
    let mut add_frames = |session: &Session, until: f64| {
        let Vec3 { x, y, z } = session.player_origin().unwrap_or_default() + 0.0;
        while f64::from(frames) / f64::from(fps) < until {
            _ = writeln!(table, "{:.6},{x},{y},{z}", f64::from(frames) / f64::from(fps));
            frames += 1;
        }
    };
    for line in script.lines() {
        let gaze = session.gaze();
        session.look(Vec2::new(line.pitch.unwrap_or(gaze.x), line.yaw.unwrap_or(gaze.y)));
        let keys = line.keys;
        let way = Vec3::new(keys.forward, keys.right, -f32::from(keys.down));
        let mut command = Command {
            wish: way * Command::RUN,
            attack: keys.shoot,
            jump: keys.jump,
            impulse: line.impulse,
        };
        while ticks < (line.ends / TICK).round() as u32 {
            ticks += 1;
            add_frames(session, f64::from(ticks) * TICK - 1e-9);
            session.tick(&command)?;
            command.impulse = 0;
            if std::mem::replace(&mut levels, session.levels_begun()) != levels {
                story.push(format!(
                    "{:.2} enter {:?}",
                    f64::from(ticks) * TICK,
                    session.map().unwrap_or_default()
                ));
            }
        }
    }
    add_frames(session, script.seconds() + (1.0 - 1e-6) / f64::from(fps));
    Ok((table, story))
}

fn json(report: &Report) -> serde_json::Value {
    let entities = report.entities.iter().map(|it| {
        serde_json::json!({ "classname": it.classname, "origin": it.origin.to_array(), "model": it.model, "health": it.health })
    });
    serde_json::json!({
        "map": report.map, "time": report.time,
        "total_monsters": report.total_monsters as i32, "killed_monsters": report.killed_monsters as i32,
        "total_secrets": report.total_secrets as i32, "found_secrets": report.found_secrets as i32,
        "entities": entities.collect::<Vec<_>>(),
    })
}
