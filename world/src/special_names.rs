//! The names of textures that mean something to a compiler or an engine.

use crate::flags::{Contents, SurfaceFlags};

/// What a texture makes of its face and its brush.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Meaning {
    /// Empty if it leaves that to the brush's other sides.
    pub contents: Contents,
    pub surface: SurfaceFlags,
    pub clipping: Clipping,
}

/// How a side counts in the clip hulls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Clipping {
    #[default]
    Usual,
    /// It is not moved out by the hull's box.
    Unexpanded,
    /// Its brush is in no clip hulls but those whose bits are set here.
    Only(u8),
}

/// A name in lower case, or the start of one if it ends in `…`.
pub(crate) type SpecialName = (&'static str, Meaning);

const fn means(contents: Contents, surface: SurfaceFlags) -> Meaning {
    Meaning { contents, surface, clipping: Clipping::Usual }
}

const fn hidden(contents: Contents) -> Meaning {
    means(contents, SurfaceFlags::NO_DRAW)
}

const fn clipped(meaning: Meaning, clipping: Clipping) -> Meaning {
    Meaning { clipping, ..meaning }
}

const ANY: Contents = Contents::empty();
const CLIP: Meaning = hidden(Contents::PLAYER_CLIP.union(Contents::MONSTER_CLIP));
const HINT: Meaning = means(ANY, SurfaceFlags::NO_DRAW.union(SurfaceFlags::HINT));
/// Nothing at all, as the other sides of a hint brush are.
const IGNORED: Meaning = means(ANY, SurfaceFlags::NO_DRAW.union(SurfaceFlags::SKIP));

const EVERY_GAME: &[SpecialName] = &[
    ("clip", CLIP),
    ("clip_mon", hidden(Contents::MONSTER_CLIP)),
    ("origin", hidden(Contents::ORIGIN)),
    ("hint", HINT),
    ("hintskip", IGNORED),
    ("trigger", hidden(ANY)),
    ("sky…", means(ANY, SurfaceFlags::SKY)),
    ("{…", means(ANY, SurfaceFlags::ALPHA_TEST)),
];

pub(crate) const QUAKE1: &[SpecialName] = &[
    ("skip", hidden(Contents::SOLID)),
    ("null", hidden(Contents::SOLID)),
    ("bevel", clipped(hidden(Contents::SOLID), Clipping::Unexpanded)),
];

pub(crate) const QUAKE2: &[SpecialName] = &[("skip", hidden(ANY))];

/// As in Zoner's and Vluzacn's tools.
pub(crate) const HALF_LIFE: &[SpecialName] = &[
    ("null", hidden(ANY)),
    ("aaatrigger", hidden(ANY)),
    ("skip", IGNORED),
    ("bevelhint", HINT),
    ("solidhint", hidden(ANY)),
    ("splitface", HINT),
    ("bevel…", clipped(hidden(ANY), Clipping::Unexpanded)),
    ("clipbevel…", clipped(CLIP, Clipping::Unexpanded)),
    ("cliphull1", clipped(CLIP, Clipping::Only(1 << 1))),
    ("cliphull2", clipped(CLIP, Clipping::Only(1 << 2))),
    ("cliphull3", clipped(CLIP, Clipping::Only(1 << 3))),
    ("noclip", clipped(hidden(ANY), Clipping::Only(0))),
    ("boundingbox", clipped(CLIP, Clipping::Only(0))),
    ("contentsolid", hidden(Contents::SOLID)),
    ("contentwater", hidden(Contents::WATER)),
    ("contentempty", hidden(Contents::MIST)),
    ("contentsky", hidden(Contents::SKY)),
    ("@…", means(Contents::MIST, SurfaceFlags::empty())),
    ("translucent…", means(Contents::MIST, SurfaceFlags::empty())),
    // These ripple, but are walls unless they are in a `func_water`.
    ("water…", means(ANY, SurfaceFlags::WARP)),
    ("laser…", means(ANY, SurfaceFlags::WARP)),
    ("scroll…", means(ANY, SurfaceFlags::FLOWING)),
];

/// What follows the mark of a liquid. Any other is still water.
const LIQUIDS: [(&str, Contents); 8] = [
    ("lava", Contents::LAVA),
    ("slime", Contents::SLIME),
    ("cur_0", Contents::WATER.union(Contents::CURRENT_0)),
    ("cur_90", Contents::WATER.union(Contents::CURRENT_90)),
    ("cur_180", Contents::WATER.union(Contents::CURRENT_180)),
    ("cur_270", Contents::WATER.union(Contents::CURRENT_270)),
    ("cur_up", Contents::WATER.union(Contents::CURRENT_UP)),
    ("cur_dwn", Contents::WATER.union(Contents::CURRENT_DOWN)),
];

pub(crate) fn look_up(texture: &str, own: &[SpecialName], liquid_marks: &[char]) -> Meaning {
    let name = texture.rsplit('/').next().unwrap_or(texture).to_ascii_lowercase();
    if let Some(liquid) = name.strip_prefix(liquid_marks) {
        let kind = LIQUIDS.iter().find(|(start, _)| liquid.starts_with(start));
        let contents = kind.map_or(Contents::WATER, |(_, contents)| *contents);
        return match liquid {
            "waterskip" | "slimeskip" | "lavaskip" => hidden(contents),
            _ => means(contents, SurfaceFlags::WARP),
        };
    }
    let found = own.iter().chain(EVERY_GAME).find(|(pattern, _)| match pattern.strip_suffix('…') {
        Some(start) => name.starts_with(start),
        None => name == *pattern,
    });
    found.map_or_else(Meaning::default, |(_, meaning)| *meaning)
}
