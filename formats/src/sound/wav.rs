//! WAV, as programs really write it: with chunks of odd length, and with no length when piped.

use super::{Recording, check_length, damaged, mean};
use crate::Diagnostic;

const INTEGERS: u16 = 1;
const FLOATS: u16 = 3;
/// The true format is further on in the chunk.
const EXTENSIBLE: u16 = 0xFFFE;
/// A program that writes to a pipe cannot go back to fill a length in. It leaves 0, or this or more.
const UNKNOWN_LENGTH: usize = 0x7FFF_0000;

pub(super) fn decode(bytes: &[u8]) -> Result<Recording, Diagnostic> {
    let chunk = |id: &[u8; 4]| chunks(bytes).find(|chunk| chunk.0 == id).map(|chunk| chunk.1);
    let format = chunk(b"fmt ").and_then(SampleFormat::parse);
    let (Some(format), Some(data)) = (format, chunk(b"data")) else {
        return Err(damaged("the WAV file is cut short or damaged"));
    };
    let sample: fn(&[u8]) -> f32 = match (format.kind, format.sample_bytes) {
        (INTEGERS, 1) => |it| (f32::from(it[0]) - 128.0) / 128.0,
        (INTEGERS, 2..=4) => signed,
        (FLOATS, 4) => |it| it.try_into().map_or(0.0, f32::from_le_bytes),
        (FLOATS, 8) => |it| it.try_into().map_or(0.0, f64::from_le_bytes) as f32,
        _ => return Err(damaged("the WAV file is compressed").with_help("save it as PCM")),
    };
    let frames = data.chunks_exact(format.channels * format.sample_bytes);
    check_length(frames.len())?;
    let samples = frames.map(|frame| mean(frame.chunks(format.sample_bytes).map(sample)));
    let samples: Vec<f32> = samples.collect();

    // Quake loops from the first cue point. Today's editors mark a loop in the sampler's chunk.
    let cue = chunk(b"cue ").and_then(|cue| u32_at(cue, 24));
    let start = cue.or_else(|| u32_at(chunk(b"smpl")?, 44)).map(|start| start as usize);
    let loop_start = start.filter(|&start| start < samples.len());
    Ok(Recording { rate: format.rate, samples, loop_start })
}

struct SampleFormat {
    kind: u16,
    channels: usize,
    rate: u32,
    sample_bytes: usize,
}

impl SampleFormat {
    fn parse(chunk: &[u8]) -> Option<Self> {
        let short = |at: usize| Some(u16::from_le_bytes(*chunk.get(at..)?.first_chunk()?));
        Some(Self {
            kind: if short(0)? == EXTENSIBLE { short(24)? } else { short(0)? },
            channels: short(2).filter(|&channels| channels > 0)?.into(),
            rate: u32_at(chunk, 4)?,
            sample_bytes: short(14)?.div_ceil(8).into(),
        })
    }
}

/// The name and the body of each chunk, up to the first that is cut short.
fn chunks(file: &[u8]) -> impl Iterator<Item = (&[u8; 4], &[u8])> {
    let mut rest = file.get(12..).unwrap_or_default();
    std::iter::from_fn(move || {
        let (id, stated) = (rest.first_chunk()?, u32_at(rest, 4)? as usize);
        rest = &rest[8..];
        let runs_to_end = id == b"data" && (stated == 0 || stated >= UNKNOWN_LENGTH);
        let len = if runs_to_end { rest.len() } else { stated };
        let body = rest.split_off(..len)?;
        // A zero should follow a chunk of odd length, but some writers forget it.
        if len % 2 == 1 {
            rest = rest.strip_prefix(&[0]).unwrap_or(rest);
        }
        Some((id, body))
    })
}

fn u32_at(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// A signed sample of up to four bytes, from -1 to 1.
fn signed(bytes: &[u8]) -> f32 {
    let mut wide = [0; 4];
    wide[4 - bytes.len()..].copy_from_slice(bytes);
    i32::from_le_bytes(wide) as f32 / 2f32.powi(31)
}
