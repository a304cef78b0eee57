//! Gives each group of lights that the game can switch a light style of its own.

use formats::Log;
use world::Entity;

use super::keys::{self, Keys};

/// Styles below this flicker in set patterns; engines keep 64 in all.
const SWITCHED: (f32, f32) = (32.0, 64.0);

pub fn is_light(entity: &Entity) -> bool {
    entity.classname().starts_with("light")
}

/// Sets `style` on each light that has a `targetname`, and `switchshadstyle` on each brush entity
/// that has `_switchableshadow`. Those of one name share a style.
pub(crate) fn assign_styles(entities: &mut [Entity], log: &mut Log) {
    let Some(world) = entities.first() else { return };
    let mut world = Keys { entity: world, log };
    let first = world.within("compilerstyle_start", 1.0..=254.0).unwrap_or(SWITCHED.0) as usize;
    let end = world.within("compilerstyle_max", 1.0..=255.0).unwrap_or(SWITCHED.1) as usize;

    let mut names: Vec<Option<String>> = Vec::new();
    for entity in entities {
        let name = entity.get("targetname").filter(|name| !name.is_empty()).map(str::to_owned);
        // In Half-Life, a style below 0 asks for the same for a brush entity's glowing faces.
        let glows = entity.brush_model().is_some()
            && entity.get("zhlt_lightflags").is_some()
            && entity.number("style").is_some_and(|style| style < 0.0);
        let key = if (is_light(entity) || glows) && name.is_some() {
            "style"
        } else if (Keys { entity, log }).is_on("switchableshadow") {
            "switchshadstyle"
        } else {
            continue;
        };
        let known = names.iter().position(|known| known.is_some() && *known == name);
        let style = first + known.unwrap_or(names.len());
        if style >= end {
            let message = format!(
                "this cannot be switched: all {} styles for switchable lights are taken",
                end.saturating_sub(first)
            );
            let help = "give lights that switch together one `targetname`, \
                or raise `_compilerstyle_max` if your engine has more than 64 styles";
            log.push(keys::warning(entity, "too-many-switchable-lights", message).with_help(help));
            continue;
        }
        names.extend(known.is_none().then_some(name));
        entity.set(key, style);
    }
}
