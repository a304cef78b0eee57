//! A window's connection to a relay, and its cache of downloaded levels.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use engine::App;
use formats::{Diagnostic, file};
use halfspace::cli::{Password, print_log};
use halfspace::guest::Guest;
use server::net::Connection;
use server::{Carrier, Event, LevelHash};

/// A server that has never answered is given up after this long. One that has, never.
const GIVE_UP: Duration = Duration::from_secs(10);

#[derive(clap::Args, Clone, Default, PartialEq)]
#[group(skip)]
pub(super) struct Args {
    /// Join the game of a halfspace-server, or of a player who hosts
    #[arg(long, value_name = "HOST:PORT")]
    pub connect: Option<String>,
    /// The name that other players see [default: your login name]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    pub password: Password,
}

pub(super) struct Online {
    connection: Connection,
    pub server: SocketAddr,
    began: Instant,
    pub guest: Guest,
}

impl Online {
    pub fn connect(server: SocketAddr, args: &Args) -> Result<Self, Diagnostic> {
        let login = || ["USER", "USERNAME"].iter().find_map(|key| std::env::var(key).ok());
        let (name, began) = (args.name.clone().or_else(login).unwrap_or_default(), Instant::now());
        let connection = Connection::open(Carrier::Udp, server, &name, &args.password.get(), began)
            .map_err(|cause| failure(format!("cannot open a socket: {cause}")))?;
        Ok(Self { connection, server, began, guest: Guest::default() })
    }

    pub fn say(&mut self, line: &str) {
        _ = self.connection.client.say(line);
    }

    /// The hash of the server's level, if `path` is where it is cached.
    pub fn hash_at(&self, path: &Path) -> Option<LevelHash> {
        self.guest.offer.as_ref().map(|offer| offer.hash).filter(|&hash| cache_path(hash) == path)
    }

    /// The server's name for its level.
    pub fn level_name(&self) -> Option<&str> {
        self.guest.offer.as_ref().map(|offer| offer.name.as_str())
    }

    /// What is being waited for, and how much of it is done.
    pub fn progress(&self) -> Option<(String, f32)> {
        self.guest.progress(&self.connection.client, &self.server.to_string())
    }

    /// One frame's exchange. It gives a level file to load, if the server plays another level than
    /// we do; but not while one `is_loading`, which may be the very same.
    pub fn exchange(
        &mut self,
        app: &mut App,
        is_loading: bool,
    ) -> Result<Option<PathBuf>, Diagnostic> {
        let (now, mut fetched) = (Instant::now(), None);
        let events = self.connection.poll(now);
        for event in &events {
            match event {
                Event::Refused(why) => {
                    return Err(failure(format!("{} refuses: {why}", self.server)));
                }
                Event::DownloadFailed(_) => return Err(failure(event.to_string())),
                Event::Downloaded(bytes) => fetched = Some(store(bytes)?),
                Event::Welcome { .. } | Event::Lost(_) => {
                    print_log(&[Diagnostic::note("network", event.to_string())], false)
                }
                _ => {}
            }
        }
        self.guest.exchange(&mut self.connection.client, &events, app);
        if self.guest.offer.is_none() && now >= self.began + GIVE_UP {
            let help = "see that it runs, and that it was started with --bind 0.0.0.0 if it is on another machine";
            return Err(failure(format!("no server answers at {}", self.server)).with_help(help));
        }
        if !is_loading && let Some(offer) = self.guest.take_wanted() {
            fetched = cached(offer.hash);
            if fetched.is_none() {
                self.connection.client.download(offer);
            }
        }
        Ok(fetched)
    }
}

fn failure(message: String) -> Diagnostic {
    Diagnostic::error("network", message)
}

/// Nothing that a server says goes into this path but the hash. Each level has a folder to itself,
/// so that one download is never taken for a file that belongs to another.
fn cache_path(hash: LevelHash) -> PathBuf {
    let folder = platform::cache_folder().unwrap_or_else(|| std::env::temp_dir().join("halfspace"));
    folder.join("levels").join(hash.to_string()).join("download.bsp")
}

fn cached(hash: LevelHash) -> Option<PathBuf> {
    Some(cache_path(hash))
        .filter(|path| file::read(path).is_ok_and(|bytes| LevelHash::of(&bytes) == hash))
}

fn store(bytes: &[u8]) -> Result<PathBuf, Diagnostic> {
    let path = cache_path(LevelHash::of(bytes));
    file::write(&path, bytes).map(|()| path)
}
