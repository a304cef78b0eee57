//! The level's indexed textures as colours, each made when it is first wanted.

use std::sync::OnceLock;

use world::{Id, Level, MIP_LEVELS, Palette, SurfaceFlags, Texture};

use super::{Mip, SecondLook};
use crate::Picture;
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

/// A true-colour picture to show in place of one of a level's textures, over the same part of a wall.
/// It is shown at up to four times the texture's size.
pub struct Replacement {
    pub picture: Picture,
    /// Where this is bright, it is shown instead, in any light.
    pub glow: Option<Picture>,
}

pub(crate) struct Expanded {
    colors: Vec<u32>,
    stride: usize,
    /// The width and height after which it repeats.
    pub period: [usize; 2],
}

impl Expanded {
    fn new(size: [i32; 2], layout: Layout, color_at: impl Fn(usize, usize) -> u32) -> Self {
        /// The most texels that one run of a tiled texture can cross: six for each pixel.
        const REACH: usize = 96;
        let period = size.map(|side| (side as usize).clamp(1, Texels::MAX_SIDE));
        let [stride, rows] = match layout {
            Layout::ToLight => [period[0] + TILE, period[1]],
            _ => period.map(|side| side + REACH),
        };
        let mut colors = Vec::with_capacity(stride * rows);
        for y in (0..period[1]).cycle().take(rows) {
            colors.extend((0..period[0]).cycle().take(stride).map(|x| color_at(x, y)));
        }
        Self { colors, stride, period }
    }
    #[inline]
    pub fn texels(&self) -> Texels<'_> {
        let (stride, height) = (self.stride, self.colors.len() / self.stride);
        Texels { data: &self.colors, stride, width: stride, height }
    }
}

pub(crate) struct Textures {
    expanded: Vec<[[OnceLock<Expanded>; Mip::COUNT]; 5]>,
    /// For the level's textures in order.
    pub replacements: Vec<Option<Replacement>>,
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
            replacements: Vec::new(),
            second_look: SecondLook::default(),
            is_fence,
            plain,
        }
    }

    pub fn set_second_look(&mut self, look: SecondLook) {
        self.second_look = look;
        self.expanded.iter_mut().for_each(|it| it[Layout::Second as usize] = Default::default());
    }

    pub fn set_replacements(&mut self, replacements: Vec<Option<Replacement>>) {
        self.replacements = replacements;
        self.expanded.fill_with(Default::default);
    }

    pub fn is_fence(&self, id: Id<Texture>) -> bool {
        self.is_fence[id.index()]
    }

    #[inline]
    fn replacement(&self, id: Id<Texture>) -> Option<&Replacement> {
        if self.plain.is_some() {
            return None;
        }
        self.replacements.get(id.index())?.as_ref()
    }

    /// The finest mip level that shows more than the one above it.
    #[inline]
    pub fn finest_mip(&self, level: &Level, id: Id<Texture>) -> Mip {
        let Some(Replacement { picture, .. }) = self.replacement(id) else { return Mip::OWN };
        let (given, own) = (picture.texels(0), &level.textures[id]);
        let times = (given.width / own.width as usize).min(given.height / own.height as usize);
        Mip(-(times.max(1).ilog2() as i8)).max(Mip::FINEST)
    }

    #[inline]
    pub fn get(&self, level: &Level, id: Id<Texture>, layout: Layout, mip: Mip) -> &Expanded {
        self.expanded[id.index()][layout as usize][mip.index()].get_or_init(|| {
            if let (Some(replacement), Layout::ToLight | Layout::Tiled) =
                (self.replacement(id), layout)
            {
                return replacement.expand(&level.textures[id], self.is_fence(id), layout, mip);
            }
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

fn expand(texture: &Texture, colors: &[u32; 256], layout: Layout, mip: Mip) -> Expanded {
    let stored = mip.halvings().min(MIP_LEVELS - 1);
    let (rest, (width, height)) = (Mip(mip.0 - stored as i8), texture.mip_size(stored));
    let (left, shown) = match layout {
        Layout::ToLight | Layout::Second | Layout::Tiled => (0, width),
        Layout::SkyFront => (0, width / 2),
        Layout::SkyBack => (width / 2, width / 2),
    };
    let stored_at = |texel: usize| (texel << rest.index()) >> Mip::OWN.index();
    Expanded::new([shown, height].map(|side| rest.of(side as i32)), layout, |x, y| {
        colors[usize::from(texture.mips[stored][stored_at(y) * width + left + stored_at(x)])]
    })
}

impl Replacement {
    fn expand(&self, texture: &Texture, is_fence: bool, layout: Layout, mip: Mip) -> Expanded {
        const LEAST_GLOW: u8 = 32;
        let size = [texture.width, texture.height].map(|side| mip.of(side as i32).max(1));
        let sample = |picture: &Picture, x: usize, y: usize| {
            let [across, down] = size.map(|side| side as usize);
            let from = picture.texels((picture.texels(0).width / across).max(1).ilog2() as usize);
            from.data[y * from.height / down * from.stride + x * from.width / across]
        };
        let unlit = if layout == Layout::ToLight { UNLIT } else { 0 };
        Expanded::new(size, layout, |x, y| {
            let texel = sample(&self.picture, x, y);
            let glow = self.glow.as_ref().map_or(0, |glow| sample(glow, x, y) & color::RGB);
            if is_fence && texel >> 31 != 0 {
                HOLE | unlit
            } else if glow.to_le_bytes().iter().any(|&part| part >= LEAST_GLOW) {
                glow | unlit
            } else {
                texel & color::RGB
            }
        })
    }
}
