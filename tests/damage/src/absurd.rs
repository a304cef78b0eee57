//! Files that break no rule of their format, but that nobody would make.

use damage::Case;
use damage::room::{point, shell};
use formats::map::{Map, MapBrush, Projection};
use glam::{DVec2, DVec3, dvec3};

const ROOM: DVec3 = dvec3(256.0, 256.0, 128.0);

fn block() -> MapBrush {
    MapBrush::cuboid(DVec3::ZERO, DVec3::splat(32.0), "brick")
}

fn room_with(change: impl FnOnce(&mut Map)) -> Map {
    let mut map = shell(ROOM, "brick");
    change(&mut map);
    map
}

fn with_scale(scale: f64) -> Map {
    room_with(|map| {
        let (shift, scale) = (DVec2::ZERO, DVec2::splat(scale));
        for face in map.entities[0].brushes.iter_mut().flat_map(|brush| &mut brush.faces) {
            face.projection = Projection::Standard { shift, rotation: 0.0, scale };
        }
    })
}

fn with_many(class: &str, count: usize) -> Map {
    room_with(|map| map.entities.extend(vec![point(class, DVec3::ZERO); count]))
}

pub fn cases() -> Vec<Case> {
    let maps = [
        ("far", shell(DVec3::splat(1e12), "brick")),
        ("vast", shell(DVec3::splat(1e6), "brick")),
        ("tiny-texels", with_scale(1e-6)),
        ("huge-texels", with_scale(1e30)),
        ("brushes", room_with(|map| map.entities[0].brushes.extend(vec![block(); 3000]))),
        ("lights", with_many("light", 3000)),
        ("enemies", with_many("enemy_ghoul", 1000)),
    ];
    maps.map(|(name, map)| Case::of(&format!("{name}.map"), map.to_text())).into()
}
