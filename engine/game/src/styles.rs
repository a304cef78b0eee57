//! Light styles: how bright each flickering, pulsing or switched light is now.

use super::{Simulation, TICKS_PER_SECOND};

impl Simulation {
    /// The brightness of each light style, where 1 is normal.
    pub fn light_styles(&self) -> impl Iterator<Item = f32> {
        // Ten letters a second, and no blending: each change makes the renderer light faces anew.
        let step = (self.state.tick / (TICKS_PER_SECOND / 10)) as usize;
        self.cast.styles.iter().zip(&self.state.dark_styles).map(move |(style, &dark)| match style
            .pattern
            .as_bytes()
        {
            _ if dark => 0.0,
            [] => 1.0,
            letters => f32::from(letters[step % letters.len()] - b'a') / f32::from(b'm' - b'a'),
        })
    }
}
