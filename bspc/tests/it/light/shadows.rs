//! What stops light, and where samples are taken.

use bspc::VisQuality;
use formats::map::{FaceFlags, MapBrush};
use glam::DVec3;
use world::{Contents, SurfaceFlags, Sweep};

use super::*;
use crate::rooms::flagged;

/// Every sample that sees this light is 150.
const EVEN: Keys = &[("delay", "3"), ("_anglescale", "0")];

fn under(class: &str, keys: Keys, texture: &str) -> Level {
    room().with_lamp(EVEN).with_slab(class, keys, texture).lit()
}

#[test]
fn the_world_casts_shadows_and_models_do_when_asked() {
    let cases: [(&str, Keys, &str, f32); 10] = [
        ("func_group", &[], "wall", 0.0),
        ("func_group", &[("_shadow", "-1")], "wall", 150.0),
        ("func_detail", &[], "wall", 0.0),
        ("func_detail_illusionary", &[], "wall", 150.0),
        ("func_detail_illusionary", &[("_shadow", "1")], "wall", 0.0),
        ("func_group", &[], "*water", 150.0),
        ("func_wall", &[], "wall", 150.0),
        ("func_wall", &[("_shadow", "1")], "wall", 0.0),
        ("func_wall", &[("_shadowworldonly", "1")], "wall", 0.0),
        ("func_wall", &[("_shadow", "1")], "skip", 0.0),
    ];
    for (class, keys, texture, expected) in cases {
        let level = under(class, keys, texture);
        let found = [floor(&level, 0, 0), floor(&level, 160, 0)];
        assert_eq!(found, [expected, 150.0], "{class} {keys:?} {texture}");
    }
}

#[test]
fn a_model_can_shadow_itself_alone() {
    let shelves = [32, 64].map(|z| block([-48, -48, z], [48, 48, z + 4], "wall"));
    for (key, expected) in [("_shadowself", 0.0), ("_selfshadow", 0.0), ("_other", 150.0)] {
        let keys = entity("func_wall", &[(key, "1")]);
        let level = room().with_lamp(EVEN).with_entity(keys, shelves.clone()).lit();
        assert_eq!([at(&level, [0, 0, 36], Vec3::Z), floor(&level, 0, 0)], [expected, 150.0]);
    }
}

#[test]
fn a_switchable_shadow_holds_its_light_in_a_style() {
    let level = under("func_wall", &[("_switchableshadow", "1")], "wall");
    assert_eq!(level.entities.last().unwrap().get("switchshadstyle"), Some("32"));
    let switch = [("targetname", "switch"), ("_switchableshadow_target", "lid")];
    let by_light = room().with_lamp(EVEN).with_lamp(&switch);
    for level in [level, by_light.with_slab("func_wall", &[("targetname", "lid")], "wall").lit()] {
        let switched = |x| styled_at(&level, [x, 0, 0], Vec3::Z, 32).x;
        assert_eq!([floor(&level, 0, 0), switched(0)], [0.0, 150.0]);
        assert_eq!([floor(&level, 160, 0), switched(160)], [150.0, 0.0]);
    }
}

#[test]
fn light_passes_through_the_holes_of_a_fence() {
    let level = under("func_detail_fence", &[], "{half");
    // The rays cross the fence at about x = 16 and x = -16.
    assert_eq!([floor(&level, 32, 0), floor(&level, -32, 0)], [0.0, 150.0]);
}

#[test]
fn glass_colours_the_light() {
    let level = under("func_wall", &[("_shadow", "1"), ("alpha", "0.5")], "red");
    assert_eq!(styled_at(&level, [0; 3], Vec3::Z, 0), Vec3::new(150.0, 75.0, 75.0));

    let flags = FaceFlags { contents: Contents::WINDOW, surface: SurfaceFlags::TRANS66, value: 0 };
    let pane = flagged(block([-48, -48, 64], [48, 48, 68], "red"), flags);
    let room = room().with_keys(&[("wad", "test.wad")]).with_lamp(EVEN).with([pane]);
    let level = room.baked(Game::Quake2, |_| {}).0;
    assert_eq!(styled_at(&level, [0; 3], Vec3::Z, 0), Vec3::new(150.0, 51.0, 51.0));
}

#[test]
fn deviance_and_supersampling_soften_a_shadow() {
    let in_penumbra = |keys: Keys, quality| {
        let room = room().with_lamp(&[EVEN, keys].concat()).with_slab("func_group", &[], "wall");
        let level = room.baked(Game::Quake1, |options| options.light = quality).0;
        assert_eq!([floor(&level, 0, 0), floor(&level, 240, 0)], [0.0, 150.0]);
        (0..16).filter(|step| (5.0..145.0).contains(&floor(&level, step * 16, 0))).count()
    };
    assert_eq!(in_penumbra(&[], LightQuality::Normal), 0);
    assert_eq!(in_penumbra(&[], LightQuality::Best), 1);
    assert!(in_penumbra(&[("_deviance", "20")], LightQuality::Normal) >= 2);
}

/// A room of tilted blocks.
fn rubble(seed: u64, keys: Keys) -> Room {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut near = |center: DVec3, reach: f64| {
        (center + (DVec3::from([(); 3].map(|()| random.f64())) - 0.5) * reach).round()
    };
    let blocks = (0..24).filter_map(|_| {
        let center = near(DVec3::new(40.0, 40.0, 50.0), 300.0);
        MapBrush::hull(&[(); 7].map(|()| near(center, 120.0)), "rock")
    });
    room().with_entity(entity("func_detail", keys), blocks)
}

#[test]
fn shadows_fall_where_a_trace_through_the_tree_says() {
    let lamp = Vec3::new(-101.0, -77.0, 240.0);
    let level = rubble(7, &[]).with_light("-101 -77 240", EVEN).lit();
    let mut counts = [0, 0];
    for (x, y) in (-15..=15).flat_map(|x| (-15..=15).map(move |y| (x * 16, y * 16))) {
        let sees = |offset: Vec3| {
            let trace = level.trace(&Sweep::ray(vec([x, y, 1]) + offset, lamp, Contents::SOLID));
            (!trace.start_solid).then(|| !trace.hit())
        };
        let around = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z * 0.45]
            .map(|it| sees(it * 2.0));
        if let Some(lit) = sees(Vec3::ZERO).filter(|&lit| around == [Some(lit); 5]) {
            assert_eq!(floor(&level, x, y), if lit { 150.0 } else { 0.0 }, "at {x} {y}");
            counts[usize::from(lit)] += 1;
        }
    }
    assert!(counts[0] > 100 && counts[1] > 100, "{counts:?}");
}

#[test]
fn neither_threads_nor_the_pvs_change_a_luxel() {
    let keys = [("_dirt", "1"), ("_bounce", "2")];
    let room = rubble(3, &[("_phong", "1")]).with_keys(&keys).with([block(
        [-256, -150, 0],
        [150, -140, 256],
        "wall",
    )]);
    let room = room.with_light("-200 -200 200", &[("delay", "2")]).with_light("200 200 240", &[]);
    let luxels = |threads, vis| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| room.baked(Game::Quake1, |options| options.vis = vis).0.into_data().luxels)
    };
    let reference = luxels(1, VisQuality::Full);
    assert!(reference == luxels(3, VisQuality::Full) && reference == luxels(1, VisQuality::None));
}

#[test]
fn a_sample_inside_a_wall_leaves_no_dark_patch_and_lets_no_light_through() {
    // Off the luxel grid, so that both sides have luxels in the wall or beyond it.
    let wall = block([100, -256, 0], [106, 256, 256], "wall");
    let inmate = entity("info_null", &[("origin", "200 0 30")]);
    let level = room().with_lamp(EVEN).with([wall]).with_entity(inmate, []).lit();
    for y in [-255, -100, 0, 255] {
        assert_eq!([floor(&level, 100, y), floor(&level, -256, y)], [150.0; 2]);
        assert_eq!(floor(&level, 106, y), 0.0);
    }
    for class in ["func_detail", "func_detail_wall"] {
        let pillar = block([96, -40, 0], [150, 40, 256], "wall");
        let level = room().with_lamp(EVEN).with_class(class, pillar).lit();
        assert_eq!([floor(&level, 96, 0), floor(&level, 150, 0)], [150.0, 0.0], "{class}");
    }
}

#[test]
fn there_is_no_seam_between_faces_on_one_plane() {
    let keys = [("_dirt", "1"), ("_bounce", "1")];
    let mut room = room().with_keys(&keys).with_lamp(&[]).with_slab("func_group", &[], "wall");
    room.0.entities[0].brushes[0] = block([-272, -272, -16], [91, 272, 0], "floor");
    let ledge = block([-256, 203, 0], [256, 256, 40], "wall");
    let level = room.with([block([91, -272, -16], [272, 272, 0], "tiles"), ledge]).lit();
    for y in (-256..=203).step_by(9) {
        let point = vec([91, y, 0]);
        let faces = level.faces.iter().filter(|face| covers(&level, face, point, Vec3::Z, 0.01));
        let lights: Vec<f32> = faces.map(|face| level.light_on(face, point, 0).x).collect();
        assert!(lights.len() >= 2);
        lights.iter().for_each(|&light| assert_near(light, lights[0]));
    }
}

#[test]
fn the_side_of_a_door_that_starts_in_a_wall_is_not_black() {
    let door = block([200, -32, 0], [256, 32, 96], "door");
    let edge = |keys: Keys| {
        let level =
            room().with_lamp(EVEN).with_entity(entity("func_door", keys), [door.clone()]).lit();
        at(&level, [256, 0, 48], Vec3::X)
    };
    assert!(edge(&[]) > 30.0);
    assert_eq!(edge(&[("_autominlight", "-1")]), 0.0);
}

#[test]
fn a_model_with_an_origin_is_lit_where_it_stands() {
    let brushes =
        [block([-48, -48, 64], [48, 48, 68], "wall"), block([24, 24, 56], [40, 40, 72], "origin")];
    let keys = entity("func_rotating", &[("_shadow", "1")]);
    let level = room().with_lamp(&[]).with_entity(keys, brushes).lit();
    assert_near(at(&level, [-32, -32, 4], Vec3::Z), (300.0 - 60.0) / 2.0);
    assert_eq!(floor(&level, -64, -64), 0.0);
}
