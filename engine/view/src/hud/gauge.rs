//! The deterioration meter at the top of the frame, with the breath that is left for focus under it.

use game::snapshot::Gauge;
use glam::IVec2;
use ui::{GREY, INK, Key, Painter, RED, Rect, WHITE};

const VIOLET: u32 = 0xB8_6C_FF;
const ICE: u32 = 0x8C_E4_F0;

pub(super) fn draw(painter: &mut Painter, meter: &Gauge, to_focus: Option<Key>) {
    let pen = painter.pen().scaled(0.7);
    let em = painter.pen().size;
    let (width, edge) = (em * 13, em / 3);
    let corner = IVec2::new((painter.size().x - width) / 2, em / 2 + edge);
    let [bar, breath] = [pen.size + em / 6, pen.size + em * 5 / 6].map(|y| corner + IVec2::Y * y);
    let panel = Rect { min: corner - edge, max: breath + IVec2::new(width, em / 5) + edge };
    painter.canvas.fill(panel, INK, 170);

    let color = if meter.is_alarming { RED } else { VIOLET };
    let lower = if meter.is_focusing { WHITE } else { ICE };
    for (top, height, part, color) in [
        (bar, em / 2, meter.level, if meter.throbs { WHITE } else { color }),
        (breath, em / 5, meter.breath, lower),
    ] {
        let filled = |part: f32| Rect::new(top, IVec2::new((width as f32 * part) as i32, height));
        painter.canvas.fill(filled(1.0), GREY, 50);
        painter.canvas.fill(filled(part), color, 255);
    }
    for quarter in 1..4 {
        let notch = IVec2::new((em / 12).max(1), em / 2);
        painter.canvas.fill(Rect::new(bar + IVec2::X * width * quarter / 4, notch), INK, 200);
    }
    let percent = (meter.level * 100.0) as u32;
    painter.text(corner, pen.colored(color), &format!("Deterioration {percent}%"));
    if let Some(key) = to_focus {
        let words = format!("{}: focus", key.name());
        painter.text(corner + IVec2::X * width, pen.right().colored(lower), &words);
    }
}
