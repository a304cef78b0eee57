//! Why a compile gave no level.

use std::fmt;

use formats::Diagnostic;

use crate::observer::Cancelled;
use crate::seal::leak::Leak;

/// Why a compile gave no level. It shows as the message that `bspc` would print.
#[derive(Debug)]
#[non_exhaustive]
pub enum CompileError {
    /// An entity can reach the void.
    Leak(Leak),
    /// The observer said to stop.
    Cancelled,
    /// Anything else, such as a damaged texture or a limit that is passed.
    Other(Diagnostic),
}

impl CompileError {
    /// The leak, if that is the cause.
    pub fn leak(&self) -> Option<&Leak> {
        match self {
            Self::Leak(leak) => Some(leak),
            Self::Cancelled | Self::Other(_) => None,
        }
    }
}

impl From<Diagnostic> for CompileError {
    fn from(error: Diagnostic) -> Self {
        Self::Other(error)
    }
}

impl From<Cancelled> for CompileError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

impl From<CompileError> for Diagnostic {
    fn from(error: CompileError) -> Self {
        match error {
            CompileError::Leak(leak) => leak.error(),
            CompileError::Cancelled => Cancelled.into(),
            CompileError::Other(error) => error,
        }
    }
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Leak(leak) => fmt::Display::fmt(&leak.error(), f),
            Self::Cancelled => fmt::Display::fmt(&Diagnostic::from(Cancelled), f),
            Self::Other(error) => fmt::Display::fmt(error, f),
        }
    }
}

impl std::error::Error for CompileError {}
