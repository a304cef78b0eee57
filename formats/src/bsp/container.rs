//! The outside of a .bsp: a directory of lumps, and after them the named lumps of BSPX.

use std::borrow::Cow;

use super::format::{Format, Lump};
use super::record::{self, Reader, Record};
use super::{damaged, fixed_name};
use crate::{Diagnostic, Log};

const BSPX_MAGIC: &[u8; 4] = b"BSPX";
const BSPX_NAME_BYTES: usize = 24;
const BSPX_ENTRY_BYTES: usize = BSPX_NAME_BYTES + 8;

pub(super) struct Container<'a> {
    pub format: Format,
    /// In the order of [`Format::lumps`].
    lumps: Vec<Cow<'a, [u8]>>,
    extras: Vec<([u8; BSPX_NAME_BYTES], Cow<'a, [u8]>)>,
}

impl<'a> Container<'a> {
    pub fn new(format: Format) -> Self {
        Self { format, lumps: vec![Cow::default(); format.lumps().len()], extras: Vec::new() }
    }

    pub fn parse(bytes: &'a [u8], log: &mut Log) -> Result<Self, Diagnostic> {
        let format = Format::detect(bytes).ok_or_else(|| Format::refusal(bytes))?;
        let mut container = Self::new(format);
        let mut directory = Reader::new(&bytes[format.magic().len()..], format);
        let mut end = 0;
        for (lump, slot) in format.lumps().iter().zip(&mut container.lumps) {
            let [start, len] = directory.next().ok_or_else(|| damaged("it ends in its header"))?;
            *slot = Cow::Borrowed(slice(bytes, start, len).ok_or_else(|| {
                let size = bytes.len();
                damaged(format!(
                    "its {lump:?} lump ({len} bytes at {start}) runs past its end, at {size}"
                ))
            })?);
            if len > 0 {
                end = end.max(start as usize + len as usize);
            }
        }
        let rest = bytes.get(end.next_multiple_of(4)..).unwrap_or_default();
        if let Some(directory) = rest.strip_prefix(BSPX_MAGIC)
            && container.parse_extras(bytes, directory).is_none()
        {
            let message = "the BSPX lumps at the end of the file are damaged; some are left out";
            log.push(Diagnostic::warning("bad-bspx", message));
        }
        Ok(container)
    }

    fn parse_extras(&mut self, bytes: &'a [u8], directory: &[u8]) -> Option<()> {
        let mut directory = Reader::new(directory, self.format);
        let mut room = bytes.len();
        for _ in 0..directory.next::<u32>()? {
            let name = directory.take(BSPX_NAME_BYTES)?.try_into().ok()?;
            let [start, len] = directory.next()?;
            room = room.checked_sub(len as usize)?;
            self.extras.push((name, Cow::Borrowed(slice(bytes, start, len)?)));
        }
        Some(())
    }

    /// Empty if the format has no such lump.
    pub fn lump(&self, lump: Lump) -> &[u8] {
        self.slot(lump).map_or(&[], |slot| &self.lumps[slot])
    }

    /// Does nothing if the format has no such lump.
    pub fn set(&mut self, lump: Lump, bytes: impl Into<Cow<'a, [u8]>>) {
        if let Some(slot) = self.slot(lump) {
            self.lumps[slot] = bytes.into();
        }
    }

    fn slot(&self, lump: Lump) -> Option<usize> {
        self.format.lumps().iter().position(|&known| known == lump)
    }

    pub fn records<T: Record>(&self, lump: Lump) -> Result<Vec<T>, Diagnostic> {
        let (bytes, size) = (self.lump(lump), record::size::<T>(self.format));
        if !bytes.len().is_multiple_of(size) {
            let len = bytes.len();
            return Err(damaged(format!("its {lump:?} lump has {len} bytes, not {size} for each")));
        }
        let mut reader = Reader::new(bytes, self.format);
        Ok((0..bytes.len() / size).map(|_| reader.next().unwrap_or_default()).collect())
    }

    pub fn set_records<T: Record>(&mut self, lump: Lump, records: impl IntoIterator<Item = T>) {
        let mut bytes = Vec::new();
        record::append(&mut bytes, self.format, records);
        self.set(lump, bytes);
    }

    pub fn extra(&self, name: &str) -> Option<&[u8]> {
        let name = fixed_name(name);
        self.extras.iter().find(|(known, _)| *known == name).map(|(_, bytes)| &**bytes)
    }

    pub fn extras(&self) -> impl Iterator<Item = (String, &[u8])> {
        self.extras.iter().map(|(name, bytes)| (crate::text::name(name), &**bytes))
    }

    pub fn remove_extra(&mut self, name: &str) {
        self.extras.retain(|(known, _)| *known != fixed_name(name));
    }

    pub fn add_extra(&mut self, name: &str, bytes: impl Into<Cow<'a, [u8]>>) {
        self.extras.push((fixed_name(name), bytes.into()));
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        let header = self.format.magic().len() + 8 * self.lumps.len();
        let directory = 8 + BSPX_ENTRY_BYTES * self.extras.len();
        let bodies = self.lumps.iter().chain(self.extras.iter().map(|(_, bytes)| bytes));
        let size = header + directory + bodies.map(|body| body.len() + 3).sum::<usize>();
        if i32::try_from(size).is_err() {
            return Err(Diagnostic::error("too-large", "the level is too large for a .bsp: 2 GiB"));
        }

        let mut file = Vec::with_capacity(size);
        file.extend(self.format.magic());
        file.resize(header, 0);
        for (index, lump) in self.lumps.iter().enumerate() {
            append_lump(&mut file, self.format.magic().len() + 8 * index, lump);
        }
        if !self.extras.is_empty() {
            file.extend(BSPX_MAGIC);
            file.extend((self.extras.len() as u32).to_le_bytes());
            let entries = file.len();
            file.resize(entries + BSPX_ENTRY_BYTES * self.extras.len(), 0);
            for (index, (name, lump)) in self.extras.iter().enumerate() {
                let entry = entries + BSPX_ENTRY_BYTES * index;
                file[entry..][..BSPX_NAME_BYTES].copy_from_slice(name);
                append_lump(&mut file, entry + BSPX_NAME_BYTES, lump);
            }
        }
        Ok(file)
    }
}

/// An empty lump may claim to lie anywhere.
fn slice(bytes: &[u8], start: u32, len: u32) -> Option<&[u8]> {
    if len == 0 { Some(&[]) } else { bytes.get(start as usize..)?.get(..len as usize) }
}

/// Appends `lump`, and puts its place and length in the directory at `entry`.
fn append_lump(file: &mut Vec<u8>, entry: usize, lump: &[u8]) {
    let place = [file.len(), lump.len()].map(|number| (number as u32).to_le_bytes());
    file[entry..][..8].copy_from_slice(place.as_flattened());
    file.extend_from_slice(lump);
    file.resize(file.len().next_multiple_of(4), 0);
}
