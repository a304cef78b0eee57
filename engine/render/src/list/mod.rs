//! What a frame has to draw, already in the frame's coordinates and filed by band.
//!
//! The lists are filled on one thread and then only read. They keep their room from frame to frame.

mod bins;
mod lines;
mod meshes;
mod polygons;
mod sprites;

use world::{Face, Id};

pub(crate) use bins::{Bins, tiles};
pub(crate) use lines::Stroke;
pub(crate) use meshes::{Shown, Triangle, Vertex};
pub(crate) use polygons::{Paint, Polygon};
pub(crate) use sprites::Sprite;

use crate::camera::View;
use crate::cull::{Frustum, Pvs};
use crate::outline::Outlines;
use crate::surface::{Assets, Cache, Lighting};
use crate::{Observer, Scene};
use meshes::Meshes;
use polygons::{PolygonLister, Polygons};
use sprites::Sprites;

#[derive(Default)]
pub(crate) struct Lists {
    pub outlines: Outlines,
    pub polygons: Polygons,
    pub meshes: Meshes,
    pub sprites: Sprites,
    pub strokes: Bins<Stroke>,
}

/// What a frame is listed from.
pub(crate) struct Sources<'a> {
    pub assets: &'a Assets,
    pub view: &'a View,
    pub frustum: &'a Frustum,
    pub pvs: &'a Pvs,
    pub scene: &'a Scene<'a>,
    /// The world's faces, front to back.
    pub faces: &'a [Id<Face>],
}

impl Lists {
    pub fn fill(&mut self, from: &Sources, cache: &mut Cache, observer: &mut impl Observer) {
        let Sources { assets, view, frustum, pvs, scene, faces } = *from;
        let (height, lighting) = (view.size.y as usize, Lighting::new(scene));
        let outlines = &mut self.outlines;
        outlines.clear();

        self.polygons.reset(height);
        let list = &mut self.polygons;
        let mut lister =
            PolygonLister { assets, view, time: scene.time, lighting, cache, outlines, list };
        lister.add_world(faces, observer);
        scene.brush_models.iter().for_each(|model| lister.add_brush_model(model, frustum, pvs));
        lister.finish();

        self.meshes.fill(from);
        self.sprites.fill(view, scene, height);

        self.strokes.reset(height);
        for stroke in scene.lines.iter().filter_map(|line| Stroke::new(view, line, outlines)) {
            self.strokes.push(stroke.outline.rows.clone(), stroke);
        }
    }
}
