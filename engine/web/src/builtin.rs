//! What the page's programs carry with them.

use formats::search::Builtin;

/// The art, without the maps of the levels: those are fetched when they are wanted.
pub const BUILTIN: Builtin = Builtin { file: |_| None, ..halfspace::BUILTIN };
