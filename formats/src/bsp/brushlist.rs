//! `BRUSHLIST`, the BSPX lump in which a Quake 1 level keeps its brushes.
//!
//! Each model has a header, and each of its brushes a box, contents, and its other planes.

use glam::Vec3;
use world::{Brush, BrushSide, Contents, Id, LevelData, Plane};

use super::record::{Reader, Record, Stream, append};
use super::{Format, disk};

pub(super) const NAME: &str = "BRUSHLIST";
const VERSION: u32 = 1;

#[derive(Default)]
struct BrushHeader {
    bounds: [Vec3; 2],
    contents: i16,
    planes: u16,
}

impl Record for BrushHeader {
    fn fields(&mut self, stream: &mut impl Stream) {
        stream.plain(&mut self.bounds);
        stream.plain(&mut self.contents);
        stream.plain(&mut self.planes);
    }
}

/// The six sides that a brush starts with.
pub(super) fn box_planes([min, max]: [Vec3; 2]) -> impl Iterator<Item = Plane> {
    (0..3).flat_map(move |axis| {
        [Plane::new(-Vec3::AXES[axis], -min[axis]), Plane::new(Vec3::AXES[axis], max[axis])]
    })
}

/// The box that the axial sides among `sides` make. It is vast where there is no such side.
pub(super) fn box_of(level: &LevelData, sides: &[BrushSide]) -> [Vec3; 2] {
    const VAST: f32 = 1e6;
    let (mut min, mut max) = (Vec3::splat(-VAST), Vec3::splat(VAST));
    for plane in sides.iter().filter_map(|side| level.planes.get(side.plane.index())) {
        match plane.axis() {
            Some(axis) if plane.normal[axis] < 0.0 => min[axis] = min[axis].max(-plane.dist),
            Some(axis) => max[axis] = max[axis].min(plane.dist),
            None => {}
        }
    }
    [min, max]
}

/// Adds the brushes to `level`. If the lump is damaged, it adds none and returns `None`.
pub(super) fn read(lump: &[u8], format: Format, level: &mut LevelData) -> Option<()> {
    let mut reader = Reader::new(lump, format);
    let mut models = Vec::new();
    while !reader.is_empty() {
        let [version, model, brushes, _planes]: [u32; 4] = reader.next()?;
        if version != VERSION || model as usize >= level.models.len() {
            return None;
        }
        let brushes: Option<Vec<_>> = (0..brushes).map(|_| read_brush(&mut reader)).collect();
        models.push((Id::new(model as usize), brushes?));
    }
    for (model, brushes) in models {
        let first = level.brushes.len();
        for (contents, planes) in brushes {
            let side = |plane| BrushSide { plane: level.planes.push(plane), surface: None };
            let sides = level.brush_sides.push_all(planes.into_iter().map(side));
            level.brushes.push(Brush { sides, contents, line: 0 });
        }
        level.models[model].brushes = level.brushes.since(first);
    }
    Some(())
}

fn read_brush(reader: &mut Reader) -> Option<(Contents, Vec<Plane>)> {
    let header: BrushHeader = reader.next()?;
    let mut planes: Vec<Plane> = box_planes(header.bounds).collect();
    for _ in 0..header.planes {
        planes.push(Plane::new(reader.next()?, reader.next()?));
    }
    let finite = planes.iter().all(|plane| plane.normal.is_finite() && plane.dist.is_finite());
    finite.then(|| (disk::from_quake1_contents(header.contents.into()), planes))
}

pub(super) fn write(level: &LevelData, format: Format) -> Vec<u8> {
    let mut lump = Vec::new();
    for (number, model) in (0..).zip(level.models.iter()) {
        let (mut body, mut brushes, mut planes) = (Vec::new(), 0, 0);
        for brush in &level.brushes[model.brushes] {
            let contents = match disk::to_quake1_contents(brush.contents) {
                disk::QUAKE1_EMPTY if brush.contents.contains(Contents::PLAYER_CLIP) => {
                    disk::QUAKE1_CLIP
                }
                disk::QUAKE1_EMPTY => continue,
                contents => contents,
            };
            let sides = &level.brush_sides[brush.sides];
            let slanted = sides.iter().map(|side| level.planes[side.plane]);
            let slanted = slanted.filter(|plane| plane.axis().is_none()).take(u16::MAX.into());
            let count = slanted.clone().count() as u16;
            let bounds = box_of(level, sides);
            let header = BrushHeader { bounds, contents: contents as i16, planes: count };
            append(&mut body, format, [header]);
            append(&mut body, format, slanted.map(|p| p.normal.extend(p.dist).to_array()));
            (brushes, planes) = (brushes + 1, planes + u32::from(count));
        }
        if brushes > 0 {
            append(&mut lump, format, [VERSION, number, brushes, planes]);
            lump.extend(body);
        }
    }
    lump
}
