//! `halfspace replay`: the game, played from a file of keys.

mod in_quake;

use std::fmt::Write;
use std::path::PathBuf;

use formats::{Diagnostic, file};
use game::replay::Script;
use game::{Event, Sound};
use glam::Vec3;

use super::{Context, LEVEL_HELP, print, saves, write};

/// A trace of this many rows is about 400 MB.
const MAX_FRAMES: f64 = 1e7;

/// Play a file of keys with no window, and write where the player went
///
/// A line of input is `SECONDS [forward] [back] [left] [right] [jump] [down] [use] [focus]
/// [shoot] [melee] [yaw=DEG] [pitch=DEG] [impulse=N]`: turn to those angles, and hold those keys for that long.
/// `#` starts a comment. Messages, kills, deaths and exits are printed with their times.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  halfspace replay castle.map --input keys.txt --trace path.csv")]
pub(super) struct Args {
    #[arg(help = LEVEL_HELP)]
    level: Option<PathBuf>,
    /// The keys to play
    #[arg(long, value_name = "KEYS.txt")]
    input: PathBuf,
    /// Frames a second. The path is the same at any rate
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    fps: u32,
    /// The table to write: t,x,y,z, with the player's origin once a frame
    #[arg(long, value_name = "OUT.csv", required_unless_present_any = ["state", "save", "record"])]
    trace: Option<PathBuf>,
    #[command(flatten)]
    start: saves::Args,
    /// Save the game as it is at the end
    #[arg(long, value_name = "OUT.save")]
    save: Option<PathBuf>,
    /// Write a Quake game's tallies and entities as they are at the end
    #[arg(long, value_name = "OUT.json")]
    state: Option<PathBuf>,
    /// Record a Quake game as a demo
    #[arg(long, value_name = "OUT.dem")]
    record: Option<PathBuf>,
    /// A line for a Quake game's console, before the first key
    #[arg(long, value_name = "COMMANDS")]
    console: Option<String>,
}

pub(super) fn run(mut args: Args, context: &Context) -> Result<(), Diagnostic> {
    let script =
        Script::parse(&file::read(&args.input)?).map_err(|error| error.in_file(&args.input))?;
    if script.seconds() * f64::from(args.fps) > MAX_FRAMES {
        let message = format!("the replay has more frames than the limit of {MAX_FRAMES}");
        return Err(Diagnostic::error("long-replay", message)
            .in_file(&args.input)
            .with_help("lower --fps"));
    }
    let level = args.level.take();
    let mut loaded = if args.start.wants_our_rules() {
        context.load_to_visit(level)
    } else {
        context.load(level)
    }?;
    if let Some(game) = loaded.quake.take() {
        return in_quake::run(*game, &script, args);
    }
    if args.state.is_some() || args.record.is_some() || args.console.is_some() {
        let error =
            Diagnostic::error("no-game", "--state, --record and --console are for a Quake game");
        return Err(error.with_help("name a folder that has a progs.dat with --game"));
    }
    let mut game = loaded.new_game();
    args.start.apply(&mut game)?;
    let (mut table, mut story) = (String::from("t,x,y,z\n"), Vec::new());
    script.play(&mut game, args.fps, |time, game| {
        let Vec3 { x, y, z } = game.state.player.walker.origin + 0.0;
        _ = writeln!(table, "{time:.6},{x},{y},{z}");
        let told = game.events.drain(..).filter_map(|event| match event {
            Event::Message(words) => Some(format!("message {words:?}")),
            Event::Exit(level) => Some(format!("exit to {level:?}")),
            Event::Sound(Sound::Death, _) => Some("death".to_owned()),
            Event::Sound(Sound::Fall, _) => Some("kill".to_owned()),
            _ => None,
        });
        story.extend(told.map(|what| format!("{time:.2} {what}")));
    });
    args.trace.iter().try_for_each(|path| write(path, table.as_bytes()))?;
    if let Some(path) = &args.save {
        let save = game.save().map_err(|error| error.in_file(path))?;
        write(path, save.as_bytes())?;
    }
    story.iter().try_for_each(|line| print(line))
}
