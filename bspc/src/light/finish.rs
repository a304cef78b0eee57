//! From gathered light to a level's bytes: minimum light, negative light, scaling and styles.

use formats::{Diagnostic, Log};
use glam::{UVec3, Vec3, Vec3A};
use rayon::prelude::*;
use smallvec::SmallVec;
use world::{CLASSIC_SHIFT, Face, Id, Layout, LevelData, LightRules, NO_STYLE};

use super::bounce::Bounced;
use super::facet::Facet;
use super::grid::{self, Styled};
use super::lightmap::{Lightmap, Role};
use super::mapping::MOST_LUXELS;
use super::settings::{Settings, Shown};
use super::{Scene, Sources, keys};

/// A style that is never brighter than this is dropped from a crowded face with no warning.
const FAINT: u8 = 8;

/// The finished lightmaps of one face.
pub struct Baked {
    face: Id<Face>,
    styles: SmallVec<[u8; 4]>,
    /// Those of its own mapping, if it has one, and then the classic ones, if it has those.
    luxels: Luxels,
    own: Option<world::Lightmap>,
    /// Where the classic ones start.
    classic: Option<usize>,
    warning: Option<Diagnostic>,
}

/// As a level has them.
#[derive(Default)]
struct Luxels {
    colors: Vec<[u8; 3]>,
    hdr: Vec<u32>,
    directions: Vec<[u8; 3]>,
}

/// The light of one style on a face, on the scale of a luxel, and the way that it comes from.
struct Map {
    style: u8,
    light: Vec<Vec3A>,
    directions: Vec<Vec3A>,
}

/// Bakes each facet that is not `baked` yet.
pub fn finish(
    scene: &Scene,
    sources: &Sources,
    bounced: &[Bounced],
    lightmaps: Vec<Lightmap>,
    baked: Vec<Option<Baked>>,
) -> Vec<Baked> {
    let mut means = model_means(scene, &lightmaps);
    for (mean, &entity) in means.iter_mut().zip(&sources.model_entity).skip(1) {
        let name = keys::text(sources.entities[entity as usize], "autominlight_target");
        let target =
            name.and_then(|_| scene.level.entities.iter().find(|it| it.get("targetname") == name));
        if let Some(place) = target.and_then(|target| target.origin()) {
            *mean =
                grid::at_points(scene, bounced, &[place.as_vec3()]).remove(0).unwrap_or_default();
        }
    }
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
    if scene.settings.shown == Shown::Light {
        raise_to_minimum(scene, index, &mut lightmap);
    }
    for shade in lightmap.take(Role::Shade) {
        let luxels = lightmap.layer(shade.style, Role::Light).iter_mut();
        luxels.zip(shade.luxels).for_each(|(light, shade)| *light -= shade);
    }
    if scene.settings.softness > 0 {
        lightmap.soften(scene.settings.softness, scene.settings.effort.supersampling);
    }
    encode(scene, facet, &lightmap)
}

fn model_means(scene: &Scene, lightmaps: &[Lightmap]) -> Vec<Styled> {
    let mut sums = vec![(Styled::new(), 0); scene.level.models.len()];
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
    let mean = |(totals, count): (Styled, usize)| {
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
    if facet
        .look
        .minlight_exclusions
        .iter()
        .flatten()
        .any(|it| *it == "*" || it.eq_ignore_ascii_case(name))
    {
        return;
    }
    let mut apply = |style, light: Vec3A, adds: bool, dirty: bool, mottled: bool| {
        if light.max_element() <= 0.0 {
            return;
        }
        let coverage = lightmap.coverage.clone();
        let grid = mottled.then(|| facet.grid(scene.level, &facet.mapping));
        for (at, (luxel, coverage)) in
            lightmap.layer(style, Role::Light).iter_mut().zip(coverage).enumerate()
        {
            let place =
                grid.as_ref().map(|it| it.at((at % it.size[0]) as f32, (at / it.size[0]) as f32));
            let light = light + Vec3A::from(facet.look.minlight_color) * place.map_or(0.0, mottle);
            let dirty = dirty && coverage.samples > 0.0;
            let light = if dirty { light * coverage.cleanness } else { light };
            *luxel = if adds { *luxel + light } else { luxel.max(light) };
        }
    };
    let minlight = facet.look.minlight_color * facet.look.minlight;
    apply(0, settings.ambient.into(), true, settings.minlight_dirt, false);
    apply(0, minlight.into(), settings.add_minlight, settings.minlight_dirt, facet.look.mottled);
    if let Some(own) = scene.lights.own.get(&index) {
        apply(
            own.style,
            own.light.into(),
            settings.conventions == LightRules::HalfLife,
            false,
            false,
        );
    }
}

/// Smooth noise from 0 to 48, in blots of 16 units, as Quake 2's first compiler had in its dark.
fn mottle(point: Vec3) -> f32 {
    let (cell, part) = ((point / 16.0).floor(), (point / 16.0).fract_gl());
    let corners = (0..8).map(|corner| {
        let step = UVec3::new(corner & 1, corner >> 1 & 1, corner >> 2).as_vec3();
        let mixed =
            (cell + step).as_ivec3().to_array().iter().fold(0u32, |hash, &it| {
                (hash ^ it as u32).wrapping_mul(0x9E37_79B9).rotate_left(15)
            });
        (mixed.wrapping_mul(0x85EB_CA6B) >> 24) as f32 * (1.0 - part - step).abs().element_product()
    });
    corners.sum::<f32>() * 48.0 / 255.0
}

/// Scaling keeps the hue, where clamping each colour would wash it out.
fn limited(light: Vec3A, most: f32) -> Vec3A {
    light * (most / light.max_element().max(most))
}

/// From light to the scale of a luxel.
pub fn scaled(settings: &Settings, maxlight: Option<f32>, saturation: f32, light: Vec3A) -> Vec3A {
    let mut light = light.max(Vec3A::ZERO);
    if matches!(settings.shown, Shown::Dirt | Shown::Normals) {
        return light;
    }
    if let Some(most) = maxlight {
        light = limited(light, most);
    }
    if saturation != 1.0 {
        light = Vec3A::splat(light.max_element()).lerp(light, saturation).max(Vec3A::ZERO);
    }
    light *= settings.range;
    if settings.gamma != 1.0 {
        light = (light / 255.0).powf(1.0 / settings.gamma).min(Vec3A::splat(1e6)) * 255.0;
    }
    light
}

pub fn to_bytes(light: Vec3A) -> [u8; 3] {
    (limited(light, 255.0) + 0.5).to_array().map(|part| part as u8)
}

fn maps(scene: &Scene, facet: &Facet, lightmap: &Lightmap) -> SmallVec<[Map; 2]> {
    let (settings, look) = (&scene.settings, facet.look);
    let scale = |light| scaled(settings, look.maxlight, look.saturation, light);
    let find = |style, role| lightmap.layers.iter().find(|it| (it.style, it.role) == (style, role));
    let layers = lightmap.layers.iter().filter(|layer| layer.role == Role::Light);
    let maps = layers.map(|layer| {
        let is_added = settings.conventions == LightRules::HalfLife && layer.style != 0;
        let light = match find(0, Role::Light) {
            // Engines add the styles up, but gamma does not. So each keeps what it adds to the first.
            Some(steady) if is_added => {
                let gain = |(&own, &steady)| {
                    limited(scale(own + steady), 255.0) - limited(scale(steady), 255.0)
                };
                layer.luxels.iter().zip(&steady.luxels).map(gain).collect()
            }
            _ => layer.luxels.iter().map(|&light| scale(light)).collect(),
        };
        let ways = find(layer.style, Role::Direction);
        // What is left of the light has bounced, or is the minimum, and comes from straight ahead.
        let direction = |(at, light): (usize, &Vec3A)| {
            let way = ways.map_or(Vec3A::ZERO, |ways| ways.luxels[at]);
            way + Vec3A::from(facet.outline.normal())
                * (light.max_element() - way.length()).max(1e-3)
        };
        let wanted = if settings.has_directions { &layer.luxels[..] } else { &[] };
        Map {
            style: layer.style,
            light,
            directions: wanted.iter().enumerate().map(direction).collect(),
        }
    });
    maps.collect()
}

fn encode(scene: &Scene, facet: &Facet, lightmap: &Lightmap) -> Baked {
    let (level, settings, mut maps) = (scene.level, &scene.settings, maps(scene, facet, lightmap));
    let peak = |map: &Map| {
        (map.light.iter().fold(Vec3A::ZERO, |a, &b| a.max(b)).max_element() + 0.5) as u8
    };
    maps.retain(|map| peak(map) > u8::from(map.style != 0));
    // With no lightmap, Quake draws a liquid at full brightness, and Quake 2 any face. Half-Life
    // takes the first for the steady one.
    let target = level.game.target();
    let needs_one = maps.is_empty() && (facet.is_liquid() || target.layout == Layout::Quake2);
    if needs_one || target.light == LightRules::HalfLife && maps.iter().all(|map| map.style != 0) {
        let count = lightmap.coverage.len();
        let directions =
            vec![facet.outline.normal().into(); if settings.has_directions { count } else { 0 }];
        maps.push(Map { style: 0, light: vec![Vec3A::ZERO; count], directions });
    }
    let mut warning = None;
    if maps.len() > settings.most_styles {
        maps.sort_by_cached_key(|map| {
            let total = map.light.iter().map(|&it| to_bytes(it).map(u64::from).iter().sum::<u64>());
            (map.style != 0, std::cmp::Reverse(total.sum::<u64>()))
        });
        let dropped = maps.drain(settings.most_styles..).filter(|map| peak(map) > FAINT);
        let dropped: Vec<String> = dropped.map(|map| map.style.to_string()).collect();
        warning = (!dropped.is_empty()).then(|| too_many_styles(scene, facet, &dropped));
    }
    maps.sort_by_key(|map| map.style);

    let mut luxels = Luxels::default();
    maps.iter().for_each(|map| luxels.add(scene, facet, &map.light, &map.directions));
    let own = (facet.mapping.shift != Some(CLASSIC_SHIFT)).then_some(facet.mapping);
    let mut classic = own.is_none().then_some(0);
    if settings.has_classic
        && let Some(own) = own
    {
        let mapping = level.lightmap_along_texture(&level.faces[facet.id], CLASSIC_SHIFT, 0);
        let grid = facet.grid(level, &mapping);
        classic = (mapping.count() <= MOST_LUXELS).then_some(luxels.colors.len());
        for map in &maps[..if classic.is_some() { maps.len() } else { 0 }] {
            let directions = settings.has_directions.then(|| grid.resample(&own, &map.directions));
            luxels.add(
                scene,
                facet,
                &grid.resample(&own, &map.light),
                &directions.unwrap_or_default(),
            );
        }
    }
    Baked {
        face: facet.id,
        styles: maps.iter().map(|map| map.style).collect(),
        luxels,
        own,
        classic,
        warning,
    }
}

impl Luxels {
    fn add(&mut self, scene: &Scene, facet: &Facet, light: &[Vec3A], directions: &[Vec3A]) {
        self.colors.extend(light.iter().map(|&light| to_bytes(light)));
        if scene.settings.has_hdr {
            self.hdr.extend(light.iter().map(|&light| formats::lit::to_hdr(light.into())));
        }
        let surface = &scene.level.surfaces[scene.level.faces[facet.id].surface];
        self.directions.extend(directions.iter().map(|&way| {
            let [right, down] = surface.axes.map(|axis| axis.truncate().normalize_or_zero());
            let parts = [right, -down, facet.outline.normal()].map(|axis| axis.dot(way.into()));
            ((Vec3::from(parts).normalize_or(Vec3::Z) + 1.0) * 128.0).to_array().map(|it| it as u8)
        }));
    }
}

fn too_many_styles(scene: &Scene, facet: &Facet, dropped: &[String]) -> Diagnostic {
    let message = format!("more than {} light styles reach this face", scene.settings.most_styles);
    Diagnostic::warning("too-many-light-styles", message)
        .at_line(scene.level.faces[facet.id].line)
        .near(facet.outline.center.as_dvec3())
        .with_note(format!("the dimmest are left out: style {}", dropped.join(", ")))
        .with_help("give nearby flickering or switchable lights one style, or move them apart")
}

/// Puts the lightmaps into a level, in the place of any that their faces had.
pub fn store(level: &mut LevelData, baked: Vec<Baked>, log: &mut Log) {
    level.luxels.reserve(baked.iter().map(|face| face.luxels.colors.len()).sum());
    for Baked { face, styles, luxels, own, classic, warning } in baked {
        let (face, first) = (&mut level.faces[face], level.luxels.len() as u32);
        face.styles = std::array::from_fn(|at| styles.get(at).copied().unwrap_or(NO_STYLE));
        (face.lightmap, face.own_lightmap) = (None, None);
        if !styles.is_empty() {
            face.lightmap = classic.map(|start| first + start as u32);
            face.own_lightmap =
                own.map(|own| level.lightmaps.push(world::Lightmap { first, ..own }));
        }
        level.luxels.extend(luxels.colors);
        level.hdr_luxels.extend(luxels.hdr);
        level.light_directions.extend(luxels.directions);
        warning.into_iter().for_each(|warning| log.push(warning));
    }
    // A level with no luxels at all would be drawn at full brightness.
    if level.luxels.is_empty() {
        level.luxels.push([0; 3]);
    }
}
