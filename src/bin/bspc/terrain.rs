//! `bspc terrain`.

use std::path::{Path, PathBuf};

use formats::{Diagnostic, Log, file};
use glam::UVec2;
use halfspace::cli::output;
use plan::terrain::{self, HeightMap, Settings};

use crate::compile::BuildArgs;
use crate::generated::{deliver, write_png};
use crate::paths::{ending_in, has_ending};

const EXAMPLES: &str = "\
Examples:
  bspc terrain island.png -o island.bsp
  bspc terrain --seed 7 -o hills.bsp --save hills.png
  bspc terrain alps.raw -o alps.map --relief 2048 --error 24
  bspc plan house.png --terrain island.png        a building on it";

/// Make a level or a map of open land, from a height map or a seed
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A picture, or a .raw of 8 or 16 bits; white is high [default: made from --seed]
    #[arg(value_name = "HEIGHTMAP")]
    height_map: Option<PathBuf>,
    /// The level or the map to write
    #[arg(short, long, value_name = "OUT.bsp|OUT.map", value_parser = ending_in(&["bsp", "map"]))]
    output: PathBuf,
    /// Each number gives another land
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "height_map")]
    seed: u64,
    /// Save the height map, with 16 bits a sample
    #[arg(long, value_name = "OUT.png|OUT.raw", value_parser = ending_in(&["png", "raw"]), conflicts_with = "height_map")]
    save: Option<PathBuf>,
    #[command(flatten)]
    land: LandArgs,
    #[command(flatten, next_help_heading = "Compiling")]
    build: BuildArgs,
}

#[derive(clap::Args)]
pub struct LandArgs {
    /// The length of the land's longer side [default: 4096, or what a building needs]
    #[arg(long, value_name = "UNITS")]
    size: Option<f64>,
    /// How far white is above black
    #[arg(long, value_name = "UNITS", default_value_t = Settings::default().relief)]
    relief: f64,
    /// How far the land may be above or below its height map
    #[arg(long, value_name = "UNITS", default_value_t = Settings::default().error)]
    error: f64,
    /// The size of a RAW height map that is not square
    #[arg(long, value_name = "WxH", value_parser = raw_size)]
    raw_size: Option<UVec2>,
}

impl LandArgs {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        (settings.size, settings.relief, settings.error) = (self.size, self.relief, self.error);
        settings
    }
}

fn raw_size(text: &str) -> Result<UVec2, &'static str> {
    let sides = text.split_once(['x', 'X']);
    let size = sides
        .and_then(|(width, height)| Some(UVec2::new(width.parse().ok()?, height.parse().ok()?)));
    size.ok_or("a size is such as 512x256")
}

pub fn read_height_map(path: &Path, args: &LandArgs) -> Result<HeightMap, Diagnostic> {
    let bytes = file::read(path)?;
    let heights = match args.raw_size.is_some() || has_ending(path, &["raw", "r8", "r16"]) {
        true => HeightMap::from_raw(&bytes, args.raw_size),
        false => HeightMap::from_picture(&bytes),
    };
    heights.map_err(|error| error.in_file(path))
}

pub fn run(args: &Args, log: &mut Log) -> Result<(), Diagnostic> {
    let heights = match &args.height_map {
        Some(path) => read_height_map(path, &args.land)?,
        None => HeightMap::generate(args.seed),
    };
    match &args.save {
        Some(path) if has_ending(path, &["raw"]) => {
            let bytes: Vec<u8> =
                heights.picture().iter().flat_map(|sample| sample.to_le_bytes()).collect();
            output::write(path, &bytes, log)?;
        }
        Some(path) => write_png(path, heights.picture().clone().into(), log)?,
        None => {}
    }
    let source = args.height_map.clone().unwrap_or_else(|| format!("seed {}", args.seed).into());
    let make = |log: &mut Log| terrain::to_map(&heights, &args.land.settings(), log);
    deliver(&source, &args.output, &args.build, log, make)
}
