//! Grids of pixels, and the morphology that recognition is made of. Each operation takes time in
//! proportion to the number of pixels, whatever its radius.

mod distance;
mod pieces;
mod surround;

use std::ops::{Index, IndexMut};

use glam::{DVec2, IVec2};

pub(super) use pieces::{Piece, Sets};
pub(super) use surround::Surround;

pub(super) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// One of each pair of opposite neighbours.
pub(super) const AXES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::ONE, IVec2::new(1, -1)];

/// A value for each pixel. Pixel (x, y) covers the square from there to (x + 1, y + 1).
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Grid<T> {
    pub size: IVec2,
    pub cells: Vec<T>,
}

pub(super) type Mask = Grid<bool>;

pub(super) fn centre(pixel: IVec2) -> DVec2 {
    pixel.as_dvec2() + 0.5
}

/// The pixels from `min` up to but not including `max`, row by row.
pub(super) fn pixels_between(min: IVec2, max: IVec2) -> impl Iterator<Item = IVec2> {
    (min.y..max.y).flat_map(move |y| (min.x..max.x).map(move |x| IVec2::new(x, y)))
}

/// The pixels of a grid of `size` whose centres lie in a convex polygon.
pub(super) fn pixels_in(polygon: &[DVec2], size: IVec2) -> impl Iterator<Item = IVec2> {
    let min = polygon.iter().fold(DVec2::MAX, |min, &p| min.min(p)).floor().as_ivec2();
    let max = polygon.iter().fold(DVec2::MIN, |max, &p| max.max(p)).ceil().as_ivec2();
    let around = pixels_between(min.max(IVec2::ZERO), max.min(size));
    around.filter(|&pixel| super::shape::convex_contains(polygon, centre(pixel)))
}

/// The value that `share` of `values` lie below.
pub(super) fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    let rank = (values.len().checked_sub(1)? as f64 * share).round() as usize;
    Some(*values.select_nth_unstable_by(rank, f64::total_cmp).1)
}

/// The value that half of the weight lies below, of (value, weight) pairs.
pub(super) fn weighted_median(pairs: impl IntoIterator<Item = (f64, f64)>) -> Option<f64> {
    let mut pairs: Vec<(f64, f64)> = pairs.into_iter().collect();
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = pairs.iter().map(|pair| pair.1).sum::<f64>() / 2.0;
    pairs.into_iter().find_map(|(value, weight)| {
        left -= weight;
        (left <= 0.0).then_some(value)
    })
}

impl<T: Copy + Default> Grid<T> {
    pub fn new(size: IVec2) -> Self {
        Self { size, cells: vec![T::default(); size.element_product() as usize] }
    }

    pub fn from_fn(size: IVec2, mut value: impl FnMut(IVec2) -> T) -> Self {
        let mut cells = Vec::with_capacity(size.element_product() as usize);
        for y in 0..size.y {
            cells.extend((0..size.x).map(|x| value(IVec2::new(x, y))));
        }
        Self { size, cells }
    }

    pub fn pixels(&self) -> impl Iterator<Item = IVec2> + use<T> {
        pixels_between(IVec2::ZERO, self.size)
    }

    pub fn contains(&self, pixel: IVec2) -> bool {
        (pixel.x as u32) < self.size.x as u32 && (pixel.y as u32) < self.size.y as u32
    }

    pub fn is_on_border(&self, pixel: IVec2) -> bool {
        pixel.min_element() == 0 || (self.size - pixel).min_element() == 1
    }

    /// The default beyond the edge.
    pub fn get(&self, pixel: IVec2) -> T {
        if self.contains(pixel) { self[pixel] } else { T::default() }
    }

    /// The nearest pixel beyond the edge.
    pub fn clamped(&self, pixel: IVec2) -> T {
        self[pixel.clamp(IVec2::ZERO, self.size - 1)]
    }

    pub fn at(&self, point: DVec2) -> T {
        self.get(point.floor().as_ivec2())
    }

    pub fn map<U>(&self, f: impl Fn(T) -> U) -> Grid<U> {
        Grid { size: self.size, cells: self.cells.iter().map(|&cell| f(cell)).collect() }
    }

    pub fn zip<U: Copy, V>(&self, other: &Grid<U>, f: impl Fn(T, U) -> V) -> Grid<V> {
        let cells = self.cells.iter().zip(&other.cells).map(|(&a, &b)| f(a, b)).collect();
        Grid { size: self.size, cells }
    }

    /// With `margin` more pixels on each side, or fewer if it is negative.
    pub fn padded(&self, margin: i32) -> Self {
        Self::from_fn(self.size + 2 * margin, |pixel| self.get(pixel - margin))
    }

    /// Each pixel `factor` times as wide and high.
    pub fn enlarged(&self, factor: i32) -> Self {
        Self::from_fn(self.size * factor, |pixel| self[pixel / factor])
    }

    /// Sets the pixels whose centres lie in a convex polygon.
    pub fn fill(&mut self, polygon: &[DVec2], value: T) {
        pixels_in(polygon, self.size).for_each(|pixel| self[pixel] = value);
    }
}

impl<T: Copy + Default> Grid<T> {
    /// A value of each pixel, bilinear between their centres.
    pub fn sample_by<V>(&self, point: DVec2, value: impl Fn(T) -> V) -> V
    where
        V: std::ops::Add<Output = V> + std::ops::Mul<f32, Output = V>,
    {
        let corner = (point - 0.5).floor();
        let (t, pixel) = ((point - 0.5 - corner).as_vec2(), corner.as_ivec2());
        let row =
            |p| value(self.clamped(p)) * (1.0 - t.x) + value(self.clamped(p + IVec2::X)) * t.x;
        row(pixel) * (1.0 - t.y) + row(pixel + IVec2::Y) * t.y
    }
}

impl Grid<f32> {
    pub fn sample(&self, point: DVec2) -> f32 {
        self.sample_by(point, |value| value)
    }

    /// Each pixel made from the three along a row, and then from the three down a column.
    pub fn filtered(&self, f: impl Fn(f32, f32, f32) -> f32) -> Self {
        let pass = |grid: &Self, step: IVec2| {
            Self::from_fn(grid.size, |p| f(grid.clamped(p - step), grid[p], grid.clamped(p + step)))
        };
        pass(&pass(self, IVec2::X), IVec2::Y)
    }

    pub fn blurred(&self) -> Self {
        self.filtered(|a, b, c| (a + 2.0 * b + c) / 4.0)
    }
}

impl Mask {
    pub fn count(&self) -> usize {
        self.cells.iter().filter(|&&set| set).count()
    }

    pub fn set_pixels(&self) -> impl Iterator<Item = IVec2> {
        let width = self.size.x as usize;
        let set = self.cells.iter().enumerate().filter(|(_, set)| **set);
        set.map(move |(index, _)| IVec2::new((index % width) as i32, (index / width) as i32))
    }

    /// The pixels that are set in a convex polygon.
    pub fn within(&self, polygon: &[DVec2]) -> Vec<IVec2> {
        pixels_in(polygon, self.size).filter(|&pixel| self[pixel]).collect()
    }

    /// At `ratio` times the size. A hairline survives.
    pub fn scaled(&self, ratio: f64, size: IVec2) -> Self {
        let mut scaled = Self::from_fn(size, |pixel| self.at(centre(pixel) / ratio));
        let landed = self.set_pixels().map(|pixel| (centre(pixel) * ratio).as_ivec2());
        landed.filter(|pixel| pixel.cmplt(size).all()).for_each(|pixel| scaled[pixel] = true);
        scaled
    }

    pub fn inverted(&self) -> Self {
        self.map(|set| !set)
    }

    pub fn or(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a | b)
    }

    pub fn and(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a & b)
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }

    /// The corners of the box around all that is set.
    pub fn bounds(&self) -> Option<(IVec2, IVec2)> {
        let boxes = self.set_pixels().map(|pixel| (pixel, pixel + 1));
        boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// The longer side of [`Self::bounds`].
    pub fn span(&self) -> f64 {
        self.bounds().map_or(0.0, |(min, max)| f64::from((max - min).max_element()))
    }

    /// The share of the line from `a` to `b` that passes within `slack` of something set.
    pub fn coverage(&self, a: DVec2, b: DVec2, slack: f64) -> f64 {
        let across = (b - a).perp().normalize_or_zero();
        let (steps, reach) = (a.distance(b).ceil().max(1.0) as usize, (2.0 * slack) as i32);
        let covered = (0..steps).map(|step| a.lerp(b, (step as f64 + 0.5) / steps as f64));
        let near = |&p: &DVec2| (-reach..=reach).any(|k| self.at(p + across * f64::from(k) / 2.0));
        covered.filter(near).count() as f64 / steps as f64
    }

    /// How far it is from `from` along `direction` to something set, if no farther than `limit`.
    pub fn cast(&self, from: DVec2, direction: DVec2, limit: f64) -> Option<f64> {
        let distances = (0..=(2.0 * limit) as usize).map(|step| step as f64 / 2.0);
        distances.into_iter().find(|&distance| self.at(from + direction * distance))
    }
}

impl<T> Index<IVec2> for Grid<T> {
    type Output = T;
    fn index(&self, pixel: IVec2) -> &T {
        &self.cells[(pixel.y * self.size.x + pixel.x) as usize]
    }
}

impl<T> IndexMut<IVec2> for Grid<T> {
    fn index_mut(&mut self, pixel: IVec2) -> &mut T {
        &mut self.cells[(pixel.y * self.size.x + pixel.x) as usize]
    }
}
