//! Turns the level's `light` entities into lamps, suns and domes.

use fearless_simd::Level;
use formats::Log;
use formats::rad::TextureLight;
use glam::Vec3;
use rustc_hash::FxHashMap;
use world::{Entity, Id, LevelData, LightRules, Texture};

use super::emitter::{self, OwnLight, Template};
use super::facet::{Facet, MAIN_CHANNEL};
use super::keys::{self, Keys};
use super::lamp::{Falloff, Glow, Lamp, Spread};
use super::lanes::{LaneSet, Vectors, each_lane, first_lanes};
use super::lightmap::Role;
use super::locate::{self, Whereabouts};
use super::projector::Projector;
use super::settings::{DirtCurve, Settings};
use super::sky::{self, SkyLight};
use super::styles::is_light;

const DEFAULT_LIGHT: f32 = 300.0;
/// How far a lamp is moved to get it out of a wall: past the samples, which are one unit out.
const NUDGE: f32 = 2.0;

/// All that gives light.
#[derive(Default)]
pub struct Lights {
    pub lamps: Vec<Lamp>,
    pub skies: Vec<SkyLight>,
    /// The light that each glowing facet has of its own, by its number.
    pub own: FxHashMap<usize, OwnLight>,
}

/// A lamp as its entity describes it, before it is put anywhere.
#[derive(Clone, Copy)]
pub struct Fixture {
    pub lamp: Lamp,
    /// The cosines of a spotlight's outer and inner cone.
    pub cone: [f32; 2],
    /// It is split into this many lamps, scattered this far.
    scatter: (usize, f32),
}

/// What reading lights needs at every turn.
pub struct Context<'a> {
    pub simd: Level,
    pub level: &'a LevelData,
    pub settings: &'a Settings,
}

impl Context<'_> {
    /// The place at or next to `point` that is out of the world's solid.
    pub fn in_the_open(&self, point: Vec3) -> Option<Vec3> {
        let ways = [Vec3::ZERO, Vec3::NEG_X, Vec3::X, Vec3::NEG_Y, Vec3::Y, Vec3::NEG_Z, Vec3::Z];
        let places = ways.map(|way| point + way * NUDGE);
        each_lane(first_lanes(places.len()) & !self.buried(&places)).next().map(|lane| places[lane])
    }

    /// Which of up to sixteen points are in the world's solid.
    pub fn buried(&self, points: &[Vec3]) -> LaneSet {
        let (all, world) = (first_lanes(points.len()), (0, Vec3::ZERO));
        let points = Vectors::new(points.iter().copied());
        locate::buried(self.simd, self.level, world, &points, all, &mut Whereabouts::default())
    }

    fn texture(&self, keys: &mut Keys, names: &str) -> Option<Option<Id<Texture>>> {
        let name = keys.text(names)?;
        let textures = &self.level.textures;
        let found = textures.ids().find(|&id| textures[id].name.eq_ignore_ascii_case(name));
        if found.is_none() {
            let message = format!("this gives no light: no face has the texture `{name}`");
            keys.warn("light-texture-unused", message, "check the spelling, or delete the light");
        }
        Some(found)
    }
}

/// The origin of the first entity of each `targetname`, which is in lower case here.
pub type Targets = FxHashMap<String, Option<Vec3>>;

fn targets(entities: &[Entity]) -> Targets {
    let mut targets = Targets::default();
    for entity in entities.iter().rev() {
        let origin = || entity.origin().map(|origin| origin.as_vec3());
        targets.extend(entity.get("targetname").map(|it| (it.to_ascii_lowercase(), origin())));
    }
    targets
}

/// The way from a light to its target.
pub fn aim(keys: &mut Keys, targets: &Targets) -> Option<Vec3> {
    let name = keys.entity.get("target").filter(|name| !name.is_empty())?;
    let Some(target) = targets.get(&name.to_ascii_lowercase()) else {
        let message = format!("this light has no aim: no entity has the `targetname` \"{name}\"");
        keys.warn("light-target-missing", message, "put an `info_null` where it should point");
        return None;
    };
    let way = target.unwrap_or_default() - keys.entity.origin().unwrap_or_default().as_vec3();
    way.try_normalize().map(|_| way)
}

impl Lights {
    pub fn read(
        context: &Context,
        facets: &[Facet],
        from_files: &[TextureLight],
        log: &mut Log,
    ) -> Self {
        let entities = &context.level.entities;
        let targets = targets(entities);
        if context.settings.conventions == LightRules::HalfLife {
            return super::half_life::read(context, facets, from_files, &targets, log);
        }
        let sun = sky::arghrad_sun(entities, &Keys { entity: &entities[0], log });
        let sun_aim = sun.and_then(|entity| aim(&mut Keys { entity, log }, &targets));
        let world = &mut Keys { entity: &entities[0], log };
        let skies = sky::of_world(world, sun_aim, context.settings);
        let mut lights = Self { skies, ..Self::default() };
        let mut templates = Vec::new();
        let is_sun = |entity: &Entity| sun.is_some_and(|sun| std::ptr::eq(sun, entity));
        let from_files: Vec<_> =
            from_files.iter().filter_map(|it| as_entity(it, context.level)).collect();
        let all = entities.iter().chain(&from_files).filter(|it| is_light(it) && !is_sun(it));
        for entity in if context.settings.has_lamps { all.collect() } else { Vec::new() } {
            lights.read_entity(context, &mut Keys { entity, log }, &targets, &mut templates);
        }
        emitter::add_faces(context, facets, &templates, &mut lights);
        lights
    }

    /// The lamps of one light. `None` if it is a sun, a dome or a glowing texture.
    pub fn lamps_of(context: &Context, entity: &Entity) -> Option<Vec<Lamp>> {
        let (mut lights, mut templates) = (Self::default(), Vec::new());
        let keys = &mut Keys { entity, log: &mut Log::default() };
        lights.read_entity(context, keys, &targets(&context.level.entities), &mut templates);
        (lights.skies.is_empty() && templates.is_empty()).then_some(lights.lamps)
    }

    fn read_entity(
        &mut self,
        context: &Context,
        keys: &mut Keys,
        targets: &Targets,
        templates: &mut Vec<Template>,
    ) {
        let settings = context.settings;
        let glow = read_glow(keys, settings);
        let switches_shadow = keys.text("switchableshadow_target").is_some();
        if glow.power == 0.0 || switches_shadow || keys.is_on("nostaticlight") {
            return;
        }
        let to_target = aim(keys, targets);
        let heading = to_target.map(Vec3::normalize).or(keys.mangle("mangle"));
        if let Some(light) = read_sky_light(keys, glow, heading, settings) {
            return match context.texture(keys, "suntexture") {
                Some(None) => {}
                texture => self.skies.push(SkyLight { texture: texture.flatten(), ..light }),
            };
        }
        let mut fixture = read_fixture(keys, glow, heading, to_target, settings);
        match context.texture(keys, "project_texture") {
            Some(None) => return,
            texture => {
                fixture.lamp.projector =
                    texture.flatten().map(|it| read_projector(keys, it, context.level))
            }
        }
        if let Some(texture) = context.texture(keys, "surface") {
            templates.extend(texture.map(|it| Template::read(keys, fixture, it, settings)));
        } else if !self.add(context, fixture, keys.is_on("nonudge")) {
            let message = "this light is inside a wall, and lights nothing".to_owned();
            keys.warn("light-in-wall", message, "move it into the open");
        }
    }

    /// Adds the lamps of a fixture, and says whether any of them is in the open.
    pub fn add(&mut self, context: &Context, fixture: Fixture, stays_put: bool) -> bool {
        let Fixture { lamp, scatter: (count, radius), .. } = fixture;
        let before = self.lamps.len();
        for index in 0..count {
            // Points that fill a cube evenly however many are taken, from its centre on.
            let steps = Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5) * index as f32;
            let origin = lamp.origin + ((steps + 0.5).fract() * 2.0 - 1.0) * radius;
            let origin = match stays_put || lamp.shadow_channels != MAIN_CHANNEL {
                true => Some(origin),
                false => context.in_the_open(origin),
            };
            self.lamps.extend(origin.map(|origin| Lamp { origin, ..lamp }));
        }
        self.lamps.len() > before
    }

    pub fn need_dirt(&self) -> bool {
        let skies = self.skies.iter().map(|sky| &sky.glow);
        let lamps = self.lamps.iter().filter(|lamp| lamp.falloff != Falloff::Area);
        lamps.map(|lamp| &lamp.glow).chain(skies).any(|glow| glow.dirt.is_some())
    }
}

/// The `_surface` light that a line of a .rad file stands for, if the level has its texture.
fn as_entity(light: &TextureLight, level: &LevelData) -> Option<Entity> {
    level.textures.iter().find(|it| it.name.eq_ignore_ascii_case(&light.texture))?;
    let numbers: Vec<_> = light.light.iter().map(f32::to_string).collect();
    let entity =
        Entity::new("light").with("_surface", &light.texture).with("light", numbers.join(" "));
    Some(if numbers.len() > 1 { entity.with("_color", numbers[..3].join(" ")) } else { entity })
}

fn read_glow(keys: &mut Keys, settings: &Settings) -> Glow {
    // Half-Life writes a colour before the value.
    let (color, value) = match keys.numbers("light", 1..=4, "a number").as_deref() {
        Some(&[red, green, blue, ref value @ ..]) => {
            (keys::color([red, green, blue]), value.first().copied())
        }
        numbers => (Vec3::ONE, numbers.map(|numbers| numbers[0])),
    };
    let color = keys.color("color").unwrap_or(color);
    let angle_scale = keys.number("anglescale|anglesense").filter(|it| (0.0..=1.0).contains(it));
    let dirt = keys.switch("dirt").unwrap_or(settings.dirt).then(|| DirtCurve {
        gain: keys.positive("dirtgain").unwrap_or(settings.dirt_curve.gain),
        scale: keys.positive("dirtscale").unwrap_or(settings.dirt_curve.scale),
    });
    let value = value.unwrap_or(DEFAULT_LIGHT);
    Glow {
        style: keys.style("style").unwrap_or(0),
        bounce: keys.within("bouncescale", 0.0..=100.0).unwrap_or(1.0),
        ..Glow::new(color, value, angle_scale.unwrap_or(settings.angle_scale), dirt)
    }
}

fn read_sky_light(
    keys: &mut Keys,
    glow: Glow,
    heading: Option<Vec3>,
    settings: &Settings,
) -> Option<SkyLight> {
    if keys.is_on("sun") {
        let penumbra = keys.within("deviance", 0.0..=180.0).unwrap_or(0.0);
        let towards_origin = -keys.entity.origin().unwrap_or_default().as_vec3();
        if heading.is_none() {
            let message = "this sun has no direction, so it shines towards (0 0 0)".to_owned();
            keys.warn("light-target-missing", message, "give it a `target` or a `mangle`");
        }
        return Some(SkyLight::sun(glow, heading.unwrap_or(towards_origin), penumbra, settings));
    }
    let mut domes = [("sunlight2", Vec3::Z), ("sunlight3", Vec3::NEG_Z)].into_iter();
    domes.find(|(names, _)| keys.is_on(names)).map(|(_, pole)| SkyLight::dome(glow, pole, settings))
}

fn read_projector(keys: &mut Keys, texture: Id<Texture>, level: &LevelData) -> Projector {
    let angles = keys.vector("project_mangle").or_else(|| keys.vector("mangle"));
    // An editor's `angles` are pitch, which is down, then yaw and roll.
    let angles = angles.or_else(|| keys.vector("angles").map(|it| Vec3::new(it.y, -it.x, it.z)));
    let field = keys.within("project_fov", 1.0..=179.0).unwrap_or(90.0);
    Projector::new(level, texture, angles.unwrap_or_default(), field)
}

/// The falloff that `delay` names, and whether the light is a local minimum.
fn read_delay(keys: &mut Keys) -> (Falloff, bool) {
    const DELAYS: [(&str, Falloff); 6] = [
        ("linear", Falloff::Linear),
        ("inverse", Falloff::Inverse),
        ("inverse2", Falloff::InverseSquare),
        ("infinite", Falloff::None),
        ("localmin", Falloff::None),
        ("inverse2a", Falloff::SoftInverseSquare),
    ];
    let text = keys.text("delay").unwrap_or("linear");
    let named = DELAYS.iter().position(|(name, _)| name.eq_ignore_ascii_case(text));
    let delay = named.unwrap_or_else(|| keys.number("delay").unwrap_or(0.0) as usize);
    if delay >= DELAYS.len() {
        keys.warn(
            "bad-light-key",
            format!("`delay` is {delay}; 0 is used"),
            "give it a value from 0 to 5",
        );
        return (Falloff::Linear, false);
    }
    (DELAYS[delay].1, delay == 4)
}

fn read_fixture(
    keys: &mut Keys,
    mut glow: Glow,
    heading: Option<Vec3>,
    to_target: Option<Vec3>,
    settings: &Settings,
) -> Fixture {
    let (falloff, is_floor) = read_delay(keys);
    if is_floor && glow.role == Role::Light && !settings.add_minlight {
        glow.role = Role::Floor;
    }
    let usual_radius = if settings.conventions == LightRules::Quake2 { 10.0 } else { 20.0 };
    let radius = keys.positive("cone").or_else(|| Some(keys.positive("angle")? * 0.5));
    let outer = radius.unwrap_or(usual_radius).min(180.0).to_radians();
    let inner = keys.positive("softangle").map_or(outer, |it| (it * 0.5).to_radians().min(outer));
    let cone = [outer.cos(), inner.cos()];

    let to_target = if settings.auto_falloff { to_target } else { None };
    let reach =
        keys.positive("falloff").or(to_target.map(|way| way.length() * (1.0 + outer.tan())));
    let distance_scale = match reach.filter(|&reach| reach > 0.0 && falloff == Falloff::Linear) {
        Some(reach) => glow.power / reach,
        None => keys.positive("wait").unwrap_or(1.0) * settings.distance_scale,
    };
    let scatter = keys.positive("deviance").map_or((1, 0.0), |radius| {
        let count = keys.within("samples", 0.0..=256.0).filter(|&count| count >= 1.0);
        (count.unwrap_or(16.0) as usize, radius)
    });
    if falloff != Falloff::Linear && glow.role != Role::Floor {
        glow.power /= scatter.0 as f32;
    }
    let channels = keys.integer("light_channel_mask").unwrap_or(MAIN_CHANNEL);
    let dirt_radii = keys.number("dirt_off_radius").zip(keys.number("dirt_on_radius"));
    let origin = keys.vector("origin").unwrap_or_default();
    let spot = |axis| Spread::Cone { axis, outer: cone[0], inner: cone[1] };
    let lamp = Lamp {
        spread: heading.map_or(Spread::Everywhere, spot),
        bleeds: keys.is_on("bleed"),
        dirt_radii: dirt_radii.map(Into::into),
        channels,
        shadow_channels: keys.integer("shadow_channel_mask").unwrap_or(channels),
        ..Lamp::new(glow, origin, falloff, distance_scale)
    };
    Fixture { lamp, cone, scatter }
}
