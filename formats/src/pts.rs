//! Point files: the trail of a leak, one point a line.

use std::fmt::Write;

use glam::DVec3;

/// Editors join the points, but Quake's `pointfile` command draws only a dot at each.
const SPACING: f64 = 8.0;
/// Quake has no more particles than this.
const MAX_DOTS: f64 = 2048.0;

pub fn write(trail: &[DVec3]) -> Vec<u8> {
    let length: f64 = trail.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    let spacing = SPACING.max(length / MAX_DOTS);
    let dots = trail.windows(2).flat_map(|leg| {
        let steps = (leg[0].distance(leg[1]) / spacing).max(1.0) as u32;
        (0..steps).map(move |step| leg[0].lerp(leg[1], f64::from(step) / f64::from(steps)))
    });
    let mut text = String::new();
    for DVec3 { x, y, z } in dots.chain(trail.last().copied()) {
        _ = writeln!(text, "{x:.3} {y:.3} {z:.3}");
    }
    text.into_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_trail_is_dotted_and_keeps_its_corners() {
        let text = write(&[DVec3::ZERO, DVec3::new(16.0, 0.0, 0.0), DVec3::new(16.0, 2.0, 0.0)]);
        let dots = "0.000 0.000 0.000\n8.000 0.000 0.000\n16.000 0.000 0.000\n16.000 2.000 0.000\n";
        assert_eq!(text, dots.as_bytes());
    }
}
