//! Our palette: ramps from shadow to highlight, one for each family of materials.
//!
//! Light is applied in true colour, so a ramp spends its steps where its materials lie and need
//! not run down to black. Each leans to a cooler hue in shadow and a warmer one in the light.

use formats::indexed::to_srgb;
use glam::Vec3;
use world::Palette;

use super::paint::rgb;

/// The number of steps, and the darkest, middle and lightest colour.
const RAMPS: [(usize, [u32; 3]); 19] = [
    (16, [0x000000, 0x787878, 0xffffff]), // grey
    (16, [0x10141a, 0x56606c, 0xbcc8d2]), // slate and steel
    (16, [0x1a1612, 0x50483e, 0x8a7f6e]), // dark stone
    (16, [0x928674, 0xc2b8a4, 0xf4eee0]), // limestone and plaster
    (16, [0x4a3822, 0xa88a5c, 0xecd2a0]), // sandstone
    (16, [0x160e0a, 0x4c3422, 0x866240]), // walnut and earth
    (16, [0x5c3818, 0xa26e3a, 0xe0b074]), // oak and ochre
    (16, [0x2c120e, 0x8a442e, 0xd8906a]), // brick
    (12, [0x20060a, 0x741820, 0xd04840]), // crimson
    (16, [0x0c180c, 0x42642a, 0xa4bc58]), // leaf
    (16, [0x1a2622, 0x667c6c, 0xc4d2bc]), // sage and verdigris
    (16, [0x041822, 0x207082, 0xa4dee0]), // water
    (20, [0x0c1440, 0x5484cc, 0xdce8f8]), // sky
    (10, [0x483406, 0xb48e24, 0xfce888]), // gold
    (6, [0x281436, 0x70448c, 0xd0a0d8]),  // violet
    (16, [0x580800, 0xf07810, 0xfff4b0]), // glowing: fire
    (9, [0x102c98, 0x30a0f0, 0xc8f8ff]),  // glowing: ice
    (4, [0x107030, 0x40c048, 0xc0f890]),  // glowing: venom
    (2, [0xffe8c0, 0xfff2dc, 0xfffcf4]),  // glowing: lamps
];
const HOLE: [u8; 3] = [0x9f, 0x5b, 0x53];

pub fn palette() -> Palette {
    let mut colors = [HOLE; 256];
    let ramps = RAMPS.iter().flat_map(|&(steps, keys)| (0..steps).map(move |i| (i, steps, keys)));
    for (color, (step, steps, keys)) in colors.iter_mut().zip(ramps) {
        // The square root of linear light is near enough to how bright it looks.
        let [dark, middle, light] = keys.map(|key| rgb(key).map(f32::sqrt));
        let along = 2.0 * step as f32 / (steps - 1) as f32;
        let root: Vec3 =
            if along < 1.0 { dark.lerp(middle, along) } else { middle.lerp(light, along - 1.0) };
        *color = to_srgb(root * root);
    }
    Palette { colors, first_fullbright: 224 }
}

/// The same, with only the dull among its ordinary colours. A pane that took a few bright ones for
/// their likeness would have dark specks in an unlit room.
pub(super) fn for_lamps() -> Palette {
    let mut palette = palette();
    for color in &mut palette.colors[..usize::from(palette.first_fullbright)] {
        let channels = glam::UVec3::from(color.map(u32::from));
        if channels.max_element() > 200 || channels.max_element() - channels.min_element() > 36 {
            // Of equal colours the first is taken, and that one is truly black.
            *color = [0; 3];
        }
    }
    palette
}

/// The same without the glowing reds, which would shine out of dark flesh.
pub(super) fn for_aliens() -> Palette {
    let mut palette = palette();
    let fire = usize::from(palette.first_fullbright);
    palette.colors[fire..][..16].fill([0; 3]);
    palette
}
