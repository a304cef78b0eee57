//! `HALFSPACE_SOURCE`, our own BSPX lump: what vis and light knew of a level in its compile, and its
//! other lumps do not say. docs/reference/formats.md gives the layout.

use world::{
    Child, Contents, Id, Layout, Leaf, LevelData, Provenance, Span, Surface, SurfaceFlags, Texture,
};

use super::record::{Reader, append};
use super::{Format, fixed_name};
use crate::{Log, entities, text};

pub(super) const NAME: &str = "HALFSPACE_SOURCE";
const VERSION: u32 = 1;
const NAME_BYTES: usize = 32;

/// Where the parts of a level went in its file.
pub(super) struct Numbered {
    pub leaves: Leaves,
    /// The surface of each texinfo.
    pub surfaces: Vec<Id<Surface>>,
}

pub(super) struct Leaves {
    /// The cluster of each of the world's leaves, from leaf 1 on.
    pub clusters: Vec<Option<u32>>,
    pub fences: Vec<Fence>,
}

/// A child of a node that Quake 1 has as the solid leaf, though it can be seen through.
pub(super) struct Fence {
    pub node: u32,
    pub side: usize,
    pub cluster: Option<u32>,
}

impl Fence {
    /// Gives it a leaf of its own again.
    pub fn restore(&self, level: &mut LevelData) -> Option<()> {
        let node = level.nodes.get_mut(self.node as usize)?;
        let (faces, brushes) = (Span::EMPTY, Span::EMPTY);
        let (contents, cluster, bounds) = (Contents::WINDOW, self.cluster, node.bounds);
        let leaf = Leaf { contents, cluster, area: 0, bounds, faces, brushes, ambient: [0; 4] };
        *node.children.get_mut(self.side)? = Child::Leaf(level.leaves.push(leaf));
        Some(())
    }
}

fn word(number: Option<u32>) -> u32 {
    number.map_or(0, |number| number + 1)
}

pub(super) fn write(level: &LevelData, numbered: &Numbered, format: Format) -> Vec<u8> {
    let Provenance { groups, face_groups, brush_groups, vis_blockers, texture_colors } =
        &level.provenance;
    let is_quake1 = format.layout() == Layout::Quake1;
    let runs = |numbers: &[Option<u32>]| -> Vec<u32> {
        numbers.chunk_by(|a, b| a == b).flat_map(|run| [run.len() as u32, word(run[0])]).collect()
    };
    let fences =
        numbered.leaves.fences.iter().flat_map(|it| [it.node, it.side as u32, word(it.cluster)]);
    let placeholders =
        (0..).zip(level.textures.iter()).filter(|(_, it)| is_quake1 && it.placeholder);
    let flagged = (0..).zip(&numbered.surfaces).filter_map(|(number, &surface)| {
        let Surface { texture, flags, value, .. } = level.surfaces[surface];
        let by_name = level.game.target().look(&level.textures[texture].name);
        (is_quake1 && (flags, value) != (by_name, 0)).then_some([
            number,
            flags.bits(),
            value as u32,
        ])
    });
    let tables = [
        runs(face_groups),
        // Quake 1's list of brushes is in another order, and light takes nothing from the world's.
        runs(if is_quake1 { &[] } else { brush_groups }),
        runs(&numbered.leaves.clusters),
        fences.collect(),
        vis_blockers.clone(),
        placeholders.map(|(number, _)| number).collect(),
        flagged.flatten().collect(),
    ];
    let (mut lump, groups) = (Vec::new(), entities::write(groups));
    append(&mut lump, format, [VERSION, groups.len() as u32]);
    lump.extend(groups);
    for table in tables {
        append(&mut lump, format, [table.len() as u32].into_iter().chain(table));
    }
    append(&mut lump, format, [texture_colors.len() as u32]);
    for &(texture, color) in texture_colors {
        lump.extend(fixed_name::<NAME_BYTES>(
            level.textures.get(texture.index()).map_or("", |it| &it.name),
        ));
        lump.extend(color);
    }
    lump
}

/// Puts back into `level` what it had before it was written. Its clusters are then the compiler's,
/// and no longer those of its PVS. `None` if the lump does not fit the level, which is then spoilt.
pub(super) fn restore(lump: &[u8], format: Format, level: &mut LevelData) -> Option<()> {
    let mut reader = Reader::new(lump, format);
    let [VERSION, len] = reader.next::<[u32; 2]>()? else { return None };
    if len > 0 {
        level.provenance.groups =
            entities::parse(reader.take(len as usize)?, &mut Log::default()).ok()?;
    }
    let mut table =
        || (0..reader.next::<u32>()?).map(|_| reader.next()).collect::<Option<Vec<u32>>>();
    let unrolled = |runs: Vec<u32>, most: usize| {
        let runs = runs.as_chunks().0.iter();
        let all =
            runs.flat_map(|&[len, word]| std::iter::repeat_n(word.checked_sub(1), len as usize));
        Some(all.take(most + 1).collect::<Vec<_>>()).filter(|all| all.len() <= most)
    };
    level.provenance.face_groups = unrolled(table()?, level.faces.len())?;
    level.provenance.brush_groups = unrolled(table()?, level.brushes.len())?;
    let clusters = unrolled(table()?, level.leaves.len())?;
    level
        .leaves
        .iter_mut()
        .skip(1)
        .zip(clusters)
        .for_each(|(leaf, cluster)| leaf.cluster = cluster);
    for &[node, side, cluster] in table()?.as_chunks().0 {
        Fence { node, side: side as usize, cluster: cluster.checked_sub(1) }.restore(level)?;
    }
    level.provenance.vis_blockers = table()?;
    for texture in table()? {
        level.textures.get_mut(texture as usize)?.placeholder = true;
    }
    for &[texinfo, flags, value] in table()?.as_chunks().0 {
        let surface = level.surfaces.get_mut(texinfo as usize)?;
        (surface.flags, surface.value) = (SurfaceFlags::from_bits_retain(flags), value as i32);
    }
    for _ in 0..reader.next::<u32>()?.min(level.textures.len() as u32) {
        let (name, color) =
            (text::name(reader.take(NAME_BYTES)?), reader.take(3)?.try_into().ok()?);
        let texture = level.textures.iter().position(|it: &Texture| it.name == name);
        level.provenance.texture_colors.extend(texture.map(|it| (Id::new(it), color)));
    }
    let mut clusters = level.leaves.iter().filter_map(|leaf| leaf.cluster);
    clusters.all(|cluster| (cluster as usize) < level.leaves.len()).then_some(())
}
