//! Faces, with their textures.

use glam::Vec4;
use rustc_hash::FxHashMap;
use world::{Face, Id, Layout, LevelData, NO_STYLE, Surface, SurfaceFlags, Texture};

use super::check_overlap;
use crate::bsp::container::Container;
use crate::bsp::format::Lump;
use crate::bsp::looks::Looks;
use crate::bsp::{damaged, disk, lighting, textures};
use crate::{Diagnostic, Log, text};

pub(super) fn read(
    file: &Container,
    looks: Option<Looks>,
    level: &mut LevelData,
    log: &mut Log,
) -> Result<(), Diagnostic> {
    let texinfos: Vec<disk::Texinfo> = file.records(Lump::Texinfo)?;
    let Looks { palette, textures } = looks.unwrap_or_else(|| Looks::usual(level.game));
    level.palette = palette;
    match file.format.layout() {
        Layout::Quake1 => quake1_surfaces(file, &texinfos, level)?,
        Layout::Quake2 => quake2_surfaces(&texinfos, textures, level)?,
    }
    level.vertices = file.records(Lump::Vertices)?.into();
    read_corners(file, level)?;

    let faces: Vec<disk::Face> = file.records(Lump::Faces)?;
    check_overlap("edges", faces.iter().map(|face| face.edges.1 as usize), level.corners.len())?;
    level.faces.push_all(faces.iter().map(|record| Face {
        plane: Id::new(record.plane as usize),
        back: record.back != 0,
        corners: record.edges.span(),
        surface: Id::new(record.texinfo as usize),
        styles: [NO_STYLE; 4],
        lightmap: None,
        own_lightmap: None,
        line: 0,
    }));
    lighting::read(file, &faces, &texinfos, level, log);
    Ok(())
}

fn quake1_surfaces(
    file: &Container,
    texinfos: &[disk::Texinfo],
    level: &mut LevelData,
) -> Result<(), Diagnostic> {
    level.textures = textures::read(file.lump(Lump::Textures), file.format)?.into();
    let count = level.textures.len();
    for texinfo in texinfos {
        let texture = Id::new(count.min(texinfo.texture as usize));
        if texture.index() == level.textures.len() {
            level.textures.push(textures::blank(""));
        }
        let flags = match level.textures[texture].name.as_str() {
            // A texture that went missing took its name along: it was sky or liquid.
            "" if texinfo.flags & disk::Texinfo::SPECIAL != 0 => SurfaceFlags::WARP,
            name => level.game.target().look(name),
        };
        let axes = texinfo.axes.map(Vec4::from);
        level.surfaces.push(Surface { axes, texture, flags, value: 0 });
    }
    Ok(())
}

fn quake2_surfaces(
    texinfos: &[disk::Texinfo],
    carried: Vec<Texture>,
    level: &mut LevelData,
) -> Result<(), Diagnostic> {
    let mut carried: FxHashMap<String, Texture> =
        carried.into_iter().map(|texture| (texture.name.clone(), texture)).collect();
    let mut by_name = FxHashMap::default();
    for texinfo in texinfos {
        textures::check_count(level.textures.len())?;
        let texture = *by_name.entry(text::name(&texinfo.name)).or_insert_with_key(|name| {
            let texture = carried.remove(name);
            level.textures.push(texture.unwrap_or_else(|| textures::blank(name)))
        });
        level.surfaces.push(Surface {
            axes: texinfo.axes.map(Vec4::from),
            texture,
            flags: SurfaceFlags::from_bits_retain(texinfo.flags),
            value: texinfo.value,
        });
    }
    for (texinfo, surface) in texinfos.iter().zip(level.surfaces.iter()) {
        if let Some(next) = level.surfaces.get(texinfo.next as usize)
            && next.texture != surface.texture
        {
            level.textures[surface.texture].next_frame = Some(next.texture);
        }
    }
    Ok(())
}

/// A face's corners are where its edges start. A negative edge is walked backwards.
fn read_corners(file: &Container, level: &mut LevelData) -> Result<(), Diagnostic> {
    let edges: Vec<[disk::Index; 2]> = file.records(Lump::Edges)?;
    for number in file.records::<i32>(Lump::FaceEdges)? {
        let edge = edges.get(number.unsigned_abs() as usize);
        let start = edge.map(|edge| edge[usize::from(number < 0)].0 as usize);
        let start = start.filter(|&vertex| vertex < level.vertices.len());
        let start = start.ok_or_else(|| damaged(format!("edge {number} leads nowhere")))?;
        level.corners.push(Id::new(start));
    }
    Ok(())
}
