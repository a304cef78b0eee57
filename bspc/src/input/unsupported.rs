//! Keys that change the level in other compilers, and not here. None is passed over in silence.

use formats::map::Map;
use formats::{Diagnostic, Log};
use world::{Game, LightRules};

/// Each key, the value that asks for nothing, and what the mapper gets instead.
const KEYS: &[(&str, f64, &str)] = &[
    ("_lmscale", 1.0, "there is one luxel to 16 texels"),
    ("_world_units_per_luxel", 0.0, "there is one luxel to 16 texels"),
    ("_minlight_mottle", 0.0, "minimum light is even"),
    ("_minlightmottle", 0.0, "minimum light is even"),
    ("_autominlight_target", 0.0, "a buried face takes the mean light of its own model"),
    ("_dirtmode", 0.0, "dirt is sampled in a fixed pattern"),
    ("_super_detail", 0.0, "the brushes are compiled as any others"),
    ("_lightgrid", 0.0, "the level has no light grid"),
];

const HALF_LIFE_LIGHTS: [&str; 3] = ["light_environment", "light_spot", "info_texlights"];

pub fn warn(map: &Map, game: Game, log: &mut Log) {
    for entity in map.entities.iter().map(|entity| &entity.keys) {
        let mut warn = |message: String| {
            let warning = Diagnostic::warning("unsupported-key", message).at_line(entity.line);
            log.push(warning.in_entity(entity.classname()));
        };
        for (key, value) in entity.pairs().filter(|(_, value)| !value.trim().is_empty()) {
            let number = value.trim().parse::<f64>().ok();
            let known = KEYS.iter().find(|(name, ..)| name.eq_ignore_ascii_case(key));
            match known {
                Some((_, usual, _)) if number == Some(*usual) || number == Some(0.0) => {}
                Some((.., instead)) => warn(format!("`{key}` has no effect: {instead}")),
                None if key.starts_with("zhlt_") && number != Some(0.0) => {
                    warn(format!("`{key}` has no effect"));
                }
                None => {}
            }
        }
        if game.target().light == LightRules::HalfLife
            && HALF_LIFE_LIGHTS.contains(&entity.classname())
        {
            warn("this is lit by Quake's rules, and not by Half-Life's".to_owned());
        }
    }
}
