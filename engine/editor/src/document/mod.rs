//! A .map that is being edited, and that keeps every byte which no edit has touched.
//!
//! The text is the truth. An edit replaces a few words of it, and what it touched is then read again
//! by the one parser, so that what is drawn is always what would be saved. Each brush and entity holds
//! its own text behind an `Arc`, and none is ever changed in place: a snapshot is a few pointers, and
//! to undo is to go back to one.

mod arrange;
mod brush;
mod contents;
mod edit;
mod encoding;
mod groups;
mod history;
mod links;
mod paint;
mod presence;
mod read;
mod room;
mod style;
mod terrain;
#[cfg(test)]
mod tests;
mod text;
mod thing;
mod transform;

pub use self::brush::{Brush, BrushId};
pub use self::contents::{Contents, Item};
pub use self::edit::{Edit, Refusal, Shape, Stroke};
pub use self::history::Document;
pub use self::thing::{EntityId, Thing};
