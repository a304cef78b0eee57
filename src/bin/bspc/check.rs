//! `bspc check`

use std::path::PathBuf;

use formats::words::counted;
use formats::{Diagnostic, Log, Severity, bsp, file};
use halfspace::cli::terminal;

/// Check a .bsp, from any compiler, for faults that an engine would trip on
///
/// It checks that faces are flat, convex and on their nodes, that boxes hold what they should, that
/// lightmaps fit engines' limits, that the PVS hides nothing in plain view, that entities name models
/// that exist, and that there are no T-junctions. Only errors make the exit status 1.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bspc check castle.bsp")]
pub struct Args {
    #[arg(value_name = "FILE.bsp")]
    file: PathBuf,
}

pub fn run(args: &Args, log: &mut Log) -> Result<(), Diagnostic> {
    let bsp = log.in_file(&args.file, |log| {
        let bsp = bsp::read(&file::read(&args.file)?, log)?;
        log.append(bspc::check(&bsp.level));
        Ok(bsp)
    })?;
    let count = |severity| log.iter().filter(|message| message.severity == severity).count();
    let (name, faces) = (args.file.display(), counted(bsp.level.faces.len(), "face"));
    let warnings = counted(count(Severity::Warning), "warning");
    match count(Severity::Error) {
        0 => terminal::print(&format!("{name} passes: {}, {faces}, {warnings}\n", bsp.format)),
        errors => {
            let errors = counted(errors, "error");
            Err(Diagnostic::error("check-failed", format!("{name} fails, with {errors}")))
        }
    }
}
