//! The window on Windows and macOS, where minifb's keys and pixels serve as they are.

use std::cell::RefCell;
use std::ffi::c_void;
use std::rc::Rc;

use formats::Diagnostic;
use glam::Vec2;
use minifb::{MouseButton, MouseMode};
use render::Frame;

use super::{open_minifb, usual_size};
use crate::{Canvas, Input, Key};

const BUTTONS: [(MouseButton, Key); 3] = [
    (MouseButton::Left, Key::MouseLeft),
    (MouseButton::Middle, Key::MouseMiddle),
    (MouseButton::Right, Key::MouseRight),
];

/// What a system must add to minifb.
pub(crate) trait System {
    /// Gets ready for a window, and gives the size of the screen.
    fn prepare() -> [usize; 2];
    /// # Safety
    /// `window` is minifb's handle of a window that outlives the result.
    unsafe fn new(window: *mut c_void) -> Self;
    fn capture_mouse(&mut self, capture: bool);
    /// How far the captured mouse has moved since the last call.
    fn mouse_motion(&mut self) -> Vec2;
    fn toggle_full_screen(&mut self);
}

/// Collects keys and text, in the order in which they come.
struct Typist {
    typed: Rc<RefCell<Vec<Input>>>,
    /// Text comes as UTF-16 units. This is the first of a pair.
    high_surrogate: Option<u16>,
}

impl minifb::InputCallback for Typist {
    fn add_char(&mut self, unit: u32) {
        if (0xD800..0xDC00).contains(&unit) {
            self.high_surrogate = Some(unit as u16);
            return;
        }
        let letter = match self.high_surrogate.take() {
            Some(high) => char::decode_utf16([high, unit as u16]).flatten().next(),
            None => char::from_u32(unit),
        };
        self.typed.borrow_mut().extend(letter.filter(|it| !it.is_control()).map(Input::Text));
    }

    fn set_key_state(&mut self, key: minifb::Key, down: bool) {
        let key = if key == minifb::Key::NumPadEnter { minifb::Key::Enter } else { key };
        // Our keys have minifb's names.
        let key = Key::from_name(&format!("{key:?}"));
        self.typed.borrow_mut().extend(key.map(if down { Input::Press } else { Input::Release }));
    }
}

pub(crate) struct Window<S: System> {
    system: S,
    minifb: minifb::Window,
    /// On Windows minifb keeps a pointer to these, and paints from it whenever it is updated.
    pixels: Frame,
    width: usize,
    typed: Rc<RefCell<Vec<Input>>>,
    buttons: [bool; 3],
    pointer: Option<(f32, f32)>,
    active: bool,
    captured: bool,
}

impl<S: System> Window<S> {
    pub fn open(size: Option<[usize; 2]>) -> Result<Self, Diagnostic> {
        let screen = S::prepare();
        let mut minifb = open_minifb(size.unwrap_or(usual_size(screen)))?;
        let typed = Rc::<RefCell<Vec<Input>>>::default();
        minifb.set_input_callback(Box::new(Typist { typed: typed.clone(), high_surrogate: None }));
        Ok(Self {
            // SAFETY: The system is the first field, so it is dropped before the window.
            system: unsafe { S::new(minifb.get_window_handle()) },
            minifb,
            pixels: Frame::default(),
            width: 0,
            typed,
            buttons: [false; 3],
            pointer: None,
            active: false,
            captured: false,
        })
    }

    /// Passes on what the user has done. The answer is whether the window is still open.
    pub fn poll(&mut self, mut emit: impl FnMut(Input)) -> bool {
        self.update(None);
        self.typed.borrow_mut().drain(..).for_each(&mut emit);
        let pointer = self.minifb.get_unscaled_mouse_pos(MouseMode::Discard);
        if self.captured {
            emit(Input::Look(self.system.mouse_motion()));
        } else if let Some(moved) = pointer.filter(|_| pointer != self.pointer) {
            emit(Input::Point(moved.into()));
        }
        self.pointer = pointer;
        let active = self.minifb.is_active();
        if std::mem::replace(&mut self.active, active) && !active {
            emit(Input::Blur);
        }
        self.minifb.is_open()
    }

    pub fn capture_mouse(&mut self, capture: bool) {
        let capture = capture && self.active;
        if capture != std::mem::replace(&mut self.captured, capture) {
            self.minifb.set_cursor_visibility(!capture);
            self.system.capture_mouse(capture);
        }
    }

    /// The pixels that [`present`](Self::present) shows, which must be called before the next poll.
    pub fn canvas(&mut self) -> Canvas<'_> {
        let (width, height) = self.minifb.get_size();
        self.width = width.max(1);
        self.pixels.resize(self.width, height.max(1));
        Canvas::new(&mut self.pixels, self.width)
    }

    pub fn present(&mut self) {
        self.update(self.pixels.len().checked_div(self.width));
    }

    pub fn set_title(&mut self, title: &str) {
        self.minifb.set_title(title);
    }

    pub fn toggle_full_screen(&mut self) {
        self.system.toggle_full_screen();
    }

    /// Lets minifb read its events, and show the pixels if their `height` is given.
    fn update(&mut self, height: Option<usize>) {
        match height {
            // It fails only if the buffer is smaller than is said.
            Some(height) => drop(self.minifb.update_with_buffer(&self.pixels, self.width, height)),
            None => self.minifb.update(),
        }
        let mut typed = self.typed.borrow_mut();
        typed.extend(
            self.minifb.get_scroll_wheel().map(|(_, turn)| Input::Wheel(turn.clamp(-1.0, 1.0))),
        );
        for ((button, key), was_down) in BUTTONS.into_iter().zip(&mut self.buttons) {
            let down = self.minifb.get_mouse_down(button);
            if down != std::mem::replace(was_down, down) {
                typed.push(if down { Input::Press(key) } else { Input::Release(key) });
            }
        }
    }
}

impl<S: System> Drop for Window<S> {
    fn drop(&mut self) {
        self.capture_mouse(false);
    }
}

#[cfg(test)]
mod tests {
    use minifb::InputCallback;

    use super::*;

    #[test]
    fn keys_keep_their_names_and_surrogates_are_joined() {
        let mut typist = Typist { typed: Rc::default(), high_surrogate: None };
        typist.set_key_state(minifb::Key::PageUp, true);
        "é😀\r".encode_utf16().for_each(|unit| typist.add_char(unit.into()));
        typist.set_key_state(minifb::Key::Key7, false);
        let (press, release) = (Input::Press(Key::PageUp), Input::Release(Key::Key7));
        assert_eq!(*typist.typed.borrow(), [press, Input::Text('é'), Input::Text('😀'), release]);
    }
}
