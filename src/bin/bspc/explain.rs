//! `bspc explain`

use std::path::PathBuf;
use std::sync::Arc;

use bspc::{LightQuality, Options};
use explain::{Heuristic, Recipe, Subject};
use explain::{Recording, handout};
use formats::words::counted;
use formats::{Diagnostic, Log, bsp, text};
use halfspace::BUILTIN;
use halfspace::cli::choices::{HEURISTICS, one_of};
use halfspace::cli::{SearchArgs, output, terminal};
use world::Level;

use crate::progress::Progress;

const EXAMPLES: &str = "\
Examples:
  bspc explain lesson-rooms -o handout     then open handout/index.html
  bspc explain castle.map -o handout --heuristic fewest-cuts
  bspc explain e1m1.bsp -o handout --splits 500";

/// Write a handout on how a level's BSP tree is built: a page of steps, a worksheet, and SVG figures
///
/// The steps are recorded from a real compile. For a .bsp they follow the tree in the file. The
/// page needs no server and no network. A map that leaks is explained too, with its leak.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A .map, a floor plan, a .bsp, or the name of a built-in level
    level: PathBuf,
    /// The folder for index.html and the figures
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    #[command(flatten)]
    search: SearchArgs,
    /// How to choose each node's plane [default: standard, or the tree that a .bsp has]
    #[arg(long, value_parser = one_of(HEURISTICS), value_name = "NAME")]
    heuristic: Option<Heuristic>,
    /// The most splits that get a step of their own; the rest are folded
    #[arg(long, value_name = "N", default_value_t = 120)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=10_000))]
    splits: u16,
    /// Show no progress and no summary, only messages
    #[arg(short, long)]
    quiet: bool,
}

pub fn run(args: &Args, log: &mut Log) -> Result<(), Diagnostic> {
    let progress = Progress::new(args.quiet);
    let written = log.in_file(&args.level, |log| write(args, &progress, log));
    progress.finish();
    let summary = written?;
    if args.quiet { Ok(()) } else { terminal::print(&summary) }
}

fn write(args: &Args, progress: &Progress, log: &mut Log) -> Result<String, Diagnostic> {
    progress.step("read");
    let (subject, message) = read(args, log)?;
    let mut options = Options::default();
    options.light = LightQuality::None;
    options.recipe = args.heuristic.map(Recipe::by).unwrap_or_default();
    let recording = Recording::new(&subject, &options, progress, log)?;

    progress.step("draw");
    let file_name = args.level.file_name().unwrap_or_default().to_string_lossy();
    let name = match message.as_deref().map(str::trim) {
        None | Some("") => file_name.into_owned(),
        Some(message) => format!("{} ({file_name})", message.chars().take(80).collect::<String>()),
    };
    let files = handout::make(&subject, &recording, &name, args.splits.into());

    progress.step("write");
    let paths: Vec<_> = files.iter().map(|file| args.output.join(&file.name)).collect();
    paths.iter().try_for_each(|path| output::refuse_input(path))?;
    for (file, path) in files.iter().zip(&paths) {
        output::write(path, file.text.as_bytes(), log)?;
    }
    let counts = recording.counts;
    Ok(format!(
        "wrote {}, a worksheet and {}: {}, {}, {}\n",
        args.output.join("index.html").display(),
        counted(files.iter().filter(|file| file.name.ends_with(".svg")).count(), "figure"),
        counted(counts.nodes, "node"),
        counted(counts.leaves, "leaf"),
        counted(counts.portals, "portal"),
    ))
}

/// The level, and what it calls itself.
fn read(args: &Args, log: &mut Log) -> Result<(Subject, Option<String>), Diagnostic> {
    // A game breaks the line at `\n`.
    let one_line = |message: &str| text::readable(message).replace("\\n", " ");
    let message = |world: &world::Entity| world.get("message").map(one_line);
    let path = &args.level;
    let mut search = args.search.search(Some(path), BUILTIN)?;
    let bytes = halfspace::read_level_file(path, &mut search, log)?;
    if halfspace::is_bsp(path, &bytes) {
        let level: Arc<Level> = Arc::new(bsp::read(&bytes, log)?.level);
        return Ok((Subject::of_level(level.clone()), level.entities.first().and_then(message)));
    }
    let map = halfspace::to_map(path, &bytes, log)?;
    let message = map.entities.first().and_then(|world| message(&world.keys));
    Ok((Subject::of_map(&map, &mut search, log)?, message))
}
