//! Packets of rays against the occluders.

use fearless_simd::prelude::*;
use glam::{Vec3, Vec3A};

use super::bvh::{Beam, Span};
use super::facet::MAIN_CHANNEL;
use super::lanes::{LaneSet, Wide, Wide3, choose, lanes_of, only};
use super::occluder::{Occluders, Rays, Receiver, Veil};

/// Farther than any sky.
const ENDLESS: f32 = 1e7;
/// A ray to the sky ends this short of it, so that the sky itself does not block it.
const SHORT_OF_SKY: f32 = 0.1;

/// The occluders that last stopped rays like these. Most shadows are found here, with no walk.
#[derive(Clone, Copy)]
pub struct Suspects([u32; 2]);

impl Suspects {
    pub const NONE: Self = Self([u32::MAX; 2]);
}

/// Traces for one receiver.
pub struct Tracer<'a> {
    pub occluders: &'a Occluders<'a>,
    pub receiver: Receiver,
    /// What the rays have passed through since it was last cleared.
    pub veil: Veil,
}

impl<'a> Tracer<'a> {
    pub fn new(occluders: &'a Occluders<'a>, receiver: Receiver) -> Self {
        Self { occluders, receiver, veil: Veil::CLEAR }
    }

    /// After how many steps each ray meets one occluder, and which of `lanes` it stops.
    #[inline(always)]
    pub fn stops<S: Simd>(
        &mut self,
        index: u32,
        rays: &Rays<S>,
        limit: Wide<S>,
        lanes: LaneSet,
    ) -> (Wide<S>, LaneSet) {
        let occluder = &self.occluders.all[index as usize];
        let (steps, met) = occluder.meet(rays, limit);
        let met = met & lanes;
        if (occluder.plain && self.receiver.channels & MAIN_CHANNEL != 0) || met == 0 {
            return (steps, met);
        }
        let points = (rays.origin + rays.step * steps).store();
        (steps, self.occluders.sift(index, &self.receiver, &points, met, &mut self.veil))
    }

    /// Which of the rays in `open` go `limit` steps with nothing in the way. They start in the box
    /// `start`, whose corners follow them by `step`.
    #[inline(always)]
    fn unblocked<S: Simd>(
        &mut self,
        rays: &Rays<S>,
        limit: Wide<S>,
        [start, step]: [Span; 2],
        mut open: LaneSet,
        suspects: &mut Suspects,
    ) -> LaneSet {
        for index in suspects.0 {
            if index != u32::MAX {
                open &= !self.stops(index, rays, limit, open).1;
                if open == 0 {
                    return 0;
                }
            }
        }
        let simd = limit.simd;
        let beam = Beam::new(start, step, only(open, limit).reduce_max());
        let mut walk = self.occluders.tree.walk(simd, &beam);
        while let Some(index) = walk.next(simd, &beam) {
            let (_, stopped) = self.stops(index, rays, limit, open);
            if stopped != 0 {
                suspects.0 = [index, suspects.0[0]];
                open &= !stopped;
                if open == 0 {
                    break;
                }
            }
        }
        open
    }

    /// Which of the `points` in `lanes` see `target`. They lie within `span`.
    #[inline(always)]
    pub fn see_point<S: Simd>(
        &mut self,
        (points, span): (Wide3<S>, Span),
        lanes: LaneSet,
        target: Vec3,
        suspects: &mut Suspects,
    ) -> LaneSet {
        let simd = points.x.simd;
        let rays = Rays { origin: points, step: Wide3::splat(simd, target) - points };
        let step = [Vec3A::from(target) - span[0], Vec3A::from(target) - span[1]];
        self.unblocked(&rays, Wide::splat(simd, 1.0), [span, step], lanes, suspects)
    }

    /// Which of the `points` in `lanes` see sky in `direction`. Only the facets for which
    /// `shines` holds count as sky.
    #[inline(always)]
    pub fn see_sky<S: Simd>(
        &mut self,
        (points, span): (Wide3<S>, Span),
        lanes: LaneSet,
        direction: Vec3,
        shines: impl Fn(u32) -> bool,
        suspects: &mut Suspects,
    ) -> LaneSet {
        let simd = points.x.simd;
        let rays = Rays { origin: points, step: Wide3::splat(simd, direction) };
        let step = [direction.into(); 2];
        let beam = Beam::new(span, step, ENDLESS);
        let mut distance = Wide::splat(simd, ENDLESS);
        let mut walk = self.occluders.sky_tree.walk(simd, &beam);
        while let Some(index) = walk.next(simd, &beam) {
            let sky = &self.occluders.all[self.occluders.skies[index as usize] as usize];
            if sky.plane.truncate().dot(direction) < 0.0 && shines(sky.facet) {
                let (steps, met) = sky.meet(&rays, distance);
                distance = choose(met, steps, distance);
            }
        }
        match lanes & lanes_of(distance.simd_lt(ENDLESS)) {
            0 => 0,
            open => self.unblocked(&rays, distance - SHORT_OF_SKY, [span, step], open, suspects),
        }
    }
}
