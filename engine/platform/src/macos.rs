//! Focus, mouse capture and full screen on macOS. Frames are in points, and macOS enlarges them.

use std::ffi::{CStr, c_char, c_void};

use glam::{IVec2, Vec2};

use super::portable::System;

type Object = *mut c_void;

#[cfg_attr(target_os = "macos", link(name = "CoreGraphics", kind = "framework"))]
unsafe extern "C" {
    safe fn CGMainDisplayID() -> u32;
    safe fn CGDisplayPixelsWide(display: u32) -> usize;
    safe fn CGDisplayPixelsHigh(display: u32) -> usize;
    safe fn CGAssociateMouseAndMouseCursorPosition(connected: u32) -> i32;
    safe fn CGGetLastMouseDelta(x: &mut i32, y: &mut i32);
}

#[cfg_attr(target_os = "macos", link(name = "objc"))]
unsafe extern "C" {
    fn sel_registerName(name: *const c_char) -> Object;
    /// It is called as if it had the type of the method.
    fn objc_msgSend();
}

const FULL_SCREEN_PRIMARY: usize = 1 << 7;

pub struct AppKit {
    /// The `NSWindow`.
    window: Object,
}

impl AppKit {
    /// # Safety
    /// `NSWindow` has this method, and it takes `argument` and gives nothing.
    unsafe fn send(&self, method: &CStr, argument: usize) {
        type Method = unsafe extern "C" fn(Object, Object, usize);
        // SAFETY: The window is live, and the caller vouches for the method.
        unsafe {
            let send = std::mem::transmute::<unsafe extern "C" fn(), Method>(objc_msgSend);
            send(self.window, sel_registerName(method.as_ptr()), argument)
        }
    }
}

impl System for AppKit {
    fn prepare() -> [usize; 2] {
        [CGDisplayPixelsWide(CGMainDisplayID()), CGDisplayPixelsHigh(CGMainDisplayID())]
    }

    unsafe fn new(window: Object) -> Self {
        Self { window }
    }

    /// minifb's answer is inverted, and does not change when the focus is lost.
    fn has_focus(&self, _: &mut minifb::Window) -> bool {
        type Method = unsafe extern "C" fn(Object, Object) -> i8;
        // SAFETY: The window is live, and `isKeyWindow` takes nothing and gives a BOOL.
        unsafe {
            let send = std::mem::transmute::<unsafe extern "C" fn(), Method>(objc_msgSend);
            send(self.window, sel_registerName(c"isKeyWindow".as_ptr())) != 0
        }
    }

    fn unreported_alt_keys() -> [bool; 2] {
        [false; 2]
    }

    fn capture_mouse(&mut self, capture: bool) {
        CGAssociateMouseAndMouseCursorPosition(u32::from(!capture));
        // What it moved while it was free must not turn the player.
        self.mouse_motion();
    }

    fn mouse_motion(&mut self) -> Vec2 {
        let mut motion = IVec2::ZERO;
        CGGetLastMouseDelta(&mut motion.x, &mut motion.y);
        motion.as_vec2()
    }

    fn toggle_full_screen(&mut self) {
        // SAFETY: The first takes a mask, and the second a sender, which may be nil.
        unsafe {
            self.send(c"setCollectionBehavior:", FULL_SCREEN_PRIMARY);
            self.send(c"toggleFullScreen:", 0);
        }
    }
}
