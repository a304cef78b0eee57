use formats::map::FaceFlags;
use glam::{DVec2, Vec3Swizzles};
use world::Contents;

use super::*;
use crate::Locomotion;
use crate::walk::Depth;

fn highest(path: &[Vec3]) -> f32 {
    path.iter().map(|place| place.z).fold(f32::MIN, f32::max)
}

/// A slope that rises from x = 64 to `height` at x = 192, and the block at its top.
fn ramp(height: i32) -> [MapBrush; 2] {
    let side = |y| [[64, y, 0], [192, y, 0], [192, y, height]];
    [
        hull([side(-512), side(512)].as_flattened()),
        block([192, -512, 0], [512, 512, height], "wall"),
    ]
}

#[test]
fn speed_and_jump_height_are_quakes() {
    for mut game in Hall::new().games() {
        let path = game.play("1 forward right");
        assert!((path[60].distance(path[30]) - 320.0 / 2.0).abs() < 0.1);
        let path = game.play("1");
        assert_eq!(path[35], path[60], "friction brings the player to rest");
        let path = game.play("2 jump");
        assert!((highest(&path) - 24.0 - 270.0f32.powi(2) / (2.0 * 800.0)).abs() < 0.1);
        assert!(highest(&path[45..]) < 24.1, "a held key jumps once");
    }
}

#[test]
fn a_step_of_18_is_walked_and_one_of_19_must_be_jumped() {
    let steps = [
        block([64, -512, 0], [512, 512, 18], "wall"),
        block([128, -512, 0], [512, 512, 37], "wall"),
    ];
    for mut game in Hall::new().solid(steps).games() {
        game.play("2 forward");
        game.assert_at([112.0, 0.0, 42.0]);
        game.play("3 forward jump");
        game.assert_at([496.0, 0.0, 61.0]);
    }
}

#[test]
fn a_jump_reaches_a_ledge_of_44_but_not_of_48() {
    for (height, end) in [(44, [496.0, 0.0, 68.0]), (48, [48.0, 0.0, 24.0])] {
        for mut game in
            Hall::new().solid([block([64, -512, 0], [512, 512, height], "wall")]).games()
        {
            game.play("0.5 forward; 3 forward jump");
            game.assert_at(end);
        }
    }
}

#[test]
fn a_gentle_slope_is_walked_and_stood_on_but_a_steep_one_is_not() {
    for mut game in Hall::new().solid(ramp(120)).games() {
        let path = game.play("0.3 forward; 2");
        assert!(path[78].z > 60.0 && path[78] == game.origin(), "it slid from {}", path[78]);
        game.play("2 forward");
        game.assert_at([496.0, 0.0, 144.0]);
    }
    for mut game in Hall::new().solid(ramp(160)).games() {
        game.play("3 forward; 2");
        assert!(game.origin().z < 24.1, "it stands at {}", game.origin());
    }
}

#[test]
fn sliding_along_a_slanted_wall_does_not_catch_on_its_seams() {
    let corner =
        |step: i32| DVec2::new(f64::from(step) * 37.0 - 100.0, f64::from(step) * 11.0 + 60.0);
    let piece = |step| {
        [corner(step), corner(step + 1), corner(step + 1).with_y(400.0), corner(step).with_y(400.0)]
    };
    let wall = (0..16).map(|step| MapBrush::prism(&piece(step), 0.0, 128.0, "wall"));
    for mut game in Hall::new().solid(wall).games() {
        let path = game.play("1.6 forward yaw=50");
        let slowest =
            path[30..].windows(2).map(|pair| pair[1].x - pair[0].x).fold(f32::MAX, f32::min);
        assert!(slowest > 3.0 && path[96].y < 240.0, "{slowest} a tick, to {}", path[96]);
    }
}

#[test]
fn a_thin_floor_holds_at_any_speed() {
    for mut game in Hall::new().solid([block([-64, -64, 100], [64, 64, 101], "wall")]).games() {
        let walker = &mut game.state.player.walker;
        (walker.origin.z, walker.velocity.z, walker.ground) = (400.0, -1e30, None);
        game.play("1");
        game.assert_at([0.0, 0.0, 125.0]);
    }
}

#[test]
fn a_player_wedged_between_steep_slopes_can_jump() {
    let slope = |way: i32| {
        hull(
            [-64, 64]
                .map(|y| [[200, y, 0], [200 + 60 * way, y, 0], [200 + 60 * way, y, 120]])
                .as_flattened(),
        )
    };
    for mut game in Hall::new().solid([slope(1), slope(-1)]).games() {
        game.state.player.walker.origin = Vec3::new(205.0, 0.0, 200.0);
        let bottom = game.play("2")[120].z;
        assert!(highest(&game.play("1 jump")) > bottom + 40.0);
    }
}

#[test]
fn a_swimmer_sinks_rises_and_climbs_out() {
    let pool = [
        block([-512, -512, 0], [128, 512, 120], "*water"),
        block([128, -512, 0], [512, 512, 136], "wall"),
    ];
    for mut game in Hall::new().solid(pool).games() {
        assert_eq!(game.state.player.walker.depth, Depth::Eyes);
        game.play("1 forward pitch=-60 yaw=180");
        let path = game.play("1.2");
        assert!(
            (path[60].z - path[72].z - 60.0 / 5.0).abs() < 1.0,
            "it sinks at 60 units a second"
        );
        game.play("5 forward jump pitch=0 yaw=0; 1 forward");
        game.assert_at([496.0, 0.0, 160.0]);
    }
}

#[test]
fn ladders_are_climbed() {
    let cliff = Hall::new().solid([block([128, -512, 0], [512, 512, 256], "wall")]);
    let volume =
        cliff.clone().entity("trigger_ladder", [block([120, -32, 0], [128, 32, 256], "trigger")]);
    let mut rungs = block([126, -32, 0], [128, 32, 256], "wall");
    let flags = FaceFlags { contents: Contents::SOLID | Contents::LADDER, ..Default::default() };
    rungs.faces.iter_mut().for_each(|face| face.flags = Some(flags));
    for mut game in volume.games().chain([cliff.solid([rungs]).game(TARGETS[1])]) {
        game.play("1 forward");
        let hanging = game.origin().z;
        assert!(hanging > 100.0 && game.play("1")[60].z == hanging);
        game.play("4 forward");
        game.assert_at([496.0, 0.0, 280.0]);
    }
}

#[test]
fn flying_meets_walls_and_a_ghost_is_brought_back_out_of_them() {
    for mut game in Hall::new().games() {
        game.toggle_locomotion(Locomotion::Fly);
        game.play("3 forward jump; 1");
        game.assert_at([496.0, 0.0, 480.0]);
        game.state.player.walker.origin.x = 515.0;
        game.toggle_locomotion(Locomotion::Fly);
        game.tick(&Default::default());
        assert!(game.play("2")[120].xy().abs().max_element() <= 496.0);
    }
}

#[test]
fn random_play_among_rocks_is_never_stuck_and_is_the_same_at_any_frame_rate() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut rock = || {
        let [x, y] = [(); 2].map(|()| random.i32(130..440) * random.choice([-1, 1]).unwrap());
        hull(
            &[(); 7]
                .map(|()| [x + random.i32(-90..90), y + random.i32(-90..90), random.i32(-8..90)]),
        )
    };
    let hall = Hall::new().solid((0..24).map(|_| rock()));
    let line =
        |_| format!("0.5 forward {} yaw={}\n", ["", "jump"][random.usize(..2)], random.u32(..360));
    let keys: String = (0..400).map(line).collect();
    for target in TARGETS {
        let path = hall.game(target).play(&keys);
        for (tick, pair) in path.windows(2).enumerate() {
            assert!(
                pair[0].distance(pair[1]) < 26.0,
                "{target:?}: a leap at tick {tick}, {pair:?}"
            );
        }
        let stuck = path
            .chunks_exact(300)
            .find(|stretch| stretch.iter().all(|at| at.distance(stretch[0]) < 8.0));
        assert_eq!(stuck.map(|stretch| stretch[0]), None, "{target:?}");
        for fps in [20, 240] {
            let script = Script::parse(keys.as_bytes()).unwrap();
            script.play(&mut hall.game(target), fps, |time, game| {
                assert_eq!(game.origin(), path[(time * 60.0 + 1e-6) as usize]);
            });
        }
    }
}
