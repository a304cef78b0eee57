//! `qbsp`: a map to a level with no PVS and no light, and its portals.

use std::path::Path;

use bspc::{LightQuality, Options, VisQuality};
use formats::bsp::{self, Choices};
use formats::map::{self, Map};
use formats::search::TextureSearch;
use formats::{Diagnostic, Log, aliases, file, prt, pts};
use halfspace::cli::terminal;
use world::{Entity, Game};

use super::flags::Given;
use super::{logged, put};
use crate::compile::portal_file;
use crate::convert::{self, Kind};
use crate::progress::Progress;
use crate::stage::with_world;

/// The most corners that we give a face, as id's engines take no more.
const MOST_EDGES: f64 = 64.0;

pub fn run(given: &Given, log: &mut Log) -> Result<(), Diagnostic> {
    let input = given.files[0].with_extension("map");
    // On a system where case counts, CASTLE.MAP is not found as CASTLE.map.
    let input = if input.is_file() { input } else { given.files[0].clone() };
    let output = given.files.get(1).unwrap_or(&input).with_extension("bsp");
    logged(given, &input, output.with_extension("log"), log, |log| {
        if given.number("maxedges").is_some_and(|most| most > 0.0 && most < MOST_EDGES) {
            let message =
                format!("a face may have up to {MOST_EDGES} edges; -maxedges cannot lower that");
            return Err(Diagnostic::error("bad-flag", message));
        }
        let (mut map, mut search) = (read(given, &input, log)?, given.search(&input)?);
        if let Some(name) = given.text("convert").map(str::to_ascii_lowercase)
            && let Some(Kind::Map(dialect)) = convert::kind(&name)
        {
            let named = given
                .files
                .get(1)
                .map_or(convert::named_for(&input, &name), |it| it.with_extension("map"));
            return halfspace::cli::output::write(
                &named,
                &convert::map_text(map, dialect, &mut search, log),
                log,
            );
        }
        let own_world = map.world().cloned().unwrap_or_default();
        let keys = set_keys(given, &mut map);
        // A later tool needs these. The others would only clutter the level.
        let is_kept = |key: &str| key == "_lmscale" || key == "_nofill";
        let restore = |world: &mut Entity| {
            for (key, _) in keys.iter().filter(|(key, _)| !is_kept(key)) {
                match own_world.get(key) {
                    Some(own) => world.set(key, own),
                    None => world.remove(key),
                }
            }
        };
        let result = match given.is_on("onlyents") {
            true => update(&map, &mut search, restore, &output, log),
            false => compile(given, &map, &mut search, restore, &output, log),
        };
        // Build scripts look for these very words.
        for missing in log.iter().filter(|message| message.code == "missing-texture") {
            let name = missing.message.split('`').nth(1).unwrap_or_default();
            terminal::print(&format!("WARNING: unable to find texture {name}\n"))?;
        }
        result
    })
}

fn read(given: &Given, input: &Path, log: &mut Log) -> Result<Map, Diagnostic> {
    let mut map = map::parse(&file::read(input)?, log)?;
    for (flag, _, values) in &given.flags {
        let ("add" | "aliasdef" | "texturedefs", [name]) = (*flag, &values[..]) else { continue };
        let path =
            Some(input.with_file_name(name)).filter(|it| it.is_file()).unwrap_or(name.into());
        let bytes = file::read(&path)?;
        log.in_file(&path, |log| match *flag {
            "add" => map::parse(&bytes, log).map(|other| map.entities.extend(other.entities)),
            "aliasdef" => aliases::apply_to_entities(&mut map, &bytes, log),
            _ => aliases::apply_to_textures(&mut map, &bytes),
        })?;
    }
    Ok(map)
}

/// Puts the flags into the map as keys, and gives those.
fn set_keys(given: &Given, map: &mut Map) -> Vec<(String, String)> {
    let mut keys: Vec<_> = given.keys().collect();
    keys.extend(given.is_on("bspxonly").then(|| ("_noclip".into(), "1".into())));
    if given.text("lmscale").is_some() {
        map.entities.iter_mut().for_each(|entity| entity.keys.remove("_lmscale"));
    }
    // Whatever its editor wrote, a map is Quake's unless a flag or a key says otherwise.
    map.game = Some(Game::Quake1);
    if let Some(world) = map.world_mut() {
        keys.iter().for_each(|(key, value)| world.set(key, value));
    }
    keys
}

fn compile(
    given: &Given,
    map: &Map,
    search: &mut TextureSearch,
    restore: impl FnOnce(&mut Entity),
    output: &Path,
    log: &mut Log,
) -> Result<(), Diagnostic> {
    let mut options = Options::default();
    (options.vis, options.light) = (VisQuality::None, LightQuality::None);
    options.allow_leak = !given.is_on("leaktest");
    let progress = Progress::new(given.is_quiet());
    let geometry = bspc::geometry(map, search, &options, &progress, log);
    progress.finish();
    let trail = output.with_extension("pts");
    let geometry = geometry.or_else(|error| {
        error.leak().map_or(Ok(()), |leak| put(&trail, Some(&pts::write(&leak.trail))))?;
        Err(Diagnostic::from(error))
    })?;

    let (portals, leak, is_sealed) =
        (geometry.portals.clone(), geometry.leak.clone(), geometry.is_sealed);
    let level = geometry.finish(&options, &(), log)?;
    let mut choices = Choices::of(&level.entities[0]);
    let folders: Vec<_> =
        given.all("xwadpath").filter_map(|it| Path::new(&it[0]).canonicalize().ok()).collect();
    let is_external = |name: &&String| {
        let wad = || search.wad_of(name)?.canonicalize().ok();
        !folders.is_empty() && wad().is_some_and(|wad| folders.iter().any(|it| wad.starts_with(it)))
    };
    choices.external_textures =
        level.textures.iter().map(|it| &it.name).filter(is_external).cloned().collect();
    let written = bsp::write_as(&with_world(level, restore)?, &choices, log)?;

    put(output, Some(&written.bsp))?;
    put(&trail, leak.map(|leak| pts::write(&leak.trail)).as_deref())?;
    let portals = match given.is_on("forceprt1") {
        true => prt::write(&portals),
        false => portal_file(&portals, &written),
    };
    put(&output.with_extension("prt"), (is_sealed || given.is_on("keepprt")).then_some(&portals))?;
    // The other suite's `light` would read these, which an earlier run of its `qbsp` has left.
    ["texinfo.json", "content.json"].iter().try_for_each(|it| put(&output.with_extension(it), None))
}

fn update(
    map: &Map,
    search: &mut TextureSearch,
    restore: impl FnOnce(&mut Entity),
    output: &Path,
    log: &mut Log,
) -> Result<(), Diagnostic> {
    let bytes = file::read(output)?;
    let old = log.in_file(output, |log| bsp::read(&bytes, log))?.level;
    let mut entities = bspc::updated_entities(&old, map, search, &(), log)?;
    entities.first_mut().map(restore);
    put(output, Some(&bsp::replace_entities(&bytes, &entities)?.bsp))
}
