//! Writing what the commands that generate maps have made.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use formats::map::Map;
use formats::search::Builtin;
use formats::{Diagnostic, Log, file};
use image::{DynamicImage, ImageFormat};

use super::compile::{self, BuildArgs};
use super::terminal;

pub(super) fn has_ending(path: &Path, endings: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    endings.iter().any(|ending| own.eq_ignore_ascii_case(ending))
}

/// A clap parser for the name of a file that must have one of some endings.
pub(super) fn ending_in(
    endings: &'static [&'static str],
) -> impl clap::builder::TypedValueParser<Value = PathBuf> {
    use clap::builder::{PathBufValueParser, TypedValueParser};
    PathBufValueParser::new().try_map(move |path| match has_ending(&path, endings) {
        true => Ok(path),
        false => Err(format!("the name must end in .{}", endings.join(" or ."))),
    })
}

/// Writes the map that `make` gives if `output` is a .map, and else compiles it.
pub(super) fn deliver(
    source: &Path,
    output: &Path,
    args: &BuildArgs,
    builtin: Builtin,
    log: &mut Log,
    make: impl FnOnce(&mut Log) -> Result<Map, Diagnostic>,
) -> Result<(), Diagnostic> {
    if !has_ending(output, &["map"]) {
        return compile::build(source, output, args, builtin, log, make);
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
pub(super) fn write_png(
    path: &Path,
    picture: DynamicImage,
    inputs: &[&Path],
) -> Result<(), Diagnostic> {
    if inputs.iter().any(|input| compile::is_same(input, path)) {
        let error = Diagnostic::error(
            "would-overwrite",
            "this would overwrite a picture that is being read",
        );
        return Err(error.in_file(path).with_help("choose another name"));
    }
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png).map_err(|cause| {
        Diagnostic::error("cannot-write", format!("cannot make the picture: {cause}")).in_file(path)
    })?;
    file::write(path, bytes.get_ref())
}
