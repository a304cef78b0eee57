//! The stages of a compile, in their order. Each is a folder beside this file.

use formats::{Diagnostic, Log};
use rayon::prelude::*;
use world::{Layout, Level, LevelData, PortalGraph};

use crate::csg::Solids;
use crate::emit::{Emitter, Model};
use crate::error::CompileError;
use crate::input::Input;
use crate::input::brush::Brush;
use crate::input::settings::Filled;
use crate::light::Fittings;
use crate::observer::{Observer, Stage, begin};
use crate::options::{LightQuality, Options, VisQuality};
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
    fittings: Fittings,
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
    let hulls = hulls::build(input.world(), input.hull_boxes(), inside.as_ref(), observer)?;
    let world = Model { tree, faces, hulls, links: Some(links) };
    let is_sealed = inside.is_some() && leak.is_none() || input.settings.filled == Filled::Nothing;
    drop((solids, boundary, inside));

    let others = input.models[1..].par_iter().map(|brushes| brush_model(brushes, &input, observer));
    let others: Vec<_> = others.collect();

    begin(Stage::Faces, observer)?;
    let mut emitter = Emitter::new(&input);
    emitter.add(&world, input.world());
    for (model, brushes) in others.into_iter().zip(&input.models[1..]) {
        emitter.add(&model?, brushes);
    }
    emitter.warn_of_missing_textures(log);
    let mut level = emitter.level;
    faces::extents::make_unambiguous(&mut level);
    level.entities = input.exported;

    begin(Stage::Portals, observer)?;
    let portals = portals::cluster::graph(&level);
    Ok(Geometry { level, portals, leak, is_sealed, fittings: input.fittings })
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
    let hulls = hulls::build(brushes, input.hull_boxes(), None, observer)?;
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
        let Self { mut level, portals, is_sealed, fittings, .. } = self;
        let quality = if is_sealed { options.vis } else { VisQuality::None };
        add_visibility(&mut level, &portals, quality, observer, log)?;
        add_light(&mut level, &fittings, options.light, observer, log)?;
        validated(level)
    }
}

pub(crate) fn add_visibility(
    level: &mut LevelData,
    portals: &PortalGraph,
    quality: VisQuality,
    observer: &dyn Observer,
    log: &mut Log,
) -> Result<(), CompileError> {
    begin(Stage::Vis, observer)?;
    let world = level.entities.first().cloned().unwrap_or_default();
    if !world.is_set("_phsonly") {
        let is_fast = world.is_set("_fast") && quality == VisQuality::Full;
        let quality = if is_fast { VisQuality::Fast } else { quality };
        let (visibility, groups) = vis::within_budget(level, portals, quality, observer);
        level.visibility = visibility;
        observer.proceed()?;
        if groups < portals.clusters {
            let clusters = portals.clusters;
            let message = format!(
                "its {clusters} clusters mostly see each other, so vis took them in {groups} groups"
            );
            log.push(
                Diagnostic::note("coarse-vis", message)
                    .with_help("make terrain, rocks and pillars func_detail"),
            );
        }
        world.number("_visdist").inspect(|&reach| vis::distance::limit(level, reach as f32));
    }
    match level.game.target().layout {
        Layout::Quake1 => vis::ambient::fill(level, &world),
        Layout::Quake2 => level.hearing = level.visibility.as_ref().map(vis::hearing),
    }
    Ok(())
}

pub(crate) fn add_light(
    level: &mut LevelData,
    fittings: &Fittings,
    quality: LightQuality,
    observer: &dyn Observer,
    log: &mut Log,
) -> Result<(), CompileError> {
    begin(Stage::Light, observer)?;

    light::assign_styles(&mut level.entities, log);
    light::bake(level, fittings, quality, observer, log)?;
    Ok(observer.proceed()?)
}

pub(crate) fn validated(level: LevelData) -> Result<Level, CompileError> {
    Ok(Level::new(level).map_err(|fault| {
        Diagnostic::error("invalid-level", format!("the map gives no valid level: {fault}"))
    })?)
}
