//! A level's light in its file: the lighting lump, each face's place in it, and the lumps of BSPX.
//!
//! All lightmaps lie in the one lump, whichever table leads to them. The lumps of colours, of HDR
//! light and of directions have a luxel for each of its own.

use glam::{UVec2, Vec3, Vec4};
use rustc_hash::FxHashMap;
use world::{CLASSIC_SHIFT, Face, Layout, LevelData, Lightmap, NO_STYLE, SurfaceFlags};

use super::container::Container;
use super::format::Lump;
use super::record::{Reader, Record, Stream, append};
use super::{Choices, Format, bad_extra, disk, light_grid};
use crate::{Diagnostic, Log, lit};

/// A Quake 1 level's colours, as a .lit file has them.
const COLORS: &str = "RGBLIGHTING";
const HDR: &str = "LIGHTING_E5BGR9";
const DIRECTIONS: &str = "LIGHTINGDIR";
const NORMALS: &str = "FACENORMALS";
/// For each face, a [`Decoupled`].
const DECOUPLED: &str = "DECOUPLED_LM";
/// For each face, the power of two of the texels between its luxels. Where that lightmap is not the
/// only one, it has its offset and its styles in lumps of their own.
pub(super) const SHIFTS: &str = "LMSHIFT";
const OFFSETS: &str = "LMOFFSET";
const STYLES: &str = "LMSTYLE";

const ALL: [&str; 10] = [
    COLORS,
    HDR,
    DIRECTIONS,
    NORMALS,
    DECOUPLED,
    SHIFTS,
    OFFSETS,
    STYLES,
    "LMSTYLE16",
    light_grid::NAME,
];

/// A lightmap that does not follow its face's texture.
#[derive(Default)]
struct Decoupled {
    size: [u16; 2],
    offset: i32,
    axes: [[f32; 4]; 2],
}

impl Record for Decoupled {
    fn fields(&mut self, stream: &mut impl Stream) {
        stream.plain(&mut self.size);
        stream.plain(&mut self.offset);
        stream.plain(&mut self.axes);
    }
}

fn luxel_bytes(format: Format) -> u32 {
    if format.game().target().colored_light { 3 } else { 1 }
}

/// Lights `level`, whose faces are those of `records`.
pub(super) fn read(
    file: &Container,
    records: &[disk::Face],
    texinfos: &[disk::Texinfo],
    level: &mut LevelData,
    log: &mut Log,
) {
    level.light_grid = file.extra(light_grid::NAME).and_then(|lump| {
        let grid = light_grid::read(lump, file.format);
        grid.is_none().then(|| log.push(bad_extra(light_grid::NAME)));
        grid
    });
    level.luxels = read_luxels(file, log);
    if level.luxels.is_empty() {
        return;
    }
    let table = |name, each: usize| file.extra(name).filter(|it| it.len() == each * records.len());
    let (shifts, offsets, styles) = (table(SHIFTS, 1), table(OFFSETS, 4), table(STYLES, 4));
    let mut decoupled = Reader::new(table(DECOUPLED, 40).unwrap_or_default(), file.format);
    let bytes = luxel_bytes(file.format);
    let first =
        |offset: i32| u32::try_from(offset).ok().filter(|it| it % bytes == 0).map(|it| it / bytes);
    let mut lost = 0;
    for (id, record) in level.faces.ids().zip(records) {
        let decoupled = decoupled.next::<Decoupled>().filter(|it| !it.size.contains(&0));
        let mut face = Face { styles: record.styles, ..level.faces[id] };
        if !claims_light(record, texinfos, file.format.layout())
            || level.corners.get(face.corners.range()).is_none()
        {
            continue;
        }
        let shift = shifts.map_or(CLASSIC_SHIFT, |shifts| shifts[id.index()]).min(16);
        let own_offset = offsets.map(|it| i32::from_le_bytes(it.as_chunks().0[id.index()]));
        let same_styles = styles.is_none_or(|it| it.as_chunks().0[id.index()] == face.styles);
        let along =
            |shift, offset| Some(level.lightmap_along_texture(&face, shift, first(offset)?));
        let (classic, own) = match (decoupled, own_offset) {
            (Some(Decoupled { size, offset, axes }), _) => {
                let (size, axes) = (UVec2::from(size.map(u32::from)), axes.map(Vec4::from));
                let own = first(offset).map(|first| Lightmap { first, size, axes, shift: None });
                (along(CLASSIC_SHIFT, record.lightmap), own)
            }
            _ if shift == CLASSIC_SHIFT || !same_styles => {
                (along(CLASSIC_SHIFT, record.lightmap), None)
            }
            (None, Some(offset)) => (along(CLASSIC_SHIFT, record.lightmap), along(shift, offset)),
            (None, None) => (None, along(shift, record.lightmap)),
        };
        let styles = face.style_count();
        let fits = |it: &Lightmap| {
            let end = it.count().saturating_mul(styles).saturating_add(it.first as usize);
            end <= level.luxels.len() && it.axes.iter().all(|axis| axis.is_finite())
        };
        let (classic, own) = (classic.filter(fits), own.filter(fits));
        face.lightmap = classic.map(|it| it.first);
        face.own_lightmap = own.map(|it| level.lightmaps.push(it));
        match face.is_lit() {
            true => level.faces[id] = face,
            false => lost += usize::from(record.lightmap != -1),
        }
    }
    if lost > 0 {
        let message = format!("{lost} faces have a lightmap outside the lighting; they get none");
        log.push(Diagnostic::warning("bad-lightmap", message));
    }
    if !level.faces.iter().any(Face::is_lit) {
        level.luxels.clear();
    }
}

fn read_luxels(file: &Container, log: &mut Log) -> Vec<[u8; 3]> {
    let lighting = file.lump(Lump::Lighting);
    if file.format.game().target().colored_light && !lighting.is_empty() {
        return lighting.as_chunks().0.to_vec();
    }
    for (name, each) in [(COLORS, 3), (HDR, 4)] {
        match file.extra(name) {
            Some(lump) if lighting.is_empty() || lump.len() == each * lighting.len() => {
                return if name == HDR { lit::from_hdr(lump) } else { lump.as_chunks().0.to_vec() };
            }
            Some(_) => log.push(bad_extra(name)),
            None => {}
        }
    }
    lighting.iter().map(|&grey| [grey; 3]).collect()
}

/// id's tools leave zeros in the faces that they skip, which reads as style 0 four times over.
fn claims_light(face: &disk::Face, texinfos: &[disk::Texinfo], layout: Layout) -> bool {
    let unlit = match layout {
        Layout::Quake1 => disk::Texinfo::SPECIAL,
        Layout::Quake2 => SurfaceFlags::SKY.bits(),
    };
    let takes_light = texinfos.get(face.texinfo as usize).is_some_and(|it| it.flags & unlit == 0);
    takes_light && face.styles[0] != NO_STYLE && face.styles != [0; 4]
}

/// The files that go beside a .bsp.
#[derive(Default)]
pub(super) struct Sidecars {
    pub lit: Option<Vec<u8>>,
    pub lux: Option<Vec<u8>>,
}

/// Replaces all light in `file`, whose faces are those of `level`.
pub(super) fn write<'a>(
    level: &'a LevelData,
    choices: &Choices,
    file: &mut Container<'a>,
) -> Result<Sidecars, Diagnostic> {
    ALL.iter().for_each(|name| file.remove_extra(name));
    write_faces(level, file)?;
    let (luxels, mut sidecars) = (&level.luxels, Sidecars::default());
    if level.game.target().colored_light {
        file.set(Lump::Lighting, luxels.as_flattened());
    } else {
        // Some engines scale the colour to the grey, and take that to be the brightest channel.
        let grey = luxels.iter().map(|&[red, green, blue]| red.max(green).max(blue));
        file.set(Lump::Lighting, if choices.no_grey { Vec::new() } else { grey.collect() });
        let has_color = lit::has_color(luxels);
        if has_color || choices.no_grey {
            file.add_extra(COLORS, luxels.as_flattened());
        }
        let wanted = choices.always_lit || has_color && !choices.no_grey;
        sidecars.lit = wanted.then(|| lit::write(luxels));
    }
    if !level.hdr_luxels.is_empty() {
        if choices.hdr_lit {
            sidecars.lit = Some(lit::write_hdr(&level.hdr_luxels));
        }
        if choices.hdr_lump {
            file.add_extra(HDR, bytes_of(level.hdr_luxels.iter().copied(), file.format));
        }
    }
    if !level.light_directions.is_empty() {
        sidecars.lux = choices.lux_file.then(|| lit::write(&level.light_directions));
        if choices.lux_lump {
            file.add_extra(DIRECTIONS, level.light_directions.as_flattened());
        }
    }
    if let Some(grid) = &level.light_grid {
        file.add_extra(light_grid::NAME, light_grid::write(grid, file.format));
    }
    if !level.corner_normals.is_empty() {
        file.add_extra(NORMALS, normals(level, file.format));
    }
    Ok(sidecars)
}

fn bytes_of<T: Record>(records: impl IntoIterator<Item = T>, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    append(&mut bytes, format, records);
    bytes
}

fn write_faces(level: &LevelData, file: &mut Container) -> Result<(), Diagnostic> {
    let format = file.format;
    let offset =
        |first: Option<u32>| first.map_or(-1, |it| it.wrapping_mul(luxel_bytes(format)) as i32);
    let own = |face: &Face| face.own_lightmap.map(|own| level.lightmaps[own]);
    let best = |face: &Face| offset(own(face).map(|own| own.first).or(face.lightmap));
    let styles = |face: &Face| if face.is_lit() { face.styles } else { [NO_STYLE; 4] };
    let faces = || level.faces.iter();

    let is_decoupled = level.lightmaps.iter().any(|own| own.shift.is_none());
    let has_both = faces().any(|face| face.lightmap.is_some() && face.own_lightmap.is_some());
    let mut records: Vec<disk::Face> = file.records(Lump::Faces)?;
    for (record, face) in records.iter_mut().zip(faces()) {
        record.styles = styles(face);
        record.lightmap = if is_decoupled || has_both { offset(face.lightmap) } else { best(face) };
    }
    if format.layout() == Layout::Quake1 {
        mark_unlit_liquids(level, &records, file)?;
    }
    file.set_records(Lump::Faces, records);

    if is_decoupled {
        let record = |face: &Face| match level.lightmap(face) {
            Some(Lightmap { size, axes, .. }) => Decoupled {
                size: size.to_array().map(|side| side as u16),
                offset: best(face),
                axes: axes.map(Into::into),
            },
            None => Decoupled { offset: -1, ..Decoupled::default() },
        };
        file.add_extra(DECOUPLED, bytes_of(faces().map(record), format));
    } else if !level.lightmaps.is_empty() {
        let shift = |face| own(face).and_then(|own| own.shift).unwrap_or(CLASSIC_SHIFT);
        file.add_extra(SHIFTS, faces().map(shift).collect::<Vec<u8>>());
        if has_both {
            file.add_extra(OFFSETS, bytes_of(faces().map(best), format));
            file.add_extra(STYLES, faces().flat_map(styles).collect::<Vec<u8>>());
        }
    }
    Ok(())
}

/// Quake 1 draws a liquid with its lightmap unless its texinfo is special. In a level that has no
/// light yet, the flag tells a light compiler which liquids to leave alone.
fn mark_unlit_liquids(
    level: &LevelData,
    records: &[disk::Face],
    file: &mut Container,
) -> Result<(), Diagnostic> {
    let mut is_lit = FxHashMap::<u32, bool>::default();
    for (record, face) in records.iter().zip(level.faces.iter()) {
        let flags = level.surfaces[face.surface].flags;
        if flags.contains(SurfaceFlags::WARP) {
            let will_be_lit = level.luxels.is_empty() && !flags.contains(SurfaceFlags::UNLIT);
            *is_lit.entry(record.texinfo).or_default() |= face.is_lit() || will_be_lit;
        }
    }
    let mut texinfos: Vec<disk::Texinfo> = file.records(Lump::Texinfo)?;
    for (number, texinfo) in (0..).zip(&mut texinfos) {
        match is_lit.get(&number) {
            Some(true) => texinfo.flags &= !disk::Texinfo::SPECIAL,
            Some(false) => texinfo.flags |= disk::Texinfo::SPECIAL,
            None => {}
        }
    }
    file.set_records(Lump::Texinfo, texinfos);
    Ok(())
}

/// The vectors that differ, and then the numbers of three of them for each corner of each face.
fn normals(level: &LevelData, format: Format) -> Vec<u8> {
    let (mut vectors, mut known) = (Vec::<Vec3>::new(), FxHashMap::default());
    let of_corners =
        level.faces.iter().flat_map(|face| &level.corner_normals[face.corners.range()]);
    let numbers = of_corners.flatten().map(|&vector| {
        *known.entry(vector.to_array().map(f32::to_bits)).or_insert_with(|| {
            vectors.push(vector);
            vectors.len() as u32 - 1
        })
    });
    let numbers = bytes_of(numbers, format);
    [bytes_of([vectors.len() as u32], format), bytes_of(vectors, format), numbers].concat()
}
