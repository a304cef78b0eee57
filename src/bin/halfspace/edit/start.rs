//! What there is to edit of each kind of level.

use std::path::{Path, PathBuf};

use editor::document::Document;
use formats::search::TextureSearch;
use formats::{Diagnostic, Log, file, text};
use halfspace::cli::library::{Library, Source};

use super::{folder_of, name_of, stem_of, unused_path};

pub(crate) struct Start {
    /// Where it is saved.
    pub path: PathBuf,
    /// What is there now, if anything.
    pub(super) file: Option<Vec<u8>>,
    pub document: Document,
    pub(super) search: TextureSearch,
    /// What the user should know, if this is not simply the file that they named.
    pub(super) news: Option<String>,
    /// There was no map, so this is a room to start from.
    pub is_blank: bool,
    /// It is the .map that lies beside a .bsp.
    pub is_stand_in: bool,
    /// Where unsaved work is kept.
    pub state_folder: Option<PathBuf>,
}

impl Start {
    /// For `halfspace edit`, with or without a name.
    pub fn named(name: Option<PathBuf>, library: &Library) -> Result<Self, Diagnostic> {
        let path = name.unwrap_or_else(|| unused_path(Path::new(""), "untitled"));
        match has_ending(&path, "map") {
            true => Self::map(path, library),
            false => Self::of(&library.find(Some(path.clone())), library)
                .map_err(|error| error.in_file(path)),
        }
    }

    pub fn of(source: &Source, library: &Library) -> Result<Self, Diagnostic> {
        match source {
            Source::File(path) if has_ending(path, "bsp") => {
                let map = path.with_extension("map");
                if !map.is_file() {
                    return Err(no_map().in_file(path));
                }
                let news =
                    format!("Editing {}, which lies beside {}", name_of(&map), source.name());
                Ok(Self { news: Some(news), is_stand_in: true, ..Self::map(map, library)? })
            }
            Source::File(path) if has_ending(path, "map") => Self::map(path.clone(), library),
            Source::File(path) if path.extension().is_none() && !path.exists() => {
                Self::map(path.with_extension("map"), library)
            }
            Source::File(path) => Self::map(path.clone(), library).or_else(|_| {
                let plan = |log: &mut Log| halfspace::to_map(path, &file::read(path)?, log);
                let map = text::encode(&Log::default().in_file(path, plan)?.to_text());
                Self::copy(&map, unused_path(folder_of(path), &stem_of(path)), source, library)
            }),
            _ => {
                let map = library.builtin_map(source).ok_or_else(no_map)?;
                Self::copy(map, unused_path(Path::new(""), &source.name()), source, library)
            }
        }
    }

    /// A .map, or a room where there is none yet.
    fn map(path: PathBuf, library: &Library) -> Result<Self, Diagnostic> {
        let is_new = has_ending(&path, "map") && !path.exists();
        let file = (!is_new).then(|| file::read(&path)).transpose()?;
        let Some(bytes) = file.as_deref().filter(|it| !text::unwrap_file(it).is_empty()) else {
            let news = Some(format!("A new map: Ctrl+S saves it as {}", name_of(&path)));
            return Ok(Self {
                file,
                news,
                is_blank: true,
                ..Self::new(Document::room(), path, library)?
            });
        };
        let document = Log::default().in_file(&path, |log| Document::open(bytes, log))?;
        Ok(Self { file, ..Self::new(document, path, library)? })
    }

    /// The `map` that `source` stands for, to be saved at `path`.
    fn copy(
        map: &[u8],
        path: PathBuf,
        source: &Source,
        library: &Library,
    ) -> Result<Self, Diagnostic> {
        let news =
            format!("Editing a copy of {}: Ctrl+S saves it as {}", source.name(), path.display());
        Ok(Self {
            news: Some(news),
            ..Self::new(Document::open(map, &mut Log::default())?, path, library)?
        })
    }

    fn new(document: Document, path: PathBuf, library: &Library) -> Result<Self, Diagnostic> {
        let (search, state_folder) = (library.search(&path)?, platform::state_folder());
        Ok(Self {
            path,
            file: None,
            document,
            search,
            news: None,
            is_blank: false,
            is_stand_in: false,
            state_folder,
        })
    }
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending))
}

fn no_map() -> Diagnostic {
    Diagnostic::error("not-a-map", "this is a compiled level, and only its .map can be edited")
        .with_help("put the .map beside it, or open that")
}
