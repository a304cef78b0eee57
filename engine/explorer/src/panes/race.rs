//! In place of the 3D view: the two orders of drawing side by side, each above a map of its work.

use glam::{IVec2, Vec2};
use ui::words::grouped;
use ui::{Canvas, INK, Painter, Pen, Rect, Stroke};
use world::{Face, Id};

use super::{Shown, footnote, heading_height};
use crate::look::{Look, heat};
use crate::pick::{normal_of, outline_of};
use crate::style::{DIM, YELLOW};
use crate::tools::slow_motion::SlowMotion;

const GAP: i32 = 4;

/// The size of each of the four pictures in `rect`.
pub fn picture_size(rect: Rect, pen: Pen) -> IVec2 {
    ((rect.size() - IVec2::new(GAP, GAP + heading_height(pen))) / 2).max(IVec2::ONE)
}

/// Where the picture in this column and row goes.
fn place(rect: Rect, pen: Pen, at: IVec2) -> Rect {
    let size = picture_size(rect, pen);
    Rect::new(rect.min + IVec2::Y * heading_height(pen) + at * (size + GAP), size)
}

pub fn draw(painter: &mut Painter, rect: Rect, race: &mut SlowMotion, shown: &Shown) {
    let (Shown { level, tree, look, pen, .. }, painted) = (*shown, race.painted());
    painter.canvas.fill(rect, INK, 255);
    for (column, name) in
        ["Front to back: this renderer", "Back to front: the painter"].into_iter().enumerate()
    {
        let observed = &mut race.pictures[column];
        let [above, below] = [0, 1].map(|row| place(rect, pen, IVec2::new(column as i32, row)));
        race.places[column] = above;
        let most = if column == 0 { 1 } else { u16::MAX };
        let work: Vec<_> =
            observed.layers().into_iter().map(|layers| heat(layers.min(most))).collect();
        painter.canvas.paste(below, &work);

        let pieces = match look {
            Look::Leaves => observed.runs_by_leaf(tree, |face| normal_of(level, face)),
            _ => Vec::new(),
        };
        if look == Look::Leaves || look == Look::Mips { look } else { Look::Textures }
            .apply(observed, level, tree, &pieces);
        if let Some(face) = race.latest[column] {
            let (corners, width) =
                (observed.lens.polygon(&outline_of(level, face)), observed.width());
            let stroke = shown.sized(Stroke::new(YELLOW, 2.5));
            Canvas::new(&mut observed.picture, width).outline(&corners, stroke);
        }
        // What is still empty must not be taken for a wall.
        for (at, (pixel, _)) in
            observed.picture.iter_mut().zip(&work).enumerate().filter(|it| *it.1.1 == heat(0))
        {
            let width = above.size().x as usize;
            *pixel = if (at % width / 8 + at / width / 8).is_multiple_of(2) { 0 } else { DIM };
        }
        painter.canvas.paste(above, &observed.picture);
        footnote(painter, above, pen, name);
        let each = painted[column] as f32 / work.len() as f32;
        let words = format!("{} pixels: {each:.2} frames", grouped(painted[column]));
        footnote(painter, below.cut(1, pen.size * 5 / 4)[0], pen.scaled(0.95), &words);
    }
}

/// The face that shows at `pixel`, in either picture.
pub fn wall_at(race: &SlowMotion, pixel: Vec2) -> Option<Id<Face>> {
    let column = race.places.iter().position(|place| place.contains(pixel.as_ivec2()))?;
    Some(race.pictures[column].wall_at(pixel - race.places[column].min.as_vec2())?.0)
}
