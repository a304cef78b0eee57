//! Little-endian records whose layout is written down once, for reading and writing alike.
//!
//! A record hands each of its fields in turn to a [`Stream`], which either fills it in or takes a
//! copy. The formats differ mostly in the width of a field, and the stream knows which is in use.

use glam::Vec3;
use world::{Bounds, Layout};

use super::format::{Format, Size};

pub(super) trait Record: Default {
    fn fields(&mut self, stream: &mut impl Stream);
}

pub(super) trait Stream: Sized {
    fn format(&self) -> Format;

    fn bytes<const N: usize>(&mut self, bytes: &mut [u8; N]);

    fn is_quake1(&self) -> bool {
        self.format().layout() == Layout::Quake1
    }

    /// A field that is the same in every format.
    fn plain(&mut self, field: &mut impl Record) {
        field.fields(self);
    }

    /// A field that has only 16 bits in the smaller formats.
    fn index(&mut self, field: &mut u32) {
        if self.format().is_large() {
            return self.plain(field);
        }
        let mut short = *field as u16;
        self.plain(&mut short);
        *field = short.into();
    }

    /// An [`index`](Self::index) that can be negative.
    fn signed(&mut self, field: &mut i32) {
        if self.format().is_large() {
            return self.plain(field);
        }
        let mut short = *field as i16;
        self.plain(&mut short);
        *field = short.into();
    }

    /// A box, which the smaller formats round outwards to 16 bits.
    fn bounds(&mut self, [min, max]: &mut [Vec3; 2]) {
        if self.format().size() == Size::Large {
            self.plain(min);
            return self.plain(max);
        }
        let mut shorts =
            [min.floor(), max.ceil()].map(|corner| corner.to_array().map(|it| it as i16));
        self.plain(&mut shorts);
        [*min, *max] = shorts.map(|corner| Vec3::from(corner.map(f32::from)));
    }
}

/// The corners of a box as a file holds them: an empty one is a point.
pub(super) fn corners(bounds: Bounds) -> [Vec3; 2] {
    if bounds.is_empty() { [Vec3::ZERO; 2] } else { [bounds.min, bounds.max] }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Record for $number {
            #[inline]
            fn fields(&mut self, stream: &mut impl Stream) {
                let mut bytes = self.to_le_bytes();
                stream.bytes(&mut bytes);
                *self = Self::from_le_bytes(bytes);
            }
        }
    )*};
}

numbers!(u16, i16, u32, i32, f32);

impl<T: Record, const N: usize> Record for [T; N]
where
    Self: Default,
{
    fn fields(&mut self, stream: &mut impl Stream) {
        self.iter_mut().for_each(|item| item.fields(stream));
    }
}

impl Record for Vec3 {
    fn fields(&mut self, stream: &mut impl Stream) {
        stream.plain(AsMut::<[f32; 3]>::as_mut(self));
    }
}

pub(super) struct Reader<'a> {
    rest: &'a [u8],
    format: Format,
    ran_out: bool,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8], format: Format) -> Self {
        Self { rest: bytes, format, ran_out: false }
    }

    /// `None` if too few bytes are left.
    pub fn next<T: Record>(&mut self) -> Option<T> {
        let mut record = T::default();
        record.fields(self);
        (!self.ran_out).then_some(record)
    }

    pub fn take(&mut self, len: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..len)
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }
}

impl Stream for Reader<'_> {
    fn format(&self) -> Format {
        self.format
    }

    #[inline]
    fn bytes<const N: usize>(&mut self, bytes: &mut [u8; N]) {
        match self.rest.split_first_chunk() {
            Some((first, rest)) => (*bytes, self.rest) = (*first, rest),
            None => self.ran_out = true,
        }
    }
}

struct Writer<'a>(&'a mut Vec<u8>, Format);

impl Stream for Writer<'_> {
    fn format(&self) -> Format {
        self.1
    }

    #[inline]
    fn bytes<const N: usize>(&mut self, bytes: &mut [u8; N]) {
        self.0.extend_from_slice(bytes);
    }
}

pub(super) fn append<T: Record>(
    bytes: &mut Vec<u8>,
    format: Format,
    records: impl IntoIterator<Item = T>,
) {
    let mut writer = Writer(bytes, format);
    records.into_iter().for_each(|mut record| record.fields(&mut writer));
}

pub(super) fn size<T: Record>(format: Format) -> usize {
    let mut bytes = Vec::new();
    append(&mut bytes, format, [T::default()]);
    bytes.len()
}
