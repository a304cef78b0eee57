//! The .hgts file, which says what the colours of a floor plan mean.
//!
//! A line is a colour and then, in any order, a height, a meaning and a texture:
//!
//! ```text
//! 255|0|0   128          // a wall 128 units high
//! #0000ff   48 marble    # a counter
//! 0, 255, 0 door
//! ```

use crate::{Diagnostic, Log, text};

/// The newest version that can be read. A file may name its own in a line `version 1`.
const VERSION: u32 = 1;
const MAX_HEIGHT: f64 = 4096.0;
const MAX_RULES: usize = 200;
const MEANINGS: [(&str, Meaning); 8] = [
    ("wall", Meaning::Wall),
    ("floor", Meaning::Floor),
    ("door", Meaning::Door),
    ("window", Meaning::Window),
    ("stairs", Meaning::Stairs),
    ("water", Meaning::Water),
    ("light", Meaning::Light),
    ("start", Meaning::Start),
];
const YAWS: [(&str, f64); 4] = [("east", 0.0), ("north", 90.0), ("west", 180.0), ("south", 270.0)];

/// What a colour stands for, and what its number then is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Meaning {
    /// A solid from the floor up to the height, or to the ceiling.
    Wall,
    /// Open floor, at the height if that is below zero.
    Floor,
    /// The height is the door's.
    Door,
    /// The height is the sill's.
    Window,
    /// The height is the top step's.
    Stairs,
    /// The number is the depth.
    Water,
    /// The number is the brightness.
    Light,
    Start,
}

/// One line of the file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rule {
    pub colour: [u8; 3],
    pub meaning: Meaning,
    pub height: Option<f64>,
    pub texture: Option<String>,
    /// The way in which stairs rise, or a start looks.
    pub yaw: Option<f64>,
    /// From 1; 0 if it comes from no file.
    pub line: u32,
}

impl Rule {
    pub fn new(colour: [u8; 3], meaning: Meaning) -> Self {
        Self { colour, meaning, height: None, texture: None, yaw: None, line: 0 }
    }
}

pub fn parse(bytes: &[u8], log: &mut Log) -> Result<Vec<Rule>, Diagnostic> {
    let source = text::read(bytes);
    let mut rules: Vec<Rule> = Vec::new();
    for (line, content) in (1..).zip(source.lines()) {
        let fail = |message: String| Diagnostic::error("bad-heights", message).at_line(line);
        let words = words(content);
        match words[..] {
            [] => continue,
            [key, version] if key.eq_ignore_ascii_case("version") => match version.parse() {
                Ok(1..=VERSION) => continue,
                _ => {
                    return Err(fail(format!(
                        "version {version} is not known: the last is {VERSION}"
                    )));
                }
            },
            // The heading of a spreadsheet.
            _ if rules.is_empty() && is_heading(&words) => continue,
            _ => {}
        }
        let help = "a line is a colour and a height, such as `255|0|0 128` or `#ff0000 door`";
        let rule = Rule { line, ..rule(&words).map_err(|cause| fail(cause).with_help(help))? };
        if let Some(old) = rules.iter().position(|old| old.colour == rule.colour) {
            let message =
                format!("this colour is on line {} too; the later line counts", rules[old].line);
            log.push(Diagnostic::warning("repeated-colour", message).at_line(line));
            rules.remove(old);
        }
        if rules.len() == MAX_RULES {
            return Err(fail(format!("there are more colours than the limit of {MAX_RULES}")));
        }
        rules.push(rule);
    }
    Ok(rules)
}

pub fn write(rules: &[Rule]) -> String {
    let mut text = format!(
        "// A colour, then a height, a meaning and a texture, as many of them as you like.\n\
         // The player is 56 high. Meanings: {}.\nversion {VERSION}\n",
        MEANINGS.map(|(name, _)| name).join(", ")
    );
    for rule in rules {
        let [r, g, b] = rule.colour;
        let meaning = MEANINGS.iter().find(|known| known.1 == rule.meaning).map(|known| known.0);
        let yaw = YAWS.iter().find(|known| Some(known.1) == rule.yaw).map(|known| known.0);
        let height = rule.height.map(|height| height.to_string());
        let texture = rule.texture.as_ref().map(|name| format!("texture={name}"));
        let words = [height.as_deref(), meaning, yaw, texture.as_deref()];
        let words: Vec<&str> = words.into_iter().flatten().collect();
        text += &format!("{:<12}{}\n", format!("{r}|{g}|{b}"), words.join(" "));
    }
    text
}

/// The words of a line, up to its comment.
fn words(line: &str) -> Vec<&str> {
    let line = line.split("//").next().unwrap_or("").trim_start();
    // One semicolon after a space starts a comment; a spreadsheet has them between all its cells.
    let line = match line.split_once(';') {
        Some(("", _)) => "",
        Some((rule, note))
            if rule.ends_with(' ') && note.trim().starts_with(char::is_alphabetic) =>
        {
            rule
        }
        _ => line,
    };
    let parts = line.split(|c: char| c.is_whitespace() || ",|;:()\"'".contains(c));
    let mut words: Vec<&str> = parts.filter(|word| !["", "=", "rgb"].contains(word)).collect();
    // `#add a wall` is a comment, and `#add 64` is not.
    let is_word = words.first().is_some_and(|first| first.len() < 7)
        && words.get(1).is_none_or(|w| w.parse::<f64>().is_err() && named(&MEANINGS, w).is_none());
    let skip = usize::from(!is_word && words.first().is_some_and(|first| hex(first).is_some()));
    if let Some(comment) = words.iter().skip(skip).position(|word| word.starts_with('#')) {
        words.truncate(skip + comment);
    }
    words
}

fn is_heading(words: &[&str]) -> bool {
    let titles = ["r", "red", "colour", "color", "hex"];
    titles.iter().any(|title| words[0].eq_ignore_ascii_case(title))
        && !words.iter().any(|word| word.contains(|c: char| c.is_ascii_digit()))
        && words.iter().any(|word| word.to_lowercase().starts_with('h'))
}

fn named<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, value)| value)
}

fn hex(word: &str) -> Option<[u8; 3]> {
    let digits = ["#", "0x", "0X"].iter().find_map(|prefix| word.strip_prefix(prefix));
    let digit = |c: char| c.to_digit(16).map(|digit| digit as u8);
    match digits.unwrap_or(word).chars().map(digit).collect::<Option<Vec<u8>>>()?[..] {
        [r, g, b] if digits.is_some() => Some([r, g, b].map(|digit| digit * 17)),
        [a, b, c, d, e, f] => Some([a * 16 + b, c * 16 + d, e * 16 + f]),
        _ => None,
    }
}

fn rule(words: &[&str]) -> Result<Rule, String> {
    let channel = |word: &str| {
        word.parse::<u8>().map_err(|_| format!("`{word}` is not a colour's part, from 0 to 255"))
    };
    let (colour, rest) = match (hex(words[0]), words) {
        (Some(colour), _) => (colour, &words[1..]),
        (None, [r, g, b, rest @ ..]) => ([channel(r)?, channel(g)?, channel(b)?], rest),
        (None, _) => return Err(format!("`{}` is not a colour", words.join(" "))),
    };
    if rest.is_empty() {
        return Err("the colour has no height".to_owned());
    }
    let (mut rule, mut meaning) = (Rule::new(colour, Meaning::Wall), None);
    for &word in rest {
        let repeated = if word.starts_with(|c: char| c.is_ascii_digit() || "-.".contains(c)) {
            let height = word.parse().ok().filter(|height: &f64| height.abs() <= MAX_HEIGHT);
            let range = || format!("`{word}` is not a height from -{MAX_HEIGHT} to {MAX_HEIGHT}");
            rule.height.replace(height.ok_or_else(range)?).map(|_| "height")
        } else if meaning.is_none()
            && let Some(named) = named(&MEANINGS, word)
        {
            meaning = Some(named);
            None
        } else if let Some(yaw) = named(&YAWS, word) {
            rule.yaw.replace(yaw).map(|_| "direction")
        } else {
            let name = word.strip_prefix("texture=").unwrap_or(word);
            rule.texture.replace(name.to_owned()).map(|_| "texture")
        };
        if let Some(kind) = repeated {
            return Err(format!("`{word}` would be a second {kind} for the colour"));
        }
    }
    rule.meaning = match (meaning, rule.height) {
        (None | Some(Meaning::Wall | Meaning::Floor), Some(height)) if height > 0.0 => {
            Meaning::Wall
        }
        (None | Some(Meaning::Wall), Some(_)) => Meaning::Floor,
        (meaning, _) => meaning.unwrap_or(Meaning::Wall),
    };
    Ok(rule)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<Rule>, Diagnostic> {
        let rules = parse(text.as_bytes(), &mut Log::default())?;
        Ok(rules.into_iter().map(|rule| Rule { line: 0, ..rule }).collect())
    }

    #[test]
    fn every_spelling_of_a_red_wall_is_the_same() {
        let red = Rule { height: Some(128.0), ..Rule::new([255, 0, 0], Meaning::Wall) };
        for text in [
            "255|0|0 128",
            "255 0 0\t128 # red",
            "\u{FEFF}r,g,b,height\r\n255,0,0,128\r\n,,,\r\n",
            "#ff0000 128 // a wall",
            "#add a wall here\n; or here\n#F00 128.0",
            "0xFF0000: wall 128",
            "ff0000;128",
            "rgb(255, 0, 0) = 128 ; the outer wall",
            "255|0|0 64\r255|0|0|128",
        ] {
            assert_eq!(read(text).unwrap(), std::slice::from_ref(&red), "{text}");
        }
    }

    #[test]
    fn what_is_written_is_read_back() {
        let rules = read("1|2|3 stairs 64 north planks\n#fff 0\n9 9 9 floor floor\n").unwrap();
        assert_eq!((rules[0].meaning, rules[0].yaw), (Meaning::Stairs, Some(90.0)));
        assert_eq!(rules[1].meaning, Meaning::Floor);
        assert_eq!(rules[2].texture.as_deref(), Some("floor"));
        assert_eq!(read(&write(&rules)).unwrap(), rules);
    }

    #[test]
    fn a_bad_line_is_named() {
        for bad in ["256|0|0 1", "1|2|3", "red 128", "1|2|3 12,5", "1|2|3 1e9", "version 2"] {
            assert_eq!(read(&format!("0|0|0 8\n{bad}")).unwrap_err().line, Some(2), "{bad}");
        }
    }
}
