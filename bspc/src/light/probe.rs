//! Probes: the few places where bounced light is gathered, and how samples share them.
//!
//! Bounced light changes slowly, so one sample in dozens looks around itself, and each sample
//! blends the probes nearby that face its way and that it can see. The blend depends on a sample's
//! place and normal alone, so it leaves no seam between faces and does not pass through walls.

use std::f32::consts::TAU;

use fearless_simd::{dispatch, prelude::*};
use glam::{IVec3, Vec3, Vec3A};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use world::LightRules;

use super::Scene;
use super::bvh::{self, Bvh};
use super::dirt::tangents;
use super::lanes::{LANES, Lanes, Wide, Wide3, each_lane, lanes_of, only};
use super::occluder::Receiver;
use super::sample::Packet;
use super::sky::GOLDEN_ANGLE;
use super::trace::{Suspects, Tracer};

/// How far a probe's say goes, in spacings. The noise of about eight probes averages out.
const RADIUS: f32 = 1.6;
/// The cosine between normals at which a probe has no more say.
const LEAST_ALIKE: f32 = 0.7;
/// Samples look for a probe this far above it, so that a bump or a step does not hide it.
const MAST: f32 = 16.0;
/// A face nearer than this counts as if it were this far, as in ericw-tools, where it keeps corners
/// from glowing. Maps are lit with that in mind.
const NEAREST: f32 = 128.0;

#[derive(Clone, Copy)]
pub struct Probe {
    point: Vec3,
    normal: Vec3,
    /// The top of its mast.
    beacon: Vec3,
}

/// A probe's say in each sample of a packet.
pub struct Link {
    pub probe: u32,
    pub weights: [u8; LANES],
}

/// A facet that one of a probe's rays met, and how much of its light counts, packed in a word.
#[derive(Clone, Copy, Default)]
pub struct Sighting(u32);

impl Sighting {
    fn new(facet: u32, weight: f32) -> Self {
        Self(if facet < 1 << 24 { facet << 8 | (weight * 255.0 + 0.5) as u32 } else { 0 })
    }

    fn facet(self) -> usize {
        (self.0 >> 8) as usize
    }

    fn weight(self) -> f32 {
        (self.0 & 255) as f32 * (1.0 / 255.0)
    }
}

/// The light that a probe takes from what it has `seen`, if each facet gives so much.
#[inline]
pub fn gather(seen: &[Sighting], given: &[Vec3A]) -> Vec3A {
    seen.iter().map(|sighting| given[sighting.facet()] * sighting.weight()).sum()
}

/// The front of the facet that a ray meets first.
#[inline(always)]
pub fn sight<S: Simd>(
    simd: S,
    scene: &Scene,
    ray: [Vec3A; 2],
    stack: &mut Vec<(f32, u32)>,
) -> Sighting {
    let Some((wall, distance)) = first_wall(simd, scene, ray, stack) else {
        return Sighting::default();
    };
    let (wall, settings) = (&scene.occluders.all[wall as usize], &scene.settings);
    let nearness = match settings.conventions {
        LightRules::HalfLife => 1.0,
        _ => (distance * settings.distance_scale / NEAREST).min(1.0),
    };
    let is_front = Vec3A::from_vec4(wall.plane).dot(ray[1]) < 0.0;
    if is_front { Sighting::new(wall.facet, nearness * nearness) } else { Sighting::default() }
}

/// Picks one sample in each cell of a grid for each way that faces look there.
pub fn scatter(scene: &Scene, packets: &[Vec<Packet>]) -> Vec<Probe> {
    type Key = ([i32; 3], [i32; 3]);
    let spacing = scene.settings.effort.probe_spacing;
    let candidates = packets.par_iter().with_min_len(64).flat_map_iter(|packets| {
        let mut best: Vec<(Key, f32, Probe)> = Vec::new();
        for packet in packets {
            for lane in each_lane(packet.lanes) {
                let (point, normal) = (packet.points.get(lane), packet.normals.get(lane));
                // Far enough out to round down, and off the grid on which walls stand.
                let place = point / spacing + 4096.3;
                let cell = place.as_ivec3();
                let way: IVec3 = (normal * 1.3 + 1.5).as_ivec3();
                let key = (cell.to_array(), way.to_array());
                let miss = (place - cell.as_vec3() - 0.5).length_squared();
                let candidate = (key, miss, Probe { point, normal, beacon: point });
                match best.iter_mut().rev().take(16).find(|known| known.0 == key) {
                    Some(known) if miss < known.1 => *known = candidate,
                    Some(_) => {}
                    None => best.push(candidate),
                }
            }
        }
        best
    });
    let (mut place_of, mut probes) = (FxHashMap::default(), Vec::<(f32, Probe)>::new());
    for (key, miss, probe) in candidates.collect::<Vec<_>>() {
        let place = *place_of.entry(key).or_insert(probes.len());
        match probes.get_mut(place) {
            Some(known) if miss < known.0 => *known = (miss, probe),
            Some(_) => {}
            None => probes.push((miss, probe)),
        }
    }
    let raise = |stack: &mut Vec<_>, probe: Probe| {
        let ray = [probe.point.into(), probe.normal.into()];
        let ceiling = dispatch!(scene.simd, simd => first_wall(simd, scene, ray, stack));
        let height = ceiling.map_or(MAST, |(_, distance)| MAST.min(0.5 * distance));
        Probe { beacon: probe.point + probe.normal * height, ..probe }
    };
    thinned(probes, spacing).into_par_iter().with_min_len(256).map_init(Vec::new, raise).collect()
}

/// Drops each probe that has a like one close by, as happens where a small face lies across cells.
/// Those nearest the middle of their cell, by the number beside them, are kept first.
fn thinned(probes: Vec<(f32, Probe)>, spacing: f32) -> Vec<Probe> {
    const CROWDED: f32 = 0.7;
    const ALIKE: f32 = 0.88;
    let mut order: Vec<usize> = (0..probes.len()).collect();
    order.sort_by_key(|&index| (probes[index].0 * 16.0) as u32);
    let gap = CROWDED * spacing;
    let mut cells = FxHashMap::<[i32; 3], Vec<Probe>>::default();
    let mut kept = vec![false; probes.len()];
    for index in order {
        let probe = probes[index].1;
        let cell =
            |offset: Vec3| ((probe.point + offset) / (2.0 * gap)).floor().as_ivec3().to_array();
        let corner =
            |bits: u32| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -gap } else { gap }));
        let mut others = (0..8).filter_map(|bits| cells.get(&cell(corner(bits)))).flatten();
        kept[index] = !others.any(|other| {
            other.normal.dot(probe.normal) > ALIKE
                && other.point.distance_squared(probe.point) < gap * gap
        });
        if kept[index] {
            cells.entry(cell(Vec3::ZERO)).or_default().push(probe);
        }
    }
    probes.into_iter().zip(kept).filter(|(_, kept)| *kept).map(|((_, probe), _)| probe).collect()
}

#[inline(always)]
fn first_wall<S: Simd>(
    simd: S,
    scene: &Scene,
    ray: [Vec3A; 2],
    stack: &mut Vec<(f32, u32)>,
) -> Option<(u32, f32)> {
    scene.occluders.tree.first(
        simd,
        ray,
        stack,
        #[inline(always)]
        |index, limit| {
            let occluder = &scene.occluders.all[index as usize];
            if occluder.plain { occluder.meet_one(ray, limit) } else { None }
        },
    )
}

impl Probe {
    /// Looks in as many directions as there are `sightings`, more of them near its normal, as
    /// light from there counts for more. `number` turns the pattern, so neighbours see other things.
    pub fn look(&self, scene: &Scene, number: usize, sightings: &mut [Sighting]) {
        dispatch!(scene.simd, simd => self.look_with(simd, scene, number, sightings));
    }

    #[inline(always)]
    fn look_with<S: Simd>(&self, simd: S, scene: &Scene, number: usize, seen: &mut [Sighting]) {
        let [across, up] = tangents(self.normal).map(Vec3A::from);
        let scramble = |factor: u32| (number as u32).wrapping_mul(factor) as f32 / u32::MAX as f32;
        let (turn, offset) = (TAU * scramble(0xC13F_A9A9), scramble(0x91E1_0DA5));
        let (mut spoke, spin) =
            (glam::Vec2::from_angle(turn), glam::Vec2::from_angle(GOLDEN_ANGLE));
        let (count, mut stack) = (seen.len() as f32, Vec::with_capacity(64));
        for (index, sighting) in seen.iter_mut().enumerate() {
            let share = (index as f32 + offset) / count;
            spoke = spin.rotate(spoke);
            let direction = (across * spoke.x + up * spoke.y) * share.sqrt()
                + Vec3A::from(self.normal) * (1.0 - share).sqrt();
            *sighting = sight(simd, scene, [self.point.into(), direction], &mut stack);
        }
    }
}

/// Finds the probes that samples can use.
pub struct Linker<'a> {
    scene: &'a Scene<'a>,
    probes: &'a [Probe],
    tree: Bvh,
    radius: f32,
}

/// The links of one facet's packets.
#[derive(Default)]
pub struct Links {
    all: Vec<Link>,
    /// Where each packet's links end.
    ends: Vec<u32>,
    /// Probes of its own, for samples that see no other. Their numbers follow the shared ones.
    pub private: Vec<Probe>,
}

impl Links {
    pub fn by_packet(&self) -> impl Iterator<Item = &[Link]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.all[start as usize..end as usize])
    }

    /// Moves the private probes to the end of `probes`, of which the first `shared` are shared.
    pub fn publish(&mut self, shared: usize, probes: &mut Vec<Probe>) {
        if !self.private.is_empty() {
            let private = self.all.iter_mut().filter(|link| link.probe as usize >= shared);
            private.for_each(|link| link.probe += (probes.len() - shared) as u32);
            probes.append(&mut self.private);
        }
    }
}

impl<'a> Linker<'a> {
    pub fn new(scene: &'a Scene<'a>, probes: &'a [Probe]) -> Self {
        let tree = Bvh::new(probes.iter().map(|probe| [probe.point.into(); 2]));
        Self { scene, probes, tree, radius: RADIUS * scene.settings.effort.probe_spacing }
    }

    pub fn link(&self, packets: &[Packet]) -> Links {
        let (mut links, mut weights) = (Links::default(), Vec::with_capacity(32));
        for packet in packets {
            dispatch!(self.scene.simd, simd => {
                self.weigh(simd, packet, &mut links.private, &mut weights);
            });
            let mut most = [f32::MIN_POSITIVE; LANES];
            for (_, weights) in &weights {
                most = std::array::from_fn(|lane| most[lane].max(weights[lane]));
            }
            let scale = most.map(|most| 255.0 / most.max(1e-20));
            links.all.extend(weights.drain(..).map(|(probe, weights)| Link {
                probe,
                weights: std::array::from_fn(|lane| (weights[lane] * scale[lane] + 0.5) as u8),
            }));
            links.ends.push(links.all.len() as u32);
        }
        links.all.shrink_to_fit();
        links
    }

    #[inline(always)]
    fn weigh<S: Simd>(
        &self,
        simd: S,
        packet: &Packet,
        private: &mut Vec<Probe>,
        weights: &mut Vec<(u32, Lanes)>,
    ) {
        /// A sample whose probes have less say than this is in a nook that they know little of.
        const ENOUGH: f32 = 0.02;
        const FRINGE: f32 = 0.04;
        let (points, normals) = (packet.points.load(simd), packet.normals.load(simd));
        let mut tracer = Tracer::new(&self.scene.occluders, Receiver::WORLD);
        let mut suspects = Suspects::NONE;
        let region = bvh::grown(packet.span, self.radius);
        let mut walk = self.tree.walk(simd, &region);
        let (mut total, mut next_private) = (Wide::splat(simd, 0.0), 0);
        let mut wanting = packet.lanes;
        loop {
            let (number, probe) = match walk.next(simd, &region) {
                Some(number) => (number, self.probes[number as usize]),
                None => {
                    wanting &= lanes_of(total.simd_lt(ENOUGH));
                    let Some(lane) = each_lane(wanting).next() else { return };
                    if next_private == private.len() {
                        let (point, normal) = (packet.points.get(lane), packet.normals.get(lane));
                        private.push(Probe { point, normal, beacon: point });
                        wanting &= !(1 << lane);
                    }
                    next_private += 1;
                    ((self.probes.len() + next_private - 1) as u32, private[next_private - 1])
                }
            };
            let alike = normals.along(probe.normal) - LEAST_ALIKE;
            if !alike.simd_gt(0.0).any_true() {
                continue;
            }
            let gap = points - Wide3::splat(simd, probe.point);
            let near = (-gap.dot(gap) / (self.radius * self.radius) + 1.0).max(0.0);
            // The fringe is cut off: it would take many rays and change little.
            let weight = near * near * alike.max(0.0) / (1.0 - LEAST_ALIKE) - FRINGE;
            let lanes = packet.lanes & lanes_of(weight.simd_gt(0.0));
            if lanes != 0 {
                let seen =
                    tracer.see_point((points, packet.span), lanes, probe.beacon, &mut suspects);
                if seen != 0 {
                    total += only(seen, weight);
                    weights.push((number, only(seen, weight).to_array()));
                }
            }
        }
    }
}
