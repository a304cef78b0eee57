//! Quake 2's .wal textures, and the .wal_json files that stand in for their headers.

use byteorder::{ByteOrder, LE};
use serde::Deserialize;
use world::{Contents, SurfaceFlags, Texture};

use crate::archive::put_name;
use crate::map::FaceFlags;
use crate::{Diagnostic, text, wad};

/// The longest name of a texture in Quake 2, in bytes.
pub const MAX_NAME: usize = 31;

const NEXT_FRAME_AT: usize = 56;
const FLAGS_AT: usize = 88;
const HEADER_LEN: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Wal {
    pub texture: Texture,
    /// What a face has that gives no flags of its own.
    pub flags: FaceFlags,
    pub next_frame: Option<String>,
}

pub fn read(bytes: &[u8]) -> Result<Wal, Diagnostic> {
    let Some(header) = bytes.first_chunk::<HEADER_LEN>() else {
        return Err(Diagnostic::error("bad-texture", "the file is too short to be a .wal"));
    };
    let [surface, contents, value] = [0, 4, 8].map(|at| LE::read_u32(&header[FLAGS_AT + at..]));
    let next_frame = text::name(&header[NEXT_FRAME_AT..FLAGS_AT]);
    Ok(Wal {
        texture: wad::read_mipmapped(bytes, MAX_NAME + 1)?,
        flags: FaceFlags {
            contents: Contents::from_bits_retain(contents),
            surface: SurfaceFlags::from_bits_retain(surface),
            value: value as i32,
        },
        next_frame: (!next_frame.is_empty()).then_some(next_frame),
    })
}

pub fn write(wal: &Wal) -> Vec<u8> {
    let mut out = Vec::new();
    wad::write_mip_header(&wal.texture, MAX_NAME + 1, HEADER_LEN, &mut out);
    put_name(&mut out, wal.next_frame.as_deref().unwrap_or(""), MAX_NAME + 1);
    let FaceFlags { contents, surface, value } = wal.flags;
    out.extend(
        [surface.bits(), contents.bits(), value as u32].map(u32::to_le_bytes).as_flattened(),
    );
    wal.texture.mips.iter().for_each(|mip| out.extend(mip));
    out
}

/// A .wal_json: whatever it gives overrules the .wal or the picture beside it.
#[derive(Default, Deserialize)]
pub(crate) struct Json {
    contents: Option<Bits>,
    flags: Option<Bits>,
    value: Option<i32>,
    pub animation: Option<String>,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub color: Option<[u8; 3]>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a flag's name or number, or a list of them")]
enum Bits {
    Number(i64),
    Name(String),
    List(Vec<Bits>),
}

impl Json {
    pub fn parse(bytes: &[u8]) -> Result<Self, Diagnostic> {
        // The format's own manual puts comments in it.
        let source = text::read(bytes);
        let lines = source.lines().map(|line| line.split("//").next().unwrap_or(line));
        serde_json::from_str(&lines.collect::<Vec<_>>().join("\n")).map_err(|cause| {
            Diagnostic::error("bad-wal-json", cause.to_string()).at_line(cause.line() as u32)
        })
    }

    /// Sets the flags that are given, and returns the names among them that mean nothing.
    pub fn overrule(&self, flags: &mut FaceFlags) -> Vec<String> {
        let mut unknown = Vec::new();
        if let Some(bits) = &self.contents {
            flags.contents = Contents::from_bits_retain(bits.value(contents_bit, &mut unknown));
        }
        if let Some(bits) = &self.flags {
            flags.surface = SurfaceFlags::from_bits_retain(bits.value(surface_bit, &mut unknown));
        }
        flags.value = self.value.unwrap_or(flags.value);
        unknown
    }
}

impl Bits {
    fn value(&self, by_name: fn(&str) -> Option<u32>, unknown: &mut Vec<String>) -> u32 {
        match self {
            Self::Number(bits) => *bits as u32,
            Self::List(list) => list.iter().fold(0, |all, one| all | one.value(by_name, unknown)),
            Self::Name(name) => by_name(name).unwrap_or_else(|| {
                unknown.push(name.clone());
                0
            }),
        }
    }
}

fn contents_bit(name: &str) -> Option<u32> {
    Contents::all().iter_names().find(|known| same_word(known.0, name)).map(|found| found.1.bits())
}

fn surface_bit(name: &str) -> Option<u32> {
    let mut flags = SurfaceFlags::all().iter_names();
    flags.find(|known| same_word(known.0, name)).map(|found| found.1.bits())
}

/// id wrote `PLAYERCLIP` where we write `PLAYER_CLIP`.
fn same_word(a: &str, b: &str) -> bool {
    a.replace('_', "").eq_ignore_ascii_case(&b.replace('_', ""))
}
