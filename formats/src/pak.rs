//! The .pak archives in which Quake and Quake 2 keep their files.

use byteorder::{ByteOrder, LE};

use crate::archive::{Entry, Stretch, check_overlap};
use crate::{Diagnostic, text};

const NAME_LEN: usize = 56;

/// The name and the size of each file in a .pak.
pub fn list(bytes: Vec<u8>) -> Result<Vec<(String, u64)>, Diagnostic> {
    Ok(entries(&bytes.into())?.into_iter().map(|entry| (entry.name, entry.bytes.len)).collect())
}

pub(crate) fn entries(file: &Stretch) -> Result<Vec<Entry>, Diagnostic> {
    let start_and_len = |bytes: &[u8]| [0, 4].map(|at| u64::from(LE::read_u32(&bytes[at..])));
    let header = file.part(0, 12, "the .pak's header")?.read()?;
    let Some([start, len]) = header.strip_prefix(b"PACK").map(start_and_len) else {
        let message = "this is not a .pak: it does not begin with `PACK`";
        return Err(Diagnostic::error("bad-pak", message));
    };
    let table = file.part(start, len, "the .pak's directory")?.read()?;
    let entry = |entry: &[u8; NAME_LEN + 8]| {
        let name = text::name(&entry[..NAME_LEN]);
        let [start, len] = start_and_len(&entry[NAME_LEN..]);
        Ok(Entry { bytes: file.part(start, len, format_args!("`{name}`"))?, name })
    };
    let entries = table.as_chunks().0.iter().map(entry).collect::<Result<Vec<_>, Diagnostic>>()?;
    check_overlap(&entries, file).map(|()| entries)
}
