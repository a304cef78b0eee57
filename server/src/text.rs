//! Keeps names and chat as plain text. Both ends do this, since neither trusts the other.

/// The longest line of chat, in bytes of UTF-8.
pub const MAX_LINE_BYTES: usize = 1000;

pub const MAX_NAME_CHARS: usize = 32;

/// Whether a terminal or a log might take `c` as a command, or show what follows it out of order.
fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{061c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with a space for each tab and a question mark for each other control character.
pub fn plain(text: &str) -> String {
    text.chars()
        .map(|c| {
            if c == '\t' {
                ' '
            } else if is_unsafe(c) {
                '?'
            } else {
                c
            }
        })
        .collect()
}

/// A name that cannot pass for another, or for the start of another's line: it has no colon, no
/// character that takes up no room, and no space at either end.
pub fn name(wanted: &str) -> String {
    let unseen = |c: char| matches!(c, '\u{00ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}'..='\u{2064}' | '\u{feff}');
    let kept: String =
        wanted.chars().filter(|&c| c != ':' && !unseen(c) && !is_unsafe(c)).collect();
    let spaced = kept.split_whitespace().collect::<Vec<_>>().join(" ");
    let short: String = spaced.chars().take(MAX_NAME_CHARS).collect();
    if short.is_empty() { "Guest".to_owned() } else { short.trim_end().to_owned() }
}

/// `name`, with a number after it if it is `taken`.
pub(crate) fn unique(name: &str, taken: impl Fn(&str) -> bool) -> String {
    let stem: String = name.chars().take(MAX_NAME_CHARS - " (9999)".len()).collect();
    let numbered = (2..).map(|number| format!("{} ({number})", stem.trim_end()));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| !taken(name)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_codes_become_harmless_and_other_scripts_stay() {
        assert_eq!(plain("\x1b[2Ja\tb\r\n\u{9b}\u{202e}žluť 日本"), "?[2Ja b????žluť 日本");
    }

    #[test]
    fn a_name_cannot_imitate_another() {
        assert_eq!(name("  Ada\u{200b}: \x07 hi "), "Ada hi");
        assert_eq!(name("\n"), "Guest");
        assert_eq!(unique("Ada", |name| ["Ada", "Ada (2)"].contains(&name)), "Ada (3)");
    }
}
