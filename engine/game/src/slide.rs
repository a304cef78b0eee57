//! One tick's move of a player's box: sliding along what it meets, and stepping onto what is low.

use glam::{Vec3, Vec3Swizzles};
use smallvec::SmallVec;
use world::Sweep;

use super::TICK;
use super::solids::{Body, Solids};

pub(super) const STEP_HEIGHT: f32 = 18.0;

/// The least upward part of a normal that can be stood on: a slope of about 45°.
pub(super) const FLOOR_NORMAL: f32 = 0.7;

/// Three planes make a corner; the rest are for meeting one of them twice.
const MAX_BUMPS: usize = 5;

/// Where a move ended, and what it ran into on the way.
#[derive(Clone, Debug)]
pub(super) struct Sliding {
    pub origin: Vec3,
    pub velocity: Vec3,
    pub bumped: SmallVec<[Body; MAX_BUMPS]>,
}

pub(super) fn slide(solids: &Solids, origin: Vec3, velocity: Vec3) -> Sliding {
    let mut slide = Sliding { origin, velocity, bumped: SmallVec::new() };
    let mut normals = SmallVec::<[Vec3; MAX_BUMPS]>::new();
    let mut time = TICK;
    while slide.bumped.len() < MAX_BUMPS && slide.velocity != Vec3::ZERO {
        let sweep = Sweep::player(slide.origin, slide.origin + slide.velocity * time);
        let (trace, body) = solids.trace(&sweep);
        slide.origin = trace.end;
        if !trace.hit() || trace.start_solid {
            break;
        }
        slide.bumped.push(body);
        time *= 1.0 - trace.fraction;
        if normals.iter().any(|normal| normal.dot(trace.normal) > 0.9999) {
            // Only rounding brings it back to the same plane. A push that cannot be felt frees it.
            slide.velocity = along(slide.velocity, trace.normal) + trace.normal;
            continue;
        }
        normals.push(trace.normal);
        slide.velocity = along_all(velocity, &normals);
    }
    slide
}

/// Slides, or goes up a step, across and down again, whichever gets further.
pub(super) fn step_slide(solids: &Solids, origin: Vec3, velocity: Vec3) -> Sliding {
    let low = slide(solids, origin, velocity);
    if low.bumped.is_empty() {
        return low;
    }
    let raised = solids.trace(&Sweep::player(origin, origin + Vec3::Z * STEP_HEIGHT)).0.end;
    let mut high = slide(solids, raised, velocity);
    let lowered = high.origin - Vec3::Z * (raised.z - origin.z + Sweep::SKIN);
    let (landing, _) = solids.trace(&Sweep::player(high.origin, lowered));
    high.origin = landing.end;
    let progress = |slide: &Sliding| (slide.origin - origin).xy().dot(velocity.xy());
    let footing = landing.normal.z >= FLOOR_NORMAL || !landing.hit();
    if footing && progress(&high) > progress(&low) { high } else { low }
}

/// `velocity` without the part of it that goes into a plane.
fn along(velocity: Vec3, normal: Vec3) -> Vec3 {
    velocity - normal * velocity.dot(normal).min(0.0)
}

/// The nearest velocity that goes into none of the planes: along one, along a crease, or none.
fn along_all(velocity: Vec3, normals: &[Vec3]) -> Vec3 {
    /// Units a second: above the rounding error of a projection, and far below what is seen.
    const SLACK: f32 = 0.01;
    let faces = normals.iter().map(|&normal| along(velocity, normal));
    let creases = normals.iter().enumerate().flat_map(|(index, a)| {
        let ways = normals[..index].iter().map(|b| a.cross(*b).normalize_or_zero());
        ways.map(|way| way * way.dot(velocity))
    });
    (faces.chain(creases))
        .filter(|candidate| normals.iter().all(|normal| candidate.dot(*normal) >= -SLACK))
        .max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
        .unwrap_or(Vec3::ZERO)
}
