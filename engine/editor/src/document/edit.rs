//! All that can be done to a map.

use std::fmt;

use formats::Diagnostic;
use glam::{DAffine3, DVec2, DVec3};
use world::{DBounds, Entity};

use super::brush::BrushId;
use super::contents::{Contents, Item};
use super::thing::EntityId;

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Moves, turns, scales or mirrors, with textures locked. Angles and a model's size follow.
    Transform {
        items: Vec<Item>,
        by: DAffine3,
    },
    AddBrush {
        shape: Shape,
        bounds: DBounds,
        texture: String,
    },
    /// Along its normal, outwards.
    MoveFace {
        brush: BrushId,
        face: usize,
        by: f64,
    },
    /// Replaces a box by a floor, a ceiling and four walls.
    Hollow {
        brush: BrushId,
        thickness: f64,
    },
    Duplicate {
        items: Vec<Item>,
    },
    Delete {
        items: Vec<Item>,
    },
    SetTexture {
        items: Vec<Item>,
        texture: String,
    },
    /// Shifts textures left and up by texels, multiplies their size, and turns them anticlockwise by
    /// degrees: all as seen from in front.
    Align {
        faces: Vec<Item>,
        shift: DVec2,
        scale: DVec2,
        turn: f64,
    },
    AddEntity {
        keys: Entity,
    },
    /// Makes a door, a trigger or the like of brushes. A `worldspawn` gives them back to the world.
    MakeEntity {
        keys: Entity,
        items: Vec<Item>,
    },
    SetKey {
        entities: Vec<EntityId>,
        key: String,
        value: String,
    },
    RemoveKey {
        entities: Vec<EntityId>,
        key: String,
    },
    /// Sets or clears one of the `spawnflags`, and leaves each entity its others.
    SetFlag {
        entities: Vec<EntityId>,
        bit: u32,
        on: bool,
    },
    /// Makes one entity the `target` of another, and names it if need be.
    Link {
        from: EntityId,
        to: EntityId,
    },
    SetSolid {
        items: Vec<Item>,
        on: bool,
    },
    SetVisible {
        items: Vec<Item>,
        on: bool,
    },
    /// Level land at the top of `bounds`, in squares of about `cell` units.
    AddTerrain {
        bounds: DBounds,
        cell: f64,
    },
    /// Works most at `center`, and not at all from `radius` on.
    Sculpt {
        center: DVec3,
        radius: f64,
        stroke: Stroke,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Box,
    /// A ramp that climbs along the axis that is nearest to `rises`.
    Wedge {
        rises: DVec2,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stroke {
    /// By so many units; less than none lowers.
    Raise(f64),
    /// By a share, from 0 to 1, of the way to the height of the land around.
    Smooth(f64),
}

/// Why an edit was not made, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(pub String);

impl Refusal {
    pub(super) fn new(words: impl Into<String>) -> Self {
        Self(words.into())
    }

    pub(super) fn gone() -> Self {
        Self::new("That is no longer in the map")
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl From<Diagnostic> for Refusal {
    fn from(error: Diagnostic) -> Self {
        Self(format!("A .map cannot hold that: {}", error.message))
    }
}

impl Edit {
    /// What Undo and Redo call it.
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Transform { by, .. } if by.matrix3 == DAffine3::IDENTITY.matrix3 => "move",
            Self::Transform { by, .. } if (by.matrix3.determinant() - 1.0).abs() < 1e-9 => "rotate",
            Self::Transform { by, .. } if by.matrix3.determinant() < 0.0 => "mirror",
            Self::Transform { .. } => "scale",
            Self::AddBrush { .. } => "add a brush",
            Self::MoveFace { .. } => "move a face",
            Self::Hollow { .. } => "hollow",
            Self::Duplicate { .. } => "duplicate",
            Self::Delete { .. } => "delete",
            Self::SetTexture { .. } => "set a texture",
            Self::Align { .. } => "align a texture",
            Self::AddEntity { .. } | Self::MakeEntity { .. } => "add an entity",
            Self::SetKey { .. } | Self::SetFlag { .. } => "set a key",
            Self::RemoveKey { .. } => "remove a key",
            Self::Link { .. } => "link",
            Self::SetSolid { .. } => "mark as collidable or not",
            Self::SetVisible { .. } => "mark as visible or not",
            Self::AddTerrain { .. } => "add terrain",
            Self::Sculpt { .. } => "shape the terrain",
        }
    }

    /// Makes the edit, and gives what is best selected after it. If it is refused, `map` may be left
    /// half changed.
    pub(super) fn make(&self, map: &mut Contents) -> Result<Vec<Item>, Refusal> {
        let whole = |entities: &[EntityId]| entities.iter().copied().map(Item::Entity).collect();
        match self {
            Self::Transform { items, by } => map.transform(items, *by).map(|()| items.clone()),
            Self::AddBrush { shape, bounds, texture } => map.add_brush(*shape, *bounds, texture),
            Self::MoveFace { brush, face, by } => {
                map.move_face(*brush, *face, *by).map(|()| vec![Item::Face(*brush, *face)])
            }
            Self::Hollow { brush, thickness } => map.hollow(*brush, *thickness),
            Self::Duplicate { items } => map.duplicate(items),
            Self::Delete { items } => map.delete(items).map(|()| Vec::new()),
            Self::SetTexture { items, texture } => {
                map.set_texture(items, texture).map(|()| items.clone())
            }
            Self::Align { faces, shift, scale, turn } => {
                map.align(faces, *shift, *scale, *turn).map(|()| faces.clone())
            }
            Self::AddEntity { keys } => {
                map.add_entity(&map.in_open_layer(keys.clone()), Vec::new()).map(|id| whole(&[id]))
            }
            Self::MakeEntity { keys, items } => map.make_entity(keys, items),
            Self::SetKey { entities, key, value } => {
                entities.iter().try_for_each(|&id| map.set_key(id, key, Some(value)))?;
                Ok(whole(entities))
            }
            Self::RemoveKey { entities, key } => {
                entities.iter().try_for_each(|&id| map.set_key(id, key, None))?;
                Ok(whole(entities))
            }
            Self::SetFlag { entities, bit, on } => {
                entities.iter().try_for_each(|&id| map.set_flag(id, *bit, *on))?;
                Ok(whole(entities))
            }
            Self::Link { from, to } => map.link(*from, *to).map(|()| whole(&[*from])),
            Self::SetSolid { items, on } => map.set_presence(items, Some(*on), None),
            Self::SetVisible { items, on } => map.set_presence(items, None, Some(*on)),
            Self::AddTerrain { bounds, cell } => map.add_terrain(*bounds, *cell),
            Self::Sculpt { center, radius, stroke } => {
                map.sculpt(center.truncate(), *radius, *stroke).map(|()| Vec::new())
            }
        }
    }
}
