//! `vis` and `light`.

use std::path::{Path, PathBuf};

use bspc::{LightQuality, VisQuality};
use formats::bsp::{self, Choices, Format};
use formats::{Diagnostic, Log, file};
use world::{Entity, Layout};

use super::flags::Given;
use super::{logged, put};
use crate::convert::named_for;
use crate::keys::overrule;
use crate::progress::Progress;
use crate::stage::{relight, revis, with_world};

/// The level, by any of its names, and its log: `castle-vis.log`.
fn paths(given: &Given, tool: &str) -> (PathBuf, PathBuf) {
    let path = given.files[0].with_extension("bsp");
    (path.clone(), named_for(&path, tool).with_extension("log"))
}

pub fn vis(given: &Given, log: &mut Log) -> Result<(), Diagnostic> {
    let (path, log_file) = paths(given, "vis");
    logged(given, &path, log_file, log, |log| {
        let (bytes, progress) = (file::read(&path)?, Progress::new(given.is_quiet()));
        let keys =
            |world: &mut Entity| given.keys().for_each(|(key, value)| world.set(&key, value));
        let written = revis(&bytes, &path, keys, VisQuality::Full, &progress, log);
        progress.finish();
        put(&path, Some(&written?.bsp))
    })
}

pub fn light(given: &Given, log: &mut Log) -> Result<(), Diagnostic> {
    let (path, log_file) = paths(given, "light");
    logged(given, &path, log_file, log, |log| {
        let bytes = file::read(&path)?;
        if given.is_on("onlyents") {
            let entities = bspc::entities_with_styles(&bsp::read(&bytes, log)?.level, log);
            return put(&path, Some(&bsp::replace_entities(&bytes, &entities)?.bsp));
        }
        let (mut search, mut keys) = (given.search(&path)?, light_keys(given)?);
        // The usual one is that of the current folder, where ours is beside the level.
        let usual = Some("lights.rad").filter(|name| Path::new(name).is_file());
        let files: Vec<_> =
            usual.into_iter().chain(given.all("radlights").map(|it| &*it[0])).collect();
        let names: Vec<_> = (0..files.len()).map(|number| format!("given-{number}.rad")).collect();
        for (name, file) in names.iter().zip(files) {
            let bytes = file::read(Path::new(file))?;
            log.in_file(Path::new(file), |_| formats::rad::parse(&bytes))?;
            search.add_file(name, bytes)?;
        }
        keys.extend((!names.is_empty()).then(|| ("_radlights".to_owned(), names.join(";"))));

        let mut own_world = Entity::default();
        let is_quake2 =
            Format::detect(&bytes).is_some_and(|it| it.game().target().layout == Layout::Quake2);
        let set_keys = |world: &mut Entity| {
            own_world = world.clone();
            // That suite goes by the format alone, and lights Half-Life's levels as Quake's.
            if world.get("_lightrules").is_none() {
                world.set("_lightrules", if is_quake2 { "quake2" } else { "quake1" });
            }
            keys.iter().for_each(|(key, value)| overrule(world, key, value));
        };
        let progress = Progress::new(given.is_quiet());
        let level =
            relight(&bytes, &path, &mut search, set_keys, LightQuality::Normal, &progress, log);
        progress.finish();
        let level = level?;
        if given.is_on("litonly") {
            let lit = bsp::lit_for(&bsp::read(&bytes, &mut Log::default())?.level, &level);
            return put(&path.with_extension("lit"), Some(&lit));
        }
        let choices = Choices::of(&level.entities[0]);
        let written =
            bsp::replace_light(&bytes, &with_world(level, |world| *world = own_world)?, &choices)?;
        put(&path, Some(&written.bsp))?;
        put(&path.with_extension("lit"), written.lit.as_deref())?;
        put(&path.with_extension("lux"), written.lux.as_deref())
    })
}

fn light_keys(given: &Given) -> Result<Vec<(String, String)>, Diagnostic> {
    if given.number("facestyles").is_some_and(|styles| styles > 4.0) {
        let error = Diagnostic::error("bad-flag", "bspc gives a face no more than 4 light styles");
        return Err(error.with_help(
            "leave out -facestyles: the dimmest styles of a crowded face are then dropped",
        ));
    }
    let renamed = [
        ("_facestyles", given.number("facestyles")),
        ("_lightmap_scale", given.number("lmscale")),
        ("_dirtdebug", given.number("debugdirt")),
        ("_nophong", given.number("phong").map(|allowed| f64::from(allowed <= 0.0))),
    ];
    let renamed =
        renamed.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?.to_string())));
    Ok(given.keys().chain(renamed).collect())
}
