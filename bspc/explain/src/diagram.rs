//! What the explorer's and the handout's pictures have in common: colours, names and outlines.
//!
//! The colours are Okabe and Ito's, which stay apart in each common kind of colour blindness.

use glam::{DVec2, DVec3};
use world::DPlane;

use bspc::record::{ON_PLANE, convex_hull};

pub const ORANGE: [u8; 3] = [230, 159, 0];
pub const SKY: [u8; 3] = [86, 180, 233];
pub const GREEN: [u8; 3] = [0, 158, 115];
pub const YELLOW: [u8; 3] = [240, 228, 66];
pub const BLUE: [u8; 3] = [0, 114, 178];
pub const VERMILION: [u8; 3] = [213, 94, 0];
pub const PURPLE: [u8; 3] = [204, 121, 167];

/// What is in front of a plane.
pub const FRONT: [u8; 3] = SKY;
/// What is behind it.
pub const BACK: [u8; 3] = ORANGE;
/// The plane that was taken.
pub const CHOSEN: [u8; 3] = YELLOW;
/// A plane that was only tried.
pub const CANDIDATE: [u8; 3] = PURPLE;
/// Where a wall is cut in two.
pub const CUT: [u8; 3] = VERMILION;
/// A portal.
pub const PORTAL: [u8; 3] = GREEN;

/// A colour for the leaf with this [number](crate::Recording::number).
pub fn leaf_color(number: usize) -> [u8; 3] {
    const ALL: [[u8; 3]; 7] = [SKY, ORANGE, GREEN, YELLOW, PURPLE, BLUE, VERMILION];
    ALL[number % ALL.len()]
}

/// A plane's equation: `x = 128`, or `0.71x + 0.71y = 90.51`.
pub fn plane_name(plane: DPlane) -> String {
    let short = |number: f64| (number * 100.0).round() / 100.0 + 0.0;
    let mut name = String::new();
    for (factor, axis) in plane.normal.to_array().map(short).into_iter().zip(['x', 'y', 'z']) {
        let sign = match (name.is_empty(), factor < 0.0) {
            _ if factor == 0.0 => continue,
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        let size = if factor.abs() == 1.0 { String::new() } else { factor.abs().to_string() };
        name += &format!("{sign}{size}{axis}");
    }
    format!("{name} = {}", short(plane.dist))
}

/// The outline of a convex thing, seen from above.
pub fn footprint(points: impl IntoIterator<Item = DVec3>) -> Vec<DVec2> {
    let mut flat: Vec<_> = points.into_iter().map(|point| point.with_z(0.0)).collect();
    convex_hull(&mut flat, DVec3::Z, ON_PLANE).iter().map(|it| it.truncate()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plane_is_named_by_its_equation() {
        assert_eq!(plane_name(DPlane::new(DVec3::Y, -128.0)), "y = -128");
        assert_eq!(plane_name(DPlane::new(DVec3::new(0.6, 0.0, -0.8), 0.001)), "0.6x - 0.8z = 0");
    }
}
