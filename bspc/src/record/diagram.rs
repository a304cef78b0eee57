//! What the explorer's and the handout's pictures have in common: colours, names and layout.

use glam::{DVec2, DVec3};
use world::DPlane;

use crate::epsilon::ON_PLANE;
use crate::outline;

// Okabe and Ito's palette, whose colours stay apart in each common kind of colour blindness.
pub const ORANGE: [u8; 3] = [230, 159, 0];
pub const SKY: [u8; 3] = [86, 180, 233];
pub const GREEN: [u8; 3] = [0, 158, 115];
pub const YELLOW: [u8; 3] = [240, 228, 66];
pub const BLUE: [u8; 3] = [0, 114, 178];
pub const VERMILION: [u8; 3] = [213, 94, 0];
pub const PURPLE: [u8; 3] = [204, 121, 167];

pub const FRONT: [u8; 3] = SKY;
pub const BACK: [u8; 3] = ORANGE;
pub const CHOSEN: [u8; 3] = YELLOW;
pub const CANDIDATE: [u8; 3] = PURPLE;
pub const CUT: [u8; 3] = VERMILION;
pub const PORTAL: [u8; 3] = GREEN;

/// A colour for the leaf with this [number](super::Recording::number).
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
    outline::convex_hull(&mut flat, DVec3::Z, ON_PLANE).iter().map(|it| it.truncate()).collect()
}

/// Where one node or leaf goes in the picture of a tree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot<T> {
    pub item: T,
    /// From 0 at the left to 1 at the right.
    pub x: f32,
    pub depth: usize,
    /// The index of the spot above it.
    pub parent: Option<usize>,
}

/// Lays out a binary tree, parents first. `children` gives `None` for a leaf, and for a node that
/// is to be folded. Those are spread evenly, and each other node is midway between its children.
pub fn lay_out<T: Copy>(root: T, children: impl Fn(T) -> Option<[T; 2]>) -> Vec<Spot<T>> {
    let (mut spots, mut tips) = (Vec::new(), 0.0);
    let mut waiting = vec![Spot { item: root, x: 0.0, depth: 0, parent: None }];
    while let Some(mut spot) = waiting.pop() {
        let (depth, parent) = (spot.depth + 1, Some(spots.len()));
        match children(spot.item) {
            Some([a, b]) => waiting.extend([b, a].map(|item| Spot { item, x: 0.0, depth, parent })),
            None => (spot.x, tips) = (tips + 0.5, tips + 1.0),
        }
        spots.push(spot);
    }
    for at in (0..spots.len()).rev() {
        let Spot { x, parent, .. } = spots[at];
        spots[at].x = x / tips;
        parent.into_iter().for_each(|parent| spots[parent].x += x / 2.0);
    }
    spots
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plane_is_named_by_its_equation() {
        assert_eq!(plane_name(DPlane::new(DVec3::Y, -128.0)), "y = -128");
        assert_eq!(plane_name(DPlane::new(DVec3::new(0.6, 0.0, -0.8), 0.001)), "0.6x - 0.8z = 0");
    }

    #[test]
    fn a_node_stands_midway_between_its_children() {
        // Node n has the children 2n and 2n + 1, and only 1, 3 and 6 have any.
        let spots = lay_out(1, |n| [1, 3, 6].contains(&n).then_some([2 * n, 2 * n + 1]));
        let eighths: Vec<_> = spots.iter().map(|spot| (spot.item, spot.x * 8.0)).collect();
        assert_eq!(
            eighths,
            [(1, 3.25), (2, 1.0), (3, 5.5), (6, 4.0), (12, 3.0), (13, 5.0), (7, 7.0)]
        );
    }
}
