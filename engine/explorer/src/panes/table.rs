//! A slide's numbers, over a corner of the 3D view or in a place of their own.

use glam::IVec2;
use ui::{AMBER, Buttons, GREY, INK, Painter, Pen, Rect, WHITE};

use crate::Action;
use crate::slide::Table;

fn pitch(pen: Pen) -> i32 {
    pen.size * 9 / 8
}

/// The height that it asks for in a place of this `width`, with no more than four rows.
pub fn height(painter: &mut Painter, width: i32, pen: Pen, table: &Table) -> i32 {
    let note = painter.font.fold(table.note, pen.size, width - pen.size).len() as i32;
    match table.rows.len().min(4) as i32 {
        0 => 0,
        rows => (rows + 1) * pitch(pen) + note * pen.size + 4,
    }
}

/// Draws as many rows as fit in `room`: those around the current one, moved by `scroll`.
pub fn draw(
    painter: &mut Painter,
    buttons: &mut Buttons<Action>,
    (room, pen): (Rect, Pen),
    table: &Table,
    scroll: &mut isize,
) -> Rect {
    let (pitch, gap) = (pitch(pen), pen.size * 2 / 3);
    let note = painter.font.fold(table.note, pen.size, room.size().x.min(pen.size * 26) - pen.size);
    let note_height = note.len() as i32 * pen.size;
    let shown = (((room.size().y - note_height) / pitch - 1).max(0) as usize).min(table.rows.len());
    if shown == 0 {
        return Rect::default();
    }
    let current = table.rows.iter().position(|row| row.is_current).unwrap_or(0);
    let last_first = table.rows.len() - shown;
    let natural = current.saturating_sub(shown / 2).min(last_first);
    let first = natural.saturating_add_signed(*scroll).min(last_first);
    *scroll = first as isize - natural as isize;
    let rows = &table.rows[first..first + shown];

    let mut head = table.head.clone();
    let range = format!("↕ {} to {} of {}", first + 1, first + shown, table.rows.len());
    if last_first > 0 {
        head[0] = &range;
    }
    let mut widths: Vec<_> = head.iter().map(|it| painter.font.width(it, pen.size)).collect();
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(&row.cells) {
            *width = painter.font.width(cell, pen.size).max(*width);
        }
    }
    let indent =
        if rows.iter().any(|row| row.swatch.is_some()) { pen.size * 5 / 4 } else { gap / 2 };
    let width = indent + widths.iter().map(|width| width + gap).sum::<i32>() - gap / 2;
    let width = note.iter().map(|it| painter.font.width(it, pen.size) + gap).fold(width, i32::max);
    let below_rows = (shown as i32 + 1) * pitch + 2;
    let panel = Rect::new(room.min, IVec2::new(width, below_rows + note_height));
    let line =
        |number: i32| Rect::new(room.min + IVec2::Y * number * pitch, IVec2::new(width, pitch));
    buttons.panel(painter, panel, 225);
    let write = |painter: &mut Painter,
                 place: Rect,
                 pen: Pen,
                 cells: &mut dyn Iterator<Item = &str>| {
        let mut rest = place.cut(0, indent)[1];
        for (column, (cell, &width)) in cells.zip(&widths).enumerate() {
            painter.label(rest.cut(0, width)[0], if column == 0 { pen } else { pen.right() }, cell);
            rest = rest.cut(0, width + gap)[1];
        }
    };
    write(painter, line(0), pen.colored(GREY), &mut head.into_iter());
    for (number, row) in (1..).zip(rows) {
        let place = line(number);
        if row.is_current {
            painter.canvas.fill(place, AMBER, 255);
        } else if row.action.is_some() && buttons.is_over(place) {
            painter.canvas.fill(place, WHITE, 56);
        }
        if let Some(tint) = row.swatch {
            let swatch = place.cut(0, pitch)[0].shrunk(pitch / 6);
            painter.canvas.fill(swatch.shrunk(-1), INK, 255);
            for (start, pixels) in painter.canvas.rows(swatch) {
                tint.lay(0, start.y - swatch.min.y, pixels, 255);
            }
        }
        let pen = pen.colored(if row.is_current { INK } else { WHITE });
        write(painter, place, pen, &mut row.cells.iter().map(String::as_str));
        buttons.spot(place, row.action, "");
    }
    for (row, line) in (0..).zip(note) {
        let corner = room.min + IVec2::new(gap / 2, below_rows + row * pen.size);
        painter.font.draw(painter.canvas, corner, pen.colored(GREY), line);
    }
    panel
}
