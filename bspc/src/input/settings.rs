//! The keys of `worldspawn` that change how the geometry is built. Each has the name of the flag that
//! does the same in ericw-tools, which reads them there too.

use world::{Entity, LUXEL_SIZE, Target};

/// What is made solid once the level has been flooded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Filled {
    /// All that no entity can reach.
    Unreached,
    /// Only the void. Closed rooms with nothing in them stay.
    Void,
    Nothing,
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub filled: Filled,
    /// A pocket that detail closes off counts as unreached.
    pub fills_detail: bool,
    pub merges_faces: bool,
    pub mends_junctions: bool,
    pub has_hulls: bool,
    /// Faces that are never drawn are kept, with their flag.
    pub keeps_skip: bool,
    /// The most steps from luxel to luxel across one face. `None` if faces may be of any size.
    pub luxel_steps: Option<f64>,
    pub cuts_sky: bool,

    /// Vis sees through liquids.
    pub clear_liquids: bool,
    /// A brush model may be of water or mist.
    pub model_contents: bool,
    /// The textures of a `rotate_` entity lie as they would if it were built at (0 0 0).
    pub old_rotation_textures: bool,
}

/// A switch that is on unless `_name` is 0 or `_noname` is set.
pub fn is_left_on(world: &Entity, name: &str) -> bool {
    world.switch(&format!("_{name}")) != Some(false) && !world.is_set(&format!("_no{name}"))
}

impl Settings {
    pub fn read(world: &Entity, target: &Target) -> Self {
        let is_rtx = world.is_set("_q2rtx");
        // Quake 2's OpenGL renderers take lightmaps twice as wide as its software one.
        let is_wide = target.face_flags && (is_rtx || !is_left_on(world, "software"));
        let texels = world.number("_subdivide").unwrap_or(if is_wide { 496.0 } else { 240.0 });
        let is_cut = texels > 0.0 && !world.is_set("_nosubdivide");
        Self {
            filled: match world.get("_filltype") {
                _ if world.is_set("_nofill") => Filled::Nothing,
                Some("outside" | "auto") => Filled::Void,
                _ => Filled::Unreached,
            },
            fills_detail: is_left_on(world, "filldetail"),
            merges_faces: !world.is_set("_nomerge"),
            mends_junctions: !world.is_set("_notjunc") && world.get("_tjunc") != Some("none"),
            has_hulls: !world.is_set("_noclip") && !world.is_set("_wrbrushesonly"),
            keeps_skip: world.is_set("_noskip") || world.switch("_includeskip").unwrap_or(is_rtx),
            luxel_steps: is_cut.then(|| (texels / f64::from(LUXEL_SIZE)).floor().max(1.0) + 1.0),
            cuts_sky: world.is_set("_splitsky") || world.is_set("_splitspecial"),

            clear_liquids: target.face_flags || is_left_on(world, "transwater"),
            model_contents: target.model_contents || world.is_set("_bmodelcontents"),
            old_rotation_textures: world.is_set("_oldrottex"),
        }
    }
}
