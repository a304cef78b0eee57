//! Diagnostics for a page, which has no flags to offer.

use std::cmp::Reverse;

use formats::{Diagnostic, Severity};

use crate::protocol::Message;

/// What the page has for each of `bspc plan`'s flags.
const CONTROLS: [(&str, &str); 14] = [
    ("--walls all", "Walls are drawn: by every mark"),
    ("--walls solid", "Walls are drawn: solid"),
    ("--walls", "Walls are drawn"),
    ("a --scale", "a Scale"),
    ("--scale", "Scale"),
    ("--wall-height", "Ceiling"),
    ("--threshold", "Threshold"),
    ("--preview", "As understood"),
    ("--floor", "Floor"),
    ("--page", "Page"),
    ("--ruin", "Ruin"),
    ("--crop", "a line `crop` in its .hgts"),
    ("--layers", "lines `layer` in its .hgts"),
    ("--allow-leak", "the desktop program"),
];

/// The worst first, and one of each kind: errors apart, repeats are only counted.
pub fn of(log: &[Diagnostic]) -> Vec<Message> {
    let mut kinds: Vec<(&Diagnostic, usize)> = Vec::new();
    for message in log {
        let is_alike = |first: &Diagnostic| first.code == message.code && !is_error(first);
        match kinds.iter_mut().find(|(first, _)| is_alike(first)) {
            Some((_, repeats)) => *repeats += 1,
            None => kinds.push((message, 0)),
        }
    }
    kinds.sort_by_key(|(first, _)| Reverse(first.severity));
    kinds.into_iter().map(|(first, repeats)| message(first, repeats)).collect()
}

fn is_error(message: &Diagnostic) -> bool {
    message.severity == Severity::Error
}

fn message(first: &Diagnostic, repeats: usize) -> Message {
    let mut shown = first.clone();
    if first.help.as_ref().is_some_and(|help| help.contains("--textures")) {
        shown = shown.with_help("drop the WAD, the .pak or the game's folder on this page");
    }
    if repeats > 0 {
        shown = shown.with_note(format!("and {repeats} more like it"));
    }
    let severity = match first.severity {
        Severity::Note => "note",
        Severity::Warning => "warning",
        Severity::Error => "error",
    };
    let text = CONTROLS
        .iter()
        .fold(shown.to_string(), |text, (flag, control)| text.replace(flag, control));
    Message { severity, text }
}
