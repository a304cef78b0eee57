//! Sounds: WAV and Ogg Vorbis, mixed down to one channel.

mod vorbis;
mod wav;

use std::io::Cursor;
use std::sync::Arc;

use lewton::inside_ogg::OggStreamReader;

use crate::Diagnostic;

/// Ten minutes at 48 kHz.
const MAX_SAMPLES: usize = 28_800_000;

/// One channel of sound.
#[derive(Clone, Debug, PartialEq)]
pub struct Recording {
    /// Samples a second.
    pub rate: u32,
    /// From -1 to 1.
    pub samples: Vec<f32>,
    /// The sample that it goes back to at its end, if the file marks a loop.
    pub loop_start: Option<usize>,
}

/// Decodes a WAV or an Ogg Vorbis file, known by its bytes and not by its name.
pub fn decode(bytes: &[u8]) -> Result<Recording, Diagnostic> {
    let recording = match bytes.first_chunk() {
        Some(b"RIFF") => wav::decode(bytes)?,
        Some(b"OggS") => ogg(bytes)?,
        _ => return Err(damaged("this is not a WAV or an Ogg Vorbis file")),
    };
    if recording.samples.is_empty() || !(1_000..=384_000).contains(&recording.rate) {
        return Err(damaged("it has no samples, or no usable rate"));
    }
    Ok(recording)
}

fn ogg(bytes: &[u8]) -> Result<Recording, Diagnostic> {
    let mut reader = open_ogg(bytes)?;
    let mut samples = Vec::new();
    while let Some(packet) = reader.read_dec_packet_itl().map_err(damaged)? {
        let frames = packet.chunks(reader.ident_hdr.audio_channels.into());
        samples.extend(frames.map(|frame| mean(frame.iter().map(|&it| f32::from(it) / 32768.0))));
        check_length(samples.len())?;
    }
    Ok(Recording { rate: reader.ident_hdr.audio_sample_rate, samples, loop_start: None })
}

fn mean(channels: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = channels.len() as f32;
    let mean = channels.sum::<f32>() / count;
    if mean.is_nan() { 0.0 } else { mean.clamp(-1.0, 1.0) }
}

fn check_length(samples: usize) -> Result<(), Diagnostic> {
    if samples <= MAX_SAMPLES {
        return Ok(());
    }
    let message = format!("the sound is longer than the limit of {MAX_SAMPLES} samples");
    Err(Diagnostic::error("sound-too-long", message))
}

fn damaged(cause: impl ToString) -> Diagnostic {
    Diagnostic::error("bad-sound", cause.to_string())
}

/// An Ogg Vorbis file that is decoded as it is played, round and round.
pub struct Music {
    file: Arc<[u8]>,
    reader: OggStreamReader<Cursor<Arc<[u8]>>>,
    /// What is left of the last packet, last first.
    frames: Vec<[f32; 2]>,
}

impl Music {
    pub fn new(file: Arc<[u8]>) -> Result<Self, Diagnostic> {
        Ok(Self { reader: open_ogg(file.clone())?, file, frames: Vec::new() })
    }

    /// Frames a second.
    pub fn rate(&self) -> u32 {
        self.reader.ident_hdr.audio_sample_rate
    }

    /// Left and right. `None` if the file is damaged here, or has no sound at all.
    pub fn next_frame(&mut self) -> Option<[f32; 2]> {
        let mut has_restarted = false;
        while self.frames.is_empty() {
            match self.reader.read_dec_packet_itl().ok()? {
                Some(packet) => {
                    let frames =
                        packet.chunks_exact(self.reader.ident_hdr.audio_channels.into()).rev();
                    self.frames.extend(frames.map(|it| {
                        [it[0], it[1.min(it.len() - 1)]].map(|it| f32::from(it) / 32768.0)
                    }));
                }
                None if std::mem::replace(&mut has_restarted, true) => return None,
                None => self.reader = OggStreamReader::new(Cursor::new(self.file.clone())).ok()?,
            }
        }
        self.frames.pop()
    }
}

fn open_ogg<T: AsRef<[u8]>>(file: T) -> Result<OggStreamReader<Cursor<T>>, Diagnostic> {
    if !vorbis::has_sound_headers(file.as_ref()) {
        return Err(damaged("a header gives a size that is more than it holds, or than the limit"));
    }
    OggStreamReader::new(Cursor::new(file)).map_err(damaged)
}
