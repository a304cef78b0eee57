//! The words of Quake's text: of saves, and of console commands.

/// Words are parted by spaces or held in quotes, and `//` starts a comment.
#[derive(Clone)]
pub(crate) struct Tokens<'a> {
    rest: &'a [u8],
    /// The line that the last word began on, from 1.
    pub line: usize,
    /// The last word was in quotes, so that it is no brace.
    pub was_quoted: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text, line: 1, was_quoted: false }
    }

    fn take_until(&mut self, ends: impl Fn(u8) -> bool) -> &'a [u8] {
        let len = self.rest.iter().position(|&byte| ends(byte)).unwrap_or(self.rest.len());
        let taken;
        (taken, self.rest) = self.rest.split_at(len);
        self.line += taken.iter().filter(|&&byte| byte == b'\n').count();
        taken
    }

    /// What is left of the line, and its end.
    pub fn rest_of_line(&mut self) -> &'a [u8] {
        let line = self.take_until(|byte| byte == b'\n');
        (self.rest, self.line) = (self.rest.get(1..).unwrap_or_default(), self.line + 1);
        line.trim_ascii()
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        loop {
            self.take_until(|byte| byte > b' ');
            self.was_quoted = false;
            match self.rest {
                [] => return None,
                [b'/', b'/', ..] => _ = self.take_until(|byte| byte == b'\n'),
                // Later engines keep more of a save in a comment at its end.
                [b'/', b'*', rest @ ..] => {
                    let end = rest.array_windows().position(|pair| pair == b"*/");
                    self.rest = end.map_or(&[], |end| &rest[end + 2..]);
                }
                [b'"', rest @ ..] => {
                    (self.rest, self.was_quoted) = (rest, true);
                    let word = self.take_until(|byte| byte == b'"');
                    self.rest = self.rest.get(1..).unwrap_or_default();
                    return Some(word);
                }
                _ => return Some(self.take_until(|byte| byte <= b' ' || byte == b'"')),
            }
        }
    }
}
