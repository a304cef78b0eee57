//! `bspc extract`

use std::path::{Path, PathBuf};

use formats::bsp::{self, Carried};
use formats::{Diagnostic, Log, entities, file};
use halfspace::cli::{output, terminal};
use world::Level;

/// Take the entities and the textures out of a level
///
/// The entities go to NAME.ent and the textures to NAME.wad. Those that a Quake 2 level carries go to
/// textures/, with their palette in pics/.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bspc extract e1m1.bsp -o parts")]
pub struct Args {
    #[arg(value_name = "FILE.bsp")]
    file: PathBuf,

    /// Where to put them [default: beside the level]
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
}

pub fn read(path: &Path, log: &mut Log) -> Result<Level, Diagnostic> {
    Ok(log.in_file(path, |log| bsp::read(&file::read(path)?, log))?.level)
}

pub fn run(args: &Args, log: &mut Log) -> Result<(), Diagnostic> {
    let level = read(&args.file, log)?;
    let named = match &args.output {
        Some(folder) => folder.join(args.file.file_name().unwrap_or_default()),
        None => args.file.clone(),
    };
    let mut files = vec![named.with_extension("ent")];
    output::write(&files[0], &entities::write(&level.entities), log)?;
    files.extend(write_textures(&level, &named, log)?);
    terminal::print(
        &files.iter().map(|path| format!("wrote {}\n", path.display())).collect::<String>(),
    )
}

/// Writes the level's textures beside `named`, and gives their WAD or their folder, if it has any.
pub fn write_textures(
    level: &Level,
    named: &Path,
    log: &mut Log,
) -> Result<Option<PathBuf>, Diagnostic> {
    if level.textures.iter().all(|texture| texture.placeholder) {
        return Ok(None);
    }
    match bsp::carried_textures(level) {
        Carried::Wad(wad) => {
            let path = named.with_extension("wad");
            output::write(&path, &wad, log).map(|()| Some(path))
        }
        Carried::Files(files) => {
            // In a game's own folder, its files are the originals of these.
            let files = files.iter().map(|(name, bytes)| (named.with_file_name(name), bytes));
            files
                .filter(|(path, _)| !path.exists())
                .try_for_each(|(path, it)| output::write(&path, it, log))?;
            Ok(Some(named.with_file_name("textures")))
        }
    }
}
