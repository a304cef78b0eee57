//! Wavefront's .obj and .mtl.

use std::cell::RefCell;
use std::path::Path;

use glam::{Vec2, Vec3};
use world::mesh::{Finish, MeshData, Patch};

use super::companions::Paint;
use super::{CREASE, Companions, damaged, limits};
use crate::{Diagnostic, text};

pub(super) fn read(bytes: &[u8], files: &mut Companions) -> Result<MeshData, Diagnostic> {
    let source = plain(bytes);
    let faces = source.lines().filter_map(|line| line.trim_start().strip_prefix("f "));
    limits::TRIANGLES.check(faces.map(|it| it.split_whitespace().skip(2).count()).sum())?;
    let (mut rest, shared) = (source.as_bytes(), RefCell::new(files));
    let library = |name: &Path| library(&name.to_string_lossy(), &mut shared.borrow_mut());
    let read = tobj::load_obj_buf(&mut rest, &tobj::GPU_LOAD_OPTIONS, library);
    let (models, materials) = read.map_err(|cause| {
        let line = source[..source.len() - rest.len()].lines().count();
        damaged(cause).at_line(line as u32)
    })?;
    let (files, materials) = (shared.into_inner(), materials.unwrap_or_default());
    let mut data = MeshData::default();
    for tobj::Model { mesh, .. } in models {
        let material = mesh.material_id.and_then(|number| materials.get(number));
        let texture = material.and_then(|it| it.diffuse_texture.as_deref()).map(without_options);
        let color = material.and_then(|it| it.diffuse).map(Vec3::from);
        let skin = files.skin(&mut data, Paint::of(texture, color))?;
        let vectors = |all: &[f32]| all.as_chunks().0.iter().map(|&it| Vec3::from(it)).collect();
        let uvs = mesh.texcoords.as_chunks().0.iter();
        let patch = Patch {
            positions: vectors(&mesh.positions),
            normals: vectors(&mesh.normals),
            uvs: uvs.map(|&[u, v]| Vec2::new(u, 1.0 - v)).collect(),
            weights: Vec::new(),
            triangles: mesh.indices.as_chunks().0.to_vec(),
            crease: CREASE,
        };
        // The format does not say which sides show, and modelling programs show both.
        data.add(patch, Finish { two_sided: true, ..Finish::of(skin) });
    }
    Ok(data)
}

/// UTF-8, with one line for each statement.
fn plain(bytes: &[u8]) -> String {
    text::read(bytes).replace("\\\n", " ").replace('\t', " ")
}

fn library(name: &str, files: &mut Companions) -> tobj::MTLLoadResult {
    let bytes = files.file(name).or_else(|| files.file(&format!("{}.mtl", files.stem())));
    let read = bytes.ok_or(tobj::LoadError::OpenFileFailed).and_then(|bytes| {
        // Only what we draw, so that an odd value of anything else is no fault.
        let source = plain(&bytes);
        let is_used =
            |line: &&str| ["newmtl ", "Kd ", "map_Kd "].iter().any(|it| line.starts_with(it));
        let used: Vec<_> = source.lines().map(str::trim).filter(is_used).map(in_full).collect();
        tobj::load_mtl_buf(&mut used.join("\n").as_bytes())
    });
    read.inspect_err(|cause| {
        files.warn("missing-skin", format!("cannot read the materials in `{name}`: {cause}"));
    })
}

/// A colour's green and blue may be left out, and are then its red. `tobj` panics on that.
fn in_full(statement: &str) -> String {
    match statement.split_whitespace().collect::<Vec<_>>()[..] {
        ["Kd", red] => format!("Kd {red} {red} {red}"),
        ["Kd", red, green] => format!("Kd {red} {green} {red}"),
        _ => statement.to_owned(),
    }
}

/// `-s 1 1 1 -clamp on old wood.png` is `old wood.png`.
fn without_options(statement: &str) -> String {
    let is_option = |word: &&str| {
        word.starts_with('-') || matches!(*word, "on" | "off") || word.parse::<f32>().is_ok()
    };
    let has_options = statement.starts_with('-');
    let words = statement.split(' ').skip_while(|word| has_options && is_option(word));
    words.collect::<Vec<_>>().join(" ").trim_matches('"').to_owned()
}
