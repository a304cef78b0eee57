//! The connection that laminar keeps for each peer: it drops repeats and floods, and times out.
//!
//! laminar's own `VirtualConnection` takes 1.8 MB, for reliability that we cannot use. With it, 256
//! players would need 460 MB; this one is 200 bytes.

use std::net::SocketAddr;
use std::time::Instant;

use laminar::{Connection, ConnectionMessenger, Packet, SocketEvent};

use crate::bucket::Bucket;
use crate::wire::Reader;

/// A download is the busiest that a connection gets, at half of this.
const DATAGRAMS_PER_SECOND: f64 = 4000.0;

#[derive(Debug)]
pub struct Link {
    address: SocketAddr,
    seen: Seen,
    rate: Bucket,
    heard: Instant,
    closed: bool,
}

/// The numbers of the datagrams that have come. All but the latest 1,024 count as seen.
#[derive(Debug, Default)]
struct Seen {
    /// One more than the highest.
    end: u64,
    ring: [u64; 16],
}

impl Seen {
    const SPAN: u64 = 16 * 64;

    /// Notes `number`, and says whether it is new.
    fn insert(&mut self, number: u64) -> bool {
        let place = |number: u64| ((number % Self::SPAN / 64) as usize, 1 << (number % 64));
        if number.saturating_add(Self::SPAN) < self.end || number == u64::MAX {
            return false;
        }
        for (word, bit) in (self.end..=number).take(Self::SPAN as usize).map(place) {
            self.ring[word] &= !bit;
        }
        self.end = self.end.max(number + 1);
        let (word, bit) = place(number);
        let is_new = self.ring[word] & bit == 0;
        self.ring[word] |= bit;
        is_new
    }
}

impl Connection for Link {
    type SendEvent = SocketEvent;
    type ReceiveEvent = SocketEvent;

    fn create_connection(
        _: &mut impl ConnectionMessenger<SocketEvent>,
        address: SocketAddr,
        now: Instant,
    ) -> Self {
        let rate = Bucket::new(DATAGRAMS_PER_SECOND, DATAGRAMS_PER_SECOND / 8.0, now);
        Self { address, seen: Seen::default(), rate, heard: now, closed: false }
    }

    fn is_established(&self) -> bool {
        true
    }

    fn should_drop(
        &mut self,
        messenger: &mut impl ConnectionMessenger<SocketEvent>,
        now: Instant,
    ) -> bool {
        let silent =
            now.saturating_duration_since(self.heard) >= messenger.config().idle_connection_timeout;
        if silent && !self.closed {
            messenger.send_event(&self.address, SocketEvent::Timeout(self.address));
        }
        silent || self.closed
    }

    fn process_packet(
        &mut self,
        messenger: &mut impl ConnectionMessenger<SocketEvent>,
        payload: &[u8],
        now: Instant,
    ) {
        let mut reader = Reader(payload);
        // Repeats go first, so that one who replays a player's datagrams cannot use up their rate.
        if reader.u64().is_some_and(|number| self.seen.insert(number)) && self.rate.take(now) {
            self.heard = now;
            let packet = Packet::unreliable(self.address, reader.0.to_vec());
            messenger.send_event(&self.address, SocketEvent::Packet(packet));
        }
    }

    fn process_event(
        &mut self,
        messenger: &mut impl ConnectionMessenger<SocketEvent>,
        event: SocketEvent,
        _: Instant,
    ) {
        match event {
            SocketEvent::Packet(packet) => messenger.send_packet(&self.address, packet.payload()),
            SocketEvent::Connect(_) => {}
            SocketEvent::Disconnect(_) | SocketEvent::Timeout(_) => self.closed = true,
        }
    }

    fn update(&mut self, _: &mut impl ConnectionMessenger<SocketEvent>, _: Instant) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_new_once_and_only_while_it_is_recent() {
        let (mut rng, mut seen) = (fastrand::Rng::with_seed(4), Seen::default());
        let mut all = std::collections::BTreeSet::new();
        for step in 0..20_000 {
            let number = step / 2 + rng.u64(..1500);
            let is_recent = all.last().is_none_or(|highest| number + Seen::SPAN > *highest);
            assert_eq!(seen.insert(number), is_recent && all.insert(number));
        }
    }
}
