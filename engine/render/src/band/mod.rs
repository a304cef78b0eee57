//! Drawing one band: 16 rows of the frame, on one thread, while they are in its cache.

mod canvas;
mod cover;
mod finish;
mod mapping;
mod mesh;
mod overlay;
mod sprite;
mod world;

use crate::camera::View;
use crate::kernel::{Job, Kernel, Runs, TILE};
use crate::list::Lists;
use crate::surface::{Assets, Cache, Lighting};
use crate::{Frame, Scene, Simd};
use canvas::Canvas;
use cover::{Coverage, TileSet};

/// Tiles are worked out this many at a time, and then painted.
const BATCH: usize = 16;

/// What all the bands of a frame read.
pub(crate) struct Shared<'a> {
    pub assets: &'a Assets,
    pub cache: &'a Cache,
    pub view: &'a View,
    pub scene: &'a Scene<'a>,
    pub lighting: Lighting<'a>,
    pub lists: &'a Lists,
    pub simd: Simd,
    pub width: usize,
}

/// One thread's room to work in.
#[derive(Default)]
pub(crate) struct Worker {
    /// The pixels that no wall has covered yet.
    open: Coverage,
    sky: Coverage,
    /// The tiles in which something will be tested for depth. Only these have any.
    tested: TileSet,
    /// 1 / depth, as the bits of an `f32`, in rows of whole tiles.
    nearness: Frame,
    batch: [Runs; BATCH],
    luxels: Vec<u32>,
    /// What a mesh has drawn and not yet coloured, laid out as `nearness` is.
    notes: Frame,
    /// The sprites that are still to be drawn.
    sprites: Vec<u32>,
    /// How many runs of pixels it has painted.
    pub runs: usize,
}

/// The pixels of band number `index`, and those of the band that the same thread will draw next.
pub(crate) struct Strip<'a> {
    pub index: usize,
    pub pixels: &'a mut [u32],
    pub ahead: &'a [u32],
}

impl Worker {
    pub fn draw(&mut self, shared: &Shared, strip: Strip) {
        shared.simd.run(Task { worker: self, shared, strip });
    }
}

struct Task<'a> {
    worker: &'a mut Worker,
    shared: &'a Shared<'a>,
    strip: Strip<'a>,
}

struct Band<'a, K: Kernel> {
    k: K,
    index: usize,
    shared: &'a Shared<'a>,
    canvas: Canvas<'a, K>,
    open: &'a mut Coverage,
    sky: &'a mut Coverage,
    tested: &'a mut TileSet,
    batch: &'a mut [Runs; BATCH],
    luxels: &'a mut Vec<u32>,
    notes: &'a mut [u32],
    sprites: &'a mut Vec<u32>,
}

impl Job for Task<'_> {
    fn run<K: Kernel>(self, k: K) {
        let (index, Self { worker, shared, strip }) = (self.strip.index, self);
        let Worker { open, sky, tested, nearness, batch, luxels, notes, sprites, runs } = worker;
        notes.resize(shared.width.next_multiple_of(TILE), TILE + 1);
        let canvas = Canvas::new(k, shared, strip, nearness);
        let mut band =
            Band { k, index, shared, canvas, open, sky, tested, batch, luxels, notes, sprites };
        band.mark_tested_tiles();
        band.draw_walls();
        band.draw_sky();
        band.draw_solids();
        band.draw_meshes();
        band.draw_veils_and_sprites();
        band.draw_strokes();
        band.finish();
        *runs += band.canvas.runs;
    }
}
