//! The potentially visible set (PVS): for each cluster, the clusters that can be seen from it.

/// A set of clusters, one bit each, lowest bit first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ClusterSet(Vec<u8>);

impl ClusterSet {
    /// An empty set with room for `clusters`.
    pub fn new(clusters: usize) -> Self {
        Self(vec![0; clusters.div_ceil(8)])
    }

    /// The set of all `clusters`.
    pub fn full(clusters: usize) -> Self {
        let mut set = Self::new(clusters);
        (0..clusters as u32).for_each(|cluster| set.insert(cluster));
        set
    }

    /// Unpacks one row of [`Visibility`] into this set, without allocating once it has the room.
    /// What a short row leaves out counts as hidden.
    pub fn unpack(&mut self, packed: &[u8], clusters: usize) {
        let len = clusters.div_ceil(8);
        self.0.clear();
        let mut bytes = packed.iter().copied();
        while self.0.len() < len {
            match bytes.next() {
                Some(0) => {
                    let run = usize::from(bytes.next().unwrap_or(0));
                    self.0.resize(len.min(self.0.len() + run), 0);
                }
                Some(byte) => self.0.push(byte),
                None => self.0.resize(len, 0),
            }
        }
        if !clusters.is_multiple_of(8) {
            self.0[len - 1] &= (1 << (clusters % 8)) - 1;
        }
    }

    /// The set as both Quake formats store it: a zero byte is followed by how many there were.
    pub fn pack(&self) -> Vec<u8> {
        let mut packed = Vec::new();
        for run in self.0.chunk_by(|a, b| (*a == 0) == (*b == 0)) {
            match run[0] {
                0 => packed.extend(run.chunks(255).flat_map(|zeros| [0, zeros.len() as u8])),
                _ => packed.extend_from_slice(run),
            }
        }
        packed
    }

    #[inline]
    pub fn insert(&mut self, cluster: u32) {
        self.0[cluster as usize / 8] |= 1 << (cluster % 8);
    }

    /// Inserts the clusters from `64 * index` on whose bits are set in `word`.
    #[inline]
    pub fn insert_word(&mut self, index: usize, word: u64) {
        let bytes = self.0[8 * index..].iter_mut().zip(word.to_le_bytes());
        bytes.for_each(|(ours, theirs)| *ours |= theirs);
    }

    #[inline]
    pub fn contains(&self, cluster: u32) -> bool {
        self.0.get(cluster as usize / 8).is_some_and(|byte| byte >> (cluster % 8) & 1 != 0)
    }

    pub fn union_with(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| *ours |= theirs);
    }

    /// The set as [`Self::insert_word`] takes it, from index 0 on.
    pub fn words(&self) -> impl Iterator<Item = u64> {
        self.0
            .chunks(8)
            .map(|bytes| bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)))
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|byte| byte.count_ones() as usize).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        let bytes = (0u32..).zip(&self.0).filter(|(_, byte)| **byte != 0);
        bytes.flat_map(|(at, byte)| {
            (0..8).filter(move |bit| byte >> bit & 1 != 0).map(move |bit| at * 8 + bit)
        })
    }
}

/// One [`ClusterSet`] for each cluster, kept packed: unpacked, it grows with the square of the level.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Visibility {
    /// Where each cluster's row starts in `packed`. Rows may share their bytes.
    pub offsets: Vec<u32>,
    pub packed: Vec<u8>,
}

impl Visibility {
    pub fn clusters(&self) -> usize {
        self.offsets.len()
    }

    /// Adds the row of the next cluster.
    pub fn push(&mut self, row: &ClusterSet) {
        self.offsets.push(self.packed.len() as u32);
        self.packed.extend(row.pack());
    }

    /// Fills `row` with the clusters that can be seen from `cluster`.
    pub fn row_into(&self, cluster: u32, row: &mut ClusterSet) {
        row.unpack(&self.packed[self.offsets[cluster as usize] as usize..], self.clusters());
    }

    pub fn row(&self, cluster: u32) -> ClusterSet {
        let mut row = ClusterSet::default();
        self.row_into(cluster, &mut row);
        row
    }
}

/// From rows that are [packed](ClusterSet::pack) already.
impl FromIterator<Vec<u8>> for Visibility {
    fn from_iter<I: IntoIterator<Item = Vec<u8>>>(rows: I) -> Self {
        let mut all = Self::default();
        for row in rows {
            all.offsets.push(all.packed.len() as u32);
            all.packed.extend(row);
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_runs_of_hidden_clusters_pack_in_pieces() {
        let mut set = ClusterSet::new(2411);
        set.insert(1);
        set.insert(2410);
        assert_eq!(set.pack(), [0b10, 0, 255, 0, 45, 0b100]);
        let mut unpacked = ClusterSet::default();
        unpacked.unpack(&set.pack(), 2411);
        assert_eq!(unpacked.iter().collect::<Vec<_>>(), [1, 2410]);
    }
}
