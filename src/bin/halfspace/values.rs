//! The values that flags take.

use glam::{Vec2, Vec3};

const MAX_SIDE: usize = 16384;
/// Far outside any level, and small enough that an `f32` still tells units apart.
const MAX_NUMBER: f32 = 1e7;

pub(super) fn size(text: &str) -> Result<[usize; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    (text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?])))
    .ok_or(format!("it must be WIDTHxHEIGHT, such as 1280x720, each from 1 to {MAX_SIDE}"))
}

pub(super) fn position(text: &str) -> Result<Vec3, &'static str> {
    numbers(text).map(Vec3::from).ok_or("it must be three numbers, X,Y,Z, each within ±10,000,000")
}

pub(super) fn angles(text: &str) -> Result<Vec2, &'static str> {
    numbers(text).map(Vec2::from).ok_or("it must be two numbers of degrees, PITCH,YAW")
}

pub(super) fn pixel(text: &str) -> Result<Vec2, &'static str> {
    numbers(text).map(Vec2::from).ok_or("it must be two numbers of pixels, X,Y")
}

/// Spaces may stand for the commas, as they do in a map's `origin`.
fn numbers<const N: usize>(text: &str) -> Option<[f32; N]> {
    let words = text.split([',', ' ']).filter(|word| !word.is_empty());
    let numbers = words.map(|word| word.parse().ok().filter(|it: &f32| it.abs() <= MAX_NUMBER));
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}

pub(super) fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=86_400.0).contains(seconds));
    seconds.ok_or_else(|| "expected a number of seconds, up to a day's".to_owned())
}
