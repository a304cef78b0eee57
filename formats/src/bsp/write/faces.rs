//! Faces, and the texinfos that they use.

use world::{Id, Layout, LevelData, NO_STYLE, Plane, Surface, SurfaceFlags, Texture};

use super::edges;
use super::numbering::Numbering;
use crate::bsp::container::Container;
use crate::bsp::format::Lump;
use crate::bsp::{disk, fixed_name};
use crate::wal::MAX_NAME;
use crate::{Diagnostic, Log};

/// The most frames that are kept of a Quake 2 animation. Each costs a texinfo for every use.
const MAX_FRAMES: usize = 64;

pub(super) fn write(
    level: &LevelData,
    planes: &mut Numbering<Plane>,
    texinfos: &mut Texinfos,
    file: &mut Container,
) {
    let edges = edges::build(level);
    let luxel_bytes = if level.game.target().colored_light { 3 } else { 1 };
    let faces = level.faces.iter().zip(edges.runs).map(|(face, edges)| disk::Face {
        plane: planes.number(face.plane),
        back: face.back.into(),
        edges,
        texinfo: texinfos.number(face.surface),
        styles: face.lightmap.map_or([NO_STYLE; 4], |_| face.styles),
        lightmap: face.lightmap.map_or(-1, |first| first.wrapping_mul(luxel_bytes) as i32),
    });
    file.set_records(Lump::Faces, faces);
    file.set_records(Lump::Vertices, level.vertices.iter().copied());
    file.set_records(Lump::Edges, edges.ends);
    file.set_records(Lump::FaceEdges, edges.of_faces);
}

pub(super) fn warn_of_long_names(level: &LevelData, log: &mut Log) {
    for Texture { name, .. } in level.textures.iter() {
        if name.len() > MAX_NAME {
            let message =
                format!("texture name `{name}` is cut to Quake 2's {MAX_NAME} characters");
            log.push(Diagnostic::warning("long-texture-name", message));
        }
    }
}

/// The surfaces that the file needs, in the order in which they are first asked for.
pub(super) struct Texinfos<'a> {
    level: &'a LevelData,
    numbering: Numbering<Surface>,
}

impl<'a> Texinfos<'a> {
    pub fn new(level: &'a LevelData) -> Self {
        Self { level, numbering: Numbering::new(level.surfaces.len()) }
    }

    pub fn number(&mut self, surface: Id<Surface>) -> u32 {
        self.numbering.number(surface)
    }

    pub fn into_records(self) -> Vec<disk::Texinfo> {
        let (level, order) = (self.level, self.numbering.order());
        let (mut drawn, mut lit) = (vec![false; order.len()], vec![false; order.len()]);
        for face in level.faces.iter() {
            let number = self.numbering.get(face.surface).unwrap_or_default() as usize;
            drawn[number] = true;
            lit[number] |= face.lightmap.is_some();
        }
        let surfaces = || order.iter().map(|&surface| &level.surfaces[surface]);
        let records = surfaces().zip(lit).map(|(surface, lit)| texinfo(level, surface, lit));
        let mut records: Vec<_> = records.collect();
        if level.game.target().layout == Layout::Quake2 {
            for (number, surface) in surfaces().enumerate().filter(|(number, _)| drawn[*number]) {
                add_frames(level, surface, number, &mut records);
            }
            // Quake 2 refuses a level without one.
            records.resize_with(records.len().max(1), Default::default);
        }
        records
    }
}

fn texinfo(level: &LevelData, surface: &Surface, lit: bool) -> disk::Texinfo {
    let special = !lit && surface.flags.intersects(SurfaceFlags::SKY | SurfaceFlags::WARP);
    disk::Texinfo {
        axes: surface.axes.map(|axis| axis.to_array()),
        flags: match level.game.target().layout {
            Layout::Quake1 if special => disk::Texinfo::SPECIAL,
            Layout::Quake1 => 0,
            Layout::Quake2 => surface.flags.bits(),
        },
        texture: surface.texture.index() as u32,
        value: surface.value,
        name: fixed_name(&level.textures[surface.texture].name),
        next: -1,
    }
}

/// Quake 2 animates a face by a ring of texinfos that differ only in their texture.
fn add_frames(level: &LevelData, surface: &Surface, own: usize, records: &mut Vec<disk::Texinfo>) {
    let mut frames = vec![surface.texture];
    let mut last = own;
    while let Some(texture) = level.textures[frames[frames.len() - 1]].next_frame
        && !frames.contains(&texture)
        && frames.len() < MAX_FRAMES
    {
        frames.push(texture);
        records[last].next = records.len() as i32;
        last = records.len();
        let frame = texinfo(level, &Surface { texture, ..surface.clone() }, true);
        records.push(disk::Texinfo { next: own as i32, ..frame });
    }
}
