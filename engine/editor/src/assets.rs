//! The textures and models that the editor shows, each read when it is first wanted.

use std::sync::Arc;

use formats::search::{self, TextureSearch};
use formats::{Log, model};
use glam::UVec2;
use rustc_hash::FxHashMap;
use ui::{mix, pack};
use view::scenery::Figure;
use world::mesh::Skin;
use world::{Game, Palette};

use super::document::Contents;
use super::scene::short_name;

/// The colour of the holes in a fence. The flat picture has one facet for each pixel, and
/// shows nothing through them.
const HOLE: u32 = 0x14_16_1A;

/// A picture that repeats, with its mip levels.
pub(super) struct Swatch {
    mips: Vec<(UVec2, Vec<u32>)>,
    /// The mean of its colours, from 1 to 255.
    pub lightness: f32,
    /// Its file was not found, and this stands in.
    pub is_missing: bool,
}

impl Swatch {
    fn new(size: UVec2, pixels: Vec<u32>) -> Self {
        let halved = |(size, pixels): &(UVec2, Vec<u32>)| {
            let half = (*size + 1) / 2;
            let at = |x: u32, y: u32| pixels[(y % size.y * size.x + x % size.x) as usize];
            let pair = |x, y| mix(at(x, y), at(x + 1, y), 128);
            let places = (0..half.y).flat_map(|y| (0..half.x).map(move |x| (2 * x, 2 * y)));
            let means = places.map(|(x, y)| mix(pair(x, y), pair(x, y + 1), 128));
            (pixels.len() > 1).then(|| (half, means.collect()))
        };
        let mips: Vec<_> = std::iter::successors(Some((size, pixels)), halved).collect();
        let mean = mips.last().and_then(|(_, pixels)| pixels.first()).unwrap_or(&0);
        let [_, red, green, blue] = mean.to_be_bytes().map(f32::from);
        Self { mips, lightness: (0.3 * red + 0.6 * green + 0.1 * blue).max(1.0), is_missing: false }
    }

    pub fn plain(color: u32) -> Self {
        Self::new(UVec2::ONE, vec![color])
    }

    fn of_skin(skin: &Skin) -> Self {
        if skin.pixels.is_empty() {
            return Self::plain(0x80_80_80);
        }
        let pixels = skin.pixels.iter().map(|&[red, green, blue, _]| pack([red, green, blue]));
        Self::new(UVec2::new(skin.width, skin.height), pixels.collect())
    }

    pub fn size(&self) -> UVec2 {
        self.mips[0].0
    }

    /// Fills `colors` from `place` on, for pixels that are so many texels wide. The whole swatch is
    /// 2³² each way.
    #[inline]
    pub fn sample(&self, mut place: UVec2, step: UVec2, texels: f32, colors: &mut [u32]) {
        let level = (texels as u32 | 1).ilog2() as usize;
        let (size, pixels) = &self.mips[level.min(self.mips.len() - 1)];
        for color in colors {
            let at = ((place.as_u64vec2() * size.as_u64vec2()) >> 32_u32).as_uvec2();
            *color = pixels[(at.y * size.x + at.x) as usize];
            place = place.wrapping_add(step);
        }
    }
}

pub(super) struct Model {
    pub figure: Arc<Figure>,
    /// One for each of the mesh's skins.
    pub skins: Vec<Swatch>,
}

/// What cannot be read is shown as a placeholder. The compiler says why, so no log is kept here.
pub(super) struct Assets {
    search: TextureSearch,
    game: Game,
    wads: String,
    palette: Palette,
    swatches: FxHashMap<String, Arc<Swatch>>,
    models: FxHashMap<String, Result<Arc<Model>, &'static str>>,
    texture_names: Option<Vec<String>>,
    model_names: Option<Vec<String>>,
}

impl Assets {
    pub fn new(search: TextureSearch, contents: &Contents) -> Self {
        let mut assets = Self {
            search,
            game: contents.game(),
            wads: String::new(),
            palette: Palette::default(),
            swatches: FxHashMap::default(),
            models: FxHashMap::default(),
            texture_names: None,
            model_names: None,
        };
        assets.open_wads(contents);
        assets.palette = assets.search.palette(assets.game, &mut Log::default());
        assets
    }

    /// Opens the WADs that the map names, if they are not those of last time, and says so.
    pub fn open_wads(&mut self, contents: &Contents) -> bool {
        let value = |key| contents.world().and_then(|world| world.keys.get(key)).unwrap_or("");
        let wads = ["wad", "_wad"].map(value).join(";");
        let are_new = wads != self.wads;
        if are_new {
            self.search.add_wads(&wads, &mut Log::default());
            self.swatches.clear();
            (self.wads, self.texture_names) = (wads, None);
        }
        are_new
    }

    /// Forgets what was missing. A search reads each folder only once, so it takes a new one.
    pub fn look_again(&mut self, search: TextureSearch) {
        self.search = search;
        self.search.add_wads(&self.wads, &mut Log::default());
        self.palette = self.search.palette(self.game, &mut Log::default());
        self.swatches.retain(|_, swatch| !swatch.is_missing);
        self.models.retain(|_, model| model.is_ok());
        (self.texture_names, self.model_names) = (None, None);
    }

    pub fn has_read_texture(&self, name: &str) -> bool {
        self.swatches.contains_key(name)
    }

    pub fn texture(&mut self, name: &str) -> Arc<Swatch> {
        if let Some(known) = self.swatches.get(name) {
            return known.clone();
        }
        let found = self.search.find(name, self.game, &mut Log::default());
        let texture =
            found.map_or_else(|| search::placeholder(name, &self.palette), |found| found.texture);
        let has_holes = short_name(name).starts_with('{');
        let pixels = texture.mips[0].iter().map(|&index| match index {
            Palette::TRANSPARENT if has_holes => HOLE,
            _ => pack(self.palette.colors[usize::from(index)]),
        });
        let swatch = Swatch::new(UVec2::new(texture.width, texture.height), pixels.collect());
        let swatch = Arc::new(Swatch { is_missing: texture.placeholder, ..swatch });
        self.swatches.insert(name.to_owned(), swatch.clone());
        swatch
    }

    /// Or else, in a word or two, why not.
    pub fn model(&mut self, name: &str) -> Result<Arc<Model>, &'static str> {
        if !self.models.contains_key(name) {
            let mesh = model::find(name, &mut self.search, &mut Log::default());
            let mesh = mesh.map_or(Err("not found"), |mesh| mesh.or(Err("unreadable")));
            let model = mesh.map(|mesh| Model {
                skins: mesh.skins.iter().map(Swatch::of_skin).collect(),
                figure: Arc::new(Figure::new(mesh)),
            });
            self.models.insert(name.to_owned(), model.map(Arc::new));
        }
        self.models[name].clone()
    }

    pub fn texture_names(&mut self) -> &[String] {
        self.texture_names.get_or_insert_with(|| self.search.texture_names())
    }

    pub fn model_names(&mut self) -> &[String] {
        self.model_names.get_or_insert_with(|| self.search.model_names())
    }
}
