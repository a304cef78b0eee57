//! Constructive solid geometry: finds the parts of brush sides that other brushes do not cover.
//!
//! It is asked two questions. Where does one filling give way to another? Those polygons shape the
//! tree. And which of them can be seen? Those are drawn. They differ, for one, where detail covers
//! a wall: the wall is not drawn there, but it still seals the level and blocks the view.

pub mod box_index;
pub mod overlap_limit;

use std::cmp::Reverse;

use glam::DVec3;
use rayon::prelude::*;
use smallvec::SmallVec;
use world::{DBounds, DPlane, Side as Lies, Split, SurfaceFlags, Winding};

use self::box_index::BoxIndex;
use crate::epsilon::{CELL, IN_BRUSH, ON_PLANE, PARALLEL};
use crate::input::brush::{Brush, Side};
use crate::input::fill::{Filling, Substance};

/// A polygon that more brushes than this may cover is halved first.
const CROWD: usize = 64;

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
            return !if inside {
                ours.keeps_inside
            } else {
                ours.keeps_touching || theirs.keeps_touching
            };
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

    /// Those of `brushes` that shape the tree that is drawn.
    pub fn of_tree(brushes: &'a [Brush]) -> Self {
        Self::new(brushes.iter().filter(|brush| brush.is_in_hull(0)).collect())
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
            let mut near = self.near(brush.bounds);
            // The brushes that overlap most go first, and leave the least for the others to cut.
            let overlap = |other: DBounds| {
                (other.max.min(brush.bounds.max) - other.min.max(brush.bounds.min) + 1.0)
                    .element_product()
            };
            near.sort_by_cached_key(|&other| Reverse(overlap(self.brushes[other].bounds) as u64));
            let mut fragments = Vec::new();
            for (number, side) in brush.sides.iter().enumerate() {
                if !brush.fill.contents.is_empty() || side.flags.contains(SurfaceFlags::HINT) {
                    let whole = self.whole(index, number);
                    self.uncovered(whole, &near, &Meeting::swallows, &mut fragments);
                }
            }
            fragments
        });
        fragments.collect()
    }

    /// The parts of `boundary` that are drawn and not hidden.
    pub fn visible(&self, boundary: &[Fragment]) -> Vec<Fragment> {
        let fragments =
            boundary.par_iter().with_min_len(64).fold(Vec::new, |mut fragments, fragment| {
                let (brush, side) = self.source(fragment);
                if brush.fill.substance != Substance::Nothing && side.is_drawn() {
                    let mut near = self.near(fragment.winding.bounds());
                    // Like brushes have had their say in the boundary.
                    near.retain(|&other| self.brushes[other].fill != brush.fill);
                    self.uncovered(fragment.clone(), &near, &Meeting::hides, &mut fragments);
                }
                fragments
            });
        fragments.flatten_iter().collect()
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
            for side in 0..brush.sides.len() {
                // Solid that touches sky is the sky's boundary too, and stands for both.
                self.uncovered(self.whole(index, side), &near, &Meeting::hides, &mut fragments);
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

    fn whole(&self, brush: usize, side: usize) -> Fragment {
        let winding = self.brushes[brush].sides[side].winding.clone();
        Fragment { brush: brush as u32, side: side as u32, winding }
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
        let (own, bounds) = (fragment.brush as usize, fragment.winding.bounds());
        let may_cover =
            |&&index: &&usize| index != own && shares_area(self.brushes[index].bounds, bounds);
        let others: SmallVec<[usize; CROWD]> = others.iter().filter(may_cover).copied().collect();
        // Each brush is held against every piece so far, which on a floor that a whole level stands
        // on would take time in the square of their number.
        if others.len() > CROWD
            && let Some(knife) = self.halving_plane(&others, bounds)
            && let Split::Both { front, back } = fragment.winding.split(&knife, ON_PLANE)
        {
            self.uncovered(Fragment { winding: front, ..fragment }, &others, covers, out);
            return self.uncovered(Fragment { winding: back, ..fragment }, &others, covers, out);
        }
        let first = out.len();
        out.push(fragment);
        for index in others {
            let other = self.brushes[index];
            let meeting = Meeting { brush, side, other, other_is_later: index > own };
            let knives = knives(meeting, covers);
            if knives.is_empty() {
                continue;
            }
            // Backwards, so that the parts that a cut adds at the end are not cut again.
            for at in (first..out.len()).rev() {
                if is_within(&out[at].winding, &knives) {
                    let covered = out.swap_remove(at);
                    cut_around(covered, &knives, out);
                }
            }
            if out.len() == first {
                return;
            }
        }
    }

    /// An axial plane across `bounds` that leaves a good part of `brushes` wholly on either side.
    fn halving_plane(&self, brushes: &[usize], bounds: DBounds) -> Option<DPlane> {
        let boxes = || brushes.iter().map(|&brush| self.brushes[brush].bounds);
        let planes = (0..3).filter_map(|axis| {
            let mut starts: Vec<_> = boxes().map(|it| it.min[axis]).collect();
            let middle = *starts.select_nth_unstable_by(brushes.len() / 2, f64::total_cmp).1;
            let behind = boxes().filter(|it| it.max[axis] <= middle).count();
            let is_across = bounds.min[axis] + 1.0 < middle && middle < bounds.max[axis] - 1.0;
            (is_across && behind >= brushes.len() / 4)
                .then_some((behind, DPlane::new(DVec3::AXES[axis], middle)))
        });
        planes.max_by_key(|(behind, _)| *behind).map(|(_, plane)| plane)
    }
}

/// A brush whose box only meets an edge of a polygon's can take no area from it.
fn shares_area(a: DBounds, b: DBounds) -> bool {
    let shared = a.max.min(b.max) - a.min.max(b.min);
    shared.min_element() >= -IN_BRUSH
        && shared.cmpgt(DVec3::splat(ON_PLANE)).bitmask().count_ones() >= 2
}

/// A plane, and how near it a point must be to count as on it.
type Knife = (DPlane, f64);

/// The planes behind all of which the other brush of `meeting` covers the side.
///
/// A side of the other brush that is all but parallel gets no tolerance. It is moved a little out
/// or in, by which brush wins where they are flush. Then, at each point, exactly one of two such
/// sides is left, whatever pieces they have been cut into.
fn knives<'a>(
    meeting: Meeting<'a>,
    covers: &impl Fn(Meeting<'a>, Contact) -> bool,
) -> SmallVec<[Knife; 8]> {
    let Meeting { side, other, .. } = meeting;
    let height = |plane: &DPlane| plane.distance(side.winding.center());
    let mut knives = SmallVec::new();
    // If the other brush covers only what is on its surface: the side of it that this is.
    let mut skin: Option<DPlane> = None;
    for theirs in &other.sides {
        let (plane, along) = (theirs.plane, theirs.plane.normal.dot(side.plane.normal));
        if along.abs() < PARALLEL {
            knives.push((plane, ON_PLANE));
            continue;
        }
        let contact = if along > 0.0 {
            Contact::Flush { drawn: theirs.is_drawn() }
        } else {
            Contact::Touching
        };
        let wins = covers(meeting, contact);
        knives.push((
            DPlane::new(plane.normal, plane.dist + if wins { ON_PLANE } else { -ON_PLANE }),
            CELL,
        ));
        if wins && skin.is_none_or(|skin| height(&plane) > height(&skin)) {
            skin = Some(plane);
        }
    }
    if !covers(meeting, Contact::Inside) {
        let Some(skin) = skin else { return SmallVec::new() };
        knives.push((DPlane::new(-skin.normal, ON_PLANE - skin.dist), CELL));
    }
    knives
}

/// Whether some area of `winding` is behind all `knives`.
fn is_within(winding: &Winding, knives: &[Knife]) -> bool {
    let is_outside = |winding: &Winding, (plane, epsilon): &Knife| {
        matches!(winding.side(plane, *epsilon), Lies::Front | Lies::On)
    };
    // Most polygons are wholly outside one plane, which shows without any cutting.
    if knives.iter().any(|knife| is_outside(winding, knife)) {
        return false;
    }
    let mut rest = winding.clone();
    knives.iter().all(|(plane, epsilon)| rest.keep_behind(plane, *epsilon))
}

/// Adds to `out` the parts of `fragment` that are in front of any of `knives`.
fn cut_around(mut fragment: Fragment, knives: &[Knife], out: &mut Vec<Fragment>) {
    // The parallel ones come last: their cuts, at any angle, should reach no further than needed.
    let crossing = knives.iter().filter(|(_, epsilon)| *epsilon == ON_PLANE);
    for (plane, epsilon) in
        crossing.chain(knives.iter().filter(|(_, epsilon)| *epsilon != ON_PLANE))
    {
        if let Split::Both { front, back } = fragment.winding.split(plane, *epsilon) {
            out.push(Fragment { winding: front, ..fragment });
            fragment.winding = back;
        }
    }
}
