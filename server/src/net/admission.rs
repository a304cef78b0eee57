//! The socket that laminar reads. Only datagrams sealed by an open session get through to it.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::time::Duration;
use std::{fmt, io};

use laminar::DatagramSocket;

use super::port::Port;
use crate::handshake::{Introduction, Reply, ServerHandshake};
use crate::session::Session;

pub struct Admission {
    pub port: Box<dyn Port>,
    handshake: ServerHandshake,
    pub sessions: HashMap<SocketAddr, Session>,
    /// Those who have just finished the handshake.
    pub admitted: Vec<(SocketAddr, Session, Introduction)>,
    /// How many more datagrams may be read, so that a flood cannot hold up a tick.
    pub budget: usize,
    pub now: Duration,
}

impl Admission {
    pub fn new(port: Box<dyn Port>, handshake: ServerHandshake) -> Self {
        let (sessions, admitted, budget, now) = Default::default();
        Self { port, handshake, sessions, admitted, budget, now }
    }

    /// The payload of `datagram`, if it belongs to a session.
    fn open(&mut self, from: SocketAddr, datagram: &[u8]) -> Option<Vec<u8>> {
        match self.handshake.receive(from, datagram, self.now) {
            Some(Reply::Send(answer)) => self.port.send(from, answer),
            Some(Reply::Admit(session, who)) => self.admitted.push((from, session, who)),
            None => return self.sessions.get_mut(&from)?.open(datagram),
        }
        None
    }
}

impl DatagramSocket for Admission {
    fn send_packet(&mut self, to: &SocketAddr, payload: &[u8]) -> io::Result<usize> {
        if let Some(session) = self.sessions.get_mut(to) {
            self.port.send(*to, session.seal(payload));
        }
        Ok(payload.len())
    }

    fn receive_packet<'a>(&mut self, buffer: &'a mut [u8]) -> io::Result<(&'a [u8], SocketAddr)> {
        while self.budget > 0 {
            self.budget -= 1;
            let (len, from) = match self.port.receive(buffer) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                // Windows reports here that some earlier datagram was not delivered.
                Err(_) => continue,
                Ok(received) => received,
            };
            if let Some(payload) = self.open(from, &buffer[..len]) {
                let room = &mut buffer[..payload.len()];
                room.copy_from_slice(&payload);
                return Ok((room, from));
            }
        }
        Err(io::ErrorKind::WouldBlock.into())
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn is_blocking_mode(&self) -> bool {
        false
    }
}

impl fmt::Debug for Admission {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Admission").finish_non_exhaustive()
    }
}
