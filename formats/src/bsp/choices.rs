//! The ways in which one level can be written.

use std::collections::BTreeSet;

use world::Entity;

use super::Size;

/// How to write a level. None of this changes how it plays in an engine that can read it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Choices {
    pub size: Size,
    /// A level that is too large for the game's own format is an error.
    pub must_fit: bool,
    /// No two faces share an edge.
    pub separate_edges: bool,
    /// Of each texture, only the name and the size are written.
    pub no_textures: bool,
    /// The same for the textures of these names.
    pub external_textures: BTreeSet<String>,
    /// A texture that was not found gets no placeholder, and a size of zero.
    pub no_placeholders: bool,
    /// What only vis and light would read is left out.
    pub no_provenance: bool,
    /// A .lit is written even if all light is grey.
    pub always_lit: bool,
    /// A Quake 1 level has its light only in colour, within the .bsp.
    pub no_grey: bool,
    /// The .lit is of HDR light, if the level has that.
    pub hdr_lit: bool,
    pub hdr_lump: bool,
    /// The directions of light go to a .lux, if the level has them.
    pub lux_file: bool,
    pub lux_lump: bool,
}

impl Choices {
    /// What the keys of a `worldspawn` ask for. They have the names of ericw-tools' flags.
    pub fn of(world: &Entity) -> Self {
        let any = |keys: &[&str]| keys.iter().any(|key| world.is_set(key));
        Self {
            size: match (any(&["_bsp2", "_qbism"]), any(&["_2psb"])) {
                (true, _) => Size::Large,
                (false, true) => Size::Rmq,
                (false, false) => Size::Smallest,
            },
            must_fit: any(&["_noallowupgrade"]) || world.switch("_allowupgrade") == Some(false),
            separate_edges: any(&["_noedgereuse"]),
            no_textures: any(&["_notex"]),
            external_textures: BTreeSet::new(),
            no_placeholders: any(&["_missing_textures_as_zero_size"]),
            no_provenance: any(&["_noextendedsurfflags"]),
            always_lit: any(&["_lit"]),
            no_grey: any(&["_bspxonly"]) || any(&["_novanilla"]) && any(&["_bspxlit", "_bspx"]),
            hdr_lit: any(&["_hdr"]),
            hdr_lump: any(&["_bspxhdr"]),
            lux_file: any(&["_lux"]),
            lux_lump: any(&["_bspxlux", "_bspx", "_bspxonly"]),
        }
    }

    pub(super) fn embeds(&self, texture: &str) -> bool {
        !self.no_textures && !self.external_textures.contains(texture)
    }
}
