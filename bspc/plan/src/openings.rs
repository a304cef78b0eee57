//! Doorways and windows: the gaps that a wall would fill if it ran on from where it ends.

use glam::DVec2;

use crate::raster::{Mask, centre};
use crate::shape::{self, Ring, band};

/// A gap in a wall, from the middle of one jamb to the middle of the other.
pub(crate) struct Opening {
    pub from: DVec2,
    pub to: DVec2,
    pub thickness: f64,
    /// Whether a line is drawn right across it.
    pub is_spanned: bool,
    pub is_window: bool,
}

impl Opening {
    /// Its outline, let into the wall by `overlap` at each end.
    pub fn outline(&self, overlap: f64) -> Ring {
        let along = (self.to - self.from).normalize_or_zero() * overlap;
        band(self.from - along, self.to + along, self.thickness / 2.0)
    }

    pub fn middle(&self) -> DVec2 {
        self.from.midpoint(self.to)
    }

    pub fn across(&self) -> DVec2 {
        (self.to - self.from).perp().normalize_or_zero()
    }
}

/// The openings that a mask shows. A bay or a corner window is several straight ones.
pub(crate) fn of_mask(mask: &Mask, walls: &Mask, is_window: bool, door: f64) -> Vec<Opening> {
    let mut open: Vec<Vec<DVec2>> =
        mask.pieces().iter().map(|piece| piece.pixels().map(centre).collect()).collect();
    let mut openings = Vec::new();
    while let Some(points) = open.pop() {
        let (mut from, mut to, reach) = shape::enclosing_band(&shape::hull(points.clone()));
        let (middle, length, mut thickness) =
            (from.midpoint(to), from.distance(to) + 1.0, 2.0 * reach + 1.0);
        let along = (to - from).normalize_or(DVec2::X);
        if length * thickness > 1.7 * points.len() as f64 && length > 0.8 * door {
            let halves: (Vec<_>, Vec<_>) =
                points.iter().partition(|&point| (point - middle).dot(along) < 0.0);
            open.extend([halves.0, halves.1]);
            continue;
        }
        // In a thick wall it can be deeper than it is wide.
        let jambs =
            |step: DVec2| [step, -step].iter().filter(|&step| walls.at(middle + step)).count();
        if jambs(along.perp() * (reach + 2.5)) > jambs(along * (length / 2.0 + 2.0))
            && 3.0 * thickness > length
        {
            (from, to, thickness) =
                (middle - along.perp() * reach, middle + along.perp() * reach, length);
        }
        // A hair's width of slant would show along the wall.
        let run = (to - from).abs();
        let skewed = run.cmplt(DVec2::new(run.y, run.x) * 0.1);
        let [from, to] = [from, to].map(|end| DVec2::select(skewed, middle, end));
        let opening = Opening { from, to, thickness, is_spanned: is_window, is_window };
        if from.distance(to) > 0.2 * door {
            openings.extend(opening.set_in(walls, door));
        }
    }
    openings
}

impl Opening {
    /// Moves each of its faces into line with a corner of the wall, if one is within `slack` of it.
    pub fn line_up(&mut self, corners: &[DVec2], slack: f64) {
        let (middle, across) = (self.middle(), self.across());
        let [front, back] = [0.5, -0.5].map(|side| {
            let own = [self.from, self.to].map(|end| end + across * side * self.thickness);
            let distance = |corner: &&DVec2| {
                own[0].distance_squared(**corner).min(own[1].distance_squared(**corner))
            };
            let nearest = corners.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
            nearest
                .filter(|it| distance(it) < slack * slack)
                .map_or(side * self.thickness, |it| (it - middle).dot(across))
        });
        if front - back > 0.5 * self.thickness {
            let shift = across * (front + back) / 2.0;
            (self.from, self.to, self.thickness) =
                (self.from + shift, self.to + shift, front - back);
        }
    }

    /// Reaching from jamb to jamb, and flush with the wall. A doorway with no jambs is none.
    fn set_in(mut self, walls: &Mask, door: f64) -> Option<Self> {
        let (along, across) = ((self.to - self.from).normalize_or_zero(), self.across());
        let reach = if self.is_window { 0.2 * door } else { 2.0 * door };
        let jamb = |end: DVec2, way: DVec2| {
            let casts = [0.0, -0.3, 0.3]
                .map(|aside| end + across * aside * self.thickness)
                .map(|from| (from, walls.cast(from, way, reach)));
            let (from, gone) = casts
                .into_iter()
                .filter_map(|(from, gone)| Some((from, gone?)))
                .min_by(|a, b| a.1.total_cmp(&b.1))?;
            Some((end + way * gone, from + way * (gone + 0.08 * door)))
        };
        let (Some(first), Some(last)) = (jamb(self.from, -along), jamb(self.to, along)) else {
            return self.is_window.then_some(self);
        };
        (self.from, self.to) = (first.0, last.0);
        let section = |(end, inside): (DVec2, DVec2)| {
            let face = |way: DVec2| {
                (0..(3.0 * self.thickness) as u32)
                    .map(|it| f64::from(it) / 2.0)
                    .find(|&it| !walls.at(inside + way * it))
            };
            let (front, back) = (face(across)?, face(-across)?);
            let is_alike = (0.4..1.2).contains(&((front + back) / self.thickness));
            is_alike
                .then(|| (front + back - 0.5, (inside - end).dot(across) + (front - back) / 2.0))
        };
        if let Some((thickness, aside)) =
            [first, last].into_iter().filter_map(section).min_by(|a, b| a.0.total_cmp(&b.0))
        {
            (self.from, self.to, self.thickness) =
                (self.from + across * aside, self.to + across * aside, thickness);
        }
        Some(self)
    }
}

/// Where a wall stops.
struct End {
    middle: DVec2,
    ahead: DVec2,
    thickness: f64,
}

/// The places where an outline turns back on itself around a solid.
fn ends(ring: &[DVec2]) -> impl Iterator<Item = End> {
    let end = move |first: usize, cap_edges: usize| {
        let at = |k: usize| ring[(first + k) % ring.len()];
        let edge = |k: usize| at(k + 1) - at(k);
        let (out, back) = (edge(0), edge(cap_edges + 1));
        let ahead = if out.length() > back.length() { out } else { -back }.try_normalize()?;
        let (a, b) = (at(1), at(cap_edges + 1));
        let thickness = ahead.perp_dot(b - a);
        let cap: f64 = (1..=cap_edges).map(|k| edge(k).length()).sum();
        let is_end = out.normalize_or_zero().dot(back.normalize_or_zero()) < -0.93
            && [0, cap_edges].iter().all(|&k| edge(k).perp_dot(edge(k + 1)) > 0.0)
            && cap < 1.7 * thickness
            && out.length().max(back.length()) > 0.7 * thickness;
        is_end.then(|| End { middle: a.midpoint(b), ahead, thickness })
    };
    (0..ring.len()).filter_map(move |first| (1..=4).find_map(|edges| end(first, edges)))
}

/// `rings` are the outlines of `walls`, and a usual door is `door` pixels wide.
pub(crate) fn find(
    rings: &[Ring],
    walls: &Mask,
    drawn: &Mask,
    door: f64,
    grain: f64,
) -> Vec<Opening> {
    // A pier or a block has no ends, however large it is.
    let walls = &walls.filter(|piece| !piece.is_compact());
    let is_on_wall = |end: &End| walls.at(end.middle - end.ahead * end.thickness / 2.0);
    let gaps = rings
        .iter()
        .flat_map(|ring| ends(ring))
        .filter(|end| end.thickness < 2.5 * door && is_on_wall(end));
    let mut gaps: Vec<Opening> =
        gaps.filter_map(|end| gap(&end, walls, drawn, door, grain)).collect();
    // Of two that cross or are the same, the shorter is the likelier.
    gaps.sort_by(|a, b| a.from.distance(a.to).total_cmp(&b.from.distance(b.to)));
    let mut taken = Mask::new(walls.size);
    gaps.retain(|gap| {
        let is_new =
            taken.coverage(gap.from.lerp(gap.to, 0.2), gap.from.lerp(gap.to, 0.8), 0.0) == 0.0;
        if is_new {
            taken.fill(&band(gap.from, gap.to, gap.thickness / 2.0 + grain), true);
        }
        is_new
    });
    gaps
}

fn gap(end: &End, walls: &Mask, drawn: &Mask, door: f64, grain: f64) -> Option<Opening> {
    let &End { middle, ahead, thickness } = end;
    let across = ahead.perp();
    let clear = 1.5 * grain + 0.15 * thickness;
    let reach = |offset: f64| {
        Some(clear + walls.cast(middle + ahead * clear + across * offset, ahead, 12.0 * door)?)
    };
    let mut reaches = [-0.3, 0.0, 0.3].map(|k| reach(k * thickness).unwrap_or(f64::MAX));
    reaches.sort_by(f64::total_cmp);
    let length = reaches[1];
    if length == f64::MAX || length < 0.25 * door || length - reaches[0] > thickness + grain {
        return None;
    }
    let to = middle + ahead * length;
    let is_spanned = drawn.coverage(middle, to, thickness / 2.0 + grain) > 0.93;
    let beside = thickness + 0.15 * door;
    let meets_face = [-beside, beside].iter().all(|&k| walls.at(to + ahead * grain + across * k));
    let doors = match (is_spanned, meets_face) {
        (_, true) if thickness > 0.5 * door => 0.0,
        (_, true) => 1.5,
        (true, false) => 12.0,
        (false, false) => 3.2,
    };
    (length <= doors * door).then_some(Opening {
        from: middle,
        to,
        thickness,
        is_spanned,
        is_window: false,
    })
}
