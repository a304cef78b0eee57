//! The socket that laminar reads. Only datagrams sealed by an open session get through to it.

use std::collections::HashMap;
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};
use std::{fmt, io};

use laminar::DatagramSocket;

use super::handshake::Greeting;
use super::seal::Session;
use super::{Greeter, MAX_DATAGRAM, News};

/// The first byte of a sealed datagram. A greeting starts with a letter.
const SEALED: u8 = 0xff;

/// Room for a burst from a thousand clients. The system may grant less.
const SOCKET_BUFFER: usize = 4 << 20;

pub struct Gate<G> {
    socket: UdpSocket,
    pub greeter: G,
    pub sessions: HashMap<SocketAddr, Session>,
    pub news: Vec<News>,
    /// How many more datagrams may be read, so that a flood cannot hold up a tick.
    pub budget: usize,
    pub now: Instant,
    pub bytes_received: u64,
}

impl<G: Greeter> Gate<G> {
    pub fn bind(address: SocketAddr, greeter: G, now: Instant) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        _ = socket2::SockRef::from(&socket).set_recv_buffer_size(SOCKET_BUFFER);
        Ok(Self {
            socket,
            greeter,
            sessions: HashMap::new(),
            news: Vec::new(),
            budget: 0,
            now,
            bytes_received: 0,
        })
    }

    /// A datagram that cannot be sent is as good as lost, which all that is above allows for.
    pub fn send_plain(&self, to: SocketAddr, datagram: &[u8]) {
        _ = self.socket.send_to(datagram, to);
    }

    /// Returns when there is something to read, or after `longest`.
    pub fn wait(&self, longest: Duration) -> io::Result<()> {
        self.socket.set_read_timeout(Some(longest.max(Duration::from_micros(1))))?;
        self.socket.set_nonblocking(false)?;
        _ = self.socket.peek_from(&mut [0; MAX_DATAGRAM]);
        self.socket.set_nonblocking(true)
    }

    /// The number and the contents of `datagram`, if it belongs to a session.
    fn admit(&mut self, datagram: &[u8], from: SocketAddr) -> Option<(u64, Vec<u8>)> {
        let Some(sealed) = datagram.strip_prefix(&[SEALED]) else {
            let answer =
                self.greeter.greet(from, Greeting::decode(datagram)?, self.now, &mut self.news)?;
            self.send_plain(from, &answer);
            return None;
        };
        let opened = self.sessions.get(&from).and_then(|session| session.incoming.open(sealed));
        if opened.is_none() {
            self.news.extend(self.greeter.recognise(from, sealed));
        }
        opened
    }
}

impl<G: Greeter> DatagramSocket for Gate<G> {
    fn send_packet(&mut self, to: &SocketAddr, payload: &[u8]) -> io::Result<usize> {
        let Some(session) = self.sessions.get_mut(to) else { return Ok(0) };
        let mut datagram = Vec::with_capacity(MAX_DATAGRAM);
        datagram.push(SEALED);
        session.seal(payload, &mut datagram);
        self.socket.send_to(&datagram, to)
    }

    /// Gives a datagram's number, and then its contents.
    fn receive_packet<'a>(&mut self, buffer: &'a mut [u8]) -> io::Result<(&'a [u8], SocketAddr)> {
        while self.budget > 0 {
            self.budget -= 1;
            let (len, from) = match self.socket.recv_from(buffer) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                // Windows reports here that some earlier datagram was not delivered.
                Err(_) => continue,
                Ok(received) => received,
            };
            self.bytes_received += len as u64;
            if let Some((number, contents)) = self.admit(&buffer[..len], from) {
                buffer[..8].copy_from_slice(&number.to_le_bytes());
                buffer[8..][..contents.len()].copy_from_slice(&contents);
                return Ok((&buffer[..8 + contents.len()], from));
            }
        }
        Err(io::ErrorKind::WouldBlock.into())
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    fn is_blocking_mode(&self) -> bool {
        false
    }
}

impl<G> fmt::Debug for Gate<G> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.socket.fmt(f)
    }
}
