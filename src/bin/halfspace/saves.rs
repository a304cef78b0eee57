//! Where saved games are kept, and how a game begins: armed or not, new or from a save.

use std::path::PathBuf;

use engine::{App, QuakeGame};
use formats::{Diagnostic, file};
use game::Simulation;

#[derive(clap::Args, Default, PartialEq)]
#[group(skip)]
pub(super) struct Args {
    /// Be armed in any level, and wake Quake's monsters as our enemies
    #[arg(long)]
    combat: bool,
    /// Go on from a saved game of this level, or from a Quake game's .sav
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

    pub fn apply_to_quake(&mut self, game: &mut QuakeGame) -> Result<(), Diagnostic> {
        let Some(path) = self.load.take() else { return Ok(()) };
        game.session
            .load(&file::read(&path)?)
            .map_err(|error| QuakeGame::fault(error).in_file(&path))
    }

    /// It asks for what only our own rules have.
    pub fn wants_our_rules(&self) -> bool {
        self.combat
            || self
                .load
                .as_ref()
                .is_some_and(|path| path.extension().is_some_and(|it| it == "save"))
    }
}

fn folder() -> Result<PathBuf, Diagnostic> {
    let homeless = || Diagnostic::error("no-home", "there is no home folder to keep saves in");
    Ok(platform::config_folder().ok_or_else(homeless)?.join("saves"))
}

fn path_of(slot: &str) -> Result<PathBuf, Diagnostic> {
    Ok(folder()?.join(format!("{slot}.save")))
}

pub(super) fn write_game_file(
    app: &mut App,
    game: &str,
    name: &str,
    bytes: &[u8],
) -> Result<(), Diagnostic> {
    let path = folder()?.join(game).join(name);
    file::write(&path, bytes)?;
    app.notify(&format!("Saved {}", path.display()));
    offer_slots(app);
    Ok(())
}

pub(super) fn read_game_file(app: &mut App, game: &str, name: &str) -> Result<(), Diagnostic> {
    let path = folder()?.join(game).join(name);
    app.open_game_file(name, file::read(&path)?).map_err(|error| error.in_file(&path))
}

/// Tells the menu what the saves of the Quake game in play hold. That is their second line.
pub(super) fn offer_slots(app: &mut App) {
    let (Some(game), Ok(saves)) = (app.quake_mut(), folder()) else { return };
    let holds = |slot: u8| {
        let save = std::fs::read(saves.join(&game.name).join(format!("s{slot}.sav")));
        engine::QuakeGame::save_title(&save.unwrap_or_default())
    };
    let slots = (0..10).map(holds).collect();
    app.set_save_slots(slots);
}

/// Tells the player if the level that has just begun has a save.
pub(super) fn offer(app: &mut App) {
    if app.save_slot().is_some_and(|slot| path_of(&slot).is_ok_and(|path| path.exists())) {
        app.offer_saved_game();
    }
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
