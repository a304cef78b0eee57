//! One module for each file format: bytes to a value plus diagnostics, and back.
//!
//! A reader returns `Err` for what it cannot go on from, and puts warnings in a [`Log`].
//! Only [`file`] and [`search`] touch the file system.
#![forbid(unsafe_code)]

mod diagnostic;
pub mod entities;
pub mod file;
pub mod map;
pub mod text;

pub use diagnostic::{Coordinates, Diagnostic, Log, Severity};
