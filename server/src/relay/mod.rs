//! The server: it seats clients, and passes on their chat, their poses and the level.

mod commands;
mod history;
mod interest;
mod moderation;
mod seat;

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use self::history::History;
use self::interest::Figure;
use self::moderation::Moderation;
use self::seat::Seat;
use crate::address::Address;
use crate::bucket::Bucket;
use crate::frame::{self, Frame, Sighting};
use crate::handshake::{Introduction, Random};
use crate::hosted::{CHUNK_BYTES, Hosted, Offer};
use crate::message::{Message, Parting, PlayerId};
use crate::session::MAX_PAYLOAD;
use crate::text;

pub const TICK: Duration = Duration::from_millis(50);
pub const MAX_PLAYERS: usize = 4096;

const KEEP_ALIVE: Duration = Duration::from_millis(200);

/// A client that is this many messages behind is dropped, and the others go on.
const MAX_BACKLOG: usize = 16_384;
/// Messages get this much of the datagram that has the poses, and a few more datagrams if need be.
const MESSAGE_SHARE: usize = 256;
/// A crowd is served so many seats at a time, all through the tick, each time with the latest poses.
/// All at once, the last would get them a tick old.
const SEATS_AT_ONCE: usize = 128;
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
    Joined { id: PlayerId, name: String, address: Address },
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

/// What a relay wants done with a client's connection.
pub enum Outgoing {
    /// To be sealed and sent. It may be lost.
    Payload(Vec<u8>),
    Close,
}

/// The server of one level, for clients that have shaken hands.
pub struct Relay {
    settings: Settings,
    hosted: Hosted,
    offer: Offer,
    seats: Vec<Option<Seat>>,
    by_address: HashMap<Address, usize>,
    history: History,
    moderation: Moderation,
    last_id: PlayerId,
    chunks: Bucket,
    tick: u32,
    ticked: Duration,
    /// How many of the seats have been sent their datagram of this tick.
    served: usize,
    outgoing: Vec<(Address, Outgoing)>,
    notices: Vec<Notice>,
}

impl Relay {
    /// It fails if the level is too large to offer.
    pub fn new(
        hosted: Hosted,
        mut settings: Settings,
        mut random: Random,
        now: Duration,
    ) -> Result<Self, String> {
        settings.max_players = settings.max_players.min(MAX_PLAYERS);
        Ok(Self {
            offer: hosted.offer()?,
            settings,
            hosted,
            seats: Vec::new(),
            by_address: HashMap::new(),
            history: History::new(u64::from_le_bytes(random.bytes())),
            moderation: Moderation::new(&mut random),
            last_id: 0,
            chunks: Bucket::new(CHUNKS_PER_SECOND, CHUNKS_PER_SECOND / 50.0, now),
            tick: 0,
            ticked: now,
            served: usize::MAX,
            outgoing: Vec::new(),
            notices: Vec::new(),
        })
    }

    /// Whoever says this line in the chat is a host, who can gather, mute and remove players.
    pub fn host_line(&self) -> String {
        format!("/host {}", self.moderation.code)
    }

    /// Serves another level. Everyone joins again, so that nothing of the old one is on its way.
    pub fn change_level(&mut self, hosted: Hosted) -> Result<(), String> {
        let offer = hosted.offer()?;
        if offer != self.offer {
            self.dismiss_all(Parting::LevelChanged);
            (self.offer, self.hosted) = (offer, hosted);
        }
        Ok(())
    }

    /// When [`Self::advance`] next has work to do.
    pub fn next_tick(&self) -> Duration {
        let seats = self.seats.len();
        self.ticked
            + if self.served < seats { TICK * self.served as u32 / seats as u32 } else { TICK }
    }

    /// Runs a tick, if one is due.
    pub fn advance(&mut self, now: Duration) {
        while self.served < self.seats.len() && now >= self.next_tick() {
            self.serve_some(now);
        }
        if now >= self.ticked + TICK {
            // Ticks keep their beat, but those that a stall has missed are not made up.
            let ticks = ((now - self.ticked).as_micros() / TICK.as_micros()) as u32;
            self.ticked += TICK * ticks;
            self.run_tick(TICK * ticks.min(20), now);
        }
    }

    pub fn take_outgoing(&mut self) -> Vec<(Address, Outgoing)> {
        std::mem::take(&mut self.outgoing)
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    fn seated(&self) -> impl Iterator<Item = &Seat> {
        self.seats.iter().flatten()
    }

    fn broadcast(&mut self, message: &Message) {
        let bytes: Arc<[u8]> = message.encode().into();
        for seat in self.seats.iter_mut().flatten() {
            seat.channels.chat.send(bytes.clone());
        }
    }

    /// Seats a client, or tells it why not.
    pub fn admit(&mut self, address: Address, mut who: Introduction, now: Duration) {
        self.unseat(address, Parting::Silent);
        let earlier = self.seated().find(|seat| seat.token == who.token).map(|seat| seat.address);
        if let Some(earlier) = earlier {
            self.dismiss(earlier, Parting::Silent);
        }
        if self.moderation.removed.has(who.token, address.socket.ip()) {
            return self.dismiss(address, Parting::Removed);
        }
        if self.by_address.len() >= self.settings.max_players {
            return self.dismiss(address, Parting::ServerFull);
        }
        let names: HashSet<_> = self.seated().map(|seat| seat.name.to_lowercase()).collect();
        who.name = text::unique(&who.name, |name| names.contains(&name.to_lowercase()));
        loop {
            self.last_id = self.last_id.checked_add(1).unwrap_or(1);
            if self.seated().all(|seat| seat.id != self.last_id) {
                break;
            }
        }
        let (id, name, bookmark) = (self.last_id, who.name.clone(), who.bookmark);
        let mut seat = Seat::new(id, address, who, self.settings.chat_rate, now);
        let (bookmark, missed) = self.history.resume(&mut seat, bookmark);
        seat.tell(&Message::Welcome(id, name.clone(), self.offer.clone(), bookmark));
        for line in &missed {
            seat.tell(line);
        }
        for other in self.seated() {
            seat.tell(&Message::Present(other.id, other.name.clone()));
        }
        self.broadcast(&Message::Joined(id, name.clone()));
        self.notices.push(Notice::Joined { id, name, address });

        let free = self.seats.iter().position(Option::is_none).unwrap_or(self.seats.len());
        self.seats.resize_with(self.seats.len().max(free + 1), || None);
        self.seats[free] = Some(seat);
        self.by_address.insert(address, free);
    }

    /// Notes that a client's connection has ended.
    pub fn unseat(&mut self, address: Address, why: Parting) {
        let Some(seat) = self.by_address.remove(&address).and_then(|at| self.seats[at].take())
        else {
            return;
        };
        self.history.depart(&seat);
        self.broadcast(&Message::Left(seat.id, why));
        self.notices.push(Notice::Left { id: seat.id, name: seat.name, why });
    }

    /// Says goodbye a few times, as no answer is waited for, and closes the connection.
    fn dismiss(&mut self, address: Address, why: Parting) {
        self.unseat(address, why);
        for _ in 0..3 {
            self.outgoing.push((address, Outgoing::Payload(Frame::Bye(why).alone())));
        }
        self.outgoing.push((address, Outgoing::Close));
    }

    pub fn dismiss_all(&mut self, why: Parting) {
        let addresses: Vec<_> = self.seated().map(|seat| seat.address).collect();
        for address in addresses {
            self.dismiss(address, why);
        }
    }

    /// Takes in the payload of a client's sealed datagram.
    pub fn receive(&mut self, address: Address, datagram: &[u8], now: Duration) {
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
                            let chunk = Frame::Chunk { number, bytes }.alone();
                            self.outgoing.push((address, Outgoing::Payload(chunk)));
                        }
                    }
                }
                Frame::Bye(_) => {
                    self.unseat(address, Parting::Left);
                    return self.outgoing.push((address, Outgoing::Close));
                }
                frame => seat.channels.hear(&frame, now),
            }
        }
    }

    fn run_tick(&mut self, elapsed: Duration, now: Duration) {
        self.tick = self.tick.wrapping_add(1);
        let poses = self.seated().filter_map(|seat| Some((seat.id, seat.pose?.pose())));
        let poses: Vec<_> = poses.collect();
        self.hosted.rules.see(&poses);
        for place in 0..self.seats.len() {
            while let Some(line) = self.seats[place].as_mut().and_then(|seat| seat.take_line(now)) {
                self.hear_line(place, line);
            }
        }
        for seat in self.seats.iter_mut().flatten() {
            while let Some(action) = seat.take_action(now) {
                self.hosted.rules.act(seat.id, &action);
            }
        }
        let behind = self.seated().filter(|seat| seat.channels.chat.backlog() > MAX_BACKLOG);
        let behind: Vec<_> = behind.map(|seat| seat.address).collect();
        for address in behind {
            self.dismiss(address, Parting::TooSlow);
        }

        let mut changed = self.hosted.rules.advance(elapsed);
        // One more in turn, which mends whatever a client has foreseen wrongly.
        changed.extend((self.tick as usize).checked_rem(self.hosted.rules.things()));
        for seat in self.seats.iter_mut().flatten().filter(|seat| seat.pose.is_some()) {
            seat.stale.extend(changed.iter().filter_map(|&thing| u16::try_from(thing).ok()));
            seat.queue_states(&*self.hosted.rules);
        }
        self.served = 0;
        self.serve_some(now);
    }

    fn serve_some(&mut self, now: Duration) {
        let first = self.served;
        self.served += SEATS_AT_ONCE;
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
        let mut viewers = figures.iter().skip_while(|it| it.seat < first).peekable();
        for (at, seat) in self.seats.iter_mut().enumerate().skip(first).take(SEATS_AT_ONCE) {
            let Some(seat) = seat else { continue };
            let mut datagram = Vec::with_capacity(MAX_PAYLOAD);
            seat.channels.write(&mut datagram, MESSAGE_SHARE, now);
            if let Some(viewer) = viewers.next_if(|viewer| viewer.seat == at) {
                let room = (MAX_PAYLOAD - datagram.len() - frame::HEADER) / size_of::<Sighting>();
                Frame::Poses(&seat.interest.choose(level, viewer, &figures, self.tick, room))
                    .write(&mut datagram);
            }
            if !datagram.is_empty() || now >= seat.last_sent + KEEP_ALIVE {
                self.outgoing.push((seat.address, Outgoing::Payload(datagram)));
                seat.last_sent = now;
            }
            for datagram in seat.channels.overflow(now) {
                self.outgoing.push((seat.address, Outgoing::Payload(datagram)));
            }
        }
    }
}
