//! Quake 1's texture lump: a count, an offset for each texture, and the textures as a WAD has them.

use std::borrow::Cow;
use std::sync::Arc;

use world::{LevelData, SurfaceFlags, Target, Texture};

use super::record::{Reader, append};
use super::{Choices, Format, damaged, fixed_name, loadable};
use crate::{Diagnostic, Log, text, wad};

/// Each could cost a placeholder, for only a few bytes of the file.
const MAX_TEXTURES: usize = 1 << 13;
const NAME_BYTES: usize = 16;

pub(super) fn check_count(textures: usize) -> Result<(), Diagnostic> {
    let message = || format!("the level has more textures than the limit of {MAX_TEXTURES}");
    if textures <= MAX_TEXTURES { Ok(()) } else { Err(Diagnostic::error("too-large", message())) }
}

/// Holds the place of a texture that is not in the file, until the palette is known.
pub(super) fn blank(name: &str) -> Texture {
    let mips = [256, 64, 16, 4].map(|texels| vec![0; texels]);
    Texture {
        name: name.into(),
        width: 16,
        height: 16,
        mips,
        placeholder: true,
        ..Texture::default()
    }
}

/// A texture that its compiler did not find has the offset -1, or a header and no texels.
pub(super) fn read(lump: &[u8], format: Format) -> Result<Vec<Texture>, Diagnostic> {
    let mut directory = Reader::new(lump, format);
    let count = directory.next::<u32>().unwrap_or(0);
    check_count(count as usize)?;
    let mut room = 4 * lump.len();
    let mut textures = Vec::new();
    for _ in 0..count {
        let offset: u32 =
            directory.next().ok_or_else(|| damaged("its texture list is cut short"))?;
        let bytes = lump.get(offset as usize..).unwrap_or_default();
        let has_texels = bytes.get(NAME_BYTES + 8..NAME_BYTES + 12) != Some(&[0; 4]);
        let (true, Ok(mut texture)) = (has_texels, wad::read_miptex(bytes)) else {
            let name = text::name(bytes.get(..NAME_BYTES).unwrap_or_default());
            textures.push(blank(&name));
            continue;
        };
        let left = room.checked_sub(texture.mips[0].len());
        room = left.ok_or_else(|| damaged("its textures overlap"))?;
        if format.game().target().own_palettes {
            texture.palette = wad::read_own_palette(bytes, &texture).ok().map(Arc::new);
        }
        textures.push(texture);
    }
    Ok(textures)
}

pub(super) fn write(
    level: &LevelData,
    format: Format,
    choices: &Choices,
    log: &mut Log,
) -> Vec<u8> {
    let target = level.game.target();
    let mut flags = vec![SurfaceFlags::empty(); level.textures.len()];
    for surface in level.faces.iter().map(|face| &level.surfaces[face.surface]) {
        flags[surface.texture.index()] |= surface.flags;
    }
    let named = level.textures.iter().zip(flags).map(|(it, flags)| marked(it, flags, target));
    let mut textures: Vec<_> = named.collect();
    loadable::make(&mut textures, target, log);
    let header = 4 + 4 * textures.len();
    let (mut lump, mut body) = (Vec::new(), Vec::new());
    append(&mut lump, format, [textures.len() as u32]);
    for texture in &textures {
        append(&mut lump, format, [(header + body.len()) as u32]);
        let is_void = texture.placeholder && choices.no_placeholders;
        if is_void || !choices.embeds(&texture.name) {
            let size = if is_void { [0; 2] } else { [texture.width, texture.height] };
            body.extend(fixed_name::<NAME_BYTES>(&texture.name));
            append(&mut body, format, size.into_iter().chain([0; 4]));
            continue;
        }
        wad::write_miptex(texture, &mut body);
        if target.own_palettes {
            wad::write_own_palette(level.palette_of(texture), &mut body);
        }
        body.resize(body.len().next_multiple_of(4), 0);
    }
    lump.extend(body);
    lump
}

/// `lump` with each texture swapped for the one that `new` gives for its name and its size, if any.
/// All the others keep their bytes.
pub(super) fn replace(
    lump: &[u8],
    format: Format,
    mut new: impl FnMut(&str, [u32; 2]) -> Option<Texture>,
) -> Result<Vec<u8>, Diagnostic> {
    let textures = read(lump, format)?;
    let mut directory = Reader::new(lump.get(4..).unwrap_or_default(), format);
    let offsets: Vec<u32> = textures.iter().filter_map(|_| directory.next()).collect();
    let mut starts = offsets.clone();
    starts.sort_unstable();
    let header = 4 + 4 * textures.len();
    let (mut out, mut body) = (Vec::new(), Vec::new());
    append(&mut out, format, [textures.len() as u32]);
    for (texture, &offset) in textures.iter().zip(&offsets) {
        let next = starts.get(starts.partition_point(|&start| start <= offset));
        let end = next.map_or(lump.len(), |&next| lump.len().min(next as usize));
        let old = lump.get(offset as usize..end).unwrap_or_default();
        let Some(size) = Reader::new(old.get(NAME_BYTES..).unwrap_or_default(), format).next()
        else {
            append(&mut out, format, [-1i32]);
            continue;
        };
        append(&mut out, format, [(header + body.len()) as u32]);
        match new(&texture.name, size) {
            Some(new) => {
                wad::write_miptex(&new, &mut body);
                if format.game().target().own_palettes {
                    wad::write_own_palette(
                        new.palette.as_deref().unwrap_or(&crate::palette::QUAKE),
                        &mut body,
                    );
                }
            }
            None => body.extend(old),
        }
        body.resize(body.len().next_multiple_of(4), 0);
    }
    out.extend(body);
    Ok(out)
}

/// Quake 1 tells sky, liquid and fence by the name alone, and has no room in it for a folder.
fn marked<'a>(texture: &'a Texture, flags: SurfaceFlags, target: &Target) -> Cow<'a, Texture> {
    let marks = [
        (SurfaceFlags::SKY, "sky".to_owned()),
        (SurfaceFlags::WARP, target.liquid_marks[0].to_string()),
        (SurfaceFlags::ALPHA_TEST, "{".to_owned()),
    ];
    let bare = texture.name.rsplit('/').next().unwrap_or_default();
    let named = target.look(bare) - SurfaceFlags::FLOWING;
    let name = match marks.iter().find(|(flag, _)| flags.contains(*flag)) {
        Some((flag, mark)) if *flag != named => format!("{mark}{bare}"),
        None if !named.is_empty() => texture.name.clone(),
        _ => bare.to_owned(),
    };
    match name == texture.name {
        true => Cow::Borrowed(texture),
        false => Cow::Owned(Texture { name, ..texture.clone() }),
    }
}
