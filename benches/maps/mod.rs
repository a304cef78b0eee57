//! Maps of any size, made from a fixed seed, for the compiler's benchmarks.

use fastrand::Rng;
use formats::map::{Map, MapBrush, MapEntity};
use formats::search::Builtin;
use glam::{DVec2, DVec3};
use world::Entity;

/// Rolling hills of `side` × `side` squares under a sky. None of it is detail, which makes it the
/// worst case for vis.
pub fn hills(side: u32) -> Map {
    const SQUARE: f64 = 128.0;
    const SKY: f64 = 896.0;
    let mut rng = Rng::with_seed(1);
    let waves = [(); 6].map(|()| {
        (1.4 * (DVec2::new(rng.f64(), rng.f64()) - 0.5), rng.f64() * std::f64::consts::TAU)
    });
    let ground = |x: u32, y: u32| {
        let at = DVec2::new(x.into(), y.into());
        let swell: f64 = waves.iter().map(|(wave, phase)| (wave.dot(at) + phase).sin()).sum();
        (at * SQUARE).extend(400.0 + 4.0 * (swell * 16.0).round())
    };
    let size = DVec2::splat(f64::from(side) * SQUARE).extend(SKY);
    let mut brushes = shell(size, "sky");
    for (x, y) in (0..side).flat_map(|x| (0..side).map(move |y| (x, y))) {
        for third in [ground(x + 1, y), ground(x, y + 1)] {
            let top = [ground(x, y), ground(x + 1, y + 1), third];
            let corners = [top, top.map(|corner| corner.with_z(0.0))].concat();
            brushes.extend(MapBrush::hull(&corners, "grass"));
        }
    }
    let world = worldspawn().with("_sunlight", 200).with("_sunlight_mangle", "30 -50 0");
    let start =
        point("info_player_start", ground(side / 2, side / 2) + DVec3::new(8.0, 24.0, 96.0));
    Map { game: None, entities: vec![MapEntity { keys: world, brushes }, start] }
}

/// A grid of `across` × `along` lit rooms, each with two doors, a pillar and a flight of steps.
pub fn rooms(across: u32, along: u32) -> Map {
    const ROOM: DVec3 = DVec3::new(384.0, 384.0, 192.0);
    let mut rng = Rng::with_seed(1);
    let mut brushes = shell(ROOM * DVec3::new(across.into(), along.into(), 1.0), "stone");
    let mut points = vec![point("info_player_start", DVec3::new(48.0, 48.0, 32.0))];
    for (x, y) in (0..across).flat_map(|x| (0..along).map(move |y| (x, y))) {
        let corner = ROOM * DVec3::new(x.into(), y.into(), 0.0);
        let mut block = |min: DVec3, max: DVec3, texture| {
            brushes.push(MapBrush::cuboid(corner + min, corner + max, texture));
        };
        for (run, thickness) in [(DVec3::X, DVec3::Y * 16.0), (DVec3::Y, DVec3::X * 16.0)] {
            let door = 32.0 * f64::from(rng.u8(1..10));
            let (jambs, top) = ([run * door, run * (door + 64.0)], thickness + DVec3::Z * ROOM.z);
            block(DVec3::ZERO, jambs[0] + top, "brick");
            block(jambs[0] + DVec3::Z * 112.0, jambs[1] + top, "brick");
            block(jambs[1], run * ROOM + top, "brick");
        }
        for step in [1.0, 2.0, 3.0] {
            let min = DVec3::new(224.0 + 24.0 * step, 96.0, 0.0);
            block(min, DVec3::new(336.0, 192.0, 16.0 * step), "stone");
        }
        let pillar = corner.truncate() + DVec2::new(16.0 * f64::from(rng.u8(6..13)), 272.0);
        let outline =
            [(24, 8), (8, 24), (-8, 24), (-24, 8), (-24, -8), (-8, -24), (8, -24), (24, -8)];
        let outline = outline.map(|(x, y)| pillar + DVec2::new(x.into(), y.into()));
        brushes.push(MapBrush::prism(&outline, 0.0, ROOM.z, "marble"));
        points.push(point("light", corner + DVec3::new(192.0, 176.0, 144.0)));
    }
    let world = MapEntity { keys: worldspawn(), brushes };
    Map { game: None, entities: [world].into_iter().chain(points).collect() }
}

/// Six walls around the box from the origin to `size`.
fn shell(size: DVec3, texture: &str) -> Vec<MapBrush> {
    let walls = DVec3::AXES.into_iter().flat_map(|axis| {
        let (thickness, face) = (axis * 16.0, size - size * axis);
        [(-thickness, face), (size * axis, size + thickness)]
    });
    walls.map(|(min, max)| MapBrush::cuboid(min, max, texture)).collect()
}

fn worldspawn() -> Entity {
    Entity::new("worldspawn").with("wad", Builtin::WAD)
}

fn point(classname: &str, at: DVec3) -> MapEntity {
    let keys = Entity::new(classname).with("origin", format!("{} {} {}", at.x, at.y, at.z));
    MapEntity { keys, brushes: Vec::new() }
}
