//! What a person may decide about a tree: the heuristic, and the planes of some nodes.

use world::DPlane;

use super::Heuristic;

/// How to choose the planes of the world's tree. The default gives a level's usual tree.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    /// `None` is the standard one for a map, and for a .bsp the tree that is in the file.
    pub heuristic: Option<Heuristic>,
    picks: Option<Box<Pick>>,
}

/// The plane of one node, and of some below it. A node is known only by the planes above it, so
/// the picks form a tree that starts at the root.
#[derive(Clone, Debug, PartialEq)]
pub struct Pick {
    pub plane: DPlane,
    /// A person asked for it. The others only lead to one that was asked for.
    pub asked: bool,
    /// In front of the plane, and behind it.
    pub below: [Option<Box<Pick>>; 2],
}

impl Recipe {
    /// Leaves every plane to `heuristic`.
    pub fn by(heuristic: Heuristic) -> Self {
        Self { heuristic: Some(heuristic), picks: None }
    }

    /// Whether a person has picked any plane.
    pub fn has_picks(&self) -> bool {
        self.picks.is_some()
    }

    pub(crate) fn picks(&self) -> Option<&Pick> {
        self.picks.as_deref()
    }

    /// The same, with `plane` at the end of `way`: each plane from the root, and the side taken.
    /// Earlier picks stay, except those in the cells that the new plane changes.
    pub fn with_pick(&self, way: &[(DPlane, usize)], plane: DPlane) -> Self {
        let new = |plane, asked| Box::new(Pick { plane, asked, below: [None, None] });
        let mut picks = self.picks.clone();
        let mut slot = &mut picks;
        for &(above, side) in way {
            slot = &mut slot.get_or_insert_with(|| new(above, false)).below[side];
        }
        *slot = Some(new(plane, true));
        Self { heuristic: Some(self.heuristic.unwrap_or_default()), picks }
    }
}
