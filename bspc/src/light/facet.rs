//! What lighting knows of each face: where it stands, and the keys of the entity that it came from.

use formats::Log;
use glam::Vec3;
use rayon::prelude::*;
use world::{
    CLASSIC_SHIFT, Contents, Entity, Face, Id, LevelData, LightRules, Lightmap, Palette,
    SurfaceFlags, Texture,
};

use super::Sources;
use super::keys::{self, Keys};
use super::mapping::{self, Grid, MOST_LUXELS};
use super::outline::Outline;
use super::settings::Settings;
use super::styles::is_light;
use crate::input::entities::used_model;
use crate::input::material::is_trigger;

/// The lighting channel of everything that names no other.
pub const MAIN_CHANNEL: u32 = 1;
/// The colour of a texture that was not found. Most of both games' textures are this dark or darker.
const GREY: Vec3 = Vec3::splat(0.3);

/// The keys of a brush entity, a group or the world that apply to its own faces.
#[derive(Clone)]
pub struct Look<'a> {
    pub minlight: f32,
    pub minlight_color: Vec3,
    pub minlight_exclusions: [Option<&'a str>; 3],
    pub maxlight: Option<f32>,
    pub mottled: bool,
    pub auto_minlight: Option<bool>,
    /// Its own distance between luxels, where they do not follow the textures.
    pub luxel_size: Option<f32>,
    /// Its [`Lightmap::shift`], where they do.
    pub shift: u8,
    pub saturation: f32,
    /// `_shadow`: unset, the world casts shadows and brush models do not.
    pub shadow: Option<bool>,
    pub shadows_itself: bool,
    pub shadows_world: bool,
    /// It has no part in the PVS.
    pub is_detail: bool,
    /// It hides what is behind it, even where light passes through.
    pub is_vis_blocker: bool,
    pub alpha: Option<f32>,
    pub two_sided: Option<bool>,
    pub channels: u32,
    pub ignores_light: bool,
    pub takes_dirt: bool,
    pub bounces: bool,

    /// The sharpest convex and concave joints that are smoothed, in degrees.
    pub phong: Option<[f32; 2]>,
    pub phong_group: u32,
    pub emission: Emission,
}

/// An entity's say in how its faces glow.
#[derive(Clone)]
pub struct Emission {
    pub group: u32,
    pub color: Option<Vec3>,
    pub style: Option<u8>,
    pub rescale: Option<bool>,
    pub distance_scale: f32,
    pub minlight_scale: Option<f32>,
}

impl<'a> Look<'a> {
    /// `world` is `None` for the world itself.
    fn read(
        keys: &mut Keys<'a, '_>,
        world: Option<&Self>,
        level: &LevelData,
        settings: &Settings,
    ) -> Self {
        let own = world.is_some();
        let classname = keys.entity.classname().to_ascii_lowercase();
        let is_illusion = classname == "func_detail_illusionary";
        let minlight = keys.number(if own { "minlight" } else { "minlight|light" });
        let minlight = minlight.map(|value| settings.light_level(value));
        let minlight_color = keys.color("minlight_color|mincolor");
        let (least, least_color) =
            world.map_or((0.0, Vec3::ONE), |w| (w.minlight, w.minlight_color));
        let is_half_life = settings.conventions == LightRules::HalfLife;
        let angle = keys.positive("phong_angle").or(keys.is_on("phong").then_some(89.0));
        // Half-Life smooths every joint up to 50 degrees.
        let angle = angle.or(is_half_life.then_some(50.0));
        let angle = if level.entities[0].switch("_nophong") == Some(true) { None } else { angle };
        let is_opaque = keys.entity.number("zhlt_lightflags").is_some_and(|it| it as u32 & 2 != 0);
        let concave = keys.positive("phong_angle_concave");
        let switched_by = keys.text("surflight_targetname").and_then(|name| {
            style_of_light(&level.entities, |light| light.get("targetname") == Some(name))
        });
        Self {
            minlight: match settings.conventions {
                LightRules::Quake2 => minlight.unwrap_or(least),
                _ => minlight.unwrap_or(0.0).max(least),
            },
            minlight_color: minlight_color.unwrap_or(least_color),
            minlight_exclusions: ["minlight_exclude", "minlight_exclude2", "minlight_exclude3"]
                .map(|names| keys.text(names)),
            maxlight: (keys.positive("maxlight").map(|value| 2.0 * settings.light_level(value)))
                .or(world.and_then(|world| world.maxlight)),
            mottled: keys
                .flag("minlight_mottle|minlightmottle")
                .unwrap_or(world.is_some_and(|it| it.mottled)),
            auto_minlight: keys.switch("autominlight"),
            luxel_size: keys.positive("world_units_per_luxel").map(|size| size.max(0.25)),
            shift: match keys.positive("lmscale") {
                Some(scale) => {
                    (scale.log2().round() + f32::from(CLASSIC_SHIFT)).clamp(0.0, 16.0) as u8
                }
                None => world.map_or(CLASSIC_SHIFT, |world| world.shift),
            },
            saturation: keys.within("lightcolorscale", 0.0..=100.0).unwrap_or(1.0),
            shadow: keys
                .switch("shadow")
                .or(is_illusion.then_some(false))
                .or(is_opaque.then_some(true)),
            is_detail: classname.starts_with("func_detail"),
            is_vis_blocker: classname == "func_illusionary_visblocker",
            shadows_itself: keys.is_on("shadowself|selfshadow"),
            shadows_world: keys.is_on("shadowworldonly"),
            // The game takes an `alpha` of 0 to mean opaque.
            alpha: keys.within("light_alpha", 0.0..=1.0).or_else(|| keys.positive("alpha")),
            two_sided: keys.flag("light_twosided"),
            channels: keys.integer("object_channel_mask").unwrap_or(MAIN_CHANNEL),
            ignores_light: keys.is_on("lightignore|nolight"),
            takes_dirt: !own || keys.switch("dirt") != Some(false),
            bounces: !own || keys.switch("bounce") != Some(false),

            phong: angle.map(|convex| [convex, concave.unwrap_or(convex)]),
            phong_group: keys.integer("phong_group").unwrap_or(0),
            emission: Emission {
                group: keys.integer("surflight_group").unwrap_or(0),
                color: keys.color("surflight_color"),
                style: match is_half_life && own {
                    true => keys.number("style").map(|style| style.clamp(0.0, 254.0) as u8),
                    false => switched_by.or_else(|| keys.style("surflight_style")),
                },
                rescale: keys.flag("surflight_rescale").or(is_half_life.then_some(false)),
                distance_scale: (keys.positive("surflight_atten"))
                    .unwrap_or(world.map_or(1.0, |world| world.emission.distance_scale)),
                minlight_scale: (keys.number("surflight_minlight_scale"))
                    .or(world.and_then(|world| world.emission.minlight_scale)),
            },
        }
    }

    /// The look of each of the entities of `sources`.
    pub fn read_all(
        level: &'a LevelData,
        sources: &Sources<'a>,
        settings: &Settings,
        log: &mut Log,
    ) -> Vec<Self> {
        let mut read =
            |entity, world| Self::read(&mut Keys { entity, log }, world, level, settings);
        let world = read(&level.entities[0], None);
        let others: Vec<_> =
            sources.entities[1..].iter().map(|&it| read(it, Some(&world))).collect();
        std::iter::once(world).chain(others).collect()
    }
}

fn style_of_light(entities: &[Entity], is_it: impl Fn(&Entity) -> bool) -> Option<u8> {
    let light = entities.iter().find(|entity| is_light(entity) && is_it(entity))?;
    light.number("style").map(|style| (style as u8).min(254))
}

/// Where a model stands when the level starts, and the style that switches its shadow.
#[derive(Clone, Copy, Default)]
pub struct Stance {
    pub offset: Vec3,
    pub switch: Option<u8>,
}

impl Stance {
    pub fn of_models(level: &LevelData) -> Vec<Self> {
        let mut stances = vec![Self::default(); level.models.len()];
        let switches: Vec<Entity> = (level.entities.iter())
            .filter(|entity| keys::text(entity, "switchableshadow_target").is_some())
            .cloned()
            .collect();
        for entity in level.entities.iter().skip(1).filter(|it| used_model(it).is_none()) {
            let Some(stance) = entity.brush_model().and_then(|model| stances.get_mut(model)) else {
                continue;
            };
            let by_light = entity.get("targetname").and_then(|name| {
                style_of_light(&switches, |l| {
                    keys::text(l, "switchableshadow_target") == Some(name)
                })
            });
            let own = entity.number("switchshadstyle").map(|style| (style as u8).min(254));
            // Half-Life's `light_origin` has it lit as if its middle were at another entity.
            let stage =
                entity.get("light_origin").filter(|name| !name.is_empty()).and_then(|name| {
                    level.entities.iter().find(|it| it.get("targetname") == Some(name))?.origin()
                });
            let middle =
                || level.models[Id::new(entity.brush_model().unwrap_or(0))].bounds.center();
            let offset = match stage {
                Some(stage) => stage.as_vec3() - middle(),
                None => entity.origin().unwrap_or_default().as_vec3(),
            };
            *stance = Self { offset, switch: own.or(by_light).filter(|&style| style != 0) };
        }
        stances
    }
}

pub struct Facet<'a> {
    pub id: Id<Face>,
    pub model: usize,
    pub stance: Stance,
    /// In the world, with its model where that stands.
    pub outline: Outline,
    pub look: &'a Look<'a>,
    pub flags: SurfaceFlags,
    pub value: i32,
    pub texture: Id<Texture>,
    /// Its texture's mean colour.
    pub color: Vec3,
    /// It is never drawn, and light takes no notice of it.
    pub hidden: bool,
    parts_liquid: bool,
    pub has_lightmap: bool,
    /// How its luxels are laid on it.
    pub mapping: Lightmap,
}

impl<'a> Facet<'a> {
    /// One for each face that has an area, in the level's order.
    pub(super) fn all(
        (level, focus): (&LevelData, Option<&super::Focus>),
        sources: &Sources,
        looks: &'a [Look<'a>],
        stances: &[Stance],
        colors: &[Vec3],
        settings: &Settings,
    ) -> Vec<Self> {
        let mut model_of = vec![None; level.faces.len()];
        for (index, model) in level.models.iter().enumerate() {
            model_of[model.faces.range()].fill(Some(index));
        }

        let facet = |index: usize| {
            let (model, face) = (model_of[index]?, &level.faces[Id::new(index)]);
            let (stance, surface) = (stances[model], &level.surfaces[face.surface]);
            let look = &looks[sources.face_entity[index] as usize];
            let plane = level.face_plane(face);
            let plane = plane.normal.extend(plane.dist + plane.normal.dot(stance.offset));
            let corners = level.face_points(face).map(|point| point + stance.offset);
            let (flags, texture) = (surface.flags, surface.texture);
            let hidden = !flags.contains(SurfaceFlags::SKY)
                && (flags.intersects(SurfaceFlags::NO_DRAW | SurfaceFlags::SKIP)
                    || is_trigger(&level.textures[texture].name));
            let unlit_liquid = flags.contains(SurfaceFlags::WARP)
                && (!level.game.target().lit_liquids || flags.contains(SurfaceFlags::UNLIT));
            let outline = Outline::new(corners, plane)?;
            let contents = |side: f32| level.contents_at(outline.center + outline.normal() * side);
            let mapping = mapping::choose(level, face, look, settings);
            Some(Self {
                mapping,
                id: Id::new(index),
                model,
                stance,
                // Quake 2's liquids need not ripple.
                parts_liquid: model == 0 && level.game.target().face_flags && {
                    let [front, back] = [0.5, -0.5].map(contents);
                    !(front | back).intersects(Contents::BLOCKS_PLAYER)
                        && (front ^ back).intersects(Contents::LIQUID)
                },
                outline,
                look,
                flags,
                value: surface.value,
                texture,
                color: look.emission.color.unwrap_or(colors[texture.index()]),
                hidden,
                has_lightmap: !(hidden || unlit_liquid || flags.contains(SurfaceFlags::SKY))
                    && mapping.count() <= MOST_LUXELS,
            })
        };
        let faces = (0..level.faces.len()).into_par_iter().with_min_len(512);
        faces.filter(|&face| focus.is_none_or(|it| it.faces[face])).filter_map(facet).collect()
    }

    /// Its luxels by `mapping`, in its model's space.
    pub fn grid(&self, level: &LevelData, mapping: &Lightmap) -> Grid {
        Grid::new(level, &level.faces[self.id], mapping, self.outline.center - self.stance.offset)
    }

    pub fn is_sky(&self) -> bool {
        self.flags.contains(SurfaceFlags::SKY)
    }

    pub fn is_liquid(&self) -> bool {
        self.flags.contains(SurfaceFlags::WARP) || self.parts_liquid
    }

    /// How much it colours the light that passes through it; `None` unless it is glass.
    pub fn glass(&self) -> Option<f32> {
        let by_flags = [(SurfaceFlags::TRANS33, 0.33), (SurfaceFlags::TRANS66, 0.66)];
        let by_flags = by_flags.into_iter().find(|(flag, _)| self.flags.contains(*flag));
        match by_flags {
            Some((_, alpha)) => Some(self.look.alpha.unwrap_or(alpha).min(1.0)),
            None => self.look.alpha.filter(|&alpha| alpha < 1.0),
        }
    }

    pub fn is_see_through(&self) -> bool {
        self.is_liquid() || self.glass().is_some()
    }

    /// Light reaches it from behind too.
    pub fn is_two_sided(&self) -> bool {
        self.look.two_sided.unwrap_or_else(|| self.is_see_through())
    }

    pub fn takes_dirt(&self) -> bool {
        self.look.takes_dirt && !self.is_see_through()
    }
}

/// The colour of each texture as a whole.
pub fn texture_colors(level: &LevelData, conventions: LightRules) -> Vec<Vec3> {
    // Half-Life's compilers take a texture's colour for the share of light that it gives back.
    let shares: [f32; 256] = std::array::from_fn(|value| match conventions {
        LightRules::HalfLife => 255.0 * 0.7 * (value as f32 / 255.0).powf(1.76),
        _ => value as f32,
    });
    let mut colors: Vec<_> =
        level.textures.iter().map(|it| mean_color(it, level.palette_of(it), &shares)).collect();
    for &(texture, color) in &level.provenance.texture_colors {
        if let Some(known) = colors.get_mut(texture.index()) {
            *known = Vec3::from(color.map(f32::from)) / 255.0;
        }
    }
    colors
}

fn mean_color(texture: &Texture, palette: &Palette, shares: &[f32; 256]) -> Vec3 {
    let texels = texture.mips[2].iter().filter(|&&index| index != Palette::TRANSPARENT);
    let (sum, count) = texels.fold((Vec3::ZERO, 0.0), |(sum, count), &index| {
        (
            sum + Vec3::from(palette.colors[usize::from(index)].map(|it| shares[usize::from(it)])),
            count + 1.0,
        )
    });
    if texture.placeholder || count == 0.0 { GREY } else { sum / (255.0 * count) }
}
