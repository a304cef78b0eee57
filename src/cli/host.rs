//! Serving a level: for `halfspace-server`, and on a thread of the game that hosts from its menu.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use formats::bsp::{self, Size};
use formats::{Diagnostic, Log};
use game::{Obstacles, Referee};
use server::net::Server;
use server::{Hosted, PlayerId, Pose, Rules};
use world::Level;

/// Our own rules, as the relay asks for them.
pub struct Refereed(pub Referee);

impl Rules for Refereed {
    fn things(&self) -> usize {
        self.0.things()
    }

    fn state(&self, thing: usize) -> Vec<u8> {
        self.0.state(thing)
    }

    fn see(&mut self, players: &[(PlayerId, Pose)]) {
        let places = players.iter().map(|(id, pose)| (*id, pose.origin, pose.velocity));
        self.0.see(&places.collect::<Vec<_>>());
    }

    fn act(&mut self, player: PlayerId, action: &[u8]) {
        self.0.hear(player, action);
    }

    fn advance(&mut self, elapsed: Duration) -> Vec<usize> {
        self.0.advance(elapsed)
    }
}

/// The one file that holds all of `level`. The same level always gives the same bytes.
pub fn file_of(level: &Level) -> Result<Vec<u8>, Diagnostic> {
    Ok(bsp::write(level, Size::Smallest, &mut Log::default())?.bsp)
}

/// `combat` has the props that shots and enemies meet, if there is to be any.
pub fn hosted(
    name: String,
    level: Arc<Level>,
    combat: Option<Arc<Obstacles>>,
) -> Result<Hosted, Diagnostic> {
    let referee = match combat {
        Some(obstacles) => Referee::with_combat(level.clone(), obstacles),
        None => Referee::new(level.clone()),
    };
    Ok(Hosted { name, file: file_of(&level)?, rules: Box::new(Refereed(referee)), level })
}

/// A relay that runs until this is dropped.
pub struct Host {
    pub address: SocketAddr,
    /// Whoever says this in the chat can gather, mute and remove players.
    pub host_line: String,
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Host {
    pub fn start(
        address: SocketAddr,
        hosted: Hosted,
        password: String,
    ) -> Result<Self, Diagnostic> {
        let mut settings = server::Settings::default();
        settings.password = password;
        let failed =
            |cause| Diagnostic::error("cannot-host", format!("cannot host at {address}: {cause}"));
        let mut server =
            Server::bind(address, hosted, settings, None, Instant::now()).map_err(failed)?;
        let (address, stop) = (server.address().map_err(failed)?, Arc::new(AtomicBool::new(false)));
        let (stopped, host_line) = (stop.clone(), server.relay.host_line());
        // If the relay fails, the host's own client loses it, and says so.
        let serve = move || while !stopped.load(Ordering::Relaxed) && server.serve().is_ok() {};
        let thread = std::thread::Builder::new().spawn(serve);
        Ok(Self { host_line, address, stop, thread: Some(thread.map_err(failed)?) })
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        _ = self.thread.take().map(JoinHandle::join);
    }
}
