//! The BSP formats, and the lumps that each is made of.

use std::fmt;

use world::{Game, Layout};

use crate::Diagnostic;

/// A kind of .bsp file. Each game has its own, with 16-bit indices, and most a larger one with 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    Bsp29,
    Bsp2,
    /// The forerunner of BSP2, whose boxes are still 16-bit.
    Bsp2Rmq,
    Ibsp,
    Qbsp,
    Bsp30,
    /// These three are Quake's, but for the eight hulls in a model's record.
    Hexen2Bsp29,
    Hexen2Bsp2,
    Hexen2Bsp2Rmq,
}

/// Which of a game's formats to write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Size {
    /// The game's own if the level fits, and the larger format with a note if it does not.
    #[default]
    Smallest,
    /// BSP2 or QBSP.
    Large,
    /// 2PSB.
    Rmq,
}

/// Each format in the order of [`Format`], with its game, its size, its name and its first bytes.
const FORMATS: [(Format, Game, Size, &str, &[u8]); 9] = [
    (Format::Bsp29, Game::Quake1, Size::Smallest, "BSP29", b"\x1d\0\0\0"),
    (Format::Bsp2, Game::Quake1, Size::Large, "BSP2", b"BSP2"),
    (Format::Bsp2Rmq, Game::Quake1, Size::Rmq, "2PSB", b"2PSB"),
    (Format::Ibsp, Game::Quake2, Size::Smallest, "IBSP", b"IBSP\x26\0\0\0"),
    (Format::Qbsp, Game::Quake2, Size::Large, "QBSP", b"QBSP\x26\0\0\0"),
    (Format::Bsp30, Game::HalfLife, Size::Smallest, "BSP30", b"\x1e\0\0\0"),
    (Format::Hexen2Bsp29, Game::Hexen2, Size::Smallest, "H2BSP29", b"\x1d\0\0\0"),
    (Format::Hexen2Bsp2, Game::Hexen2, Size::Large, "H2BSP2", b"BSP2"),
    (Format::Hexen2Bsp2Rmq, Game::Hexen2, Size::Rmq, "H2-2PSB", b"2PSB"),
];

impl Format {
    pub fn game(self) -> Game {
        FORMATS[self as usize].1
    }

    pub fn size(self) -> Size {
        FORMATS[self as usize].2
    }

    pub(super) fn magic(self) -> &'static [u8] {
        FORMATS[self as usize].4
    }

    pub(super) fn layout(self) -> Layout {
        self.game().target().layout
    }

    /// `None` if `game` has no format of that size.
    pub fn of(game: Game, size: Size) -> Option<Self> {
        FORMATS.iter().find(|row| (row.1, row.2) == (game, size)).map(|row| row.0)
    }

    /// Whether its indices have 32 bits.
    pub fn is_large(self) -> bool {
        self.size() != Size::Smallest
    }

    /// How many roots of clip hulls a model's record has room for.
    pub(super) fn hull_slots(self) -> usize {
        match self.game().target().hulls.len() {
            0 => 0,
            1..=3 => 3,
            _ => 7,
        }
    }

    /// The format of the file that starts with `bytes`, if it is one of ours.
    pub fn detect(bytes: &[u8]) -> Option<Self> {
        let all = FORMATS.iter().map(|row| row.0);
        let mut fitting = all.filter(|format| bytes.starts_with(format.magic()));
        match (fitting.next(), fitting.next()) {
            (_, Some(hexen2)) if has_long_models(bytes) == Some(true) => Some(hexen2),
            (first, _) => first,
        }
    }

    /// Says what a file is, as far as that can be told, when it is none of ours.
    pub(super) fn refusal(bytes: &[u8]) -> Diagnostic {
        let cause = match bytes {
            [] => "the file is empty",
            [b'I', b'B', b'S', b'P', 46 | 47, ..] => "this is a Quake 3 level",
            [b'V', b'B', b'S', b'P', ..] => "this is a Source level",
            _ => "this is not a Quake, Quake 2, Half-Life or Hexen 2 level",
        };
        Diagnostic::error("not-a-bsp", cause).with_help(
            "the formats that can be read are BSP29, BSP2, 2PSB, BSP30, IBSP 38 and QBSP",
        )
    }

    /// Its lumps, in the order of its directory.
    pub(super) fn lumps(self) -> &'static [Lump] {
        use Lump::*;
        #[rustfmt::skip]
        const QUAKE1: [Lump; 15] = [
            Entities, Planes, Textures, Vertices, Visibility, Nodes, Texinfo, Faces, Lighting,
            ClipNodes, Leaves, LeafFaces, Edges, FaceEdges, Models,
        ];
        #[rustfmt::skip]
        const QUAKE2: [Lump; 19] = [
            Entities, Planes, Vertices, Visibility, Nodes, Texinfo, Faces, Lighting, Leaves,
            LeafFaces, LeafBrushes, Edges, FaceEdges, Models, Brushes, BrushSides, Pop, Areas,
            AreaPortals,
        ];
        match self.layout() {
            Layout::Quake1 => &QUAKE1,
            Layout::Quake2 => &QUAKE2,
        }
    }
}

/// Nothing in its header tells Hexen 2's file from Quake's, but a model has 80 bytes and not 64.
fn has_long_models(bytes: &[u8]) -> Option<bool> {
    /// The last of the directory's 15 entries.
    const MODELS_ENTRY: usize = 4 + 8 * 14;
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let (start, len) = (word(MODELS_ENTRY)?, word(MODELS_ENTRY + 4)?);
    if !len.is_multiple_of(80) || !len.is_multiple_of(64) {
        return Some(len.is_multiple_of(80));
    }
    // Where Quake counts the world's faces, Hexen 2 has an unused hull. Its own first face is 0.
    Some(word(start.checked_add(60)?)? == 0 && word(start.checked_add(72)?)? == 0)
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(FORMATS[*self as usize].3)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lump {
    Entities,
    Planes,
    Textures,
    Vertices,
    Visibility,
    Nodes,
    Texinfo,
    Faces,
    Lighting,
    ClipNodes,
    Leaves,
    LeafFaces,
    LeafBrushes,
    Edges,
    FaceEdges,
    Models,
    Brushes,
    BrushSides,
    /// Quake 2's "proof of purchase", which no engine reads.
    Pop,
    Areas,
    AreaPortals,
}
