//! All that a relay keeps for one client.

use std::collections::BTreeSet;

use std::net::IpAddr;
use std::time::Duration;

use super::interest::Interest;
use crate::address::Address;
use crate::bucket::Bucket;
use crate::channel::Channels;
use crate::handshake::{Introduction, Token};
use crate::hosted::Rules;
use crate::message::{Message, PlayerId};
use crate::pose::Packed;
use crate::text::{self, MAX_LINE_BYTES};
use world::bytes::Reader;

/// Lines that may be said at once after a pause, whatever the chat rate is.
const CHAT_BURST: f64 = 5.0;
/// A player who stands in a doorway asks a few times a second.
const ACTIONS_PER_SECOND: f64 = 60.0;
/// About 2.3 MB a second.
const CHUNKS_PER_SECOND: f64 = 2000.0;
/// States are made only when there is room for them, so they are fresh and their queue is short.
const MAX_STATES_QUEUED: usize = 64;

pub struct Seat {
    pub id: PlayerId,
    pub name: String,
    pub address: Address,
    pub token: Token,
    pub channels: Channels,
    /// `None` for one who only chats, or is still loading the level.
    pub pose: Option<Packed>,
    pub interest: Interest,
    /// The things whose state it has yet to be sent.
    pub stale: BTreeSet<u16>,
    /// They are sent in turn from this one, so that those which change all the time starve no other.
    next_thing: u16,
    /// The number of the next line that it has not said, counted over all its connections.
    pub next_line: u32,
    pub chunks: Bucket,
    pub last_sent: Duration,
    lines: Bucket,
    actions: Bucket,
}

impl Seat {
    pub fn new(
        id: PlayerId,
        address: Address,
        who: Introduction,
        chat_rate: f64,
        now: Duration,
    ) -> Self {
        Self {
            id,
            name: who.name,
            address,
            token: who.token,
            channels: Channels::new(),
            pose: None,
            interest: Interest::default(),
            stale: BTreeSet::new(),
            next_thing: 0,
            next_line: 0,
            chunks: Bucket::new(CHUNKS_PER_SECOND, CHUNKS_PER_SECOND / 16.0, now),
            last_sent: now,
            lines: Bucket::new(chat_rate, CHAT_BURST.max(chat_rate / 4.0), now),
            actions: Bucket::new(ACTIONS_PER_SECOND, ACTIONS_PER_SECOND, now),
        }
    }

    pub fn machine(&self) -> IpAddr {
        self.address.socket.ip()
    }

    pub fn tell(&mut self, message: &Message) {
        self.channels.chat.send(message.encode());
    }

    /// Keeps `pose` unless it was overtaken on the way by a later one.
    pub fn move_to(&mut self, pose: Packed) {
        if self.pose.is_none_or(|old| pose.stamp().wrapping_sub(old.stamp()) as i16 > 0) {
            self.pose = Some(pose);
        }
    }

    /// The next line of chat, if the rate allows it. Others wait, and none is dropped.
    pub fn take_line(&mut self, now: Duration) -> Option<String> {
        while self.channels.chat.has_message() && self.lines.take(now) {
            let message = self.channels.chat.take()?;
            let mut reader = Reader(&message);
            if let (Some(number), Some(line)) = (reader.u32(), reader.text())
                && number >= self.next_line
                && line.len() <= MAX_LINE_BYTES
            {
                self.next_line = number.saturating_add(1);
                return Some(text::plain(line));
            }
        }
        None
    }

    pub fn take_action(&mut self, now: Duration) -> Option<Vec<u8>> {
        if self.channels.world.has_message() && self.actions.take(now) {
            return self.channels.world.take();
        }
        None
    }

    pub fn queue_states(&mut self, rules: &dyn Rules) {
        while self.channels.world.backlog() < MAX_STATES_QUEUED
            && let Some(&thing) = self.stale.range(self.next_thing..).next().or(self.stale.first())
        {
            self.stale.remove(&thing);
            self.next_thing = thing.wrapping_add(1);
            let mut state = rules.state(thing.into());
            state.truncate(u8::MAX.into());
            self.channels.world.send([&thing.to_le_bytes()[..], &state].concat());
        }
    }
}
