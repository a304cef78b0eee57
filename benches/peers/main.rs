//! Runs Halfspace turn about with its peers, and prints the tables of docs/performance.md.

mod compiler;
mod demo;
#[path = "../maps/mod.rs"]
mod maps;
mod plans;
mod renderer;
mod run;
mod table;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Compares Halfspace with each peer whose path is given
#[derive(Parser)]
struct Args {
    /// The folder of ericw-tools' qbsp, vis and light
    #[arg(long, value_name = "FOLDER")]
    ericw: Option<PathBuf>,
    /// A harness around TyrQuake's software renderer: see renderer.rs
    #[arg(long, value_name = "PROGRAM")]
    tyrquake: Option<PathBuf>,
    /// The same for SquareWheel
    #[arg(long, value_name = "PROGRAM")]
    squarewheel: Option<PathBuf>,
    /// A level to draw, besides those of the corpus
    #[arg(long, value_name = "FILE.bsp")]
    level: Vec<PathBuf>,
    /// A harness around a port's timedemo: see demo.rs
    #[arg(long, value_name = "PROGRAM", requires = "game")]
    timedemo: Vec<PathBuf>,
    /// The game that the demos are of
    #[arg(long, value_name = "FOLDER", requires = "demo")]
    game: Option<PathBuf>,
    /// A demo to time
    #[arg(long, value_name = "FILE.dem", requires = "game")]
    demo: Vec<PathBuf>,
    /// Our kernel, in the races with renderers
    #[arg(long, value_name = "SET", default_value = "auto")]
    simd: String,
    /// Time the labelled floor plans of this folder
    #[arg(long, value_name = "FOLDER")]
    plans: Option<PathBuf>,
    /// The folder that holds quake/ and librequake/
    #[arg(long, value_name = "FOLDER")]
    corpus: Option<PathBuf>,
    /// Only these maps, such as e1m1,hills,rooms
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    maps: Vec<String>,
    /// The best of this many turns counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    turns: u32,
    /// Cargo passes this to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

impl Args {
    fn wants(&self, map: &str) -> bool {
        self.maps.is_empty() || self.maps.iter().any(|name| name == map)
    }
}

fn main() -> ExitCode {
    match compare(&Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn compare(args: &Args) -> Result {
    match &args.ericw {
        Some(ericw) => compiler::compare(args, ericw)?,
        None => eprintln!("the compiler is left out: no --ericw"),
    }
    match args.tyrquake.as_ref().or(args.squarewheel.as_ref()) {
        Some(_) => renderer::compare(args)?,
        None => eprintln!("the renderer is left out: no --tyrquake or --squarewheel"),
    }
    if let Some(game) = &args.game {
        demo::compare(args, game)?;
    }
    if let Some(folder) = &args.plans {
        plans::measure(folder, args.turns)?;
    }
    Ok(())
}
