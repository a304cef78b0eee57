//! Patches, against whole compiles of the same maps.

use bspc::Inventory;
use fastrand::Rng;
use formats::search::{Builtin, TextureSearch};
use glam::Vec3;
use hall::{Hall, TARGETS, block};
use world::{Level, Sweep};

fn search() -> TextureSearch {
    TextureSearch::in_memory(Builtin::EMPTY)
}

fn compiled(hall: &Hall, game: world::Game) -> Level {
    let mut options = bspc::Options::default();
    (options.target, options.light) = (Some(game), bspc::LightQuality::Fast);
    bspc::compile(&hall.0, &mut search(), &options, &(), &mut Default::default()).unwrap().level
}

fn somewhere(random: &mut Rng) -> Vec3 {
    Vec3::new(random.f32() - 0.5, random.f32() - 0.5, random.f32() / 2.0) * 960.0
}

/// The light on the floor below `point`.
fn light_at(level: &Level, point: Vec3) -> f32 {
    let is_under = |face: &&world::Face| {
        let bounds = world::Bounds::around(level.face_points(face));
        level.face_plane(face).normal == Vec3::Z && bounds.contains(point.with_z(0.0))
    };
    level.light_on(level.faces.iter().find(is_under).unwrap(), point.with_z(0.0), 0).x
}

#[test]
fn after_each_of_a_run_of_edits_a_patch_stops_a_player_just_where_the_whole_compile_does() {
    for game in TARGETS {
        let mut random = Rng::with_seed(20);
        let mut hall = Hall::new().entity("light; origin 0 0 480; light 700", []);
        hall = hall.entity("func_door", [block([400, 400, 0], [416, 464, 96], "wall")]);
        let (mut level, mut inventory) = (compiled(&hall, game), Inventory::of(&hall.0).unwrap());
        for _ in 0..12 {
            let brushes = &mut hall.0.entities[0].brushes;
            if brushes.len() > 8 && random.bool() {
                brushes.remove(random.usize(6..brushes.len()));
            } else {
                let [x, y, z] = [-450..300, -450..300, 0..200].map(|range| random.i32(range));
                let corners =
                    [[0, 0, 0], [150, 0, 0], [0, 120, 0], [150, 120, 0], [0, 0, 70], [0, 120, 70]];
                brushes.push(hall::hull(&corners.map(|it| [it[0] + x, it[1] + y, it[2] + z])));
            }
            (level, inventory) =
                bspc::patch((&level, &inventory), &hall.0, &mut search(), &()).unwrap();
            let whole = compiled(&hall, game);
            for _ in 0..300 {
                let (from, to) = (somewhere(&mut random), somewhere(&mut random).with_z(-40.0));
                for sweep in [Sweep::player(from, to), Sweep::ray(from, to, world::Contents::SOLID)]
                {
                    let [ours, true_one] = [&level, &whole].map(|it| it.trace(&sweep));
                    assert_eq!(ours.start_solid, true_one.start_solid, "{sweep:?}");
                    assert!(
                        ours.end.distance(true_one.end) < 1.0,
                        "{sweep:?} {ours:?} {true_one:?}"
                    );
                }
            }
            let area = |level: &Level| -> f64 {
                let winding =
                    |it| level.face_points(it).map(|it| it.as_dvec3()).collect::<world::Winding>();
                let is_inside = |it: &world::Winding| {
                    it.center().abs().max_element() < 513.0 && it.center().z > -1.0
                };
                level.faces.iter().map(winding).filter(is_inside).map(|it| it.area()).sum()
            };
            assert!((area(&level) / area(&whole) - 1.0).abs() < 0.02);
        }
    }
}

#[test]
fn a_patch_has_the_shadow_of_a_new_brush_and_the_light_of_a_moved_lamp() {
    let lamp = |x: i32| format!("light; origin {x} 0 200; light 500");
    let before = Hall::new().entity(&lamp(-200), []);
    let (level, inventory) = (compiled(&before, TARGETS[0]), Inventory::of(&before.0).unwrap());
    let shaded = before.solid([block([-264, -64, 100], [-136, 64, 116], "wall")]);
    let moved = Hall::new().entity(&lamp(200), []);
    let patched = bspc::patch((&level, &inventory), &shaded.0, &mut search(), &()).unwrap().0;
    let relit = bspc::relight((&level, &inventory), &moved.0).unwrap();
    assert!(bspc::relight((&level, &inventory), &shaded.0).is_none());
    for (ours, hall) in [(patched, shaded), (relit, moved)] {
        let whole = compiled(&hall, TARGETS[0]);
        let places = [-200.0, 20.0, 200.0].map(|x| Vec3::new(x, 3.0, 0.0));
        assert!((light_at(&whole, places[0]) - light_at(&level, places[0])).abs() > 50.0);
        for at in places {
            assert!((light_at(&ours, at) - light_at(&whole, at)).abs() < 4.0, "{at}");
        }
    }
}
