//! Buttons and sliders. Drawing one notes where it is and what it means, so a click can be
//! answered at once, between frames.

use glam::{IVec2, Vec2};

use super::{AMBER, GREY, INK, Painter, Pen, Rect, WHITE, mix};

/// The ground of a button that is not on.
const SLATE: u32 = 0x34_39_46;

/// Something to click, that stands for an action `A`.
#[derive(Clone, Debug)]
pub struct Button<A> {
    pub label: String,
    pub action: A,
    /// Shown while the pointer is over it: what it does, and its key.
    pub hint: &'static str,
    pub is_on: bool,
    pub is_enabled: bool,
}

impl<A> Button<A> {
    pub fn new(label: impl Into<String>, action: A, hint: &'static str) -> Self {
        Self { label: label.into(), action, hint, is_on: false, is_enabled: true }
    }

    pub fn on(self, is_on: bool) -> Self {
        Self { is_on, ..self }
    }

    pub fn enabled(self, is_enabled: bool) -> Self {
        Self { is_enabled, ..self }
    }

    pub fn width(&self, painter: &mut Painter, pen: Pen) -> i32 {
        (painter.font.width(&self.label, pen.size) + pen.size * 3 / 4).max(pen.size * 3 / 2)
    }
}

/// Lays things out as words are: left to right, and on to a new row when one is full.
#[derive(Clone, Copy, Debug)]
pub struct Flow {
    area: Rect,
    next: IVec2,
    height: i32,
    gap: i32,
}

impl Flow {
    /// Starts at the top left of `area`, with rows that suit `pen`.
    pub fn new(area: Rect, pen: Pen) -> Self {
        Self { area, next: area.min, height: pen.size * 3 / 2, gap: (pen.size / 5).max(2) }
    }

    pub fn take(&mut self, width: i32) -> Rect {
        if width > self.room() {
            self.new_row();
        }
        let place = Rect::new(self.next, IVec2::new(width, self.height));
        self.next.x += width + self.gap;
        place
    }

    /// Finds places for groups of buttons. A group that would be broken begins a new row.
    pub fn groups<A>(
        &mut self,
        painter: &mut Painter,
        pen: Pen,
        groups: impl IntoIterator<Item = Vec<Button<A>>>,
    ) -> Vec<(Rect, Button<A>)> {
        let mut placed = Vec::new();
        for group in groups {
            let widths: Vec<i32> = group.iter().map(|it| it.width(painter, pen)).collect();
            if widths.iter().map(|width| width + self.gap).sum::<i32>() > self.room() + self.gap {
                self.new_row();
            }
            placed.extend(widths.into_iter().map(|width| self.take(width)).zip(group));
            self.next.x += 3 * self.gap;
        }
        placed
    }

    pub fn new_row(&mut self) {
        if self.next.x > self.area.min.x {
            self.next = IVec2::new(self.area.min.x, self.next.y + self.height + self.gap);
        }
    }

    /// The width that is left in this row.
    pub fn room(&self) -> i32 {
        self.area.max.x - self.next.x
    }

    /// The y just below all that has been laid out.
    pub fn bottom(&self) -> i32 {
        self.next.y + if self.next.x > self.area.min.x { self.height } else { 0 }
    }
}

/// All that could be clicked in the last frame. What is drawn later is on top.
pub struct Buttons<A> {
    /// Keep it up from [`Input::Point`](crate::Input::Point).
    pub pointer: Vec2,
    spots: Vec<(Rect, Option<A>, &'static str)>,
    /// Where the pointer was when hints were put away.
    hushed: Vec2,
}

impl<A> Default for Buttons<A> {
    fn default() -> Self {
        Self { pointer: Vec2::NEG_ONE, spots: Vec::new(), hushed: Vec2::NEG_ONE }
    }
}

impl<A: Clone> Buttons<A> {
    /// Call it before a frame is drawn.
    pub fn clear(&mut self) {
        self.spots.clear();
    }

    /// Makes `place` mean `action`, and draws nothing. With no action, it only covers what is under.
    pub fn spot(&mut self, place: Rect, action: Option<A>, hint: &'static str) {
        self.spots.push((place, action, hint));
    }

    /// What a click would mean now, and where that is.
    pub fn pointed(&self) -> Option<(A, Rect)> {
        let (place, action, _) = self.top()?;
        Some((action.clone()?, *place))
    }

    /// Whether the pointer is over a panel or a button.
    pub fn covers_pointer(&self) -> bool {
        self.top().is_some()
    }

    /// Where the last thing is that means an action which `is_it`.
    pub fn find(&self, is_it: impl Fn(&A) -> bool) -> Option<Rect> {
        self.spots.iter().rfind(|spot| spot.1.as_ref().is_some_and(&is_it)).map(|spot| spot.0)
    }

    pub fn is_over(&self, place: Rect) -> bool {
        place.contains(self.pointer.floor().as_ivec2())
    }

    fn top(&self) -> Option<&(Rect, Option<A>, &'static str)> {
        self.spots.iter().rfind(|spot| self.is_over(spot.0))
    }

    /// A dark ground that clicks do not go through.
    pub fn panel(&mut self, painter: &mut Painter, place: Rect, alpha: u8) {
        painter.canvas.fill(place, INK, alpha);
        self.spot(place, None, "");
    }

    /// One that is on is light with dark letters, so that no one need tell a hue.
    pub fn button(&mut self, painter: &mut Painter, place: Rect, pen: Pen, button: Button<A>) {
        let (ground, letters) = match (button.is_enabled, button.is_on) {
            (false, _) => (mix(INK, SLATE, 128), mix(INK, GREY, 128)),
            (true, true) => (AMBER, INK),
            (true, false) => (SLATE, WHITE),
        };
        let glow = if button.is_enabled && self.is_over(place) { 48 } else { 0 };
        painter.canvas.fill(place, mix(ground, WHITE, glow), 255);
        painter.label(place, pen.centered().colored(letters), &button.label);
        self.spot(place, button.is_enabled.then_some(button.action), button.hint);
    }

    /// A track with a knob `part` of the way along. See [`along`](Self::along).
    pub fn slider(&mut self, painter: &mut Painter, place: Rect, part: f32, action: A) {
        let (radius, middle) = (place.size().y as f32 * 0.3, place.center().y);
        let [left, right] = Self::track(place).map(|x| Vec2::new(x, middle));
        let knob = left.lerp(right, part.clamp(0.0, 1.0));
        painter.canvas.line(left, right, super::Stroke::new(SLATE, radius * 0.8));
        painter.canvas.line(left, knob, super::Stroke::new(AMBER, radius * 0.8));
        painter.canvas.disc(knob, radius, WHITE, 255);
        self.spot(place, Some(action), "");
    }

    /// How far along the slider at `place` the pointer is, from 0 to 1.
    pub fn along(&self, place: Rect) -> f32 {
        let [left, right] = Self::track(place);
        ((self.pointer.x - left) / (right - left).max(1.0)).clamp(0.0, 1.0)
    }

    fn track(place: Rect) -> [f32; 2] {
        let margin = place.size().y / 2;
        [place.min.x + margin, place.max.x - margin].map(|x| x as f32)
    }

    /// Puts away the hint of what has just been clicked, which would hide what that changes.
    pub fn hush(&mut self) {
        self.hushed = self.pointer;
    }

    /// Shows the hint of what the pointer is over. Call it last.
    pub fn draw_hint(&self, painter: &mut Painter, pen: Pen) {
        let Some(&(place, _, hint)) = self.top().filter(|spot| !spot.2.is_empty()) else { return };
        if place.contains(self.hushed.as_ivec2()) {
            return;
        }
        let (frame, margin) = (painter.size(), pen.size / 3);
        let lines = painter.font.fold(hint, pen.size, (pen.size * 22).min(frame.x - 2 * margin));
        let widest = lines.iter().map(|line| painter.font.width(line, pen.size)).max().unwrap_or(0);
        let size = IVec2::new(widest, lines.len() as i32 * pen.size) + 2 * margin;
        let is_low = place.center().y > frame.y as f32 / 2.0;
        let top = if is_low { place.min.y - margin - size.y } else { place.max.y + margin };
        let corner = IVec2::new(place.min.x, top).min(frame - size).max(IVec2::ZERO);
        painter.canvas.fill(Rect::new(corner, size), WHITE, 255);
        for (row, line) in (0..).zip(lines) {
            let top = corner + margin + IVec2::Y * row * pen.size;
            painter.font.draw(painter.canvas, top, pen.colored(INK), line);
        }
    }
}
