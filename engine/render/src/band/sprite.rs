//! Particles and billboards, blended over what is behind them.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};

use super::Band;
use crate::Blend;
use crate::kernel::color::{self, Wide};
use crate::kernel::{self, Kernel, TILE, Texels, ramp, vectorized, whole};
use crate::list::Sprite;
use crate::surface::Mip;

impl<K: Kernel> Band<'_, K> {
    /// Draws those of the sprites still to be drawn that `is_due` picks.
    pub fn draw_sprites(&mut self, is_due: impl Fn(&Sprite) -> bool) {
        let (sprites, mut waiting) =
            (&self.shared.lists.sprites.bins, std::mem::take(self.sprites));
        waiting.retain(|&index| {
            let due = is_due(sprites.get(index));
            if due {
                self.draw_sprite(sprites.get(index));
            }
            !due
        });
        *self.sprites = waiting;
    }

    #[inline(never)]
    fn draw_sprite(&mut self, sprite: &Sprite) {
        vectorized!(self.k, {
            let (k, top) = (self.k, self.canvas.top);
            let picture = sprite.billboard.map(|index| {
                let picture = self.shared.scene.billboards[index as usize].picture;
                picture.texels(
                    Mip::for_scale(2.0 * sprite.half.x / picture.texels(0).width as f32).halvings(),
                )
            });
            let rows = self.canvas.own_rows(&sprite.rows);
            for left in sprite.columns.clone().step_by(TILE) {
                let columns = ramp(k) + left as f32;
                let within = columns.simd_lt(sprite.columns.end as f32);
                let x = (columns - sprite.center.x) * sprite.half.x.recip();
                for row in rows.clone() {
                    let y = ((top + row) as i32 as f32 - sprite.center.y) * sprite.half.y.recip();
                    let (colors, opacity) = match &picture {
                        Some(picture) => billboard(k, picture, sprite.color, x, y),
                        None => dot(k, sprite.color, x, y),
                    };
                    let seen =
                        within & self.canvas.nearness(left as usize, row).simd_lt(sprite.center.z);
                    let run = self.canvas.run(left as usize, row);
                    let blended = match sprite.blend {
                        Blend::Alpha => color::mix(kernel::load(k, run), colors, opacity),
                        Blend::Add => color::add(kernel::load(k, run), colors, opacity),
                    };
                    kernel::store(k, seen, blended, run);
                }
            }
        });
    }
}

/// The colour and opacity of a particle, in which `x` and `y` run from -1 to 1.
#[inline(always)]
fn dot<K: Kernel>(k: K, [r, g, b, alpha]: [u8; 4], x: f32x16<K>, y: f32) -> (u32x16<K>, u32x16<K>) {
    /// How quickly it fades at the rim.
    const HARDNESS: f32 = 1.5;
    let cover = ((-(x * x) + (1.0 - y * y)) * HARDNESS).max(0.0).min(1.0);

    (u32x16::splat(k, color::pack([r, g, b])), whole(cover * (f32::from(alpha) * (256.5 / 255.0))))
}

/// As [`dot`], for a billboard.
#[inline(always)]
fn billboard<K: Kernel>(
    k: K,
    picture: &Texels,
    [r, g, b, alpha]: [u8; 4],
    x: f32x16<K>,
    y: f32,
) -> (u32x16<K>, u32x16<K>) {
    let line = (((y + 1.0) * 0.5 * picture.height as f32) as usize).min(picture.height - 1);
    let column = ((x + 1.0) * (0.5 * picture.width as f32)).min((picture.width - 1) as f32);
    let texels = k.gather(&picture.data[line * picture.stride..], whole(column));
    let light =
        Wide::new(u32x16::splat(k, color::pack([r, g, b].map(|channel| channel.div_ceil(2)))));
    let opacity = (!texels >> 24).bitcast::<i32x16<K>>().to_float::<f32x16<K>>()
        * (f32::from(alpha) * (256.5 / (255.0 * 255.0)));
    (color::lit(texels, light), whole(opacity))
}
