//! What a new map starts as: one lit room with a start in it.

use formats::Log;
use formats::map::{FaceFlags, Map, MapBrush, MapEntity, Projection};
use formats::search::Builtin;
use glam::{DVec3, dvec3};
use world::Entity;

use super::history::Document;

const INSIDE: [DVec3; 2] = [dvec3(-256.0, -256.0, 0.0), dvec3(256.0, 256.0, 192.0)];
const WALL: f64 = 16.0;

impl Document {
    /// It is in Valve's dialect, in which a texture stays locked however its brush is turned.
    pub fn room() -> Self {
        let mut brushes = Vec::new();
        for (axis, textures) in [(2, ["paving", "ceiling"]), (0, ["brick"; 2]), (1, ["brick"; 2])] {
            for (end, texture) in textures.into_iter().enumerate() {
                // A wall covers the ends of those that come after it.
                let margin = [dvec3(1.0, 1.0, 0.0), DVec3::Y, dvec3(1.0, 1.0, 1.0)][axis] * WALL;
                let mut corners = [INSIDE[0] - margin, INSIDE[1] + margin];
                corners[1 - end][axis] = INSIDE[end][axis];
                brushes.push(MapBrush::cuboid(corners[0], corners[1], texture));
            }
        }
        for face in brushes.iter_mut().flat_map(|brush| &mut brush.faces) {
            let (axes, rotation, scale) = face.valve_projection();
            face.projection = Projection::Valve { axes, rotation, scale };
            // Flags, if only on faces that are never seen, make it a Quake 2 map, which has our palette.
            let is_underneath = face.points.iter().all(|point| point.z <= 0.0)
                && face.plane().is_some_and(|plane| plane.normal.z < 0.0);
            face.flags = is_underneath.then(FaceFlags::default);
        }
        let world = Entity::new("worldspawn").with("mapversion", 220).with("wad", Builtin::WAD);
        let point = |keys| MapEntity { keys, brushes: Vec::new() };
        let entities = vec![
            MapEntity { keys: world.with("_minlight", 30), brushes },
            point(Entity::new("info_player_start").with("origin", "-192 0 24").with("angle", 0)),
            point(Entity::new("light").with("origin", "0 0 128").with("light", 400)),
        ];
        // The game that `bspc trenchbroom` sets up.
        let text = format!("// Game: Halfspace\n{}", Map { game: None, entities }.to_text());
        Self::open(text.as_bytes(), &mut Log::default()).expect("a map that we write can be read")
    }
}
