//! The search path: where textures, the palette and a game's other files are found.
//!
//! Nothing is read until it is asked for. A damaged file that the map needs puts an error in the
//! log, and the search goes on, so that one run names them all.

mod luggage;
mod names;
mod palette;
mod placeholder;
mod root;
mod texture;
mod wads;

use std::path::{Path, PathBuf};

use image::RgbaImage;
use world::mesh::MeshData;
use world::{Palette, Texture};

use crate::archive::{Entry, Stretch};
use crate::indexed::Indexer;
use crate::map::FaceFlags;
use crate::{Diagnostic, Log, bsp, file, pak, picture, text};
pub use placeholder::placeholder;
pub(crate) use root::inside_name;
use root::{Located, Root};
use wads::OpenWad;

/// A map in `quake/id1/maps/src/e1/` is this far below its game's folder.
const FOLDERS_ABOVE: usize = 4;
/// The folders of the games themselves, within an installation.
const BASE_GAMES: [&str; 2] = ["id1", "baseq2"];
pub(crate) const PICTURE_ENDINGS: [&str; 9] =
    [".png", ".tga", ".jpg", ".jpeg", ".bmp", ".pcx", ".gif", ".tif", ".tiff"];

/// The palette, textures and files that a program carries with it.
#[derive(Clone, Copy)]
pub struct Builtin {
    pub palette: fn() -> Palette,
    /// The names of all that `texture` can draw.
    pub texture_names: fn() -> Vec<String>,
    /// Draws the texture with this lower-case name.
    pub texture: fn(&str, &mut Indexer) -> Option<Found>,
    /// The names of all that `model` can make.
    pub model_names: fn() -> Vec<String>,
    /// Makes the model with this lower-case name.
    pub model: fn(&str) -> Option<MeshData>,
    pub file: fn(&str) -> Option<&'static [u8]>,
    /// The files that are levels, starting with [`Self::LEVEL`].
    pub levels: &'static [&'static str],
}

impl Builtin {
    /// Nothing but a palette of greys.
    pub const EMPTY: Self = Self {
        palette: Palette::default,
        texture_names: Vec::new,
        texture: |_, _| None,
        model_names: Vec::new,
        model: |_| None,
        file: |_| None,
        levels: &[],
    };
    /// The file that is played when no level is named.
    pub const LEVEL: &str = "maps/courtyard.map";
    /// A map may name this WAD for its editor's sake. It stands for the built-in textures.
    pub const WAD: &str = "halfspace.wad";

    /// Every texture, drawn in `palette`.
    pub fn textures(self, palette: &Palette) -> impl Iterator<Item = Found> {
        let mut indexer = Indexer::new(palette.clone());
        let names = (self.texture_names)().into_iter();
        names.filter_map(move |name| (self.texture)(&name, &mut indexer))
    }

    /// Every texture, drawn in `palette`, as a WAD for an editor.
    pub fn wad(self, palette: &Palette) -> Vec<u8> {
        let textures: Vec<_> = self.textures(palette).map(|found| found.texture).collect();
        crate::wad::write(&textures, palette)
    }
}

/// A texture in the chosen palette, with what its files say about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub texture: Texture,
    /// For a face that has none of its own.
    pub flags: FaceFlags,
    pub next_frame: Option<String>,
    /// The colour that it gives to light, where that is not its mean.
    pub color: Option<[u8; 3]>,
}

impl From<Texture> for Found {
    fn from(texture: Texture) -> Self {
        Self { texture, flags: FaceFlags::default(), next_frame: None, color: None }
    }
}

pub struct TextureSearch {
    builtin: Builtin,
    /// The first that has a file wins.
    roots: Vec<Root>,
    /// The first that has a texture wins.
    wads: Vec<OpenWad>,
    /// Those that lie in a `--textures` folder but were not named; opened as a last resort.
    spare_wads: Vec<Located>,
    /// Those that the map names and that are nowhere.
    lost_wads: Vec<String>,
    input_folder: Option<PathBuf>,
    /// The name of the map or the level, without its ending.
    input_stem: Option<String>,
    /// From `--palette` or the level: it is both what we draw in and what the files were made for.
    declared_palette: Option<Palette>,
    /// Holds the palette, once that is chosen.
    indexer: Option<Indexer>,
    wal_palette: Option<Palette>,
    wad_palette: Option<Palette>,
    tally: Option<luggage::Tally>,
}

impl TextureSearch {
    /// A search that never touches a disk.
    pub fn in_memory(builtin: Builtin) -> Self {
        Self {
            builtin,
            roots: Vec::new(),
            wads: Vec::new(),
            spare_wads: Vec::new(),
            lost_wads: Vec::new(),
            input_folder: None,
            input_stem: None,
            declared_palette: None,
            indexer: None,
            wal_palette: None,
            wad_palette: None,
            tally: None,
        }
    }

    /// Looks in `textures` (WADs, .pak files, levels and folders), then in the folders at and above `input`.
    pub fn new(
        input: Option<&Path>,
        textures: &[PathBuf],
        palette: Option<&Path>,
        builtin: Builtin,
    ) -> Result<Self, Diagnostic> {
        let mut search = Self::in_memory(builtin);
        if let Some(path) = palette {
            let palette = crate::palette::read(&file::read(path)?);
            search.use_palette(palette.map_err(|error| error.in_file(path))?);
        }
        for path in textures {
            match Located::on_disk(path) {
                Some(file) => search.add_archive(&file).map_err(|error| error.in_file(path))?,
                None if path.is_dir() => search.add_game(path, true)?,
                None => {
                    let message = "there is no such WAD, .pak or folder of textures";
                    return Err(Diagnostic::error("cannot-read", message).in_file(path));
                }
            }
        }
        search.input_stem =
            input.and_then(|path| Some(path.file_stem()?.to_string_lossy().into_owned()));
        let input = input.and_then(|path| path.parent()?.join(".").canonicalize().ok());
        let above = input.iter().flat_map(|folder| folder.ancestors().take(FOLDERS_ABOVE + 1));
        for folder in above {
            search.add_game(folder, false)?;
        }
        search.input_folder = input;
        Ok(search)
    }

    /// Adds a WAD, a .pak, or any other file under its name in a game, such as `gfx/palette.lmp`.
    pub fn add_file(&mut self, name: &str, bytes: Vec<u8>) -> Result<(), Diagnostic> {
        let is_archive = [b"WAD2", b"WAD3", b"PACK"].iter().any(|magic| bytes.starts_with(*magic));
        let file = Located { path: name.into(), bytes: Stretch::from(bytes) };
        if is_archive {
            self.add_archive(&file).map_err(|error| error.in_file(name))?;
        }
        let entry = Entry { name: name.to_owned(), bytes: file.bytes };
        self.roots.push(Root::packed(Path::new(""), true, vec![entry]));
        Ok(())
    }

    fn add_archive(&mut self, file: &Located) -> Result<(), Diagnostic> {
        match file.bytes.part(0, 4, "the header")?.read()?.as_slice() {
            b"PACK" => self.roots.push(Root::packed(&file.path, true, pak::entries(&file.bytes)?)),
            [b'W', b'A', b'D', _] => self.wads.push(OpenWad::open(file)?),
            _ => self.add_level(file)?,
        }
        Ok(())
    }

    fn add_level(&mut self, file: &Located) -> Result<(), Diagnostic> {
        let bytes = file.bytes.read()?;
        if bsp::Format::detect(&bytes).is_none() {
            return Err(Diagnostic::error("bad-textures", "this is not a WAD, a .pak or a .bsp"));
        }
        match bsp::carried_textures(&bsp::read(&bytes, &mut Log::default())?.level) {
            bsp::Carried::Wad(wad) => {
                self.wads
                    .push(OpenWad::open(&Located { path: file.path.clone(), bytes: wad.into() })?);
            }
            bsp::Carried::Files(files) => {
                let entries = files.into_iter().map(|(name, it)| Entry { name, bytes: it.into() });
                self.roots.push(Root::packed(&file.path, true, entries.collect()));
            }
        }
        Ok(())
    }

    /// The name of the file that goes with the map and has this `ending`.
    pub fn companion(&self, ending: &str) -> Option<String> {
        Some(format!("{}.{ending}", self.input_stem.as_ref()?))
    }

    /// Looks in every folder before any .pak, where the games do it the other way round.
    pub fn prefer_loose_files(&mut self) {
        self.roots.sort_by_key(Root::is_packed);
    }

    /// Looks only where it was told to, and not in the folders above the input.
    pub fn forget_folders_above(&mut self) {
        self.roots.retain(|root| root.given);
    }

    /// The WAD that a texture is taken from.
    pub fn wad_of(&self, texture: &str) -> Option<&Path> {
        let has_it =
            |open: &&OpenWad| open.texture(&texture.to_lowercase(), &mut Log::default()).is_some();
        Some(&self.wads.iter().find(has_it)?.file.path)
    }

    /// A folder's .pak files from last to first, then its loose files, as the games have it; and
    /// the same for a game installed in it.
    fn add_game(&mut self, folder: &Path, given: bool) -> Result<(), Diagnostic> {
        let mut top = Root::folder(folder, given);
        let bases = BASE_GAMES.map(|name| Some(Root::folder(top.resolve(name).first()?, given)));
        for mut root in [top].into_iter().chain(bases.into_iter().flatten()) {
            if self.roots.iter().any(|known| known.path == root.path) {
                continue;
            }
            if given {
                self.spare_wads.extend(root.files_ending(".wad"));
            }
            for file in root.files_ending(".pak").iter().rev() {
                match pak::entries(&file.bytes) {
                    Ok(entries) => self.roots.push(Root::packed(&file.path, given, entries)),
                    Err(error) if given => return Err(error.in_file(&file.path)),
                    // Other programs end their files in .pak too.
                    Err(_) => {}
                }
            }
            self.roots.push(root);
        }
        Ok(())
    }

    fn locate(&mut self, name: &str) -> Option<Located> {
        let name = inside_name(&text::readable(name))?;
        let (file, root) =
            self.roots.iter_mut().find_map(|root| Some((root.find(&name)?, &root.path)))?;
        // Files that were handed over one by one have no folder.
        let is_own = *root == self.input_folder.clone().unwrap_or_default();
        if let Some(tally) = self.tally.as_mut().filter(|_| is_own) {
            tally.insert(name, file.clone());
        }
        Some(file)
    }

    /// A file of the game, such as `progs/armor.mdl` or `maps/e1m1.bsp`, or else a built-in one.
    /// No name reaches outside the search path.
    pub fn file(&mut self, name: &str, log: &mut Log) -> Option<Vec<u8>> {
        match self.locate(name) {
            Some(file) => load(&file, log, Ok),
            None => (self.builtin.file)(&inside_name(name)?).map(<[u8]>::to_vec),
        }
    }

    /// The names of all that is in `folder`, anywhere on the search path: in lower case, in order.
    pub(crate) fn files_in(&mut self, folder: &str) -> Vec<String> {
        let Some(folder) = inside_name(folder) else { return Vec::new() };
        let mut names: Vec<_> = self.roots.iter_mut().flat_map(|it| it.names_in(&folder)).collect();
        names.sort();
        names.dedup();
        names
    }

    pub(crate) fn builtin_model(&self, name: &str) -> Option<MeshData> {
        (self.builtin.model)(&inside_name(name)?)
    }

    /// The picture whose name is `stem` and any of the usual endings.
    pub fn picture(&mut self, stem: &str, log: &mut Log) -> Option<RgbaImage> {
        let file = PICTURE_ENDINGS.iter().find_map(|end| self.locate(&format!("{stem}{end}")))?;
        load(&file, log, |bytes| Ok(picture::decode(&bytes)?.into_rgba8()))
    }

    /// The sides `rt`, `lf`, `bk`, `ft`, `up` and `dn` of the sky that a level's `sky` key names.
    pub fn sky_box(&mut self, name: &str, log: &mut Log) -> Option<[RgbaImage; 6]> {
        let mut side = |side: &str| {
            let stems = ["env/", "gfx/env/"].map(|at| ["", "_"].map(|gap| [at, name, gap, side]));
            stems.as_flattened().iter().find_map(|parts| self.picture(&parts.concat(), log))
        };
        Some([side("rt")?, side("lf")?, side("bk")?, side("ft")?, side("up")?, side("dn")?])
    }
}

/// Reads and parses `file`, or logs why not.
fn load<T>(
    file: &Located,
    log: &mut Log,
    parse: impl FnOnce(Vec<u8>) -> Result<T, Diagnostic>,
) -> Option<T> {
    file.bytes.read().and_then(parse).map_err(|error| log.push(error.in_file(&file.path))).ok()
}

/// The first few of `paths`, for a message.
fn listed<'a>(paths: impl Iterator<Item = &'a Path>) -> String {
    const MOST: usize = 12;
    let mut names: Vec<String> = paths.map(|path| path.display().to_string()).collect();
    names.retain(|name| !name.is_empty());
    if names.len() > MOST {
        let more = format!("and {} more", names.len() - MOST);
        names.splice(MOST.., [more]);
    }
    names.join(", ")
}
