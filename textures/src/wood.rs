//! Boards, and what is built of them.

use glam::{Vec2, vec2};

use super::masonry::own_part;
use super::metal::{brass, iron, rivet};
use super::noise::{Piece, Spot};
use super::paint::{Paint, ease, line, ramp, rgb};

const OAK: [u32; 3] = [0x84542a, 0xa8743e, 0xc4945a];
const WALNUT: [u32; 3] = [0x3c2818, 0x62442a, 0x866240];

/// Timber whose grain runs along x.
fn timber(p: Spot, colors: &[u32], tone: f32) -> Paint {
    let rings = (p.streaks(50, 64.0, 8.0) * 9.0 + p.streaks(51, 16.0, 4.0)).sin();
    let fibre = p.streaks(52, 16.0, 1.0);
    Paint::new(ramp(colors, tone + rings * 0.2 + fibre * 0.25), fibre * 0.06)
}

fn board(p: Spot, piece: &Piece, colors: &[u32], gap: f32) -> Paint {
    timber(own_part(p, piece), colors, piece.random(3) * 0.5)
        .raised(gap * ease(0.0, 1.0 + gap, piece.edge))
        .shaded(-0.6 * line(piece.edge, gap * 0.7))
}

pub fn floor(p: Spot) -> Paint {
    board(p, &p.bond(vec2(64.0, 8.0), 0.375, 0.2), &OAK, 0.35)
}

/// Squares of four slats, laid across each other.
pub fn parquet(p: Spot) -> Paint {
    let across = ((p.at.x / 32.0) as u32 + (p.at.y / 32.0) as u32) % 2 == 1;
    let p = if across { p.turned() } else { p };
    board(p, &p.bond(vec2(32.0, 8.0), 0.0, 0.0), &OAK, 0.35).shaded(f32::from(across) * -0.1)
}

pub fn planks(p: Spot) -> Paint {
    let plank = p.bond(vec2(128.0, 16.0), 0.375, 0.0);
    let nail = plank.offset.abs() - vec2(60.0, 4.0);
    board(p, &plank, &WALNUT, 1.0).under(iron(p).raised(1.3), line(nail.length(), 0.8))
}

pub fn beam(p: Spot) -> Paint {
    let split = ease(0.75, 0.95, p.streaks(53, 64.0, 2.0));
    timber(p, &WALNUT, 0.0).raised(-0.6 * split).shaded(-0.4 * split)
}

/// How far `point` is inside a rectangle about the origin.
fn inside(point: Vec2, half: Vec2) -> f32 {
    (half - point.abs()).min_element()
}

/// A house door of four panels.
pub fn door(p: Spot) -> Paint {
    let x = (p.at.x - 32.0).abs() - 13.5;
    let upper = inside(vec2(x, p.at.y - 37.0), vec2(9.5, 27.0));
    let panel = upper.max(inside(vec2(x, p.at.y - 96.0), vec2(9.5, 19.0)));
    let is_rail = panel < 0.0
        && x < 9.5
        && !(10.0..64.0).contains(&p.at.y)
        && !(77.0..115.0).contains(&p.at.y);
    let wood = timber(if is_rail { p } else { p.turned() }, &OAK, -0.45);
    let moulding = ease(2.5, 6.0, panel) * 1.1 - ease(-0.5, 1.5, panel) * 1.5;
    let knob = p.at - vec2(57.0, 70.0);
    wood.raised(moulding + ease(0.0, 1.5, inside(p.at - p.size / 2.0, p.size / 2.0)))
        .under(brass(p).raised(1.4).shaded(-0.3), ease(-0.5, 0.5, inside(knob, vec2(2.5, 7.0))))
        .under(brass(p).raised(2.0 + rivet(knob, 2.8)), line(knob.length(), 2.6))
}

/// A double gate, strapped and studded with iron.
pub fn gate(p: Spot) -> Paint {
    let side = p.turned();
    let x = (p.at.x - 64.0).abs();
    let wood = board(side, &side.bond(vec2(128.0, 128.0 / 12.0), 0.0, 0.0), &WALNUT, 0.8);
    let strap_y = (p.at.y - 4.0).rem_euclid(40.0) - 20.0;
    let straps = line(strap_y, 3.0).max(line(x, 3.0)).max(line(x - 64.0, 3.0));
    let stud = rivet(vec2(p.in_grid(8.0).x, strap_y), 1.7);
    let ring = vec2(x - 12.0, p.at.y - 84.0).length() - 5.0;
    let boss = vec2(x - 12.0, p.at.y - 79.0);
    wood.shaded(0.25)
        .under(iron(p).raised(1.8 + stud).shaded(stud * 0.6), straps)
        .under(brass(p).raised(2.5 - ring.abs()), line(ring, 0.9))
        .under(brass(p).raised(2.0 + rivet(boss, 2.4)), line(boss.length(), 2.2))
        .shaded(-0.85 * line(x, 0.5))
}

pub fn crate_side(p: Spot) -> Paint {
    let from_middle = p.at - 32.0;
    let slats = board(p, &p.bond(vec2(64.0, 8.0), 0.0, 0.0), &OAK, 0.7).shaded(-0.3);
    let upright = from_middle.x.abs() > from_middle.y.abs();
    let frame = timber(if upright { p.turned() } else { p }, &OAK, 0.1);
    let slanted = Spot { at: vec2(p.at.x - p.at.y, p.at.x + p.at.y) * 0.7, ..p };
    let edge = inside(from_middle, Vec2::splat(32.0));
    slats
        .under(timber(slanted, &OAK, -0.1).raised(1.8), line(from_middle.element_sum(), 5.5))
        .under(frame.raised(1.8 + ease(0.0, 1.5, edge)), line(edge, 8.0))
        .under(iron(p).raised(3.0), line((from_middle.abs() - 28.0).length(), 1.0))
}

/// Shelves 16 apart, full of books.
pub fn bookshelf(p: Spot) -> Paint {
    const COVERS: [u32; 7] = [0x741820, 0x4c3422, 0x24445c, 0xa88a5c, 0x38542c, 0x8a442e, 0x50483e];
    let book = p.bond(vec2(128.0 / 40.0, 16.0), 0.3, 0.2);
    let (up, height) = (6.0 - book.offset.y, 11.0 + 2.2 * book.random(1));
    let cover = rgb(COVERS[(book.id >> 8) as usize % COVERS.len()]);
    let gilt = line((up - height * 0.55).abs() - 2.6, 0.35) * f32::from(book.random(2) > 0.0);
    let spine =
        Paint::new(cover, 1.0 + 0.6 * ease(0.0, 1.4, book.edge)).stained(rgb(0xd0ac44), gilt * 0.7);
    let frame = (timber(p, &WALNUT, 0.3).raised(2.4), timber(p.turned(), &WALNUT, 0.3).raised(2.8));
    Paint::flat(rgb(0x160e0a))
        .under(
            spine.shaded(-0.6 * line(book.edge, 0.2)),
            f32::from(up < height && book.random(3) > -0.85),
        )
        .under(frame.0, f32::from(up < 0.0))
        .under(frame.1, line(p.in_grid(64.0).x.abs() - 32.0, 2.0))
}
