//! Sound through ALSA, which also leads to PipeWire and PulseAudio. Its library is loaded at run
//! time, so that building needs no header and a machine without it merely stays silent.

use std::ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

const PLAYBACK: c_int = 0;
const SIGNED_16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const INTERLEAVED: c_int = 3;
const LATENCY_MICROSECONDS: c_uint = 50_000;
/// Frames that are mixed at a time.
const PERIOD: usize = 512;
/// Some devices take all that they are given at once. None is given more than this ahead.
const MOST_AHEAD: Duration = Duration::from_millis(200);

type Pcm = *mut c_void;
/// In C it goes on with `...`, which a function that reads none of them may leave out.
type ErrorHandler = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char);

/// Plays until it is dropped.
pub struct Audio(Arc<AtomicBool>);

impl Audio {
    /// `fill` writes the next stretch of sound, left then right, at `rate` samples a second.
    pub fn open(rate: u32, fill: impl FnMut(&mut [f32]) + Send + 'static) -> Self {
        let stop = Arc::new(AtomicBool::new(false));
        let told = stop.clone();
        // Opening a device can be slow, and the game does not wait. With no thread, it is silent.
        let thread = std::thread::Builder::new().name("sound".into());
        drop(thread.spawn(move || Device::open(rate).map(|device| device.play(rate, fill, &told))));
        Self(stop)
    }
}

impl Drop for Audio {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

struct Device {
    pcm: Pcm,
    write: unsafe extern "C" fn(Pcm, *const c_void, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(Pcm) -> c_int,
}

impl Device {
    fn open(rate: u32) -> Option<Self> {
        type Hush = unsafe extern "C" fn(ErrorHandler) -> c_int;
        type Open = unsafe extern "C" fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int;
        type SetUp =
            unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
        extern "C" fn ignore(
            _: *const c_char,
            _: c_int,
            _: *const c_char,
            _: c_int,
            _: *const c_char,
        ) {
        }

        // SAFETY: each function is given the type that ALSA's headers declare. The library is never
        // unloaded, and `pcm` is used only once it has been opened.
        unsafe {
            let library = libc::dlopen(c"libasound.so.2".as_ptr(), libc::RTLD_NOW).as_mut()?;
            function::<Hush>(library, c"snd_lib_error_set_handler")?(ignore);
            let open: Open = function(library, c"snd_pcm_open")?;
            let set_up: SetUp = function(library, c"snd_pcm_set_params")?;
            let write = function(library, c"snd_pcm_writei")?;
            let recover = function(library, c"snd_pcm_recover")?;
            let close = function(library, c"snd_pcm_close")?;
            let mut pcm = std::ptr::null_mut();
            if open(&mut pcm, c"default".as_ptr(), PLAYBACK, 0) < 0 {
                return None;
            }
            let device = Self { pcm, write, recover, close };
            let fault = set_up(pcm, SIGNED_16, INTERLEAVED, 2, rate, 1, LATENCY_MICROSECONDS);
            (fault >= 0).then_some(device)
        }
    }

    fn play(&self, rate: u32, mut fill: impl FnMut(&mut [f32]), stop: &AtomicBool) {
        let (mut mixed, mut due) = ([0.0; PERIOD * 2], Instant::now());
        while !stop.load(Ordering::Relaxed) {
            fill(&mut mixed);
            if !self.send(mixed.map(|sample| (sample * 32767.0) as i16).as_chunks().0) {
                return;
            }
            // A hundredth less than it lasts, so that a device with a fast clock is never starved.
            let lasts = Duration::from_secs_f64(0.99 * PERIOD as f64 / f64::from(rate));
            due = due.max(Instant::now()) + lasts;
            std::thread::sleep(due.saturating_duration_since(Instant::now() + MOST_AHEAD));
        }
    }

    /// Whether the device is still there.
    fn send(&self, mut frames: &[[i16; 2]]) -> bool {
        while !frames.is_empty() {
            // SAFETY: `pcm` is open, and takes frames of two 16-bit samples, of which there are so many.
            let written =
                unsafe { (self.write)(self.pcm, frames.as_ptr().cast(), frames.len() as c_ulong) };
            match usize::try_from(written) {
                Ok(written) => frames = frames.get(written..).unwrap_or_default(),
                // SAFETY: `pcm` is open.
                Err(_) => return unsafe { (self.recover)(self.pcm, written as c_int, 1) } >= 0,
            }
        }
        true
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: `pcm` is open, and is not used again.
        unsafe { (self.close)(self.pcm) };
    }
}

/// # Safety
/// `library` must come from `dlopen`, and `F` must be the pointer type of its function `name`.
unsafe fn function<F>(library: *mut c_void, name: &CStr) -> Option<F> {
    // SAFETY: by the caller's promise, an address that is not null is an `F`.
    unsafe {
        let address = libc::dlsym(library, name.as_ptr());
        (!address.is_null()).then(|| std::mem::transmute_copy(&address))
    }
}
