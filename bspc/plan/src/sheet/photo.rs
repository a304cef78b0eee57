//! A photo of a plan: found on its desk, squared up and evenly lit.
//!
//! Most walls run one of two ways, and so do the paper's edges. Each family of lines meets at a
//! vanishing point, and the two points say how the paper lay before the camera. So the paper's
//! corners need not be in the picture.

use formats::{Diagnostic, Log};
use glam::{DMat3, DVec2, DVec3, IVec2, Vec3};

use super::{Rgb, Sheet, lightness};
use crate::raster::{Grid, Mask, centre, pixels_between, quantile};
use crate::shape;

/// The side of the small copy that the paper and the lines are found in.
const SMALL: i32 = 600;
const MOST_EDGES: usize = 2500;

/// A point of an edge and the unit normal there. The picture's middle is 0, and its longer side 1.
type Edge = (DVec2, DVec2);

fn vector(colour: Rgb) -> Vec3 {
    colour.map(f32::from).into()
}

/// A sheet that is no photo is given back as it is.
pub(super) fn straighten(sheet: Sheet, log: &mut Log) -> Sheet {
    let size = sheet.pixels.size;
    let step = (size.max_element() + SMALL - 1) / SMALL;
    let small = Grid::from_fn((size / step).max(IVec2::ONE), |at| {
        let all = pixels_between(at * step, (at + 1) * step)
            .map(|pixel| lightness(sheet.pixels.clamped(pixel)));
        all.sum::<f32>() / (step * step) as f32
    });
    let Some(paper) = paper(&small) else { return sheet };
    let Some(view) = view(&edges(&small, &paper)) else { return sheet };
    let (middle, side) = (size.as_dvec2() / 2.0, f64::from(size.max_element()));
    let back = view.inverse();
    let flat = paper.iter().map(|corner| project(back, (corner * f64::from(step) - middle) / side));
    let (min, max) =
        flat.fold((DVec2::MAX, DVec2::MIN), |(min, max), it| (min.min(it), max.max(it)));
    if !(max - min).cmplt(DVec2::splat(3.0)).all() || (max - min).min_element() < 0.1 {
        return sheet;
    }
    let zoom = side.min(2400.0 / (max - min).max_element());
    let squared = Grid::from_fn(((max - min) * zoom).ceil().as_ivec2(), |pixel| {
        let at = project(view, min + centre(pixel) / zoom) * side + middle;
        // What is not paper is black here, and white once the light is evened out.
        match shape::convex_contains(&paper, at / f64::from(step)) {
            true => sheet.pixels.sample_by(at, vector).to_array().map(|part| part.max(1.0) as u8),
            false => [0; 3],
        }
    });
    log.push(Diagnostic::note("plan-photo", "squared the photo up, and evened out its light"));
    Sheet { pixels: evenly_lit(&squared), ..sheet }
}

fn project(matrix: DMat3, point: DVec2) -> DVec2 {
    let seen = matrix * point.extend(1.0);
    seen.truncate() / seen.z.max(1e-3)
}

/// The outline of the paper, if it is shaded as a camera sees paper and not flat as a screen's.
fn paper(light: &Grid<f32>) -> Option<shape::Ring> {
    let all = || light.cells.iter().map(|&value| f64::from(value));
    let bright = quantile(all(), 0.95)? as f32;
    let mut pieces =
        light.map(|value| value > 0.68 * bright).closed(0.02 * f64::from(SMALL)).pieces();
    let largest = pieces.iter().map(|piece| piece.area).fold(0.0, f64::max);
    pieces.retain(|piece| piece.area > 0.2 * largest);
    let inside =
        Mask::of(light.size, &pieces).padded(1).inverted().grown_square(2).inverted().padded(-1);
    let shades: Vec<f64> = inside.set_pixels().map(|pixel| f64::from(light[pixel])).collect();
    let usual = quantile(shades.iter().copied(), 0.7)?;
    let flat = shades.iter().filter(|shade| (*shade - usual).abs() < 0.004).count();
    let is_photo = flat * 4 < shades.len() && shades.len() * 20 > light.cells.len() && usual < 0.95;
    let hull = shape::hull(inside.pieces().iter().flat_map(|piece| piece.hull()).collect());
    // Where the paper runs out of the picture on most sides, what is dark is a shadow and no desk.
    let (min, max) = inside.bounds()?;
    if (min.cmple(IVec2::splat(4)).bitmask().count_ones()
        + max.cmpge(light.size - 4).bitmask().count_ones())
        > 2
    {
        return is_photo.then(|| shape::rectangle(DVec2::ZERO, light.size.as_dvec2()));
    }
    is_photo.then(|| shape::corners(&hull, 1.0).into_iter().map(|at| hull[at]).collect())
}

/// Where the picture changes steeply, and all one way.
fn edges(light: &Grid<f32>, paper: &[DVec2]) -> Vec<Edge> {
    let smooth = light.blurred().blurred();
    let slope = |at: IVec2| {
        DVec2::from(
            [IVec2::X, IVec2::Y]
                .map(|step| f64::from(smooth.clamped(at + step) - smooth.clamped(at - step))),
        )
    };
    let (middle, side) = (light.size.as_dvec2() / 2.0, f64::from(light.size.max_element()));
    let steep = light
        .pixels()
        .filter(|&at| slope(at).length() > 0.05 && shape::depth_in(paper, centre(at)) > -5.0);
    let steep: Vec<IVec2> = steep.collect();
    let edge = |&at: &IVec2| {
        let around = || pixels_between(at - 4, at + 5).map(slope);
        // Squared as a complex number, a slope and its opposite agree.
        let (sum, most) = (
            around().map(|it| it.rotate(it)).sum::<DVec2>(),
            around().map(DVec2::length_squared).sum::<f64>(),
        );
        let normal = (sum + DVec2::X * sum.length()).try_normalize().unwrap_or(DVec2::Y);
        (sum.length() > 0.93 * most).then_some(((centre(at) - middle) / side, normal))
    };
    steep
        .iter()
        .step_by(steep.len() / (2 * MOST_EDGES) + 1)
        .filter_map(edge)
        .take(MOST_EDGES)
        .collect()
}

/// How well each edge points at `vanishing`, from 0 to 1. It may be `slack` radians off.
fn support(edges: &[Edge], vanishing: DVec3, slack: f64) -> f64 {
    let one = |&(at, normal): &Edge| {
        let towards = vanishing.truncate() - at * vanishing.z;
        (1.0 - towards.dot(normal).powi(2) / (towards.length_squared() * slack * slack)).max(0.0)
    };
    edges.iter().map(one).sum()
}

/// The point that most edges run towards, of those that lie roughly along `axis`.
fn vanishing(edges: &[Edge], axis: DVec2) -> DVec3 {
    let point = |[slope, nearness]: [f64; 2]| (axis + axis.perp() * slope).extend(nearness);
    let mut best = [0.0; 2];
    for (reach, step, slack) in
        [(16, 0.06, 0.08), (4, 0.015, 0.04), (4, 0.004, 0.025), (4, 0.001, 0.02)]
    {
        let tries = pixels_between(IVec2::splat(-reach), IVec2::splat(reach + 1));
        let tries = tries.map(|it| (DVec2::from(best) + it.as_dvec2() * step).to_array());
        let scored = tries.map(|it| (support(edges, point(it), slack), it));
        best = scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(best, |it| it.1);
    }
    point(best)
}

/// From the paper to the picture, if most edges do run two ways.
fn view(edges: &[Edge]) -> Option<DMat3> {
    let across = vanishing(edges, DVec2::X);
    let others: Vec<Edge> =
        edges.iter().copied().filter(|&edge| support(&[edge], across, 0.3) == 0.0).collect();
    let down = vanishing(&others, across.truncate().perp().normalize());
    let supports = [across, down].map(|point| support(edges, point, 0.04) / edges.len() as f64);
    let is_plan = edges.len() > 150
        && supports[0].min(supports[1]) > 0.12
        && supports[0] + supports[1] > 0.55;
    let is_square = [across.y, across.z, down.x, down.z].iter().all(|it| it.abs() < 0.05);
    // The two ways are at right angles, which gives the focal length; or else a phone's will do.
    let focal = (-across.truncate().dot(down.truncate()) / (across.z * down.z)).sqrt();
    let focal = if (0.6..1.6).contains(&focal) { focal } else { 0.9 };
    let unit = |point: DVec3| point / (point * DVec3::new(1.0, 1.0, focal)).length();
    (is_plan && !is_square).then(|| DMat3::from_cols(unit(across), unit(down), DVec3::Z))
}

/// Divides by the colour of the bare paper nearby. That follows a shadow, and not a wall.
fn evenly_lit(picture: &Grid<Rgb>) -> Grid<Rgb> {
    let side = (picture.size.max_element() / 160).max(2);
    let blocks = [0, 1, 2].map(|part| {
        let blocks = Grid::from_fn((picture.size + side - 1) / side, |block| {
            let all = pixels_between(block * side, (block + 1) * side)
                .map(|at| f64::from(picture.clamped(at)[part]));
            quantile(all, 0.8).unwrap_or(255.0) as f32
        });
        [f32::max, f32::max, f32::max, f32::min, f32::min, f32::min]
            .iter()
            .fold(blocks, |blocks, pick| blocks.filtered(|a, b, c| pick(pick(a, b), c)))
    });
    Grid::from_fn(picture.size, |at| match picture[at] {
        [0, 0, 0] => [255; 3],
        colour => [0, 1, 2].map(|part| {
            let paper = blocks[part].sample(centre(at) / f64::from(side)).max(40.0);
            (f32::from(colour[part]) / paper * 268.0) as u8
        }),
    })
}
