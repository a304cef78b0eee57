//! Browsers' WebSockets as one port: each binary message is a datagram.
//!
//! None is ever waited for. What a slow one cannot take is dropped, as UDP would drop it.

use std::collections::{HashMap, VecDeque};
use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Bytes, Error, Message, WebSocket};

use super::port::Port;
use crate::session::MAX_DATAGRAM;

/// How often every socket is read. It adds at most this much to a pose's delay.
pub const SWEEP_INTERVAL: Duration = Duration::from_millis(4);

/// What one socket may bring in one sweep: 1 MB and 2,000 messages a second.
const BYTES_PER_SWEEP: usize = 4096;
const MESSAGES_PER_SWEEP: usize = 8;

/// A socket that has had no session for this long is closed.
const PATIENCE: Duration = Duration::from_secs(10);
/// Sockets beyond one for each player. A new one pushes out the longest without a session.
const SPARE_SOCKETS: usize = 128;

pub fn config() -> WebSocketConfig {
    WebSocketConfig::default()
        .read_buffer_size(BYTES_PER_SWEEP)
        .write_buffer_size(0)
        .max_write_buffer_size(32 << 10)
        .max_message_size(Some(MAX_DATAGRAM))
        .max_frame_size(Some(MAX_DATAGRAM))
}

pub fn would_block(error: &Error) -> bool {
    matches!(error, Error::Io(cause) if cause.kind() == io::ErrorKind::WouldBlock)
}

/// A stream that runs dry after so many bytes, so that endless empty frames cannot hold its reader.
struct Rationed {
    stream: TcpStream,
    ration: usize,
}

impl Read for Rationed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ration == 0 {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        let len = self.stream.read(buffer)?;
        self.ration = self.ration.saturating_sub(len);
        Ok(len)
    }
}

impl Write for Rationed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

struct Browser {
    socket: WebSocket<Rationed>,
    /// When it came, or last had a session.
    seated: Duration,
}

impl Browser {
    /// Passes on what has come. The answer is whether the socket is still open.
    fn read(&mut self, mut take: impl FnMut(Bytes)) -> bool {
        self.socket.get_mut().ration = BYTES_PER_SWEEP;
        for _ in 0..MESSAGES_PER_SWEEP {
            match self.socket.read() {
                Ok(Message::Binary(datagram)) => take(datagram),
                Ok(Message::Ping(_) | Message::Pong(_)) => {}
                Err(error) if would_block(&error) => break,
                Ok(_) | Err(_) => return false,
            }
        }
        _ = self.socket.flush();
        true
    }
}

pub struct WebSockets {
    arrivals: Receiver<TcpStream>,
    browsers: HashMap<SocketAddr, Browser>,
    max_sockets: usize,
    inbox: VecDeque<(SocketAddr, Bytes)>,
    next_sweep: Duration,
}

impl WebSockets {
    /// Also gives the way in, for streams that have been upgraded.
    pub fn new(max_players: usize) -> (Self, SyncSender<TcpStream>) {
        let (entrance, arrivals) = mpsc::sync_channel(SPARE_SOCKETS);
        let (browsers, inbox, next_sweep) = Default::default();
        let max_sockets = max_players.saturating_add(SPARE_SOCKETS);
        (Self { arrivals, browsers, max_sockets, inbox, next_sweep }, entrance)
    }

    fn add(&mut self, stream: TcpStream, now: Duration) -> io::Result<()> {
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        let address = stream.peer_addr()?;
        let stream = Rationed { stream, ration: 0 };
        let socket = WebSocket::from_raw_socket(stream, Role::Server, Some(config()));
        self.browsers.insert(address, Browser { socket, seated: now });
        Ok(())
    }
}

impl Port for WebSockets {
    fn send(&mut self, to: SocketAddr, datagram: Vec<u8>) {
        if let Some(browser) = self.browsers.get_mut(&to) {
            _ = browser.socket.write(Message::binary(datagram));
        }
    }

    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<(usize, SocketAddr)> {
        let (from, datagram) = self.inbox.pop_front().ok_or(io::ErrorKind::WouldBlock)?;
        Ok(((&datagram[..]).read(buffer)?, from))
    }

    fn tend(&mut self, now: Duration, has_session: &dyn Fn(SocketAddr) -> bool) -> Vec<SocketAddr> {
        let mut ended = Vec::new();
        if now < self.next_sweep || !self.inbox.is_empty() {
            return ended;
        }
        self.next_sweep = now + SWEEP_INTERVAL;
        for _ in 0..SPARE_SOCKETS {
            let Ok(stream) = self.arrivals.try_recv() else { break };
            if self.browsers.len() >= self.max_sockets {
                let strangers = self.browsers.iter().filter(|(address, _)| !has_session(**address));
                let Some((&oldest, _)) = strangers.min_by_key(|(_, it)| it.seated) else {
                    continue;
                };
                self.browsers.remove(&oldest);
            }
            _ = self.add(stream, now);
        }
        self.browsers.retain(|&address, browser| {
            if has_session(address) {
                browser.seated = now;
            }
            let is_open = now < browser.seated + PATIENCE
                && browser.read(|datagram| self.inbox.push_back((address, datagram)));
            if !is_open {
                ended.push(address);
            }
            is_open
        });
        ended
    }
}
