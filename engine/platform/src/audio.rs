//! Sound on Windows and macOS.

use tinyaudio::{OutputDevice, OutputDeviceParameters, run_output_device};

/// Plays until it is dropped. With no device, it is silent.
pub struct Audio {
    _device: Option<OutputDevice>,
}

impl Audio {
    /// `fill` writes the next stretch of sound, left then right, at `rate` samples a second.
    pub fn open(rate: u32, fill: impl FnMut(&mut [f32]) + Send + 'static) -> Self {
        let parameters = OutputDeviceParameters {
            sample_rate: rate as usize,
            channels_count: 2,
            channel_sample_count: 1536,
        };
        Self { _device: run_output_device(parameters, fill).ok() }
    }
}
