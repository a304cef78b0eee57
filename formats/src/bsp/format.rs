//! The BSP formats, and the lumps that each is made of.

use std::fmt;

use world::Game;

use crate::Diagnostic;

/// A kind of .bsp file. Each game has its own, with 16-bit indices, and a larger one with 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    Bsp29,
    Bsp2,
    /// The forerunner of BSP2, whose boxes are still 16-bit. It is only read.
    Bsp2Rmq,
    Ibsp,
    Qbsp,
}

impl Format {
    pub fn game(self) -> Game {
        match self {
            Self::Bsp29 | Self::Bsp2 | Self::Bsp2Rmq => Game::Quake1,
            Self::Ibsp | Self::Qbsp => Game::Quake2,
        }
    }

    pub(super) fn of(game: Game, large: bool) -> Self {
        match (game, large) {
            (Game::Quake1, false) => Self::Bsp29,
            (Game::Quake1, true) => Self::Bsp2,
            (Game::Quake2, false) => Self::Ibsp,
            (Game::Quake2, true) => Self::Qbsp,
        }
    }

    /// Whether its indices have 32 bits.
    pub fn is_large(self) -> bool {
        !matches!(self, Self::Bsp29 | Self::Ibsp)
    }

    pub(super) fn magic(self) -> &'static [u8] {
        match self {
            Self::Bsp29 => b"\x1d\0\0\0",
            Self::Bsp2 => b"BSP2",
            Self::Bsp2Rmq => b"2PSB",
            Self::Ibsp => b"IBSP\x26\0\0\0",
            Self::Qbsp => b"QBSP\x26\0\0\0",
        }
    }

    /// The format of the file that starts with `bytes`, if it is one of ours.
    pub fn detect(bytes: &[u8]) -> Option<Self> {
        let all = [Self::Bsp29, Self::Bsp2, Self::Bsp2Rmq, Self::Ibsp, Self::Qbsp];
        all.into_iter().find(|format| bytes.starts_with(format.magic()))
    }

    /// Says what a file is, as far as that can be told, when it is none of ours.
    pub(super) fn refusal(bytes: &[u8]) -> Diagnostic {
        let cause = match bytes {
            [] => "the file is empty",
            [30, 0, 0, 0, ..] => "this is a Half-Life level",
            [b'I', b'B', b'S', b'P', 46 | 47, ..] => "this is a Quake 3 level",
            [b'V', b'B', b'S', b'P', ..] => "this is a Source level",
            _ => "this is not a Quake or Quake 2 level",
        };
        Diagnostic::error("not-a-bsp", cause)
            .with_help("the formats that can be read are BSP29, BSP2, 2PSB, IBSP 38 and QBSP")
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
        match self.game() {
            Game::Quake1 => &QUAKE1,
            Game::Quake2 => &QUAKE2,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Bsp29 => "BSP29",
            Self::Bsp2 => "BSP2",
            Self::Bsp2Rmq => "2PSB",
            Self::Ibsp => "IBSP",
            Self::Qbsp => "QBSP",
        })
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
