//! What the Halfspace programs carry with them: a palette, textures and levels.
#![forbid(unsafe_code)]

use formats::search::Builtin;

pub const BUILTIN: Builtin = Builtin::EMPTY;
