//! The numbers and words that are written over the picture.

use glam::{IVec2, Vec2};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Hud {
    #[default]
    None,
    Own(OwnHud),
    Quake(QuakeHud),
}

/// What our own rules show.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OwnHud {
    pub health: i32,
    /// Each with its name and its colour.
    pub keys: Vec<(String, u32)>,
    /// The eye is the player's own.
    pub is_first_person: bool,
    /// The picture looks the way that the weapon points.
    pub aims: bool,
    /// There is something ahead that can be used.
    pub can_use: bool,
    pub fight: Option<Fight>,
    pub gauge: Option<Gauge>,
}

/// Each `since` is in seconds, and infinite for what has not happened.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fight {
    pub ammo: u16,
    /// The heart is at the bright half of its blink.
    pub heart_blinks: bool,
    pub since_hurt: f32,
    pub since_shot: f32,
    pub since_scored: f32,
    pub since_blow: f32,
    /// The way in the level that the last blow came from.
    pub blow_from: Option<Vec2>,
    /// Where a dead player goes next, in words.
    pub after_death: Option<&'static str>,
    /// The leaders of a shared fight come first.
    pub scores: Vec<Score>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Score {
    pub name: String,
    pub health: i32,
    pub kills: u16,
}

/// The deterioration meter, and the breath that is left for focus. Both go from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gauge {
    pub level: f32,
    pub breath: f32,
    pub is_focusing: bool,
    pub is_alarming: bool,
    pub throbs: bool,
}

/// What Quake's status bar, messages and intermissions show.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct QuakeHud {
    /// Back to front.
    pub pieces: Vec<HudPiece>,
}

/// It is laid out as on a screen of 320 by 200, which is then enlarged about its anchor.
#[derive(Clone, Debug, PartialEq)]
pub struct HudPiece {
    pub anchor: Anchor,
    /// Its top left corner.
    pub place: IVec2,
    pub art: Art,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    TopLeft,
    Middle,
    Bottom,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Art {
    /// A lump of the game's gfx.wad, or a file such as `gfx/pause.lmp`.
    Picture(String),
    /// One whose middle, and not its left side, is at its place.
    CenteredPicture(String),
    /// One that the level shows through.
    Backing(String),
    /// In the game's own letters, each 8 by 8.
    Text(Vec<u8>),
}
