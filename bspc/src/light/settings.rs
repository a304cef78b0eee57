//! The keys of `worldspawn` that hold for the whole level, and the work that each quality does.

use glam::Vec3;
use world::{LevelData, LightRules, SurfaceFlags};

use super::keys::Keys;
use crate::LightQuality;

/// How finely light is sampled.
#[derive(Clone, Copy)]
pub struct Effort {
    /// Samples along each side of a luxel.
    pub supersampling: usize,
    pub penumbra_rays: usize,
    pub dome_rays: usize,
    /// Rays around each of dirt's three rings.
    pub dirt_spokes: usize,
    /// The side of the pieces into which a glowing face is cut.
    pub emitter_size: f32,
    /// The side of those that stand in for it from near by, so that no spots show.
    pub near_emitter_size: Option<f32>,
    /// The distance between the places where bounced light is gathered.
    pub probe_spacing: f32,
    pub probe_rays: usize,
}

impl Effort {
    pub fn new(quality: LightQuality) -> Option<Self> {
        let normal = Self {
            supersampling: 1,
            penumbra_rays: 32,
            dome_rays: 64,
            dirt_spokes: 16,
            emitter_size: 128.0,
            near_emitter_size: None,
            probe_spacing: 64.0,
            probe_rays: 64,
        };
        match quality {
            LightQuality::None => None,
            LightQuality::Fast => Some(Self {
                penumbra_rays: 4,
                dome_rays: 16,
                dirt_spokes: 4,
                emitter_size: 512.0,
                probe_spacing: 128.0,
                probe_rays: 32,
                ..normal
            }),
            LightQuality::Normal => Some(normal),
            LightQuality::Best => Some(Self {
                supersampling: 3,
                penumbra_rays: 64,
                dome_rays: 128,
                emitter_size: 64.0,
                near_emitter_size: Some(16.0),
                probe_spacing: 48.0,
                probe_rays: 256,
                ..normal
            }),
        }
    }
}

/// How occlusion darkens a light.
#[derive(Clone, Copy, PartialEq)]
pub struct DirtCurve {
    pub gain: f32,
    pub scale: f32,
}

impl DirtCurve {
    /// The share of light that is left.
    pub fn apply(self, occlusion: f32) -> f32 {
        let dirt = if self.gain == 1.0 { occlusion } else { occlusion.powf(self.gain) };
        if occlusion > 0.0 { 1.0 - (dirt * self.scale).min(1.0) } else { 1.0 }
    }
}

pub struct Settings {
    /// The game whose defaults and scales the map was lit for.
    pub conventions: LightRules,
    pub effort: Effort,
    /// Multiplies every distance from a light.
    pub distance_scale: f32,
    /// Multiplies all light.
    pub range: f32,
    pub gamma: f32,
    pub angle_scale: f32,
    /// Minimum light is added, where otherwise it is a floor.
    pub add_minlight: bool,
    /// Arghrad's light that is added everywhere.
    pub ambient: Vec3,
    pub auto_falloff: bool,
    /// Lights have dirt unless they say otherwise.
    pub dirt: bool,
    pub minlight_dirt: bool,
    pub dirt_curve: DirtCurve,
    pub dirt_depth: f32,
    pub dirt_angle: f32,
    pub bounces: usize,
    pub bounce_styled: bool,
    pub bounce_scale: f32,
    pub bounce_color: f32,
    pub surface_scale: f32,
    pub sky_surface_scale: f32,
    pub sky_surface_color: Option<Vec3>,
    /// `_surface` lights glow from their whole area unless they say otherwise.
    pub surface_radiosity: bool,
}

/// A map keeps the look that it was made for, whichever format it is compiled to.
fn conventions(level: &LevelData, world: &Keys) -> LightRules {
    if level.surfaces.iter().any(|surface| surface.flags.contains(SurfaceFlags::LIGHT)) {
        LightRules::Quake2
    } else if world.text("wad").is_some() {
        LightRules::Quake1
    } else {
        level.game.target().light
    }
}

impl Settings {
    pub fn read(level: &LevelData, world: &mut Keys, effort: Effort) -> Self {
        let conventions = conventions(level, world);
        let quake2 = conventions == LightRules::Quake2;
        let by_game = |first: f32, second: f32| if quake2 { second } else { first };
        if world.text("lightmap_scale").is_some() {
            let message =
                "`_lightmap_scale` is ignored: there is one luxel to 16 texels".to_owned();
            world.warn(
                "unsupported-light-key",
                message,
                "scale a face's texture down for finer light",
            );
        }
        let dirt = world.is_on("dirt|dirty");
        let mut scale = |names, default| world.within(names, 0.0..=100.0).unwrap_or(default);
        Self {
            conventions,
            effort,
            range: scale("range", by_game(0.5, 1.0)),
            dirt_curve: DirtCurve { gain: scale("dirtgain", 1.0), scale: scale("dirtscale", 1.0) },
            bounce_scale: scale("bouncescale", by_game(1.0, 0.85)),
            surface_scale: scale("surflightscale", by_game(1.0, 0.65)),
            sky_surface_scale: scale("surflightskyscale", by_game(1.0, 0.65)),
            distance_scale: world.positive("dist").unwrap_or(1.0),
            gamma: world.positive("gamma").unwrap_or(1.0),
            angle_scale: world.within("anglescale|anglesense", 0.0..=1.0).unwrap_or(0.5),
            add_minlight: world.is_on("addmin"),
            ambient: grey_or_color(world, "ambient").unwrap_or_default(),
            auto_falloff: world.is_on("spotlightautofalloff"),
            dirt,
            minlight_dirt: world.flag("minlight_dirt").unwrap_or(dirt),
            dirt_depth: world.positive("dirtdepth").unwrap_or(128.0).max(1.0),
            dirt_angle: world.within("dirtangle", 1.0..=90.0).unwrap_or(88.0),
            bounces: world.number("bounce").unwrap_or(by_game(0.0, 1.0)).min(100.0) as usize,
            bounce_styled: world.flag("bouncestyled").unwrap_or(quake2),
            bounce_color: world.within("bouncecolorscale", 0.0..=1.0).unwrap_or(by_game(0.0, 0.5)),
            sky_surface_color: world.color("sky_surface|sun_surface"),
            surface_radiosity: world.flag("surflight_radiosity").unwrap_or(quake2),
        }
    }

    /// A `_minlight` or `_maxlight` in units of light. Quake 2 maps give 1 for 128.
    pub fn light_level(&self, value: f32) -> f32 {
        if self.conventions == LightRules::Quake2 && value <= 2.0 { value * 128.0 } else { value }
    }
}

/// One of Arghrad's keys that is either a brightness, or a brightness for each colour.
pub fn grey_or_color(keys: &mut Keys, names: &str) -> Option<Vec3> {
    let light = match keys.numbers(names, 1..=3, "one number or three")?[..] {
        [red, green, blue] => Vec3::new(red, green, blue),
        ref grey => Vec3::splat(grey[0]),
    };
    Some(light.max(Vec3::ZERO))
}
