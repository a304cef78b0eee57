//! The connected pieces of a mask.

use glam::{DVec2, IVec2};

use super::{Grid, Mask, SIDES, centre};
use crate::shape;

/// Disjoint sets of numbers.
pub(crate) struct Sets(Vec<u32>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// A new member, in a set of its own.
    pub fn add(&mut self) -> usize {
        self.0.push(self.0.len() as u32);
        self.0.len() - 1
    }

    pub fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    /// The lower of the two roots becomes the root of both.
    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b) as u32;
    }
}

/// The pixels of one row from `start` up to but not including `end`.
#[derive(Clone, Copy)]
struct Run {
    y: i32,
    start: i32,
    end: i32,
}

/// A set of pixels that hang together.
#[derive(Clone)]
pub(crate) struct Piece {
    runs: Vec<Run>,
    pub area: f64,
    pub min: IVec2,
    pub max: IVec2,
}

impl Piece {
    pub fn pixels(&self) -> impl Iterator<Item = IVec2> {
        self.runs.iter().flat_map(|run| (run.start..run.end).map(|x| IVec2::new(x, run.y)))
    }

    pub fn first(&self) -> IVec2 {
        IVec2::new(self.runs[0].start, self.runs[0].y)
    }

    /// The longer side of the box around it.
    pub fn span(&self) -> f64 {
        f64::from((self.max - self.min).max_element())
    }

    pub fn centre(&self) -> DVec2 {
        self.pixels().map(centre).sum::<DVec2>() / self.area
    }

    pub fn touches_border(&self, size: IVec2) -> bool {
        self.min.min_element() == 0 || (size - self.max).min_element() == 0
    }

    /// The length of its outline in `mask`, along the sides of pixels.
    pub fn perimeter(&self, mask: &Mask) -> f64 {
        let sides = |pixel: IVec2| SIDES.iter().filter(|&&side| !mask.get(pixel + side)).count();
        self.pixels().map(sides).sum::<usize>() as f64
    }

    /// The width of its widest place, given the depths of its mask.
    pub fn width(&self, depths: &Grid<f32>) -> f64 {
        2.0 * f64::from(self.pixels().map(|pixel| depths[pixel]).fold(0.0, f32::max))
    }

    /// The convex hull of the centres of its pixels.
    pub fn hull(&self) -> Vec<DVec2> {
        let ends = |run: &Run| [run.start, run.end - 1].map(|x| centre(IVec2::new(x, run.y)));
        shape::hull(self.runs.iter().flat_map(ends).collect())
    }

    /// The share of its hull that it fills: 1 for a bar or a disc, less for a letter.
    pub fn solidity(&self) -> f64 {
        let hull = self.hull();
        let rim: f64 = shape::edges(&hull).map(|(a, b)| (b - a).abs().max_element()).sum();
        // Pick's theorem, near enough: the number of pixels in the hull.
        self.area / (shape::area(&hull) + rim / 2.0 + 1.0)
    }

    /// Whether it is about as wide as it is long, .
    pub fn is_compact(&self) -> bool {
        self.area > 0.4 * self.span() * self.span()
    }

    pub fn paint<T: Copy>(&self, grid: &mut Grid<T>, value: T) {
        self.pixels().for_each(|pixel| grid[pixel] = value);
    }
}

impl Mask {
    /// Its pieces as ink: pixels that touch at a corner hang together.
    pub fn pieces(&self) -> Vec<Piece> {
        self.connect(1)
    }

    /// Its pieces as space: nothing passes where pixels touch only at a corner.
    pub fn spaces(&self) -> Vec<Piece> {
        self.connect(0)
    }

    pub fn of<'a>(size: IVec2, pieces: impl IntoIterator<Item = &'a Piece>) -> Self {
        let mut mask = Self::new(size);
        pieces.into_iter().for_each(|piece| piece.paint(&mut mask, true));
        mask
    }

    /// Those of its [`Self::pieces`] that pass a test.
    pub fn filter(&self, mut keep: impl FnMut(&Piece) -> bool) -> Self {
        Self::of(self.size, self.pieces().iter().filter(|piece| keep(piece)))
    }

    /// With those of its holes filled that pass a test.
    pub fn filled(&self, mut fill: impl FnMut(&Piece) -> bool) -> Self {
        let holes = self.inverted().spaces();
        let holes = holes.iter().filter(|hole| !hole.touches_border(self.size) && fill(hole));
        Self::of(self.size, holes).or(self)
    }

    fn connect(&self, slack: i32) -> Vec<Piece> {
        let runs = self.runs();
        let mut sets = Sets::new(runs.len());
        let mut above = 0;
        for (index, run) in runs.iter().enumerate() {
            while (runs[above].y, runs[above].end + slack) <= (run.y - 1, run.start) {
                above += 1;
            }
            let touches = |other: &&Run| other.y == run.y - 1 && other.start < run.end + slack;
            let count = runs[above..].iter().take_while(touches).count();
            (above..above + count).for_each(|other| sets.join(other, index));
        }
        let mut pieces: Vec<Piece> = Vec::new();
        let mut piece_of = vec![0; runs.len()];
        for (index, &run) in runs.iter().enumerate() {
            let root = sets.root(index);
            if root == index {
                piece_of[root] = pieces.len();
                pieces.push(Piece {
                    runs: Vec::new(),
                    area: 0.0,
                    min: IVec2::MAX,
                    max: IVec2::MIN,
                });
            }
            let piece = &mut pieces[piece_of[root]];
            piece.runs.push(run);
            piece.area += f64::from(run.end - run.start);
            piece.min = piece.min.min(IVec2::new(run.start, run.y));
            piece.max = piece.max.max(IVec2::new(run.end, run.y + 1));
        }
        pieces
    }

    fn runs(&self) -> Vec<Run> {
        let mut runs = Vec::new();
        for (y, row) in (0..).zip(self.cells.chunks(self.size.x as usize)) {
            let mut start = 0;
            for alike in row.chunk_by(|a, b| a == b) {
                let end = start + alike.len() as i32;
                runs.extend(alike[0].then_some(Run { y, start, end }));
                start = end;
            }
        }
        runs
    }
}

impl Grid<u32> {
    /// One more than the index of the piece that each pixel is in; 0 where it is in none.
    pub fn labels(size: IVec2, pieces: &[Piece]) -> Self {
        let mut labels = Self::new(size);
        (1..).zip(pieces).for_each(|(label, piece)| piece.paint(&mut labels, label));
        labels
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diagonal_line_is_one_piece_and_parts_the_space() {
        let line = Mask::from_fn(IVec2::splat(9), |p| p.x == p.y);
        assert_eq!(line.pieces().len(), 1);
        let areas: Vec<f64> = line.inverted().spaces().iter().map(|space| space.area).collect();
        assert_eq!(areas, [36.0, 36.0]);
    }
}
