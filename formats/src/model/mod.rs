//! Models: 3DS, OBJ, glTF, MDL, MD2 and MD5, each read into the one [`Mesh`].

mod alias;
mod bytes;
mod companions;
mod gltf;
mod limits;
mod md2;
mod md5;
mod mdl;
mod obj;
pub mod sprite;
mod three_ds;

pub use self::mdl::{Alias, AliasHeader, read_alias};

use std::path::Path;

use glam::{Mat3, Quat, Vec3};
use world::Bounds;
use world::mesh::{Finish, Mesh, MeshData, Patch, Posed, Skin};

use self::companions::Companions;
use crate::search::TextureSearch;
use crate::{Diagnostic, Log};

/// A player, 56 units tall, is 1.75 metres.
const UNITS_PER_METRE: f32 = 32.0;
/// A model no longer than this could hardly be seen in our units, so it is taken to be in metres.
const LONGEST_IN_METRES: f32 = 12.0;
/// Where a file has no normals, faces that meet at less than this many degrees are shaded as one.
const CREASE: f32 = 50.0;

/// The model of this name on the search path, or else among those built in. `None` if there is
/// neither. Its textures and animations are looked for beside it.
pub fn find(
    name: &str,
    search: &mut TextureSearch,
    log: &mut Log,
) -> Option<Result<Mesh, Diagnostic>> {
    let Some((path, bytes)) = companions::by_any_tail(name, search, log) else {
        return search.builtin_model(name).map(checked);
    };
    Some(
        log.in_file(Path::new(&path), |log| read(&bytes, &mut Companions::new(&path, search, log))),
    )
}

/// What stands in for a model that cannot be had: a chequered box.
pub fn placeholder() -> Mesh {
    let color = |at: u32| if (at / 4 + at / 64).is_multiple_of(2) { 255 } else { 30 };
    let pixels = (0..256).map(|at| [color(at), 20, color(at), 255]).collect();
    let mut patch = Patch::default();
    for (side, out) in (0..).zip([Vec3::AXES, Vec3::AXES.map(|axis| -axis)].concat()) {
        let across = Vec3::new(out.z, out.x, out.y);
        for (u, v) in [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)] {
            patch.positions.push((out + across * u + out.cross(across) * v + Vec3::Z) * 12.0);
            patch.uvs.push(glam::vec2(u, v) * 0.5 + 0.5);
        }
        patch.triangles.extend([[0, 1, 2], [0, 2, 3]].map(|it| it.map(|n| side * 4 + n)));
    }
    let mut data = MeshData::default();
    data.skins.push(Skin { width: 16, height: 16, pixels });
    data.add(patch, Finish::of(0));
    Mesh::new(data).expect("a box is a sound mesh")
}

fn read(bytes: &[u8], files: &mut Companions) -> Result<Mesh, Diagnostic> {
    // Each turn takes the format's front to +x, and its up to +z.
    let y_up = Quat::from_mat3(&Mat3::from_cols(Vec3::Y, Vec3::Z, Vec3::X));
    let z_up = Quat::from_rotation_z(90f32.to_radians());
    match (bytes, files.ending()) {
        ([], _) => Err(damaged("the file is empty")),
        ([b'I', b'D', b'P', b'O', ..], _) => checked(mdl::read(bytes, files)?),
        ([b'I', b'D', b'P', b'2', ..], _) => checked(md2::read(bytes, files)?),
        ([b'g', b'l', b'T', b'F', ..], _) | (_, "gltf") => fitted(gltf::read(bytes, files)?, y_up),
        (_, "md5mesh") => checked(md5::read(bytes, files)?),
        (_, "obj") => fitted(obj::read(bytes, files)?, y_up),
        ([b'M', b'M', ..], _) => fitted(three_ds::read(bytes, files)?, z_up),
        _ => Err(damaged("this is not a model of a known kind")
            .with_help("save it as glTF, OBJ, 3DS, Quake's MDL, MD2 or MD5")),
    }
}

fn checked(data: MeshData) -> Result<Mesh, Diagnostic> {
    Mesh::new(data).map_err(damaged)
}

/// Brings a model from a modelling program's axes and units to ours.
fn fitted(data: MeshData, turn: Quat) -> Result<Mesh, Diagnostic> {
    let mesh = checked(data)?;
    let mut rest = Posed::default();
    mesh.pose(&[], &mut rest);
    let longest = Bounds::around(rest.positions.iter().copied()).size().max_element();
    let mut data = mesh.into_data();
    if data.clips.is_empty() {
        (data.positions, data.normals, data.skeleton) = (rest.positions, rest.normals, None);
    }
    data.transform(turn, if longest <= LONGEST_IN_METRES { UNITS_PER_METRE } else { 1.0 });
    checked(data)
}

fn damaged(cause: impl ToString) -> Diagnostic {
    Diagnostic::error("bad-model", cause.to_string())
}
