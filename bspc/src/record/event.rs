//! What a compile tells an observer that records.

use std::sync::atomic::{AtomicU32, Ordering};

use world::{DBounds, DPlane, Id, Winding};

use super::{Flood, Leaf, Part, Portal, Split, Wall};
use crate::portals::Portals;
use crate::tree::splitter::Notes;
use crate::{Observer, tree};

/// A cell of a growing tree: the `number` of the split that made it, and 0 for its front or 1 for
/// its back. The root's is `None`.
pub type Place = Option<(u32, usize)>;

/// A decision about the world's tree. A split comes before all that is below it; beyond that, the
/// order and the numbers depend on the threads.
#[derive(Debug)]
pub enum Event {
    /// A rough tree was flooded. This comes twice if a leaking level is tried with its fences shut.
    Flood(Box<Flood>),
    /// The tree is begun, in this box and from these polygons.
    Walls { bounds: DBounds, walls: Vec<Wall> },
    /// A cell was split. The links to the rest of the tree are not filled in.
    Split { place: Place, number: u32, split: Box<Split> },
    /// A cell became a leaf. That undoes a split of it, both of whose sides came out the same.
    Leaf { place: Place, leaf: Leaf },
    /// The finished tree's portals, and each leaf's cluster. Leaves are numbered front first.
    Portals { portals: Vec<Portal>, clusters: Vec<Option<u32>> },
}

/// Makes events of the compiler's own types. There is one only where somebody listens.
pub(crate) struct Teller<'a> {
    observer: &'a dyn Observer,
    splits: AtomicU32,
}

impl<'a> Teller<'a> {
    pub fn to(observer: &'a dyn Observer) -> Option<Self> {
        observer.records().then(|| Self::new(observer))
    }

    pub fn new(observer: &'a dyn Observer) -> Self {
        Self { observer, splits: AtomicU32::new(0) }
    }

    pub fn flood(&self, flood: Flood) {
        self.observer.record(Event::Flood(Box::new(flood)));
    }

    pub fn walls(&self, bounds: DBounds, walls: Vec<Wall>) {
        self.observer.record(Event::Walls { bounds, walls });
    }

    /// Gives the split's number.
    #[cold]
    pub fn split(&self, place: Place, plane: DPlane, winding: &Winding, notes: Notes) -> u32 {
        let Notes { walls, mut candidates, reason, cuts, mut used } = notes;
        candidates.sort_by(|a, b| a.score.total().total_cmp(&b.score.total()));
        candidates.shrink_to_fit();
        used.shrink_to_fit();
        let split = Split {
            plane,
            winding: winding.clone(),
            reason,
            walls,
            chosen: candidates.iter().position(|candidate| candidate.plane == plane),
            candidates,
            cuts,
            used,
            parent: None,
            children: [Part::Leaf(Id::new(0)); 2],
            depth: 0,
            size: 0,
            node: None,
        };
        let number = self.splits.fetch_add(1, Ordering::Relaxed);
        self.observer.record(Event::Split { place, number, split: Box::new(split) });
        number
    }

    #[cold]
    pub fn leaf(&self, place: Place, leaf: &tree::Leaf) {
        let tree::Leaf { filling, center, bounds } = *leaf;
        let contents = filling.contents;
        let leaf =
            Leaf { contents, center, bounds, cluster: None, parent: None, depth: 0, leaf: None };
        self.observer.record(Event::Leaf { place, leaf });
    }

    pub fn portals(&self, portals: &Portals, clusters: &[Option<u32>]) {
        let portals = portals.all.iter().map(|portal| Portal {
            leaves: portal.leaves.map(|leaf| Id::new(leaf.index())),
            winding: portal.winding.clone(),
        });
        let (portals, clusters) = (portals.collect(), clusters.to_vec());
        self.observer.record(Event::Portals { portals, clusters });
    }
}
