//! Tiny maps to record.

use fastrand::Rng;
use formats::map::{Map, MapBrush, MapEntity};
use glam::{DQuat, DVec3, IVec3};
use world::{Entity, Game};

pub const GAMES: [Game; 2] = [Game::Quake1, Game::Quake2];

pub fn block(min: [i32; 3], max: [i32; 3], texture: &str) -> MapBrush {
    MapBrush::cuboid(IVec3::from(min).into(), IVec3::from(max).into(), texture)
}

/// Open from (-256 -256 0) to (256 256 256), but for `furniture`. Brush 5 is the wall at +x.
pub fn room(furniture: impl IntoIterator<Item = MapBrush>) -> Map {
    let mut brushes = vec![
        block([-272, -272, -16], [272, 272, 0], "floor"),
        block([-272, -272, 256], [272, 272, 272], "ceiling"),
        block([-272, -272, 0], [272, -256, 256], "wall"),
        block([-272, 256, 0], [272, 272, 256], "wall"),
        block([-272, -256, 0], [-256, 256, 256], "wall"),
        block([256, -256, 0], [272, 256, 256], "wall"),
    ];
    brushes.extend(furniture);
    let start = Entity::new("info_player_start").with("origin", "-200 -200 40");
    let world = MapEntity { keys: Entity::new("worldspawn"), brushes };
    Map { game: None, entities: vec![world, MapEntity { keys: start, brushes: Vec::new() }] }
}

fn signed(rng: &mut Rng) -> DVec3 {
    DVec3::from([(); 3].map(|()| rng.f64() * 2.0 - 1.0))
}

/// Rocks off the grid that overlap: structure, water, clip and detail.
pub fn rubble(seed: u64) -> Map {
    let rng = &mut Rng::with_seed(seed);
    let mut rock = |texture| {
        let center = signed(rng) * DVec3::new(120.0, 120.0, 130.0) + DVec3::new(60.0, 60.0, 110.0);
        let points: Vec<_> = (0..7).map(|_| center + signed(rng) * 80.0).collect();
        MapBrush::hull(&points, texture).unwrap()
    };
    let (rocks, detail) = (["rock"; 8].map(&mut rock), ["moss"; 8].map(&mut rock));
    let mut map = room(rocks.into_iter().chain(["*water", "clip"].map(rock)));
    map.entities.push(MapEntity { keys: Entity::new("func_detail"), brushes: detail.into() });
    map
}

/// Slabs that overlap, each turned by up to `tilt`.
pub fn askew(rng: &mut Rng, tilt: f64) -> Map {
    room((0..8).map(|_| {
        let turn = DQuat::from_scaled_axis(signed(rng) * tilt);
        let shift = signed(rng).with_z(0.0) * 60.0;
        let mut slab = block([-100, -100, 0], [100, 100, 64], "slab");
        for face in &mut slab.faces {
            face.points = face.points.map(|point| turn * point + shift);
        }
        slab
    }))
}
