//! The mouse on X11. Capturing it is a grab with no cursor, and a warp back to the middle.

use std::ffi::{c_long, c_ulong};
use std::rc::Rc;

use glam::IVec2;
use ui::{Input, Key};
use x11_dl::xlib::{self, XButtonEvent, XMotionEvent};

use super::Connection;

pub(super) const EVENTS: c_long =
    xlib::ButtonPressMask | xlib::ButtonReleaseMask | xlib::PointerMotionMask;

pub(super) struct Pointer {
    server: Rc<Connection>,
    window: xlib::Window,
    blank_cursor: xlib::Cursor,
    captured: bool,
    /// Where the last event put it, since it was captured.
    place: Option<IVec2>,
    /// A warp that no event has shown yet: its request's number, and where it goes.
    warp: Option<(c_ulong, IVec2)>,
}

impl Pointer {
    pub fn new(server: Rc<Connection>, window: xlib::Window) -> Self {
        let Connection { xlib, display } = &*server;
        let mut black = xlib::XColor { pixel: 0, red: 0, green: 0, blue: 0, flags: 0, pad: 0 };
        let black = &raw mut black;
        // SAFETY: The display is open, and a bitmap of one pixel reads one byte.
        let blank_cursor = unsafe {
            let bitmap = (xlib.XCreateBitmapFromData)(*display, window, [0].as_ptr(), 1, 1);
            (xlib.XCreatePixmapCursor)(*display, bitmap, bitmap, black, black, 0, 0)
        };
        Self { server, window, blank_cursor, captured: false, place: None, warp: None }
    }

    /// Call it for each frame: a grab fails until the window is on the screen.
    pub fn capture(&mut self, capture: bool, (width, height): (usize, usize)) {
        let Connection { xlib, display } = &*self.server;
        let (display, window, mode) = (*display, self.window, xlib::GrabModeAsync);
        if capture != self.captured {
            // SAFETY: The display is open, and the cursor was made on it.
            self.captured = unsafe {
                (xlib.XUngrabPointer)(display, xlib::CurrentTime);
                let (events, cursor, now) = (EVENTS as u32, self.blank_cursor, xlib::CurrentTime);
                capture
                    && (xlib.XGrabPointer)(
                        display,
                        window,
                        xlib::True,
                        events,
                        mode,
                        mode,
                        window,
                        cursor,
                        now,
                    ) == xlib::GrabSuccess
            };
            (self.place, self.warp) = (None, None);
        }
        let middle = IVec2::new(width as i32, height as i32) / 2;
        if self.captured && self.warp.is_none() && self.place != Some(middle) {
            // SAFETY: The display is open.
            unsafe {
                self.warp = Some(((xlib.XNextRequest)(display), middle));
                (xlib.XWarpPointer)(display, 0, window, 0, 0, 0, 0, middle.x, middle.y);
            }
        }
    }

    pub fn motion(&mut self, event: XMotionEvent) -> Input {
        let place = IVec2::new(event.x, event.y);
        if !self.captured {
            return Input::Point(place.as_vec2());
        }
        // An event carries the number of the last request before it, which places it exactly.
        let warped = self.warp.take_if(|(request, _)| event.serial >= *request);
        let from = warped.map(|(_, middle)| middle).or(self.place);
        self.place = from.map(|_| place);
        Input::Look(from.map_or(IVec2::ZERO, |from| place - from).as_vec2())
    }
}

pub(super) fn button(event: XButtonEvent, emit: &mut impl FnMut(Input)) {
    let pressed = event.type_ == xlib::ButtonPress;
    let key = match event.button {
        xlib::Button1 => Key::MouseLeft,
        xlib::Button2 => Key::MouseMiddle,
        xlib::Button3 => Key::MouseRight,
        xlib::Button4 if pressed => return emit(Input::Wheel(1.0)),
        xlib::Button5 if pressed => return emit(Input::Wheel(-1.0)),
        _ => return,
    };
    emit(if pressed { Input::Press(key) } else { Input::Release(key) });
}
