//! Flat drawing over a frame: panels, shapes, buttons and text, at a size that suits the frame.
//! With it are the keys that work these, and the free camera of the editor and the explorer.

mod buttons;
mod canvas;
mod flight;
mod font;
mod input;
mod lens;
mod shapes;
#[cfg(not(target_family = "wasm"))]
mod shaping;
pub mod words;

use glam::IVec2;

pub use self::buttons::{Button, Buttons, Flow};
pub use self::canvas::{Canvas, Rect, mix, pack};
pub use self::flight::Flight;
pub use self::font::{Font, Written};
pub use self::input::{Input, Key, KeySet, Modifiers};
pub use self::lens::{Lens, edges_of};
pub use self::shapes::{Stroke, gap};

pub const WHITE: u32 = 0xF4_F1_EA;
pub const GREY: u32 = 0xB4_B0_A8;
pub const AMBER: u32 = 0xFF_C8_57;
pub const RED: u32 = 0xFF_7A_66;
pub const INK: u32 = 0x10_12_18;

/// How text is written.
#[derive(Clone, Copy, Debug)]
pub struct Pen {
    /// The height of a line, in pixels.
    pub size: i32,
    /// It is never scaled to less than this.
    pub least: i32,
    pub color: u32,
    pub alpha: u8,
    /// The part of the text's width that lies left of its place: 0.5 centres it.
    pub align: f32,
}

impl Pen {
    pub fn colored(self, color: u32) -> Self {
        Self { color, ..self }
    }

    pub fn scaled(self, by: f32) -> Self {
        Self { size: ((self.size as f32 * by) as i32).max(self.least), ..self }
    }

    pub fn centered(self) -> Self {
        Self { align: 0.5, ..self }
    }

    pub fn right(self) -> Self {
        Self { align: 1.0, ..self }
    }
}

/// A canvas and a font, together for one frame.
pub struct Painter<'a, 'b> {
    pub canvas: &'a mut Canvas<'b>,
    pub font: &'a mut Font,
}

impl Painter<'_, '_> {
    /// Below this, letters run together.
    const SMALLEST: i32 = 12;

    pub fn size(&self) -> IVec2 {
        self.canvas.size()
    }

    /// The pen for ordinary text. Margins are measured in its size too.
    pub fn pen(&self) -> Pen {
        let size = (self.size().y / 32).min(self.size().x / 40).max(Self::SMALLEST);
        Pen {
            size: size.max(self.font.least_size),
            least: Self::SMALLEST,
            color: WHITE,
            alpha: 255,
            align: 0.0,
        }
    }

    /// Does some drawing, of which only what is inside `rect` shows.
    pub fn within<T>(&mut self, rect: Rect, draw: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.canvas.clip;
        self.canvas.clip = rect.within(outer);
        let result = draw(self);
        self.canvas.clip = outer;
        result
    }

    /// Writes one line on a plain ground of the colour `back`, centred on `middle`.
    pub fn tag(&mut self, middle: IVec2, pen: Pen, back: u32, text: &str) -> Rect {
        let size = IVec2::new(self.font.width(text, pen.size) + pen.size / 2, pen.size * 9 / 8);
        let place = Rect::new(middle - size / 2, size);
        self.canvas.fill(place, back, pen.alpha);
        self.label(place, pen.centered(), text);
        place
    }

    /// Writes one line with no shadow, halfway down `place`. The pen aligns it across.
    pub fn label(&mut self, place: Rect, pen: Pen, text: &str) {
        let spare = place.size() - IVec2::new(self.font.width(text, pen.size), pen.size);
        let corner = place.min + IVec2::new((spare.x as f32 * pen.align) as i32, spare.y / 2);
        self.font.draw(self.canvas, corner, pen, text);
    }

    /// Writes one line, over a shadow that keeps it legible on a bright wall.
    pub fn text(&mut self, top: IVec2, pen: Pen, text: &str) {
        let width = self.font.width(text, pen.size);
        let corner = top - IVec2::X * (width as f32 * pen.align) as i32;
        let shadow = IVec2::splat((pen.size / 16).max(1));
        self.font.draw(self.canvas, corner + shadow, pen.colored(0), text);
        self.font.draw(self.canvas, corner, pen, text);
    }

    /// Writes `text` on a dark panel, folded to fit `width`. The pen aligns the panel as well.
    pub fn note(&mut self, top: IVec2, width: i32, pen: Pen, text: &str) -> Rect {
        let margin = IVec2::new(pen.size / 2, pen.size / 4);
        let mut lines = self.font.fold(text, pen.size, width - 2 * margin.x);
        lines.truncate((self.size().y / pen.size) as usize);
        let widest = lines.iter().map(|line| self.font.width(line, pen.size)).max().unwrap_or(0);
        let size = IVec2::new(widest, lines.len() as i32 * pen.size) + 2 * margin;
        let panel = Rect::new(top - IVec2::X * (size.x as f32 * pen.align) as i32, size);
        self.canvas.fill(panel, INK, (u32::from(pen.alpha) * 3 / 4) as u8);
        let first = panel.min + margin + IVec2::X * (widest as f32 * pen.align) as i32;
        for (row, line) in (0..).zip(lines) {
            self.text(first + IVec2::Y * row * pen.size, pen, line);
        }
        panel
    }
}
