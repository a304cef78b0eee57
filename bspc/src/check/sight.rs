//! Leaves and the PVS, as an eye finds them that stands just in front of each face of the world.

use formats::{Coordinates, Diagnostic, Log};
use glam::Vec3;
use world::{ClusterSet, Contents, Face, Id, Level, Sweep, Visibility};

use super::{SLACK, about_face, is_sliver, winding};

/// Far enough from a face to be clear of rounding, and near enough to be in a leaf that it bounds.
const STEP: f32 = 0.5;
/// The most faces that are looked from, which bounds the time that a huge level takes.
const MAX_EYES: usize = 1 << 15;
const RAYS_AN_EYE: usize = 4;
const RAY_LENGTH: f32 = 8192.0;
/// A mapper can hide a place on purpose, behind a vis blocker. More than this share is a bad PVS.
const TOLERATED_HIDDEN: f64 = 0.02;

struct Eye {
    face: Id<Face>,
    place: Vec3,
    cluster: u32,
}

pub(super) fn check(level: &Level, log: &mut Log) {
    let faces = level.world().faces;
    let faces = faces.ids().step_by(faces.len().div_ceil(MAX_EYES).max(1));
    let eyes: Vec<Eye> = faces.filter_map(|face| eye(level, face, log)).collect();
    check_listed(level, &eyes, log);
    if let Some(visibility) = &level.visibility {
        check_rays(level, visibility, &eyes, log);
    }
}

/// Also checks the box of the leaf that the eye is in.
fn eye(level: &Level, id: Id<Face>, log: &mut Log) -> Option<Eye> {
    let face = &level.faces[id];
    let points = winding(level, face);
    if is_sliver(&points) {
        return None;
    }
    let place = points.center().as_vec3() + level.face_plane(face).normal * STEP;
    let leaf = level.leaf_at(place);
    let cluster = level.leaves[leaf].cluster?;
    if !level.leaves[leaf].bounds.grown(SLACK).contains(place) {
        let message = format!("the box of leaf {} leaves out a part of it", leaf.index());
        log.push(Diagnostic::error("leaf-outside-box", message).near(place.as_dvec3()));
    }
    Some(Eye { face: id, place, cluster })
}

/// Engines draw a face only if a visible leaf lists it.
fn check_listed(level: &Level, eyes: &[Eye], log: &mut Log) {
    let mut listers = vec![Vec::new(); level.faces.len()];
    for leaf in level.leaves.iter() {
        level.leaf_faces[leaf.faces].iter().for_each(|it| listers[it.index()].extend(leaf.cluster));
    }
    for eye in eyes {
        let row = level.visibility.as_ref().map(|visibility| visibility.row(eye.cluster));
        let sees = |cluster: &u32| row.as_ref().is_none_or(|row| row.contains(*cluster));
        let face = (level, eye.face);
        if !sees(&eye.cluster) {
            let message = format!("cluster {} cannot see itself", eye.cluster);
            log.push(Diagnostic::error("blind-cluster", message).near(eye.place.as_dvec3()));
        } else if !listers[eye.face.index()].iter().any(sees) {
            let fault = "is in no leaf that can be seen from just in front of it";
            log.push(about_face(Diagnostic::warning, "face-not-listed", face, fault));
        }
    }
}

/// Whatever a ray reaches through open air is in plain view, and must be in the PVS.
fn check_rays(level: &Level, visibility: &Visibility, eyes: &[Eye], log: &mut Log) {
    // Compilers differ on which of these can be seen through, so all of them end a ray.
    let opaque =
        Contents::SOLID | Contents::WINDOW | Contents::SKY | Contents::LIQUID | Contents::MIST;
    let (mut rng, mut row) = (fastrand::Rng::with_seed(1), ClusterSet::default());
    let (mut rays, mut hidden) = (0, Vec::new());
    for eye in eyes {
        visibility.row_into(eye.cluster, &mut row);
        let normal = level.face_plane(&level.faces[eye.face]).normal;
        for _ in 0..RAYS_AN_EYE {
            let way = (Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5).normalize_or(normal);
            let way = way * way.dot(normal).signum();
            let trace = level.trace(&Sweep::ray(eye.place, eye.place + way * RAY_LENGTH, opaque));
            let reach = trace.fraction * RAY_LENGTH - STEP;
            let end = eye.place + way * reach;
            if !trace.start_solid
                && reach > 0.0
                && let Some(cluster) = level.leaves[level.leaf_at(end)].cluster
            {
                rays += 1;
                hidden.extend((!row.contains(cluster)).then_some([eye.place, end]));
            }
        }
    }
    let is_broken = hidden.len() as f64 > TOLERATED_HIDDEN * f64::from(rays);
    let make = if is_broken { Diagnostic::error } else { Diagnostic::warning };
    for [from, to] in hidden.into_iter().map(|ends| ends.map(Vec3::as_dvec3)) {
        let message = format!("the PVS hides {}, which is in plain view", Coordinates(to));
        let note = "this is as it should be if a `func_illusionary_visblocker` stands between";
        log.push(make("pvs-hides", message).near(from).with_note(note));
    }
}
