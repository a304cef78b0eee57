//! The keyboard on X11: keys by their place, so that WASD suits any layout, and text by the layout.

use std::ffi::c_void;
use std::ptr;
use std::rc::Rc;

use ui::{Input, Key};
use x11_dl::keysym::*;
use x11_dl::xlib::{self, XEvent, XKeyEvent, XMappingEvent};

use super::Connection;

/// The rows of keys that layouts change, each after the code of its first key.
const ROWS: [(u32, &[Key]); 4] = {
    use Key::*;
    [
        (10, &[Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9, Key0, Minus, Equal]),
        (24, &[Q, W, E, R, T, Y, U, I, O, P, LeftBracket, RightBracket]),
        (38, &[A, S, D, F, G, H, J, K, L, Semicolon, Apostrophe, Backquote]),
        (51, &[Backslash, Z, X, C, V, B, N, M, Comma, Period, Slash]),
    ]
};

pub(super) struct Keyboard {
    server: Rc<Connection>,
    /// What turns keys into text, dead keys and all. Either may be null.
    method: xlib::XIM,
    context: xlib::XIC,
}

impl Keyboard {
    pub fn new(server: Rc<Connection>, window: xlib::Window) -> Self {
        let Connection { xlib, display } = &*server;
        let (mut method, mut context): (xlib::XIM, xlib::XIC) = (ptr::null_mut(), ptr::null_mut());
        // SAFETY: The display is open, each name ends in a NUL, and so does the list of values.
        // No other thread of ours reads the locale.
        unsafe {
            (xlib.XkbSetDetectableAutoRepeat)(*display, xlib::True, ptr::null_mut());
            for locale in [c"", c"C"] {
                if method.is_null() {
                    libc::setlocale(libc::LC_CTYPE, locale.as_ptr());
                    // An input method for Chinese or Japanese would swallow the movement keys.
                    (xlib.XSetLocaleModifiers)(c"@im=none".as_ptr());
                    method =
                        (xlib.XOpenIM)(*display, ptr::null_mut(), ptr::null_mut(), ptr::null_mut());
                }
            }
            if !method.is_null() {
                context = (xlib.XCreateIC)(
                    method,
                    c"inputStyle".as_ptr(),
                    std::ffi::c_long::from(xlib::XIMPreeditNothing | xlib::XIMStatusNothing),
                    c"clientWindow".as_ptr(),
                    window,
                    ptr::null_mut::<c_void>(),
                );
            }
            if !context.is_null() {
                (xlib.XSetICFocus)(context);
            }
        }
        Self { server, method, context }
    }

    pub fn translate(&self, event: &mut XEvent, emit: &mut impl FnMut(Input)) {
        let pressed = event.get_type() == xlib::KeyPress;
        if let Some(key) = self.key((*event).into()) {
            // SAFETY: It is a key event from the open display.
            let symbol = unsafe { (self.server.xlib.XLookupKeysym)(&mut event.key, 0) };
            let letter = u8::try_from(symbol).ok().filter(|it| pressed && it.is_ascii_lowercase());
            letter.into_iter().for_each(|letter| emit(Input::Legend(letter.into())));
            emit(if pressed { Input::Press(key) } else { Input::Release(key) });
        }
        let xlib = &self.server.xlib;
        let (mut bytes, mut status) = ([0u8; 64], 0);
        // SAFETY: It is a key event, the context is live, and the buffer is as long as is said.
        let len = unsafe {
            if (xlib.XFilterEvent)(event, 0) != 0 || !pressed || self.context.is_null() {
                return;
            }
            let (buffer, room) = (bytes.as_mut_ptr().cast(), bytes.len() as i32);
            (xlib.Xutf8LookupString)(
                self.context,
                &mut event.key,
                buffer,
                room,
                ptr::null_mut(),
                &mut status,
            )
        };
        let text = bytes.get(..len as usize).and_then(|bytes| str::from_utf8(bytes).ok());
        text.unwrap_or("")
            .chars()
            .filter(|letter| !letter.is_control())
            .map(Input::Text)
            .for_each(emit);
    }

    /// Takes in a change of layout.
    pub fn refresh(&self, mut event: XMappingEvent) {
        // SAFETY: The event came from the open display.
        unsafe { (self.server.xlib.XRefreshKeyboardMapping)(&mut event) };
    }

    #[allow(non_upper_case_globals)]
    fn key(&self, mut event: XKeyEvent) -> Option<Key> {
        let in_row = |(first, row): &(u32, &[Key])| {
            row.get(event.keycode.checked_sub(*first)? as usize).copied()
        };
        if let Some(key) = ROWS.iter().find_map(in_row) {
            return Some(key);
        }
        // SAFETY: The event came from the open display.
        Some(match unsafe { (self.server.xlib.XLookupKeysym)(&mut event, 0) } as u32 {
            symbol @ XK_F1..=XK_F12 => Key::from_name(&format!("F{}", symbol - XK_F1 + 1))?,
            XK_Up | XK_KP_Up => Key::Up,
            XK_Down | XK_KP_Down => Key::Down,
            XK_Left | XK_KP_Left => Key::Left,
            XK_Right | XK_KP_Right => Key::Right,
            XK_Home | XK_KP_Home => Key::Home,
            XK_End | XK_KP_End => Key::End,
            XK_Page_Up | XK_KP_Page_Up => Key::PageUp,
            XK_Page_Down | XK_KP_Page_Down => Key::PageDown,
            XK_Insert | XK_KP_Insert => Key::Insert,
            XK_Delete | XK_KP_Delete => Key::Delete,
            XK_Return | XK_KP_Enter => Key::Enter,
            XK_Escape => Key::Escape,
            XK_space => Key::Space,
            XK_Tab => Key::Tab,
            XK_BackSpace => Key::Backspace,
            XK_Caps_Lock => Key::CapsLock,
            XK_Shift_L => Key::LeftShift,
            XK_Shift_R => Key::RightShift,
            XK_Control_L => Key::LeftCtrl,
            XK_Control_R => Key::RightCtrl,
            XK_Alt_L => Key::LeftAlt,
            XK_Alt_R => Key::RightAlt,
            _ => return None,
        })
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        // SAFETY: Each was made in `new`, on a display that is still open.
        unsafe {
            if !self.context.is_null() {
                (self.server.xlib.XDestroyIC)(self.context);
            }
            if !self.method.is_null() {
                (self.server.xlib.XCloseIM)(self.method);
            }
        }
    }
}
