//! The window on X11. minifb owns it, and tells of its size and its closing. Input and pixels go
//! by a connection of our own.

mod frame;
mod keyboard;
mod pointer;

use std::ffi::{CStr, c_int, c_long};
use std::ptr;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

use formats::Diagnostic;
use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use ui::{Canvas, Input};
use x11_dl::xlib::{self, Display, XEvent, Xlib};

use self::frame::Frame;
use self::keyboard::Keyboard;
use self::pointer::Pointer;
use super::{no_window, open_minifb, usual_size};

/// Set when the server refuses a request. Xlib's own answer to that is to end the program.
static REFUSED: AtomicBool = AtomicBool::new(false);

extern "C" fn note_refusal(_: *mut Display, _: *mut xlib::XErrorEvent) -> c_int {
    REFUSED.store(true, Ordering::Relaxed);
    0
}

/// A connection to the server, which is open for as long as this lives.
struct Connection {
    xlib: Xlib,
    display: *mut Display,
}

impl Connection {
    fn open() -> Result<Self, Diagnostic> {
        let Some(name) = std::env::var_os("DISPLAY").filter(|name| !name.is_empty()) else {
            return Err(no_window("there is no display (DISPLAY is not set)"));
        };
        let xlib = Xlib::open().map_err(|_| no_window("libX11 is not installed"))?;
        // SAFETY: These come before any other Xlib call, and a null name means DISPLAY.
        let display = unsafe {
            (xlib.XInitThreads)();
            (xlib.XSetErrorHandler)(Some(note_refusal));
            (xlib.XOpenDisplay)(ptr::null())
        };
        match display.is_null() {
            true => Err(no_window(&format!("the display `{}` does not answer", name.display()))),
            false => Ok(Self { xlib, display }),
        }
    }

    fn screen_size(&self) -> [usize; 2] {
        let Self { xlib, display } = self;
        // SAFETY: The display is open, and has its default screen.
        [xlib.XDisplayWidth, xlib.XDisplayHeight]
            .map(|side| unsafe { side(*display, (xlib.XDefaultScreen)(*display)) as usize })
    }

    /// Waits until the server has done all that it was asked. The answer is whether it could.
    fn finish(&self) -> bool {
        // SAFETY: The display is open.
        unsafe { (self.xlib.XSync)(self.display, xlib::False) };
        !REFUSED.swap(false, Ordering::Relaxed)
    }

    fn next_event(&self) -> Option<XEvent> {
        let mut event = XEvent { pad: [0; 24] };
        // SAFETY: The display is open, and `event` has room for any event.
        unsafe {
            ((self.xlib.XPending)(self.display) > 0).then(|| {
                (self.xlib.XNextEvent)(self.display, &mut event);
                event
            })
        }
    }

    fn atom(&self, name: &CStr) -> xlib::Atom {
        // SAFETY: The display is open, and the name ends in a NUL.
        unsafe { (self.xlib.XInternAtom)(self.display, name.as_ptr(), xlib::False) }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // SAFETY: All that uses the display shares this connection, and so is gone.
        unsafe { (self.xlib.XCloseDisplay)(self.display) };
    }
}

pub struct Window {
    frame: Frame,
    keyboard: Keyboard,
    pointer: Pointer,
    minifb: minifb::Window,
    id: xlib::Window,
    server: Rc<Connection>,
}

impl Window {
    pub fn open(size: Option<[usize; 2]>) -> Result<Self, Diagnostic> {
        let server = Rc::new(Connection::open()?);
        let minifb = open_minifb(size.unwrap_or(usual_size(server.screen_size())))?;
        let id = minifb.get_window_handle() as xlib::Window;
        let theirs = match minifb.display_handle().map(|handle| handle.as_raw()) {
            Ok(RawDisplayHandle::Xlib(handle)) => handle.display,
            _ => None,
        };
        let theirs = theirs.ok_or_else(|| no_window("it is not an X11 window"))?.as_ptr().cast();
        let input = xlib::KeyPressMask | xlib::KeyReleaseMask | xlib::FocusChangeMask;
        let xlib = &server.xlib;
        // SAFETY: Both displays are open. Only one of them may listen to the buttons.
        unsafe {
            (xlib.XSelectInput)(theirs, id, xlib::StructureNotifyMask);
            (xlib.XSync)(theirs, xlib::False);
            (xlib.XSelectInput)(
                server.display,
                id,
                input | pointer::EVENTS | xlib::StructureNotifyMask,
            );
        }
        let frame = Frame::new(server.clone(), id);
        let keyboard = Keyboard::new(server.clone(), id);
        Ok(Self { frame, keyboard, pointer: Pointer::new(server.clone(), id), minifb, id, server })
    }

    /// Passes on what the user has done. The answer is whether the window is still open.
    pub fn poll(&mut self, mut emit: impl FnMut(Input)) -> bool {
        self.minifb.update();
        while let Some(mut event) = self.server.next_event() {
            match event.get_type() {
                xlib::KeyPress | xlib::KeyRelease => self.keyboard.translate(&mut event, &mut emit),
                xlib::MappingNotify => self.keyboard.refresh(event.into()),
                xlib::ButtonPress | xlib::ButtonRelease => pointer::button(event.into(), &mut emit),
                xlib::MotionNotify => emit(self.pointer.motion(event.into())),
                xlib::FocusOut => emit(Input::Blur),
                xlib::DestroyNotify => return false,
                _ => {}
            }
        }
        self.minifb.is_open()
    }

    pub fn capture_mouse(&mut self, capture: bool) {
        self.pointer.capture(capture, self.minifb.get_size());
    }

    /// The pixels that [`present`](Self::present) shows. They stay as they are until drawn over.
    pub fn canvas(&mut self) -> Canvas<'_> {
        self.frame.canvas(self.minifb.get_size())
    }

    pub fn present(&mut self) {
        self.frame.present();
    }

    pub fn set_title(&mut self, title: &str) {
        self.minifb.set_title(title);
    }

    pub fn toggle_full_screen(&mut self) {
        const TOGGLE: c_long = 2;
        const FROM_APPLICATION: c_long = 1;
        let Connection { xlib, display } = &*self.server;
        let state = self.server.atom(c"_NET_WM_STATE_FULLSCREEN") as c_long;
        let mut message = XEvent::from(xlib::XClientMessageEvent {
            type_: xlib::ClientMessage,
            serial: 0,
            send_event: xlib::True,
            display: *display,
            window: self.id,
            message_type: self.server.atom(c"_NET_WM_STATE"),
            format: 32,
            data: [TOGGLE, state, 0, FROM_APPLICATION, 0].into(),
        });
        let to_manager = xlib::SubstructureRedirectMask | xlib::SubstructureNotifyMask;
        // SAFETY: The display is open, and the message is whole.
        unsafe {
            let root = (xlib.XDefaultRootWindow)(*display);
            (xlib.XSendEvent)(*display, root, xlib::False, to_manager, &mut message);
        }
    }
}
