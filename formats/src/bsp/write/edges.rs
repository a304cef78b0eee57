//! Edges. A file lists a face's edges and not its corners, so that Quake's software renderer can
//! clip and project an edge once for the two faces that meet at it.
//!
//! That renderer keeps one face on the left of an edge and one on its right, and works on each
//! model in a space of its own. Liquids are kept apart too, as id's compilers keep them.

use rustc_hash::FxHashMap;
use world::{LevelData, SurfaceFlags};

use crate::bsp::disk::{Index, Run};

pub(super) struct Edges {
    pub ends: Vec<[Index; 2]>,
    /// The edges of one face after another; negative where it walks one backwards.
    pub of_faces: Vec<i32>,
    /// Each face's part of `of_faces`.
    pub runs: Vec<Run>,
}

pub(super) fn build(level: &LevelData, shared: bool) -> Edges {
    let mut model_of = vec![0; level.faces.len()];
    for (number, model) in (0u32..).zip(level.models.iter()) {
        model_of[model.faces.range()].fill(number);
    }
    // Edge 0 cannot be walked backwards, so it is never used.
    let mut edges = Edges { ends: vec![[Index(0); 2]], of_faces: Vec::new(), runs: Vec::new() };
    let mut unpaired = FxHashMap::default();
    for (face, model) in level.faces.iter().zip(model_of) {
        let kind = (model, level.surfaces[face.surface].flags.contains(SurfaceFlags::WARP));
        let corners = level.corners[face.corners].iter().map(|vertex| vertex.index() as u32);
        edges.runs.push(Run(edges.of_faces.len() as u32, face.corners.len() as u32));
        for (from, to) in corners.clone().zip(corners.cycle().skip(1)) {
            let number = unpaired.remove(&(to, from, kind)).map(|number: i32| -number);
            edges.of_faces.push(number.unwrap_or_else(|| {
                let number = edges.ends.len() as i32;
                edges.ends.push([Index(from), Index(to)]);
                if shared {
                    unpaired.insert((from, to, kind), number);
                }
                number
            }));
        }
    }
    edges
}
