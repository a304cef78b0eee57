//! What stays the same from frame to frame.

use std::sync::Arc;

use world::Level;

use super::{Materials, Textures};
use crate::Settings;
use crate::quantize::Quantizer;
use crate::sky::Sky;

/// A level, made ready to be drawn.
pub(crate) struct Assets {
    pub level: Arc<Level>,
    pub textures: Textures,
    pub materials: Materials,
    pub sky: Sky,
    pub quantizer: Option<Quantizer>,
}

impl Assets {
    pub fn new(level: Arc<Level>, settings: Settings) -> Self {
        let textures = Textures::new(&level, settings.lightmaps_only);
        Self {
            materials: Materials::new(&level, &textures),
            textures,
            sky: Sky::of(&level),
            quantizer: settings.palette_look.then(|| Quantizer::new(&level.palette)),
            level,
        }
    }
}
