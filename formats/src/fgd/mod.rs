//! Entity classes as editors offer them: ours, and the FGD format in which editors take them.

mod class;
mod classes;

pub use class::{Class, Key, Shape};
pub use classes::CLASSES;

/// All of [`CLASSES`], as an FGD file.
pub fn write() -> String {
    CLASSES.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
}
