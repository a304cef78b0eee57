//! Half-Life's lights, as its community's compilers read them: they fall off by the square of the
//! distance, and `light_environment` is the sun.

use formats::Log;
use formats::rad::TextureLight;
use glam::Vec3;
use world::Entity;

use super::emitter::{self, Radiance};
use super::facet::Facet;
use super::keys::Keys;
use super::lamp::{Falloff, Glow, Lamp, Spread};
use super::lights::{Context, Lights, Targets, aim};
use super::sky::SkyLight;
use super::styles::is_light;

/// A brightness, a colour, or a colour and a brightness.
fn color(numbers: &[f32]) -> Vec3 {
    match *numbers {
        [red, green, blue, brightness] => Vec3::new(red, green, blue) / 255.0 * brightness,
        [red, green, blue] => Vec3::new(red, green, blue),
        [grey, ..] => Vec3::splat(grey),
        [] => Vec3::ZERO,
    }
}

fn read_color(keys: &mut Keys, names: &str) -> Option<Vec3> {
    keys.numbers(names, 1..=4, "a colour and a brightness").map(|numbers| color(&numbers))
}

fn glow(light: Vec3, scale: f32, style: u8) -> Glow {
    let most = light.abs().max_element();
    let power = if light.max_element() > 0.0 { most } else { -most };
    Glow { style, ..Glow::new(light.abs() / most.max(1e-6), power * scale, 1.0, None) }
}

fn style(keys: &mut Keys) -> u8 {
    keys.number("style").map_or(0, |style| style.abs().min(254.0) as u8)
}

pub fn read(
    context: &Context,
    facets: &[Facet],
    from_files: &[TextureLight],
    targets: &Targets,
    log: &mut Log,
) -> Lights {
    let mut lights = Lights::default();
    let name = |texture: &str| texture.to_ascii_lowercase();
    let mut glowing: rustc_hash::FxHashMap<String, (Vec3, Option<u8>)> =
        from_files.iter().map(|it| (name(&it.texture), (color(&it.light), None))).collect();
    for entity in &context.level.entities {
        let keys = &mut Keys { entity, log };
        match entity.classname() {
            "info_texlights" => {
                for (texture, _) in
                    entity.pairs().filter(|(key, _)| !matches!(*key, "classname" | "origin"))
                {
                    let numbers: Vec<f32> = entity.numbers(texture).map(|it| it as f32).collect();
                    glowing.insert(name(texture), (color(&numbers), None));
                }
            }
            "light_surface" => {
                let light = (read_color(keys, "light").unwrap_or_default(), Some(style(keys)));
                glowing.extend(keys.text("tex").map(|texture| (name(texture), light)));
            }
            "light_shadow" | "light_bounce" => {}
            _ if is_light(entity) && context.settings.has_lamps => {
                add(context, keys, targets, &mut lights)
            }
            _ => {}
        }
    }
    let of_textures: Vec<_> =
        context.level.textures.iter().map(|it| glowing.get(&name(&it.name))).collect();
    for (index, facet) in facets.iter().enumerate() {
        if let Some(&(light, style)) =
            of_textures[facet.texture.index()].filter(|it| it.0.max_element() > 0.0)
        {
            let style = style.or(facet.look.emission.style).unwrap_or(0);
            lights.own.insert(index, emitter::OwnLight { light, style });
            // It is the face's light that glows, and that is seen through its texture.
            let radiance = Radiance::plain(light * facet.color, style);
            emitter::radiate(context, &facet.outline, &facet.look.emission, &radiance, &mut lights);
        }
    }
    lights
}

fn add(context: &Context, keys: &mut Keys, targets: &Targets, lights: &mut Lights) {
    let Some(light) = read_color(keys, "light").filter(|light| *light != Vec3::ZERO) else {
        return;
    };
    let (class, style, settings) = (keys.entity.classname(), style(keys), context.settings);
    let to_target = aim(keys, targets);
    let heading = to_target.map_or_else(|| heading(keys.entity), Vec3::normalize);
    let is_aimed = class == "light_spot" || to_target.is_some();
    if class == "light_environment" || is_aimed && keys.is_on("sky") {
        let spread = keys.within("spread", 0.0..=180.0).unwrap_or(0.0);
        // Its rays thin out towards the rim, so that it looks about this much smaller.
        lights.skies.push(SkyLight::sun(glow(light, 1.0, style), heading, 0.8 * spread, settings));
        let diffuse = read_color(keys, "diffuse_light").unwrap_or(light);
        let diffuse = diffuse.midpoint(read_color(keys, "diffuse_light2").unwrap_or(diffuse));
        lights.skies.extend(
            (diffuse != Vec3::ZERO).then(|| SkyLight::sphere(glow(diffuse, 0.5, style), settings)),
        );
        return;
    }

    let Some(origin) = context.in_the_open(keys.vector("origin").unwrap_or_default()) else {
        let message = "this light is inside a wall, and lights nothing".to_owned();
        return keys.warn("light-in-wall", message, "move it into the open");
    };
    let scale = light.max_element().powi(2) / 10.0 / keys.positive("fade").unwrap_or(1.0);
    let mut lamp = Lamp::new(glow(light, scale, style), origin, Falloff::Area, 1.0);
    if is_aimed {
        let inner = keys.positive("cone").unwrap_or(10.0);
        let outer = keys.positive("cone2").unwrap_or(inner).max(inner);
        let [outer, inner] = [outer, inner].map(|angle| angle.min(180.0).to_radians().cos());
        lamp.spread = Spread::Beam { axis: heading, outer, inner };
    }
    lights.lamps.push(lamp);
}

/// `pitch` and `angle` overrule `angles`. A positive pitch is up.
fn heading(entity: &Entity) -> Vec3 {
    let angles = entity.vector("angles").unwrap_or_default();
    let given = |key, otherwise| entity.number(key).filter(|&it| it != 0.0).unwrap_or(otherwise);
    let [pitch, yaw] = [given("pitch", angles.x), given("angle", angles.y)].map(f64::to_radians);
    glam::DVec3::new(yaw.cos() * pitch.cos(), yaw.sin() * pitch.cos(), pitch.sin()).as_vec3()
}
