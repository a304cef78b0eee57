use formats::search::Builtin;
use game::Simulation;
use glam::vec3;
use hall::{Hall, TARGETS};
use world::{Contents, Sweep, Trace};

use super::*;

/// A ramp of two triangles that rises 64 over x = 100 to 300, and then a wall across x = 400.
/// An OBJ's y is up, and its z is our x.
const RAMP_AND_WALL: &str = "v -99 0 100\nv 99 0 100\nv 99 64 300\nv -99 64 300\nf 1 2 3 4\n\
    v -99 0 400\nv 99 0 400\nv 99 200 400\nv -99 200 400\nf 5 6 7 8";

/// The player's origin at each tick of a run of three seconds.
fn run_ahead(game: &mut Simulation) -> Vec<Vec3> {
    let step = |_| {
        game.tick(&game::Command { forward: 1.0, ..Default::default() });
        game.origin()
    };
    (0..game::ticks(3.0)).map(step).collect()
}

fn staged(entities: &[&str]) -> (Scenery, Simulation, Vec<&'static str>) {
    let hall = entities.iter().fold(Hall::new(), |hall, entity| hall.entity(entity, []));
    let (mut search, mut log) = (TextureSearch::in_memory(Builtin::EMPTY), Log::default());
    search.add_file("ramp.obj", RAMP_AND_WALL.into()).unwrap();
    search.add_file("bad.mdl", b"IDPO\x06\0\0\0".to_vec()).unwrap();
    let level = Arc::new(hall.compile(TARGETS[1]));
    let scenery = Scenery::new(&level, &mut search, &mut log);
    assert!(log.iter().all(|message| message.severity == formats::Severity::Warning));
    let game = Simulation::new(level, scenery.obstacles.clone());
    (scenery, game, log.iter().map(|message| message.code).collect())
}

#[test]
fn the_player_walks_up_a_solid_prop_and_is_stopped_by_it() {
    let (_, mut game, _) = staged(&["misc_model; origin 0 0 0; model ramp.obj; solid 1"]);
    let path = run_ahead(&mut game);
    let summit = path.iter().fold(0.0, |most, place| place.z.max(most));
    assert!((88.0..100.0).contains(&summit), "{summit}");
    assert!(game.origin().abs_diff_eq(vec3(384.0, 0.0, 24.0), 0.1), "{}", game.origin());

    let (_, mut game, _) = staged(&["misc_model; origin 0 0 0; model ramp.obj"]);
    run_ahead(&mut game);
    assert!(game.origin().x > 490.0);
}

#[test]
fn an_unseen_prop_stops_the_player_but_not_the_camera() {
    let (start, end) = (vec3(350.0, 0.0, 100.0), vec3(450.0, 0.0, 100.0));
    for visible in [false, true] {
        let keys = format!(
            "misc_model; origin 0 0 0; model ramp.obj; solid 1; visible {}",
            u8::from(visible)
        );
        let (scenery, game, _) = staged(&[&keys]);
        assert_eq!(scenery.props.len(), usize::from(visible));
        assert!(game.solids().trace(&Sweep::player(start, end)).0.hit());
        assert_eq!(game.solids().trace(&Sweep::ray(start, end, Contents::SOLID)).0.hit(), visible);
    }
}

#[test]
fn a_box_stops_before_it_holds_any_point_of_a_triangle() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut point = || Vec3::from([(); 3].map(|()| random.f32() * 200.0));
    let mut hits = 0;
    for _ in 0..300 {
        let ([a, b, c], sweep) = ([point(), point(), point()], Sweep::player(point(), point()));
        let obstacles = Obstacles::new(vec![([a, b, c], Contents::SOLID)]);
        let trace = obstacles.shorten(&sweep, Trace::clear(&sweep));
        let holds_a_point = |origin: Vec3, slack: f32| {
            let grid = (0..=60u8)
                .flat_map(|u| (0..=60 - u).map(move |v| [u, v].map(|it| f32::from(it) / 60.0)));
            let mut points = grid.map(|[u, v]| a + (b - a) * u + (c - a) * v);
            points.any(|point| sweep.shape.moved(origin).grown(slack).contains(point))
        };
        assert!(!trace.hit() || holds_a_point(trace.end, 5.0), "it stopped at nothing");
        if !trace.start_solid {
            let mut way =
                (0..=20u8).map(|step| sweep.start.lerp(trace.end, f32::from(step) / 20.0));
            assert!(!way.any(|origin| holds_a_point(origin, 0.0)), "it went through");
            hits += usize::from(trace.hit());
        }
    }
    assert!(hits > 40, "{hits}");
}

#[test]
fn a_lost_or_damaged_model_is_one_warning_and_a_box() {
    let lost = "misc_model; origin 0 64 0; model lost.glb; height 48";
    let (scenery, _, codes) = staged(&[
        lost,
        lost,
        "misc_model; origin 0 0 0; model bad.mdl",
        "item_armor1; origin 0 0 0",
    ]);
    assert_eq!(codes, ["missing-model", "bad-model"]);
    assert_eq!(scenery.props.len(), 3);
    assert_eq!(
        scenery.props[0].bounds,
        world::Bounds::new(vec3(-24.0, 40.0, 0.0), vec3(24.0, 88.0, 48.0))
    );
}

#[test]
fn emitters_past_the_limit_of_particles_are_left_out() {
    let (scenery, _, codes) = staged(&["misc_emitter; origin 0 0 64; count 1e9"; 65]);
    assert_eq!((scenery.emitters.len(), codes), (64, vec!["too-many-particles"]));
}

#[test]
fn particles_stay_in_their_emitters_box() {
    for name in Spray::names().split(", ") {
        let emitter = Emitter::new(3, Vec3::splat(100.0), Spray::named(name).unwrap(), 2.0);
        let particles: Vec<_> =
            [0.0, 0.37, 5e4].into_iter().flat_map(|it| emitter.stream(it)).collect();
        assert!(particles.iter().all(|it| emitter.bounds().contains(it.position)), "{name}");
        assert!(particles.array_windows().all(|[a, b]| a.position != b.position), "{name}");
    }
}

#[test]
fn only_a_level_with_a_meter_has_twins_and_one_of_each_pair_is_always_on_show() {
    let mut entities = vec![
        "misc_model; origin 0 0 0; model ramp.obj",
        "misc_model; origin 0 0 0; model ramp.obj; shift_model none",
        "misc_model; origin 0 0 0; model ramp.obj; shift_model lost.obj",
        "info_look; texture WALL; becomes nothing",
    ];
    let (scenery, _, warnings) = staged(&entities);
    assert_eq!(
        (scenery.props.len(), scenery.second_look.textures.len(), warnings.len()),
        (3, 0, 0)
    );
    entities.push("info_meter");
    let (scenery, _, warnings) = staged(&entities);
    assert_eq!(warnings, ["missing-model", "missing-look"]);
    let shown =
        |shift| (0..5).filter(|&n| scenery.props[n].showing.size(shift) > 0.0).collect::<Vec<_>>();
    assert_eq!([shown(0.0), shown(1.0)], [[0, 2, 3], [1, 2, 4]]);
    assert!((0..100).all(|percent| shown(percent as f32 / 100.0).len() == 3));
}
