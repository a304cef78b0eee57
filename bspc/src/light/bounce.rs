//! Bounced light. The probes look around once; each bounce then only adds up what they saw.

use std::f32::consts::PI;

use glam::{Vec3, Vec3A};
use rayon::prelude::*;
use world::LightRules;

use super::Scene;
use super::direct::cleanness;
use super::facet::{Facet, MAIN_CHANNEL};
use super::lanes::{LANES, Lanes, Vectors};
use super::lightmap::{Lightmap, Role};
use super::probe::{self, Link, Linker, Links, Sighting};
use super::sample::Packet;
use super::settings::Shown;

/// The share of light that a face reflects, where its texture has no say.
const REFLECTANCE: Vec3 = Vec3::splat(127.0 / 255.0);
/// Light from a whole hemisphere of faces as bright as 1. By its formula ericw-tools gives half of
/// pi; taking each face for a point, it gives a little more on real maps.
const HEMISPHERE: f32 = 0.54 * PI;
/// Bounced light of a flickering or switched style that is dimmer than this is not worth one of a
/// face's four lightmaps.
const FAINT: f32 = 1.0;

pub fn takes_bounce(facet: &Facet) -> bool {
    facet.has_lightmap && !facet.look.ignores_light && facet.look.channels & MAIN_CHANNEL != 0
}

/// The mean direct light of one style on each facet, as far as it bounces.
fn direct_means(lightmaps: &[Lightmap], style: u8) -> Vec<Vec3A> {
    let mean = |lightmap: &Lightmap| {
        let layers = lightmap.layers.iter().filter(|layer| layer.style == style);
        let totals = layers.map(|layer| match layer.role {
            Role::Light => lightmap.total(layer),
            Role::Absorbed => -lightmap.total(layer),
            Role::Floor | Role::Shade | Role::Direction => Vec3A::ZERO,
        });
        totals.sum::<Vec3A>().max(Vec3A::ZERO) / lightmap.open_luxels().max(1) as f32
    };
    lightmaps.par_iter().with_min_len(256).map(mean).collect()
}

/// All the light of one style that each facet gives back, as one ray of a probe takes it.
pub struct Bounced {
    pub style: u8,
    pub given: Vec<Vec3A>,
}

/// Adds bounced light to each facet's lightmap. `packets` holds one sample for each luxel.
pub fn bounce(scene: &Scene, packets: &[Vec<Packet>], lightmaps: &mut [Lightmap]) -> Vec<Bounced> {
    let settings = &scene.settings;
    let is_physical = settings.conventions == LightRules::HalfLife;
    let layers = lightmaps.iter().flat_map(|lightmap| &lightmap.layers);
    let mut styles: Vec<u8> = layers.map(|layer| layer.style).collect();
    styles.retain(|&style| style == 0 || settings.bounce_styled);
    styles.sort_unstable();
    styles.dedup();
    let direct: Vec<_> = styles.iter().map(|&style| direct_means(lightmaps, style)).collect();
    lightmaps.iter_mut().for_each(Lightmap::apply_floors);
    if settings.shown == Shown::Bounce {
        lightmaps.iter_mut().for_each(|lightmap| lightmap.layers.clear());
    }
    let mut all = Vec::new();
    if styles.is_empty() {
        return all;
    }

    let mut probes = probe::scatter(scene, packets);
    let linker = Linker::new(scene, &probes);
    let mut links: Vec<Links> = packets.par_iter().map(|packets| linker.link(packets)).collect();
    let shared = probes.len();
    links.iter_mut().for_each(|links| links.publish(shared, &mut probes));
    let rays = settings.effort.probe_rays;
    let mut sightings = vec![Sighting::default(); probes.len() * rays];
    let looking = sightings.par_chunks_mut(rays).zip(&probes).enumerate();
    looking.for_each(|(number, (sightings, probe))| probe.look(scene, number, sightings));

    let scale = if is_physical { 1.0 } else { HEMISPHERE } * settings.bounce_scale
        / (rays as f32 * settings.distance_scale.powi(2));
    let reflectances: Vec<Vec3A> = (scene.facets.iter().enumerate())
        .map(|(index, facet)| {
            match facet.look.bounces && (is_physical || !scene.lights.own.contains_key(&index)) {
                true => (REFLECTANCE.lerp(facet.color, settings.bounce_color) * scale).into(),
                false => Vec3A::ZERO,
            }
        })
        .collect();
    for (style, mut means) in styles.into_iter().zip(direct) {
        let mut given = vec![Vec3A::ZERO; means.len()];
        for _ in 0..settings.bounces {
            means.iter_mut().zip(&reflectances).for_each(|(mean, share)| *mean *= *share);
            given.iter_mut().zip(&means).for_each(|(total, mean)| *total += *mean);
            let gathered: Vec<Vec3A> =
                sightings.par_chunks(rays).map(|it| probe::gather(it, &means)).collect();
            if gathered.iter().all(|light| light.max_element() < 0.05) {
                break;
            }
            let facets = lightmaps.par_iter_mut().enumerate().with_min_len(32);
            means = facets
                .map(|(index, lightmap)| {
                    let facet = &scene.facets[index];
                    receive(
                        scene,
                        facet,
                        style,
                        &gathered,
                        &packets[index],
                        &links[index],
                        lightmap,
                    )
                })
                .collect();
        }
        all.push(Bounced { style, given });
    }
    all
}

/// Adds what the probes have gathered to one lightmap, and gives the mean of it.
fn receive(
    scene: &Scene,
    facet: &Facet,
    style: u8,
    gathered: &[Vec3A],
    packets: &[Packet],
    links: &Links,
    lightmap: &mut Lightmap,
) -> Vec3A {
    let matters = |link: &Link| gathered[link.probe as usize].max_element() > FAINT;
    if style != 0 && !links.by_packet().flatten().any(matters) {
        return Vec3A::ZERO;
    }
    // Probes look one way. The other side of a liquid or a pane is taken to be as bright.
    let sides = if facet.is_two_sided() { 2.0 } else { 1.0 };
    let (mut total, mut count) = (Vec3::ZERO, 0);
    for (packet, links) in packets.iter().zip(links.by_packet()) {
        let shares = cleanness(packet, scene.settings.dirt_curve).map(|share| share * sides);
        let light = blend(gathered, links, &shares);
        lightmap.add(style, Role::Light, packet, &light);
        total += (0..packet.luxels().len()).map(|lane| light.get(lane)).sum::<Vec3>();
        count += packet.luxels().len();
    }
    // Where faces give back more than they get, light would grow without end.
    (total / count.max(1) as f32).min(Vec3::splat(1e6)).into()
}

fn blend(gathered: &[Vec3A], links: &[Link], shares: &Lanes) -> Vectors {
    let (mut light, mut total) = (Vectors::default(), [0.0f32; LANES]);
    for link in links {
        let weights = link.weights.map(f32::from);
        total.iter_mut().zip(weights).for_each(|(total, weight)| *total += weight);
        for (sums, part) in light.0.iter_mut().zip(gathered[link.probe as usize].to_array()) {
            sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += part * weight);
        }
    }
    for sums in &mut light.0 {
        (0..LANES).for_each(|lane| sums[lane] *= shares[lane] / total[lane].max(1.0));
    }
    light
}
