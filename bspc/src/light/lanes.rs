//! Sixteen samples or rays at a time.
//!
//! No kernel fuses a multiply with an add, so every instruction set rounds alike.

use std::ops::{Add, Mul, Sub};

use fearless_simd::{f32x16, mask32x16, prelude::*};
use glam::{Vec3, Vec3A, Vec4};

pub const LANES: usize = 16;

/// One number for each lane, in memory.
pub type Lanes = [f32; LANES];

/// A set of lanes, one bit each.
pub type LaneSet = u32;

/// The set of the first `count` lanes.
pub fn first_lanes(count: usize) -> LaneSet {
    (1 << count) - 1
}

/// The numbers of the lanes in `set`.
#[inline(always)]
pub fn each_lane(mut set: LaneSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (set != 0).then(|| set.trailing_zeros() as usize % LANES);
        set &= set.wrapping_sub(1);
        lane
    })
}

/// One vector for each lane, in memory.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Vectors(pub [Lanes; 3]);

impl Vectors {
    /// Lanes past the last of `vectors` repeat the first, which keeps their bounds tight.
    #[inline]
    pub fn new(vectors: impl IntoIterator<Item = Vec3>) -> Self {
        let mut vectors = vectors.into_iter();
        let first = vectors.next().unwrap_or_default();
        let mut all = Self([[first.x; LANES], [first.y; LANES], [first.z; LANES]]);
        (1..LANES).zip(vectors).for_each(|(lane, vector)| all.set(lane, vector));
        all
    }

    #[inline]
    pub fn get(&self, lane: usize) -> Vec3 {
        Vec3::new(self.0[0][lane], self.0[1][lane], self.0[2][lane])
    }

    #[inline]
    pub fn set(&mut self, lane: usize, vector: Vec3) {
        (self.0[0][lane], self.0[1][lane], self.0[2][lane]) = vector.into();
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Wide3<S> {
        Wide3 { x: load(simd, &self.0[0]), y: load(simd, &self.0[1]), z: load(simd, &self.0[2]) }
    }
}

/// One number for each lane, in registers.
pub type Wide<S> = f32x16<S>;

#[inline(always)]
pub fn load<S: Simd>(simd: S, lanes: &Lanes) -> Wide<S> {
    Wide::load_array_ref(simd, lanes)
}

#[inline(always)]
pub fn lanes_of<S: Simd>(mask: mask32x16<S>) -> LaneSet {
    mask.to_bitmask() as LaneSet
}

/// `inside` in the lanes of `set`, and `outside` in the others.
#[inline(always)]
pub fn choose<S: Simd>(set: LaneSet, inside: Wide<S>, outside: Wide<S>) -> Wide<S> {
    mask32x16::from_bitmask(inside.simd, set.into()).select(inside, outside)
}

/// `value` in the lanes of `set`, and zero in the others.
#[inline(always)]
pub fn only<S: Simd>(set: LaneSet, value: Wide<S>) -> Wide<S> {
    choose(set, value, Wide::splat(value.simd, 0.0))
}

/// One vector for each lane, in registers.
#[derive(Clone, Copy)]
pub struct Wide3<S: Simd> {
    pub x: Wide<S>,
    pub y: Wide<S>,
    pub z: Wide<S>,
}

impl<S: Simd> Wide3<S> {
    #[inline(always)]
    pub fn splat(simd: S, vector: Vec3) -> Self {
        let Vec3 { x, y, z } = vector;
        Self { x: Wide::splat(simd, x), y: Wide::splat(simd, y), z: Wide::splat(simd, z) }
    }

    #[inline(always)]
    pub fn store(self) -> Vectors {
        Vectors([self.x.to_array(), self.y.to_array(), self.z.to_array()])
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Wide<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The dot product of each lane with one vector.
    #[inline(always)]
    pub fn along(self, direction: Vec3) -> Wide<S> {
        self.x * direction.x + self.y * direction.y + self.z * direction.z
    }

    /// How far each point is in front of a plane, which has its distance in `w`.
    #[inline(always)]
    pub fn above(self, plane: &Vec4) -> Wide<S> {
        let [x, y, z, dist] = plane.as_ref();
        (self.x * *x + self.y * *y) + (self.z * *z - *dist)
    }

    /// The corners of the box around all lanes.
    #[inline(always)]
    pub fn span(self) -> [Vec3A; 2] {
        [
            Vec3A::new(self.x.reduce_min(), self.y.reduce_min(), self.z.reduce_min()),
            Vec3A::new(self.x.reduce_max(), self.y.reduce_max(), self.z.reduce_max()),
        ]
    }
}

impl<S: Simd> Add for Wide3<S> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<S: Simd> Sub for Wide3<S> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<S: Simd> Mul<Wide<S>> for Wide3<S> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, scale: Wide<S>) -> Self {
        Self { x: self.x * scale, y: self.y * scale, z: self.z * scale }
    }
}
