//! `bspc plan`.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use formats::hgts::{self, Decisions, Settings, WallStyle};
use formats::map::Map;
use formats::{Diagnostic, Log};
use halfspace::cli::choices::one_of;
use halfspace::cli::{output, terminal};
use image::{RgbImage, imageops};
use plan::terrain::HeightMap;
use plan::{Plan, files};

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
    /// A picture or a photo, or an SVG, PDF or DXF drawing; several are storeys, from the ground up
    #[arg(required = true, value_name = "PLAN")]
    plans: Vec<PathBuf>,
    /// The level or the map to write [default: PLAN, ending in .bsp]
    #[arg(short, long, value_name = "OUT.bsp|OUT.map", value_parser = ending_in(&["bsp", "map"]))]
    output: Option<PathBuf>,
    /// Draw what was understood over the plan
    #[arg(long, value_name = "OUT.png", value_parser = ending_in(&["png"]))]
    preview: Option<PathBuf>,
    /// What has been decided about the plan; a flag overrules it [default: the .hgts beside the plan]
    #[arg(long, value_name = "FILE.hgts")]
    heights: Option<PathBuf>,
    /// Only write its colours, its storeys and these flags into a new .hgts beside the plan, to be edited
    #[arg(long, conflicts_with_all = ["output", "preview", "heights"])]
    write_heights: bool,
    /// The units in a pixel, or in a unit of a DXF drawing; the player is 32 wide [default: guessed]
    #[arg(long, value_name = "UNITS_PER_PIXEL")]
    scale: Option<f64>,
    /// The length of the building's longer side, in place of a scale
    #[arg(long, value_name = "LENGTH", conflicts_with = "scale")]
    metres: Option<f64>,
    /// Read only this part, in pixels or in units of a DXF drawing
    #[arg(long, value_name = "LEFT,TOP,WIDTH,HEIGHT", value_parser = crop)]
    crop: Option<[f64; 4]>,
    /// Of several floors on the sheet, build only this one; 0 leaves them side by side [default: stacked]
    #[arg(long, value_name = "N")]
    floor: Option<usize>,
    /// The page of a PDF [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    page: Option<u32>,
    /// Build low walls under the sky, on earth [default: if they are drawn stone by stone]
    #[arg(long, value_name = "yes|no", num_args = 0..=1, require_equals = true, default_missing_value = "yes", value_parser = clap::builder::BoolishValueParser::new())]
    ruin: Option<bool>,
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

fn crop(text: &str) -> Result<[f64; 4], &'static str> {
    let numbers: Option<Vec<f64>> =
        text.split([',', 'x']).map(|it| it.trim().parse().ok()).collect();
    numbers.and_then(|all| all.try_into().ok()).ok_or("four numbers, such as 0,0,800,600")
}

pub fn run(args: &Args, log: &mut Log) -> Result<(), Diagnostic> {
    let first = &args.plans[0];
    if args.write_heights {
        return write_heights(args, &files::heights_beside(first), log);
    }
    let output = args.output.clone().unwrap_or_else(|| first.with_extension("bsp"));
    deliver(first, &output, &args.build, log, |log| to_map(args, log))
}

/// The flags, over what a file has `decided`.
fn settings(args: &Args, decided: Settings) -> Settings {
    Settings {
        scale: args.scale.or(decided.scale.filter(|_| args.metres.is_none())),
        metres: args.metres.or(decided.metres),
        wall_height: args.wall_height.or(decided.wall_height),
        open_sky: args.open_sky || decided.open_sky,
        ruin: args.ruin.or(decided.ruin),
        threshold: args.threshold.or(decided.threshold),
        light_on_dark: args.paper.or(decided.light_on_dark),
        walls: args.walls.or(decided.walls),
        crop: args.crop.or(decided.crop),
        floor: args.floor.or(decided.floor),
        page: args.page.map(|page| page as usize).or(decided.page),
        layers: if args.layers.is_empty() { decided.layers } else { args.layers.clone() },
    }
}

fn side_by_side(pictures: &[RgbImage]) -> RgbImage {
    let mut all = RgbImage::new(pictures[0].width() * pictures.len() as u32, pictures[0].height());
    for (at, picture) in (0..).zip(pictures) {
        imageops::replace(&mut all, picture, at * i64::from(picture.width()), 0);
    }
    all
}

fn to_map(args: &Args, log: &mut Log) -> Result<Map, Diagnostic> {
    let first = &args.plans[0];
    let mut decisions = files::read_decisions(first, args.heights.as_deref(), log)?;
    decisions.settings = settings(args, decisions.settings);
    let land = match &args.terrain {
        Some(path) => Some(read_height_map(path, &args.land)?),
        None => args.terrain_seed.map(HeightMap::generate),
    };
    let paths =
        if args.plans.len() > 1 { args.plans.clone() } else { files::storeys(first, &decisions) };
    let survey = files::survey(&paths, &decisions.settings, log)?;
    let plan = Plan::new(&survey, &decisions, log);
    if let Some(path) = &args.preview {
        let previews = plan.as_ref().map_or_else(|_| survey.previews(), Plan::previews);
        write_png(path, side_by_side(&previews).into(), log)?;
    }
    let mut plan = plan?;
    let mut search = args.build.search.search(Some(first), formats::search::Builtin::EMPTY)?;
    plan.fit_pictures(|name| files::size_of(name, &mut search));
    match land {
        Some(land) => plan.to_map_on(&land, &args.land.settings(), log),
        None => Ok(plan.to_map()),
    }
}

fn write_heights(args: &Args, path: &Path, log: &mut Log) -> Result<(), Diagnostic> {
    // The file is one of the plan's inputs, though this command does not read it.
    if output::is_somebodys_work(path)? {
        let error = Diagnostic::error("would-overwrite", "the plan has its heights already");
        return Err(error.in_file(path).with_help("edit that file, or remove it to start again"));
    }
    let settings = settings(args, Settings::default());
    let rules = files::survey(&args.plans, &settings, log)?.colours();
    let upper = args.plans[1..].iter().filter(|plan| plan.parent() == path.parent());
    let storeys = upper.filter_map(|plan| Some(plan.file_name()?.to_str()?.to_owned())).collect();
    let decisions = Decisions { rules, settings, storeys, ..Decisions::default() };
    output::write(path, hgts::write(&decisions).as_bytes(), log)?;
    terminal::print(&format!("wrote {}: {} colours\n", path.display(), decisions.rules.len()))
}
