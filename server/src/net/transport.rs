//! A server's connections on one port. laminar's `ConnectionManager` keeps a [`Link`] for each
//! client, and reads from an [`Admission`] that lets no stranger in.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use laminar::{Config, ConnectionManager, Packet, SocketEvent};

use super::admission::Admission;
use super::link::Link;
use super::port::Port;
use crate::handshake::{Introduction, ServerHandshake};
use crate::message::Parting;
use crate::session::{MAX_DATAGRAM, MAX_PAYLOAD};

/// A client is dropped after this much silence. It gives up on the server sooner.
const PATIENCE: Duration = Duration::from_secs(6);

/// Datagrams read in one poll. This bounds laminar's queue, which has no bound of its own.
const POLL_BUDGET: usize = 1024;

pub enum Incoming {
    /// It takes the place of any connection that the address had.
    Opened(Introduction),
    Payload(Packet),
    Closed(Parting),
}

pub struct Transport {
    manager: ConnectionManager<Admission, Link>,
    /// The zero of the protocol's time. laminar wants an `Instant`.
    began: Instant,
}

impl Transport {
    pub fn new(port: impl Port + 'static, handshake: ServerHandshake, began: Instant) -> Self {
        let config = Config {
            idle_connection_timeout: PATIENCE,
            receive_buffer_max_size: MAX_DATAGRAM,
            // The admission has let in only those that are established.
            max_unestablished_connections: u16::MAX,
            ..Config::default()
        };
        Self {
            manager: ConnectionManager::new(Admission::new(Box::new(port), handshake), config),
            began,
        }
    }

    pub fn receive(&mut self, now: Duration) -> Vec<(SocketAddr, Incoming)> {
        let Admission { port, sessions, .. } = self.manager.socket_mut();
        let ended = port.tend(now, &|address| sessions.contains_key(&address));
        self.poll(POLL_BUDGET, now);
        let mut incoming = Vec::new();
        while let Ok(event) = self.manager.event_receiver().try_recv() {
            match event {
                SocketEvent::Packet(packet) => {
                    incoming.push((packet.addr(), Incoming::Payload(packet)));
                }
                SocketEvent::Timeout(address) => {
                    self.manager.socket_mut().sessions.remove(&address);
                    incoming.push((address, Incoming::Closed(Parting::Silent)));
                }
                SocketEvent::Connect(_) | SocketEvent::Disconnect(_) => {}
            }
        }
        for (address, session, who) in std::mem::take(&mut self.manager.socket_mut().admitted) {
            self.close(address, now);
            self.manager.socket_mut().sessions.insert(address, session);
            self.queue(SocketEvent::Connect(address));
            incoming.push((address, Incoming::Opened(who)));
        }
        for address in ended {
            self.close(address, now);
            incoming.push((address, Incoming::Closed(Parting::Left)));
        }
        incoming
    }

    /// Queues at most [`MAX_PAYLOAD`] bytes until the next [`Self::flush`].
    pub fn send(&mut self, to: SocketAddr, payload: Vec<u8>) {
        debug_assert!(payload.len() <= MAX_PAYLOAD);
        if self.manager.socket().sessions.contains_key(&to) {
            self.queue(SocketEvent::Packet(Packet::unreliable(to, payload)));
        }
    }

    pub fn flush(&mut self, now: Duration) {
        if !self.manager.event_sender().is_empty() {
            self.poll(0, now);
        }
    }

    /// Sends what is queued, and forgets the address.
    pub fn close(&mut self, address: SocketAddr, now: Duration) {
        if self.manager.socket().sessions.contains_key(&address) {
            self.queue(SocketEvent::Disconnect(address));
            self.flush(now);
            self.manager.socket_mut().sessions.remove(&address);
        }
    }

    fn queue(&self, event: SocketEvent) {
        // The manager holds the other end, so this cannot fail.
        _ = self.manager.event_sender().send(event);
    }

    fn poll(&mut self, budget: usize, now: Duration) {
        let admission = self.manager.socket_mut();
        (admission.budget, admission.now) = (budget, now);
        self.manager.manual_poll(self.began + now);
    }
}
