//! `HALFSPACE`, our own BSPX lump: the palette and textures that make a level one file.
//!
//! docs/reference/formats.md gives the layout.

use world::{Game, Layout, LevelData, Palette, Texture};

use super::container::Container;
use super::record::{Reader, append};
use super::{Choices, Format, bad_extra, fixed_name};
use crate::{Log, text};

pub(super) const NAME: &str = "HALFSPACE";
const VERSION: u32 = 1;
const NAME_BYTES: usize = 32;

pub(super) struct Looks {
    pub palette: Palette,
    /// None in Quake 1, which has a lump for them.
    pub textures: Vec<Texture>,
}

impl Looks {
    /// What to assume of a file without the lump.
    pub fn usual(game: Game) -> Self {
        let palette = match game.target().layout {
            Layout::Quake1 => crate::palette::QUAKE,
            Layout::Quake2 => Palette::default(),
        };
        Self { palette, textures: Vec::new() }
    }
}

pub(super) fn read(file: &Container, log: &mut Log) -> Option<Looks> {
    let looks = parse(&mut Reader::new(file.extra(NAME)?, file.format));
    if looks.is_none() {
        log.push(bad_extra(NAME));
    }
    looks
}

fn parse(reader: &mut Reader) -> Option<Looks> {
    let [VERSION, first_fullbright @ 0..=256, textures] = reader.next::<[u32; 3]>()? else {
        return None;
    };
    let colors = reader.take(3 * 256)?.as_chunks().0.try_into().ok()?;
    Some(Looks {
        palette: Palette { colors, first_fullbright: first_fullbright as u16 },
        textures: (0..textures).map(|_| parse_texture(reader)).collect::<Option<_>>()?,
    })
}

fn parse_texture(reader: &mut Reader) -> Option<Texture> {
    let name = text::name(reader.take(NAME_BYTES)?);
    let [width, height] = reader.next().filter(|size: &[u32; 2]| !size.contains(&0))?;
    let mut texture = Texture { name, width, height, ..Texture::default() };
    for level in 0..texture.mips.len() {
        let (width, height) = texture.mip_size(level);
        texture.mips[level] = reader.take(width.checked_mul(height)?)?.to_vec();
    }
    Some(texture)
}

/// `None` if the file says it all without this lump.
pub(super) fn write(level: &LevelData, format: Format, choices: &Choices) -> Option<Vec<u8>> {
    // Placeholders are left out, so that the real textures are looked for when the level is loaded.
    let target = level.game.target();
    let textures: Vec<&Texture> = match target.layout {
        Layout::Quake1 if target.own_palettes || level.palette == crate::palette::QUAKE => {
            return None;
        }
        Layout::Quake1 => Vec::new(),
        Layout::Quake2 if choices.no_textures => return None,
        Layout::Quake2 => level.textures.iter().filter(|texture| !texture.placeholder).collect(),
    };
    let mut lump = Vec::new();
    let first_fullbright = level.palette.first_fullbright.min(256).into();
    append(&mut lump, format, [VERSION, first_fullbright, textures.len() as u32]);
    lump.extend(level.palette.colors.as_flattened());
    for texture in textures {
        lump.extend(fixed_name::<NAME_BYTES>(&texture.name));
        append(&mut lump, format, [texture.width, texture.height]);
        texture.mips.iter().for_each(|mip| lump.extend(mip));
    }
    Some(lump)
}
