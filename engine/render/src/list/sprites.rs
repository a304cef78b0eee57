//! Particles and billboards: upright rectangles in the frame, each at one depth.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3A};

use super::Bins;
use crate::camera::View;
use crate::outline::pixels;
use crate::{Blend, Scene};

/// How many times over the sprites may cover the frame. Past it, the furthest are left out.
const MAX_LAYERS: f32 = 500.0;

#[derive(Clone)]
pub(crate) struct Sprite {
    /// Its middle in the frame, and 1 / depth.
    pub center: Vec3A,
    /// Half its width and height, in pixels.
    pub half: Vec2,
    pub columns: Range<u32>,
    pub rows: Range<u32>,
    pub color: [u8; 4],
    pub blend: Blend,
    /// Its place among the scene's billboards, unless it is a particle.
    pub billboard: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Sprites {
    /// Back to front.
    pub bins: Bins<Sprite>,
    unsorted: Vec<Sprite>,
    /// Nearness in the high half, so that these sort as plain numbers.
    order: Vec<u64>,
}

impl Sprites {
    pub fn fill(&mut self, view: &View, scene: &Scene, height: usize) {
        self.unsorted.clear();
        self.unsorted.extend(
            scene.particles.iter().filter_map(|it| {
                place(view, it.position, Vec2::splat(it.radius), it.color, it.blend)
            }),
        );
        self.unsorted.extend((0..).zip(scene.billboards).filter_map(|(index, it)| {
            let sprite = place(view, it.center, it.size * 0.5, it.color, it.blend)?;
            Some(Sprite { billboard: Some(index), ..sprite })
        }));
        let key = |(index, it): (u64, &Sprite)| u64::from(it.center.z.to_bits()) << 32 | index;
        self.order.clear();
        self.order.extend((0..).zip(&self.unsorted).map(key));
        self.order.sort_unstable();
        self.bins.reset(height);
        let area = |sprite: &Sprite| sprite.columns.len() as u64 * sprite.rows.len() as u64;
        let mut excess = (self.unsorted.iter().map(area).sum::<u64>())
            .saturating_sub((MAX_LAYERS * view.size.x * view.size.y) as u64);
        for &key in &self.order {
            let sprite = &self.unsorted[key as u32 as usize];
            if excess > 0 {
                excess = excess.saturating_sub(area(sprite));
                continue;
            }
            let mut sprite = sprite.clone();
            if scene.fog.density > 0.0 {
                // What is behind it is deeper in the fog, so to fade is nearly to take its colour.
                let left = scene.fog.left_at(sprite.center.z.recip());
                sprite.color[3] = (f32::from(sprite.color[3]) * left) as u8;
            }
            self.bins.push(sprite.rows.clone(), sprite);
        }
    }
}

#[inline]
fn place(
    view: &View,
    center: Vec3,
    half: Vec2,
    mut color: [u8; 4],
    blend: Blend,
) -> Option<Sprite> {
    /// A nearer one would fill the frame.
    const LEAST_DEPTH: f32 = 4.0;
    /// One that would be smaller fades instead, and so does not flicker between pixels.
    const LEAST_HALF: Vec2 = Vec2::splat(1.0);
    let clip = view.clip(center.into());
    if !(clip.z > LEAST_DEPTH && half.cmpgt(Vec2::ZERO).all()) {
        return None;
    }
    let center = view.project(clip);
    let exact = half * view.focal_length * center.z;
    let half = exact.max(LEAST_HALF);
    color[3] = (f32::from(color[3]) * (exact.x / half.x)) as u8;
    let reach = half.extend(0.0).to_vec3a();
    let (columns, rows) = pixels(center - reach, center + reach, view);
    let shows = !columns.is_empty() && !rows.is_empty();
    shows.then_some(Sprite { center, half, columns, rows, color, blend, billboard: None })
}
