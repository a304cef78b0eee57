//! What is fuzzed. Each module has `seeds`, which are sound, and `run`, which may refuse a case
//! but must never panic, hang or run out of memory.

pub mod asset;
pub mod compile;
pub mod level;
pub mod model;
mod page;
pub mod plan;
pub mod play;
pub mod protocol;
pub mod quake;
pub mod text;

use formats::Diagnostic;

use crate::Case;

pub type Outcome = Result<(), Diagnostic>;

pub struct Target {
    pub name: &'static str,
    pub seeds: fn() -> Vec<Case>,
    pub run: fn(&Case) -> Outcome,
}

macro_rules! targets {
    ($($name:ident)*) => {
        [$(Target { name: stringify!($name), seeds: $name::seeds, run: $name::run }),*]
    };
}

pub const ALL: [Target; 9] = targets!(text asset model level compile plan play protocol quake);

fn refusal(cause: impl ToString) -> Diagnostic {
    Diagnostic::error("refused", cause.to_string())
}
