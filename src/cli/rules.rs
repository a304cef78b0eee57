//! Whose rules a level is played by: a Quake game's, or ours.

use std::path::{Path, PathBuf};

use engine::QuakeGame;
use formats::search::Builtin;
use formats::{Diagnostic, Log};

use super::SearchArgs;

// (A doc comment would become each command's help.)
#[derive(Clone, Debug, clap::Args)]
pub struct RulesArgs {
    /// The folder of a Quake game or a mod, to play LEVEL by its rules
    #[arg(long, global = true, value_name = "FOLDER")]
    pub game: Option<PathBuf>,
    /// How hard a Quake game is, from 0 to 3
    #[arg(long, global = true, default_value_t = 1, value_parser = clap::value_parser!(u8).range(..=3))]
    skill: u8,
    /// Visit the level by our own rules, though its game has a progs.dat
    #[arg(long, global = true)]
    pub walk: bool,
}

impl RulesArgs {
    pub const OUR_OWN: Self = Self { game: None, skill: 1, walk: true };

    /// The game in `folder`, which may be a .pak, unless it has no rules or they are not wanted.
    pub fn open(
        &self,
        folder: &Path,
        flags: &SearchArgs,
        log: &mut Log,
    ) -> Result<Option<QuakeGame>, Diagnostic> {
        if self.walk {
            return Ok(None);
        }
        let mut search = flags.search_game(folder, Builtin::EMPTY)?;
        if !QuakeGame::is_in(&mut search) {
            return Ok(None);
        }
        let own = own_folder(folder);
        let name = own.file_name().unwrap_or("game".as_ref()).to_string_lossy();
        QuakeGame::new(&name, search, self.skill, log)
            .map(Some)
            .map_err(|error| error.in_file(folder))
    }
}

/// The folders beside a game's that hold games too.
pub fn mods_beside(game: &Path) -> Vec<PathBuf> {
    let own = own_folder(game);
    let is_game = |folder: &PathBuf| {
        let mut names =
            folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
        *folder != own
            && names.any(|name| {
                ["progs.dat", "pak0.pak"].iter().any(|it| name.eq_ignore_ascii_case(it))
            })
    };
    let beside = own.with_file_name(".").read_dir().into_iter().flatten().flatten();
    let mut mods: Vec<_> =
        beside.map(|entry| own.with_file_name(entry.file_name())).filter(is_game).collect();
    mods.sort();
    mods
}

/// `id1`, for that folder, the one above it, or a .pak in it.
fn own_folder(game: &Path) -> PathBuf {
    let game = game.canonicalize().unwrap_or_else(|_| game.to_owned());
    let mut inside = game.read_dir().into_iter().flatten().flatten();
    match inside.find(|entry| entry.file_name().eq_ignore_ascii_case("id1")) {
        Some(base) => base.path(),
        None if game.is_file() => game.with_file_name(""),
        None => game,
    }
}
