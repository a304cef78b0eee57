//! What `TEXT`, `MTEXT` and a block's attributes say, without their codes for fonts and sizes.

use glam::DVec2;

use super::records::Record;

pub(super) fn of(entity: &Record) -> Option<(DVec2, String)> {
    let is_aligned = entity.number(72) != 0.0 && entity.text(11).is_some();
    let at = match entity.kind.as_str() {
        "MTEXT" => entity.point(10),
        "TEXT" | "ATTRIB" if is_aligned => entity.point(11),
        // Its corner may lie on a wall.
        "TEXT" | "ATTRIB" => entity.point(10) + entity.number(40) / 2.0,
        _ => return None,
    };
    Some((at, plain(entity.text(1)?)))
}

fn plain(mut rest: &str) -> String {
    let mut words = String::new();
    while let Some((before, code)) = rest.split_once('\\') {
        words += before;
        let unicode =
            code.strip_prefix("U+").and_then(|it| u32::from_str_radix(it.get(..4)?, 16).ok());
        rest = match (unicode.and_then(char::from_u32), code.chars().next()) {
            (Some(letter), _) => {
                words.push(letter);
                &code[6..]
            }
            (_, Some('P' | '~')) => {
                words.push('\n');
                &code[1..]
            }
            (_, Some('L' | 'l' | 'O' | 'o' | 'K' | 'k')) => &code[1..],
            _ => code.split_once(';').map_or(code, |(_, after)| after),
        };
    }
    ["{", "}", "%%u", "%%U"].iter().fold(words + rest, |words, code| words.replace(code, ""))
}

#[test]
fn codes_are_taken_out() {
    assert_eq!(plain(r"{\fArial|b1;\H1.5x;\LK\U+00FCche}\P12 m2"), "Küche\n12 m2");
}
