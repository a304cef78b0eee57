//! Frames and sound, in the forms that a browser takes.

use engine::{App, Canvas, Mixer};
use glam::Vec2;
use render::Frame;

use crate::{News, Page};

/// After a stall, no more sound than this is made up for.
const LONGEST_SOUND: f32 = 0.1;

#[derive(Default)]
pub struct Screen {
    frame: Frame,
    size: [usize; 2],
    samples: Vec<f32>,
    /// The part of a sample that is left over from the last frame.
    owed: f32,
}

impl Screen {
    pub fn size(&self) -> Vec2 {
        Vec2::from(self.size.map(|side| side as f32))
    }

    pub fn show(&mut self, app: &mut App, [width, height]: [usize; 2], page: &dyn Page) {
        self.size = [width, height];
        self.frame.resize(width, height);
        app.draw(&mut Canvas::new(&mut self.frame, width));
        to_rgba(&mut self.frame);
        page.tell_with(&News::Picture { width }, bytemuck::cast_slice(&self.frame));
    }

    pub fn sound(&mut self, mixer: &Mixer, seconds: f32, page: &dyn Page) {
        self.owed += seconds.min(LONGEST_SOUND) * Mixer::RATE as f32;
        self.samples.resize(2 * self.owed as usize, 0.0);
        self.owed = self.owed.fract();
        mixer.fill(&mut self.samples);
        if self.samples.iter().any(|&sample| sample != 0.0) {
            page.tell_with(&News::Sound { rate: Mixer::RATE }, bytemuck::cast_slice(&self.samples));
        }
    }
}

/// From `0x00RRGGBB` to the bytes of an opaque `ImageData`.
///
/// A browser optimises a function between calls, so inlined in one that runs once it would stay slow.
#[inline(never)]
pub fn to_rgba(pixels: &mut [u32]) {
    for pixel in pixels {
        *pixel = u32::from_be(*pixel << 8 | 0xFF);
    }
}
