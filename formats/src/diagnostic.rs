//! Messages that say where, what, and what to do.

use std::fmt::{self, Write};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use glam::DVec3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Note,
    Warning,
    Error,
}

/// An error, a warning or a note. It is one pointer wide, so that a `Result` of it stays small.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic(Box<Details>);

/// The parts of a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Details {
    pub severity: Severity,
    /// A lasting name for the kind of message, such as `duplicate-plane`. Repeats fold by it.
    pub code: &'static str,
    pub message: String,
    pub file: Option<PathBuf>,
    pub line: Option<u32>,
    /// The class name of the entity concerned.
    pub entity: Option<String>,
    /// Where in the world to look.
    pub place: Option<DVec3>,
    pub notes: Vec<String>,
    pub help: Option<String>,
}

impl Diagnostic {
    fn new(severity: Severity, code: &'static str, message: String) -> Self {
        Self(Box::new(Details {
            severity,
            code,
            message,
            file: None,
            line: None,
            entity: None,
            place: None,
            notes: Vec::new(),
            help: None,
        }))
    }

    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message.into())
    }

    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message.into())
    }

    pub fn note(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, code, message.into())
    }

    /// Names the file, unless one is named already: the innermost reader knows best.
    pub fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.0.file.get_or_insert_with(|| file.as_ref().to_owned());
        self
    }

    /// Lines count from 1; 0 means that there is none.
    pub fn at_line(mut self, line: u32) -> Self {
        self.0.line = (line != 0).then_some(line);
        self
    }

    pub fn in_entity(mut self, classname: &str) -> Self {
        self.0.entity = Some(classname.to_owned());
        self
    }

    pub fn near(mut self, place: DVec3) -> Self {
        self.0.place = Some(place);
        self
    }

    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }
}

impl Deref for Diagnostic {
    type Target = Details;
    fn deref(&self) -> &Details {
        &self.0
    }
}

impl std::error::Error for Diagnostic {}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let severity = match self.severity {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        };
        write!(f, "{severity}: {}", Plain(&self.message))?;
        let source = match (&self.file, self.line) {
            (Some(file), Some(line)) => Some(format!("{}:{line}", file.display())),
            (Some(file), None) => Some(file.display().to_string()),
            (None, line) => line.map(|line| format!("line {line}")),
        };
        let entity = self.entity.as_ref().map(|classname| format!("in `{classname}`"));
        let place = self.place.map(|place| format!("near {}", Coordinates(place)));
        let whereabouts: Vec<String> = [source, entity, place].into_iter().flatten().collect();
        if !whereabouts.is_empty() {
            write!(f, "\n  --> {}", Plain(&whereabouts.join(", ")))?;
        }
        self.notes.iter().try_for_each(|note| write!(f, "\n  {}", Plain(note)))?;
        self.help.iter().try_for_each(|help| write!(f, "\n  help: {}", Plain(help)))
    }
}

/// Shows control characters as escapes, so that a name from a file cannot drive the terminal.
struct Plain<'a>(&'a str);

impl fmt::Display for Plain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c.is_control() {
            true => write!(f, "{}", c.escape_default()),
            false => f.write_char(c),
        })
    }
}

/// Shows a place in the world as an editor does: `(320 -64 96)`.
pub struct Coordinates(pub DVec3);

impl fmt::Display for Coordinates {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Adding zero turns -0 into 0.
        let place = self.0.round() + 0.0;
        let DVec3 { x, y, z } = place;
        match place.abs().max_element() < 1e12 {
            true => write!(f, "({x} {y} {z})"),
            false => write!(f, "({x:e} {y:e} {z:e})"),
        }
    }
}

/// The warnings and notes of one job, in the order in which they came.
#[derive(Clone, Debug, Default)]
pub struct Log(Vec<Diagnostic>);

impl Log {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.0.push(diagnostic);
    }

    pub fn append(&mut self, other: Log) {
        self.0.extend(other.0);
    }

    /// Runs `job`, and names `file` in each of its messages that names no other.
    pub fn in_file<T>(
        &mut self,
        file: &Path,
        job: impl FnOnce(&mut Log) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let mut inner = Log::default();
        let result = job(&mut inner);
        self.0.extend(inner.0.into_iter().map(|diagnostic| diagnostic.in_file(file)));
        result.map_err(|error| error.in_file(file))
    }
}

impl Deref for Log {
    type Target = [Diagnostic];
    fn deref(&self) -> &[Diagnostic] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_says_where_and_cannot_drive_the_terminal() {
        let message = Diagnostic::warning("test", "no texture `\x1b[2J`")
            .in_file("a.map")
            .at_line(4)
            .near(DVec3::new(-0.2, 64.0, 8.6))
            .with_help("add it");
        let expected =
            "warning: no texture `\\u{1b}[2J`\n  --> a.map:4, near (0 64 9)\n  help: add it";
        assert_eq!(message.to_string(), expected);
    }
}
