//! A bound on the sight lines that get from a source to a passage, for one source in each SIMD lane.
//!
//! The classic flow keeps those lines as two polygons, and clips each next portal by the planes
//! that separate them. A beam keeps a fixed number of planes instead, so it is clipped without a
//! branch, and two beams merge into one. For axial portals they are the very same planes.
//!
//! # Derivation
//!
//! Within an octant no coordinate of a line ever falls. Look down one axis, and call the other two
//! `up` and `along`: there are six such [`SIDES`].
//!
//! 1. A line leaves its source no lower than the source's foot, and no further along than its end.
//!    It only climbs from there, so it passes on or above that corner, the *sill*.
//! 2. It goes through the *window* no higher than the window's top, `max`, and no sooner than the
//!    window's start. So it passes on or below that corner, the *knee*.
//! 3. A line that passes above one point, and then below another, is no steeper than the line that
//!    joins them: `slope ≤ (max − sill.up) / (knee − sill.along)`.
//! 4. From the knee on, it therefore stays under the *edge*: `up ≤ max + slope · (along − knee)`.
//!
//! A line keeps its slope, so the least bound met at any window holds at all later ones. No bound
//! from below is needed: it is the bound from above of the side that has `up` and `along` swapped.
//!
//! To merge two beams, take the greater slope and the higher top. Each edge is drawn on at that
//! slope until it is level with that top, and the sooner of the two knees is kept. The new edge
//! lies over both old ones, so a merge can show too much, but never too little.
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

use fearless_simd::prelude::*;

use super::lanes::{FAR, Lanes, Mask, STEEPEST, splat};
use super::passage::{Passage, SIDES, Side, Sides, Tilt, axes};
use super::shaft::{Shaft, Spot};

/// The lines that have come to a passage so far, by whatever way.
#[derive(Clone, Copy)]
pub(super) struct Beam<S: Simd> {
    /// The box of the window: the part of the passage that they pass through.
    pub min: [Lanes<S>; 3],
    pub max: [Lanes<S>; 3],
    pub slope: Sides<Lanes<S>>,
    /// How far along the edge is where it is level with the top of the window.
    pub knee: Sides<Lanes<S>>,
}

impl<S: Simd> Beam<S> {
    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        let far = splat(simd, FAR);
        let flat = splat(simd, 1.0 / STEEPEST);
        Self { min: [far; 3], max: [-far; 3], slope: [[flat; 3]; 3], knee: [[far; 3]; 3] }
    }

    /// Takes in every line through `passage`, in the given lanes.
    #[inline(always)]
    pub fn open(&mut self, simd: S, passage: &Passage, lanes: Mask<S>) {
        for i in 0..3 {
            self.min[i] = lanes.select(splat(simd, passage.min[i]), self.min[i]);
            self.max[i] = lanes.select(splat(simd, passage.max[i]), self.max[i]);
        }
        for (i, j, _) in SIDES {
            self.slope[i][j] = lanes.select(splat(simd, STEEPEST), self.slope[i][j]);
            self.knee[i][j] = lanes.select(splat(simd, passage.min[j]), self.knee[i][j]);
        }
    }

    /// Takes in the lines of `shaft` that fall on `spot` of `passage`, in the given lanes.
    #[inline(always)]
    pub fn merge(
        &mut self,
        simd: S,
        shaft: &Shaft<S>,
        passage: &Passage,
        spot: &Spot<S>,
        lanes: Mask<S>,
    ) {
        let axes = axes(passage.axis);
        // The window grows to hold the spot. Its old top is kept, as our old knee was level with it.
        let mut our_max = spot.max;
        for (a, i) in axes.into_iter().enumerate() {
            our_max[a] = self.max[i];
            self.min[i] = lanes.select(self.min[i].min(spot.min[a]), self.min[i]);
            self.max[i] = lanes.select(self.max[i].max(spot.max[a]), self.max[i]);
        }
        // The steeper slope bounds the lines of both.
        for (i, j, _) in SIDES {
            let slope = self.slope[i][j].max(shaft.beam.slope[i][j]);
            self.slope[i][j] = lanes.select(slope, self.slope[i][j]);
        }
        // Both edges are drawn on to the new top, and the one that gets there sooner is kept.
        for (a, b, _) in SIDES {
            // Where an axial passage is seen edge on, the knee is an end of the window.
            if passage.tilt.is_some() || (a != 0 && b != 0) {
                let (i, j) = (axes[a], axes[b]);
                let run = splat(simd, 1.0) / self.slope[i][j];
                let theirs = shaft.soonest(i, j, spot.max[a]).max(spot.min[b]);
                let theirs = theirs + (self.max[i] - spot.max[a]) * run;
                let ours = self.knee[i][j] + (self.max[i] - our_max[a]) * run;
                self.knee[i][j] = lanes.select(ours.min(theirs), self.knee[i][j]);
            }
        }
    }

    /// Takes in the lines of `other`, in the given lanes. Gives those in which any were new.
    #[inline(always)]
    pub fn absorb(&mut self, simd: S, other: &Self, lanes: Mask<S>) -> Mask<S> {
        // The same merge as above, but made aside, as a lane changes only if it has grown.
        let mut both = *self;
        let mut grew = Mask::<S>::splat(simd, false);
        for i in 0..3 {
            both.min[i] = self.min[i].min(other.min[i]);
            both.max[i] = self.max[i].max(other.max[i]);
            grew |= other.min[i].simd_lt(self.min[i]) | other.max[i].simd_gt(self.max[i]);
        }
        for (i, j, _) in SIDES {
            both.slope[i][j] = self.slope[i][j].max(other.slope[i][j]);
            let run = splat(simd, 1.0) / both.slope[i][j];
            let ours = self.knee[i][j] + (both.max[i] - self.max[i]) * run;
            let theirs = other.knee[i][j] + (both.max[i] - other.max[i]) * run;
            both.knee[i][j] = ours.min(theirs);
            grew |= other.slope[i][j].simd_gt(self.slope[i][j]) | theirs.simd_lt(ours);
        }
        grew &= lanes;
        for i in 0..3 {
            self.min[i] = grew.select(both.min[i], self.min[i]);
            self.max[i] = grew.select(both.max[i], self.max[i]);
        }
        for (i, j, _) in SIDES {
            self.slope[i][j] = grew.select(both.slope[i][j], self.slope[i][j]);
            self.knee[i][j] = grew.select(both.knee[i][j], self.knee[i][j]);
        }
        grew
    }

    /// The steepest that a line can be on a side, and still cross `tilt` the right way.
    #[inline(always)]
    pub fn crossing_slope(&self, simd: S, tilt: &Tilt, (i, j, k): Side) -> Lanes<S> {
        // A line crosses if its direction has a positive dot product with the normal. With 1 along,
        // that is `slope · n[i] + n[j] + sideways · n[k] > 0`, where `n[i]` is negative. So the
        // slope is bounded, and most loosely where the sideways term is as large as it can be.
        let normal = tilt.normal;
        let sideways = if normal[k] >= 0.0 {
            self.slope[k][j] * normal[k]
        } else {
            splat(simd, normal[k]) / self.slope[j][k]
        };
        (sideways + normal[j]) * (-1.0 / normal[i])
    }
}
