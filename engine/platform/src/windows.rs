//! Alt, mouse capture, full screen and real pixels on Windows.

use std::ffi::c_void;
use std::ptr;

use glam::{IVec2, Vec2};

use super::portable::System;

type Handle = *mut c_void;
/// Left, top, right, bottom.
type Rect = [i32; 4];

#[repr(C)]
#[derive(Default)]
struct MonitorInfo {
    size: u32,
    monitor: Rect,
    work: Rect,
    flags: u32,
}

#[cfg_attr(windows, link(name = "user32"))]
unsafe extern "system" {
    safe fn SetProcessDPIAware() -> i32;
    safe fn GetSystemMetrics(index: i32) -> i32;
    safe fn GetKeyState(key: i32) -> i16;
    safe fn SetCursorPos(x: i32, y: i32) -> i32;
    safe fn GetCursorPos(point: &mut [i32; 2]) -> i32;
    fn ClipCursor(rect: *const Rect) -> i32;
    fn GetWindowRect(window: Handle, rect: &mut Rect) -> i32;
    fn GetWindowLongW(window: Handle, index: i32) -> i32;
    fn SetWindowLongW(window: Handle, index: i32, value: i32) -> i32;
    fn MonitorFromWindow(window: Handle, flags: u32) -> Handle;
    fn GetMonitorInfoW(monitor: Handle, info: &mut MonitorInfo) -> i32;
    fn SetWindowPos(
        window: Handle,
        after: Handle,
        x: i32,
        y: i32,
        width: i32,
        height: i32,
        flags: u32,
    ) -> i32;
}

const VK_LMENU: i32 = 0xA4;
const VK_RMENU: i32 = 0xA5;
const GWL_STYLE: i32 = -16;
const WS_OVERLAPPEDWINDOW: i32 = 0x00CF_0000;
const MONITOR_DEFAULTTONEAREST: u32 = 2;
const SWP_FRAMECHANGED: u32 = 0x20;

pub struct Win32 {
    window: Handle,
    /// Where the captured cursor was last put.
    anchor: IVec2,
    /// In full screen, the style and the place to go back to.
    windowed: Option<(i32, Rect)>,
}

impl Win32 {
    fn place(&self) -> Rect {
        let mut rect = Rect::default();
        // SAFETY: The window is live.
        unsafe { GetWindowRect(self.window, &mut rect) };
        rect
    }

    /// Puts the cursor in the middle of the window, and keeps it clear of the window's frame.
    fn center_cursor(&mut self) {
        let [left, top, right, bottom] = self.place();
        let (middle, reach) = (
            IVec2::new(left + right, top + bottom) / 2,
            IVec2::new(right - left, bottom - top) / 3,
        );
        let (min, max) = (middle - reach, middle + reach);
        // SAFETY: The rectangle lives through the call.
        unsafe { ClipCursor(&[min.x, min.y, max.x, max.y]) };
        SetCursorPos(middle.x, middle.y);
        self.anchor = middle;
    }
}

impl System for Win32 {
    fn prepare() -> [usize; 2] {
        // Without this, Windows blurs the window up to size on a dense screen.
        SetProcessDPIAware();
        [0, 1].map(|axis| GetSystemMetrics(axis).max(1) as usize)
    }

    unsafe fn new(window: Handle) -> Self {
        Self { window, anchor: IVec2::ZERO, windowed: None }
    }

    fn has_focus(&self, minifb: &mut minifb::Window) -> bool {
        minifb.is_active()
    }

    /// minifb's table of scan codes has no Alt.
    fn unreported_alt_keys() -> [bool; 2] {
        [VK_LMENU, VK_RMENU].map(|key| GetKeyState(key) < 0)
    }

    fn capture_mouse(&mut self, capture: bool) {
        if capture {
            self.center_cursor();
        } else {
            // SAFETY: No rectangle means no limit.
            unsafe { ClipCursor(ptr::null()) };
        }
    }

    fn mouse_motion(&mut self) -> Vec2 {
        let mut cursor = self.anchor.to_array();
        GetCursorPos(&mut cursor);
        let motion = IVec2::from(cursor) - self.anchor;
        self.center_cursor();
        motion.as_vec2()
    }

    fn toggle_full_screen(&mut self) {
        // SAFETY: The window is live, and the monitor's record says how long it is.
        unsafe {
            let (style, [left, top, right, bottom]) = self.windowed.take().unwrap_or_else(|| {
                let style = GetWindowLongW(self.window, GWL_STYLE);
                self.windowed = Some((style, self.place()));
                let mut info =
                    MonitorInfo { size: size_of::<MonitorInfo>() as u32, ..Default::default() };
                GetMonitorInfoW(
                    MonitorFromWindow(self.window, MONITOR_DEFAULTTONEAREST),
                    &mut info,
                );
                (style & !WS_OVERLAPPEDWINDOW, info.monitor)
            });
            SetWindowLongW(self.window, GWL_STYLE, style);
            SetWindowPos(
                self.window,
                ptr::null_mut(),
                left,
                top,
                right - left,
                bottom - top,
                SWP_FRAMECHANGED,
            );
        }
    }
}
