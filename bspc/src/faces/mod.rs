//! Makes the faces that are drawn: puts each visible polygon on its node, merges what the cuts took
//! apart, cuts what is too large for a lightmap, and mends the T-junctions.

pub mod extents;
pub mod face;
pub mod fence;
pub mod outline;
mod subdivide;
mod tjunction;
mod weld;

use formats::Diagnostic;
use glam::DVec3;
use rayon::prelude::*;
use world::{DBounds, Id, Partition, Split, Surface, SurfaceFlags, Winding};

use self::face::{Face, Faces, Kind};
use crate::csg::box_index::BoxIndex;
use crate::csg::{Fragment, Solids};
use crate::epsilon::{CRACK, ON_PLANE, PARALLEL, WELD};
use crate::input::Input;
use crate::tree::{Child, Leaf, Node, Tree};

/// In one model. The largest released maps have a fifth of this.
const MAX_FACES: f64 = 1_000_000.0;

/// A face may be too large both ways, and its new corners can in turn stretch a neighbour.
const MAX_RECUTS: usize = 4;

/// The faces of the parts of `boundary` that can be seen.
pub fn build(
    tree: &Tree,
    solids: &Solids,
    boundary: &[Fragment],
    input: &Input,
) -> Result<Faces, Diagnostic> {
    let visible = &solids.visible(boundary);
    refuse_too_many(solids, visible, input)?;
    let mut pieces: Vec<(Kind, Fragment)> = (visible.par_iter().with_min_len(64))
        .flat_map_iter(|fragment| on_nodes(tree, solids, fragment, input))
        .collect();
    pieces.par_sort_by_key(|(kind, _)| *kind);
    let (mut faces, windings): (Vec<Face>, Vec<Winding>) = (pieces.par_chunk_by(|a, b| a.0 == b.0))
        .flat_map_iter(|pieces| shape(tree, solids, pieces, input))
        .unzip();

    let mut vertices = weld::Vertices::default();
    for (face, winding) in faces.iter_mut().zip(&windings) {
        face.corners = vertices.corners(winding);
    }
    faces.retain(|face| face.corners.len() >= 3);
    let mend = |faces, vertices: &[DVec3]| match input.settings.mends_junctions {
        true => tjunction::mend(faces, vertices),
        false => faces,
    };
    faces = mend(faces, vertices.points());

    // Welding and mending move corners a little, which can take a face past the largest lightmap.
    let surface = |face: &Face| &input.materials.surfaces[face.kind.surface];
    let is_too_large = |face: &Face, vertices: &[DVec3]| {
        let points = face.corners.iter().map(|&corner| vertices[corner as usize].as_vec3());
        luxel_steps(surface(face), input)
            .is_some_and(|most| !extents::fit(points, surface(face).axes, most))
    };
    for _ in 0..MAX_RECUTS {
        if !faces.par_iter().with_min_len(1024).any(|face| is_too_large(face, vertices.points())) {
            break;
        }
        for face in std::mem::take(&mut faces) {
            if !is_too_large(&face, vertices.points()) {
                faces.push(face);
                continue;
            }
            let winding = face.corners.iter().map(|&at| vertices.points()[at as usize]).collect();
            for half in subdivide::halve(winding, surface(&face)) {
                faces.push(Face { corners: vertices.corners(&half), ..face.clone() });
            }
        }
        faces.retain(|face| face.corners.len() >= 3);
        faces = mend(faces, vertices.points());
    }
    Ok(Faces { faces, vertices: vertices.into_points() })
}

/// The most steps from luxel to luxel that a face of `surface` may have, if it is cut to size at all.
fn luxel_steps(surface: &Surface, input: &Input) -> Option<f64> {
    let (settings, flags) = (&input.settings, surface.flags);
    let is_unlit = !input.game.target().lit_liquids || flags.contains(SurfaceFlags::UNLIT);
    let stays_whole = flags.contains(SurfaceFlags::WARP) && is_unlit
        || flags.contains(SurfaceFlags::SKY) && !settings.cuts_sky;
    if stays_whole { None } else { settings.luxel_steps }
}

/// A slip in a texture's scale can ask for billions of lightmaps.
fn refuse_too_many(solids: &Solids, visible: &[Fragment], input: &Input) -> Result<(), Diagnostic> {
    let count = |fragment: &Fragment| {
        let surface = &input.materials.surfaces[solids.source(fragment).1.surface];
        luxel_steps(surface, input)
            .map_or(1.0, |most| subdivide::count(&fragment.winding, surface, most))
    };
    let worst = || visible.iter().max_by(|a, b| count(a).total_cmp(&count(b)));
    let Some(worst) = (visible.iter().map(count).sum::<f64>() > MAX_FACES).then(worst).flatten()
    else {
        return Ok(());
    };
    let message =
        format!("the level would have more than {MAX_FACES} faces, {} of them here", count(worst));
    Err(Diagnostic::error("too-many-faces", message)
        .at_line(solids.source(worst).1.line)
        .near(worst.winding.center())
        .with_help("a face is cut every 256 texels: give its texture a larger scale"))
}

/// The pieces that the tree cuts `fragment` into, each with the node that it lies on.
fn on_nodes(
    tree: &Tree,
    solids: &Solids,
    fragment: &Fragment,
    input: &Input,
) -> Vec<(Kind, Fragment)> {
    let (brush, side) = solids.source(fragment);
    let mut pieces = Vec::new();
    let mut land = |node: Id<Node>, winding: &Winding| {
        let kind = Kind {
            node,
            back: tree.nodes[node].plane.normal.dot(side.plane.normal) < 0.0,
            surface: side.surface,
            substance: brush.fill.substance,
            lit_like: input.lit_alike[brush.entity as usize],
        };
        pieces.push((kind, Fragment { winding: winding.clone(), ..*fragment }));
        if brush.fill.two_sided {
            let inner = Fragment { winding: winding.reversed(), ..*fragment };
            pieces.push((Kind { back: !kind.back, ..kind }, inner));
        }
    };
    let (normal, mut strays) = (side.plane.normal, Vec::new());
    settle(tree, tree.root, &fragment.winding, (normal, ON_PLANE), &mut land, &mut strays);
    // A piece finds no node of its own where only a wafer lay between it and one further up.
    for stray in strays {
        settle(tree, tree.root, &stray, (normal, WELD), &mut land, &mut Vec::new());
    }
    pieces
}

/// Drops `winding` down the tree, until it is within `reach` of a node that it is parallel to.
fn settle(
    tree: &Tree,
    mut at: Child,
    winding: &Winding,
    (normal, reach): (DVec3, f64),
    land: &mut impl FnMut(Id<Node>, &Winding),
    strays: &mut Vec<Winding>,
) {
    while let Child::Node(id) = at {
        let node = &tree.nodes[id];
        let parallel = node.plane.normal.dot(normal).abs() > PARALLEL;
        at = match winding.split(&node.plane, if parallel { reach } else { ON_PLANE }) {
            Split::Front => node.children[0],
            Split::Back => node.children[1],
            Split::On if parallel => return land(id, winding),
            // Within a plane that it crosses, it has no width.
            Split::On => return,
            Split::Both { front, back } => {
                settle(tree, node.children[0], &front, (normal, reach), land, strays);
                return settle(tree, node.children[1], &back, (normal, reach), land, strays);
            }
        };
    }
    strays.push(winding.clone());
}

/// Makes pieces of one kind into as few faces as their lightmaps allow.
fn shape(
    tree: &Tree,
    solids: &Solids,
    pieces: &[(Kind, Fragment)],
    input: &Input,
) -> Vec<(Face, Winding)> {
    let kind = pieces[0].0;
    let node = &tree.nodes[kind.node];
    let normal = if kind.back { -node.plane.normal } else { node.plane.normal };
    let surface = &input.materials.surfaces[kind.surface];
    let mut windings = pieces.iter().map(|(_, piece)| piece.winding.clone()).collect();
    if input.settings.merges_faces {
        windings = outline::merge(windings, normal);
    }
    if let Some(most) = luxel_steps(surface, input) {
        windings = subdivide::to_fit_lightmaps(windings, surface, normal, most);
    }

    let index =
        BoxIndex::new(pieces.iter().map(|(_, piece)| piece.winding.bounds().grown(ON_PLANE)));
    let faces = windings.into_iter().filter_map(|winding| {
        let leaves = leaves_before(tree, node.children[usize::from(kind.back)], &winding, normal);
        let (center, mut source) = (winding.center(), None);
        index.touching(DBounds::new(center, center), |piece| source = source.or(Some(piece)));
        let (brush, side) = solids.source(&pieces[source.unwrap_or(0)].1);
        let face =
            Face { kind, entity: brush.entity, line: side.line, corners: Vec::new(), leaves };
        (!face.leaves.is_empty()).then_some((face, winding))
    });
    faces.collect()
}

/// The open leaves that `winding` looks into, which lies on the edge of the subtree `front`.
fn leaves_before(tree: &Tree, front: Child, winding: &Winding, normal: DVec3) -> Vec<Id<Leaf>> {
    let is_open = |leaf: Id<Leaf>| !tree.leaves[leaf].filling.is_opaque();
    let mut leaves = Vec::new();
    tree.drop_polygon(front, winding, normal, ON_PLANE, &mut |leaf, piece| {
        if is_open(leaf) {
            return leaves.push(leaf);
        }
        // A wafer that lies on the face counts as solid, but hides nothing.
        let lifted = piece.iter().map(|point| point + normal * CRACK).collect();
        tree.drop_polygon(tree.root, &lifted, normal, ON_PLANE, &mut |leaf, _| {
            leaves.extend(is_open(leaf).then_some(leaf));
        });
    });
    leaves.sort_unstable();
    leaves.dedup();
    leaves
}
