//! From a source on the shelf to a level, and from the level to files.

use crate::builtin::BUILTIN;
use bspc::Options;
use bspc::record::Subject;
use engine::{Loaded, QuakeGame};
use formats::bsp::{self, Size};
use formats::map::{self, Map};
use formats::search::TextureSearch;
use formats::{Diagnostic, Log};
use glam::DVec3;
use world::Level;

use crate::converter::PlanConverter;
use crate::progress::Progress;
use crate::protocol::Format;
use crate::shelf::{self, Shelf, Source};
use crate::{Page, gallery};

/// A level, with all that it was made from.
pub struct Made {
    level: Level,
    leak: Vec<DVec3>,
    /// `None` if it came compiled.
    map: Option<Map>,
    /// The text of a built-in level, which comes compiled.
    builtin: Option<std::sync::Arc<[u8]>>,
    /// What the explorer builds its tree from.
    subject: Option<Subject>,
    search: TextureSearch,
}

impl Made {
    /// A plan is made by [`Self::of_plan`], once its studio is set up.
    pub fn of_file(
        source: &Source,
        shelf: &Shelf,
        page: &dyn Page,
        log: &mut Log,
    ) -> Result<Self, Diagnostic> {
        let missing = || Diagnostic::error("no-level", "this level cannot be read");
        let mut search = TextureSearch::in_memory(BUILTIN);
        let map = match source {
            Source::Builtin(_) => {
                let [level, map] = &shelf.fetched[..] else { return Err(missing()) };
                let subject = Some(Subject::of_builtin(BUILTIN, map.clone()));
                let made = Self::read(level, None, search, log)?;
                return Ok(Self { builtin: Some(map.clone()), subject, ..made });
            }
            Source::Gallery(wad) => {
                search.add_file(&wad.name, wad.bytes.clone())?;
                gallery::map(&wad.bytes, log)?
            }
            Source::Map(file) => {
                search = shelf.search()?;
                map::parse(&file.bytes, log)?
            }
            Source::Bsp(file) => {
                let lit = shelf.beside(&file.name, "lit").map(|lit| &lit.bytes[..]);
                return Self::read(&file.bytes, lit, shelf.search()?, log);
            }
            Source::Packed(_, name) => {
                search = shelf.search()?;
                let lit = search.file(&name.replace(".bsp", ".lit"), log);
                let bytes = search.file(name, log).ok_or_else(missing)?;
                return Self::read(&bytes, lit.as_deref(), search, log);
            }
            Source::Plan(_) => return Err(missing()),
        };
        Self::compile(map, search, &Progress::new(page, source.name()), log)
    }

    /// Also says whether the level lies where the studio's last one did.
    pub fn of_plan(
        name: &str,
        studio: &mut PlanConverter,
        shelf: &Shelf,
        page: &dyn Page,
        log: &mut Log,
    ) -> Result<(Self, bool), Diagnostic> {
        let mut search = match studio.needs_other_textures() {
            true => shelf.search()?,
            false => TextureSearch::in_memory(BUILTIN),
        };
        let (map, is_alike) = studio.build(&mut search, page, log)?;
        Ok((Self::compile(map, search, &Progress::new(page, name), log)?, is_alike))
    }

    pub fn read(
        bytes: &[u8],
        lit: Option<&[u8]>,
        mut search: TextureSearch,
        log: &mut Log,
    ) -> Result<Self, Diagnostic> {
        let level = bsp::read(bytes, log)?.complete(lit, &mut search, log)?.level;
        Ok(Self { level, leak: Vec::new(), map: None, builtin: None, subject: None, search })
    }

    fn compile(
        map: Map,
        mut search: TextureSearch,
        progress: &Progress,
        log: &mut Log,
    ) -> Result<Self, Diagnostic> {
        let mut options = Options::default();
        (options.allow_leak, options.explorable) = (true, true);
        let compiled = bspc::compile(&map, &mut search, &options, progress, log)?;
        let leak = compiled.leak.map(|leak| leak.trail).unwrap_or_default();
        Ok(Self {
            level: compiled.level,
            leak,
            map: Some(map),
            builtin: None,
            subject: compiled.subject,
            search,
        })
    }

    pub fn load(&mut self, log: &mut Log) -> Loaded {
        Loaded::new(self.level.clone(), &self.leak, &mut self.search, log)
            .with_subject(self.subject.clone())
    }

    /// As [`Self::load`], but by the rules of the Quake game on the shelf, if there is one.
    pub fn load_in_game(
        &mut self,
        name: &str,
        shelf: &Shelf,
        log: &mut Log,
    ) -> Result<Loaded, Diagnostic> {
        if !QuakeGame::is_in(&mut self.search) {
            return Ok(self.load(log));
        }
        let mut game = QuakeGame::new("quake", shelf.search()?, 1, log)?;
        let name = QuakeGame::level_name_for(&shelf::stem(name).to_lowercase());
        if self.map.is_some() || !game.has_level(&name) {
            game.host(
                &name,
                self.level.clone().into(),
                self.leak.iter().map(|point| point.as_vec3()).collect(),
            );
        }
        game.begin(&name, log)
    }

    /// The bytes of the level in `format`, if it is one that the level has.
    pub fn export(&self, format: Format, log: &mut Log) -> Result<Option<Vec<u8>>, Diagnostic> {
        Ok(match format {
            Format::Map if self.builtin.is_some() => self.builtin.as_deref().map(<[u8]>::to_vec),
            Format::Bsp | Format::Site => Some(bsp::write(&self.level, Size::Smallest, log)?.bsp),
            Format::Map => self.map.as_ref().map(|map| formats::text::encode(&map.to_text())),
            Format::Hgts => None,
        })
    }
}
