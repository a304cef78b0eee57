//! `bspc drop-in`, and the five programs that it gives: `bspc` under the names of ericw-tools, with
//! their arguments, their files and their exit status.

mod flags;
mod inspect;
mod qbsp;
mod stages;
mod table;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

use formats::{Diagnostic, Log, Severity, file};
use halfspace::cli::{output, print_log, terminal};

pub use self::flags::complaint;
use self::flags::{Flag, Given};

type Work = fn(&Given, &mut Log) -> Result<(), Diagnostic>;

/// Each tool's name, what it takes after its flags, its own flags, and its work.
const TOOLS: [(&str, &str, &[Flag], Work); 5] = [
    ("qbsp", "MAP [BSP]", table::QBSP, qbsp::run),
    ("vis", "BSP", table::VIS, stages::vis),
    ("light", "BSP", table::LIGHT, stages::light),
    ("bsputil", "BSP", table::BSPUTIL, inspect::bsputil),
    ("bspinfo", "BSP...", &[], inspect::bspinfo),
];

/// Put qbsp, vis, light, bsputil and bspinfo in a folder, to stand in for ericw-tools
///
/// They take that suite's arguments, so that build scripts and editors' profiles work unchanged.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bspc drop-in ~/bin/quake-tools")]
pub struct Args {
    /// Programs of those names that are there already are kept, as NAME.old1
    folder: PathBuf,
}

pub fn install(args: &Args, log: &mut Log) -> Result<(), Diagnostic> {
    let failure = |path: &Path, cause: io::Error| {
        Diagnostic::error("cannot-write", format!("cannot put a program here: {cause}"))
            .in_file(path)
    };
    let own = env::current_exe().map_err(|cause| failure(&args.folder, cause))?;
    fs::create_dir_all(&args.folder).map_err(|cause| failure(&args.folder, cause))?;
    for (name, ..) in TOOLS {
        let path = args.folder.join(name).with_extension(env::consts::EXE_EXTENSION);
        if !path.is_symlink() && output::is_somebodys_work(&path)? {
            let kept = output::keep(&path, &file::read(&path)?)?;
            let permissions =
                fs::metadata(&path).map_err(|cause| failure(&path, cause))?.permissions();
            fs::set_permissions(&kept, permissions).map_err(|cause| failure(&kept, cause))?;
            let message = format!("the program that was here is kept as {}", kept.display());
            log.push(Diagnostic::note("file-kept", message).in_file(&path));
        }
        if path.symlink_metadata().is_ok() {
            fs::remove_file(&path).map_err(|cause| failure(&path, cause))?;
        }
        // A link follows each new version of bspc. Windows lets few users make one.
        #[cfg(unix)]
        std::os::unix::fs::symlink(&own, &path).map_err(|cause| failure(&path, cause))?;
        #[cfg(not(unix))]
        output::replace(&path, &file::read(&own)?)?;
    }
    terminal::print(&format!(
        "qbsp, vis, light, bsputil and bspinfo are in {}\n",
        args.folder.display()
    ))
}

/// Does the work of the tool whose name this program was started by, if it is one of them.
pub fn run_as_tool() -> Option<ExitCode> {
    let mut arguments = env::args_os();
    let called = PathBuf::from(arguments.next()?);
    let is_called =
        |name: &str| called.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name));
    let (name, usage, own_flags, work) = TOOLS.into_iter().find(|(name, ..)| is_called(name))?;
    let arguments: Vec<OsString> = arguments.collect();

    let (mut log, mut given) = (Log::default(), Given::default());
    let result = given.read(own_flags, &arguments).and_then(|()| {
        if given.files.is_empty() || given.is_on("help") || given.is_on("h") || given.is_on("?") {
            terminal::print(&flags::help(name, usage, own_flags))?;
            return Ok(false);
        }
        if !usage.ends_with("...") && given.files.len() > usage.split(' ').count() {
            let message = format!("there are too many files; the usage is: {name} [FLAGS] {usage}");
            return Err(Diagnostic::error("bad-flag", message));
        }
        crate::compile::use_threads(
            given.number("threads").map(|threads| threads.min(1024.0) as u16),
        )?;
        work(&given, &mut log).map(|()| true)
    });
    let is_done = result.unwrap_or_else(|error| {
        log.push(error);
        false
    });
    print_log(&log, given.is_on("verbose"));
    let is_done = is_done && log.iter().all(|message| message.severity != Severity::Error);
    Some(if is_done { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Writes `bytes` at `path`, or takes away the file of an earlier run. Scripts expect no copies.
fn put(path: &Path, bytes: Option<&[u8]>) -> Result<(), Diagnostic> {
    match bytes {
        Some(bytes) => output::replace(path, bytes),
        None if !path.is_file() => Ok(()),
        None => fs::remove_file(path).map_err(|cause| {
            Diagnostic::error("cannot-write", format!("cannot remove this outdated file: {cause}"))
                .in_file(path)
        }),
    }
}

/// Does `work` on `input`, and leaves its messages in a log file at `usual`, unless the flags say otherwise.
fn logged(
    given: &Given,
    input: &Path,
    usual: PathBuf,
    log: &mut Log,
    work: impl FnOnce(&mut Log) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let result = log.in_file(input, work);
    if !input.is_file() || given.is_on("nolog") || given.number("log") == Some(0.0) {
        return result;
    }
    let path = given.text("logfile").map_or(usual, PathBuf::from);
    let mut text =
        if given.is_on("logappend") { fs::read(&path).unwrap_or_default() } else { Vec::new() };
    text.extend(format!("bspc {}: {}\n", env!("CARGO_PKG_VERSION"), input.display()).bytes());
    log.iter()
        .chain(result.as_ref().err())
        .for_each(|message| text.extend(format!("{message}\n").bytes()));
    result.and(crate::compile::refuse_slip(&path, input)).and_then(|()| file::write(&path, &text))
}
