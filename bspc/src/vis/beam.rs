//! A bound on the sight lines that get from a source to a gate, for one source in each SIMD lane.
//!
//! Seen from any of the six [`SIDES`], a beam stays under one straight edge. For axial portals,
//! those edges are the separating planes of the classic portal flow; but they are of fixed number,
//! so a beam is clipped without a branch, and two beams merge into one.
//!
//! ```text
//!  up                            edge, with the steepest `slope` of any line
//!   |                           /
//!   |               max ----- knee ---+
//!   |                       / |       |
//!   |                     /   | window|
//!   |     source        /     +-------+
//!   |       |         /
//!   |       + sill
//!   +---------------------------------------- along
//! ```
//!
//! Only sums, products and quotients are used, which come out the same on every CPU.

use fearless_simd::prelude::*;

use super::gate::{Gate, SIDES, Side, Sides, Tilt, axes};

type Lanes<S> = <S as Simd>::f32s;
pub(super) type Mask<S> = <S as Simd>::mask32s;

/// A point of a side, as `[up, along]`.
type Point<S> = [Lanes<S>; 2];

/// The slope of an upright line: across the largest level, it is off by less than 0.01 units.
const STEEPEST: f32 = 1e7;

/// Beyond any level.
const FAR: f32 = 1e12;

/// The ratio of a beam's steepest slope to its flattest, below which rounding alone keeps it open.
const THINNEST: f32 = 1.0 + 1e-6;

/// For each side, a point that all lines from the source pass above. See [`Gate::sill`].
pub(super) struct Sills<S: Simd>(Sides<Point<S>>);

impl<S: Simd> Sills<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let far = Lanes::<S>::splat(simd, FAR);
        Self([[[far, -far]; 3]; 3])
    }

    /// Makes `gate` a part of the source of `lane`.
    #[inline(always)]
    pub fn add(&mut self, lane: usize, gate: &Gate) {
        for side @ (i, j, _) in SIDES {
            let ([up, along], sill) = (&mut self.0[i][j], gate.sill(side));
            up[lane] = up[lane].min(sill[0]);
            along[lane] = along[lane].max(sill[1]);
        }
    }
}

/// The lines that have come to a gate so far, by whatever way.
pub(super) struct Beam<S: Simd> {
    /// The box of the window: the part of the gate that they pass through.
    min: [Lanes<S>; 3],
    max: [Lanes<S>; 3],
    slope: Sides<Lanes<S>>,
    /// How far along the edge is where it is level with the top of the window.
    knee: Sides<Lanes<S>>,
}

/// A beam on its way out of a gate.
pub(super) struct Shaft<S: Simd> {
    beam: Beam<S>,
    /// One over each slope.
    run: Sides<Lanes<S>>,
}

/// The part of a gate that a shaft falls on, as a box on the gate's own [`axes`].
pub(super) struct Spot<S: Simd> {
    min: [Lanes<S>; 3],
    max: [Lanes<S>; 3],
}

impl<S: Simd> Beam<S> {
    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        let far = Lanes::<S>::splat(simd, FAR);
        let flat = Lanes::<S>::splat(simd, 1.0 / STEEPEST);
        Self { min: [far; 3], max: [-far; 3], slope: [[flat; 3]; 3], knee: [[far; 3]; 3] }
    }

    /// Takes in every line through `gate`, in the given lanes.
    #[inline(always)]
    pub fn open(&mut self, simd: S, gate: &Gate, lanes: Mask<S>) {
        let splat = Lanes::<S>::splat;
        for i in 0..3 {
            self.min[i] = lanes.select(splat(simd, gate.min[i]), self.min[i]);
            self.max[i] = lanes.select(splat(simd, gate.max[i]), self.max[i]);
        }
        for (i, j, _) in SIDES {
            self.slope[i][j] = lanes.select(splat(simd, STEEPEST), self.slope[i][j]);
            self.knee[i][j] = lanes.select(splat(simd, gate.min[j]), self.knee[i][j]);
        }
    }

    /// Takes in the lines of `shaft` that fall on `spot` of `gate`, in the given lanes.
    #[inline(always)]
    pub fn merge(
        &mut self,
        simd: S,
        shaft: &Shaft<S>,
        gate: &Gate,
        spot: &Spot<S>,
        lanes: Mask<S>,
    ) {
        let axes = axes(gate.axis);
        let mut our_max = spot.max;
        for (a, i) in axes.into_iter().enumerate() {
            our_max[a] = self.max[i];
            self.min[i] = lanes.select(self.min[i].min(spot.min[a]), self.min[i]);
            self.max[i] = lanes.select(self.max[i].max(spot.max[a]), self.max[i]);
        }
        for (i, j, _) in SIDES {
            let slope = self.slope[i][j].max(shaft.beam.slope[i][j]);
            self.slope[i][j] = lanes.select(slope, self.slope[i][j]);
        }
        for (a, b, _) in SIDES {
            // Where an axial gate is seen edge on, the knee is an end of the window.
            if gate.tilt.is_some() || (a != 0 && b != 0) {
                let (i, j) = (axes[a], axes[b]);
                let run = Lanes::<S>::splat(simd, 1.0) / self.slope[i][j];
                let theirs = shaft.soonest(i, j, spot.max[a]).max(spot.min[b]);
                let theirs = theirs + (self.max[i] - spot.max[a]) * run;
                let ours = self.knee[i][j] + (self.max[i] - our_max[a]) * run;
                self.knee[i][j] = lanes.select(ours.min(theirs), self.knee[i][j]);
            }
        }
    }

    /// The steepest that a line can be on a side, and still cross `tilt` the right way.
    #[inline(always)]
    fn crossing_slope(&self, simd: S, tilt: &Tilt, (i, j, k): Side) -> Lanes<S> {
        let normal = tilt.normal;
        let sideways = if normal[k] >= 0.0 {
            self.slope[k][j] * normal[k]
        } else {
            Lanes::<S>::splat(simd, normal[k]) / self.slope[j][k]
        };
        (sideways + normal[j]) * (-1.0 / normal[i])
    }
}

impl<S: Simd> Shaft<S> {
    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        let beam = Beam::empty(simd);
        Self { run: beam.slope, beam }
    }

    /// Becomes what `beam`, which is left empty, sends on through `gate`. Gives the lanes in which
    /// that is anything.
    #[inline(always)]
    pub fn take(&mut self, simd: S, beam: &mut Beam<S>, gate: &Gate, sills: &Sills<S>) -> Mask<S> {
        let empty = Beam::empty(simd);
        if gate.tilt.is_none() {
            let [k, u, v] = axes(gate.axis);
            for (i, j) in [(u, k), (v, k), (k, u), (k, v)] {
                beam.knee[i][j] = beam.min[j];
            }
        }
        let ours = &mut self.beam;
        ours.min = std::mem::replace(&mut beam.min, empty.min);
        ours.max = std::mem::replace(&mut beam.max, empty.max);
        for (i, j, _) in SIDES {
            ours.knee[i][j] = std::mem::replace(&mut beam.knee[i][j], empty.knee[i][j]);
            let slope = std::mem::replace(&mut beam.slope[i][j], empty.slope[i][j]);
            ours.slope[i][j] =
                slope.min(climb(simd, sills.0[i][j], [ours.max[i], ours.knee[i][j]]));
        }
        match &gate.tilt {
            None => self.reconcile_slopes(simd),
            Some(tilt) => self.fit_to_tilt(simd, tilt, axes(gate.axis), sills),
        }
    }

    /// Any two sides limit the third. Gives the lanes in which some direction is left.
    #[inline(always)]
    fn reconcile_slopes(&mut self, simd: S) -> Mask<S> {
        let slope = &mut self.beam.slope;
        for (i, j, k) in SIDES {
            slope[i][j] = slope[i][j].min(slope[i][k] * slope[k][j]).max(1.0 / STEEPEST);
        }
        let mut open = Mask::<S>::splat(simd, true);
        for (i, j, _) in SIDES {
            self.run[i][j] = Lanes::<S>::splat(simd, 1.0) / slope[i][j];
            if i < j {
                open &= (slope[i][j] * slope[j][i]).simd_gt(THINNEST);
            }
        }
        open
    }

    /// A tilted window does not fill its box: the edges can come in as far as its four corners.
    #[inline(always)]
    fn fit_to_tilt(&mut self, simd: S, tilt: &Tilt, axes: [usize; 3], sills: &Sills<S>) -> Mask<S> {
        let ([k, u, v], min, max) = (axes, self.beam.min, self.beam.max);
        let mut corners = [min, min, max, max];
        (corners[1][v], corners[2][v]) = (max[v], min[v]);
        for corner in &mut corners {
            corner[k] = corner[u] * tilt.rise[0] + corner[v] * tilt.rise[1] + tilt.offset;
        }
        for side @ (i, j, _) in SIDES {
            let mut slope = Lanes::<S>::splat(simd, 0.0);
            for corner in &corners {
                let top = [corner[i] + tilt.margin, corner[j] - tilt.margin];
                slope = slope.max(climb(simd, sills.0[i][j], top));
            }
            if tilt.normal[i] < 0.0 {
                slope = slope.min(self.beam.crossing_slope(simd, tilt, side));
            }
            self.beam.slope[i][j] = self.beam.slope[i][j].min(slope).max(1.0 / STEEPEST);
        }
        let open = self.reconcile_slopes(simd);
        for (i, j, _) in SIDES {
            let mut knee = Lanes::<S>::splat(simd, FAR);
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
    fn soonest(&self, i: usize, j: usize, up: Lanes<S>) -> Lanes<S> {
        self.beam.knee[i][j] + self.run[i][j] * (up - self.beam.max[i])
    }

    /// Where the shaft falls on `gate`, and the lanes in which it does.
    #[inline(always)]
    pub fn cast(&self, simd: S, gate: &Gate) -> (Spot<S>, Mask<S>) {
        let splat = Lanes::<S>::splat;
        let axes @ [k, u, v] = axes(gate.axis);
        let (near, far) = (splat(simd, gate.min[k]), splat(simd, gate.max[k]));
        let mut spot = Spot::<S> { min: [near; 3], max: [far; 3] };
        for (a, i) in [(1, u), (2, v)] {
            spot.min[a] = self.soonest(k, i, near).max(self.beam.min[i]).max(gate.min[i]);
            spot.max[a] = self.highest(i, k, far).min(gate.max[i]);
        }
        if let Some(tilt) = &gate.tilt {
            self.cast_on_tilt(simd, tilt, axes, &mut spot);
        }
        for (a, b, i, j) in [(1, 2, u, v), (2, 1, v, u)] {
            spot.max[a] = spot.max[a].min(self.highest(i, j, spot.max[b]));
            spot.min[b] = spot.min[b].max(self.soonest(i, j, spot.min[a]));
        }
        let mut hit = spot.min[1].simd_lt(spot.max[1]) & spot.min[2].simd_lt(spot.max[2]);
        if let Some(tilt) = &gate.tilt {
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

    /// Applies each bound that involves the gate's own axis, with the plane put in for that axis.
    #[inline(always)]
    fn cast_on_tilt(&self, simd: S, tilt: &Tilt, [k, u, v]: [usize; 3], spot: &mut Spot<S>) {
        let (a, b) = (Lanes::<S>::splat(simd, tilt.rise[0]), Lanes::<S>::splat(simd, tilt.rise[1]));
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

    /// Shrinks on the gate's axis to what the plane spans. Gives the lanes in which any is left.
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
    along.simd_gt(0.0).select(up / along, Lanes::<S>::splat(simd, STEEPEST))
}
