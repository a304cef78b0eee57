//! Smooth shading: normals that turn gradually across the joints of a curved surface.

use glam::Vec3;
use rayon::prelude::*;
use smallvec::SmallVec;
use world::{LevelData, LightRules, SurfaceFlags};

use super::facet::Facet;
use super::outline::above;

/// The cosine between normals that differ by rounding alone.
const FLAT: f32 = 0.99999;

/// How one facet curves.
pub struct Curve {
    /// Each corner, with the normal there.
    pub corners: Vec<(Vec3, Vec3)>,
    /// The facets that it runs smoothly into.
    pub neighbours: SmallVec<[u32; 8]>,
}

impl Curve {
    /// The normal at a point inside the facet, by mean value coordinates.
    pub fn normal_at(&self, point: Vec3) -> Option<Vec3> {
        let spoke = |&(corner, normal): &(Vec3, Vec3)| {
            let nearness = 1.0 / corner.distance(point).max(1e-3);
            ((corner - point) * nearness, normal * nearness)
        };
        let mut before = spoke(self.corners.last()?);
        let mut sum = Vec3::ZERO;
        for here in self.corners.iter().map(spoke) {
            // The tangent of half the angle between the two spokes.
            let weight = (here.0 - before.0).length() / (here.0 + before.0).length().max(1e-6);
            sum += (before.1 + here.1) * weight;
            before = here;
        }
        sum.try_normalize()
    }
}

/// The cosines of the sharpest convex and concave joints that a facet smooths, and its group.
fn smoothing(facet: &Facet, conventions: LightRules) -> Option<([f32; 2], u32)> {
    let valued = conventions == LightRules::Quake2 && !facet.flags.contains(SurfaceFlags::LIGHT);
    let group = if valued && facet.value != 0 { Some(facet.value as u32) } else { None };
    if !facet.has_lightmap {
        return None;
    }
    let angles = facet.look.phong.or(group.map(|_| [89.0; 2]))?;
    Some((angles.map(|angle| angle.to_radians().cos()), group.unwrap_or(facet.look.phong_group)))
}

/// The curve of each facet; `None` where it is flat.
pub fn curves(
    level: &LevelData,
    facets: &[Facet],
    conventions: LightRules,
) -> Vec<Option<Box<Curve>>> {
    let rules: Vec<_> = facets.iter().map(|facet| smoothing(facet, conventions)).collect();
    let vertices = |facet: &Facet| &level.corners[level.faces[facet.id].corners];
    // Each use of a vertex by a smooth facet, with the say that the facet has in its normal.
    let mut uses = Vec::new();
    for (index, facet) in facets.iter().enumerate().filter(|(index, _)| rules[*index].is_some()) {
        let ring = vertices(facet);
        for (at, &vertex) in ring.iter().enumerate() {
            let towards =
                |step| level.vertices[ring[(at + step) % ring.len()]] - level.vertices[vertex];
            let [back, on] = [ring.len() - 1, 1].map(|step| towards(step).normalize_or_zero());
            let angle = back.dot(on).clamp(-1.0, 1.0).acos();
            uses.push((vertex, index, angle * facet.outline.area));
        }
    }
    uses.sort_by_key(|&(vertex, ..)| vertex);

    let joins = |a: usize, b: usize| {
        let (Some(ours), Some(theirs)) = (rules[a], rules[b]) else { return false };
        let (a, b) = (&facets[a], &facets[b]);
        let joint = usize::from(above(a.outline.plane, b.outline.center) > 0.1);
        let cosine = a.outline.normal().dot(b.outline.normal());
        (ours.1, a.model, a.is_see_through()) == (theirs.1, b.model, b.is_see_through())
            && cosine >= ours.0[joint].max(theirs.0[joint]).min(FLAT) - 1e-5
    };
    let curve = |(index, facet): (usize, &Facet)| {
        rules[index]?;
        let mut curve = Curve { corners: Vec::new(), neighbours: SmallVec::new() };
        let flat_normal = facet.outline.normal();
        for &vertex in vertices(facet) {
            let first = uses.partition_point(|&(other, ..)| other < vertex);
            let sharing = uses[first..].iter().take_while(|&&(other, ..)| other == vertex);
            let mut sum = Vec3::ZERO;
            for &(_, other, weight) in sharing.filter(|&&(_, other, _)| joins(index, other)) {
                sum += facets[other].outline.normal() * weight;
                if other != index && !curve.neighbours.contains(&(other as u32)) {
                    curve.neighbours.push(other as u32);
                }
            }
            let corner = level.vertices[vertex] + facet.stance.offset;
            curve.corners.push((corner, sum.normalize_or(flat_normal)));
        }
        let bends = curve.corners.iter().any(|(_, normal)| normal.dot(flat_normal) < FLAT);
        bends.then(|| Box::new(curve))
    };
    facets.par_iter().enumerate().with_min_len(512).map(curve).collect()
}
