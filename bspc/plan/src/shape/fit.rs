//! Fitting straight lines to a traced outline.
//!
//! Douglas and Peucker's method only says where the outline bends. Each stretch between bends then
//! gets its least-squares line, and the corners are where these lines meet: so a corner is sharp
//! though the scan has blurred it, and a wall is placed to a fraction of a pixel.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::ops::Range;

use glam::DVec2;

use super::{Ring, area, extent, middle, trace};
use crate::raster::{Mask, quantile};

/// The outlines of `mask` as polygons that stray from it by about `tolerance` pixels at most.
pub(crate) fn outlines(mask: &Mask, tolerance: f64) -> Vec<Ring> {
    let mut rings = Vec::new();
    let mut fitted = Vec::new();
    for traced in trace(mask) {
        match column(&traced, tolerance) {
            Some(column) => rings.push(column),
            None => fitted.push((sides(&traced, tolerance), traced)),
        }
    }
    let mut all: Vec<&mut Side> = fitted.iter_mut().flat_map(|(sides, _)| sides).collect();
    square_up(&mut all, tolerance);
    for (sides, traced) in &fitted {
        let ring = join(sides, tolerance);
        let (expected, found) = (area(traced), area(&ring));
        if found / expected > 0.5 {
            rings.push(ring);
        } else if expected > 0.0 {
            // It is thinner than the tolerance, and has collapsed.
            rings.push(corners(traced, 0.4).into_iter().map(|index| traced[index]).collect());
        }
    }
    rings
}

/// A regular polygon for what is round, and a box for what is too small to have a shape.
fn column(traced: &[DVec2], tolerance: f64) -> Option<Ring> {
    let (centre, area) = (middle(traced), area(traced));
    let radius = (area > 0.0).then(|| (area / PI).sqrt())?;
    if radius < 2.2 * tolerance && traced.len() as f64 <= 11.0 * radius + 4.0 {
        let (x, y) = (extent(traced, DVec2::X), extent(traced, DVec2::Y));
        let size = DVec2::new(x.1 - x.0, y.1 - y.0);
        let half = size * ((area + 0.5) / size.element_product()).sqrt() / 2.0;
        return Some(super::rectangle(centre - half, centre + half));
    }
    let error = traced.iter().map(|point| (point.distance(centre) - radius).abs());
    let slack = (0.08 * radius + 0.6 * tolerance).min(0.21 * radius).min(2.0 * tolerance);
    (error.fold(0.0, f64::max) <= slack).then(|| {
        let count = (4.0 * (0.6 * (radius / tolerance).sqrt()).ceil()).clamp(8.0, 32.0);
        let step = TAU / count;
        let reach = (2.0 * area / (count * step.sin())).sqrt();
        let corner = |k: u32| centre + DVec2::from_angle((f64::from(k) + 0.5) * step) * reach;
        (0..count as u32).map(corner).collect()
    })
}

/// The indices, in order, of the points at which a ring bends by more than `tolerance`.
pub(crate) fn corners(ring: &[DVec2], tolerance: f64) -> Vec<usize> {
    let farthest = |range: Range<usize>, distance: &dyn Fn(DVec2) -> f64| {
        let distances = range.map(|index| (index, distance(ring[index % ring.len()])));
        distances.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, 0.0))
    };
    let first = farthest(0..ring.len(), &|point| point.distance(ring[0])).0;
    let second = farthest(first..first + ring.len(), &|point| point.distance(ring[first])).0;
    let mut corners = Vec::new();
    let mut open = vec![(first, second), (second, first + ring.len())];
    while let Some((from, to)) = open.pop() {
        let (a, b) = (ring[from % ring.len()], ring[to % ring.len()]);
        let (length, along) = (a.distance(b), (b - a).normalize_or_zero());
        let off = |p: DVec2| p.distance(a + along * along.dot(p - a).clamp(0.0, length));
        match farthest(from + 1..to, &off) {
            (bend, distance) if distance > tolerance => open.extend([(from, bend), (bend, to)]),
            _ => corners.push(from % ring.len()),
        }
    }
    corners.sort_unstable();
    corners
}

/// A stretch of an outline, and the line through it.
struct Side {
    points: Vec<DVec2>,
    centre: DVec2,
    direction: DVec2,
}

/// A stretch without its ends, which may have turned the corner already.
fn inner(points: &[DVec2]) -> &[DVec2] {
    let trim = (points.len() / 5).min(3);
    &points[trim..points.len() - trim]
}

impl Side {
    fn new(points: Vec<DVec2>) -> Self {
        let inner = inner(&points);
        let centre = middle(inner);
        // Squaring as complex numbers doubles the angle, so that opposite offsets add up.
        let doubled: DVec2 = inner.iter().map(|&p| (p - centre).rotate(p - centre)).sum();
        let axis = DVec2::from_angle(doubled.to_angle() / 2.0);
        let direction = axis * axis.dot(points[points.len() - 1] - points[0]).signum();
        Self { points, centre, direction }
    }

    fn ends(&self) -> (DVec2, DVec2) {
        (self.points[0], self.points[self.points.len() - 1])
    }

    fn length(&self) -> f64 {
        self.ends().0.distance(self.ends().1)
    }

    fn offset(&self, point: DVec2) -> f64 {
        self.direction.perp_dot(point - self.centre)
    }

    fn nearest(&self, point: DVec2) -> DVec2 {
        point - self.direction.perp() * self.offset(point)
    }

    fn meeting(&self, other: &Self) -> Option<DVec2> {
        let sine = other.direction.perp_dot(self.direction);
        (sine.abs() > 1e-6).then(|| self.centre - self.direction * other.offset(self.centre) / sine)
    }

    /// The one side that does for this and the next, if there is one.
    fn merged(&self, next: &Self, tolerance: f64) -> Option<Self> {
        let short = self.length().min(next.length()) < 6.0 * tolerance;
        if self.direction.dot(next.direction) < if short { 0.3 } else { 0.9 } {
            return None;
        }
        let both = Self::new([&self.points[..], &next.points[1..]].concat());
        inner(&both.points)
            .iter()
            .all(|&point| both.offset(point).abs() <= tolerance)
            .then_some(both)
    }
}

fn sides(ring: &[DVec2], tolerance: f64) -> Vec<Side> {
    let corners = corners(ring, 1.3 * tolerance);
    let mut sides: Vec<Side> = Vec::new();
    for (index, &from) in corners.iter().enumerate() {
        let to = corners.get(index + 1).copied().unwrap_or(corners[0] + ring.len());
        let mut side = Side::new((from..=to).map(|at| ring[at % ring.len()]).collect());
        while let Some(both) = sides.last().and_then(|last| last.merged(&side, tolerance)) {
            sides.pop();
            side = both;
        }
        sides.push(side);
    }
    if let [first, _, .., last] = &sides[..]
        && let Some(both) = last.merged(first, tolerance)
    {
        sides[0] = both;
        sides.pop();
    }
    let mut index = 0;
    while index < sides.len() && sides.len() > 4 {
        let around = |step: usize| &sides[(index + step) % sides.len()];
        match is_chamfer(around(sides.len() - 1), around(0), around(1), tolerance) {
            true => drop(sides.remove(index)),
            false => index += 1,
        }
    }
    sides
}

/// Whether `side` only cuts off a corner that blur has rounded.
fn is_chamfer(before: &Side, side: &Side, after: &Side, tolerance: f64) -> bool {
    side.length() < (5.0 * tolerance).min(before.length()).min(after.length())
        && before.direction.dot(after.direction) > -0.35
        && before.meeting(after).is_some_and(|at| at.distance(side.centre) < 1.7 * tolerance)
}

/// Turns the sides that nearly follow the building's main axes to follow them exactly, and puts
/// those that are nearly in line exactly in line.
fn square_up(sides: &mut [&mut Side], tolerance: f64) {
    sides.sort_by(|a, b| b.length().total_cmp(&a.length()));
    let axes = [0.0, main_angle(sides)];
    let mut lines: [[Vec<f64>; 4]; 2] = Default::default();
    for side in sides {
        let angle = side.direction.to_angle();
        let error = |axis: usize| off_square(angle - axes[axis]).abs();
        let axis = usize::from(error(1) < error(0) && side.length() * axes[1].abs() > 0.5);
        if error(axis) > 0.35 || error(axis) * side.length() > 1.5 * tolerance {
            continue;
        }
        let quarter = ((angle - axes[axis]) / FRAC_PI_2).round().rem_euclid(4.0) as usize;
        side.direction = (0..quarter).fold(DVec2::from_angle(axes[axis]), |v, _| v.perp());
        let normal = side.direction.perp();
        let own = quantile(side.points.iter().map(|point| point.dot(normal)), 0.5).unwrap_or(0.0);
        let known = &mut lines[axis][quarter];
        let shared = known.iter().copied().find(|line| (line - own).abs() < 0.5 * tolerance);
        known.extend(shared.is_none().then_some(own));
        side.centre += normal * (shared.unwrap_or(own) - side.centre.dot(normal));
    }
}

/// How far `angle` is from a multiple of a right angle.
fn off_square(angle: f64) -> f64 {
    angle - (angle / FRAC_PI_2).round() * FRAC_PI_2
}

/// The angle that most length of wall runs along or across, given the sides from the longest down.
fn main_angle(sides: &[&mut Side]) -> f64 {
    /// Sides within this many radians of each other vote together.
    const ALIKE: f64 = 0.02;
    let longest = &sides[..sides.len().min(200)];
    let vote = |angle: f64| {
        let offs = longest.iter().map(|s| (off_square(s.direction.to_angle() - angle), s.length()));
        let alike = offs.filter(|(off, _)| off.abs() < ALIKE);
        let sum: DVec2 = alike.map(|(off, length)| DVec2::new(off, 1.0) * length * length).sum();
        (sum.y, off_square(angle + sum.x / sum.y.max(1.0)))
    };
    let votes = longest.iter().map(|side| vote(side.direction.to_angle()));
    votes.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |best| best.1)
}

fn join(sides: &[Side], tolerance: f64) -> Ring {
    let mut ring = Ring::new();
    for (index, side) in sides.iter().enumerate() {
        let next = &sides[(index + 1) % sides.len()];
        let bend = side.ends().1.midpoint(next.ends().0);
        let (end, start) = (side.nearest(bend), next.nearest(bend));
        let cosine = side.direction.dot(next.direction);
        let slack = tolerance * if cosine > -0.35 { 2.6 } else { 1.2 };
        match side.meeting(next) {
            Some(at) if cosine > -0.9 && at.distance(bend) < slack => ring.push(at),
            // A slight bend keeps the line of the longer side.
            _ if cosine > 0.0 && end.distance(start) < 0.75 * tolerance => {
                ring.push(if side.length() > next.length() { end } else { start });
            }
            _ => ring.extend([end, start]),
        }
    }
    without_straight_corners(ring, tolerance)
}

fn without_straight_corners(mut ring: Ring, tolerance: f64) -> Ring {
    let mut index = 0;
    while index < ring.len() && ring.len() > 4 {
        let [before, at, after] =
            [ring.len() - 1, 0, 1].map(|step| ring[(index + step) % ring.len()]);
        let off = (after - before).normalize_or_zero().perp_dot(at - before).abs();
        match off < 0.4 * tolerance && (at - before).angle_to(after - at).abs() < 0.6 {
            true => drop(ring.remove(index)),
            false => index += 1,
        }
    }
    ring
}

#[cfg(test)]
mod tests {
    use glam::IVec2;

    use super::*;
    use crate::shape::band;

    #[test]
    fn a_bar_at_any_angle_is_four_corners_in_their_places() {
        for degrees in (0..180).step_by(7) {
            let half = DVec2::from_angle(f64::from(degrees).to_radians()) * 80.0;
            let bar = band(100.0 - half, 100.0 + half, 5.0);
            let mut mask = Mask::new(IVec2::splat(200));
            mask.fill(&bar, true);
            let rings = outlines(&mask, 1.0);
            assert_eq!((rings.len(), rings[0].len()), (1, 4), "{degrees} degrees");
            let found = |corner: &DVec2| rings[0].iter().any(|at| at.distance(*corner) < 1.5);
            assert!(bar.iter().all(found), "{degrees} degrees: {rings:?}");
        }
    }
}
