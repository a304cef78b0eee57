//! Dirt, or ambient occlusion: how near the walls are around each sample.

use std::f32::consts::TAU;

use fearless_simd::{dispatch, prelude::*};
use glam::{Vec2, Vec3, Vec3A};
use smallvec::SmallVec;

use super::Scene;
use super::bvh::{self, Beam, Node, Region};
use super::facet::Facet;
use super::lanes::{LANES, Vectors, Wide, Wide3, choose, each_lane};
use super::occluder::{Rays, Receiver};
use super::sample::{Packet, Samples};
use super::settings::Settings;
use super::trace::Tracer;

const RINGS: usize = 3;

/// The rays that each sample sends out, around +z.
pub fn directions(settings: &Settings) -> Vec<Vec3> {
    let spokes = settings.effort.dirt_spokes;
    let direction = |index: usize| {
        let (spoke, ring) = ((index / RINGS) as f32, (index % RINGS) as f32);
        let tilt = settings.dirt_angle.to_radians() * (ring + 0.5) / RINGS as f32;
        let turn = TAU * (spoke + ring / RINGS as f32) / spokes as f32;
        Vec3::new(tilt.sin() * turn.cos(), tilt.sin() * turn.sin(), tilt.cos())
    };
    (0..spokes * RINGS).map(direction).collect()
}

/// Two directions across `normal`, which turn smoothly with it except near straight up or down.
pub fn tangents(normal: Vec3) -> [Vec3; 2] {
    let pole = if normal.z.abs() < 0.999 { Vec3::Z } else { Vec3::X };
    let across = pole.cross(normal).normalize();
    [across, normal.cross(across)]
}

/// Fills in the occlusion of each of a facet's packets.
pub fn measure(scene: &Scene, index: usize, packets: &mut [Packet]) {
    let facet = &scene.facets[index];
    if scene.dirt_directions.is_empty() || !facet.takes_dirt() {
        return;
    }
    // Either way, each sample has directions of its own.
    let curved = scene.curves[index].is_some() || scene.settings.scattered_dirt;
    let mut nearby = Vec::new();
    for packet in packets {
        dispatch!(scene.simd, simd => {
            gather_nearby(simd, scene, facet, curved, packet, &mut nearby);
            if !nearby.is_empty() {
                occlude(simd, scene, facet, curved, packet, &nearby);
            }
        });
    }
}

/// Gives each of the samples in `packets` the occlusion at the middle of its luxel.
pub fn share(scene: &Scene, index: usize, middles: &Samples, packets: &mut [Packet]) {
    let mut of_luxels = vec![None; middles.size[0] * middles.size[1]];
    for packet in &middles.packets {
        packet
            .luxels()
            .iter()
            .zip(packet.occlusion)
            .for_each(|(&it, own)| of_luxels[it as usize] = Some(own));
    }
    for packet in packets {
        let known: Option<SmallVec<[f32; LANES]>> =
            packet.luxels().iter().map(|&it| of_luxels[it as usize]).collect();
        match known {
            Some(known) => packet.occlusion[..known.len()].copy_from_slice(&known),
            None => measure(scene, index, std::slice::from_mut(packet)),
        }
    }
}

/// Lists the occluders that face the packet from within reach, in nodes with no tree above them.
#[inline(always)]
fn gather_nearby<S: Simd>(
    simd: S,
    scene: &Scene,
    facet: &Facet,
    curved: bool,
    packet: &Packet,
    nearby: &mut Vec<Node>,
) {
    let (depth, normal) = (scene.settings.dirt_depth, Vec3A::from(facet.outline.normal()));
    let mut reach = bvh::grown(packet.span, depth);
    if !curved {
        // The box around a hemisphere.
        let rim = (1.0 - normal * normal).max(Vec3A::ZERO).sqrt();
        reach[0] += Vec3A::select(normal.cmpgt(Vec3A::ZERO), (1.0 - rim) * depth, Vec3A::ZERO);
        reach[1] -= Vec3A::select(normal.cmplt(Vec3A::ZERO), (1.0 - rim) * depth, Vec3A::ZERO);
    }
    let points = packet.points.load(simd);
    nearby.clear();
    let mut count = 0;
    let mut walk = scene.occluders.tree.walk(simd, &reach);
    while let Some(index) = walk.next(simd, &reach) {
        let occluder = &scene.occluders.all[index as usize];
        let height = points.above(&occluder.plane);
        if !occluder.sky && (height.simd_gt(0.0) & height.simd_lt(depth)).any_true() {
            if count % LANES == 0 {
                nearby.push(Node::EMPTY);
            }
            nearby[count / LANES].set(count % LANES, scene.occluders.spans[index as usize], index);
            count += 1;
        }
    }
}

#[inline(always)]
fn occlude<S: Simd>(
    simd: S,
    scene: &Scene,
    facet: &Facet,
    curved: bool,
    packet: &mut Packet,
    nearby: &[Node],
) {
    let depth = scene.settings.dirt_depth;
    let normal = facet.outline.normal();
    let [across, up] = tangents(normal);
    let mut frames = [Vectors::default(); 2];
    for lane in 0..if curved { LANES } else { 0 } {
        let [across, up] = tangents(packet.normals.get(lane));
        let scatter = packet.points.get(lane).dot(Vec3::new(12.9898, 78.233, 37.719));
        let turn = if scene.settings.scattered_dirt { Vec2::from_angle(scatter) } else { Vec2::X };
        frames[0].set(lane, across * turn.x + up * turn.y);
        frames[1].set(lane, up * turn.x - across * turn.y);
    }
    let mut tracer = Tracer::new(&scene.occluders, Receiver::new(facet, facet.look.channels));
    let origin = packet.points.load(simd);
    let mut shortfall = Wide::splat(simd, 0.0);
    for local in &scene.dirt_directions {
        let (step, step_span) = if curved {
            let step = frames[0].load(simd) * Wide::splat(simd, local.x)
                + frames[1].load(simd) * Wide::splat(simd, local.y)
                + packet.normals.load(simd) * Wide::splat(simd, local.z);
            (step, step.span())
        } else {
            let step = across * local.x + up * local.y + normal * local.z;
            (Wide3::splat(simd, step), [step.into(); 2])
        };
        let (rays, beam) = (Rays { origin, step }, Beam::new(packet.span, step_span, depth));
        let whole_way = Wide::splat(simd, depth);
        let mut distance = whole_way;
        for node in nearby {
            for slot in each_lane(beam.touches(simd, node)) {
                let (steps, met) =
                    tracer.stops(node.children[slot], &rays, whole_way, packet.lanes);
                distance = distance.min(choose(met, steps, whole_way));
            }
        }
        shortfall += whole_way - distance;
    }
    packet.occlusion = (shortfall / (depth * scene.dirt_directions.len() as f32)).to_array();
}
