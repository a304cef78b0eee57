//! A relay on real sockets.

use std::collections::HashMap;
use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use super::port::bind_udp;
use super::transport::{Incoming, Transport};
use super::web::{self, Website};
use super::websockets::{SWEEP_INTERVAL, WebSockets};
use crate::address::{Address, Carrier};
use crate::handshake::{Random, ServerHandshake};
use crate::hosted::Hosted;
use crate::message::Parting;
use crate::relay::{Notice, Outgoing, Relay, Settings};
use crate::session::MAX_DATAGRAM;

/// The server of one level. Call [`serve`](Self::serve) in a loop, or [`poll`](Self::poll) from a
/// loop of your own. When it is dropped, it tells its clients that it has stopped.
pub struct Server {
    pub relay: Relay,
    transports: HashMap<Carrier, Transport>,
    /// The transport's socket again, to wait on.
    udp: UdpSocket,
    website: Option<site::Serving>,
    began: Instant,
    now: Duration,
}

impl Server {
    /// Listens at `address`, where port 0 takes any that is free: by UDP, and by TCP if there is a
    /// `website`.
    pub fn bind(
        address: SocketAddr,
        hosted: Hosted,
        settings: Settings,
        website: Option<Website>,
        began: Instant,
    ) -> io::Result<Self> {
        let mut random = Random::from_system()?;
        let mut handshake =
            || ServerHandshake::new(&settings.password, random.fork(), Duration::ZERO);
        let mut transports = HashMap::new();
        let udp = bind_udp(address)?;
        transports.insert(Carrier::Udp, Transport::new(udp.try_clone()?, handshake(), began));
        let mut serving = None;
        if let Some(website) = website {
            let (sockets, entrance) = WebSockets::new(settings.max_players);
            serving = Some(web::serve(udp.local_addr()?, website, entrance)?);
            transports.insert(Carrier::WebSocket, Transport::new(sockets, handshake(), began));
        }
        let relay =
            Relay::new(hosted, settings, random, Duration::ZERO).map_err(io::Error::other)?;
        Ok(Self { relay, transports, udp, website: serving, began, now: Duration::ZERO })
    }

    /// Where it listens, with the port that it got.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.udp.local_addr()
    }

    /// Waits until there is work, which is a tick at most, and does it.
    pub fn serve(&mut self) -> io::Result<Vec<Notice>> {
        // A moment's sleep gathers datagrams, so that each does not cost a poll of its own.
        std::thread::sleep(Duration::from_micros(300));
        let mut longest = self.relay.next_tick().saturating_sub(self.began.elapsed());
        if self.website.is_some() {
            longest = longest.min(SWEEP_INTERVAL);
        }
        self.udp.set_read_timeout(Some(longest.max(Duration::from_micros(1))))?;
        self.udp.set_nonblocking(false)?;
        _ = self.udp.peek_from(&mut [0; MAX_DATAGRAM]);
        self.udp.set_nonblocking(true)?;
        Ok(self.poll(Instant::now()))
    }

    /// Takes in what has come, and sends what is due by `now`.
    pub fn poll(&mut self, now: Instant) -> Vec<Notice> {
        self.now = now.saturating_duration_since(self.began);
        self.send();
        for carrier in [Carrier::Udp, Carrier::WebSocket] {
            let Some(transport) = self.transports.get_mut(&carrier) else { continue };
            for (socket, incoming) in transport.receive(self.now) {
                let address = Address { carrier, socket };
                match incoming {
                    Incoming::Opened(who) => self.relay.admit(address, who, self.now),
                    Incoming::Payload(packet) => {
                        self.relay.receive(address, packet.payload(), self.now)
                    }
                    Incoming::Closed(why) => self.relay.unseat(address, why),
                }
            }
        }
        self.relay.advance(self.now);
        self.send();
        self.relay.take_notices()
    }

    fn send(&mut self) {
        for (Address { carrier, socket }, outgoing) in self.relay.take_outgoing() {
            let Some(transport) = self.transports.get_mut(&carrier) else { continue };
            match outgoing {
                Outgoing::Payload(payload) => transport.send(socket, payload),
                Outgoing::Close => transport.close(socket, self.now),
            }
        }
        for transport in self.transports.values_mut() {
            transport.flush(self.now);
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.relay.dismiss_all(Parting::ServerStopped);
        self.send();
    }
}
