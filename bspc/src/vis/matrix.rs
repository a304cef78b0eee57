//! Who sees whom, as a sparse matrix of square tiles of bits: a large level sees little of itself.

use std::collections::BTreeMap;

use rayon::prelude::*;
use world::{ClusterSet, Visibility};

/// The number of clusters along the side of a tile.
pub(super) const BLOCK: usize = 64;

/// For each target in one block, the viewers in another.
type Tile = [u64; BLOCK];

/// What one block of viewers sees: a tile for each block of targets that it sees any of.
#[derive(Default)]
pub(super) struct Column(BTreeMap<u32, Box<Tile>>);

impl Column {
    pub fn insert(&mut self, target: u32, viewers: u64) {
        self.tile(target / BLOCK as u32)[target as usize % BLOCK] |= viewers;
    }

    fn tile(&mut self, block: u32) -> &mut Tile {
        self.0.entry(block).or_insert_with(|| Box::new([0; BLOCK]))
    }

    fn add(&mut self, block: u32, tile: &Tile) {
        self.tile(block).iter_mut().zip(tile).for_each(|(ours, theirs)| *ours |= theirs);
    }
}

pub(super) struct Matrix(pub(super) Vec<Column>);

impl Matrix {
    /// Each cluster sees itself alone.
    pub fn identity(clusters: u32) -> Self {
        let mut columns: Vec<Column> = Vec::new();
        columns.resize_with((clusters as usize).div_ceil(BLOCK), Column::default);
        for cluster in 0..clusters {
            columns[cluster as usize / BLOCK].insert(cluster, 1 << (cluster as usize % BLOCK));
        }
        Self(columns)
    }

    /// Keeps only the pairs that `back` has the other way round.
    pub fn confirmed_by(mut self, back: Self) -> Self {
        for (block, column) in (0..).zip(&mut self.0) {
            column.0.retain(|&targets, tile| {
                let Some(other) = back.0[targets as usize].0.get(&block) else { return false };
                tile.iter_mut().zip(transposed(other)).for_each(|(ours, theirs)| *ours &= theirs);
                true
            });
        }
        self
    }

    /// Adds the pairs of `other`, both ways round.
    pub fn add_both_ways(&mut self, other: Self) {
        for (viewers, column) in (0..).zip(other.0) {
            for (targets, tile) in column.0 {
                self.0[viewers as usize].add(targets, &tile);
                self.0[targets as usize].add(viewers, &transposed(&tile));
            }
        }
    }

    pub fn into_visibility(self, clusters: u32) -> Visibility {
        let pack = |(block, column): (usize, Column)| {
            let tiles: Vec<_> =
                column.0.into_iter().map(|(at, tile)| (at, transposed(&tile))).collect();
            let rows = (0..BLOCK.min(clusters as usize - block * BLOCK)).map(|viewer| {
                let mut row = ClusterSet::new(clusters as usize);
                for (at, tile) in &tiles {
                    row.insert_word(*at as usize, tile[viewer]);
                }
                row.pack()
            });
            rows.collect::<Vec<_>>()
        };
        self.0
            .into_par_iter()
            .enumerate()
            .flat_map_iter(pack)
            .collect::<Vec<_>>()
            .into_iter()
            .collect()
    }
}

/// Swaps ever smaller squares across the diagonal.
fn transposed(tile: &Tile) -> Tile {
    let mut tile = *tile;
    let (mut size, mut low) = (BLOCK / 2, u64::from(u32::MAX));
    while size > 0 {
        for rows in tile.chunks_exact_mut(2 * size) {
            let (upper, lower) = rows.split_at_mut(size);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differ = (*upper >> size ^ *lower) & low;
                *upper ^= differ << size;
                *lower ^= differ;
            }
        }
        size /= 2;
        low ^= low << size;
    }
    tile
}
