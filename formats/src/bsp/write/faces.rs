//! Faces, and the texinfos that they use.

use world::{Id, Layout, LevelData, NO_STYLE, Plane, Surface, SurfaceFlags, Texture};

use super::edges;
use super::numbering::Numbering;
use crate::bsp::container::Container;
use crate::bsp::format::Lump;
use crate::bsp::{Choices, disk, fixed_name};
use crate::wal::MAX_NAME;
use crate::{Diagnostic, Log};

/// The most frames that are kept of a Quake 2 animation. Each costs a texinfo for every use.
const MAX_FRAMES: usize = 64;

pub(super) fn write(
    level: &LevelData,
    choices: &Choices,
    planes: &mut Numbering<Plane>,
    texinfos: &mut Texinfos,
    file: &mut Container,
) {
    let edges = edges::build(level, !choices.separate_edges);
    let faces = level.faces.iter().zip(edges.runs).map(|(face, edges)| disk::Face {
        plane: planes.number(face.plane),
        back: face.back.into(),
        edges,
        texinfo: texinfos.number(face.surface),
        styles: [NO_STYLE; 4],
        lightmap: -1,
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

    /// The surface of each texinfo.
    pub fn order(&self) -> &[Id<Surface>] {
        self.numbering.order()
    }

    pub fn records(&self) -> Vec<disk::Texinfo> {
        let (level, order) = (self.level, self.numbering.order());
        let mut drawn = vec![false; order.len()];
        for face in level.faces.iter() {
            drawn[self.numbering.get(face.surface).unwrap_or_default() as usize] = true;
        }
        let surfaces = || order.iter().map(|&surface| &level.surfaces[surface]);
        let mut records: Vec<_> = surfaces().map(|surface| texinfo(level, surface)).collect();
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

fn texinfo(level: &LevelData, surface: &Surface) -> disk::Texinfo {
    let special = surface.flags.contains(SurfaceFlags::SKY);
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
        let frame = texinfo(level, &Surface { texture, ..surface.clone() });
        records.push(disk::Texinfo { next: own as i32, ..frame });
    }
}
