//! Arithmetic on 16 colours at once.
//!
//! A colour is `0xTTRRGGBB`, where `TT` is how transparent it is: so an opaque texel is a finished
//! pixel as it stands. To multiply, red and blue go to the halves of one lane, and green to another.

use fearless_simd::prelude::*;
use fearless_simd::{u16x32, u32x16};

use super::Kernel;

pub(crate) const RGB: u32 = 0x00FF_FFFF;

pub(crate) const fn pack([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

/// Colours with 16 bits for each channel.
#[derive(Clone, Copy)]
pub(crate) struct Wide<K: Kernel> {
    pub red_blue: u16x32<K>,
    pub green: u16x32<K>,
}

impl<K: Kernel> Wide<K> {
    #[inline(always)]
    pub fn new(colors: u32x16<K>) -> Self {
        Self { red_blue: (colors & 0x00FF_00FF).bitcast(), green: ((colors >> 8) & 0xFF).bitcast() }
    }

    /// Keeps the top byte too, in the spare half of green's lane.
    #[inline(always)]
    pub fn with_top_byte(colors: u32x16<K>) -> Self {
        Self { green: ((colors >> 8) & 0x00FF_00FF).bitcast(), ..Self::new(colors) }
    }

    /// Each channel must be under 256.
    #[inline(always)]
    fn narrow(self) -> u32x16<K> {
        (self.red_blue | (self.green << 8)).bitcast()
    }

    /// `self * (whole - part) + other * part`, lane by lane.
    #[inline(always)]
    pub fn weigh(self, other: Self, part: u32x16<K>, whole: u16) -> Self {
        let theirs: u16x32<K> = (part | (part << 16)).bitcast();
        let ours = u16x32::splat(part.simd, whole) - theirs;
        Self {
            red_blue: self.red_blue * ours + other.red_blue * theirs,
            green: self.green * ours + other.green * theirs,
        }
    }

    #[inline(always)]
    pub fn shifted_down(self, bits: u32) -> Self {
        Self { red_blue: self.red_blue >> bits, green: self.green >> bits }
    }
}

/// `colors` under `light`, in which 128 leaves a colour as it is and 255 doubles it.
#[inline(always)]
pub(crate) fn lit<K: Kernel>(colors: u32x16<K>, light: Wide<K>) -> u32x16<K> {
    let Wide { red_blue, green } = Wide::new(colors);
    let red_blue = ((red_blue * light.red_blue + 64) >> 7).min(255);
    let green = ((green * light.green + 64) >> 7).min(255);
    Wide { red_blue, green }.narrow()
}

/// `over` laid on `under`, with `opacity` from 0 to 256.
#[inline(always)]
pub(crate) fn mix<K: Kernel>(under: u32x16<K>, over: u32x16<K>, opacity: u32x16<K>) -> u32x16<K> {
    Wide::new(under).weigh(Wide::new(over), opacity, 256).shifted_down(8).narrow()
}

/// `over` added to `under`, with `opacity` from 0 to 256.
#[inline(always)]
pub(crate) fn add<K: Kernel>(under: u32x16<K>, over: u32x16<K>, opacity: u32x16<K>) -> u32x16<K> {
    let glow = mix(u32x16::splat(under.simd, 0), over, opacity);
    under.to_bytes().saturating_add(glow.to_bytes()).bitcast()
}

/// Adds `amount` 256ths of `c (1 - c)` to each channel, which leaves black and white as they are.
#[inline(always)]
pub(crate) fn lifted<K: Kernel>(colors: u32x16<K>, amount: u16) -> u32x16<K> {
    let Wide { red_blue, green } = Wide::new(colors);
    let white = u16x32::splat(colors.simd, 255);
    Wide {
        red_blue: red_blue + ((((red_blue * (white - red_blue)) >> 8) * amount) >> 8),
        green: green + ((((green * (white - green)) >> 8) * amount) >> 8),
    }
    .narrow()
}
