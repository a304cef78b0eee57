//! Chooses the plane that cuts a cell, and divides the cell's polygons by it.

use glam::{DVec3, Vec3A};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use world::{DPlane, Side, Split, Winding};

use crate::epsilon::ON_PLANE;

/// The cost of a plane is counted in nodes. A polygon that it cuts adds about one more face.
const CUT_COST: f32 = 1.0;

/// A slanted plane leaves awkward cells, and the more so the higher up in the tree it is.
const SLANT_COST: f32 = 0.5;
const SLANT_COST_PER_PLANE: f32 = 0.03;

/// A wall that closes off the whole cell leaves no portal for vis to look through.
const WALL_BONUS_PER_PLANE: f32 = 0.1;

/// A hint is there to be cut along, before anything else can cut it up.
const CUT_HINT_COST: f32 = 1000.0;

/// With more planes than this in a cell, [`halving_planes`] are tried as well.
const MANY_PLANES: usize = 24;

/// Boxes are `f32` for speed. A polygon whose box crosses a plane by less is not counted as cut.
const BOX_SLACK: f32 = 0.05;

/// What a polygon is to the tree. All hints and structure are used up before any detail is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Hint,
    Structure,
    Detail,
}

/// A polygon that the tree must have a node for.
pub struct Polygon {
    pub plane: DPlane,
    pub winding: Winding,
    pub role: Role,
}

/// How many planes are tried for each node.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// For a tree that is thrown away.
    Rough = 2,
    /// For a tree that only has to be small.
    Fair = 6,
    /// For the tree that vis and every frame will walk.
    Good = 20,
}

/// The distinct planes of a tree's polygons.
pub struct Planes(Vec<DPlane>);

/// The polygons within one cell, sorted by plane.
pub struct Splitters(Vec<Piece>);

struct Piece {
    min: Vec3A,
    max: Vec3A,
    winding: Box<Winding>,
    plane: u32,
    area: f32,
    role: Role,
}

/// The pieces on one plane.
struct Group<'a> {
    pieces: &'a [Piece],
    min: Vec3A,
    max: Vec3A,
    area: f32,
    role: Role,
}

pub struct Choice {
    pub plane: DPlane,
    /// Its number, unless no polygon lies on it.
    number: Option<u32>,
    /// A point of the plane among the polygons.
    pub place: DVec3,
    /// There was only detail to choose from.
    pub detail: bool,
}

impl Piece {
    fn new(winding: Box<Winding>, plane: u32, role: Role) -> Self {
        let bounds = winding.bounds();
        let (min, max) = (bounds.min.as_vec3a(), bounds.max.as_vec3a());
        Self { min, max, area: winding.area() as f32, winding, plane, role }
    }
}

impl<'a> Group<'a> {
    fn new(pieces: &'a [Piece]) -> Self {
        let mut group =
            Self { pieces, min: Vec3A::MAX, max: Vec3A::MIN, area: 0.0, role: Role::Detail };
        for piece in pieces {
            (group.min, group.max) = (group.min.min(piece.min), group.max.max(piece.max));
            group.area += piece.area;
            group.role = group.role.min(piece.role);
        }
        group
    }

    fn plane(&self) -> u32 {
        self.pieces[0].plane
    }
}

/// A plane, made ready to be held against many boxes.
struct Knife {
    plane: DPlane,
    half_normal: Vec3A,
    dist: f32,
    axial: bool,
}

impl Knife {
    fn new(plane: DPlane) -> Self {
        let half_normal = plane.normal.as_vec3a() * 0.5;
        Self { plane, half_normal, dist: plane.dist as f32, axial: plane.axis().is_some() }
    }

    /// The least and the greatest distance of any point of a box.
    #[inline]
    fn distances(&self, min: Vec3A, max: Vec3A) -> (f32, f32) {
        let middle = self.half_normal.dot(min + max) - self.dist;
        let reach = self.half_normal.abs().dot(max - min);
        (middle - reach, middle + reach)
    }

    /// Whether a box reaches in front of the plane, and behind it.
    #[inline]
    fn box_sides(&self, min: Vec3A, max: Vec3A) -> (bool, bool) {
        let (least, most) = self.distances(min, max);
        (most > BOX_SLACK, least < -BOX_SLACK)
    }

    fn piece_sides(&self, piece: &Piece) -> (bool, bool) {
        match self.box_sides(piece.min, piece.max) {
            (true, true) if !self.axial => match piece.winding.side(&self.plane, ON_PLANE) {
                Side::Front => (true, false),
                Side::Back => (false, true),
                Side::On => (false, false),
                Side::Both => (true, true),
            },
            sides => sides,
        }
    }
}

/// What a plane would do to a cell's polygons.
#[derive(Default)]
struct Tally {
    /// Planes that would have polygons in front, and behind. Each needs a node there.
    planes: [u32; 2],
    cut_polygons: u32,
    cut_hints: u32,
}

impl Tally {
    fn new(groups: &[Group], knife: &Knife, own: Option<u32>) -> Self {
        let mut tally = Self::default();
        for group in groups.iter().filter(|group| Some(group.plane()) != own) {
            let (mut front, mut back) = knife.box_sides(group.min, group.max);
            if front && back {
                (front, back) = (false, false);
                for piece in group.pieces {
                    let sides = knife.piece_sides(piece);
                    (front, back) = (front | sides.0, back | sides.1);
                    tally.cut_polygons += u32::from(sides.0 & sides.1);
                    tally.cut_hints += u32::from(sides.0 & sides.1 & (piece.role == Role::Hint));
                }
            }
            tally.planes[0] += u32::from(front);
            tally.planes[1] += u32::from(back);
        }
        tally
    }
}

/// What cutting `groups`, whose box has this `size`, would cost. `wall` is the group on the plane.
fn cost(groups: &[Group], size: Vec3A, knife: &Knife, wall: Option<&Group>) -> f32 {
    let tally = Tally::new(groups, knife, wall.map(Group::plane));
    let planes = groups.len() as f32;
    // A subtree grows a little faster than its planes do, so even halves are the cheapest.
    let subtree = |count: u32| count as f32 * (count as f32 / planes).sqrt().sqrt();
    let mut cost =
        subtree(tally.planes[0]) + subtree(tally.planes[1]) + CUT_COST * tally.cut_polygons as f32;
    if !knife.axial {
        cost += SLANT_COST + SLANT_COST_PER_PLANE * planes;
    }
    if let Some(wall) = wall {
        let section = size.element_product() / (2.0 * knife.half_normal.abs().dot(size));
        cost -= WALL_BONUS_PER_PLANE * planes * (wall.area / section).min(1.0);
    }
    if wall.is_none_or(|wall| wall.role != Role::Hint) {
        cost += CUT_HINT_COST * tally.cut_hints as f32;
    }
    cost
}

impl Splitters {
    pub fn new(polygons: Vec<Polygon>) -> (Planes, Self) {
        let mut planes = Vec::new();
        let mut numbers = FxHashMap::default();
        let pieces = polygons.into_iter().map(|Polygon { plane, winding, role }| {
            let plane = plane.upright();
            // Equal planes that round apart here are still found to lie on one node later.
            let key = ((plane.normal * 1e8).round().as_ivec3(), (plane.dist * 1e4).round() as i64);
            let number = *numbers.entry(key).or_insert_with(|| {
                planes.push(plane);
                planes.len() as u32 - 1
            });
            Piece::new(Box::new(winding), number, role)
        });
        let mut pieces: Vec<_> = pieces.collect();
        pieces.sort_by_key(|piece| piece.plane);
        (Planes(planes), Self(pieces))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The best plane to cut by, or `None` if there are no polygons left.
    pub fn choose(&self, planes: &Planes, effort: Effort) -> Option<Choice> {
        let groups: SmallVec<[Group; 8]> =
            self.0.chunk_by(|a, b| a.plane == b.plane).map(Group::new).collect();
        let detail = groups.iter().all(|group| group.role == Role::Detail);
        let mut walls: SmallVec<[&Group; 16]> =
            groups.iter().filter(|group| detail || group.role != Role::Detail).collect();
        let tries = effort as usize;
        if walls.len() > tries {
            // Large walls make the best splitters, so only the largest are tried.
            walls.select_nth_unstable_by(tries, |a, b| {
                a.role.cmp(&b.role).then(b.area.total_cmp(&a.area))
            });
            walls.truncate(tries);
        }
        let min = groups.iter().fold(Vec3A::MAX, |min, group| min.min(group.min));
        let size = groups.iter().fold(Vec3A::ONE, |size, group| size.max(group.max - min));
        let along_walls = walls.iter().map(|wall| (planes.0[wall.plane() as usize], Some(*wall)));
        let free = (groups.len() > MANY_PLANES).then(|| halving_planes(&groups, detail));
        let candidates = along_walls.chain(free.into_iter().flatten().map(|plane| (plane, None)));
        let only = groups.len() == 1;
        let scored = candidates.map(|(plane, wall)| {
            (if only { 0.0 } else { cost(&groups, size, &Knife::new(plane), wall) }, plane, wall)
        });
        let (_, plane, wall) = scored.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let place = wall.unwrap_or(&groups[0]).pieces[0].winding.center();
        let place = place - plane.normal * plane.distance(place);
        Some(Choice { plane, number: wall.map(Group::plane), place, detail })
    }

    /// The polygons in front of the chosen plane, and those behind. Those on it are used up.
    pub fn divide(self, choice: &Choice) -> [Self; 2] {
        let knife = Knife::new(choice.plane);
        let (mut fronts, mut backs) = (Vec::new(), Vec::new());
        for mut piece in self.0.into_iter().filter(|piece| Some(piece.plane) != choice.number) {
            let split = match knife.distances(piece.min, piece.max) {
                (least, _) if least > 1.0 => Split::Front,
                (_, most) if most < -1.0 => Split::Back,
                _ => piece.winding.split(&choice.plane, ON_PLANE),
            };
            match split {
                Split::Front => fronts.push(piece),
                Split::Back => backs.push(piece),
                Split::On => {}
                Split::Both { front, back } => {
                    fronts.push(Piece::new(Box::new(front), piece.plane, piece.role));
                    *piece.winding = back;
                    backs.push(Piece::new(piece.winding, piece.plane, piece.role));
                }
            }
        }
        [Self(fronts), Self(backs)]
    }
}

/// For each axis, a plane through a corner that has about half of the polygons on either side.
/// No polygon need lie on it. Such planes keep the tree shallow in a dome or on a landscape,
/// where every polygon has all the others in front of it or cuts through them.
fn halving_planes(groups: &[Group], detail: bool) -> impl Iterator<Item = DPlane> + use<> {
    const SAMPLES: usize = 63;
    let wanted = groups
        .iter()
        .flat_map(|group| group.pieces)
        .filter(|piece| detail || piece.role != Role::Detail);
    let count = wanted.clone().count();
    let mut sample: SmallVec<[&Piece; SAMPLES]> = wanted.step_by(count.div_ceil(SAMPLES)).collect();
    let planes = [0, 1, 2].map(|axis| {
        let middle = sample.len() / 2;
        sample.select_nth_unstable_by(middle, |a, b| a.min[axis].total_cmp(&b.min[axis]));
        let dist = sample[middle].winding.bounds().min[axis];
        // With a whole polygon on each side, both halves are sure to be smaller.
        let behind = sample.iter().any(|piece| piece.max[axis] < dist as f32 - 1.0);
        let ahead = sample.iter().any(|piece| piece.min[axis] > dist as f32 + 1.0);
        (behind && ahead).then(|| DPlane::new(DVec3::AXES[axis], dist + 0.0))
    });
    planes.into_iter().flatten()
}
