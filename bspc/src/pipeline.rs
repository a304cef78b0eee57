//! The stages of a compile, in their order. Each is a folder beside this file.

use formats::{Diagnostic, Log};
use rayon::prelude::*;
use world::{Entity, Layout, Level, LevelData, PortalGraph};

use crate::csg::Solids;
use crate::emit::{Emitter, Model};
use crate::error::CompileError;
use crate::input::Input;
use crate::input::brush::Brush;
use crate::input::entities::is_set;
use crate::observer::{Observer, Stage, begin};
use crate::options::{Options, VisQuality};
use crate::seal::leak::Leak;
use crate::tree::partition::{self, Method};
use crate::tree::splitter::Recipe;
use crate::{faces, hulls, light, portals, seal, vis};

/// A level without visibility or light, and all that those two need to know of its map. Keep it,
/// and a change of their options need not build the tree again.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Geometry {
    pub level: LevelData,
    /// The portals between the level's clusters.
    pub portals: PortalGraph,
    /// Only with [`Options::allow_leak`].
    pub leak: Option<Leak>,
    /// It has an inside, as neither a level that leaks nor a model has. Only then can it have a PVS.
    pub is_sealed: bool,
    /// The keys of every entity in the map, groups and detail included.
    pub entities: Vec<Entity>,
    /// Which of those each face comes from, and each brush.
    pub face_entity: Vec<u32>,
    pub brush_entity: Vec<u32>,
    /// The colour that each texture gives to light, where that is not its mean.
    pub texture_colors: Vec<Option<[u8; 3]>>,
}

/// From brushes to a level's trees and faces.
pub(crate) fn build(
    mut input: Input,
    options: &Options,
    observer: &dyn Observer,
    log: &mut Log,
) -> Result<Geometry, CompileError> {
    begin(Stage::Flood, observer)?;
    let mut boundary = Solids::of_tree(input.world()).boundary();
    let (inside, leak) = seal::enclose(&mut input, &mut boundary, options, observer, log)?;
    let solids = Solids::of_tree(input.world());
    if let Some(inside) = &inside {
        boundary = inside.keep(boundary, &solids);
    }

    begin(Stage::Tree, observer)?;
    let method = Method::drawn(&options.recipe, observer);
    let fill = |point, filling| seal::fill(inside.as_ref(), point, filling);
    let tree = partition::for_drawing(&solids, &boundary, method, fill)?;

    begin(Stage::Faces, observer)?;
    let mut faces = faces::build(&tree, &solids, &boundary, &input)?;

    begin(Stage::Portals, observer)?;
    let links = portals::link::world(&tree, &solids, &mut faces, &input, observer, log);

    begin(Stage::Hulls, observer)?;
    let hulls = hulls::build(input.world(), input.game.target(), inside.as_ref(), observer)?;
    let world = Model { tree, faces, hulls, links: Some(links) };
    let is_sealed = inside.is_some() && leak.is_none();
    drop((solids, boundary, inside));

    let others = input.models[1..].par_iter().map(|brushes| brush_model(brushes, &input, observer));
    let others: Vec<_> = others.collect();

    begin(Stage::Faces, observer)?;
    let mut emitter = Emitter::new(input.game, &input.materials);
    emitter.add(&world, input.world());
    for (model, brushes) in others.into_iter().zip(&input.models[1..]) {
        emitter.add(&model?, brushes);
    }
    emitter.warn_of_missing_textures(log);
    let Emitter { mut level, face_entity, brush_entity, texture_colors, .. } = emitter;
    faces::extents::make_unambiguous(&mut level);
    level.entities = input.exported;
    let portals = world.links.map(|links| links.clusters.graph).unwrap_or_default();
    let entities = input.entities;
    Ok(Geometry {
        level,
        portals,
        leak,
        is_sealed,
        entities,
        face_entity,
        brush_entity,
        texture_colors,
    })
}

/// A door, a lift or any other entity with brushes. It has no inside, and no portals.
fn brush_model(
    brushes: &[Brush],
    input: &Input,
    observer: &dyn Observer,
) -> Result<Model, CompileError> {
    let (solids, recipe) = (Solids::of_tree(brushes), Recipe::default());
    let boundary = solids.boundary();
    let method = Method::drawn(&recipe, observer).untold();
    let tree = partition::for_drawing(&solids, &boundary, method, |_, filling| filling)?;
    let mut faces = faces::build(&tree, &solids, &boundary, input)?;
    // A brush model is drawn whole, and not leaf by leaf.
    for face in &mut faces.faces {
        face.leaves.clear();
    }
    let hulls = hulls::build(brushes, input.game.target(), None, observer)?;
    Ok(Model { tree, faces, hulls, links: None })
}

impl Geometry {
    /// Adds visibility and light.
    pub fn finish(
        self,
        options: &Options,
        observer: &dyn Observer,
        log: &mut Log,
    ) -> Result<Level, CompileError> {
        let Self { mut level, portals, is_sealed, .. } = self;

        begin(Stage::Vis, observer)?;
        let quality = if is_sealed { options.vis } else { VisQuality::None };
        level.visibility = vis::compute(&portals, quality, observer);
        observer.proceed()?;
        if level.visibility.is_none() && quality != VisQuality::None {
            log.push(vis::too_open(&portals));
        }
        match level.game.target().layout {
            Layout::Quake1 => {
                let silent: Vec<_> =
                    self.entities.iter().map(|it| is_set(it, "_noambient")).collect();
                vis::ambient::fill(&mut level, |face| {
                    silent[self.face_entity[face.index()] as usize]
                });
            }
            Layout::Quake2 => level.hearing = level.visibility.as_ref().map(vis::hearing),
        }

        begin(Stage::Light, observer)?;
        light::assign_styles(&mut level.entities, log);
        let sources = light::Sources {
            entities: &self.entities,
            face_entity: &self.face_entity,
            brush_entity: &self.brush_entity,
            texture_colors: &self.texture_colors,
        };
        light::bake(&mut level, &sources, options.light, observer, log)?;
        observer.proceed()?;

        Ok(Level::new(level).map_err(|fault| {
            Diagnostic::error("invalid-level", format!("the map gives no valid level: {fault}"))
        })?)
    }
}
