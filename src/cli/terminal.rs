//! Results go to stdout, and messages to stderr: in colour on a terminal, and with repeats folded.

use std::fmt::Write as _;
use std::io::{self, Write};

use clap::builder::styling::{AnsiColor, Style};
use formats::{Diagnostic, Severity};

/// After the first message of a kind, this many more get a line each.
const BRIEF_REPEATS: usize = 5;

/// Prints text for a person. A name from a file cannot drive the terminal through it.
pub fn print(text: &str) -> Result<(), Diagnostic> {
    print_raw(harmless(text).as_bytes())
}

pub fn print_json(value: &serde_json::Value) -> Result<(), Diagnostic> {
    print_raw(format!("{value:#}\n").as_bytes())
}

/// A reader that has gone, as `head` does, is no failure.
pub fn print_raw(bytes: &[u8]) -> Result<(), Diagnostic> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Diagnostic::error("cannot-write", format!("cannot write to stdout: {cause}")))
        }
        _ => Ok(()),
    }
}

fn harmless(text: &str) -> String {
    let mut safe = String::new();
    for c in formats::text::readable(text).chars() {
        if c.is_control() && c != '\n' { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe
}

/// Prints messages on stderr, errors last. Repeats are folded, unless `verbose`.
pub fn print_log(log: &[Diagnostic], verbose: bool) {
    // There is nowhere left to tell of a failure.
    _ = anstream::stderr().write_all(render(log, verbose).as_bytes());
}

fn render(log: &[Diagnostic], verbose: bool) -> String {
    let mut kinds: Vec<Vec<&Diagnostic>> = Vec::new();
    for message in log {
        let same =
            |first: &Diagnostic| (first.severity, first.code) == (message.severity, message.code);
        match kinds.iter_mut().find(|kind| same(kind[0])) {
            Some(kind) => kind.push(message),
            None => kinds.push(vec![message]),
        }
    }
    // The end is what stays on the screen.
    kinds.sort_by_key(|kind| (kind[0].severity, kind[0].code == "leak"));

    let mut text = String::new();
    for mut kind in kinds {
        kind.dedup();
        let (whole, repeats) = kind.split_at(if verbose { kind.len() } else { 1 });
        whole.iter().for_each(|message| in_full(message, &mut text));
        repeats.iter().take(BRIEF_REPEATS).for_each(|message| in_brief(message, &mut text));
        if let Some(more @ 1..) = repeats.len().checked_sub(BRIEF_REPEATS) {
            _ = writeln!(text, "  and {more} more like it; --verbose shows them all");
        }
    }
    text
}

fn in_full(message: &Diagnostic, text: &mut String) {
    let color = match message.severity {
        Severity::Note => AnsiColor::Cyan,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Error => AnsiColor::Red,
    };
    let (color, bold) = (color.on_default().bold(), Style::new().bold());
    let whole = format!("{message}\n");
    let (label, rest) = whole.split_once(':').unwrap_or_default();
    let (headline, details) = rest.split_once('\n').unwrap_or_default();
    _ = write!(text, "{color}{label}{color:#}{bold}:{headline}{bold:#}\n{details}");
}

fn in_brief(message: &Diagnostic, text: &mut String) {
    _ = write!(text, "  also: {}", harmless(&message.message).replace('\n', " "));
    let line = message.line.map(|line| format!("line {line}"));
    let place = message.place.map(|place| format!("near {}", formats::Coordinates(place)));
    line.iter().chain(&place).for_each(|part| _ = write!(text, ", {part}"));
    text.push('\n');
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_are_folded_and_errors_come_last() {
        let mut log = vec![Diagnostic::error("leak", "it leaks")];
        log.extend((1..=9).map(|line| Diagnostic::warning("thin", "\x1b thin").at_line(line)));
        let plain = |verbose| anstream::adapter::strip_str(&render(&log, verbose)).to_string();
        let folded = plain(false);
        assert!(
            folded.starts_with("warning: \\u{1b} thin\n  --> line 1\n  also: \\u{1b} thin, line 2")
        );
        assert!(folded.ends_with(
            "line 6\n  and 3 more like it; --verbose shows them all\nerror: it leaks\n"
        ));
        assert_eq!(plain(true).matches("warning:").count(), 9);
    }
}
