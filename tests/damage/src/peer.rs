//! Either end of a connection, written from docs/reference/protocol.md, that will seal and send any bytes.
//! It talks on loopback only, to a relay or a client that is in this process.

use std::net::{SocketAddr, UdpSocket};

use chacha20poly1305::aead::{Aead, KeyInit};
use chacha20poly1305::{ChaCha20Poly1305, Nonce};
use sha2::{Digest, Sha256};
use x25519_dalek::{X25519_BASEPOINT_BYTES, x25519};

const MAX_DATAGRAM: usize = 1200;
const PRIVATE: [u8; 32] = [7; 32];
/// The magic, the kind, the version and the client's key.
const GREETING: usize = 39;

pub struct Peer {
    socket: UdpSocket,
    other: Option<SocketAddr>,
    key: [u8; 32],
    sent: u64,
    /// The number of the next message on each channel.
    messages: [u32; 2],
}

impl Peer {
    pub fn new() -> Self {
        let socket = UdpSocket::bind("127.0.0.1:0").expect("loopback is there");
        socket.set_nonblocking(true).expect("a socket need not block");
        Self { socket, other: None, key: [0; 32], sent: 0, messages: [0; 2] }
    }

    pub fn address(&self) -> SocketAddr {
        self.socket.local_addr().expect("it is bound")
    }

    /// Shakes hands as a client. `poll` lets the relay answer. `None` if it does not.
    pub fn join(&mut self, relay: SocketAddr, who: &[u8], mut poll: impl FnMut()) -> Option<()> {
        let public = x25519(PRIVATE, X25519_BASEPOINT_BYTES);
        self.other = Some(relay);
        self.send_plain(&greeting(0, &public, &[0; 57]));
        let challenge = self.await_greeting(1, &mut poll)?;
        let (theirs, cookie) = challenge[GREETING..].split_first_chunk()?;
        let secret = derive(&[b"halfspace", &x25519(PRIVATE, *theirs), cookie, b""]);
        self.send_plain(&greeting(2, &public, &[cookie, &seal(&secret, 0, who)].concat()));
        let accept = self.await_greeting(3, &mut poll)?;
        self.key = derive(&[b"up", &secret, &accept[GREETING..][..8]]);
        Some(())
    }

    /// Shakes hands as a server. `poll` lets the client call.
    pub fn accept(&mut self, mut poll: impl FnMut()) -> Option<()> {
        let hello = self.await_greeting(0, &mut poll)?;
        let (client, cookie, salt) = (*hello[..GREETING].last_chunk()?, [9; 16], 1);
        let public = x25519(PRIVATE, X25519_BASEPOINT_BYTES);
        self.send_plain(&greeting(1, &client, &[&public[..], &cookie].concat()));
        self.await_greeting(2, &mut poll)?;
        let secret = derive(&[b"halfspace", &x25519(PRIVATE, client), &cookie, b""]);
        self.send_plain(&greeting(3, &client, &seal(&secret, salt, &[])));
        self.key = derive(&[b"down", &secret, &salt.to_le_bytes()]);
        poll();
        Some(())
    }

    pub fn send_plain(&self, datagram: &[u8]) {
        _ = self.other.map(|other| self.socket.send_to(datagram, other));
    }

    pub fn send(&mut self, frames: &[u8]) {
        self.send_numbered(self.sent, frames);
        self.sent += 1;
    }

    pub fn send_numbered(&self, number: u64, frames: &[u8]) {
        self.send_plain(&[&[0xFF], &*seal(&self.key, number, frames)].concat());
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

    fn await_greeting(&mut self, kind: u8, poll: &mut impl FnMut()) -> Option<Vec<u8>> {
        // Not every system delivers at once, even on loopback.
        (0..500).find_map(|_| {
            poll();
            std::thread::yield_now();
            self.receive()
                .filter(|datagram| datagram.starts_with(&greeting(kind, &[0; 32], &[])[..5]))
        })
    }
}

pub fn greeting(kind: u8, client: &[u8; 32], rest: &[u8]) -> Vec<u8> {
    [&b"HALF"[..], &[kind, 1, 0], client, rest].concat()
}

pub fn frame(kind: u8, fields: &[&[u8]]) -> Vec<u8> {
    [vec![kind], counted(&fields.concat())].concat()
}

pub fn counted(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u16).to_le_bytes(), bytes].concat()
}

fn derive(parts: &[&[u8]]) -> [u8; 32] {
    let add = |hash: Sha256, part: &&[u8]| {
        hash.chain_update((part.len() as u32).to_le_bytes()).chain_update(part)
    };
    parts.iter().fold(Sha256::new(), add).finalize().into()
}

fn seal(key: &[u8; 32], number: u64, plain: &[u8]) -> Vec<u8> {
    let mut nonce = Nonce::default();
    nonce[..8].copy_from_slice(&number.to_le_bytes());
    let sealed = ChaCha20Poly1305::new(key.into()).encrypt(&nonce, plain).unwrap_or_default();
    [&nonce[..8], &sealed].concat()
}
