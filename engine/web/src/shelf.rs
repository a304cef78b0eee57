//! The user's files, and the levels that are among them.

use std::path::Path;

use crate::builtin::BUILTIN;
use formats::search::TextureSearch;
use formats::wad::Wad;
use formats::{Diagnostic, bsp, pak};

/// What a level may call for, and is no use without one.
const ASSETS: &str =
    "lit lmp wal wal_json dat spr mdl md2 md5mesh md5anim 3ds obj mtl gltf glb bin wav ogg";

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    Map,
    Bsp,
    /// A plan; or a texture, if it came with a level or in a folder of a game.
    Drawing,
    Heights,
    Wad,
    /// With the names of its levels.
    Pak(Vec<String>),
    Asset,
    Unknown,
}

#[derive(Debug)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
    batch: u32,
    kind: Kind,
    /// Those that it names, if it is a .hgts. A picture of such a name is no plan.
    textures: Vec<String>,
}

/// Something to walk in.
#[derive(Clone, Debug)]
pub enum Source<'a> {
    Builtin(&'static str),
    Map(&'a File),
    Bsp(&'a File),
    /// A level in a .pak, by its name there.
    Packed(&'a File, &'a str),
    /// Its storeys, from the ground up.
    Plan(Vec<&'a File>),
    /// A show of the textures in a WAD.
    Gallery(&'a File),
}

impl Source<'_> {
    /// What the page and the menu call it.
    pub fn name(&self) -> &str {
        match self {
            Self::Builtin(path) => stem(path),
            Self::Packed(_, path) => path.rsplit('/').next().unwrap_or(path),
            _ => self.file().map_or("", |file| &file.name),
        }
    }

    fn file(&self) -> Option<&File> {
        match self {
            Self::Builtin(_) => None,
            Self::Map(file) | Self::Bsp(file) | Self::Packed(file, _) | Self::Gallery(file) => {
                Some(file)
            }
            Self::Plan(storeys) => storeys.first().copied(),
        }
    }
}

pub fn stem(name: &str) -> &str {
    Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(name)
}

fn ending(name: &str) -> String {
    Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Quake keeps its boxes of ammunition in maps/ too.
fn is_item_box(name: &str) -> bool {
    name.starts_with("maps/b_")
}

/// A damaged archive is refused at once, or it would spoil every level after it.
fn kind_of(name: &str, bytes: &[u8]) -> Result<Kind, Diagnostic> {
    let ending = ending(name);
    Ok(match ending.as_str() {
        _ if ending == "wad" || bytes.starts_with(b"WAD2") || bytes.starts_with(b"WAD3") => {
            Wad::parse(bytes.to_vec())?;
            Kind::Wad
        }
        _ if ending == "pak" || bytes.starts_with(b"PACK") => {
            let names = pak::list(bytes.to_vec())?.into_iter().map(|(name, _)| name.to_lowercase());
            let is_level = |name: &String| name.ends_with(".bsp") && !is_item_box(name);
            let mut levels: Vec<String> = names.filter(is_level).collect();
            levels.sort_by_key(|name| (stem(name) != "start", name.clone()));
            Kind::Pak(levels)
        }
        "map" => Kind::Map,
        "hgts" => Kind::Heights,
        _ if ASSETS.split(' ').any(|known| known == ending) => Kind::Asset,
        _ if ending == "bsp" || bsp::Format::detect(bytes).is_some() => Kind::Bsp,
        _ if plan::is_plan(Path::new(name), bytes) => Kind::Drawing,
        _ => Kind::Unknown,
    })
}

/// As a .hgts of the batch stacks them, if one lists any storeys; else as they came.
fn in_order<'a>(drawings: Vec<&'a File>, batch: &[File]) -> Vec<&'a File> {
    let stacked = batch.iter().filter(|file| file.kind == Kind::Heights).find_map(|heights| {
        let upper =
            formats::hgts::parse(&heights.bytes, &mut formats::Log::default()).ok()?.storeys;
        let ground =
            drawings.iter().find(|it| stem(&it.name) == stem(&heights.name) && !upper.is_empty());
        let upper = upper.iter().map(|name| drawings.iter().find(|it| it.name == *name));
        [ground].into_iter().chain(upper).map(|file| file.copied()).collect::<Option<Vec<_>>>()
    });
    stacked.unwrap_or(drawings)
}

#[derive(Default)]
pub struct Shelf {
    /// With the newest batch first.
    files: Vec<File>,
    /// The .bsp of the built-in level that is wanted, and then its .map.
    pub fetched: Vec<std::sync::Arc<[u8]>>,
}

impl Shelf {
    pub fn add(&mut self, name: String, batch: u32, bytes: Vec<u8>) -> Result<(), Diagnostic> {
        let kind = kind_of(&name, &bytes).map_err(|error| error.in_file(&name))?;
        let place = self.files.partition_point(|file| file.batch >= batch);
        let heights = (kind == Kind::Heights)
            .then(|| formats::hgts::parse(&bytes, &mut formats::Log::default()).ok());
        let rules = heights.flatten().map(|it| it.rules).unwrap_or_default();
        let textures = rules
            .into_iter()
            .filter_map(|rule| rule.texture)
            .filter(|it| it != stem(&name))
            .collect();
        self.files.insert(place, File { name, bytes, batch, kind, textures });
        Ok(())
    }

    /// All that can be walked in: the user's, from the newest, and then the built-in levels.
    pub fn sources(&self) -> Vec<Source<'_>> {
        let mut sources = Vec::new();
        for batch in self.files.chunk_by(|a, b| a.batch == b.batch) {
            for file in batch {
                match &file.kind {
                    Kind::Map => sources.push(Source::Map(file)),
                    Kind::Bsp if !is_item_box(&file.name) => sources.push(Source::Bsp(file)),
                    Kind::Pak(levels) => {
                        sources.extend(levels.iter().map(|name| Source::Packed(file, name)))
                    }
                    _ => {}
                }
            }
            let storeys =
                in_order(batch.iter().filter(|file| self.is_storey(file)).collect(), batch);
            sources.extend((!storeys.is_empty()).then_some(Source::Plan(storeys)));
            sources.extend(batch.iter().filter(|file| file.kind == Kind::Wad).map(Source::Gallery));
        }
        sources.extend(BUILTIN.levels.iter().map(|name| Source::Builtin(name)));
        sources
    }

    fn is_storey(&self, drawing: &File) -> bool {
        let has_textures = |file: &File| matches!(file.kind, Kind::Map | Kind::Bsp | Kind::Pak(_));
        drawing.kind == Kind::Drawing
            && !drawing.name.contains('/')
            && !self.batch(drawing.batch).any(has_textures)
            && !self.files.iter().any(|file| {
                file.textures.iter().any(|it| it.eq_ignore_ascii_case(stem(&drawing.name)))
            })
    }

    fn batch(&self, batch: u32) -> impl Iterator<Item = &File> {
        self.files.iter().filter(move |file| file.batch == batch)
    }

    /// What to walk in, if `level` is asked for or in play, and batch `fresh` has just come.
    pub fn choose(
        &self,
        level: Option<&str>,
        fresh: Option<u32>,
    ) -> Result<Source<'_>, Diagnostic> {
        let sources = self.sources();
        let named = sources.iter().find(|source| Some(source.name()) == level);
        let Some(fresh) = fresh else {
            return Ok(named.cloned().unwrap_or(Source::Builtin(BUILTIN.levels[0])));
        };
        let named = named.filter(|it| !matches!(it, Source::Builtin(_) | Source::Gallery(_)));
        let is_plan = matches!(named, Some(Source::Plan(_)));
        let is_of_use = |file: &File| match file.kind {
            Kind::Heights => is_plan,
            _ => file.kind != Kind::Unknown,
        };
        let named = if self.batch(fresh).any(is_of_use) { named } else { None };
        let brought = sources.iter().filter(|it| it.file().is_some_and(|file| file.batch == fresh));
        // A game begins at its start map.
        let brought = brought.min_by_key(|source| stem(source.name()) != "start");
        match (brought, named) {
            (Some(Source::Gallery(_)) | None, Some(source)) | (Some(source), _) => {
                Ok(source.clone())
            }
            (None, None) => Err(self.nothing_in(fresh)),
        }
    }

    fn nothing_in(&self, batch: u32) -> Diagnostic {
        let first = self.batch(batch).next();
        let (message, help) = match first.map(|file| &file.kind) {
            Some(Kind::Heights) => ("these heights have no plan", "drop the plan with them"),
            Some(Kind::Asset | Kind::Pak(_) | Kind::Drawing) => {
                ("there is no level in this", "drop a .map or a .bsp with it")
            }
            _ => (
                "this is not a level, a WAD or a plan",
                "drop a .map, a .bsp, a .wad, a .pak, or a picture, PDF, SVG or DXF of a floor plan",
            ),
        };
        let error = Diagnostic::error("no-level", message).with_help(help);
        first.into_iter().fold(error, |error, file| error.in_file(&file.name))
    }

    /// The file that differs from `name` only in having this ending.
    pub fn beside(&self, name: &str, wanted: &str) -> Option<&File> {
        let is_it = |file: &&File| stem(&file.name).eq_ignore_ascii_case(stem(name));
        self.files.iter().filter(|file| ending(&file.name) == wanted).find(is_it)
    }

    /// The .hgts in a batch. If there are several, one that is named after `plan` comes first.
    pub fn heights_in(&self, batch: u32, plan: &str) -> Option<&File> {
        let named = self.beside(plan, "hgts").filter(|file| file.batch == batch);
        named.or_else(|| self.batch(batch).find(|file| file.kind == Kind::Heights))
    }

    /// A search of all that could be a texture, a model or a sound, from the newest.
    pub fn search(&self) -> Result<TextureSearch, Diagnostic> {
        let mut search = TextureSearch::in_memory(BUILTIN);
        let is_level = |file: &File| file.kind == Kind::Heights || self.is_storey(file);
        // In a batch, as in a game's folder: the last .pak first, and loose files after the first.
        for batch in self.files.chunk_by(|a, b| a.batch == b.batch) {
            let is_pak = |file: &&File| matches!(file.kind, Kind::Pak(_));
            let loose = batch.iter().filter(|file| !is_pak(file) && !is_level(file));
            for file in batch.iter().rev().filter(is_pak).chain(loose) {
                search.add_file(&file.name, file.bytes.clone())?;
            }
        }
        Ok(search)
    }

    pub fn wads(&self) -> impl Iterator<Item = &File> {
        self.files.iter().filter(|file| file.kind == Kind::Wad)
    }
}
