//! What lies around a map's text in its file: a byte order mark, end-of-file marks, and UTF-16.

use std::borrow::Cow;

use formats::{Diagnostic, text};

const BOM: &[u8] = "\u{FEFF}".as_bytes();

#[derive(Clone, Debug, Default)]
pub(super) struct Encoding {
    has_bom: bool,
    utf16: Option<Utf16>,
}

#[derive(Clone, Debug)]
struct Utf16 {
    big_endian: bool,
    /// Half a character at the end, as when a byte-wise tool has added a line end.
    odd: Vec<u8>,
}

impl Encoding {
    /// How `file` is encoded, and its text as the parser wants it.
    pub fn unwrap(file: &[u8]) -> Result<(Self, Vec<u8>), Diagnostic> {
        let (mut text, mut utf16) = (Cow::Borrowed(file), None);
        if let Cow::Owned(_) = text::unwrap_file(file) {
            let big_endian = matches!(file, [0xFE | 0, ..]);
            let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
            let (pairs, odd) = file.as_chunks();
            let decoded: Result<String, _> =
                char::decode_utf16(pairs.iter().copied().map(unit)).collect();
            let damaged = |_| {
                Diagnostic::error("bad-text", "the file is UTF-16, but has a damaged character")
                    .with_help("save it again from a text editor, best as UTF-8")
            };
            text = decoded.map_err(damaged)?.into_bytes().into();
            utf16 = Some(Utf16 { big_endian, odd: odd.to_vec() });
        }
        let bare = text.strip_prefix(BOM);
        Ok((Self { has_bom: bare.is_some(), utf16 }, bare.unwrap_or(&text).to_vec()))
    }

    /// The file that holds what `write` writes.
    pub fn wrap(&self, write: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
        let mut bytes = if self.has_bom { BOM.to_vec() } else { Vec::new() };
        write(&mut bytes);
        let Some(Utf16 { big_endian, odd }) = &self.utf16 else { return bytes };
        let pair = if *big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
        text::decode(&bytes).encode_utf16().flat_map(pair).chain(odd.iter().copied()).collect()
    }
}
