//! All that differs from one game to the next, as one table. Code asks the table, and never which
//! game it has, so a new game cannot fall into another's `else`.

use glam::Vec3;

use crate::bounds::Bounds;
use crate::flags::SurfaceFlags;
use crate::special_names::{self, Meaning, SpecialName};

/// Whose conventions a level follows. [`Game::target`] says what they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Game {
    Quake1,
    #[default]
    Quake2,
    HalfLife,
    Hexen2,
}

/// Which of id's two designs a game's levels have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// The textures are in the file, a leaf holds one kind of thing, and boxes collide with hulls.
    Quake1,
    /// The textures are only named, contents are flags, and boxes collide with brushes.
    Quake2,
}

/// Whose light compiler a game's maps are lit for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LightRules {
    Quake1,
    Quake2,
    HalfLife,
}

/// The conventions of one game.
#[derive(Debug)]
#[non_exhaustive]
pub struct Target {
    /// As `--target` has it.
    pub name: &'static str,
    /// As a person and TrenchBroom have it.
    pub title: &'static str,
    /// What else an editor may call it, in lower case and with only its letters and digits.
    other_names: &'static [&'static str],
    pub layout: Layout,
    /// The box of each clip hull, about its origin, from hull 1 on.
    pub hulls: &'static [Bounds],
    /// Its lighting lump has three bytes a luxel. Otherwise colour is an extension.
    pub colored_light: bool,
    pub light: LightRules,
    /// Today's engines draw a liquid with its lightmap.
    pub lit_liquids: bool,
    /// Each texture has a palette of its own.
    pub own_palettes: bool,
    /// The longest name of a texture, in bytes.
    pub max_texture_name: usize,
    special_names: &'static [SpecialName],
    /// What the name of a texture starts with to be a liquid. The first is the usual one.
    pub liquid_marks: &'static [char],
    /// What it starts with to be one of a set, all of which the level must hold.
    pub frame_marks: &'static [char],
    /// Of an animated texture.
    pub frames_per_second: f64,
    /// Each face has contents and flags of its own. Otherwise its texture's name says it all.
    pub face_flags: bool,
    /// The inside of a sky brush is sky, and not solid.
    pub sky_contents: bool,
    /// A brush model may be of water or mist. Otherwise only a solid one collides.
    pub model_contents: bool,
    /// The game's own compiler lets detail brushes seal a level.
    pub detail_seals: bool,
    /// The game's font has a second, golden set of letters, which `\b` in a map switches to.
    pub gold_letters: bool,
}

/// A box that is `2 * reach` wide, and goes from `bottom` to `top`.
const fn hull(reach: f32, bottom: f32, top: f32) -> Bounds {
    Bounds::new(Vec3::new(-reach, -reach, bottom), Vec3::new(reach, reach, top))
}

/// The box of a player of Quake, and of ours, about their origin.
pub const PLAYER_BOX: Bounds = hull(16.0, -24.0, 32.0);

const QUAKE1: Target = Target {
    name: "quake1",
    title: "Quake",
    other_names: &["quake", "librequake"],
    layout: Layout::Quake1,
    hulls: &[PLAYER_BOX, hull(32.0, -24.0, 64.0)],
    colored_light: false,
    light: LightRules::Quake1,
    lit_liquids: true,
    own_palettes: false,
    max_texture_name: 15,
    special_names: special_names::QUAKE1,
    liquid_marks: &['*'],
    frame_marks: &['+'],
    frames_per_second: 5.0,
    face_flags: false,
    sky_contents: true,
    model_contents: false,
    detail_seals: false,
    gold_letters: true,
};

const QUAKE2: Target = Target {
    name: "quake2",
    title: "Quake 2",
    other_names: &["quakeii"],
    layout: Layout::Quake2,
    hulls: &[],
    colored_light: true,
    light: LightRules::Quake2,
    lit_liquids: false,
    max_texture_name: 31,
    special_names: special_names::QUAKE2,
    frames_per_second: 2.0,
    face_flags: true,
    sky_contents: false,
    model_contents: true,
    detail_seals: true,
    ..QUAKE1
};

const HALF_LIFE: Target = Target {
    name: "halflife",
    title: "Half-Life",
    other_names: &["goldsrc", "counterstrike", "svencoop", "xash3d"],
    // Standing, a large monster, and crouching.
    hulls: &[hull(16.0, -36.0, 36.0), hull(32.0, -32.0, 32.0), hull(16.0, -18.0, 18.0)],
    colored_light: true,
    light: LightRules::HalfLife,
    own_palettes: true,
    special_names: special_names::HALF_LIFE,
    liquid_marks: &['!', '*'],
    // The engine tiles a wall at random with `-0name`, `-1name` and so on.
    frame_marks: &['+', '-'],
    frames_per_second: 10.0,
    gold_letters: false,
    ..QUAKE1
};

const HEXEN2: Target = Target {
    name: "hexen2",
    title: "Hexen 2",
    other_names: &["hexenii"],
    // The player, a scorpion, crouching, a pentacle, and a golem, as in Portal of Praevus.
    hulls: &[
        PLAYER_BOX,
        hull(24.0, -20.0, 20.0),
        hull(16.0, -12.0, 16.0),
        hull(8.0, -8.0, 8.0),
        hull(28.0, -40.0, 40.0),
    ],
    ..QUAKE1
};

impl Game {
    pub const ALL: [Self; 4] = [Self::Quake1, Self::Quake2, Self::HalfLife, Self::Hexen2];

    pub const fn target(self) -> &'static Target {
        match self {
            Self::Quake1 => &QUAKE1,
            Self::Quake2 => &QUAKE2,
            Self::HalfLife => &HALF_LIFE,
            Self::Hexen2 => &HEXEN2,
        }
    }

    /// The game called `name`, whatever its case, spaces and hyphens.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "").to_ascii_lowercase();
        Self::ALL.into_iter().find(|game| {
            let target = game.target();
            target.name == name || target.other_names.contains(&name.as_str())
        })
    }
}

impl Target {
    /// What a texture means by its name, such as `clip` or `*water`. Any folder is overlooked.
    pub fn meaning(&self, texture: &str) -> Meaning {
        special_names::look_up(texture, self.special_names, self.liquid_marks)
    }

    /// How the game's engine draws a texture of this name. It knows nothing of `clip` or `skip`.
    pub fn look(&self, texture: &str) -> SurfaceFlags {
        match texture {
            _ if texture.starts_with(self.liquid_marks) => SurfaceFlags::WARP,
            _ if texture.contains('/') => SurfaceFlags::from_quake1_name(texture),
            _ => self.meaning(texture).surface - SurfaceFlags::UNSEEN,
        }
    }
}
