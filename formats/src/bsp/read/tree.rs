//! Models, their trees, and what each leaf can see.

use glam::Vec3;
use world::{
    AreaPortal, Bounds, Child, ClipChild, ClipNode, ClusterSet, Contents, Id, Layout, Leaf,
    LevelData, Model, Node, Plane, Span, Visibility,
};

use super::check_overlap;
use crate::Diagnostic;
use crate::bsp::container::Container;
use crate::bsp::format::Lump;
use crate::bsp::record::Reader;
use crate::bsp::{Format, damaged, disk};

pub(super) fn read(file: &Container, level: &mut LevelData) -> Result<(), Diagnostic> {
    read_nodes(file, level)?;
    let models: Vec<disk::Model> = file.records(Lump::Models)?;
    models.iter().for_each(|model| add_model(model, level));

    let leaves: Vec<disk::Leaf> = file.records(Lump::Leaves)?;
    let leaf_faces = file.records::<disk::Index>(Lump::LeafFaces)?;
    level.leaf_faces = leaf_faces.iter().map(|face| Id::new(face.0 as usize)).collect();
    check_overlap("faces", leaves.iter().map(|leaf| leaf.faces.1 as usize), leaf_faces.len())?;
    match file.format.layout() {
        Layout::Quake1 => {
            let world_leaves = models.first().map_or(0, |world| world.leaves as usize);
            quake1_leaves(file, &leaves, world_leaves, level);
            Ok(())
        }
        Layout::Quake2 => {
            quake2_leaves(file, &leaves, level)?;
            read_areas(file, level)
        }
    }
}

/// Engines with raised limits take a 16-bit number as unsigned wherever that names a record.
pub(in crate::bsp) fn widen(number: i32, count: usize, format: Format) -> i32 {
    let unsigned = number as u16;
    if !format.is_large() && usize::from(unsigned) < count { unsigned.into() } else { number }
}

/// A box that is not finite becomes one that hides nothing.
fn bounds([min, max]: [Vec3; 2]) -> Bounds {
    match min.is_finite() && max.is_finite() {
        true => Bounds::new(min, max),
        false => Bounds::new(Vec3::ZERO, Vec3::ZERO).grown(1e9),
    }
}

fn child(number: i32) -> Child {
    match usize::try_from(number) {
        Ok(node) => Child::Node(Id::new(node)),
        Err(_) => Child::Leaf(Id::new(!number as usize)),
    }
}

fn clip_child(number: i32) -> ClipChild {
    match usize::try_from(number) {
        Ok(node) => ClipChild::Node(Id::new(node)),
        Err(_) => ClipChild::Leaf(disk::from_quake1_contents(number)),
    }
}

fn read_nodes(file: &Container, level: &mut LevelData) -> Result<(), Diagnostic> {
    let nodes: Vec<disk::Node> = file.records(Lump::Nodes)?;
    check_overlap("faces", nodes.iter().map(|node| node.faces.1 as usize), level.faces.len())?;
    let widen_child = |number| match file.format.layout() {
        Layout::Quake1 => widen(number, nodes.len(), file.format),
        Layout::Quake2 => number,
    };
    level.nodes.push_all(nodes.iter().map(|node| Node {
        plane: Id::new(node.plane as usize),
        children: node.children.map(widen_child).map(child),
        bounds: bounds(node.bounds),
        faces: node.faces.span(),
    }));
    let nodes: Vec<disk::ClipNode> = file.records(Lump::ClipNodes)?;
    level.clip_nodes.push_all(nodes.iter().map(|node| ClipNode {
        plane: Id::new(node.plane as usize),
        children: node.children.map(|number| clip_child(widen(number, nodes.len(), file.format))),
    }));
    Ok(())
}

fn add_model(model: &disk::Model, level: &mut LevelData) {
    let target = level.game.target();
    let bounds = bounds(model.bounds).grown(disk::Model::inset(target.layout));
    let root = match child(model.root) {
        Child::Node(root) => root,
        // A model with nothing in it can be a bare leaf.
        leaf => {
            let plane = level.planes.push(Plane::new(Vec3::Z, 0.0));
            level.nodes.push(Node { plane, children: [leaf; 2], bounds, faces: Span::EMPTY })
        }
    };
    // A level that was compiled without clip hulls still names clip node 0.
    let roots = &model.hulls[..target.hulls.len()];
    let has_hulls = roots.iter().all(|&root| root < level.clip_nodes.len() as i32);
    let hulls =
        if has_hulls { roots.iter().copied().map(clip_child).collect() } else { Vec::new() };
    let faces = if model.faces.1 == 0 { Span::EMPTY } else { model.faces.span() };
    level.models.push(Model { bounds, root, faces, brushes: Span::EMPTY, hulls });
}

fn leaf(record: &disk::Leaf, contents: Contents, cluster: Option<usize>) -> Leaf {
    Leaf {
        contents,
        cluster: if contents.contains(Contents::SOLID) {
            None
        } else {
            cluster.map(|it| it as u32)
        },
        area: record.area,
        bounds: bounds(record.bounds),
        faces: if record.faces.1 == 0 { Span::EMPTY } else { record.faces.span() },
        brushes: if record.brushes.1 == 0 { Span::EMPTY } else { record.brushes.span() },
        ambient: record.ambient,
    }
}

/// Quake 1 has no clusters: each leaf of the world after the solid one is a cluster of its own.
fn quake1_leaves(file: &Container, leaves: &[disk::Leaf], world: usize, level: &mut LevelData) {
    let clusters = world.min(leaves.len().saturating_sub(1));
    level.leaves.push_all(leaves.iter().enumerate().map(|(number, record)| {
        let cluster = number.checked_sub(1).filter(|&cluster| cluster < clusters);
        leaf(record, disk::from_quake1_contents(record.contents), cluster)
    }));

    let mut packed = file.lump(Lump::Visibility).to_vec();
    if packed.is_empty() {
        return;
    }
    // A leaf without a row sees everything.
    let everything = packed.len() as u32;
    packed.extend(ClusterSet::full(clusters).pack());
    let offsets = leaves.iter().skip(1).take(clusters).map(|it| everything.min(it.sight as u32));
    level.visibility = Some(Visibility { offsets: offsets.collect(), packed });
}

fn quake2_leaves(
    file: &Container,
    leaves: &[disk::Leaf],
    level: &mut LevelData,
) -> Result<(), Diagnostic> {
    let lump = file.lump(Lump::Visibility);
    let mut header = Reader::new(lump, file.format);
    let clusters = header.next::<u32>().unwrap_or(0);
    let rows: Option<Vec<[u32; 2]>> = (0..clusters).map(|_| header.next()).collect();
    let rows = rows.ok_or_else(|| damaged("its PVS has fewer rows than it says"))?;
    [level.visibility, level.hearing] = [0, 1].map(|kind| {
        let offsets = rows.iter().map(|row| row[kind]).collect();
        (clusters > 0).then(|| Visibility { offsets, packed: lump.to_vec() })
    });

    let known = if clusters > 0 { rows.len() } else { leaves.len() };
    level.leaves.push_all(leaves.iter().map(|record| {
        let cluster = usize::try_from(widen(record.sight, rows.len(), file.format)).ok();
        let cluster = cluster.filter(|&cluster| cluster < known);
        leaf(record, disk::from_quake2_contents(record.contents), cluster)
    }));
    Ok(())
}

fn read_areas(file: &Container, level: &mut LevelData) -> Result<(), Diagnostic> {
    let areas = file.records::<[u32; 2]>(Lump::Areas)?;
    level.areas = areas.iter().map(|&[len, first]| disk::Run(first, len).span()).collect();
    let portals = file.records::<[u32; 2]>(Lump::AreaPortals)?.into_iter();
    level
        .area_portals
        .push_all(portals.map(|[number, other_area]| AreaPortal { number, other_area }));
    check_overlap("area portals", level.areas.iter().map(|it| it.len()), level.area_portals.len())
}
