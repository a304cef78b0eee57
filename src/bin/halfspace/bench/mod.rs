//! `halfspace bench`: the measure of frame speed.

mod demo;
mod editing;
mod enemies;

use std::path::PathBuf;
use std::time::Instant;

use engine::{Timing, bench};
use formats::Diagnostic;

use super::{Context, LEVEL_HELP, print, values};

/// Time the drawing of frames, with no window
///
/// The eye stands at each info_player_start and info_player_deathmatch, and turns through 64 steps,
/// 90° wide, world only. After a pass to warm up, the result is the best of three passes.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  halfspace bench e1m1.bsp --threads 1 --json")]
pub(super) struct Args {
    #[arg(help = LEVEL_HELP)]
    level: Option<PathBuf>,
    /// The size of a frame
    #[arg(long, value_name = "WxH", value_parser = values::size, default_value = "1920x1080")]
    size: [usize; 2],
    /// Time the editor instead: how soon a change to the map is shown, and how soon it is compiled
    #[arg(long)]
    edit: bool,
    /// Time ticks of the game instead, with this many enemies chasing the player
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=2000))]
    enemies: Option<u16>,
    /// Time a Quake demo instead: a whole frame for each of its messages, as `timedemo` does
    #[arg(long, value_name = "FILE.dem", conflicts_with_all = ["level", "edit", "enemies"])]
    demo: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args, context: &Context) -> Result<(), Diagnostic> {
    if args.edit {
        return editing::run(args.level, args.size, args.json, context);
    }
    let ([width, height], began) = (args.size, Instant::now());
    let clock = || began.elapsed().as_secs_f64() * 1e3;
    let Timing { mean: ms, p99, cold, frames, .. } = match (args.demo, args.enemies) {
        (Some(path), _) => demo::time(&path, args.size, context, &clock)?,
        (_, Some(enemies)) => {
            return enemies::run(&context.load_to_visit(args.level)?, enemies.into(), args.json);
        }
        _ => bench(context.load_to_visit(args.level)?, context.drawing, args.size, &clock),
    };

    let (threads, simd) = (rayon::current_num_threads(), context.drawing.simd);
    if args.json {
        let report = serde_json::json!({
            "ms_per_frame": ms, "p99_ms": p99, "cold_ms_per_frame": cold, "frames": frames,
            "threads": threads, "simd": simd.to_string(), "width": width, "height": height,
        });
        return print(&format!("{report:#}"));
    }
    print(&format!(
        "{ms:.3} ms a frame ({:.0} fps); p99 {p99:.3} ms; cold {cold:.3} ms\n\
         {frames} frames of {width}x{height}; threads: {threads}; simd: {simd}",
        1e3 / ms
    ))
}
