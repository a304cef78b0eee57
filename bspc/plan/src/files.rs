//! The files that a plan is read from: its drawings, and the .hgts beside the first.

use std::path::{Path, PathBuf};

use formats::hgts::{self, Rule};
use formats::map::Map;
use formats::{Diagnostic, Log, file};

use crate::{Plan, Settings, Sheet};

/// The endings of drawings, for those that are damaged or have no signature.
const ENDINGS: [&str; 18] = [
    "png", "jpg", "jpeg", "bmp", "gif", "tif", "tiff", "pgm", "pbm", "ppm", "tga", "pcx", "svg",
    "dxf", "dwf", "dwfx", "dwg", "pdf",
];

/// Whether a file is meant for a floor plan rather than a map.
pub fn is_plan(path: &Path, bytes: &[u8]) -> bool {
    let ending = path.extension().unwrap_or_default();
    ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)) || Sheet::recognises(bytes)
}

/// Where a drawing keeps the meanings of its colours.
pub fn heights_beside(drawing: &Path) -> PathBuf {
    drawing.with_extension("hgts")
}

/// The rules in the file that is `named`, or else in the one beside `drawing` if it is there.
pub fn read_rules(
    drawing: &Path,
    named: Option<&Path>,
    log: &mut Log,
) -> Result<Vec<Rule>, Diagnostic> {
    let beside = heights_beside(drawing);
    let Some(path) = named.or(beside.is_file().then_some(&beside)) else { return Ok(Vec::new()) };
    log.in_file(path, |log| hgts::parse(&file::read(path)?, log))
}

/// The map of the drawing at `path`, whose contents are `bytes`, with everything guessed.
pub fn to_map(path: &Path, bytes: &[u8], log: &mut Log) -> Result<Map, Diagnostic> {
    let (sheet, rules) = (Sheet::read(bytes, &[], log)?, read_rules(path, None, log)?);
    Ok(Plan::new(&[sheet], &rules, &Settings::default(), log)?.to_map())
}
