//! What the Halfspace programs carry with them: a palette, textures, models and levels.
//! The programs themselves are in `bin/`, and what their commands share is in `cli/`.
#![forbid(unsafe_code)]

#[cfg(not(target_family = "wasm"))]
pub mod cli;
pub mod guest;
mod open;

use formats::search::Builtin;

pub use self::open::{Opened, is_bsp, open, read_level_file, to_map};

pub const BUILTIN: Builtin = Builtin {
    palette: textures::palette,
    texture_names: textures::names,
    texture: textures::find,
    model_names: models::names,
    model: models::find,
    file,
    levels: LEVELS,
};

/// Builds in the levels of these names in `maps/`.
macro_rules! levels {
    ($($name:literal),* $(,)?) => {
        const LEVELS: &[&str] = &[$(concat!("maps/", $name, ".map")),*];
        const FILES: &[&[u8]] = &[$(include_bytes!(concat!("../maps/", $name, ".map"))),*];
    };
}

// In the order of the menu.
levels! {
    "courtyard",
    "vespers",
    "house",
    "crucible",
    "lesson-corner",
    "lesson-pillars",
    "lesson-rooms",
}

fn file(name: &str) -> Option<&'static [u8]> {
    LEVELS.iter().position(|level| *level == name).map(|index| FILES[index])
}

#[cfg(test)]
mod tests {
    use formats::search::TextureSearch;
    use formats::{Log, map};
    use world::Sweep;

    use super::*;

    #[test]
    fn each_level_compiles_in_silence_and_has_room_and_a_floor_at_each_start() {
        for name in BUILTIN.levels {
            let log = &mut Log::default();
            let map = map::parse(file(name).unwrap(), log).unwrap();
            let mut options = bspc::Options::default();
            options.light = bspc::LightQuality::None;
            let search = &mut TextureSearch::in_memory(BUILTIN);
            let level = bspc::compile(&map, search, &options, &(), log).unwrap().level;
            log.append(bspc::check(&level));
            assert!(log.is_empty(), "{name}: {log:?}");
            // The lesson's maps are Quake 1, whose one solid leaf keeps their numbers small.
            assert!(level.palette == textures::palette() || name.contains("lesson"), "{name}");
            let entities = map.entities.iter().map(|entity| &entity.keys);
            for start in entities.filter(|keys| keys.classname().starts_with("info_player")) {
                let above = start.origin().unwrap().as_vec3() + glam::Vec3::Z;
                let fall = level.trace(&Sweep::player(above, above - glam::Vec3::Z * 16.0));
                assert!(fall.hit() && !fall.start_solid, "{name}:{}", start.line);
            }
        }
    }
}
