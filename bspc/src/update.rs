//! New entities for a level that is compiled already, which keeps its PVS and its light.

use formats::map::Map;
use formats::search::TextureSearch;
use formats::{Diagnostic, Log};
use rustc_hash::FxHashMap;
use world::{Entity, Level};

use crate::{LightQuality, Observer, Options, VisQuality, compile};

/// Compilers round a model's box in their own ways.
const BOX_TOLERANCE: f32 = 1.5;

/// The entities of `map`, for the brush models and the light styles that `old` has.
pub fn updated_entities(
    old: &Level,
    map: &Map,
    search: &mut TextureSearch,
    observer: &dyn Observer,
    log: &mut Log,
) -> Result<Vec<Entity>, Diagnostic> {
    // The geometry is the quick part of a compile, and only it can tell whether the models match.
    let (vis, light) = (VisQuality::None, LightQuality::None);
    let options =
        Options { target: Some(old.game), vis, light, allow_leak: true, ..Options::default() };
    let new = compile(map, search, &options, observer, log)?.level;
    check_models(old, &new)?;
    if old.vertices != new.vertices {
        let message = "the level's brushes may be out of date: only its entities are updated";
        log.push(
            Diagnostic::warning("brushes-differ", message).with_note(
                "the map's have changed since, or the level comes from another compiler",
            ),
        );
    }
    let mut entities = new.into_data().entities;
    keep_styles(&old.entities, &mut entities, log);
    Ok(entities)
}

/// The entities of `level`, with a style for each light that can be switched.
pub fn entities_with_styles(level: &Level, log: &mut Log) -> Vec<Entity> {
    let mut entities = level.entities.clone();
    crate::light::assign_styles(&mut entities, log);
    entities
}

fn check_models(old: &Level, new: &Level) -> Result<(), Diagnostic> {
    let refusal = |cause: String| {
        Diagnostic::error(
            "models-changed",
            format!("the entities alone cannot be updated: {cause}"),
        )
        .with_help("compile without --only-entities")
    };
    let [before, now] = [old, new].map(|level| level.models.len() - 1);
    if before != now {
        return Err(refusal(format!("the map has {now} brush entities, and the level {before}")));
    }
    for entity in &new.entities {
        let number = entity.brush_model().filter(|&number| number > 0).unwrap_or(usize::MAX);
        let Some((old, new)) = old.models.get(number).zip(new.models.get(number)) else { continue };
        let same = old.bounds.min.abs_diff_eq(new.bounds.min, BOX_TOLERANCE)
            && old.bounds.max.abs_diff_eq(new.bounds.max, BOX_TOLERANCE);
        if !same && !new.bounds.is_empty() {
            let error = refusal("a brush entity has another shape or place".to_owned());
            return Err(error.at_line(entity.line).in_entity(entity.classname()));
        }
    }
    Ok(())
}

/// The lightmaps know a switchable light by its style, so each must keep the one that it had.
fn keep_styles(old: &[Entity], new: &mut [Entity], log: &mut Log) {
    let known: FxHashMap<_, _> = old.iter().filter_map(switched).collect();
    for entity in new {
        let Some(((key, name), _)) = switched(entity) else { continue };
        match known.get(&(key, name)) {
            Some(style) => entity.set(key, style),
            None => {
                entity.remove(key);
                let message = "this cannot be switched until the level is lit again";
                let warning = Diagnostic::warning("style-not-baked", message);
                log.push(warning.at_line(entity.line).in_entity(entity.classname()));
            }
        }
    }
}

/// For a switchable light or shadow: the key of its style and what it is known by, and the style.
fn switched(entity: &Entity) -> Option<((&'static str, String), f64)> {
    let (key, name) = match entity.classname().starts_with("light") {
        true => ("style", entity.get("targetname")?),
        false => ("switchshadstyle", entity.get("model")?),
    };
    Some(((key, name.to_owned()), entity.number(key)?))
}
