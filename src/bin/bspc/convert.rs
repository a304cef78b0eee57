//! `bspc convert`

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use formats::bsp::{self, Format};
use formats::map::{self, Dialect, Map};
use formats::search::TextureSearch;
use formats::{Diagnostic, Log, file, text};
use glam::UVec2;
use halfspace::BUILTIN;
use halfspace::cli::{SearchArgs, output, terminal};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub enum Kind {
    Map(Dialect),
    Level(Format),
}

/// By the names that ericw-tools has for them.
pub const KINDS: [(&str, Kind); 13] = [
    ("quake", Kind::Map(Dialect::Quake)),
    ("quake2", Kind::Map(Dialect::Quake2)),
    ("valve", Kind::Map(Dialect::Valve)),
    ("bp", Kind::Map(Dialect::Primitives)),
    ("bsp29", Kind::Level(Format::Bsp29)),
    ("bsp2", Kind::Level(Format::Bsp2)),
    ("bsp2rmq", Kind::Level(Format::Bsp2Rmq)),
    ("hexen2", Kind::Level(Format::Hexen2Bsp29)),
    ("hexen2bsp2", Kind::Level(Format::Hexen2Bsp2)),
    ("hexen2bsp2rmq", Kind::Level(Format::Hexen2Bsp2Rmq)),
    ("hl", Kind::Level(Format::Bsp30)),
    ("q2bsp", Kind::Level(Format::Ibsp)),
    ("qbism", Kind::Level(Format::Qbsp)),
];

/// Write a map in another dialect, or a level in another format
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  bspc convert old.map --to valve\n  bspc convert big.bsp --to bsp2"
)]
pub struct Args {
    /// A .map or a .bsp
    input: PathBuf,

    /// For a map, one of the first four; bp is Radiant's brush primitives
    #[arg(long, value_name = "FORMAT", value_parser = PossibleValuesParser::new(KINDS.map(|it| it.0)).map(String::from))]
    to: String,

    /// The file to write [default: INPUT-FORMAT, with its ending]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    search: SearchArgs,
}

pub fn kind(name: &str) -> Option<Kind> {
    KINDS.iter().find(|(known, _)| *known == name).map(|(_, kind)| *kind)
}

/// `castle-valve.map`, for `castle.map`.
pub fn named_for(input: &Path, format: &str) -> PathBuf {
    let mut name = input.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{format}"));
    input.with_file_name(name).with_added_extension(input.extension().unwrap_or_default())
}

pub fn run(args: &Args, log: &mut Log) -> Result<(), Diagnostic> {
    let output = args.output.clone().unwrap_or_else(|| named_for(&args.input, &args.to));
    let bytes = file::read(&args.input)?;
    log.in_file(&args.input, |log| match (kind(&args.to), Format::detect(&bytes)) {
        (Some(Kind::Level(format)), _) => level(&bytes, format, &args.input, &output, log),
        (Some(Kind::Map(dialect)), None) => {
            let (map, mut search) =
                (map::parse(&bytes, log)?, args.search.search(Some(&args.input), BUILTIN)?);
            output::write(&output, &map_text(map, dialect, &mut search, log), log)
        }
        _ => {
            Err(Diagnostic::error("not-a-map", "this is a level").with_help("use `bspc decompile`"))
        }
    })?;
    terminal::print(&format!("wrote {}\n", output.display()))
}

pub fn level(
    bytes: &[u8],
    format: Format,
    input: &Path,
    output: &Path,
    log: &mut Log,
) -> Result<(), Diagnostic> {
    let written = bsp::convert(bytes, format, log)?;
    output::write(output, &written.bsp, log)?;
    let own = if format.game().target().colored_light { None } else { bsp::lit_beside(input) };
    written
        .lit
        .or(own)
        .map_or(Ok(()), |lit| output::write(&output.with_extension("lit"), &lit, log))
}

pub fn map_text(
    mut map: Map,
    dialect: Dialect,
    search: &mut TextureSearch,
    log: &mut Log,
) -> Vec<u8> {
    let game = bspc::game(&map);
    search.add_wads(
        map.world().and_then(|world| world.get("wad")).unwrap_or_default(),
        &mut Log::default(),
    );
    let mut sizes = FxHashMap::default();
    let changed = map.convert(dialect, |name| {
        *sizes.entry(name.to_owned()).or_insert_with(|| match search.find(name, game, log) {
            Some(found) => UVec2::new(found.texture.width, found.texture.height),
            None => {
                log.push(search.missing(name).with_note("it is taken to be 64x64"));
                UVec2::splat(64)
            }
        })
    });
    for line in changed {
        let message = "this texture is sheared, which the dialect cannot say; it is squared up";
        log.push(Diagnostic::warning("texture-moved", message).at_line(line));
    }
    text::encode(&map.to_text())
}
