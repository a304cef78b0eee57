//! What enemies notice, where they go, and what they do there.

use glam::Vec2;

use super::*;
use crate::cast::Spot;
use crate::combat::Doing;
use crate::{Body, Command};

impl Simulation {
    fn enemy_at(&self) -> Vec3 {
        self.state.enemies[0].origin
    }

    fn is_noticed(&self) -> bool {
        !self.state.enemies[0].is_calm()
    }

    /// Sets the first enemy on a player who stands still. Gives its path, up to its first blow.
    fn hunt(&mut self, seconds: u32) -> Option<Vec<Vec3>> {
        self.summon_enemy(0);
        let mut path = Vec::new();
        for _ in 0..seconds * 10 {
            self.play("0.1");
            path.push(self.enemy_at());
            assert!(self.solids().has_room(self.enemy_at()), "in a wall at {}", self.enemy_at());
            if self.state.player.health < 100 {
                return Some(path);
            }
        }
        None
    }
}

/// A wall across the hall at `x`, with a doorway 48 wide from `gap` on.
fn partition(x: i32, gap: i32) -> [MapBrush; 3] {
    [
        block([x, -512, 0], [x + 16, gap, 512], "wall"),
        block([x, gap + 48, 0], [x + 16, 512, 512], "wall"),
        block([x, gap, 72], [x + 16, gap + 48, 512], "wall"),
    ]
}

#[test]
fn an_enemy_sees_ahead_but_not_behind_too_far_or_through_a_wall() {
    let sees = |hall: Hall, keys: &str| {
        let mut game =
            hall.entity(&format!("enemy_ghoul; origin 400 0 24; {keys}"), []).game(TARGETS[0]);
        game.play("0.5");
        game.is_noticed()
    };
    assert!(sees(Hall::new(), "angle 150"));
    assert!(!sees(Hall::new(), "angle 45"));
    assert!(!sees(Hall::new(), "angle 180; sight 300"));
    assert!(!sees(Hall::new().solid(partition(200, 300)), "angle 180"));
}

#[test]
fn a_shot_is_heard_round_a_corner_but_not_through_a_wall_or_by_the_deaf() {
    let hears = |plug: Option<MapBrush>, flags: u32| {
        let hall = Hall::new().solid(partition(200, 150)).solid(plug);
        let ghoul = format!("enemy_ghoul; origin 300 -50 24; spawnflags {flags}");
        let mut game = hall.entity(&ghoul, []).game(TARGETS[0]);
        game.play("0.1 shoot yaw=180; 0.3");
        game.is_noticed()
    };
    assert!(hears(None, 0));
    assert!(!hears(None, 1));
    assert!(!hears(Some(block([200, 150, 0], [216, 198, 72], "wall")), 0));
}

#[test]
fn a_chase_goes_round_corners_and_through_a_door() {
    let hall = Hall::new().solid(partition(100, 400)).solid(partition(250, -450));
    let hall = hall.entity("func_door; angle -1", [block([254, -450, 0], [262, -402, 72], "wall")]);
    for mut game in hall.entity("enemy_ghoul; origin 420 300 24", []).games() {
        let path = game.hunt(16).unwrap();
        let length: f32 = path.array_windows().map(|[a, b]| a.distance(*b)).sum();
        // From the start to each doorway and on to the player is 745 + 860 + 440, and a fifth more is allowed.
        assert!((1950.0..2450.0).contains(&length), "{length}");
    }
}

#[test]
fn a_locked_door_is_gone_round_until_it_is_opened() {
    let wall = [
        block([200, -400, 0], [216, -24, 512], "wall"),
        block([200, 24, 0], [216, 512, 512], "wall"),
    ];
    let door = [block([204, -24, 0], [212, 24, 128], "wall")];
    let hall =
        Hall::new().solid(wall).entity("func_door; angle -1; wait -1; targetname gate", door);
    let hall = hall.entity("enemy_ghoul; origin 400 0 24", []);
    let open = hall.clone().entity("trigger_always; target gate", []);
    for (hall, goes_round) in [(hall, true), (open, false)] {
        let mut game = hall.game(TARGETS[1]);
        game.play("2");
        assert_eq!(game.hunt(10).unwrap().iter().any(|at| at.y < -400.0), goes_round);
    }
}

#[test]
fn an_enemy_takes_the_stairs_and_not_the_drop() {
    let gallery = block([200, -512, 0], [512, 512, 128], "wall");
    let stairs =
        (0..8).map(|n| block([200 - 16 * (n + 1), 400, 0], [200, 464, 112 - 16 * n + 8], "wall"));
    let bare = Hall::new().solid([gallery]).entity("enemy_ghoul; origin 300 0 152", []);
    for mut game in bare.clone().solid(stairs).games() {
        assert!(game.hunt(10).unwrap().iter().any(|at| at.y > 380.0));
    }
    let mut game = bare.game(TARGETS[0]);
    assert_eq!(game.hunt(3), None);
    assert!(game.enemy_at().z > 150.0);
}

#[test]
fn a_patrol_goes_from_corner_to_corner_and_waits() {
    let mut game = Hall::new()
        .entity("enemy_monk; origin 300 200 24; sight 1; patrol a", [])
        .entity("path_corner; targetname a; origin 300 300 8; target b; wait 1", [])
        .entity("path_corner; targetname b; origin 450 300 8; target a", [])
        .game(TARGETS[0]);
    game.play("2");
    assert!(game.state.enemies[0].doing == Doing::Idle && game.enemy_at().y > 270.0);
    game.play("2.7");
    assert!(game.enemy_at().x > 410.0);
    game.play("2.2");
    assert!(game.enemy_at().x < 330.0);
}

#[test]
fn a_bolt_hurts_one_who_stands_and_misses_one_who_steps_aside() {
    let hall = Hall::new().entity("enemy_monk; origin 300 0 24; angle 180", []);
    for (keys, health) in [("1", 88), ("0.3 left; 0.7", 100)] {
        let mut game = hall.game(TARGETS[0]);
        assert!(
            (0..200).any(|_| !game.play("0.02").is_empty() && game.state.enemies[0].bolt.is_some())
        );
        game.play(keys);
        assert_eq!(game.state.player.health, health);
    }
}

#[test]
fn a_flinch_stops_a_blow() {
    let hall = Hall::new().entity("enemy_ghoul; origin 60 0 24; angle 180", []);
    for (keys, health) in [("0.5", 90), ("0.05 shoot; 0.45", 100)] {
        let mut game = hall.game(TARGETS[0]);
        assert!(
            (0..200)
                .any(|_| !game.play("0.02").is_empty()
                    && game.state.enemies[0].doing == Doing::Melee)
        );
        game.play(keys);
        assert_eq!(game.state.player.health, health);
    }
}

#[test]
fn a_signal_brings_an_enemy_that_lurks() {
    let mut game = Hall::new()
        .entity("enemy_ghoul; origin -300 0 24; targetname trap; spawnflags 2", [])
        .entity("trigger_once; target trap", [block([100, -64, 0], [120, 64, 64], "trigger")])
        .game(TARGETS[0]);
    game.play("1");
    assert_eq!(game.foes().count(), 0);
    game.play("0.5 forward; 3");
    assert!(game.state.player.health < 100);
}

#[test]
fn a_fight_is_the_same_at_any_frame_rate() {
    let hall = (0..9).fold(Hall::new().solid(partition(200, 150)), |hall, n| {
        let class = ["ghoul", "monk", "knight"][n % 3];
        hall.entity(&format!("enemy_{class}; origin 300 {} 24; dmg 1", n * 50), [])
    });
    let script = Script::parse(b"3 shoot yaw=40\n2 left melee\n3 back shoot yaw=10").unwrap();
    let [slow, fast] = [7, 240].map(|fps| {
        let mut game = hall.game(TARGETS[0]);
        script.play(&mut game, fps, |_, _| {});
        game.state
    });
    assert!(slow == fast && slow.player.health < 100);
}

/// Where a player gets to by running about for some seconds, before they first leave the ground.
fn run_about(game: &mut Simulation, random: &mut fastrand::Rng) -> Vec3 {
    let mut reached = game.origin();
    for tick in 0..480 {
        let turn = if tick % 40 == 0 { random.f32() * 160.0 - 80.0 } else { 0.0 };
        game.tick(&Command { forward: 1.0, turn: Vec2::Y * turn, ..Command::default() });
        let walker = game.state.player.walker;
        if walker.ground.is_none_or(|it| it.body != Body::World) || !walker.liquid.is_empty() {
            break;
        }
        reached = walker.origin;
    }
    reached
}

/// Wherever a player has walked, a ghoul can follow. For each such walk, from near one of the
/// level's items, whether it did.
fn pursuits(level: Level) -> Vec<bool> {
    let mut data = level.into_data();
    let is_mark =
        |it: &&Entity| ["item_", "weapon_", "ammo_"].iter().any(|p| it.classname().starts_with(p));
    let marks: Vec<_> = data.entities.iter().filter(is_mark).take(40).map(Spot::of).collect();
    data.entities
        .retain(|it| !["monster_", "trigger_"].iter().any(|p| it.classname().starts_with(p)));
    data.entities.push(Entity::new("enemy_ghoul").with("spawnflags", 2));
    let mut game = Simulation::new(Arc::new(Level::new(data).unwrap()), Arc::default());
    let mut random = fastrand::Rng::with_seed(4);
    let pursuit = |mark: Spot| {
        game.start_over();
        game.place_player(Spot { origin: mark.origin + Vec3::Z * 25.0, ..mark });
        (0..40).for_each(|_| game.tick(&Command::default()));
        let (start, end) = (game.origin(), run_about(&mut game, &mut random));
        game.place_player(Spot { origin: end, ..mark });
        game.state.enemies[0].origin = start;
        (start.distance(end) > 200.0).then(|| {
            let arrives = (0..60 * 20).any(|_| {
                game.summon_enemy(0);
                game.tick(&Command::default());
                game.state.enemies[0].doing == Doing::Melee
            });
            if !arrives {
                println!("on the way from {start} to {end} it got only to {}", game.enemy_at());
            }
            arrives
        })
    };
    marks.into_iter().filter_map(pursuit).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn enemies_find_their_way_in_corpus_levels() {
    let corpus = std::path::PathBuf::from(std::env::var_os("HALFSPACE_CORPUS").unwrap());
    let mut options = Options::default();
    (options.vis, options.light) = (VisQuality::None, LightQuality::None);
    let mut all = Vec::new();
    for name in [
        "quake/bsp/e1m1.bsp",
        "quake/bsp/e1m3.bsp",
        "quake/bsp/dm3.bsp",
        "quake2/spirit/spirit2dm2.map",
        "librequake/maps/lq_e0m1.map",
    ] {
        let (mut search, mut log) = (TextureSearch::in_memory(Builtin::EMPTY), Log::default());
        let file = std::fs::read(corpus.join(name)).unwrap();
        let level = if name.ends_with(".bsp") {
            formats::bsp::read(&file, &mut log).unwrap().level
        } else {
            let map = formats::map::parse(&file, &mut log).unwrap();
            bspc::compile(&map, &mut search, &options, &(), &mut log).unwrap().level
        };
        let before = all.len();
        all.extend(pursuits(level));
        println!("{name}: {} walks", all.len() - before);
    }
    let arrived = all.iter().filter(|&&it| it).count();
    assert!(all.len() > 50 && arrived * 100 >= all.len() * 95, "{arrived} of {}", all.len());
}
