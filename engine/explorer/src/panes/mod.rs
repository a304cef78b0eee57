//! The parts of the explorer's screen.

pub mod bars;
pub mod diagram;
pub mod plan;
pub mod race;
pub mod scene;
pub mod table;

use glam::{IVec2, Vec2};
use render::Camera;
use ui::{Button, Buttons, INK, Painter, Pen, Rect, Stroke, WHITE};
use world::{Id, Level};

use super::look::Look;
use super::slide::Slide;
use super::style::ink_on;
use super::tree::{Part, Tree};
use super::{Action, Layout};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Scene,
    Plan,
    Diagram,
}

/// What every pane draws from.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub level: &'a Level,
    pub tree: &'a Tree,
    pub slide: &'a Slide,
    pub look: Look,
    pub eye: Camera,
    pub picked: Option<Id<Part>>,
    /// For buttons, labels and tables.
    pub pen: Pen,
}

impl Shown<'_> {
    /// Lines are given for a frame of 720 rows, and grow with the text.
    fn sized(&self, stroke: Stroke) -> Stroke {
        let scale = self.pen.size as f32 / 17.0;
        Stroke { width: (stroke.width * scale).max(1.0), dash: stroke.dash * scale, ..stroke }
    }

    fn dot(&self, painter: &mut Painter, at: Vec2, color: u32) {
        let radius = self.pen.size as f32 * 0.25;
        painter.canvas.disc(at, radius + 1.5, INK, 255);
        painter.canvas.disc(at, radius, color, 255);
    }
}

/// Labels, each moved up or down until it covers none of the others.
#[derive(Default)]
struct Labels(Vec<Rect>);

impl Labels {
    fn add(&mut self, painter: &mut Painter, at: Vec2, pen: Pen, color: u32, text: &str) {
        let size = IVec2::new(painter.font.width(text, pen.size) + pen.size / 2, pen.size * 5 / 4);
        let at = at.clamp(Vec2::splat(-1e6), Vec2::splat(1e6)).as_ivec2();
        let is_free = |at: &IVec2| {
            let place = Rect::new(*at - size / 2, size);
            !self.0.iter().any(|other| other.overlaps(place))
        };
        let tries = [0, -1, 1, -2, 2].into_iter().map(|rows| at + IVec2::Y * size.y * rows);
        // One that the edge of the pane would cut is moved in, or left out if it is far outside.
        let inner = Rect { min: size / 2 + 1, max: -size / 2 - 1 };
        let clip = painter.canvas.clip();
        let moved_in = |at: IVec2| at.min(clip.max + inner.max).max(clip.min + inner.min);
        if clip.contains(at)
            && let Some(at) = tries.map(moved_in).find(is_free)
        {
            self.0.push(painter.tag(at, pen.colored(ink_on(color)), color, text));
        }
    }
}

/// Where each pane goes in `area`. One that is enlarged has all of it.
pub(super) fn arrange(area: Rect, layout: Layout, gap: i32) -> [Rect; 3] {
    if let Some(pane) = layout.enlarged {
        return std::array::from_fn(
            |index| if index == pane as usize { area } else { Rect::default() },
        );
    }
    let split = |rect: Rect, axis: usize, percent: i32| {
        let [first, rest] = rect.cut(axis, rect.size()[axis] * percent / 100);
        [first, rest.cut(axis, gap)[1]]
    };
    let long = usize::from(area.size().x < area.size().y);
    if layout.is_for_projector() {
        let [picture, diagram] = split(area, long, 52);
        return match layout.shows_plan {
            true => [Rect::default(), picture, diagram],
            false => [picture, Rect::default(), diagram],
        };
    }
    let [scene, rest] = split(area, long, 57);
    let [plan, diagram] = split(rest, usize::from(rest.size().x < 2 * rest.size().y), 46);
    [scene, plan, diagram]
}

/// Draws a pane's name at its top left, and its buttons at its top right.
pub fn heading(
    painter: &mut Painter,
    buttons: &mut Buttons<Action>,
    (rect, pen): (Rect, Pen),
    name: &str,
    own: Vec<Button<Action>>,
) {
    let mut strip = rect.cut(1, heading_height(pen))[0].shrunk(2);
    for button in own.into_iter().rev() {
        let width = button.width(painter, pen);
        let [rest, place] = strip.cut(0, strip.size().x - width);
        if place.size().x == width {
            buttons.button(painter, place, pen, button);
        }
        strip = rest.cut(0, rest.size().x - 2)[0];
    }
    let place = strip.cut(0, painter.font.width(name, pen.size) + pen.size / 2)[0];
    painter.canvas.fill(place, INK, 215);
    let pen = pen.colored(WHITE);
    painter.within(place, |painter| painter.label(place.cut(0, pen.size / 4)[1], pen, name));
}

fn heading_height(pen: Pen) -> i32 {
    pen.size * 4 / 3 + 4
}

/// Draws text along the bottom of a pane. Returns the y of its top.
fn footnote(painter: &mut Painter, rect: Rect, pen: Pen, text: &str) -> i32 {
    let lines = painter.font.fold(text, pen.size, rect.size().x - pen.size / 2);
    for (row, line) in (1..).zip(lines.iter().rev()) {
        let size = IVec2::new(painter.font.width(line, pen.size) + pen.size / 2, pen.size * 5 / 4);
        let place = Rect::new(IVec2::new(rect.min.x, rect.max.y - row * size.y), size);
        painter.canvas.fill(place, INK, 215);
        painter.label(place, pen.centered(), line);
    }
    rect.max.y - lines.len() as i32 * (pen.size * 5 / 4)
}
