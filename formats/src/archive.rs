//! What WADs and .pak files share: named stretches of a large file, read only when wanted.

use std::fmt::Display;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use crate::{Diagnostic, file};

/// The most that is read at once. It is far more than any texture, sound, model or directory.
const MAX_READ: u64 = 1 << 29;

/// Some bytes of a file on disk or in memory, known to lie within it.
#[derive(Clone)]
pub(crate) struct Stretch {
    home: Home,
    start: u64,
    pub len: u64,
}

#[derive(Clone)]
enum Home {
    Disk(Arc<Path>),
    Memory(Arc<Vec<u8>>),
}

pub(crate) struct Entry {
    pub name: String,
    pub bytes: Stretch,
}

impl From<Vec<u8>> for Stretch {
    fn from(bytes: Vec<u8>) -> Self {
        Self { start: 0, len: bytes.len() as u64, home: Home::Memory(bytes.into()) }
    }
}

impl Stretch {
    /// All of the file at `path`, if it is a plain file: a pipe or a device could block for ever.
    pub fn of_file(path: &Path) -> Option<Self> {
        let len = path.metadata().ok().filter(|found| found.is_file())?.len();
        Some(Self { home: Home::Disk(path.into()), start: 0, len })
    }

    pub fn part(&self, start: u64, len: u64, what: impl Display) -> Result<Self, Diagnostic> {
        if start + len > self.len {
            let message = format!("{what} lies past the end of the file");
            return Err(Diagnostic::error("cut-short", message)
                .with_note("the file is cut short or damaged"));
        }
        Ok(Self { home: self.home.clone(), start: self.start + start, len })
    }

    pub fn read(&self) -> Result<Vec<u8>, Diagnostic> {
        let attempt = || match &self.home {
            _ if self.len > MAX_READ => Err(io::Error::other("it is over the limit of 512 MiB")),
            Home::Memory(bytes) => Ok(bytes[self.start as usize..][..self.len as usize].to_vec()),
            Home::Disk(path) => {
                let (mut file, mut bytes) = (file::open(path)?, vec![0; self.len as usize]);
                file.seek(SeekFrom::Start(self.start))?;
                file.read_exact(&mut bytes).map(|()| bytes)
            }
        };
        attempt().map_err(|why| Diagnostic::error("cannot-read", format!("cannot read it: {why}")))
    }
}

/// Entries may share their bytes, but not so many that a small file stands for any amount of work.
pub(crate) fn check_overlap(entries: &[Entry], file: &Stretch) -> Result<(), Diagnostic> {
    const SHARED: u64 = 1 << 27;
    if entries.iter().map(|entry| entry.bytes.len).sum::<u64>() <= 2 * file.len + SHARED {
        return Ok(());
    }
    Err(Diagnostic::error("bad-archive", "its directory names far more bytes than it holds"))
}

/// Writes `name` into a field of `len` bytes, of which at least the last is NUL.
pub(crate) fn put_name(out: &mut Vec<u8>, name: &str, len: usize) {
    let end = out.len() + len;
    out.extend(name[..name.floor_char_boundary(len - 1)].bytes());
    out.resize(end, 0);
}
