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

/// Where this system keeps a program's settings.
pub fn config_folder() -> Option<PathBuf> {
    user_folder("APPDATA", "Library/Application Support", ("XDG_CONFIG_HOME", ".config"))
}

/// Where this system keeps what a program can fetch again.
pub fn cache_folder() -> Option<PathBuf> {
    user_folder("LOCALAPPDATA", "Library/Caches", ("XDG_CACHE_HOME", ".cache"))
}

/// Where this system keeps what a program needs from one run to the next, and no user looks at.
pub fn state_folder() -> Option<PathBuf> {
    user_folder("LOCALAPPDATA", "Library/Application Support", ("XDG_STATE_HOME", ".local/state"))
}

/// By a variable on Windows, under the home folder on macOS, and by either elsewhere.
fn user_folder(windows: &str, macos: &str, other: (&str, &str)) -> Option<PathBuf> {
    let folder =
        |name: &str| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let all = if cfg!(windows) {
        folder(windows)?
    } else if cfg!(target_os = "macos") {
        folder("HOME")?.join(macos)
    } else {
        folder(other.0).or_else(|| Some(folder("HOME")?.join(other.1)))?
    };
    Some(all.join("halfspace"))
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
