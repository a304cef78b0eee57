//! Drawing one band: 16 rows of the frame, on one thread, while they are in its cache.
//!
//! A band is a row of tiles, each 16 pixels square. Vectors have 16 lanes, and are used both ways:
//! to set a tile up, a lane is a *row*, so the ends of all 16 runs are found at once; to paint a
//! run, a lane is a *pixel*.
//!
//! ```text
//!         tile 0      tile 1      tile 2
//!       +-----------+-----------+-----------+
//!  row 0|       ####|###########|###        |   a span: one polygon's pixels in one row
//!  row 1|     ######|###########|####       |   a run:  the part of a span in one tile
//!    ...|   ########|###########|#####      |   a piece: one polygon's runs in one tile
//!       +-----------+-----------+-----------+
//! ```
//!
//! Bands share nothing that changes but the surface cache, so any thread may draw any of them, and
//! the frame is the same.

mod canvas;
mod cover;
mod finish;
mod fog;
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
    haze: Option<fog::Haze>,
}

impl Job for Task<'_> {
    fn run<K: Kernel>(self, k: K) {
        let (index, Self { worker, shared, strip }) = (self.strip.index, self);
        let Worker { open, sky, tested, nearness, batch, luxels, notes, sprites, runs } = worker;
        notes.resize(shared.width.next_multiple_of(TILE), TILE + 1);
        let canvas = Canvas::new(k, shared, strip, nearness);
        let haze = fog::Haze::of(&shared.scene.fog);
        let mut band = Band {
            k,
            index,
            shared,
            canvas,
            open,
            sky,
            tested,
            batch,
            luxels,
            notes,
            sprites,
            haze,
        };
        // Walls need no depth buffer, as the tree has sorted them. They leave their depth only in
        // the tiles where something that is not sorted will be tested against it.
        band.mark_tested_tiles();
        // Front to back, each taking the pixels that are still open: none is painted twice.
        band.draw_walls();
        // A sky face has only noted its pixels. They all show one sky, which is drawn at one go.
        band.draw_sky();
        // Doors, fences and models hide what is behind them, so a depth test serves in any order.
        band.draw_solids();
        band.draw_meshes();
        // Water, glass and smoke mix with what is behind them, which must be there first.
        band.draw_veils_and_sprites();
        band.draw_strokes();
        band.finish();
        *runs += band.canvas.runs;
    }
}
