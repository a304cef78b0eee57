//! .lit: the coloured light of a Quake 1 level, three bytes for each grey one in its .bsp.

use crate::Diagnostic;

const HEADER: &[u8] = b"QLIT\x01\0\0\0";

/// Reads the colours of a level that has `luxels` of them. It can do without, so `Err` is a warning.
pub(crate) fn read(bytes: &[u8], luxels: usize) -> Result<Vec<[u8; 3]>, Diagnostic> {
    let fault = match bytes.strip_prefix(HEADER) {
        Some(colors) if colors.len() == 3 * luxels => return Ok(colors.as_chunks().0.to_vec()),
        Some(_) => "it was made for another build of the level",
        None => "it is not a .lit file of version 1",
    };
    Err(Diagnostic::warning("bad-lit", format!("the coloured light is left out: {fault}")))
}

pub(crate) fn write(luxels: &[[u8; 3]]) -> Vec<u8> {
    [HEADER, luxels.as_flattened()].concat()
}

/// Whether Quake 1's own grey light would lose anything.
pub(crate) fn has_color(luxels: &[[u8; 3]]) -> bool {
    luxels.iter().any(|[red, green, blue]| red != green || red != blue)
}
