//! `halfspace bench`: the measure of frame speed.

use std::path::PathBuf;
use std::time::Instant;

use formats::Diagnostic;
use render::{Camera, Frame};
use world::Level;

use super::{Context, LEVEL_HELP, print, values};
use crate::Canvas;
use crate::game::cast::{self, Spot};
use crate::view::View;

const YAW_STEPS: u8 = 64;
const PASSES: usize = 3;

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
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args, context: &Context) -> Result<(), Diagnostic> {
    let loaded = context.load(args.level)?;
    let cameras = cameras(&loaded.level);
    let mut view = View::new(loaded, context.drawing);
    let [width, height] = args.size;
    let mut frame = Frame::new(width, height);
    let mut pass = || -> Vec<f64> {
        let time = |camera| {
            let start = Instant::now();
            view.draw_world(camera, &mut Canvas::new(&mut frame, width));
            std::hint::black_box(&mut frame);
            start.elapsed().as_secs_f64() * 1e3
        };
        cameras.iter().map(time).collect()
    };
    let cold = mean(&pass());
    let passes = (0..PASSES).map(|_| pass());
    let mut best = passes.min_by(|a, b| mean(a).total_cmp(&mean(b))).unwrap_or_default();
    best.sort_by(f64::total_cmp);
    let (ms, p99) = (mean(&best), best[(best.len() * 99).div_ceil(100) - 1]);

    let (frames, threads, simd) = (best.len(), rayon::current_num_threads(), context.drawing.simd);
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

fn cameras(level: &Level) -> Vec<Camera> {
    let starts = (level.entities.iter()).filter(|entity| {
        matches!(entity.classname(), "info_player_start" | "info_player_deathmatch")
    });
    let mut spots: Vec<Spot> = starts.map(Spot::of).collect();
    if spots.is_empty() {
        spots.push(cast::start(level));
    }
    let yaws = (0..YAW_STEPS).map(|step| f32::from(step) * 360.0 / f32::from(YAW_STEPS));
    spots
        .iter()
        .flat_map(|spot| yaws.clone().map(|yaw| Camera::new(spot.eye(), 0.0, yaw)))
        .collect()
}

fn mean(times: &[f64]) -> f64 {
    times.iter().sum::<f64>() / times.len() as f64
}
