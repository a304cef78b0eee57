//! A client of a relay. It joins, and joins again whenever it has lost the server.

mod download;
mod event;
mod trail;

use std::collections::BTreeMap;
use std::time::Duration;

use self::download::Download;
pub use self::event::Event;
use self::trail::Trail;
use crate::channel::Channels;
use crate::frame::{self, Frame};
use crate::handshake::{Answer, Bookmark, ClientHandshake, Introduction, Random, Refusal};
use crate::hosted::{MAX_LEVEL_BYTES, Offer};
use crate::message::{Message, Parting, PlayerId};
use crate::pose::{Packed, Pose};
use crate::session::{MAX_PAYLOAD, Session};
use crate::text::{self, MAX_LINE_BYTES};
use world::bytes::{Reader, put_counted};

/// The server sends five times a second even when it has nothing to say.
const PATIENCE: Duration = Duration::from_secs(3);
const CALL_INTERVAL: Duration = Duration::from_millis(250);
/// Faster than the server's tick, so that each tick finds a fresh pose.
const SEND_INTERVAL: Duration = Duration::from_millis(33);

/// Lines and actions that may wait to be sent.
const MAX_BACKLOG: usize = 256;

enum Phase {
    Calling(Box<ClientHandshake>),
    Connected {
        session: Box<Session>,
        /// `None` until the welcome has come.
        id: Option<PlayerId>,
        heard: Duration,
    },
    Ended,
}

struct Player {
    name: String,
    trail: Trail,
}

/// One player's end of a connection. It joins again whenever it has lost the server.
///
/// Give it each datagram that comes, [`advance`](Self::advance) it at least 30 times a second, and
/// send what it has [outgoing](Self::take_outgoing).
pub struct Client {
    phase: Phase,
    password: String,
    introduction: Introduction,
    random: Random,
    channels: Channels,
    players: BTreeMap<PlayerId, Player>,
    download: Option<Download>,
    pose: Option<Pose>,
    lines_said: u32,
    /// Why we have no seat, if we had one.
    lost: Option<Parting>,
    now: Duration,
    next_send: Duration,
    outgoing: Vec<Vec<u8>>,
    events: Vec<Event>,
    /// The poses that have come since the last advance, and before it: whose, and their stamps.
    stamps: [Vec<(PlayerId, u16)>; 2],
    /// It keeps no trails, so it has no [`others`](Self::others), and counts each pose as fresh. A
    /// thousand bots that each followed a thousand would measure only themselves.
    pub is_blind: bool,
}

impl Client {
    /// `password` is empty for none.
    pub fn new(name: &str, password: &str, mut random: Random) -> Self {
        let (token, bookmark) = (random.bytes(), Bookmark::default());
        let mut client = Self {
            phase: Phase::Ended,
            password: password.to_owned(),
            introduction: Introduction { token, bookmark, name: text::name(name) },
            random,
            channels: Channels::new(),
            players: BTreeMap::new(),
            download: None,
            pose: None,
            lines_said: 0,
            lost: None,
            now: Duration::ZERO,
            next_send: Duration::ZERO,
            outgoing: Vec::new(),
            events: Vec::new(),
            stamps: Default::default(),
            is_blind: false,
        };
        client.call();
        client
    }

    /// Takes in a datagram from the server's address.
    pub fn receive(&mut self, datagram: &[u8], now: Duration) {
        let payload = match &mut self.phase {
            Phase::Calling(handshake) => match handshake.receive(datagram, now) {
                Some(Answer::Opened(session, payload)) => {
                    self.phase =
                        Phase::Connected { session: Box::new(session), id: None, heard: now };
                    self.next_send = now;
                    payload
                }
                Some(Answer::Next) => return self.send(now),
                Some(Answer::Refused(why)) => return self.end(why),
                None => return,
            },
            Phase::Connected { session, heard, .. } => {
                let Some(payload) = session.open(datagram) else { return };
                *heard = now;
                payload
            }
            Phase::Ended => return,
        };
        self.hear(&payload, now);
    }

    /// Does what is due by `now`, and gives what has happened since the last call.
    pub fn advance(&mut self, now: Duration) -> Vec<Event> {
        self.now = now;
        match &self.phase {
            Phase::Calling(handshake) if handshake.is_stuck(now) => self.call(),
            Phase::Connected { heard, .. } if now >= *heard + PATIENCE => {
                self.lose(Parting::Silent, now)
            }
            _ => {}
        }
        if now >= self.next_send {
            self.send(now);
        }
        self.stamps.swap(0, 1);
        self.stamps[0].clear();
        std::mem::take(&mut self.events)
    }

    /// The datagrams to send to the server.
    pub fn take_outgoing(&mut self) -> Vec<Vec<u8>> {
        std::mem::take(&mut self.outgoing)
    }

    /// Our id, while we have a seat.
    pub fn id(&self) -> Option<PlayerId> {
        if let Phase::Connected { id, .. } = self.phase { id } else { None }
    }

    /// The poses that the last advance brought: whose, and that player's clock in milliseconds.
    pub fn fresh_stamps(&self) -> &[(PlayerId, u16)] {
        &self.stamps[1]
    }

    /// The names of all who are there, ours too.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.players.values().map(|player| player.name.as_str())
    }

    /// The others who are in the level, each with the pose to draw them in now.
    pub fn others(&mut self) -> impl Iterator<Item = (PlayerId, &str, Pose)> {
        let now = self.now.as_secs_f64();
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

    /// Tells the server that we are going, so that it need not wait to find out.
    pub fn leave(&mut self) {
        if let Phase::Connected { mut session, .. } =
            std::mem::replace(&mut self.phase, Phase::Ended)
        {
            let bye = Frame::Bye(Parting::Left).alone();
            self.outgoing.extend((0..4).map(|_| session.seal(&bye)));
        }
    }

    fn call(&mut self) {
        let (who, random) = (self.introduction.clone(), self.random.fork());
        self.phase = Phase::Calling(Box::new(ClientHandshake::new(&self.password, who, random)));
    }

    fn end(&mut self, why: Refusal) {
        self.phase = Phase::Ended;
        self.players.clear();
        self.events.push(Event::Refused(why));
    }

    fn lose(&mut self, why: Parting, now: Duration) {
        let is_news = match why {
            Parting::Removed => return self.end(Refusal::Removed),
            Parting::ServerFull if self.lost.is_none() => return self.end(Refusal::Full),
            Parting::ServerFull => self.lost != Some(why),
            _ => self.id().is_some(),
        };
        if is_news {
            self.lost = Some(why);
            self.events.push(Event::Lost(why));
        }
        self.call();
        self.next_send = now + CALL_INTERVAL;
        self.players.clear();
        // The server knows by their numbers which of these it has already passed on.
        let unsent = std::mem::replace(&mut self.channels, Channels::new()).chat.into_backlog();
        for line in unsent {
            self.channels.chat.send(line);
        }
    }

    fn hear(&mut self, datagram: &[u8], now: Duration) {
        for frame in Frame::all_in(datagram) {
            match frame {
                Frame::Bye(why) => return self.lose(why, now),
                Frame::Chunk { number, bytes } => {
                    if let Some(download) = &mut self.download {
                        download.take_in(number, bytes, now);
                    }
                }
                Frame::Poses(sightings) => {
                    for (id, pose) in sightings.iter().map(frame::read_sighting) {
                        let add = |player: &mut Player| player.trail.add(&pose, now.as_secs_f64());
                        if self.is_blind || self.players.get_mut(&id).is_some_and(add) {
                            self.stamps[0].push((id, pose.stamp()));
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
            Message::Welcome(id, name, level, bookmark) => {
                enter(id, &name);
                if let Phase::Connected { id: ours, .. } = &mut self.phase {
                    *ours = Some(id);
                }
                (self.introduction.bookmark, self.lost) = (bookmark, None);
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
                let bookmark = &mut self.introduction.bookmark;
                bookmark.line = bookmark.line.wrapping_add(1);
                Some(Event::Said { name, line, is_ours: self.id() == Some(id) })
            }
            Message::Note(words) => Some(Event::Note(words)),
            Message::Gather(by, pose) => Some(Event::Gathered { by, to: pose.pose() }),
        }
    }

    fn send(&mut self, now: Duration) {
        match &mut self.phase {
            Phase::Ended => {}
            Phase::Calling(handshake) => {
                self.outgoing.push(handshake.greeting().to_vec());
                self.next_send = now + CALL_INTERVAL;
            }
            Phase::Connected { session, id, .. } => {
                let mut payload = Vec::new();
                if id.is_some()
                    && let Some(pose) = &self.pose
                    && let Some(pose) = Packed::new(pose, now.as_millis() as u16)
                {
                    Frame::Pose(pose).write(&mut payload);
                }
                // Until the welcome, it is not known whether the server still has that level.
                if id.is_some()
                    && let Some(download) = &mut self.download
                {
                    Frame::Want(&download.wants(now)).write(&mut payload);
                }
                self.channels.write(&mut payload, MAX_PAYLOAD, now);
                let payloads = std::iter::once(payload).chain(self.channels.overflow(now));
                self.outgoing.extend(payloads.map(|payload| session.seal(&payload)));
                self.next_send = (self.next_send + SEND_INTERVAL).max(now + SEND_INTERVAL / 2);
            }
        }
    }
}
