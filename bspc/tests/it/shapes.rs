//! Awkward geometry, held against the brute-force oracle.

use std::collections::HashMap;

use bspc::record::{Heuristic, Recipe};
use fastrand::Rng;
use formats::map::MapBrush;
use glam::{DQuat, DVec2, DVec3};
use world::{Entity, Game, Level};

use crate::oracle::Oracle;
use crate::rooms::{GAMES, Room, block, room};

fn assert_agrees(room: &Room, rays: usize) {
    for game in GAMES {
        let faults = Oracle::new(&room.saved(), &room.level(game)).faults(rays);
        assert!(faults.is_empty(), "{game:?}: {}", faults.join("\n"));
    }
}

fn turned(mut brush: MapBrush, turn: DQuat, by: DVec3) -> MapBrush {
    brush
        .faces
        .iter_mut()
        .for_each(|face| face.points = face.points.map(|point| turn * point + by));
    brush
}

fn signed(rng: &mut Rng) -> DVec3 {
    DVec3::from([(); 3].map(|()| rng.f64() * 2.0 - 1.0))
}

pub fn rubble(seed: u64) -> Room {
    let rng = &mut Rng::with_seed(seed);
    let mut rock = |texture| {
        let center = signed(rng) * DVec3::new(120.0, 120.0, 130.0) + DVec3::new(60.0, 60.0, 110.0);
        let points: Vec<_> = (0..7).map(|_| center + signed(rng) * 80.0).collect();
        MapBrush::hull(&points, texture).unwrap()
    };
    let (rocks, detail) = ([(); 8].map(|()| rock("rock")), [(); 8].map(|()| rock("moss")));
    room()
        .with(rocks)
        .with([rock("*water"), rock("clip")])
        .with_entity(Entity::new("func_detail"), detail)
}

#[test]
fn overlapping_rocks_off_the_grid_agree_with_their_brushes() {
    (0..3).for_each(|seed| assert_agrees(&rubble(seed), 600));
}

#[test]
fn each_heuristic_gives_a_true_level() {
    let mut rocks = rubble(2);
    rocks.0.entities.truncate(2);
    rocks.0.entities[0].brushes.truncate(11);
    for heuristic in Heuristic::ALL {
        let (compiled, _) =
            rocks.attempt_with(Game::Quake2, |it| it.recipe = Recipe::by(heuristic));
        let faults = Oracle::new(&rocks.saved(), &compiled.unwrap().level).faults(100);
        assert!(faults.is_empty(), "{heuristic:?}: {faults:?}");
    }
}

/// Slabs that overlap, each turned by up to `tilt`.
pub fn askew(rng: &mut Rng, tilt: f64) -> Room {
    room().with((0..8).map(|_| {
        let turn = DQuat::from_scaled_axis(signed(rng) * tilt);
        turned(block([-100, -100, 0], [100, 100, 64], "slab"), turn, signed(rng).with_z(0.0) * 60.0)
    }))
}

#[test]
fn brushes_at_slight_angles_lose_no_faces() {
    let rng = &mut Rng::with_seed(3);
    for tilt in [1e-7, 1e-5, 1e-4, 1e-3, 1e-2] {
        assert_agrees(&askew(rng, tilt), 500);
    }
}

#[test]
fn very_thin_leaves_hide_nothing() {
    // Pillars whose faces miss each other's planes by a hair slice the room into wafers.
    let pillars = (0..10).map(|n| {
        let hair = f64::from(n) * 0.003;
        let pillar = block([0, n * 44 - 220, 0], [32, n * 44 - 200, 256], "pillar");
        turned(pillar, DQuat::from_rotation_z(hair * 0.001), DVec3::X * hair)
    });
    assert_agrees(&room().with(pillars), 1500);
}

#[test]
fn a_level_turned_as_a_whole_stays_sealed() {
    let mut room = rubble(9);
    let turn = DQuat::from_scaled_axis(DVec3::new(0.01, 0.02, 0.3));
    for brush in room.0.entities.iter_mut().flat_map(|entity| &mut entity.brushes) {
        *brush = turned(brush.clone(), turn, DVec3::ZERO);
    }
    room.0.entities[1].keys.set("origin", "-130 -240 60");
    assert_agrees(&room, 600);
}

#[test]
fn a_round_hall_of_many_walls_gives_a_shallow_tree() {
    const WALLS: u32 = 1500;
    let at = |n: u32, radius| {
        DVec2::from_angle(f64::from(n % WALLS) / f64::from(WALLS) * std::f64::consts::TAU) * radius
    };
    let walls = (0..WALLS).map(|n| {
        MapBrush::prism(
            &[at(n, 4000.0), at(n + 1, 4000.0), at(n + 1, 4040.0), at(n, 4040.0)],
            0.0,
            128.0,
            "wall",
        )
    });
    let mut hall = room();
    hall.0.entities[0].brushes = walls.collect();
    let lids = [-16, 128].map(|z| block([-4100, -4100, z], [4100, 4100, z + 16], "sky"));
    let (compiled, _) =
        hall.with(lids).attempt_with(Game::Quake2, |options| options.vis = bspc::VisQuality::None);
    assert!(compiled.unwrap().level.faces.iter().all(|face| face.corners.len() <= 64));
}

/// How many more times each edge is walked one way than the other.
fn open_edges(level: &Level) -> usize {
    let mut balance = HashMap::new();
    for face in level.faces.iter() {
        let corners = &level.corners[face.corners];
        for (a, b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            *balance.entry((a.min(b), a.max(b))).or_insert(0) += if a < b { 1 } else { -1 };
        }
    }
    balance.values().filter(|&&balance| balance != 0).count()
}

#[test]
fn faces_close_up_with_no_t_junction() {
    let steps = (0..80).map(|n| block([n * 6 - 240, 200, 0], [n * 6 - 237, 256, 8 + n], "step"));
    let room = room().with(steps).with([turned(
        block([-40, -40, -8], [40, 40, 90], "crate"),
        DQuat::from_rotation_z(0.4),
        DVec3::ZERO,
    )]);
    for game in GAMES {
        let level = room.level(game);
        assert_eq!(open_edges(&level), 0);
        assert!(level.faces.iter().all(|face| face.corners.len() <= 64));
    }
}

#[test]
fn lightmaps_fit_the_original_engines() {
    let mut room = rubble(4);
    room.0.entities[0].brushes[0] = turned(
        block([-600, -600, -16], [600, 600, 0], "floor"),
        DQuat::from_rotation_z(0.3),
        DVec3::ZERO,
    );
    let level = room.level(Game::Quake1);
    assert!(level.faces.iter().all(|face| level.lightmap_extent(face).size.max_element() <= 17));
}

#[test]
fn a_plain_room_has_the_fewest_faces_that_lightmaps_allow() {
    // Floor and ceiling are 2 x 2 lightmaps of 256 units, and each wall is 2 x 1.
    let level = room().level(Game::Quake1);
    assert_eq!(level.faces.len(), 16);
    assert_eq!(level.leaves.iter().filter(|leaf| leaf.contents.is_empty()).count(), 1);
}

#[test]
fn the_level_is_the_same_on_any_number_of_threads() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| GAMES.map(|game| rubble(5).level(game)))
    };
    assert!(on(1) == on(5));
}

#[test]
fn a_floor_that_many_brushes_stand_on_is_whole() {
    let post = |n: i32| {
        block(
            [n % 15 * 28 - 170, n / 15 * 28 - 170, 0],
            [n % 15 * 28 - 160, n / 15 * 28 - 160, 9 + n],
            "post",
        )
    };
    let room = room().with_entity(Entity::new("func_detail"), (0..225).map(post));
    assert_agrees(&room, 300);
    assert_eq!(open_edges(&room.level(Game::Quake2)), 0);
}
