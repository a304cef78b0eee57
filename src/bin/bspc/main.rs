//! The `bspc` program: one module for each command.

mod check;
mod compile;
mod convert;
mod decompile;
mod drop_in;
mod explain;
mod extract;
mod figures;
mod generated;
mod info;
mod keys;
mod paths;
mod plan;
mod progress;
mod report;
mod stage;
mod terrain;
mod texture;
mod trenchbroom;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use formats::{Diagnostic, Log, Severity};
use halfspace::cli::{print_log, terminal};

const EXAMPLES: &str = "\
Examples:
  bspc compile castle.map                  write castle.bsp, with full vis and light
  bspc compile castle.map --vis fast --light fast
  bspc info castle.bsp                     what it holds, and how near it is to each limit
  bspc explain castle.map -o handout       a page that shows how its tree is built
  bspc trenchbroom                         set up the editor
  bspc drop-in ~/ericw-tools               stand in for qbsp, vis and light

Exit status: 0 done; 1 bad input or a failed job; 2 bad usage.";

/// Compiles Quake-style maps and floor plans into BSP levels
#[derive(Parser)]
#[command(name = "bspc", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Show every message in full, and fold no repeats
    #[arg(short, long, global = true)]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    Compile(compile::Args),
    Vis(stage::VisArgs),
    Light(stage::LightArgs),
    Extract(extract::Args),
    Decompile(decompile::Args),
    Convert(convert::Args),
    DropIn(drop_in::Args),
    Texture(texture::Args),
    Plan(Box<plan::Args>),
    Terrain(terrain::Args),
    Info(info::Args),
    Check(check::Args),
    Explain(explain::Args),
    Trenchbroom(trenchbroom::Args),
    /// Print a script that completes bspc's commands in a shell
    #[command(
        after_help = "Example:\n  bspc completions bash > ~/.local/share/bash-completion/completions/bspc"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    if let Some(status) = drop_in::run_as_tool() {
        return status;
    }
    if let Some(complaint) = drop_in::complaint(std::env::args_os().skip(1)) {
        Cli::command().error(ErrorKind::UnknownArgument, complaint).exit();
    }
    let cli = Cli::parse();
    let mut log = Log::default();
    run(cli.command, &mut log).unwrap_or_else(|error| log.push(error));
    print_log(&log, cli.verbose);
    let failed = log.iter().any(|message| message.severity == Severity::Error);
    if failed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

/// What a command leaves in `log` is printed when it ends.
fn run(command: Command, log: &mut Log) -> Result<(), Diagnostic> {
    match command {
        Command::Compile(args) => compile::run(&args, log),
        Command::Vis(args) => stage::vis(&args, log),
        Command::Light(args) => stage::light(&args, log),
        Command::Extract(args) => extract::run(&args, log),
        Command::Decompile(args) => decompile::run(&args, log),
        Command::Convert(args) => convert::run(&args, log),
        Command::DropIn(args) => drop_in::install(&args, log),
        Command::Texture(args) => texture::run(&args, log),
        Command::Plan(args) => plan::run(&args, log),
        Command::Terrain(args) => terrain::run(&args, log),
        Command::Info(args) => info::run(&args, log),
        Command::Check(args) => check::run(&args, log),
        Command::Explain(args) => explain::run(&args, log),
        Command::Trenchbroom(args) => trenchbroom::run(&args, log),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "bspc", &mut script);
            terminal::print_raw(&script)
        }
    }
}
