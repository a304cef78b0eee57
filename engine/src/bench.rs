//! The measure of frame speed, for any host that has a clock.

use game::cast::{self, Spot};
use render::{Camera, Frame};
use ui::Canvas;
use world::Level;

use crate::loaded::Loaded;

const YAW_STEPS: u8 = 64;
const PASSES: usize = 3;

/// What a frame costs, in milliseconds.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Timing {
    pub mean: f64,
    pub p99: f64,
    /// The mean of the pass that warms the caches.
    pub cold: f64,
    /// How many there are in a pass.
    pub frames: usize,
}

impl Timing {
    /// The best of three passes after one to warm up. A pass gives the time of each of its frames.
    pub fn of_passes<E>(mut pass: impl FnMut() -> Result<Vec<f64>, E>) -> Result<Self, E> {
        let cold = mean(&pass()?);
        let passes = (0..PASSES).map(|_| pass()).collect::<Result<Vec<_>, _>>()?;
        let mut best =
            passes.into_iter().min_by(|a, b| mean(a).total_cmp(&mean(b))).unwrap_or_default();
        best.sort_by(f64::total_cmp);
        let p99 =
            best.get((best.len() * 99).div_ceil(100).saturating_sub(1)).copied().unwrap_or(0.0);
        Ok(Self { mean: mean(&best), p99, cold, frames: best.len() })
    }
}

/// Turns the eye on the spot at each start.
/// `clock` tells the time in milliseconds.
pub fn bench(
    loaded: Loaded,
    drawing: render::Settings,
    [width, height]: [usize; 2],
    clock: &dyn Fn() -> f64,
) -> Timing {
    let cameras = cameras(&loaded.level);
    let mut view = loaded.into_view(drawing);
    let mut frame = Frame::new(width, height);
    let Ok(timing) = Timing::of_passes::<std::convert::Infallible>(|| {
        let time = |camera| {
            let start = clock();
            view.draw_world(camera, &mut Canvas::new(&mut frame, width));
            std::hint::black_box(&mut frame);
            clock() - start
        };
        Ok(cameras.iter().map(time).collect())
    });
    timing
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
    times.iter().sum::<f64>() / times.len().max(1) as f64
}
