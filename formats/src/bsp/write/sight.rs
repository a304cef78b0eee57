//! The visibility lump. Each function also gives, for each leaf, the number that leads to its row.

use rustc_hash::FxHashMap;
use world::{ClusterSet, Leaf, LevelData, Visibility};

use crate::bsp::container::Container;
use crate::bsp::format::Lump;
use crate::bsp::record::append;

/// Packed rows, of which equal ones are kept once.
#[derive(Default)]
struct Rows {
    bytes: Vec<u8>,
    known: FxHashMap<Vec<u8>, u32>,
}

impl Rows {
    fn add(&mut self, row: &ClusterSet) -> u32 {
        *self.known.entry(row.pack()).or_insert_with_key(|packed| {
            self.bytes.extend(packed);
            (self.bytes.len() - packed.len()) as u32
        })
    }
}

/// Quake 1 has no clusters: a row has a bit for each of the first `world` leaves.
pub(super) fn quake1(
    level: &LevelData,
    leaves: &[&Leaf],
    world: usize,
    file: &mut Container,
) -> Vec<i32> {
    let mut sights = vec![-1; leaves.len()];
    let Some(visibility) = &level.visibility else { return sights };
    let mut members = vec![Vec::new(); visibility.clusters()];
    for (number, leaf) in (0u32..).zip(&leaves[..world]) {
        leaf.cluster.inspect(|&cluster| members[cluster as usize].push(number));
    }
    let (mut rows, mut clusters) = (Rows::default(), ClusterSet::default());
    let mut shared = FxHashMap::default();
    for (cluster, own) in (0..).zip(&members).filter(|(_, own)| !own.is_empty()) {
        let offset = *shared.entry(visibility.offsets[cluster as usize]).or_insert_with(|| {
            visibility.row_into(cluster, &mut clusters);
            let mut row = ClusterSet::new(world);
            clusters.iter().flat_map(|seen| &members[seen as usize]).for_each(|&it| row.insert(it));
            rows.add(&row) as i32
        });
        own.iter().for_each(|&leaf| sights[leaf as usize] = offset);
    }
    file.set(Lump::Visibility, rows.bytes);
    sights
}

/// Quake 2 has a count of clusters, the offsets of each one's PVS and PHS, and then the rows.
pub(super) fn quake2(level: &LevelData, leaves: &[&Leaf], file: &mut Container) -> Vec<i32> {
    if let Some(visibility) = &level.visibility {
        let clusters = visibility.clusters();
        let hearing = level.hearing.as_ref().filter(|hearing| hearing.clusters() == clusters);
        let mut rows = Rows::default();
        let mut add = |table: Option<&Visibility>, cluster| {
            let row = table.map_or_else(|| ClusterSet::full(clusters), |table| table.row(cluster));
            4 + 8 * clusters as u32 + rows.add(&row)
        };
        let offsets = (0..clusters as u32).map(|it| [add(Some(visibility), it), add(hearing, it)]);
        let mut lump = (clusters as u32).to_le_bytes().to_vec();
        append(&mut lump, file.format, offsets);
        lump.extend(rows.bytes);
        file.set(Lump::Visibility, lump);
    }
    // Without a PVS only a vis to come reads a cluster's number, so one too large need not count.
    let is_kept =
        |cluster| level.visibility.is_some() || file.format.is_large() || cluster <= 0x7fff;
    let number = |cluster: u32| if is_kept(cluster) { cluster as i32 } else { 0 };
    leaves.iter().map(|leaf| leaf.cluster.map_or(-1, number)).collect()
}
