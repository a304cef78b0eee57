//! Quake's .mdl: keyframes, with skins in the game's palette.

use glam::{Vec2, Vec3};
use world::Palette;
use world::mesh::{Finish, MeshData, Part, Skin};

use super::alias::{self, Corner, Frame};
use super::bytes::Bytes;
use super::{Companions, damaged, limits};
use crate::Diagnostic;

const VERSION: usize = 6;
/// The flag of a model whose skin has holes.
const HOLEY: usize = 1 << 14;

pub(super) fn read(bytes: &[u8], files: &mut Companions) -> Result<MeshData, Diagnostic> {
    let file = &mut Bytes(bytes).at(4)?;
    let version = file.long()?;
    if version != VERSION {
        return Err(damaged(format!(
            "it is MDL version {version}, and only {VERSION} can be read"
        )));
    }
    let (scale, offset) = (file.vector()?, file.vector()?);
    let _radius_and_eye = file.take(16)?;
    let (skins, width, height) = (file.long()?, file.long()?, file.long()?);
    let (points, triangles, frames) = (file.long()?, file.long()?, file.long()?);
    let (_sync, flags, _size) = (file.long()?, file.long()?, file.long()?);
    let texels = width.saturating_mul(height);
    if limits::TEXELS.check(texels.saturating_mul(skins))? == 0 {
        return Err(damaged("it has no skin"));
    }
    let skins = file.list(skins, |file| skin(file, texels))?;
    let size = Vec2::new(width as f32, height as f32);
    let triangles = read_triangles(file, points, triangles, size)?;
    let groups = file.list(frames, |file| frame_group(file, points, scale, offset))?;
    let mut data = alias::build(&triangles, &groups.into_iter().flatten().collect::<Vec<_>>())?;

    let palette = files.quake_palette();
    let color = |&index: &u8| {
        let [red, green, blue] = palette.colors[usize::from(index)];
        let is_hole = flags & HOLEY != 0 && index == Palette::TRANSPARENT;
        [red, green, blue, if is_hole { 0 } else { 255 }]
    };
    for skin in &skins {
        let pixels = skin.iter().map(color).collect();
        data.skins.push(Skin { width: width as u32, height: height as u32, pixels });
    }
    split_off_glow(&mut data, |uv| {
        let [x, y] = (uv * size).to_array().map(|side| side as usize);
        let index = skins[0][y.min(height - 1) * width + x.min(width - 1)];
        u16::from(index) >= palette.first_fullbright && index != Palette::TRANSPARENT
    });
    Ok(data)
}

/// Of a skin that moves, only the first picture.
fn skin<'a>(file: &mut Bytes<'a>, texels: usize) -> Result<&'a [u8], Diagnostic> {
    if file.long()? == 0 {
        return file.take(texels);
    }
    let count = file.long()?;
    let _times = file.records::<4>(count)?;
    Bytes(file.take(texels.saturating_mul(count))?).take(texels)
}

fn read_triangles(
    file: &mut Bytes,
    points: usize,
    triangles: usize,
    size: Vec2,
) -> Result<Vec<[Corner; 3]>, Diagnostic> {
    let places = file.list(points, |file| {
        let on_seam = file.long()? != 0;
        Ok((on_seam, Vec2::new(file.long()? as i32 as f32, file.long()? as i32 as f32)))
    })?;
    file.list(triangles, |file| {
        // The skin's left half is the front, its right half the back, and the seam is in both.
        let is_back = file.long()? == 0;
        Ok([file.long()?, file.long()?, file.long()?].map(|point| {
            let (on_seam, texel) = places.get(point).copied().unwrap_or_default();
            let shift = if on_seam && is_back { (size.x / 2.0).floor() } else { 0.0 };
            (point, (texel + Vec2::new(shift + 0.5, 0.5)) / size)
        }))
    })
}

fn frame_group<'a>(
    file: &mut Bytes<'a>,
    points: usize,
    scale: Vec3,
    offset: Vec3,
) -> Result<Vec<Frame<'a>>, Diagnostic> {
    let (mut count, mut rate) = (1, alias::RATE);
    if file.long()? != 0 {
        count = file.long()?;
        let _bounds = file.take(8)?;
        let ends = file.list(count, Bytes::float)?;
        let own_rate = ends.last().map(|seconds| count as f32 / seconds);
        rate = own_rate.filter(|rate| (0.1..=60.0).contains(rate)).unwrap_or(rate);
    }
    file.list(count, |file| {
        let _bounds = file.take(8)?;
        Ok(Frame { name: file.name(16)?, rate, scale, offset, points: file.records(points)? })
    })
}

/// Light is laid on whole parts, so the triangles that mostly glow become a part of their own.
fn split_off_glow(data: &mut MeshData, glows: impl Fn(Vec2) -> bool) {
    let Some(Part { vertices, triangles, finish }) = data.parts.pop() else { return };
    let (glowing, lit): (Vec<_>, Vec<_>) = triangles.into_iter().partition(|corners| {
        let uvs = corners.map(|corner| data.uvs[corner as usize]);
        let middle = uvs.iter().sum::<Vec2>() / 3.0;
        glows(middle) && uvs.iter().filter(|uv| glows(uv.midpoint(middle))).count() >= 2
    });
    for (triangles, fullbright) in [(lit, false), (glowing, true)] {
        let finish = Finish { skins: 0..data.skins.len(), fullbright, ..finish };
        if !triangles.is_empty() {
            data.parts.push(Part { vertices: vertices.clone(), triangles, finish });
        }
    }
}
