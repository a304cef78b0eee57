//! `halfspace bench` against other software renderers.
//!
//! A peer is reached through a harness, which is run as
//!
//! ```text
//! HARNESS LEVEL.bsp WIDTHxHEIGHT THREADS X,Y,Z...
//! ```
//!
//! It stands its eye at each point in turn and draws 64 yaw steps from 0, with pitch 0, 90° wide,
//! world only, up to finished 32-bit pixels. It makes four such passes, and for each prints a line
//! of the word `pass` and the milliseconds of every frame. Other lines are ignored. If the peer
//! cannot draw at that size or on that many threads, it prints no pass and exits with 0.

use std::ffi::OsStr;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use render::{Frame, Simd};
use serde_json::Value;

use crate::{Args, Result, run, table};

const LEVELS: [&str; 3] = ["dm3", "e1m1", "e1m3"];

/// Width, height and threads. The kernels are compared on e1m1 in the first.
const CASES: [Case; 5] =
    [(1920, 1080, 1), (1920, 1080, 2), (320, 240, 1), (3840, 2160, 1), (3840, 2160, 2)];

type Case = (usize, usize, usize);

/// Milliseconds for a frame.
#[derive(Clone, Copy)]
struct Speed {
    mean: f64,
    p99: f64,
    cold: f64,
}

impl Speed {
    const WORST: Self = Self { mean: f64::MAX, p99: f64::MAX, cold: f64::MAX };

    fn best(self, other: Self) -> Self {
        if other.mean < self.mean { other } else { self }
    }
}

/// How all did on one level in one case.
struct Race {
    name: String,
    case: Case,
    ours: Speed,
    /// The mean frames of TyrQuake and of SquareWheel.
    peers: [Option<f64>; 2],
}

impl Race {
    fn row(&self, figures: impl IntoIterator<Item = String>) -> Vec<String> {
        let (width, height, threads) = self.case;
        let start = [self.name.clone(), format!("{width}x{height}"), threads.to_string()];
        start.into_iter().chain(figures).collect()
    }
}

pub fn compare(args: &Args) -> Result {
    let corpus = args.corpus.as_ref().ok_or("the renderer's levels are in --corpus")?;
    let path = |name: &str| corpus.join(format!("quake/bsp/{name}.bsp"));
    let mut races: Vec<Race> = Vec::new();
    let levels = LEVELS.into_iter().filter(|name| args.wants(name)).map(path);
    for level in levels.chain(args.level.iter().cloned()) {
        for case in CASES {
            eprintln!("{} {case:?}", level.display());
            let mut race = race(args, &level, case)?;
            // TyrQuake has only one thread, so its last figure stands against more of ours.
            if case.2 > 1
                && let Some(last) = races.last()
            {
                race.peers[0] = last.peers[0];
            }
            races.push(race);
        }
    }
    print_races(&races);
    if args.wants("e1m1") {
        let row = |simd: Simd| {
            let speed = ours(&path("e1m1"), CASES[0], &simd.to_string())?;
            Ok(vec![simd.to_string(), format!("{:.2}", speed.mean)])
        };
        let rows = Simd::available().into_iter().map(row).collect::<Result<Vec<_>>>()?;
        table::print("Kernels: e1m1 at 1920x1080 on one thread", &["kernel", "ms"], rows);
    }
    Ok(())
}

fn race(args: &Args, level: &Path, case: Case) -> Result<Race> {
    let mut race = Race { name: run::name_of(level), case, ours: Speed::WORST, peers: [None; 2] };
    for _ in 0..args.turns {
        race.ours = race.ours.best(ours(level, case, &args.simd)?);
        for (least, harness) in race.peers.iter_mut().zip([&args.tyrquake, &args.squarewheel]) {
            // At the largest size the peers take minutes, if they can draw it at all.
            if case.1 <= 1080
                && let Some(harness) = harness.as_ref()
            {
                *least = least.iter().copied().chain(peer(harness, level, case)?).reduce(f64::min);
            }
        }
    }
    Ok(race)
}

fn print_races(races: &[Race]) {
    let heads = |more: &[&'static str]| [&["level", "size", "threads"], more].concat();
    let speeds = races.iter().map(|race| {
        let against = race.peers.map(|peer| match peer {
            Some(peer) => [format!("{peer:.2}"), format!("{:.1}×", peer / race.ours.mean)],
            None => Default::default(),
        });
        race.row([format!("{:.3}", race.ours.mean)].into_iter().chain(against.concat()))
    });
    let more = ["Halfspace, ms", "TyrQuake, ms", "ratio", "SquareWheel, ms", "ratio"];
    table::print("A frame", &heads(&more), speeds);
    let steadiness = races.iter().map(|race| {
        let Speed { mean, p99, cold } = race.ours;
        race.row([p99 / mean, cold / mean, mean / fill(race.case)].map(|it| format!("{it:.1}")))
    });
    let more = ["p99 ÷ mean", "cold ÷ mean", "mean ÷ a plain fill"];
    table::print("Steadiness", &heads(&more), steadiness);
}

fn ours(level: &Path, (width, height, threads): Case, simd: &str) -> Result<Speed> {
    let flags = [
        format!("--size={width}x{height}"),
        format!("--threads={threads}"),
        format!("--simd={simd}"),
    ];
    let halfspace = run::halfspace();
    let report =
        run::output(halfspace, &[&"bench", &level, &"--json", &flags[0], &flags[1], &flags[2]])?;
    let report: Value = serde_json::from_str(&report)?;
    let figure = |key: &str| report[key].as_f64().ok_or(format!("`bench` gave no {key}"));
    Ok(Speed {
        mean: figure("ms_per_frame")?,
        p99: figure("p99_ms")?,
        cold: figure("cold_ms_per_frame")?,
    })
}

/// The mean frame of the peer's best pass after the first.
fn peer(harness: &Path, level: &Path, (width, height, threads): Case) -> Result<Option<f64>> {
    let eyes = eyes(level)?;
    let words = [&[format!("{width}x{height}"), threads.to_string()][..], &eyes].concat();
    let mut arguments: Vec<&dyn AsRef<OsStr>> = vec![&level];
    arguments.extend(words.iter().map(|word| word as &dyn AsRef<OsStr>));
    let mut means = Vec::new();
    for pass in run::output(harness, &arguments)?.lines().filter_map(|it| it.strip_prefix("pass "))
    {
        let frames: Vec<f64> = pass.split_whitespace().filter_map(|it| it.parse().ok()).collect();
        if frames.len() != eyes.len() * 64 {
            return Err(
                format!("{} timed {} frames in a pass", harness.display(), frames.len()).into()
            );
        }
        means.push(frames.iter().sum::<f64>() / frames.len() as f64);
    }
    Ok(means.into_iter().skip(1).reduce(f64::min))
}

/// Where `halfspace bench` stands.
fn eyes(level: &Path) -> Result<Vec<String>> {
    let read = formats::bsp::read(&std::fs::read(level)?, &mut formats::Log::default());
    let level = read.map_err(|error| format!("{error:?}"))?.level;
    let starts = (level.entities.iter())
        .filter(|it| matches!(it.classname(), "info_player_start" | "info_player_deathmatch"));
    Ok(starts
        .filter_map(|it| it.origin())
        .map(|at| format!("{},{},{}", at.x, at.y, at.z + 22.0))
        .collect())
}

/// The milliseconds that one thread takes to set every pixel to one colour.
fn fill((width, height, _): Case) -> f64 {
    let mut frame = Frame::new(width, height);
    let time = |color| {
        let start = Instant::now();
        black_box(&mut frame).fill(black_box(color));
        black_box(&mut frame);
        start.elapsed().as_secs_f64() * 1e3
    };
    (1..100).map(time).fold(f64::MAX, f64::min)
}
