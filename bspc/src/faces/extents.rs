//! The size of a face's lightmap, as engines work it out.
//!
//! No file stores that size. Each engine projects the corners and rounds outwards to whole luxels:
//! some sum in `float`, some in `double`, and some round the one to the other. Where a corner is
//! within rounding of a luxel's line they disagree by a whole row, and the light is sheared.

use glam::{Vec3, Vec4};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use world::{Face, Id, LUXEL_SIZE, LevelData, Surface, SurfaceFlags};

/// The least and the most that any engine makes of the texel at `point`.
fn texel(point: Vec3, axis: Vec4) -> (f64, f64) {
    let terms = point.extend(1.0).as_dvec4() * axis.as_dvec4();
    let [x, y, z, w] = terms.to_array();
    let texel = x + y + z + w;
    let is_float = |sum: &f64| f64::from(*sum as f32) == *sum;
    if [x, y, z, x + y, x + z, y + z, x + y + z, texel].iter().all(is_float) {
        return (texel, texel);
    }
    // A term is rounded once as a product and at most three times in sums, by half a step each time.
    let error = 2.0 * f64::from(f32::EPSILON) * terms.abs().element_sum();
    (texel - error, texel + error)
}

/// The most steps from the first luxel to the last that any engine finds, and whether all agree.
fn steps(points: impl Iterator<Item = Vec3>, axis: Vec4) -> (f64, bool) {
    let (mut least, mut most) = ([f64::MAX; 2], [f64::MIN; 2]);
    for (low, high) in points.map(|point| texel(point, axis)) {
        least = [least[0].min(low), least[1].min(high)];
        most = [most[0].max(low), most[1].max(high)];
    }
    let first = least.map(|texel| (texel / f64::from(LUXEL_SIZE)).floor());
    let last = most.map(|texel| (texel / f64::from(LUXEL_SIZE)).ceil());
    (last[1] - first[0], first[0] == first[1] && last[0] == last[1])
}

/// Whether no engine finds more than `most` steps across the lightmap of a face with these corners.
pub fn fit(points: impl Iterator<Item = Vec3> + Clone, axes: [Vec4; 2], most: f64) -> bool {
    axes.iter().all(|&axis| steps(points.clone(), axis).0 <= most)
}

/// Shifts the texture of each face on which engines would disagree, by the least part of a texel
/// that settles it: mostly a 256th.
pub fn make_unambiguous(level: &mut LevelData) {
    let shifted = |id: Id<Face>| {
        let face = &level.faces[id];
        let surface = &level.surfaces[face.surface];
        if surface.flags.contains(SurfaceFlags::SKY) {
            return None;
        }
        let axes = surface.axes.map(|axis| {
            let steps = |axis| steps(level.face_points(face), axis);
            let (widest, agree) = steps(axis);
            if agree {
                return axis;
            }
            let shifts = (-8..=2).flat_map(|power| [1.0, -1.0].map(|sign| sign * 2f32.powi(power)));
            let mut tries = shifts.map(|shift| axis.with_w(axis.w + shift));
            tries.find(|&it| matches!(steps(it), (count, true) if count <= widest)).unwrap_or(axis)
        });
        (axes != surface.axes).then_some((id, axes))
    };
    let faces = (0..level.faces.len()).into_par_iter().with_min_len(1024).map(Id::new);
    let mut copies = FxHashMap::default();
    for (id, axes) in faces.filter_map(shifted).collect::<Vec<_>>() {
        let old = level.faces[id].surface;
        level.faces[id].surface = *copies
            .entry((old, axes.map(|axis| axis.w.to_bits())))
            .or_insert_with(|| level.surfaces.push(Surface { axes, ..level.surfaces[old] }));
    }
}
