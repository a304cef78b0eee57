//! Where levels come from: files, installed games, and those that are built in.

use std::path::{Path, PathBuf};

use bspc::{LightQuality, Observer, Options, VisQuality};
use engine::{Loaded, QuakeGame};
use formats::search::{Builtin, TextureSearch};
use formats::{Diagnostic, Log, file, map};

use super::SearchArgs;
use super::installed::GameLevel;
use super::rules::RulesArgs;

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    File(PathBuf),
    Installed(GameLevel),
    /// Its name among the built-in files.
    Builtin(&'static str),
}

impl Source {
    /// What the menu and the window's title call it.
    pub fn name(&self) -> String {
        let name = match self {
            Self::File(path) => path.file_name(),
            Self::Installed(level) => Some(level.name().as_ref()),
            Self::Builtin(name) => Path::new(name).file_stem(),
        };
        name.unwrap_or_default().to_string_lossy().replace(char::is_control, " ")
    }
}

#[derive(Clone)]
pub struct Library {
    builtin: Builtin,
    search: SearchArgs,
    pub rules: RulesArgs,
}

impl Library {
    pub fn new(builtin: Builtin, search: SearchArgs) -> Self {
        Self { builtin, search, rules: RulesArgs::OUR_OWN }
    }

    /// The game's files are looked in too, as a map is compiled.
    pub fn with_rules(self, rules: RulesArgs) -> Self {
        Self {
            search: rules.game.iter().fold(self.search, |flags, game| flags.first_in(game)),
            rules,
            ..self
        }
    }

    /// The folder of the game that `source` is played in, if it has one.
    pub fn game_of(&self, source: &Source) -> Option<PathBuf> {
        match source {
            Source::Installed(level) => level.game.clone().or_else(|| self.rules.game.clone()),
            // A demo is kept in its game's folder.
            Source::File(path) if is_demo(path) => {
                self.rules.game.clone().or(Some(path.with_file_name(".")))
            }
            Source::File(_) => self.rules.game.clone(),
            Source::Builtin(_) => None,
        }
    }

    /// What a `LEVEL` argument means.
    pub fn find(&self, level: Option<PathBuf>) -> Source {
        let Some(path) = level.or_else(|| self.rules.game.clone()) else {
            return Source::Builtin(Builtin::LEVEL);
        };
        let builtin = self.builtins().find(|source| path == Path::new(&source.name()));
        let installed = || {
            GameLevel::find(&path, self.rules.game.as_deref(), &self.search).map(Source::Installed)
        };
        match builtin {
            Some(builtin) if !path.is_file() => builtin,
            _ => installed().unwrap_or(Source::File(path)),
        }
    }

    /// The levels in the folder or the game of `source`, and then the built-in ones.
    pub fn neighbours(&self, source: &Source) -> Vec<Source> {
        if let Source::Installed(level) = source {
            let levels = level.neighbours(&self.search).map(Source::Installed);
            return levels.chain(self.builtins()).collect();
        }
        let mut paths = Vec::new();
        if let Source::File(path) = source {
            let entries = path.with_file_name(".").read_dir().into_iter().flatten().flatten();
            let is_level = |other: &PathBuf| {
                let ending = other.extension().unwrap_or_default();
                ["bsp", "map"].iter().any(|known| ending.eq_ignore_ascii_case(known))
            };
            paths.extend(
                entries.map(|entry| path.with_file_name(entry.file_name())).filter(is_level),
            );
            paths.push(path.clone());
            paths.sort();
            paths.dedup();
        }
        paths.into_iter().map(Source::File).chain(self.builtins()).collect()
    }

    /// Loads a level, and lists the files that it was made from. A `draft` is compiled in haste.
    pub fn open(
        &self,
        source: &Source,
        draft: bool,
        observer: &dyn Observer,
        log: &mut Log,
    ) -> Result<(Loaded, Vec<PathBuf>), Diagnostic> {
        let options = options(draft);
        let quake = match self.game_of(source) {
            Some(folder) => self.rules.open(&folder, &self.search, log)?,
            None => None,
        };
        match (source, quake) {
            (Source::File(path), quake) if is_demo(path) => {
                let needs_game =
                    Diagnostic::error("no-game", "a demo needs its game, and here there is none");
                let mut game = quake
                    .ok_or(needs_game.with_help("name its folder with --game").in_file(path))?;
                game.session
                    .play_demo(file::read(path)?)
                    .map_err(|error| QuakeGame::fault(error).in_file(path))?;
                Ok((Loaded::of_game(game)?, Vec::new()))
            }
            (Source::File(path), Some(mut game)) => {
                let opened = crate::open(path, &mut self.search(path)?, &options, observer, log)?;
                let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                let name = QuakeGame::level_name_for(&stem);
                let leak = opened.leak.iter().flatten().map(|point| point.as_vec3()).collect();
                game.host(&name, opened.level.into(), leak);
                Ok((game.begin(&name, log).map_err(|error| error.in_file(path))?, opened.sources))
            }
            (Source::Installed(level), Some(game)) if !level.name().is_empty() => {
                Ok((game.begin(level.name(), log)?, Vec::new()))
            }
            (Source::File(path), None) => {
                let mut search = self.search(path)?;
                let opened = crate::open(path, &mut search, &options, observer, log)?;
                let leak = opened.leak.unwrap_or_default();
                let loaded = Loaded::new(opened.level, &leak, &mut search, log);
                Ok((loaded.with_subject(opened.subject), opened.sources))
            }
            (Source::Installed(level), _) => {
                Ok((level.open(&self.search, self.builtin, log)?, Vec::new()))
            }
            (Source::Builtin(name), _) => log.in_file(Path::new(name), |log| {
                let mut search = self.search.search(None, self.builtin)?;
                let missing = || Diagnostic::error("no-level", "this level is not built in");
                let map = map::parse((self.builtin.file)(name).ok_or_else(missing)?, log)?;
                let compiled = bspc::compile(&map, &mut search, &options, observer, log)?;
                let loaded = Loaded::new(compiled.level, &[], &mut search, log);
                Ok((loaded.with_subject(compiled.subject), Vec::new()))
            }),
        }
    }

    /// Compiles, in haste, a map that is to be saved at `path`.
    pub fn draft(
        &self,
        file: &[u8],
        path: &Path,
        observer: &dyn Observer,
        log: &mut Log,
    ) -> Result<Loaded, Diagnostic> {
        log.in_file(path, |log| {
            let (map, mut search) = (map::parse(file, log)?, self.search(path)?);
            let compiled = bspc::compile(&map, &mut search, &options(true), observer, log)?;
            let leak = compiled.leak.map(|leak| leak.trail).unwrap_or_default();
            Ok(Loaded::new(compiled.level, &leak, &mut search, log).with_subject(compiled.subject))
        })
    }

    /// Where the textures and models of the level at `path` are looked for.
    pub fn search(&self, path: &Path) -> Result<TextureSearch, Diagnostic> {
        self.search.search(Some(path), self.builtin)
    }

    /// The .map of a built-in level.
    pub fn builtin_map(&self, source: &Source) -> Option<&'static [u8]> {
        if let Source::Builtin(name) = source { (self.builtin.file)(name) } else { None }
    }

    fn builtins(&self) -> impl Iterator<Item = Source> {
        self.builtin.levels.iter().map(|name| Source::Builtin(name))
    }
}

fn is_demo(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("dem"))
}

fn options(draft: bool) -> Options {
    let mut options = Options::default();
    (options.allow_leak, options.explorable) = (true, true);
    if draft {
        (options.vis, options.light) = (VisQuality::Fast, LightQuality::Fast);
    }
    options
}
