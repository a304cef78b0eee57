//! The edge, where the protocol meets sockets: a [`Server`], and a [`Connection`] to one.
//!
//! ```text
//! server      a relay, on one transport for UDP and perhaps another for WebSockets
//! transport   laminar's connections, one `link` for each client, behind an `admission`
//! admission   the handshake and the sessions, on a `port`
//! ```

mod admission;
mod connection;
mod link;
mod port;
mod server;
mod transport;
mod web;
mod websockets;

use std::io;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};

pub use self::connection::Connection;
pub use self::server::Server;
pub use self::web::Website;
use crate::handshake::Random;
use crate::{DEFAULT_PORT, text};

/// Finds `HOST:PORT`, or `HOST` at [`DEFAULT_PORT`]. Of a name's addresses it takes one of IPv4.
pub fn resolve(address: &str) -> Result<SocketAddr, String> {
    let found = match address.parse::<IpAddr>() {
        Ok(ip) => return Ok(SocketAddr::new(ip, DEFAULT_PORT)),
        Err(_) if address.contains(':') => address.to_socket_addrs(),
        Err(_) => (address, DEFAULT_PORT).to_socket_addrs(),
    };
    let address = text::plain(address);
    let found = found
        .map_err(|cause| format!("`{address}` is not a HOST:PORT that can be found: {cause}"))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| format!("`{address}` has no address"))
}

impl Random {
    fn from_system() -> io::Result<Self> {
        let mut seed = [0; 32];
        getrandom::fill(&mut seed).map_err(|cause| io::Error::other(cause.to_string()))?;
        Ok(Self::new(seed))
    }
}
