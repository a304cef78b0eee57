//! Cutting text into whole lines, and putting it together again.

use std::ops::Range;

/// Text with holes in it: a file without its entities, or an entity without its brushes.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Frame {
    pub text: Vec<u8>,
    /// Where in `text` each was taken out.
    pub holes: Vec<usize>,
}

impl Frame {
    /// The part `whole` of `text`, without `parts`, which are in order.
    pub fn cut(text: &[u8], whole: Range<usize>, parts: &[Range<usize>]) -> Self {
        let (mut frame, mut from) = (Self::default(), whole.start);
        for part in parts {
            frame.text.extend(&text[from..part.start]);
            frame.holes.push(frame.text.len());
            from = part.end;
        }
        frame.text.extend(&text[from..whole.end]);
        frame
    }

    /// Replaces `range`. What is put where a hole is comes before the hole.
    pub fn splice(&mut self, range: Range<usize>, with: &[u8]) {
        for hole in self.holes.iter_mut().filter(|hole| **hole >= range.start) {
            *hole = if *hole >= range.end { *hole - range.len() + with.len() } else { range.start };
        }
        self.text.splice(range, with.iter().copied());
    }

    /// Adds a last hole at `at`, with `before` in front of it and behind the other holes.
    pub fn add_hole(&mut self, at: usize, before: &[u8]) {
        self.text.splice(at..at, before.iter().copied());
        self.holes.push(at + before.len());
    }

    /// Writes the text, and calls `fill` with the number of each hole.
    pub fn write(&self, out: &mut Vec<u8>, mut fill: impl FnMut(usize, &mut Vec<u8>)) {
        let mut from = 0;
        for (number, &hole) in self.holes.iter().enumerate() {
            out.extend(&self.text[from..hole]);
            fill(number, out);
            from = hole;
        }
        out.extend(&self.text[from..]);
    }
}

pub(super) fn is_line_end(byte: &u8) -> bool {
    b"\r\n".contains(byte)
}

fn is_blank(byte: &&u8) -> bool {
    b" \t".contains(byte)
}

/// The line end that `text` starts with. Files that were converted twice have `\r\r\n`.
pub(super) fn line_end(text: &[u8]) -> Option<&'static str> {
    ["\r\r\n", "\r\n", "\n", "\r"].into_iter().find(|end| text.starts_with(end.as_bytes()))
}

/// Where the line begins on which `at` lies, if only blanks come before `at`.
pub(super) fn line_start(text: &[u8], at: usize) -> Option<usize> {
    let start = at - text[..at].iter().rev().take_while(is_blank).count();
    text[..start].last().is_none_or(is_line_end).then_some(start)
}

/// Where the next line begins, if only blanks and a comment follow `at`.
pub(super) fn next_line(text: &[u8], at: usize) -> Option<usize> {
    let mut end = at + text[at..].iter().take_while(is_blank).count();
    if text[end..].starts_with(b"//") || text[end..].starts_with(b";") {
        end += text[end..].iter().position(is_line_end)?;
    }
    Some(end + line_end(&text[end..])?.len())
}

/// The lines that `part` has to itself, with the label above them.
pub(super) fn lines_of(text: &[u8], part: &Range<usize>) -> Range<usize> {
    let Some(start) = line_start(text, part.start) else { return part.clone() };
    let above = start - text[..start].iter().rev().take_while(|byte| is_line_end(byte)).count();
    let label = above - text[..above].iter().rev().take_while(|byte| !is_line_end(byte)).count();
    let start = if label + label_len(&text[label..start]) == start { label } else { start };
    start..next_line(text, part.end).unwrap_or(part.end)
}

/// The length of the line such as `// brush 12` that `text` starts with, or 0.
pub(super) fn label_len(text: &[u8]) -> usize {
    let line = &text[..text.iter().position(is_line_end).unwrap_or(0)];
    let words = line.trim_ascii().strip_prefix(b"//").unwrap_or_default().trim_ascii();
    let is_label = ["brush ", "entity "].iter().any(|kind| {
        words.split_at_checked(kind.len()).is_some_and(|(word, number)| {
            word.eq_ignore_ascii_case(kind.as_bytes()) && number.iter().all(u8::is_ascii_digit)
        })
    });
    if is_label { next_line(text, line.len()).unwrap_or(0) } else { 0 }
}

/// `number` without the noise of arithmetic. A plane's points may be one unit apart and stand for a
/// face of thousands, so nine decimals are kept.
pub(super) fn tidy(number: f64) -> f64 {
    let coarse = (number * 1e3).round() / 1e3;
    // Adding zero turns -0 into 0.
    (if (number - coarse).abs() < 1e-7 { coarse } else { (number * 1e9).round() / 1e9 }) + 0.0
}
