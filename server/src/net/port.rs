//! Where a server's datagrams come from and go to.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

/// No method waits.
pub trait Port: Send {
    /// A datagram that cannot be sent is as good as lost, which all that is above allows for.
    fn send(&mut self, to: SocketAddr, datagram: Vec<u8>);

    /// The length of the next datagram, and its sender. `WouldBlock` if there is none.
    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<(usize, SocketAddr)>;

    /// Tends the port's own connections, if it has any, and gives those that have ended.
    fn tend(
        &mut self,
        _now: Duration,
        _has_session: &dyn Fn(SocketAddr) -> bool,
    ) -> Vec<SocketAddr> {
        Vec::new()
    }
}

impl Port for UdpSocket {
    fn send(&mut self, to: SocketAddr, datagram: Vec<u8>) {
        _ = self.send_to(&datagram, to);
    }

    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<(usize, SocketAddr)> {
        self.recv_from(buffer)
    }
}

/// A socket that does not block.
pub fn bind_udp(address: SocketAddr) -> io::Result<UdpSocket> {
    /// Room for a burst from a thousand clients. The system may grant less.
    const BUFFER_BYTES: usize = 4 << 20;
    let socket = UdpSocket::bind(address)?;
    socket.set_nonblocking(true)?;
    _ = socket2::SockRef::from(&socket).set_recv_buffer_size(BUFFER_BYTES);
    Ok(socket)
}
