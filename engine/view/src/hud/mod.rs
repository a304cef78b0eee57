//! What is written over the picture.

mod fight;
mod gauge;
mod quake;
mod tags;

pub use self::quake::Artwork;
pub use self::tags::{NameTag, name_tags};

use game::FULL_HEALTH;
use game::snapshot::OwnHud;
use glam::IVec2;
use render::Camera;
use ui::{AMBER, INK, Key, Painter, RED, Rect, WHITE};

/// The keys that the HUD tells of, if they are bound.
#[derive(Clone, Copy, Debug, Default)]
pub struct Keys {
    pub to_use: Option<Key>,
    pub to_focus: Option<Key>,
}

/// Draws the HUD of our own rules.
pub fn draw(painter: &mut Painter, hud: &OwnHud, camera: &Camera, keys: Keys) {
    draw_pointer(painter, hud, keys.to_use);
    draw_badges(painter, hud);
    if let Some(fight) = &hud.fight {
        fight::draw(painter, hud, fight, camera);
    }
    if let Some(gauge) = &hud.gauge {
        gauge::draw(painter, gauge, keys.to_focus);
    }
}

/// The dot in the middle, and the key that uses what it is on.
fn draw_pointer(painter: &mut Painter, hud: &OwnHud, to_use: Option<Key>) {
    let (frame, pen) = (painter.size(), painter.pen());
    let (middle, em) = (frame / 2, pen.size);
    if hud.is_first_person && hud.fight.is_none() {
        let dot = (em / 8).max(2);
        let square = |side: i32| Rect::new(middle - side / 2, IVec2::splat(side));
        painter.canvas.fill(square(dot + 2), INK, 110);
        painter.canvas.fill(square(dot), if hud.can_use { AMBER } else { WHITE }, 220);
    }
    if hud.can_use
        && let Some(key) = to_use
    {
        let prompt = format!("{}: use", key.name());
        painter.note(middle + IVec2::Y * em * 2, frame.x, pen.centered().colored(AMBER), &prompt);
    }
}

/// The keys that are carried, and outside a fight any loss of health.
fn draw_badges(painter: &mut Painter, hud: &OwnHud) {
    let (frame, pen) = (painter.size(), painter.pen());
    let em = pen.size;
    let mut corner = IVec2::new(em / 2, frame.y - em * 2);
    if hud.fight.is_some() {
        corner.x += em * 10;
    }
    let mut badge = |color: u32, text: &str| {
        corner.x = painter.note(corner, frame.x, pen.colored(color), text).max.x + em / 3;
    };
    if hud.health < FULL_HEALTH && hud.fight.is_none() {
        badge(if hud.health > 25 { WHITE } else { RED }, &format!("♥ {}", hud.health));
    }
    for (name, color) in &hud.keys {
        badge(*color, name);
    }
}
