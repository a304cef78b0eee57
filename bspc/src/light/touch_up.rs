//! The light of a patch: near a change to the brushes, and of the lamps that have changed.

use formats::Log;
use glam::Vec3A;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use world::{Bounds, CLASSIC_SHIFT, Entity, Face, LevelData, LightRules, NO_STYLE, SurfaceFlags};

use super::direct::{Lit, Painter};
use super::facet::{Facet, Look};
use super::keys::Keys;
use super::lamp::Lamp;
use super::lightmap::{Lightmap, Role};
use super::lights::{Context, Lights};
use super::reach::Reach;
use super::settings::{Effort, Settings};
use super::styles::is_light;
use super::{
    Direct, Fittings, Focus, Scene, Sources, bounce, dirt, finish, light_directly, sample,
};
use crate::{LightQuality, Observer};

/// From a change: the faces that are baked again, those that bounce light on to them, and the lamps
/// and the walls that count.
const BAKED: f32 = 160.0;
const BOUNCING: f32 = 320.0;
const NEAR: f32 = 1280.0;

fn settings(level: &LevelData) -> Option<Settings> {
    let keys = &mut Keys { entity: level.entities.first()?, log: &mut Log::default() };
    let settings = Settings::read(level, keys, Effort::new(LightQuality::Fast)?);
    (!level.luxels.is_empty()).then_some(settings)
}

fn bounds_of(level: &LevelData, face: &Face) -> Bounds {
    Bounds::around(level.face_points(face))
}

/// Bakes the faces near `change` again, by the lamps and the walls near it.
pub(crate) fn rebake(
    level: &mut LevelData,
    fittings: &Fittings,
    change: Bounds,
    observer: &dyn Observer,
) {
    let Some(settings) = settings(level) else { return };
    // It knows nothing of the openings that the change has made.
    let pvs = level.visibility.take();
    let near = change.grown(NEAR);
    let is_sky = |face: &Face| level.surfaces[face.surface].flags.contains(SurfaceFlags::SKY);
    let faces = level.faces.par_iter().with_min_len(4096);
    let faces = faces.map(|face| {
        bounds_of(level, face).touches(if is_sky(face) { near.grown(NEAR) } else { near })
    });
    let focus = Focus { faces: faces.collect(), lamps: near };

    let (sources, log) = (Sources::of(level), &mut Log::default());
    let looks = Look::read_all(level, &sources, &settings, log);
    let mut scene = Scene::new(level, &sources, fittings, &looks, (settings, Some(&focus)), log);
    let keep_within = |scene: &mut Scene, reach: f32| {
        for facet in &mut scene.facets {
            let [min, max] = facet.outline.span();
            facet.has_lightmap &= Bounds::new(min.into(), max.into()).touches(change.grown(reach));
        }
    };
    let bounces = scene.settings.bounces > 0;
    keep_within(&mut scene, if bounces { BOUNCING } else { BAKED });
    let Direct { mut lightmaps, packets, baked } = light_directly(&scene, observer);
    if observer.proceed().is_err() {
        return;
    }
    let bounced =
        if bounces { bounce::bounce(&scene, &packets, &mut lightmaps) } else { Vec::new() };
    keep_within(&mut scene, BAKED);
    let baked = finish::finish(&scene, &sources, &bounced, lightmaps, baked);
    drop(scene);
    finish::store(level, baked, log);
    (level.visibility, level.hdr_luxels, level.light_directions) = (pvs, Vec::new(), Vec::new());
}

/// Takes away the direct light of the lamps that only `old` has, and adds that of those that only the
/// level has. `None` if one of them is more than a lamp, as a sun is.
pub(crate) fn exchange_lamps(level: &mut LevelData, old: &[Entity]) -> Option<()> {
    let mut counts = FxHashMap::<Vec<(&str, &str)>, (i32, &Entity)>::default();
    for (entities, sign) in [(old, -1), (&level.entities[..], 1)] {
        for light in entities.iter().filter(|it| is_light(it)) {
            counts.entry(light.pairs().collect()).or_insert((0, light)).0 += sign;
        }
    }
    counts.retain(|_, (count, _)| *count != 0);
    if counts.is_empty() {
        return Some(());
    }
    let settings = settings(level).filter(|it| it.conventions != LightRules::HalfLife)?;
    let context = Context { simd: fearless_simd::Level::new(), level, settings: &settings };
    let mut lamps = Vec::new();
    for (count, light) in counts.into_values() {
        for mut lamp in
            Lights::lamps_of(&context, light)?.into_iter().filter(|it| it.glow.role != Role::Floor)
        {
            let adds = (lamp.glow.role == Role::Light) == (count > 0);
            lamp.glow.role = if adds { Role::Light } else { Role::Shade };
            lamp.glow.power *= count.abs() as f32;
            lamps.push(lamp);
        }
    }

    let focus = Focus { faces: faces_reached(level, &lamps), lamps: Bounds::EMPTY };
    let (sources, log) = (Sources::of(level), &mut Log::default());
    let looks = Look::read_all(level, &sources, &settings, log);
    let mut scene =
        Scene::new(level, &sources, &Fittings::default(), &looks, (settings, Some(&focus)), log);
    scene.reach = Reach::new(level, &scene.facets, &looks, &lamps, false);
    scene.lights = Lights { lamps, ..Lights::default() };
    for facet in &mut scene.facets {
        facet.mapping = level.lightmap(&level.faces[facet.id]).unwrap_or(facet.mapping);
    }
    let is_faced = |facet: &Facet| {
        let is_before =
            |lamp: &Lamp| super::outline::above(facet.outline.plane, lamp.origin) > -16.0;
        facet.has_lightmap && scene.lights.lamps.iter().any(is_before)
    };
    let facets =
        scene.facets.par_iter().enumerate().with_min_len(16).filter(|(_, it)| is_faced(it));
    let changed = facets.map_init(
        || Painter::new(&scene),
        |painter, (index, facet)| {
            let mut samples = sample::place(&scene, index, 1);
            let mut lightmap = painter.paint(index, &samples, Lit::Sharply);
            if lightmap.layers.is_empty() {
                return None;
            }
            if scene.settings.dirt {
                dirt::measure(&scene, index, &mut samples.packets);
                lightmap = painter.paint(index, &samples, Lit::Sharply);
            }
            lightmap.fill_gaps();
            Some((facet.id, facet.mapping, added(&scene, facet, lightmap)))
        },
    );
    let changed: Vec<_> = changed.flatten().collect();
    drop(scene);

    (level.hdr_luxels, level.light_directions) = Default::default();
    for (id, mapping, (styles, luxels)) in changed {
        let (face, first) = (&mut level.faces[id], level.luxels.len() as u32);
        let is_classic = face.own_lightmap.is_none() && mapping.shift == Some(CLASSIC_SHIFT);
        face.own_lightmap =
            (!is_classic).then(|| level.lightmaps.push(world::Lightmap { first, ..mapping }));
        (face.lightmap, face.styles) = (is_classic.then_some(first), styles);
        level.luxels.extend(luxels);
    }
    Some(())
}

/// The faces in the PVS and the range of some lamp. No other can stop its rays first.
fn faces_reached(level: &LevelData, lamps: &[Lamp]) -> Vec<bool> {
    let mut reached = vec![false; level.faces.len()];
    for lamp in lamps {
        let range = Bounds::new(lamp.origin, lamp.origin).grown(lamp.reach().min(NEAR));
        let cluster = level.leaves[level.leaf_at(lamp.origin)].cluster;
        let row = level.visibility.as_ref().zip(cluster).map(|(pvs, cluster)| pvs.row(cluster));
        let is_seen = |cluster| row.as_ref().is_none_or(|row| row.contains(cluster));
        let leaves = level
            .leaves
            .iter()
            .filter(|it| it.bounds.touches(range) && it.cluster.is_some_and(is_seen));
        let of_world = leaves.flat_map(|leaf| level.leaf_faces[leaf.faces].iter().copied());
        let models = level.models.iter().skip(1).filter(|model| model.bounds.touches(range));
        for face in of_world.chain(models.flat_map(|model| model.faces.ids())) {
            reached[face.index()] = true;
        }
    }
    reached
}

/// A face's styles and luxels, with a `difference` of light added.
fn added(scene: &Scene, facet: &Facet, mut difference: Lightmap) -> ([u8; 4], Vec<[u8; 3]>) {
    let (level, settings) = (scene.level, &scene.settings);
    let face = &level.faces[facet.id];
    let kept = if face.is_lit() { face.style_count() } else { 0 };
    let mut styles = face.styles[..kept].to_vec();
    for layer in &difference.layers {
        styles.extend((!styles.contains(&layer.style) && styles.len() < 4).then_some(layer.style));
    }
    let (count, mut luxels) = (facet.mapping.count(), Vec::new());
    for (layer, &style) in styles.iter().enumerate() {
        let less = difference.layer(style, Role::Shade).to_vec();
        let least = Vec3A::from(facet.look.minlight_color)
            * if style == 0 { facet.look.minlight } else { 0.0 };
        for (at, more) in difference.layer(style, Role::Light).iter().enumerate() {
            let stored = (layer < kept)
                .then(|| level.luxels[facet.mapping.first as usize + layer * count + at]);
            let mut old = Vec3A::from(stored.unwrap_or_default().map(f32::from));
            if settings.gamma != 1.0 {
                old = (old / 255.0).powf(settings.gamma) * 255.0;
            }
            old /= settings.range.max(1e-3);
            let light = (old + *more - less[at]).max(least.min(old));
            luxels.push(finish::to_bytes(finish::scaled(settings, None, 1.0, light)));
        }
    }
    (std::array::from_fn(|at| styles.get(at).copied().unwrap_or(NO_STYLE)), luxels)
}
