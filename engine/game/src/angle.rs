//! Sines that are the same on every machine. Those of the system's maths library differ in their
//! last bit, and in a replay of a fight one bit soon decides who is hit.

use glam::{DVec2, Vec2};

/// The cosine and the sine of `degrees`. They are exact at right angles.
pub fn heading(degrees: f32) -> Vec2 {
    let quarters = (f64::from(degrees) / 90.0).round();
    let rest = (f64::from(degrees) - quarters * 90.0).to_radians();
    // Taylor's series, from its last term. Within 45° six terms are finer than an `f32`.
    let series = |first: i32| {
        let factor = |term: i32| f64::from((2 * term + first - 1) * (2 * term + first));
        (1..=6).rev().fold(1.0, |sum, term| 1.0 - sum * rest * rest / factor(term))
    };
    let way = DVec2::new(series(0), rest * series(1)).as_vec2();
    [way, way.perp(), -way, -way.perp()][quarters.rem_euclid(4.0) as usize % 4]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_are_those_of_the_maths_library() {
        for degrees in (-8000..8000).map(|tenths| tenths as f32 / 10.0) {
            let expected = DVec2::from_angle(f64::from(degrees).to_radians()).as_vec2();
            assert!(heading(degrees).abs_diff_eq(expected, 1e-7), "{degrees}");
        }
        assert_eq!(heading(270.0), Vec2::NEG_Y);
    }
}
