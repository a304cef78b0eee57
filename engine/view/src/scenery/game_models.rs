//! A game's three kinds of model: .mdl, sprites, and small levels such as the boxes of shells.

use std::path::Path;
use std::sync::Arc;

use formats::model::{self, sprite};
use formats::search::TextureSearch;
use formats::{Diagnostic, Log, bsp};
use game::snapshot::{ModelRef, Name};
use glam::{UVec2, Vec2, Vec3};
use render::Shading;
use world::mesh::{Finish, Mesh, MeshData, Patch, Skin};
use world::{Face, Game, LUXEL_SIZE, Level, Palette, SurfaceFlags, Texture};

use super::models::{Cycle, Facing, Model, Models};
use super::{Figure, Outfit};

/// Of all the faces of one level that serves as a model. Past it, they are painted more coarsely.
const MAX_BOX_TEXELS: usize = 1 << 20;
/// The seconds for which an animated texture shows each frame.
const TEXTURE_FRAME: f32 = 0.2;

impl Models {
    /// One that is missing or damaged is only a warning.
    pub(super) fn of_game(names: &[Name], search: &mut TextureSearch, log: &mut Log) -> Self {
        let (palette, mut models) = (search.palette(Game::Quake1, log), Self::default());
        for name in names {
            let missing = || Diagnostic::error("missing-model", "it was not found");
            let model = search.file(name, log).ok_or_else(missing).and_then(|bytes| {
                match bytes.first_chunk() {
                    Some(b"IDPO") => alias(&bytes, &palette, name),
                    Some(b"IDSP") => flat(&bytes, &palette),
                    _ => level(&bytes, &palette),
                }
            });
            match model {
                Ok(model) => _ = models.all.insert(ModelRef::Named(name.clone()), model),
                Err(error) => {
                    let message = format!("this model is left out: {}", error.message);
                    log.push(Diagnostic::warning(error.code, message).in_file(Path::new(&**name)));
                }
            }
        }
        models
    }
}

fn alias(bytes: &[u8], palette: &Palette, name: &str) -> Result<Model, Diagnostic> {
    let model::Alias { mesh, skins } = model::read_alias(bytes, palette)?;
    let figure = Arc::new(Figure::new(mesh));
    let looks = skins.into_iter().map(|(pictures, seconds)| Cycle {
        outfits: pictures.map(|skin| Outfit::new(figure.clone(), skin, None)).collect(),
        seconds,
    });
    let least = match name {
        "progs/flame.mdl" | "progs/flame2.mdl" | "progs/boss.mdl" => 96.0,
        _ if name.contains("/v_") => 24.0,
        _ => 0.0,
    };
    Ok(Model { shading: Shading::Quake { least }, ..Model::new(looks.collect()) })
}

fn flat(bytes: &[u8], palette: &Palette) -> Result<Model, Diagnostic> {
    let sprite = sprite::read(bytes, palette)?;
    let outfit = |picture: sprite::Picture| {
        let size = Vec2::new(picture.skin.width as f32, picture.skin.height as f32);
        // Just inside the picture, which repeats.
        let uvs = [(0.0, 0.0), (0.0, 0.999), (0.999, 0.999), (0.999, 0.0)].map(Vec2::from);
        // It is seen along +x, so its right is -y.
        let place = |uv: &Vec2| {
            let corner = picture.top_left + *uv * size * Vec2::new(1.0, -1.0);
            Vec3::new(0.0, -corner.x, corner.y)
        };
        let patch = Patch {
            positions: uvs.iter().map(place).collect(),
            uvs: uvs.to_vec(),
            triangles: vec![[0, 1, 2], [0, 2, 3]],
            ..Patch::default()
        };
        let mut data = MeshData { skins: vec![picture.skin], ..MeshData::default() };
        data.add(patch, Finish { two_sided: true, fullbright: true, ..Finish::of(0) });
        outfit(data)
    };
    let looks = sprite.frames.into_iter().map(|(pictures, seconds)| {
        Ok(Cycle { outfits: pictures.into_iter().map(outfit).collect::<Result<_, _>>()?, seconds })
    });
    let facing = match sprite.orientation {
        sprite::Orientation::Upright => Facing::Upright,
        sprite::Orientation::Parallel => Facing::Picture,
        sprite::Orientation::Fixed => Facing::Own,
    };
    Ok(Model {
        goes_by_frame: true,
        facing,
        ..Model::new(looks.collect::<Result<_, Diagnostic>>()?)
    })
}

/// Each face becomes a part, with its light painted into its skin.
fn level(bytes: &[u8], palette: &Palette) -> Result<Model, Diagnostic> {
    let level = bsp::read(bytes, &mut Log::default())?.level;
    let is_drawn =
        |face: &&Face| !level.surfaces[face.surface].flags.contains(SurfaceFlags::NO_DRAW);
    let faces: Vec<&Face> = level.faces[level.world().faces].iter().filter(is_drawn).collect();
    let frames: Vec<_> = faces.iter().map(|face| frames_of(&level, face)).collect();
    let steps = frames.iter().map(Vec::len).max().unwrap_or(1);
    let luxels = faces.iter().map(|face| level.lightmap_extent(face).count());
    let luxels = luxels.fold(0, usize::saturating_add).saturating_mul(steps);
    let Some(detail) = [16, 8, 4, 2, 1].into_iter().find(|it| luxels <= MAX_BOX_TEXELS / (it * it))
    else {
        return Err(Diagnostic::error("too-large", "it is too large a level to serve as a model"));
    };
    let outfits = (0..steps).map(|step| {
        let mut data = MeshData::default();
        for (face, frames) in faces.iter().zip(&frames) {
            let (extent, surface) = (level.lightmap_extent(face), &level.surfaces[face.surface]);
            let size = extent.size.max(UVec2::splat(2)).as_vec2() - 1.0;
            let uv =
                |point| (surface.texel(point) / LUXEL_SIZE as f32 - extent.first.as_vec2()) / size;
            let uv = |point| uv(point).clamp(Vec2::splat(0.001), Vec2::splat(0.999));
            let patch = Patch {
                positions: level.face_points(face).collect(),
                uvs: level.face_points(face).map(uv).collect(),
                triangles: (2..face.corners.len() as u32).map(|last| [0, last, last - 1]).collect(),
                ..Patch::default()
            };
            data.skins.push(painted(
                &level,
                face,
                frames[step % frames.len()],
                palette,
                detail as u32,
            ));
            data.add(patch, Finish { fullbright: true, ..Finish::of(data.skins.len() - 1) });
        }
        outfit(data)
    });
    let outfits = outfits.collect::<Result<_, _>>()?;
    Ok(Model::new(vec![Cycle { outfits, seconds: steps as f32 * TEXTURE_FRAME }]))
}

/// `+0lamp`, `+1lamp` and so on, for a face that has one of them.
fn frames_of<'a>(level: &'a Level, face: &Face) -> Vec<&'a Texture> {
    let own = &level.textures[level.surfaces[face.surface].texture];
    let stem = own.name.strip_prefix('+').and_then(|name| name.get(1..));
    let frame = |number: u8| {
        let name = format!("+{number}{}", stem?);
        level.textures.iter().find(|texture| texture.name.eq_ignore_ascii_case(&name))
    };
    let frames: Vec<_> = (0..10).map_while(frame).collect();
    if frames.is_empty() { vec![own] } else { frames }
}

/// A face's texture times its light, with `detail` texels to a luxel.
fn painted(level: &Level, face: &Face, texture: &Texture, palette: &Palette, detail: u32) -> Skin {
    let extent = level.lightmap_extent(face);
    let last = extent.size.max(UVec2::ONE) - 1;
    let luxel = |x: u32, y: u32| match level.lightmap(face) {
        Some(own) if face.style_count() > 0 => {
            // An item's box is small enough that its own lightmap spans much the same.
            let place = UVec2::new(x, y).as_vec2() / last.max(UVec2::ONE).as_vec2();
            let around = own.around(place * (own.size - 1).as_vec2(), 0).into_iter();
            around
                .map(|(at, share)| Vec3::from(level.luxels[at].map(f32::from)) * share)
                .sum::<Vec3>()
                / 128.0
        }
        _ => Vec3::splat(level.luxels.is_empty().into()),
    };
    let [width, height] = last.to_array().map(|side| side.max(1) * detail);
    let pixels = (0..width * height).map(|at| {
        let place = Vec2::new((at % width) as f32, (at / width) as f32) / detail as f32;
        let texel = ((place + extent.first.as_vec2()) * LUXEL_SIZE as f32).as_ivec2();
        let (x, y) =
            (texel.x.rem_euclid(texture.width as i32), texel.y.rem_euclid(texture.height as i32));
        let index = texture.mips[0][(y * texture.width as i32 + x) as usize];
        let row = |y| luxel(place.x as u32, y).lerp(luxel(place.x as u32 + 1, y), place.x.fract());
        let light = match u16::from(index) >= palette.first_fullbright {
            true => Vec3::ONE,
            false => row(place.y as u32).lerp(row(place.y as u32 + 1), place.y.fract()),
        };
        let color = Vec3::from(palette.colors[usize::from(index)].map(f32::from)) * light;
        let is_hole = texture.name.starts_with('{') && index == Palette::TRANSPARENT;
        [color.x as u8, color.y as u8, color.z as u8, if is_hole { 0 } else { 255 }]
    });
    Skin { width, height, pixels: pixels.collect() }
}

fn outfit(data: MeshData) -> Result<Outfit, Diagnostic> {
    let mesh =
        Mesh::new(data).map_err(|cause| Diagnostic::error("bad-model", cause.to_string()))?;
    Ok(Outfit::new(Arc::new(Figure::new(mesh)), 0, None))
}
