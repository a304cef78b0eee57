//! From a level to the lumps of a file.

mod edges;
mod faces;
mod numbering;
mod sight;
mod tree;

use world::{Entity, Layout, Level, Plane};

use super::container::Container;
use super::format::{Lump, Size};
use super::limits::{Limit, measure};
use super::{Format, RGB_LIGHTING, brushlist, disk, loadable, looks, textures};
use crate::{Diagnostic, Log, entities, lit};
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
    pub limits: Vec<Limit>,
}

/// Writes `level` for its game. Planes and surfaces that nothing uses are left out.
pub fn write(level: &Level, size: Size, log: &mut Log) -> Result<Written, Diagnostic> {
    let target = level.game.target();
    let format = Format::of(level.game, size).ok_or_else(|| {
        Diagnostic::error("no-such-format", format!("{} has no such larger format", target.title))
    })?;
    // Writing takes milliseconds, so the way to learn whether a level fits is to try.
    let mut file = geometry(level, format);
    if !format.is_large()
        && let Some(passed) = measure(&file).into_iter().find(Limit::needs_large_format)
    {
        let large =
            Format::of(level.game, Size::Large).ok_or_else(|| too_large(&passed, format))?;
        log.push(moving_up(&passed, format, large));
        file = geometry(level, large);
    }

    let format = file.format;
    file.set(Lump::Entities, entity_lump(&level.entities));
    let mut lit = None;
    if target.colored_light {
        file.set(Lump::Lighting, level.luxels.as_flattened());
    } else {
        // Some engines scale the colour to the grey, and take that to be the brightest channel.
        let grey = level.luxels.iter().map(|&[red, green, blue]| red.max(green).max(blue));
        file.set(Lump::Lighting, grey.collect::<Vec<u8>>());
        if lit::has_color(&level.luxels) {
            file.add_extra(RGB_LIGHTING, level.luxels.as_flattened());
            lit = Some(lit::write(&level.luxels));
        }
    }
    match target.layout {
        Layout::Quake1 => {
            loadable::warn_of_long_values(&level.entities, log);
            file.set(Lump::Textures, textures::write(level, format, log));
            if !level.brushes.is_empty() {
                file.add_extra(brushlist::NAME, brushlist::write(level, format));
            }
        }
        Layout::Quake2 => faces::warn_of_long_names(level, log),
    }
    if let Some(looks) = looks::write(level, format) {
        file.add_extra(looks::NAME, looks);
    }
    Ok(Written { format, bsp: file.to_bytes()?, lit, limits: measure(&file) })
}

/// The .bsp in `bytes` with other entities. Every other lump stays as it is, known to us or not.
pub fn replace_entities(bytes: &[u8], entities: &[Entity]) -> Result<Written, Diagnostic> {
    let mut file = Container::parse(bytes, &mut Log::default())?;
    file.set(Lump::Entities, entity_lump(entities));
    Ok(Written { format: file.format, bsp: file.to_bytes()?, lit: None, limits: measure(&file) })
}

fn entity_lump(entities: &[Entity]) -> Vec<u8> {
    let mut lump = entities::write(entities);
    lump.push(0);
    lump
}

fn too_large(passed: &Limit, format: Format) -> Diagnostic {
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
fn geometry(level: &Level, format: Format) -> Container<'_> {
    let mut file = Container::new(format);
    let mut planes = Numbering::new(level.planes.len());
    let mut texinfos = Texinfos::new(level);
    tree::write(level, &mut planes, &mut file);
    faces::write(level, &mut planes, &mut texinfos, &mut file);
    if format.layout() == Layout::Quake2 {
        write_brushes(level, &mut planes, &mut texinfos, &mut file);
    }
    file.set_records(Lump::Texinfo, texinfos.into_records());
    file.set_records(Lump::Planes, planes.order().iter().map(|&it| plane(level.planes[it])));
    file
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
