//! The words of a .map. What a byte means depends on where it stands (`{` opens a brush, or begins
//! the name of a fence), so the parser asks for the kind of word that it expects.

use super::{Part, Span};
use crate::{Diagnostic, text};

pub(super) struct Scanner<'a> {
    rest: &'a [u8],
    len: usize,
    pub line: u32,
    /// Where each part that has been read lies, if that is wanted.
    pub spans: Option<Vec<Span>>,
}

impl<'a> Scanner<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, len: bytes.len(), line: 1, spans: None }
    }

    /// How many bytes have been read.
    #[inline]
    pub fn offset(&self) -> usize {
        self.len - self.rest.len()
    }

    /// Notes that `part` lies from `start` to here.
    #[inline]
    pub fn note(&mut self, part: Part, start: usize) {
        let bytes = start..self.offset();
        if let Some(spans) = &mut self.spans {
            spans.push(Span { part, bytes });
        }
    }

    /// Reads a part that begins after any spaces, and notes where it lies.
    #[inline]
    pub fn noting<T>(&mut self, part: Part, read: impl FnOnce(&mut Self) -> T) -> T {
        self.ahead();
        let start = self.offset();
        let value = read(self);
        self.note(part, start);
        value
    }

    fn take(&mut self, len: usize) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(len);
        self.rest = rest;
        taken
    }

    fn len_until(&self, stop: impl Fn(u8) -> bool) -> usize {
        self.rest.iter().position(|&byte| stop(byte)).unwrap_or(self.rest.len())
    }

    /// Skips spaces, and gives the rest of the file.
    #[inline]
    pub fn ahead(&mut self) -> &'a [u8] {
        while let [b' ' | b'\t', rest @ ..] = self.rest {
            self.rest = rest;
        }
        self.rest
    }

    /// Skips spaces, line ends and comments, and gives the next byte.
    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            let len = match self.rest {
                [b'\n', ..] => {
                    self.line += 1;
                    1
                }
                [b'\r', after @ ..] => {
                    self.line += u32::from(!matches!(after, [b'\n', ..] | [b'\r', b'\n', ..]));
                    1
                }
                [b' ' | b'\t' | 0x0B | 0x0C, ..] => 1,
                [b'/', b'/', ..] | [b';', ..] => self.len_until(is_line_end),
                _ => return self.rest.first().copied(),
            };
            self.take(len);
        }
    }

    #[inline]
    pub fn accept(&mut self, bracket: u8) -> bool {
        let found = self.peek() == Some(bracket);
        self.take(usize::from(found));
        found
    }

    #[inline]
    pub fn expect(&mut self, bracket: u8) -> Result<(), Diagnostic> {
        match self.accept(bracket) {
            true => Ok(()),
            false => Err(self.unexpected(&format!("`{}`", char::from(bracket)))),
        }
    }

    /// The bytes up to a space or a bracket.
    pub fn word(&mut self) -> &'a [u8] {
        self.take(self.len_until(ends_word))
    }

    #[inline]
    pub fn number(&mut self) -> Result<f64, Diagnostic> {
        self.noting(Part::Number, Self::bare_number)
    }

    /// A number of a texture's alignment. Editors do write `nan` there, which is given as such.
    #[inline]
    pub fn alignment(&mut self) -> Result<f64, Diagnostic> {
        self.noting(Part::Number, |scanner| {
            scanner.bare_number().or_else(|error| {
                let word = scanner.word();
                if !is_not_finite(str::from_utf8(word).unwrap_or("")) {
                    return Err(error);
                }
                if scanner.rest.starts_with(b"(ind)") {
                    scanner.take(5);
                }
                Ok(f64::NAN)
            })
        })
    }

    #[inline]
    pub fn bare_number(&mut self) -> Result<f64, Diagnostic> {
        let ahead = self.ahead();
        let (number, len) = match plain_decimal(ahead) {
            Some(found) => found,
            None => self.unusual_number()?,
        };
        self.take(len);
        // Adding zero turns -0 into 0.
        Ok(number + 0.0)
    }

    fn unusual_number(&self) -> Result<(f64, usize), Diagnostic> {
        let len = self.len_until(ends_word);
        let word = str::from_utf8(&self.rest[..len]).unwrap_or("");
        let error = |message| Diagnostic::error("bad-number", message).at_line(self.line);
        match word.parse::<f64>() {
            Ok(number) if number.is_finite() => Ok((number, len)),
            Err(_) if word.replace(',', ".").parse::<f64>().is_ok() => {
                Err(error(format!("{} has a decimal comma", self.found()))
                    .with_help("write a point; the program that saved the map follows your locale"))
            }
            _ if is_not_finite(word) => {
                Err(error(format!("{} is not a finite number", self.found()))
                    .with_help("make the brush again"))
            }
            _ => Err(self.unexpected("a number")),
        }
    }

    pub fn texture_name(&mut self) -> Result<String, Diagnostic> {
        self.noting(Part::Texture, Self::bare_texture_name)
    }

    fn bare_texture_name(&mut self) -> Result<String, Diagnostic> {
        if self.ahead().starts_with(b"\"") {
            return Ok(text::readable(&self.quoted()?));
        }
        let word = &self.rest[..self.len_until(|byte| byte <= b' ')];
        // A name may hold brackets, but in `stone[1 0 0 0]` the texture axes have begun.
        let begins_axes = |&at: &usize| {
            str::from_utf8(&word[at + 1..]).is_ok_and(|w| w.is_empty() || w.parse::<f64>().is_ok())
        };
        match word.iter().rposition(|&b| b == b'[').filter(begins_axes).unwrap_or(word.len()) {
            0 => Err(self.unexpected("the name of a texture")),
            len => Ok(text::name(self.take(len))),
        }
    }

    /// The text between quotes, with its backslashes as they stand: they are the engine's to read.
    pub fn quoted(&mut self) -> Result<String, Diagnostic> {
        self.expect(b'"')?;
        let first_line = self.line;
        let unclosed = || {
            Diagnostic::error("unclosed-quote", "a closing quote is missing").at_line(first_line)
        };
        let (mut len, mut in_quotation) = (0, false);
        loop {
            len += match &self.rest[len..] {
                [] => return Err(unclosed()),
                [b'"', ..] => break,
                [b'\\', b'\\', ..] => 2,
                [b'\\', b'"', after @ ..] if string_goes_on(after, in_quotation) => {
                    in_quotation = !in_quotation;
                    2
                }
                _ => 1,
            };
        }
        let text = text::decode(&self.take(len + 1)[..len]);
        if !text.bytes().any(is_line_end) {
            return Ok(text.into_owned());
        }
        // A value may run over lines, but if it ends in mid-line then it took the next key's quote.
        if !matches!(self.ahead(), [] | [b'\r' | b'\n' | b'}' | b';', ..] | [b'/', b'/', ..]) {
            return Err(unclosed());
        }
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        self.line += text.matches('\n').count() as u32;
        Ok(text)
    }

    /// Skips to just past the `}` that closes the block that the scanner is in.
    pub fn skip_block(&mut self) -> Result<(), Diagnostic> {
        let mut depth = 1usize;
        while depth > 0 {
            self.peek().ok_or_else(|| self.unexpected("`}`"))?;
            match self.rest {
                [b'{', after @ ..] if after.first().is_none_or(|&b| ends_word(b)) => depth += 1,
                [b'}', ..] => depth -= 1,
                _ => {}
            }
            self.take(self.len_until(ends_word).max(1));
        }
        Ok(())
    }

    #[cold]
    pub fn unexpected(&self, wanted: &str) -> Diagnostic {
        let message = format!("expected {wanted}, but found {}", self.found());
        let error = Diagnostic::error("map-syntax", message).at_line(self.line);
        match self.rest {
            [] => error.with_note("the file seems to be cut short"),
            [0, ..] | [_, 0, ..] => error
                .with_note("it has zero bytes, as UTF-16 has, but no byte order mark")
                .with_help("save it as UTF-8"),
            _ => error,
        }
    }

    fn found(&self) -> String {
        const MOST_SHOWN: usize = 40;
        match self.rest {
            [] => "the end of the file".to_owned(),
            [b'\r' | b'\n', ..] => "the end of the line".to_owned(),
            rest => {
                let len = self.len_until(ends_word).clamp(1, MOST_SHOWN);
                format!("`{}`", String::from_utf8_lossy(&rest[..len]))
            }
        }
    }
}

/// Microsoft's C library spells them `1.#INF` and `-nan(ind)`.
fn is_not_finite(word: &str) -> bool {
    word.parse::<f64>().is_ok_and(|number| !number.is_finite()) || word.contains(".#")
}

fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

#[inline]
fn ends_word(byte: u8) -> bool {
    byte <= b' ' || matches!(byte, b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'/' | b';')
}

/// Whether a `\"` with `after` following it is an escaped quote, and not the end of `"C:\maps\"`.
fn string_goes_on(after: &[u8], in_quotation: bool) -> bool {
    let Some(stop) = after.iter().position(|&byte| byte == b'"' || is_line_end(byte)) else {
        return false;
    };
    let between = after[..stop].trim_ascii();
    let begins_other = stop > 0 && (between.is_empty() || between.starts_with(b"//"));
    after[stop] == b'"' && (in_quotation || !begins_other)
}

/// Nearly every number in a map is a few digits. Up to 15 of them, the digits and the power of ten
/// are both exact in an `f64`, so one division rounds just as the full algorithm does.
#[inline]
fn plain_decimal(bytes: &[u8]) -> Option<(f64, usize)> {
    const MOST_DIGITS: usize = 15;
    let start = usize::from(bytes.first() == Some(&b'-'));
    let (mut digits, mut divisor, mut after_point) = (0i64, 1i64, false);
    for (count, &byte) in bytes[start..].iter().take(MOST_DIGITS + 1).enumerate() {
        match byte {
            b'0'..=b'9' => {
                digits = digits * 10 + i64::from(byte - b'0');
                divisor *= if after_point { 10 } else { 1 };
            }
            b'.' if count > 0 && !after_point => after_point = true,
            _ if count > 0 && ends_word(byte) => {
                let signed = if start == 1 { -digits } else { digits } as f64;
                let number = if after_point { signed / divisor as f64 } else { signed };
                return Some((number, start + count));
            }
            _ => break,
        }
    }
    None
}
