//! How a relay tells its clients apart.

use std::fmt;
use std::net::SocketAddr;

/// What carries a client's datagrams. The bytes in them are the same either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Carrier {
    Udp,
    WebSocket,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub carrier: Carrier,
    pub socket: SocketAddr,
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.carrier {
            Carrier::Udp => write!(f, "{}", self.socket),
            Carrier::WebSocket => write!(f, "a browser at {}", self.socket),
        }
    }
}
