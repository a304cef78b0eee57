//! Packs the compiled models into the flat arrays of a level.

use formats::Log;
use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use world::{
    Bounds, BrushSide, ClipChild, ClipNode, Contents, DPlane, Id, Layout, LevelData, NO_STYLE,
    Plane, Span, Surface, Texture,
};

use crate::epsilon::ON_PLANE;
use crate::faces::face::Faces;
use crate::hulls::bevel;
use crate::input::brush::Brush;
use crate::input::material::Materials;
use crate::input::{Input, entities};
use crate::portals::area::Areas;
use crate::portals::link::Links;
use crate::tree::cell::Cell;
use crate::tree::{Child, Leaf, Tree};

/// Quake 1 has one solid leaf for all its trees, and Quake 2 expects one there too.
const SOLID_LEAF: Id<world::Leaf> = Id::new(0);

/// The world, or a brush entity, as the stages before have made it.
pub struct Model {
    pub tree: Tree,
    pub faces: Faces,
    pub hulls: Vec<Tree>,
    /// Only in the world.
    pub links: Option<Links>,
}

impl Model {
    fn areas(&self) -> Option<&Areas> {
        self.links.as_ref()?.areas.as_ref()
    }
}

/// Makes a level without light or visibility.
pub struct Emitter<'a> {
    pub level: LevelData,
    materials: &'a Materials,
    /// For each entity of the map, its number among the level's groups.
    group_of: Vec<Option<u32>>,
    /// Where each plane, surface and texture that has been used so far went.
    planes: FxHashMap<[u32; 4], Id<Plane>>,
    surfaces: Vec<Option<Id<Surface>>>,
    textures: Vec<Option<Id<Texture>>>,
    drawn_textures: Vec<bool>,
}

/// The lists that a model's nodes and leaves refer to.
struct Lists {
    node_faces: Vec<Span<world::Face>>,
    leaf_faces: Vec<Vec<Id<world::Face>>>,
    leaf_brushes: Vec<Vec<Id<world::Brush>>>,
}

impl<'a> Emitter<'a> {
    pub fn new(input: &'a Input) -> Self {
        let (game, materials) = (input.game, &*input.materials);
        let mut level =
            LevelData { game, palette: materials.palette.clone(), ..Default::default() };
        level.leaves.push(bare_leaf(Contents::SOLID));
        let group_of;
        (level.provenance.groups, group_of) = entities::groups(input);
        Self {
            level,
            materials,
            group_of,
            planes: FxHashMap::default(),
            surfaces: vec![None; materials.surfaces.len()],
            textures: vec![None; materials.textures.len()],
            drawn_textures: vec![false; materials.textures.len()],
        }
    }

    pub fn add(&mut self, model: &Model, brushes: &[Brush]) {
        let mut lists = Lists {
            node_faces: vec![Span::EMPTY; model.tree.nodes.len()],
            leaf_faces: vec![Vec::new(); model.tree.leaves.len()],
            leaf_brushes: vec![Vec::new(); model.tree.leaves.len()],
        };
        let faces = self.faces(model, &mut lists);
        let solid = || brushes.iter().filter(|brush| !brush.fill.contents.is_empty());
        let bounds = solid().fold(Bounds::EMPTY, |all, brush| all.union(brush.bounds.as_f32()));
        let brushes = self.brushes(solid().collect(), &model.tree, &mut lists);
        let root = match self.subtree(model, model.tree.root, &lists) {
            (world::Child::Node(root), _) => root,
            (leaf, bounds) => {
                // A model's root has to be a node, even if there is nothing to divide.
                let plane = self.plane(DPlane::new(glam::DVec3::Z, model.tree.bounds.min.z));
                let (children, bounds) = ([leaf, world::Child::Leaf(SOLID_LEAF)], or_zero(bounds));
                self.level.nodes.push(world::Node { plane, children, bounds, faces: Span::EMPTY })
            }
        };
        let hulls = model.hulls.iter().map(|hull| self.hull(hull, hull.root)).collect();
        self.level.models.push(world::Model {
            bounds: or_zero(bounds),
            root,
            faces,
            brushes,
            hulls,
        });
        // As in id's files, the first is unused.
        if model.areas().is_some() {
            self.level.area_portals.push(world::AreaPortal { number: 0, other_area: 0 });
        }
        for doorways in model.areas().into_iter().flat_map(|areas| &areas.doorways) {
            let span = self.level.area_portals.push_all(doorways.iter().cloned());
            self.level.areas.push(span);
        }
    }

    /// Warns of each missing texture that is drawn. A missing `clip` is no loss.
    pub fn warn_of_missing_textures(&self, log: &mut Log) {
        let drawn =
            self.materials.notes.iter().zip(&self.drawn_textures).filter(|(_, drawn)| **drawn);
        drawn.filter_map(|(notes, _)| notes.missing.clone()).for_each(|warning| log.push(warning));
    }

    fn faces(&mut self, model: &Model, lists: &mut Lists) -> Span<world::Face> {
        let first = self.level.faces.len();
        let vertices =
            self.level.vertices.push_all(model.faces.vertices.iter().map(|point| point.as_vec3()));
        for on_node in model.faces.faces.chunk_by(|a, b| a.kind.node == b.kind.node) {
            let node = on_node[0].kind.node;
            let plane = self.plane(model.tree.nodes[node].plane);
            lists.node_faces[node.index()] = Span::new(self.level.faces.len(), on_node.len());
            for face in on_node {
                let corners =
                    face.corners.iter().map(|&at| Id::new(vertices.range().start + at as usize));
                let corners = self.level.corners.push_all(corners);
                let surface = self.surface(face.kind.surface);
                let (back, line, styles) = (face.kind.back, face.line, [NO_STYLE; 4]);
                let id = self.level.faces.push(world::Face {
                    plane,
                    back,
                    corners,
                    surface,
                    styles,
                    lightmap: None,
                    own_lightmap: None,
                    line,
                });
                self.level.provenance.face_groups.push(self.group_of[face.entity as usize]);
                self.drawn_textures[self.materials.surfaces[face.kind.surface].texture.index()] =
                    true;
                face.leaves.iter().for_each(|leaf| lists.leaf_faces[leaf.index()].push(id));
            }
        }
        self.level.faces.since(first)
    }

    fn brushes(
        &mut self,
        brushes: Vec<&Brush>,
        tree: &Tree,
        lists: &mut Lists,
    ) -> Span<world::Brush> {
        let in_leaves = self.level.game.target().layout == Layout::Quake2;
        let prepared = brushes.par_iter().with_min_len(32).map(|brush| {
            let mut leaves = Vec::new();
            if in_leaves {
                let cell =
                    Cell::new(brush.sides.iter().map(|side| (side.plane, side.winding.clone())));
                leaves_within(tree, tree.root, cell, &mut leaves);
            }
            (bevel::planes(brush), leaves)
        });
        let first = self.level.brushes.len();
        for (brush, (planes, leaves)) in brushes.iter().zip(prepared.collect::<Vec<_>>()) {
            let first_side = self.level.brush_sides.len();
            for (plane, side) in planes {
                let surface = in_leaves.then(|| self.surface(brush.sides[side].surface));
                let plane = self.plane(plane);
                self.level.brush_sides.push(BrushSide { plane, surface });
            }
            let (sides, contents) = (self.level.brush_sides.since(first_side), brush.fill.contents);
            let id = self.level.brushes.push(world::Brush { sides, contents, line: brush.line });
            self.level.provenance.brush_groups.push(self.group_of[brush.entity as usize]);
            for leaf in leaves {
                let filling = tree.leaves[leaf].filling;
                if filling.is_opaque() || filling.contents.contains(contents) {
                    lists.leaf_brushes[leaf.index()].push(id);
                }
            }
        }
        self.level.brushes.since(first)
    }

    /// Adds the subtree at `at`, and gives the box of all that can be seen in it.
    fn subtree(&mut self, model: &Model, at: Child, lists: &Lists) -> (world::Child, Bounds) {
        let id = match at {
            Child::Node(id) => id,
            Child::Leaf(leaf) => return self.leaf(model, leaf, lists),
        };
        let (node, faces) = (&model.tree.nodes[id], lists.node_faces[id.index()]);
        let plane = self.plane(node.plane);
        let children = [world::Child::Leaf(SOLID_LEAF); 2];
        let added =
            self.level.nodes.push(world::Node { plane, children, bounds: Bounds::EMPTY, faces });
        let [front, back] = node.children.map(|child| self.subtree(model, child, lists));
        let points = self.level.faces[faces].iter().flat_map(|face| self.level.face_points(face));
        let bounds = Bounds::around(points).union(front.1).union(back.1);
        self.level.nodes[added] =
            world::Node { plane, children: [front.0, back.0], bounds: or_zero(bounds), faces };
        (world::Child::Node(added), bounds)
    }

    fn leaf(&mut self, model: &Model, id: Id<Leaf>, lists: &Lists) -> (world::Child, Bounds) {
        let Leaf { filling, bounds, .. } = model.tree.leaves[id];
        let (faces, brushes) = (&lists.leaf_faces[id.index()], &lists.leaf_brushes[id.index()]);
        if filling.contents == Contents::SOLID && brushes.is_empty() {
            return (world::Child::Leaf(SOLID_LEAF), Bounds::EMPTY);
        }
        let cluster = model.links.as_ref().and_then(|links| links.clusters[id.index()]);
        let blockers = &mut self.level.provenance.vis_blockers;
        if filling.blocks_vis && blockers.last() != cluster.as_ref() {
            blockers.extend(cluster);
        }
        let leaf = world::Leaf {
            cluster,
            area: model.areas().map_or(0, |areas| areas.of_leaf[id.index()]),
            bounds: bounds.as_f32(),
            faces: self.level.leaf_faces.push_all(faces.iter().copied()),
            brushes: self.level.leaf_brushes.push_all(brushes.iter().copied()),
            ..bare_leaf(filling.contents)
        };
        let seen = if filling.contents == Contents::SOLID { Bounds::EMPTY } else { leaf.bounds };
        (world::Child::Leaf(self.level.leaves.push(leaf)), seen)
    }

    fn hull(&mut self, tree: &Tree, at: Child) -> ClipChild {
        match at {
            Child::Leaf(leaf) => ClipChild::Leaf(tree.leaves[leaf].filling.contents),
            Child::Node(node) => {
                let node = &tree.nodes[node];
                let plane = self.plane(node.plane);
                let children = [ClipChild::Leaf(Contents::SOLID); 2];
                let added = self.level.clip_nodes.push(ClipNode { plane, children });
                self.level.clip_nodes[added].children =
                    node.children.map(|child| self.hull(tree, child));
                ClipChild::Node(added)
            }
        }
    }

    fn plane(&mut self, plane: DPlane) -> Id<Plane> {
        let Plane { normal, dist } = plane.as_f32();
        let numbers = normal.extend(dist) + 0.0;
        let plane = Plane::new(numbers.truncate(), numbers.w);
        *self
            .planes
            .entry(numbers.to_array().map(f32::to_bits))
            .or_insert_with(|| self.level.planes.push(plane))
    }

    fn surface(&mut self, id: Id<Surface>) -> Id<Surface> {
        if let Some(added) = self.surfaces[id.index()] {
            return added;
        }
        let surface = &self.materials.surfaces[id];
        let surface = Surface { texture: self.texture(surface.texture), ..*surface };
        *self.surfaces[id.index()].insert(self.level.surfaces.push(surface))
    }

    /// Adds a texture, with the other frames of its animation.
    fn texture(&mut self, id: Id<Texture>) -> Id<Texture> {
        if let Some(added) = self.textures[id.index()] {
            return added;
        }
        let (texture, notes) = (&self.materials.textures[id], &self.materials.notes[id.index()]);
        let added = *self.textures[id.index()].insert(self.level.textures.push(texture.clone()));
        self.level.provenance.texture_colors.extend(notes.color.map(|color| (added, color)));
        self.level.textures[added].next_frame = texture.next_frame.map(|next| self.texture(next));
        for &frame in &notes.frames {
            self.texture(frame);
        }
        added
    }
}

fn bare_leaf(contents: Contents) -> world::Leaf {
    let (bounds, faces, brushes) = (or_zero(Bounds::EMPTY), Span::EMPTY, Span::EMPTY);
    world::Leaf { contents, cluster: None, area: 0, bounds, faces, brushes, ambient: [0; 4] }
}

fn or_zero(bounds: Bounds) -> Bounds {
    if bounds.is_empty() { Bounds::new(Vec3::ZERO, Vec3::ZERO) } else { bounds }
}

/// Adds the leaves that `cell` overlaps.
fn leaves_within(tree: &Tree, at: Child, cell: Cell, leaves: &mut Vec<Id<Leaf>>) {
    let node = match at {
        Child::Node(node) => &tree.nodes[node],
        Child::Leaf(leaf) => return leaves.push(leaf),
    };
    match cell.distances(&node.plane) {
        (_, most) if most <= ON_PLANE => leaves_within(tree, node.children[1], cell, leaves),
        (least, _) if least >= -ON_PLANE => leaves_within(tree, node.children[0], cell, leaves),
        _ => {
            let parts = node.children.into_iter().zip(cell.split(&node.plane).0);
            parts.for_each(|(child, part)| leaves_within(tree, child, part, leaves));
        }
    }
}
