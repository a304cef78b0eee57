//! `bspc plan`.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use formats::map::Map;
use formats::{Diagnostic, Log, file, hgts};
use halfspace::cli::choices::one_of;
use halfspace::cli::{output, terminal};
use plan::terrain::HeightMap;
use plan::{Plan, Settings, Sheet, WallStyle, files};

use crate::compile::BuildArgs;
use crate::generated::{deliver, write_png};
use crate::paths::ending_in;
use crate::terrain::{LandArgs, read_height_map};

const WALL_STYLES: &[(&str, &str, WallStyle)] = &[
    ("solid", "Filled in, and heavier than the other marks", WallStyle::Solid),
    ("hollow", "Two lines, with paper or hatching between them", WallStyle::Hollow),
    ("lines", "Single lines", WallStyle::Lines),
    ("scan", "A robot's occupancy grid: white is floor, and all else is solid", WallStyle::Scan),
    ("all", "Every mark is a wall: drop nothing", WallStyle::All),
];

const EXAMPLES: &str = "\
Examples:
  bspc plan house.png -o house.bsp --preview seen.png
  bspc plan house.png -o house.map                to carry on in an editor
  bspc plan house.png --write-heights             then edit house.hgts
  bspc plan ground.png first.png -o house.bsp     two storeys
  bspc plan office.dxf --layers A-WALL,A-GLAZ
  bspc plan house.png --terrain-seed 7";

/// Make a level or a map from a floor plan
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A picture, an SVG or a DXF drawing; several are storeys, from the ground up
    #[arg(required = true, value_name = "PLAN")]
    plans: Vec<PathBuf>,
    /// The level or the map to write [default: PLAN, ending in .bsp]
    #[arg(short, long, value_name = "OUT.bsp|OUT.map", value_parser = ending_in(&["bsp", "map"]))]
    output: Option<PathBuf>,
    /// Draw what was understood over the plan
    #[arg(long, value_name = "OUT.png", value_parser = ending_in(&["png"]))]
    preview: Option<PathBuf>,
    /// What the colours mean [default: the .hgts beside the plan]
    #[arg(long, value_name = "FILE.hgts")]
    heights: Option<PathBuf>,
    /// Only write the colours that were found into a new .hgts beside the plan, to be edited
    #[arg(long, conflicts_with_all = ["output", "preview", "heights"])]
    write_heights: bool,
    /// The units in a pixel, or in a unit of a DXF drawing; the player is 32 wide [default: guessed]
    #[arg(long, value_name = "UNITS_PER_PIXEL")]
    scale: Option<f64>,
    /// From the floor to the ceiling; the player is 56 high [default: 128, or more for halls]
    #[arg(long, value_name = "UNITS")]
    wall_height: Option<f64>,
    /// Leave the roof off
    #[arg(long)]
    open_sky: bool,
    /// How the walls are drawn [default: guessed]
    #[arg(long, value_name = "STYLE", value_parser = one_of(WALL_STYLES))]
    walls: Option<WallStyle>,
    /// How much darker than the paper a mark must be, from 0 to 1 [default: guessed]
    #[arg(long, value_name = "DARKNESS")]
    threshold: Option<f64>,
    /// Whether the paper is light or dark [default: guessed]
    #[arg(long, value_name = "SHADE", value_parser = PossibleValuesParser::new(["light", "dark"]).map(|shade| shade == "dark"))]
    paper: Option<bool>,
    /// The layers of a DXF drawing to read [default: by their names]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    layers: Vec<String>,
    /// Stand the building on the land of a height map
    #[arg(long, value_name = "HEIGHTMAP", help_heading = "Terrain")]
    terrain: Option<PathBuf>,
    /// Stand the building on land that is made from a seed
    #[arg(long, value_name = "N", conflicts_with = "terrain", help_heading = "Terrain")]
    terrain_seed: Option<u64>,
    #[command(flatten, next_help_heading = "Terrain")]
    land: LandArgs,
    #[command(flatten, next_help_heading = "Compiling")]
    build: BuildArgs,
}

pub fn run(args: &Args, log: &mut Log) -> Result<(), Diagnostic> {
    let first = &args.plans[0];
    if args.write_heights {
        return write_heights(&files::heights_beside(first), &read_sheets(args, log)?, log);
    }
    let output = args.output.clone().unwrap_or_else(|| first.with_extension("bsp"));
    deliver(first, &output, &args.build, log, |log| to_map(args, log))
}

fn read_sheets(args: &Args, log: &mut Log) -> Result<Vec<Sheet>, Diagnostic> {
    let read = |path: &PathBuf| {
        log.in_file(path, |log| Sheet::read(&file::read(path)?, &args.layers, log))
    };
    args.plans.iter().map(read).collect()
}

fn to_map(args: &Args, log: &mut Log) -> Result<Map, Diagnostic> {
    let mut settings = Settings::default();
    settings.scale = args.scale;
    settings.wall_height = args.wall_height;
    settings.open_sky = args.open_sky;
    settings.threshold = args.threshold;
    settings.light_on_dark = args.paper;
    settings.walls = args.walls;
    let rules = files::read_rules(&args.plans[0], args.heights.as_deref(), log)?;
    let land = match &args.terrain {
        Some(path) => Some(read_height_map(path, &args.land)?),
        None => args.terrain_seed.map(HeightMap::generate),
    };
    let plan = Plan::new(&read_sheets(args, log)?, &rules, &settings, log)?;
    if let Some(path) = &args.preview {
        write_png(path, plan.preview().into(), log)?;
    }
    match land {
        Some(land) => plan.to_map_on(&land, &args.land.settings(), log),
        None => Ok(plan.to_map()),
    }
}

fn write_heights(path: &Path, sheets: &[Sheet], log: &mut Log) -> Result<(), Diagnostic> {
    // The file is one of the plan's inputs, though this command does not read it.
    if output::is_somebodys_work(path)? {
        let error = Diagnostic::error("would-overwrite", "the plan has its heights already");
        return Err(error.in_file(path).with_help("edit that file, or remove it to start again"));
    }
    let mut rules: Vec<hgts::Rule> = Vec::new();
    for rule in sheets.iter().flat_map(Sheet::colours) {
        if rules.iter().all(|known| known.colour != rule.colour) {
            rules.push(rule);
        }
    }
    output::write(path, hgts::write(&rules).as_bytes(), log)?;
    terminal::print(&format!("wrote {}: {} colours\n", path.display(), rules.len()))
}
