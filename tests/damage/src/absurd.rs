//! Files that break no rule of their format, but that nobody would make.

use damage::Case;
use damage::room::{point, shell};
use fastrand::Rng;
use formats::map::{Map, MapBrush, Projection};
use glam::{DVec2, DVec3, Vec3Swizzles, dvec3, ivec2};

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

/// All in one place. Those named `all` are set off as play begins.
fn with_many(class: &str, keys: &[(&str, &str)], count: usize) -> Map {
    let mut entity = point(class, DVec3::ZERO);
    entity.brushes.extend(class.starts_with("func_").then(block));
    keys.iter().for_each(|(key, value)| entity.keys.set(key, value));
    let mut start = point("trigger_always", DVec3::ZERO);
    start.keys.set("target", "all");
    room_with(|map| map.entities.extend(std::iter::repeat_n(entity, count).chain([start])))
}

/// Land that is not detail, so that thousands of clusters see each other.
fn open_land() -> Map {
    const CELLS: i32 = 68;
    let (mut map, mut rng) = (shell(dvec3(4352.0, 4352.0, 256.0), "sky1"), Rng::with_seed(1));
    map.entities[1] = point("info_player_start", DVec3::ZERO);
    for cell in (0..CELLS * CELLS).map(|at| ivec2(at % CELLS, at / CELLS) - CELLS / 2) {
        let min = (cell * 128).as_dvec2();
        let top = (min + 128.0).extend(f64::from(rng.i32(-240..-100)));
        map.entities[0].brushes.push(MapBrush::cuboid(min.extend(-256.0), top, "grass"));
    }
    map
}

/// Thousands of entities that all show one brush model of thousands of faces.
fn shared_model() -> Map {
    let mut map = with_many("func_illusionary", &[("model", "*1")], 9000);
    map.entities.iter_mut().skip(3).for_each(|entity| entity.brushes.clear());
    map.entities[3].brushes.extend((0..1600).map(|at| {
        let min = (ivec2(at % 40, at / 40) * 4 - 80).extend(50).zxy().as_dvec3() - DVec3::Z * 40.0;
        MapBrush::cuboid(min, min + 2.0, "brick")
    }));
    map
}

pub fn cases() -> Vec<Case> {
    let maps = [
        ("far", shell(DVec3::splat(1e12), "brick")),
        ("vast", shell(DVec3::splat(1e6), "brick")),
        ("tiny-texels", with_scale(1e-6)),
        ("huge-texels", with_scale(1e30)),
        ("land", open_land()),
        ("brushes", room_with(|map| map.entities[0].brushes.extend(vec![block(); 3000]))),
        ("models", shared_model()),
        ("lights", with_many("light", &[], 3000)),
        ("enemies", with_many("enemy_ghoul", &[], 300)),
        ("crates", with_many("func_crate", &[], 1000)),
        ("relays", with_many("trigger_relay", &[("targetname", "all"), ("target", "all")], 3000)),
        ("emitters", with_many("misc_emitter", &[("count", "1e9")], 3000)),
    ];
    maps.map(|(name, map)| Case::of(&format!("{name}.map"), map.to_text())).into()
}
