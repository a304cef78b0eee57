//! True-colour pictures: skins, billboards and the sides of a sky box.

use crate::kernel::Texels;
use crate::kernel::color::RGB;

/// A picture with its mip levels, ready to be drawn. Make it once, and keep it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    mips: Vec<Mip>,
    has_holes: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Mip {
    width: usize,
    height: usize,
    colors: Vec<u32>,
}

impl Picture {
    /// Takes red, green, blue and alpha for each pixel, row by row from the top. One of more than
    /// 2048 pixels a side is halved until it is not; one with no pixels is grey. In a skin, pixels
    /// of less than half alpha are holes.
    ///
    /// # Panics
    /// If `rgba` is not `width * height * 4` bytes long.
    pub fn new(width: u32, height: u32, rgba: &[u8]) -> Self {
        let (width, height) = (width as usize, height as usize);
        assert_eq!(rgba.len(), width * height * 4, "a picture needs four bytes for each pixel");
        let pack = |&[r, g, b, alpha]: &[u8; 4]| u32::from_be_bytes([!alpha, r, g, b]);
        let full = match rgba.as_chunks().0 {
            [] => Mip { width: 1, height: 1, colors: vec![0x80_8080] },
            pixels => Mip { width, height, colors: pixels.iter().map(pack).collect() },
        };
        let has_holes = full.colors.iter().any(|color| color >> 31 != 0);
        let mips = std::iter::successors(Some(full), Mip::halved);
        let mips = mips.filter(|mip| mip.width.max(mip.height) <= Texels::MAX_SIDE).collect();
        Self { mips, has_holes }
    }

    pub(crate) fn made_opaque(mut self) -> Self {
        self.mips.iter_mut().flat_map(|mip| &mut mip.colors).for_each(|color| *color &= RGB);
        Self { has_holes: false, ..self }
    }

    #[inline]
    pub(crate) fn has_holes(&self) -> bool {
        self.has_holes
    }

    /// A mip level, or the last if there are not so many.
    #[inline]
    pub(crate) fn texels(&self, mip: usize) -> Texels<'_> {
        let Mip { width, height, ref colors } = self.mips[mip.min(self.mips.len() - 1)];
        Texels { data: colors, stride: width, width, height }
    }
}

impl Mip {
    fn halved(&self) -> Option<Self> {
        let (width, height) = (self.width.div_ceil(2), self.height.div_ceil(2));
        let at = |x: usize, y: usize| {
            self.colors[y.min(self.height - 1) * self.width + x.min(self.width - 1)]
        };
        let block = |x, y| [at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)];
        let colors = (0..width * height).map(|n| average(block(n % width * 2, n / width * 2)));
        (self.colors.len() > 1).then(|| Self { width, height, colors: colors.collect() })
    }
}

/// Weighs by opacity, so that the colour of a hole does not bleed into its rim.
fn average(colors: [u32; 4]) -> u32 {
    let colors = colors.map(u32::to_be_bytes);
    let weights = colors.map(|[transparency, ..]| 256 - u32::from(transparency));
    let total: u32 = weights.iter().sum();
    let channel = |n: usize| {
        let sum: u32 = colors.iter().zip(weights).map(|(c, w)| u32::from(c[n]) * w).sum();
        ((sum + total / 2) / total) as u8
    };
    u32::from_be_bytes([(256 - total / 4) as u8, channel(1), channel(2), channel(3)])
}
