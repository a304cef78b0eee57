//! Where each part of a .map lies in its text, for an editor that changes one and keeps the rest.

use std::ops::Range;

use super::Map;
use super::scanner::Scanner;
use crate::{Diagnostic, Log};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// From brace to brace, as is a brush. A patch is no part.
    Entity,
    Brush,
    /// With its quotes, as is a value.
    Key,
    Value,
    /// From its first bracket up to its comment or the end of its line.
    Face,
    /// One of a face's points or of its projection.
    Number,
    Texture,
    /// One of the numbers that follow a face's projection.
    Flag,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub part: Part,
    pub bytes: Range<usize>,
}

/// As [`parse`](super::parse), for text that [`crate::text::unwrap_file`] has no more to take from.
/// The spans come in the order in which they end, so each follows those that it holds.
pub fn parse_with_spans(text: &[u8], log: &mut Log) -> Result<(Map, Vec<Span>), Diagnostic> {
    let mut scanner = Scanner::new(text);
    scanner.spans = Some(Vec::new());
    Ok((scanner.map(log)?, scanner.spans.unwrap_or_default()))
}
