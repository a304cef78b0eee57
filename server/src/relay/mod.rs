//! The server: it seats clients, and passes on their chat, their poses and the level.

mod interest;
mod memory;
mod seat;

use std::collections::{HashMap, HashSet};
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fmt, io};

use self::interest::Figure;
use self::memory::Memory;
use self::seat::Seat;
use crate::bucket::Bucket;
use crate::frame::{self, Frame, Sighting};
use crate::hosted::{CHUNK_BYTES, Hosted, MAX_LEVEL_BYTES, Offer};
use crate::message::{Message, Parting, PlayerId};
use crate::text;
use crate::transport::{Doorman, Incoming, Introduction, MAX_PAYLOAD, Transport};

pub(crate) const TICK: Duration = Duration::from_millis(50);
pub(crate) const MAX_PLAYERS: usize = 4096;

/// A client is dropped after this much silence. It gives up on the server sooner.
const PATIENCE: Duration = Duration::from_secs(6);
const KEEP_ALIVE: Duration = Duration::from_millis(200);

/// A client that is this many messages behind is dropped, and the others go on.
const MAX_BACKLOG: usize = 16_384;
/// Messages get this much of the datagram that has the poses, and a few more datagrams if need be.
const MESSAGE_SHARE: usize = 256;
/// For all downloads together: about 23 MB a second.
const CHUNKS_PER_SECOND: f64 = 20_000.0;

/// Start from [`Settings::default`], and set what differs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    pub max_players: usize,
    /// Lines a second from each player.
    pub chat_rate: f64,
    /// Empty for none.
    pub password: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self { max_players: 64, chat_rate: 2.0, password: String::new() }
    }
}

/// Something for a server's log. It shows as one line of plain text.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    Joined { id: PlayerId, name: String, address: SocketAddr },
    Left { id: PlayerId, name: String, why: Parting },
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Joined { id, name, address } => {
                write!(f, "{name} joined from {address} as player {id}")
            }
            Self::Left { id, name, why: Parting::Left } => write!(f, "{name} (player {id}) left"),
            Self::Left { id, name, why } => write!(f, "{name} (player {id}) left: {why}"),
        }
    }
}

/// The server of one level. [`run`](Self::run) it, or [`poll`](Self::poll) it from a loop of your own.
pub struct Relay {
    transport: Transport<Doorman>,
    settings: Settings,
    hosted: Hosted,
    offer: Offer,
    seats: Vec<Option<Seat>>,
    by_address: HashMap<SocketAddr, usize>,
    memory: Memory,
    last_id: PlayerId,
    chunks: Bucket,
    tick: u32,
    ticked: Instant,
    notices: Vec<Notice>,
}

impl Relay {
    /// Opens a socket at `address`, where port 0 takes any that is free.
    pub fn bind(
        address: SocketAddr,
        hosted: Hosted,
        mut settings: Settings,
        now: Instant,
    ) -> io::Result<Self> {
        if hosted.file.len() > MAX_LEVEL_BYTES {
            return Err(io::Error::other(format!(
                "the level is larger than the limit of {} MiB",
                MAX_LEVEL_BYTES >> 20
            )));
        }
        settings.max_players = settings.max_players.min(MAX_PLAYERS);
        Ok(Self {
            transport: Transport::bind(
                address,
                Doorman::new(&settings.password, now)?,
                PATIENCE,
                now,
            )?,
            offer: hosted.offer(),
            settings,
            hosted,
            seats: Vec::new(),
            by_address: HashMap::new(),
            memory: Memory::default(),
            last_id: 0,
            chunks: Bucket::new(CHUNKS_PER_SECOND, CHUNKS_PER_SECOND / 50.0, now),
            tick: 0,
            ticked: now,
            notices: Vec::new(),
        })
    }

    /// Where it listens, with the port that it got.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.transport.address()
    }

    /// Serves until `stop` is set, and then tells the clients so.
    pub fn run(mut self, stop: &AtomicBool, mut log: impl FnMut(Notice)) -> io::Result<()> {
        while !stop.load(Ordering::Relaxed) {
            self.poll(Instant::now()).into_iter().for_each(&mut log);
            // A moment's sleep gathers datagrams, so that each does not cost a poll of its own.
            std::thread::sleep(Duration::from_micros(300));
            self.transport.wait((self.ticked + TICK).saturating_duration_since(Instant::now()))?;
        }
        let addresses: Vec<_> = self.by_address.keys().copied().collect();
        addresses
            .into_iter()
            .for_each(|address| self.dismiss(address, Parting::ServerStopped, Instant::now()));
        Ok(())
    }

    /// Takes in what has come, and sends what is due by `now`.
    pub fn poll(&mut self, now: Instant) -> Vec<Notice> {
        for incoming in self.transport.receive(now) {
            match incoming {
                Incoming::Opened(address, who) => self.seat(address, who, now),
                Incoming::Datagram(packet) => self.hear(packet.addr(), packet.payload(), now),
                Incoming::Silent(address) => self.unseat(address, Parting::Silent),
                Incoming::Refused(_) => {}
            }
        }
        let since = now.saturating_duration_since(self.ticked);
        if since >= TICK {
            // Ticks keep their beat, but those that a stall has missed are not made up.
            let ticks = (since.as_micros() / TICK.as_micros()) as u32;
            self.ticked += TICK * ticks;
            self.run_tick(TICK * ticks.min(20), now);
        }
        self.transport.flush(now);
        std::mem::take(&mut self.notices)
    }

    fn seated(&self) -> impl Iterator<Item = &Seat> {
        self.seats.iter().flatten()
    }

    fn broadcast(&mut self, message: &Message) {
        let bytes: Arc<[u8]> = message.encode().into();
        self.seats.iter_mut().flatten().for_each(|seat| seat.channels.chat.send(bytes.clone()));
    }

    fn seat(&mut self, address: SocketAddr, mut who: Introduction, now: Instant) {
        self.unseat(address, Parting::Silent);
        let earlier = self.seated().find(|seat| seat.token == who.token).map(|seat| seat.address);
        earlier.into_iter().for_each(|earlier| self.drop_client(earlier, Parting::Silent, now));
        if self.by_address.len() >= self.settings.max_players {
            return self.dismiss(address, Parting::ServerFull, now);
        }
        let names: HashSet<_> = self.seated().map(|seat| seat.name.to_lowercase()).collect();
        who.name = text::unique(&who.name, |name| names.contains(&name.to_lowercase()));
        loop {
            self.last_id = self.last_id.checked_add(1).unwrap_or(1);
            if self.seated().all(|seat| seat.id != self.last_id) {
                break;
            }
        }
        let (id, name, heard) = (self.last_id, who.name.clone(), who.heard);
        let mut seat = Seat::new(id, address, who, self.settings.chat_rate, now);
        let (next_line, missed) = self.memory.resume(&mut seat, heard);
        let welcome = Message::Welcome(id, name.clone(), self.offer.clone(), next_line);
        [welcome]
            .iter()
            .chain(&missed)
            .for_each(|message| seat.channels.chat.send(message.encode()));
        for other in self.seated() {
            seat.channels.chat.send(Message::Present(other.id, other.name.clone()).encode());
        }
        self.broadcast(&Message::Joined(id, name.clone()));
        self.notices.push(Notice::Joined { id, name, address });

        let free = self.seats.iter().position(Option::is_none).unwrap_or(self.seats.len());
        self.seats.resize_with(self.seats.len().max(free + 1), || None);
        self.seats[free] = Some(seat);
        self.by_address.insert(address, free);
    }

    fn unseat(&mut self, address: SocketAddr, why: Parting) {
        let Some(seat) = self.by_address.remove(&address).and_then(|at| self.seats[at].take())
        else {
            return;
        };
        self.memory.depart(&seat);
        self.broadcast(&Message::Left(seat.id, why));
        self.notices.push(Notice::Left { id: seat.id, name: seat.name, why });
    }

    /// Says goodbye a few times, as no answer is waited for, and closes the connection.
    fn dismiss(&mut self, address: SocketAddr, why: Parting, now: Instant) {
        (0..3).for_each(|_| self.transport.send(address, Frame::Bye(why).alone()));
        self.transport.close(address, now);
    }

    fn drop_client(&mut self, address: SocketAddr, why: Parting, now: Instant) {
        self.unseat(address, why);
        self.dismiss(address, why, now);
    }

    fn hear(&mut self, address: SocketAddr, datagram: &[u8], now: Instant) {
        let Some(seat) = self.by_address.get(&address).and_then(|&at| self.seats[at].as_mut())
        else {
            return;
        };
        for frame in Frame::all_in(datagram) {
            match frame {
                Frame::Pose(pose) => {
                    if seat.pose.is_none() {
                        seat.stale.extend((0..=u16::MAX).take(self.hosted.rules.things()));
                    }
                    seat.move_to(pose);
                }
                Frame::Want(numbers) => {
                    for number in numbers.iter().copied().map(u32::from_le_bytes) {
                        let Some(bytes) = self.hosted.file.chunks(CHUNK_BYTES).nth(number as usize)
                        else {
                            continue;
                        };
                        if seat.chunks.take(now) && self.chunks.take(now) {
                            self.transport.send(address, Frame::Chunk { number, bytes }.alone());
                        }
                    }
                }
                Frame::Bye(_) => {
                    self.unseat(address, Parting::Left);
                    return self.transport.close(address, now);
                }
                frame => seat.channels.hear(&frame, now),
            }
        }
    }

    fn run_tick(&mut self, elapsed: Duration, now: Instant) {
        self.tick = self.tick.wrapping_add(1);
        let poses = self.seated().filter_map(|seat| Some((seat.id, seat.pose?.pose())));
        let poses: Vec<_> = poses.collect();
        self.hosted.rules.see(&poses);
        let mut said = Vec::new();
        for seat in self.seats.iter_mut().flatten() {
            while let Some(line) = seat.take_line(now) {
                said.push(self.memory.say(seat, line));
            }
            while let Some(action) = seat.take_action(now) {
                self.hosted.rules.act(seat.id, &action);
            }
        }
        said.iter().for_each(|line| self.broadcast(line));
        let behind = self.seated().filter(|seat| seat.channels.chat.backlog() > MAX_BACKLOG);
        let behind: Vec<_> = behind.map(|seat| seat.address).collect();
        behind.into_iter().for_each(|address| self.drop_client(address, Parting::TooSlow, now));

        let mut changed = self.hosted.rules.advance(elapsed);
        // One more in turn, which mends whatever a client has foreseen wrongly.
        changed.extend((self.tick as usize).checked_rem(self.hosted.rules.things()));
        for seat in self.seats.iter_mut().flatten().filter(|seat| seat.pose.is_some()) {
            seat.stale.extend(changed.iter().filter_map(|&thing| u16::try_from(thing).ok()));
            seat.queue_states(&*self.hosted.rules);
        }
        self.send_to_all(now);
    }

    fn send_to_all(&mut self, now: Instant) {
        let level = &*self.hosted.level;
        let figure = |(at, seat): (usize, &Option<Seat>)| {
            let (id, pose) = seat.as_ref().and_then(|seat| Some((seat.id, seat.pose?)))?;
            let origin = pose.pose().origin;
            Some(Figure {
                seat: at,
                origin,
                cluster: interest::cluster(level, origin),
                sighting: frame::sighting(id, &pose),
            })
        };
        let figures: Vec<_> = self.seats.iter().enumerate().filter_map(figure).collect();
        let mut viewers = figures.iter().peekable();
        for (at, seat) in self.seats.iter_mut().enumerate() {
            let Some(seat) = seat else { continue };
            let mut datagram = Vec::with_capacity(MAX_PAYLOAD);
            seat.channels.write(&mut datagram, MESSAGE_SHARE, now);
            if let Some(viewer) = viewers.next_if(|viewer| viewer.seat == at) {
                let room = (MAX_PAYLOAD - datagram.len() - frame::HEADER) / size_of::<Sighting>();
                Frame::Poses(&seat.interest.choose(level, viewer, &figures, self.tick, room))
                    .write(&mut datagram);
            }
            if !datagram.is_empty() || now >= seat.last_sent + KEEP_ALIVE {
                self.transport.send(seat.address, datagram);
                seat.last_sent = now;
            }
            seat.channels
                .overflow(now)
                .for_each(|datagram| self.transport.send(seat.address, datagram));
        }
    }
}
