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

/// Width, height and threads. The first is the one that the kernels are compared at.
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

pub fn compare(args: &Args) -> Result {
    let corpus = args.corpus.as_ref().ok_or("the renderer's levels are in --corpus")?;
    let (mut races, mut steadiness, mut kernels) = (Vec::new(), Vec::new(), Vec::new());
    for name in LEVELS.into_iter().filter(|name| args.wants(name)) {
        let level = corpus.join(format!("quake/bsp/{name}.bsp"));
        for case @ (width, height, threads) in CASES {
            eprintln!("{name} at {width}x{height} on {threads}");
            let (ours, peers) = race(args, &level, case)?;
            let start = vec![name.to_owned(), format!("{width}x{height}"), threads.to_string()];
            let against = peers.map(|peer| match peer {
                Some(peer) => [format!("{peer:.2}"), format!("{:.1}×", peer / ours.mean)],
                None => ["".to_owned(), "".to_owned()],
            });
            races.push(
                [start.clone(), vec![format!("{:.3}", ours.mean)], against.concat()].concat(),
            );
            let ratios =
                [ours.p99 / ours.mean, ours.cold / ours.mean, ours.mean / fill(width, height)];
            steadiness.push([start, ratios.map(|ratio| format!("{ratio:.1}")).to_vec()].concat());
        }
        let mut row = vec![name.to_owned()];
        for simd in Simd::available() {
            row.push(format!("{:.2}", ours(&level, CASES[0], simd)?.mean));
        }
        kernels.push(row);
    }
    let heads = ["level", "size", "threads"];
    let more = ["Halfspace, ms", "TyrQuake, ms", "ratio", "SquareWheel, ms", "ratio"];
    table::print("A frame", &[&heads[..], &more].concat(), races);
    let more = ["p99 ÷ mean", "cold ÷ mean", "mean ÷ a plain fill"];
    table::print("Steadiness", &[&heads[..], &more].concat(), steadiness);
    let names: Vec<String> = Simd::available().iter().map(|simd| format!("{simd}, ms")).collect();
    let heads: Vec<&str> = ["level"].into_iter().chain(names.iter().map(String::as_str)).collect();
    table::print("Kernels, at 1920x1080 on one thread", &heads, kernels);
    Ok(())
}

/// Our speed, and the mean frames of TyrQuake and SquareWheel. TyrQuake has only ever one thread.
fn race(args: &Args, level: &Path, case: Case) -> Result<(Speed, [Option<f64>; 2])> {
    let rivals = [(&args.tyrquake, (case.0, case.1, 1)), (&args.squarewheel, case)];
    let (mut best, mut peers) = (Speed::WORST, [None; 2]);
    for _ in 0..args.turns {
        best = best.best(ours(level, case, Simd::default())?);
        // The peers take minutes at the largest size, if they can draw it at all.
        for (least, (harness, case)) in peers.iter_mut().zip(rivals).filter(|_| case.1 <= 1080) {
            if let Some(mean) =
                harness.as_ref().map(|it| peer(it, level, case)).transpose()?.flatten()
            {
                *least = Some(mean.min(least.unwrap_or(mean)));
            }
        }
    }
    Ok((best, peers))
}

fn ours(level: &Path, (width, height, threads): Case, simd: Simd) -> Result<Speed> {
    let flags = [
        format!("--size={width}x{height}"),
        format!("--threads={threads}"),
        format!("--simd={simd}"),
    ];
    let halfspace = Path::new(env!("CARGO_BIN_EXE_halfspace"));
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
fn fill(width: usize, height: usize) -> f64 {
    let mut frame = Frame::new(width, height);
    let time = |color| {
        let start = Instant::now();
        black_box(&mut frame).fill(black_box(color));
        black_box(&mut frame);
        start.elapsed().as_secs_f64() * 1e3
    };
    (1..100).map(time).fold(f64::MAX, f64::min)
}
