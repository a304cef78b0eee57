//! Quake's WAD2 and Half-Life's WAD3: archives of mipmapped textures.

use byteorder::{ByteOrder, LE};
use world::{MIP_LEVELS, Palette, Texture};

use crate::archive::{Entry, Stretch, check_overlap, put_name};
use crate::{Diagnostic, palette, text};

/// The longest name of a texture in Quake, in bytes.
pub const MAX_NAME: usize = 15;
/// The widest and highest texture that is read.
pub const MAX_SIDE: u32 = 4096;

const HEADER_LEN: usize = 12;
const ENTRY_LEN: usize = 32;
const MIPTEX_HEADER_LEN: usize = 40;
const PALETTE_LUMP: u8 = b'@';
const QUAKE_TEXTURE: u8 = b'D';
const HALF_LIFE_TEXTURE: u8 = b'C';

/// A WAD's table of contents. Its textures are read one by one, as they are wanted.
pub struct Wad {
    pub(crate) entries: Vec<Entry>,
    /// The lumps that are no textures.
    others: Vec<Entry>,
    half_life: bool,
    /// The palette that it was made for, if it says.
    pub palette: Option<Palette>,
}

impl Wad {
    pub fn parse(bytes: Vec<u8>) -> Result<Self, Diagnostic> {
        Self::open(&Stretch::from(bytes))
    }

    pub(crate) fn open(file: &Stretch) -> Result<Self, Diagnostic> {
        let header = file.part(0, HEADER_LEN as u64, "the WAD's header")?.read()?;
        let half_life = header.starts_with(b"WAD3");
        if !half_life && !header.starts_with(b"WAD2") {
            let message = "this is not a WAD of textures: it does not begin with `WAD2`";
            return Err(Diagnostic::error("bad-wad", message));
        }
        let [count, start] = [4, 8].map(|at| u64::from(LE::read_u32(&header[at..])));
        let table = file.part(start, count * ENTRY_LEN as u64, "the WAD's directory")?.read()?;
        let mut wad = Self { entries: Vec::new(), others: Vec::new(), half_life, palette: None };
        for entry in table.as_chunks::<ENTRY_LEN>().0 {
            let [start, len] = [0, 4].map(|at| u64::from(LE::read_u32(&entry[at..])));
            let name = text::name(&entry[16..]);
            let lump = || file.part(start, len, format_args!("`{name}`"));
            match entry[12] {
                PALETTE_LUMP if len == palette::LMP_LEN as u64 => {
                    wad.palette = Some(palette::read(&lump()?.read()?)?);
                }
                kind if kind == QUAKE_TEXTURE || (half_life && kind == HALF_LIFE_TEXTURE) => {
                    wad.entries.push(Entry { bytes: lump()?, name });
                }
                _ => wad.others.extend(lump().ok().map(|bytes| Entry { bytes, name })),
            }
        }
        check_overlap(&wad.entries, file).map(|()| wad)
    }

    /// The name and the bytes of each lump, as for the pictures in a game's gfx.wad.
    pub fn lumps(&self) -> impl Iterator<Item = (String, Vec<u8>)> {
        /// Any number of entries may name the same bytes.
        const MOST: usize = 1024;
        let entries = self.entries.iter().chain(&self.others).take(MOST);
        entries.filter_map(|entry| Some((entry.name.clone(), entry.bytes.read().ok()?.to_vec())))
    }

    pub fn textures(&self) -> impl Iterator<Item = Result<Texture, Diagnostic>> {
        self.entries.iter().map(|entry| {
            let (texture, palette) = self.texture(entry)?;
            Ok(Texture {
                palette: if self.half_life { palette.map(Into::into) } else { None },
                ..texture
            })
        })
    }

    /// A texture, and its palette if that is known: in a WAD3 each has its own.
    pub(crate) fn texture(&self, entry: &Entry) -> Result<(Texture, Option<Palette>), Diagnostic> {
        let lump = entry.bytes.read()?;
        let texture = Texture { name: entry.name.clone(), ..read_miptex(&lump)? };
        if !self.half_life {
            return Ok((texture, self.palette.clone()));
        }
        let palette = read_own_palette(&lump, &texture)?;
        Ok((texture, Some(palette)))
    }
}

/// A WAD2 of `textures`, with the palette that they were made for in a lump of its own.
pub fn write(textures: &[Texture], palette: &Palette) -> Vec<u8> {
    write_either(textures, palette, false)
}

/// A WAD3 of `textures`, each with its own palette or else with `palette`.
pub fn write_half_life(textures: &[Texture], palette: &Palette) -> Vec<u8> {
    write_either(textures, palette, true)
}

fn write_either(textures: &[Texture], palette: &Palette, half_life: bool) -> Vec<u8> {
    let (mut out, mut table) = (vec![0; HEADER_LEN], Vec::new());
    let mut list = |name: &str, kind: u8, start: usize, end: usize| {
        let numbers = [start, end - start, end - start, usize::from(kind)];
        table.extend(numbers.iter().flat_map(|&number| (number as u32).to_le_bytes()));
        put_name(&mut table, name, MAX_NAME + 1);
    };
    for texture in textures {
        let start = out.len();
        write_miptex(texture, &mut out);
        if half_life {
            write_own_palette(texture.palette.as_deref().unwrap_or(palette), &mut out);
            out.resize(out.len().next_multiple_of(4), 0);
        }
        list(
            &texture.name,
            if half_life { HALF_LIFE_TEXTURE } else { QUAKE_TEXTURE },
            start,
            out.len(),
        );
    }
    if !half_life {
        list("PALETTE", PALETTE_LUMP, out.len(), out.len() + palette::LMP_LEN);
        out.extend(palette.colors.as_flattened());
    }
    let numbers = [(table.len() / ENTRY_LEN) as u32, out.len() as u32];
    out[..4].copy_from_slice(if half_life { b"WAD3" } else { b"WAD2" });
    LE::write_u32_into(&numbers, &mut out[4..HEADER_LEN]);
    out.extend(table);
    out
}

/// A texture as both a WAD and a Quake 1 .bsp hold it.
pub fn read_miptex(bytes: &[u8]) -> Result<Texture, Diagnostic> {
    read_mipmapped(bytes, MAX_NAME + 1)
}

pub fn write_miptex(texture: &Texture, out: &mut Vec<u8>) {
    write_mip_header(texture, MAX_NAME + 1, MIPTEX_HEADER_LEN, out);
    texture.mips.iter().for_each(|mip| out.extend(mip));
}

/// The palette of a Half-Life `texture` that was read from `miptex`.
pub(crate) fn read_own_palette(miptex: &[u8], texture: &Texture) -> Result<Palette, Diagnostic> {
    // After the smallest mip level comes a 16-bit count of colours.
    let start = LE::read_u32(&miptex[36..]) as usize + texture.mips[MIP_LEVELS - 1].len() + 2;
    let colors = miptex.get(start..start + palette::LMP_LEN).unwrap_or_default();
    Ok(Palette { first_fullbright: 256, ..palette::read(colors)? })
}

/// Follows [`write_miptex`], for Half-Life.
pub(crate) fn write_own_palette(palette: &Palette, out: &mut Vec<u8>) {
    out.extend(256u16.to_le_bytes());
    out.extend(palette.colors.as_flattened());
}

/// What a miptex and a .wal have in common: a name, a size, and where each mip level starts.
pub(crate) fn read_mipmapped(bytes: &[u8], name_len: usize) -> Result<Texture, Diagnostic> {
    let name = text::name(&bytes[..name_len.min(bytes.len())]);
    let damaged =
        |cause: &str| Diagnostic::error("bad-texture", format!("texture `{name}` {cause}"));
    let mut numbers = [0; 2 + MIP_LEVELS];
    let header = bytes.get(name_len..name_len + size_of_val(&numbers));
    LE::read_u32_into(header.ok_or_else(|| damaged("is cut short"))?, &mut numbers);
    let [width, height, starts @ ..] = numbers;
    if width.min(height) == 0 || width.max(height) > MAX_SIDE {
        return Err(damaged(&format!("is {width}x{height}, but a side must be 1 to {MAX_SIDE}")));
    }
    let mut texture = Texture { name: name.clone(), width, height, ..Texture::default() };
    for (level, start) in starts.into_iter().enumerate() {
        let (width, height) = texture.mip_size(level);
        let mip = bytes.get(start as usize..).and_then(|rest| rest.get(..width * height));
        texture.mips[level] = mip.ok_or_else(|| damaged("is cut short"))?.to_vec();
    }
    Ok(texture)
}

pub(crate) fn write_mip_header(
    texture: &Texture,
    name_len: usize,
    header_len: usize,
    out: &mut Vec<u8>,
) {
    put_name(out, &texture.name, name_len);
    out.extend([texture.width, texture.height].map(u32::to_le_bytes).as_flattened());
    let mut start = header_len;
    for mip in &texture.mips {
        out.extend((start as u32).to_le_bytes());
        start += mip.len();
    }
}
