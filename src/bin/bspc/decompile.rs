//! `bspc decompile`

use std::path::{Path, PathBuf};

use bspc::Detail;
use formats::words::counted;
use formats::{Diagnostic, Log, text};
use halfspace::cli::{output, terminal};
use world::{Layout, Level};

use crate::extract;
use crate::paths::ending_in;

/// Turn a level back into a map, with its textures beside it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bspc decompile e1m1.bsp -o mine.map")]
pub struct Args {
    #[arg(value_name = "FILE.bsp")]
    file: PathBuf,

    /// The map to write [default: FILE.decompile.map]
    #[arg(short, long, value_name = "OUT.map", value_parser = ending_in(&["map"]))]
    output: Option<PathBuf>,

    /// Give the shape of this clip hull instead, from 1 on
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=7))]
    hull: Option<u8>,
}

pub fn run(args: &Args, log: &mut Log) -> Result<(), Diagnostic> {
    let output = args.output.clone().unwrap_or_else(|| args.file.with_extension("decompile.map"));
    let detail = args.hull.map_or(Detail::Brushes, |hull| Detail::Hull(hull.into()));
    let level = extract::read(&args.file, log)?;
    log.in_file(&args.file, |log| write(&level, detail, &output, log))
}

pub fn write(
    level: &Level,
    detail: Detail,
    output: &Path,
    log: &mut Log,
) -> Result<(), Diagnostic> {
    let hulls = level.world().hulls.len();
    if matches!(detail, Detail::Hull(hull) if hull > hulls) {
        return Err(Diagnostic::error(
            "no-such-hull",
            format!("the level has {}", counted(hulls, "clip hull")),
        ));
    }
    let mut map = bspc::decompile(level, detail);
    let textures = extract::write_textures(level, output, log)?;
    if level.game.target().layout == Layout::Quake1
        && let Some((world, wad)) =
            map.world_mut().zip(textures.as_ref().and_then(|it| it.file_name()))
    {
        // The WADs that it names are still needed for any textures that it left in them.
        let is_whole = level.textures.iter().all(|it| !it.placeholder || it.name.is_empty());
        let others = if is_whole { None } else { world.get("wad") };
        let wads: Vec<_> =
            others.map(Into::into).into_iter().chain([wad.to_string_lossy()]).collect();
        world.set("wad", wads.join(";"));
    }
    output::write(output, &text::encode(&map.to_text()), log)?;
    let brushes: usize = map.entities.iter().map(|entity| entity.brushes.len()).sum();
    terminal::print(&format!("wrote {}, with {brushes} brushes\n", output.display()))
}
