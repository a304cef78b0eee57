//! Puts one level into a box of another.
//!
//! ```text
//!        │         │             Six nodes on the sides of the box become the top of the tree. Behind
//!   old  ├─────────┤  old        them all is the part's tree. In front of each is a copy of the old
//!        │  part   │             one, pruned to that region, with its faces cut at the region's edge.
//!        ├─────────┤
//!        │   old   │             A clip hull needs no copies, as its nodes may share a subtree.
//! ```

use std::mem::take;

use rustc_hash::FxHashSet;
use world::{
    Bounds, Brush, BrushSide, Child, ClipChild, ClipNode, ClusterSet, Contents, DBounds, Face, Id,
    Leaf, LevelData, NO_STYLE, Node, Span, Surface, Table, Winding,
};

use crate::epsilon::ON_PLANE;

const EVERYWHERE: DBounds = DBounds { min: glam::DVec3::splat(-1e7), max: glam::DVec3::splat(1e7) };

/// The faces of `part` are left unlit. `None` if it has other hulls than `level`.
pub fn graft(mut level: LevelData, part: LevelData, inside: DBounds) -> Option<LevelData> {
    if level.world().hulls.len() != part.world().hulls.len() {
        return None;
    }
    (level.hdr_luxels, level.light_directions, level.corner_normals) = Default::default();
    let (first_face, bounds) = (level.faces.len(), part.world().bounds);
    let clusters = widen_pvs(&mut level, inside.as_f32());
    forget_brushes(&mut level, inside);
    let (part_root, part_hulls) = append(&mut level, part, inside.as_f32(), &clusters);

    let sides = inside.planes().map(|side| level.planes.push(side.as_f32()));
    let mut world = level.world().clone();
    for (hull, inner) in world.hulls.iter_mut().zip(part_hulls) {
        let outer = *hull;
        *hull = sides.iter().rfold(inner, |inner, &plane| {
            ClipChild::Node(level.clip_nodes.push(ClipNode { plane, children: [outer, inner] }))
        });
    }

    let (nodes, faces) = (take(&mut level.nodes), take(&mut level.faces));
    let mut copier = Copier { nodes: &nodes, faces: &faces, level, sources: Vec::new() };
    let mut root = copier.copy(Child::Node(part_root), inside);
    world.bounds = world.bounds.union(bounds);
    for (side, &plane) in sides.iter().enumerate().rev() {
        let outer = copier.copy(Child::Node(world.root), region(inside, side));
        let node =
            Node { plane, children: [outer, root], bounds: world.bounds, faces: Span::EMPTY };
        root = Child::Node(copier.level.nodes.push(node));
    }
    let Child::Node(root) = root else { return None };
    (world.root, world.faces) = (root, copier.level.faces.since(0));
    copier.level.models[Id::new(0)] = world;
    for id in copier.level.models.ids().skip(1) {
        let first = copier.level.faces.len();
        let root = copier.copy(Child::Node(copier.level.models[id].root), EVERYWHERE);
        let Child::Node(root) = root else { return None };
        (copier.level.models[id].root, copier.level.models[id].faces) =
            (root, copier.level.faces.since(first));
    }
    let Copier { mut level, sources, .. } = copier;
    renumber_faces(&mut level, &sources, faces.len());

    // The part's faces are drawn from wherever the box may be seen.
    let new = level.faces.ids().filter(|face| sources[face.index()] >= first_face);
    let faces = level.leaf_faces.push_all(new);
    for cluster in clusters {
        level.leaves.push(Leaf { faces, brushes: Span::EMPTY, bounds: inside.as_f32(), ..cluster });
    }
    Some(level)
}

/// What is in front of one of the sides of a box, and behind those before it.
fn region(inside: DBounds, side: usize) -> DBounds {
    let (mut region, axis) = (EVERYWHERE, side / 2);
    for before in 0..axis {
        (region.min[before], region.max[before]) = (inside.min[before], inside.max[before]);
    }
    match side % 2 {
        0 => region.max[axis] = inside.min[axis],
        _ => region.min[axis] = inside.max[axis],
    }
    region
}

/// Lets each cluster at the box see all that any of them saw, and gives a leaf of each.
fn widen_pvs(level: &mut LevelData, inside: Bounds) -> Vec<Leaf> {
    let mut known = FxHashSet::default();
    let near = level.leaves.iter().filter(|leaf| leaf.bounds.touches(inside));
    let near: Vec<_> =
        near.filter(|leaf| leaf.cluster.is_some_and(|it| known.insert(it))).cloned().collect();
    if let Some(pvs) = &mut level.visibility {
        let mut all = ClusterSet::new(pvs.clusters());
        known.iter().for_each(|&cluster| all.union_with(&pvs.row(cluster)));
        known.iter().for_each(|&cluster| pvs.offsets[cluster as usize] = pvs.packed.len() as u32);
        pvs.packed.extend(all.pack());
    }
    near
}

/// Empties the world's brushes that lie wholly in the box, as leaves outside it may still list them.
fn forget_brushes(level: &mut LevelData, inside: DBounds) {
    let of_entities: FxHashSet<_> =
        level.models.iter().skip(1).flat_map(|it| it.brushes.ids()).collect();
    for id in level.brushes.ids().filter(|id| !of_entities.contains(id)) {
        let mut sides = level.brush_sides[level.brushes[id].sides].iter().zip(inside.planes());
        if sides.all(|(side, limit)| f64::from(level.planes[side.plane].dist) <= limit.dist) {
            level.brushes[id].contents = Contents::empty();
        }
    }
}

/// Adds the tables of `part` to those of `level`, and gives its root and its hulls there.
fn append(
    level: &mut LevelData,
    part: LevelData,
    inside: Bounds,
    near: &[Leaf],
) -> (Id<Node>, Vec<ClipChild>) {
    fn after<T>(table: &Table<T>) -> impl Fn(Id<T>) -> Id<T> + use<T> {
        let first = table.len();
        move |id| Id::new(first + id.index())
    }
    fn span_after<T>(table: &Table<T>) -> impl Fn(Span<T>) -> Span<T> + use<T> {
        let first = table.len();
        move |span| Span::new(first + span.range().start, span.len())
    }
    let (plane, vertex, surface) =
        (after(&level.planes), after(&level.vertices), after(&level.surfaces));
    let (node, leaf, clip_node) =
        (after(&level.nodes), after(&level.leaves), after(&level.clip_nodes));
    let (brush, brushes, sides) =
        (after(&level.brushes), span_after(&level.leaf_brushes), span_after(&level.brush_sides));
    let (faces, corners) = (span_after(&level.faces), span_after(&level.corners));
    let clip_child = |child| {
        if let ClipChild::Node(id) = child { ClipChild::Node(clip_node(id)) } else { child }
    };
    let child = |child| match child {
        Child::Node(id) => Child::Node(node(id)),
        Child::Leaf(id) => Child::Leaf(leaf(id)),
    };
    let roots =
        (node(part.world().root), part.world().hulls.iter().copied().map(clip_child).collect());

    // A leaf takes the cluster and the area of the place where it is.
    let leaves = part.leaves.iter().map(|it| {
        let there =
            &level.leaves[level.leaf_at(it.bounds.center().max(inside.min).min(inside.max))];
        let there = Some(there).filter(|there| there.cluster.is_some()).or(near.first());
        let (cluster, area) =
            there.filter(|_| it.cluster.is_some()).map_or((None, 0), |it| (it.cluster, it.area));
        Leaf { cluster, area, faces: Span::EMPTY, brushes: brushes(it.brushes), ..*it }
    });
    let leaves: Vec<_> = leaves.collect();
    level.leaves.push_all(leaves);

    let first_texture = level.textures.len();
    let textures = part.textures.into_vec().into_iter().map(|it| {
        let known = level.textures.ids().find(|&id| level.textures[id].name == it.name);
        known.unwrap_or_else(|| level.textures.push(it))
    });
    let textures: Vec<_> = textures.collect();
    for texture in level.textures.iter_mut().skip(first_texture) {
        texture.next_frame = texture.next_frame.map(|next| textures[next.index()]);
    }
    level.surfaces.push_all(
        part.surfaces.iter().map(|it| Surface { texture: textures[it.texture.index()], ..*it }),
    );

    let provenance = &mut level.provenance;
    let group = |group: &Option<u32>| group.map(|it| it + provenance.groups.len() as u32);
    let groups: Vec<_> = part.provenance.face_groups.iter().map(group).collect();
    provenance.face_groups.resize(level.faces.len(), None);
    provenance.face_groups.extend(groups);
    provenance.groups.extend(part.provenance.groups);

    level.planes.push_all(part.planes.into_vec());
    level.vertices.push_all(part.vertices.into_vec());
    level.corners.push_all(part.corners.iter().copied().map(vertex));
    level.faces.push_all(part.faces.iter().map(|it| Face {
        plane: plane(it.plane),
        corners: corners(it.corners),
        surface: surface(it.surface),
        styles: [NO_STYLE; 4],
        ..*it
    }));
    level.nodes.push_all(part.nodes.iter().map(|it| Node {
        plane: plane(it.plane),
        children: it.children.map(child),
        faces: faces(it.faces),
        ..*it
    }));
    let clip_nodes = part.clip_nodes.iter();
    level.clip_nodes.push_all(
        clip_nodes
            .map(|it| ClipNode { plane: plane(it.plane), children: it.children.map(clip_child) }),
    );
    level.leaf_brushes.push_all(part.leaf_brushes.iter().copied().map(brush));
    level.brushes.push_all(part.brushes.iter().map(|it| Brush { sides: sides(it.sides), ..*it }));
    let brush_sides = part.brush_sides.iter();
    level.brush_sides.push_all(
        brush_sides
            .map(|it| BrushSide { plane: plane(it.plane), surface: it.surface.map(&surface) }),
    );
    if level.leaf_brushes.is_empty() {
        // Quake's list of brushes is no tree, and is still the old map's. The hulls are not.
        level.models[Id::new(0)].brushes = Span::EMPTY;
    }
    roots
}

/// Copies trees, with their faces, into a level that has none.
struct Copier<'a> {
    nodes: &'a Table<Node>,
    faces: &'a Table<Face>,
    level: LevelData,
    /// For each face of the level, the number of the one that it is a piece of.
    sources: Vec<usize>,
}

impl Copier<'_> {
    fn copy(&mut self, child: Child, region: DBounds) -> Child {
        let Child::Node(id) = child else { return child };
        let node = &self.nodes[id];
        match self.level.planes[node.plane].as_f64().distances(region) {
            (0.0.., _) => return self.copy(node.children[0], region),
            (_, ..=0.0) => return self.copy(node.children[1], region),
            _ => {}
        }
        let first = self.level.faces.len();
        let is_within = region.union(node.bounds.as_f64()) == region;
        for id in node.faces.ids() {
            let face = &self.faces[id];
            if let Some(piece) =
                if is_within { Some(face.clone()) } else { self.piece(face, region) }
            {
                self.level.faces.push(piece);
                self.sources.push(id.index());
            }
        }
        let faces = self.level.faces.since(first);
        let children = node.children.map(|child| self.copy(child, region));
        Child::Node(self.level.nodes.push(Node { children, faces, ..*node }))
    }

    /// What is left of a face in `region`. It keeps its luxels where they are.
    fn piece(&mut self, face: &Face, region: DBounds) -> Option<Face> {
        let level = &mut self.level;
        let mut winding: Winding = level.face_points(face).map(|it| it.as_dvec3()).collect();
        if region.union(winding.bounds()) == region {
            return Some(face.clone());
        }
        if !region.planes().iter().all(|side| winding.keep_behind(side, ON_PLANE)) {
            return None;
        }
        let own_lightmap = level.lightmap(face).map(|mapping| level.lightmaps.push(mapping));
        let vertices = level.vertices.push_all(winding.iter().map(|it| it.as_vec3()));
        let corners = level.corners.push_all(vertices.ids());
        Some(Face { corners, lightmap: None, own_lightmap, ..*face })
    }
}

/// Gives each leaf the pieces of its faces, and each piece its face's group.
fn renumber_faces(level: &mut LevelData, sources: &[usize], count: usize) {
    const NONE: usize = usize::MAX;
    let (mut first, mut next) = (vec![NONE; count], vec![NONE; sources.len()]);
    for (piece, &source) in sources.iter().enumerate() {
        next[piece] = std::mem::replace(&mut first[source], piece);
    }
    let pieces = |face: &Id<Face>| {
        let some = |piece: usize| Some(piece).filter(|&it| it != NONE);
        let next = &next;
        std::iter::successors(some(first[face.index()]), move |&it| some(next[it])).map(Id::new)
    };
    let old = take(&mut level.leaf_faces);
    for leaf in level.leaves.iter_mut() {
        leaf.faces = level.leaf_faces.push_all(old[leaf.faces].iter().flat_map(pieces));
    }
    let groups = take(&mut level.provenance.face_groups);
    level.provenance.face_groups = sources.iter().map(|&it| *groups.get(it)?).collect();
}
