//! What commands ask of the names that they are given.

use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};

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
