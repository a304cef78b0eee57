//! The surface cache.
//!
//! Before the bands start, each face in view asks for a slot, which is emptied if what it holds is
//! out of date. The first band to find a pixel of the face then builds its surface, so one that
//! turns out to be hidden costs nothing.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use world::{Face, Id, Level, LightmapExtent, Placement, Texture};

use super::build::{Ingredients, Shape, build};
use super::{Assets, Layout, Lighting, Mip};
use crate::Frame;
use crate::kernel::{Kernel, Texels, vectorized};
use crate::prefetch::prefetch;

/// Between frames, surfaces that are out of view are dropped until the cache is no larger.
const KEPT_BYTES: usize = 48 << 20;
/// The most that the faces in view may ask for, seen or hidden. Real levels ask for a tenth of it.
const FRAME_BYTES: usize = 512 << 20;

/// All that a surface is made from, beside the level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Recipe {
    pub face: Id<Face>,
    pub texture: Id<Texture>,
    pub scroll: i32,
    pub brightness: [u16; 4],
    pub highlight: bool,
    pub second_look: u8,
    /// One bit for each moving light that reaches it.
    pub lights: u64,
    /// Where its brush model is, if any light does.
    pub placed: Option<Placement>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot(u32);

struct Entry {
    last_asked: u64,
    recipe: Recipe,
    shape: Shape,
    surface: OnceLock<Frame>,
    /// The buffer of a surface that went out of date, to build the next one in.
    spare: Mutex<Option<Frame>>,
}

impl Entry {
    fn take_buffer(&mut self) -> Option<Frame> {
        self.surface.take().or_else(|| self.spare.get_mut().ok()?.take())
    }
}

pub(crate) struct Cache {
    slots: Vec<[Option<Slot>; Mip::COUNT]>,
    entries: Vec<Entry>,
    frame: u64,
    asked_bytes: usize,
    /// The next entry to consider dropping. It goes round, as a clock's hand does.
    hand: usize,
    bytes: AtomicUsize,
    built: AtomicUsize,
}

impl Cache {
    pub fn new(level: &Level) -> Self {
        Self {
            slots: vec![[None; Mip::COUNT]; level.faces.len()],
            entries: Vec::new(),
            frame: 0,
            asked_bytes: 0,
            hand: 0,
            bytes: AtomicUsize::new(0),
            built: AtomicUsize::new(0),
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    pub fn built_in_this_frame(&self) -> usize {
        self.built.load(Relaxed)
    }

    pub fn start_frame(&mut self) {
        self.frame += 1;
        self.asked_bytes = 0;
        *self.built.get_mut() = 0;
    }

    /// Drops surfaces that this frame did not ask for, until the cache is within its bound.
    pub fn trim(&mut self) {
        for _ in 0..self.entries.len() {
            if self.bytes() <= KEPT_BYTES {
                return;
            }
            self.hand = (self.hand + 1) % self.entries.len();
            let entry = &mut self.entries[self.hand];
            if entry.last_asked != self.frame {
                *self.bytes.get_mut() -=
                    entry.take_buffer().map_or(0, |buffer| size_of_val(&*buffer));
            }
        }
    }

    /// Those that a face has had, one for each mip level.
    #[inline]
    pub fn slots(&self, face: Id<Face>) -> &[Option<Slot>; Mip::COUNT] {
        &self.slots[face.index()]
    }

    #[inline]
    pub fn prefetch_entry(&self, slot: Slot) {
        prefetch(&self.entries[slot.0 as usize]);
    }

    /// Its first texels, which are all that a small face has.
    #[inline]
    pub fn prefetch_surface(&self, slot: Slot) {
        let surface = self.entries[slot.0 as usize].surface.get();
        surface.and_then(|it| it.first_chunk::<64>()).into_iter().for_each(prefetch);
    }

    /// The slot for a surface, unless this frame has asked for too much.
    #[inline]
    pub fn ask(&mut self, recipe: &Recipe, extent: LightmapExtent, mip: Mip) -> Option<Slot> {
        let shape = Shape { extent, mip };
        let [width, height] = shape.padded();
        self.asked_bytes = self.asked_bytes.saturating_add(width * height * size_of::<u32>());
        if self.asked_bytes > FRAME_BYTES {
            return None;
        }
        let slot = *self.slots[recipe.face.index()][mip.index()].get_or_insert_with(|| {
            let (surface, spare) = Default::default();
            self.entries.push(Entry { last_asked: 0, recipe: *recipe, shape, surface, spare });
            Slot(self.entries.len() as u32 - 1)
        });
        let entry = &mut self.entries[slot.0 as usize];
        if recipe.lights != 0 || entry.recipe != *recipe {
            entry.recipe = *recipe;
            entry.spare = Mutex::new(entry.take_buffer());
        }
        entry.last_asked = self.frame;
        Some(slot)
    }

    /// The surface in a slot, built now if need be. `luxels` is room to work in.
    #[inline(always)]
    pub fn get<K: Kernel>(
        &self,
        k: K,
        slot: Slot,
        assets: &Assets,
        lighting: &Lighting,
        luxels: &mut Vec<u32>,
    ) -> Texels<'_> {
        let entry = &self.entries[slot.0 as usize];
        let build = || self.build(k, entry, assets, lighting, luxels);
        entry.shape.texels(entry.surface.get_or_init(build))
    }

    #[inline(never)]
    fn build<K: Kernel>(
        &self,
        k: K,
        entry: &Entry,
        assets: &Assets,
        lighting: &Lighting,
        luxels: &mut Vec<u32>,
    ) -> Frame {
        let Entry { recipe, shape, .. } = entry;
        let spare = entry.spare.lock().ok().and_then(|mut spare| spare.take());
        let mut surface = spare.unwrap_or_else(|| {
            let [width, height] = shape.padded();
            self.bytes.fetch_add(width * height * size_of::<u32>(), Relaxed);
            Frame::new(width, height)
        });
        self.built.fetch_add(1, Relaxed);
        let level = &*assets.level;
        let (material, look) = (assets.materials.get(recipe.face), &assets.textures.second_look);
        let points = shape.light_points(material.fineness);
        lighting.fill(level, material, points, recipe, look.light, luxels);
        let texture = |layout| assets.textures.get(level, recipe.texture, layout, shape.mip);
        let with = Ingredients {
            shape: *shape,
            points,
            texture: texture(Layout::ToLight),
            second: texture(if recipe.second_look == 0 { Layout::ToLight } else { Layout::Second }),
            rim: crate::kernel::color::pack(look.rim),
            scroll: recipe.scroll,
            luxels,
            quantizer: assets.quantizer.as_ref(),
        };
        match recipe.second_look {
            0 => vectorized!(k, { build::<K, false>(k, &with, &mut surface) }),
            _ => vectorized!(k, { build::<K, true>(k, &with, &mut surface) }),
        }
        surface
    }
}
