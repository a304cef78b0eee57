//! `halfspace bench --demo` against the `timedemo` of other software ports of Quake.
//!
//! A peer is reached through a harness, which is run as
//!
//! ```text
//! HARNESS GAME_FOLDER FILE.dem WIDTHxHEIGHT
//! ```
//!
//! It prints what Quake does at the end of a timedemo: `969 frames 7.1 seconds 136.5 fps`.

use std::path::Path;

use serde_json::Value;

use crate::{Args, Result, run, table};

const SIZE: &str = "1920x1080";

pub fn compare(args: &Args, game: &Path) -> Result {
    let mut rows = Vec::new();
    for demo in &args.demo {
        let (mut mine, mut peers) = ([f64::MAX; 2], vec![f64::MAX; args.timedemo.len()]);
        for _ in 0..args.turns {
            for (least, threads) in mine.iter_mut().zip(1..) {
                *least = least.min(ours(args, game, demo, threads)?);
            }
            for (least, harness) in peers.iter_mut().zip(&args.timedemo) {
                *least = least.min(peer(harness, game, demo)?);
            }
        }
        let against = |ms: &f64| format!("{ms:.1} ({:.1}×, {:.1}×)", ms / mine[0], ms / mine[1]);
        let start = [run::name_of(demo), format!("{:.2}", mine[0]), format!("{:.2}", mine[1])];
        rows.push(start.into_iter().chain(peers.iter().map(against)).collect());
    }
    let peers: Vec<_> = args.timedemo.iter().map(|it| run::name_of(it) + ", ms").collect();
    let mut heads = vec!["demo", "one thread, ms", "two, ms"];
    heads.extend(peers.iter().map(String::as_str));
    table::print("A whole game frame", &heads, rows);
    Ok(())
}

fn ours(args: &Args, game: &Path, demo: &Path, threads: u32) -> Result<f64> {
    let [threads, simd] = [format!("--threads={threads}"), format!("--simd={}", args.simd)];
    let report = run::output(
        run::halfspace(),
        &[
            &"bench", &"--demo", &demo, &"--game", &game, &"--size", &SIZE, &threads, &simd,
            &"--json",
        ],
    )?;
    let report: Value = serde_json::from_str(&report)?;
    Ok(report["ms_per_frame"].as_f64().ok_or("`bench` gave no ms_per_frame")?)
}

fn peer(harness: &Path, game: &Path, demo: &Path) -> Result<f64> {
    let printed = run::output(harness, &[&game, &demo, &SIZE])?;
    let words: Vec<_> = printed.split_whitespace().collect();
    let rate = words.windows(2).rfind(|it| it[1] == "fps").and_then(|it| it[0].parse::<f64>().ok());
    Ok(1e3 / rate.ok_or(format!("{} printed no frame rate", harness.display()))?)
}
