//! Noise and patterns that repeat with the texture, so that all that is drawn with them tiles.

use glam::{IVec2, Vec2, ivec2, vec2};

/// A place in a texture, in texels of its plain size from the top left corner.
#[derive(Clone, Copy)]
pub struct Spot {
    pub at: Vec2,
    pub size: Vec2,
}

/// The brick, board or pebble that a spot lies in.
pub struct Piece {
    /// A seed of its own.
    pub id: u32,
    /// From its centre to the spot.
    pub offset: Vec2,
    /// How far the spot is from its edge.
    pub edge: f32,
}

impl Piece {
    /// A number from -1 to 1 that is the same all over the piece.
    pub fn random(&self, seed: u32) -> f32 {
        signed(hash(self.id, ivec2(seed as i32, 0)))
    }
}

#[inline]
fn hash(seed: u32, cell: IVec2) -> u32 {
    let mut bits = (cell.x as u32).wrapping_mul(0x9E37_79B1)
        ^ (cell.y as u32).wrapping_mul(0x85EB_CA77)
        ^ seed.wrapping_add(1).wrapping_mul(0xC2B2_AE3D);
    bits = (bits ^ bits >> 15).wrapping_mul(0x2C1B_3C6D);
    (bits ^ bits >> 13).wrapping_mul(0x297A_2D39)
}

#[inline]
fn signed(bits: u32) -> f32 {
    bits as i32 as f32 / i32::MAX as f32
}

/// Rounds down, without the library call that `f32::floor` is on plain x86-64.
#[inline(always)]
fn floor(point: Vec2) -> IVec2 {
    const BIAS: i32 = 4096;
    (point + BIAS as f32).as_ivec2() - BIAS
}

/// Smooth noise from -1 to 1 with a lattice point at each whole number. `wrap` masks them.
#[inline(always)]
fn value_noise(seed: u32, point: Vec2, wrap: IVec2) -> f32 {
    let cell = floor(point);
    let within = point - cell.as_vec2();
    let blend = within * within * (3.0 - 2.0 * within);
    let corner = |x, y| signed(hash(seed, (cell + ivec2(x, y)) & wrap));
    let rows = vec2(corner(0, 0), corner(0, 1)).lerp(vec2(corner(1, 0), corner(1, 1)), blend.x);
    rows.x + (rows.y - rows.x) * blend.y
}

impl Spot {
    pub fn moved(self, by: Vec2) -> Self {
        Self { at: self.at + by, ..self }
    }

    /// The same spot with x and y changing places, to draw a pattern on its side.
    pub fn turned(self) -> Self {
        Self { at: vec2(self.at.y, self.at.x), size: vec2(self.size.y, self.size.x) }
    }

    /// Noise from -1 to 1 with bumps of `width` by `height`, which are powers of two.
    #[inline(always)]
    pub fn streaks(self, seed: u32, width: f32, height: f32) -> f32 {
        let bump = vec2(width, height);
        // Lattices that line up would show as a grid.
        let shift = vec2(0.37, 0.61) * (seed % 16) as f32;
        value_noise(seed, self.at / bump + shift, (self.size / bump).as_ivec2().max(IVec2::ONE) - 1)
    }

    #[inline(always)]
    pub fn noise(self, seed: u32, bump: f32) -> f32 {
        self.streaks(seed, bump, bump)
    }

    /// Octaves of noise, each half as large as the last and a little fainter.
    pub fn clouds(self, seed: u32, mut bump: f32, octaves: u32) -> f32 {
        let (mut sum, mut strength) = (0.0, 0.62);
        for octave in 0..octaves {
            sum += self.noise(seed.wrapping_add(octave * 101), bump) * strength;
            (bump, strength) = (bump * 0.5, strength * 0.6);
        }
        sum
    }

    pub fn warped(self, seed: u32, bump: f32, reach: f32) -> Self {
        self.moved(vec2(self.noise(seed, bump), self.noise(seed + 7, bump)) * reach)
    }

    /// From the centre of the square of a grid that the spot is in.
    pub fn in_grid(self, side: f32) -> Vec2 {
        self.at - (floor(self.at / side).as_vec2() + 0.5) * side
    }

    /// Courses of blocks. Each is moved along by `stagger` blocks from the one above, and each
    /// joint by up to `jitter` blocks at random.
    pub fn bond(self, block: Vec2, stagger: f32, jitter: f32) -> Piece {
        let count = (self.size / block + 0.5).as_ivec2();
        let row = floor(self.at / block).y;
        let course = row.rem_euclid(count.y);
        let along = self.at.x / block.x + stagger * course as f32;
        let id = |column: i32| hash(77, ivec2(column.rem_euclid(count.x), course));
        let joint = |column| column as f32 + jitter * signed(id(column));
        let guess = floor(Vec2::splat(along)).x;
        let column = guess - i32::from(along < joint(guess)) + i32::from(along >= joint(guess + 1));
        let (left, right) = (joint(column), joint(column + 1));
        let offset = vec2((along - (left + right) * 0.5) * block.x, self.at.y)
            - vec2(0.0, (row as f32 + 0.5) * block.y);
        let inside = vec2(right - left, 1.0) * block * 0.5 - offset.abs();
        Piece { id: id(column), offset, edge: inside.min_element() }
    }

    pub fn squares(self, side: f32) -> Piece {
        self.bond(Vec2::splat(side), 0.0, 0.0)
    }

    /// Voronoi cells, about `cell` in size, a power of two.
    pub fn pebbles(self, seed: u32, cell: Vec2) -> Piece {
        let (home, wrap) = (floor(self.at / cell), (self.size / cell).as_ivec2() - 1);
        let sites: [(u32, Vec2); 9] = std::array::from_fn(|i| {
            let square = home + ivec2(i as i32 % 3 - 1, i as i32 / 3 - 1);
            let id = hash(seed, square & wrap);
            let site = square.as_vec2() + 0.5 + vec2(signed(id), signed(id << 12)) * 0.42;
            (id, self.at / cell - site)
        });
        let nearer = |a: (u32, Vec2), b: (u32, Vec2)| {
            if b.1.length_squared() < a.1.length_squared() { b } else { a }
        };
        let (id, own) = sites.into_iter().fold(sites[0], nearer);
        let others = sites.iter().filter(|(_, other)| *other != own);
        let edges = others.map(|&(_, other)| (own + other).dot((other - own).normalize()) * 0.5);
        Piece { id, offset: own * cell, edge: edges.fold(1.0, f32::min) * cell.min_element() }
    }
}
