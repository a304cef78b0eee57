//! Distance transforms, and what follows from them: growing, shrinking and the width of strokes.

use glam::IVec2;
use rayon::prelude::*;

use super::{AXES, Grid, Mask};

/// The distance to what is nowhere: beyond any picture, and small enough to square.
const FAR: f32 = 1e5;

/// A pixel on the middle line of a stroke.
#[derive(Clone, Copy)]
pub(crate) struct Ridge {
    pub pixel: IVec2,
    pub width: f64,
}

impl Mask {
    /// How far the centre of each pixel is from that of the nearest one set. It is exact: down
    /// the columns first, then the lower envelope of their parabolas along each row.
    pub fn distances(&self) -> Grid<f32> {
        self.distances_up_to(FAR)
    }

    /// Exact up to `limit`, and some greater number beyond it.
    fn distances_up_to(&self, limit: f32) -> Grid<f32> {
        let mut field = self.column_distances();
        // The parabolas of the envelope: column, height there, and where it becomes the lowest.
        let rows = field.cells.par_chunks_mut(self.size.x as usize).with_min_len(64);
        rows.for_each_init(Vec::<(f64, f64, f64)>::new, |envelope, row| {
            envelope.clear();
            for (x, &rise) in row.iter().enumerate() {
                let buried = |x: usize| row.get(x) == Some(&0.0);
                if rise >= limit || (rise == 0.0 && buried(x.wrapping_sub(1)) && buried(x + 1)) {
                    continue;
                }
                let (x, height) = (x as f64, f64::from(rise).powi(2));
                let mut from = f64::MIN;
                while let Some(&(old_x, old_height, old_from)) = envelope.last() {
                    from = (height + x * x - old_height - old_x * old_x) / (2.0 * (x - old_x));
                    if from > old_from {
                        break;
                    }
                    envelope.pop();
                }
                envelope.push((x, height, from));
            }
            let mut lowest = 0;
            for (x, cell) in row.iter_mut().enumerate().filter(|(_, cell)| **cell > 0.0) {
                while envelope.get(lowest + 1).is_some_and(|next| next.2 <= x as f64) {
                    lowest += 1;
                }
                if let Some(&(column, height, _)) = envelope.get(lowest) {
                    *cell = (((x as f64 - column).powi(2) + height) as f32).sqrt();
                }
            }
        });
        field
    }

    fn column_distances(&self) -> Grid<f32> {
        let mut field = self.map(|set| if set { 0.0 } else { FAR });
        let relax = |before: &mut [f32], row: &mut [f32]| {
            row.iter_mut().zip(before).for_each(|(cell, other)| *cell = cell.min(*other + 1.0));
        };
        let width = self.size.x as usize;
        let starts = (1..self.size.y as usize).map(|y| y * width);
        for start in starts.clone() {
            let (above, row) = field.cells[start - width..start + width].split_at_mut(width);
            relax(above, row);
        }
        for start in starts.rev() {
            let (row, below) = field.cells[start - width..start + width].split_at_mut(width);
            relax(below, row);
        }
        field
    }

    /// How far each set pixel is from the nearest that is not set, or is beyond the edge.
    pub fn depths(&self) -> Grid<f32> {
        let field = self.inverted().distances();
        Grid::from_fn(self.size, |p| field[p].min((p + 1).min(self.size - p).min_element() as f32))
    }

    pub fn grown(&self, radius: f64) -> Self {
        self.distances_up_to(radius as f32 + 1.0).map(|distance| f64::from(distance) <= radius)
    }

    /// Grown by a square that reaches `reach` pixels each way, as walls are for the player's box.
    pub fn grown_square(&self, reach: i32) -> Self {
        let mut mask = self.column_distances().map(|distance| distance <= reach as f32);
        for row in mask.cells.chunks_mut(self.size.x as usize) {
            for _ in 0..2 {
                let mut left = 0;
                for cell in row.iter_mut() {
                    left = if *cell { reach + 1 } else { (left - 1).max(0) };
                    *cell = left > 0;
                }
                row.reverse();
            }
        }
        mask
    }

    /// What is at least `width` wide. Unlike a plain opening, it keeps its corners sharp.
    pub fn wider_than(&self, width: f64) -> Self {
        let radius = width / 2.0;
        let depths = self.depths();
        let is_deeper = |pixel: IVec2, than: f64| f64::from(depths.get(pixel)) > than;
        // The middle of a stroke of an odd width is half a pixel deeper than its radius.
        let core = Self::from_fn(self.size, |pixel| {
            let is_even = || AXES[..3].iter().all(|&step| is_deeper(pixel + step, radius));
            is_deeper(pixel, radius) && (is_deeper(pixel, radius + 0.5) || is_even())
        });
        let even = |p: IVec2| AXES[..3].iter().any(|&step| core.get(p - step));
        let core = Self::from_fn(self.size, |p| core[p] || is_deeper(p, radius) && even(p));
        let opened = core.grown(radius + 0.25).and(self);
        let touches = |p| AXES.iter().any(|&step| opened.get(p + step) || opened.get(p - step));
        let corners = self
            .minus(&opened)
            .filter(|rest| rest.span() <= 0.75 * width + 1.0 && rest.pixels().any(touches));
        opened.or(&corners)
    }

    /// With its gaps of up to `width` filled.
    pub fn closed(&self, width: f64) -> Self {
        let radius = width / 2.0;
        let margin = radius.ceil() as i32 + 1;
        let clear = self.padded(margin).grown(radius).inverted();
        clear.grown(radius).inverted().padded(-margin).or(self)
    }
}

impl Grid<f32> {
    /// The crests of a field of depths: about one pixel for each pixel of a stroke's length.
    pub fn ridges(&self) -> Vec<Ridge> {
        let ridge = |pixel: IVec2| {
            let depth = self[pixel];
            let across = AXES[..2].iter().map(|&s| (self.get(pixel - s), self.get(pixel + s)));
            let (before, after) = across.min_by(|a, b| (a.0 + a.1).total_cmp(&(b.0 + b.1)))?;
            let highest = |s: &IVec2| self.get(pixel - s).max(self.get(pixel + s)) < depth + 0.6;
            // A stroke of an even width has two middle pixels.
            let width = f64::from(depth + before.max(after));
            (depth > before && depth >= after && AXES.iter().all(highest))
                .then_some(Ridge { pixel, width })
        };
        self.pixels().filter(|&pixel| self[pixel] > 0.0).filter_map(ridge).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_and_square_growth_agree_with_brute_force() {
        let mut random = fastrand::Rng::with_seed(1);
        for density in [0.01, 0.2, 0.8] {
            let mask = Mask::from_fn(IVec2::new(37, 23), |_| random.f64() < density);
            let (distances, grown, round) =
                (mask.distances(), mask.grown_square(3), mask.grown(2.5));
            for pixel in mask.pixels() {
                let nearest = mask.set_pixels().map(|p| p.distance_squared(pixel)).min().unwrap();
                assert_eq!(distances[pixel], (nearest as f32).sqrt());
                let near = mask.set_pixels().any(|p| (p - pixel).abs().max_element() <= 3);
                assert_eq!(grown[pixel], near);
                assert_eq!(round[pixel], nearest <= 6);
            }
        }
    }

    #[test]
    fn a_ridge_has_the_width_of_its_stroke() {
        for width in 1..8 {
            let mask = Mask::from_fn(IVec2::new(100, 20), |p| (5..5 + width).contains(&p.y));
            let ridges = mask.depths().ridges();
            let right = ridges.iter().filter(|ridge| ridge.width == f64::from(width)).count();
            assert!((90..=100).contains(&right) && ridges.len() <= 104, "width {width}");
        }
    }
}
