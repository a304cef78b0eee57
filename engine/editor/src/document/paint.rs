//! Edits of the texture on a face.

use formats::map::{MapFace, Projection};
use glam::DVec2;
use rustc_hash::FxHashSet;

use super::contents::{Contents, Item};
use super::edit::Refusal;

impl Contents {
    pub(super) fn set_texture(&mut self, items: &[Item], texture: &str) -> Result<(), Refusal> {
        check_texture(texture)?;
        self.change_faces(items, |face| {
            texture.clone_into(&mut face.texture);
            Ok(())
        })
    }

    pub(super) fn align(
        &mut self,
        items: &[Item],
        by: DVec2,
        factor: DVec2,
        turn: f64,
    ) -> Result<(), Refusal> {
        if !factor.element_product().is_normal() {
            return Err(Refusal::new("A texture cannot be scaled to no size at all"));
        }
        self.change_faces(items, |face| {
            // Half of a box's faces show their texture as in a mirror.
            let ([s, t], _, size) = face.valve_projection();
            let inwards = s.truncate().cross(t.truncate());
            let is_mirrored = face.plane().is_some_and(|plane| plane.normal.dot(inwards) > 0.0);
            let hand = if is_mirrored { -1.0 } else { 1.0 };
            let (by, turn) = (by * DVec2::new(hand, 1.0) * size.signum(), turn * hand);
            let (rotation, scale) = match &mut face.projection {
                Projection::Standard { shift, rotation, scale } => {
                    *shift += by;
                    (rotation, scale)
                }
                Projection::Valve { axes, rotation, scale } => {
                    let (sin, cos) = turn.to_radians().sin_cos();
                    let [s, t] = *axes;
                    *axes = [
                        (s * cos - t * sin).with_w(s.w + by.x),
                        (s * sin + t * cos).with_w(t.w + by.y),
                    ];
                    (rotation, scale)
                }
                _ => {
                    return Err(Refusal::new(
                        "Only standard and Valve 220 faces can be aligned here",
                    ));
                }
            };
            *rotation = (*rotation + turn) % 360.0;
            *scale *= factor;
            Ok(())
        })
    }

    /// Changes each face that is among `items`, or that belongs to one of them.
    fn change_faces(
        &mut self,
        items: &[Item],
        change: impl Fn(&mut MapFace) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let (choice, items) = (self.choose(items), FxHashSet::from_iter(items));
        for old in self.touched(&choice) {
            self.change(old.id, |thing, _| {
                for brush in thing.brushes.iter_mut().filter(|it| choice.brushes.contains(&it.id)) {
                    let mut faces = brush.faces.clone();
                    let whole = items.contains(&Item::Entity(old.id))
                        || items.contains(&Item::Brush(brush.id));
                    for (number, face) in faces.iter_mut().enumerate() {
                        if whole || items.contains(&Item::Face(brush.id, number)) {
                            change(face)?;
                        }
                    }
                    *brush = brush.with_faces(&faces)?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}

pub(super) fn check_texture(name: &str) -> Result<(), Refusal> {
    let is_bad = name.trim().is_empty()
        || name.contains(|c: char| c == '"' || c.is_control())
        || name.starts_with("//");
    if is_bad { Err(Refusal::new("A .map cannot hold that name of a texture")) } else { Ok(()) }
}
