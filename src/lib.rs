//! What the Halfspace programs carry with them: a palette, textures and levels.
#![forbid(unsafe_code)]

#[path = "../textures/mod.rs"]
mod textures;

use formats::search::Builtin;

pub const BUILTIN: Builtin = Builtin {
    palette: textures::palette,
    texture_names: textures::names,
    texture: textures::find,
    file,
    levels: &[Builtin::LEVEL],
};

fn file(name: &str) -> Option<&'static [u8]> {
    match name {
        Builtin::LEVEL => Some(include_bytes!("../maps/courtyard.map")),
        _ => None,
    }
}
