//! 3D Studio's .3ds: a tree of chunks. Its objects stand as they were saved; its keyframer is not read.

use glam::{Mat3, Vec2, Vec3};
use rustc_hash::FxHashMap;
use world::mesh::{Finish, MeshData, Patch};

use super::bytes::Bytes;
use super::companions::Paint;
use super::{CREASE, Companions, damaged, limits};
use crate::Diagnostic;

const FLOAT_COLOR: usize = 0x0010;
const BYTE_COLOR: usize = 0x0011;
const EDITOR: usize = 0x3D3D;
const OBJECT: usize = 0x4000;
const MESH: usize = 0x4100;
const POINTS: usize = 0x4110;
const FACES: usize = 0x4120;
const FACES_OF_MATERIAL: usize = 0x4130;
const UVS: usize = 0x4140;
const AXES: usize = 0x4160;
const MATERIAL_NAME: usize = 0xA000;
const DIFFUSE: usize = 0xA020;
const TEXTURE: usize = 0xA200;
const FILE_NAME: usize = 0xA300;
const MATERIAL: usize = 0xAFFF;

type Materials = FxHashMap<String, Paint>;

pub(super) fn read(bytes: &[u8], files: &mut Companions) -> Result<MeshData, Diagnostic> {
    let editor = Chunks::of(Bytes(bytes).at(6)?)?.first(EDITOR);
    let editor = Chunks::of(editor.ok_or_else(|| damaged("it has no objects"))?)?;
    let materials = editor.all(MATERIAL).map(material).collect::<Result<Materials, _>>()?;
    let mut data = MeshData::default();
    for mut object in editor.all(OBJECT) {
        let _name = object.string()?;
        if let Some(mesh) = Chunks::of(object)?.first(MESH) {
            add_mesh(&Chunks::of(mesh)?, &materials, &mut data, files)?;
            limits::VERTICES.check(data.uvs.len())?;
        }
    }
    limits::TRIANGLES.check(data.triangle_count())?;
    Ok(data)
}

/// The kind and the contents of each chunk in a row.
struct Chunks<'a>(Vec<(usize, Bytes<'a>)>);

impl<'a> Chunks<'a> {
    fn of(mut bytes: Bytes<'a>) -> Result<Self, Diagnostic> {
        const HEADER: usize = 6;
        let mut chunks = Vec::new();
        while bytes.0.len() >= HEADER {
            let (kind, len) = (bytes.short()?, bytes.long()?);
            chunks.push((kind, Bytes(bytes.take(len.saturating_sub(HEADER))?)));
        }
        Ok(Self(chunks))
    }

    fn all(&self, kind: usize) -> impl Iterator<Item = Bytes<'a>> {
        self.0.iter().filter(move |chunk| chunk.0 == kind).map(|chunk| chunk.1)
    }

    fn first(&self, kind: usize) -> Option<Bytes<'a>> {
        self.all(kind).next()
    }

    fn inside(&self, kind: usize) -> Result<Self, Diagnostic> {
        Self::of(self.first(kind).unwrap_or(Bytes(&[])))
    }

    /// The list in a chunk that starts with its length, and what follows the list.
    fn list<T>(
        &self,
        kind: usize,
        read: impl FnMut(&mut Bytes<'a>) -> Result<T, Diagnostic>,
    ) -> Result<(Vec<T>, Bytes<'a>), Diagnostic> {
        let mut chunk = self.first(kind).unwrap_or(Bytes(&[0, 0]));
        let count = chunk.short()?;
        Ok((chunk.list(count, read)?, chunk))
    }
}

fn material(bytes: Bytes) -> Result<(String, Paint), Diagnostic> {
    let chunks = Chunks::of(bytes)?;
    let string = |chunk: Option<Bytes>| chunk?.string().ok();
    let colors = chunks.inside(DIFFUSE)?;
    let in_bytes = || Some(Vec3::from(colors.first(BYTE_COLOR)?.array::<3>().ok()?.map(f32::from)));
    let color = in_bytes()
        .map(|it| it / 255.0)
        .or(colors.first(FLOAT_COLOR).and_then(|mut it| it.vector().ok()));
    let texture = string(chunks.inside(TEXTURE)?.first(FILE_NAME)).filter(|name| !name.is_empty());
    Ok((string(chunks.first(MATERIAL_NAME)).unwrap_or_default(), Paint::of(texture, color)))
}

fn add_mesh(
    mesh: &Chunks,
    materials: &Materials,
    data: &mut MeshData,
    files: &mut Companions,
) -> Result<(), Diagnostic> {
    let (positions, _) = mesh.list(POINTS, Bytes::vector)?;
    let (uvs, _) = mesh.list(UVS, |it| Ok(Vec2::new(it.float()?, 1.0 - it.float()?)))?;
    let is_mirrored = mesh.first(AXES).is_some_and(|mut axes| {
        let axes = axes.list(3, Bytes::vector);
        axes.is_ok_and(|axes| Mat3::from_cols(axes[0], axes[1], axes[2]).determinant() < 0.0)
    });
    let (faces, rest) = mesh.list(FACES, |it| {
        let [a, b, c, _edges] = [it.short()?, it.short()?, it.short()?, it.short()?];
        Ok(Some(if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|corner| corner as u32)))
    })?;
    let mut add = |triangles: Vec<[u32; 3]>, paint: Option<&Paint>| {
        if !triangles.is_empty() {
            let skin = files.skin(data, paint.cloned().unwrap_or(Paint::of(None, None)))?;
            let patch = patch(&positions, &uvs, triangles);
            // Mirrored and badly wound objects are common, and modelling programs show both sides.
            data.add(patch, Finish { two_sided: true, ..Finish::of(skin) });
        }
        Ok::<(), Diagnostic>(())
    };
    let mut left = faces;
    for mut group in Chunks::of(rest)?.all(FACES_OF_MATERIAL) {
        let (name, count) = (group.string()?, group.short()?);
        let numbers = group.list(count, Bytes::short)?.into_iter();
        add(numbers.filter_map(|face| left.get_mut(face)?.take()).collect(), materials.get(&name))?;
    }
    add(left.into_iter().flatten().collect(), None)
}

/// With only the points that `triangles` use, since each face may have a material of its own.
fn patch(positions: &[Vec3], uvs: &[Vec2], mut triangles: Vec<[u32; 3]>) -> Patch {
    triangles.retain(|corners| corners.iter().all(|&corner| (corner as usize) < positions.len()));
    let (mut patch, mut numbers) = (Patch::default(), FxHashMap::default());
    for corner in triangles.as_flattened_mut() {
        *corner = *numbers.entry(*corner as usize).or_insert_with_key(|&point| {
            patch.positions.push(positions[point]);
            patch.uvs.push(uvs.get(point).copied().unwrap_or_default());
            patch.positions.len() as u32 - 1
        });
    }
    Patch { triangles, crease: CREASE, ..patch }
}
