//! What commands ask of the names that they are given, and the guard on what they may overwrite.

use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use formats::Diagnostic;

/// The endings of what people make by hand, and a compile only reads.
const SOURCES: [&str; 17] = [
    "map", "wad", "pak", "wal", "lmp", "pcx", "png", "jpg", "jpeg", "bmp", "gif", "tif", "tiff",
    "tga", "svg", "dxf", "hgts",
];

pub fn has_ending(path: &Path, endings: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    endings.iter().any(|ending| own.eq_ignore_ascii_case(ending))
}

/// A clap parser for the name of a file that must have one of some endings.
pub fn ending_in(endings: &'static [&'static str]) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| match has_ending(&path, endings) {
        true => Ok(path),
        false => Err(format!("the name must end in .{}", endings.join(" or ."))),
    })
}

pub fn names_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

pub fn is_same(a: &Path, b: &Path) -> bool {
    a == b || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// Refuses an `output` that would take the place of `kept`, or of anybody's sources.
pub fn protect(kept: &Path, output: &Path) -> Result<(), Diagnostic> {
    if !has_ending(output, &SOURCES) && !is_same(kept, output) {
        return Ok(());
    }
    let message = "the output would overwrite a map, a texture, or another file of this compile";
    Err(would_overwrite(output, message, "choose another name"))
}

pub fn would_overwrite(path: &Path, message: &str, help: &str) -> Diagnostic {
    Diagnostic::error("would-overwrite", message).in_file(path).with_help(help)
}
