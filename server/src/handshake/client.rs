//! The client's half of the handshake.

use std::time::Duration;

use super::greeting::{self, CallId, Cookie, Greeting, Refusal, Step, VERSION};
use super::introduction::Introduction;
use super::keys::{self, PasswordExchange, Random, Side};
use crate::session::Session;

/// A server that has answered and then falls silent for this long has forgotten the call.
const PATIENCE: Duration = Duration::from_secs(3);

/// One call. It has keys of its own, and nothing of it is used in the next.
pub struct ClientHandshake {
    call: CallId,
    password: String,
    introduction: Introduction,
    random: Random,
    state: State,
    /// Our latest datagram.
    greeting: Vec<u8>,
    answered: Option<Duration>,
}

enum State {
    AwaitingChallenge,
    AwaitingProof(Cookie, Box<PasswordExchange>),
    /// The server's first sealed datagram shows that it has had the Join.
    AwaitingDatagram(Session),
    Over,
}

/// What a datagram from the server has led to.
pub enum Answer {
    /// There is a new [`ClientHandshake::greeting`] to send.
    Next,
    /// With the payload of the datagram.
    Opened(Session, Vec<u8>),
    Refused(Refusal),
}

impl ClientHandshake {
    pub fn new(password: &str, introduction: Introduction, mut random: Random) -> Self {
        let call = random.bytes();
        Self {
            call,
            password: password.to_owned(),
            introduction,
            random,
            state: State::AwaitingChallenge,
            greeting: Step::Hello.encode(&call),
            answered: None,
        }
    }

    /// What to send, again and again until it is answered.
    pub fn greeting(&self) -> &[u8] {
        &self.greeting
    }

    /// Whether it is time to give up this call, and make another.
    pub fn is_stuck(&self, now: Duration) -> bool {
        self.answered.is_some_and(|answered| now >= answered + PATIENCE)
    }

    /// `None` if `datagram` is not what the call is waiting for.
    pub fn receive(&mut self, datagram: &[u8], now: Duration) -> Option<Answer> {
        let greeting = Greeting::decode(datagram);
        let step = match greeting {
            Some(Greeting { call, .. }) if call != self.call => return None,
            Some(Greeting { step: Step::Refuse, version, .. }) if version != VERSION => {
                return Some(Answer::Refused(Refusal::Version(version)));
            }
            _ => greeting.map(|greeting| greeting.step),
        };
        match (std::mem::replace(&mut self.state, State::Over), step) {
            (State::AwaitingChallenge, Some(Step::Challenge { cookie })) => {
                let ours = PasswordExchange::start(Side::Client, &self.password, &mut self.random);
                self.greeting = Step::Exchange { cookie, share: ours.share }.encode(&self.call);
                self.state = State::AwaitingProof(cookie, Box::new(ours));
            }
            (State::AwaitingProof(cookie, ours), Some(Step::Proof { share, noise: proof })) => {
                let prologue = greeting::prologue(&self.call, &cookie);
                let noise = ours.finish(&share, &prologue, &mut self.random);
                let Some(session) = noise.and_then(|noise| self.join(noise, proof)) else {
                    return Some(Answer::Refused(Refusal::Password));
                };
                self.state = State::AwaitingDatagram(session);
            }
            (State::AwaitingDatagram(mut session), None) => {
                if let Some(payload) = session.open(datagram) {
                    return Some(Answer::Opened(session, payload));
                }
                self.state = State::AwaitingDatagram(session);
                return None;
            }
            (state, _) => {
                self.state = state;
                return None;
            }
        }
        self.answered = Some(now);
        Some(Answer::Next)
    }

    /// Makes the Join, if `proof` shows that the server has the same password.
    fn join(&mut self, mut noise: snow::HandshakeState, proof: &[u8]) -> Option<Session> {
        keys::read(&mut noise, proof)?;
        let message = keys::write(&mut noise, &self.introduction.encode())?;
        self.greeting = Step::Join { noise: &message }.encode(&self.call);
        Some(Session::new(noise.into_stateless_transport_mode().ok()?))
    }
}
