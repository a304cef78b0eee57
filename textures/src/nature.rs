//! Ground, leaves, liquids and the sky.

use glam::{Vec2, vec2};

use super::noise::Spot;
use super::paint::{Paint, ease, line, ramp};

pub fn dirt(p: Spot) -> Paint {
    let clods = p.clouds(70, 8.0, 4);
    let earth = ramp(&[0x543c26, 0x70543a, 0x886c48], p.clouds(71, 32.0, 3) * 0.6 + clods * 0.5);
    let pebble = p.pebbles(72, Vec2::splat(8.0));
    let radius = pebble.random(3) * 5.0 - 2.6;
    let stone = Paint::new(ramp(&[0x6c6252, 0x948874], pebble.random(4)), 0.9);
    Paint::new(earth, clods * 0.8).under(stone, ease(0.4, -0.4, pebble.offset.length() - radius))
}

pub fn rock(p: Spot) -> Paint {
    let rough = p.clouds(73, 16.0, 4);
    let bent = p.warped(74, 16.0, 4.0).warped(75, 4.0, 0.9);
    let (slab, shard) = (bent.pebbles(76, vec2(64.0, 32.0)), bent.pebbles(77, vec2(16.0, 8.0)));
    let facet = shard.offset.dot(vec2(shard.random(1), shard.random(2))) * 0.16;
    let open = ease(-0.5, 0.4, p.noise(78, 32.0));
    let cleft = ease(3.0, 0.0, slab.edge) * open;
    let tone = slab.random(3) * 0.25 + rough * 0.5 + bent.streaks(79, 64.0, 4.0) * 0.3;
    Paint::new(ramp(&[0x5c5a58, 0x7e786e, 0x9c9484], tone), rough * 1.6 + facet - cleft * 2.2)
        .shaded(-0.4 * cleft * cleft)
}

pub fn grass(p: Spot) -> Paint {
    let bent = p.warped(80, 8.0, 2.5);
    let blades =
        bent.streaks(81, 1.0, 4.0) * 0.6 + p.noise(82, 1.0) * 0.3 + p.noise(83, 4.0) * 0.25;
    let tone = p.clouds(84, 32.0, 3) * 0.3 + blades * 0.6;
    Paint::new(ramp(&[0x304c20, 0x547834, 0x88a44c], tone), blades * 0.3)
}

pub fn sand(p: Spot) -> Paint {
    let ripples = p.warped(85, 32.0, 6.0).streaks(86, 32.0, 4.0);
    let tone = p.clouds(87, 32.0, 2) * 0.4 + p.noise(88, 1.0) * 0.4;
    Paint::new(ramp(&[0xbca070, 0xd8c090], tone), ripples * 0.45)
}

/// Layers of pointed leaves, of which about the share `density` is there.
fn foliage(p: Spot, under: Paint, density: impl Fn(Spot) -> f32) -> Paint {
    (0..4).fold(under, |below, layer| {
        let leaf = p.moved(Vec2::splat(layer as f32 * 2.7)).pebbles(90 + layer, Vec2::splat(8.0));
        let along = Vec2::from_angle(leaf.random(1) * 1.3).rotate(leaf.offset);
        let outside = along.x.abs() - 2.3 + along.y * along.y * 0.16;
        if outside > 0.0 || leaf.random(2).abs() > density(p.moved(-leaf.offset)) {
            return below;
        }
        let tone = layer as f32 * 0.3 - 0.45 + leaf.random(3) * 0.35 + along.x * 0.1;
        Paint::new(ramp(&[0x1c3416, 0x446a2c, 0x88a848], tone), layer as f32 * 0.25)
    })
}

pub fn hedge(p: Spot) -> Paint {
    foliage(p, Paint::new(ramp(&[0x101e0e, 0x203818], p.noise(89, 2.0)), -0.3), |_| 1.0)
}

/// Ivy that hangs from the top in ragged tails.
pub fn leaves(p: Spot) -> Paint {
    foliage(p, Paint::HOLE, |leaf| {
        let reach = 76.0 + 36.0 * leaf.streaks(95, 16.0, 128.0);
        ease(reach + 12.0, reach - 50.0, leaf.at.y) * ease(1.0, 4.0, leaf.at.y)
    })
}

pub fn water(p: Spot) -> Paint {
    let cell = p.warped(96, 16.0, 4.0).pebbles(97, Vec2::splat(16.0));
    let caustic = ease(2.4, -0.6, cell.edge) * (0.65 + 0.35 * p.noise(98, 16.0));
    let tone = p.clouds(99, 32.0, 2) * 0.25 - 0.3 + caustic;
    Paint::flat(ramp(&[0x185c70, 0x3890a0, 0xa4dee0], tone))
}

pub fn slime(p: Spot) -> Paint {
    let bubble = p.pebbles(100, Vec2::splat(16.0));
    let ring = line(bubble.offset.length() - bubble.random(1) * 4.0, 0.6);
    let tone = p.warped(101, 16.0, 7.0).clouds(102, 16.0, 3) + ring * 0.6;
    Paint::flat(ramp(&[0x243c18, 0x50742c, 0xa4bc58], tone))
}

pub fn lava(p: Spot) -> Paint {
    let floe = p.warped(103, 16.0, 4.0).warped(104, 4.0, 0.8).pebbles(105, Vec2::splat(32.0));
    let heat = 1.0 / (1.0 + floe.edge * 0.3) + p.clouds(106, 16.0, 4) * 0.3;
    Paint::flat(ramp(&[0x400800, 0x901c04, 0xe06010, 0xf8a830, 0xfff4b0], heat * 2.0 - 1.1))
}

/// Quake's two layers side by side: clouds with holes, and the sky that shows through them.
pub fn sky(p: Spot) -> Paint {
    const BLUE_TO_WHITE: [u32; 4] = [0x5484cc, 0x78a0d8, 0xb4ccec, 0xf0f2f4];
    let layer = Spot { size: Vec2::splat(128.0), ..p };
    if p.at.x >= 128.0 {
        let haze = ease(-0.5, 1.0, layer.warped(107, 32.0, 8.0).clouds(108, 32.0, 4));
        return Paint::flat(ramp(&BLUE_TO_WHITE, haze * 0.7 - 0.85));
    }
    // A hole has a hard edge, so a cloud begins in the colour of what is behind it.
    let cloud = layer.clouds(109, 32.0, 5);
    let color = ramp(&BLUE_TO_WHITE, ease(0.0, 0.75, cloud) * 1.6 - 0.6);
    Paint::HOLE.under(Paint::flat(color), f32::from(cloud > 0.1))
}

/// A sky of one layer, which the renderer takes as a wish for its own painted day.
pub fn sky_day(p: Spot) -> Paint {
    sky(p.moved(vec2(128.0, 0.0)))
}

/// Two layers: clouds that the last of the sun catches from below, on a deep blue.
pub fn sky_dusk(p: Spot) -> Paint {
    let layer = Spot { size: Vec2::splat(128.0), ..p };
    if p.at.x >= 128.0 {
        let haze = layer.warped(110, 32.0, 8.0).clouds(111, 64.0, 4);
        return Paint::flat(ramp(&[0x141c4c, 0x242c60, 0x4c3870], haze * 1.3));
    }
    let cloud = layer.warped(112, 32.0, 6.0).clouds(113, 32.0, 5);
    let color = ramp(&[0x302c60, 0x4c3064, 0x84484c, 0xc07858], ease(0.05, 0.8, cloud) * 2.0 - 1.0);
    Paint::HOLE.under(Paint::flat(color), f32::from(cloud > 0.08))
}
