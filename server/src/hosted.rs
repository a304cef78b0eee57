//! What a relay serves: a level, its file, and the rules that move its doors.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use sha2::{Digest, Sha256};
use world::Level;

use crate::{PlayerId, Pose};

/// The largest level that is offered, or downloaded.
pub const MAX_LEVEL_BYTES: usize = 256 << 20;

/// A level travels in chunks of this size.
pub(crate) const CHUNK_BYTES: usize = 1152;

/// A level as a relay needs it.
pub struct Hosted {
    pub name: String,
    /// The .bsp that joiners download.
    pub file: Vec<u8>,
    /// For its PVS and its starts.
    pub level: Arc<Level>,
    pub rules: Box<dyn Rules>,
}

/// The part of a game that all players share. The relay runs it, and passes its bytes on unread.
pub trait Rules: Send {
    /// How many things have a state: doors, lifts, switched lights. No more than 65,536 are sent.
    fn things(&self) -> usize;

    /// The state of one of them, in at most 255 bytes.
    fn state(&self, thing: usize) -> Vec<u8>;

    /// Notes who is in the level and where, at the start of each tick.
    fn see(&mut self, _players: &[(PlayerId, Pose)]) {}

    /// Does what a player asks. The bytes may be anything.
    fn act(&mut self, player: PlayerId, action: &[u8]);

    /// Lets time pass, and lists the things that have done what a client cannot foresee.
    fn advance(&mut self, elapsed: Duration) -> Vec<usize>;
}

/// What a joiner is told of the level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Offer {
    /// Only for show. A file is named by its hash.
    pub name: String,
    pub bytes: usize,
    pub hash: LevelHash,
    /// Some of the places where players start.
    pub starts: Vec<Vec3>,
}

/// The SHA-256 of a level's file. It shows as 64 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LevelHash(pub(crate) [u8; 32]);

impl LevelHash {
    /// Hashes the bytes of a .bsp.
    pub fn of(file: &[u8]) -> Self {
        Self(Sha256::digest(file).into())
    }
}

impl fmt::Display for LevelHash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl Hosted {
    pub(crate) fn offer(&self) -> Result<Offer, String> {
        const MAX_STARTS: usize = 32;
        if self.file.len() > MAX_LEVEL_BYTES {
            let limit = MAX_LEVEL_BYTES >> 20;
            return Err(format!("the level is larger than the limit of {limit} MiB"));
        }
        let starts = self
            .level
            .entities
            .iter()
            .filter(|entity| entity.classname().starts_with("info_player_"));
        Ok(Offer {
            name: crate::text::name(&self.name),
            bytes: self.file.len(),
            hash: LevelHash::of(&self.file),
            starts: starts
                .filter_map(|start| Some(start.origin()?.as_vec3()))
                .take(MAX_STARTS)
                .collect(),
        })
    }
}
