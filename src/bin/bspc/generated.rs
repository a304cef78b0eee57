//! Writing what the commands that generate maps have made.

use std::io::Cursor;
use std::path::Path;

use formats::map::Map;
use formats::{Diagnostic, Log, file};
use halfspace::cli::terminal;
use image::{DynamicImage, ImageFormat};

use crate::compile::{self, BuildArgs};
use crate::paths::{has_ending, is_same, would_overwrite};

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
    file::write(output, &formats::text::encode(&map.to_text()))?;
    let brushes: usize = map.entities.iter().map(|entity| entity.brushes.len()).sum();
    match args.quiet {
        true => Ok(()),
        false => terminal::print(&format!("wrote {}: {brushes} brushes\n", output.display())),
    }
}

/// Writes a PNG, unless it would take the place of one of `inputs`.
pub fn write_png(path: &Path, picture: DynamicImage, inputs: &[&Path]) -> Result<(), Diagnostic> {
    if inputs.iter().any(|input| is_same(input, path)) {
        let message = "this would overwrite a picture that is being read";
        return Err(would_overwrite(path, message, "choose another name"));
    }
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png).map_err(|cause| {
        Diagnostic::error("cannot-write", format!("cannot make the picture: {cause}")).in_file(path)
    })?;
    file::write(path, bytes.get_ref())
}
