//! From gathered light to a level's bytes: minimum light, negative light, scaling and styles.

use formats::{Diagnostic, Log};
use glam::Vec3A;
use rayon::prelude::*;
use smallvec::SmallVec;
use world::{Face, Id, Layout, LevelData, NO_STYLE};

use super::Scene;
use super::facet::Facet;
use super::lightmap::{Lightmap, Role};

/// How many lightmaps a face can have.
const MOST_STYLES: usize = 4;
/// A style that is never brighter than this is dropped from a crowded face with no warning.
const FAINT: u8 = 8;

/// The finished lightmaps of one face.
pub struct Baked {
    face: Id<Face>,
    styles: SmallVec<[u8; MOST_STYLES]>,
    luxels: Vec<[u8; 3]>,
    warning: Option<Diagnostic>,
}

/// The mean light of each style on a brush model.
type MeanLight = SmallVec<[(u8, Vec3A); 2]>;

/// Bakes each facet that is not `baked` yet.
pub fn finish(scene: &Scene, lightmaps: Vec<Lightmap>, baked: Vec<Option<Baked>>) -> Vec<Baked> {
    let means = model_means(scene, &lightmaps);
    let lit = lightmaps.into_par_iter().zip(baked).enumerate().with_min_len(64);
    let lit = lit.filter(|(index, _)| scene.facets[*index].has_lightmap);
    lit.map(|(index, (lightmap, baked))| {
        baked.unwrap_or_else(|| bake(scene, index, lightmap, &means[scene.facets[index].model]))
    })
    .collect()
}

/// `mean` is the light on the facet's model as a whole, which the world does not need.
pub fn bake(scene: &Scene, index: usize, mut lightmap: Lightmap, mean: &[(u8, Vec3A)]) -> Baked {
    let facet = &scene.facets[index];
    lightmap.apply_floors();
    light_the_buried(facet, mean, &mut lightmap);
    lightmap.fill_gaps();
    raise_to_minimum(scene, index, &mut lightmap);
    for shade in lightmap.take(Role::Shade) {
        let luxels = lightmap.layer(shade.style, Role::Light).iter_mut();
        luxels.zip(shade.luxels).for_each(|(light, shade)| *light -= shade);
    }
    encode(scene, facet, &lightmap)
}

fn model_means(scene: &Scene, lightmaps: &[Lightmap]) -> Vec<MeanLight> {
    let mut sums = vec![(MeanLight::new(), 0); scene.level.models.len()];
    for (facet, lightmap) in scene.facets.iter().zip(lightmaps).filter(|(it, _)| it.model != 0) {
        let (totals, count) = &mut sums[facet.model];
        *count += lightmap.open_luxels();
        for layer in lightmap.layers.iter().filter(|layer| layer.role == Role::Light) {
            match totals.iter_mut().find(|(style, _)| *style == layer.style) {
                Some((_, total)) => *total += lightmap.total(layer),
                None => totals.push((layer.style, lightmap.total(layer))),
            }
        }
    }
    let mean = |(totals, count): (MeanLight, usize)| {
        totals.into_iter().map(|(style, total)| (style, total / count.max(1) as f32)).collect()
    };
    sums.into_iter().map(mean).collect()
}

/// The side of a door that starts inside a wall shows when the door opens. It takes the mean light
/// of the rest of the door.
fn light_the_buried(facet: &Facet, mean: &[(u8, Vec3A)], lightmap: &mut Lightmap) {
    let wanted = facet.look.auto_minlight;
    if facet.model != 0 && wanted.unwrap_or_else(|| lightmap.open_luxels() == 0) {
        for &(style, mean) in mean {
            lightmap.layer(style, Role::Light).iter_mut().for_each(|it| *it = it.max(mean));
        }
    }
}

fn raise_to_minimum(scene: &Scene, index: usize, lightmap: &mut Lightmap) {
    let (settings, facet) = (&scene.settings, &scene.facets[index]);
    let name = &scene.level.textures[facet.texture].name;
    if facet.look.minlight_exclusions.iter().flatten().any(|it| it.eq_ignore_ascii_case(name)) {
        return;
    }
    let mut apply = |style, light: Vec3A, adds: bool, dirty: bool| {
        if light.max_element() <= 0.0 {
            return;
        }
        let coverage = lightmap.coverage.clone();
        for (luxel, coverage) in lightmap.layer(style, Role::Light).iter_mut().zip(coverage) {
            let dirty = dirty && coverage.samples > 0.0;
            let light = if dirty { light * coverage.cleanness } else { light };
            *luxel = if adds { *luxel + light } else { luxel.max(light) };
        }
    };
    let minlight = facet.look.minlight_color * facet.look.minlight;
    apply(0, settings.ambient.into(), true, settings.minlight_dirt);
    apply(0, minlight.into(), settings.add_minlight, settings.minlight_dirt);
    if let Some(own) = scene.lights.own.get(&index) {
        apply(own.style, own.light.into(), false, false);
    }
}

fn to_bytes(scene: &Scene, facet: &Facet, light: Vec3A) -> [u8; 3] {
    let (settings, look) = (&scene.settings, facet.look);
    // Scaling keeps the hue, where clamping each colour would wash it out.
    let limited = |light: Vec3A, most: f32| light * (most / light.max_element().max(most));
    let mut light = light.max(Vec3A::ZERO);
    if let Some(most) = look.maxlight {
        light = limited(light, most);
    }
    if look.saturation != 1.0 {
        light = Vec3A::splat(light.max_element()).lerp(light, look.saturation).max(Vec3A::ZERO);
    }
    light *= settings.range;
    if settings.gamma != 1.0 {
        light = (light / 255.0).powf(1.0 / settings.gamma).min(Vec3A::splat(1e6)) * 255.0;
    }
    (limited(light, 255.0) + 0.5).to_array().map(|part| part as u8)
}

fn encode(scene: &Scene, facet: &Facet, lightmap: &Lightmap) -> Baked {
    let layers = lightmap.layers.iter().filter(|layer| layer.role == Role::Light);
    let mut maps: SmallVec<[(u8, Vec<[u8; 3]>); 2]> = layers
        .map(|it| (it.style, it.luxels.iter().map(|&it| to_bytes(scene, facet, it)).collect()))
        .collect();
    let peak = |luxels: &[[u8; 3]]| luxels.as_flattened().iter().copied().max().unwrap_or(0);
    maps.retain(|(style, luxels)| peak(luxels) > u8::from(*style != 0));
    // With no lightmap, Quake draws a liquid at full brightness, and Quake 2 any face.
    if maps.is_empty() && (facet.is_liquid() || scene.level.game.target().layout == Layout::Quake2)
    {
        maps.push((0, vec![[0; 3]; lightmap.coverage.len()]));
    }
    let mut warning = None;
    if maps.len() > MOST_STYLES {
        maps.sort_by_cached_key(|(style, luxels)| {
            let total: u64 = luxels.as_flattened().iter().map(|&part| u64::from(part)).sum();
            (*style != 0, std::cmp::Reverse(total))
        });
        let dropped = maps.drain(MOST_STYLES..).filter(|(_, luxels)| peak(luxels) > FAINT);
        let dropped: Vec<String> = dropped.map(|(style, _)| style.to_string()).collect();
        warning = (!dropped.is_empty()).then(|| too_many_styles(scene, facet, &dropped));
    }
    maps.sort_by_key(|(style, _)| *style);
    let styles = maps.iter().map(|(style, _)| *style).collect();
    let luxels = maps.into_iter().map(|(_, luxels)| luxels).reduce(|a, b| [a, b].concat());
    Baked { face: facet.id, styles, luxels: luxels.unwrap_or_default(), warning }
}

fn too_many_styles(scene: &Scene, facet: &Facet, dropped: &[String]) -> Diagnostic {
    let message = format!("more than {MOST_STYLES} light styles reach this face");
    Diagnostic::warning("too-many-light-styles", message)
        .at_line(scene.level.faces[facet.id].line)
        .near(facet.outline.center.as_dvec3())
        .with_note(format!("the dimmest are left out: style {}", dropped.join(", ")))
        .with_help("give nearby flickering or switchable lights one style, or move them apart")
}

/// Puts the lightmaps into a level that has none.
pub fn store(level: &mut LevelData, baked: Vec<Baked>, log: &mut Log) {
    level.luxels.reserve(baked.iter().map(|face| face.luxels.len()).sum());
    for Baked { face, styles, luxels, warning } in baked {
        let face = &mut level.faces[face];
        face.styles = std::array::from_fn(|at| styles.get(at).copied().unwrap_or(NO_STYLE));
        face.lightmap = (!styles.is_empty()).then_some(level.luxels.len() as u32);
        level.luxels.extend(luxels);
        warning.into_iter().for_each(|warning| log.push(warning));
    }
    // A level with no luxels at all would be drawn at full brightness.
    if level.luxels.is_empty() {
        level.luxels.push([0; 3]);
    }
}
