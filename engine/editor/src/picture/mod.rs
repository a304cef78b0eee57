//! The editor's picture of the map.
//!
//! It is drawn from the document's own brushes, so an edit shows in the next frame. The compiled
//! level only lends its light: a pixel is taken from the game's renderer if its brush is unchanged
//! since the compile, and no brush that has since moved or gone (a ghost) was in front of it.

mod facets;
mod raster;
mod shade;

use std::sync::{Arc, Weak};

use game::cast::Keys;
use glam::{BVec3, IVec2, Vec2, Vec3};
use rayon::iter::Either;
use rayon::prelude::*;
use render::{BrushModel, Camera, Frame, Line, Renderer};
use rustc_hash::FxHashSet;
use ui::{Canvas, Flight, Lens, Rect, mix};
use world::{Contents, DBounds, Id, Level};

pub(super) use self::facets::box_sides;
use self::facets::{Cutter, Facet};
use self::raster::{Outline, Raster};
use self::shade::{Style, shade};
use super::document::Item;
use super::marker::{Marker, Standing};
use super::scene::{CLIP, Scene, Solid};
use super::selection::Selection;

/// A point that would be seen if it were this much nearer counts as lying on what hides it.
const ON_SURFACE: f32 = 1.02;

/// The level as it was last compiled.
pub struct Compiled<'a> {
    pub level: Arc<Level>,
    pub renderer: &'a mut Renderer,
    /// The way out, if it leaks.
    pub trail: &'a [Line],
}

/// What the user wants to see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shows {
    pub light: bool,
    /// The grid, and the edges of brushes.
    pub lines: bool,
    /// Triggers, clips and all else that play does not show.
    pub veils: bool,
}

/// All that a picture depends on, but for the selection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shot {
    pub camera: Camera,
    pub size: IVec2,
    pub grid: f64,
    pub shows: Shows,
}

#[derive(Default)]
pub(super) struct Picture {
    pub pixels: Frame,
    raster: Raster,
    /// What it shows now, with the scene's version. While that stays the same, so do the pixels.
    drawn: Option<(Shot, u64, Selection)>,
    level: Weak<Level>,
    brush_models: Vec<BrushModel>,
    /// What was wholly behind something else.
    hidden: FxHashSet<Item>,
}

impl Picture {
    /// Whether a point of this nearness would be seen at `pixel`, or lies on what is seen there.
    pub fn is_clear(&self, pixel: IVec2, nearness: f32) -> bool {
        let at = pixel.min(self.raster.size - 1).max(IVec2::ZERO);
        let there = self.raster.nearness.get((at.y * self.raster.size.x + at.x) as usize);
        there.is_none_or(|&there| nearness * ON_SURFACE >= there)
    }

    /// Whether some of a box may be seen: it is in view, and not all behind what is shown.
    fn may_show(&self, lens: &Lens, bounds: DBounds) -> bool {
        let bounds = bounds.as_f32();
        if !lens.may_show(bounds) {
            return false;
        }
        let (mut min, mut max) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        for corner in 0..8 {
            let is_high = BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
            let Some(place) = lens.project(Vec3::select(is_high, bounds.max, bounds.min)) else {
                return true;
            };
            (min, max) = (min.min(place), max.max(place));
        }
        !self.hides(lens, min, max)
    }

    /// Whether all of a line is behind what is shown. Its ends are as the lens gives them.
    pub fn hides_line(&self, lens: &Lens, from: Vec3, to: Vec3) -> bool {
        let pieces = (from.truncate().distance(to.truncate()) / 32.0).clamp(1.0, 256.0).ceil();
        (0..pieces as u32).all(|piece| {
            let [a, b] = [piece, piece + 1].map(|end| from.lerp(to, end as f32 / pieces));
            self.hides(lens, a.min(b), a.max(b))
        })
    }

    fn hides(&self, lens: &Lens, min: Vec3, max: Vec3) -> bool {
        let [from, to] = [min, max].map(|end| end.truncate() - lens.rect.min.as_vec2());
        self.raster.hides(from - 2.0, to + 2.0, max.z * ON_SURFACE)
    }

    pub fn draw(&mut self, shot: Shot, scene: &Scene, chosen: &Selection, lit: Option<Compiled>) {
        let is_current = |it: &(_, _, _)| it.0 == shot && it.1 == scene.version && it.2 == *chosen;
        let level = lit.as_ref().map_or(Weak::new(), |lit| Arc::downgrade(&lit.level));
        if self.drawn.as_ref().is_some_and(is_current) && level.ptr_eq(&self.level) {
            return;
        }
        if let Some(lit) = &lit
            && !level.ptr_eq(&self.level)
        {
            self.brush_models = brush_models(&lit.level);
        }
        self.level = level;
        self.drawn = Some((shot, scene.version, chosen.clone()));
        self.pixels.resize(shot.size.x as usize, shot.size.y as usize);
        // From inside a wall, or from the void, the level is seen inside out.
        let is_in_air = |lit: &Compiled| {
            !lit.level.contents_at(shot.camera.position).intersects(Contents::SOLID | Contents::SKY)
        };
        let lit = lit.filter(|lit| shot.shows.light && is_in_air(lit));
        let style = Style { is_lit: lit.is_some(), has_lines: shot.shows.lines };
        lit.into_iter().for_each(|lit| self.draw_level(shot, scene, lit));

        let lens = Lens::new(&shot.camera, Rect::new(IVec2::ZERO, shot.size));
        let cutter = Cutter::new(lens, shot.grid as f32);
        let ghosts = if style.is_lit { scene.ghosts.iter() } else { Default::default() };
        let ghosts: Vec<Outline> = ghosts.flat_map(|ghost| cutter.outlines(ghost)).collect();
        let is_in_view = |it: &&Solid| it.veil.is_none() && lens.may_show(it.brush.bounds.as_f32());
        let solids: Vec<&Solid> = scene.solids.par_iter().filter(is_in_view).collect();
        // What was hidden in the last picture is left out, unless this one then shows it not to be.
        let facets = loop {
            let unhidden =
                solids.par_iter().filter(|it| !self.hidden.contains(&Item::Brush(it.brush.id)));
            let facets = unhidden.fold(Vec::new, |mut facets, solid| {
                cutter.add_solid(solid, chosen, &mut facets);
                facets
            });
            let mut facets: Vec<Facet> = facets.flatten_iter().collect();
            let is_unhidden = |it: &&Marker| !self.hidden.contains(&Item::Entity(it.thing.id));
            for marker in seen_markers(scene, shot).filter(is_unhidden) {
                cutter.add_marker(
                    marker,
                    chosen.contains(Item::Entity(marker.thing.id)),
                    &mut facets,
                );
            }
            self.rasterize(shot.size, &facets, &ghosts);
            if self.find_hidden(&lens, &solids, scene) {
                break facets;
            }
        };
        shade(&self.raster, &facets, style, &mut self.pixels);
        if shot.shows.veils {
            self.draw_veils(&lens, &cutter, scene);
        }
    }

    /// The brushes that are shown as glass and may be seen, each with its colour.
    pub fn seen_veils<'a>(
        &self,
        lens: &Lens,
        scene: &'a Scene,
    ) -> impl Iterator<Item = (&'a Solid, u32)> {
        let veiled = scene.solids.iter().filter_map(|solid| Some((solid, solid.veil?)));
        veiled.filter(|(solid, _)| self.may_show(lens, solid.brush.bounds))
    }

    /// A small picture of a model alone.
    pub fn portrait(standing: &Standing, side: i32) -> Vec<u32> {
        let bounds = standing.model.figure.rest_bounds.transformed(standing.transform);
        let mut flight = Flight::new(Camera { fov: 30.0, ..Camera::new(Vec3::ZERO, 18.0, 215.0) });
        let distance = bounds.size().length().max(1.0) * 1.75;
        flight.shift(bounds.center() - flight.rotation() * Vec3::X * distance);
        let (size, mut facets) = (IVec2::splat(side), Vec::new());
        let lens = Lens::new(&flight.camera, Rect::new(IVec2::ZERO, size));
        Cutter::new(lens, 1.0).add_model(standing, &mut facets);
        let pixels = Frame::new(side as usize, side as usize);
        let mut picture = Self { pixels, ..Self::default() };
        picture.rasterize(size, &facets, &[]);
        let style = Style { is_lit: false, has_lines: false };
        shade(&picture.raster, &facets, style, &mut picture.pixels);
        picture.pixels.to_vec()
    }

    /// Notes what is hidden, if all that was left out is. If not, less is left out of the next try.
    fn find_hidden(&mut self, lens: &Lens, solids: &[&Solid], scene: &Scene) -> bool {
        let brushes = solids.par_iter().map(|it| (Item::Brush(it.brush.id), it.brush.bounds));
        let markers = scene.markers.par_iter().map(|it| {
            let of_model = |it: &Standing| it.model.figure.rest_bounds.transformed(it.transform);
            (
                Item::Entity(it.thing.id),
                it.model.as_ref().map_or(it.bounds, |it| of_model(it).as_f64()),
            )
        });
        let (shown, hidden): (Vec<_>, Vec<_>) =
            brushes.chain(markers).partition_map(|(item, bounds)| {
                match self.may_show(lens, bounds) {
                    true => Either::Left(item),
                    false => Either::Right(item),
                }
            });
        let mistakes = shown.iter().filter(|item| self.hidden.remove(item)).count();
        if mistakes == 0 {
            self.hidden.clear();
            self.hidden.extend(hidden);
        }
        mistakes == 0
    }

    /// Whether nothing but the map is to be seen.
    pub fn is_filled(&self) -> bool {
        self.raster.hides(Vec2::ZERO, self.raster.size.as_vec2(), 0.0)
    }

    fn rasterize(&mut self, size: IVec2, facets: &[Facet], ghosts: &[Outline]) {
        let outlines: Vec<&Outline> = facets.iter().map(|facet| &facet.outline).collect();
        self.raster.fill(size, &outlines, ghosts);
    }

    /// Doors and lifts are where they were built, and models where the document has them now.
    fn draw_level(&mut self, shot: Shot, scene: &Scene, Compiled { renderer, .. }: Compiled) {
        let models = seen_markers(scene, shot).filter_map(|marker| marker.model.as_ref());
        let meshes: Vec<_> =
            models.flat_map(|it| it.outfit.meshes(&it.model.figure.rest, it.transform)).collect();
        let scene = render::Scene {
            brush_models: &self.brush_models,
            meshes: &meshes,
            ..Default::default()
        };
        let [width, height] = shot.size.to_array().map(|side| side as usize);
        renderer.render(&shot.camera, &scene, &mut self.pixels, width, height);
    }

    fn draw_veils(&mut self, lens: &Lens, cutter: &Cutter, scene: &Scene) {
        let veiled: Vec<_> = self.seen_veils(lens, scene).collect();
        let width = self.raster.size.x as usize;
        let mut canvas = Canvas::new(&mut self.pixels, width);
        let mut tint = |outline: Outline, color: u32| {
            canvas.spans(&outline.corners, |start, pixels| {
                let first = outline.nearness.dot((start.as_vec2() + 0.5).extend(1.0));
                let behind = &self.raster.nearness[start.y as usize * width + start.x as usize..];
                for (step, (pixel, behind)) in pixels.iter_mut().zip(behind).enumerate() {
                    let near = first + outline.nearness.x * step as i32 as f32;
                    *pixel = if near * 1.001 >= *behind { mix(*pixel, color, 52) } else { *pixel };
                }
            });
        };
        for (solid, color) in veiled {
            cutter.outlines(&solid.brush).for_each(|outline| tint(outline, color));
        }
        let boxes = scene.markers.iter().filter(|marker| marker.is_veiled);
        for (plane, winding) in boxes.flat_map(|marker| box_sides(marker.bounds)) {
            cutter.outline(&plane, &winding).into_iter().for_each(|outline| tint(outline, CLIP));
        }
    }
}

/// Those that play shows.
fn brush_models(level: &Level) -> Vec<BrushModel> {
    let seen = level.entities.iter().filter(|it| !it.classname().starts_with("trigger_"));
    seen.filter(|entity| entity.number("visible") != Some(0.0))
        .filter_map(|entity| {
            let number = entity.brush_model().filter(|it| (1..level.models.len()).contains(it));
            Some(BrushModel { origin: entity.place(), ..BrushModel::new(Id::new(number?)) })
        })
        .collect()
}

/// The editor opens with the eye inside the start's figure, which is then left out.
fn seen_markers(scene: &Scene, shot: Shot) -> impl Iterator<Item = &Marker> {
    let eye = shot.camera.position.as_dvec3();
    let is_worn = move |it: &Marker| it.bounds.contains(eye) && it.bounds.size().z <= 64.0;
    scene.markers.iter().map(|it| &**it).filter(move |it| !it.is_veiled && !is_worn(it))
}
