//! Holds a level against the brushes of its map, by brute force and with none of the compiler's
//! geometry: rays against planes, and boxes by separating axes.

use std::collections::HashMap;

use fastrand::Rng;
use formats::map::{Map, MapBrush};
use glam::{DVec3, Vec3};
use world::{Bounds, Contents, DBounds, DPlane, Game, Layout, Leaf, Level, Sweep};

use crate::rooms::covers;

/// How far the level may be from the brushes.
const SLACK: f64 = 0.1;

const OPAQUE: Contents = Contents::SOLID.union(Contents::SKY);

struct Solid {
    /// Each with whether its texture is one that is drawn.
    planes: Vec<(DPlane, bool)>,
    corners: Vec<DVec3>,
    bounds: DBounds,
    contents: Contents,
    line: u32,
}

impl Solid {
    fn new(brush: &MapBrush, contents: Contents) -> Self {
        let side = |face: &formats::map::MapFace| {
            let name = face.texture.to_lowercase();
            let unseen =
                ["skip", "clip", "hint", "trigger", "origin"].iter().any(|end| name.ends_with(end));
            let flagged = face.flags.is_some_and(|flags| flags.surface.bits() & 0x380 != 0);
            Some((face.plane()?, !unseen && !flagged))
        };
        let planes: Vec<_> = brush.faces.iter().filter_map(side).collect();
        let mut corners = Vec::new();
        for (i, (a, _)) in planes.iter().enumerate() {
            for (j, (b, _)) in planes[..i].iter().enumerate() {
                for (c, _) in &planes[..j] {
                    let [bc, ca, ab] =
                        [(b, c), (c, a), (a, b)].map(|(p, q)| p.normal.cross(q.normal));
                    let corner = (bc * a.dist + ca * b.dist + ab * c.dist) / a.normal.dot(bc);
                    if planes.iter().all(|(plane, _)| plane.distance(corner) < 1e-4) {
                        corners.push(corner);
                    }
                }
            }
        }
        let bounds = DBounds::around(corners.iter().copied());
        Self { planes, corners, bounds, contents, line: brush.line }
    }

    fn distance(&self, point: DVec3) -> f64 {
        self.planes.iter().map(|(plane, _)| plane.distance(point)).fold(f64::MIN, f64::max)
    }

    /// How far along the ray it enters the brush grown by `by`, and through which side.
    fn entry(&self, from: DVec3, direction: DVec3, by: f64) -> Option<(f64, usize)> {
        let (mut enter, mut leave) = ((0.0, 0), f64::MAX);
        for (side, (plane, _)) in self.planes.iter().enumerate() {
            let (height, speed) = (plane.distance(from) - by, plane.normal.dot(direction));
            if speed < 0.0 && -height / speed > enter.0 {
                enter = (-height / speed, side);
            } else if speed >= 0.0 {
                leave = leave.min(-height / speed.max(1e-300));
            }
        }
        (enter.0 < leave).then_some(enter)
    }

    /// The widest gap to `body` along any axis; negative if they overlap.
    fn gap(&self, body: DBounds) -> f64 {
        let normals = || self.planes.iter().map(|(plane, _)| plane.normal);
        let edges = normals().flat_map(|a| normals().map(move |b| a.cross(b)));
        let crossed = edges.flat_map(|edge| DVec3::AXES.map(|axis| edge.cross(axis)));
        let axes =
            normals().chain(crossed).chain(DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]));
        let gaps = axes.filter(|axis| axis.length() > 1e-6).map(|axis| {
            let plane = DPlane::new(axis.normalize(), 0.0);
            plane.distances(body).0
                - self.corners.iter().map(|&c| plane.distance(c)).fold(f64::MIN, f64::max)
        });
        gaps.fold(f64::MIN, f64::max)
    }
}

pub struct Oracle<'a> {
    level: &'a Level,
    solids: Vec<Solid>,
    /// Places in the open, to start from. Each ray adds one.
    places: Vec<DVec3>,
    rng: Rng,
}

impl<'a> Oracle<'a> {
    /// The level says only which brushes are the world's and what fills each.
    pub fn new(map: &Map, level: &'a Level) -> Self {
        let brushes = level.brushes[level.world().brushes].iter();
        Self::with_contents(
            map,
            level,
            &brushes.map(|brush| (brush.line, brush.contents)).collect(),
        )
    }

    /// `contents` has those of each of the world's brushes, by its line.
    pub fn with_contents(map: &Map, level: &'a Level, contents: &HashMap<u32, Contents>) -> Self {
        let brushes = map.entities.iter().flat_map(|entity| &entity.brushes);
        let solids: Vec<_> = brushes
            .filter_map(|brush| Some(Solid::new(brush, *contents.get(&brush.line)?)))
            .collect();
        let placed = level
            .entities
            .iter()
            .filter(|entity| entity.brush_model().is_none() && entity.get("_nofill").is_none());
        let is_clear = |place: &DVec3| {
            *place != DVec3::ZERO
                && solids
                    .iter()
                    .all(|solid| !solid.contents.intersects(OPAQUE) || solid.distance(*place) > 1.0)
        };
        let places = placed.filter_map(|entity| entity.origin()).filter(is_clear).collect();
        Self { level, solids, places, rng: Rng::with_seed(7) }
    }

    /// What is wrong, after `rays` rays and a quarter as many boxes.
    pub fn faults(&mut self, rays: usize) -> Vec<String> {
        let mut faults = Vec::new();
        for round in 0..if self.places.is_empty() { 0 } else { rays } {
            let from = self.places[self.rng.usize(..self.places.len())];
            let direction = (DVec3::from([(); 3].map(|()| self.rng.f64())) - 0.5).normalize();
            faults.extend(self.ray(from, direction).err());
            if round % 4 == 0 {
                faults.extend(self.sweep(from, direction, round / 4 % self.boxes().len()).err());
            }
        }
        faults
    }

    /// Those of each hull. A level without hulls stops any box, so Quake's will do.
    fn boxes(&self) -> &'static [Bounds] {
        match self.level.game.target().hulls {
            [] => Game::Quake1.target().hulls,
            hulls => hulls,
        }
    }

    fn first_hit(&self, from: DVec3, direction: DVec3, by: f64) -> Option<(f64, usize, &Solid)> {
        let opaque = self.solids.iter().filter(|solid| solid.contents.intersects(OPAQUE));
        let hits = opaque.filter_map(|solid| {
            solid.entry(from, direction, by).map(|(at, side)| (at, side, solid))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn ray(&mut self, from: DVec3, direction: DVec3) -> Result<(), String> {
        let along = self.rng.f64();
        let hit = |by| self.first_hit(from, direction, by);
        let (Some((near, ..)), Some((at, side, solid))) = (hit(SLACK), hit(0.0)) else {
            return Ok(());
        };
        // A ray that grazes an edge may rightly end on either side of it.
        let far = hit(-SLACK).map_or(f64::MAX, |(far, ..)| far);
        if far - near > 20.0 * SLACK || near <= 0.0 {
            return Ok(());
        }
        let [point, short, between] = [at, near, near * along].map(|at| from + direction * at);
        let fault = |what: &str| {
            Err(format!("{what}: from {from:.2} to {point:.2}, brush at line {}", solid.line))
        };
        // A Quake 1 file has its fences as solid.
        let is_fence = |solid: &&Solid| {
            self.level.game.target().layout == Layout::Quake1
                && solid.contents.contains(Contents::WINDOW)
        };
        let fences = || self.solids.iter().filter(is_fence);
        let in_fence = |point| fences().any(|fence| fence.distance(point) < SLACK);
        let fenced = fences()
            .any(|fence| fence.entry(from, direction, SLACK).is_some_and(|(at, _)| at < far));

        let end = self
            .level
            .trace(&Sweep::ray(from.as_vec3(), (point + direction * 8.0).as_vec3(), OPAQUE))
            .end;
        if !fenced && !(near - SLACK..=far + SLACK).contains(&end.as_dvec3().distance(from)) {
            return fault(&format!("the tree stops a ray at {end:.2}"));
        }
        let pvs = self
            .level
            .visibility
            .as_ref()
            .zip(self.leaf(from).cluster)
            .map(|(pvs, eye)| pvs.row(eye));
        let in_view = |leaf: &Leaf| {
            pvs.as_ref().is_none_or(|row| leaf.cluster.is_some_and(|it| row.contains(it)))
        };
        if [between, short].into_iter().any(|point| !in_view(self.leaf(point)) && !in_fence(point))
        {
            return fault("the PVS hides a point in plain view");
        }
        let normal = solid.planes[side].0.normal;
        if self.should_be_drawn(point, normal) {
            let leaves = [self.leaf(short)].into_iter().chain(self.level.leaves.iter());
            let mut drawn = leaves
                .filter(|leaf| in_view(leaf))
                .flat_map(|leaf| &self.level.leaf_faces[leaf.faces]);
            let (point, normal) = (point.as_vec3(), normal.as_vec3());
            if !drawn.any(|&face| {
                covers(self.level, &self.level.faces[face], point, normal, SLACK as f32)
            }) {
                return fault("no leaf in view has a face on a wall");
            }
        }
        if in_fence(between) {
            return Ok(());
        }
        let liquids =
            self.solids.iter().filter(|solid| solid.contents.intersects(Contents::LIQUID));
        let depth = liquids.map(|solid| solid.distance(between)).fold(f64::MAX, f64::min);
        if depth.abs() > SLACK
            && self.leaf(between).contents.intersects(Contents::LIQUID) != (depth < 0.0)
        {
            return fault(&format!("the liquid at {between:.2} is wrong"));
        }
        self.places.push(between);
        Ok(())
    }

    fn leaf(&self, point: DVec3) -> &'a Leaf {
        &self.level.leaves[self.level.leaf_at(point.as_vec3())]
    }

    /// Not where a side that is not drawn lies too, nor in a corner that another brush closes.
    fn should_be_drawn(&self, point: DVec3, normal: DVec3) -> bool {
        let opaque = self.solids.iter().filter(|solid| solid.contents.intersects(OPAQUE));
        opaque.filter(|solid| solid.distance(point) < 2.0 * SLACK).all(|solid| {
            let unseen = |(plane, drawn): &(DPlane, bool)| {
                !drawn && plane.distance(point).abs() < 2.0 * SLACK
            };
            !solid.planes.iter().any(unseen) && solid.distance(point + normal * SLACK) > SLACK * 0.5
        })
    }

    fn sweep(&self, from: DVec3, direction: DVec3, hull: usize) -> Result<(), String> {
        let size = self.boxes()[hull];
        let gap = |origin: DVec3| {
            let body = DBounds::new(size.min.as_dvec3(), size.max.as_dvec3()).moved(origin);
            let near = self.solids.iter().filter(|solid| solid.bounds.touches(body.grown(1.0)));
            let blocking = near.filter(|solid| solid.contents.intersects(Contents::BLOCKS_PLAYER));
            blocking.map(|solid| solid.gap(body)).fold(1.0, f64::min)
        };
        let to: Vec3 = (from + direction * 256.0).as_vec3();
        let trace = self.level.trace(&Sweep { shape: size, ..Sweep::player(from.as_vec3(), to) });
        let end = trace.end.as_dvec3();
        let fault = |what: &str| Err(format!("{what}: box {hull} from {from:.2} to {end:.2}"));
        match gap(from) {
            room if room.abs() < SLACK => Ok(()),
            room if trace.start_solid != (room < 0.0) => fault("a box is wrongly stuck or free"),
            _ if trace.start_solid => Ok(()),
            _ if (1..=8).any(|step| gap(from.lerp(end, f64::from(step) / 8.0)) < -SLACK) => {
                fault("a box passes into a brush")
            }
            _ if trace.hit() && gap(end) > 2.0 * SLACK => fault("a box stops short of the brushes"),
            _ => Ok(()),
        }
    }
}
