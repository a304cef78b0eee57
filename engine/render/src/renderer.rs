//! One frame, from start to end.

use std::sync::{Arc, Mutex};

use glam::Vec3;
use rayon::prelude::*;
use world::{Bounds, Face, Id, Level};

use crate::band::{Shared, Strip, Worker};
use crate::camera::View;
use crate::cull::{Frustum, Pvs, Tree};
use crate::kernel::TILE;
use crate::list::{Lists, Sources};
use crate::quantize::Quantizer;
use crate::sky::Sky;
use crate::surface::{Assets, Cache, Lighting, Materials, Replacement, Textures};
use crate::{Camera, Observer, Picture, Scene, SecondLook, Settings, Stats};

/// Draws one level, on the threads of the current rayon pool.
///
/// A frame depends only on the arguments of [`render`](Self::render) and on the settings: not on
/// the frames before it, nor on the number of threads.
pub struct Renderer {
    settings: Settings,
    assets: Assets,
    has_sky_box: bool,
    pvs: Pvs,
    tree: Tree,
    cache: Cache,
    sorted_faces: Vec<Id<Face>>,
    lists: Lists,
    workers: Vec<Worker>,
}

impl Renderer {
    /// Textures and lit surfaces are made when they are first seen, so keep it from frame to frame.
    pub fn new(level: Arc<Level>, settings: Settings) -> Self {
        let pvs = Pvs::default();
        Self {
            settings,
            tree: Tree::new(&level, &pvs),
            pvs,
            cache: Cache::new(&level),
            assets: Assets::new(level, settings),
            has_sky_box: false,
            sorted_faces: Vec::new(),
            lists: Lists::default(),
            workers: Vec::new(),
        }
    }

    pub fn level(&self) -> &Arc<Level> {
        &self.assets.level
    }

    /// Goes on with `level`, which must differ from the one before only in its lightmaps.
    pub fn relight(&mut self, level: Arc<Level>) {
        self.assets.materials = Materials::new(&level, &self.assets.textures);
        (self.cache, self.assets.level) = (Cache::new(&level), level);
    }

    /// What it was last told.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// A change to how surfaces look empties their cache, so the next frame is slower.
    pub fn set_settings(&mut self, settings: Settings) {
        if settings.lightmaps_only != self.settings.lightmaps_only {
            let look = std::mem::take(&mut self.assets.textures.second_look);
            let replacements = std::mem::take(&mut self.assets.textures.replacements);
            self.assets.textures = Textures::new(&self.assets.level, settings.lightmaps_only);
            self.assets.textures.set_second_look(look);
            self.set_replacements(replacements);
        }
        if settings.palette_look != self.settings.palette_look {
            let level = &self.assets.level;
            self.assets.quantizer = settings.palette_look.then(|| Quantizer::new(&level.palette));
            self.cache = Cache::new(level);
        }
        self.settings = settings;
    }

    /// Shows these pictures through the sky faces, or the level's own sky again. Their order is
    /// that of the files `rt`, `lf`, `bk`, `ft`, `up` and `dn`.
    pub fn set_sky_box(&mut self, sides: Option<[Picture; 6]>) {
        let had_one = std::mem::replace(&mut self.has_sky_box, sides.is_some());
        match sides {
            Some(sides) => self.assets.sky = Sky::Box(Box::new(sides.map(Picture::made_opaque))),
            None if had_one => self.assets.sky = Sky::of(&self.assets.level),
            None => {}
        }
    }

    /// Shows these in place of the level's textures, which they follow in order.
    pub fn set_replacements(&mut self, replacements: Vec<Option<Replacement>>) {
        let Assets { level, textures, materials, .. } = &mut self.assets;
        textures.set_replacements(replacements);
        (*materials, self.cache) = (Materials::new(level, textures), Cache::new(level));
    }

    /// Says what [`Scene::second_look`] changes the level to.
    pub fn set_second_look(&mut self, look: SecondLook) {
        self.assets.textures.set_second_look(look);
        self.cache = Cache::new(&self.assets.level);
    }

    /// Takes up the PVS of an eye, as drawing a frame does.
    pub fn look_from(&mut self, eye: Vec3) {
        let level = &self.assets.level;
        if self.pvs.update(level, self.settings.pvs.then_some(eye)) {
            self.tree.prune(level, &self.pvs);
        }
    }

    /// Whether `bounds` touch the PVS of the last eye.
    pub fn may_see(&self, bounds: Bounds) -> bool {
        self.pvs.shows_box(&self.assets.level, bounds)
    }

    /// Whether `leaf` is in the PVS of the last eye.
    pub fn may_see_leaf(&self, leaf: &world::Leaf) -> bool {
        self.pvs.shows(leaf)
    }

    /// The faces of the world that are in the PVS of the last eye.
    pub fn faces_in_pvs(&self) -> impl Iterator<Item = Id<Face>> {
        self.tree.faces()
    }

    /// Draws into `pixels`, as `0x00RRGGBB`, row by row from the top.
    ///
    /// # Panics
    /// If there are fewer than `width * height` of them.
    pub fn render(
        &mut self,
        camera: &Camera,
        scene: &Scene,
        pixels: &mut [u32],
        width: usize,
        height: usize,
    ) -> Stats {
        self.render_observed(camera, scene, pixels, width, height, &mut ())
    }

    /// As [`render`](Self::render), and tells `observer` how the faces are found.
    pub fn render_observed(
        &mut self,
        camera: &Camera,
        scene: &Scene,
        pixels: &mut [u32],
        width: usize,
        height: usize,
        observer: &mut impl Observer,
    ) -> Stats {
        let pixels = &mut pixels[..width * height];
        if pixels.is_empty() {
            return Stats::default();
        }
        let view = View::new(camera, width, height);
        let frustum = Frustum::new(&view);
        self.look_from(view.eye.into());
        self.sorted_faces.clear();
        self.tree.walk(view.eye, &frustum, observer, &mut self.sorted_faces);
        self.cache.start_frame();
        let (assets, pvs, faces) = (&self.assets, &self.pvs, &self.sorted_faces[..]);
        let sources = Sources { assets, view: &view, frustum: &frustum, pvs, scene, faces };
        self.lists.fill(&sources, &mut self.cache, observer);
        self.draw_bands(&view, scene, pixels, width);
        self.cache.trim();
        self.stats()
    }

    fn draw_bands(&mut self, view: &View, scene: &Scene, pixels: &mut [u32], width: usize) {
        let shared = Shared {
            assets: &self.assets,
            cache: &self.cache,
            view,
            scene,
            lighting: Lighting::new(scene),
            lists: &self.lists,
            simd: self.settings.simd,
            width,
        };
        let bands = pixels.chunks_mut(width * TILE).enumerate();
        self.workers.resize_with(rayon::current_num_threads().min(bands.len()), Worker::default);
        let bands = Mutex::new(bands);
        // Half the threads start from each end, so that a thread tends to keep its pixels and its
        // surfaces from band to band and from frame to frame.
        let work = |(number, worker): (usize, &mut Worker)| {
            let next = || {
                let mut bands = bands.lock().ok()?;
                if number.is_multiple_of(2) { bands.next() } else { bands.next_back() }
            };
            worker.runs = 0;
            let mut ours = std::iter::from_fn(next).peekable();
            while let Some((index, pixels)) = ours.next() {
                let ahead = ours.peek().map_or(&[][..], |(_, pixels)| pixels);
                worker.draw(&shared, Strip { index, pixels, ahead });
            }
        };
        match &mut self.workers[..] {
            [only] => work((0, only)),
            workers => workers.par_iter_mut().enumerate().for_each(work),
        }
    }

    fn stats(&self) -> Stats {
        let level = &self.assets.level;
        Stats {
            leaves: self.tree.open_leaves,
            leaves_in_pvs: self.tree.leaves_in_pvs(),
            faces: level.world().faces.len(),
            faces_in_pvs: self.tree.faces().len(),
            faces_in_view: self.sorted_faces.len(),
            faces_drawn: self.lists.polygons.faces(),
            spans: self.workers.iter().map(|worker| worker.runs).sum(),
            triangles: self.lists.meshes.triangles.len(),
            surfaces_built: self.cache.built_in_this_frame(),
            cache_bytes: self.cache.bytes(),
        }
    }
}
