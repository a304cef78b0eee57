//! What fills a volume, and how a surface behaves. The values are Quake 2's, for both games.

use bitflags::bitflags;

bitflags! {
    /// What fills a brush or a leaf. Open air has no flags.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Contents: u32 {
        const SOLID = 1;
        /// Solid, but seen through: glass, and fences.
        const WINDOW = 1 << 1;
        const AUX = 1 << 2;
        const LAVA = 1 << 3;
        const SLIME = 1 << 4;
        const WATER = 1 << 5;
        /// Drawn, but not solid.
        const MIST = 1 << 6;
        /// The inside of a Quake 1 sky brush. Quake 2 has no such contents: its sky is solid.
        const SKY = 1 << 14;
        const AREA_PORTAL = 1 << 15;
        const PLAYER_CLIP = 1 << 16;
        const MONSTER_CLIP = 1 << 17;
        const CURRENT_0 = 1 << 18;
        const CURRENT_90 = 1 << 19;
        const CURRENT_180 = 1 << 20;
        const CURRENT_270 = 1 << 21;
        const CURRENT_UP = 1 << 22;
        const CURRENT_DOWN = 1 << 23;
        const ORIGIN = 1 << 24;
        const MONSTER = 1 << 25;
        const DEAD_MONSTER = 1 << 26;
        const DETAIL = 1 << 27;
        const TRANSLUCENT = 1 << 28;
        const LADDER = 1 << 29;
    }
}

impl Contents {
    pub const LIQUID: Self = Self::LAVA.union(Self::SLIME).union(Self::WATER);
    /// What stops a player.
    pub const BLOCKS_PLAYER: Self =
        Self::SOLID.union(Self::WINDOW).union(Self::SKY).union(Self::PLAYER_CLIP);
}

bitflags! {
    /// How a face is drawn and lit. Quake 1 stores none of this: there it follows from the name.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct SurfaceFlags: u32 {
        /// Gives off as much light as the surface's `value` says.
        const LIGHT = 1;
        const SLICK = 1 << 1;
        const SKY = 1 << 2;
        /// Ripples, as a liquid does.
        const WARP = 1 << 3;
        const TRANS33 = 1 << 4;
        const TRANS66 = 1 << 5;
        const FLOWING = 1 << 6;
        const NO_DRAW = 1 << 7;
        const HINT = 1 << 8;
        const SKIP = 1 << 9;
        /// A fence: texels of index 255 are holes.
        const ALPHA_TEST = 1 << 25;
        /// A Quake 1 liquid that is to have no lightmap. It needs a texinfo of its own to say so.
        const UNLIT = 1 << 27;
    }
}

impl SurfaceFlags {
    /// What is behind such a face shows through it.
    pub const SEE_THROUGH: Self = Self::TRANS33.union(Self::TRANS66).union(Self::ALPHA_TEST);

    /// Such a side of a brush makes no face.
    pub const UNSEEN: Self = Self::NO_DRAW.union(Self::HINT).union(Self::SKIP);

    /// The flags that a Quake 1 texture has by its name: `sky…`, `*liquid` and `{fence`.
    pub fn from_quake1_name(name: &str) -> Self {
        match name.as_bytes() {
            [b'*', ..] => Self::WARP,
            [b'{', ..] => Self::ALPHA_TEST,
            [a, b, c, ..] if [*a, *b, *c].eq_ignore_ascii_case(b"sky") => Self::SKY,
            _ => Self::empty(),
        }
    }
}
