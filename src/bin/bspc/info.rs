//! `bspc info`

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::PathBuf;

use formats::wad::Wad;
use formats::{Diagnostic, Log, bsp, file, map, pak, prt, wal};
use halfspace::cli::terminal;
use serde_json::{Value, json};

use crate::figures;

/// Say what is in a .bsp, .map, .prt, .wad, .wal or .pak
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  bspc info castle.bsp\n  bspc info castle.bsp --json | jq .faces"
)]
pub struct Args {
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// What is known of a file, and what only a person is shown after it.
type Facts = (Value, String);

pub fn run(args: &Args, log: &mut Log) -> Result<(), Diagnostic> {
    let bytes = file::read(&args.file)?;
    let ending = args.file.extension().unwrap_or_default().to_ascii_lowercase();
    let size = bytes.len();
    // What a file starts with says more than its name, but a damaged one has only its name.
    let (mut facts, appendix) =
        log.in_file(&args.file, |log| match (&bytes[..], ending.to_str()) {
            _ if bsp::Format::detect(&bytes).is_some() => of_bsp(&bytes, log),
            ([b'W', b'A', b'D', ..], _) | (_, Some("wad")) => of_wad(bytes),
            ([b'P', b'A', b'C', b'K', ..], _) | (_, Some("pak")) => of_pak(bytes),
            ([b'P', b'R', b'T', ..], _) | (_, Some("prt")) => of_prt(&bytes),
            (_, Some("bsp")) => of_bsp(&bytes, log),
            (_, Some("wal")) => of_wal(&bytes),
            (_, Some("map")) | ([b'{', ..] | [b'/', b'/', ..], _) => of_map(&bytes, log),
            _ => Err(Diagnostic::error("unknown-file", "this is no kind of file that bspc knows")
                .with_help("`info` reads .bsp, .map, .prt, .wad, .wal and .pak files")),
        })?;
    facts["bytes"] = size.into();
    match args.json {
        true => terminal::print_json(&facts),
        false => terminal::print(&format!("{}\n{}{appendix}", args.file.display(), listed(&facts))),
    }
}

/// A line for each fact that fits on one.
fn listed(facts: &Value) -> String {
    const ORDER: &str = "format game name title bytes min max width height entities models brushes \
        faces vertices nodes leaves open_leaves clusters mean_visible_leaves mean_visible_faces";
    let mut facts: Vec<_> = facts.as_object().into_iter().flatten().collect();
    facts.sort_by_key(|(key, _)| ORDER.split(' ').take_while(|known| known != key).count());
    let mut text = String::new();
    for (key, value) in facts {
        let value = match value {
            Value::String(text) => text.clone(),
            Value::Number(_) | Value::Bool(_) => value.to_string(),
            Value::Array(items) if items.first().is_some_and(Value::is_number) => {
                let numbers = items.iter().filter_map(Value::as_f64).map(|it| format!("{it:.0}"));
                numbers.collect::<Vec<_>>().join(" ")
            }
            _ => continue,
        };
        _ = writeln!(text, "  {:21}{value}", key.replace('_', " "));
    }
    text
}

fn of_bsp(bytes: &[u8], log: &mut Log) -> Result<Facts, Diagnostic> {
    let (bsp, limits) = (bsp::read(bytes, log)?, bsp::limits(bytes)?);
    let mut facts = figures::of_level(&bsp.level, bsp.format);
    let absent = bsp.level.textures.iter().filter(|texture| texture.placeholder);
    facts["textures_not_in_file"] = absent.count().into();
    facts["limits"] = json!(limits);
    Ok((facts, format!("\n{}", figures::limits_table(&limits, bsp.level.game))))
}

fn of_map(bytes: &[u8], log: &mut Log) -> Result<Facts, Diagnostic> {
    let map = map::parse(bytes, log)?;
    let brushes = || map.entities.iter().flat_map(|entity| &entity.brushes);
    let faces = || brushes().flat_map(|brush| &brush.faces);
    let textures: BTreeSet<String> = faces().map(|face| face.texture.to_lowercase()).collect();
    let mut classes = BTreeMap::<&str, usize>::new();
    for entity in &map.entities {
        *classes.entry(entity.keys.classname()).or_default() += 1;
    }
    let world = |key| map.entities.first().and_then(|world| world.keys.get(key));
    let facts = json!({
        "format": "map",
        "game": map.game.map(figures::game_name),
        "title": world("message"),
        "wad": world("wad"),
        "entities": map.entities.len(),
        "brushes": brushes().count(),
        "faces": faces().count(),
        "textures": textures.len(),
        "texture_names": textures,
        "classes": classes,
    });
    Ok((facts, table(classes.iter().map(|(name, count)| (*name, count.to_string())))))
}

fn of_wad(bytes: Vec<u8>) -> Result<Facts, Diagnostic> {
    let format = String::from_utf8_lossy(bytes.get(..4).unwrap_or_default()).into_owned();
    let wad = Wad::parse(bytes)?;
    let sizes = wad.textures().map(|texture| texture.map(|it| (it.name, it.width, it.height)));
    let sizes: Vec<_> = sizes.collect::<Result<_, _>>()?;
    let entry = |(name, width, height): &(String, u32, u32)| json!({"name": name, "width": width, "height": height});
    let facts = json!({
        "format": format,
        "textures": sizes.len(),
        "has_palette": wad.palette.is_some(),
        "entries": sizes.iter().map(entry).collect::<Value>(),
    });
    Ok((facts, table(sizes.iter().map(|(name, x, y)| (name.as_str(), format!("{x}x{y}"))))))
}

fn of_pak(bytes: Vec<u8>) -> Result<Facts, Diagnostic> {
    let files = pak::list(bytes)?;
    let entries = files.iter().map(|(name, bytes)| json!({"name": name, "bytes": bytes}));
    let facts =
        json!({"format": "pak", "files": files.len(), "entries": entries.collect::<Value>()});
    Ok((facts, table(files.iter().map(|(name, bytes)| (name.as_str(), bytes.to_string())))))
}

fn of_wal(bytes: &[u8]) -> Result<Facts, Diagnostic> {
    let wal::Wal { texture, flags, next_frame } = wal::read(bytes)?;
    let facts = json!({
        "format": "wal",
        "name": texture.name,
        "width": texture.width,
        "height": texture.height,
        "contents": flags.contents.bits(),
        "flags": flags.surface.bits(),
        "value": flags.value,
        "next_frame": next_frame,
    });
    Ok((facts, String::new()))
}

fn of_prt(bytes: &[u8]) -> Result<Facts, Diagnostic> {
    let graph = prt::read(bytes)?;
    let facts =
        json!({"format": "prt", "clusters": graph.clusters, "portals": graph.portals.len()});
    Ok((facts, String::new()))
}

fn table<'a>(rows: impl Iterator<Item = (&'a str, String)>) -> String {
    rows.fold("\n".into(), |text, (name, value)| text + &format!("  {name:32} {value:>9}\n"))
}
