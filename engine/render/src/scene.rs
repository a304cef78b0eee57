//! All that a frame shows beside the level itself. It borrows from the game, and owns nothing.

use glam::{Affine3A, Vec2, Vec3};
use world::{Id, Model};

use crate::Picture;

/// What moves and changes. The default is the bare world, with every light style at its normal.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scene<'a> {
    /// Seconds. It moves the sky, the liquids and animated textures.
    pub time: f64,
    /// The brightness of each light style. Normal is 1 (Quake's `m`), as are styles past the end.
    pub styles: &'a [f32],
    pub brush_models: &'a [BrushModel],
    /// The first 64 are used.
    pub lights: &'a [Light],
    pub meshes: &'a [Mesh<'a>],
    pub billboards: &'a [Billboard<'a>],
    pub particles: &'a [Particle],
    pub lines: &'a [Line],
    /// A colour that is mixed into the whole frame, as under water: red, green, blue, how much.
    pub tint: [u8; 4],
    pub fog: Fog,
    /// Lifts the darker colours of the whole frame, from 0, not at all, to 1.
    pub brightness: f32,
    /// How far the level has changed to its second look, from 0 to 255. Each face goes by one of
    /// these, so a caller that changes one in each frame spreads out the cost of the new surfaces.
    pub second_look: [u8; 8],
}

/// Air that hides what is far away. It goes by depth, as OpenGL's `GL_EXP2` does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fog {
    /// As worldspawn's `fog` gives it: at a depth of 64 / `density`, 1 / e of a colour is left.
    pub density: f32,
    /// From 0 to 1.
    pub color: Vec3,
    /// How much of its colour the sky takes, from 0 to 1.
    pub on_sky: f32,
}

impl Fog {
    /// The part of a colour that is left at this depth.
    pub fn left_at(&self, depth: f32) -> f32 {
        (-(self.density / 64.0 * depth).powi(2)).exp()
    }
}

/// A door, a lift or another of the level's brush models, where it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BrushModel {
    pub model: Id<Model>,
    pub origin: Vec3,
    /// Pitch, yaw and roll in degrees, about `origin`.
    pub angles: Vec3,
    /// In Quake 1, any frame but 0 shows the `+a` textures; in Quake 2 it picks from the chain.
    pub frame: u32,
    /// From 0, unseen, to 1, solid.
    pub alpha: f32,
    /// Its light is added to what is behind it, by `alpha`, and hides nothing.
    pub additive: bool,
    /// Brightens it, to show that it can be used.
    pub highlight: bool,
}

impl BrushModel {
    /// The model where the mapper built it.
    pub fn new(model: Id<Model>) -> Self {
        let zero = Vec3::ZERO;
        Self {
            model,
            origin: zero,
            angles: zero,
            frame: 0,
            alpha: 1.0,
            additive: false,
            highlight: false,
        }
    }
}

/// A moving light. It casts no shadow, and fades to nothing at `radius`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub position: Vec3,
    pub radius: f32,
    /// At 1, it adds a texture's own brightness close by.
    pub color: Vec3,
}

/// Posed triangles with one skin, lit by the level where they stand.
#[derive(Clone, Copy, Debug)]
pub struct Mesh<'a> {
    /// From the space of `positions` to the level's.
    pub transform: Affine3A,
    pub positions: &'a [Vec3],
    /// One for each position, of unit length.
    pub normals: &'a [Vec3],
    /// One for each position. The skin runs from (0, 0) at its top left to (1, 1), and repeats.
    pub uvs: &'a [Vec2],
    /// Anticlockwise from the front. One that names a vertex that is not there is left out.
    pub triangles: &'a [[u32; 3]],
    pub skin: &'a Picture,
    pub two_sided: bool,
    /// Ignores light, as a flame does.
    pub fullbright: bool,
    /// Brightens it, to show that it can be used.
    pub highlight: bool,
    /// From 0, unseen, to 1, solid.
    pub alpha: f32,
    pub shading: Shading,
}

/// How the light where a mesh stands is spread over it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Shading {
    /// From above, and from the side of any moving light.
    #[default]
    Soft,
    /// As Quake's models are lit: more boldly, and never from a light's side. Texels whose alpha is
    /// 254 glow.
    Quake {
        /// The darkest that the light is taken to be, where 128 leaves a colour as it is.
        least: f32,
    },
}

/// How a colour is laid over what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Blend {
    /// Covers it, as far as alpha says: smoke.
    #[default]
    Alpha,
    /// Adds to it: fire.
    Add,
}

/// A picture that always faces the eye.
#[derive(Clone, Copy, Debug)]
pub struct Billboard<'a> {
    pub center: Vec3,
    /// Width and height, in units.
    pub size: Vec2,
    pub picture: &'a Picture,
    /// Multiplies the picture's red, green, blue and alpha.
    pub color: [u8; 4],
    pub blend: Blend,
}

/// A round dot with a soft edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particle {
    pub position: Vec3,
    pub radius: f32,
    /// Red, green, blue and alpha.
    pub color: [u8; 4],
    pub blend: Blend,
}

/// A thin line, such as a piece of a leak's trail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub ends: [Vec3; 2],
    pub color: [u8; 3],
    /// Where it is hidden it still shows, but fainter.
    pub through_walls: bool,
}
