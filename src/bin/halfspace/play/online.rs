//! Joins the app to a relay: its player's pose, deeds and chat go up, and the others' come down.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use engine::App;
use formats::{Diagnostic, file};
use game::cast::Spot;
use game::{Peer, Shared, Simulation};
use halfspace::cli::{Password, print_log};
use server::net::Connection;
use server::{Carrier, Client, Event, LevelHash, Offer, Pose};

/// A server that has never answered is given up after this long. One that has, never.
const GIVE_UP: Duration = Duration::from_secs(10);

/// The bit of a pose's `animation` for a player who has no ground under them.
const AIRBORNE: u8 = 1;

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
    /// The level that the server plays, once it has answered.
    offer: Option<Offer>,
    /// Nothing has yet been done to get that level.
    is_new_offer: bool,
    /// The level that is being played here.
    pub playing: Option<LevelHash>,
}

impl Online {
    pub fn connect(server: SocketAddr, args: &Args) -> Result<Self, Diagnostic> {
        let login = || ["USER", "USERNAME"].iter().find_map(|key| std::env::var(key).ok());
        let (name, began) = (args.name.clone().or_else(login).unwrap_or_default(), Instant::now());
        let connection = Connection::open(Carrier::Udp, server, &name, &args.password.get(), began)
            .map_err(|cause| failure(format!("cannot open a socket: {cause}")))?;
        Ok(Self { connection, server, began, offer: None, is_new_offer: false, playing: None })
    }

    pub fn say(&mut self, line: &str) {
        _ = self.connection.client.say(line);
    }

    /// The hash of the server's level, if `path` is where it is cached.
    pub fn hash_at(&self, path: &Path) -> Option<LevelHash> {
        self.offer.as_ref().map(|offer| offer.hash).filter(|&hash| cache_path(hash) == path)
    }

    /// The server's name for its level.
    pub fn level_name(&self) -> Option<&str> {
        self.offer.as_ref().map(|offer| offer.name.as_str())
    }

    /// What is being waited for, and how much of it is done.
    pub fn progress(&self) -> Option<(String, f32)> {
        let client = &self.connection.client;
        match client.download_progress().zip(self.level_name()) {
            _ if client.id().is_none() => Some((format!("Calling {}", self.server), 0.0)),
            download => download.map(|(done, name)| (format!("Downloading {name}"), done)),
        }
    }

    /// One frame's exchange. It gives a level file to load, if the server plays another level than
    /// we do; but not while one `is_loading`, which may be the very same.
    pub fn exchange(
        &mut self,
        app: &mut App,
        is_loading: bool,
    ) -> Result<Option<PathBuf>, Diagnostic> {
        let (now, mut fetched) = (Instant::now(), None);
        let mut states = Vec::new();
        for event in self.connection.poll(now) {
            match event {
                Event::Refused(why) => {
                    return Err(failure(format!("{} refuses: {why}", self.server)));
                }
                Event::DownloadFailed(_) => return Err(failure(event.to_string())),
                Event::Downloaded(bytes) => fetched = Some(store(&bytes)?),
                Event::State { thing, state } => states.push((thing, state)),
                Event::Said { .. } => app.chat.add_line(event.to_string(), false),
                event => {
                    if let Event::Welcome { level, .. } = &event {
                        (self.offer, self.is_new_offer) = (Some(level.clone()), true);
                    }
                    if let (Event::Gathered { to, .. }, Some(game)) = (&event, app.game_mut()) {
                        game.place_player(Spot { origin: to.origin, pitch: 0.0, yaw: to.yaw });
                    }
                    if matches!(event, Event::Welcome { .. } | Event::Lost(_)) {
                        print_log(&[Diagnostic::note("network", event.to_string())], false);
                    }
                    app.chat.add_line(event.to_string(), true);
                }
            }
        }
        let Some(offer) = &self.offer else {
            let silence = failure(format!("no server answers at {}", self.server));
            let help = "see that it runs, and that it was started with --bind 0.0.0.0 if it is on another machine";
            return if now < self.began + GIVE_UP {
                Ok(None)
            } else {
                Err(silence.with_help(help))
            };
        };
        let client = &mut self.connection.client;
        let is_together = self.playing == Some(offer.hash) && client.id().is_some();
        if !is_loading && std::mem::take(&mut self.is_new_offer) && self.playing != Some(offer.hash)
        {
            fetched = cached(offer.hash);
            if fetched.is_none() {
                client.download(offer);
            }
        }

        app.chat.outbox.retain(|line| !client.say(line));
        if !client.names().eq(&app.chat.names) {
            app.chat.names = client.names().map(str::to_owned).collect();
        }
        share(client, app.game_mut(), is_together, &states);
        Ok(fetched)
    }
}

/// Trades poses, deeds and states, if both ends play the same level. If not, we play alone.
pub(super) fn share(
    client: &mut Client,
    game: Option<&mut Simulation>,
    is_together: bool,
    states: &[(usize, Vec<u8>)],
) {
    client.set_pose(None);
    let Some(game) = game else { return };
    if !is_together {
        game.shared = None;
        return;
    }
    let shared = game.shared.get_or_insert_with(Shared::default);
    shared.id = client.id().unwrap_or(0);
    shared.deeds.drain(..).for_each(|deed| client.act(&deed.encode()));
    shared.peers.clear();
    shared.peers.extend(client.others().map(
        |(id, name, Pose { origin, velocity, yaw, animation, .. })| Peer {
            id,
            name: name.to_owned(),
            origin,
            velocity,
            yaw,
            airborne: animation & AIRBORNE != 0,
        },
    ));
    states.iter().for_each(|(thing, state)| game.put_right(*thing, state));
    let walker = &game.state.player.walker;
    let animation = if walker.ground.is_none() { AIRBORNE } else { 0 };
    let (origin, velocity, pitch, yaw) = (walker.origin, walker.velocity, walker.pitch, walker.yaw);
    client.set_pose(Some(Pose { origin, velocity, pitch, yaw, animation }));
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
