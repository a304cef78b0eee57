//! The server's half of the handshake. It keeps nothing about an address that has not returned a
//! cookie, and sends it less than it received.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::Instant;

use super::handshake::{Cookie, Greeting, Introduction, KeyPair, Step, VERSION};
use super::seal::{self, Cipher, Key, Session};
use super::{Greeter, News};
use crate::bucket::Bucket;

/// A cookie is good for at least this many seconds, and at most twice as many.
const COOKIE_SECONDS: u64 = 10;

/// Clients that have been accepted and not yet heard from. A new one pushes out the oldest.
const MAX_WAITING: usize = 512;

/// A key exchange takes about 50 µs, so a flood of them gets a twentieth of a core.
const JOINS_PER_SECOND: f64 = 1000.0;

pub struct Doorman {
    keys: KeyPair,
    cookie_key: Key,
    password: String,
    opened: Instant,
    accepted: u64,
    joins: Bucket,
    waiting: VecDeque<Waiting>,
}

struct Waiting {
    address: SocketAddr,
    cookie: Cookie,
    accept: Vec<u8>,
    session: Session,
    introduction: Introduction,
}

impl Doorman {
    pub fn new(password: &str, now: Instant) -> std::io::Result<Self> {
        Ok(Self {
            keys: KeyPair::new(seal::random()?),
            cookie_key: seal::random()?,
            password: password.to_owned(),
            opened: now,
            accepted: 0,
            joins: Bucket::new(JOINS_PER_SECOND, 64.0, now),
            waiting: VecDeque::new(),
        })
    }

    fn cookie(&self, address: SocketAddr, client: &Key, period: u64) -> Cookie {
        let ip = match address {
            SocketAddr::V4(address) => address.ip().to_ipv6_mapped().octets(),
            SocketAddr::V6(address) => address.ip().octets(),
        };
        let hash = seal::derive(&[
            &self.cookie_key,
            &ip,
            &address.port().to_le_bytes(),
            client,
            &period.to_le_bytes(),
        ]);
        std::array::from_fn(|at| hash[at])
    }

    fn admit(
        &mut self,
        address: SocketAddr,
        client: Key,
        cookie: Cookie,
        sealed: &[u8],
        now: Instant,
    ) -> Option<Vec<u8>> {
        if let Some(waiting) = self.waiting.iter().find(|waiting| waiting.cookie == cookie) {
            return Some(waiting.accept.clone());
        }
        self.joins.take(now).then_some(())?;
        let secret = self.keys.secret(client, &cookie, &self.password);
        let cipher = Cipher::new(&secret);
        let Some((_, introduction)) = cipher.open(sealed) else {
            return Some(Greeting::new(client, Step::Refuse).encode());
        };
        let introduction = Introduction::decode(&introduction)?;
        // The salt need only differ each time. Number 0 sealed the introduction.
        self.accepted += 1;
        let mut sealed = Vec::new();
        cipher.seal(self.accepted, &[], &mut sealed);
        let accept = Greeting::new(client, Step::Accept { sealed: &sealed }).encode();
        let session = Session::new(&secret, &self.accepted.to_le_bytes(), true);
        if self.waiting.len() == MAX_WAITING {
            self.waiting.pop_front();
        }
        self.waiting.push_back(Waiting {
            address,
            cookie,
            accept: accept.clone(),
            session,
            introduction,
        });
        Some(accept)
    }
}

impl Greeter for Doorman {
    fn greet(
        &mut self,
        from: SocketAddr,
        greeting: Greeting,
        now: Instant,
        _: &mut Vec<News>,
    ) -> Option<Vec<u8>> {
        let Greeting { version, client, step } = greeting;
        let period = now.saturating_duration_since(self.opened).as_secs() / COOKIE_SECONDS;
        match step {
            Step::Hello if version != VERSION => Some(Greeting::new(client, Step::Refuse).encode()),
            Step::Hello => {
                let cookie = self.cookie(from, &client, period);
                Some(
                    Greeting::new(client, Step::Challenge { server: self.keys.public, cookie })
                        .encode(),
                )
            }
            Step::Join { cookie, sealed } => {
                let is_ours = |period| {
                    u128::from_le_bytes(self.cookie(from, &client, period))
                        == u128::from_le_bytes(cookie)
                };
                (is_ours(period) || is_ours(period.wrapping_sub(1)))
                    .then(|| self.admit(from, client, cookie, sealed, now))?
            }
            _ => None,
        }
    }

    /// A client counts as arrived only once it has used the session's keys, which a replay cannot.
    fn recognise(&mut self, from: SocketAddr, sealed: &[u8]) -> Option<News> {
        /// An address with more half-open sessions than this is not worth a decryption for each.
        const TRIES: usize = 4;
        let theirs =
            self.waiting.iter().enumerate().rev().filter(|(_, waiting)| waiting.address == from);
        let (at, _) = theirs
            .take(TRIES)
            .find(|(_, waiting)| waiting.session.incoming.open(sealed).is_some())?;
        let Waiting { session, introduction, .. } = self.waiting.remove(at)?;
        Some(News::Opened(from, Box::new(session), introduction))
    }
}
