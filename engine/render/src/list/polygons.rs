//! Turning faces into polygons: an outline, a depth, and where each pixel's texel is.

use glam::{Vec2, Vec3A};
use world::{Face, Id, Placement, SurfaceFlags, Texture};

use super::Bins;
use crate::camera::{Gradient, View};
use crate::cull::{Frustum, Pvs};
use crate::outline::{Outline, Outlines};
use crate::prefetch::{CROWD, prefetch};
use crate::sky::{SIDES, Sky};
use crate::surface::{Assets, Cache, Lighting, Material, Mip, Opacity, Recipe, Slot};
use crate::{BrushModel, Observer, Projected};

/// Any number of entities may show one brush model. With this many faces listed, the rest are left out.
const MAX_MODEL_FACES: usize = 1 << 18;

#[derive(Clone, Debug)]
pub(crate) struct Polygon {
    /// 1 / depth, which unlike depth is linear over the frame.
    pub nearness: Gradient,
    /// The column and the row in its texels, each times `nearness`.
    pub texel: [Gradient; 2],
    pub outline: Outline,
    pub paint: Paint,
    pub opacity: Opacity,
    pub ripples: bool,
}

/// Where a polygon's texels come from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Paint {
    /// A lit surface, whose first texel is `corner` in its texture, both at the size of `mip`.
    Cached {
        slot: Slot,
        mip: Mip,
        corner: Vec2,
    },
    /// A texture as it is, repeated. Each band picks a mip level, as such faces can be vast.
    Tiled {
        texture: Id<Texture>,
        texel_size: f32,
    },
    /// A face through which the sky is seen.
    Sky,
    SkySide {
        side: u8,
        mip: u8,
    },
}

#[derive(Default)]
pub(crate) struct Polygons {
    /// The world's solid faces, front to back.
    pub walls: Bins<Polygon>,
    /// Fences and brush models, which are tested for depth, in any order.
    pub solids: Bins<Polygon>,
    /// Water and glass, back to front.
    pub veils: Bins<Polygon>,
    pub sky_sides: Bins<Polygon>,
    /// `veils` while they are being sorted, front to back.
    unfiled_veils: Vec<Polygon>,
}

impl Polygons {
    pub fn reset(&mut self, height: usize) {
        for bins in [&mut self.walls, &mut self.solids, &mut self.veils, &mut self.sky_sides] {
            bins.reset(height);
        }
    }

    pub fn faces(&self) -> usize {
        self.walls.len() + self.solids.len() + self.veils.len()
    }

    /// Puts a brush model's face behind the last veil that is in front of its middle.
    fn insert_veil(&mut self, veil: Polygon) {
        let Outline { columns, rows, .. } = &veil.outline;
        let middle =
            Vec3A::new((columns.start + columns.end) as f32, (rows.start + rows.end) as f32, 2.0);
        let hides = |other: &Polygon| {
            let theirs = &other.outline;
            (theirs.columns.start < columns.end && columns.start < theirs.columns.end)
                && (theirs.rows.start < rows.end && rows.start < theirs.rows.end)
                && other.nearness.dot(middle) > veil.nearness.dot(middle)
        };
        let place = self.unfiled_veils.iter().rposition(hides).map_or(0, |last| last + 1);
        self.unfiled_veils.insert(place, veil);
    }
}

pub(crate) struct PolygonLister<'a> {
    pub assets: &'a Assets,
    pub view: &'a View,
    pub time: f64,
    pub lighting: Lighting<'a>,
    pub cache: &'a mut Cache,
    pub outlines: &'a mut Outlines,
    pub list: &'a mut Polygons,
}

/// What a face takes from the brush model that it is part of.
#[derive(Default)]
struct Owner {
    placed: Option<Placement>,
    frame: u32,
    highlight: bool,
}

impl PolygonLister<'_> {
    /// Takes the faces front to back.
    pub fn add_world(&mut self, faces: &[Id<Face>], observer: &mut impl Observer) {
        for (at, &face) in faces.iter().enumerate() {
            if faces.len() > CROWD {
                self.prefetch(&faces[at..]);
            }
            let Some(polygon) = self.polygon(self.view, face, &Owner::default()) else { continue };
            let edges = self.outlines.edges(&polygon.outline);
            observer.polygon(face, Projected { polygon: &polygon, edges });
            match polygon.opacity {
                Opacity::Solid => self.list.walls.push(polygon.outline.rows.clone(), polygon),
                Opacity::Fence => self.list.solids.push(polygon.outline.rows.clone(), polygon),
                Opacity::Partial(_) | Opacity::Additive(_) => self.list.unfiled_veils.push(polygon),
            }
        }
    }

    #[inline]
    fn prefetch(&self, coming: &[Id<Face>]) {
        let (Some(&soon), Some(&later)) = (coming.get(6), coming.get(12)) else { return };
        let materials = &self.assets.materials;
        prefetch(materials.get(later));
        prefetch(self.cache.slots(later));
        materials.corners(materials.get(soon)).first_chunk::<3>().into_iter().for_each(prefetch);
        self.cache.slots(soon).iter().flatten().for_each(|&slot| self.cache.prefetch_entry(slot));
    }

    pub fn add_brush_model(&mut self, placed: &BrushModel, frustum: &Frustum, pvs: &Pvs) {
        let level = &*self.assets.level;
        let Some(model) = level.models.get(placed.model.index()) else { return };
        let placement = Placement::new(placed.origin, placed.angles);
        let bounds = placement.bounds(model.bounds).grown(1.0);
        if placed.alpha <= 0.0 || !frustum.touches(&bounds.into()) || !pvs.shows_box(level, bounds)
        {
            return;
        }
        if self.list.solids.len() + self.list.unfiled_veils.len() >= MAX_MODEL_FACES {
            return;
        }
        let view = self.view.inside(&placement);
        let owner =
            Owner { placed: Some(placement), frame: placed.frame, highlight: placed.highlight };
        for face in model.faces.ids() {
            if self
                .assets
                .materials
                .get(face)
                .flags
                .intersects(SurfaceFlags::NO_DRAW | SurfaceFlags::SKY)
            {
                continue;
            }
            let Some(mut polygon) = self.polygon(&view, face, &owner) else { continue };
            if placed.additive {
                polygon.opacity = Opacity::Additive((placed.alpha * 256.0) as u8);
            } else if placed.alpha < 1.0 {
                polygon.opacity = Opacity::Partial((placed.alpha * 256.0) as u8);
            }
            match polygon.opacity {
                Opacity::Partial(_) | Opacity::Additive(_) => self.list.insert_veil(polygon),
                _ => self.list.solids.push(polygon.outline.rows.clone(), polygon),
            }
        }
    }

    pub fn finish(mut self) {
        self.add_sky_box();
        for veil in self.list.unfiled_veils.drain(..).rev() {
            self.list.veils.push(veil.outline.rows.clone(), veil);
        }
    }

    fn add_sky_box(&mut self) {
        let Sky::Box(pictures) = &self.assets.sky else { return };
        let view = self.view;
        for (side, ([out, right, down], picture)) in (0..).zip(SIDES.into_iter().zip(&**pictures)) {
            let corners = [-right - down, right - down, right + down, down - right]
                .map(|to| view.to_clip * (out + to));
            let Some(outline) = self.outlines.add_clipped(view, corners) else { continue };
            let mip =
                Mip::for_scale(2.0 * view.focal_length / picture.texels(0).width as f32).halvings();
            let texels = picture.texels(mip);
            let polygon = Polygon {
                nearness: view.gradient(out),
                texel: [(right, texels.width), (down, texels.height)]
                    .map(|(along, size)| view.gradient(along + out) * (size as f32 / 2.0)),
                outline,
                paint: Paint::SkySide { side, mip: mip as u8 },
                opacity: Opacity::Solid,
                ripples: false,
            };
            self.list.sky_sides.push(polygon.outline.rows.clone(), polygon);
        }
    }

    #[inline(always)]
    fn polygon(&mut self, view: &View, face: Id<Face>, owner: &Owner) -> Option<Polygon> {
        /// Closer to its plane than this, a face is seen edge on.
        const LEAST_HEIGHT: f32 = 1.0 / 128.0;
        let material = self.assets.materials.get(face);
        let height = material.normal.dot(view.eye) - material.dist;
        if height < LEAST_HEIGHT {
            return None;
        }
        let corners =
            self.assets.materials.corners(material).iter().map(|&corner| view.clip(corner));
        let outline = self.outlines.add_clipped(view, corners)?;
        let paint = self.paint(face, material, owner, outline.nearest);
        let (scale, corner) = match paint {
            Paint::Cached { mip, corner, .. } => (mip.scale(), corner),
            _ => (1.0, Vec2::new(-self.flow(material), 0.0)),
        };
        // A pixel shows `eye + ray * depth`. Put that into the plane's equation, and the texture's.
        let nearness = view.gradient(material.normal) / -height;
        let texel = [0, 1].map(|n| {
            let at_eye = (material.axes[n].dot(view.eye) + material.offsets[n]) * scale - corner[n];
            view.gradient(material.axes[n]) * scale + nearness * at_eye
        });
        let ripples = material.flags.contains(SurfaceFlags::WARP);
        Some(Polygon { nearness, texel, outline, paint, opacity: material.opacity, ripples })
    }

    #[inline(always)]
    fn paint(&mut self, face: Id<Face>, material: &Material, owner: &Owner, nearest: f32) -> Paint {
        if material.flags.contains(SurfaceFlags::SKY) {
            return Paint::Sky;
        }
        let materials = &self.assets.materials;
        let texture = materials.animations.pick(material.texture, self.time, owner.frame);
        let tiled = Paint::Tiled { texture, texel_size: material.texel_size };
        let second_look = self.lighting.second_look(face);
        let needs_light = !material.fullbright || owner.highlight || second_look != 0;
        if !needs_light {
            return tiled;
        }
        let Some(extent) = material.extent else { return tiled };
        let lights =
            self.lighting.reaching(material, materials.corners(material), owner.placed.as_ref());
        let recipe = Recipe {
            face,
            texture,
            scroll: self.flow(material) as i32,
            brightness: self.lighting.brightness(material.styles),
            highlight: owner.highlight,
            second_look,
            lights,
            placed: if lights != 0 { owner.placed } else { None },
        };
        let mip = Mip::for_scale(material.texel_size * self.view.focal_length * nearest)
            .max(material.finest_mip);
        let corner = (extent.first << mip.luxel_bits()).as_vec2();
        let slot = self.cache.ask(&recipe, extent, mip);
        slot.map_or(tiled, |slot| Paint::Cached { slot, mip, corner })
    }

    /// How many texels a face's texture has flowed by.
    #[inline]
    fn flow(&self, material: &Material) -> f32 {
        const TEXELS_A_SECOND: f64 = 64.0;
        if !material.flags.contains(SurfaceFlags::FLOWING) {
            return 0.0;
        }
        let width = self.assets.level.textures[material.texture].width;
        -(self.time * TEXELS_A_SECOND % f64::from(width)) as f32
    }
}
