//! PCX: of 256 colours, in which Quake 2 keeps its palette, skins and skies, or of 24 bits.

use byteorder::{ByteOrder, LE};
use image::{Rgb, RgbImage};

use crate::{Diagnostic, palette};

const HEADER_LEN: usize = 128;
/// A byte with both of these bits counts a run with the others.
const RUN: u8 = 0xC0;

pub(crate) fn is_pcx(bytes: &[u8]) -> bool {
    matches!(bytes, [0x0A, 2..=5, 1, ..])
}

fn damaged(cause: &str) -> Diagnostic {
    Diagnostic::error("bad-picture", format!("cannot read the PCX picture: {cause}"))
}

/// The header, the packed pixels and the colours, of which a 24-bit picture has none.
fn parts(bytes: &[u8]) -> Result<[&[u8]; 3], Diagnostic> {
    let cut_short = || damaged("it is cut short");
    let (header, rest) = bytes.split_first_chunk::<HEADER_LEN>().ok_or_else(cut_short)?;
    match (header[3], header[65]) {
        (8, 1) => {}
        (8, 3) => return Ok([header, rest, &[]]),
        _ => return Err(damaged("it has neither 256 colours nor 24 bits")),
    }
    let (packed, colors) = rest.split_last_chunk::<{ palette::LMP_LEN }>().ok_or_else(cut_short)?;
    Ok([header, packed, colors])
}

pub(crate) fn colors(bytes: &[u8]) -> Result<&[[u8; 3]], Diagnostic> {
    match parts(bytes)?[2] {
        [] => Err(damaged("it is not of the 256-colour kind")),
        colors => Ok(colors.as_chunks().0),
    }
}

pub(crate) fn decode(bytes: &[u8]) -> Result<RgbImage, Diagnostic> {
    let [header, packed, colors] = parts(bytes)?;
    let (colors, planes) = (colors.as_chunks().0, u32::from(header[65]));
    let [left, top, right, bottom, stride] =
        [4, 6, 8, 10, 66].map(|at| u32::from(LE::read_u16(&header[at..])));
    let (width, height) = ((right + 1).saturating_sub(left), (bottom + 1).saturating_sub(top));
    crate::picture::check_size(width.max(stride), height)?;
    if width == 0 || width > stride {
        return Err(damaged("its header is damaged"));
    }
    let (mut indices, mut packed) = (Vec::new(), packed.iter().copied());
    while indices.len() < (stride * planes * height) as usize {
        let mut next = || packed.next().ok_or_else(|| damaged("it is cut short"));
        match next()? {
            count @ RUN.. => indices.resize(indices.len() + usize::from(count - RUN), next()?),
            index => indices.push(index),
        }
    }
    let color = |x, y| {
        let in_plane = |plane: u32| indices[((y * planes + plane) * stride + x) as usize];
        Rgb(if planes == 1 { colors[usize::from(in_plane(0))] } else { [0, 1, 2].map(in_plane) })
    };
    Ok(RgbImage::from_fn(width, height, color))
}

/// A picture of 16 by 16 pixels, one of each colour, as Quake 2 keeps its palette in one.
pub(crate) fn of_palette(palette: &world::Palette) -> Vec<u8> {
    let mut file = vec![0; 128];
    // Version 5, in runs, 8 bits; from (0, 0) to (15, 15); one plane of 16 bytes a row.
    file[..12].copy_from_slice(&[10, 5, 1, 8, 0, 0, 0, 0, 15, 0, 15, 0]);
    file[65..67].copy_from_slice(&[1, 16]);
    file.extend((0..=255).flat_map(|index| [0xC1, index]));
    file.push(12);
    file.extend(palette.colors.as_flattened());
    file
}
