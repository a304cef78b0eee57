//! Either end of a connection, that will seal and send any bytes.
//! It talks on loopback only, to a relay or a client that is in this process.

use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

use server::Session;
use server::handshake::{
    Answer, Bookmark, ClientHandshake, Introduction, Random, Reply, ServerHandshake,
};

const MAX_DATAGRAM: usize = 1200;

pub struct Peer {
    socket: UdpSocket,
    other: Option<SocketAddr>,
    session: Option<Session>,
    /// The number of the next message on each channel.
    messages: [u32; 2],
}

impl Peer {
    pub fn new() -> Self {
        let socket = UdpSocket::bind("127.0.0.1:0").expect("loopback is there");
        socket.set_nonblocking(true).expect("a socket need not block");
        Self { socket, other: None, session: None, messages: [0; 2] }
    }

    pub fn address(&self) -> SocketAddr {
        self.socket.local_addr().expect("it is bound")
    }

    /// Shakes hands as a client. `poll` lets the relay answer. `None` if it does not.
    pub fn join(&mut self, relay: SocketAddr, name: &str, mut poll: impl FnMut()) -> Option<()> {
        let who = Introduction { token: [5; 16], bookmark: Bookmark::default(), name: name.into() };
        let mut handshake = ClientHandshake::new("", who, Random::new([7; 32]));
        self.other = Some(relay);
        for _ in 0..3 {
            self.send_plain(handshake.greeting());
            let answer = handshake.receive(&self.await_datagram(&mut poll)?, Duration::ZERO)?;
            if let Answer::Opened(session, _) = answer {
                self.session = Some(session);
            }
        }
        self.session.as_ref().map(drop)
    }

    /// Shakes hands as a server. `poll` lets the client call.
    pub fn accept(&mut self, mut poll: impl FnMut()) -> Option<()> {
        let mut handshake = ServerHandshake::new("", Random::new([7; 32]), Duration::ZERO);
        while self.session.is_none() {
            let greeting = self.await_datagram(&mut poll)?;
            match handshake.receive(self.other?, &greeting, Duration::ZERO)? {
                Reply::Send(answer) => self.send_plain(&answer),
                Reply::Admit(session, _) => self.session = Some(session),
            }
        }
        self.send(&[]);
        poll();
        Some(())
    }

    pub fn send_plain(&self, datagram: &[u8]) {
        _ = self.other.map(|other| self.socket.send_to(datagram, other));
    }

    pub fn send(&mut self, frames: &[u8]) {
        // More than a datagram holds is worth trying, but not more than Noise can seal.
        let frames = &frames[..frames.len().min(2 * MAX_DATAGRAM)];
        if let Some(datagram) = self.session.as_mut().map(|session| session.seal(frames)) {
            self.send_plain(&datagram);
        }
    }

    /// Sends `body` as the next message of a channel.
    pub fn send_message(&mut self, channel: u8, body: &[u8]) {
        let number = self.messages[usize::from(channel)];
        self.messages[usize::from(channel)] += 1;
        self.send(&frame(1, &[&[channel], &number.to_le_bytes(), body]));
    }

    /// Reads all that has come.
    pub fn drain(&mut self) {
        while self.receive().is_some() {}
    }

    fn receive(&mut self) -> Option<Vec<u8>> {
        let mut buffer = [0; 2 * MAX_DATAGRAM];
        let (len, from) = self.socket.recv_from(&mut buffer).ok()?;
        assert!(len <= MAX_DATAGRAM, "a datagram of {len} bytes was sent");
        self.other.get_or_insert(from);
        Some(buffer[..len].to_vec())
    }

    fn await_datagram(&mut self, poll: &mut impl FnMut()) -> Option<Vec<u8>> {
        // Not every system delivers at once, even on loopback.
        (0..500).find_map(|_| {
            poll();
            std::thread::yield_now();
            self.receive()
        })
    }
}

pub fn greeting(kind: u8, call: &[u8; 32], rest: &[u8]) -> Vec<u8> {
    [&b"HALF"[..], &[kind, 2, 0], call, rest].concat()
}

pub fn frame(kind: u8, fields: &[&[u8]]) -> Vec<u8> {
    [vec![kind], counted(&fields.concat())].concat()
}

pub fn counted(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u16).to_le_bytes(), bytes].concat()
}
