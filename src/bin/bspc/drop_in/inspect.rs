//! `bsputil` and `bspinfo`.

use std::fmt::Write;
use std::path::Path;

use bspc::Detail;
use formats::bsp::{self, Carried, lumps};
use formats::wad::Wad;
use formats::{Diagnostic, Log, entities, file};
use glam::Vec3;
use halfspace::cli::{output, terminal};
use world::{Level, Texture};

use super::flags::{Effect, Given};
use super::put;
use crate::convert::{self, Kind};
use crate::decompile;

pub fn bspinfo(given: &Given, log: &mut Log) -> Result<(), Diagnostic> {
    for path in given.files.iter().map(|path| path.with_extension("bsp")) {
        let text = log.in_file(&path, |log| {
            let bytes = file::read(&path)?;
            let mut text =
                format!("{}\nbsp version: {}\n", path.display(), bsp::read(&bytes, log)?.format);
            for limit in bsp::limits(&bytes)? {
                _ = writeln!(text, "{:>9} {}", limit.used, limit.name);
            }
            for (heading, lumps) in ["lumps", "BSPX lumps"].into_iter().zip(lumps::list(&bytes)?) {
                _ = writeln!(text, "{heading}, in bytes:");
                lumps.iter().for_each(|(name, size)| _ = writeln!(text, "{size:>9} {name}"));
            }
            Ok(text)
        })?;
        terminal::print(&text)?;
    }
    Ok(())
}

/// Does each operation in its turn. The level is written once all of them have gone well.
pub fn bsputil(given: &Given, log: &mut Log) -> Result<(), Diagnostic> {
    let path = given.files[0].with_extension("bsp");
    let before = file::read(&path)?;
    let mut bytes = before.clone();
    for (name, _, values) in given.flags.iter().filter(|(_, effect, _)| *effect == Effect::Own) {
        let changed = log.in_file(&path, |log| operate(name, values, &bytes, &path, log))?;
        bytes = changed.unwrap_or(bytes);
    }
    if bytes == before { Ok(()) } else { put(&path, Some(&bytes)) }
}

/// Gives the level's new bytes, if it changes them.
fn operate(
    name: &str,
    values: &[String],
    bytes: &[u8],
    path: &Path,
    log: &mut Log,
) -> Result<Option<Vec<u8>>, Diagnostic> {
    let level = &bsp::read(bytes, &mut Log::default())?.level;
    let numbers: Vec<f32> = values.iter().filter_map(|value| value.parse().ok()).collect();
    let named = |at: usize| Path::new(&values[at]);
    let mut decompile =
        |detail, ending: &str| decompile::write(level, detail, &path.with_extension(ending), log);
    match name {
        "decompile" => decompile(Detail::Brushes, "decompile.map")?,
        "decompile-ignore-brushes" => decompile(Detail::Tree, "decompile.map")?,
        "decompile-geomonly" => decompile(Detail::Shapes, "decompile.map")?,
        "decompile-hull" => match numbers[0] as usize {
            0 => decompile(Detail::Tree, "decompile.hull0.map")?,
            hull => decompile(Detail::Hull(hull), &format!("decompile.hull{hull}.map"))?,
        },
        "extract-entities" => {
            output::write(&path.with_extension("ent"), &entities::write(&level.entities), log)?
        }
        "extract-textures" => match bsp::carried_textures(level) {
            Carried::Wad(wad) => output::write(&path.with_extension("wad"), &wad, log)?,
            Carried::Files(_) => _ = crate::extract::write_textures(level, path, log)?,
        },
        "extract-bspx-lump" => output::write(named(1), &lumps::extra(bytes, &values[0])?, log)?,
        "convert" => match convert::kind(&values[0]) {
            Some(Kind::Level(format)) => {
                convert::level(bytes, format, path, &convert::named_for(path, &values[0]), log)?
            }
            _ => {
                return Err(Diagnostic::error(
                    "bad-flag",
                    format!("there is no format `{}`", values[0]),
                ));
            }
        },
        "check" => log.append(bspc::check(level)),
        "modelinfo" => terminal::print(&models(level))?,
        "findleaf" => {
            let leaf = level.leaf_at(Vec3::from_slice(&numbers));
            terminal::print(&format!(
                "leaf {}: {:?}\n",
                leaf.index(),
                level.leaves[leaf].contents
            ))?;
        }
        "findfaces" => terminal::print(&faces_at(
            level,
            Vec3::from_slice(&numbers),
            Vec3::from_slice(&numbers[3..]),
        ))?,
        "replace-entities" => {
            let entities =
                log.in_file(named(0), |log| entities::parse(&file::read(named(0))?, log))?;
            return Ok(Some(bsp::replace_entities(bytes, &entities)?.bsp));
        }
        "replace-textures" => return with_textures(bytes, named(0), log).map(Some),
        "insert-bspx-lump" => {
            return lumps::with_extra(bytes, &values[0], Some(&file::read(named(1))?)).map(Some);
        }
        "remove-bspx-lump" => return lumps::with_extra(bytes, &values[0], None).map(Some),
        "settexinfo" => {
            return lumps::with_texinfo(bytes, numbers[0] as usize, numbers[1] as u32).map(Some);
        }
        _ => {}
    }
    Ok(None)
}

fn models(level: &Level) -> String {
    let line = |(number, model): (usize, &world::Model)| {
        let (faces, first) = (model.faces.len(), model.faces.range().start);
        format!("model {number:3}: {faces:5} faces (firstface = {first})\n")
    };
    level.models.iter().enumerate().map(line).collect()
}

fn faces_at(level: &Level, point: Vec3, normal: Vec3) -> String {
    const NEAR: f32 = 0.1;
    let mut text = String::new();
    for (number, face) in level.faces.iter().enumerate() {
        let (plane, corners) = (level.face_plane(face), level.face_points(face));
        let mut edges = corners.clone().zip(corners.cycle().skip(1));
        if plane.normal.dot(normal.normalize_or_zero()) > 0.999
            && plane.distance(point).abs() < NEAR
            && edges.all(|(a, b)| plane.normal.cross(b - a).dot(point - a) <= NEAR * a.distance(b))
        {
            let texture = &level.textures[level.surfaces[face.surface].texture].name;
            _ = writeln!(
                text,
                "face {number}: texinfo {}, texture {texture}",
                face.surface.index()
            );
        }
    }
    text
}

fn with_textures(bytes: &[u8], wad: &Path, log: &mut Log) -> Result<Vec<u8>, Diagnostic> {
    let textures = log.in_file(wad, |_| {
        Wad::parse(file::read(wad)?)?.textures().collect::<Result<Vec<Texture>, _>>()
    })?;
    let written = bsp::replace_textures(bytes, |name, size| {
        let new = textures.iter().find(|texture| texture.name.eq_ignore_ascii_case(name))?;
        if size != [new.width, new.height] {
            let message = format!(
                "`{name}` was {}x{}, and is now {}x{}",
                size[0], size[1], new.width, new.height
            );
            log.push(Diagnostic::warning("texture-size", message));
        }
        Some(new.clone())
    });
    Ok(written?.bsp)
}
