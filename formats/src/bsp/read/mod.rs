//! From the lumps of a file to a level.
//!
//! What engines put up with is repaired here. Indices that are out of range are left for
//! [`Level::new`] to refuse, so nothing here may index by one.

mod brushes;
mod faces;
pub(super) mod tree;

use world::{Entity, Layout, Level, LevelData, Plane};

use super::container::Container;
use super::format::Lump;
use super::{Bsp, brushlist, damaged, disk, looks};
use crate::{Diagnostic, Log, entities};

/// Reads a .bsp of any [`Format`](super::Format), with no help from other files.
///
/// Textures that it does not hold are blank placeholders; [`load`](super::load) looks for them.
pub fn read(bytes: &[u8], log: &mut Log) -> Result<Bsp, Diagnostic> {
    let file = Container::parse(bytes, log)?;
    let planes = file.records::<disk::Plane>(Lump::Planes)?.into_iter();
    let mut level = LevelData {
        game: file.format.game(),
        entities: read_entities(file.lump(Lump::Entities))?,
        planes: planes.map(|plane| Plane::new(plane.normal, plane.dist)).collect(),
        files: super::files::read(&file, log),
        ..LevelData::default()
    };
    let looks = looks::read(&file, log);
    let has_palette = looks.is_some();
    faces::read(&file, looks, &mut level, log)?;
    tree::read(&file, &mut level)?;
    match file.format.layout() {
        Layout::Quake2 => brushes::read(&file, &mut level)?,
        Layout::Quake1 => {
            let lump = file.extra(brushlist::NAME).unwrap_or_default();
            if brushlist::read(lump, file.format, &mut level).is_none() {
                log.push(super::bad_extra(brushlist::NAME));
            }
        }
    }
    let level = Level::new(level).map_err(damaged)?;
    Ok(Bsp { format: file.format, level, has_palette })
}

fn read_entities(lump: &[u8]) -> Result<Vec<Entity>, Diagnostic> {
    if lump.first().is_none_or(|&byte| byte == 0) {
        return Ok(vec![Entity::new("worldspawn")]);
    }
    // Its lines are not the file's, and a player can do nothing about a mapper's duplicate key.
    entities::parse(lump, &mut Log::default()).map_err(|error| {
        let line = error.line.map_or(String::new(), |line| format!("line {line} of "));
        damaged(format!("in {line}its entities, {}", error.message))
    })
}

/// Refuses runs that overlap far more than in any real file: a small one could take for ever.
fn check_overlap(
    what: &str,
    lengths: impl Iterator<Item = usize>,
    table: usize,
) -> Result<(), Diagnostic> {
    match lengths.fold(0, usize::saturating_add) <= table.saturating_mul(16) {
        true => Ok(()),
        false => Err(damaged(format!("it names more {what} than it holds"))),
    }
}
