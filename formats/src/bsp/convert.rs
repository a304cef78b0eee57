//! From one format to another of the same layout. Lumps that both have alike keep their bytes.

use std::sync::Arc;

use world::{Layout, Level, Palette};

use super::container::Container;
use super::format::Lump;
use super::limits::{Limit, measure};
use super::read::tree::widen;
use super::record::Record;
use super::write::too_large;
use super::{Choices, Format, Written, damaged, disk, lighting, read, textures};
use crate::indexed::{Indexer, Style};
use crate::{Diagnostic, Log, palette};

/// The .bsp in `bytes` as a file of `format`. Its clip hulls stay those of its own game.
pub fn convert(bytes: &[u8], format: Format, log: &mut Log) -> Result<Written, Diagnostic> {
    let mut level = read(bytes, log)?.level.into_data();
    let (old, mut new) = (Container::parse(bytes, log)?, Container::parse(bytes, log)?);
    let (from, to) = (old.format.game().target(), format.game().target());
    if from.layout != to.layout {
        let message = format!("a level of {} cannot be written as {format}", from.title);
        let help = "decompile it, and compile the map for the other game";
        return Err(Diagnostic::error("no-such-format", message).with_help(help));
    }
    if from.hulls != to.hulls {
        let message =
            format!("its clip hulls are for the boxes of {}, not of {}", from.title, to.title);
        log.push(Diagnostic::warning("other-hulls", message).with_help("compile its map again"));
    }

    new.format = format;
    let widened = |children: &mut [i32], count| {
        children.iter_mut().for_each(|child| *child = widen(*child, count, old.format));
    };
    let is_quake1 = from.layout == Layout::Quake1;
    let (nodes, clip_nodes) =
        (if is_quake1 { level.nodes.len() } else { 0 }, level.clip_nodes.len());
    recode(&old, &mut new, Lump::Nodes, |it: &mut disk::Node| widened(&mut it.children, nodes))?;
    recode(&old, &mut new, Lump::ClipNodes, |it: &mut disk::ClipNode| {
        widened(&mut it.children, clip_nodes)
    })?;
    recode(&old, &mut new, Lump::Leaves, |_: &mut disk::Leaf| {})?;
    recode(&old, &mut new, Lump::Faces, |_: &mut disk::Face| {})?;
    recode(&old, &mut new, Lump::BrushSides, |_: &mut disk::BrushSide| {})?;
    for lump in [Lump::LeafFaces, Lump::LeafBrushes, Lump::Edges] {
        recode(&old, &mut new, lump, |_: &mut disk::Index| {})?;
    }
    recode(&old, &mut new, Lump::Models, |it: &mut disk::Model| {
        let player = it.hulls[0];
        it.hulls[from.hulls.len().min(to.hulls.len())..to.hulls.len()].fill(player);
    })?;
    if let Some(passed) = measure(&new).into_iter().find(Limit::needs_large_format)
        && !format.is_large()
    {
        return Err(too_large(&passed, format));
    }
    if (from.colored_light, from.own_palettes) == (to.colored_light, to.own_palettes) {
        return Written::of(&new, lighting::Sidecars::default());
    }

    let mut indexer = Indexer::new(palette::QUAKE);
    let recolored = textures::replace(old.lump(Lump::Textures), format, |name, _| {
        let mut texture =
            level.textures.iter().find(|it| it.name == name && !it.placeholder)?.clone();
        match texture.palette.take() {
            Some(own) => indexer.remap(&mut texture, &own, Style::for_name(name).hole),
            None => {
                texture.palette =
                    Some(Arc::new(Palette { first_fullbright: 256, ..level.palette.clone() }))
            }
        }
        Some(texture)
    })?;
    level.game = format.game();
    level.models.iter_mut().for_each(|model| model.hulls.clear());
    let level = Level::new(level).map_err(damaged)?;
    new.set(Lump::Textures, recolored);
    let sidecars = lighting::write(&level, &Choices::default(), &mut new)?;
    Written::of(&new, sidecars)
}

fn recode<T: Record>(
    old: &Container,
    new: &mut Container,
    lump: Lump,
    change: impl FnMut(&mut T),
) -> Result<(), Diagnostic> {
    let mut records: Vec<T> = old.records(lump)?;
    records.iter_mut().for_each(change);
    new.set_records(lump, records);
    Ok(())
}
