//! The records of a .bsp as they lie in the file, in every format at once.

use glam::Vec3;
use world::{Contents, Layout};

use super::record::{Record, Stream};

#[derive(Default)]
pub(super) struct Plane {
    pub normal: Vec3,
    pub dist: f32,
    /// 0 to 2: the normal is that axis, and engines take a short cut. 3 to 5: it is nearest to it.
    pub kind: u32,
}

impl Record for Plane {
    fn fields(&mut self, stream: &mut impl Stream) {
        stream.plain(&mut self.normal);
        stream.plain(&mut self.dist);
        stream.plain(&mut self.kind);
    }
}

/// A face of a leaf, a brush of a leaf, or an end of an edge.
#[derive(Clone, Copy, Default)]
pub(super) struct Index(pub u32);

impl Record for Index {
    fn fields(&mut self, stream: &mut impl Stream) {
        stream.index(&mut self.0);
    }
}

/// The first of some records, and how many there are.
#[derive(Clone, Copy, Default)]
pub(super) struct Run(pub u32, pub u32);

impl Run {
    pub fn span<T>(self) -> world::Span<T> {
        world::Span::new(self.0 as usize, self.1 as usize)
    }
}

impl<T> From<world::Span<T>> for Run {
    fn from(span: world::Span<T>) -> Self {
        Self(span.range().start as u32, span.len() as u32)
    }
}

impl Record for Run {
    fn fields(&mut self, stream: &mut impl Stream) {
        stream.index(&mut self.0);
        stream.index(&mut self.1);
    }
}

#[derive(Default)]
pub(super) struct Node {
    pub plane: u32,
    /// A node, or the complement of a leaf.
    pub children: [i32; 2],
    pub bounds: [Vec3; 2],
    pub faces: Run,
}

impl Record for Node {
    fn fields(&mut self, stream: &mut impl Stream) {
        stream.plain(&mut self.plane);
        match stream.is_quake1() {
            true => self.children.iter_mut().for_each(|child| stream.signed(child)),
            false => stream.plain(&mut self.children),
        }
        stream.bounds(&mut self.bounds);
        stream.plain(&mut self.faces);
    }
}

#[derive(Default)]
pub(super) struct ClipNode {
    pub plane: u32,
    /// A clip node, or contents.
    pub children: [i32; 2],
}

impl Record for ClipNode {
    fn fields(&mut self, stream: &mut impl Stream) {
        stream.plain(&mut self.plane);
        self.children.iter_mut().for_each(|child| stream.signed(child));
    }
}

#[derive(Default)]
pub(super) struct Leaf {
    pub contents: i32,
    /// Quake 1: where its row starts in the PVS. Quake 2: its cluster. Both: -1 for none.
    pub sight: i32,
    pub area: u32,
    pub bounds: [Vec3; 2],
    pub faces: Run,
    pub brushes: Run,
    pub ambient: [u8; 4],
}

impl Record for Leaf {
    fn fields(&mut self, stream: &mut impl Stream) {
        stream.plain(&mut self.contents);
        if stream.is_quake1() {
            stream.plain(&mut self.sight);
        } else {
            stream.signed(&mut self.sight);
            stream.index(&mut self.area);
        }
        stream.bounds(&mut self.bounds);
        stream.plain(&mut self.faces);
        match stream.is_quake1() {
            true => stream.bytes(&mut self.ambient),
            false => stream.plain(&mut self.brushes),
        }
    }
}

#[derive(Default)]
pub(super) struct Face {
    pub plane: u32,
    pub back: u32,
    pub edges: Run,
    pub texinfo: u32,
    pub styles: [u8; 4],
    /// In bytes; -1 for none.
    pub lightmap: i32,
}

impl Record for Face {
    fn fields(&mut self, stream: &mut impl Stream) {
        stream.index(&mut self.plane);
        stream.index(&mut self.back);
        stream.plain(&mut self.edges.0);
        stream.index(&mut self.edges.1);
        stream.index(&mut self.texinfo);
        stream.bytes(&mut self.styles);
        stream.plain(&mut self.lightmap);
    }
}

#[derive(Default)]
pub(super) struct Texinfo {
    pub axes: [[f32; 4]; 2],
    pub flags: u32,
    /// Quake 1 alone.
    pub texture: u32,
    /// Quake 2 alone, as are the rest.
    pub value: i32,
    pub name: [u8; 32],
    /// The texinfo of the next frame, or -1.
    pub next: i32,
}

impl Texinfo {
    /// Quake 1's only flag: such a face has no lightmap, and may be of any size.
    pub const SPECIAL: u32 = 1;
}

impl Record for Texinfo {
    fn fields(&mut self, stream: &mut impl Stream) {
        stream.plain(&mut self.axes);
        if stream.is_quake1() {
            stream.plain(&mut self.texture);
            return stream.plain(&mut self.flags);
        }
        stream.plain(&mut self.flags);
        stream.plain(&mut self.value);
        stream.bytes(&mut self.name);
        stream.plain(&mut self.next);
    }
}

#[derive(Default)]
pub(super) struct Model {
    pub bounds: [Vec3; 2],
    pub origin: Vec3,
    pub root: i32,
    /// As many as the format has room for. Those that the game does not use are 0.
    pub hulls: [i32; 7],
    /// Quake 1 alone: how many leaves it has, apart from the solid one.
    pub leaves: u32,
    pub faces: Run,
}

impl Model {
    /// Quake 1 files hold a box that is this much too small, and its engines grow it again.
    pub fn inset(layout: Layout) -> f32 {
        match layout {
            Layout::Quake1 => 1.0,
            Layout::Quake2 => 0.0,
        }
    }
}

impl Record for Model {
    fn fields(&mut self, stream: &mut impl Stream) {
        stream.plain(&mut self.bounds);
        stream.plain(&mut self.origin);
        stream.plain(&mut self.root);
        for hull in &mut self.hulls[..stream.format().hull_slots()] {
            stream.plain(hull);
        }
        if stream.is_quake1() {
            stream.plain(&mut self.leaves);
        }
        stream.plain(&mut self.faces.0);
        stream.plain(&mut self.faces.1);
    }
}

#[derive(Default)]
pub(super) struct BrushSide {
    pub plane: u32,
    /// -1 for none.
    pub texinfo: i32,
}

impl Record for BrushSide {
    fn fields(&mut self, stream: &mut impl Stream) {
        stream.index(&mut self.plane);
        stream.signed(&mut self.texinfo);
    }
}

/// Quake 1's contents, in the order in which one wins over another.
const QUAKE1_CONTENTS: [(i32, Contents); 5] = [
    (-6, Contents::SKY),
    (-2, Contents::SOLID),
    (-5, Contents::LAVA),
    (-4, Contents::SLIME),
    (-3, Contents::WATER),
];
pub(super) const QUAKE1_EMPTY: i32 = -1;
pub(super) const QUAKE1_SOLID: i32 = -2;
/// Only in `BRUSHLIST`: the clip hulls have it as solid.
pub(super) const QUAKE1_CLIP: i32 = -8;

pub(super) fn from_quake1_contents(number: i32) -> Contents {
    match number {
        QUAKE1_CLIP => Contents::PLAYER_CLIP | Contents::MONSTER_CLIP,
        -14..=-9 => {
            let current = Contents::CURRENT_0.bits() << (-9 - number);
            Contents::WATER | Contents::from_bits_retain(current)
        }
        _ => {
            let known = QUAKE1_CONTENTS.iter().find(|(known, _)| *known == number);
            known.map_or(Contents::empty(), |(_, contents)| *contents)
        }
    }
}

pub(super) fn to_quake1_contents(mut contents: Contents) -> i32 {
    if contents.contains(Contents::WINDOW) {
        contents |= Contents::SOLID;
    }
    let known = QUAKE1_CONTENTS.iter().find(|(_, known)| contents.contains(*known));
    let current = (0..6).find(|way| contents.bits() & Contents::CURRENT_0.bits() << way != 0);
    match (known, current) {
        (Some((_, Contents::WATER)), Some(way)) => -9 - way,
        (Some((number, _)), _) => *number,
        (None, _) => QUAKE1_EMPTY,
    }
}

/// The bit that is Quake 1's sky here means something else to Quake 2's re-release.
pub(super) fn from_quake2_contents(number: i32) -> Contents {
    Contents::from_bits_retain(number as u32) - Contents::SKY
}

pub(super) fn to_quake2_contents(contents: Contents) -> i32 {
    match contents.contains(Contents::SKY) {
        true => ((contents - Contents::SKY) | Contents::SOLID).bits() as i32,
        false => contents.bits() as i32,
    }
}
