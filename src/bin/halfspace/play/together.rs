//! Whether the window plays alone, as a guest, or as the host. A host is a guest of its own relay.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;

use engine::{App, Loaded};
use formats::Diagnostic;
use game::Obstacles;
use halfspace::cli::host::{self, Host};
use halfspace::cli::library::Source;
use halfspace::cli::print_log;
use server::{DEFAULT_PORT, LevelHash};
use world::Level;

use super::online::{Args, Online};

pub(super) struct Together {
    args: Args,
    /// It comes before the host, so that it says goodbye before the relay stops.
    online: Option<Online>,
    host: Option<Host>,
    /// The level in play, with its name and its solid props.
    level: Option<(String, Arc<Level>, Arc<Obstacles>)>,
    /// The host has turned combat on.
    combat: bool,
}

impl Together {
    pub fn new(args: Args) -> Result<Self, Diagnostic> {
        let find = |address| {
            server::net::resolve(address).map_err(|why| Diagnostic::error("network", why))
        };
        let online = args.connect.as_deref().map(|address| Online::connect(find(address)?, &args));
        Ok(Self { online: online.transpose()?, args, host: None, level: None, combat: false })
    }

    /// Notes the level that is about to be played, and gives its name. A host serves it from now on.
    pub fn note_level(&mut self, source: &Source, loaded: &Loaded) -> String {
        let mut name = source.name();
        if self.host.is_none()
            && let Some(online) = self.online.as_mut()
        {
            let downloaded =
                if let Source::File(path) = source { online.hash_at(path) } else { None };
            name = downloaded.and(online.level_name()).map_or(name, str::to_owned);
            online.guest.playing =
                downloaded.or_else(|| Some(LevelHash::of(&host::file_of(&loaded.level).ok()?)));
        }
        self.level = Some((name.clone(), loaded.level.clone(), loaded.scenery.obstacles.clone()));
        // The guests lose the old relay, find the new one in its place, and fetch its level.
        if let Some(address) = self.host.as_ref().map(|host| host.address) {
            self.host_at(address).unwrap_or_else(|error| print_log(&[error], false));
        }
        name
    }

    /// Serves the level in play: to other machines only if it is to be `open`.
    pub fn host(&mut self, open: bool, combat: bool) -> Result<(), Diagnostic> {
        self.combat = combat;
        let ip = if open { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST };
        self.host_at((ip, DEFAULT_PORT).into()).or_else(|_| self.host_at((ip, 0).into()))
    }

    fn host_at(&mut self, address: SocketAddr) -> Result<(), Diagnostic> {
        self.leave();
        let Some((name, level, obstacles)) = self.level.clone() else { return Ok(()) };
        let hosted = host::hosted(name, level, self.combat.then_some(obstacles))?;
        let playing = Some(LevelHash::of(&hosted.file));
        let host = Host::start(address, hosted, self.args.password.get())?;
        print_log(&[Diagnostic::note("network", status(&host))], false);
        let mut online = Online::connect(host.address, &self.args)?;
        online.guest.playing = playing;
        online.say(&host.host_line);
        (self.online, self.host) = (Some(online), Some(host));
        Ok(())
    }

    pub fn leave(&mut self) {
        self.online = None;
        self.host = None;
    }

    /// A guest who picks another level leaves. A host takes the guests along.
    pub fn leave_as_guest(&mut self) {
        if self.host.is_none() {
            self.leave();
        }
    }

    pub fn progress(&self) -> Option<(String, f32)> {
        self.online.as_ref()?.progress()
    }

    /// One frame's exchange with the server. It may give a level file to load.
    pub fn exchange(
        &mut self,
        app: &mut App,
        is_loading: bool,
    ) -> Result<Option<PathBuf>, Diagnostic> {
        let Some(online) = &mut self.online else {
            app.chat.status = None;
            app.game_mut().into_iter().for_each(|game| game.shared = None);
            return Ok(None);
        };
        let guest = || format!("Playing at {}", online.server);
        app.chat.status.get_or_insert_with(|| self.host.as_ref().map_or_else(guest, status));
        online.exchange(app, is_loading)
    }
}

fn status(host: &Host) -> String {
    match host.address.ip().is_loopback() {
        true => format!("Hosting at {}", host.address),
        false => format!("Hosting on port {} of this machine", host.address.port()),
    }
}
