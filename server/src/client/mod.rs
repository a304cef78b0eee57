//! A client of a relay. It joins, and joins again whenever it has lost the server.

mod download;
mod trail;

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::{Duration, Instant};
use std::{fmt, io};

use self::download::Download;
use self::trail::Trail;
use crate::channel::Channels;
use crate::frame::{self, Frame};
use crate::hosted::{MAX_LEVEL_BYTES, Offer};
use crate::message::{Message, Parting, PlayerId};
use crate::pose::{Packed, Pose};
use crate::text::{self, MAX_LINE_BYTES};
use crate::transport::{self, Caller, Incoming, Introduction, MAX_PAYLOAD, Refusal, Transport};
use crate::wire::{Reader, put_counted};

/// The server sends five times a second even when it has nothing to say.
const PATIENCE: Duration = Duration::from_secs(3);
const CALL_INTERVAL: Duration = Duration::from_millis(250);
/// Faster than the server's tick, so that each tick finds a fresh pose.
const SEND_INTERVAL: Duration = Duration::from_millis(33);

/// Lines and actions that may wait to be sent.
const MAX_BACKLOG: usize = 256;

/// Something that a client has learnt. Those that are news to a person show as a line of text.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// We have joined, or joined again, under this name.
    Welcome {
        name: String,
        level: Offer,
    },
    /// The client has stopped calling.
    Refused(Refusal),
    /// The client goes on calling.
    Lost(Parting),
    Joined(String),
    Left(String),
    /// Our own lines come back too, in their place among the others.
    Said {
        name: String,
        line: String,
        is_ours: bool,
    },
    /// The state of one of the things of the server's [`Rules`](crate::Rules).
    State {
        thing: usize,
        state: Vec<u8>,
    },
    /// The level's file, which has the hash that was offered. Trust it no more than any other file.
    Downloaded(Vec<u8>),
    DownloadFailed(&'static str),
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Welcome { name, level } => write!(f, "joined {} as {name}", level.name),
            Self::Refused(why) => write!(f, "refused: {why}"),
            Self::Lost(why) => write!(f, "lost the server: {why}; trying to rejoin"),
            Self::Joined(name) => write!(f, "{name} joined"),
            Self::Left(name) => write!(f, "{name} left"),
            Self::Said { name, line, .. } => write!(f, "{name}: {line}"),
            Self::DownloadFailed(why) => write!(f, "cannot download the level: {why}"),
            Self::State { .. } | Self::Downloaded(_) => Ok(()),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Calling,
    /// The handshake is done, and the welcome has not come.
    Entering,
    Seated(PlayerId),
    Ended,
}

struct Player {
    name: String,
    trail: Trail,
}

/// One player's end of a connection. It joins again whenever it has lost the server.
pub struct Client {
    transport: Transport<Caller>,
    server: SocketAddr,
    phase: Phase,
    channels: Channels,
    players: BTreeMap<PlayerId, Player>,
    download: Option<Download>,
    pose: Option<Pose>,
    lines_said: u32,
    lines_heard: u32,
    /// Why we have no seat, if we had one.
    lost: Option<Parting>,
    /// The zero of the clock that stamps our poses.
    began: Instant,
    next_send: Instant,
    events: Vec<Event>,
    /// The stamps of the poses that the last poll brought, to measure their delay by.
    pub(crate) fresh_stamps: Vec<u16>,
}

impl Client {
    /// Opens a socket. The calling is done by [`Self::poll`].
    pub fn connect(
        server: SocketAddr,
        name: &str,
        password: &str,
        now: Instant,
    ) -> io::Result<Self> {
        // An address that means "any" is where a server listens; here it can only mean this machine.
        let (any, loopback): (IpAddr, IpAddr) = match server {
            SocketAddr::V4(_) => (Ipv4Addr::UNSPECIFIED.into(), Ipv4Addr::LOCALHOST.into()),
            SocketAddr::V6(_) => (Ipv6Addr::UNSPECIFIED.into(), Ipv6Addr::LOCALHOST.into()),
        };
        let server =
            if server.ip() == any { SocketAddr::new(loopback, server.port()) } else { server };
        let local = SocketAddr::new(if server.ip().is_loopback() { loopback } else { any }, 0);
        let caller = Caller::new(
            server,
            password,
            Introduction { token: transport::random()?, heard: 0, name: text::name(name) },
        );
        Ok(Self {
            transport: Transport::bind(local, caller, PATIENCE, now)?,
            server,
            phase: Phase::Calling,
            channels: Channels::new(),
            players: BTreeMap::new(),
            download: None,
            pose: None,
            lines_said: 0,
            lines_heard: 0,
            lost: None,
            began: now,
            next_send: now,
            events: Vec::new(),
            fresh_stamps: Vec::new(),
        })
    }

    /// Takes in what has come and sends what is due. It never waits.
    pub fn poll(&mut self, now: Instant) -> Vec<Event> {
        self.fresh_stamps.clear();
        for incoming in self.transport.receive(now) {
            match incoming {
                Incoming::Opened(..) => (self.phase, self.next_send) = (Phase::Entering, now),
                Incoming::Refused(why) => self.end(why),
                Incoming::Datagram(packet) => self.hear(packet.payload(), now),
                Incoming::Silent(_) => self.lose(Parting::Silent, now),
            }
        }
        if now >= self.next_send {
            self.send(now);
        }
        std::mem::take(&mut self.events)
    }

    /// Our id, while we have a seat.
    pub fn id(&self) -> Option<PlayerId> {
        if let Phase::Seated(id) = self.phase { Some(id) } else { None }
    }

    /// The names of all who are there, ours too.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.players.values().map(|player| player.name.as_str())
    }

    /// The others who are in the level, each with the pose to draw them in at `now`.
    pub fn others(&mut self, now: Instant) -> impl Iterator<Item = (PlayerId, &str, Pose)> {
        let now = now.saturating_duration_since(self.began).as_secs_f64();
        let players = self.players.iter_mut();
        players.filter_map(move |(&id, Player { name, trail })| {
            Some((id, name.as_str(), trail.at(now)?))
        })
    }

    /// Where we are. Until this is set, we get no poses and no states. One that is not finite is not sent.
    pub fn set_pose(&mut self, pose: Option<Pose>) {
        self.pose = pose;
    }

    /// Queues a line of chat, unless it is longer than [`MAX_LINE_BYTES`] or too many are waiting.
    #[must_use]
    pub fn say(&mut self, line: &str) -> bool {
        let line = text::plain(line);
        let fits = line.len() <= MAX_LINE_BYTES && self.channels.chat.backlog() < MAX_BACKLOG;
        if fits {
            let mut message = self.lines_said.to_le_bytes().to_vec();
            put_counted(&mut message, line.as_bytes());
            self.channels.chat.send(message);
            self.lines_said += 1;
        }
        fits
    }

    /// How many of our lines the server has not yet passed on.
    pub fn unsent_lines(&self) -> usize {
        self.channels.chat.backlog()
    }

    /// Asks the server's [`Rules`](crate::Rules) for something, in at most 255 bytes.
    pub fn act(&mut self, action: &[u8]) {
        if self.id().is_some()
            && self.channels.world.backlog() < MAX_BACKLOG
            && action.len() <= u8::MAX.into()
        {
            self.channels.world.send(action);
        }
    }

    /// Starts to fetch the level of `offer`. A fetch of the same level goes on where it was.
    pub fn download(&mut self, offer: &Offer) {
        if offer.bytes > MAX_LEVEL_BYTES {
            self.events.push(Event::DownloadFailed("it is larger than the limit of 256 MiB"));
        } else if self.download.as_ref().is_none_or(|download| download.hash() != offer.hash) {
            self.download = Some(Download::new(offer, self.next_send));
        }
    }

    /// From 0 to 1, while a level is being fetched.
    pub fn download_progress(&self) -> Option<f32> {
        self.download.as_ref().map(Download::progress)
    }

    pub(crate) fn bytes_received(&self) -> u64 {
        self.transport.bytes_received()
    }

    /// Tells the server that we are going, so that it need not wait to find out.
    pub fn leave(mut self, now: Instant) {
        (0..4).for_each(|_| self.transport.send(self.server, Frame::Bye(Parting::Left).alone()));
        self.transport.flush(now);
    }

    fn end(&mut self, why: Refusal) {
        self.phase = Phase::Ended;
        self.events.push(Event::Refused(why));
    }

    fn lose(&mut self, why: Parting, now: Instant) {
        self.transport.close(self.server, now);
        match self.phase {
            Phase::Calling | Phase::Ended => return,
            Phase::Entering if why == Parting::ServerFull && self.lost.is_none() => {
                return self.end(Refusal::Full);
            }
            Phase::Entering if why != Parting::ServerFull || self.lost == Some(why) => {}
            Phase::Entering | Phase::Seated(_) => {
                self.events.push(Event::Lost(*self.lost.insert(why)))
            }
        }
        (self.phase, self.next_send) = (Phase::Calling, now + CALL_INTERVAL);
        self.players.clear();
        // The server knows by their numbers which of these it has already passed on.
        let unsent = std::mem::replace(&mut self.channels, Channels::new()).chat.into_backlog();
        unsent.for_each(|line| self.channels.chat.send(line));
    }

    fn hear(&mut self, datagram: &[u8], now: Instant) {
        if matches!(self.phase, Phase::Calling | Phase::Ended) {
            return;
        }
        for frame in Frame::all_in(datagram) {
            match frame {
                Frame::Bye(why) => return self.lose(why, now),
                Frame::Chunk { number, bytes } => {
                    self.download.iter_mut().for_each(|it| it.take_in(number, bytes, now))
                }
                Frame::Poses(sightings) => {
                    let time = now.saturating_duration_since(self.began).as_secs_f64();
                    for (id, pose) in sightings.iter().map(frame::read_sighting) {
                        if self
                            .players
                            .get_mut(&id)
                            .is_some_and(|player| player.trail.add(&pose, time))
                        {
                            self.fresh_stamps.push(pose.stamp());
                        }
                    }
                }
                frame => self.channels.hear(&frame, now),
            }
        }
        while let Some(message) = self.channels.chat.take() {
            let event = Message::decode(&message).and_then(|message| self.learn(message));
            self.events.extend(event);
        }
        while let Some(message) = self.channels.world.take() {
            let mut reader = Reader(&message);
            self.events.extend(
                reader
                    .u16()
                    .map(|thing| Event::State { thing: thing.into(), state: reader.0.to_vec() }),
            );
        }
        if let Some(download) = self.download.take_if(|download| download.is_complete()) {
            let damaged = Event::DownloadFailed("it does not have the hash that the server gave");
            self.events.push(download.finish().map_or(damaged, Event::Downloaded));
        }
    }

    fn learn(&mut self, message: Message) -> Option<Event> {
        let mut enter = |id, name: &String| {
            self.players.insert(id, Player { name: name.clone(), trail: Trail::default() })
        };
        match message {
            Message::Welcome(id, name, level, next_line) => {
                enter(id, &name);
                (self.phase, self.lines_heard, self.lost) = (Phase::Seated(id), next_line, None);
                self.download.take_if(|download| download.hash() != level.hash);
                Some(Event::Welcome { name, level })
            }
            Message::Present(id, name) => enter(id, &name).and(None),
            Message::Joined(id, name) => {
                enter(id, &name);
                Some(Event::Joined(name))
            }
            Message::Left(id, _) => Some(Event::Left(self.players.remove(&id)?.name)),
            Message::Said(id, name, line) => {
                self.lines_heard = self.lines_heard.wrapping_add(1);
                Some(Event::Said { name, line, is_ours: self.id() == Some(id) })
            }
        }
    }

    fn send(&mut self, now: Instant) {
        match self.phase {
            Phase::Ended => {}
            Phase::Calling => {
                // With no random numbers there is no call, and the caller's own time limit applies.
                _ = self.transport.call(self.server, self.lines_heard);
                self.next_send = now + CALL_INTERVAL;
            }
            Phase::Entering | Phase::Seated(_) => {
                let mut datagram = Vec::new();
                let stamp = now.saturating_duration_since(self.began).as_millis() as u16;
                let pose = self
                    .pose
                    .filter(|_| self.id().is_some())
                    .and_then(|pose| Packed::new(&pose, stamp));
                pose.into_iter().for_each(|pose| Frame::Pose(pose).write(&mut datagram));
                if let Some(download) = &mut self.download {
                    Frame::Want(&download.wants(now)).write(&mut datagram);
                }
                self.channels.write(&mut datagram, MAX_PAYLOAD, now);
                self.transport.send(self.server, datagram);
                self.channels
                    .overflow(now)
                    .for_each(|datagram| self.transport.send(self.server, datagram));
                self.transport.flush(now);
                self.next_send = (self.next_send + SEND_INTERVAL).max(now + SEND_INTERVAL / 2);
            }
        }
    }
}
