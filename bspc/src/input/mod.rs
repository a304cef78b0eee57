//! Reads a map: its entities, the textures of its faces, and its brushes as polygons.

pub mod brush;
pub mod entities;
pub mod fill;
pub mod material;
pub mod prefab;
