//! The window on Windows and macOS, where minifb's keys and pixels serve as they are.

use std::cell::RefCell;
use std::ffi::c_void;
use std::ops::RangeInclusive;
use std::rc::Rc;

use formats::Diagnostic;
use glam::Vec2;
use minifb::{MouseButton, MouseMode};
use render::Frame;
use ui::{Canvas, Input, Key};

use super::{open_minifb, usual_size};

const BUTTONS: [(MouseButton, Key); 3] = [
    (MouseButton::Left, Key::MouseLeft),
    (MouseButton::Middle, Key::MouseMiddle),
    (MouseButton::Right, Key::MouseRight),
];

/// What a system must add to minifb.
pub trait System {
    /// Gets ready for a window, and gives the size of the screen.
    fn prepare() -> [usize; 2];
    /// # Safety
    /// `window` is minifb's handle of a window that outlives the result.
    unsafe fn new(window: *mut c_void) -> Self;
    fn has_focus(&self, minifb: &mut minifb::Window) -> bool;
    /// Whether the left and the right Alt are down as of the event being read, if minifb does not say.
    fn unreported_alt_keys() -> [bool; 2];
    fn capture_mouse(&mut self, capture: bool);
    /// How far the captured mouse has moved since the last call.
    fn mouse_motion(&mut self) -> Vec2;
    fn toggle_full_screen(&mut self);
}

/// macOS types the arrows, F1 and their kin as characters of this private range.
const FUNCTION_KEYS: RangeInclusive<char> = '\u{f700}'..='\u{f7ff}';

/// Keys and text, in the order in which they came.
#[derive(Default)]
struct Keyboard {
    inputs: Vec<Input>,
    /// Text comes as UTF-16 units. This is the first of a pair.
    high_surrogate: Option<u16>,
    /// The latest of [`System::unreported_alt_keys`].
    alt_keys: [bool; 2],
    /// Alt+F4 was pressed. minifb keeps that from Windows, which would have closed the window.
    closes: bool,
}

impl Keyboard {
    fn add_unit(&mut self, unit: u32) {
        if (0xD800..0xDC00).contains(&unit) {
            self.high_surrogate = Some(unit as u16);
            return;
        }
        let letter = match self.high_surrogate.take() {
            Some(high) => char::decode_utf16([high, unit as u16]).flatten().next(),
            None => char::from_u32(unit),
        };
        if let Some(letter) = letter
            && !letter.is_control()
            && !FUNCTION_KEYS.contains(&letter)
        {
            self.inputs.push(Input::Text(letter));
        }
    }

    fn set_alt_keys(&mut self, keys: [bool; 2]) {
        let before = std::mem::replace(&mut self.alt_keys, keys);
        for (side, key) in [Key::LeftAlt, Key::RightAlt].into_iter().enumerate() {
            if keys[side] != before[side] {
                self.set_key(key, keys[side]);
            }
        }
    }

    fn set_key(&mut self, key: Key, down: bool) {
        match (key, down) {
            (Key::F4, true) if self.alt_keys.contains(&true) => self.closes = true,
            (_, true) => self.inputs.push(Input::Press(key)),
            (_, false) => self.inputs.push(Input::Release(key)),
        }
    }
}

/// What minifb calls as it reads each event.
struct Callback {
    keyboard: Rc<RefCell<Keyboard>>,
    alt_keys: fn() -> [bool; 2],
}

impl minifb::InputCallback for Callback {
    fn add_char(&mut self, unit: u32) {
        self.keyboard.borrow_mut().add_unit(unit);
    }

    fn set_key_state(&mut self, key: minifb::Key, down: bool) {
        let mut keyboard = self.keyboard.borrow_mut();
        keyboard.set_alt_keys((self.alt_keys)());
        let key = if key == minifb::Key::NumPadEnter { minifb::Key::Enter } else { key };
        // Our keys have minifb's names.
        if let Some(key) = Key::from_name(&format!("{key:?}")) {
            keyboard.set_key(key, down);
        }
    }
}

pub struct Window<S: System> {
    system: S,
    minifb: minifb::Window,
    /// On Windows minifb keeps a pointer to these, and paints from it whenever it is updated.
    pixels: Frame,
    width: usize,
    keyboard: Rc<RefCell<Keyboard>>,
    buttons: [bool; 3],
    pointer: Option<(f32, f32)>,
    active: bool,
    captured: bool,
}

impl<S: System> Window<S> {
    pub fn open(size: Option<[usize; 2]>) -> Result<Self, Diagnostic> {
        let screen = S::prepare();
        let mut minifb = open_minifb(size.unwrap_or(usual_size(screen)))?;
        let keyboard = Rc::<RefCell<Keyboard>>::default();
        let callback = Callback { keyboard: keyboard.clone(), alt_keys: S::unreported_alt_keys };
        minifb.set_input_callback(Box::new(callback));
        Ok(Self {
            // SAFETY: The system is the first field, so it is dropped before the window.
            system: unsafe { S::new(minifb.get_window_handle()) },
            minifb,
            pixels: Frame::default(),
            width: 0,
            keyboard,
            buttons: [false; 3],
            pointer: None,
            active: false,
            captured: false,
        })
    }

    /// Passes on what the user has done. The answer is whether the window is still open.
    pub fn poll(&mut self, mut emit: impl FnMut(Input)) -> bool {
        self.update(None);
        self.keyboard.borrow_mut().inputs.drain(..).for_each(&mut emit);
        let pointer = self.minifb.get_unscaled_mouse_pos(MouseMode::Discard);
        if self.captured {
            emit(Input::Look(self.system.mouse_motion()));
        } else if pointer != self.pointer
            && let Some(moved) = pointer
        {
            emit(Input::Point(moved.into()));
        }
        self.pointer = pointer;
        let active = self.system.has_focus(&mut self.minifb);
        if std::mem::replace(&mut self.active, active) && !active {
            emit(Input::Blur);
        }
        self.minifb.is_open() && !self.keyboard.borrow().closes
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
        let mut keyboard = self.keyboard.borrow_mut();
        keyboard.set_alt_keys(S::unreported_alt_keys());
        keyboard.inputs.extend(
            self.minifb.get_scroll_wheel().map(|(_, turn)| Input::Wheel(turn.clamp(-1.0, 1.0))),
        );
        for ((button, key), was_down) in BUTTONS.into_iter().zip(&mut self.buttons) {
            let down = self.minifb.get_mouse_down(button);
            if down != std::mem::replace(was_down, down) {
                keyboard.set_key(key, down);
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

    fn inputs(alt_keys: fn() -> [bool; 2], act: impl FnOnce(&mut Callback)) -> (Vec<Input>, bool) {
        let mut callback = Callback { keyboard: Rc::default(), alt_keys };
        act(&mut callback);
        let keyboard = callback.keyboard.take();
        (keyboard.inputs, keyboard.closes)
    }

    #[test]
    fn keys_keep_their_names_surrogates_are_joined_and_arrows_are_not_text() {
        let (inputs, _) = inputs(Default::default, |callback| {
            callback.set_key_state(minifb::Key::PageUp, true);
            "é\u{f702}😀\r".encode_utf16().for_each(|unit| callback.add_char(unit.into()));
            callback.set_key_state(minifb::Key::Key7, false);
        });
        let (press, release) = (Input::Press(Key::PageUp), Input::Release(Key::Key7));
        assert_eq!(inputs, [press, Input::Text('é'), Input::Text('😀'), release]);
    }

    #[test]
    fn an_alt_that_minifb_does_not_report_comes_before_the_key_that_it_modifies() {
        let press = |key| inputs(|| [true, false], |callback| callback.set_key_state(key, true));
        let alt = Input::Press(Key::LeftAlt);
        assert_eq!(press(minifb::Key::Enter), (vec![alt, Input::Press(Key::Enter)], false));
        assert_eq!(press(minifb::Key::F4), (vec![alt], true));
    }
}
