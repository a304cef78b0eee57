//! Shaping land as `bspc terrain` writes it: each triangle is the top of an upright brush.
//!
//! The brushes are read as one mesh, in which a corner that several share is one point. Only points
//! move, so the land cannot crack. Where the triangles are too large for a stroke they are first
//! halved, always across the longest side and together with the triangle beyond that side (Rivara's
//! bisection), which leaves no corner in the middle of another's side.

use formats::map::{MapBrush, MapFace, Projection};
use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;
use world::{DBounds, Entity};

use super::brush::Brush;
use super::contents::{Contents, Item};
use super::edit::{Refusal, Stroke};
use super::thing::Thing;

/// As in `bspc terrain`.
const MAX_BRUSHES: usize = 30_000;
/// No side this short is halved.
const FINEST: f64 = 48.0;
/// Heights are kept to this step, which a short decimal holds exactly.
const HEIGHT_STEP: f64 = 1.0 / 16.0;
const TEXTURE: &str = "grass";

/// A brush with a level bottom, three upright sides, and a triangle on top.
struct Prism {
    /// The numbers of its faces.
    top: usize,
    side: usize,
    /// Clockwise from above.
    corners: [DVec3; 3],
}

impl Prism {
    fn of(brush: &Brush) -> Option<Self> {
        let with =
            |test: fn(f64) -> bool| brush.sides.iter().filter(move |it| test(it.plane.normal.z));
        let top = with(|z| z > 0.0).next()?;
        let is_prism = brush.sides.len() == 5
            && with(|z| z == 0.0).count() == 3
            && with(|z| z == -1.0).any(|bottom| bottom.winding.len() == 3);
        // The face's own points have no rounding in them.
        let exact = |corner: DVec3| {
            let mut points = brush.faces[top.face].points.into_iter();
            points.find(|point| point.abs_diff_eq(corner, 1e-4)).unwrap_or(corner)
        };
        if !is_prism {
            return None;
        }
        let corners = <[DVec3; 3]>::try_from(&top.winding[..]).ok()?.map(exact);
        Some(Self { top: top.face, side: with(|z| z == 0.0).next()?.face, corners })
    }

    /// Level triangles are also the walls of many a building.
    fn is_land(&self, owner: &Thing) -> bool {
        let [a, b, c] = self.corners;
        owner.keys.get("_name") == Some("terrain") || a.z != b.z || b.z != c.z
    }
}

#[derive(Clone, Copy)]
struct Triangle {
    points: [usize; 3],
    /// The number of the brush that it is, or that it was cut from.
    brush: usize,
    is_land: bool,
    is_cut: bool,
}

#[derive(Default)]
struct Mesh {
    points: Vec<DVec3>,
    triangles: Vec<Triangle>,
}

impl Mesh {
    fn of(thing: &Thing) -> Self {
        let (mut mesh, mut known) = (Self::default(), FxHashMap::<[i64; 3], usize>::default());
        for (brush, prism) in
            thing.brushes.iter().enumerate().filter_map(|(n, it)| Some((n, Prism::of(it)?)))
        {
            let points = prism.corners.map(|corner| {
                *known
                    .entry(corner.to_array().map(|it| (it * 256.0).round() as i64))
                    .or_insert_with(|| {
                        mesh.points.push(corner);
                        mesh.points.len() - 1
                    })
            });
            mesh.triangles.push(Triangle {
                points,
                brush,
                is_land: prism.is_land(thing),
                is_cut: false,
            });
        }
        mesh
    }

    fn outline(&self, triangle: &Triangle) -> [DVec2; 3] {
        triangle.points.map(|point| self.points[point].truncate())
    }

    /// Its points, with the ends of the longest side first, and the length of that.
    fn longest_side(&self, triangle: &Triangle) -> ([usize; 3], f64) {
        let [a, b, c] = triangle.points;
        let length = |[a, b, _]: [usize; 3]| (self.points[a] - self.points[b]).truncate().length();
        let turns = [[a, b, c], [b, c, a], [c, a, b]].map(|points| (points, length(points)));
        turns.into_iter().fold(turns[0], |best, turn| if turn.1 > best.1 { turn } else { best })
    }

    /// Halves triangles until none that is within `radius` of `center` is longer than `radius`.
    fn refine(&mut self, center: DVec2, radius: f64) {
        let mut number = 0;
        while number < self.triangles.len() && self.triangles.len() < MAX_BRUSHES {
            let triangle = &self.triangles[number];
            let is_coarse = triangle.is_land
                && self.longest_side(triangle).1 > radius.max(FINEST)
                && distance(center, self.outline(triangle)) < radius;
            if is_coarse { self.halve_towards(number) } else { number += 1 }
        }
    }

    /// Goes from neighbour to larger neighbour, and halves the pair in which that ends.
    fn halve_towards(&mut self, mut number: usize) {
        loop {
            let ([a, b, c], length) = self.longest_side(&self.triangles[number]);
            let beyond = self.triangles.iter().enumerate().find_map(|(other, triangle)| {
                let shares =
                    other != number && triangle.points.contains(&a) && triangle.points.contains(&b);
                shares.then(|| (other, triangle.points.iter().sum::<usize>() - a - b))
            });
            if let Some((other, _)) = beyond
                && self.longest_side(&self.triangles[other]).1 > length
            {
                number = other;
                continue;
            }
            let middle = self.points.len();
            self.points.push(self.points[a].midpoint(self.points[b]));
            let halves = [Some((number, [a, b, c])), beyond.map(|(other, d)| (other, [b, a, d]))];
            for (number, [from, to, apex]) in halves.into_iter().flatten() {
                let old = Triangle { is_cut: true, ..self.triangles[number] };
                self.triangles[number] = Triangle { points: [from, middle, apex], ..old };
                self.triangles.push(Triangle { points: [middle, to, apex], ..old });
            }
            return;
        }
    }

    /// The height of each point after a stroke.
    fn heights(&self, thing: &Thing, center: DVec2, radius: f64, stroke: Stroke) -> Vec<f64> {
        let mut floors = vec![f64::MIN; self.points.len()];
        // The sum of the neighbours' heights and of their weights. Points off the land have none.
        let mut around = vec![DVec2::ZERO; self.points.len()];
        for triangle in &self.triangles {
            for point in triangle.points {
                floors[point] = floors[point].max(thing.brushes[triangle.brush].bounds.min.z + 1.0);
                for other in
                    triangle.points.into_iter().filter(|&it| it != point && triangle.is_land)
                {
                    let apart = (self.points[other] - self.points[point]).truncate().length();
                    around[point] += DVec2::new(self.points[other].z, 1.0) / apart;
                }
            }
        }
        let height = |(number, point): (usize, &DVec3)| {
            let nearness = 1.0 - point.truncate().distance_squared(center) / (radius * radius);
            let change = match stroke {
                _ if nearness <= 0.0 || around[number].y == 0.0 => 0.0,
                Stroke::Raise(units) => units,
                Stroke::Smooth(share) => {
                    (around[number].x / around[number].y - point.z) * share.clamp(0.0, 1.0)
                }
            };
            let change = (change * nearness * nearness / HEIGHT_STEP).round() * HEIGHT_STEP;
            (point.z + change).max(floors[number].round().min(point.z))
        };
        self.points.iter().enumerate().map(height).collect()
    }
}

/// From `point` to the nearest point of a triangle.
fn distance(point: DVec2, [a, b, c]: [DVec2; 3]) -> f64 {
    let sides = [(a, b), (b, c), (c, a)];
    if sides.iter().all(|&(from, to)| (to - from).perp_dot(point - from) <= 0.0) {
        return 0.0;
    }
    let to_side = |(from, to): (DVec2, DVec2)| {
        let along = (point - from).dot(to - from) / from.distance_squared(to);
        point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
    };
    sides.map(to_side).into_iter().fold(f64::MAX, f64::min)
}

/// The faces of the brush under `top`, whose sides have the texture and flags of `side`.
fn column(top: MapFace, side: &MapFace, bottom: f64) -> Vec<MapFace> {
    let outline = top.points.map(DVec3::truncate);
    let mut faces = MapBrush::prism(&outline, bottom, bottom + 16.0, &side.texture).faces;
    faces.pop();
    faces.iter_mut().for_each(|face| face.flags = side.flags);
    faces.push(top);
    faces
}

impl Contents {
    pub(super) fn add_terrain(&mut self, bounds: DBounds, cell: f64) -> Result<Vec<Item>, Refusal> {
        let (start, size) = (bounds.min.truncate(), bounds.size().truncate());
        let cells = (size / cell).round().max(DVec2::ONE);
        if !bounds.size().cmpge(DVec3::ONE).all() || (size / cells).min_element() < 1.0 {
            return Err(Refusal::new("The terrain would have no volume"));
        }
        if 2.0 * cells.element_product() > MAX_BRUSHES as f64 {
            return Err(Refusal::new(format!("A terrain has at most {MAX_BRUSHES} brushes")));
        }
        let mut brushes = Vec::new();
        for (x, y) in (0..cells.y as u32).flat_map(|y| (0..cells.x as u32).map(move |x| (x, y))) {
            let mut corners = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(right, up)| {
                let share = DVec2::new(f64::from(x + right), f64::from(y + up)) / cells;
                (start + (size * share).round()).extend(bounds.max.z)
            });
            // Diagonals that alternate favour no direction.
            corners.rotate_left(((x + y) % 2) as usize);
            let [a, b, c, d] = corners;
            for top in [[a, b, c], [c, d, a]].map(|points| MapFace::new(points, TEXTURE)) {
                brushes.push(self.new_brush(&column(top.clone(), &top, bounds.min.z))?);
            }
        }
        let keys = self.in_open_layer(Entity::new("func_detail").with("_name", "terrain"));
        Ok(vec![Item::Entity(self.add_entity(&keys, brushes)?)])
    }

    pub(super) fn sculpt(
        &mut self,
        center: DVec2,
        radius: f64,
        stroke: Stroke,
    ) -> Result<(), Refusal> {
        let reach =
            DBounds::new((center - radius).extend(f64::MIN), (center + radius).extend(f64::MAX));
        let is_near = |thing: &Thing, brush: &Brush| {
            brush.bounds.touches(reach) && Prism::of(brush).is_some_and(|it| it.is_land(thing))
        };
        let has_land = |thing: &Thing| {
            thing.brushes.iter().any(|brush| is_near(thing, brush)) && self.is_open(thing.id)
        };
        let lands: Vec<_> = self.entities().filter(|thing| has_land(thing)).cloned().collect();
        if lands.is_empty() || radius <= 0.0 {
            return Err(Refusal::new("There is no terrain here, or its layer is locked"));
        }
        for land in lands {
            let mut mesh = Mesh::of(&land);
            if let Stroke::Raise(_) = stroke {
                mesh.refine(center, radius);
            }
            let heights = mesh.heights(&land, center, radius, stroke);
            self.reshape(&land, &mesh, &heights)?;
        }
        Ok(())
    }

    /// Makes the brushes of `land` those of `mesh`, at these heights.
    fn reshape(&mut self, land: &Thing, mesh: &Mesh, heights: &[f64]) -> Result<(), Refusal> {
        let (mut changed, mut added, mut gone) = (Vec::new(), Vec::new(), Vec::new());
        for triangle in &mesh.triangles {
            let stays = triangle.points.iter().all(|&it| heights[it] == mesh.points[it].z);
            let old = &land.brushes[triangle.brush];
            if stays && !triangle.is_cut {
                continue;
            }
            let Some(prism) = Prism::of(old) else { continue };
            let mut faces = old.faces.clone();
            let top = &mut faces[prism.top];
            let mut points = triangle.points.map(|it| mesh.points[it].with_z(heights[it]));
            // Each corner keeps its place in the line.
            let first = points.iter().position(|it| it.truncate() == top.points[0].truncate());
            points.rotate_left(first.unwrap_or(0));
            top.points = points;
            if triangle.is_cut {
                if let Projection::Quark { .. } = top.projection {
                    top.projection = Projection::default();
                }
                let faces = column(top.clone(), &old.faces[prism.side], old.bounds.min.z);
                added.push(self.new_brush(&faces)?);
                gone.push(old.id);
            } else {
                let brush = old.with_faces(&faces)?;
                brush.check(old.sides.len())?;
                changed.push((triangle.brush, brush));
            }
        }
        gone.sort_unstable();
        self.change(land.id, |thing, style| {
            changed.into_iter().for_each(|(number, brush)| thing.brushes[number] = brush);
            thing.remove_brushes(|id| gone.binary_search(&id).is_ok());
            thing.add_brushes(added, style)
        })
    }
}
