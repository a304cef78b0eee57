//! Where levels come from: files, installed games, and those that are built in.

use std::path::{Path, PathBuf};

use bspc::{Inventory, LightQuality, Observer, Options, VisQuality};
use engine::{Loaded, QuakeGame};
use formats::map::{self, Map};
use formats::search::{Builtin, TextureSearch};
use formats::{Diagnostic, Log, file};
use world::Level;

use super::SearchArgs;
use super::baseline::Keeper;
use super::installed::GameLevel;
use super::rules::RulesArgs;
use crate::Opened;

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
    baseline: Option<Keeper>,
}

impl Library {
    pub fn new(builtin: Builtin, search: SearchArgs) -> Self {
        Self { builtin, search, rules: RulesArgs::OUR_OWN, baseline: None }
    }

    /// From now on it and its clones keep the last level, so that a draft can be a patch of that.
    pub fn patching(self) -> Self {
        Self { baseline: Some(self.baseline.unwrap_or_default()), ..self }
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

    /// Loads a level, and lists the files that it was made from. A `draft` is a patch, or else is
    /// compiled in haste.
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
            (Source::File(path), quake) => {
                let mut search = self.search(path)?;
                let patched = draft.then(|| {
                    let map = map::parse(&file::read(path).ok()?, &mut Log::default()).ok()?;
                    self.patched(&map, path, &mut search, observer)
                });
                let (opened, inventory) = match patched.flatten() {
                    Some((level, inventory)) => {
                        let (leak, subject, map) = Default::default();
                        (
                            Opened { level, leak, sources: vec![path.clone()], subject, map },
                            Some(inventory),
                        )
                    }
                    None => {
                        let mut opened = crate::open(path, &mut search, &options, observer, log)?;
                        let inventory = opened.map.take().and_then(|map| self.inventory_of(&map));
                        (opened, inventory)
                    }
                };
                let leak = opened.leak.unwrap_or_default();
                let loaded = match quake {
                    Some(mut game) => {
                        let name = QuakeGame::level_name_for(
                            &path.file_stem().unwrap_or_default().to_string_lossy(),
                        );
                        game.host(
                            &name,
                            opened.level.into(),
                            leak.iter().map(|it| it.as_vec3()).collect(),
                        );
                        game.begin(&name, log).map_err(|error| error.in_file(path))?
                    }
                    None => Loaded::new(opened.level, &leak, &mut search, log)
                        .with_subject(opened.subject),
                };
                Ok((self.kept(path, loaded, inventory), opened.sources))
            }
            (Source::Installed(level), Some(game)) if !level.name().is_empty() => {
                Ok((game.begin(level.name(), log)?, Vec::new()))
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

    /// Compiles a map that is to be saved at `path`. A `draft` is compiled in haste.
    pub fn compile(
        &self,
        (file, path): (&[u8], &Path),
        draft: bool,
        observer: &dyn Observer,
        log: &mut Log,
    ) -> Result<Loaded, Diagnostic> {
        log.in_file(path, |log| {
            let (map, mut search) = (map::parse(file, log)?, self.search(path)?);
            let compiled = bspc::compile(&map, &mut search, &options(draft), observer, log)?;
            let leak = compiled.leak.map(|leak| leak.trail).unwrap_or_default();
            let loaded = Loaded::new(compiled.level, &leak, &mut search, log);
            Ok(self.kept(path, loaded.with_subject(compiled.subject), self.inventory_of(&map)))
        })
    }

    /// The last level of `path`, patched to be that of `map`, if it can be.
    pub fn patch(&self, map: &Map, path: &Path, observer: &dyn Observer) -> Option<Loaded> {
        let mut search = self.search(path).ok()?;
        let (level, inventory) = self.patched(map, path, &mut search, observer)?;
        let loaded = Loaded::new(level, &[], &mut search, &mut Log::default());
        Some(self.kept(path, loaded, Some(inventory)))
    }

    /// The same by the lights of `map`, if its brushes have not changed. That level is not kept.
    pub fn relight(&self, map: &Map, path: &Path) -> Option<Level> {
        let baseline = self.baseline.as_ref()?.get(path)?;
        bspc::relight((&baseline.level, &baseline.inventory), map)
    }

    fn patched(
        &self,
        map: &Map,
        path: &Path,
        search: &mut TextureSearch,
        observer: &dyn Observer,
    ) -> Option<(Level, Inventory)> {
        let baseline = self.baseline.as_ref()?.get(path)?;
        bspc::patch((&baseline.level, &baseline.inventory), map, search, observer)
    }

    fn inventory_of(&self, map: &Map) -> Option<Inventory> {
        self.baseline.as_ref().and_then(|_| Inventory::of(map))
    }

    fn kept(&self, path: &Path, loaded: Loaded, inventory: Option<Inventory>) -> Loaded {
        if let Some(keeper) = &self.baseline {
            keeper.keep(path, &loaded.level, inventory);
        }
        loaded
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
