//! The flat pictures of a Quake game: the lumps of its gfx.wad, and its .lmp files.

use crate::Diagnostic;

const MAX_SIDE: usize = 4096;
/// The sheet of letters has no header, and is clear where it is 0.
const LETTERS: &str = "conchars";
const LETTERS_SIDE: usize = 128;

/// Numbers of the palette's colours, row by row from the top. 255 is clear.
pub struct Picture {
    pub width: usize,
    pub indices: Vec<u8>,
}

/// `name` is that of the lump or the file.
pub fn read(name: &str, bytes: &[u8]) -> Result<Picture, Diagnostic> {
    let picture = if name.eq_ignore_ascii_case(LETTERS) {
        bytes.get(..LETTERS_SIDE * LETTERS_SIDE).map(|sheet| Picture {
            width: LETTERS_SIDE,
            indices: sheet.iter().map(|&index| if index == 0 { 255 } else { index }).collect(),
        })
    } else {
        with_header(bytes)
    };
    picture.ok_or_else(|| {
        Diagnostic::error(
            "bad-picture",
            format!("`{name}` is not one of Quake's pictures, or is cut short"),
        )
    })
}

fn with_header(bytes: &[u8]) -> Option<Picture> {
    let (header, rest) = bytes.split_first_chunk::<8>()?;
    let [width, height] = [0, 1].map(|at| u32::from_le_bytes(header.as_chunks().0[at]) as usize);
    let fits = (1..=MAX_SIDE).contains(&width) && (1..=MAX_SIDE).contains(&height);
    Some(Picture { width, indices: rest.get(..fits.then(|| width * height)?)?.to_vec() })
}
