//! `halfspace bench --enemies N`: the measure of a tick's cost.

use std::sync::Arc;
use std::time::Instant;

use engine::Loaded;
use formats::Diagnostic;
use game::cast::breed_of;
use game::{Command, Simulation, TICK, ticks};
use glam::{Vec2, Vec3};
use world::{Entity, Level};

use super::print;

const SECONDS: f32 = 30.0;
const CLASSES: [&str; 3] = ["enemy_ghoul", "enemy_monk", "enemy_knight"];

pub(super) fn run(loaded: &Loaded, count: usize, json: bool) -> Result<(), Diagnostic> {
    let mut game = with_enemies(loaded, count)?;
    let (first_tick, mut fewest_awake) = (timed_tick(&mut game), count);
    let mut times = Vec::new();
    for _ in 0..ticks(SECONDS) {
        times.push(timed_tick(&mut game));
        fewest_awake = fewest_awake.min(game.foes().filter(|it| !it.1.is_calm()).count());
    }
    times.sort_by(f64::total_cmp);
    let (ms, worst) = (times.iter().sum::<f64>() / times.len() as f64, times[times.len() - 1]);
    let (p99, share) = (times[times.len() * 99 / 100], ms / f64::from(TICK * 1e3));
    if json {
        let report = serde_json::json!({
            "ms_per_tick": ms, "p99_ms": p99, "worst_ms": worst, "share_of_slot": share,
            "survey_ms": first_tick, "ticks": times.len(), "enemies": count,
            "fewest_awake": fewest_awake,
        });
        return print(&format!("{report:#}"));
    }
    print(&format!(
        "{ms:.3} ms a tick, {:.1}% of its slot; p99 {p99:.3} ms; worst {worst:.3} ms\n\
         {} ticks with {count} enemies, never fewer than {fewest_awake} awake; \
         the survey took {first_tick:.0} ms",
        share * 100.0,
        times.len()
    ))
}

/// The level with `count` enemies in place of its own, spread over all that has a way to the start.
fn with_enemies(loaded: &Loaded, count: usize) -> Result<Simulation, Diagnostic> {
    let no_room = || Diagnostic::error("no-room", "no enemy could walk to this level's start");
    // Some levels start with a fall.
    let mut empty = loaded.new_game();
    empty.armed = false;
    (0..ticks(3.0)).for_each(|_| empty.tick(&Command::default()));
    let places = empty.approaches();
    let mut data = Level::clone(&loaded.level).into_data();
    data.entities.retain(|it| breed_of(it.classname()).is_none() && it.classname() != "info_meter");
    for number in 0..count {
        let Vec3 { x, y, z } = places.get(number * places.len() / count).ok_or_else(no_room)?;
        let enemy = Entity::new(CLASSES[number % CLASSES.len()]).with("health", 1_000_000);
        data.entities.push(enemy.with("origin", format!("{x} {y} {z}")));
    }
    let level = Level::new(data).map_err(|_| no_room())?;
    let mut game = Simulation::new(Arc::new(level), loaded.scenery.obstacles.clone());
    game.armed = true;
    Ok(game)
}

/// The player runs about and shoots, and never dies; the enemies never give up. In milliseconds.
fn timed_tick(game: &mut Simulation) -> f64 {
    (game.state.player.health, game.state.arms.ammo) = (i32::MAX, 1);
    (0..game.cast.enemies.len()).for_each(|enemy| game.summon_enemy(enemy));
    let turn = if game.state.tick.is_multiple_of(ticks(1.5)) { 137.0 } else { 0.0 };
    let command = Command { forward: 1.0, shoot: true, turn: Vec2::Y * turn, ..Command::default() };
    let start = Instant::now();
    game.tick(&command);
    let elapsed = start.elapsed();
    game.events.clear();
    elapsed.as_secs_f64() * 1e3
}
