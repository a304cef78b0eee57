//! Quake 2's .md2: keyframes, with skins in files of their own.

use glam::{Vec2, Vec3};
use world::mesh::MeshData;

use super::alias::{self, Frame};
use super::bytes::Bytes;
use super::companions::{Paint, Source};
use super::{Companions, damaged};
use crate::Diagnostic;

const VERSION: usize = 8;
const MOST_SKINS: usize = 32;

pub(super) fn read(bytes: &[u8], files: &mut Companions) -> Result<MeshData, Diagnostic> {
    let file = Bytes(bytes);
    let header = &mut file.at(4)?;
    let version = header.long()?;
    if version != VERSION {
        return Err(damaged(format!(
            "it is MD2 version {version}, and only {VERSION} can be read"
        )));
    }
    let size = Vec2::new(header.long()? as f32, header.long()? as f32).max(Vec2::ONE);
    let (frame_size, skins, points) = (header.long()?, header.long()?, header.long()?);
    let (uvs, triangles) = (header.long()?, header.long()?);
    let (_strips, frames) = (header.long()?, header.long()?);
    let mut section = || file.at(header.long()?);

    let names = section()?.list(skins.min(MOST_SKINS), |file| file.name(64))?;
    let uvs = section()?.list(uvs, |file| {
        let texel = [file.short()?, file.short()?].map(|side| f32::from(side as i16));
        Ok((Vec2::from(texel) + 0.5) / size)
    })?;
    let triangles = section()?.list(triangles, |file| {
        let points = [file.short()?, file.short()?, file.short()?];
        let places = [file.short()?, file.short()?, file.short()?];
        Ok([0, 1, 2].map(|n| (points[n], uvs.get(places[n]).copied().unwrap_or_default())))
    })?;
    let frames = section()?.list(frames, |file| {
        let frame = &mut Bytes(file.take(frame_size)?);
        let (scale, offset, name) = (frame.vector()?, frame.vector()?, frame.name(16)?);
        Ok(Frame { name, rate: alias::RATE, scale, offset, points: frame.records(points)? })
    })?;
    let mut data = alias::build(&triangles, &frames)?;

    // Players' models name no skin, and many others name one that they no longer use.
    let mut found: Vec<String> = names.iter().filter_map(|name| files.picture_for(name)).collect();
    if found.is_empty() {
        found = files.likely_skins();
        found.truncate(MOST_SKINS);
    }
    if found.is_empty() {
        found.push(names.into_iter().next().unwrap_or("skin".into()));
    }
    for name in found {
        let paint = Paint { source: Source::File(name), color: Vec3::ONE, holes: false };
        files.skin(&mut data, paint)?;
    }
    data.parts[0].finish.skins = 0..data.skins.len();
    Ok(data)
}
