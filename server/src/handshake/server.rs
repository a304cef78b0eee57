//! The server's half of the handshake. It keeps nothing about an address that has not returned a
//! cookie, and sends it less than it received.

use std::collections::VecDeque;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use super::greeting::{self, CallId, Cookie, Greeting, Share, Step, VERSION};
use super::introduction::Introduction;
use super::keys::{self, PasswordExchange, Random, Side};
use crate::bucket::Bucket;
use crate::session::Session;

/// A cookie is good for at least this many seconds, and at most twice as many.
const COOKIE_SECONDS: u64 = 10;

/// Calls that have had a Proof, and have not sent a Join. A new one pushes out the oldest.
const MAX_PENDING: usize = 512;

/// Each is some 0.3 ms of work, and one guess at the password.
const EXCHANGES_PER_SECOND: f64 = 200.0;

pub struct ServerHandshake {
    password: String,
    cookie_key: [u8; 32],
    random: Random,
    exchanges: Bucket,
    pending: VecDeque<Pending>,
}

struct Pending {
    from: SocketAddr,
    call: CallId,
    /// To send again, if the Exchange comes again.
    proof: Vec<u8>,
    noise: Box<snow::HandshakeState>,
}

/// What to do about a greeting.
pub enum Reply {
    Send(Vec<u8>),
    /// The client knows the password, and is no replay.
    Admit(Session, Introduction),
}

impl ServerHandshake {
    pub fn new(password: &str, mut random: Random, now: Duration) -> Self {
        Self {
            password: password.to_owned(),
            cookie_key: random.bytes(),
            random,
            exchanges: Bucket::new(EXCHANGES_PER_SECOND, 32.0, now),
            pending: VecDeque::new(),
        }
    }

    /// `None` if `datagram` is to be passed over in silence.
    pub fn receive(&mut self, from: SocketAddr, datagram: &[u8], now: Duration) -> Option<Reply> {
        let Greeting { version, call, step } = Greeting::decode(datagram)?;
        let period = now.as_secs() / COOKIE_SECONDS;
        match step {
            Step::Hello if version != VERSION => Some(Reply::Send(Step::Refuse.encode(&call))),
            Step::Hello => {
                let mac = self.cookie_mac(from, &call, period).finalize().into_bytes();
                Some(Reply::Send(Step::Challenge { cookie: *mac.first_chunk()? }.encode(&call)))
            }
            Step::Exchange { cookie, share } => {
                let is_from = |period| {
                    self.cookie_mac(from, &call, period).verify_truncated_left(&cookie).is_ok()
                };
                if !is_from(period) && !is_from(period.wrapping_sub(1)) {
                    return None;
                }
                self.prove(from, call, &cookie, &share, now).map(Reply::Send)
            }
            Step::Join { noise: message } => {
                let place = self.find(from, &call)?;
                let introduction = keys::read(&mut self.pending[place].noise, message)?;
                let noise = self.pending.remove(place)?.noise.into_stateless_transport_mode();
                Some(Reply::Admit(Session::new(noise.ok()?), Introduction::decode(&introduction)?))
            }
            Step::Challenge { .. } | Step::Proof { .. } | Step::Refuse => None,
        }
    }

    fn cookie_mac(&self, from: SocketAddr, call: &CallId, period: u64) -> Hmac<Sha256> {
        let ip = match from.ip() {
            IpAddr::V4(ip) => ip.to_ipv6_mapped(),
            IpAddr::V6(ip) => ip,
        };
        Hmac::<Sha256>::new_from_slice(&self.cookie_key)
            .expect("HMAC takes a key of any length")
            .chain_update(ip.octets())
            .chain_update(from.port().to_le_bytes())
            .chain_update(call)
            .chain_update(period.to_le_bytes())
    }

    fn find(&self, from: SocketAddr, call: &CallId) -> Option<usize> {
        self.pending.iter().rposition(|pending| pending.from == from && pending.call == *call)
    }

    /// The Proof that answers an Exchange with a good cookie.
    fn prove(
        &mut self,
        from: SocketAddr,
        call: CallId,
        cookie: &Cookie,
        theirs: &Share,
        now: Duration,
    ) -> Option<Vec<u8>> {
        if let Some(place) = self.find(from, &call) {
            return Some(self.pending[place].proof.clone());
        }
        if !self.exchanges.take(now) {
            return None;
        }
        let ours = PasswordExchange::start(Side::Server, &self.password, &mut self.random);
        let (share, prologue) = (ours.share, greeting::prologue(&call, cookie));
        let mut noise = Box::new(ours.finish(theirs, &prologue, &mut self.random)?);
        let proof = Step::Proof { share, noise: &keys::write(&mut noise, &[])? }.encode(&call);
        if self.pending.len() == MAX_PENDING {
            self.pending.pop_front();
        }
        self.pending.push_back(Pending { from, call, proof: proof.clone(), noise });
        Some(proof)
    }
}
