//! A level made of a WAD alone: a yard with a block of each texture, which says its name.

use formats::map::{Map, MapBrush, MapEntity, Projection};
use formats::wad::Wad;
use formats::{Diagnostic, Log};
use glam::{DVec2, DVec3};
use world::{Entity, Game, Texture};

const MOST: usize = 512;
const BLOCK: f64 = 64.0;
/// From one block to the next.
const PITCH: f64 = 192.0;
/// The compiler would obey these, and not show them.
const TOOLS: [&str; 6] = ["clip", "hint", "hintskip", "origin", "skip", "trigger"];

pub fn map(wad: &[u8], log: &mut Log) -> Result<Map, Diagnostic> {
    let mut textures = Wad::parse(wad.to_vec())?.textures().collect::<Result<Vec<_>, _>>()?;
    textures.retain(|texture| !TOOLS.contains(&texture.name.to_lowercase().as_str()));
    textures.sort_by_key(|texture| texture.name.to_lowercase());
    if textures.is_empty() {
        return Err(Diagnostic::error("empty-wad", "this WAD has no textures to show"));
    }
    if textures.len() > MOST {
        let message = format!("only the first {MOST} of {} textures are shown", textures.len());
        log.push(Diagnostic::note("large-wad", message));
        textures.truncate(MOST);
    }
    let across = (textures.len() as f64).sqrt().ceil() as usize;
    let far = across as f64 * PITCH + 2.0 * BLOCK;
    let start = format!("{} {} 24", -BLOCK, far / 2.0 - BLOCK / 2.0);
    let mut entities = vec![
        yard(DVec3::new(-2.0 * BLOCK, -BLOCK, 0.0), DVec3::new(far, far, 4.0 * BLOCK)),
        entity(Entity::new("info_player_start").with("origin", start), []),
    ];
    for (index, texture) in textures.iter().enumerate() {
        let place = DVec2::new((index / across) as f64, (index % across) as f64);
        entities.extend(exhibit(texture, (place * PITCH + BLOCK).extend(0.0)));
    }
    Ok(Map { game: Some(Game::Quake1), entities })
}

fn entity(keys: Entity, brushes: impl IntoIterator<Item = MapBrush>) -> MapEntity {
    MapEntity { keys, brushes: brushes.into_iter().collect() }
}

/// A floor and four walls around the box from `min` to `max`, under the sky.
fn yard(min: DVec3, max: DVec3) -> MapEntity {
    let sides = [(DVec3::X, ["stone"; 2]), (DVec3::Y, ["stone"; 2]), (DVec3::Z, ["paving", "sky"])];
    let brushes = sides.into_iter().flat_map(|(axis, [low, high])| {
        let (thickness, depth) = (axis * 16.0, axis * (max - min));
        [
            MapBrush::cuboid(min - thickness, max - depth, low),
            MapBrush::cuboid(min + depth, max + thickness, high),
        ]
    });
    let world = Entity::new("worldspawn").with("_minlight", 190).with("_sunlight", 200);
    entity(world.with("_sunlight_mangle", "25 -60 0"), brushes)
}

fn exhibit(texture: &Texture, corner: DVec3) -> [MapEntity; 2] {
    let mut block = MapBrush::cuboid(corner, corner + BLOCK, &texture.name);
    let scale = DVec2::splat(BLOCK / f64::from(texture.width.max(texture.height)));
    for face in &mut block.faces {
        face.projection = Projection::Standard { shift: DVec2::ZERO, rotation: 0.0, scale };
    }
    let label = format!("{}  {}x{}", texture.name, texture.width, texture.height);
    let near = DVec3::new(32.0, 32.0, 0.0);
    [
        entity(Entity::new("func_detail"), [block]),
        entity(
            Entity::new("trigger_multiple").with("message", label).with("wait", 2),
            [MapBrush::cuboid(corner - near, corner + near + BLOCK, "trigger")],
        ),
    ]
}
