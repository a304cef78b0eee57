//! `bspc vis` and `bspc light`: one stage alone, on a level from any compiler.

use std::path::{Path, PathBuf};

use bspc::{LightQuality, Observer, VisQuality};
use formats::bsp::{self, Choices, Written};
use formats::search::TextureSearch;
use formats::{Diagnostic, Log, file};
use halfspace::BUILTIN;
use halfspace::cli::choices::one_of;
use halfspace::cli::{SearchArgs, output, terminal};
use world::{Entity, Level};

use crate::compile::{LIGHT, VIS, refuse_slip, use_threads};
use crate::keys::{LightKeyArgs, SetArgs};
use crate::paths::is_same;
use crate::progress::Progress;

#[derive(clap::Args)]
struct Common {
    #[arg(value_name = "FILE.bsp")]
    file: PathBuf,

    /// The level to write [default: FILE.bsp itself]
    #[arg(short, long, value_name = "OUT.bsp")]
    output: Option<PathBuf>,

    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(0..=1024))]
    threads: Option<u16>,

    /// Show no progress and no summary, only messages
    #[arg(short, long)]
    quiet: bool,
}

/// Work out afresh what can be seen from where, in a level from any compiler
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  bspc vis e1m1.bsp      its water can then be drawn see-through"
)]
pub struct VisArgs {
    #[command(flatten)]
    common: Common,

    /// How closely to work it out
    #[arg(long, value_parser = one_of(VIS), default_value = "full", value_name = "QUALITY")]
    vis: VisQuality,

    #[command(flatten)]
    keys: SetArgs,
}

/// Light a level from any compiler afresh, by the lights among its entities
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  bspc light e1m1.bsp --set _bounce=1 --luxel-size 8 --light-grid"
)]
pub struct LightArgs {
    #[command(flatten)]
    common: Common,

    /// How finely to light it
    #[arg(long, value_parser = one_of(LIGHT), default_value = "normal", value_name = "QUALITY")]
    light: LightQuality,

    #[command(flatten)]
    keys: LightKeyArgs,

    #[command(flatten)]
    search: SearchArgs,
}

pub fn vis(args: &VisArgs, log: &mut Log) -> Result<(), Diagnostic> {
    let path = &args.common.file;
    args.common.run(log, |bytes, progress, log| {
        let mut written =
            revis(bytes, path, |world| args.keys.apply(world), args.vis, progress, log)?;
        let beside = |ending| file::read(&path.with_extension(ending)).ok();
        (written.lit, written.lux) = (beside("lit"), beside("lux"));
        Ok(written)
    })
}

pub fn light(args: &LightArgs, log: &mut Log) -> Result<(), Diagnostic> {
    let path = &args.common.file;
    args.common.run(log, |bytes, progress, log| {
        let mut search = args.search.search(Some(path), BUILTIN)?;
        let level = relight(
            bytes,
            path,
            &mut search,
            |world| args.keys.apply(world),
            args.light,
            progress,
            log,
        )?;
        bsp::replace_light(bytes, &level, &Choices::of(&level.entities[0]))
    })
}

impl Common {
    fn run(
        &self,
        log: &mut Log,
        work: impl FnOnce(&[u8], &Progress, &mut Log) -> Result<Written, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let output = self.output.as_ref().unwrap_or(&self.file);
        refuse_slip(output, Path::new(""))?;
        use_threads(self.threads)?;
        let (bytes, progress) = (file::read(&self.file)?, Progress::new(self.quiet));
        let written = log.in_file(&self.file, |log| work(&bytes, &progress, log));
        let seconds: f64 = progress.finish().iter().map(|(_, time)| time.as_secs_f64()).sum();
        let written = written?;
        let write = if is_same(output, &self.file) { output::update } else { output::write };
        write(output, &written.bsp, log)?;
        for (ending, bytes) in [("lit", &written.lit), ("lux", &written.lux)] {
            let beside = output.with_extension(ending);
            match bytes {
                Some(bytes) => write(&beside, bytes, log)?,
                None => output::remove(&beside, log)?,
            }
        }
        if self.quiet {
            Ok(())
        } else {
            terminal::print(&format!("wrote {} in {seconds:.2} s\n", output.display()))
        }
    }
}

/// `level` with its `worldspawn` changed.
pub fn with_world(level: Level, change: impl FnOnce(&mut Entity)) -> Result<Level, Diagnostic> {
    let mut level = level.into_data();
    if level.entities.is_empty() {
        level.entities.push(Entity::new("worldspawn"));
    }
    change(&mut level.entities[0]);
    Level::new(level).map_err(|fault| Diagnostic::error("invalid-level", fault.to_string()))
}

/// The level in `bytes`, from `path`, with a new PVS. What `keys` does to its world is not kept.
pub fn revis(
    bytes: &[u8],
    path: &Path,
    keys: impl FnOnce(&mut Entity),
    quality: VisQuality,
    observer: &dyn Observer,
    log: &mut Log,
) -> Result<Written, Diagnostic> {
    let bsp::Reopened { level, portals } = bsp::reopen(bytes, path, None, log)?;
    bsp::replace_visibility(
        bytes,
        &bspc::vis(with_world(level, keys)?, portals, quality, observer, log)?,
    )
}

/// The same level, lit afresh.
pub fn relight(
    bytes: &[u8],
    path: &Path,
    search: &mut TextureSearch,
    keys: impl FnOnce(&mut Entity),
    quality: LightQuality,
    observer: &dyn Observer,
    log: &mut Log,
) -> Result<Level, Diagnostic> {
    let level = with_world(bsp::reopen(bytes, path, Some(search), log)?.level, keys)?;
    Ok(bspc::light(level, search, quality, observer, log)?)
}
