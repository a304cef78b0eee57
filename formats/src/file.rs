//! Reading a whole file within a limit, and replacing one without ever losing the old.

use std::collections::BTreeSet;
use std::fs::File;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Diagnostic;

/// The largest file that is read whole. The largest released Quake maps are a third of this.
const MAX_FILE_BYTES: u64 = 1 << 30;

/// Whether this process has read the file at `path`, by any of its names. It is noted here, where
/// all reading passes, so that no command can forget one of its inputs and write over it.
pub fn was_read(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|path| files_read().contains(&path))
}

fn files_read() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static FILES: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn open(path: &Path) -> io::Result<File> {
    let (file, true_path) = (File::open(path)?, path.canonicalize());
    files_read().extend(true_path);
    Ok(file)
}

pub fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let attempt = || {
        let too_large = || io::Error::other("it is larger than the limit of 1 GiB");
        let file = open(path)?;
        let len = file.metadata()?.len();
        if len > MAX_FILE_BYTES {
            return Err(too_large());
        }
        let mut bytes = Vec::with_capacity(len as usize);
        // A pipe or a device has no length to check beforehand.
        let read = file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        if read as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
    };
    attempt().map_err(|cause| {
        Diagnostic::error("cannot-read", format!("cannot read the file: {cause}")).in_file(path)
    })
}

/// Writes a temporary file beside `path` and renames it, so that a failure leaves the old one whole.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    replace(path, bytes, |_| Ok(()))
}

/// As [`write()`], but waits for the disk: for work that cannot be made again if the power fails.
pub fn write_durably(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    replace(path, bytes, File::sync_all)
}

fn replace(
    path: &Path,
    bytes: &[u8],
    settle: fn(&File) -> io::Result<()>,
) -> Result<(), Diagnostic> {
    let attempt = || {
        // Through a symbolic link, and not over it.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let old = path.metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A device or a pipe must not be replaced, and a folder gives its own error.
            return File::create(&path)?.write_all(bytes);
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new("."));
        if let Some(file) = folder.ancestors().find(|step| step.is_file()) {
            return Err(io::Error::other(format!("{} is a file, not a folder", file.display())));
        }
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        file.write_all(bytes)?;
        settle(file.as_file())?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.persist(&path).map(drop).map_err(|failure| failure.error)
    };
    attempt().map_err(|cause| {
        Diagnostic::error("cannot-write", format!("cannot write the file: {cause}")).in_file(path)
    })
}

/// A hash of a file's contents, by which to know them again.
#[inline(never)]
pub fn fingerprint(contents: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(contents)
}
