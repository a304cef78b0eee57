//! The names over the other players' heads.

use game::snapshot::Avatar;
use glam::{IVec2, Vec3};
use render::Camera;
use ui::{Lens, Painter, Rect};

/// A tag floats this far above a player's origin, and is shown up to this distance.
const HEIGHT: f32 = 44.0;
const REACH: f32 = 1500.0;

pub struct NameTag<'a> {
    pub name: &'a str,
    /// The pixel at the middle of its foot.
    pub place: IVec2,
    pub depth: f32,
}

/// Those that show in a `frame` of this size, with the nearest last.
pub fn name_tags<'a>(avatars: &'a [Avatar], camera: &Camera, frame: IVec2) -> Vec<NameTag<'a>> {
    let lens = Lens::new(camera, Rect::new(IVec2::ZERO, frame));
    let tags = avatars.iter().filter_map(|avatar| {
        let name = avatar.name.as_deref()?;
        let seen = lens.project(avatar.origin + Vec3::Z * HEIGHT)?;
        let (place, depth) = (seen.truncate().as_ivec2(), seen.z.recip());
        let is_near =
            lens.rect.shrunk(-frame.x / 2).contains(place) && (16.0..REACH).contains(&depth);
        is_near.then_some(NameTag { name, place, depth })
    });
    let mut tags: Vec<_> = tags.collect();
    tags.sort_by(|a, b| b.depth.total_cmp(&a.depth));
    tags
}

impl NameTag<'_> {
    pub fn draw(&self, painter: &mut Painter) {
        let pen = painter.pen().scaled(if self.depth < 400.0 { 0.85 } else { 0.65 }).centered();
        painter.note(self.place - IVec2::Y * pen.size, painter.size().x, pen, self.name);
    }
}
