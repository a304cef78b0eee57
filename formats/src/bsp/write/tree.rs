//! Models and their trees, numbered as engines expect: the world's root is node 0, a node comes
//! before all that is under it, leaf 0 is solid, and the world's leaves come next.

use glam::Vec3;
use world::{
    Child, ClipChild, ClipNode, Contents, Id, Layout, Leaf, LevelData, Model, Node, Plane,
};

use super::numbering::Numbering;
use super::sight;
use crate::bsp::container::Container;
use crate::bsp::disk;
use crate::bsp::format::Lump;
use crate::bsp::provenance::{Fence, Leaves};
use crate::bsp::record::corners;

/// Also tells what the file does not keep of the world's leaves.
pub(super) fn write(
    level: &LevelData,
    planes: &mut Numbering<Plane>,
    file: &mut Container,
) -> Leaves {
    let numbering = Numbering::new(level.nodes.len());
    let mut trees = Trees {
        level,
        planes,
        numbering,
        nodes: Vec::new(),
        leaves: Vec::new(),
        fences: Vec::new(),
    };
    let hulls = Hulls::new(level);
    let models: Vec<_> = level.models.iter().map(|model| trees.model(model, &hulls)).collect();
    let Trees { nodes, leaves, fences, .. } = trees;

    let in_world = models[0].leaves as usize;
    let (sights, solid, lacks_empty) = match file.format.layout() {
        Layout::Quake1 => {
            (sight::quake1(level, &leaves, in_world, file), disk::QUAKE1_SOLID, false)
        }
        // Quake 2 refuses a level that has no empty leaf.
        Layout::Quake2 => (
            sight::quake2(level, &leaves, file),
            1,
            leaves.iter().all(|it| !it.contents.is_empty()),
        ),
    };
    let records = leaves.iter().zip(sights).map(|(it, sight)| leaf(level, it, sight));
    let bare = |contents| disk::Leaf { contents, sight: -1, ..Default::default() };
    let spare = lacks_empty.then(|| bare(0));
    file.set_records(Lump::Leaves, [bare(solid)].into_iter().chain(records).chain(spare));
    let leaf_faces = level.leaf_faces.iter().map(|face| disk::Index(face.index() as u32));
    file.set_records(Lump::LeafFaces, leaf_faces);
    file.set_records(Lump::Nodes, nodes);
    file.set_records(Lump::Models, models);
    file.set_records(Lump::ClipNodes, hulls.records(level, planes));
    write_areas(level, file);
    Leaves { clusters: leaves[..in_world].iter().map(|leaf| leaf.cluster).collect(), fences }
}

struct Trees<'a, 'p> {
    level: &'a LevelData,
    planes: &'p mut Numbering<Plane>,
    numbering: Numbering<Node>,
    nodes: Vec<disk::Node>,
    /// From leaf 1 on. Engines give a leaf one parent, so one that is shared is here twice.
    leaves: Vec<&'a Leaf>,
    fences: Vec<Fence>,
}

impl Trees<'_, '_> {
    fn model(&mut self, model: &Model, hulls: &Hulls) -> disk::Model {
        let leaves_before = self.leaves.len();
        let root = self.child(Child::Node(model.root));
        let inset = disk::Model::inset(self.level.game.target().layout);
        let [min, max] = corners(model.bounds);
        let mut roots = [0; 7];
        roots[..self.level.game.target().hulls.len()].fill(disk::QUAKE1_EMPTY);
        for (slot, &root) in roots.iter_mut().zip(&model.hulls) {
            *slot = hulls.number(root);
        }
        disk::Model {
            bounds: [min + inset, max - inset],
            origin: Vec3::ZERO,
            root,
            hulls: roots,
            leaves: (self.leaves.len() - leaves_before) as u32,
            faces: model.faces.into(),
        }
    }

    fn child(&mut self, child: Child) -> i32 {
        match child {
            Child::Node(node) => self.numbering.get(node).unwrap_or_else(|| self.node(node)) as i32,
            Child::Leaf(leaf) => !(self.leaf(leaf) as i32),
        }
    }

    fn node(&mut self, id: Id<Node>) -> u32 {
        let (node, number) = (&self.level.nodes[id], self.numbering.number(id));
        self.nodes.push(disk::Node {
            plane: self.planes.number(node.plane),
            children: [0; 2],
            bounds: corners(node.bounds),
            faces: node.faces.into(),
        });
        let children = node.children.map(|child| self.child(child));
        self.nodes[number as usize].children = children;
        for (side, child) in children.into_iter().enumerate() {
            if let (Child::Leaf(leaf), -1) = (node.children[side], child)
                && let Leaf { contents, cluster, .. } = self.level.leaves[leaf]
                && contents.contains(Contents::WINDOW)
            {
                self.fences.push(Fence { node: number, side, cluster });
            }
        }
        number
    }

    fn leaf(&mut self, id: Id<Leaf>) -> usize {
        let leaf = &self.level.leaves[id];
        let only_solid = match self.level.game.target().layout {
            Layout::Quake1 => disk::to_quake1_contents(leaf.contents) == disk::QUAKE1_SOLID,
            Layout::Quake2 => leaf.contents == Contents::SOLID && leaf.brushes.is_empty(),
        };
        if only_solid && leaf.faces.is_empty() {
            return 0;
        }
        self.leaves.push(leaf);
        self.leaves.len()
    }
}

fn leaf(level: &LevelData, leaf: &Leaf, sight: i32) -> disk::Leaf {
    disk::Leaf {
        contents: match level.game.target().layout {
            Layout::Quake1 => disk::to_quake1_contents(leaf.contents),
            Layout::Quake2 => disk::to_quake2_contents(leaf.contents),
        },
        sight,
        area: if has_areas(level) { leaf.area } else { leaf.cluster.is_some().into() },
        bounds: corners(leaf.bounds),
        faces: leaf.faces.into(),
        brushes: leaf.brushes.into(),
        ambient: leaf.ambient,
    }
}

/// Quake 2 draws nothing that is in no area, so a level without areas is written as one.
fn has_areas(level: &LevelData) -> bool {
    level.areas.len() > 1
}

fn write_areas(level: &LevelData, file: &mut Container) {
    let areas = level.areas.iter().map(|&portals| disk::Run::from(portals));
    match has_areas(level) {
        true => file.set_records(Lump::Areas, areas.map(|disk::Run(first, len)| [len, first])),
        false => file.set_records(Lump::Areas, [[0u32; 2]; 2]),
    }
    let mut portals: Vec<_> =
        level.area_portals.iter().map(|it| [it.number, it.other_area]).collect();
    // The game stops if it opens a portal whose number is past the count, as one that parts nothing is.
    let entities = level.entities.iter().filter(|it| it.classname() == "func_areaportal");
    portals.resize(portals.len().max(entities.count()), [0; 2]);
    file.set_records(Lump::AreaPortals, portals);
}

/// The clip nodes, each after all that is under it. The file has them the other way round, since
/// engines stop at one that is numbered below its hull's root, and hulls may share subtrees.
struct Hulls(Numbering<ClipNode>);

impl Hulls {
    fn new(level: &LevelData) -> Self {
        let mut hulls = Self(Numbering::new(level.clip_nodes.len()));
        for &root in level.models.iter().flat_map(|model| &model.hulls).rev() {
            hulls.visit(level, root);
        }
        hulls
    }

    fn visit(&mut self, level: &LevelData, child: ClipChild) {
        if let ClipChild::Node(node) = child
            && self.0.get(node).is_none()
        {
            level.clip_nodes[node].children.iter().rev().for_each(|&it| self.visit(level, it));
            self.0.number(node);
        }
    }

    fn number(&self, child: ClipChild) -> i32 {
        match child {
            ClipChild::Node(node) => {
                self.0.order().len() as i32 - 1 - self.0.get(node).unwrap_or_default() as i32
            }
            ClipChild::Leaf(contents) if contents.intersects(Contents::BLOCKS_PLAYER) => {
                disk::QUAKE1_SOLID
            }
            ClipChild::Leaf(contents) => disk::to_quake1_contents(contents),
        }
    }

    fn records(&self, level: &LevelData, planes: &mut Numbering<Plane>) -> Vec<disk::ClipNode> {
        let record = |node: &ClipNode| disk::ClipNode {
            plane: planes.number(node.plane),
            children: node.children.map(|child| self.number(child)),
        };
        self.0.order().iter().rev().map(|&node| &level.clip_nodes[node]).map(record).collect()
    }
}
