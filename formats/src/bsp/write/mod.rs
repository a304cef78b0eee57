//! From a level to the lumps of a file.

mod edges;
mod faces;
mod numbering;
mod sight;
mod tree;

use world::{Entity, Layout, Level, Plane, Texture};

use super::container::Container;
use super::format::{Lump, Size};
use super::lighting::{self, Sidecars};
use super::limits::{Limit, measure};
use super::{Choices, Format, brushlist, disk, loadable, looks, provenance, textures};
use crate::{Diagnostic, Log, entities};
use faces::Texinfos;
use numbering::Numbering;

/// The files of a level.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Written {
    pub format: Format,
    pub bsp: Vec<u8>,
    /// The .lit file, for a Quake 1 level whose light is not all grey.
    pub lit: Option<Vec<u8>>,
    /// The .lux file, if it was asked for.
    pub lux: Option<Vec<u8>>,
    pub limits: Vec<Limit>,
    /// The cluster of each of the world's leaves, in the file's order. Only from a whole level.
    pub leaf_clusters: Vec<Option<u32>>,
}

impl Written {
    pub(super) fn of(
        file: &Container,
        Sidecars { lit, lux }: Sidecars,
    ) -> Result<Self, Diagnostic> {
        let (format, limits) = (file.format, measure(file));
        Ok(Self { format, bsp: file.to_bytes()?, lit, lux, limits, leaf_clusters: Vec::new() })
    }
}

/// Writes `level` for its game, in a format of `size` at least, and as its `worldspawn` asks.
/// Planes and surfaces that nothing uses are left out.
pub fn write(level: &Level, size: Size, log: &mut Log) -> Result<Written, Diagnostic> {
    let mut choices = level.entities.first().map(Choices::of).unwrap_or_default();
    if size != Size::Smallest {
        choices.size = size;
    }
    write_as(level, &choices, log)
}

pub fn write_as(level: &Level, choices: &Choices, log: &mut Log) -> Result<Written, Diagnostic> {
    let target = level.game.target();
    let format = Format::of(level.game, choices.size).ok_or_else(|| {
        Diagnostic::error("no-such-format", format!("{} has no such larger format", target.title))
    })?;
    // Writing takes milliseconds, so the way to learn whether a level fits is to try.
    let (mut file, mut numbered) = geometry(level, format, choices);
    if !format.is_large()
        && let Some(passed) = measure(&file).into_iter().find(Limit::needs_large_format)
    {
        let large = if choices.must_fit { None } else { Format::of(level.game, Size::Large) };
        let large = large.ok_or_else(|| too_large(&passed, format))?;
        log.push(moving_up(&passed, format, large));
        (file, numbered) = geometry(level, large, choices);
    }

    let format = file.format;
    file.set(Lump::Entities, entity_lump(&level.entities));
    match target.layout {
        Layout::Quake1 => {
            loadable::warn_of_long_values(&level.entities, log);
            file.set(Lump::Textures, textures::write(level, format, choices, log));
            if !level.brushes.is_empty() {
                file.add_extra(brushlist::NAME, brushlist::write(level, format));
            }
        }
        Layout::Quake2 => faces::warn_of_long_names(level, log),
    }
    if let Some(looks) = looks::write(level, format, choices) {
        file.add_extra(looks::NAME, looks);
    }
    if !level.files.is_empty() {
        file.add_extra(super::files::NAME, super::files::write(&level.files));
    }
    if !choices.no_provenance {
        file.add_extra(provenance::NAME, provenance::write(level, &numbered, format));
    }
    let sidecars = lighting::write(level, choices, &mut file)?;
    Ok(Written { leaf_clusters: numbered.leaves.clusters, ..Written::of(&file, sidecars)? })
}

/// The .bsp in `bytes` with other entities. Every other lump stays as it is, known to us or not.
pub fn replace_entities(bytes: &[u8], entities: &[Entity]) -> Result<Written, Diagnostic> {
    let mut file = Container::parse(bytes, &mut Log::default())?;
    file.set(Lump::Entities, entity_lump(entities));
    Written::of(&file, Sidecars::default())
}

/// The same for the light and the entities of `level`, which was [reopened](super::reopen) from `bytes`.
pub fn replace_light(
    bytes: &[u8],
    level: &Level,
    choices: &Choices,
) -> Result<Written, Diagnostic> {
    let mut file = Container::parse(bytes, &mut Log::default())?;
    file.set(Lump::Entities, entity_lump(&level.entities));
    let sidecars = lighting::write(level, choices, &mut file)?;
    Written::of(&file, sidecars)
}

/// The same for its PVS, and the sounds that go by it.
pub fn replace_visibility(bytes: &[u8], level: &Level) -> Result<Written, Diagnostic> {
    let mut file = Container::parse(bytes, &mut Log::default())?;
    let mut records: Vec<disk::Leaf> = file.records(Lump::Leaves)?;
    let leaves: Vec<_> = level.leaves.iter().take(records.len()).skip(1).collect();
    let models: Vec<disk::Model> = file.records(Lump::Models)?;
    let in_world = models.first().map_or(0, |world| leaves.len().min(world.leaves as usize));
    file.set(Lump::Visibility, Vec::new());
    let sights = match file.format.layout() {
        Layout::Quake1 => sight::quake1(level, &leaves, in_world, &mut file),
        Layout::Quake2 => sight::quake2(level, &leaves, &mut file),
    };
    for ((record, leaf), sight) in records.iter_mut().skip(1).zip(leaves).zip(sights) {
        (record.sight, record.ambient) = (sight, leaf.ambient);
    }
    file.set_records(Lump::Leaves, records);
    let mut clusters = measure(&file).into_iter().filter(|limit| limit.name == "clusters");
    match clusters.find(|limit| !file.format.is_large() && limit.needs_large_format()) {
        Some(passed) => Err(too_large(&passed, file.format)),
        None => Written::of(&file, Sidecars::default()),
    }
}

/// The same for each texture that `new` gives another for. It is told the name and the size.
pub fn replace_textures(
    bytes: &[u8],
    new: impl FnMut(&str, [u32; 2]) -> Option<Texture>,
) -> Result<Written, Diagnostic> {
    let mut file = Container::parse(bytes, &mut Log::default())?;
    file.set(Lump::Textures, textures::replace(file.lump(Lump::Textures), file.format, new)?);
    Written::of(&file, Sidecars::default())
}

fn entity_lump(entities: &[Entity]) -> Vec<u8> {
    let mut lump = entities::write(entities);
    lump.push(0);
    lump
}

pub(super) fn too_large(passed: &Limit, format: Format) -> Diagnostic {
    let Limit { name, used, .. } = passed;
    let most = passed.format.unwrap_or_default();
    Diagnostic::error(
        "too-large",
        format!("the level has {used} {name}, and {format} holds {most}"),
    )
    .with_help("simplify it, or compile it for a game that has a larger format")
}

fn moving_up(passed: &Limit, small: Format, large: Format) -> Diagnostic {
    let Limit { name, used, .. } = passed;
    let most = passed.format.unwrap_or_default();
    Diagnostic::note("large-format", format!("the level is written as {large}, not {small}"))
        .with_note(format!("{name}: {used}, where {small} holds {most}"))
        .with_note(format!("today's engines load {large}, but id's original does not"))
}

/// The lumps whose records depend on the size of the format.
fn geometry<'a>(
    level: &'a Level,
    format: Format,
    choices: &Choices,
) -> (Container<'a>, provenance::Numbered) {
    let mut file = Container::new(format);
    let mut planes = Numbering::new(level.planes.len());
    let mut texinfos = Texinfos::new(level);
    let leaves = tree::write(level, &mut planes, &mut file);
    faces::write(level, choices, &mut planes, &mut texinfos, &mut file);
    if format.layout() == Layout::Quake2 {
        write_brushes(level, &mut planes, &mut texinfos, &mut file);
    }
    file.set_records(Lump::Texinfo, texinfos.records());
    file.set_records(Lump::Planes, planes.order().iter().map(|&it| plane(level.planes[it])));
    (file, provenance::Numbered { leaves, surfaces: texinfos.order().to_vec() })
}

fn write_brushes(
    level: &Level,
    planes: &mut Numbering<Plane>,
    texinfos: &mut Texinfos,
    file: &mut Container,
) {
    let brushes = level.brushes.iter().map(|brush| {
        let disk::Run(first, len) = brush.sides.into();
        [first, len, disk::to_quake2_contents(brush.contents) as u32]
    });
    file.set_records(Lump::Brushes, brushes);
    // Engines look up a side's texinfo without minding -1, so a bevel gets the first.
    let sides = level.brush_sides.iter().map(|side| disk::BrushSide {
        plane: planes.number(side.plane),
        texinfo: side.surface.map_or(0, |surface| texinfos.number(surface) as i32),
    });
    file.set_records(Lump::BrushSides, sides);
    let leaf_brushes = level.leaf_brushes.iter().map(|brush| disk::Index(brush.index() as u32));
    file.set_records(Lump::LeafBrushes, leaf_brushes);
}

/// The short cut that engines take for an axial plane is only right if its normal is positive.
fn plane(Plane { normal, dist }: Plane) -> disk::Plane {
    let axis = normal.abs().max_position();
    let kind = if normal == glam::Vec3::AXES[axis] { axis } else { 3 + axis };
    disk::Plane { normal: normal + 0.0, dist: dist + 0.0, kind: kind as u32 }
}
