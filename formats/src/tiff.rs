//! TIFF with a colour table, which the `image` crate refuses. It does read the same file when that
//! is relabelled as 8-bit grey, and the greys are then the packed indices.

use image::{GrayImage, Rgb, RgbImage};

const WIDTH: u32 = 256;
const BITS: u32 = 258;
const PHOTOMETRIC: u32 = 262;
const SAMPLES: u32 = 277;
const COLOR_MAP: u32 = 320;
const TILE_WIDTH: u32 = 322;
const SHORT: u32 = 3;
const BLACK_IS_ZERO: u32 = 1;
const PALETTE: u32 = 3;

pub(crate) struct Indexed {
    /// The file, relabelled.
    pub as_grey: Vec<u8>,
    pub width: u32,
    bits: u32,
    colors: Vec<[u8; 3]>,
}

/// Where a number lies in the file, and how many bytes it has.
type Field = (usize, usize);

impl Indexed {
    /// `None` unless the first picture in `bytes` is indexed.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let big_endian = bytes.starts_with(b"MM");
        let shift = |len: usize, byte: usize| 8 * if big_endian { len - 1 - byte } else { byte };
        let number = |(at, len): Field| -> Option<u32> {
            let field = bytes.get(at..)?.get(..len)?.iter().enumerate();
            Some(field.map(|(byte, &value)| u32::from(value) << shift(len, byte)).sum())
        };
        let directory = number((4, 4))? as usize;
        let entries = (0..number((directory, 2))? as usize).map(|at| directory + 2 + 12 * at);
        let entry = |tag| entries.clone().find(|&at| number((at, 2)) == Some(tag));
        let field = |tag| -> Option<Field> {
            let at = entry(tag)?;
            Some((at + 8, if number((at + 2, 2))? == SHORT { 2 } else { 4 }))
        };
        let value = |tag| number(field(tag)?);

        let (width, bits) = (value(WIDTH)?, value(BITS)?);
        if value(PHOTOMETRIC)? != PALETTE
            || value(SAMPLES).is_some_and(|samples| samples != 1)
            || ![1, 2, 4, 8].contains(&bits)
        {
            return None;
        }
        // All the reds come first, then the greens and the blues, each in 16 bits.
        let table = number((entry(COLOR_MAP)? + 8, 4))? as usize;
        let color = |index: usize| {
            let channel = |channel: usize| number((table + 2 * ((channel << bits) + index), 2));
            Some([channel(0)?, channel(1)?, channel(2)?].map(|level| (level >> 8) as u8))
        };
        let colors = (0..1 << bits).map(color).collect::<Option<_>>()?;

        let packed = |tag| value(tag).map(|pixels| (tag, pixels.div_ceil(8 / bits)));
        let labels = [(PHOTOMETRIC, BLACK_IS_ZERO), (BITS, 8)].into_iter();
        let mut as_grey = bytes.to_vec();
        for (tag, new) in labels.chain(packed(WIDTH)).chain(packed(TILE_WIDTH)) {
            let (at, len) = field(tag)?;
            (0..len).for_each(|byte| as_grey[at + byte] = (new >> shift(len, byte)) as u8);
        }
        Some(Self { as_grey, width, bits, colors })
    }

    pub fn paint(&self, packed: &GrayImage) -> RgbImage {
        let in_byte = 8 / self.bits;
        RgbImage::from_fn(self.width, packed.height(), |x, y| {
            let byte = packed.get_pixel_checked(x / in_byte, y).map_or(0, |grey| grey[0]);
            let index = byte << (x % in_byte * self.bits) >> (8 - self.bits);
            Rgb(self.colors[usize::from(index)])
        })
    }
}
