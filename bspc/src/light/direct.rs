//! Direct light: lamps and the sky, on one packet of samples after another.

use fearless_simd::{dispatch, prelude::*};
use glam::{Vec3, Vec3A};

use super::facet::{Facet, MAIN_CHANNEL};
use super::lamp::{GATE, GRAZING, Glow, Lamp};
use super::lanes::{LANES, LaneSet, Lanes, Vectors, Wide, Wide3, each_lane, lanes_of, load, only};
use super::lightmap::{Lightmap, Role};
use super::occluder::{Receiver, Veil};
use super::outline::above;
use super::sample::{Packet, Samples};
use super::settings::{DirtCurve, Shown};
use super::trace::{Suspects, Tracer};
use super::{Scene, bvh};

/// How many lights have their suspects remembered at a time.
const REMEMBERED: usize = 256;

/// Lights one face after another. Neighbouring faces are often in the same shadows.
pub struct Painter<'a> {
    scene: &'a Scene<'a>,
    suspects: [Suspects; REMEMBERED],
    lamps: Vec<u32>,
    sums: Sums,
}

/// Which lights a pass takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Lit {
    ByAll,
    /// By lamps and suns.
    Sharply,
    ByDomes,
}

/// The light on one packet so far, for each style and role.
#[derive(Default)]
pub struct Sums(pub Vec<(u8, Role, Vectors)>);

impl Sums {
    #[inline]
    pub fn of(&mut self, style: u8, role: Role) -> &mut Vectors {
        let known = self.0.iter().position(|sum| (sum.0, sum.1) == (style, role));
        let index = known.unwrap_or_else(|| {
            self.0.push((style, role, Vectors::default()));
            self.0.len() - 1
        });
        &mut self.0[index].2
    }

    /// Adds a light that has the strength `value` in each lane.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, glow: &Glow, value: Wide<S>) {
        let simd = value.simd;
        let light = Wide3::splat(simd, glow.color) * value;
        let sum = self.of(glow.style, glow.role);
        let old = sum.load(simd);
        let new = match glow.role {
            Role::Floor => {
                Wide3 { x: old.x.max(light.x), y: old.y.max(light.y), z: old.z.max(light.z) }
            }
            _ => old + light,
        };
        *sum = new.store();
        if glow.bounce != 1.0 && glow.role == Role::Light {
            let sum = self.of(glow.style, Role::Absorbed);
            *sum = (sum.load(simd) + light * Wide::splat(simd, 1.0 - glow.bounce)).store();
        }
    }

    /// Notes that a light comes along `way`, which is as long as the light is strong.
    #[inline(always)]
    fn add_direction<S: Simd>(&mut self, glow: &Glow, way: Wide3<S>) {
        if glow.role == Role::Light {
            let sum = self.of(glow.style, Role::Direction);
            *sum = (sum.load(way.x.simd) + way).store();
        }
    }

    /// Adds the lanes of a light that came through glass or a switchable shadow, and clears `veil`.
    #[inline(never)]
    fn add_veiled(&mut self, glow: &Glow, value: &Lanes, lanes: LaneSet, veil: &mut Veil) {
        for lane in each_lane(lanes & veil.lanes) {
            let light = glow.color * veil.tint[lane] * value[lane];
            let style = if glow.style == 0 { veil.switch[lane] } else { glow.style };
            let sum = self.of(style, glow.role);
            let old = sum.get(lane);
            sum.set(lane, if glow.role == Role::Floor { old.max(light) } else { old + light });
        }
        *veil = Veil::CLEAR;
    }

    /// Takes the veiled lanes out of `lit`, and gives what is left of `value`.
    #[inline(always)]
    pub fn unveil<S: Simd>(
        &mut self,
        glow: &Glow,
        value: Wide<S>,
        lit: LaneSet,
        veil: &mut Veil,
    ) -> Wide<S> {
        let clear = lit & !veil.lanes;
        if veil.lanes != 0 {
            self.add_veiled(glow, &value.to_array(), lit, veil);
        }
        only(clear, value)
    }
}

/// A packet and its face, as every light needs them.
struct Patch<'a> {
    packet: &'a Packet,
    facet: &'a Facet<'a>,
    two_sided: bool,
    /// The usual dirt curve, and the share of light that it leaves.
    usual_dirt: (DirtCurve, Lanes),
}

impl Patch<'_> {
    /// The share of a light that dirt leaves.
    #[inline(always)]
    fn cleanness<S: Simd>(&self, simd: S, glow: &Glow) -> Wide<S> {
        match glow.dirt {
            None => Wide::splat(simd, 1.0),
            Some(curve) if curve == self.usual_dirt.0 => load(simd, &self.usual_dirt.1),
            Some(curve) => load(simd, &cleanness(self.packet, curve)),
        }
    }
}

#[inline(never)]
pub fn cleanness(packet: &Packet, curve: DirtCurve) -> Lanes {
    packet.occlusion.map(|occlusion| curve.apply(occlusion))
}

impl<'a> Painter<'a> {
    pub fn new(scene: &'a Scene<'a>) -> Self {
        let suspects = [Suspects::NONE; REMEMBERED];
        Self { scene, suspects, lamps: Vec::new(), sums: Sums::default() }
    }

    pub fn paint(&mut self, index: usize, samples: &Samples, lit: Lit) -> Lightmap {
        let (scene, facet) = (self.scene, &self.scene.facets[index]);
        let two_sided = facet.is_two_sided();
        let shown = scene.settings.shown;
        let is_lit = matches!(shown, Shown::Light | Shown::Bounce);
        self.lamps.clear();
        if is_lit && lit != Lit::ByDomes {
            self.choose_lamps(facet, samples, two_sided || scene.curves[index].is_some());
        }
        let under_sky = is_lit
            && !scene.lights.skies.is_empty()
            && !facet.look.ignores_light
            && facet.look.channels & MAIN_CHANNEL != 0
            && scene.reach.sky(&samples.whereabouts);
        let mut lightmap = Lightmap::new(samples.size);
        let mut tracer = Tracer::new(&scene.occluders, Receiver::new(facet, MAIN_CHANNEL));
        for packet in &samples.packets {
            let curve = scene.settings.dirt_curve;
            let usual_dirt = match scene.dirt_directions.is_empty() {
                true => (curve, [1.0; _]),
                false => (curve, cleanness(packet, curve)),
            };
            let patch = Patch { packet, facet, two_sided, usual_dirt };
            dispatch!(scene.simd, simd => self.add_lamps(simd, &patch, &mut tracer));
            if under_sky {
                dispatch!(scene.simd, simd => self.add_skies(simd, &patch, lit, &mut tracer));
            }
            if !is_lit && lit != Lit::ByDomes {
                let colors = (0..LANES).map(|lane| match shown {
                    Shown::Dirt => Vec3::splat(patch.usual_dirt.1[lane]),
                    _ => packet.normals.get(lane) * 0.5 + 0.5,
                });
                *self.sums.of(0, Role::Light) = Vectors::new(colors.map(|it| it * 255.0));
            }
            lightmap.count(packet, &patch.usual_dirt.1);
            for (style, role, light) in &self.sums.0 {
                lightmap.add(*style, *role, packet, light);
            }
            self.sums.0.clear();
        }
        lightmap.average();
        lightmap
    }

    fn choose_lamps(&mut self, facet: &Facet, samples: &Samples, lit_from_behind: bool) {
        let scene = self.scene;
        let span = samples.packets.iter().fold(bvh::NOTHING, |all, it| bvh::union(all, it.span));
        scene.reach.lamps(scene.simd, span, &samples.whereabouts, &mut self.lamps);
        self.lamps.retain(|&lamp| {
            let lamp = &scene.lights.lamps[lamp as usize];
            let origin = Vec3A::from(lamp.origin);
            let either_side = lit_from_behind || lamp.bleeds || lamp.glow.role == Role::Floor;
            (either_side || above(facet.outline.plane, lamp.origin) >= 0.0)
                && lamp.channels & facet.look.channels != 0
                && !facet.look.ignores_light
                && origin.distance(origin.max(span[0]).min(span[1])) < lamp.reach()
        });
        // Sums round by their order, which must not hang on how the PVS shaped the tree.
        self.lamps.sort_unstable();
    }

    #[inline(always)]
    fn add_lamps<S: Simd>(&mut self, simd: S, patch: &Patch, tracer: &mut Tracer) {
        let packet = patch.packet;
        let points = packet.points.load(simd);
        for &index in &self.lamps {
            let lamp = &self.scene.lights.lamps[index as usize];
            let (value, distance) = lamp.shine(points, packet.normals.load(simd), patch.two_sided);
            let reached = packet.lanes & lanes_of(value.simd_gt(GATE));
            if reached == 0 {
                continue;
            }
            tracer.receiver.channels = lamp.shadow_channels;
            let suspects = &mut self.suspects[index as usize % REMEMBERED];
            let lit = tracer.see_point((points, packet.span), reached, lamp.origin, suspects);
            if let Some(projector) = &lamp.projector {
                for lane in each_lane(lit) {
                    let way = packet.points.get(lane) - lamp.origin;
                    tracer.veil.tint[lane] *= projector.tint(self.scene.level, way);
                }
                tracer.veil.lanes |= lit;
            }
            if lit | tracer.veil.lanes != 0 {
                let value = value * lamp_cleanness(lamp, patch, distance);
                let value = self.sums.unveil(&lamp.glow, value, lit, &mut tracer.veil);
                self.sums.add(&lamp.glow, value);
                if self.scene.settings.has_directions {
                    let towards = Wide3::splat(simd, lamp.origin) - points;
                    self.sums.add_direction(&lamp.glow, towards * (value / distance));
                }
            }
        }
    }

    #[inline(always)]
    fn add_skies<S: Simd>(&mut self, simd: S, patch: &Patch, pass: Lit, tracer: &mut Tracer) {
        let (scene, packet) = (self.scene, patch.packet);
        tracer.receiver = Receiver::new(patch.facet, MAIN_CHANNEL);
        let from = (packet.points.load(simd), packet.span);
        let mut suspects = Suspects::NONE;
        for sky in &scene.lights.skies {
            if pass != Lit::ByAll && sky.is_dome != (pass == Lit::ByDomes) {
                continue;
            }
            let share = sky.glow.power / sky.directions.len() as f32;
            let strength = patch.cleanness(simd, &sky.glow) * share;
            let shines = |facet: u32| sky.shines(scene, facet);
            let mut total = Wide::splat(simd, 0.0);
            for &direction in &sky.directions {
                let cosine = incidence(simd, patch, direction);
                let facing = packet.lanes & lanes_of(cosine.simd_ge(GRAZING));
                if facing != 0 {
                    let lit = tracer.see_sky(from, facing, direction, shines, &mut suspects);
                    let value = sky.glow.incidence(cosine) * strength;
                    let value = self.sums.unveil(&sky.glow, value, lit, &mut tracer.veil);
                    total += value;
                    if scene.settings.has_directions {
                        self.sums.add_direction(&sky.glow, Wide3::splat(simd, direction) * value);
                    }
                }
            }
            if total.simd_gt(0.0).any_true() {
                self.sums.add(&sky.glow, total);
            }
        }
    }
}

/// The cosine at which light from `direction` meets each sample.
#[inline(always)]
fn incidence<S: Simd>(simd: S, patch: &Patch, direction: Vec3) -> Wide<S> {
    let cosine = patch.packet.normals.load(simd).along(direction);
    if patch.two_sided { cosine.abs() } else { cosine }
}

#[inline(always)]
fn lamp_cleanness<S: Simd>(lamp: &Lamp, patch: &Patch, distance: Wide<S>) -> Wide<S> {
    let cleanness = patch.cleanness(distance.simd, &lamp.glow);
    let Some([off, on]) = lamp.dirt_radii else { return cleanness };
    let share = ((distance - off) / (on - off).max(1e-3)).max(0.0).min(1.0);
    (cleanness - 1.0) * share + 1.0
}
