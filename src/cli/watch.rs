//! Noticing that files have changed.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

/// Files are looked at this often. A change counts once it has been seen twice, so that a file
/// which an editor is still writing is left alone.
const WATCH_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Clone, PartialEq)]
pub struct Stamp {
    pub path: PathBuf,
    /// When the file was changed and how long it is, if it is there.
    state: Option<(SystemTime, u64)>,
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        let state = path.metadata().and_then(|file| Ok((file.modified()?, file.len())));
        Self { path: path.to_owned(), state: state.ok() }
    }

    pub fn absent(path: &Path) -> Self {
        Self { path: path.to_owned(), state: None }
    }
}

pub struct Watch {
    /// The files as they were when they were last read.
    pub read: Vec<Stamp>,
    seen: Vec<Stamp>,
    seen_at: Instant,
}

impl Watch {
    pub fn new(read: Vec<Stamp>) -> Self {
        Self { read, seen: Vec::new(), seen_at: Instant::now() }
    }

    pub fn look(&self) -> Vec<Stamp> {
        self.read.iter().map(|stamp| Stamp::of(&stamp.path)).collect()
    }

    pub fn has_changed(&mut self) -> bool {
        if self.seen_at.elapsed() < WATCH_INTERVAL {
            return false;
        }
        let now = self.look();
        let changed = now != self.read && now == self.seen;
        (self.seen, self.seen_at) = (now, Instant::now());
        changed
    }
}
