//! `bspc compile`, and the way from a map to its files that other commands share.

use std::path::{Path, PathBuf};

use bspc::{Leak, LightQuality, Options, VisQuality};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use formats::bsp::{self, Size, Written};
use formats::map::Map;
use formats::search::TextureSearch;
use formats::{Diagnostic, Log, file, prt, pts};
use halfspace::BUILTIN;
use halfspace::cli::choices::one_of;
use halfspace::cli::{SearchArgs, output, terminal};
use world::{Game, Layout, PortalGraph};

use crate::keys::LightKeyArgs;
use crate::paths::{has_ending, is_same, names_folder};
use crate::progress::Progress;
use crate::report::Report;

const EXAMPLES: &str = "\
Examples:
  bspc compile castle.map
  bspc compile castle.map --vis fast --light fast            for a quick look
  bspc compile castle.map --light best -o ~/quake/id1/maps   for release
  bspc compile base.map --target quake2 --textures ~/quake2/baseq2
  bspc compile castle.map --only-entities";

pub const VIS: &[(&str, &str, VisQuality)] = &[
    ("none", "No PVS: everything counts as visible", VisQuality::None),
    ("fast", "A loose PVS, quickly", VisQuality::Fast),
    ("full", "The full portal flow", VisQuality::Full),
];

pub const LIGHT: &[(&str, &str, LightQuality)] = &[
    ("none", "No lightmaps: everything is at full brightness", LightQuality::None),
    ("fast", "A quick look, for the edit loop", LightQuality::Fast),
    ("normal", "All that the map asks for, at one sample a luxel", LightQuality::Normal),
    ("best", "Supersampled, for release", LightQuality::Best),
];

/// The endings of a mapper's sources. To give one to a level or a report is a slip.
const SOURCES: [&str; 17] = [
    "map", "wad", "pak", "wal", "lmp", "pcx", "png", "jpg", "jpeg", "bmp", "gif", "tif", "tiff",
    "tga", "svg", "dxf", "hgts",
];

/// Compile a map into a level: geometry, visibility and light in one go
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A .map, or a floor plan
    input: PathBuf,
    /// The level to write, or a folder for it [default: INPUT, ending in .bsp]
    #[arg(short, long, value_name = "OUT.bsp")]
    output: Option<PathBuf>,
    #[command(flatten)]
    build: BuildArgs,
    /// Replace the entities of the level that is there, and keep its geometry, PVS and light
    #[arg(long, conflicts_with_all = ["target", "vis", "light", "large", "prt"])]
    only_entities: bool,
}

#[derive(clap::Args)]
pub struct BuildArgs {
    /// The game to write for [default: the one that the map was made for]
    #[arg(long, value_name = "GAME", value_parser = game_parser())]
    target: Option<Game>,
    #[command(flatten)]
    pub search: SearchArgs,
    /// How closely to work out what can be seen from where
    #[arg(long, value_parser = one_of(VIS), default_value = "full", value_name = "QUALITY")]
    vis: VisQuality,
    /// How finely to light the level
    #[arg(long, value_parser = one_of(LIGHT), default_value = "normal", value_name = "QUALITY")]
    light: LightQuality,
    #[command(flatten)]
    keys: LightKeyArgs,

    /// Write only the names of the textures, for a game that finds them in its own files
    #[arg(long)]
    external_textures: bool,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(0..=1024))]
    threads: Option<u16>,
    /// Write a level even if the map leaks; it keeps its outside, and has no PVS
    #[arg(long)]
    allow_leak: bool,
    /// Write BSP2 or QBSP, even if the level fits BSP29 or IBSP
    #[arg(long)]
    large: bool,
    /// Write the portals beside the level, as OUT.prt
    #[arg(long)]
    prt: bool,
    /// Write times, limits and messages as JSON, whether the compile succeeds or not
    #[arg(long, value_name = "OUT.json")]
    report: Option<PathBuf>,
    /// Show no progress and no summary, only messages
    #[arg(short, long)]
    pub quiet: bool,
}

/// Limits the threads of all that follows. 0 is one for each core.
pub fn use_threads(threads: Option<u16>) -> Result<(), Diagnostic> {
    let Some(threads) = threads else { return Ok(()) };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
    pool.map_err(|why| Diagnostic::error("no-threads", format!("no threads: {why}")))
}

/// The portals of a level, as its own game's `vis` reads them.
pub fn portal_file(portals: &PortalGraph, written: &Written) -> Vec<u8> {
    match written.format.game().target().layout {
        Layout::Quake1 => prt::write_with_leaves(portals, &written.leaf_clusters),
        Layout::Quake2 => prt::write(portals),
    }
}

fn game_parser() -> impl TypedValueParser<Value = Game> {
    let names = PossibleValuesParser::new(Game::ALL.map(|game| game.target().name));
    names.map(|name| Game::named(&name).unwrap_or_default())
}

pub fn run(args: &Args, log: &mut Log) -> Result<(), Diagnostic> {
    let input = with_map_ending(&args.input);
    let beside = input.with_extension("bsp");
    let output = match &args.output {
        Some(folder) if names_folder(folder) => folder.join(beside.file_name().unwrap_or_default()),
        Some(output) => output.clone(),
        None => beside,
    };
    let read = |log: &mut Log| halfspace::to_map(&input, &file::read(&input)?, log);
    if !args.only_entities {
        return build(&input, &output, &args.build, log, read);
    }
    Job::run(&input, &output, &args.build, log, |job, log| {
        let (map, mut search) = job.read(log, read)?;
        job.update_entities(&map, &mut search, log)
    })
}

/// Compiles the map that `read` makes of `input`, writes `output`, and tells how it went.
pub fn build(
    input: &Path,
    output: &Path,
    args: &BuildArgs,
    log: &mut Log,
    read: impl FnOnce(&mut Log) -> Result<Map, Diagnostic>,
) -> Result<(), Diagnostic> {
    Job::run(input, output, args, log, |job, log| {
        let (map, mut search) = job.read(log, read)?;
        job.compile(&map, &mut search, log)
    })
}

/// Other compilers take a map's name without its ending, and mappers' scripts count on that.
fn with_map_ending(input: &Path) -> PathBuf {
    let longer = input.with_added_extension("map");
    if !input.is_file() && longer.is_file() { longer } else { input.to_owned() }
}

/// Refuses, before any work, an `output` that is the `other` file or is named as a source is.
pub fn refuse_slip(output: &Path, other: &Path) -> Result<(), Diagnostic> {
    if !has_ending(output, &SOURCES) && !is_same(output, other) {
        return Ok(());
    }
    let message = "the output would overwrite a map, a texture, or another file of this compile";
    let error = Diagnostic::error("would-overwrite", message).in_file(output);
    Err(error.with_help("choose another name"))
}

struct Job<'a> {
    input: &'a Path,
    output: &'a Path,
    args: &'a BuildArgs,
    progress: Progress,
    report: Report,
}

impl<'a> Job<'a> {
    fn run(
        input: &'a Path,
        output: &'a Path,
        args: &'a BuildArgs,
        log: &mut Log,
        work: impl FnOnce(&mut Self, &mut Log) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        if let Some(report) = &args.report {
            refuse_slip(report, output)?;
        }
        use_threads(args.threads)?;
        let progress = Progress::new(args.quiet);
        let mut job = Self { input, output, args, progress, report: Report::default() };
        let result = log.in_file(input, |log| work(&mut job, log));

        let report = Report { stages: job.progress.finish(), ..job.report };
        let reported = args.report.as_ref().map_or(Ok(()), |path| {
            let json = report.json(input, log, result.as_ref().err());
            output::write(path, format!("{json:#}\n").as_bytes(), log)
        });
        if result.is_ok() && !args.quiet {
            terminal::print(&report.summary())?;
        }
        result.and(reported)
    }

    fn read(
        &self,
        log: &mut Log,
        read: impl FnOnce(&mut Log) -> Result<Map, Diagnostic>,
    ) -> Result<(Map, TextureSearch), Diagnostic> {
        self.progress.step("read");
        let mut map = read(log)?;
        if let Some(world) = map.world_mut() {
            self.args.keys.apply(world);
            if self.args.external_textures {
                world.set("_notex", 1);
            }
        }
        refuse_slip(self.output, self.input)?;
        Ok((map, self.args.search.search(Some(self.input), BUILTIN)?))
    }

    fn compile(
        &mut self,
        map: &Map,
        search: &mut TextureSearch,
        log: &mut Log,
    ) -> Result<(), Diagnostic> {
        let mut options = Options::default();
        options.target = self.args.target;
        options.vis = self.args.vis;
        options.light = self.args.light;
        options.allow_leak = self.args.allow_leak;
        let compiled = match bspc::compile(map, search, &options, &self.progress, log) {
            Ok(compiled) => compiled,
            Err(error) => {
                let Some(leak) = error.leak() else { return Err(error.into()) };
                self.write_trail(Some(leak), log).unwrap_or_else(|error| log.push(error));
                return Err(leak.error().with_help(self.leak_help()));
            }
        };

        self.progress.step("write");
        let size = if self.args.large { Size::Large } else { Size::Smallest };
        let written = bsp::write(&compiled.level, size, log)?;
        self.write(self.output.to_owned(), &written.bsp, log)?;
        // Engines would lay an old .lit over the new faces.
        self.write_beside("lit", written.lit.as_deref(), log)?;
        self.write_beside("lux", written.lux.as_deref(), log)?;
        self.write_trail(compiled.leak.as_ref(), log)?;
        if self.args.prt {
            self.write_beside("prt", Some(&prt::write(&compiled.portals)), log)?;
        }
        self.report.written = Some(written);
        Ok(())
    }

    fn update_entities(
        &mut self,
        map: &Map,
        search: &mut TextureSearch,
        log: &mut Log,
    ) -> Result<(), Diagnostic> {
        let help = "--only-entities updates a level that is there: compile once without it";
        let bytes = file::read(self.output).map_err(|error| error.with_help(help))?;
        let old = log.in_file(self.output, |log| bsp::read(&bytes, log))?.level;
        let entities = bspc::updated_entities(&old, map, search, &self.progress, log)?;
        self.progress.step("write");
        let written = bsp::replace_entities(&bytes, &entities)?;
        output::update(self.output, &written.bsp, log)?;
        self.report.files.push(self.output.to_owned());
        self.report.written = Some(written);
        Ok(())
    }

    fn leak_help(&self) -> String {
        let (trail, map) = (self.output.with_extension("pts"), self.input.display());
        let trail = trail.display();
        format!("load {trail} in your editor, or run `halfspace {map}` to follow the trail")
    }

    fn write_trail(&mut self, leak: Option<&Leak>, log: &mut Log) -> Result<(), Diagnostic> {
        self.report.leak = leak.cloned();
        self.write_beside("pts", leak.map(|leak| pts::write(&leak.trail)).as_deref(), log)
    }

    /// Writes the file that goes with the level, or removes the one from an earlier compile.
    fn write_beside(
        &mut self,
        ending: &str,
        bytes: Option<&[u8]>,
        log: &mut Log,
    ) -> Result<(), Diagnostic> {
        let path = self.output.with_extension(ending);
        // Nothing goes beside a device, such as /dev/null.
        let is_device = self.output.exists() && !self.output.is_file();
        if is_device || path == self.output || is_same(self.input, &path) {
            return Ok(());
        }
        match bytes {
            Some(bytes) => self.write(path, bytes, log),
            None => output::remove(&path, log),
        }
    }

    fn write(&mut self, path: PathBuf, bytes: &[u8], log: &mut Log) -> Result<(), Diagnostic> {
        output::write(&path, bytes, log)?;
        self.report.files.push(path);
        Ok(())
    }
}
