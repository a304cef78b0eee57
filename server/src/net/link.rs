//! The connection that laminar keeps for each peer: it drops floods, and times out.
//!
//! laminar's own `VirtualConnection` takes 1.8 MB, for reliability that we cannot use. With it, 256
//! players would need 460 MB; this one is 100 bytes.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use laminar::{Connection, ConnectionMessenger, Packet, SocketEvent};

use crate::bucket::Bucket;

/// A download is the busiest that a connection gets, at half of this.
const DATAGRAMS_PER_SECOND: f64 = 4000.0;

#[derive(Debug)]
pub struct Link {
    address: SocketAddr,
    rate: Bucket,
    opened: Instant,
    heard: Instant,
    closed: bool,
}

impl Connection for Link {
    type SendEvent = SocketEvent;
    type ReceiveEvent = SocketEvent;

    fn create_connection(
        _: &mut impl ConnectionMessenger<SocketEvent>,
        address: SocketAddr,
        now: Instant,
    ) -> Self {
        let rate = Bucket::new(DATAGRAMS_PER_SECOND, DATAGRAMS_PER_SECOND / 8.0, Duration::ZERO);
        Self { address, rate, opened: now, heard: now, closed: false }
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
        // The admission has dropped repeats, so one who replays a player's datagrams cannot use this up.
        if self.rate.take(now.saturating_duration_since(self.opened)) {
            self.heard = now;
            let packet = Packet::unreliable(self.address, payload.to_vec());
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
