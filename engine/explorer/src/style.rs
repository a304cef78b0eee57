//! The explorer's colours. They are those of the handout, from Okabe and Ito's set for the
//! colour-blind, and each meaning also has a label, a pattern or a lightness of its own.

use explain::diagram;
use ui::{mix, pack};

pub(super) const FRONT: u32 = pack(diagram::FRONT);
pub(super) const BACK: u32 = pack(diagram::BACK);
pub(super) const CANDIDATE: u32 = pack(diagram::CANDIDATE);
pub(super) const CUT: u32 = pack(diagram::CUT);
pub(super) const PORTAL: u32 = pack(diagram::PORTAL);
/// What has been picked, and the plane that a step is about.
pub(super) const YELLOW: u32 = pack(diagram::YELLOW);
pub(super) const ORANGE: u32 = pack(diagram::ORANGE);
pub(super) const SKY: u32 = pack(diagram::SKY);
pub(super) const GREEN: u32 = pack(diagram::GREEN);
pub(super) const BLUE: u32 = pack(diagram::BLUE);
pub(super) const VERMILION: u32 = pack(diagram::VERMILION);
pub(super) const PURPLE: u32 = pack(diagram::PURPLE);
/// What has been ruled out.
pub(super) const DIM: u32 = 0x2A_2E_38;
/// Open space, where nothing else is said of it.
pub(super) const AIR: u32 = 0x59_62_76;
/// The ground of the plan and of the diagram.
pub(super) const GROUND: u32 = 0x18_1B_22;

/// For a pixel that is painted 0, 1, 2… times. Each is lighter than the last.
pub(super) const HEAT: [u32; 7] =
    [0x00_00_00, 0x1C_3C_78, 0x2E_6F_9E, 0x5F_9E_8F, 0xC4_A8_4A, 0xF5_D8_48, 0xFF_FB_E0];

/// For each mip level, the finest first.
pub(super) const MIPS: [u32; 4] = [YELLOW, ORANGE, GREEN, BLUE];

pub(super) fn leaf_color(number: usize) -> u32 {
    pack(diagram::leaf_color(number))
}

/// Black or white, whichever reads better on `ground`.
pub(super) fn ink_on(ground: u32) -> u32 {
    let [_, red, green, blue] = ground.to_be_bytes().map(u32::from);
    if 2 * red + 5 * green + blue > 8 * 118 { 0 } else { 0xFF_FF_FF }
}

/// A colour that is laid over a wall, a leaf in the plan or a part of the diagram.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Tint {
    pub color: u32,
    pub striped: bool,
}

impl Tint {
    pub const fn plain(color: u32) -> Self {
        Self { color, striped: false }
    }

    pub const fn striped(color: u32) -> Self {
        Self { color, striped: true }
    }

    /// Lays it on a run of pixels whose first is at (`x`, `y`).
    pub fn lay(self, x: i32, y: i32, pixels: &mut [u32], alpha: u8) {
        for (along, pixel) in (x + y..).zip(pixels) {
            let is_gap = self.striped && along & 8 != 0;
            *pixel = mix(*pixel, self.color, if is_gap { alpha / 3 } else { alpha });
        }
    }
}
