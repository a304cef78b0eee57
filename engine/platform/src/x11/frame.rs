//! Getting pixels to the X server.
//!
//! minifb would copy each frame through its scaler, and then down the socket. Here the renderer
//! draws straight into memory that the server shares (MIT-SHM), so nothing is copied on this side.
//! A server on another machine gets the pixels down the socket, from where they were drawn.

use std::ffi::c_char;
use std::ptr::{self, NonNull};
use std::rc::Rc;

use ui::Canvas;
use x11_dl::xlib::{self, XImage};
use x11_dl::xshm::{XShmSegmentInfo, Xext};

use super::Connection;

/// Memory that the server has attached. The image that shows it points to this, so it is boxed.
struct Segment(Box<XShmSegmentInfo>);

enum Memory {
    Shared(Segment),
    Own(Vec<u32>),
}

pub(super) struct Frame {
    server: Rc<Connection>,
    window: xlib::Window,
    /// `None` once the server has failed to share memory.
    xext: Option<Xext>,
    /// It holds at least `size` pixels.
    memory: Memory,
    size: (usize, usize),
}

impl Frame {
    pub fn new(server: Rc<Connection>, window: xlib::Window) -> Self {
        // SAFETY: The display is open.
        let can_share = |xext: &Xext| unsafe { (xext.XShmQueryExtension)(server.display) } != 0;
        let xext = Xext::open().ok().filter(can_share);
        // The display calls back into the library when it closes, so it must never be unloaded.
        std::mem::forget(Xext::open());
        Self { server, window, xext, memory: Memory::Own(Vec::new()), size: (0, 0) }
    }

    pub fn canvas(&mut self, size: (usize, usize)) -> Canvas<'_> {
        // The server may still be reading the last frame.
        self.server.finish();
        let len = size.0 * size.1;
        if size != self.size {
            self.release();
            self.memory = match self.share(len * size_of::<u32>()) {
                Some(segment) => Memory::Shared(segment),
                None => {
                    self.xext = None;
                    Memory::Own(vec![0; len])
                }
            };
            self.size = size;
        }
        let pixels = match &mut self.memory {
            Memory::Own(pixels) => pixels,
            // SAFETY: The segment is page-aligned, `len` pixels long, and mapped until `release`,
            // which needs the borrow that this holds. The server only reads it.
            Memory::Shared(Segment(info)) => unsafe {
                std::slice::from_raw_parts_mut(info.shmaddr.cast(), len)
            },
        };
        Canvas::new(pixels, size.0)
    }

    pub fn present(&mut self) {
        let Connection { xlib, display } = &*self.server;
        let (display, window) = (*display, self.window);
        let (width, height) = (self.size.0 as u32, self.size.1 as u32);
        let (data, segment): (*mut c_char, *mut XShmSegmentInfo) = match &mut self.memory {
            Memory::Own(pixels) => (pixels.as_mut_ptr().cast(), ptr::null_mut()),
            Memory::Shared(Segment(info)) => (info.shmaddr, &raw mut **info),
        };
        // SAFETY: The display is open, and `data` holds `width` by `height` pixels of 32 bits, as
        // minifb has checked that this screen's are. `XFree` frees the image, but not its data.
        unsafe {
            let screen = (xlib.XDefaultScreen)(display);
            let (visual, gc) =
                ((xlib.XDefaultVisual)(display, screen), (xlib.XDefaultGC)(display, screen));
            let depth = (xlib.XDefaultDepth)(display, screen) as u32;
            let image = (xlib.XCreateImage)(
                display,
                visual,
                depth,
                xlib::ZPixmap,
                0,
                data,
                width,
                height,
                32,
                0,
            );
            let Some(image) = NonNull::<XImage>::new(image).map(NonNull::as_ptr) else { return };
            (*image).obdata = segment.cast();
            match &self.xext {
                Some(xext) if !segment.is_null() => (xext.XShmPutImage)(
                    display,
                    window,
                    gc,
                    image,
                    0,
                    0,
                    0,
                    0,
                    width,
                    height,
                    xlib::False,
                ),
                _ => (xlib.XPutImage)(display, window, gc, image, 0, 0, 0, 0, width, height),
            };
            (xlib.XFree)(image.cast());
            (xlib.XFlush)(display);
        }
    }

    fn share(&self, bytes: usize) -> Option<Segment> {
        let xext = self.xext.as_ref()?;
        // SAFETY: The segment is new and ours. Marked for removal, it goes when both sides let go.
        unsafe {
            let shmid = libc::shmget(libc::IPC_PRIVATE, bytes, libc::IPC_CREAT | 0o600);
            let shmaddr = libc::shmat(shmid, ptr::null(), 0).cast::<c_char>();
            let mapped = shmaddr as isize != -1;
            let mut info =
                Box::new(XShmSegmentInfo { shmseg: 0, shmid, shmaddr, readOnly: xlib::True });
            let attached = mapped
                && (xext.XShmAttach)(self.server.display, &mut *info) != 0
                && self.server.finish();
            libc::shmctl(shmid, libc::IPC_RMID, ptr::null_mut());
            if mapped && !attached {
                libc::shmdt(shmaddr.cast());
            }
            attached.then_some(Segment(info))
        }
    }

    fn release(&mut self) {
        let memory = std::mem::replace(&mut self.memory, Memory::Own(Vec::new()));
        self.size = (0, 0);
        if let (Memory::Shared(Segment(mut info)), Some(xext)) = (memory, &self.xext) {
            // SAFETY: The segment is attached on both sides, and nothing else now points to it.
            unsafe {
                (xext.XShmDetach)(self.server.display, &mut *info);
                libc::shmdt(info.shmaddr.cast());
            }
        }
    }
}

impl Drop for Frame {
    fn drop(&mut self) {
        self.release();
    }
}
