//! What a plane would cost. The cheapest one splits the cell.

use glam::Vec3A;

use super::{Group, Knife, Role};

/// The cost of a plane is counted in nodes. A polygon that it cuts adds about one more face.
const CUT_COST: f32 = 1.0;

/// A slanted plane leaves awkward cells, and the more so the higher up in the tree it is.
const SLANT_COST: f32 = 0.5;
const SLANT_COST_PER_PLANE: f32 = 0.03;

/// A wall that closes off the whole cell leaves no portal for vis to look through.
const WALL_BONUS_PER_PLANE: f32 = 0.1;

/// A hint is there to be cut along, before anything else can cut it up.
const CUT_HINT_COST: f32 = 1000.0;

/// A way to score planes. All but the first are there to be compared with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Heuristic {
    /// Weigh balance, cuts, slant and the wall's size together
    #[default]
    Standard,
    /// Cut as few walls as possible
    FewestCuts,
    /// Leave as many planes in front as behind
    Balance,
    /// Take the largest wall
    LargestWall,
    /// Take any plane, by a throw of dice that is the same in each run
    Random,
}

/// The cost of a plane, in its parts. A heuristic leaves at zero those that it does not weigh.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Score {
    /// For the planes that are left on each side.
    pub balance: f32,
    /// For the walls that are cut in two.
    pub cuts: f32,
    /// For not being square to an axis.
    pub slant: f32,
    /// A bonus, so never positive, for the wall that lies on the plane.
    pub wall: f32,
    /// For cutting through a hint.
    pub hints: f32,
    pub dice: f32,
}

impl Score {
    /// The sum of the parts, which is what planes are compared by.
    #[inline]
    pub fn total(&self) -> f32 {
        self.balance + self.cuts + self.slant + self.wall + self.hints + self.dice
    }

    /// Each part with its name.
    pub fn parts(&self) -> [(&'static str, f32); 6] {
        let Self { balance, cuts, slant, wall, hints, dice } = *self;
        [
            ("balance", balance),
            ("cuts", cuts),
            ("slant", slant),
            ("wall", wall),
            ("hints", hints),
            ("dice", dice),
        ]
    }
}

/// What a plane would do to a cell's polygons.
#[derive(Default)]
pub(super) struct Tally {
    /// Planes that would have polygons in front, and behind. Each needs a node there.
    pub planes: [u32; 2],
    pub cut_polygons: u32,
    cut_hints: u32,
}

impl Tally {
    pub fn new(groups: &[Group], knife: &Knife, own: Option<u32>) -> Self {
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

impl Heuristic {
    /// With the standard one first.
    pub const ALL: [Self; 5] =
        [Self::Standard, Self::FewestCuts, Self::Balance, Self::LargestWall, Self::Random];

    /// A word or two, for a table.
    pub fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::FewestCuts => "fewest cuts",
            Self::Balance => "balance",
            Self::LargestWall => "largest wall",
            Self::Random => "random",
        }
    }

    /// One sentence on how it scores.
    pub fn about(self) -> &'static str {
        match self {
            Self::Standard => {
                "A plane pays for the planes it leaves on each side, for each wall it cuts and for \
                 a slant, and earns a bonus for a wall that closes off the cell."
            }
            Self::FewestCuts => "A plane pays 1 for each wall that it cuts in two.",
            Self::Balance => "A plane pays 1 for each plane more on one side than on the other.",
            Self::LargestWall => "A plane earns 1 for each 64 by 64 units of wall that lie on it.",
            Self::Random => "A plane pays what the dice say, which is the same in each run.",
        }
    }

    /// The cost of cutting a cell with so many `planes`, whose polygons fill a box of this `size`.
    /// `wall` is the group that lies on the knife.
    #[inline]
    pub(super) fn score(
        self,
        tally: &Tally,
        planes: usize,
        size: Vec3A,
        knife: &Knife,
        wall: Option<&Group>,
    ) -> Score {
        let mut score = Score::default();
        let [front, back] = tally.planes;
        match self {
            Self::Standard => score = standard(tally, planes as f32, size, knife, wall),
            Self::FewestCuts => score.cuts = tally.cut_polygons as f32,
            Self::Balance => score.balance = front.abs_diff(back) as f32,
            Self::LargestWall => score.wall = wall.map_or(0.0, |wall| -wall.area / (64.0 * 64.0)),
            Self::Random => {
                let numbers = knife.half_normal.extend(knife.dist).to_array().map(f32::to_bits);
                score.dice = throw(numbers.into_iter().chain([planes as u32]));
            }
        }
        if wall.is_none_or(|wall| wall.role != Role::Hint) {
            score.hints = CUT_HINT_COST * tally.cut_hints as f32;
        }
        score
    }
}

#[inline]
fn standard(tally: &Tally, planes: f32, size: Vec3A, knife: &Knife, wall: Option<&Group>) -> Score {
    // A subtree grows a little faster than its planes do, so even halves are the cheapest.
    let subtree = |count: u32| count as f32 * (count as f32 / planes).sqrt().sqrt();
    let closes_off = |wall: &Group| {
        let section = size.element_product() / (2.0 * knife.half_normal.abs().dot(size));
        (wall.area / section).min(1.0)
    };
    Score {
        balance: subtree(tally.planes[0]) + subtree(tally.planes[1]),
        cuts: CUT_COST * tally.cut_polygons as f32,
        slant: if knife.axial { 0.0 } else { SLANT_COST + SLANT_COST_PER_PLANE * planes },
        wall: wall.map_or(0.0, |wall| -WALL_BONUS_PER_PLANE * planes * closes_off(wall)),
        ..Score::default()
    }
}

/// A number from 0 to 100 that depends only on `seeds`, and so not on the order of the threads.
fn throw(seeds: impl Iterator<Item = u32>) -> f32 {
    let next = |state: u64, seed| fastrand::Rng::with_seed(state ^ u64::from(seed)).u64(..);
    fastrand::Rng::with_seed(seeds.fold(0, next)).f32() * 100.0
}
