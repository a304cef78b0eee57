//! Quake 2's potentially hearable set (PHS): all that is visible from all that is visible.

use std::collections::BTreeMap;

use rayon::prelude::*;
use world::{ClusterSet, Visibility};

use super::matrix::BLOCK;

/// What one block of clusters sees of another.
struct Tile {
    targets: usize,
    rows: Box<[u64; BLOCK]>,
    /// The union of the rows. Once that is heard, the tile has nothing to add.
    any: u64,
}

pub(crate) fn hearing(pvs: &Visibility) -> Visibility {
    let groups = super::coarse::Groups::of_rows(pvs);
    if !groups.are_clusters() {
        return groups.widen(&hearing(&groups.narrow(pvs)));
    }
    let clusters = pvs.clusters();
    let blocks: Vec<Vec<Tile>> =
        (0..clusters.div_ceil(BLOCK)).into_par_iter().map(|block| tiles(pvs, block)).collect();
    let rows = (0..clusters).into_par_iter().map(|cluster| {
        let mut heard = vec![0u64; blocks.len()];
        for near in &blocks[cluster / BLOCK] {
            let seen = near.rows[cluster % BLOCK];
            heard[near.targets] |= seen;
            for far in &blocks[near.targets] {
                let heard = &mut heard[far.targets];
                let mut relays = seen;
                while relays != 0 && far.any & !*heard != 0 {
                    *heard |= far.rows[relays.trailing_zeros() as usize];
                    relays &= relays - 1;
                }
            }
        }
        let mut row = ClusterSet::new(clusters);
        heard.into_iter().enumerate().for_each(|(at, word)| row.insert_word(at, word));
        row.pack()
    });
    rows.collect::<Vec<_>>().into_iter().collect()
}

fn tiles(pvs: &Visibility, block: usize) -> Vec<Tile> {
    let mut tiles = BTreeMap::new();
    let mut row = ClusterSet::default();
    for cluster in block * BLOCK..pvs.clusters().min((block + 1) * BLOCK) {
        pvs.row_into(cluster as u32, &mut row);
        for (targets, word) in row.words().enumerate().filter(|&(_, word)| word != 0) {
            let empty = || Tile { targets, rows: Box::new([0; BLOCK]), any: 0 };
            let tile = tiles.entry(targets).or_insert_with(empty);
            tile.rows[cluster % BLOCK] = word;
            tile.any |= word;
        }
    }
    tiles.into_values().collect()
}
