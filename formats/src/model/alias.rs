//! What MDL and MD2 share: keyframes of one byte an axis, which their names sort into clips.

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;
use world::mesh::{Clip, Finish, MeshData, Part};

use super::{damaged, limits};
use crate::Diagnostic;

/// Frames a second, in both games.
pub(super) const RATE: f32 = 10.0;

pub(super) struct Frame<'a> {
    pub name: String,
    pub rate: f32,
    pub scale: Vec3,
    pub offset: Vec3,
    /// x, y, z and the number of a normal. Those normals are coarse, so we work out our own.
    pub points: &'a [[u8; 4]],
}

/// The number of a point in each frame, and a place on the skin.
pub(super) type Corner = (usize, Vec2);

/// A mesh of one part, with no skins yet. The `triangles` are clockwise, as in the files.
pub(super) fn build(triangles: &[[Corner; 3]], frames: &[Frame]) -> Result<MeshData, Diagnostic> {
    limits::TRIANGLES.check(triangles.len())?;
    let points = frames.first().map_or(0, |frame| frame.points.len());
    if triangles.as_flattened().iter().any(|corner| corner.0 >= points) {
        return Err(damaged("a triangle's vertex is not there"));
    }
    let mut data = MeshData { clips: clips(frames), ..MeshData::default() };
    let (mut sources, mut numbers) = (Vec::new(), FxHashMap::default());
    let mut vertex = |(point, uv): Corner| {
        *numbers.entry((point, uv.to_array().map(f32::to_bits))).or_insert_with(|| {
            sources.push(point);
            data.uvs.push(uv);
            sources.len() as u32 - 1
        })
    };
    let turned = triangles.iter().map(|&[a, b, c]| [a, c, b].map(&mut vertex)).collect();
    limits::VERTICES.check(sources.len().max(triangles.len() / 4).saturating_mul(frames.len()))?;
    data.parts.push(Part { vertices: 0..sources.len(), triangles: turned, finish: Finish::of(0) });
    for frame in frames {
        let place = |point: usize| {
            let [x, y, z, _] = frame.points[point].map(f32::from);
            Vec3::new(x, y, z) * frame.scale + frame.offset
        };
        let mut normals = vec![Vec3::ZERO; points];
        for corners in triangles {
            let [a, b, c] = corners.map(|corner| place(corner.0));
            let normal = (c - a).cross(b - a);
            corners.iter().for_each(|corner| normals[corner.0] += normal);
        }
        data.positions.extend(sources.iter().map(|&point| place(point)));
        data.normals.extend(sources.iter().map(|&point| normals[point].normalize_or(Vec3::Z)));
    }
    Ok(data)
}

/// `run1`, `run2` and `run3` are the clip `run`; `pain101` and `pain201` start `pain1` and `pain2`.
fn clips(frames: &[Frame]) -> Vec<Clip> {
    fn stem(name: &str) -> &str {
        let letters = name.find(|c: char| c.is_ascii_digit()).unwrap_or(name.len());
        let digits = name[letters..].bytes().take_while(u8::is_ascii_digit).count();
        let numbered = digits == 3 && !name[letters..].starts_with('0');
        let is_plain_count = name[..letters].trim_end_matches(['_', ' ']) == "frame";
        name[..letters + usize::from(numbered && !is_plain_count)].trim_end_matches(['_', ' ', '.'])
    }
    if frames.len() < 2 {
        return Vec::new();
    }
    let mut next = 0;
    let clip = |run: &[Frame]| {
        next += run.len();
        let (name, rate) = (stem(&run[0].name).to_owned(), run[0].rate);
        Clip { name, frames: next - run.len()..next, rate, seconds: run.len() as f32 / rate }
    };
    frames.chunk_by(|a, b| stem(&a.name) == stem(&b.name)).map(clip).collect()
}
