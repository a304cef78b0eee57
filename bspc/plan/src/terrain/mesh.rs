//! Simplifying a grid of heights to few triangles, as a right-triangulated irregular network
//! (Evans, Kirkpatrick and Townsend): halve a right triangle across its hypotenuse until it fits.
//!
//! A free triangulation would need fewer triangles, but these are a BSP tree already: their sides
//! lie along four directions, and the plane of one cuts no other.

use glam::{DVec3, IVec2};

/// The two ends of the hypotenuse, and the right angle.
pub(super) type Triangle = [IVec2; 3];

/// `cells + 1` heights each way, where `cells` is a power of two.
pub(super) struct Field {
    pub cells: i32,
    pub heights: Vec<f64>,
    /// How far from each height the surface may be.
    pub tolerances: Vec<f64>,
}

fn halves([a, b, c]: Triangle) -> Option<[Triangle; 2]> {
    let middle = (a + b) / 2;
    (middle * 2 == a + b).then_some([[c, a, middle], [b, c, middle]])
}

impl Field {
    fn index(&self, point: IVec2) -> usize {
        (point.y * (self.cells + 1) + point.x) as usize
    }

    /// On the editor's grid.
    pub fn height(&self, point: IVec2) -> f64 {
        self.heights[self.index(point)].round() + 0.0
    }

    /// No triangle is more than `tallest` from its lowest corner to its highest, if it can be cut.
    pub fn simplify(&self, tallest: f64) -> Vec<Triangle> {
        let [near, far] = [IVec2::ZERO, IVec2::splat(self.cells)];
        let roots = vec![[near, far, far.with_y(0)], [far, near, far.with_x(0)]];
        let finer = |level: &Vec<Triangle>| {
            let halves: Vec<Triangle> = level.iter().filter_map(|&t| halves(t)).flatten().collect();
            (!halves.is_empty()).then_some(halves)
        };
        let levels: Vec<Vec<Triangle>> = std::iter::successors(Some(roots), finer).collect();
        // A cut is marked at the middle of the hypotenuse, so that it holds for the triangle on
        // the other side too, and the surface has no cracks.
        let mut cuts = vec![false; self.heights.len()];
        let cut_of = |[a, b, _]: Triangle| self.index((a + b) / 2);
        for &triangle in levels.iter().rev().flatten() {
            let Some(parts) = halves(triangle) else { continue };
            cuts[cut_of(triangle)] = cuts[cut_of(triangle)]
                || parts.iter().any(|&part| halves(part).is_some() && cuts[cut_of(part)])
                || !self.fits(triangle, tallest);
        }
        let (mut open, mut triangles) = (levels[0].clone(), Vec::new());
        while let Some(triangle) = open.pop() {
            match halves(triangle) {
                Some(parts) if cuts[cut_of(triangle)] => open.extend(parts),
                _ => triangles.push(triangle),
            }
        }
        triangles
    }

    fn fits(&self, triangle @ [a, b, c]: Triangle, tallest: f64) -> bool {
        let corners = DVec3::from(triangle.map(|corner| self.height(corner)));
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        let is_near = |p: IVec2| {
            let areas = [(b, c), (c, a), (a, b)].map(|(from, to)| (from - p).perp_dot(to - p));
            let weights = DVec3::from(areas.map(f64::from)) / f64::from((b - a).perp_dot(c - a));
            let error = (weights.dot(corners) - self.heights[self.index(p)]).abs();
            weights.min_element() < 0.0 || error <= self.tolerances[self.index(p)]
        };
        corners.max_element() - corners.min_element() <= tallest
            && (min.y..=max.y).all(|y| (min.x..=max.x).all(|x| is_near(IVec2::new(x, y))))
    }
}
