//! Quake's .mdl: keyframes, with skins in the game's palette.

use std::ops::Range;

use glam::{Vec2, Vec3};
use world::mesh::{Clip, Finish, Mesh, MeshData, Part, Skin};
use world::{Bounds, Palette};

use super::alias::{self, Corner, Frame};
use super::bytes::Bytes;
use super::{Companions, damaged, limits};
use crate::Diagnostic;

const VERSION: usize = 6;
/// The flag of a model whose skin has holes.
const HOLEY: usize = 1 << 14;

/// A model as a game uses it.
pub struct Alias {
    /// It has a clip for each of the game's frames. A texel that glows has an alpha of 254.
    pub mesh: Mesh,
    /// For each of the game's skins: a loop of the mesh's, and the seconds that it lasts.
    pub skins: Vec<(Range<usize>, f32)>,
}

/// What a game's rules need to know of a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AliasHeader {
    /// Its trail, and whether it spins.
    pub flags: u32,
    /// Each that shows it is at its own place in a group of frames.
    pub is_out_of_step: bool,
    /// Of all its frames.
    pub bounds: Bounds,
}

impl AliasHeader {
    pub fn read(bytes: &[u8]) -> Result<Self, Diagnostic> {
        Ok(File::read(bytes)?.header)
    }
}

struct File<'a> {
    header: AliasHeader,
    size: [usize; 2],
    /// Each loop of pictures, with its seconds.
    skins: Vec<(Vec<&'a [u8]>, f32)>,
    triangles: Vec<[Corner; 3]>,
    groups: Vec<Vec<Frame<'a>>>,
}

impl<'a> File<'a> {
    fn read(bytes: &'a [u8]) -> Result<Self, Diagnostic> {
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
        let (sync, flags, _size) = (file.long()?, file.long()?, file.long()?);
        let texels = width.saturating_mul(height);
        if limits::TEXELS.check(texels.saturating_mul(skins))? == 0 {
            return Err(damaged("it has no skin"));
        }
        let skins = file.list(skins, |file| {
            let (count, seconds) = group(file)?;
            Ok((file.list(count, |file| file.take(texels))?, seconds))
        })?;
        let triangles =
            read_triangles(file, points, triangles, Vec2::new(width as f32, height as f32))?;
        let groups = file.list(frames, |file| frame_group(file, points, scale, offset))?;
        let points = groups.iter().flatten().flat_map(|frame| frame.points);
        let place = |&[x, y, z, _]: &[u8; 4]| Vec3::from([x, y, z].map(f32::from)) * scale + offset;
        let bounds = Bounds::around(points.map(place));
        let header = AliasHeader { flags: flags as u32, is_out_of_step: sync != 0, bounds };
        Ok(Self { header, size: [width, height], skins, triangles, groups })
    }

    /// `glow` is the alpha of a texel that glows.
    fn skin(&self, indices: &[u8], palette: &Palette, glow: u8) -> Skin {
        let color = |&index: &u8| {
            let [red, green, blue] = palette.colors[usize::from(index)];
            let alpha = match index {
                Palette::TRANSPARENT if self.header.flags as usize & HOLEY != 0 => 0,
                _ if u16::from(index) >= palette.first_fullbright => glow,
                _ => 255,
            };
            [red, green, blue, alpha]
        };
        let [width, height] = self.size.map(|side| side as u32);
        Skin { width, height, pixels: indices.iter().map(color).collect() }
    }

    fn mesh(&mut self) -> Result<MeshData, Diagnostic> {
        alias::build(&self.triangles, &self.groups.drain(..).flatten().collect::<Vec<_>>())
    }
}

pub fn read_alias(bytes: &[u8], palette: &Palette) -> Result<Alias, Diagnostic> {
    let mut file = File::read(bytes)?;
    let mut next = 0;
    let clips = file.groups.iter().filter(|group| !group.is_empty()).map(|group| {
        next += group.len();
        let (rate, frames) = (group[0].rate, next - group.len()..next);
        Clip { name: String::new(), frames, rate, seconds: group.len() as f32 / rate }
    });
    let mut data = MeshData { clips: clips.collect(), ..file.mesh()? };
    let mut skins = Vec::new();
    for (pictures, seconds) in &file.skins {
        skins.push((data.skins.len()..data.skins.len() + pictures.len(), *seconds));
        data.skins.extend(pictures.iter().map(|picture| file.skin(picture, palette, 254)));
    }
    data.parts[0].finish.skins = 0..data.skins.len();
    Ok(Alias { mesh: super::checked(data)?, skins })
}

/// As a prop. Of a skin that moves it has only the first picture.
pub(super) fn read(bytes: &[u8], files: &mut Companions) -> Result<MeshData, Diagnostic> {
    let mut file = File::read(bytes)?;
    let (mut data, palette) = (file.mesh()?, files.quake_palette());
    data.skins.extend(file.skins.iter().map(|(pictures, _)| file.skin(pictures[0], &palette, 255)));
    let [width, height] = file.size;
    split_off_glow(&mut data, |uv| {
        let [x, y] = [uv.x * width as f32, uv.y * height as f32].map(|side| side as usize);
        let index = file.skins[0].0[0][y.min(height - 1) * width + x.min(width - 1)];
        u16::from(index) >= palette.first_fullbright && index != Palette::TRANSPARENT
    });
    Ok(data)
}

/// The head of one picture, or of a loop of them: how many follow, and the seconds that they last.
pub(super) fn group(file: &mut Bytes) -> Result<(usize, f32), Diagnostic> {
    if file.long()? == 0 {
        return Ok((1, 0.1));
    }
    let count = file.long()?;
    match file.list(count, Bytes::float)?.last() {
        Some(&seconds) if seconds.is_normal() && seconds > 0.0 => Ok((count, seconds)),
        Some(_) => Ok((count, count as f32 * 0.1)),
        None => Err(damaged("a group of pictures is empty")),
    }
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
