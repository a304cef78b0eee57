//! A portal as the sight lines of one octant meet it.
//!
//! The level is mirrored so that every line of the octant runs towards +x, +y and +z. All that
//! follows rests on this: along a line, no coordinate ever falls.

use glam::DVec3;
use world::{DBounds, Portal};

/// Corners that miss the grid by less than this miss it by rounding. Putting them back stops
/// slivers of sight from slipping between edges that are meant to be level with each other.
const GRID_NOISE: f64 = 1e-6;
const GRID: f64 = 256.0;

/// Narrower portals are widened to this, so that they keep a width in `f32`.
const MIN_WIDTH: f64 = 1.0 / 16.0;

/// A smaller part of a normal is rounding noise.
const NORMAL_NOISE: f64 = 1e-12;

/// A way of looking down one axis at the other two: `(up, along, depth)`, or `(i, j, k)` for short.
pub(super) type Side = (usize, usize, usize);

pub(super) const SIDES: [Side; 6] =
    [(0, 1, 2), (0, 2, 1), (1, 0, 2), (1, 2, 0), (2, 0, 1), (2, 1, 0)];

/// A value for each side, as `[up][along]`. The diagonal is not used.
pub(super) type Sides<T> = [[T; 3]; 3];

/// A portal, with one of the two ways through it.
pub(super) struct Gate {
    pub from: u32,
    pub to: u32,
    /// The axis that it most nearly faces along.
    pub axis: u8,
    pub min: [f32; 3],
    pub max: [f32; 3],
    /// `None` if it faces exactly along its axis.
    pub tilt: Option<Box<Tilt>>,
}

/// The plane of a gate that is not axial.
pub(super) struct Tilt {
    /// Points the way through.
    pub normal: [f32; 3],
    /// The coordinate on the gate's axis is `rise · (u, v) + offset`, where `u` and `v` are the
    /// coordinates on the next two.
    pub rise: [f32; 2],
    pub offset: f32,
    /// The most that rounding can move that coordinate.
    pub margin: f32,
}

impl Gate {
    /// The ways through `portal` that lines with the signs of `octant` can take.
    pub fn through(portal: &Portal, octant: DVec3) -> impl Iterator<Item = Self> {
        let [front, back] = portal.clusters;
        [(back, front, 1.0), (front, back, -1.0)].into_iter().filter_map(move |(from, to, sign)| {
            let normal = portal.plane.normal * octant * sign;
            let noise = normal.abs().cmplt(DVec3::splat(NORMAL_NOISE));
            let normal = DVec3::select(noise, DVec3::ZERO, normal);
            let points = portal.winding.iter().map(|&point| point * octant);
            (normal.max_element() > 0.0)
                .then(|| Self::new(from, to, normal, portal.plane.dist * sign, points))
        })
    }

    fn new(
        from: u32,
        to: u32,
        normal: DVec3,
        dist: f64,
        points: impl Iterator<Item = DVec3>,
    ) -> Self {
        let axis = normal.abs().max_position();
        let [k, u, v] = axes(axis as u8);
        let DBounds { mut min, mut max } = DBounds::around(points);
        for across in [u, v] {
            let widen = (MIN_WIDTH - (max[across] - min[across])).max(0.0) / 2.0;
            min[across] = snap(min[across]) - widen;
            max[across] = snap(max[across]) + widen;
        }
        let rise = [-normal[u] / normal[k], -normal[v] / normal[k]];
        let offset = dist / normal[k];
        let mut tilt = None;
        if rise == [0.0; 2] {
            (min[k], max[k]) = (offset, offset);
        } else {
            let reach = min.abs().max(max.abs()).element_sum() + offset.abs();
            let margin = 4.0 * f64::from(f32::EPSILON) * reach + GRID_NOISE;
            (min[k], max[k]) = (min[k] - MIN_WIDTH / 2.0, max[k] + MIN_WIDTH / 2.0);
            tilt = Some(Box::new(Tilt {
                normal: normal.as_vec3().into(),
                rise: rise.map(|rise| rise as f32),
                offset: offset as f32,
                margin: margin as f32,
            }));
        }
        let min = min.to_array().map(round_down);
        let max = max.to_array().map(|max| -round_down(-max));
        Self { from, to, axis: axis as u8, min, max, tilt }
    }

    /// A point `[up, along]` that every line through the gate passes above, seen from that side.
    pub fn sill(&self, (up, along, depth): Side) -> [f32; 2] {
        let (low, high) = (self.min, self.max);
        match &self.tilt {
            // Seen edge on, the gate climbs as the lines do: it is one of its ends, and not the
            // corner of its box, that they all pass above.
            Some(tilt)
                if tilt.normal[depth] == 0.0 && tilt.normal[up] * tilt.normal[along] < 0.0 =>
            {
                let slack = 2.0 * MIN_WIDTH as f32 + tilt.margin;
                if tilt.normal[up] > 0.0 {
                    [high[up] - slack, high[along]]
                } else {
                    [low[up], low[along] + slack]
                }
            }
            _ => [low[up], high[along]],
        }
    }

    /// Whether a line might leave by `next` the cluster that it came into by this gate.
    pub fn leads_to(&self, next: &Self) -> bool {
        let ahead = (0..3).all(|axis| next.max[axis] > self.min[axis]);
        let turns_back = match (&self.tilt, &next.tilt) {
            (Some(ours), Some(theirs)) => ours.normal == theirs.normal.map(|part| -part),
            _ => false,
        };
        ahead && !turns_back && next.to != self.from
    }
}

/// The given axis, then the next two.
#[inline(always)]
pub(super) fn axes(axis: u8) -> [usize; 3] {
    let axis = usize::from(axis);
    [axis % 3, (axis + 1) % 3, (axis + 2) % 3]
}

fn snap(value: f64) -> f64 {
    let on_grid = (value * GRID).round_ties_even() / GRID;
    if (value - on_grid).abs() < GRID_NOISE { on_grid } else { value }
}

fn round_down(value: f64) -> f32 {
    let nearest = value as f32;
    if f64::from(nearest) > value { nearest.next_down() } else { nearest }
}
