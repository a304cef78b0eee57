//! A model in a place.

use glam::{Affine3A, Vec3};
use smallvec::SmallVec;
use world::{Id, Model, Placement};

use super::Name;

#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    pub model: ModelRef,
    pub origin: Vec3,
    /// Pitch, yaw and roll in degrees. Positive pitch dips the nose, as it does the eye.
    pub angles: Vec3,
    pub scale: f32,
    pub posture: Posture,
    pub skin: u32,
    /// From 0, unseen, to 1, solid.
    pub alpha: f32,
    /// A brush model whose light is added to what is behind it, by `alpha`.
    pub additive: bool,
    /// Brightens it, to show that it can be used or has been struck.
    pub highlight: bool,
}

impl Instance {
    /// Upright, solid and at rest.
    pub fn new(model: ModelRef, origin: Vec3) -> Self {
        Self {
            model,
            origin,
            angles: Vec3::ZERO,
            scale: 1.0,
            posture: Posture::frame(0),
            skin: 0,
            alpha: 1.0,
            additive: false,
            highlight: false,
        }
    }

    /// From the model's space to the level's.
    pub fn transform(&self) -> Affine3A {
        let rotation = Placement::new(self.origin, self.angles).rotation;
        Affine3A::from_scale_rotation_translation(Vec3::splat(self.scale), rotation, self.origin)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ModelRef {
    /// One of the level's own brush models: Quake's `*3`.
    Brush(Id<Model>),
    /// A mesh of any format, a sprite (`.spr`), or a level of its own (`.bsp`), as item boxes are.
    Named(Name),
    /// One of our own, such as `weapon`.
    BuiltIn(&'static str),
    /// That which the level's entity of this number names, or else the one of its class.
    OfEntity(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Posture {
    /// By number, as Quake counts: a group is one frame, and plays by itself. `blend` goes from 0,
    /// all `from`, to 1. A sprite and a brush model go by `to` alone.
    Frames {
        from: u32,
        to: u32,
        blend: f32,
        /// Seconds that its groups are ahead by, so that a row of torches is not in step.
        phase: f32,
    },
    /// A mix of the model's named clips. Those that it lacks are left out.
    Clips(SmallVec<[ClipCue; 6]>),
}

impl Posture {
    pub fn frame(frame: u32) -> Self {
        Self::Frames { from: frame, to: frame, blend: 1.0, phase: 0.0 }
    }
}

/// An instant of one clip, and its share in a pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClipCue {
    pub clip: &'static str,
    pub seconds: f64,
    pub weight: f32,
}
