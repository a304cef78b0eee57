//! QuakeC's values, which are untyped words, and typed names for the places that hold them.

use std::marker::PhantomData;

use glam::Vec3;

/// An entity's number, as the game has it. It may name none: see `Entities::checked`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct EntityId(pub u32);

impl EntityId {
    pub const WORLD: Self = Self(0);
    pub const PLAYER: Self = Self(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where a string starts among all strings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct StringId(pub u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FunctionId(pub u32);

impl FunctionId {
    pub const NONE: Self = Self(0);
}

/// What can be read from, and written to, the start of some words.
pub(crate) trait Value: Copy {
    fn read(words: &[u32]) -> Self;
    fn write(self, words: &mut [u32]);
}

macro_rules! one_word {
    ($($kind:ty: $from_word:expr, $to_word:expr;)*) => {$(
        impl Value for $kind {
            #[inline(always)]
            fn read(words: &[u32]) -> Self {
                $from_word(words[0])
            }

            #[inline(always)]
            fn write(self, words: &mut [u32]) {
                words[0] = $to_word(self);
            }
        }
    )*};
}

one_word! {
    u32: u32::from, u32::from;
    f32: f32::from_bits, f32::to_bits;
    bool: |word| f32::from_bits(word) != 0.0, |truth| f32::from(truth).to_bits();
    EntityId: EntityId, |id: EntityId| id.0;
    StringId: StringId, |id: StringId| id.0;
    FunctionId: FunctionId, |id: FunctionId| id.0;
}

impl Value for Vec3 {
    #[inline(always)]
    fn read(words: &[u32]) -> Self {
        let words = &words[..3];
        Self::new(f32::from_bits(words[0]), f32::from_bits(words[1]), f32::from_bits(words[2]))
    }

    #[inline(always)]
    fn write(self, words: &mut [u32]) {
        let words = &mut words[..3];
        (words[0], words[1], words[2]) = (self.x.to_bits(), self.y.to_bits(), self.z.to_bits());
    }
}

impl<const N: usize> Value for [f32; N] {
    fn read(words: &[u32]) -> Self {
        std::array::from_fn(|at| f32::from_bits(words[at]))
    }

    fn write(self, words: &mut [u32]) {
        words[..N].copy_from_slice(&self.map(f32::to_bits));
    }
}

/// The place of a `T` in each entity.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field<T>(pub(super) usize, PhantomData<T>);

impl<T> Field<T> {
    pub(super) const fn at(offset: usize) -> Self {
        Self(offset, PhantomData)
    }
}

/// The place of a `T` among the globals.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Global<T>(pub(super) usize, PhantomData<T>);

impl<T> Global<T> {
    pub(super) const fn at(offset: usize) -> Self {
        Self(offset, PhantomData)
    }
}
