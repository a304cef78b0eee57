//! The level editor.
#![allow(dead_code, unused_imports)]

pub mod desk;
pub mod document;
