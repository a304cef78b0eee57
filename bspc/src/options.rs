//! What a compile can be asked for.

use world::Game;

use crate::tree::splitter::Recipe;

/// The choices of one compile. Start from [`Options::default`] and set what differs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// `None` follows the map.
    pub target: Option<Game>,
    pub vis: VisQuality,
    pub light: LightQuality,
    /// Give a level even if the map leaks. It keeps its outside, and has no PVS.
    pub allow_leak: bool,
    /// How the planes of the world's tree are chosen.
    pub recipe: Recipe,
    /// Keep the brushes as a [`Subject`](crate::record::Subject), whose compile can be recorded.
    pub explorable: bool,
}

/// How closely to work out what can be seen from where. None of these hides what is in sight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VisQuality {
    /// No PVS: everything counts as visible
    None,
    /// A loose PVS, quickly
    Fast,
    /// The full portal flow
    #[default]
    Full,
}

/// How finely to bake the lightmaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LightQuality {
    /// No lightmaps: everything is at full brightness
    None,
    /// A quick look, for the edit loop
    Fast,
    /// All that the map asks for, at one sample a luxel
    #[default]
    Normal,
    /// Supersampled, for release
    Best,
}
