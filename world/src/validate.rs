//! The one check that a level gets, so that everything after it can index without fear.

use crate::{Child, ClipChild, Id, LevelData, MAX_TREE_DEPTH, MIP_LEVELS, Span, Table};

/// The first thing found wrong with a level.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind} {index} {fault}")]
pub struct InvalidLevel {
    kind: &'static str,
    index: usize,
    fault: &'static str,
}

type Verdict = Result<(), &'static str>;

fn require(holds: bool, fault: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(fault) }
}

fn has<T>(table: &Table<T>, id: Id<T>) -> bool {
    id.index() < table.len()
}

fn spans<T>(table: &Table<T>, span: Span<T>) -> bool {
    span.range().end <= table.len()
}

fn each<T>(
    kind: &'static str,
    items: &[T],
    mut check: impl FnMut(&T) -> Verdict,
) -> Result<(), InvalidLevel> {
    let mut verdicts = items.iter().enumerate();
    verdicts.try_for_each(|(index, item)| {
        check(item).map_err(|fault| InvalidLevel { kind, index, fault })
    })
}

pub(crate) fn check(level: &LevelData) -> Result<(), InvalidLevel> {
    each("model", &[level.models.len()], |&count| require(count > 0, "is missing"))?;
    check_surfaces(level)?;
    check_faces(level)?;
    check_light(level)?;
    check_leaves(level)?;
    check_brushes(level)?;
    check_trees(level)
}

fn check_surfaces(level: &LevelData) -> Result<(), InvalidLevel> {
    each("texture", &level.textures, |texture| {
        require(texture.width > 0 && texture.height > 0, "has no size")?;
        let whole = (0..MIP_LEVELS).all(|mip| {
            let (width, height) = texture.mip_size(mip);
            width.checked_mul(height) == Some(texture.mips[mip].len())
        });
        require(whole, "has a mip level of the wrong size")?;
        let next = texture.next_frame.is_none_or(|next| has(&level.textures, next));
        require(next, "names a next frame that is not there")
    })?;
    each("texinfo", &level.surfaces, |surface| {
        require(has(&level.textures, surface.texture), "names a texture that is not there")?;
        require(surface.axes.iter().all(|axis| axis.is_finite()), "has an axis that is not finite")
    })
}

fn check_faces(level: &LevelData) -> Result<(), InvalidLevel> {
    each("plane", &level.planes, |plane| {
        require(plane.normal.is_finite() && plane.dist.is_finite(), "is not finite")
    })?;
    each("vertex", &level.vertices, |vertex| require(vertex.is_finite(), "is not finite"))?;
    each("corner", &level.corners, |&vertex| {
        require(has(&level.vertices, vertex), "names a vertex that is not there")
    })?;
    each("face", &level.faces, |face| {
        require(has(&level.planes, face.plane), "names a plane that is not there")?;
        require(has(&level.surfaces, face.surface), "names a texinfo that is not there")?;
        require(spans(&level.corners, face.corners), "names corners that are not there")?;
        let Some(first) = face.lightmap else { return Ok(()) };
        let count = level.lightmap_extent(face).count().saturating_mul(face.style_count());
        let end = count.saturating_add(first as usize);
        require(end <= level.luxels.len(), "has a lightmap that runs past the end of the lighting")
    })
}

fn check_light(level: &LevelData) -> Result<(), InvalidLevel> {
    each("lightmap", &level.lightmaps, |lightmap| {
        require(lightmap.count() > 0, "has no size")?;
        require(lightmap.axes.iter().all(|axis| axis.is_finite()), "has an axis that is not finite")
    })?;
    each("face", &level.faces, |face| {
        let Some(own) = face.own_lightmap else { return Ok(()) };
        let own = level.lightmaps.get(own.index()).ok_or("names a lightmap that is not there")?;
        let end = own.count().saturating_mul(face.style_count()).saturating_add(own.first as usize);
        require(end <= level.luxels.len(), "has a lightmap that runs past the end of the lighting")
    })?;
    let lengths = [
        (level.hdr_luxels.len(), level.luxels.len()),
        (level.light_directions.len(), level.luxels.len()),
        (level.corner_normals.len(), level.corners.len()),
    ];
    each("table of light", &lengths, |&(len, full)| {
        require(len == 0 || len == full, "has the wrong length")
    })
}

fn check_leaves(level: &LevelData) -> Result<(), InvalidLevel> {
    each("leaf face", &level.leaf_faces, |&face| {
        require(has(&level.faces, face), "names a face that is not there")
    })?;
    each("leaf brush", &level.leaf_brushes, |&brush| {
        require(has(&level.brushes, brush), "names a brush that is not there")
    })?;
    let tables = || level.visibility.iter().chain(&level.hearing);
    for table in tables() {
        each("cluster", &table.offsets, |&offset| {
            require(offset as usize <= table.packed.len(), "has its row past the end of the PVS")
        })?;
    }
    each("leaf", &level.leaves, |leaf| {
        require(spans(&level.leaf_faces, leaf.faces), "names faces that are not there")?;
        require(spans(&level.leaf_brushes, leaf.brushes), "names brushes that are not there")?;
        let has_row = |cluster: u32| tables().all(|table| (cluster as usize) < table.clusters());
        require(leaf.cluster.is_none_or(has_row), "names a cluster that is not there")?;
        require((leaf.area as usize) < level.areas.len().max(1), "names an area that is not there")
    })?;
    each("area", &level.areas, |&portals| {
        require(spans(&level.area_portals, portals), "names portals that are not there")
    })?;
    each("area portal", &level.area_portals, |portal| {
        require((portal.other_area as usize) < level.areas.len(), "leads to no area")
    })
}

fn check_brushes(level: &LevelData) -> Result<(), InvalidLevel> {
    each("brush side", &level.brush_sides, |side| {
        require(has(&level.planes, side.plane), "names a plane that is not there")?;
        let surface = side.surface.is_none_or(|surface| has(&level.surfaces, surface));
        require(surface, "names a texinfo that is not there")
    })?;
    each("brush", &level.brushes, |brush| {
        require(spans(&level.brush_sides, brush.sides), "names sides that are not there")
    })
}

fn check_trees(level: &LevelData) -> Result<(), InvalidLevel> {
    let mut has_parent = vec![false; level.nodes.len()];
    each("node", &level.nodes, |node| {
        require(has(&level.planes, node.plane), "names a plane that is not there")?;
        require(spans(&level.faces, node.faces), "names faces that are not there")?;
        node.children.iter().try_for_each(|&child| match child {
            Child::Leaf(leaf) => {
                require(has(&level.leaves, leaf), "names a leaf that is not there")
            }
            Child::Node(node) => {
                require(has(&level.nodes, node), "names a node that is not there")?;
                let shared = std::mem::replace(&mut has_parent[node.index()], true);
                require(!shared, "shares a child with another node")
            }
        })
    })?;
    let clip_child = |child: &ClipChild| match *child {
        ClipChild::Node(node) => has(&level.clip_nodes, node),
        ClipChild::Leaf(_) => true,
    };
    each("clip node", &level.clip_nodes, |node| {
        require(has(&level.planes, node.plane), "names a plane that is not there")?;
        require(node.children.iter().all(clip_child), "names a clip node that is not there")
    })?;

    let branch = |node: usize, side: usize| match level.nodes[Id::new(node)].children[side] {
        Child::Node(next) => Some(next.index()),
        Child::Leaf(_) => None,
    };
    let clip_index = |child: ClipChild| match child {
        ClipChild::Node(next) => Some(next.index()),
        ClipChild::Leaf(_) => None,
    };
    let clip_branch =
        |node: usize, side: usize| clip_index(level.clip_nodes[Id::new(node)].children[side]);
    let mut heights = vec![0; level.nodes.len()];
    let mut clip_heights = vec![0; level.clip_nodes.len()];
    each("model", &level.models, |model| {
        require(has(&level.nodes, model.root), "names a node that is not there")?;
        require(spans(&level.faces, model.faces), "names faces that are not there")?;
        require(spans(&level.brushes, model.brushes), "names brushes that are not there")?;
        height(Some(model.root.index()), 0, &branch, &mut heights)?;
        let all_or_none = [0, level.game.target().hulls.len()].contains(&model.hulls.len());
        require(all_or_none, "has the wrong number of clip hulls")?;
        model.hulls.iter().try_for_each(|hull| {
            require(clip_child(hull), "names a clip node that is not there")?;
            height(clip_index(*hull), 0, &clip_branch, &mut clip_heights).map(drop)
        })
    })
}

/// The longest way down from `node`. A loop shows as a way that never ends.
fn height(
    node: Option<usize>,
    depth: usize,
    branch: &impl Fn(usize, usize) -> Option<usize>,
    known: &mut [usize],
) -> Result<usize, &'static str> {
    let Some(node) = node else { return Ok(0) };
    let fits = depth + known[node].max(1) <= MAX_TREE_DEPTH;
    require(fits, "has a tree that loops or is too deep")?;
    if known[node] == 0 {
        let front = height(branch(node, 0), depth + 1, branch, known)?;
        let back = height(branch(node, 1), depth + 1, branch, known)?;
        known[node] = 1 + front.max(back);
    }
    Ok(known[node])
}
