//! The light in the air, at the points of a grid, by which engines light models.
//!
//! A point has no normal. As in ericw-tools, it takes each light as the side of a small cube would
//! that faces it best, and minimum light and dirt have no part in it.

use fearless_simd::{dispatch, prelude::*};
use formats::Diagnostic;
use glam::{IVec3, Vec3, Vec3A};
use rayon::prelude::*;
use smallvec::SmallVec;
use world::{Bounds, GridBlock, GridChild, GridLight, GridNode, LightGrid};

use super::bounce::Bounced;
use super::direct::Sums;
use super::facet::MAIN_CHANNEL;
use super::lamp::GATE;
use super::lanes::{LANES, LaneSet, Vectors, Wide, Wide3, each_lane, first_lanes, lanes_of};
use super::lightmap::Role;
use super::lights::Context;
use super::locate::{self, Whereabouts};
use super::occluder::Receiver;
use super::trace::{Suspects, Tracer};
use super::{Scene, bvh, finish, probe, sky};

/// Of the whole box, most of which is solid and costs little.
const MAX_POINTS: f32 = 64e6;

/// The octree is not divided below this many points along a side.
const BLOCK: i32 = 8;

/// The points that are lit together.
const PACKET: IVec3 = IVec3::new(4, 2, 2);

/// The light of each style at one point.
pub type Styled = SmallVec<[(u8, Vec3A); 2]>;

enum Octant {
    Solid,
    Block(IVec3, IVec3, Vec<Option<SmallVec<[GridLight; 4]>>>),
    Node(IVec3, Vec<Octant>),
}

pub fn bake(scene: &Scene, bounced: &[Bounced], step: Vec3) -> Result<LightGrid, Diagnostic> {
    let bounds = bounds(scene);
    let size = (bounds.size() / step).ceil().max(Vec3::ONE);
    if size.element_product() > MAX_POINTS {
        let message = format!(
            "the light grid would have {size} points, and the limit is {MAX_POINTS} in all"
        );
        let error = Diagnostic::error("too-large-grid", message);
        return Err(
            error.with_help("raise `_lightgrid_dist`, or mark its corners with `_lightgrid_hint`")
        );
    }
    let mut grid =
        LightGrid { origin: bounds.min, step, size: size.as_ivec3(), ..LightGrid::default() };
    let root = octant(scene, bounced, &grid, IVec3::ZERO, grid.size);
    grid.root = store(root, &mut grid);
    Ok(grid)
}

fn bounds(scene: &Scene) -> Bounds {
    let level = scene.level;
    let hints = level.entities.iter().filter(|entity| entity.is_set("_lightgrid_hint"));
    let hinted = Bounds::around(hints.filter_map(|hint| Some(hint.origin()?.as_vec3())));
    let corners = level.faces[level.world().faces].iter().flat_map(|face| level.face_points(face));
    let all =
        [hinted, Bounds::around(corners)].into_iter().find(|it| it.size().min_element() > 0.0);
    all.unwrap_or(level.world().bounds)
}

fn octant(scene: &Scene, bounced: &[Bounced], grid: &LightGrid, min: IVec3, size: IVec3) -> Octant {
    if size.min_element() == 0 {
        return Octant::Solid;
    } else if size.max_element() <= BLOCK {
        return block(scene, bounced, grid, min, size);
    }
    // A short side is left whole, and the others are cut between blocks.
    let low = IVec3::select(
        size.cmpgt(IVec3::splat(BLOCK)),
        (size / 2 + BLOCK - 1) / BLOCK * BLOCK,
        size,
    );
    let children = (0..8).into_par_iter().map(|child| {
        let is_high = [4, 2, 1].map(|bit| child & bit != 0).into();
        let (min, size) =
            (IVec3::select(is_high, min + low, min), IVec3::select(is_high, size - low, low));
        octant(scene, bounced, grid, min, size)
    });
    let children: Vec<_> = children.collect();
    match children.iter().all(|child| matches!(child, Octant::Solid)) {
        true => Octant::Solid,
        false => Octant::Node(min + low, children),
    }
}

/// Each point of a box: along x first, then y, then z.
fn within(size: IVec3) -> impl Iterator<Item = IVec3> {
    (0..size.element_product())
        .map(move |at| IVec3::new(at, at / size.x, at / (size.x * size.y)) % size)
}

fn block(scene: &Scene, bounced: &[Bounced], grid: &LightGrid, min: IVec3, size: IVec3) -> Octant {
    let mut points = vec![None; size.element_product() as usize];
    for packet in within((size + PACKET - 1) / PACKET) {
        let cells = within(PACKET).map(|it| packet * PACKET + it).filter(|it| it.cmplt(size).all());
        let cells: SmallVec<[IVec3; LANES]> = cells.collect();
        let places: SmallVec<[Vec3; LANES]> =
            cells.iter().map(|it| grid.origin + (min + it).as_vec3() * grid.step).collect();
        for (cell, light) in cells.iter().zip(at_points(scene, bounced, &places)) {
            let at = (cell.z * size.y + cell.y) * size.x + cell.x;
            points[at as usize] = light.map(|light| encode(scene, light));
        }
    }
    if points.iter().all(Option::is_none) {
        Octant::Solid
    } else {
        Octant::Block(min, size, points)
    }
}

fn encode(scene: &Scene, mut light: Styled) -> SmallVec<[GridLight; 4]> {
    light.sort_by(|a, b| b.1.element_sum().total_cmp(&a.1.element_sum()));
    let lights = light.iter().take(4).map(|&(style, light)| {
        let color =
            finish::to_bytes(finish::scaled(&scene.settings, scene.settings.maxlight, 1.0, light));
        GridLight { style, color }
    });
    lights.filter(|light| light.color != [0; 3]).collect()
}

fn store(octant: Octant, grid: &mut LightGrid) -> GridChild {
    match octant {
        Octant::Solid => GridChild::Solid,
        Octant::Block(min, size, points) => {
            grid.blocks.push(GridBlock { min, size, first: grid.points.len() as u32 });
            for point in points {
                grid.points
                    .push(point.as_ref().map(|it| world::Span::new(grid.lights.len(), it.len())));
                grid.lights.extend(point.into_iter().flatten());
            }
            GridChild::Block(grid.blocks.len() as u32 - 1)
        }
        Octant::Node(middle, octants) => {
            let mut children = [GridChild::Solid; 8];
            children.iter_mut().zip(octants).for_each(|(child, it)| *child = store(it, grid));
            grid.nodes.push(GridNode { middle, children });
            GridChild::Node(grid.nodes.len() as u32 - 1)
        }
    }
}

/// The light at up to sixteen `places` that are near each other. `None` inside a wall.
pub fn at_points(scene: &Scene, bounced: &[Bounced], places: &[Vec3]) -> Vec<Option<Styled>> {
    let context = Context { simd: scene.simd, level: scene.level, settings: &scene.settings };
    let (mut places, mut open) =
        (SmallVec::<[Vec3; LANES]>::from(places), first_lanes(places.len()));
    // Grids and walls share the editor's lines, so many a point is only touching.
    for lane in each_lane(context.buried(&places)) {
        match context.in_the_open(places[lane]) {
            Some(nudged) => places[lane] = nudged,
            None => open &= !(1 << lane),
        }
    }
    let mut lights = vec![None; places.len()];
    let Some(first) = each_lane(open).next().map(|lane| places[lane]) else { return lights };
    each_lane(first_lanes(places.len()) & !open).for_each(|lane| places[lane] = first);

    let (points, span) =
        (Vectors::new(places.iter().copied()), bvh::around(places.iter().copied()));
    let mut sums = Sums::default();
    dispatch!(scene.simd, simd => shine(simd, scene, bounced, (&points, span), open, &mut sums));
    for lane in each_lane(open) {
        let mut styled = Styled::new();
        for (style, role, light) in &sums.0 {
            let light =
                Vec3A::from(light.get(lane)) * if *role == Role::Shade { -1.0 } else { 1.0 };
            match styled.iter_mut().find(|(known, _)| known == style) {
                _ if *role == Role::Absorbed => {}
                Some((_, total)) => *total += light,
                None => styled.push((*style, light)),
            }
        }
        lights[lane] = Some(styled);
    }
    lights
}

#[inline(always)]
fn shine<S: Simd>(
    simd: S,
    scene: &Scene,
    bounced: &[Bounced],
    (places, span): (&Vectors, bvh::Span),
    open: LaneSet,
    sums: &mut Sums,
) {
    let (mut whereabouts, mut lamps) = (Whereabouts::default(), Vec::new());
    locate::buried(scene.simd, scene.level, (0, Vec3::ZERO), places, open, &mut whereabouts);
    scene.reach.lamps(scene.simd, span, &whereabouts, &mut lamps);
    lamps.sort_unstable();
    let (points, mut suspects) = (places.load(simd), Suspects::NONE);
    let mut tracer = Tracer::new(&scene.occluders, Receiver::AIR);
    for lamp in lamps.iter().map(|&lamp| &scene.lights.lamps[lamp as usize]) {
        let towards = Wide3::splat(simd, lamp.origin) - points;
        // A normal of this length gives the cosine of the cube's side.
        let most = towards.x.abs().max(towards.y.abs()).max(towards.z.abs());
        let (value, _) =
            lamp.shine(points, towards * (most / towards.dot(towards).max(0.01)), false);
        let reached = open & lanes_of(value.simd_gt(GATE));
        if reached != 0 && lamp.channels == MAIN_CHANNEL && lamp.glow.role != Role::Floor {
            let lit = tracer.see_point((points, span), reached, lamp.origin, &mut suspects);
            let value = sums.unveil(&lamp.glow, value, lit, &mut tracer.veil);
            sums.add(&lamp.glow, value);
        }
    }
    let skies = if scene.reach.sky(&whereabouts) { &scene.lights.skies[..] } else { &[] };
    for sky in skies {
        let power = sky.glow.power / sky.directions.len() as f32;
        for &direction in &sky.directions {
            let share =
                sky.glow.incidence(Wide::splat(simd, direction.abs().max_element())) * power;
            let lit = tracer.see_sky(
                (points, span),
                open,
                direction,
                |it| sky.shines(scene, it),
                &mut suspects,
            );
            let value = sums.unveil(&sky.glow, share, lit, &mut tracer.veil);
            sums.add(&sky.glow, value);
        }
    }

    // Bounced light changes slowly. One point looks around for all those that can see it.
    let mut waiting = if bounced.is_empty() { 0 } else { open };
    let middle = Vec3::from(span[0].midpoint(span[1]));
    let from_middle = |lane: &usize| places.get(*lane).distance_squared(middle) as u32;
    while let Some(lane) = each_lane(waiting).min_by_key(from_middle) {
        let sharing =
            tracer.see_point((points, span), waiting, places.get(lane), &mut suspects) | 1 << lane;
        waiting &= !sharing;
        let (mut stack, rays) = (Vec::new(), scene.settings.effort.probe_rays);
        let mut seen = SmallVec::<[probe::Sighting; 64]>::new();
        for direction in sky::all_round(rays, places.get(lane).element_sum()) {
            seen.push(probe::sight(
                simd,
                scene,
                [places.get(lane).into(), direction.into()],
                &mut stack,
            ));
        }
        for Bounced { style, given } in bounced {
            // By its cosines a face takes a quarter of the light from all round, and the cube 0.83.
            let light = probe::gather(&seen, given) * (4.0 * 0.83);
            let sum = sums.of(*style, Role::Light);
            each_lane(sharing).for_each(|lane| sum.set(lane, sum.get(lane) + Vec3::from(light)));
        }
    }
}
