//! The files that go with a model. What a model calls them is seldom quite where they are.

use glam::Vec3;
use world::Palette;
use world::mesh::{MeshData, Skin};

use super::limits;
use crate::search::{PICTURE_ENDINGS, TextureSearch};
use crate::{Diagnostic, Log, palette, picture};

/// The colour of what has lost its texture.
const BARE: [u8; 3] = [120; 3];
/// What artists add to the name of a colour map.
const SUFFIXES: [&str; 4] = ["", "_d", "_diffuse", "_albedo"];

/// What a material's skin is made of.
#[derive(Clone, PartialEq)]
pub(super) struct Paint {
    pub source: Source,
    /// Multiplies it.
    pub color: Vec3,
    /// Whether its alpha cuts holes.
    pub holes: bool,
}

#[derive(Clone, PartialEq)]
pub(super) enum Source {
    White,
    File(String),
    /// A picture file that is inside the model's.
    Embedded(Vec<u8>),
}

impl Paint {
    /// For OBJ and 3DS, where a texture takes the place of the colour.
    pub fn of(texture: Option<String>, color: Option<Vec3>) -> Self {
        let color = if texture.is_some() { Vec3::ONE } else { color.unwrap_or(Vec3::splat(0.7)) };
        Self { source: texture.map_or(Source::White, Source::File), color, holes: true }
    }
}

pub(super) struct Companions<'a> {
    /// Where the model is, with a slash at the end unless it is empty.
    folder: &'a str,
    stem: &'a str,
    ending: &'a str,
    search: &'a mut TextureSearch,
    log: &'a mut Log,
    /// One for each skin so far.
    paints: Vec<Paint>,
    texels: usize,
}

impl<'a> Companions<'a> {
    pub fn new(path: &'a str, search: &'a mut TextureSearch, log: &'a mut Log) -> Self {
        let (folder, name) = split_folder(path);
        let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
        Self { folder, stem, ending, search, log, paints: Vec::new(), texels: 0 }
    }

    pub fn stem(&self) -> &'a str {
        self.stem
    }

    pub fn ending(&self) -> &'a str {
        self.ending
    }

    pub fn warn(&mut self, code: &'static str, message: String) {
        self.log.push(Diagnostic::warning(code, message));
    }

    /// The names of the files beside the model, in order.
    pub fn neighbours(&mut self) -> Vec<String> {
        self.search.files_in(self.folder)
    }

    /// A file that the model names, from its own folder or else by its last name alone.
    pub fn file(&mut self, name: &str) -> Option<Vec<u8>> {
        let name = name.replace('\\', "/");
        [name.as_str(), split_folder(&name).1]
            .iter()
            .find_map(|name| self.search.file(&tidy(&format!("{}{name}", self.folder)), self.log))
    }

    pub fn quake_palette(&mut self) -> Palette {
        let own = self.search.file("gfx/palette.lmp", self.log);
        own.and_then(|bytes| palette::read(&bytes).ok()).unwrap_or(palette::QUAKE)
    }

    /// The path of the picture that `name` means. It may have moved, or changed its format.
    pub fn picture_for(&mut self, name: &str) -> Option<String> {
        let name = name.replace('\\', "/").to_lowercase();
        let (named_folder, file) = split_folder(&name);
        let own = self.folder;
        let folders = [
            format!("{own}{named_folder}"),
            named_folder.to_owned(),
            own.to_owned(),
            format!("{own}textures"),
        ];
        let wanted = stem_of(file);
        let exact = folders.iter().find_map(|folder| {
            let pictures = self.pictures_in(&tidy(folder));
            let called = |stem: String| pictures.iter().find(|path| stem_of(path) == stem);
            let same = pictures.iter().find(|path| split_folder(path).1 == file);
            same.or(SUFFIXES.iter().find_map(|end| called(format!("{wanted}{end}")))).cloned()
        });
        exact.or_else(|| {
            let near = self.pictures_in(own).into_iter().find(|path| {
                let mut stems = SUFFIXES.iter().filter_map(|end| stem_of(path).strip_suffix(end));
                stems.any(|stem| is_other_spelling(stem, wanted))
            })?;
            let message = format!("there is no texture `{name}`, so `{near}` is used");
            self.log.push(Diagnostic::note("near-skin", message));
            Some(near)
        })
    }

    /// The pictures beside the model that are named after it, or else all of them.
    pub fn likely_skins(&mut self) -> Vec<String> {
        let mut all = self.pictures_in(self.folder);
        all.dedup_by(|a, b| stem_of(a) == stem_of(b));
        // Quake 2 keeps an icon beside each player's skin, and the skin of their weapon.
        all.retain(|path| !stem_of(path).ends_with("_i") && stem_of(path) != "weapon");
        let is_named =
            |path: &String| [self.stem, "skin"].iter().any(|it| stem_of(path).starts_with(it));
        let named: Vec<String> = all.iter().filter(|path| is_named(path)).cloned().collect();
        if named.is_empty() { all } else { named }
    }

    /// The number of the skin for `paint`, which is added to `data` if it is new.
    pub fn skin(&mut self, data: &mut MeshData, paint: Paint) -> Result<usize, Diagnostic> {
        if let Some(known) = self.paints.iter().position(|known| *known == paint) {
            return Ok(known);
        }
        let mut skin = match &paint.source {
            Source::White => Skin::plain([255; 3]),
            Source::Embedded(bytes) => self.decode(bytes, "an embedded texture"),
            Source::File(name) => self.load(name),
        };
        self.texels = limits::TEXELS.check(self.texels + skin.pixels.len().max(1 << 15))?;
        if !paint.holes {
            skin.pixels.iter_mut().for_each(|pixel| pixel[3] = 255);
        }
        data.skins.push(skin.tinted(paint.color));
        self.paints.push(paint);
        Ok(data.skins.len() - 1)
    }

    fn load(&mut self, name: &str) -> Skin {
        let found = self.picture_for(name).and_then(|path| self.search.file(&path, self.log));
        let Some(bytes) = found else {
            let message = format!("the model's texture `{name}` was not found, so it is grey");
            let warning = Diagnostic::warning("missing-skin", message);
            self.log.push(warning.with_help("put the picture beside the model"));
            return Skin::plain(BARE);
        };
        self.decode(&bytes, &format!("the texture `{name}`"))
    }

    fn decode(&mut self, bytes: &[u8], what: &str) -> Skin {
        match picture::decode(bytes).map(|picture| picture.into_rgba8()) {
            Ok(picture) => {
                let (width, height) = picture.dimensions();
                Skin { width, height, pixels: picture.as_chunks().0.to_vec() }
            }
            Err(error) => {
                self.warn("bad-skin", format!("{what} is left grey: {}", error.message));
                Skin::plain(BARE)
            }
        }
    }

    fn pictures_in(&mut self, folder: &str) -> Vec<String> {
        let names = self.search.files_in(folder).into_iter();
        let pictures = names.filter(|name| PICTURE_ENDINGS.iter().any(|end| name.ends_with(end)));
        pictures.map(|name| tidy(&format!("{folder}/{name}"))).collect()
    }
}

/// The file with this path, or with the longest end of it: a map may name it from any folder.
pub(super) fn by_any_tail(
    path: &str,
    search: &mut TextureSearch,
    log: &mut Log,
) -> Option<(String, Vec<u8>)> {
    let path = tidy(path);
    let mut tails = std::iter::successors(Some(&*path), |tail| Some(tail.split_once('/')?.1));
    // `progs/ogre/tris.md2` must not come down to some other `tris.md2`.
    tails.find_map(|tail| {
        let is_whole_enough = tail.contains('/') || tail == path;
        Some((tail.to_owned(), is_whole_enough.then(|| search.file(tail, log))??))
    })
}

/// In lower case with forward slashes, and with each `..` worked out.
fn tidy(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.trim().split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/").to_lowercase()
}

fn split_folder(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

fn stem_of(path: &str) -> &str {
    let name = split_folder(path).1;
    name.rsplit_once('.').map_or(name, |parts| parts.0)
}

/// Whether one name is the other with a letter put in the middle, as `armour` is to `armor`.
fn is_other_spelling(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    let (short, long) = (short.as_bytes(), long.as_bytes());
    let same = short.iter().zip(long).take_while(|(a, b)| a == b).count();
    long.len() == short.len() + 1
        && (3..short.len()).contains(&same)
        && long[same].is_ascii_alphabetic()
        && long[same + 1..] == short[same..]
}
