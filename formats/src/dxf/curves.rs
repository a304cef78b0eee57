//! Each kind of entity as chains of points.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::records::Record;
use super::{Figure, Paint};

const POINTS_IN_A_CIRCLE: f64 = 96.0;

/// The records that follow the entity hold the vertices of an old `POLYLINE`.
pub(super) fn figure(entity: &Record, following: &[Record]) -> Option<Figure> {
    let closed = entity.has_flag(1);
    let (paths, paint) = match entity.kind.as_str() {
        "LINE" => (vec![line(entity)], Paint::Stroke(0.0)),
        "ARC" | "CIRCLE" => (vec![arc(entity, 1.0)], Paint::Stroke(0.0)),
        "ELLIPSE" => {
            let sense = if entity.number(230) < 0.0 { -1.0 } else { 1.0 };
            let angles = [entity.number(41), entity.number(42)];
            (vec![ellipse(entity, angles, sense)], Paint::Stroke(0.0))
        }
        "SPLINE" => (vec![spline(entity, entity.number(71))], Paint::Stroke(0.0)),
        "LWPOLYLINE" => {
            let width = entity.number(43).max(entity.number(40).min(entity.number(41)));
            (vec![polyline(&entity.parts(10), closed)], Paint::Stroke(width))
        }
        // Not the kinds that are meshes.
        "POLYLINE" if !entity.has_flag(16 | 64) => {
            let count = following.iter().take_while(|record| record.kind == "VERTEX").count();
            // A curve that was fitted keeps the frame that it was fitted to.
            let vertices = following[..count].iter().filter(|vertex| !vertex.has_flag(16));
            (
                vec![polyline(&vertices.cloned().collect::<Vec<_>>(), closed)],
                Paint::Stroke(entity.number(40)),
            )
        }
        "MLINE" => (multiline(entity), Paint::Stroke(0.0)),
        "SOLID" | "TRACE" => {
            let last = if entity.text(13).is_some() { 13 } else { 12 };
            (vec![[10, 11, last, 12, 10].map(|code| entity.point(code)).to_vec()], Paint::Solid)
        }
        "HATCH" => (entity.parts(92).into_iter().map(boundary).collect(), Paint::Hatch),
        _ => return None,
    };
    Some(Figure { paths, paint })
}

fn line(record: &Record) -> Vec<DVec2> {
    vec![record.point(10), record.point(11)]
}

/// From the first angle to the second, the way that leads from one axis to the other.
fn sweep(centre: DVec2, axes: [DVec2; 2], [from, to]: [f64; 2]) -> Vec<DVec2> {
    let turn = Some((to - from).rem_euclid(TAU)).filter(|&turn| turn > 1e-6).unwrap_or(TAU);
    let steps = (turn / TAU * POINTS_IN_A_CIRCLE).ceil();
    let angles = (0..=steps as u32).map(|step| from + turn * f64::from(step) / steps);
    angles.map(|angle| centre + axes[0] * angle.cos() + axes[1] * angle.sin()).collect()
}

/// `sense` is -1 where the angles run clockwise.
fn arc(record: &Record, sense: f64) -> Vec<DVec2> {
    let axes = [DVec2::X, DVec2::Y * sense].map(|axis| axis * record.number(40));
    sweep(record.point(10), axes, [50, 51].map(|code| record.number(code).to_radians()))
}

fn ellipse(record: &Record, angles: [f64; 2], sense: f64) -> Vec<DVec2> {
    let major = record.point(11);
    sweep(record.point(10), [major, major.perp() * record.number(40) * sense], angles)
}

/// A vertex's bulge is the tangent of a quarter of the turn of the arc that starts there.
fn polyline(vertices: &[Record], closed: bool) -> Vec<DVec2> {
    let mut path: Vec<DVec2> = vertices.first().map(|first| first.point(10)).into_iter().collect();
    let back_to = if closed { vertices.first() } else { None };
    let ends = vertices.iter().skip(1).chain(back_to);
    for (from, to) in vertices.iter().zip(ends) {
        let (a, b, turn) = (from.point(10), to.point(10), 4.0 * from.number(42).atan());
        if turn.abs() > 1e-4 {
            let centre = a.midpoint(b) + (b - a).perp() / (2.0 * (turn / 2.0).tan());
            let axes = [a - centre, (a - centre).perp() * turn.signum()];
            path.extend(sweep(centre, axes, [0.0, turn.abs()]));
        }
        path.push(b);
    }
    path
}

/// Parallel lines: each vertex says how far along its mitre each of them lies.
fn multiline(entity: &Record) -> Vec<Vec<DVec2>> {
    let mut paths: Vec<Vec<DVec2>> = Vec::new();
    for vertex in entity.parts(11) {
        let elements = vertex.parts(74);
        paths.resize(paths.len().max(elements.len()), Vec::new());
        for (path, element) in paths.iter_mut().zip(elements) {
            path.push(vertex.point(11) + vertex.point(13) * element.number(41));
        }
    }
    if entity.number(71) as u32 & 2 != 0 {
        paths.iter_mut().for_each(|path| path.extend_from_within(..1));
    }
    paths
}

/// One loop of a hatch: a polyline, or a list of edges.
fn boundary(mut path: Record) -> Vec<DVec2> {
    // The style follows the last loop, and after it come points that are not on it.
    path.pairs.truncate(path.pairs.iter().position(|pair| pair.0 == 75).unwrap_or(usize::MAX));
    if path.number(92) as u32 & 2 != 0 {
        return polyline(&path.parts(10), true);
    }
    let points = |edge: &Record| {
        let sense = if edge.number(73) == 0.0 { -1.0 } else { 1.0 };
        match edge.number(72) as u32 {
            1 => line(edge),
            2 => arc(edge, sense),
            3 => ellipse(edge, [50, 51].map(|code| edge.number(code).to_radians()), sense),
            _ => spline(edge, edge.number(94)),
        }
    };
    path.parts(72).iter().flat_map(points).collect()
}

/// A rational B-spline, by de Boor's method; or the points that it passes through.
fn spline(record: &Record, degree: f64) -> Vec<DVec2> {
    const STEPS_IN_A_SPAN: u32 = 12;
    let (degree, knots) =
        (degree.clamp(1.0, 11.0) as usize, record.numbers(40).collect::<Vec<_>>());
    let weights = record.numbers(41).chain(std::iter::repeat(1.0));
    let controls = record.points(10).into_iter().zip(weights);
    let controls: Vec<DVec3> = controls.map(|(point, weight)| point.extend(1.0) * weight).collect();
    if controls.len() <= degree || knots.len() != controls.len() + degree + 1 {
        return record.points(if record.text(11).is_some() { 11 } else { 10 });
    }
    let at = |span: usize, step: u32| {
        let share = f64::from(step) / f64::from(STEPS_IN_A_SPAN);
        let t = knots[span] + (knots[span + 1] - knots[span]) * share;
        let mut points = controls[span - degree..=span].to_vec();
        for round in 1..=degree {
            for j in (round..=degree).rev() {
                let (low, high) = (knots[j + span - degree], knots[j + 1 + span - round]);
                points[j] = points[j - 1].lerp(points[j], (t - low) / (high - low));
            }
        }
        points[degree].truncate() / points[degree].z
    };
    let spans = (degree..controls.len()).filter(|&span| knots[span] < knots[span + 1]);
    spans.flat_map(|span| (0..=STEPS_IN_A_SPAN).map(move |step| at(span, step))).collect()
}
