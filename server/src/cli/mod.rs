//! The `halfspace-server` program: one module for each command.

mod bots;
mod chat;
mod serve;

use std::fmt::Display;
use std::io::{self, Write};
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use clap::{CommandFactory, Parser, Subcommand};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::{DEFAULT_PORT, Hosted, text};

/// A command gives up on a server that has not answered for this long.
const GIVE_UP: Duration = Duration::from_secs(10);

const EXAMPLES: &str = "\
Examples:
  halfspace-server                                      serve the built-in level, to this machine only
  halfspace-server --level house.png --bind 0.0.0.0     serve a floor plan to the network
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

/// The `--password` flag, which the game has too.
#[derive(clap::Args, Clone, Default, PartialEq)]
pub struct Password {
    /// The server's password [default: $HALFSPACE_PASSWORD, or none]
    #[arg(long, value_name = "WORDS")]
    password: Option<String>,
}

impl Password {
    /// Empty for none.
    pub fn get(&self) -> String {
        self.password
            .clone()
            .or_else(|| std::env::var("HALFSPACE_PASSWORD").ok())
            .unwrap_or_default()
    }
}

/// Makes what a relay serves from a `--level` and its `--textures`, or else from the built-in level.
/// It prints its own messages, and gives `None` if it fails.
pub type Loader<'a> = &'a dyn Fn(Option<&Path>, &[PathBuf], bool) -> Option<Hosted>;

/// Runs `halfspace-server` with the arguments of the process.
pub fn main(load: Loader) -> ExitCode {
    let cli = Cli::parse();
    let result = match cli.command {
        None => serve::run(&cli.serve, load),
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

/// Finds `HOST:PORT`, or `HOST` at [`DEFAULT_PORT`]. Of a name's addresses it takes one of IPv4.
pub fn resolve(address: &str) -> Result<SocketAddr, String> {
    let found = match address.parse::<IpAddr>() {
        Ok(ip) => return Ok(SocketAddr::new(ip, DEFAULT_PORT)),
        Err(_) if address.contains(':') => address.to_socket_addrs(),
        Err(_) => (address, DEFAULT_PORT).to_socket_addrs(),
    };
    let address = text::plain(address);
    let found = found
        .map_err(|cause| format!("`{address}` is not a HOST:PORT that can be found: {cause}"))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| format!("`{address}` has no address"))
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
