//! Writing what the commands that generate maps have made.

use std::io::Cursor;
use std::path::Path;

use formats::map::Map;
use formats::{Diagnostic, Log};
use halfspace::cli::{output, terminal};
use image::{DynamicImage, ImageFormat};

use crate::compile::{self, BuildArgs};
use crate::paths::has_ending;

/// Writes the map that `make` gives if `output` is a .map, and else compiles it.
pub fn deliver(
    source: &Path,
    output: &Path,
    args: &BuildArgs,
    log: &mut Log,
    make: impl FnOnce(&mut Log) -> Result<Map, Diagnostic>,
) -> Result<(), Diagnostic> {
    if !has_ending(output, &["map"]) {
        return compile::build(source, output, args, log, make);
    }
    let map = log.in_file(source, make)?;
    output::write(output, &formats::text::encode(&map.to_text()), log)?;
    let brushes: usize = map.entities.iter().map(|entity| entity.brushes.len()).sum();
    if !args.quiet {
        terminal::print(&format!("wrote {}: {brushes} brushes\n", output.display()))?;
    }
    Ok(())
}

pub fn write_png(path: &Path, picture: DynamicImage, log: &mut Log) -> Result<(), Diagnostic> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png).map_err(|cause| {
        Diagnostic::error("cannot-write", format!("cannot make the picture: {cause}")).in_file(path)
    })?;
    output::write(path, bytes.get_ref(), log)
}
