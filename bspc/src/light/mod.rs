//! Lightmaps, with the keys and the brightness that mappers know from ericw-tools.
//!
//! ```text
//! entities → lights ─┐
//! faces → occluders ─┴→ for each face: samples → dirt → direct light → bounce → finish → luxels
//! ```
//!
//! Every ray is traced, but sixteen at a time: see [`bvh`]. `docs/mapping/lighting.md` has the keys.

mod bounce;
mod bvh;
mod direct;
mod dirt;
mod emitter;
mod facet;
mod finish;
mod fittings;
mod grid;
mod half_life;
mod keys;
mod lamp;
mod lanes;
mod lightmap;
mod lights;
mod locate;
mod mapping;
mod normals;
mod occluder;
mod outline;
mod phong;
mod probe;
mod projector;
mod reach;
mod sample;
mod settings;
mod sky;
mod sources;
mod styles;
mod touch_up;
mod trace;

use std::sync::atomic::{AtomicUsize, Ordering};

use formats::{Diagnostic, Log};
use glam::Vec3;
use rayon::prelude::*;
use world::{LevelData, NO_STYLE};

use self::direct::{Lit, Painter};
use self::facet::{Facet, Look, Stance};
use self::finish::Baked;
pub(crate) use self::fittings::Fittings;
use self::keys::Keys;
use self::lightmap::Lightmap;
use self::lights::{Context, Lights};
use self::occluder::Occluders;
use self::phong::Curve;
use self::reach::Reach;
use self::sample::Packet;
use self::settings::{Effort, Settings};
use self::sources::Sources;
pub(crate) use self::styles::assign_styles;
pub(crate) use self::touch_up::{exchange_lamps, rebake};
use crate::{CompileError, LightQuality, Observer};

/// Faces are lit in batches of a fixed size, so that threads have no say in the result.
const BATCH: usize = 32;

/// Past this, a level with coloured light is larger than the files that we and most engines read.
const MAX_LUXELS: usize = 256_000_000;

/// All that is known before the first ray.
struct Scene<'a> {
    simd: fearless_simd::Level,
    level: &'a LevelData,
    settings: Settings,
    stances: Vec<Stance>,
    facets: Vec<Facet<'a>>,
    curves: Vec<Option<Box<Curve>>>,
    occluders: Occluders<'a>,
    lights: Lights,
    reach: Reach,
    /// Empty if nothing has dirt.
    dirt_directions: Vec<Vec3>,
}

/// The part of a level that a patch's light takes notice of.
struct Focus {
    faces: Vec<bool>,
    lamps: world::Bounds,
}

/// Fills in the level's luxels, and each face's styles and lightmap.
pub(crate) fn bake(
    level: &mut LevelData,
    fittings: &Fittings,
    quality: LightQuality,
    observer: &dyn Observer,
    log: &mut Log,
) -> Result<(), CompileError> {
    unlight(level);
    let (Some(effort), Some(world)) = (Effort::new(quality), level.entities.first()) else {
        return Ok(());
    };
    let sources = Sources::of(level);
    let settings = Settings::read(level, &mut Keys { entity: world, log }, effort);
    let looks = Look::read_all(level, &sources, &settings, log);
    let scene = Scene::new(level, &sources, fittings, &looks, (settings, None), log);
    let normals = if scene.settings.has_normals { normals::of_corners(&scene) } else { Vec::new() };
    if scene.settings.is_unlit {
        level.corner_normals = normals;
        return Ok(());
    }
    if !scene.has_light() {
        let note = "the level has no lights, so it is drawn at full brightness";
        let help = "add a `light` entity, or give `worldspawn` a `_minlight` or a `_sunlight`";
        log.push(Diagnostic::note("no-lights", note).with_help(help));
        level.corner_normals = normals;
        return Ok(());
    }
    let lit = scene.facets.iter().filter(|facet| facet.has_lightmap);
    let luxels: usize = lit.map(|facet| facet.mapping.count()).sum();
    if luxels > MAX_LUXELS {
        let message = format!("the level has {luxels} luxels, and the limit is {MAX_LUXELS}");
        let help = "there is a luxel every 16 texels: give large faces a larger texture scale";
        return Err(Diagnostic::error("too-many-luxels", message).with_help(help).into());
    }
    let Direct { mut lightmaps, packets, baked } = light_directly(&scene, observer);
    observer.proceed()?;
    let bounced = match scene.settings.bounces {
        0 => Vec::new(),
        _ => bounce::bounce(&scene, &packets, &mut lightmaps),
    };
    drop(packets);
    let grid =
        scene.settings.grid_step.map(|step| grid::bake(&scene, &bounced, step)).transpose()?;
    let baked = finish::finish(&scene, &sources, &bounced, lightmaps, baked);
    observer.progress(1, 1);
    drop(scene);
    finish::store(level, baked, log);
    (level.light_grid, level.corner_normals) = (grid, normals);
    Ok(())
}

fn unlight(level: &mut LevelData) {
    for face in level.faces.iter_mut() {
        (face.styles, face.lightmap, face.own_lightmap) = ([NO_STYLE; 4], None, None);
    }
    (level.luxels, level.hdr_luxels, level.light_directions) = Default::default();
    (level.lightmaps, level.light_grid, level.corner_normals) = Default::default();
}

impl<'a> Scene<'a> {
    fn new(
        level: &'a LevelData,
        sources: &Sources,
        fittings: &Fittings,
        looks: &'a [Look<'a>],
        (settings, focus): (Settings, Option<&Focus>),
        log: &mut Log,
    ) -> Self {
        let simd = fearless_simd::Level::new();
        let stances = Stance::of_models(level);
        let colors = facet::texture_colors(level, settings.conventions);
        let facets = Facet::all((level, focus), sources, looks, &stances, &colors, &settings);
        let (occluders, (curves, lights, reach)) = rayon::join(
            || Occluders::new(level, sources, &facets, looks, &stances, &fittings.props),
            || {
                let context = Context { simd, level, settings: &settings };
                let mut lights = Lights::read(&context, &facets, &fittings.texture_lights, log);
                emitter::add_unseen(&context, sources, looks, &stances, &colors, &mut lights);
                lights.lamps.retain(|lamp| focus.is_none_or(|it| it.lamps.contains(lamp.origin)));
                lamp::thin_out_far_light(&mut lights.lamps);
                let reach =
                    Reach::new(level, &facets, looks, &lights.lamps, !lights.skies.is_empty());
                (phong::curves(level, &facets, settings.conventions), lights, reach)
            },
        );
        let dirty = settings.dirt || settings.minlight_dirt || lights.need_dirt();
        let dirt_directions = if dirty { dirt::directions(&settings) } else { Vec::new() };
        Self {
            simd,
            level,
            settings,
            stances,
            facets,
            curves,
            occluders,
            lights,
            reach,
            dirt_directions,
        }
    }

    fn has_light(&self) -> bool {
        let Lights { lamps, skies, own } = &self.lights;
        !(lamps.is_empty() && skies.is_empty() && own.is_empty())
            || self.settings.ambient != Vec3::ZERO
            || self.settings.shown != settings::Shown::Light
            || self.level.entities.iter().any(styles::is_light)
            || self.facets.iter().any(|facet| facet.look.minlight > 0.0)
    }
}

/// What direct light leaves of each facet.
struct Direct {
    lightmaps: Vec<Lightmap>,
    /// The samples that bounced light will need.
    packets: Vec<Vec<Packet>>,
    /// In place of its lightmap, if nothing more can fall on it. That takes an eighth of the memory.
    baked: Vec<Option<Baked>>,
}

fn light_directly(scene: &Scene, observer: &dyn Observer) -> Direct {
    let (count, bounces) = (scene.facets.len(), scene.settings.bounces > 0);
    let light = |painter: &mut Painter, index: usize| {
        let mut middles = sample::place(scene, index, 1);
        dirt::measure(scene, index, &mut middles.packets);
        let lightmap = match scene.settings.effort.supersampling {
            1 => painter.paint(index, &middles, Lit::ByAll),
            // Dirt and the light of a dome change slowly, so they are still found once for each luxel.
            density => {
                let mut samples = sample::place(scene, index, density);
                dirt::share(scene, index, &middles, &mut samples.packets);
                let mut lightmap = painter.paint(index, &samples, Lit::Sharply);
                lightmap.merge(painter.paint(index, &middles, Lit::ByDomes));
                lightmap
            }
        };
        let is_kept = bounces && bounce::takes_bounce(&scene.facets[index]);
        (lightmap, if is_kept { middles.packets } else { Vec::new() })
    };
    let mut lightmaps: Vec<Lightmap> = (0..count).map(|_| Lightmap::default()).collect();
    let mut packets: Vec<Vec<Packet>> = (0..count).map(|_| Vec::new()).collect();
    let mut baked: Vec<Option<Baked>> = (0..count).map(|_| None).collect();
    let done = AtomicUsize::new(0);
    let batches = (
        lightmaps.par_chunks_mut(BATCH),
        packets.par_chunks_mut(BATCH),
        baked.par_chunks_mut(BATCH),
    );
    let batches = batches.into_par_iter().enumerate().with_max_len(1);
    batches.for_each(|(batch, (lightmaps, packets, baked))| {
        if observer.proceed().is_err() {
            return;
        }
        let mut painter = Painter::new(scene);
        for (at, index) in (batch * BATCH..).take(lightmaps.len()).enumerate() {
            let facet = &scene.facets[index];
            if facet.has_lightmap && facet.model == 0 && !bounces {
                baked[at] = Some(finish::bake(scene, index, light(&mut painter, index).0, &[]));
            } else if facet.has_lightmap {
                (lightmaps[at], packets[at]) = light(&mut painter, index);
            }
        }
        let done = done.fetch_add(lightmaps.len(), Ordering::Relaxed) + lightmaps.len();
        observer.progress(done, if bounces { 2 * count } else { count });
    });
    Direct { lightmaps, packets, baked }
}
