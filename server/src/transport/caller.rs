//! The client's half of the handshake.

use std::net::SocketAddr;
use std::time::Instant;

use super::handshake::{Greeting, Introduction, KeyPair, Refusal, Step, VERSION};
use super::seal::{self, Cipher, Key, Session};
use super::{Greeter, News};

pub struct Caller {
    server: SocketAddr,
    password: String,
    introduction: Introduction,
    /// `None` while no call is being made.
    keys: Option<KeyPair>,
    /// Of each challenge that has been answered. The server may accept any of them.
    secrets: Vec<Key>,
}

impl Caller {
    pub fn new(server: SocketAddr, password: &str, introduction: Introduction) -> Self {
        Self {
            server,
            password: password.to_owned(),
            introduction,
            keys: None,
            secrets: Vec::new(),
        }
    }

    /// Starts a call, or goes on with one that has had no answer.
    pub fn hello(&mut self, heard: u32) -> std::io::Result<Vec<u8>> {
        let keys = match &mut self.keys {
            Some(keys) => keys,
            none => {
                // Only with new keys: two different Joins must never be sealed with the same.
                self.introduction.heard = heard;
                none.insert(KeyPair::new(seal::random()?))
            }
        };
        Ok(Greeting::new(keys.public, Step::Hello).encode())
    }
}

impl Greeter for Caller {
    fn greet(
        &mut self,
        from: SocketAddr,
        greeting: Greeting,
        _: Instant,
        news: &mut Vec<News>,
    ) -> Option<Vec<u8>> {
        let keys = self
            .keys
            .as_ref()
            .filter(|keys| from == self.server && greeting.client == keys.public)?;
        match greeting.step {
            Step::Challenge { server, cookie } => {
                let secret = keys.secret(server, &cookie, &self.password);
                self.secrets.retain(|known| *known != secret);
                self.secrets.insert(0, secret);
                self.secrets.truncate(2);
                let mut sealed = Vec::new();
                Cipher::new(&secret).seal(0, &self.introduction.encode(), &mut sealed);
                return Some(
                    Greeting::new(keys.public, Step::Join { cookie, sealed: &sealed }).encode(),
                );
            }
            Step::Accept { sealed } => {
                let opened = |secret: &Key| Some((*secret, Cipher::new(secret).open(sealed)?.0));
                let (secret, salt) =
                    self.secrets.iter().find_map(opened).filter(|(_, salt)| *salt != 0)?;
                let session = Session::new(&secret, &salt.to_le_bytes(), false);
                news.push(News::Opened(from, Box::new(session), self.introduction.clone()));
            }
            Step::Refuse if greeting.version != VERSION => {
                news.push(News::Refused(Refusal::Version(greeting.version)))
            }
            Step::Refuse => news.push(News::Refused(Refusal::Password)),
            Step::Hello | Step::Join { .. } => return None,
        }
        self.keys = None;
        None
    }

    fn recognise(&mut self, _: SocketAddr, _: &[u8]) -> Option<News> {
        None
    }
}
