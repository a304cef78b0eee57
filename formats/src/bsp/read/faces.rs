//! Faces, with their textures and their light.

use glam::Vec4;
use rustc_hash::FxHashMap;
use world::{Face, Id, Layout, LevelData, NO_STYLE, Surface, SurfaceFlags, Texture};

use super::check_overlap;
use crate::bsp::container::Container;
use crate::bsp::format::Lump;
use crate::bsp::looks::Looks;
use crate::bsp::{RGB_LIGHTING, bad_extra, damaged, disk, textures};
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
    level.luxels = read_luxels(file, log);

    let faces: Vec<disk::Face> = file.records(Lump::Faces)?;
    check_overlap("edges", faces.iter().map(|face| face.edges.1 as usize), level.corners.len())?;
    let mut lost = 0;
    for record in faces {
        let mut face = Face {
            plane: Id::new(record.plane as usize),
            back: record.back != 0,
            corners: record.edges.span(),
            surface: Id::new(record.texinfo as usize),
            styles: record.styles,
            lightmap: None,
            line: 0,
        };
        if !level.luxels.is_empty() && claims_light(&record, &texinfos, file.format.layout()) {
            face.lightmap = lightmap(level, &face, record.lightmap as u32);
            lost += usize::from(face.lightmap.is_none());
        }
        if face.lightmap.is_none() {
            face.styles = [NO_STYLE; 4];
        }
        level.faces.push(face);
    }
    if lost > 0 {
        let message = format!("{lost} faces have a lightmap outside the lighting; they get none");
        log.push(Diagnostic::warning("bad-lightmap", message));
    }
    if level.faces.iter().all(|face| face.lightmap.is_none()) {
        level.luxels.clear();
    }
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

fn read_luxels(file: &Container, log: &mut Log) -> Vec<[u8; 3]> {
    let lighting = file.lump(Lump::Lighting);
    if file.format.game().target().colored_light {
        return lighting.as_chunks().0.to_vec();
    }
    match file.extra(RGB_LIGHTING) {
        Some(colored) if lighting.is_empty() || colored.len() == 3 * lighting.len() => {
            return colored.as_chunks().0.to_vec();
        }
        Some(_) => log.push(bad_extra(RGB_LIGHTING)),
        None => {}
    }
    lighting.iter().map(|&grey| [grey; 3]).collect()
}

/// id's tools leave zeros in the faces that they skip, which reads as style 0 four times over.
fn claims_light(face: &disk::Face, texinfos: &[disk::Texinfo], layout: Layout) -> bool {
    let unlit = match layout {
        Layout::Quake1 => disk::Texinfo::SPECIAL,
        Layout::Quake2 => SurfaceFlags::SKY.bits(),
    };
    let takes_light = texinfos.get(face.texinfo as usize).is_some_and(|it| it.flags & unlit == 0);
    takes_light && face.lightmap != -1 && face.styles[0] != NO_STYLE && face.styles != [0; 4]
}

/// The first luxel of the lightmap at `offset`, if all of it is there.
fn lightmap(level: &LevelData, face: &Face, offset: u32) -> Option<u32> {
    let first = match level.game.target().colored_light {
        false => offset,
        true => offset.is_multiple_of(3).then_some(offset / 3)?,
    };
    level.corners.get(face.corners.range())?;
    let count = level.lightmap_extent(face).count().saturating_mul(face.style_count());
    (count.saturating_add(first as usize) <= level.luxels.len()).then_some(first)
}
