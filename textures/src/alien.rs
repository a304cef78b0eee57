//! The second look of every texture, which shows as the deterioration meter rises. Six pictures
//! serve for all: what a material turns into depends on its family.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, vec2};

use super::noise::Spot;
use super::paint::{Paint, Painter, ease, line, ramp, rgb};

const MEAT: [u32; 4] = [0x1c0814, 0x401434, 0x70305c, 0x9c6498];
const VENOM: [u32; 3] = [0x107030, 0x40c048, 0xc0f890];

/// What the texture with this plain name turns into, and its size.
pub fn twin_of(name: &str) -> ([u32; 2], Painter) {
    match name {
        "checker" | "cobbles" | "paving" | "pool" | "tiles" | "roof" | "carpet" | "floor"
        | "parquet" | "dirt" | "grass" | "sand" => ([128, 128], scales),
        "column" | "limestone" | "marble" | "trim" | "ceiling" | "blade" => ([64, 64], bone),
        "beam" | "crate" | "door" | "gate" | "planks" | "brass" | "grate" | "iron" | "metal" => {
            ([64, 64], chitin)
        }
        "window" | "lamp" | "mosaic" | "plate" | "painting" => ([64, 64], eye),
        "sky_day" => ([128, 128], |p| sky(p.moved(vec2(128.0, 0.0)))),
        _ if name.ends_with("rune") => ([64, 64], eye),
        _ if name.starts_with("ground") => ([128, 128], scales),
        _ if name.starts_with("sky") => ([256, 128], sky),
        _ if name.starts_with('*') => ([64, 64], ichor),
        _ if name.starts_with('{') => ([64, 64], web),
        _ => ([128, 128], flesh),
    }
}

/// A vein that shines, `off` texels from the spot, and the bruise around it.
fn veined(paint: Paint, off: f32, colors: &[u32]) -> Paint {
    let light = Paint::new(ramp(colors, 0.7 - off * 1.8), paint.height);
    paint.shaded(-0.6 * ease(3.5, 0.5, off)).under(light, f32::from(off < 0.8))
}

/// Bundles of muscle, with veins between them.
fn flesh(p: Spot) -> Paint {
    let bent = p.warped(120, 32.0, 7.0).warped(121, 8.0, 1.2);
    let lobe = bent.pebbles(122, vec2(32.0, 64.0));
    let rib = ((bent.at.y + lobe.offset.x.powi(2) * 0.03) * TAU / 8.0).sin();
    let (bulge, fibre) = (ease(-2.0, 12.0, lobe.edge), bent.streaks(123, 1.0, 8.0));
    let tone = bulge * 0.9 - 0.6 + rib * 0.16 + fibre * 0.14 + lobe.random(1) * 0.2;
    let meat = Paint::new(ramp(&MEAT, tone), bulge * 6.0 + rib * 0.7 * bulge);
    veined(meat, lobe.edge + 2.2 * ease(0.1, -0.5, p.noise(124, 32.0)), &VENOM)
}

/// Wet plates, with a cold light under some of them.
fn scales(p: Spot) -> Paint {
    let cell = p.warped(125, 16.0, 2.0).pebbles(126, Vec2::splat(16.0));
    let dome = ease(-1.0, 7.0, cell.edge);
    let tone = dome * 0.9 - 0.7 + cell.random(1) * 0.3 + p.noise(127, 2.0) * 0.1;
    let plate = Paint::new(ramp(&[0x081420, 0x16404e, 0x3c7480], tone), dome * 3.5);
    let off = cell.edge + 2.0 * ease(0.45, -0.1, p.clouds(128, 32.0, 2));
    veined(plate, off, &[0x1c58c0, 0x30a0f0, 0xc8f8ff])
}

/// Rows of vertebrae.
fn bone(p: Spot) -> Paint {
    let across = p.warped(129, 16.0, 1.0).in_grid(32.0).x;
    let swell = ((p.at.y + across.abs() * 0.45) * PI / 16.0).sin().abs();
    let inside = 4.5 + 13.0 * swell.powi(3) - across.abs();
    let ivory = ramp(&[0x56604c, 0x98a088, 0xc4d2bc], swell - 0.4 + p.clouds(130, 4.0, 2) * 0.4);
    let sinew = Paint::flat(ramp(&MEAT, p.streaks(131, 1.0, 8.0) * 0.4 - 0.4));
    let height = 2.0 * swell + 1.5 * ease(0.0, 4.0, inside) + ease(3.5, 0.0, across.abs());
    veined(sinew, 16.0 - across.abs(), &VENOM)
        .under(Paint::new(ivory, height), ease(-0.5, 0.8, inside))
}

/// Bands of shell that lap over each other, with pores.
fn chitin(p: Spot) -> Paint {
    let across = p.in_grid(32.0).x;
    let band = (p.at.y + across * across * 0.035).rem_euclid(16.0) / 16.0;
    let tone = band * 1.5 - 0.9 + p.streaks(132, 1.0, 8.0) * 0.2;
    let shell =
        Paint::new(ramp(&[0x0c1024, 0x30204c, 0x70448c], tone), band * 3.0 - across.abs() * 0.1);
    veined(shell, vec2(across, (band - 0.5) * 16.0).length() * 0.45, &VENOM)
}

fn eye(p: Spot) -> Paint {
    let from_middle = p.in_grid(64.0);
    let radius = from_middle.length();
    let open = 19.0 * (1.0 - (from_middle.x / 29.0).powi(2)) - from_middle.y.abs();
    let fold = (open * 0.9).sin() * ease(-16.0, 0.0, open);
    let lid = Paint::new(ramp(&MEAT, fold * 0.3 + p.clouds(133, 8.0, 3) * 0.4), 2.0 + fold);
    let rays = (from_middle.to_angle() * 17.0).sin() * 0.2 + p.noise(134, 2.0) * 0.2;
    let iris = Paint::flat(ramp(&[0xc0f890, 0x40c048, 0x107030], radius / 9.5 - 1.2 + rays));
    let slit = 4.0 * (1.0 - (from_middle.y / 15.0).powi(2)) - from_middle.x.abs();
    let ball = iris.stained(rgb(0x000000), f32::from(slit > 0.0 || radius > 22.0));
    lid.under(ball, f32::from(open > 0.0))
}

fn ichor(p: Spot) -> Paint {
    let swirl = p.warped(135, 16.0, 9.0).clouds(136, 16.0, 2);
    veined(Paint::flat(ramp(&MEAT[..3], swirl * 1.5)), swirl.abs() * 14.0, &VENOM)
}

/// Strands with holes between, for fences, banners and ivy.
fn web(p: Spot) -> Paint {
    let cell = p.warped(137, 8.0, 1.5).pebbles(138, vec2(16.0, 32.0));
    let strand = Paint::new(ramp(&MEAT, 0.6 - cell.edge * 0.6), -cell.edge);
    let off = cell.edge + 2.0 * ease(0.4, 0.0, p.noise(139, 16.0));
    Paint::HOLE.under(veined(strand, off, &VENOM), f32::from(line(cell.edge, 2.2) > 0.5))
}

/// Bruised cloud over a green fire.
fn sky(p: Spot) -> Paint {
    let layer = Spot { size: Vec2::splat(128.0), ..p }.warped(140, 32.0, 14.0);
    if p.at.x >= 128.0 {
        let glow = 1.0 - layer.clouds(141, 32.0, 3).abs() * 3.6;
        return Paint::flat(ramp(&[0x0c1024, 0x14302c, 0x1c5c3c, 0x40c048], glow));
    }
    let cloud = layer.clouds(142, 32.0, 4);
    Paint::HOLE.under(Paint::flat(ramp(&MEAT[..3], cloud * 3.0 - 1.0)), f32::from(cloud > 0.0))
}
