//! Sound on Windows and macOS.

use tinyaudio::{OutputDevice, OutputDeviceParameters, run_output_device};

use crate::Mixer;

/// Plays a mixer until it is dropped. With no device, it is silent.
pub(crate) struct Audio {
    _device: Option<OutputDevice>,
}

impl Audio {
    pub fn open(mixer: Mixer) -> Self {
        let parameters = OutputDeviceParameters {
            sample_rate: Mixer::RATE as usize,
            channels_count: 2,
            channel_sample_count: 1536,
        };
        Self { _device: run_output_device(parameters, move |samples| mixer.fill(samples)).ok() }
    }
}
