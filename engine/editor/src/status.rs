//! What passes between the editor and its host, which has the files and the threads.

use formats::Diagnostic;

use super::document::Contents;

#[derive(Default)]
pub struct Status {
    /// The name of the file that Ctrl+S writes.
    pub file: String,
    pub compile: Compile,
    /// What the last compile had to say, the gravest first.
    pub messages: Vec<Diagnostic>,
    /// What the level in play was made from.
    pub compiled: Option<Contents>,
    /// It waits until the editor has set `answer`.
    pub question: Option<Question>,
    /// The number of the choice that the user made. The host takes it, and the question with it.
    pub answer: Option<usize>,
    /// The user has pressed Ctrl+S. The host clears it.
    pub wants_save: bool,
    /// A browser has been opened, and is to list the files as they are now. The host clears it.
    pub wants_search: bool,
}

/// How the compile in the background is getting on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Compile {
    /// `part` is how much of the stage is done, from 0 to 1.
    Busy {
        stage: &'static str,
        part: f32,
    },
    Done {
        seconds: f32,
    },
    /// The first of the messages says why.
    Failed,
}

impl Default for Compile {
    fn default() -> Self {
        Self::Busy { stage: "reading", part: 0.0 }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub text: String,
    /// The last one loses nothing, and is what Esc chooses.
    pub choices: Vec<&'static str>,
}
