//! Keys that change the level in other compilers, and not here. None is passed over in silence.

use formats::map::Map;
use formats::{Diagnostic, Log};

/// Each key, and what the mapper gets instead. A value of 0 asks for nothing.
const KEYS: &[(&str, &str)] = &[
    ("_super_detail", "the brushes are compiled as any others"),
    ("zhlt_customshadow", "the shadow is black"),
    ("zhlt_embedlightmap", "the light is in lightmaps, and not in textures"),
    ("zhlt_hull1", "the hull is grown by its usual box"),
    ("zhlt_hull2", "the hull is grown by its usual box"),
    ("zhlt_hull3", "the hull is grown by its usual box"),
    ("zhlt_minsmaxs", "the model's box is that of its brushes"),
    ("zhlt_transform", "the brushes stay where they are"),
];

pub fn warn(map: &Map, log: &mut Log) {
    for entity in map.entities.iter().map(|entity| &entity.keys) {
        for (key, value) in entity.pairs() {
            let asks = || value.split_whitespace().any(|word| word.parse() != Ok(0.0));
            if let Some((_, instead)) = KEYS.iter().find(|(name, _)| name.eq_ignore_ascii_case(key))
                && asks()
            {
                let warning = Diagnostic::warning(
                    "unsupported-key",
                    format!("`{key}` has no effect: {instead}"),
                );
                log.push(warning.at_line(entity.line).in_entity(entity.classname()));
            }
        }
    }
}
