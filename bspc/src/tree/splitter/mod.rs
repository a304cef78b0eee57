//! Chooses the plane that cuts a cell, and divides the cell's polygons by it.

mod notes;
mod recipe;
mod score;

use glam::{DVec3, IVec3, Vec3A};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use world::{DPlane, Side, Split, Winding};

use self::notes::seam;
pub use self::notes::{Candidate, Notes, Reason, Wall};
pub use self::recipe::{Pick, Recipe};
use self::score::Tally;
pub use self::score::{Heuristic, Score};
use crate::epsilon::ON_PLANE;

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

/// What a plane is chosen by.
#[derive(Clone, Copy)]
pub struct Rule<'a> {
    pub effort: Effort,
    pub heuristic: Heuristic,
    /// A plane to take, whatever its score.
    pub pick: Option<&'a Pick>,
}

impl Choice {
    /// A plane that was not chosen by looking at polygons.
    pub fn along(plane: DPlane, place: DVec3) -> Self {
        Self { plane, number: None, place, detail: false }
    }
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

    fn largest(&self) -> Option<Winding> {
        let largest = self.pieces.iter().max_by(|a, b| a.area.total_cmp(&b.area));
        largest.map(|piece| (*piece.winding).clone())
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

impl Splitters {
    pub fn new(polygons: Vec<Polygon>) -> (Planes, Self) {
        let mut planes = Vec::new();
        let mut numbers = FxHashMap::default();
        let pieces = polygons.into_iter().map(|Polygon { plane, winding, role }| {
            let plane = plane.upright();
            let number = *numbers.entry(plane_key(plane)).or_insert_with(|| {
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
    pub fn choose(
        &self,
        planes: &Planes,
        rule: Rule,
        mut notes: Option<&mut Notes>,
    ) -> Option<Choice> {
        let groups: SmallVec<[Group; 8]> =
            self.0.chunk_by(|a, b| a.plane == b.plane).map(Group::new).collect();
        let detail = groups.iter().all(|group| group.role == Role::Detail);
        let mut walls: SmallVec<[&Group; 16]> =
            groups.iter().filter(|group| detail || group.role != Role::Detail).collect();
        let tries = rule.effort as usize;
        if walls.len() > tries {
            // Large walls make the best splitters, so only the largest are tried.
            walls.select_nth_unstable_by(tries, |a, b| {
                a.role.cmp(&b.role).then(b.area.total_cmp(&a.area))
            });
            walls.truncate(tries);
        }
        let min = groups.iter().fold(Vec3A::MAX, |min, group| min.min(group.min));
        let size = groups.iter().fold(Vec3A::ONE, |size, group| size.max(group.max - min));
        let plane_of = |wall: &Group| planes.0[wall.plane() as usize];
        let along_walls = walls.iter().map(|wall| (plane_of(wall), Some(*wall)));
        let free = (groups.len() > MANY_PLANES).then(|| halving_planes(&groups, detail));
        let candidates = along_walls.chain(free.into_iter().flatten().map(|plane| (plane, None)));
        let mut weigh = |plane: DPlane, wall: Option<&Group>| {
            if groups.len() == 1 && notes.is_none() {
                return 0.0;
            }
            let knife = Knife::new(plane);
            let tally = Tally::new(&groups, &knife, wall.map(Group::plane));
            let score = rule.heuristic.score(&tally, groups.len(), size, &knife, wall);
            if let Some(Notes { candidates, .. }) = notes.as_deref_mut()
                && !candidates.iter().any(|known| known.plane == plane)
            {
                let ([front, back], cuts) = (tally.planes, tally.cut_polygons);
                let wall = wall.and_then(Group::largest);
                candidates.push(Candidate { plane, wall, front, back, cuts, score });
            }
            score.total()
        };
        let scored = candidates.map(|(plane, wall)| (weigh(plane, wall), plane, wall));
        let (_, mut plane, mut wall) = scored.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let (cheapest, mut reason) = (plane, Reason::Cheapest);
        if let Some(&Pick { plane: pick, asked, .. }) = rule.pick {
            let upright = pick.upright();
            wall = groups.iter().find(|group| plane_key(plane_of(group)) == plane_key(upright));
            plane = if upright == pick { wall.map_or(pick, plane_of) } else { pick };
            weigh(plane, wall);
            if asked || plane != cheapest {
                reason = if asked { Reason::Picked } else { Reason::Kept };
            }
        }
        if let Some(notes) = notes {
            (notes.walls, notes.reason) = (self.len(), reason);
        }
        let place = wall.unwrap_or(&groups[0]).pieces[0].winding.center();
        let place = place - plane.normal * plane.distance(place);
        Some(Choice { plane, number: wall.map(Group::plane), place, detail })
    }

    /// The polygons in front of the chosen plane, and those behind. Those on it are used up.
    pub fn divide(self, choice: &Choice, mut notes: Option<&mut Notes>) -> [Self; 2] {
        let knife = Knife::new(choice.plane);
        let (mut fronts, mut backs) = (Vec::new(), Vec::new());
        for mut piece in self.0 {
            let split = match knife.distances(piece.min, piece.max) {
                _ if Some(piece.plane) == choice.number => Split::On,
                (least, _) if least > 1.0 => Split::Front,
                (_, most) if most < -1.0 => Split::Back,
                _ => piece.winding.split(&choice.plane, ON_PLANE),
            };
            match split {
                Split::Front => fronts.push(piece),
                Split::Back => backs.push(piece),
                Split::On => {
                    if let Some(notes) = &mut notes {
                        notes.used.push(*piece.winding);
                    }
                }
                Split::Both { front, back } => {
                    if let Some(notes) = &mut notes {
                        notes.cuts.push(seam(&front, &choice.plane));
                    }
                    fronts.push(Piece::new(Box::new(front), piece.plane, piece.role));
                    *piece.winding = back;
                    backs.push(Piece::new(piece.winding, piece.plane, piece.role));
                }
            }
        }
        [Self(fronts), Self(backs)]
    }

    pub fn walls(&self, planes: &Planes) -> Vec<Wall> {
        let wall = |piece: &Piece| {
            let (plane, winding) = (planes.0[piece.plane as usize], (*piece.winding).clone());
            let faces_front = winding.area_vector().dot(plane.normal) >= 0.0;
            Wall { plane: if faces_front { plane } else { plane.flipped() }, winding }
        };
        self.0.iter().map(wall).collect()
    }
}

/// Equal planes that round apart here are still found to lie on one node later.
fn plane_key(plane: DPlane) -> (IVec3, i64) {
    ((plane.normal * 1e8).round().as_ivec3(), (plane.dist * 1e4).round() as i64)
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
