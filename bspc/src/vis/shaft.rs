//! A beam on its way out of a passage, and where it falls on the next.
//!
//! ```text
//!                               edge         |
//!                              /             +  spot.max: as high as the edge lets a line get
//!                 +-----+    /               #
//!    source       | beam|  /     shaft       #  the spot, which is the next window
//!      |          +-----+                    #
//!                          ` - . _           +  spot.min: by the edge of the swapped side
//!                                  ` - .     |
//!                                       next passage
//! ```
//!
//! Every step here only cuts away what no line from the source can reach. A step that is left out
//! costs a looser PVS, and never a hole in the picture. `beam.rs` derives the edges.

use fearless_simd::prelude::*;

use super::beam::Beam;
use super::lanes::{FAR, Lanes, Mask, Point, STEEPEST, splat};
use super::passage::{Passage, SIDES, Sides, Tilt, axes};
use super::sources::{Separator, Sources};

/// The ratio of a beam's steepest slope to its flattest, below which rounding alone keeps it open.
const THINNEST: f32 = 1.0 + 1e-6;

pub(super) struct Shaft<S: Simd> {
    pub beam: Beam<S>,
    /// One over each slope.
    run: Sides<Lanes<S>>,
    /// The passage's slanted edges bound the shaft too, as far as the next passage.
    pub separators: Vec<Separator<S>>,
}

/// The part of a passage that a shaft falls on, as a box on the passage's own [`axes`].
pub(super) struct Spot<S: Simd> {
    pub min: [Lanes<S>; 3],
    pub max: [Lanes<S>; 3],
}

impl<S: Simd> Shaft<S> {
    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        let beam = Beam::empty(simd);
        Self { run: beam.slope, beam, separators: Vec::new() }
    }

    /// Becomes what `beam`, which is left empty, sends on through `passage`. Gives the lanes in which
    /// that is anything.
    #[inline(always)]
    pub fn take(
        &mut self,
        simd: S,
        beam: &mut Beam<S>,
        passage: &Passage,
        sources: &Sources<S>,
    ) -> Mask<S> {
        let empty = Beam::empty(simd);
        // Seen edge on, an axial window is a stroke, and its knee is where that starts.
        if passage.tilt.is_none() {
            let [k, u, v] = axes(passage.axis);
            for (i, j) in [(u, k), (v, k), (k, u), (k, v)] {
                beam.knee[i][j] = beam.min[j];
            }
        }
        // Each slope is bounded anew, by the line from the source's sill to this window's knee.
        let ours = &mut self.beam;
        ours.min = std::mem::replace(&mut beam.min, empty.min);
        ours.max = std::mem::replace(&mut beam.max, empty.max);
        for (i, j, _) in SIDES {
            ours.knee[i][j] = std::mem::replace(&mut beam.knee[i][j], empty.knee[i][j]);
            let slope = std::mem::replace(&mut beam.slope[i][j], empty.slope[i][j]);
            ours.slope[i][j] =
                slope.min(climb(simd, sources.sill[i][j], [ours.max[i], ours.knee[i][j]]));
        }
        match &passage.tilt {
            None => self.reconcile_slopes(simd),
            Some(tilt) => self.fit_to_tilt(simd, tilt, axes(passage.axis), sources),
        }
    }

    #[inline(always)]
    pub fn widen_to(&mut self, simd: S, beam: &Beam<S>) {
        self.beam = *beam;
        for (i, j, _) in SIDES {
            self.run[i][j] = splat(simd, 1.0) / beam.slope[i][j];
        }
    }

    /// Any two sides limit the third. Gives the lanes in which some direction is left.
    #[inline(always)]
    fn reconcile_slopes(&mut self, simd: S) -> Mask<S> {
        let slope = &mut self.beam.slope;
        // di/dj = di/dk · dk/dj, and none of the three is negative.
        for (i, j, k) in SIDES {
            slope[i][j] = slope[i][j].min(slope[i][k] * slope[k][j]).max(1.0 / STEEPEST);
        }
        let mut open = Mask::<S>::splat(simd, true);
        for (i, j, _) in SIDES {
            self.run[i][j] = splat(simd, 1.0) / slope[i][j];
            // One over the swapped side's slope is the flattest that a line can be. If that is no
            // less than the steepest, there is no line.
            if i < j {
                open &= (slope[i][j] * slope[j][i]).simd_gt(THINNEST);
            }
        }
        open
    }

    /// A tilted window does not fill its box: the edges can come in as far as its four corners.
    #[inline(always)]
    fn fit_to_tilt(
        &mut self,
        simd: S,
        tilt: &Tilt,
        axes: [usize; 3],
        sources: &Sources<S>,
    ) -> Mask<S> {
        let ([k, u, v], min, max) = (axes, self.beam.min, self.beam.max);
        // The window's corners, put on its plane.
        let mut corners = [min, min, max, max];
        (corners[1][v], corners[2][v]) = (max[v], min[v]);
        for corner in &mut corners {
            corner[k] = corner[u] * tilt.rise[0] + corner[v] * tilt.rise[1] + tilt.offset;
        }
        // The window is convex, so the steepest line through it goes through a corner.
        for side @ (i, j, _) in SIDES {
            let mut slope = splat(simd, 0.0);
            for corner in &corners {
                let top = [corner[i] + tilt.margin, corner[j] - tilt.margin];
                slope = slope.max(climb(simd, sources.sill[i][j], top));
            }
            if tilt.normal[i] < 0.0 {
                slope = slope.min(self.beam.crossing_slope(simd, tilt, side));
            }
            self.beam.slope[i][j] = self.beam.slope[i][j].min(slope).max(1.0 / STEEPEST);
        }
        let open = self.reconcile_slopes(simd);
        // At its new slope each edge slides along, until it rests on one of the corners.
        for (i, j, _) in SIDES {
            let mut knee = splat(simd, FAR);
            for corner in &corners {
                let below_top = max[i] - (corner[i] + tilt.margin);
                knee = knee.min(corner[j] - tilt.margin + below_top * self.run[i][j]);
            }
            self.beam.knee[i][j] = self.beam.knee[i][j].max(knee);
        }
        open
    }

    /// The highest that the shaft gets on axis `i`, by the time that it is at `along` on axis `j`.
    #[inline(always)]
    fn highest(&self, i: usize, j: usize, along: Lanes<S>) -> Lanes<S> {
        self.beam.max[i] + self.beam.slope[i][j] * (along - self.beam.knee[i][j])
    }

    /// The soonest on axis `j` that the shaft gets as high as `up` on axis `i`.
    #[inline(always)]
    pub fn soonest(&self, i: usize, j: usize, up: Lanes<S>) -> Lanes<S> {
        self.beam.knee[i][j] + self.run[i][j] * (up - self.beam.max[i])
    }

    /// Where the shaft falls on `passage`, and the lanes in which it does.
    #[inline(always)]
    pub fn cast(&self, simd: S, passage: &Passage) -> (Spot<S>, Mask<S>) {
        let axes @ [k, u, v] = axes(passage.axis);
        let (near, far) = (splat(simd, passage.min[k]), splat(simd, passage.max[k]));
        let mut spot = Spot::<S> { min: [near; 3], max: [far; 3] };
        // Across the passage, the spot lies between the two edges that are seen from each side.
        for (a, i) in [(1, u), (2, v)] {
            spot.min[a] = self.soonest(k, i, near).max(self.beam.min[i]).max(passage.min[i]);
            spot.max[a] = self.highest(i, k, far).min(passage.max[i]);
        }
        if let Some(tilt) = &passage.tilt {
            self.cast_on_tilt(simd, tilt, axes, &mut spot);
        }
        // A box is a poor fit to a slanted outline: cut by this passage's, and by the last one's.
        for edge in &passage.edges {
            let [x, y, z] = edge.normal.to_array();
            let normal = [splat(simd, x), splat(simd, y), splat(simd, z)];
            spot.keep_behind(passage, &Separator::<S> { normal, dist: splat(simd, edge.dist) });
        }
        for separator in &self.separators {
            spot.keep_behind(passage, separator);
        }
        // Seen from the front, the last two edges cut off two corners of the spot.
        for (a, b, i, j) in [(1, 2, u, v), (2, 1, v, u)] {
            spot.max[a] = spot.max[a].min(self.highest(i, j, spot.max[b]));
            spot.min[b] = spot.min[b].max(self.soonest(i, j, spot.min[a]));
        }
        let mut hit = spot.min[1].simd_lt(spot.max[1]) & spot.min[2].simd_lt(spot.max[2]);
        if let Some(tilt) = &passage.tilt {
            // A line must also be able to cross a tilted passage from its back to its front.
            spot.min[0] = near.max(self.beam.min[k]);
            hit &= spot.fit_to_tilt(tilt);
            for side @ (i, j, _) in SIDES {
                if tilt.normal[i] < 0.0 {
                    let steepest = self.beam.crossing_slope(simd, tilt, side);
                    hit &= (steepest * self.beam.slope[j][i]).simd_gt(1.0);
                }
            }
        }
        (spot, hit & self.beam.min[k].simd_lt(far))
    }

    /// Applies each bound that involves the passage's own axis, with the plane put in for that axis.
    #[inline(always)]
    fn cast_on_tilt(&self, simd: S, tilt: &Tilt, [k, u, v]: [usize; 3], spot: &mut Spot<S>) {
        let (a, b) = (splat(simd, tilt.rise[0]), splat(simd, tilt.rise[1]));
        let (low, high) = (tilt.offset - tilt.margin, tilt.offset + tilt.margin);
        let (Beam { min, max, slope, knee }, run) = (&self.beam, &self.run);
        spot.cut(-a, -b, -min[k] + high);
        spot.cut(a - slope[k][u], b, max[k] - low - slope[k][u] * knee[k][u]);
        spot.cut(a, b - slope[k][v], max[k] - low - slope[k][v] * knee[k][v]);
        spot.cut(run[u][k] - a, -b, run[u][k] * max[u] - knee[u][k] + high);
        spot.cut(-a, run[v][k] - b, run[v][k] * max[v] - knee[v][k] + high);
    }
}

impl<S: Simd> Spot<S> {
    /// Shrinks to the box of the part where `a·u + b·v ≤ c`.
    #[inline(always)]
    fn cut(&mut self, a: Lanes<S>, b: Lanes<S>, c: Lanes<S>) {
        let Self { min, max } = self;
        let for_u = (c - (b * min[2]).min(b * max[2])) / a;
        let for_v = (c - (a * min[1]).min(a * max[1])) / b;
        for (at, factor, bound) in [(1, a, for_u), (2, b, for_v)] {
            max[at] = factor.simd_gt(0.0).select(max[at].min(bound), max[at]);
            min[at] = factor.simd_lt(0.0).select(min[at].max(bound), min[at]);
        }
    }

    #[inline(always)]
    fn keep_behind(&mut self, passage: &Passage, Separator { normal, dist }: &Separator<S>) {
        let [k, u, v] = axes(passage.axis);
        let ([a, b], offset, margin) = match &passage.tilt {
            Some(tilt) => (tilt.rise, tilt.offset, tilt.margin),
            None => ([0.0; 2], passage.min[k], passage.max[k] - passage.min[k]),
        };
        let dist = *dist - normal[k] * offset + normal[k].abs() * margin;
        self.cut(normal[u] + normal[k] * a, normal[v] + normal[k] * b, dist);
    }

    /// Shrinks on the passage's axis to what the plane spans. Gives the lanes in which any is left.
    #[inline(always)]
    fn fit_to_tilt(&mut self, tilt: &Tilt) -> Mask<S> {
        let (Self { min, max }, [a, b]) = (self, tilt.rise);
        let (u, v) = ([min[1] * a, max[1] * a], [min[2] * b, max[2] * b]);
        min[0] = min[0].max(u[0].min(u[1]) + v[0].min(v[1]) + (tilt.offset - tilt.margin));
        max[0] = max[0].min(u[0].max(u[1]) + v[0].max(v[1]) + (tilt.offset + tilt.margin));
        min[0].simd_lt(max[0])
    }
}

/// The steepest that a line can be if it passes above `sill` and below `top`.
#[inline(always)]
fn climb<S: Simd>(simd: S, sill: Point<S>, top: Point<S>) -> Lanes<S> {
    let (up, along) = (top[0] - sill[0], top[1] - sill[1]);
    along.simd_gt(0.0).select(up / along, splat(simd, STEEPEST))
}
