//! Each face by itself: its shape, and the size of its lightmap.

use formats::{Diagnostic, Log};
use glam::DVec3;
use world::{Face, Id, LUXEL_SIZE, Level, SurfaceFlags, Winding};

use super::{SLACK, about_face, is_sliver, winding};

/// id's renderers clip a face in an array of this size.
const MAX_CORNERS: usize = 64;
/// The most texels across a lit face in id's software renderers, and in QuakeSpasm.
const MAX_EXTENTS: [u32; 2] = [256, 2000];

pub(super) fn check(level: &Level, log: &mut Log) {
    for id in level.faces.ids() {
        check_shape(level, id, log);
        check_extent(level, id, log);
    }
    check_overlap(level, log);
}

fn check_shape(level: &Level, id: Id<Face>, log: &mut Log) {
    let face = &level.faces[id];
    let (points, plane) = (winding(level, face), level.face_plane(face).as_f64());
    let mut report = |make, code, fault: &str| log.push(about_face(make, code, (level, id), fault));
    if points.len() < 3 {
        return report(Diagnostic::warning, "empty-face", "has fewer than three corners");
    }
    if points.len() > MAX_CORNERS {
        let fault = format!("has {} corners; id's engines take {MAX_CORNERS}", points.len());
        report(Diagnostic::warning, "many-corners", &fault);
    }
    let slack = f64::from(SLACK);
    let off = points.iter().map(|&point| plane.distance(point).abs()).fold(0.0, f64::max);
    if off > slack {
        report(Diagnostic::error, "face-off-plane", &format!("lies {off:.1} units off its plane"));
    } else if is_sliver(&points) {
        // Nothing more can be told of it.
    } else if points.area_vector().dot(plane.normal) < 0.0 {
        report(Diagnostic::error, "face-backwards", "is wound the wrong way round");
    } else if deepest_dent(&points, plane.normal) > slack {
        report(Diagnostic::error, "face-not-convex", "is not convex");
    }
}

/// How far any corner lies inside the line between its neighbours.
fn deepest_dent(points: &Winding, normal: DVec3) -> f64 {
    let dent = |at: usize| {
        let [before, corner, after] = [0, 1, 2].map(|step| points[(at + step) % points.len()]);
        (after - before).cross(normal).normalize_or_zero().dot(corner - before)
    };
    (0..points.len()).map(dent).fold(0.0, f64::max)
}

fn check_extent(level: &Level, id: Id<Face>, log: &mut Log) {
    let face = &level.faces[id];
    let unlit = SurfaceFlags::SKY | SurfaceFlags::WARP | SurfaceFlags::NO_DRAW;
    if face.lightmap.is_none() && level.surfaces[face.surface].flags.intersects(unlit) {
        return;
    }
    let luxels = level.lightmap_extent(face).size.max_element();
    let texels = (luxels - 1).saturating_mul(LUXEL_SIZE as u32);
    let [software, any] = MAX_EXTENTS;
    let fault = |who, most| format!("is {texels} texels across; {who} stop at {most}");
    if texels > any {
        log.push(about_face(Diagnostic::error, "bad-extents", (level, id), &fault("engines", any)));
    } else if texels > software {
        let fault = fault("id's engines", software);
        log.push(about_face(Diagnostic::warning, "large-extents", (level, id), &fault));
    }
}

/// A lightmap that runs into the next shows that its compiler worked out another size for it.
fn check_overlap(level: &Level, log: &mut Log) {
    let lit = level.faces.ids().filter_map(|id| Some((level.faces[id].lightmap? as usize, id)));
    let mut lit: Vec<_> = lit.collect();
    lit.sort_unstable();
    for (&(start, id), &(next, _)) in lit.iter().zip(lit.iter().skip(1)) {
        let face = &level.faces[id];
        let end = start + level.lightmap_extent(face).count() * face.style_count();
        if start < next && next < end {
            let fault = "has a lightmap that runs into another, so its light may be sheared";
            log.push(about_face(Diagnostic::warning, "lightmap-overlap", (level, id), fault));
        }
    }
}
