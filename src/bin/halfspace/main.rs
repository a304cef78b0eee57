//! The `halfspace` program: one module for each command.

mod bench;
mod edit;
mod job;
mod play;
mod replay;
mod saves;
mod shot;
mod values;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use engine::Loaded;
use formats::{Diagnostic, Log};
use halfspace::cli::library::Library;
use halfspace::cli::rules::RulesArgs;
use halfspace::cli::{SearchArgs, output, print_log, terminal};
use render::Simd;

const EXAMPLES: &str = "\
Examples:
  halfspace                                play the built-in level
  halfspace castle.map                     compile it, play it, and reload it at each save
  halfspace ~/quake                        play the Quake game in ~/quake; or ~/quake/e1m2
  halfspace castle.map --game ~/quake      play-test a map by that game's rules
  halfspace edit castle.map                change it from inside, or start it as a room
  halfspace --connect 192.0.2.7 --name Ada  join a halfspace-server
  halfspace shot e1m1.bsp -o frame.png     draw one frame, with no window

In the game, Esc opens the menu, which lists the controls.
Exit status: 0 done; 1 bad input or a failed job; 2 bad usage.";

const USAGE: &str = "halfspace [OPTIONS] [LEVEL]\n       halfspace <COMMAND> [OPTIONS] [LEVEL]";

const LEVEL_HELP: &str = "A .bsp, anything that bspc can make one from, a built-in level's name, a Quake folder or .pak, or a .dem";

/// Plays BSP levels, on the CPU alone
#[derive(Parser)]
#[command(name = "halfspace", version, after_help = EXAMPLES, override_usage = USAGE)]
#[command(mut_arg("textures", |arg| arg.global(true)), mut_arg("palette", |arg| arg.global(true)))]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Args,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    rules: RulesArgs,
    /// How many threads draw and compile [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// The instructions to draw with: auto, scalar, baseline, avx2 or avx512
    #[arg(long, global = true, value_name = "SET", default_value = "auto")]
    simd: Simd,
    /// Show every message in full, and fold no repeats
    #[arg(short, long, global = true)]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    Edit(edit::Args),
    Shot(shot::Args),
    Bench(bench::Args),
    Replay(replay::Args),
    /// Print a script that completes halfspace's commands in a shell
    #[command(
        after_help = "Example:\n  halfspace completions fish > ~/.config/fish/completions/halfspace.fish"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// What every command is given.
struct Context {
    library: Library,
    drawing: render::Settings,
    verbose: bool,
}

impl Context {
    /// Loads a level on this thread, and prints its warnings.
    fn load(&self, level: Option<PathBuf>) -> Result<Loaded, Diagnostic> {
        let mut log = Log::default();
        let opened = self.library.open(&self.library.find(level), false, &(), &mut log);
        print_log(&log, self.verbose);
        Ok(opened?.0)
    }

    /// The same, for what has no use for a Quake game's rules.
    fn load_to_visit(&self, level: Option<PathBuf>) -> Result<Loaded, Diagnostic> {
        let mut library = self.library.clone();
        library.rules.walk = true;
        Self { library, ..*self }.load(level)
    }
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    if cli.command.is_some() && cli.play != play::Args::default() {
        let advice = "the command comes first, and its level and size after it";
        Cli::command().error(ErrorKind::ArgumentConflict, advice).exit();
    }
    match run(cli) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            print_log(&[error], false);
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> Result<(), Diagnostic> {
    // This thread draws too, so that a frame is not handed over to the pool and back.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(cli.threads.map_or(0, usize::from));
    pool.use_current_thread().build_global().map_err(no_threads)?;
    let context = Context {
        library: Library::new(halfspace::BUILTIN, cli.search).with_rules(cli.rules),
        drawing: render::Settings { simd: cli.simd, ..Default::default() },
        verbose: cli.verbose,
    };
    match cli.command {
        None => play::run(cli.play, context),
        Some(Command::Edit(args)) => play::edit(args, context),
        Some(Command::Shot(args)) => shot::run(args, &context),
        Some(Command::Bench(args)) => bench::run(args, &context),
        Some(Command::Replay(args)) => replay::run(args, &context),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "halfspace", &mut script);
            terminal::print_raw(&script)
        }
    }
}

fn no_threads(cause: rayon::ThreadPoolBuildError) -> Diagnostic {
    Diagnostic::error("no-threads", format!("cannot start threads: {cause}"))
}

fn print(line: &str) -> Result<(), Diagnostic> {
    terminal::print(&format!("{line}\n"))
}

/// Writes a command's output by the rule for outputs, and tells of what that has kept.
fn write(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let mut log = Log::default();
    let written = output::write(path, bytes, &mut log);
    print_log(&log, false);
    written
}
