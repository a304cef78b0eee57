//! The keys of `worldspawn` that hold for the whole level, and the work that each quality does.

use std::f32::consts::FRAC_1_PI;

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

    /// With what the world's keys ask for in its place.
    fn as_asked(mut self, world: &mut Keys, conventions: LightRules) -> Self {
        let asked = [("extra4", 4), ("extra", 2)].into_iter().find(|(key, _)| world.is_on(key));
        self.supersampling = asked.map_or(self.supersampling, |(_, samples)| samples);
        if let Some(rays) = world.within("sunsamples", 8.0..=2048.0) {
            (self.penumbra_rays, self.dome_rays) = (rays as usize, rays as usize);
        }
        if world.text("emissivequality") == Some("high") {
            let size = world.within("surflightsubdivision|choplight", 4.0..=8192.0);
            (self.emitter_size, self.near_emitter_size) = (64.0, Some(size.unwrap_or(16.0)));
        } else if conventions == LightRules::HalfLife && self.emitter_size <= 128.0 {
            // Its lamps are mostly glowing faces, set close to walls.
            self.near_emitter_size = self.near_emitter_size.or(Some(32.0));
        }
        self.probe_spacing =
            world.within("bouncelightsubdivision", 16.0..=8192.0).unwrap_or(self.probe_spacing);
        self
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

/// What the lightmaps are to show. All but the first are for finding out why a level looks as it does.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    Light,
    Dirt,
    Normals,
    Bounce,
}

pub struct Settings {
    pub shown: Shown,
    /// There are to be no lightmaps, though there may be normals.
    pub is_unlit: bool,
    /// Light entities count, and not only the world's keys.
    pub has_lamps: bool,
    pub has_normals: bool,
    pub has_directions: bool,
    pub has_hdr: bool,
    /// A face with a lightmap of its own gets a classic one too, for engines that know no other.
    pub has_classic: bool,
    /// The distance between the points of the light grid, if there is one.
    pub grid_step: Option<Vec3>,
    /// The distance between luxels, if they are not to follow the textures.
    pub luxel_size: Option<f32>,
    /// Overrules each face's [`world::Lightmap::shift`].
    pub shift: Option<u8>,
    /// How far a lightmap is blurred, in samples.
    pub softness: usize,
    pub most_styles: usize,
    pub maxlight: Option<f32>,
    /// The distance between the copies of a `_surface` light.
    pub copy_spacing: f32,
    /// Each sample looks for dirt in directions of its own.
    pub scattered_dirt: bool,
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
    if let Some(game) = world.text("lightrules").and_then(world::Game::named) {
        game.target().light
    } else if level.game.target().light == LightRules::HalfLife {
        LightRules::HalfLife
    } else if level.surfaces.iter().any(|surface| surface.flags.contains(SurfaceFlags::LIGHT)) {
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
        let effort = effort.as_asked(world, conventions);
        let is_on = |key| world.entity.is_set(key);
        let shown = match (is_on("_dirtdebug"), is_on("_phongdebug"), is_on("_bouncedebug")) {
            (true, ..) => Shown::Dirt,
            (_, true, _) => Shown::Normals,
            (.., true) => Shown::Bounce,
            _ => Shown::Light,
        };
        let (is_rtx, has_grid) = (is_on("_q2rtx"), is_on("_lightgrid") || is_on("_propshadows"));
        let softness = match world.number("soft") {
            Some(..0.0) => effort.supersampling / 2,
            softness => softness.unwrap_or(0.0).min(64.0) as usize,
        };
        let grid_step =
            match world.numbers("lightgrid_dist", 1..=3, "one number or three").as_deref() {
                Some(&[x, y, z]) => Vec3::new(x, y, z),
                step => Vec3::splat(step.map_or(32.0, |step| step[0])),
            };
        let forced_shift = world.positive("lightmap_scale").map(f32::log2);
        let dirt = world.is_on("dirt|dirty") || shown == Shown::Dirt;
        let mut scale = |names, default| world.within(names, 0.0..=100.0).unwrap_or(default);
        let is_half_life = conventions == LightRules::HalfLife;
        let mut settings = Self {
            conventions,
            effort,
            shown,
            softness,
            grid_step: has_grid.then_some(grid_step.max(Vec3::ONE)),
            range: scale("range", if is_half_life { 2.0 } else { by_game(0.5, 1.0) }),
            dirt_curve: DirtCurve { gain: scale("dirtgain", 1.0), scale: scale("dirtscale", 1.0) },
            bounce_scale: scale("bouncescale", by_game(1.0, 0.85)),
            surface_scale: scale(
                "surflightscale",
                if is_half_life { FRAC_1_PI } else { by_game(1.0, 0.65) },
            ),
            sky_surface_scale: scale("surflightskyscale", by_game(1.0, 0.65)),
            distance_scale: world.positive("dist").unwrap_or(1.0),
            gamma: world.positive("gamma").unwrap_or(if is_half_life { 1.0 / 0.55 } else { 1.0 }),
            angle_scale: world.within("anglescale|anglesense", 0.0..=1.0).unwrap_or(0.5),
            add_minlight: world.is_on("addmin"),
            ambient: grey_or_color(world, "ambient").unwrap_or_default(),
            auto_falloff: world.is_on("spotlightautofalloff"),
            dirt,
            minlight_dirt: world.flag("minlight_dirt").unwrap_or(dirt),
            dirt_depth: world.positive("dirtdepth").unwrap_or(128.0).max(1.0),
            dirt_angle: world.within("dirtangle", 1.0..=90.0).unwrap_or(88.0),
            bounces: match shown {
                Shown::Dirt | Shown::Normals => 0,
                _ => {
                    let usual = if is_half_life { 8.0 } else { by_game(0.0, 1.0) };
                    let asked = world.number("bounce").unwrap_or(usual).min(100.0) as usize;
                    asked.max(usize::from(shown == Shown::Bounce))
                }
            },
            bounce_styled: world.flag("bouncestyled").unwrap_or(quake2 || is_half_life),
            bounce_color: world.within("bouncecolorscale", 0.0..=1.0).unwrap_or(if is_half_life {
                1.0
            } else {
                by_game(0.0, 0.5)
            }),
            sky_surface_color: world.color("sky_surface|sun_surface"),
            surface_radiosity: world.flag("surflight_radiosity").unwrap_or(quake2),
            is_unlit: world.flag("nolighting").unwrap_or(is_rtx),
            has_lamps: !world.is_on("nolights"),
            has_normals: world.flag("wrnormals").unwrap_or(is_rtx),
            has_directions: ["lux", "bspxlux", "bspx", "bspxonly"].iter().any(|it| world.is_on(it)),
            has_hdr: world.is_on("hdr") || world.is_on("bspxhdr"),
            has_classic: !world.is_on("novanilla") && !world.is_on("bspxonly"),
            luxel_size: world.positive("world_units_per_luxel").map(|size| size.max(0.25)),
            shift: forced_shift
                .or(world.within("lmshift", 0.0..=16.0))
                .map(|it| it.round().min(16.0) as u8),
            most_styles: world.within("facestyles", 1.0..=4.0).map_or(4, |most| most as usize),
            maxlight: None,
            copy_spacing: world.within("surflight_subdivide", 1.0..=8192.0).unwrap_or(128.0),
            scattered_dirt: world.is_on("dirtmode"),
        };
        settings.maxlight = world.positive("maxlight").map(|it| 2.0 * settings.light_level(it));
        settings
    }

    /// A `_minlight` or `_maxlight` in units of light. Quake 2 maps give 1 for 128, and
    /// Half-Life's the same once it is doubled.
    pub fn light_level(&self, value: f32) -> f32 {
        match self.conventions {
            LightRules::Quake2 if value <= 2.0 => value * 128.0,
            LightRules::HalfLife => value * 64.0,
            _ => value,
        }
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
