//! What vis and light need to know of a level's map, and an engine does not.

use crate::{Entity, Id, Texture};

/// With this, either stage runs on a level alone, and gives what it gives in a whole compile.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Provenance {
    /// The keys of the groups and detail entities whose brushes became part of the world.
    pub groups: Vec<Entity>,
    /// For each face, which of those it comes from. Past its end there is none.
    pub face_groups: Vec<Option<u32>>,
    /// The same for each brush.
    pub brush_groups: Vec<Option<u32>>,
    /// The clusters that cannot be seen into from the others, nor out of, in order.
    pub vis_blockers: Vec<u32>,
    /// The colour that a texture gives to light, where that is not its mean.
    pub texture_colors: Vec<(Id<Texture>, [u8; 3])>,
}

impl Provenance {
    pub fn group_of_face(&self, face: usize) -> Option<usize> {
        self.among_groups(&self.face_groups, face)
    }

    pub fn group_of_brush(&self, brush: usize) -> Option<usize> {
        self.among_groups(&self.brush_groups, brush)
    }

    fn among_groups(&self, numbers: &[Option<u32>], at: usize) -> Option<usize> {
        let group = (*numbers.get(at)?)? as usize;
        (group < self.groups.len()).then_some(group)
    }
}
