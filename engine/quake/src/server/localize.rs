//! The re-release's strings: the game says `$qc_got_item`, and a file gives the words.

use rustc_hash::FxHashMap;

use crate::limits;

#[derive(Default)]
pub(crate) struct Translations(FxHashMap<Vec<u8>, Vec<u8>>);

impl Translations {
    pub const FILE: &str = "localization/loc_english.txt";

    /// From lines of `key = "words"`.
    pub fn read(file: &[u8]) -> Self {
        let text = formats::text::read(file);
        let pairs = text.lines().filter_map(|line| {
            let (key, words) = line.split_once('=')?;
            let words = words.trim().strip_prefix('"')?.rsplit_once('"')?.0;
            let words = words.replace("\\n", "\n").replace("\\\"", "\"").replace('’', "'");
            let letters =
                words.chars().map(|letter| if letter.is_ascii() { letter as u8 } else { b'?' });
            Some((key.trim().as_bytes().to_vec(), letters.collect()))
        });
        Self(pairs.collect())
    }

    pub fn of<'a>(&'a self, text: &'a [u8]) -> &'a [u8] {
        text.strip_prefix(b"$").and_then(|key| self.0.get(key)).map_or(text, Vec::as_slice)
    }

    /// The pieces one after another; or, if the first has `{}` or `{1}` in it, the rest put there.
    pub fn join(&self, pieces: &[&[u8]]) -> Vec<u8> {
        let Some((first, others)) = pieces.split_first() else { return Vec::new() };
        let (mut rest, mut text, mut used) = (self.of(first), Vec::new(), 0);
        while text.len() < limits::TEXT_BYTES {
            let number;
            (number, rest) = match rest {
                [] => break,
                [b'{', b'}', rest @ ..] => (used, rest),
                [b'{', digit @ b'0'..=b'9', b'}', rest @ ..] => (usize::from(digit - b'0'), rest),
                [letter, after @ ..] => {
                    text.push(*letter);
                    rest = after;
                    continue;
                }
            };
            text.extend(others.get(number).map_or(&[][..], |piece| self.of(piece)));
            used += 1;
        }
        if used == 0 {
            others.iter().for_each(|piece| text.extend(self.of(piece)));
        }
        text.truncate(limits::TEXT_BYTES);
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_become_words_and_take_their_arguments() {
        let words = Translations::read(b"// note\r\ngot = \"{1} got {0}\\n\"\r\naxe = \"the axe\"");
        assert_eq!(words.join(&[b"$got", b"$axe", b"Ada"]), b"Ada got the axe\n");
        assert_eq!(words.join(&[b"no ", b"$axe", b"$other"]), b"no the axe$other");
    }
}
