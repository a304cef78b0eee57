//! The levels of an installed Quake or Quake 2: in its `maps/` folder, or in its .pak files.

use std::path::{Path, PathBuf};

use engine::{Loaded, QuakeGame};
use formats::search::{Builtin, TextureSearch};
use formats::{Diagnostic, Log, bsp};

use super::SearchArgs;

/// Where Quake, Quake 2 and Quake 2's demo and mission packs begin.
const FIRST_LEVELS: [&str; 5] = ["start", "base1", "demo1", "xswamp", "rmine1"];

#[derive(Clone, Debug, PartialEq)]
pub struct GameLevel {
    /// The game's folder or .pak, unless it is among the `--textures`.
    pub game: Option<PathBuf>,
    /// Such as `e1m1`. With none, it is the level that the game begins with.
    name: Option<String>,
}

impl GameLevel {
    /// What `GAME`, `GAME/NAME`, or a `NAME` in the game `chosen` or among the `--textures` stands for.
    pub fn find(path: &Path, chosen: Option<&Path>, flags: &SearchArgs) -> Option<Self> {
        let is_pak =
            |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("pak"));
        let is_game = |path: &&Path| path.is_dir() || is_pak(path) && path.is_file();
        if is_game(&path) {
            let mut level = Self { game: Some(path.to_owned()), name: None };
            let names = level.names(flags).unwrap_or_default();
            let usual = FIRST_LEVELS.iter().find_map(|first| names.iter().find(|it| it == first));
            level.name = usual.or(names.first()).cloned();
            return Some(level);
        }
        if path.exists() {
            return None;
        }
        let name = path.file_name()?.to_str()?.to_lowercase();
        let name = name.strip_suffix(".bsp").unwrap_or(&name).to_owned();
        let folder = path.parent()?;
        let folder = if folder.ends_with("maps") { folder.parent()? } else { folder };
        let game = match folder.as_os_str().is_empty() {
            true => chosen.map(Path::to_owned),
            false => Some(Some(folder).filter(is_game)?.to_owned()),
        };
        let level = Self { game, name: Some(name.clone()) };
        level.search(flags, Builtin::EMPTY).ok()?.level_names().contains(&name).then_some(level)
    }

    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }

    /// All the levels of its game.
    pub fn neighbours(&self, flags: &SearchArgs) -> impl Iterator<Item = Self> {
        let names = self.names(flags).unwrap_or_default().into_iter();
        names.map(|name| Self { game: self.game.clone(), name: Some(name) })
    }

    pub fn open(
        &self,
        flags: &SearchArgs,
        builtin: Builtin,
        log: &mut Log,
    ) -> Result<Loaded, Diagnostic> {
        let file = |ending| format!("maps/{}.{ending}", self.name());
        let game = self.game.clone().unwrap_or_default();
        let search = &mut self.search(flags, builtin)?;
        if self.name.is_none() {
            let help = "give a level, or the folder of a game that has id1 or baseq2 in it";
            let error =
                Diagnostic::error("no-level", "there are no levels in maps/ or a .pak here");
            return Err(error.with_help(help).in_file(game));
        }
        log.in_file(&game.join(file("bsp")), |log| {
            let unread = || Diagnostic::error("cannot-read", "this level cannot be read");
            let level = bsp::read(&search.file(&file("bsp"), log).ok_or_else(unread)?, log)?;
            let lit = search.file(&file("lit"), log);
            let level = level.complete(lit.as_deref(), search, log)?.level;
            Ok(Loaded::new(level, &[], search, log))
        })
    }

    fn search(&self, flags: &SearchArgs, builtin: Builtin) -> Result<TextureSearch, Diagnostic> {
        match &self.game {
            Some(game) => flags.search_game(game, builtin),
            None => flags.search(None, builtin),
        }
    }

    /// The game's own levels, or the base game's for a mod that has none.
    fn names(&self, flags: &SearchArgs) -> Result<Vec<String>, Diagnostic> {
        if let Some(game) = &self.game {
            let mut own = SearchArgs::default().first_in(game).search(None, Builtin::EMPTY)?;
            let names = own.level_names();
            if !names.is_empty() || !QuakeGame::is_in(&mut own) {
                return Ok(names);
            }
        }
        Ok(self.search(flags, Builtin::EMPTY)?.level_names())
    }
}
