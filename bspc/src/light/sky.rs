//! Light that comes in through the sky: suns, and domes of light above and below the horizon.

use glam::Vec3;
use world::{Entity, Id, Texture};

use super::dirt::tangents;
use super::keys::Keys;
use super::lamp::Glow;
use super::settings::{Settings, grey_or_color};

/// The turn between one point of a spiral and the next that spreads them most evenly.
pub const GOLDEN_ANGLE: f32 = 2.399_963;
/// A dome's rays are spread evenly in elevation up to this, with one more straight up. That is how
/// ericw-tools weighs the sky, and so how bright mappers expect walls and floors to be.
const DOME_TOP: f32 = 73.0;
/// Arghrad's maps ask for suns of 1500 and count on its clamp. Here that would bounce all around.
const BRIGHTEST_ARGHRAD_SUN: f32 = 200.0;
const BRIGHTEST_ARGHRAD_DOME: f32 = 80.0;

pub struct SkyLight {
    pub glow: Glow,
    /// Towards the sky. Each has an equal share of the power.
    pub directions: Vec<Vec3>,
    /// It comes only through faces with this texture.
    pub texture: Option<Id<Texture>>,
    /// It comes from so wide a part of the sky that its shadows have no edges.
    pub is_dome: bool,
}

/// Directions that are spread evenly over a sphere. `turn` turns them about the vertical.
pub fn all_round(count: usize, turn: f32) -> impl Iterator<Item = Vec3> {
    (0..count).map(move |index| {
        let height = 1.0 - 2.0 * (index as f32 + 0.5) / count as f32;
        let spoke = glam::Vec2::from_angle(turn + index as f32 * GOLDEN_ANGLE);
        (spoke * (1.0 - height * height).sqrt()).extend(height)
    })
}

impl SkyLight {
    /// A sun that shines along `heading`, from a disc of `penumbra` degrees in radius.
    pub fn sun(glow: Glow, heading: Vec3, penumbra: f32, settings: &Settings) -> Self {
        let count = if penumbra > 0.0 { settings.effort.penumbra_rays } else { 1 };
        let center = -heading.normalize_or(Vec3::NEG_Z);
        let [across, up] = tangents(center);
        let direction = |index: usize| {
            let tilt = penumbra.to_radians() * ((index as f32 + 0.5) / count as f32).sqrt();
            let turn = index as f32 * GOLDEN_ANGLE;
            center * tilt.cos() + (across * turn.cos() + up * turn.sin()) * tilt.sin()
        };
        Self {
            glow,
            directions: in_sweeps((0..count).map(direction), center),
            texture: None,
            is_dome: false,
        }
    }

    /// Light from above and from below alike.
    pub fn sphere(glow: Glow, settings: &Settings) -> Self {
        let directions = in_sweeps(all_round(2 * settings.effort.dome_rays, 0.0), Vec3::Z);
        Self { glow, directions, texture: None, is_dome: true }
    }

    /// Whether it comes through the facet of this number, which is sky.
    #[inline]
    pub fn shines(&self, scene: &super::Scene, facet: u32) -> bool {
        self.texture.is_none_or(|texture| scene.facets[facet as usize].texture == texture)
    }

    /// A dome around `pole`, which is straight up or straight down.
    pub fn dome(glow: Glow, pole: Vec3, settings: &Settings) -> Self {
        let count = settings.effort.dome_rays - 1;
        let direction = |index: usize| {
            let elevation = DOME_TOP.to_radians() * (index as f32 + 0.5) / count as f32;
            let turn = index as f32 * GOLDEN_ANGLE;
            Vec3::new(turn.cos(), turn.sin(), 0.0) * elevation.cos() + pole * elevation.sin()
        };
        let directions = in_sweeps((0..count).map(direction).chain([pole]), pole);
        Self { glow, directions, texture: None, is_dome: true }
    }
}

/// Puts each direction next to a near one, whose rays are likely to be stopped by the same wall.
fn in_sweeps(directions: impl Iterator<Item = Vec3>, start: Vec3) -> Vec<Vec3> {
    let mut directions: Vec<Vec3> = directions.collect();
    for next in 0..directions.len() {
        let last = next.checked_sub(1).map_or(start, |last| directions[last]);
        let gap = |index: &usize| directions[*index].distance_squared(last);
        let nearest = (next..directions.len()).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        directions.swap(next, nearest.unwrap_or(next));
    }
    directions
}

/// The light whose aim Arghrad's `"_sun" "name"` takes for the sun's: the one that targets `name`.
pub fn arghrad_sun<'a>(entities: &'a [Entity], world: &Keys) -> Option<&'a Entity> {
    let name = world.text("sun")?;
    entities.iter().find(|it| super::styles::is_light(it) && it.get("target") == Some(name))
}

/// The suns and domes that `worldspawn` asks for. `aim` is the heading of Arghrad's sun.
pub fn of_world(world: &mut Keys, aim: Option<Vec3>, settings: &Settings) -> Vec<SkyLight> {
    let mut dirt = |names| world.switch(names).unwrap_or(settings.dirt);
    let [sun_dirt, dome_dirt] = [dirt("sunlight_dirt"), dirt("sunlight2_dirt")];
    let glow = |color: Option<Vec3>, value, dirt: bool| {
        let dirt = dirt.then_some(settings.dirt_curve);
        Glow::new(color.unwrap_or(Vec3::ONE), value, settings.angle_scale, dirt)
    };
    let mut lights = Vec::new();
    let penumbra = world.within("sunlight_penumbra", 0.0..=180.0).unwrap_or(0.0);
    let sun_color = world.color("sunlight_color|sun_color");
    let heading = world.mangle("sunlight_mangle|sun_mangle|sun_angle");
    let heading = heading.or_else(|| world.vector("sun_vector")).or(aim).unwrap_or(Vec3::NEG_Z);
    let power = world.number("sunlight|sun_light");
    let power = match aim {
        Some(_) => power.unwrap_or(BRIGHTEST_ARGHRAD_SUN).min(BRIGHTEST_ARGHRAD_SUN),
        None => power.unwrap_or(0.0),
    };
    lights.push(SkyLight::sun(glow(sun_color, power, sun_dirt), heading, penumbra, settings));
    if aim.is_none()
        && let Some(power) = world.number("sun2")
    {
        let glow = glow(world.color("sun2_color"), power, sun_dirt);
        let heading = world.mangle("sun2_mangle").unwrap_or(Vec3::NEG_Z);
        lights.push(SkyLight::sun(glow, heading, penumbra, settings));
    }
    for (power, color, pole) in [
        ("sunlight2", "sunlight2_color|sunlight_color2", Vec3::Z),
        ("sunlight3", "sunlight3_color|sunlight_color3", Vec3::NEG_Z),
    ] {
        if let Some(power) = world.positive(power) {
            lights.push(SkyLight::dome(glow(world.color(color), power, dome_dirt), pole, settings));
        }
    }
    let ambient = grey_or_color(world, "sun_ambient").unwrap_or_default();
    let diffuse = world.positive("sun_diffuse").unwrap_or(0.0) * 0.5;
    let haze = ambient + sun_color.unwrap_or(Vec3::ONE) * diffuse;
    if haze.max_element() > 0.0 {
        let power = haze.max_element().min(BRIGHTEST_ARGHRAD_DOME);
        let glow = glow(Some(haze / haze.max_element()), power, dome_dirt);
        lights.push(SkyLight::dome(glow, Vec3::Z, settings));
    }
    lights.retain(|light| light.glow.power > 0.0);
    lights
}
