//! Constructive solid geometry: finds the parts of brush sides that other brushes do not cover.
//!
//! It is asked two questions. Where does one filling give way to another? Those polygons shape the
//! tree. And which of them can be seen? Those are drawn. They differ, for one, where detail covers
//! a wall: the wall is not drawn there, but it still seals the level and blocks the view.

use glam::DVec3;
use rayon::prelude::*;
use world::{Contents, DBounds, Side as Lies, Split, SurfaceFlags, Winding};

use crate::boxes::BoxIndex;
use crate::brush::{Brush, Side};
use crate::epsilon::{IN_BRUSH, ON_PLANE, PARALLEL};
use crate::fill::Substance;
use crate::tree::Filling;

/// The brushes of one model, ready to be asked about.
pub struct Solids<'a> {
    pub brushes: Vec<&'a Brush>,
    pub bounds: DBounds,
    index: BoxIndex,
}

/// A convex part of one side of a brush.
#[derive(Clone)]
pub struct Fragment {
    pub brush: u32,
    pub side: u32,
    pub winding: Winding,
}

/// How a polygon of one brush meets another brush.
#[derive(Clone, Copy, PartialEq)]
enum Contact {
    Inside,
    /// On one of its sides, face to face.
    Touching,
    /// On one of its sides, facing the same way. That side is `drawn` or not.
    Flush {
        drawn: bool,
    },
}

/// A side of a brush, and another brush that may cover it.
#[derive(Clone, Copy)]
struct Meeting<'a> {
    brush: &'a Brush,
    side: &'a Side,
    other: &'a Brush,
    other_is_later: bool,
}

impl Meeting<'_> {
    /// Whether the other brush keeps the side from being seen.
    fn hides(self, contact: Contact) -> bool {
        let (ours, theirs) = (self.brush.fill, self.other.fill);
        if let Contact::Flush { drawn } = contact {
            let our_claim = (self.side.is_drawn(), ours.substance, !self.other_is_later);
            return (drawn, theirs.substance, self.other_is_later) > our_claim;
        }
        if theirs.substance.is_opaque() {
            return theirs.substance != Substance::Wall || ours.substance <= Substance::Wall;
        }
        let inside = contact == Contact::Inside;
        if theirs.substance == ours.substance {
            return !if inside { ours.keeps_inside } else { ours.keeps_touching };
        }
        // Where lava meets water there is one face, the lava's.
        !inside
            && ours.substance.is_liquid()
            && theirs.substance.is_liquid()
            && theirs.substance > ours.substance
    }

    /// Whether the tree can do without the side. Never where it can be seen: a face needs a node.
    fn swallows(self, contact: Contact) -> bool {
        let (ours, theirs) = (self.brush.fill, self.other.fill);
        let alike = theirs.contents == ours.contents && !ours.contents.is_empty();
        (alike || theirs.substance.is_opaque())
            && (ours.detail || !theirs.detail)
            && self.hides(contact)
    }
}

impl<'a> Solids<'a> {
    pub fn new(brushes: Vec<&'a Brush>) -> Self {
        let bounds = brushes.iter().fold(DBounds::EMPTY, |all, brush| all.union(brush.bounds));
        let index = BoxIndex::new(brushes.iter().map(|brush| brush.bounds.grown(IN_BRUSH)));
        Self { brushes, bounds, index }
    }

    pub fn source(&self, fragment: &Fragment) -> (&'a Brush, &'a Side) {
        let brush = self.brushes[fragment.brush as usize];
        (brush, &brush.sides[fragment.side as usize])
    }

    /// The brushes whose boxes touch `bounds`, in order.
    pub fn near(&self, bounds: DBounds) -> Vec<usize> {
        let mut near = Vec::new();
        self.index.touching(bounds, |brush| near.push(brush));
        near.sort_unstable();
        near
    }

    /// What the brushes at `point` add up to.
    pub fn filling_at(&self, point: DVec3) -> Filling {
        let mut filling = Filling::default();
        self.index.touching(DBounds::new(point, point), |brush| {
            let brush = self.brushes[brush];
            if !filling.seals() && brush.distance(point) < IN_BRUSH {
                filling.add(&brush.fill);
            }
        });
        filling
    }

    /// The polygons at which one filling gives way to another.
    pub fn boundary(&self) -> Vec<Fragment> {
        let brushes = (0..self.brushes.len()).into_par_iter().with_min_len(16);
        let fragments = brushes.flat_map_iter(|index| {
            let brush = self.brushes[index];
            let near = self.near(brush.bounds);
            let mut fragments = Vec::new();
            for (side, shape) in brush.sides.iter().enumerate() {
                let bounds_nothing = brush.fill.contents == Contents::empty();
                if !bounds_nothing || shape.flags.contains(SurfaceFlags::HINT) {
                    let whole = Fragment {
                        brush: index as u32,
                        side: side as u32,
                        winding: shape.winding.clone(),
                    };
                    self.uncovered(whole, &near, &Meeting::swallows, &mut fragments);
                }
            }
            fragments
        });
        fragments.collect()
    }

    /// The parts of `boundary` that are drawn and not hidden.
    pub fn visible(&self, boundary: &[Fragment]) -> Vec<Fragment> {
        let by_brush = boundary.par_chunk_by(|a, b| a.brush == b.brush);
        let fragments = by_brush.flat_map_iter(|of_brush| {
            let brush = self.source(&of_brush[0]).0;
            let mut near = self.near(brush.bounds);
            // Like brushes have had their say in the boundary.
            near.retain(|&other| self.brushes[other].fill != brush.fill);
            let mut fragments = Vec::new();
            for fragment in of_brush {
                if brush.fill.substance != Substance::Nothing && self.source(fragment).1.is_drawn()
                {
                    self.uncovered(fragment.clone(), &near, &Meeting::hides, &mut fragments);
                }
            }
            fragments
        });
        fragments.collect()
    }

    /// The polygons that part Quake 1's sky from solid and from the void. Nobody sees them, but
    /// a rocket flies on in the one and bursts on the other.
    pub fn sky_boundary(&self) -> Vec<Fragment> {
        let substance = |brush: usize| self.brushes[brush].fill.substance;
        let skies = (0..self.brushes.len()).filter(|&brush| substance(brush) == Substance::Sky);
        let mut concerned: Vec<_> =
            skies.flat_map(|sky| self.near(self.brushes[sky].bounds)).collect();
        concerned.sort_unstable();
        concerned.dedup();
        concerned.retain(|&brush| substance(brush).is_opaque());
        let fragments = concerned.into_par_iter().flat_map_iter(|index| {
            let brush = self.brushes[index];
            let mut near = self.near(brush.bounds);
            let is_sky = |brush| substance(brush) == Substance::Sky;
            near.retain(|&other| substance(other).is_opaque() && (is_sky(index) || !is_sky(other)));
            let mut fragments = Vec::new();
            for (side, shape) in brush.sides.iter().enumerate() {
                let whole = Fragment {
                    brush: index as u32,
                    side: side as u32,
                    winding: shape.winding.clone(),
                };
                // Solid that touches sky is the sky's boundary too, and stands for both.
                self.uncovered(whole, &near, &Meeting::hides, &mut fragments);
            }
            if !is_sky(index) {
                fragments.retain(|fragment| {
                    self.near(fragment.winding.bounds()).into_iter().any(is_sky)
                });
            }
            fragments
        });
        fragments.collect()
    }

    /// Adds to `out` what is left of `fragment` when each of `others` has taken what it `covers`.
    fn uncovered(
        &self,
        fragment: Fragment,
        others: &[usize],
        covers: &impl Fn(Meeting<'a>, Contact) -> bool,
        out: &mut Vec<Fragment>,
    ) {
        let (brush, side) = self.source(&fragment);
        let (own, bounds) = (fragment.brush as usize, fragment.winding.bounds().grown(IN_BRUSH));
        let first = out.len();
        out.push(fragment);
        for &index in others {
            let other = self.brushes[index];
            if index == own || !other.bounds.touches(bounds) {
                continue;
            }
            let meeting = Meeting { brush, side, other, other_is_later: index > own };
            // Backwards, so that the parts that a cut adds at the end are not cut again.
            for at in (first..out.len()).rev() {
                if contact(&out[at].winding, side, other)
                    .is_some_and(|contact| covers(meeting, contact))
                {
                    let covered = out.swap_remove(at);
                    cut_around(covered, side, other, out);
                }
            }
            if out.len() == first {
                return;
            }
        }
    }
}

/// The sides of `brush`, with those that may lie along `side` last: only within the outline that
/// the others leave is it known whether a polygon is on such a side or merely near it.
fn crossing_first<'b>(brush: &'b Brush, side: &Side) -> impl Iterator<Item = &'b Side> + use<'b> {
    let normal = side.plane.normal;
    let along = move |other: &&Side| other.plane.normal.dot(normal).abs() > PARALLEL;
    brush.sides.iter().filter(move |other| !along(other)).chain(brush.sides.iter().filter(along))
}

/// How `winding`, a part of `side`, meets `brush`, if they share any area.
fn contact(winding: &Winding, side: &Side, brush: &Brush) -> Option<Contact> {
    // Most polygons are wholly outside one side, which shows without any cutting.
    if brush.sides.iter().any(|other| winding.side(&other.plane, ON_PLANE) == Lies::Front) {
        return None;
    }
    let mut shared = winding.clone();
    let mut contact = Contact::Inside;
    for other in crossing_first(brush, side) {
        match shared.side(&other.plane, ON_PLANE) {
            Lies::Front => return None,
            Lies::Back => {}
            Lies::Both => drop(shared.keep_behind(&other.plane, ON_PLANE)),
            Lies::On if other.plane.normal.dot(side.plane.normal) > 0.0 => {
                contact = Contact::Flush { drawn: other.is_drawn() };
            }
            Lies::On => contact = Contact::Touching,
        }
    }
    Some(contact)
}

/// Adds to `out` the parts of `fragment` that are outside `brush`.
fn cut_around(mut fragment: Fragment, side: &Side, brush: &Brush, out: &mut Vec<Fragment>) {
    for other in crossing_first(brush, side) {
        if let Split::Both { front, back } = fragment.winding.split(&other.plane, ON_PLANE) {
            out.push(Fragment { winding: front, ..fragment });
            fragment.winding = back;
        }
    }
}
