//! A line that says what a colour means.

const MAX_HEIGHT: f64 = 4096.0;
pub(super) const MEANINGS: [(&str, Meaning); 8] = [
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
    /// Where the plan is read as the rule says anyway, it gives only its texture.
    pub guessed: bool,
    /// From 1; 0 if it comes from no file.
    pub line: u32,
}

impl Rule {
    pub fn new(colour: [u8; 3], meaning: Meaning) -> Self {
        Self { colour, meaning, height: None, texture: None, yaw: None, guessed: false, line: 0 }
    }
}

/// The words of a line, up to its comment.
pub(super) fn words(line: &str) -> Vec<&str> {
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

pub(super) fn is_heading(words: &[&str]) -> bool {
    let titles = ["r", "red", "colour", "color", "hex"];
    titles.iter().any(|title| words[0].eq_ignore_ascii_case(title))
        && !words.iter().any(|word| word.contains(|c: char| c.is_ascii_digit()))
        && words.iter().any(|word| word.to_lowercase().starts_with('h'))
}

pub(super) fn named<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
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

pub(super) fn parse(words: &[&str]) -> Result<Rule, String> {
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
        } else if word.eq_ignore_ascii_case("guess") {
            rule.guessed = true;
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
    rule.guessed |= meaning.is_none() && rule.height.is_none();
    rule.meaning = match (meaning, rule.height) {
        (None | Some(Meaning::Wall | Meaning::Floor), Some(height)) if height > 0.0 => {
            Meaning::Wall
        }
        (None | Some(Meaning::Wall), Some(_)) => Meaning::Floor,
        (meaning, _) => meaning.unwrap_or(Meaning::Wall),
    };
    Ok(rule)
}

impl std::fmt::Display for Rule {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [r, g, b] = self.colour;
        let meaning = MEANINGS.iter().find(|known| known.1 == self.meaning).map(|known| known.0);
        let yaw = YAWS.iter().find(|known| Some(known.1) == self.yaw).map(|known| known.0);
        let height = self.height.map(|height| height.to_string());
        let texture = self.texture.as_ref().map(|name| format!("texture={name}"));
        let words =
            [height.as_deref(), meaning, self.guessed.then_some("guess"), yaw, texture.as_deref()];
        let words: Vec<&str> = words.into_iter().flatten().collect();
        write!(out, "{:<12}{}", format!("{r}|{g}|{b}"), words.join(" "))
    }
}
