//! A client on a real socket.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream, UdpSocket};
use std::time::{Duration, Instant};

use tungstenite::{Message, WebSocket};

use super::port::bind_udp;
use super::web::RELAY_PATH;
use super::websockets;
use crate::address::Carrier;
use crate::client::{Client, Event};
use crate::handshake::Random;
use crate::session::MAX_DATAGRAM;

/// Datagrams read in one poll, so that a flood cannot hold up a frame.
const POLL_BUDGET: usize = 1024;
const UPGRADE_PATIENCE: Duration = Duration::from_secs(10);

enum Socket {
    Udp(UdpSocket),
    Web(Box<WebSocket<TcpStream>>),
}

/// When it is dropped it says goodbye, so that the server need not wait to find out.
pub struct Connection {
    pub client: Client,
    pub bytes_received: u64,
    socket: Socket,
    server: SocketAddr,
    began: Instant,
}

impl Connection {
    /// Opens a socket. The calling is done by [`Self::poll`], and poses are stamped with the time
    /// since `began`. A WebSocket is opened only once, and this waits for it.
    pub fn open(
        carrier: Carrier,
        mut server: SocketAddr,
        name: &str,
        password: &str,
        began: Instant,
    ) -> io::Result<Self> {
        let (any, loopback): (IpAddr, IpAddr) = match server {
            SocketAddr::V4(_) => (Ipv4Addr::UNSPECIFIED.into(), Ipv4Addr::LOCALHOST.into()),
            SocketAddr::V6(_) => (Ipv6Addr::UNSPECIFIED.into(), Ipv6Addr::LOCALHOST.into()),
        };
        // "Any" is where a server listens; here it can only mean this machine.
        if server.ip() == any {
            server.set_ip(loopback);
        }
        let local = if server.ip().is_loopback() { loopback } else { any };
        let socket = match carrier {
            Carrier::Udp => Socket::Udp(bind_udp((local, 0).into())?),
            Carrier::WebSocket => Socket::Web(Box::new(open_websocket(server)?)),
        };
        let client = Client::new(name, password, Random::from_system()?);
        Ok(Self { client, bytes_received: 0, socket, server, began })
    }

    /// Takes in what has come and sends what is due. It never waits.
    pub fn poll(&mut self, now: Instant) -> Vec<Event> {
        let now = now.saturating_duration_since(self.began);
        for _ in 0..POLL_BUDGET {
            match self.receive() {
                Ok(datagram) => {
                    self.bytes_received += datagram.len() as u64;
                    self.client.receive(&datagram, now);
                }
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                // Windows reports here that some earlier datagram was not delivered.
                Err(_) => {}
            }
        }
        let events = self.client.advance(now);
        self.send();
        events
    }

    fn receive(&mut self) -> io::Result<Vec<u8>> {
        match &mut self.socket {
            Socket::Udp(socket) => {
                let mut buffer = [0; MAX_DATAGRAM];
                match socket.recv_from(&mut buffer)? {
                    (len, from) if from == self.server => Ok(buffer[..len].to_vec()),
                    _ => Err(io::ErrorKind::InvalidData.into()),
                }
            }
            // One that has closed is silent, which the client finds out for itself.
            Socket::Web(socket) => match socket.read() {
                Ok(message) => Ok(message.into_data().into()),
                Err(_) => Err(io::ErrorKind::WouldBlock.into()),
            },
        }
    }

    fn send(&mut self) {
        for datagram in self.client.take_outgoing() {
            match &mut self.socket {
                Socket::Udp(socket) => _ = socket.send_to(&datagram, self.server),
                Socket::Web(socket) => _ = socket.send(Message::binary(datagram)),
            }
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.client.leave();
        self.send();
    }
}

fn open_websocket(server: SocketAddr) -> io::Result<WebSocket<TcpStream>> {
    let stream = TcpStream::connect_timeout(&server, UPGRADE_PATIENCE)?;
    stream.set_read_timeout(Some(UPGRADE_PATIENCE))?;
    stream.set_nodelay(true)?;
    let url = format!("ws://{server}{RELAY_PATH}");
    let opened = tungstenite::client::client_with_config(url, stream, Some(websockets::config()));
    let (socket, _) = opened.map_err(|cause| io::Error::other(cause.to_string()))?;
    socket.get_ref().set_nonblocking(true)?;
    Ok(socket)
}
