//! A bounding volume hierarchy, to find the few boxes of many that touch a given one.

use std::ops::Range;

use world::DBounds;

const BOXES_IN_A_LEAF: usize = 6;

pub struct BoxIndex {
    /// Depth first: a branch's first child follows it.
    branches: Vec<Branch>,
    boxes: Vec<(DBounds, u32)>,
}

struct Branch {
    bounds: DBounds,
    /// Empty unless it is a leaf.
    boxes: Range<u32>,
    /// The next branch that is not beneath this one.
    skip: u32,
}

impl BoxIndex {
    pub fn new(boxes: impl Iterator<Item = DBounds>) -> Self {
        let mut index = Self { branches: Vec::new(), boxes: boxes.zip(0..).collect() };
        index.divide(0..index.boxes.len());
        index
    }

    fn divide(&mut self, range: Range<usize>) {
        let boxes = &mut self.boxes[range.clone()];
        let bounds = boxes.iter().fold(DBounds::EMPTY, |all, (one, _)| all.union(*one));
        let at = self.branches.len();
        self.branches.push(Branch { bounds, boxes: 0..0, skip: 0 });
        if boxes.len() <= BOXES_IN_A_LEAF {
            self.branches[at].boxes = range.start as u32..range.end as u32;
        } else {
            let axis =
                DBounds::around(boxes.iter().map(|(one, _)| one.center())).size().max_position();
            let key = |(one, _): &(DBounds, u32)| one.min[axis] + one.max[axis];
            boxes.select_nth_unstable_by(range.len() / 2, |a, b| key(a).total_cmp(&key(b)));
            let middle = range.start + range.len() / 2;
            self.divide(range.start..middle);
            self.divide(middle..range.end);
        }
        self.branches[at].skip = self.branches.len() as u32;
    }

    /// Calls `visit` with the number of each box that touches `bounds`.
    #[inline]
    pub fn touching(&self, bounds: DBounds, mut visit: impl FnMut(usize)) {
        let mut at = 0;
        while let Some(branch) = self.branches.get(at) {
            if !branch.bounds.touches(bounds) {
                at = branch.skip as usize;
                continue;
            }
            let boxes = &self.boxes[branch.boxes.start as usize..branch.boxes.end as usize];
            boxes
                .iter()
                .filter(|(one, _)| one.touches(bounds))
                .for_each(|(_, n)| visit(*n as usize));
            at += 1;
        }
    }
}
