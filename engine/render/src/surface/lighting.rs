//! The light on a face in this frame: its lightmaps by their styles, and the moving lights.

use glam::{IVec2, Mat3A, Vec2, Vec3A};
use world::{Face, Id, LUXEL_SIZE, Level, Lightmap, NO_STYLE, Placement};

use super::build::LightPoints;
use super::{Material, Recipe, second_look};
use crate::kernel::{bits, color};
use crate::{Light, Scene};

/// One for each bit of [`Recipe::lights`].
const MAX_LIGHTS: usize = 64;

/// The light that shows a texture as it is. Light goes up to twice this, as Quake's does.
pub(super) const NORMAL: f32 = 128.0;
/// What a highlight adds.
pub(super) const HIGHLIGHT: f32 = 64.0;

/// The changing light of one frame.
#[derive(Clone, Copy)]
pub(crate) struct Lighting<'a> {
    styles: &'a [f32],
    second_look: [u8; 8],
    pub(super) lights: &'a [Light],
}

impl<'a> Lighting<'a> {
    pub fn new(scene: &Scene<'a>) -> Self {
        let lights = &scene.lights[..scene.lights.len().min(MAX_LIGHTS)];
        Self { styles: scene.styles, second_look: scene.second_look, lights }
    }

    /// How far a face has changed to its second look.
    #[inline]
    pub fn second_look(&self, face: Id<Face>) -> u8 {
        self.second_look[face.index() % self.second_look.len()]
    }

    /// The brightness of each of a face's styles, in 256ths.
    #[inline]
    pub fn brightness(&self, styles: [u8; 4]) -> [u16; 4] {
        styles.map(|style| match self.styles.get(usize::from(style)) {
            Some(brightness) if style != NO_STYLE => (brightness * 256.0) as u16,
            _ => 256,
        })
    }

    /// One bit for each moving light that reaches a face.
    #[inline]
    pub fn reaching(
        &self,
        material: &Material,
        corners: &[Vec3A],
        placed: Option<&Placement>,
    ) -> u64 {
        if self.lights.is_empty() {
            return 0;
        }
        let min = corners.iter().copied().fold(Vec3A::INFINITY, Vec3A::min);
        let max = corners.iter().copied().fold(Vec3A::NEG_INFINITY, Vec3A::max);
        let reaches = |light: &Light| {
            let position = position(light, placed);
            let height = material.normal.dot(position) - material.dist;
            let gap = position.distance_squared(position.max(min).min(max));
            (height > -1.0) & (height < light.radius) & (gap < light.radius * light.radius)
        };
        self.lights.iter().rev().fold(0, |set, light| set << 1 | u64::from(reaches(light)))
    }

    /// Fills `luxels` with the light at each of some points, as colours.
    #[inline]
    pub(super) fn fill(
        &self,
        level: &Level,
        material: &Material,
        LightPoints { extent, halvings }: LightPoints,
        recipe: &Recipe,
        cast: glam::Vec3,
        luxels: &mut Vec<u32>,
    ) {
        let face = &level.faces[recipe.face];
        let stored = Lightmaps::new(level, face, recipe.brightness);
        // The points are a classic lightmap's very luxels. Any other has to be blended.
        let first = face.own_lightmap.is_none().then(|| level.lightmap_extent(face).first);
        let least =
            f32::from(material.fullbright) * NORMAL + f32::from(recipe.highlight) * HIGHLIGHT;
        let to_point = luxel_to_point(material, LUXEL_SIZE >> halvings);
        let mut near = [(Vec3A::ZERO, 0.0, Vec3A::ZERO); MAX_LIGHTS];
        for (slot, light) in near.iter_mut().zip(bits(recipe.lights).map(|n| &self.lights[n])) {
            let color = Vec3A::from(light.color) * NORMAL;
            *slot = (position(light, recipe.placed.as_ref()), light.radius.powi(-2), color);
        }
        let near = &near[..recipe.lights.count_ones() as usize];
        luxels.clear();
        for y in 0..extent.size.y as i32 {
            luxels.extend((0..extent.size.x as i32).map(|x| {
                let luxel = extent.first + IVec2::new(x, y);
                let point = to_point * luxel.as_vec2().extend(1.0).to_vec3a();
                let mut light = least
                    + match (&stored, first) {
                        (None, _) => Vec3A::ZERO,
                        (Some(maps), Some(first)) => maps.at(luxel - first),
                        (Some(maps), None) => maps.blended(point),
                    };
                for &(position, per_square, color) in near {
                    light += color * falloff(position.distance_squared(point) * per_square);
                }
                match recipe.second_look {
                    0 => pack(light),
                    part => second_look::luxel(light, cast, second_look::creep(point, part)),
                }
            }));
        }
    }
}

#[inline]
fn position(light: &Light, placed: Option<&Placement>) -> Vec3A {
    placed.map_or(light.position, |placed| placed.to_model(light.position)).into()
}

/// Takes the square of the distance, as a part of the square of the radius.
#[inline]
pub(super) fn falloff(square: f32) -> f32 {
    (1.0 - square).max(0.0).powi(2)
}

#[inline]
pub(super) fn pack(light: Vec3A) -> u32 {
    color::pack(light.to_array().map(|channel| channel as u8))
}

/// From (column, row, 1) of a luxel to its place on the face's plane.
fn luxel_to_point(material: &Material, texels: i32) -> Mat3A {
    let solve = Mat3A::from_cols(material.axes[0], material.axes[1], material.normal).transpose();
    let origin = Vec3A::new(-material.offsets[0], -material.offsets[1], material.dist);
    let size = texels as f32;
    solve.inverse() * Mat3A::from_cols(Vec3A::X * size, Vec3A::Y * size, origin)
}

/// The lightmaps that a level stores for one face.
pub(super) struct Lightmaps<'a> {
    luxels: &'a [[u8; 3]],
    mapping: Lightmap,
    styles: usize,
    brightness: [f32; 4],
}

impl<'a> Lightmaps<'a> {
    pub(super) fn new(level: &'a Level, face: &Face, brightness: [u16; 4]) -> Option<Self> {
        let mapping = level.lightmap(face)?;
        Some(Self {
            luxels: &level.luxels[mapping.first as usize..],
            mapping,
            styles: face.style_count(),
            brightness: brightness.map(|brightness| f32::from(brightness) / 256.0),
        })
    }

    /// The sum of the styles at a luxel, or at the nearest that there is.
    #[inline]
    fn at(&self, luxel: IVec2) -> Vec3A {
        let size = self.mapping.size;
        let within = luxel.max(IVec2::ZERO).as_uvec2().min(size - 1);
        let first = within.y as usize * size.x as usize + within.x as usize;
        let style = |n: usize| {
            let stored = self.luxels[first + n * self.mapping.count()];
            Vec3A::from(stored.map(f32::from)) * self.brightness[n]
        };
        (0..self.styles).map(style).sum()
    }

    /// The same between luxels, at a point of the face.
    #[inline]
    pub(super) fn blended(&self, point: Vec3A) -> Vec3A {
        let place =
            self.mapping.place(point.into()).max(Vec2::ZERO).min(self.mapping.size.as_vec2());
        let corner = place.as_ivec2();
        let part = place - corner.as_vec2();
        let row =
            |y| self.at(corner + IVec2::new(0, y)).lerp(self.at(corner + IVec2::new(1, y)), part.x);
        row(0).lerp(row(1), part.y)
    }
}
