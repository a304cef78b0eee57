//! Carries the beams of a packet of source clusters through an octant, one passage after another.
//!
//! ```text
//!                 ┌→ B ─┐
//! source → A ─────┤     ├→ D → …      the classic flow goes on from D twice, once for each way;
//!                 └→ C ─┘             here both beams wait at D, and go on as one
//! ```
//!
//! The passages are numbered so that each comes after all that lead to it. So by the time that one
//! is taken from the queue, every beam that will ever come to it has been merged.

use std::mem;
use std::ops::Range;

use fearless_simd::prelude::*;

use super::beam::Beam;
use super::lanes::{LaneSet, Lanes, splat, to_mask, to_set};
use super::matrix::Column;
use super::octant::Octant;
use super::queue::Queue;
use super::shaft::Shaft;
use super::sources::Sources;

/// A beam that has grown this often at one passage is opened wide, and need not come again. Terrain
/// takes about four laps; with a lower limit, the wide beams cost more than they save.
const MAX_LAPS: f32 = 16.0;

/// What one block of clusters sees along the lines of an octant.
#[inline(always)]
pub(super) fn from_block<S: Simd>(simd: S, octant: &Octant, block: Range<u32>) -> Column {
    let mut flow = Flow::new(simd, octant);
    let mut column = Column::default();
    for first in block.clone().step_by(S::f32s::LEN) {
        flow.run(first..block.end.min(first + S::f32s::LEN as u32));
        for cluster in flow.reached.drain(..) {
            let lanes = mem::take(&mut flow.seen_by[cluster as usize]);
            column.insert(cluster, u64::from(lanes) << (first - block.start));
        }
    }
    column
}

/// The steps that it takes to follow the lines of one cluster. It is the same on every CPU.
#[inline(always)]
pub(super) fn steps_from<S: Simd>(simd: S, octant: &Octant, cluster: u32) -> u64 {
    let mut flow = Flow::new(simd, octant);
    flow.run(cluster..cluster + 1);
    flow.steps
}

/// All that has gone through a passage within a tangle. Only what adds to it need go round again.
struct Sent<S: Simd> {
    passage: u32,
    beam: Beam<S>,
    laps: Lanes<S>,
}

struct Flow<'a, S: Simd> {
    simd: S,
    octant: &'a Octant<'a>,
    queue: Queue,
    /// The passages that wait for the next lap of the current tangle.
    next_lap: Vec<u32>,
    /// For each passage that waits: the lanes that have come to it, and which beam holds them.
    arrivals: Vec<(LaneSet, u32)>,
    beams: Vec<Beam<S>>,
    spare_beams: Vec<u32>,
    sent: Vec<Sent<S>>,
    /// For each passage, its place in `sent`. That is stale unless the place names the passage.
    sent_at: Vec<u32>,
    /// For each cluster, the lanes that have come to it.
    seen_by: Vec<LaneSet>,
    reached: Vec<u32>,
    /// How many times a shaft has been cast on a passage.
    steps: u64,
}

impl<'a, S: Simd> Flow<'a, S> {
    fn new(simd: S, octant: &'a Octant) -> Self {
        Self {
            simd,
            octant,
            queue: Queue::new(octant.passages.len()),
            next_lap: Vec::new(),
            arrivals: vec![(0, 0); octant.passages.len()],
            beams: Vec::new(),
            spare_beams: Vec::new(),
            sent: Vec::new(),
            sent_at: vec![0; octant.passages.len()],
            seen_by: vec![0; octant.exits.len()],
            reached: Vec::new(),
            steps: 0,
        }
    }

    /// Follows the lines out of each cluster of `packet` as far as they go.
    #[inline(always)]
    fn run(&mut self, packet: Range<u32>) {
        let (simd, octant) = (self.simd, self.octant);
        let sources = Sources::new(simd, octant, packet.clone());
        // A source sees all of each way out of it.
        for (lane, cluster) in packet.enumerate() {
            for &id in octant.exits.get(cluster) {
                let passage = &octant.passages[id as usize];
                self.arrive(id, 1 << lane, false).open(simd, passage, to_mask(simd, 1 << lane));
            }
        }
        self.sent.clear();
        let mut shaft = Shaft::empty(simd);
        let mut last = 0;
        while let Some(id) = self.passage_after(last) {
            last = id;
            // What has gathered here goes through, and sees the cluster behind.
            let lanes = self.leave(id, &sources, &mut shaft);
            if lanes == 0 {
                continue;
            }
            self.see(octant.passages[id as usize].to, lanes);
            self.steps += octant.next.get(id).len() as u64;

            // Where it falls on a way out of that cluster, it joins what waits there.
            for &next in octant.next.get(id) {
                let passage = &octant.passages[next as usize];
                let (spot, hit) = shaft.cast(simd, passage);
                let hit = to_set(hit) & lanes;
                if hit != 0 {
                    let beam = self.arrive(next, hit, next <= id);
                    beam.merge(simd, &shaft, passage, &spot, to_mask(simd, hit));
                }
            }
        }
    }

    /// The next passage in order; but a tangle is gone through again until nothing in it waits.
    #[inline(always)]
    fn passage_after(&mut self, last: u32) -> Option<u32> {
        let next = self.queue.pop();
        if self.next_lap.is_empty()
            || next.is_some() && next <= self.octant.tangle_end[last as usize]
        {
            return next;
        }
        self.next_lap.drain(..).chain(next).for_each(|passage| self.queue.push(passage));
        self.queue.pop()
    }

    /// The beam that gathers what comes to a passage.
    #[inline(always)]
    fn arrive(&mut self, passage: u32, lanes: LaneSet, steps_back: bool) -> &mut Beam<S> {
        let (arrived, slot) = &mut self.arrivals[passage as usize];
        if *arrived == 0 {
            if steps_back {
                self.next_lap.push(passage)
            } else {
                self.queue.push(passage)
            }
            if let Some(spare) = self.spare_beams.pop() {
                *slot = spare;
            } else {
                *slot = self.beams.len() as u32;
                self.beams.push(Beam::empty(self.simd));
            }
        }
        *arrived |= lanes;
        &mut self.beams[*slot as usize]
    }

    /// Turns what has come to a passage into `shaft`, and gives the lanes that go on.
    #[inline(always)]
    fn leave(&mut self, id: u32, sources: &Sources<S>, shaft: &mut Shaft<S>) -> LaneSet {
        let (simd, passage) = (self.simd, &self.octant.passages[id as usize]);
        let (mut lanes, slot) = mem::take(&mut self.arrivals[id as usize]);
        self.spare_beams.push(slot);
        // Only within a tangle of loops can a beam come to the same passage again.
        let sent = if self.octant.tangle_end[id as usize].is_some() {
            Some(self.sent_through(id))
        } else {
            None
        };
        let beam = &mut self.beams[slot as usize];
        if let Some(sent) = sent {
            // A beam could go on growing by ever smaller steps. Opened wide, it can grow no more.
            let laps = self.sent[sent].laps;
            lanes &= to_set(laps.simd_lt(MAX_LAPS));
            beam.open(simd, passage, laps.simd_eq(MAX_LAPS - 1.0));
        }
        lanes &= to_set(shaft.take(simd, beam, passage, sources));
        if passage.tilt.is_some() {
            lanes &= to_set(sources.behind(simd, passage));
        }
        if let Some(sent) = sent {
            // Lines that have been through before would only find again what they found then.
            let Sent { beam, laps, .. } = &mut self.sent[sent];
            let grew = beam.absorb(simd, &shaft.beam, to_mask(simd, lanes));
            *laps = grew.select(*laps + 1.0, *laps);
            shaft.widen_to(simd, beam);
            lanes = to_set(grew);
        }
        // Slanted edges get the classic flow's separating planes, for this one step.
        shaft.separators.clear();
        if lanes != 0 {
            for edge in &passage.edges {
                shaft.separators.push(sources.separator(simd, passage, edge));
            }
        }
        lanes
    }

    #[inline(always)]
    fn sent_through(&mut self, passage: u32) -> usize {
        let at = &mut self.sent_at[passage as usize];
        if self.sent.get(*at as usize).is_none_or(|sent| sent.passage != passage) {
            *at = self.sent.len() as u32;
            self.sent.push(Sent {
                passage,
                beam: Beam::empty(self.simd),
                laps: splat(self.simd, 0.0),
            });
        }
        *at as usize
    }

    #[inline(always)]
    fn see(&mut self, cluster: u32, lanes: LaneSet) {
        if self.seen_by[cluster as usize] == 0 {
            self.reached.push(cluster);
        }
        self.seen_by[cluster as usize] |= lanes;
    }
}
