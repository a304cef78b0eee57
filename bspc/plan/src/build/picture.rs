//! A photo or a sign, on a short patch of wall.

use formats::map::{MapBrush, Projection};
use glam::DVec2;

use super::{Builder, Level};
use crate::shape;

/// A longer wall is papered with its texture, over and over.
const LONGEST: f64 = 400.0;
const EYE: f64 = 56.0;

impl Builder<'_> {
    /// The size of `texture`, if it is a picture to hang on this part.
    pub(super) fn picture_size(&self, part: &[DVec2], texture: &str) -> Option<DVec2> {
        let (from, to, _) = shape::enclosing_band(part);
        self.plan
            .pictures
            .get(texture)
            .copied()
            .filter(|_| (16.0..LONGEST).contains(&from.distance(to)))
    }

    /// Raises `part` to `top`, with the whole picture across each broad side, the right way round.
    pub(super) fn hang(
        &mut self,
        level: Level,
        part: &[DVec2],
        top: f64,
        texture: &str,
        size: DVec2,
    ) {
        let (from, to, _) = shape::enclosing_band(part);
        let room = top.min(level.ceiling) - level.floor;
        let height = (from.distance(to) * size.y / size.x).round().clamp(1.0, room);
        let low = level.floor + (EYE - height / 2.0).round().clamp(0.0, room - height);
        let mut brush: MapBrush = self.wall(level, part, [low, low + height], None);
        for face in &mut brush.faces {
            let Some(normal) = face.plane().map(|plane| plane.normal.truncate()) else { continue };
            if normal.length() < 0.9 || normal.dot((to - from).normalize_or_zero()).abs() > 0.5 {
                continue;
            }
            // A texture runs along whichever axis the face is nearer to.
            let axis = usize::from(normal.x.abs() >= normal.y.abs());
            let [a, b] = [face.points[0][axis], face.points[2][axis]];
            let (left, right) = if (b - a) * normal.perp()[axis] > 0.0 { (a, b) } else { (b, a) };
            let scale = DVec2::new(right - left, height) / size;
            let shift = DVec2::new(-left, low + height) / scale;
            face.texture = texture.to_owned();
            face.projection =
                Projection::Standard { shift: shift.rem_euclid(size), rotation: 0.0, scale };
        }
        self.detail("pictures", brush);
        for span in
            [[level.foot, low], [low + height, top]].into_iter().filter(|span| span[0] < span[1])
        {
            self.detail("pictures", self.wall(level, part, span, None));
        }
    }
}
