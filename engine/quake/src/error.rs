//! What ends a level: a fault in the game's code, or in a file that it needs.

use std::fmt;

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

/// A cause, and the QuakeC functions that were running.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    message: String,
    stack: Vec<String>,
}

impl Error {
    #[cold]
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), stack: Vec::new() }))
    }

    /// Puts the file, or the place in it, before the cause.
    pub(crate) fn within(mut self, place: impl fmt::Display) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }

    pub(crate) fn with_stack(mut self, stack: Vec<String>) -> Self {
        self.0.stack = stack;
        self
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Each function with its source file, innermost first. Empty if no QuakeC was running.
    pub fn stack(&self) -> &[String] {
        &self.0.stack
    }

    /// The top of the stack, as lines to show under the message.
    pub fn trace(&self) -> impl Iterator<Item = String> {
        const SHOWN: usize = 16;
        let (shown, rest) = self.stack().split_at(self.stack().len().min(SHOWN));
        let more = (!rest.is_empty()).then(|| format!("and {} more", rest.len()));
        shown.iter().map(|function| format!("in {function}")).chain(more)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.message())?;
        self.trace().try_for_each(|line| write!(f, "\n  {line}"))
    }
}

impl std::error::Error for Error {}

/// Quake's letters as plain ASCII, for a message: gold ones lose their colour, and none is a
/// control character.
pub(crate) fn plain(text: &[u8]) -> String {
    let letter = |byte: &u8| match byte & 0x7F {
        0x10 => '[',
        0x11 => ']',
        digit @ 0x12..=0x1B => char::from(b'0' + digit - 0x12),
        ascii @ b' '..=b'~' => char::from(ascii),
        _ => ' ',
    };
    text.iter().map(letter).collect()
}
