//! What a client tells the program that runs it.

use std::fmt;

use crate::handshake::Refusal;
use crate::hosted::Offer;
use crate::message::Parting;
use crate::pose::Pose;

/// Something that a client has learnt. Those that are news to a person show as a line of text.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// We have joined, or joined again, under this name.
    Welcome {
        name: String,
        level: Offer,
    },
    /// The client has stopped calling.
    Refused(Refusal),
    /// The client goes on calling.
    Lost(Parting),
    Joined(String),
    Left(String),
    /// Our own lines come back too, in their place among the others.
    Said {
        name: String,
        line: String,
        is_ours: bool,
    },
    /// The relay's own words.
    Note(String),
    /// The host brings everyone to where they stand.
    Gathered {
        by: String,
        to: Pose,
    },
    /// The state of one of the things of the server's [`Rules`](crate::Rules).
    State {
        thing: usize,
        state: Vec<u8>,
    },
    /// The level's file, which has the hash that was offered. Trust it no more than any other file.
    Downloaded(Vec<u8>),
    DownloadFailed(&'static str),
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Welcome { name, level } => write!(f, "joined {} as {name}", level.name),
            Self::Refused(why) => write!(f, "refused: {why}"),
            Self::Lost(Parting::LevelChanged) => write!(f, "{}", Parting::LevelChanged),
            Self::Lost(why) => write!(f, "lost the server: {why}; trying to rejoin"),
            Self::Joined(name) => write!(f, "{name} joined"),
            Self::Left(name) => write!(f, "{name} left"),
            Self::Said { name, line, .. } => write!(f, "{name}: {line}"),
            Self::Note(words) => f.write_str(words),
            Self::Gathered { by, .. } => write!(f, "{by} has brought everyone together"),
            Self::DownloadFailed(why) => write!(f, "cannot download the level: {why}"),
            Self::State { .. } | Self::Downloaded(_) => Ok(()),
        }
    }
}
