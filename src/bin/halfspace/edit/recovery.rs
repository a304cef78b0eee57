//! The files in which unsaved work outlives the program.
//!
//! Each holds four lines of comment and then the whole map, so that it can be used by hand too:
//!
//! ```text
//! // halfspace recovery 1
//! // of "/home/ada/castle.map"
//! // from 9f86d081…            the SHA-256 of the file that the edits began from, or `nothing`
//! // bytes 52114
//! ```
//!
//! A map has several slots, and an editor holds a lock on the one it uses. So a second editor of the
//! same map neither overwrites the work of the first nor takes it for lost.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use formats::{Diagnostic, file};
use server::LevelHash;

use super::{folder_of, stem_of};

const MAGIC: &str = "// halfspace recovery ";
const VERSION: &str = "1";
const SLOTS: u32 = 100;

/// What a file held, in short.
pub(super) fn fingerprint(file: Option<&[u8]>) -> String {
    file.map_or("nothing".to_owned(), |bytes| LevelHash::of(bytes).to_string())
}

pub(super) struct Work {
    /// The fingerprint of the file that it began from.
    pub base: String,
    pub map: Vec<u8>,
}

/// A recovery file, there or not, that is ours alone.
pub(super) struct Slot {
    pub path: PathBuf,
    _lock: File,
}

/// The slots of one map.
pub(super) struct Shelf {
    map: PathBuf,
    /// The user's own, and then the map's for when that cannot be written.
    folders: Vec<PathBuf>,
    name: String,
}

impl Shelf {
    pub fn new(map: &Path, state_folder: Option<&Path>) -> Self {
        let absolute = std::path::absolute(map).unwrap_or_else(|_| map.to_owned());
        let in_folder = || Some(folder_of(&absolute).canonicalize().ok()?.join(map.file_name()?));
        let map = map.canonicalize().ok().or_else(in_folder).unwrap_or(absolute.clone());
        let own = state_folder.map(|folder| folder.join("recovery"));
        let folders = own.into_iter().chain([folder_of(&map).to_owned()]).collect();
        let hash = fingerprint(Some(map.as_os_str().as_encoded_bytes()));
        Self { name: format!("{:.32}-{hash:.12}", stem_of(&map)), map, folders }
    }

    fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let name = |slot| format!("{}-{slot}.recovery", self.name);
        self.folders
            .iter()
            .flat_map(move |folder| (1..=SLOTS).map(move |slot| folder.join(name(slot))))
    }

    /// The slots that editors which no longer run have left work in, the newest first.
    pub fn abandoned(&self) -> impl Iterator<Item = Slot> + use<> {
        let dated = |path: PathBuf| Some((path.metadata().ok()?.modified().ok()?, path));
        let mut found: Vec<_> = self.paths().filter_map(dated).collect();
        found.sort();
        found.into_iter().rev().filter_map(|(_, path)| Slot::claim(path))
    }

    /// Takes a `slot` if there is none, and gives what writes work into it, on any thread.
    pub fn writer(
        &self,
        slot: &mut Option<Slot>,
    ) -> impl FnOnce(Work) -> Result<(), Diagnostic> + use<> {
        if slot.is_none() {
            *slot = self.paths().filter_map(Slot::claim).find(|slot| !slot.path.exists());
        }
        let (path, of) = (slot.as_ref().map(|slot| slot.path.clone()), self.map.clone());
        move |Work { base, map }| {
            let no_place =
                || Diagnostic::error("cannot-write", "no folder can take a recovery file");
            let head =
                format!("{MAGIC}{VERSION}\n// of {of:?}\n// from {base}\n// bytes {}\n", map.len());
            file::write(&path.ok_or_else(no_place)?, &[head.as_bytes(), &map].concat())
        }
    }
}

impl Slot {
    fn claim(path: PathBuf) -> Option<Self> {
        fs::create_dir_all(folder_of(&path)).ok()?;
        let lock = File::create(path.with_extension("lock")).ok()?;
        // A file system that has no locks must not stop the work from being kept.
        let is_taken = matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        (!is_taken).then(|| Self { path, _lock: lock })
    }

    pub fn read(&self) -> Result<Work, Diagnostic> {
        let bytes = file::read(&self.path)?;
        let mut lines = bytes.splitn(5, |&byte| byte == b'\n');
        let mut after = |start: &str| str::from_utf8(lines.next()?).ok()?.strip_prefix(start);
        let head = (after(MAGIC), after("// of "), after("// from "), after("// bytes "));
        let why = match (head, lines.next()) {
            ((Some(VERSION), _, Some(base), Some(len)), Some(map))
                if len.parse() == Ok(map.len()) =>
            {
                return Ok(Work { base: base.to_owned(), map: map.to_vec() });
            }
            ((Some(version), ..), _) if version != VERSION => "is of another version of Halfspace",
            _ => "is damaged",
        };
        let message = format!("a recovery file of this map {why}, and is left as it is");
        Err(Diagnostic::warning("bad-recovery", message).in_file(&self.path))
    }

    /// Throws the work in it away.
    pub fn clear(self) {
        _ = fs::remove_file(&self.path);
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        _ = fs::remove_file(self.path.with_extension("lock"));
    }
}
