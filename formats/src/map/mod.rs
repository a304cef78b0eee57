//! Quake's .map: entities, whose brushes are lists of planes with a texture on each.

mod dialect;
mod lock;
mod parse;
mod projection;
mod scanner;
mod shapes;
mod span;
mod write;

use glam::{DVec2, DVec3, DVec4};
use world::{Contents, DPlane, Entity, Game, SurfaceFlags};

pub use dialect::Dialect;
pub use parse::parse;
pub(crate) use parse::parse_entities;
pub use span::{Part, Span, parse_with_spans};

/// A level as its author wrote it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Map {
    /// What its `// Game:` comment says.
    pub game: Option<Game>,
    pub entities: Vec<MapEntity>,
}

impl Map {
    pub fn faces(&self) -> impl Iterator<Item = &MapFace> {
        self.entities.iter().flat_map(|entity| &entity.brushes).flat_map(|brush| &brush.faces)
    }

    pub fn faces_mut(&mut self) -> impl Iterator<Item = &mut MapFace> {
        let brushes = self.entities.iter_mut().flat_map(|entity| &mut entity.brushes);
        brushes.flat_map(|brush| &mut brush.faces)
    }

    /// The keys of its `worldspawn`.
    pub fn world(&self) -> Option<&Entity> {
        self.entities.iter().map(|entity| &entity.keys).find(|keys| is_world(keys))
    }

    pub fn world_mut(&mut self) -> Option<&mut Entity> {
        self.entities.iter_mut().map(|entity| &mut entity.keys).find(|keys| is_world(keys))
    }
}

fn is_world(keys: &Entity) -> bool {
    keys.classname().eq_ignore_ascii_case("worldspawn")
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MapEntity {
    pub keys: Entity,
    pub brushes: Vec<MapBrush>,
}

/// A convex solid: all that is behind each of its faces.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MapBrush {
    pub faces: Vec<MapFace>,
    /// The line of its opening brace, from 1; 0 if it comes from no file.
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MapFace {
    /// Three points of its plane, clockwise from outside the brush.
    pub points: [DVec3; 3],
    pub texture: String,
    pub projection: Projection,
    pub flags: Option<FaceFlags>,
    pub line: u32,
}

impl MapFace {
    /// `None` if its three points lie in a line.
    pub fn plane(&self) -> Option<DPlane> {
        DPlane::through(self.points)
    }
}

/// How a texture is laid on a face, in the terms of the editor that wrote it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Along the nearest world axis.
    Standard { shift: DVec2, rotation: f64, scale: DVec2 },
    /// Valve 220: the two axes, each with its shift in `w`. The rotation is only a record.
    Valve { axes: [DVec4; 2], rotation: f64, scale: DVec2 },
    /// QuArK's `//TX1` and, `swapped`, `//TX2`: the face's three points span the texture.
    Quark { swapped: bool },
    /// Radiant's brush primitives: a matrix in the plane, in whole textures.
    Primitive { rows: [DVec3; 2] },
}

/// The three numbers that end a face in a Quake 2 map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FaceFlags {
    pub contents: Contents,
    pub surface: SurfaceFlags,
    pub value: i32,
}

impl FaceFlags {
    /// What a texture means by its lower-case name, such as `clip` or `*water`.
    pub fn implied_by(name: &str, game: Game) -> Self {
        let world::Meaning { mut contents, mut surface, .. } = game.target().meaning(name);
        // Quake 2's skip, which lies in a folder, is nothing at all, while Quake 1's is an unseen wall.
        if name.ends_with("/skip") {
            (contents, surface) = (Contents::empty(), surface | SurfaceFlags::SKIP);
        }
        Self { contents, surface, value: 0 }
    }
}
