//! Fences in Quake 1, whose files and engines know nothing that is solid and can be seen through.

use world::{Contents, Id};

use super::face::Faces;
use crate::portals::Portals;
use crate::tree::{Leaf, Tree};

/// A fence's leaves are written as solid, with no faces. So the floor beneath a fence is handed
/// to the open leaves around it.
pub fn show_through(tree: &Tree, portals: &Portals, faces: &mut Faces) {
    let is_fence = |leaf: Id<Leaf>| tree.leaves[leaf].filling.contents.contains(Contents::WINDOW);
    let mut stand_ins: Vec<_> =
        tree.leaves.ids().map(|leaf| if is_fence(leaf) { vec![] } else { vec![leaf] }).collect();
    let of_all = |leaves: &mut dyn Iterator<Item = Id<Leaf>>, stand_ins: &[Vec<Id<Leaf>>]| {
        let mut all: Vec<_> = leaves.flat_map(|leaf| &stand_ins[leaf.index()]).copied().collect();
        all.sort_unstable();
        all.dedup();
        all
    };
    // From the outside of a fence inwards, one layer of leaves at a time.
    let mut fences: Vec<_> = tree.leaves.ids().filter(|&leaf| is_fence(leaf)).collect();
    let mut before = 0;
    while fences.len() != before {
        let neighbours =
            |&leaf: &Id<Leaf>| of_all(&mut portals.around(leaf).map(|(_, next)| next), &stand_ins);
        let layer: Vec<_> = fences.iter().map(neighbours).collect();
        fences.iter().zip(layer).for_each(|(leaf, found)| stand_ins[leaf.index()] = found);
        before = fences.len();
        fences.retain(|leaf| stand_ins[leaf.index()].is_empty());
    }
    for face in faces.faces.iter_mut().filter(|face| face.leaves.iter().copied().any(is_fence)) {
        face.leaves = of_all(&mut face.leaves.iter().copied(), &stand_ins);
    }
}
