//! Recordings, held against the levels that the compiler gives when nobody watches.

mod corpus;
mod lesson;
mod replay;
mod rooms;

use std::sync::{Arc, Mutex};

use bspc::record::Event;
use bspc::{Compiled, LightQuality, Observer, Options, VisQuality};
use explain::{Fate, Heuristic, Origin, Part, Reason, Recipe, Recording, Step, Subject};
use formats::Log;
use formats::bsp::{self, Size};
use formats::map::{Map, MapEntity};
use formats::search::{Builtin, TextureSearch};
use glam::DVec3;
use world::{DPlane, Entity, Game, Id, Level};

use self::replay::assert_replays;
use self::rooms::{GAMES, askew, block, room, rubble};

/// With no light and the quick PVS.
fn quick(recipe: Recipe) -> Options {
    let mut options = Options::default();
    (options.light, options.vis, options.recipe) = (LightQuality::None, VisQuality::Fast, recipe);
    options
}

/// With nobody watching.
fn compile(room: &Map, game: Game) -> Compiled {
    let mut options = quick(Recipe::default());
    (options.target, options.explorable, options.allow_leak) = (Some(game), true, true);
    let search = &mut TextureSearch::in_memory(Builtin::EMPTY);
    bspc::compile(room, search, &options, &(), &mut Log::default()).unwrap()
}

fn subject(room: &Map, game: Game) -> Subject {
    compile(room, game).subject.unwrap()
}

fn record(subject: &Subject, recipe: Recipe) -> Recording {
    Recording::new(subject, &quick(recipe), &(), &mut Log::default()).unwrap()
}

fn file(level: &Level) -> Vec<u8> {
    bsp::write(level, Size::Smallest, &mut Log::default()).unwrap().bsp
}

/// A room with one pillar, from (0 0) to (64 64).
fn hall() -> Map {
    room([block([0, 0, 0], [64, 64, 256], "pillar")])
}

fn leaky_hall() -> Map {
    let mut hall = hall();
    hall.entities[0].brushes.remove(5);
    hall
}

/// A few rocks off the grid: enough for the heuristics to differ.
fn rock_garden() -> Map {
    let mut room = rubble(2);
    room.entities.truncate(2);
    room.entities[0].brushes.truncate(11);
    room
}

#[test]
fn the_steps_replay_to_the_tree_of_an_unwatched_compile() {
    for (room, game) in (0..3).map(rubble).chain([hall()]).zip(GAMES.into_iter().cycle()) {
        let Compiled { level, subject, .. } = compile(&room, game);
        let recording = record(&subject.unwrap(), Recipe::default());
        assert_replays(&recording, &level);
        assert!(file(recording.level.as_ref().unwrap()) == file(&level));
    }
}

#[test]
fn our_own_maps_replay() {
    let maps = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../maps")).unwrap();
    let maps = maps.map(|entry| entry.unwrap().path());
    let lessons = maps.filter(|path| path.to_string_lossy().contains("lesson-"));
    let paths: Vec<_> = lessons.collect();
    assert_eq!(paths.len(), 3);
    for path in paths {
        corpus::assert_map_replays(&path, &mut TextureSearch::in_memory(Builtin::EMPTY));
    }
}

/// Keeps the reason for each split that it hears of.
#[derive(Default)]
struct Reasons(Mutex<Vec<Reason>>);

impl Observer for Reasons {
    fn records(&self) -> bool {
        true
    }

    fn record(&self, event: Event) {
        if let Event::Split { split, .. } = event {
            self.0.lock().unwrap().push(split.reason);
        }
    }
}

#[test]
fn splits_that_are_undone_and_splits_of_wafers_replay_too() {
    let (rng, reasons, mut kept) = (&mut fastrand::Rng::with_seed(3), Reasons::default(), 0);
    for room in [1e-5, 1e-4].map(|tilt| askew(rng, tilt)) {
        let (search, log) = (&mut TextureSearch::in_memory(Builtin::EMPTY), &mut Log::default());
        let options = &mut quick(Recipe::default());
        options.explorable = true;
        let watched = bspc::compile(&room, search, options, &reasons, log).unwrap();
        let recording = record(&watched.subject.unwrap(), Recipe::default());
        assert_replays(&recording, &watched.level);
        kept += recording.counts.nodes;
    }
    let reasons = reasons.0.into_inner().unwrap();
    assert!(reasons.len() > kept && reasons.contains(&Reason::Wafer));
}

#[test]
fn a_recording_is_the_same_on_any_number_of_threads() {
    let subject = subject(&rubble(5), Game::Quake2);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let it = pool.install(|| record(&subject, Recipe::by(Heuristic::Random)));
        (it.splits, it.leaves, it.portals, it.flood.unwrap().gates, it.counts)
    };
    assert!(on(1) == on(5));
}

#[test]
fn each_heuristic_takes_its_cheapest_plane() {
    let room = rock_garden();
    let subject = subject(&room, Game::Quake2);
    let trees = Heuristic::ALL.map(|heuristic| {
        let recording = record(&subject, Recipe::by(heuristic));
        let level = recording.level.as_ref().unwrap();
        assert_replays(&recording, level);
        recording.counts
    });
    let [standard, fewest_cuts, balance, _, random] = trees;
    assert!(fewest_cuts.cuts < balance.cuts && standard.nodes < random.nodes, "{trees:?}");
}

#[test]
fn a_candidate_has_the_counts_and_the_score_that_are_worked_out_by_hand() {
    let recording = record(&subject(&hall(), Game::Quake2), Recipe::default());
    let candidates = &recording.splits[Id::new(0)].candidates;
    assert_eq!(candidates.len(), 10);
    let it = candidates.iter().find(|it| it.plane == DPlane::new(DVec3::X, 64.0)).unwrap();
    // Floor, ceiling and two walls lie on both sides. One more wall is in front; behind are
    // another, and three sides of the pillar.
    assert_eq!((it.front, it.back), (5, 8));
    let balance = 5.0 * 0.5f32.powf(0.25) + 8.0 * 0.8f32.powf(0.25);
    assert!((it.score.balance - balance).abs() < 1e-4);
    assert_eq!((it.score.cuts, it.score.slant), (it.cuts as f32, 0.0));
    // The pillar's side closes off an eighth of the room.
    assert!((it.score.wall + 0.1 * 10.0 / 8.0).abs() < 1e-4);
}

#[test]
fn picked_planes_are_taken_and_stay() {
    let subject = subject(&hall(), Game::Quake2);
    let (usual, root) = (record(&subject, Recipe::default()), Id::new(0));
    assert_eq!(usual.pick(root, DPlane::new(DVec3::X, 9000.0)), None);

    let (first, second) = (DPlane::new(DVec3::X, 64.0), DPlane::new(DVec3::Y, 31.0));
    let once = record(&subject, usual.pick(root, first.flipped()).unwrap());
    let Part::Split(behind) = once.splits[root].children[1] else { panic!("there are walls") };
    let twice = record(&subject, once.pick(behind, second).unwrap());
    for (split, plane) in [(root, first), (behind, second)] {
        let split = &twice.splits[split];
        assert_eq!((split.plane, split.reason), (plane, Reason::Picked));
    }
    assert_replays(&twice, twice.level.as_ref().unwrap());
    assert!(twice.counts.nodes > usual.counts.nodes);
    assert!(twice.caption(Step::Split(root)).starts_with("You picked x = 64; it costs"));
}

#[test]
fn the_flood_stops_at_the_walls_or_finds_the_leak() {
    let (inside, outside) = (DVec3::new(-200.0, -200.0, 40.0), DVec3::new(-300.0, 0.0, 40.0));
    let sealed = record(&subject(&hall(), Game::Quake2), Recipe::default());
    let flood = sealed.flood.as_ref().unwrap();
    let fates = [inside, outside, DVec3::splat(32.0)].map(|point| flood.fate_at(point));
    assert_eq!(fates, [Fate::Inside, Fate::Outside(0), Fate::Solid]);
    assert_eq!(sealed.title(Step::Verdict), "Sealed");

    let leaky = record(&subject(&leaky_hall(), Game::Quake2), Recipe::default());
    let flood = leaky.flood.as_ref().unwrap();
    assert!(matches!(flood.fate_at(inside), Fate::Outside(_)) && flood.leak.is_some());
    assert!(leaky.caption(Step::Verdict).contains("info_player_start at (-200 -200 40)"));
    assert!(leaky.visibility.is_none());
}

#[test]
fn a_bsp_shows_its_own_tree_and_can_be_rebuilt() {
    for game in GAMES {
        let compiled = record(&subject(&rock_garden(), game), Recipe::by(Heuristic::Balance));
        let read = bsp::read(&file(compiled.level.as_ref().unwrap()), &mut Log::default());
        let level = Arc::new(read.unwrap().level);
        let subject = Subject::of_level(level.clone());
        let stored = record(&subject, Recipe::default());
        assert_eq!((stored.origin, stored.counts.nodes), (Origin::Stored, compiled.counts.nodes));
        assert_replays(&stored, &level);

        let rebuilt = record(&subject, Recipe::by(Heuristic::Standard));
        assert!(rebuilt.level.is_none() && rebuilt.counts.nodes < stored.counts.nodes);
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let point = DVec3::new(rng.f64() - 0.5, rng.f64() - 0.5, rng.f64() / 2.0) * 540.0;
            let [old, new] = [&stored, &rebuilt].map(|it| it.leaves[it.leaf_at(point)].is_open());
            assert_eq!(old, new, "at {point}");
        }
    }
}

#[test]
fn a_bsp_without_brushes_says_so() {
    let mut level = compile(&hall(), Game::Quake1).level.into_data();
    level.models[Id::new(0)].brushes = world::Span::EMPTY;
    let subject = Subject::of_level(Arc::new(Level::new(level).unwrap()));
    let recording = record(&subject, Recipe::default());
    assert!(recording.caption(Step::Brushes).contains("does not keep the brushes"));
    let files = explain::handout::make(&subject, &recording, "a level", 1);
    assert!(files.iter().all(|file| !file.text.contains("their sides")));
}

#[test]
fn every_step_of_any_map_has_a_caption_of_one_or_two_sentences() {
    let mut unoccupied = hall();
    unoccupied.entities.truncate(1);
    let mut empty = room([]);
    let keys = Entity::new("light").with("origin", "8 8 8");
    empty.entities.push(MapEntity { keys, brushes: Vec::new() });
    empty.entities[0].brushes.clear();
    for room in [rubble(0), leaky_hall(), unoccupied, empty] {
        let subject = subject(&room, Game::Quake2);
        let compiled = record(&subject, Recipe::default());
        let stored = record(&Subject::of_level(compiled.level.clone().unwrap()), Recipe::default());
        for recording in [compiled, stored] {
            for caption in recording.steps().into_iter().map(|step| recording.caption(step)) {
                let sentences = caption.matches(". ").count() + 1;
                assert!(
                    sentences <= 2 && caption.ends_with('.') && caption.is_ascii(),
                    "{caption}"
                );
            }
            let files = explain::handout::make(&subject, &recording, "a map", 8);
            assert!(files.iter().all(|file| !file.text.contains("NaN")));
        }
    }
}
