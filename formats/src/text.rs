//! Text in files that name no encoding.
//!
//! Quake's upper 128 characters are gold letters, and an engine must get the very bytes that the
//! mapper wrote. So a byte that is not part of UTF-8 is held as the private character U+E000 plus
//! its value, which is also how DarkPlaces and FTE spell Quake's letters in Unicode.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

const FIRST_PRIVATE: u32 = 0xE000;

/// The text of `bytes`, from which [`encode`] gives them back.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let private = |&byte: &u8| char::from_u32(FIRST_PRIVATE + u32::from(byte));
    let chunks = bytes.utf8_chunks();
    chunks.flat_map(|c| c.valid().chars().chain(c.invalid().iter().filter_map(private))).collect()
}

pub fn encode(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for c in text.chars() {
        match held_byte(c) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}

/// `text` for a person or a file system: the bytes that [`decode`] held are taken as Latin-1.
pub fn readable(text: &str) -> String {
    text.chars().map(|c| held_byte(c).map_or(c, char::from)).collect()
}

/// The name of a texture or a file, in UTF-8 or Latin-1, up to its first NUL.
pub(crate) fn name(bytes: &[u8]) -> String {
    let bytes = bytes.split(|&byte| byte == 0).next().unwrap_or(bytes);
    match decode(bytes) {
        Cow::Borrowed(name) => name.to_owned(),
        Cow::Owned(name) => readable(&name),
    }
}

fn held_byte(c: char) -> Option<u8> {
    u8::try_from(u32::from(c).checked_sub(FIRST_PRIVATE)?).ok().filter(|byte| !byte.is_ascii())
}

/// The text of a file, for reading only: with each line ended by `\n`, whatever its system.
pub fn read(file: &[u8]) -> String {
    readable(&decode(&unwrap_file(file))).replace("\r\n", "\n").replace('\r', "\n")
}

/// A text file without its byte order mark and end-of-file marks, and in UTF-8 if the mark said
/// UTF-16. Other bytes stay as they are: they may be gold letters.
pub fn unwrap_file(file: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(file) {
        None => without_end_marks(file).into(),
        Some((encoding, mark)) if encoding == UTF_8 => without_end_marks(&file[mark..]).into(),
        Some((utf16, _)) => {
            // A tool that works on bytes may have added half a character.
            let (text, ..) = utf16.decode(&file[..file.len() & !1]);
            without_end_marks(text.as_bytes()).to_vec().into()
        }
    }
}

fn without_end_marks(bytes: &[u8]) -> &[u8] {
    const CTRL_Z: u8 = 0x1A;
    let last = bytes.iter().rposition(|&b| b != CTRL_Z && b != 0 && !b.is_ascii_whitespace());
    &bytes[..last.map_or(0, |last| last + 1)]
}
