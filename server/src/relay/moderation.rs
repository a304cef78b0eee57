//! The host's commands, which are typed in the chat, and whom they have muted or removed.

use std::collections::VecDeque;
use std::net::IpAddr;

use crate::handshake::{Random, Token};

/// In each list. A new one pushes out the oldest.
const MAX_REMEMBERED: usize = 1024;

/// No two of these look alike.
const CODE_LETTERS: &[u8; 32] = b"23456789abcdefghijkmnpqrstuvwxyz";

pub const HELP: &str =
    "the host can say /gather, /mute NAME, /unmute NAME, /remove NAME and /readmit";

pub enum Command<'a> {
    /// With a guess at the code.
    Host(&'a str),
    Gather,
    Mute(&'a str),
    Unmute(&'a str),
    Remove(&'a str),
    Readmit,
}

impl<'a> Command<'a> {
    /// `None` for a line of plain chat.
    pub fn parse(line: &'a str) -> Option<Self> {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        Some(match word {
            "/host" => Self::Host(rest.trim()),
            "/gather" => Self::Gather,
            "/mute" => Self::Mute(rest.trim()),
            "/unmute" => Self::Unmute(rest.trim()),
            "/remove" => Self::Remove(rest.trim()),
            "/readmit" => Self::Readmit,
            _ => return None,
        })
    }
}

/// People who are known again when they rejoin: by their token, or by a machine that was theirs
/// alone, since starting the program again makes a new token.
#[derive(Default)]
pub struct People(VecDeque<(Token, Option<IpAddr>)>);

impl People {
    pub fn add(&mut self, token: Token, machine: Option<IpAddr>) {
        if self.0.len() == MAX_REMEMBERED {
            self.0.pop_front();
        }
        self.0.push_back((token, machine));
    }

    pub fn remove(&mut self, token: Token, machine: IpAddr) {
        self.0.retain(|known| known.0 != token && known.1 != Some(machine));
    }

    pub fn has(&self, token: Token, machine: IpAddr) -> bool {
        self.0.iter().any(|known| known.0 == token || known.1 == Some(machine))
    }
}

pub struct Moderation {
    /// Whoever says `/host` and this is a host.
    pub code: String,
    pub hosts: People,
    pub muted: People,
    pub removed: People,
}

impl Moderation {
    pub fn new(random: &mut Random) -> Self {
        let letter = |byte: u8| char::from(CODE_LETTERS[usize::from(byte) % CODE_LETTERS.len()]);
        let code = random.bytes::<8>().into_iter().map(letter).collect();
        let (hosts, muted, removed) = Default::default();
        Self { code, hosts, muted, removed }
    }
}
