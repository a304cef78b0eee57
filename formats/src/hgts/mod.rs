//! The .hgts file, which holds all that someone has decided about a floor plan.
//!
//! ```text
//! 255|0|0   128          // a wall 128 units high
//! #0000ff   48 marble    # a counter
//! scale 2.25
//! room 1 120 340 Library
//! ```

mod decision;
mod rule;
#[cfg(test)]
mod tests;

pub use self::decision::{
    Pen, ROOM_KINDS, Room, RoomKind, Settings, Stroke, WALL_STYLES, WallStyle,
};
pub use self::rule::{Meaning, Rule};
use crate::{Diagnostic, Log, text};

/// The newest version that can be read. A file may name its own in a line `version 1`.
const VERSION: u32 = 2;
const MAX_RULES: usize = 200;
const MAX_MARKS: usize = 4000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decisions {
    pub rules: Vec<Rule>,
    pub settings: Settings,
    /// The files of the storeys above the first, which lie beside it.
    pub storeys: Vec<String>,
    pub rooms: Vec<Room>,
    /// Later ones lie over earlier ones.
    pub strokes: Vec<Stroke>,
}

pub fn parse(bytes: &[u8], log: &mut Log) -> Result<Decisions, Diagnostic> {
    let (source, mut all) = (text::read(bytes), Decisions::default());
    for (line, content) in (1..).zip(source.lines()) {
        let fail = |message: String| Diagnostic::error("bad-heights", message).at_line(line);
        if decision::take(content, &mut all).map_err(fail)? {
            match all.strokes.len() + all.rooms.len() > MAX_MARKS {
                true => {
                    return Err(fail(format!(
                        "there are more strokes and rooms than the limit of {MAX_MARKS}"
                    )));
                }
                false => continue,
            }
        }
        let (words, rules) = (rule::words(content), &mut all.rules);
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
            _ if rules.is_empty() && rule::is_heading(&words) => continue,
            _ => {}
        }
        let help = "a line is a colour and a height, such as `255|0|0 128` or `#ff0000 door`";
        let rule =
            Rule { line, ..rule::parse(&words).map_err(|cause| fail(cause).with_help(help))? };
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
    Ok(all)
}

pub fn write(decisions: &Decisions) -> String {
    let head = format!(
        "// A colour, then a height, a meaning and a texture, as many of them as you like.\n\
         // The player is 56 high. Meanings: {}.\nversion {VERSION}",
        rule::MEANINGS.map(|(name, _)| name).join(", ")
    );
    let lines = [head].into_iter().chain(decisions.rules.iter().map(Rule::to_string));
    lines.chain(decision::lines(decisions)).map(|line| line + "\n").collect()
}
