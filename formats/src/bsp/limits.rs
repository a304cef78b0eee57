//! How much of each thing a file can hold, and how much id's own engines take.

use world::Layout;

use super::container::Container;
use super::format::Lump;
use super::record::size;
use super::{Format, disk};
use crate::{Diagnostic, Log};

/// How much a level uses of something that is limited.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Limit {
    pub name: &'static str,
    pub used: usize,
    /// The most that fits in the game's smaller format, BSP29 or IBSP, if its 16 bits limit it.
    pub format: Option<usize>,
    /// The most that id's original engine loads. Today's engines take far more.
    pub engine: Option<usize>,
}

impl Limit {
    pub(super) fn needs_large_format(&self) -> bool {
        self.format.is_some_and(|most| self.used > most)
    }
}

/// The use of each limit by the .bsp in `bytes`.
pub fn limits(bytes: &[u8]) -> Result<Vec<Limit>, Diagnostic> {
    Ok(measure(&Container::parse(bytes, &mut Log::default())?))
}

const SIGNED: Option<usize> = Some(0x7fff);
const UNSIGNED: Option<usize> = Some(0xffff);
/// The numbers above this one stand for contents.
const CLIP_NODES: Option<usize> = Some(0xfff0);

/// A lump, its name, the size of its records, and its limits in the format and in the engine.
type Row = (Lump, &'static str, fn(Format) -> usize, Option<usize>, Option<usize>);

const QUAKE1: &[Row] = &[
    (Lump::Faces, "faces", size::<disk::Face>, UNSIGNED, SIGNED),
    (Lump::Vertices, "vertices", size::<[f32; 3]>, UNSIGNED, UNSIGNED),
    (Lump::Nodes, "nodes", size::<disk::Node>, SIGNED, SIGNED),
    (Lump::Leaves, "leaves", size::<disk::Leaf>, SIGNED, Some(8192)),
    (Lump::LeafFaces, "leaf faces", size::<disk::Index>, UNSIGNED, SIGNED),
    (Lump::ClipNodes, "clip nodes", size::<disk::ClipNode>, CLIP_NODES, SIGNED),
    (Lump::Planes, "planes", size::<disk::Plane>, SIGNED, SIGNED),
    (Lump::Texinfo, "texinfos", size::<disk::Texinfo>, SIGNED, SIGNED),
    (Lump::Models, "models", size::<disk::Model>, None, Some(256)),
];

const HALF_LIFE: &[Row] = &[
    (Lump::Faces, "faces", size::<disk::Face>, UNSIGNED, SIGNED),
    (Lump::Vertices, "vertices", size::<[f32; 3]>, UNSIGNED, UNSIGNED),
    (Lump::Nodes, "nodes", size::<disk::Node>, SIGNED, SIGNED),
    (Lump::Leaves, "leaves", size::<disk::Leaf>, SIGNED, Some(32760)),
    (Lump::LeafFaces, "leaf faces", size::<disk::Index>, UNSIGNED, UNSIGNED),
    (Lump::ClipNodes, "clip nodes", size::<disk::ClipNode>, CLIP_NODES, SIGNED),
    (Lump::Planes, "planes", size::<disk::Plane>, SIGNED, SIGNED),
    (Lump::Texinfo, "texinfos", size::<disk::Texinfo>, SIGNED, SIGNED),
    (Lump::Models, "models", size::<disk::Model>, None, Some(512)),
];

const QUAKE2: &[Row] = &[
    (Lump::Faces, "faces", size::<disk::Face>, UNSIGNED, Some(65536)),
    (Lump::Vertices, "vertices", size::<[f32; 3]>, UNSIGNED, Some(65536)),
    (Lump::Edges, "edges", size::<[disk::Index; 2]>, None, Some(128_000)),
    (Lump::Nodes, "nodes", size::<disk::Node>, None, Some(65536)),
    (Lump::Leaves, "leaves", size::<disk::Leaf>, None, Some(65536)),
    (Lump::LeafFaces, "leaf faces", size::<disk::Index>, UNSIGNED, Some(65536)),
    (Lump::Brushes, "brushes", size::<[u32; 3]>, UNSIGNED, Some(8192)),
    (Lump::BrushSides, "brush sides", size::<disk::BrushSide>, None, Some(65536)),
    (Lump::LeafBrushes, "leaf brushes", size::<disk::Index>, UNSIGNED, Some(65536)),
    (Lump::Planes, "planes", size::<disk::Plane>, UNSIGNED, Some(65536)),
    (Lump::Texinfo, "texinfos", size::<disk::Texinfo>, SIGNED, Some(8192)),
    (Lump::Models, "models", size::<disk::Model>, None, Some(256)),
    (Lump::Areas, "areas", size::<[u32; 2]>, SIGNED, Some(256)),
    (Lump::Visibility, "PVS bytes", |_| 1, None, Some(0x10_0000)),
    (Lump::Lighting, "light bytes", |_| 1, None, Some(0x20_0000)),
    (Lump::Entities, "entity bytes", |_| 1, None, Some(0x4_0000)),
];

pub(super) fn measure(file: &Container) -> Vec<Limit> {
    let rows = match (file.format, file.format.layout()) {
        (Format::Bsp30, _) => HALF_LIFE,
        (_, Layout::Quake1) => QUAKE1,
        (_, Layout::Quake2) => QUAKE2,
    };
    let limit = |&(lump, name, size, format, engine): &Row| Limit {
        name,
        used: file.lump(lump).len() / size(file.format),
        format,
        engine,
    };
    let mut limits: Vec<Limit> = rows.iter().map(limit).collect();
    let mut add = |name, used, engine| limits.push(Limit { name, used, format: SIGNED, engine });
    if file.format.layout() == Layout::Quake2 {
        let clusters = file.lump(Lump::Visibility).first_chunk().copied().unwrap_or_default();
        add("clusters", u32::from_le_bytes(clusters) as usize, None);
    }
    let vertices = file.records::<[f32; 3]>(Lump::Vertices).unwrap_or_default();
    let reach = vertices.as_flattened().iter().fold(0.0, |reach, it| it.abs().max(reach));
    // id's network protocols send a position in eighths of a unit, in 16 bits.
    add("coordinates", reach.ceil() as usize, Some(4096));
    limits
}
