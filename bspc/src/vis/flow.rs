//! Carries the beams of a packet of source clusters through an octant, one gate after another.

use std::ops::Range;

use fearless_simd::prelude::*;
use rustc_hash::FxHashMap;

use super::beam::{Beam, Mask, Shaft, Sills};
use super::matrix::Column;
use super::octant::Octant;

/// A beam that comes to the start of a loop this often is opened wide, and need not come again.
const MAX_LAPS: u8 = 12;

/// The most sources in a packet.
const MAX_LANES: usize = 16;

/// What one block of clusters sees along the lines of an octant.
#[inline(always)]
pub(super) fn from_block<S: Simd>(simd: S, octant: &Octant, block: Range<u32>) -> Column {
    let mut flow = Flow::<S>::new(octant);
    let mut column = Column::default();
    for first in block.clone().step_by(S::f32s::LEN) {
        flow.run(simd, first..block.end.min(first + S::f32s::LEN as u32));
        for cluster in flow.reached.drain(..) {
            let lanes = std::mem::take(&mut flow.seen_by[cluster as usize]);
            column.insert(cluster, u64::from(lanes) << (first - block.start));
        }
    }
    column
}

struct Flow<'a, S: Simd> {
    octant: &'a Octant,
    queue: Queue,
    /// For each gate in the queue: the lanes that have come to it, and which beam holds them.
    arrivals: Vec<(u16, u32)>,
    beams: Vec<Beam<S>>,
    spare_beams: Vec<u32>,
    laps: FxHashMap<u32, [u8; MAX_LANES]>,
    /// For each cluster, the lanes that have come to it.
    seen_by: Vec<u16>,
    reached: Vec<u32>,
}

impl<'a, S: Simd> Flow<'a, S> {
    fn new(octant: &'a Octant) -> Self {
        Self {
            octant,
            queue: Queue::new(octant.gates.len()),
            arrivals: vec![(0, 0); octant.gates.len()],
            beams: Vec::new(),
            spare_beams: Vec::new(),
            laps: FxHashMap::default(),
            seen_by: vec![0; octant.exits.len()],
            reached: Vec::new(),
        }
    }

    /// Follows the lines out of each cluster of `packet` as far as they go.
    #[inline(always)]
    fn run(&mut self, simd: S, packet: Range<u32>) {
        let octant = self.octant;
        let mut sills = Sills::new(simd);
        for (lane, cluster) in packet.enumerate() {
            for &id in octant.exits.get(cluster) {
                let gate = &octant.gates[id as usize];
                sills.add(lane, gate);
                self.arrive(simd, id, 1 << lane).open(simd, gate, mask(simd, 1 << lane));
            }
        }
        self.laps.clear();
        let mut shaft = Shaft::empty(simd);
        while let Some(id) = self.queue.pop() {
            let lanes = self.leave(simd, id, &sills, &mut shaft);
            if lanes == 0 {
                continue;
            }
            self.see(octant.gates[id as usize].to, lanes);
            for &next in octant.next.get(id) {
                let gate = &octant.gates[next as usize];
                let (spot, hit) = shaft.cast(simd, gate);
                let hit = hit.to_bitmask() as u16 & lanes;
                if hit != 0 {
                    self.arrive(simd, next, hit).merge(simd, &shaft, gate, &spot, mask(simd, hit));
                }
            }
        }
    }

    #[inline(always)]
    fn see(&mut self, cluster: u32, lanes: u16) {
        if self.seen_by[cluster as usize] == 0 {
            self.reached.push(cluster);
        }
        self.seen_by[cluster as usize] |= lanes;
    }

    /// Turns what has come to a gate into `shaft`, and gives the lanes that go on.
    #[inline(always)]
    fn leave(&mut self, simd: S, id: u32, sills: &Sills<S>, shaft: &mut Shaft<S>) -> u16 {
        let gate = &self.octant.gates[id as usize];
        let (mut lanes, slot) = std::mem::take(&mut self.arrivals[id as usize]);
        if self.octant.starts_loop[id as usize] {
            let last_lap = self.count_lap(id, &mut lanes);
            self.beams[slot as usize].open(simd, gate, mask(simd, last_lap));
        }
        self.spare_beams.push(slot);
        lanes & shaft.take(simd, &mut self.beams[slot as usize], gate, sills).to_bitmask() as u16
    }

    /// The beam that gathers what comes to a gate.
    #[inline(always)]
    fn arrive(&mut self, simd: S, gate: u32, lanes: u16) -> &mut Beam<S> {
        let (arrived, slot) = &mut self.arrivals[gate as usize];
        if *arrived == 0 {
            self.queue.push(gate);
            if let Some(spare) = self.spare_beams.pop() {
                *slot = spare;
            } else {
                *slot = self.beams.len() as u32;
                self.beams.push(Beam::empty(simd));
            }
        }
        *arrived |= lanes;
        &mut self.beams[*slot as usize]
    }

    /// Drops the lanes that have had their last lap, and gives those for which this is the last.
    fn count_lap(&mut self, gate: u32, lanes: &mut u16) -> u16 {
        let mut last = 0;
        for (lane, laps) in self.laps.entry(gate).or_default().iter_mut().enumerate() {
            if *laps == MAX_LAPS {
                *lanes &= !(1 << lane);
            } else if *lanes >> lane & 1 != 0 {
                *laps += 1;
                last |= u16::from(*laps == MAX_LAPS) << lane;
            }
        }
        last
    }
}

#[inline(always)]
fn mask<S: Simd>(simd: S, lanes: u16) -> Mask<S> {
    Mask::<S>::from_bitmask(simd, u64::from(lanes))
}

/// A set of gates that gives up the earliest first: a bit for each, and a bit for each word of those.
struct Queue {
    words: Vec<u64>,
    summary: Vec<u64>,
    /// All of `summary` before this is zero.
    start: usize,
}

impl Queue {
    fn new(gates: usize) -> Self {
        let words = gates.div_ceil(64);
        Self { words: vec![0; words], summary: vec![0; words.div_ceil(64)], start: 0 }
    }

    #[inline(always)]
    fn push(&mut self, gate: u32) {
        let word = gate as usize / 64;
        self.words[word] |= 1 << (gate % 64);
        self.summary[word / 64] |= 1 << (word % 64);
        self.start = self.start.min(word / 64);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<u32> {
        while *self.summary.get(self.start)? == 0 {
            self.start += 1;
        }
        let summary = &mut self.summary[self.start];
        let at = self.start * 64 + summary.trailing_zeros() as usize;
        let word = &mut self.words[at];
        let gate = at as u32 * 64 + word.trailing_zeros();
        *word &= *word - 1;
        *summary &= *summary - u64::from(*word == 0);
        Some(gate)
    }
}
