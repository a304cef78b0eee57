//! A portal as the sight lines of one octant meet it.
//!
//! The level is turned and mirrored so that every line of the octant runs towards +x, +y and +z. All that
//! follows rests on this: along a line, no coordinate ever falls.

use glam::{DMat3, DVec3};
use world::{DBounds, DPlane, Plane, Portal, Winding};

/// Corners that miss the grid by less than this miss it by rounding. Putting them back stops
/// slivers of sight from slipping between edges that are meant to be level with each other.
const GRID_NOISE: f64 = 1e-6;
const GRID: f64 = 256.0;

/// Narrower portals are widened to this, so that they keep a width in `f32`.
const MIN_WIDTH: f64 = 1.0 / 16.0;

/// An edge that strays less far from an axis is told well enough by the passage's box.
const MIN_SLANT: f64 = 2.0;

/// A smaller part of a normal is rounding noise.
const NORMAL_NOISE: f64 = 1e-12;

/// A way of looking down one axis at the other two: `(up, along, depth)`, or `(i, j, k)` for short.
pub(super) type Side = (usize, usize, usize);

pub(super) const SIDES: [Side; 6] =
    [(0, 1, 2), (0, 2, 1), (1, 0, 2), (1, 2, 0), (2, 0, 1), (2, 1, 0)];

/// A value for each side, as `[up][along]`. The diagonal is not used.
pub(super) type Sides<T> = [[T; 3]; 3];

/// A portal, with one of the two ways through it.
pub(super) struct Passage {
    pub portal: u32,
    pub from: u32,
    pub to: u32,
    /// Faces the way through.
    pub plane: Plane,
    /// The axis that it most nearly faces along.
    pub axis: u8,
    pub min: [f32; 3],
    pub max: [f32; 3],
    /// `None` if it faces exactly along its axis.
    pub tilt: Option<Box<Tilt>>,
    /// Those of its edges that run along no axis, as planes square to it that face out.
    pub edges: Box<[Plane]>,
}

/// The plane of a passage that is not axial.
pub(super) struct Tilt {
    pub normal: [f32; 3],
    /// The coordinate on the passage's axis is `rise · (u, v) + offset`, where `u` and `v` are the
    /// coordinates on the next two.
    pub rise: [f32; 2],
    pub offset: f32,
    /// The most that rounding can move that coordinate.
    pub margin: f32,
}

impl Passage {
    /// The ways through a portal that lines can take, if `frame` turns them towards +x, +y and +z.
    /// Its slanted edges are moved out by `edge_slack`, or left out if there is none.
    pub fn through(
        (number, portal): (u32, &Portal),
        frame: DMat3,
        edge_slack: Option<f32>,
    ) -> impl Iterator<Item = Self> {
        let normal = frame * portal.plane.normal;
        let noise = normal.abs().cmplt(DVec3::splat(NORMAL_NOISE));
        let plane = DPlane::new(DVec3::select(noise, DVec3::ZERO, normal), portal.plane.dist);
        let [front, back] = portal.clusters;
        let ways = [([back, front], plane), ([front, back], plane.flipped())].into_iter();
        ways.filter(|(_, plane)| plane.normal.max_element() > 0.0).map(move |(clusters, plane)| {
            let winding = portal.winding.iter().map(|&point| frame * point).collect();
            let edges = edge_slack.map(|slack| slanted_edges(&winding, plane.normal, slack));
            Self::new(number, clusters, plane, &winding, edges.unwrap_or_default())
        })
    }

    fn new(
        portal: u32,
        [from, to]: [u32; 2],
        plane: DPlane,
        winding: &Winding,
        edges: Box<[Plane]>,
    ) -> Self {
        let DPlane { normal, dist } = plane;
        let axis = normal.abs().max_position();
        let [k, u, v] = axes(axis as u8);
        let DBounds { mut min, mut max } = winding.bounds();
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
        Self { portal, from, to, plane: plane.as_f32(), axis: axis as u8, min, max, tilt, edges }
    }

    /// A point `[up, along]` that every line through the passage passes above, seen from that side.
    pub fn sill(&self, (up, along, depth): Side) -> [f32; 2] {
        let (low, high) = (self.min, self.max);
        match &self.tilt {
            // Seen edge on, the passage climbs as the lines do: it is one of its ends, and not the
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

    /// Whether a line might leave by `next` the cluster that it came into by this passage.
    pub fn leads_to(&self, next: &Self) -> bool {
        let ahead = (0..3).all(|axis| next.max[axis] > self.min[axis]);
        ahead && next.plane.normal != -self.plane.normal && next.to != self.from
    }
}

/// The given axis, then the next two.
#[inline(always)]
pub(super) fn axes(axis: u8) -> [usize; 3] {
    let axis = usize::from(axis);
    [axis % 3, (axis + 1) % 3, (axis + 2) % 3]
}

fn slanted_edges(winding: &Winding, normal: DVec3, slack: f32) -> Box<[Plane]> {
    let strays = |edge: DVec3| edge.abs().cmpgt(DVec3::splat(MIN_SLANT)).bitmask().count_ones() > 1;
    let slanted = winding.edges().filter(|&(a, b)| strays(b - a));
    let plane = |(a, b): (DVec3, DVec3)| {
        let across = (b - a).cross(normal).normalize();
        let out = if across.dot(winding.center() - a) > 0.0 { -across } else { across };
        let reach = winding.iter().map(|&point| out.dot(point)).fold(f64::MIN, f64::max);
        DPlane::new(out, reach + f64::from(slack)).as_f32()
    };
    slanted.map(plane).collect()
}

fn snap(value: f64) -> f64 {
    let on_grid = (value * GRID).round_ties_even() / GRID;
    if (value - on_grid).abs() < GRID_NOISE { on_grid } else { value }
}

fn round_down(value: f64) -> f32 {
    let nearest = value as f32;
    if f64::from(nearest) > value { nearest.next_down() } else { nearest }
}
