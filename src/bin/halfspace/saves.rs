//! Where saved games are kept, and how a game begins: armed or not, new or from a save.

use std::path::PathBuf;

use engine::App;
use formats::{Diagnostic, file};
use game::Simulation;

#[derive(clap::Args, Default, PartialEq)]
#[group(skip)]
pub(super) struct Args {
    /// Be armed in any level, and wake Quake's monsters as our enemies
    #[arg(long)]
    combat: bool,
    /// Go on from a saved game of this level
    #[arg(long, value_name = "FILE.save")]
    load: Option<PathBuf>,
}

impl Args {
    /// Sets up a new game. Only the first is loaded from the save.
    pub fn apply(&mut self, game: &mut Simulation) -> Result<(), Diagnostic> {
        game.armed |= self.combat;
        let Some(path) = self.load.take() else { return Ok(()) };
        game.load(&file::read(&path)?).map_err(|error| error.in_file(&path))
    }
}

fn path_of(slot: &str) -> Result<PathBuf, Diagnostic> {
    let homeless = || Diagnostic::error("no-home", "there is no home folder to keep saves in");
    Ok(platform::config_folder().ok_or_else(homeless)?.join("saves").join(format!("{slot}.save")))
}

pub(super) fn write(app: &mut App, slot: &str, text: &str) -> Result<(), Diagnostic> {
    file::write(&path_of(slot)?, text.as_bytes()).map(|()| app.notify("Saved"))
}

pub(super) fn read(app: &mut App, slot: &str) -> Result<(), Diagnostic> {
    let path = path_of(slot)?;
    if !path.exists() {
        app.notify("There is no saved game of this level");
        return Ok(());
    }
    app.load_game(&file::read(&path)?).map_err(|error| error.in_file(&path))
}
