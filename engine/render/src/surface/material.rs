//! All that drawing needs to know of each face, gathered once.

use std::ops::Range;

use glam::{IVec2, Mat3A, UVec2, Vec3A};
use world::{Face, Id, LUXEL_SIZE, Level, LightmapExtent, SurfaceFlags, Texture};

use super::animation::Animations;
use super::{Mip, Textures};
use crate::kernel::Texels;

/// How much of what is behind a face it hides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Opacity {
    Solid,
    /// Solid, with holes.
    Fence,
    /// So many parts in 256.
    Partial(u8),
    /// Nothing: so many parts in 256 of it are added.
    Additive(u8),
}

pub(crate) struct Material {
    /// The plane, turned the way that the face looks.
    pub normal: Vec3A,
    pub axes: [Vec3A; 2],
    pub dist: f32,
    pub offsets: [f32; 2],
    /// The units that a full-size texel covers.
    pub texel_size: f32,
    corners: Range<u32>,
    pub texture: Id<Texture>,
    pub flags: SurfaceFlags,
    pub styles: [u8; 4],
    pub opacity: Opacity,
    /// It has no light of its own, and shows its texture as it is.
    pub fullbright: bool,
    /// The luxels that its cached surface spans. `None` if it is too large to have one.
    pub extent: Option<LightmapExtent>,
    /// The finest mip level at which its surface is small enough to cache.
    pub finest_mip: Mip,
    /// How often the classic luxel is halved to follow a finer lightmap.
    pub fineness: u32,
}

pub(crate) struct Materials {
    faces: Vec<Material>,
    corners: Vec<Vec3A>,
    pub animations: Animations,
}

impl Materials {
    pub fn new(level: &Level, textures: &Textures) -> Self {
        Self {
            faces: level.faces.iter().map(|face| Material::new(level, textures, face)).collect(),
            corners: level.corners.iter().map(|&vertex| level.vertices[vertex].into()).collect(),
            animations: Animations::new(level),
        }
    }

    #[inline]
    pub fn get(&self, face: Id<Face>) -> &Material {
        &self.faces[face.index()]
    }

    #[inline]
    pub fn corners(&self, material: &Material) -> &[Vec3A] {
        &self.corners[material.corners.start as usize..material.corners.end as usize]
    }
}

impl Material {
    fn new(level: &Level, textures: &Textures, face: &Face) -> Self {
        let (surface, plane) = (&level.surfaces[face.surface], level.face_plane(face));
        let flags = surface.flags;
        let axes = surface.axes.map(Vec3A::from_vec4);
        let opacity = match alpha(level, flags, &level.textures[surface.texture].name) {
            alpha if alpha < 1.0 => Opacity::Partial((alpha * 256.0) as u8),
            _ if textures.is_fence(surface.texture) => Opacity::Fence,
            _ => Opacity::Solid,
        };
        let mut extent = level.lightmap_extent(face);
        extent.size = extent.size.max(UVec2::splat(2));
        if flags.contains(SurfaceFlags::WARP) {
            // Ripples reach half a luxel past the face.
            extent = LightmapExtent { first: extent.first - IVec2::ONE, size: extent.size + 2 };
        }
        let mut mips = (textures.finest_mip(level, surface.texture).0..=Mip::COARSEST.0).map(Mip);
        let finest_mip = mips.find(|&mip| fits(extent, mip));
        let may_lack_light = SurfaceFlags::WARP | SurfaceFlags::TRANS33 | SurfaceFlags::TRANS66;
        let has_light = face.is_lit() && face.style_count() > 0;
        Self {
            normal: plane.normal.into(),
            axes,
            dist: plane.dist,
            offsets: surface.axes.map(|axis| axis.w),
            texel_size: 2.0 / (axes[0].length() + axes[1].length()),
            corners: face.corners.range().start as u32..face.corners.range().end as u32,
            texture: surface.texture,
            flags,
            styles: face.styles,
            opacity,
            fullbright: !has_light && (level.luxels.is_empty() || flags.intersects(may_lack_light)),
            extent: finest_mip.map(|_| extent),
            finest_mip: finest_mip.unwrap_or(Mip::OWN),
            fineness: fineness(level, face),
        }
    }
}

/// A surface blends its light within squares that follow its texture. They are made small enough
/// that a step along one moves no more than a luxel in the face's own lightmap.
fn fineness(level: &Level, face: &Face) -> u32 {
    const FINEST: f32 = 3.0;
    let Some(own) = face.own_lightmap.map(|own| level.lightmaps[own]) else { return 0 };
    let [s, t] = level.surfaces[face.surface].axes.map(Vec3A::from_vec4);
    let normal = level.face_plane(face).normal.into();
    let steps = Mat3A::from_cols(s, t, normal).transpose().inverse() * LUXEL_SIZE as f32;
    let luxels = own.axes.map(|axis| (steps.transpose() * Vec3A::from_vec4(axis)).abs().truncate());
    let most = luxels.iter().map(|along| along.x + along.y).fold(0.0, f32::max);
    (most.log2() - 0.01).ceil().clamp(0.0, FINEST) as u32
}

/// The width and height in texels of the surface that spans `extent`.
#[inline]
pub(super) fn surface_size(extent: LightmapExtent, mip: Mip) -> [usize; 2] {
    extent.size.to_array().map(|luxels| (luxels as usize - 1) << mip.luxel_bits())
}

fn fits(extent: LightmapExtent, mip: Mip) -> bool {
    const MAX_TEXELS: usize = 1 << 20;
    let [width, height] = surface_size(extent, mip);
    width.max(height) <= Texels::MAX_SIDE && width * height <= MAX_TEXELS
}

/// Quake 2 marks what is see-through. Quake 1's liquids are so where worldspawn says so.
fn alpha(level: &Level, flags: SurfaceFlags, texture: &str) -> f64 {
    if flags.contains(SurfaceFlags::SKY) {
        1.0
    } else if flags.contains(SurfaceFlags::TRANS33) {
        0.33
    } else if flags.contains(SurfaceFlags::TRANS66) {
        0.66
    } else if flags.contains(SurfaceFlags::WARP) && !level.game.target().face_flags {
        let name = texture.to_ascii_lowercase();
        let liquid = ["lava", "slime", "tele"].into_iter().find(|liquid| name.contains(liquid));
        let of = |liquid: &str| {
            let (world, key) = (level.entities.first()?, format!("_{liquid}alpha"));
            world.number(&key).or(world.number(&key[1..])).filter(|&alpha| alpha > 0.0)
        };
        // As in QuakeSpasm, a liquid that is not named goes by water.
        liquid.and_then(of).or_else(|| of("water")).unwrap_or(1.0)
    } else {
        1.0
    }
}
