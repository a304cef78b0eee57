//! Faces that glow: Quake 2's, by their flags, and any that a `_surface` light names.

use glam::Vec3;
use world::{Contents, Id, LightRules, Surface, SurfaceFlags, Texture};

use super::Sources;
use super::facet::{Emission, Facet, Look, Stance};
use super::keys::Keys;
use super::lamp::{Falloff, Glow, Handover, Lamp, Spread};
use super::lights::{Context, Fixture, Lights};
use super::outline::Outline;
use super::sample::LIFT;
use super::settings::Settings;

/// A glowing face is not cut finer than this to find what of it is in the open.
const FINEST_PIECE: f32 = 16.0;

/// The least light on a face that glows, so that it is not darker than what it lights.
#[derive(Clone, Copy)]
pub struct OwnLight {
    pub light: Vec3,
    pub style: u8,
}

/// A light with a `_surface` key.
pub struct Template {
    fixture: Fixture,
    texture: Id<Texture>,
    group: u32,
    offset: f32,
    spotlight: Option<bool>,
    /// The whole face glows, as in Quake 2. Otherwise copies of the light hang in front of it.
    radiosity: bool,
    has_color: bool,
    minlight_scale: Option<f32>,
}

impl Template {
    pub fn read(
        keys: &mut Keys,
        fixture: Fixture,
        texture: Id<Texture>,
        settings: &Settings,
    ) -> Self {
        Self {
            fixture,
            texture,
            group: keys.integer("surflight_group").unwrap_or(0),
            offset: keys.number("surface_offset").filter(|&offset| offset != 0.0).unwrap_or(2.0),
            spotlight: keys.flag("surface_spotlight"),
            radiosity: keys.flag("surface_radiosity").unwrap_or(settings.surface_radiosity),
            has_color: keys.text("color").is_some(),
            minlight_scale: keys.number("surflight_minlight_scale"),
        }
    }
}

/// How a whole face glows.
pub struct Radiance {
    /// For each square unit.
    value: f32,
    color: Vec3,
    style: u8,
    /// It shines alike in all directions, as sky does.
    all_around: bool,
    minlight_scale: f32,
}

impl Radiance {
    pub fn plain(light: Vec3, style: u8) -> Self {
        let value = light.max_element().max(1e-6);
        Self { value, color: light / value, style, all_around: false, minlight_scale: 1.0 }
    }
    /// Of a surface with Quake 2's light flag, whose texture has `color`.
    fn by_flag(
        surface: &Surface,
        color: Vec3,
        emission: &Emission,
        settings: &Settings,
    ) -> Option<Self> {
        let is_sky = surface.flags.contains(SurfaceFlags::SKY);
        (surface.flags.contains(SurfaceFlags::LIGHT) && surface.value > 0).then(|| Self {
            value: surface.value as f32,
            color: emission
                .color
                .or(if is_sky { settings.sky_surface_color } else { None })
                .unwrap_or(color),
            style: emission.style.unwrap_or(0),
            all_around: is_sky,
            minlight_scale: emission.minlight_scale.unwrap_or(1.0),
        })
    }

    fn by_template(template: &Template, facet: &Facet, settings: &Settings) -> Self {
        let (glow, emission) = (template.fixture.lamp.glow, &facet.look.emission);
        let usual_scale = if settings.conventions == LightRules::Quake2 { 64.0 } else { 1.0 };
        let color = emission.color.or(template.has_color.then_some(glow.color));
        Self {
            value: glow.power,
            color: color.unwrap_or(facet.color),
            style: emission.style.unwrap_or(glow.style),
            all_around: template.spotlight == Some(false),
            minlight_scale: emission
                .minlight_scale
                .or(template.minlight_scale)
                .unwrap_or(usual_scale),
        }
    }
}

pub fn add_faces(context: &Context, facets: &[Facet], templates: &[Template], lights: &mut Lights) {
    let Context { level, settings, .. } = context;
    for (index, facet) in facets.iter().enumerate() {
        let (surface, emission) =
            (&level.surfaces[level.faces[facet.id].surface], &facet.look.emission);
        let mut radiances =
            Vec::from_iter(Radiance::by_flag(surface, facet.color, emission, settings));
        let matches = |it: &&Template| it.texture == facet.texture && it.group == emission.group;
        for template in templates.iter().filter(matches) {
            match template.radiosity {
                true => radiances.push(Radiance::by_template(template, facet, settings)),
                false => hang_copies(context, facet, template, lights),
            }
        }
        for radiance in radiances {
            let light = radiance.color * radiance.value * radiance.minlight_scale.max(0.0);
            lights.own.insert(index, OwnLight { light, style: radiance.style });
            radiate(context, &facet.outline, emission, &radiance, lights);
        }
    }
}

/// Adds the light of brush sides that glow but are not drawn, and so have no face.
pub fn add_unseen(
    context: &Context,
    sources: &Sources,
    looks: &[Look],
    stances: &[Stance],
    colors: &[Vec3],
    lights: &mut Lights,
) {
    let Context { level, settings, .. } = context;
    let models = level.models.iter().zip(stances);
    for (id, stance) in
        models.flat_map(|(model, stance)| model.brushes.ids().map(move |id| (id, stance)))
    {
        let (brush, owner) = (&level.brushes[id], sources.brush_entity[id.index()]);
        let emission = &looks[owner as usize].emission;
        for side in &level.brush_sides[brush.sides] {
            let Some(surface) = side.surface.map(|id| &level.surfaces[id]) else { continue };
            let color = colors[surface.texture.index()];
            if surface.flags & (SurfaceFlags::NO_DRAW | SurfaceFlags::SKY) == SurfaceFlags::NO_DRAW
                && let Some(radiance) = Radiance::by_flag(surface, color, emission, settings)
                && let Some(outline) = Outline::of_side(level, brush, side, stance.offset)
            {
                radiate(context, &outline, emission, &radiance, lights);
            }
        }
    }
}

/// Pieces of about `size` across, or larger ones where the face is vast.
fn pieces(outline: &Outline, size: f32) -> Vec<Outline> {
    const MOST_ACROSS: f32 = 64.0;
    let [low, high] = outline.span();
    let mut pieces = Vec::new();
    outline.dice(size.max((high - low).max_element() / MOST_ACROSS), &mut pieces);
    pieces
}

fn hang_copies(context: &Context, facet: &Facet, template: &Template, lights: &mut Lights) {
    let (level, normal) = (context.level, facet.outline.normal());
    let in_front = level.leaves[level.leaf_at(facet.outline.center + normal * LIFT)].contents;
    if facet.is_liquid() && in_front.intersects(Contents::LIQUID) {
        return;
    }
    let mut fixture = template.fixture;
    if template.spotlight == Some(true) {
        let [outer, inner] = fixture.cone;
        fixture.lamp.spread = Spread::Cone { axis: normal, outer, inner };
    }
    for piece in pieces(&facet.outline, context.settings.copy_spacing) {
        fixture.lamp.origin = piece.center + normal * template.offset;
        lights.add(context, fixture, false);
    }
}

pub fn radiate(
    context: &Context,
    outline: &Outline,
    emission: &Emission,
    radiance: &Radiance,
    lights: &mut Lights,
) {
    let (settings, axis, style) = (context.settings, outline.normal(), radiance.style);
    let sideways = if emission.rescale.unwrap_or(!radiance.all_around) { 0.5 } else { 0.0 };
    let (scale, angle_scale, spread, size) = match radiance.all_around {
        true => (0.5 * settings.sky_surface_scale, 1.0, Spread::Everywhere, 2.0),
        false => (settings.surface_scale, 1.0 - sideways, Spread::Lobe { axis, sideways }, 1.0),
    };
    let distance_scale = settings.distance_scale * emission.distance_scale;
    let mut add = |piece: &Outline, handover| {
        let Some(origin) = context.in_the_open(piece.center + axis * LIFT) else { return };
        let value = radiance.value * piece.area * scale;
        let glow = Glow::new(radiance.color, value, angle_scale, Some(settings.dirt_curve));
        let lamp = Lamp::new(Glow { style, ..glow }, origin, Falloff::Area, distance_scale);
        lights.lamps.push(Lamp { spread, handover, ..lamp });
    };
    let size = size * settings.effort.emitter_size;
    let mut open = Vec::new();
    for piece in pieces(outline, size) {
        uncover(context, piece, size, &mut open);
    }
    for piece in &open {
        let fine = settings.effort.near_emitter_size.map_or(Vec::new(), |size| pieces(piece, size));
        let [low, high] = piece.span();
        let far = Handover { center: piece.center, radius: low.distance(high), is_near: false };
        if fine.len() < 2 {
            add(piece, None);
            continue;
        }
        add(piece, Some(far));
        for piece in &fine {
            add(piece, Some(Handover { is_near: true, ..far }));
        }
    }
}

/// Cuts up a piece that something partly covers, as a mullion does a window. Its one lamp would
/// otherwise give all of its light or none, by where its centre happens to be.
fn uncover(context: &Context, piece: Outline, size: f32, open: &mut Vec<Outline>) {
    let before = |point: Vec3, distance: f32| point + piece.normal() * distance;
    let mut points = [LIFT, 4.0, 8.0, 16.0].map(|distance| before(piece.center, distance)).to_vec();
    let around = piece
        .corners
        .iter()
        .flat_map(|&corner| [0.4, 0.8].map(|part| piece.center.lerp(corner, part)));
    points.extend(around.take(12).map(|point| before(point, LIFT)));
    if size <= FINEST_PIECE || context.buried(&points) == 0 {
        return open.push(piece);
    }
    for part in pieces(&piece, size / 2.0) {
        uncover(context, part, size / 2.0, open);
    }
}
