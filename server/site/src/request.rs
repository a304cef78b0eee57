//! The head of an HTTP request.

use std::io::{self, Read};
use std::net::TcpStream;
use std::time::{Duration, Instant};

const MAX_HEAD_BYTES: usize = 16 << 10;
const MAX_HEADERS: usize = 64;
/// For the whole head, however it is dripped.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Request<'a> {
    pub method: &'a str,
    /// Without its query.
    pub path: &'a str,
    headers: Vec<httparse::Header<'a>>,
}

impl<'a> Request<'a> {
    pub(crate) fn parse(head: &'a [u8]) -> Option<Self> {
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        if request.parse(head).ok()?.is_partial() {
            return None;
        }
        let path = request.path?.split('?').next()?;
        Some(Self { method: request.method?, path, headers: request.headers.to_vec() })
    }

    /// One that is not text is empty.
    pub fn header(&self, name: &str) -> Option<&'a str> {
        let header = self.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
        Some(str::from_utf8(header.value).unwrap_or_default())
    }
}

/// Reads until the head is whole, or cannot be.
pub fn read_head(mut stream: &TcpStream) -> io::Result<Vec<u8>> {
    let (mut head, deadline) = (Vec::new(), Instant::now() + PATIENCE);
    loop {
        // No time left is an error here, which ends the connection.
        stream.set_read_timeout(Some(deadline.saturating_duration_since(Instant::now())))?;
        let mut piece = [0; 2048];
        let len = stream.read(&mut piece)?;
        head.extend(&piece[..len]);
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let parsed = httparse::Request::new(&mut headers).parse(&head);
        if len == 0 || head.len() >= MAX_HEAD_BYTES || parsed != Ok(httparse::Status::Partial) {
            return Ok(head);
        }
    }
}
