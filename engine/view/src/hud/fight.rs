//! What is written over a fight: health, shots, the sights, where a blow came from, and the score.

use game::FULL_HEALTH;
use game::snapshot::{Fight, OwnHud, Score};
use glam::{IVec2, Vec2};
use render::Camera;
use ui::{AMBER, GREY, INK, Painter, RED, Rect, Stroke, WHITE};

const BLOOD: u32 = 0xE8_3C_34;
const LOW_HEALTH: i32 = 30;
const LOW_AMMO: u16 = 4;
/// As many shots as this are drawn, one by one.
const PIPS: u16 = 24;
const SCORE_LINES: usize = 8;

pub(super) fn draw(painter: &mut Painter, hud: &OwnHud, fight: &Fight, camera: &Camera) {
    draw_health(painter, hud.health, fight);
    draw_ammo(painter, fight.ammo);
    draw_scores(painter, &fight.scores);
    if let Some(next) = fight.after_death {
        return draw_death(painter, next);
    }
    draw_blow(painter, fight, camera);
    if hud.aims {
        draw_sights(painter, fight, hud.can_use);
    }
}

/// From 1 to 0, as `age` comes to `seconds`.
fn fading(age: f32, seconds: f32) -> f32 {
    (1.0 - age / seconds).max(0.0)
}

/// A dark plate in a lower corner, with a slanted end. Gives the place of its bar.
fn plate(painter: &mut Painter, is_right: bool) -> Rect {
    let (frame, em) = (painter.size(), painter.pen().size);
    let (edge, inwards) = if is_right { (frame.x, -1) } else { (0, 1) };
    let at = |along: i32, up: i32| IVec2::new(edge + inwards * along, frame.y - up);
    let [top, bottom] = [em * 11 / 4, em / 2];
    let corners = [at(0, top), at(em * 9, top), at(em * 10, bottom), at(0, bottom)];
    painter.canvas.polygon(&corners.map(|corner| corner.as_vec2()), INK, 170);
    let [near, far] = [at(em * 17 / 4, em * 2), at(em * 35 / 4, em * 5 / 4)];
    Rect { min: near.min(far), max: near.max(far) }
}

fn draw_number(painter: &mut Painter, bar: Rect, middle: i32, color: u32, number: i32) {
    let pen = painter.pen().scaled(1.6).centered().colored(color);
    let top = IVec2::new(middle, bar.center().y as i32 - pen.size / 2);
    painter.text(top, pen, &number.to_string());
}

fn draw_health(painter: &mut Painter, health: i32, fight: &Fight) {
    let (em, bar) = (painter.pen().size, plate(painter, false));
    let is_low = health <= LOW_HEALTH;
    let blinks = is_low && fight.heart_blinks;
    let heart = painter.pen().scaled(1.2).centered().colored(if blinks { WHITE } else { BLOOD });
    painter.text(IVec2::new(em * 3 / 4, bar.center().y as i32 - heart.size / 2), heart, "♥");
    draw_number(painter, bar, em * 21 / 8, if is_low { RED } else { WHITE }, health);
    let [full, _] = bar.cut(0, bar.size().x * health.clamp(0, FULL_HEALTH) / FULL_HEALTH);
    painter.canvas.fill(bar, GREY, 50);
    painter.canvas.fill(full, BLOOD, 255);
    painter.canvas.fill(full.cut(1, bar.size().y / 3)[0], WHITE, 60);
    painter.canvas.fill(bar, WHITE, (220.0 * fading(fight.since_hurt, 0.25)) as u8);
}

fn draw_ammo(painter: &mut Painter, ammo: u16) {
    let (em, bar) = (painter.pen().size, plate(painter, true));
    let color = if ammo <= LOW_AMMO { RED } else { AMBER };
    draw_number(painter, bar, painter.size().x - em * 2, color, ammo.into());
    let pitch = bar.size() / IVec2::new(i32::from(PIPS) / 2, 2);
    for pip in 0..i32::from(PIPS) {
        let corner = bar.max - pitch * IVec2::new(pip / 2 + 1, pip % 2 + 1);
        let (color, alpha) = if pip < ammo.into() { (color, 255) } else { (GREY, 50) };
        painter.canvas.fill(Rect::new(corner, pitch - (em / 10).max(1)), color, alpha);
    }
}

/// Four strokes that spring apart at a shot, and a cross when it has hit.
fn draw_sights(painter: &mut Painter, fight: &Fight, can_use: bool) {
    let (middle, em) = (painter.size().as_vec2() / 2.0, painter.pen().size as f32);
    let (gap, width) =
        (em * (0.25 + 0.35 * fading(fight.since_shot, 0.25)), (em / 36.0).ceil() * 2.0);
    let color = if can_use { AMBER } else { WHITE };
    let scored = fading(fight.since_scored, 0.3);
    for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        let (from, to) = (middle + way * gap, middle + way * (gap + em * 0.4));
        painter.canvas.line(from - way, to + way, Stroke::new(INK, width + 2.0).faded(200));
        painter.canvas.line(from, to, Stroke::new(color, width));
        let slant = (way + way.perp()) * em;
        let mark = Stroke::new(BLOOD, width * 1.3).faded((255.0 * (2.0 * scored).min(1.0)) as u8);
        painter.canvas.line(middle + slant * 0.35, middle + slant * 0.72, mark);
    }
}

/// An arc round the middle, on the side that the last blow came from. Ahead is up.
fn draw_blow(painter: &mut Painter, fight: &Fight, camera: &Camera) {
    let Some(from) = fight.blow_from else { return };
    let ahead = Vec2::from_angle(camera.angles.y.to_radians());
    let way = -Vec2::new(ahead.perp_dot(from), ahead.dot(from));
    let (middle, em) = (painter.size().as_vec2() / 2.0, painter.pen().size as f32);
    let alpha = (230.0 * (2.0 * fading(fight.since_blow, 1.0)).min(1.0)) as u8;
    let at = |step: i32, is_outer: bool| {
        let bulge = if is_outer { 1.0 - step.abs() as f32 / 6.0 } else { 0.0 };
        middle + way.rotate(Vec2::from_angle(step as f32 * 0.07)) * em * (6.0 + 0.9 * bulge)
    };
    if alpha == 0 {
        return;
    }
    for step in -6..6 {
        let piece = [at(step, false), at(step, true), at(step + 1, true), at(step + 1, false)];
        painter.canvas.polygon(&piece, BLOOD, alpha);
    }
}

fn draw_death(painter: &mut Painter, next: &str) {
    let (frame, pen) = (painter.size(), painter.pen().centered());
    let band =
        Rect::new(IVec2::Y * (frame.y / 2 - pen.size * 2), IVec2::new(frame.x, pen.size * 5));
    painter.canvas.fill(band, INK, 170);
    painter.text(
        IVec2::new(frame.x / 2, band.min.y + pen.size / 2),
        pen.scaled(2.5).colored(BLOOD),
        "You died",
    );
    painter.text(IVec2::new(frame.x / 2, band.min.y + pen.size * 13 / 4), pen.colored(GREY), next);
}

/// The leaders of a shared fight, above the shots.
fn draw_scores(painter: &mut Painter, scores: &[Score]) {
    if scores.is_empty() {
        return;
    }
    let (frame, em, pen) = (painter.size(), painter.pen().size, painter.pen().scaled(0.8).right());
    let lines = scores
        .iter()
        .take(SCORE_LINES)
        .map(|it| format!("{}   ♥ {}   ⚔ {}", it.name, it.health, it.kills));
    let lines: Vec<String> = lines.collect();
    let top = frame - IVec2::new(0, em * 7 / 2 + lines.len() as i32 * pen.size);
    painter.note(top, frame.x, pen, &lines.join("\n"));
}
