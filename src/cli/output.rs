//! The one rule for every file that a command writes, replaces or removes:
//!
//! - An input is never an output.
//! - What a person may have made or edited is kept, as NAME.old1, with a line that says so.
//! - What we wrote, and nobody has changed since, is replaced in silence.
//!
//! The last two are told apart by a receipt: a hash of what we last wrote at a path, in the user's
//! cache. A receipt that is lost costs a needless copy, and never any work.

use std::fs;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use formats::{Diagnostic, Log, file};

/// Writes `bytes` at `path`, by the rule.
pub fn write(path: &Path, bytes: &[u8], log: &mut Log) -> Result<(), Diagnostic> {
    match contents(path)? {
        Some(old) if old == bytes && file::was_read(path) => return Ok(()),
        Some(old) if old != bytes => {
            refuse_input(path)?;
            keep_unless_ours(path, &old, log)?;
        }
        _ => {}
    }
    replace(path, bytes)
}

/// As [`write()`], for a command whose very job is to change the file that it has read.
pub fn update(path: &Path, bytes: &[u8], log: &mut Log) -> Result<(), Diagnostic> {
    if let Some(old) = contents(path)?
        && old != bytes
    {
        keep_unless_ours(path, &old, log)?;
    }
    replace(path, bytes)
}

/// Writes with no copy. It is for what build scripts pass from tool to tool, ours or not.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    file::write(path, bytes)?;
    if let Some(receipt) = receipt_path(path) {
        _ = file::write(&receipt, hash(bytes).as_bytes());
    }
    Ok(())
}

/// Takes away a file that is out of date, if it is there and is no input.
pub fn remove(path: &Path, log: &mut Log) -> Result<(), Diagnostic> {
    if let Some(old) = contents(path)?
        && !file::was_read(path)
    {
        keep_unless_ours(path, &old, log)?;
        fs::remove_file(path)
            .map_err(|cause| failure(path, "remove this outdated file", &cause))?;
    }
    Ok(())
}

/// Lets a command refuse before its work, and not after it.
pub fn refuse_input(path: &Path) -> Result<(), Diagnostic> {
    if !(path.is_file() && file::was_read(path)) {
        return Ok(());
    }
    let message = "the output would overwrite a file that this command reads";
    Err(Diagnostic::error("would-overwrite", message)
        .in_file(path)
        .with_help("choose another name"))
}

/// Whether there is a file at `path` that is not just as we wrote it.
pub fn is_somebodys_work(path: &Path) -> Result<bool, Diagnostic> {
    Ok(contents(path)?.is_some_and(|old| !is_ours(path, &old)))
}

/// Copies the file at `path`, which holds `old`, to the first free NAME.oldN, unless one has it.
pub fn keep(path: &Path, old: &[u8]) -> Result<PathBuf, Diagnostic> {
    let mut number = 1;
    loop {
        let copy = path.with_added_extension(format!("old{number}"));
        if !copy.exists() {
            return file::write_durably(&copy, old).map(|()| copy);
        }
        if contents(&copy)?.is_some_and(|kept| kept == old) {
            return Ok(copy);
        }
        number += 1;
    }
}

fn keep_unless_ours(path: &Path, old: &[u8], log: &mut Log) -> Result<(), Diagnostic> {
    if !old.is_empty() && !is_ours(path, old) {
        let message = format!("the file that was here is kept as {}", keep(path, old)?.display());
        let note = "it was edited, or came from elsewhere";
        log.push(Diagnostic::warning("file-kept", message).in_file(path).with_note(note));
    }
    Ok(())
}

/// `None` if there is nothing to lose: no file, or a device such as /dev/null.
fn contents(path: &Path) -> Result<Option<Vec<u8>>, Diagnostic> {
    let old = path.is_file().then(|| fs::read(path)).transpose();
    old.map_err(|cause| failure(path, "read the file that would be replaced", &cause))
}

fn is_ours(path: &Path, contents: &[u8]) -> bool {
    let receipt = receipt_path(path).and_then(|receipt| fs::read_to_string(receipt).ok());
    receipt.is_some_and(|receipt| receipt == hash(contents))
}

/// Each path has a receipt of its own, so that commands can run side by side with no lock.
fn receipt_path(path: &Path) -> Option<PathBuf> {
    let mut hasher = DefaultHasher::new();
    path.canonicalize().ok()?.hash(&mut hasher);
    Some(platform::cache_folder()?.join("written").join(format!("{:016x}", hasher.finish())))
}

fn hash(bytes: &[u8]) -> String {
    format!("{:016x}", file::fingerprint(bytes))
}

fn failure(path: &Path, attempt: &str, cause: &io::Error) -> Diagnostic {
    Diagnostic::error("cannot-write", format!("cannot {attempt}: {cause}")).in_file(path)
}
