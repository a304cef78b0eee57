//! Door swings: a quarter of a circle in a fine line, with the door's leaf as one radius.

use glam::{DMat2, DVec2};

use super::Gauge;
use crate::raster::Mask;
use crate::shape::{self, band, corners, middle};

#[derive(Clone)]
pub(crate) struct Swing {
    pub hinge: DVec2,
    /// The width of the door.
    pub radius: f64,
    /// The directions from the hinge to the ends of the arc, by growing angle.
    ends: [DVec2; 2],
}

impl Swing {
    /// The point that is `share` of the way along the arc, and `offset` outside it.
    pub fn point(&self, share: f64, offset: f64) -> DVec2 {
        let turn = DVec2::from_angle(self.ends[0].angle_to(self.ends[1]) * share);
        self.hinge + turn.rotate(self.ends[0]) * (self.radius + offset)
    }

    /// The share of a radius that is drawn, between two multiples of its length.
    fn drawn(&self, ink: &Mask, end: usize, [from, to]: [f64; 2], gauge: Gauge) -> f64 {
        let radius = self.ends[end] * self.radius;
        let slack = gauge.pen + 0.095 * to * self.radius;
        ink.coverage(self.hinge + radius * from, self.hinge + radius * to, slack)
    }

    fn has_line(&self, ink: &Mask, end: usize, gauge: Gauge) -> bool {
        self.drawn(ink, end, [0.25, 0.85], gauge) > 0.9
    }
}

pub(super) fn find(ink: &Mask, gauge: Gauge) -> Vec<Swing> {
    let mut swings: Vec<Swing> = Vec::new();
    // Numerals have arcs too, but are small and stand alone.
    let ink = &ink.filter(|piece| piece.span() > 0.035 * gauge.span);
    for ring in shape::trace(ink).iter().filter(|ring| ring.len() as f64 > 24.0 * gauge.grain) {
        for swing in smooth_stretches(ring, gauge).iter().filter_map(|arc| fit(arc, gauge)) {
            // Both sides of the line give the same arc.
            let is_known = |known: &Swing| {
                known.point(0.5, 0.0).distance(swing.point(0.5, 0.0)) < 0.3 * swing.radius
            };
            if !swings.iter().any(is_known) && is_door(&swing, ink, gauge) {
                swings.push(swing);
            }
        }
    }
    swings
}

/// The stretches of an outline from one sharp corner to the next that bend on their way.
fn smooth_stretches(ring: &[DVec2], gauge: Gauge) -> Vec<Vec<DVec2>> {
    let bends = corners(ring, 1.2 * gauge.grain);
    let at = |k: usize| ring[bends[k % bends.len()]];
    let is_sharp = |&k: &usize| {
        let (before, after) = (at(k) - at(k + bends.len() - 1), at(k + 1) - at(k));
        before.angle_to(after).abs() > 0.95
    };
    let sharp: Vec<usize> = (0..bends.len()).filter(is_sharp).collect();
    let pairs = sharp.iter().zip(sharp.iter().cycle().skip(1));
    let bent = pairs.filter(|&(from, to)| (from + 1) % bends.len() != *to);
    let stretch = |(&from, &to): (&usize, &usize)| {
        let count = (bends[to] + ring.len() - bends[from]) % ring.len();
        (0..=count).map(|k| ring[(bends[from] + k) % ring.len()]).collect()
    };
    bent.map(stretch).collect()
}

/// The least-squares circle through `points`, if they are about a quarter of it.
fn fit(points: &[DVec2], gauge: Gauge) -> Option<Swing> {
    let inner = &points[points.len() / 12..points.len() - points.len() / 12];
    let mean = middle(inner);
    let (mut scatter, mut skew) = (DMat2::ZERO, DVec2::ZERO);
    for offset in inner.iter().map(|point| point - mean) {
        scatter += DMat2::from_cols(offset * offset.x, offset * offset.y);
        skew += offset * offset.length_squared() / 2.0;
    }
    let hinge = mean + (scatter.determinant() > 1e-6).then(|| scatter.inverse() * skew)?;
    let radius = inner.iter().map(|point| point.distance(hinge)).sum::<f64>() / inner.len() as f64;
    let error =
        inner.iter().map(|point| (point.distance(hinge) - radius).abs()).fold(0.0, f64::max);
    let mut ends =
        [points[0], points[points.len() - 1]].map(|end| (end - hinge).normalize_or_zero());
    if ends[0].perp_dot(ends[1]) < 0.0 {
        ends.reverse();
    }
    let fits = error <= 0.025 * radius + 0.8 * gauge.grain
        && (9.0 * gauge.grain..0.2 * gauge.span).contains(&radius)
        && (0.9..2.0).contains(&ends[0].angle_to(ends[1]))
        && (mean - hinge).dot(ends[0] + ends[1]) > 0.0;
    fits.then_some(Swing { hinge, radius, ends })
}

/// A curved wall is no fine line, or has no leaf from its centre to its end.
fn is_door(swing: &Swing, ink: &Mask, gauge: Gauge) -> bool {
    let beside = gauge.widest_line() + gauge.grain;
    let is_clear = |share: f64| [-beside, beside].iter().all(|&o| !ink.at(swing.point(share, o)));
    (2..9).filter(|&tenth| is_clear(f64::from(tenth) / 10.0)).count() >= 5
        && (0..2).any(|end| swing.has_line(ink, end, gauge))
}

/// Takes out each arc, its leaf, and the line that is drawn across its doorway.
pub(super) fn erase(ink: &mut Mask, swings: &[Swing], gauge: Gauge) {
    if swings.is_empty() {
        return;
    }
    let mut doors = Mask::new(ink.size);
    for swing in swings {
        let reach = 1.5 * gauge.pen + gauge.grain + 0.02 * swing.radius;
        for step in 0..8 {
            let [a, b] =
                [-0.1, 1.1].map(|k| swing.point(0.03 + (f64::from(step) + k) * 0.118, 0.0));
            doors.fill(&band(a, b, reach), true);
        }
        let drawn = [0, 1].map(|end| swing.has_line(ink, end, gauge));
        let runs_on = [0, 1].map(|end| swing.drawn(ink, end, [1.2, 1.5], gauge) > 0.9);
        for end in 0..2 {
            // A line that runs on past the arc is a wall that the door opens against, unless
            // there is a leaf as well: then it is the wall that the door is in.
            if drawn[end] && (!runs_on[end] || drawn[1 - end] && !runs_on[1 - end]) {
                let along = |length: f64| swing.hinge + swing.ends[end] * length;
                let to = swing.radius + if runs_on[end] { -reach } else { reach };
                doors.fill(&band(along(reach), along(to), reach + 0.08 * swing.radius), true);
            }
        }
    }
    *ink = ink.minus(&doors.minus(&ink.wider_than(gauge.widest_line() + gauge.grain)));
}
