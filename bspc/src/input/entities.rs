//! Sorts a map's entities: which are exported, which are part of the world, which become models.

use formats::map::Map;
use formats::{Diagnostic, Log};
use rustc_hash::FxHashMap;
use world::{Entity, Game};

use super::Input;

/// An entity of the finished level, and the map's entities whose brushes it gets.
#[derive(Clone)]
pub struct Part {
    pub keys: Entity,
    /// Indices into the map's entities.
    pub owners: Vec<usize>,
}

/// Classes that only the compiler knows. Their brushes are the world's.
const WORLD_CLASSES: [&str; 7] = [
    "worldspawn",
    "func_group",
    "func_detail",
    "func_detail_wall",
    "func_detail_fence",
    "func_detail_illusionary",
    "func_illusionary_visblocker",
];

pub fn is_class(entity: &Entity, class: &str) -> bool {
    entity.classname().eq_ignore_ascii_case(class)
}

/// The game that a map was made for, as far as the map tells.
pub fn game(map: &Map) -> Game {
    let world = map.world().cloned().unwrap_or_default();
    let asked = [
        ("_q2bsp", Game::Quake2),
        ("_qbism", Game::Quake2),
        ("_hlbsp", Game::HalfLife),
        ("_hexen2", Game::Hexen2),
    ];
    let asked = asked.into_iter().find(|(key, _)| world.is_set(key)).map(|(_, game)| game);
    let entities = || map.entities.iter().map(|entity| &entity.keys);
    let has_wad = || entities().any(|keys| keys.get("wad").or(keys.get("_wad")).is_some());
    asked.or(map.game).unwrap_or_else(|| match () {
        _ if map.faces().any(|face| face.flags.is_some()) => Game::Quake2,
        _ if entities().any(is_half_lifes) => Game::HalfLife,
        _ if is_hexen2s(&world) => Game::Hexen2,
        _ if has_wad() => Game::Quake1,
        _ => Game::Quake2,
    })
}

/// Hammer and J.A.C.K. name no game, but they fill in the keys that its entities have.
fn is_half_lifes(entity: &Entity) -> bool {
    let wads = entity.get("wad").unwrap_or_default().to_ascii_lowercase();
    ["halflife.wad", "zhlt.wad", "sdhlt.wad", "cstrike.wad"].iter().any(|wad| wads.contains(wad))
        || matches!(entity.classname(), "light_environment" | "info_texlights")
        || entity.get("MaxRange").is_some()
        || entity.get("rendermode").is_some() && entity.get("renderamt").is_some()
        || entity.classname().starts_with("light") && entity.numbers("_light").count() == 4
}

fn is_hexen2s(world: &Entity) -> bool {
    world.get("CD").is_some() && world.get("MIDI").is_some()
}

/// The keys of the groups and detail entities that light or vis may go by, each set once; and for
/// each entity of the map, the number of its own among them.
pub fn groups(input: &Input) -> (Vec<Entity>, Vec<Option<u32>>) {
    let (mut groups, mut known) = (Vec::new(), FxHashMap::default());
    let mut numbers = vec![None; input.entities.len()];
    for owner in input.world().chunk_by(|a, b| a.entity == b.entity).map(|it| it[0].entity as usize)
    {
        let entity = &input.entities[owner];
        if !is_class(entity, "worldspawn") {
            let keys = without_editor_keys(entity);
            let pairs: Vec<_> =
                keys.pairs().map(|(key, value)| format!("{key}\n{value}")).collect();
            numbers[owner] = Some(*known.entry(pairs).or_insert_with(|| {
                groups.push(keys);
                groups.len() as u32 - 1
            }));
        }
    }
    (groups, numbers)
}

/// Gives each entity with `zhlt_usemodel` the model of the one that it names.
pub fn share_models(parts: &mut [Part], log: &mut Log) {
    let named =
        parts.iter().filter_map(|it| Some((it.keys.get("targetname")?, it.keys.get("model")?)));
    let models: FxHashMap<String, String> =
        named.map(|(name, model)| (name.into(), model.into())).collect();
    for keys in parts.iter_mut().map(|part| &mut part.keys) {
        let Some(name) = used_model(keys) else { continue };
        match models.get(name) {
            Some(model) => keys.set("model", model),
            None => {
                let message = format!("no brush entity is called `{name}`, so this has no model");
                let warning = Diagnostic::warning("no-such-model", message).at_line(keys.line);
                log.push(warning.in_entity(keys.classname()));
            }
        }
    }
}

pub fn used_model(entity: &Entity) -> Option<&str> {
    entity.get("zhlt_usemodel").filter(|name| !name.is_empty() && *name != "null")
}

/// The entities of the level, with the world first.
pub fn parts(map: &Map, log: &mut Log) -> Result<Vec<Part>, Diagnostic> {
    let world = map.world().ok_or_else(no_worldspawn)?;
    let layers = Layers::new(map, world);
    let mut parts = vec![Part { keys: without_editor_keys(world), owners: Vec::new() }];
    for (index, entity) in map.entities.iter().enumerate() {
        let keys = &entity.keys;
        if layers.omit(keys) {
            continue;
        }
        let has_brushes = !keys.is_set("_omitbrushes");
        if WORLD_CLASSES.iter().any(|class| is_class(keys, class)) {
            parts[0].owners.extend(has_brushes.then_some(index));
        } else if keys.classname().is_empty() {
            let message = "an entity has no `classname`, and is left out";
            log.push(Diagnostic::warning("no-classname", message).at_line(keys.line));
        } else if is_class(keys, "func_areaportal") {
            parts[0].owners.push(index);
            parts.push(Part { keys: without_editor_keys(keys), owners: Vec::new() });
        } else {
            let owners =
                if has_brushes && !entity.brushes.is_empty() { vec![index] } else { Vec::new() };
            parts.push(Part { keys: without_editor_keys(keys), owners });
        }
    }
    Ok(parts)
}

/// Gives each `func_areaportal` its number, from 1, and lists their indices in the map.
pub fn number_area_portals(map: &Map, parts: &mut [Part]) -> Vec<u32> {
    let is_portal = |entity: &Entity| is_class(entity, "func_areaportal");
    let portals = parts.iter_mut().filter(|part| is_portal(&part.keys));
    portals.zip(1..).for_each(|(part, number)| part.keys.set("style", number));
    let owners = parts[0].owners.iter().filter(|&&owner| is_portal(&map.entities[owner].keys));
    owners.map(|&owner| owner as u32).collect()
}

fn no_worldspawn() -> Diagnostic {
    Diagnostic::error("no-worldspawn", "the map has no `worldspawn` entity")
        .with_help("a map starts with { \"classname\" \"worldspawn\" and the world's brushes }")
}

/// TrenchBroom's keys mean nothing to a game, and some are too long for its parser.
fn without_editor_keys(entity: &Entity) -> Entity {
    let mut kept = entity.clone();
    let editor_keys = entity.pairs().filter(|(key, _)| key.starts_with("_tb_"));
    editor_keys.for_each(|(key, _)| kept.remove(key));
    kept
}

/// For each entity of the map, the first one that is lit by the same keys. Their faces may merge.
pub fn lit_alike(map: &Map) -> Vec<u32> {
    let mut firsts = FxHashMap::default();
    let entities = map.entities.iter().map(|entity| &entity.keys);
    let alike = entities.zip(0..).map(|(entity, index)| {
        let for_light =
            |key: &str| key.starts_with('_') && !key.starts_with("_tb_") || key == "alpha";
        let mut keys: Vec<_> = entity.pairs().filter(|(key, _)| for_light(key)).collect();
        if is_class(entity, "worldspawn") {
            // The world's other keys hold for all its groups too.
            keys.retain(|(key, _)| key.starts_with("_phong"));
        }
        keys.sort_unstable();
        *firsts.entry((keys, is_class(entity, "func_detail_illusionary"))).or_insert(index)
    });
    alike.collect()
}

/// TrenchBroom's layers and groups, which are `func_group`s that others name as their parent.
struct Layers<'a> {
    by_id: FxHashMap<&'a str, &'a Entity>,
    /// The default layer keeps its settings here.
    world: &'a Entity,
}

impl<'a> Layers<'a> {
    fn new(map: &'a Map, world: &'a Entity) -> Self {
        let entities = map.entities.iter().map(|entity| &entity.keys);
        let by_id = entities.filter_map(|entity| Some((entity.get("_tb_id")?, entity))).collect();
        Self { by_id, world }
    }

    fn omit(&self, entity: &'a Entity) -> bool {
        /// Stops at groups that hold each other.
        const MAX_NESTING: usize = 256;
        let parent = |child: &&'a Entity| {
            self.by_id.get(child.get("_tb_group").or(child.get("_tb_layer"))?).copied()
        };
        let mut ancestry = std::iter::successors(Some(entity), parent).take(MAX_NESTING);
        let layer = ancestry.find(|entity| entity.get("_tb_type") == Some("_tb_layer"));
        layer.unwrap_or(self.world).is_set("_tb_layer_omit_from_export")
    }
}
