//! One module for each file format: bytes to a value plus diagnostics, and back.
//!
//! A reader returns `Err` for what it cannot go on from, and puts warnings in a [`Log`].
//! Only [`file`] and [`search`] touch the file system.
#![forbid(unsafe_code)]

pub mod aliases;
mod archive;
pub mod bsp;
mod diagnostic;
pub mod dxf;
pub mod entities;
pub mod fgd;
pub mod file;
pub mod gfx;
pub mod hgts;
pub mod indexed;
pub mod lit;
pub mod map;
pub mod model;
pub mod pak;
pub mod palette;
mod pcx;
pub mod picture;
pub mod prt;
pub mod pts;
pub mod rad;
pub mod search;
pub mod sound;
pub mod text;
mod tiff;
pub mod wad;
pub mod wal;
pub mod words;

pub use diagnostic::{Coordinates, Diagnostic, Log, Severity};
