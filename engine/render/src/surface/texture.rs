//! The level's indexed textures as colours, each made when it is first wanted.

use std::sync::OnceLock;

use world::{Id, Level, MIP_LEVELS, Palette, SurfaceFlags, Texture};

use super::{MIPS, SecondLook};
use crate::kernel::{TILE, Texels, color};

/// Marks a texel that light leaves as it is. Only [`Layout::ToLight`] has it.
pub(super) const UNLIT: u32 = 1 << 31;
const HOLE: u32 = 0x7F00_0000;

/// What a texture is laid out for. Each repeats a little past its end, so that no loop need wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// To be multiplied by a lightmap.
    ToLight,
    /// The same, for its second look.
    Second,
    /// To be drawn as it is.
    Tiled,
    /// The left half of a two-layer sky, in which index 0 is a hole.
    SkyFront,
    /// Its right half.
    SkyBack,
}

pub(crate) struct Expanded {
    colors: Vec<u32>,
    stride: usize,
    /// The width and height after which it repeats.
    pub period: [usize; 2],
}

impl Expanded {
    #[inline]
    pub fn texels(&self) -> Texels<'_> {
        let (stride, height) = (self.stride, self.colors.len() / self.stride);
        Texels { data: &self.colors, stride, width: stride, height }
    }
}

pub(crate) struct Textures {
    expanded: Vec<[[OnceLock<Expanded>; MIPS]; 5]>,
    pub second_look: SecondLook,
    is_fence: Vec<bool>,
    /// Stands in for the level's palette, on all but the sky.
    plain: Option<Palette>,
}

impl Textures {
    pub fn new(level: &Level, plain: bool) -> Self {
        let mut is_fence = vec![false; level.textures.len()];
        for surface in level.surfaces.iter().filter(|s| s.flags.contains(SurfaceFlags::ALPHA_TEST))
        {
            let mut next = Some(surface.texture);
            while let Some(id) = next.filter(|id| !is_fence[id.index()]) {
                is_fence[id.index()] = true;
                next = level.textures[id].next_frame;
            }
        }
        let plain = plain.then_some(Palette { colors: [[160; 3]; 256], first_fullbright: 256 });
        Self {
            expanded: level.textures.iter().map(|_| Default::default()).collect(),
            second_look: SecondLook::default(),
            is_fence,
            plain,
        }
    }

    pub fn set_second_look(&mut self, look: SecondLook) {
        self.second_look = look;
        self.expanded.iter_mut().for_each(|it| it[Layout::Second as usize] = Default::default());
    }

    pub fn is_fence(&self, id: Id<Texture>) -> bool {
        self.is_fence[id.index()]
    }

    #[inline]
    pub fn get(&self, level: &Level, id: Id<Texture>, layout: Layout, mip: usize) -> &Expanded {
        self.expanded[id.index()][layout as usize][mip].get_or_init(|| {
            let is_sky = matches!(layout, Layout::SkyFront | Layout::SkyBack);
            let palette = match &self.plain {
                Some(plain) if !is_sky => plain,
                _ => &level.palette,
            };
            let palette = level.textures[id].palette.as_deref().unwrap_or(palette);
            let (mut texture, mut palette) = (&level.textures[id], palette.clone());
            match self.second_look.textures.get(id.index()) {
                _ if layout != Layout::Second => {}
                Some(Some(second)) => texture = second,
                _ => palette.colors = palette.colors.map(self.second_look.recolor),
            }
            let layout = if layout == Layout::Second { Layout::ToLight } else { layout };
            expand(texture, &colors(&palette, layout, self.is_fence(id)), layout, mip)
        })
    }
}

fn colors(palette: &Palette, layout: Layout, is_fence: bool) -> [u32; 256] {
    let mut colors = palette.colors.map(color::pack);
    match layout {
        Layout::SkyFront => colors[0] = HOLE,
        Layout::ToLight | Layout::Tiled if is_fence => {
            colors[usize::from(Palette::TRANSPARENT)] = HOLE
        }
        _ => {}
    }
    for (index, color) in (0..).zip(&mut colors) {
        if layout == Layout::ToLight && (index >= palette.first_fullbright || *color == HOLE) {
            *color |= UNLIT;
        }
    }
    colors
}

fn expand(texture: &Texture, colors: &[u32; 256], layout: Layout, mip: usize) -> Expanded {
    /// The most texels that one run of a tiled texture can cross: six for each pixel.
    const REACH: usize = 96;
    let stored = mip.min(MIP_LEVELS - 1);
    let (skip, (width, height)) = (mip - stored, texture.mip_size(stored));
    let (left, shown) = match layout {
        Layout::ToLight | Layout::Second | Layout::Tiled => (0, width),
        Layout::SkyFront => (0, width / 2),
        Layout::SkyBack => (width / 2, width / 2),
    };
    let period = [shown, height].map(|side| (side >> skip).clamp(1, Texels::MAX_SIDE));
    let [stride, rows] = match layout {
        Layout::ToLight => [period[0] + TILE, period[1]],
        _ => period.map(|side| side + REACH),
    };
    let mut expanded = Vec::with_capacity(stride * rows);
    for y in (0..period[1]).cycle().take(rows) {
        let row = &texture.mips[stored][(y << skip) * width + left..];
        let columns = (0..period[0]).cycle().take(stride);
        expanded.extend(columns.map(|x| colors[usize::from(row[x << skip])]));
    }
    Expanded { colors: expanded, stride, period }
}
