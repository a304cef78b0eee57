//! Quake's .spr: flat pictures in the game's palette, such as an explosion.

use glam::Vec2;
use world::Palette;
use world::mesh::Skin;

use super::bytes::Bytes;
use super::{damaged, limits, mdl};
use crate::Diagnostic;

const VERSION: usize = 1;

pub struct Sprite {
    pub orientation: Orientation,
    /// Each is a loop of pictures, most often of one, with the seconds that it lasts. None is empty.
    pub frames: Vec<(Vec<Picture>, f32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Orientation {
    /// It turns about the vertical to face the eye.
    Upright,
    /// It lies in the plane of the picture.
    Parallel,
    /// It is turned as its entity is, like a mark on a wall.
    Fixed,
}

pub struct Picture {
    /// From the entity's origin: right, and up.
    pub top_left: Vec2,
    pub skin: Skin,
}

pub fn read(bytes: &[u8], palette: &Palette) -> Result<Sprite, Diagnostic> {
    let file = &mut Bytes(bytes).at(4)?;
    let version = file.long()?;
    if version != VERSION {
        return Err(damaged(format!(
            "it is sprite version {version}, and only {VERSION} can be read"
        )));
    }
    let orientation = match file.long()? {
        0 | 1 => Orientation::Upright,
        3 => Orientation::Fixed,
        _ => Orientation::Parallel,
    };
    let (_radius_and_size, count, _beam_and_sync) = (file.take(12)?, file.long()?, file.take(8)?);
    let mut texels = 0usize;
    let mut picture = |file: &mut Bytes| {
        let top_left = Vec2::new(file.long()? as i32 as f32, file.long()? as i32 as f32);
        let (width, height) = (file.long()?, file.long()?);
        texels = limits::TEXELS.check(texels.saturating_add(width.saturating_mul(height)))?;
        let color = |&index: &u8| {
            let [red, green, blue] = palette.colors[usize::from(index)];
            [red, green, blue, if index == Palette::TRANSPARENT { 0 } else { 255 }]
        };
        let pixels: Vec<_> = file.take(width * height)?.iter().map(color).collect();
        if pixels.is_empty() {
            return Err(damaged("a picture has no size"));
        }
        Ok(Picture { top_left, skin: Skin { width: width as u32, height: height as u32, pixels } })
    };
    let frames = file.list(count, |file| {
        let (count, seconds) = mdl::group(file)?;
        Ok((file.list(count, &mut picture)?, seconds))
    })?;
    if frames.is_empty() {
        return Err(damaged("it has no frame"));
    }
    Ok(Sprite { orientation, frames })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_keeps_its_time_and_a_picture_its_place_and_holes() {
        let words = [1, 3, 0, 2, 1, 1, 0, 0, 1, 1, 0.25f32.to_bits(), -3i32 as u32, 5, 2, 1];
        let bytes = [b"IDSP", words.map(u32::to_le_bytes).as_flattened(), &[7, 255]].concat();
        let mut palette = Palette { colors: [[0; 3]; 256], first_fullbright: 224 };
        palette.colors[7] = [1, 2, 3];
        let Sprite { orientation, frames } = read(&bytes, &palette).unwrap();
        assert_eq!((orientation, frames.len(), frames[0].1), (Orientation::Fixed, 1, 0.25));
        assert_eq!(frames[0].0[0].top_left, Vec2::new(-3.0, 5.0));
        assert_eq!(frames[0].0[0].skin.pixels, [[1, 2, 3, 255], [0, 0, 0, 0]]);
        assert!((0..bytes.len()).all(|cut| read(&bytes[..cut], &palette).is_err()));
    }
}
