//! All of a level's strings in one run of bytes, each ended by a NUL.
//!
//! ```text
//! | the program's | temporary ones, used in turn | the map's and the save's ...
//! ```

use super::value::StringId;
use crate::error::{Error, Result};

/// `ftos` and `vtos` give strings that last until this many more are made. QuakeSpasm has 16.
const TEMPORARIES: usize = 256;
/// Room for three of the longest floats.
const TEMPORARY_SIZE: usize = 144;

pub(crate) struct Strings {
    bytes: Vec<u8>,
    first_temporary: usize,
    next_temporary: usize,
}

impl Strings {
    pub(super) fn new(program: &[u8]) -> Self {
        let first_temporary = program.len() + 1;
        let mut bytes = program.to_vec();
        bytes.resize(first_temporary + TEMPORARIES * TEMPORARY_SIZE, 0);
        Self { bytes, first_temporary, next_temporary: 0 }
    }

    /// The string, its NUL, and all that follows.
    #[inline]
    fn onward(&self, id: StringId) -> Result<&[u8]> {
        match self.bytes.get(id.0 as usize..) {
            Some(bytes @ [_, ..]) => Ok(bytes),
            _ => Err(Error::new(format!("there is no string {}", id.0))),
        }
    }

    pub fn get(&self, id: StringId) -> Result<&[u8]> {
        let bytes = self.onward(id)?;
        Ok(bytes.split(|&byte| byte == 0).next().unwrap_or(bytes))
    }

    #[inline]
    pub fn is_empty(&self, id: StringId) -> Result<bool> {
        Ok(id.0 == 0 || self.onward(id)?[0] == 0)
    }

    /// Adds the bytes that it compared to `work`.
    #[inline]
    pub fn equal(&self, a: StringId, b: StringId, work: &mut u64) -> Result<bool> {
        if a == b {
            return Ok(true);
        }
        for (a, b) in self.onward(a)?.iter().zip(self.onward(b)?) {
            if a != b || *a == 0 {
                return Ok(a == b);
            }
            *work += 1;
        }
        Ok(true)
    }

    /// A string that lasts as long as the level.
    pub fn add(&mut self, text: &[u8]) -> StringId {
        let id = StringId(self.bytes.len() as u32);
        self.bytes.extend_from_slice(text);
        self.bytes.push(0);
        id
    }

    pub fn add_temporary(&mut self, text: &[u8]) -> StringId {
        let start = self.first_temporary + self.next_temporary * TEMPORARY_SIZE;
        self.next_temporary = (self.next_temporary + 1) % TEMPORARIES;
        let len = text.len().min(TEMPORARY_SIZE - 1);
        self.bytes[start..start + len].copy_from_slice(&text[..len]);
        self.bytes[start + len] = 0;
        StringId(start as u32)
    }
}
