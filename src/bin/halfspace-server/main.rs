//! The `halfspace-server` program: one module for each command.

mod bots;
mod chat;
mod invitation;
mod serve;

use std::fmt::Display;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use clap::{CommandFactory, Parser, Subcommand};
use signal_hook::consts::{SIGINT, SIGTERM};

/// A command gives up on a server that has not answered for this long.
const GIVE_UP: Duration = Duration::from_secs(10);

const EXAMPLES: &str = "\
Examples:
  halfspace-server                                      serve the built-in level, to this machine only
  halfspace-server --level house.png --bind 0.0.0.0     serve a floor plan to the network
  halfspace-server --level house.png --bind 0.0.0.0 --web site     and to browsers, by a link
  halfspace-server chat localhost --name Ada            chat from a terminal
  halfspace-server bots localhost --count 30 --seconds 10

Players join with `halfspace --connect HOST:PORT`. A password can also be given as HALFSPACE_PASSWORD.
Exit status: 0 done; 1 bad input or a failed job; 2 bad usage.";

/// Relays positions and chat between the players of one level
#[derive(Parser)]
#[command(name = "halfspace-server", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Args,
}

#[derive(Subcommand)]
enum Command {
    Chat(chat::Args),
    Bots(bots::Args),
    /// Print a script that completes halfspace-server's commands in a shell
    #[command(
        after_help = "Example:\n  halfspace-server completions zsh > ~/.zfunc/_halfspace-server"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let result = match cli.command {
        None => serve::run(&cli.serve),
        Some(Command::Chat(args)) => chat::run(&args),
        Some(Command::Bots(args)) => bots::run(&args),
        Some(Command::Completions { shell }) => print_completions(shell),
    };
    result.map_or_else(
        |error| {
            tell(format_args!("error: {error}"));
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn print_completions(shell: clap_complete::Shell) -> Result<(), String> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "halfspace-server", &mut script);
    match io::stdout().write_all(&script) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write to stdout: {cause}"))
        }
        _ => Ok(()),
    }
}

/// A flag that Ctrl-C sets, instead of ending the process.
fn stop_flag() -> Result<Arc<AtomicBool>, String> {
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        let registered = signal_hook::flag::register(signal, stop.clone());
        registered.map_err(|cause| format!("cannot listen for Ctrl-C: {cause}"))?;
    }
    Ok(stop)
}

fn no_answer(server: SocketAddr) -> String {
    format!("no server answers at {server}: is it running, and open to this machine?")
}

/// A line on stderr. A reader that has gone is no reason to stop.
fn tell(line: impl Display) {
    _ = writeln!(io::stderr(), "{line}");
}
