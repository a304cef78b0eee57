//! The window, and sound. minifb opens the window; this module adds what it lacks, through its raw handles.
//!
//! | | X11 and XWayland | Windows, macOS |
//! | --- | --- | --- |
//! | pixels | drawn straight into memory that the server shares | handed to minifb, which does not copy them on Windows |
//! | keys | by place, read here | by place, from minifb |
//! | mouse capture, full screen | here | here |
#![allow(unsafe_code)]

#[cfg(not(any(windows, target_os = "macos")))]
mod alsa;
#[cfg(any(windows, target_os = "macos"))]
mod audio;
// Tests build the other systems' halves too, so that they cannot rot unseen.
#[cfg(any(target_os = "macos", test))]
#[cfg_attr(not(target_os = "macos"), allow(dead_code))]
mod macos;
#[cfg(any(windows, target_os = "macos", test))]
#[cfg_attr(not(any(windows, target_os = "macos")), allow(dead_code))]
mod portable;
#[cfg(any(windows, test))]
#[cfg_attr(not(windows), allow(dead_code))]
mod windows;
#[cfg(not(any(windows, target_os = "macos")))]
mod x11;

use std::path::PathBuf;

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use formats::Diagnostic;

#[cfg(target_os = "macos")]
pub type Window = portable::Window<macos::AppKit>;
#[cfg(windows)]
pub type Window = portable::Window<windows::Win32>;
#[cfg(not(any(windows, target_os = "macos")))]
pub use x11::Window;

#[cfg(not(any(windows, target_os = "macos")))]
pub use alsa::Audio;
#[cfg(any(windows, target_os = "macos"))]
pub use audio::Audio;

const TITLE: &str = "Halfspace";
const FOLDER: &str = "halfspace";

/// Where this system keeps a program's settings.
pub fn config_folder() -> Option<PathBuf> {
    let user = choose_native_strategy().ok()?;
    // Library/Preferences is for property lists alone.
    Some(if cfg!(target_os = "macos") { user.data_dir() } else { user.config_dir() }.join(FOLDER))
}

/// Where this system keeps what a program can fetch again.
pub fn cache_folder() -> Option<PathBuf> {
    Some(choose_native_strategy().ok()?.cache_dir().join(FOLDER))
}

/// Where this system keeps what a program needs from one run to the next, and no user looks at.
pub fn state_folder() -> Option<PathBuf> {
    let user = choose_native_strategy().ok()?;
    let local = if cfg!(windows) { user.cache_dir() } else { user.data_dir() };
    Some(user.state_dir().unwrap_or(local).join(FOLDER))
}

/// A size for a new window: 1280 by 720, or more on a dense screen and less on a small one.
fn usual_size([width, height]: [usize; 2]) -> [usize; 2] {
    let wanted = (height * 2 / 3).max(720);
    [(wanted * 16 / 9).min(width), wanted.min(height)]
}

fn open_minifb([width, height]: [usize; 2]) -> Result<minifb::Window, Diagnostic> {
    let options = minifb::WindowOptions { resize: true, ..Default::default() };
    let mut window = minifb::Window::new(TITLE, width, height, options)
        .map_err(|cause| no_window(&format!("{cause:?}")))?;
    // The game does its own sleeping.
    window.set_target_fps(0);
    Ok(window)
}

fn no_window(cause: &str) -> Diagnostic {
    Diagnostic::error("no-display", format!("cannot open a window: {cause}"))
        .with_help("`halfspace shot [LEVEL] -o frame.png` draws a frame without a display")
}
