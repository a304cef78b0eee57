//! Datagrams between two ends that have shaken hands: sealed, and delivered at most once.
//!
//! This is the only module that knows of laminar or of a socket. laminar's `ConnectionManager`
//! keeps a [`link::Link`] for each peer, and reads from a [`gate::Gate`] that lets no stranger in.

mod caller;
mod doorman;
mod gate;
mod handshake;
mod link;
mod seal;

use std::io;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use laminar::{Config, ConnectionManager, DatagramSocket, Packet, SocketEvent};

pub(crate) use self::caller::Caller;
pub(crate) use self::doorman::Doorman;
use self::gate::Gate;
use self::handshake::Greeting;
pub(crate) use self::handshake::Introduction;
pub use self::handshake::Refusal;
use self::link::Link;
use self::seal::Session;
pub(crate) use self::seal::random;

/// Small enough to cross any network whole. laminar's fragments cannot be trusted.
const MAX_DATAGRAM: usize = 1200;

/// The most that one datagram carries.
pub(crate) const MAX_PAYLOAD: usize = MAX_DATAGRAM - 1 - seal::OVERHEAD;

/// Datagrams read in one poll. This bounds laminar's queue, which has no bound of its own.
const POLL_BUDGET: usize = 1024;

/// One half of the handshake.
pub(crate) trait Greeter {
    /// Hears a greeting, and gives the answer to it.
    fn greet(
        &mut self,
        from: SocketAddr,
        greeting: Greeting,
        now: Instant,
        news: &mut Vec<News>,
    ) -> Option<Vec<u8>>;

    /// Tries a datagram that no open session knows.
    fn recognise(&mut self, from: SocketAddr, sealed: &[u8]) -> Option<News>;
}

/// How a handshake ended.
pub(crate) enum News {
    Opened(SocketAddr, Box<Session>, Introduction),
    Refused(Refusal),
}

pub(crate) enum Incoming {
    /// It takes the place of any connection that the address had.
    Opened(SocketAddr, Introduction),
    Refused(Refusal),
    Datagram(Packet),
    /// The connection is closed, as nothing has come for too long.
    Silent(SocketAddr),
}

pub(crate) struct Transport<G: Greeter> {
    manager: ConnectionManager<Gate<G>, Link>,
}

impl<G: Greeter> Transport<G> {
    pub fn bind(
        address: SocketAddr,
        greeter: G,
        patience: Duration,
        now: Instant,
    ) -> io::Result<Self> {
        let config = Config {
            idle_connection_timeout: patience,
            receive_buffer_max_size: MAX_DATAGRAM,
            // The gate has let in only those that are established.
            max_unestablished_connections: u16::MAX,
            ..Config::default()
        };
        Ok(Self { manager: ConnectionManager::new(Gate::bind(address, greeter, now)?, config) })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.manager.socket().local_addr()
    }

    pub fn bytes_received(&self) -> u64 {
        self.manager.socket().bytes_received
    }

    pub fn wait(&self, longest: Duration) -> io::Result<()> {
        self.manager.socket().wait(longest)
    }

    pub fn receive(&mut self, now: Instant) -> Vec<Incoming> {
        self.poll(POLL_BUDGET, now);
        let events = self.manager.event_receiver().try_iter();
        let mut incoming: Vec<_> = events
            .filter_map(|event| match event {
                SocketEvent::Packet(packet) => Some(Incoming::Datagram(packet)),
                SocketEvent::Timeout(address) => Some(Incoming::Silent(address)),
                _ => None,
            })
            .collect();
        for event in &incoming {
            if let Incoming::Silent(address) = event {
                self.manager.socket_mut().sessions.remove(address);
            }
        }
        for news in std::mem::take(&mut self.manager.socket_mut().news) {
            incoming.push(match news {
                News::Refused(refusal) => Incoming::Refused(refusal),
                News::Opened(address, session, introduction) => {
                    self.close(address, now);
                    self.manager.socket_mut().sessions.insert(address, *session);
                    self.queue(SocketEvent::Connect(address));
                    Incoming::Opened(address, introduction)
                }
            });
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

    pub fn flush(&mut self, now: Instant) {
        if !self.manager.event_sender().is_empty() {
            self.poll(0, now);
        }
    }

    /// Sends what is queued, and forgets the address.
    pub fn close(&mut self, address: SocketAddr, now: Instant) {
        self.queue(SocketEvent::Disconnect(address));
        self.flush(now);
        self.manager.socket_mut().sessions.remove(&address);
    }

    fn queue(&self, event: SocketEvent) {
        // The manager holds the other end, so this cannot fail.
        _ = self.manager.event_sender().send(event);
    }

    fn poll(&mut self, budget: usize, now: Instant) {
        let gate = self.manager.socket_mut();
        (gate.budget, gate.now) = (budget, now);
        self.manager.manual_poll(now);
    }
}

impl Transport<Caller> {
    /// Calls `server`, or calls again.
    pub fn call(&mut self, server: SocketAddr, heard: u32) -> io::Result<()> {
        let gate = self.manager.socket_mut();
        let hello = gate.greeter.hello(heard)?;
        gate.send_plain(server, &hello);
        Ok(())
    }
}
