//! What a room with a name gets: a floor, furniture, a sign at each door and a word as one enters.

use formats::map::{MapBrush, MapEntity};
use glam::DVec2;
use world::Entity;

use super::{Builder, Level, slab};
use crate::rooms::FURNITURE_SCALE;
use crate::terrain::outdoors;

/// Of a way on the page.
pub(super) fn yaw(way: DVec2) -> f64 {
    (-way.to_angle().to_degrees()).round().rem_euclid(360.0) + 0.0
}

impl Builder<'_> {
    pub(super) fn rooms(&mut self, level: Level) {
        let frame = self.plan.frame;
        for room in &level.storey.rooms {
            // It lies in the common floor, and wins as the later brush.
            if let Some((texture, rings)) = &room.floor {
                for part in self.plan.parts(rings) {
                    self.lay(
                        level,
                        slab(&part, [level.floor - 2.0, level.floor], "ceiling", texture),
                    );
                }
            }
            for &(model, at, facing) in room.furniture.iter().flat_map(|piece| &piece.models) {
                let prop = outdoors::point("misc_model", frame.in_world(at).extend(level.floor));
                self.place(
                    prop.with("model", model)
                        .with("angle", yaw(facing))
                        .with("scale", FURNITURE_SCALE)
                        .with("solid", 1),
                );
            }
            for &(middle, face) in room.entrances.iter().filter(|_| !room.name.is_empty()) {
                let inwards = face.normalize_or_zero() / frame.unit;
                let height = (self.head(level) + 8.0).min(level.ceiling - 6.0);
                let sign = frame.in_world(middle - face - inwards * 20.0).extend(height);
                self.place(outdoors::point("misc_sign", sign).with("message", &room.name));

                let inside = frame.in_world(middle + face + inwards * 32.0);
                let brush = MapBrush::cuboid(
                    (inside - 16.0).extend(level.floor),
                    (inside + 16.0).extend(level.floor + 64.0),
                    "trigger",
                );
                let keys = Entity::new("trigger_multiple")
                    .with("message", &room.name)
                    .with("angle", yaw(face))
                    .with("wait", 3);
                self.entities.push(MapEntity { keys, brushes: vec![brush] });
            }
        }
    }
}
