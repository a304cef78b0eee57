//! The light in the air: a grid of points, kept in an octree so that solid space costs nothing.

use glam::{IVec3, Vec3};

use crate::Span;

/// Compilers make five to ten levels. A tree that goes on has a loop.
const MAX_DEPTH: usize = 32;

/// BSPX's `LIGHTGRID_OCTREE`. A point that the tables do not lead to counts as inside a wall.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LightGrid {
    /// Where the point (0, 0, 0) is.
    pub origin: Vec3,
    /// The distance between points, along each axis.
    pub step: Vec3,
    /// The number of points along each axis.
    pub size: IVec3,
    pub root: GridChild,
    pub nodes: Vec<GridNode>,
    pub blocks: Vec<GridBlock>,
    /// The lights of each point of each block. `None` inside a wall.
    pub points: Vec<Option<Span<GridLight>>>,
    pub lights: Vec<GridLight>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GridChild {
    /// All of it is inside walls.
    #[default]
    Solid,
    Node(u32),
    Block(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub struct GridNode {
    pub middle: IVec3,
    /// A point's child is 4 if its x is not below the middle's, plus 2 for y and 1 for z.
    pub children: [GridChild; 8],
}

/// A box of points.
#[derive(Clone, Debug, PartialEq)]
pub struct GridBlock {
    pub min: IVec3,
    pub size: IVec3,
    /// Where they start in `points`: along x first, then y, then z.
    pub first: u32,
}

/// The light of one style at one point, on the scale of a luxel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridLight {
    pub style: u8,
    pub color: [u8; 3],
}

impl LightGrid {
    /// The light at `place`, blended from those of the eight points around it that are in the open.
    /// `brightness` says how much of a style counts. `None` if all eight are inside walls.
    pub fn light_at(&self, place: Vec3, brightness: impl Fn(u8) -> f32) -> Option<Vec3> {
        let place = ((place - self.origin) / self.step).max(Vec3::ZERO);
        let place = place.min(self.size.as_vec3() - 1.0);
        let (mut sum, mut total) = (Vec3::ZERO, 0.0);
        for corner in 0..8 {
            let point =
                place.floor() + IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2).as_vec3();
            let Some(lights) = self.point(point.as_ivec3()) else { continue };
            // Even the farthest has a little say, in case it is the only one in the open.
            let share = (1.0 - (point - place).abs()).element_product().max(1e-6);
            for light in lights {
                sum += Vec3::from(light.color.map(f32::from)) * brightness(light.style) * share;
            }
            total += share;
        }
        (total > 0.0).then(|| sum / total)
    }

    /// The lights of one point. `None` if it is inside a wall or outside the grid.
    pub fn point(&self, point: IVec3) -> Option<&[GridLight]> {
        let block = self.block_of(point)?;
        let (within, size) = (point.saturating_sub(block.min), block.size);
        if within.min_element() < 0 || within.cmpge(size).any() {
            return None;
        }
        let (within, size) = (within.as_u64vec3(), size.as_u64vec3());
        let index = (within.z * size.y + within.y).checked_mul(size.x)?.checked_add(within.x)?;
        let index = usize::try_from(index).ok()?.checked_add(block.first as usize)?;
        self.lights.get((*self.points.get(index)?)?.range())
    }

    fn block_of(&self, point: IVec3) -> Option<&GridBlock> {
        let mut at = self.root;
        for _ in 0..MAX_DEPTH {
            let node = match at {
                GridChild::Solid => return None,
                GridChild::Block(block) => return self.blocks.get(block as usize),
                GridChild::Node(node) => self.nodes.get(node as usize)?,
            };
            let [x, y, z] = <[bool; 3]>::from(point.cmpge(node.middle)).map(usize::from);
            at = node.children[4 * x + 2 * y + z];
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn light_is_blended_from_the_points_in_the_open() {
        let grey = |style, value| GridLight { style, color: [value; 3] };
        let grid = LightGrid {
            origin: Vec3::X * 100.0,
            step: Vec3::splat(32.0),
            size: IVec3::new(4, 1, 1),
            root: GridChild::Block(0),
            nodes: Vec::new(),
            blocks: vec![GridBlock { min: IVec3::ZERO, size: IVec3::new(4, 1, 1), first: 0 }],
            points: vec![Some(Span::new(0, 1)), Some(Span::new(1, 2)), None, None],
            lights: vec![grey(0, 40), grey(0, 80), grey(5, 20)],
        };
        let at = |x| grid.light_at(Vec3::X * x, |style| if style == 0 { 1.0 } else { 2.0 });
        assert_eq!(at(108.0), Some(Vec3::splat(0.75 * 40.0 + 0.25 * 120.0)));
        assert_eq!(at(156.0), Some(Vec3::splat(120.0)));
        assert_eq!(at(170.0), None);
    }
}
