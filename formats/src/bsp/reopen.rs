//! A level from any compiler, made ready for vis or light to be run on it again.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::FxHashMap;
use world::{
    CLASSIC_SHIFT, Child, ClusterSet, Contents, Entity, Face, Id, Layout, Leaf, Level, LevelData,
    Node, PortalGraph, SurfaceFlags, Visibility,
};

use super::container::Container;
use super::format::Lump;
use super::provenance::{self, Fence};
use super::{bad_extra, damaged, disk, lighting, read, texinfo_json};
use crate::search::TextureSearch;
use crate::{Diagnostic, Log, file, lit, prt};

pub struct Reopened {
    pub level: Level,
    /// The portals in another compiler's .prt, if that is there and fits the level.
    pub portals: Option<PortalGraph>,
}

/// Reads the .bsp in `bytes` with all that is known of its map: from our own lump, or else from the
/// files that another compiler has left beside `path`. Light needs the textures, from `search`.
pub fn reopen(
    bytes: &[u8],
    path: &Path,
    search: Option<&mut TextureSearch>,
    log: &mut Log,
) -> Result<Reopened, Diagnostic> {
    let mut bsp = read(bytes, log)?;
    if let Some(search) = search {
        bsp = bsp.complete(None, search, log)?;
    }
    let (as_read, file) = (bsp.level, Container::parse(bytes, &mut Log::default())?);
    let mut level = LevelData::clone(&as_read);
    let restored =
        file.extra(provenance::NAME).map(|it| provenance::restore(it, file.format, &mut level));
    let mut portals = None;
    if restored != Some(Some(())) {
        if restored.is_some() {
            log.push(bad_extra(provenance::NAME));
            level = LevelData::clone(&as_read);
        }
        recall_groups(&file, path, &mut level, log)?;
        portals = portals_beside(path, &mut level, log);
        if file.format.layout() == Layout::Quake1 {
            open_fences(&mut level, portals.is_none());
        }
        if portals.is_none() && file.format.layout() == Layout::Quake1 {
            guess_clusters(&mut level);
        }
    }
    if level.leaves.iter().map(|it| it.cluster).ne(as_read.leaves.iter().map(|it| it.cluster)) {
        (level.visibility, level.hearing) = (regrouped(&as_read, &level), None);
    }
    Ok(Reopened { level: Level::new(level).map_err(damaged)?, portals })
}

/// Makes a group of the faces of each texinfo that has keys, and of each scale of lightmap.
fn recall_groups(
    file: &Container,
    path: &Path,
    level: &mut LevelData,
    log: &mut Log,
) -> Result<(), Diagnostic> {
    let beside = path.with_extension("texinfo.json");
    let mut keys = match beside.is_file() {
        true => log.in_file(&beside, |_| texinfo_json::parse(&file::read(&beside)?))?,
        false => Default::default(),
    };
    if keys.keys().any(|&texinfo| texinfo as usize >= level.surfaces.len()) {
        let message = "this was made for another build of the level, and is passed over";
        log.push(Diagnostic::warning("stale-file", message).in_file(&beside));
        keys.clear();
    }
    let texinfos: Vec<disk::Texinfo> = file.records(Lump::Texinfo)?;
    for (surface, texinfo) in level.surfaces.iter_mut().zip(&texinfos) {
        let is_special =
            file.format.layout() == Layout::Quake1 && texinfo.flags & disk::Texinfo::SPECIAL != 0;
        surface
            .flags
            .set(SurfaceFlags::UNLIT, is_special && surface.flags.contains(SurfaceFlags::WARP));
    }
    let shifts = file.extra(lighting::SHIFTS).unwrap_or_default();
    let (provenance, mut known) = (&mut level.provenance, FxHashMap::default());
    for (number, face) in level.faces.iter().enumerate() {
        let texinfo = face.surface.index();

        let shift = shifts.get(number).copied().unwrap_or(CLASSIC_SHIFT);
        let own = keys.get(&(texinfo as u32));
        let has_keys = own.is_some() || shift != CLASSIC_SHIFT;
        provenance.face_groups.push(has_keys.then(|| {
            *known.entry((texinfo, shift)).or_insert_with(|| {
                let mut group = own.cloned().unwrap_or_else(|| Entity::new("func_detail"));

                if shift != CLASSIC_SHIFT {
                    group.set("_lmscale", (f32::from(shift) - f32::from(CLASSIC_SHIFT)).exp2());
                }
                provenance.groups.push(group);
                provenance.groups.len() as u32 - 1
            })
        }));
    }
    Ok(())
}

/// Takes the clusters of the .prt beside `path`, if each portal touches the two that it joins.
fn portals_beside(path: &Path, level: &mut LevelData, log: &mut Log) -> Option<PortalGraph> {
    let beside = Some(path.with_extension("prt")).filter(|it| it.is_file())?;
    let read = file::read(&beside).and_then(|bytes| prt::read_with_leaves(&bytes));
    let fitted = read.ok().and_then(|(graph, of_leaves)| {
        let cluster =
            |(number, leaf): (usize, &Leaf)| match (level.game.target().layout, leaf.cluster) {
                (_, None) => Some(None),
                (Layout::Quake1, Some(_)) => of_leaves.get(number - 1).copied().map(Some),
                (Layout::Quake2, Some(cluster)) => {
                    (cluster < graph.clusters).then_some(Some(cluster))
                }
            };
        let clusters: Vec<_> =
            level.leaves.iter().enumerate().map(cluster).collect::<Option<_>>()?;
        let mut boxes = vec![world::Bounds::EMPTY; graph.clusters as usize];
        for (leaf, cluster) in level.leaves.iter().zip(&clusters) {
            cluster.inspect(|&it| boxes[it as usize] = boxes[it as usize].union(leaf.bounds));
        }
        // Detail may fill the part of a cluster that a portal is on, so a few are astray.
        let is_astray = |portal: &&world::Portal| {
            let boxes = portal.clusters.map(|cluster| boxes[cluster as usize].grown(2.0));
            boxes.iter().any(|it| !it.is_empty() && !it.touches(portal.winding.bounds().as_f32()))
        };
        let fits = 4 * graph.portals.iter().filter(is_astray).count() <= graph.portals.len();
        fits.then_some((graph, clusters))
    });
    let Some((graph, clusters)) = fitted else {
        let message = "this does not fit the level, so the portals are cut from its tree";
        log.push(Diagnostic::warning("stale-file", message).in_file(&beside));
        return None;
    };
    level.leaves.iter_mut().zip(clusters).for_each(|(leaf, cluster)| leaf.cluster = cluster);
    Some(graph)
}

/// Other compilers write a fence as solid, and say no more. So the solid behind each of the world's
/// faces with holes is taken to be one.
fn open_fences(level: &mut LevelData, as_clusters: bool) {
    fn behind(
        level: &LevelData,
        node: Id<Node>,
        side: usize,
        polygon: &world::Winding,
        slots: &mut BTreeSet<(u32, usize)>,
    ) {
        match level.nodes[node].children[side] {
            Child::Leaf(leaf) if level.leaves[leaf].contents == Contents::SOLID => {
                slots.insert((node.index() as u32, side));
            }
            Child::Leaf(_) => {}
            Child::Node(next) => {
                for side in 0..2 {
                    let plane = level.planes[level.nodes[next].plane].as_f64();
                    let mut piece = polygon.clone();
                    let wall = if side == 0 { plane.flipped() } else { plane };
                    if piece.side(&wall, 0.05) != world::Side::On && piece.keep_behind(&wall, 0.05)
                    {
                        behind(level, next, side, &piece, slots);
                    }
                }
            }
        }
    }
    let mut slots = BTreeSet::new();
    let is_fence =
        |face: &&Face| level.surfaces[face.surface].flags.contains(SurfaceFlags::ALPHA_TEST);
    for node in world::Cells::new(level, level.world(), 0.0).nodes {
        for face in level.faces[level.nodes[node].faces].iter().filter(is_fence) {
            let inwards = level.face_plane(face).normal * -0.2;
            let polygon =
                level.face_points(face).map(|point| (point + inwards).as_dvec3()).collect();
            behind(level, node, usize::from(!face.back), &polygon, &mut slots);
        }
    }
    for (node, side) in slots {
        let cluster = as_clusters.then_some(level.leaves.len() as u32);
        Fence { node, side, cluster }.restore(level);
    }
}

/// A Quake 1 file has no clusters. But leaves that detail parted have one row of its PVS, and a
/// subtree is convex, so each subtree with no more than one row will do for a cluster.
fn guess_clusters(level: &mut LevelData) {
    #[derive(Clone, Copy, PartialEq)]
    enum Rows {
        None,
        One(u32),
        Many,
    }
    let nodes = world::Cells::new(level, level.world(), 0.0).nodes;
    let mut rows = vec![Rows::None; level.nodes.len()];
    let rows_of = |child: Child, rows: &[Rows]| match child {
        Child::Node(node) => rows[node.index()],
        Child::Leaf(leaf) => match (&level.visibility, level.leaves[leaf].cluster) {
            (_, None) => Rows::None,
            _ if level.leaves[leaf].contents.contains(Contents::SKY) => Rows::None,
            (None, _) => Rows::Many,
            (Some(pvs), Some(own)) => {
                pvs.offsets.get(own as usize).map_or(Rows::None, |&it| Rows::One(it))
            }
        },
    };
    for &node in nodes.iter().rev() {
        rows[node.index()] = match level.nodes[node].children.map(|child| rows_of(child, &rows)) {
            [Rows::None, other] | [other, Rows::None] => other,
            [a, b] => {
                if a == b {
                    a
                } else {
                    Rows::Many
                }
            }
        };
    }
    // In the order of the tree, as vis likes them. Each entry has the topmost node of its cluster.
    let (mut numbers, mut ahead) =
        (FxHashMap::default(), vec![(Child::Node(level.world().root), None)]);
    while let Some((child, top)) = ahead.pop() {
        match child {
            Child::Node(node) => {
                let top = top.or((rows[node.index()] != Rows::Many).then_some(node));
                ahead.extend(level.nodes[node].children.iter().rev().map(|&child| (child, top)));
            }
            Child::Leaf(id) => {
                let (leaf, next) = (&mut level.leaves[id], numbers.len() as u32);
                let is_open = leaf.cluster.is_some() && !leaf.contents.contains(Contents::SKY);
                leaf.cluster = is_open.then(|| *numbers.entry(top.ok_or(id)).or_insert(next));
            }
        }
    }
}

/// The PVS of `old`, for the clusters of `new`, which has the same leaves and perhaps some more.
fn regrouped(old: &LevelData, new: &LevelData) -> Option<Visibility> {
    let pvs = old.visibility.as_ref()?;
    let count = new.leaves.iter().filter_map(|leaf| leaf.cluster).max()? as usize + 1;
    let mut now_in = vec![None; pvs.clusters()];
    let mut rows = vec![FxHashMap::default(); count];
    for (old, new) in old.leaves.iter().zip(new.leaves.iter()) {
        if let Some((old, new)) = old.cluster.zip(new.cluster) {
            now_in[old as usize] = Some(new);
            rows[new as usize].insert(pvs.offsets[old as usize], old);
        }
    }
    // Nothing is known of a cluster that is all fence.
    let mut unknown = ClusterSet::new(count);
    (0..)
        .zip(&rows)
        .filter(|(_, rows)| rows.is_empty())
        .for_each(|(cluster, _)| unknown.insert(cluster));
    let row = |rows: &FxHashMap<u32, u32>| {
        let mut row = if rows.is_empty() { ClusterSet::full(count) } else { unknown.clone() };
        for &old in rows.values() {
            pvs.row(old)
                .iter()
                .filter_map(|seen| now_in[seen as usize])
                .for_each(|it| row.insert(it));
        }
        row.pack()
    };
    Some(rows.iter().map(row).collect())
}

/// A .lit for the level `old` as it is, with the colours of `new`, which is the same level lit again.
pub fn lit_for(old: &Level, new: &Level) -> Vec<u8> {
    let mut luxels = vec![[0; 3]; old.luxels.len()];
    for (before, after) in old.faces.iter().zip(new.faces.iter()) {
        let (Some(to), Some(from)) = (before.lightmap, after.lightmap) else { continue };
        let count = old.lightmap_extent(before).count();
        for (layer, style) in before.styles[..before.style_count()].iter().enumerate() {
            if let Some(same) = after.styles.iter().position(|known| known == style) {
                let colors = &new.luxels[from as usize + same * count..][..count];
                luxels[to as usize + layer * count..][..count].copy_from_slice(colors);
            }
        }
    }
    lit::write(&luxels)
}
