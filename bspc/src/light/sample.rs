//! Where each luxel measures the light.
//!
//! A lightmap's grid runs past the edges of its face, and often into walls. Each sample sets out
//! from an anchor on the face towards its place on the grid, and slides along any wall in its way.
//! So no sample is behind a wall, and faces that share a grid point measure at the same place,
//! which leaves no seam between them.

use fearless_simd::{dispatch, prelude::*};
use glam::Vec3;
use smallvec::SmallVec;
use world::Id;

use super::Scene;
use super::bvh::{self, Span};
use super::facet::{Facet, MAIN_CHANNEL};
use super::lanes::{
    LANES, LaneSet, Lanes, Vectors, Wide, choose, each_lane, first_lanes, lanes_of,
};
use super::locate::{self, Whereabouts};
use super::mapping::Grid;
use super::occluder::{Occluders, Rays, Receiver};
use super::outline::above;

/// How far in front of its face a sample is.
pub const LIFT: f32 = 1.0;
/// How far a sample keeps from a wall.
const CLEARANCE: f32 = 0.5;
/// How far inside its face an anchor is.
const INSET: f32 = 1.0;
/// Samples are moved by this along their face. Brushes and luxels share the editor's grid, and a ray
/// along an edge counts as blocked, so without it every gap would be a luxel too narrow.
const OFF_GRID: Vec3 = Vec3::new(0.09, 0.05, -0.13);
/// Enough to settle into a corner.
const SLIDES: usize = 3;

/// Up to sixteen samples that lie close together on one face.
pub struct Packet {
    pub points: Vectors,
    pub normals: Vectors,
    /// How much of the space around each sample is taken up by walls, from 0 to 1.
    pub occlusion: Lanes,
    luxels: [u32; LANES],
    pub span: Span,
    pub lanes: LaneSet,
}

impl Packet {
    /// The luxel that each sample belongs to.
    pub fn luxels(&self) -> &[u32] {
        &self.luxels[..self.lanes.count_ones() as usize]
    }
}

/// The samples of one face that are in the open.
pub struct Samples {
    pub packets: Vec<Packet>,
    pub whereabouts: Whereabouts,
    pub size: [usize; 2],
}

#[derive(Clone, Copy)]
struct Spot {
    /// Its column and row among the face's samples.
    cell: [u32; 2],
    anchor: Vec3,
    point: Vec3,
    normal: Vec3,
    buried: bool,
}

/// Places `density` by `density` samples for each luxel of a facet that can show on it.
pub fn place(scene: &Scene, index: usize, density: usize) -> Samples {
    let facet = &scene.facets[index];
    let mut grid = facet.grid(scene.level, &facet.mapping);
    grid.origin += facet.stance.offset + OFF_GRID.reject_from_normalized(facet.outline.normal());
    let mut spots = lay_out(scene, index, &grid, density);
    let mut whereabouts = Whereabouts::default();
    settle(scene, facet, &mut spots, &mut whereabouts);
    if spots.iter().any(|spot| spot.buried) {
        let mut retries = second_tries(facet, &spots, grid.size.map(|size| size * density));
        settle(scene, facet, &mut retries, &mut whereabouts);
        spots.append(&mut retries);
        spots.retain(|spot| !spot.buried);
    }
    let pack = |spots: &[Spot]| {
        let mut luxels = [0; LANES];
        for (luxel, spot) in luxels.iter_mut().zip(spots) {
            let [column, row] = match density {
                1 => spot.cell,
                _ => spot.cell.map(|at| at / density as u32),
            };
            *luxel = row * grid.size[0] as u32 + column;
        }
        Packet {
            points: Vectors::new(spots.iter().map(|spot| spot.point)),
            normals: Vectors::new(spots.iter().map(|spot| spot.normal)),
            occlusion: [0.0; LANES],
            luxels,
            span: bvh::around(spots.iter().map(|spot| spot.point)),
            lanes: first_lanes(spots.len()),
        }
    };
    Samples { packets: spots.chunks(LANES).map(pack).collect(), whereabouts, size: grid.size }
}

/// The spots of a face, back and forth in strips four high, so that any sixteen are neighbours.
fn lay_out(scene: &Scene, index: usize, grid: &Grid, density: usize) -> Vec<Spot> {
    let outline = &scene.facets[index].outline;
    let [width, height] = grid.size.map(|size| size * density);
    let step = 1.0 / density as f32;
    // Engines blend the four luxels around a point, so one that is a step outside never shows.
    let reach = |edge: Vec3| edge.dot(grid.steps[0]).abs() + edge.dot(grid.steps[1]).abs();
    let reaches: SmallVec<[f32; 8]> =
        outline.edges.iter().map(|edge| reach(edge.truncate()) * (1.499 - 0.5 * step)).collect();
    let mut spots = Vec::with_capacity(width * height);
    let strips = ((height + 1) / 4).max(1);
    for strip in 0..strips {
        let rows = strip * height / strips..(strip + 1) * height / strips;
        for along in 0..width {
            let column = if strip % 2 == 0 { along } else { width - 1 - along };
            for row in rows.clone() {
                let in_luxels = |at: usize| (at as f32 + 0.5) * step - 0.5;
                let point = grid.at(in_luxels(column), in_luxels(row));
                let (mut shows, mut inside) = (true, true);
                for (&edge, &reach) in outline.edges.iter().zip(&reaches) {
                    let depth = above(edge, point);
                    (shows, inside) = (shows & (depth >= -reach), inside & (depth >= INSET));
                }
                if shows {
                    spots.push(spot(scene, index, [column as u32, row as u32], point, inside));
                }
            }
        }
    }
    spots
}

/// The spot for a point of a facet's plane. Past the edge of a curved facet, it wraps around onto
/// the nearest neighbour.
#[inline]
fn spot(scene: &Scene, mut host: usize, cell: [u32; 2], mut point: Vec3, inside: bool) -> Spot {
    const JUST_INSIDE: f32 = 0.05;
    let outline = |host: usize| &scene.facets[host].outline;
    let mut normal = None;
    if let Some(curve) = &scene.curves[host] {
        let nearest_on = |host| outline(host).clamp(outline(host).project(point), JUST_INSIDE);
        let mut nearest = if inside { point } else { nearest_on(host) };
        if !inside && outline(host).depth(point) < 0.0 {
            for other in curve.neighbours.iter().map(|&other| other as usize) {
                let least = nearest.distance(point);
                if outline(other).depth(point) > -least {
                    let there = nearest_on(other);
                    if there.distance(point) < least {
                        (host, nearest) = (other, there);
                    }
                }
            }
            point = outline(host).project(point);
        }
        normal = scene.curves[host].as_ref().and_then(|curve| curve.normal_at(nearest));
    }
    let outline = outline(host);
    let anchor = if inside { point } else { outline.clamp(point, INSET) };
    let (lift, normal) = (outline.normal() * LIFT, normal.unwrap_or(outline.normal()));
    Spot { cell, anchor: anchor + lift, point: point + lift, normal, buried: false }
}

/// New anchors for buried spots: the open spot next to each, or failing all, the face's centre.
fn second_tries(facet: &Facet, spots: &[Spot], [width, height]: [usize; 2]) -> Vec<Spot> {
    let buried = spots.iter().filter(|spot| spot.buried);
    if spots.iter().all(|spot| spot.buried) {
        let anchor = facet.outline.center + facet.outline.normal() * LIFT;
        return buried.map(|spot| Spot { anchor, ..*spot }).collect();
    }
    let stride = width + 2;
    let place = |spot: &Spot| (spot.cell[1] as usize + 1) * stride + spot.cell[0] as usize + 1;
    let mut open = vec![None; stride * (height + 2)];
    spots.iter().filter(|spot| !spot.buried).for_each(|spot| open[place(spot)] = Some(spot.point));
    let retry = |spot: &Spot| {
        let pairs = [1, stride].map(|step| [open[place(spot) - step], open[place(spot) + step]]);
        // Under a thin wall, light from either side would show on the other.
        let between = pairs.iter().any(|pair| pair.iter().all(Option::is_some));
        if between {
            return None;
        }
        let anchor = pairs.into_iter().flatten().flatten().next()?;
        Some(Spot { anchor, ..*spot })
    };
    buried.filter_map(retry).collect()
}

/// Moves each spot as near to its place as it can get from its anchor, and marks it if that is
/// inside something.
fn settle(scene: &Scene, facet: &Facet, spots: &mut [Spot], whereabouts: &mut Whereabouts) {
    let receiver = Receiver::new(facet, facet.look.channels);
    let ends = spots.iter().flat_map(|spot| [spot.anchor, spot.point]);
    let span = bvh::grown(bvh::around(ends), CLEARANCE);
    let mut walls = Vec::with_capacity(32);
    scene.occluders.tree.touching(scene.simd, span, &mut walls);
    walls.retain(|&wall| scene.occluders.is_wall(wall, &receiver));
    let models = scene.occluders.solid_models.iter().filter(|it| it.always_shadows(&receiver));
    let models = models.map(|caster| (caster.model, scene.stances[caster.model].offset));
    let models: SmallVec<[_; 4]> = models
        .filter(|&(model, offset)| {
            let bounds = scene.level.models[Id::new(model)].bounds.moved(offset);
            bounds.touches(world::Bounds::new(span[0].into(), span[1].into()))
        })
        .collect();

    for spots in spots.chunks_mut(LANES) {
        let lanes = first_lanes(spots.len());
        let mut points = Vectors::new(spots.iter().map(|spot| spot.point));
        if !walls.is_empty() {
            let anchors = Vectors::new(spots.iter().map(|spot| spot.anchor));
            let (occluders, normal) = (&scene.occluders, facet.outline.normal());
            dispatch!(scene.simd, simd => {
                slide(simd, occluders, &walls, normal, &anchors, &mut points, lanes);
            });
        }
        let buried_in = |model, whereabouts: &mut Whereabouts| {
            locate::buried(scene.simd, scene.level, model, &points, lanes, whereabouts)
        };
        let mut buried = buried_in((0, Vec3::ZERO), whereabouts);
        if receiver.channels & MAIN_CHANNEL == 0 {
            (buried, whereabouts.astray) = (0, true);
        }
        models.iter().for_each(|&model| buried |= buried_in(model, &mut Whereabouts::default()));
        for (lane, spot) in spots.iter_mut().enumerate() {
            spot.buried = buried >> lane & 1 != 0;
            spot.point = if spot.buried { spot.point } else { points.get(lane) };
        }
    }
}

/// Slides each of `goals` along the `walls` between it and its anchor.
#[inline(always)]
fn slide<S: Simd>(
    simd: S,
    occluders: &Occluders,
    walls: &[u32],
    normal: Vec3,
    anchors: &Vectors,
    goals: &mut Vectors,
    mut moving: LaneSet,
) {
    let origin = anchors.load(simd);
    for slides in 0..=SLIDES {
        let rays = Rays { origin, step: goals.load(simd) - origin };
        let length = rays.step.dot(rays.step).sqrt();
        moving &= lanes_of(length.simd_gt(1e-3));
        if moving == 0 {
            return;
        }
        let mut limit = (length + 0.8 * CLEARANCE) / length;
        let (mut blocked, mut first_wall) = (0, Wide::splat(simd, 0.0));
        for (number, &wall) in walls.iter().enumerate() {
            let (steps, met) = occluders.all[wall as usize].meet(&rays, limit);
            limit = choose(met, steps, limit);
            first_wall = choose(met, Wide::splat(simd, number as f32), first_wall);
            blocked |= met;
        }
        moving &= blocked;
        let first_wall = first_wall.to_array();
        for lane in each_lane(moving) {
            let (anchor, goal) = (anchors.get(lane), goals.get(lane));
            let wall = occluders.all[walls[first_wall[lane] as usize] as usize].plane;
            let wall = wall * above(wall, anchor).signum();
            // It climbs a ramp, but keeps its height under an overhang.
            let away = wall.truncate() - normal * normal.dot(wall.truncate()).min(0.0);
            let gain = away.dot(wall.truncate());
            let slid = goal + away * ((CLEARANCE - above(wall, goal)) / gain);
            goals.set(lane, if slides < SLIDES && gain > 0.1 { slid } else { anchor });
        }
    }
}
