//! `halfspace-server chat`: lines of stdin to the server, and the others' lines to stdout.

use std::io::{self, BufRead, Read, Write};
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError, TrySendError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use halfspace::cli::Password;
use server::net::{Connection, resolve};
use server::{Carrier, Event, MAX_LINE_BYTES};

use super::{GIVE_UP, no_answer, stop_flag, tell};

/// Lines that are read before the server has taken the earlier ones.
const READ_AHEAD: usize = 128;
const MAX_UNPRINTED: usize = 65_536;
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// Chat from a terminal: send each line of stdin, and print the lines of others
#[derive(clap::Args)]
#[command(after_help = "Example:\n  halfspace-server chat localhost --name Ada")]
pub(super) struct Args {
    #[arg(value_name = "HOST:PORT")]
    server: String,
    /// The name that others see
    #[arg(long, default_value = "Guest")]
    name: String,
    #[command(flatten)]
    password: Password,
}

pub(super) fn run(args: &Args) -> Result<(), String> {
    let server = resolve(&args.server)?;
    let opened =
        Connection::open(Carrier::Udp, server, &args.name, &args.password.get(), Instant::now());
    let mut connection = opened.map_err(|cause| format!("cannot open a socket: {cause}"))?;
    let (stdout, printer) = print_lines();
    let stop = stop_flag()?;
    let result = converse(&mut connection, server, &stdout, &stop);
    drop((connection, stdout));
    while !printer.is_finished() && !stop.load(Ordering::Relaxed) {
        std::thread::sleep(POLL_INTERVAL);
    }
    result
}

/// Goes on until stdin has ended and the server has all of it, or until `stop` is set.
fn converse(
    connection: &mut Connection,
    server: SocketAddr,
    stdout: &SyncSender<String>,
    stop: &AtomicBool,
) -> Result<(), String> {
    let lines = read_lines();
    let (mut was_seated, mut last_seated, mut trouble) = (false, Instant::now(), no_answer(server));
    let (mut read, mut too_long, mut at_end) = (0, 0, false);
    while !(was_seated && at_end && connection.client.unsent_lines() == 0
        || stop.load(Ordering::Relaxed))
    {
        let now = Instant::now();
        for event in connection.poll(now) {
            match event {
                Event::Refused(why) => return Err(format!("{server} refuses: {why}")),
                Event::Said { is_ours: true, .. } => {}
                Event::Said { .. } => match stdout.try_send(event.to_string()) {
                    Ok(()) => {}
                    Err(TrySendError::Disconnected(_)) => at_end = true,
                    Err(TrySendError::Full(_)) => {
                        return Err(format!("stdout is {MAX_UNPRINTED} lines behind"));
                    }
                },
                Event::Lost(why) => {
                    trouble = format!("lost {server}: {why}");
                    tell(event);
                }
                event => tell(event),
            }
        }
        let client = &mut connection.client;
        if client.id().is_some() {
            (was_seated, last_seated) = (true, now);
        } else if now > last_seated + GIVE_UP && (!was_seated || at_end) {
            return Err(match client.unsent_lines() {
                0 => trouble,
                unsent => format!("{trouble} ({unsent} lines were not sent)"),
            });
        }
        while !at_end && client.unsent_lines() < READ_AHEAD {
            match lines.try_recv() {
                Ok(line) => {
                    read += 1;
                    if !line.trim().is_empty() && !client.say(&line) {
                        too_long += 1;
                        tell(format_args!(
                            "line {read} is longer than {MAX_LINE_BYTES} bytes, and is not sent"
                        ));
                    }
                }
                Err(TryRecvError::Disconnected) => at_end = true,
                Err(TryRecvError::Empty) => break,
            }
        }
        std::thread::sleep(POLL_INTERVAL);
    }
    if too_long == 0 {
        Ok(())
    } else {
        Err(format!("{too_long} of {read} lines were too long to send"))
    }
}

/// Prints on a thread of its own, so that a reader who pauses does not cost us our seat.
fn print_lines() -> (SyncSender<String>, JoinHandle<()>) {
    let (sender, lines) = mpsc::sync_channel(MAX_UNPRINTED);
    let print = move || _ = lines.iter().try_for_each(|line| writeln!(io::stdout(), "{line}"));
    (sender, std::thread::spawn(print))
}

/// The lines of stdin, without their ends. One that is too long is cut, but stays too long.
fn read_lines() -> Receiver<String> {
    let (sender, lines) = mpsc::sync_channel(READ_AHEAD);
    std::thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        let mut line = Vec::new();
        while (&mut stdin)
            .take(2 * MAX_LINE_BYTES as u64)
            .read_until(b'\n', &mut line)
            .is_ok_and(|len| len > 0)
        {
            if !line.ends_with(b"\n") && line.len() > MAX_LINE_BYTES {
                _ = stdin.skip_until(b'\n');
            }
            let text = String::from_utf8_lossy(&line);
            if sender
                .send(text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).to_owned())
                .is_err()
            {
                return;
            }
            line.clear();
        }
    });
    lines
}
