//! Plaster, cloth and glass.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::masonry::{self, star};
use super::noise::Spot;
use super::paint::{Paint, ease, line, ramp, rgb};

fn trowelled(p: Spot, color: u32) -> Paint {
    let strokes = p.clouds(30, 16.0, 4);
    Paint::new(rgb(color), strokes * 0.22).shaded(p.clouds(31, 64.0, 2) * 0.03)
}

pub fn plaster(p: Spot) -> Paint {
    trowelled(p, 0xdad2c0)
}

/// Plaster from floor to ceiling, with a skirting board and a cornice.
pub fn room_wall(p: Spot) -> Paint {
    let y = p.at.y;
    let cornice = Paint::new(rgb(0xe8e2d4), 0.5 + 0.5 * ease(3.5, 1.5, y));
    let skirting = Paint::new(rgb(0x74502e), 0.6 + 0.4 * ease(121.0, 123.0, y));
    plaster(p)
        .under(cornice, f32::from(y < 5.0))
        .under(skirting.shaded(p.streaks(32, 32.0, 1.0) * 0.15), f32::from(y > 120.0))
}

/// Ochre lime wash, streaked by rain.
pub fn stucco(p: Spot) -> Paint {
    let wash = ramp(&[0xc09c68, 0xd4b480, 0xe0c898], p.clouds(33, 64.0, 5));
    Paint::new(wash, p.clouds(34, 8.0, 3) * 0.35).shaded(p.streaks(36, 4.0, 64.0) * 0.04)
}

pub fn ceiling(p: Spot) -> Paint {
    let panel = p.squares(64.0);
    trowelled(p, 0xe6e0d2)
        .raised(0.5 * ease(5.5, 3.5, panel.edge) + 0.2 * line(panel.edge - 9.0, 0.7))
}

/// Stripes, with a small flower in every other one.
pub fn wallpaper(p: Spot) -> Paint {
    let cell = p.turned().bond(Vec2::splat(32.0), 0.5, 0.0).offset;
    let petals = 3.6 + 2.4 * (cell.to_angle() * 4.0).cos();
    let flower = ease(0.5, -0.5, cell.length() - petals) * (1.0 - line(cell.length(), 1.0));
    let stripe = line(cell.y.abs() - 16.0, 3.0) * 0.35 + line(cell.y.abs() - 11.0, 0.5) * 0.6;
    trowelled(p, 0x869c88).stained(rgb(0xc4d2bc), stripe.max(flower * 0.8))
}

fn woven(p: Spot, color: u32) -> Paint {
    Paint::flat(rgb(color)).shaded(p.noise(37, 1.0) * 0.16 + p.clouds(38, 32.0, 2) * 0.12)
}

pub fn carpet(p: Spot) -> Paint {
    let within = p.in_grid(32.0);
    let lattice = line(within.abs().element_sum() - 16.0, 0.7);
    let figure = star(within, 4.5);
    woven(p, 0x7c1c24)
        .under(woven(p, 0x1c2858), line(figure.max(0.0), 0.1))
        .under(woven(p, 0xb48e3c), line(figure, 0.5).max(lattice * 0.6))
}

/// A swallow-tailed banner with our mark: a disc, cut in half by a plane.
pub fn banner(p: Spot) -> Paint {
    let x = p.at.x - 32.0;
    let hem = (26.0 - x.abs()).min((104.0 + x.abs() * 0.85 - p.at.y) * 0.76);
    let mark = vec2(x, p.at.y - 52.0);
    let cut = mark.dot(vec2(0.5, 0.866));
    let half_disc = ease(14.5, 13.5, mark.length()) * ease(1.0, 2.0, cut);
    let plane = line(cut + 0.6, 0.6) * ease(20.5, 19.5, mark.length());
    let gold = [line(hem - 3.0, 1.0), line(mark.length() - 13.3, 0.8), half_disc, plane];
    let fold = (x / 17.0 * TAU + p.noise(39, 64.0)).sin() * (0.5 + p.at.y / 70.0);
    let cloth = woven(p, 0x8c1c24).under(woven(p, 0xdcb44c), gold.into_iter().fold(0.0, f32::max));
    let rod = Paint::new(rgb(0x4c3422), 2.0 - (p.at.y - 3.0).abs() * 0.6);
    Paint::HOLE
        .under(cloth.raised(fold).shaded(fold * 0.1), f32::from(hem > 0.0 && p.at.y > 3.0))
        .under(rod, line(p.at.y - 3.0, 1.8))
}

pub fn glass(p: Spot) -> Paint {
    let glint = ((p.at.x + p.at.y) / 64.0 * TAU).sin();
    Paint::flat(ramp(&[0x98b8dc, 0xb0cce8, 0xd0e0f4], glint * 0.4 + ease(0.9, 1.0, glint) * 0.5))
}

/// A round-headed window of stained glass, in a frame of stone.
pub fn window(p: Spot) -> Paint {
    let from_rose = p.at - 32.0;
    let outside = match from_rose.y < 0.0 {
        true => from_rose.length() - 27.0,
        false => (from_rose.x.abs() - 27.0).max(p.at.y - 123.0),
    };
    let frame = masonry::limestone(p).raised(1.0 + 1.5 * ease(0.0, 3.0, outside)).shaded(-0.35);
    let pane = p.pebbles(40, Vec2::splat(4.0));
    let medallion = vec2(from_rose.x, (p.at.y - 10.0).rem_euclid(56.0) - 22.0 - p.at.y / 40.0);
    let (disc, figure) = (medallion.length() - 18.0, star(medallion, 8.5));
    let colors: &[u32] = match () {
        () if outside > -4.0 || figure < 0.0 => &[0xf09020, 0xffe080],
        () if disc < 0.0 => &[0x901c04, 0xd04808],
        () => &[0x1438a8, 0x2880e0, 0x50b8f8],
    };
    let cames = [line(outside + 4.0, 0.5), line(disc, 0.8), line(figure, 0.6), line(outside, 0.8)];
    let lead = cames.into_iter().fold(line(pane.edge, 0.1) * 0.7, f32::max);
    Paint::flat(ramp(colors, pane.random(3)))
        .stained(rgb(0x101014), lead)
        .under(frame, ease(0.0, 1.0, outside))
}

/// A wool rug: a medallion on a field of small stars, inside three borders.
pub fn rug(p: Spot) -> Paint {
    let from_middle = p.at - p.size / 2.0;
    let edge = (p.size / 2.0 - from_middle.abs()).min_element();
    let lozenge = from_middle.abs().dot(vec2(0.55, 1.0));
    let motif = |radius: f32| ease(0.4, -0.4, star(p.in_grid(8.0), radius));
    let field = Paint::flat(rgb(0x8c2c28)).stained(rgb(0xc08c58), motif(1.1) * 0.8);
    let blue = Paint::flat(rgb(0x203058)).stained(rgb(0xd4c2a0), motif(1.7));
    let cords = [edge - 8.5, edge - 0.5, lozenge - 17.0, lozenge - 6.0].map(|off| line(off, 0.6));
    field
        .under(blue, f32::from(edge < 8.0 || (6.0..17.0).contains(&lozenge)))
        .stained(rgb(0xd8b878), cords.into_iter().fold(0.0, f32::max))
        .shaded(p.noise(37, 1.0) * 0.12)
}

/// Hills beside a lake at sunset, in a gilt frame.
pub fn painting(p: Spot) -> Paint {
    const SHORE: f32 = 40.0;
    let daub = p.warped(38, 2.0, 0.7);
    // Below the shore is the same picture upside down.
    let (up, is_water) = ((SHORE - daub.at.y).abs(), daub.at.y > SHORE);
    let along = Spot { at: vec2(daub.at.x, 0.0), ..p };
    let glow =
        ramp(&[0xf0c070, 0xd8906a, 0x7898c8], up / 16.0 - 1.0 + p.streaks(39, 16.0, 2.0) * 0.3);
    let sun = line(vec2(daub.at.x - 40.0, up - 16.0).length(), 4.0);
    let hills = [(40, 12.0, 0x666c8c), (41, 7.0, 0x44645c), (42, 2.5, 0x24401c)];
    let scene = hills.into_iter().fold(
        Paint::flat(glow).stained(rgb(0xfce888), sun),
        |behind, (seed, height, color)| {
            behind.stained(rgb(color), f32::from(up < height + 7.0 * along.clouds(seed, 16.0, 3)))
        },
    );
    let edge = (p.size / 2.0 - (p.at - p.size / 2.0).abs()).min_element();
    let frame = Paint::new(rgb(0xb48e24), 1.0 + (edge * 2.2).sin() * 0.6);
    scene.stained(rgb(0x207082), f32::from(is_water) * 0.25).under(frame, f32::from(edge < 4.0))
}

/// A painted kitchen unit: a drawer over a door.
pub fn cupboard(p: Spot) -> Paint {
    let (x, y) = (p.in_grid(32.0).x.abs(), p.in_grid(32.0).y + 16.0);
    let drawer = (15.0 - x).min(3.2 - (y - 4.2).abs());
    let door = (15.0 - x).min(10.4 - (y - 18.8).abs());
    let knob = vec2(x, y - 4.2).length().min(vec2(x, y - 10.0).length());
    let relief = ease(-0.5, 0.5, drawer.max(door)) - 0.5 * ease(2.6, 3.6, door);
    trowelled(p, 0x8aa090).raised(relief).under(Paint::new(rgb(0xd0ac44), 1.6), line(knob, 0.9))
}
