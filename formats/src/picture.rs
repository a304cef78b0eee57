//! Pictures in the common formats, decoded within limits and turned the right way up.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use crate::{Diagnostic, pcx, tiff};

const MAX_SIDE: u32 = 20_000;
/// An A1 sheet scanned at 400 dots an inch, or the photo of a 108-megapixel phone.
const MAX_PIXELS: u64 = 128_000_000;
const MAX_BYTES: u64 = 1 << 30;
const FORMATS: &str = "PNG, JPEG, WebP, BMP, GIF, TIFF, TGA, PCX or PGM";

/// Decodes a PNG, JPEG, WebP, BMP, GIF, TIFF, TGA, PCX or PNM, known by its bytes and not by its name.
pub fn decode(bytes: &[u8]) -> Result<DynamicImage, Diagnostic> {
    if pcx::is_pcx(bytes) {
        return pcx::decode(bytes).map(DynamicImage::from);
    }
    let format = format_of(bytes)?;
    let indexed = (format == ImageFormat::Tiff).then(|| tiff::Indexed::parse(bytes)).flatten();
    let bytes = indexed.as_ref().map_or(bytes, |indexed| &indexed.as_grey);
    let damaged = |cause: &dyn std::fmt::Display| {
        let kind = format!("{format:?}").to_uppercase();
        Diagnostic::error("bad-picture", format!("cannot read the {kind} picture: {cause}"))
    };
    let failed = |cause: ImageError| damaged(&cause);
    if format == ImageFormat::Jpeg && !jpeg_is_whole(bytes) {
        return Err(damaged(&"it is cut short or damaged"));
    }
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_BYTES);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(failed)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    indexed.iter().try_for_each(|indexed| check_size(indexed.width, height))?;
    if decoder.total_bytes() > MAX_BYTES {
        return Err(damaged(&"its pixels would fill more than the limit of 1 GiB"));
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut picture = DynamicImage::from_decoder(decoder).map_err(failed)?;
    if let Some(indexed) = &indexed {
        picture = indexed.paint(&picture.into_luma8()).into();
    }
    picture.apply_orientation(orientation);
    Ok(picture)
}

pub(crate) fn check_size(width: u32, height: u32) -> Result<(), Diagnostic> {
    let pixels = u64::from(width) * u64::from(height);
    if pixels == 0 {
        return Err(Diagnostic::error("bad-picture", "the picture has no pixels"));
    }
    if width.max(height) > MAX_SIDE || pixels > MAX_PIXELS {
        let message = format!(
            "the picture is {width}x{height}, and the limit is {MAX_SIDE} pixels a side \
             and {} million in all",
            MAX_PIXELS / 1_000_000
        );
        return Err(Diagnostic::error("picture-too-large", message).with_help("scale it down"));
    }
    Ok(())
}

fn format_of(bytes: &[u8]) -> Result<ImageFormat, Diagnostic> {
    // A TGA has no signature, and the first bytes of one can pass for an icon's.
    let like_tga = matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..])
        && matches!(bytes.get(16), Some(8 | 15 | 16 | 24 | 32));
    let message = match image::guess_format(bytes) {
        _ if like_tga => return Ok(ImageFormat::Tga),
        Ok(format) if format.reading_enabled() => return Ok(format),
        Ok(format) => format!("{format:?} pictures cannot be read"),
        Err(_) if bytes.is_empty() => "the file is empty".to_owned(),
        Err(_) => "this is not a picture of a known kind".to_owned(),
    };
    Err(Diagnostic::error("bad-picture", message).with_help(format!("save it as {FORMATS}")))
}

/// The decoder paints what is missing grey and says nothing, so look for the end marker ourselves.
/// It must come after the segments, one of which may hold a whole thumbnail.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xDA;
    let mut rest = &bytes[2..];
    loop {
        rest = match rest {
            [0xFF, START_OF_SCAN, ..] => return rest.windows(2).any(|pair| pair == [0xFF, 0xD9]),
            [0xFF, 0xC0..=0xFE, high, low, ..] => {
                let len = usize::from(u16::from_be_bytes([*high, *low]));
                rest.get(2 + len..).unwrap_or_default()
            }
            [_padding, after @ ..] => after,
            [] => return false,
        };
    }
}
